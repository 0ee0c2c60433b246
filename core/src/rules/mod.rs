//! One file for each rule, in families. A rule never sees a file format.

pub mod audit;
pub mod coverage;
pub mod observed;
pub mod permission;
pub mod policy;
pub mod resource;
mod spelling;
pub mod text;
pub mod wiring;
pub mod wording;

use std::rc::Rc;

use rolefit_model::Document;
use rolefit_syntax::text::{Span, Text};

use crate::diagnostic::Rule;
use crate::resolve::RolePolicies;

/// The rules that `check` runs.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    let families = [
        permission::RULES,
        resource::RULES,
        wiring::RULES,
        policy::RULES,
        observed::RULES,
        coverage::RULES,
        text::RULES,
    ];
    families.into_iter().flatten().copied()
}

/// The role's identity policies that a fix may edit.
fn editable_policies(role: &RolePolicies<'_>) -> Vec<Rc<Document>> {
    let own = role.identity.iter().filter(|attached| attached.upstream_name.is_none());
    own.map(|attached| attached.document.clone()).collect()
}

/// The first place of a message in the logs.
fn find_in_logs<'l>(logs: impl IntoIterator<Item = &'l Text>, message: &str) -> Option<Span> {
    logs.into_iter().find_map(|log| {
        let start = log.find(message)?;
        Some(log.span_of(start..start + message.len()).unwrap_or_default())
    })
}
