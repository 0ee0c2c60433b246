//! Roles, policies and what ties them together.

use std::rc::Rc;

use rolefit_iam as iam;
use rolefit_syntax::text::{Span, Text, cut_last, is_same_name, symbol};
use rolefit_syntax::{Syntax, Value};
use rolefit_types::PolicyUse;

use crate::{Inventory, Named, Upstream};

/// A policy document, compiled once.
#[derive(Debug)]
pub struct Document {
    /// A map with `Statement`, or an unknown value.
    pub value: Value,
    pub compiled: iam::Policy,
    /// Where the document comes from, if it is not the user's to edit.
    pub upstream: Option<Upstream>,
}

impl Document {
    pub fn new(value: Value) -> Rc<Self> {
        Rc::new(Self { compiled: iam::Policy::compile(&value), value, upstream: None })
    }

    pub fn from_upstream(value: Value, upstream: Upstream) -> Rc<Self> {
        Rc::new(Self { compiled: iam::Policy::compile(&value), value, upstream: Some(upstream) })
    }
}

#[derive(Debug, Clone, Default)]
pub struct Role {
    /// A symbol where AWS or the tool makes the name up.
    pub name: Value,
    /// Other spellings of its name, with variables filled in or left open, that only this role could have.
    pub aliases: Vec<Text>,
    /// Null where it is left at `/`, and a symbol where it was not seen.
    pub path: Value,
    /// `None` means the account that the set-up is deployed to.
    pub account: Option<Text>,
    pub partition: Option<Text>,
    pub trust: Option<Rc<Document>>,
    /// The ARN of its permissions boundary.
    pub boundary: Option<Value>,
    /// The argument of its declaration that picks the operator of a trust policy which a module writes.
    pub operator_argument: Option<&'static str>,
    /// Whether the inputs show all of the role's policies. `get-role` shows none.
    pub has_all_policies: bool,
    /// The whole declaration.
    pub declaration: Value,
}

impl Role {
    pub fn name(&self) -> &str {
        self.name.as_str().unwrap_or_default()
    }

    /// Whether a well-known module creates the role. Every module's model sets `operator_argument`, if only to null.
    pub fn is_of_known_module(&self) -> bool {
        self.operator_argument.is_some() || self.declaration.entry("operator_argument").is_some()
    }

    /// Whether the role is declared in source, where its attachments would be too, and not just shown by `get-role`.
    pub fn is_in_source(&self) -> bool {
        self.has_all_policies || self.declaration.syntax == Syntax::HclBlock
    }

    pub fn path(&self) -> &str {
        self.path.as_str().filter(|path| !path.is_empty()).unwrap_or("/")
    }

    pub fn arn(&self) -> Text {
        let partition = self.partition.as_deref().map_or_else(symbol::partition, str::to_owned);
        let account = self.account.as_deref().map_or_else(symbol::account, str::to_owned);
        format!("arn:{partition}:iam::{account}:role{}{}", self.path(), self.name()).into()
    }

    /// Whether a name, a name with a path, an ARN with or without its path, or a session ARN means this role.
    pub fn is_named_by(&self, reference: &str) -> bool {
        self.is_called(role_name(reference)) && !self.is_in_other_account(reference)
    }

    fn is_called(&self, name: &str) -> bool {
        is_same_name(name, self.name()) || self.aliases.iter().any(|alias| *alias == name)
    }

    fn is_in_other_account(&self, reference: &str) -> bool {
        let accounts = account_of(reference).zip(self.account.as_deref());
        accounts.is_some_and(|(theirs, ours)| theirs != ours && !symbol::occurs_in(theirs) && !symbol::occurs_in(ours))
    }
}

impl Named for Role {
    fn names(&self, add: &mut dyn FnMut(&str, Option<&str>)) {
        add(self.name(), None);
        for alias in &self.aliases {
            add(alias, None);
        }
    }
}

#[derive(Debug, Clone)]
pub struct Policy {
    pub kind: PolicyKind,
    pub name: Option<Value>,
    pub document: Rc<Document>,
    /// The whole declaration, or the document where it stands alone.
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum PolicyKind {
    /// Part of the role with this name or ARN.
    Inline {
        role: Text,
    },
    /// In force where an [`Attachment`] or a boundary names its ARN.
    Managed {
        arn: Text,
    },
    /// An identity policy with no sign of whose it is.
    Loose,
    /// A trust policy with no sign of whose it is.
    LooseTrust,
    /// Given as the permissions boundary of whichever role is checked.
    Boundary,
    Scp,
}

impl PolicyKind {
    pub fn is_identity(&self) -> bool {
        matches!(self, Self::Inline { .. } | Self::Managed { .. } | Self::Loose)
    }
}

impl From<PolicyUse> for PolicyKind {
    fn from(usage: PolicyUse) -> Self {
        match usage {
            PolicyUse::Boundary => Self::Boundary,
            PolicyUse::Scp => Self::Scp,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Attachment {
    /// A name or an ARN.
    pub role: Text,
    /// The ARN of a managed policy, the user's or AWS's.
    pub policy: Value,
}

#[derive(Debug, Clone)]
pub struct InstanceProfile {
    pub name: Value,
    pub role: Option<Value>,
}

#[derive(Debug, Clone)]
pub struct OidcProvider {
    pub url: Value,
    /// A list of audiences, or null where it was not seen.
    pub client_ids: Value,
}

/// A managed policy is indexed by its own name, and an inline policy by its role's.
impl Named for Policy {
    fn names(&self, add: &mut dyn FnMut(&str, Option<&str>)) {
        if let PolicyKind::Inline { role: reference } | PolicyKind::Managed { arn: reference } = &self.kind {
            add(role_name(reference), None);
        }
    }
}

impl Named for Attachment {
    fn names(&self, add: &mut dyn FnMut(&str, Option<&str>)) {
        add(role_name(&self.role), None);
    }
}

fn account_of(arn: &str) -> Option<&str> {
    arn.strip_prefix("arn:")?.split(':').nth(3)
}

/// The name in an ARN whose path, with its slashes, is a symbol.
fn after_unknown_path(arn: &str) -> Option<&str> {
    let (_, rest) = arn.strip_prefix("arn:")?.split_once(":role")?;
    let symbol::Run::Symbol(path) = symbol::runs(rest).next()? else { return None };
    rest.strip_prefix(path).filter(|name| !name.is_empty())
}

/// The bare name in any spelling of a role.
pub fn role_name(reference: &str) -> &str {
    let Some((before, last)) = cut_last(reference, b'/') else {
        return after_unknown_path(reference).unwrap_or(reference);
    };
    match cut_last(before, b'/') {
        Some((kind, name)) if kind.ends_with(":assumed-role") => name,
        _ => last,
    }
}

impl Inventory {
    /// The role that `reference` means, in any of its spellings.
    pub fn role(&self, reference: &str) -> Option<&Role> {
        let name = role_name(reference);
        let mut roles = self.roles.candidates(name, None).into_iter();
        roles.find(|role| role.is_called(name) && !role.is_in_other_account(reference))
    }
}
