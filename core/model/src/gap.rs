//! What the inputs refer to and rolefit could not read, and what that may hide.

use std::rc::Rc;

use rolefit_syntax::text::symbol::{self, Run};
use rolefit_syntax::text::{Span, Text};

use crate::{Document, role_name};

#[derive(Debug, Clone, Default)]
pub struct Gap {
    pub kind: GapKind,
    /// A noun phrase, such as "the remote module `acme/irsa/aws`".
    pub what: String,
    /// A sentence that tells the user what to supply in its place.
    pub instead: String,
    pub span: Span,
    pub grants: MayGrant,
    /// The strings among a module's arguments, or the ARN of a managed policy.
    pub mentions: Vec<Text>,
    /// The policy documents among a module's arguments.
    pub documents: Vec<Rc<Document>>,
    /// How expressions refer to a module, such as `module.irsa`. The symbols for its outputs are named after that.
    pub address: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum GapKind {
    /// A Terraform module or a nested stack. It can affect only what it mentions and what uses its outputs.
    Module,
    /// The version of a module whose call pins none. The span is the whole call.
    ModuleVersion,
    /// A managed policy whose document is not among the inputs.
    ManagedPolicy,
    /// A layer of a Helm release's values: see `HelmRelease::may_override`.
    Values,
    /// A file that does not parse, or is encrypted.
    File,
    /// Which accounts a declared service control policy binds.
    Scp,
    #[default]
    Other,
}

/// The roles to which an unread input could grant permissions.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum MayGrant {
    #[default]
    NoOne,
    /// The role of this name or ARN.
    Role(Text),
    AnyRole,
    /// The gap decides whether the policy, attachment or statement at this span exists. With no span, it may limit any
    /// role.
    Decides(Span),
}

/// Something that a reader assumed, such as that a module is a fork of a well-known one.
#[derive(Debug, Clone)]
pub struct Assumption {
    /// The declarations that depend on the assumption.
    pub place: Span,
    /// The text that suggested the assumption.
    pub source: Span,
    /// A sentence that states the assumption.
    pub text: String,
    /// A sentence on how the user can confirm or correct it.
    pub settle: &'static str,
}

impl MayGrant {
    pub fn is_for_a_role(&self) -> bool {
        matches!(self, Self::Role(_) | Self::AnyRole)
    }
}

impl Gap {
    pub fn new(what: impl Into<String>, instead: impl Into<String>, span: Span) -> Self {
        Self { what: what.into(), instead: instead.into(), span, ..Self::default() }
    }

    /// Whether the gap mentions this name, by itself or as the end of an ARN.
    pub fn mentions_name(&self, name: &str) -> bool {
        let name = bare(name);
        !name.is_empty() && self.mentions.iter().any(|mention| bare(mention) == name)
    }

    /// Whether a text holds one of the module's outputs, or something computed from one.
    pub fn is_source_of(&self, text: &str) -> bool {
        let Some(address) = &self.address else { return false };
        let is_in_name = |next: char| next.is_alphanumeric() || matches!(next, '_' | '-');
        let refers = |expression: String| {
            expression.match_indices(address.as_str()).any(|(at, _)| {
                let (before, rest) = expression.split_at(at);
                !before.ends_with(is_in_name) && !rest.split_at(address.len()).1.starts_with(is_in_name)
            })
        };
        symbol::runs(text).any(|run| matches!(run, Run::Symbol(one) if symbol::name_of(one).is_some_and(refers)))
    }
}

fn bare(reference: &str) -> &str {
    if reference.starts_with("arn:") { role_name(reference) } else { reference }
}
