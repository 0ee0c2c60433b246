//! What a role allows beyond its workloads' needs. Only `audit` runs these.

pub mod escalation;
pub mod excess_grant;
pub mod node_role;
pub mod open_trust;

use rolefit_iam::Statement;
use rolefit_model::role_name;
use rolefit_syntax::text::Span;

use crate::diagnostic::Rule;
use crate::evaluate::Evaluation;
use crate::resolve::{AttachedPolicy, RolePolicies};

pub static RULES: &[&Rule] = &[&escalation::RULE, &open_trust::RULE, &node_role::RULE, &excess_grant::RULE];

/// A name that no policy spells out, so that only a pattern for any name covers it.
const ANY_NAME: &str = "q7x-any";

/// A role that pods can get.
pub struct RoleContext<'c, 'a> {
    pub policies: RolePolicies<'a>,
    /// The catalogued workloads that run under it, each as messages name it.
    pub workloads: Vec<(String, &'c Evaluation<'a>)>,
    /// Whether those are all its workloads, and the catalog has all that they send.
    pub are_needs_known: bool,
}

impl RoleContext<'_, '_> {
    fn title(&self) -> String {
        self.policies
            .name
            .as_deref()
            .map_or_else(|| "The policy".into(), |name| format!("The role `{}`", role_name(name)))
    }

    fn grants(&self) -> impl Iterator<Item = (&AttachedPolicy, &Statement)> {
        self.policies.identity.iter().flat_map(|attached| {
            attached.document.compiled.statements.iter().filter(|it| it.allows).map(move |it| (attached, it))
        })
    }
}

pub fn is_audit_rule(name: &str) -> bool {
    RULES.iter().any(|rule| rule.name == name)
}

/// Where the user can take a grant away: its actions, or the attachment of a policy that is not theirs to edit.
fn place_of(attached: &AttachedPolicy, statement: &Statement) -> Span {
    let actions = statement.value.get("Action").or(statement.value.get("NotAction"));
    if attached.upstream_name.is_some() { attached.span } else { actions.unwrap_or(&statement.value).span }
}
