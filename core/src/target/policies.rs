//! The policies that are in force for a role, with what is not known of them.

use std::cell::RefCell;
use std::rc::Rc;

use super::candidates::Candidates;
use super::mentions::Mentions;
use super::recall::Recall;
use super::search::Search;
use super::{Installation, Subject};
use crate::chain::RoleUse;
use rolefit_iam::{self as iam, Policies};
use rolefit_model::{Document, Gap, Inventory, MayGrant, Policy, PolicyKind, Role, role_name};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Entry, Value};

#[derive(Debug, Clone, Default)]
pub struct RolePolicies<'a> {
    /// The role's name or ARN, as the link spells it.
    pub name: Option<Text>,
    pub role: Option<&'a Role>,
    pub identity: Vec<Held>,
    pub boundary: Vec<Held>,
    pub scps: Vec<Held>,
    /// What could not be read, and might grant more.
    pub gaps: Vec<Gap>,
    /// What is not known, and decides whether some of them are in force.
    pub doubts: Vec<Gap>,
    /// A declared policy that stands in for those of a declared role, though nothing attaches it.
    pub unattached: Option<Span>,
    /// A boundary that the role has, and that the inputs do not hold.
    pub unseen_boundary: Option<&'a Value>,
    /// No link leads to these: they were taken because they fit.
    pub is_assumed: bool,
    /// The names in them, which are read once for all releases.
    pub(super) candidates: Candidates<'a>,
    pub(super) recall: RefCell<Recall>,
}

/// A policy that is in force.
#[derive(Debug, Clone)]
pub struct Held {
    pub document: Rc<Document>,
    /// Its declaration or, for one of AWS's, its attachment.
    pub span: Span,
    /// Where its ARN ties it to the role.
    pub link: Span,
    /// The name of a policy that the user cannot edit: one of AWS's, or a module's.
    pub aws_name: Option<Text>,
}

impl From<&Policy> for Held {
    fn from(policy: &Policy) -> Self {
        let upstream = policy.document.upstream.as_ref();
        let span = upstream.map_or(policy.span, |upstream| upstream.span);
        Self {
            document: policy.document.clone(),
            span,
            link: Span::NOWHERE,
            aws_name: upstream.map(|upstream| upstream.title.as_str().into()),
        }
    }
}

impl<'a> RolePolicies<'a> {
    pub fn find(subject: &Subject<'a>, installation: &'a Installation<'a>, role_use: &RoleUse<'_>) -> Self {
        let spec = role_use.spec.as_deref().filter(|spec| *spec != "main");
        let search = Search { subject, installation, spec, passed_over: Default::default() };
        let mut found = match &role_use.role {
            Some(name) => search.linked(name),
            None => search.best_fit(),
        };
        if found.role.is_none() && found.is_assumed && !found.identity.is_empty() {
            found.gaps.extend(search.gap());
        }
        found.add_guardrails(subject.inventory);
        found.add_strays(subject.inventory, installation.controller.facts(), search.spec);
        found.add_doubts(subject.inventory);
        let (mut candidates, naming) = (Candidates::default(), &installation.controller.facts().naming);
        found
            .all()
            .flat_map(|held| &held.document.compiled.statements)
            .for_each(|statement| candidates.read_statement(statement, naming));
        Self { candidates, ..found }
    }

    /// What the inputs give the role of this name or ARN, with nothing assumed.
    pub fn declared(inventory: &'a Inventory, name: &Text) -> Self {
        let mut found = Self::of_role(inventory, name);
        found.add_guardrails(inventory);
        found
    }

    /// Whether there is anything to judge: a policy, or a role that is known to have none.
    pub fn are_seen(&self) -> bool {
        !self.identity.is_empty() || (self.gaps.is_empty() && self.role.is_some_and(|role| role.has_all_policies))
    }

    pub fn all(&self) -> impl Iterator<Item = &Held> {
        self.identity.iter().chain(&self.boundary).chain(&self.scps)
    }

    pub fn evaluator<'p>(&'p self, bindings: &'p [(Text, Text)]) -> Policies<'p> {
        let compiled = |held: &'p [Held]| held.iter().map(|held| &held.document.compiled).collect::<Vec<_>>();
        let scps = if self.scps.is_empty() { Vec::new() } else { vec![compiled(&self.scps)] };
        Policies {
            identity: compiled(&self.identity),
            boundary: compiled(&self.boundary),
            scps,
            bindings,
            ..Policies::default()
        }
    }

    pub(super) fn of_role(inventory: &'a Inventory, name: &Text) -> Self {
        Self::mentioned(inventory, &Mentions::all(inventory), name)
    }

    pub(super) fn mentioned(inventory: &'a Inventory, mentions: &Mentions<'a>, name: &Text) -> Self {
        let role = mentions.role(name);
        let is_it =
            |other: &str| role.map_or_else(|| role_name(other) == role_name(name), |role| role.is_named_by(other));
        let mut found = Self { name: Some(name.clone()), role, ..Self::default() };
        let is_inline = |policy: &&Policy| matches!(&policy.kind, PolicyKind::Inline { role } if is_it(role));
        found.identity.extend(mentions.policies.iter().copied().filter(is_inline).map(Held::from));
        for attachment in mentions.attachments.iter().filter(|attachment| is_it(&attachment.role)) {
            match managed(inventory, &attachment.policy) {
                Some(held) => found.identity.push(held),
                None => found.gaps.push(unknown_policy(&attachment.policy)),
            }
        }
        found
    }

    fn add_guardrails(&mut self, inventory: &'a Inventory) {
        let of_kind = |kind| inventory.policies.iter().filter(move |policy| policy.kind == kind).map(Held::from);
        self.boundary.extend(of_kind(PolicyKind::Boundary));
        self.scps.extend(of_kind(PolicyKind::Scp));
        let boundary = self.role.and_then(|role| role.boundary.as_ref());
        if let Some(arn) = boundary.filter(|arn| self.boundary.is_empty() && arn.as_str() != Some("")) {
            self.boundary.extend(managed(inventory, arn));
            self.unseen_boundary = self.boundary.is_empty().then_some(arn);
        }
        let mut statements = self.scps.iter().flat_map(|held| &held.document.compiled.statements);
        if !self.scps.is_empty() && !statements.any(|statement| statement.allows) {
            self.scps.push(full_aws_access());
        }
        let may_grant = |gap: &&Gap| match &gap.grants {
            MayGrant::NoOne | MayGrant::Decides(_) => false,
            MayGrant::Role(role) => {
                self.role.is_some_and(|own| own.is_named_by(role))
                    || self.name.as_ref().is_some_and(|name| role_name(role) == role_name(name))
            }
            MayGrant::AnyRole => true,
        };
        let gap: Vec<_> = inventory.gaps.iter().filter(may_grant).cloned().collect();
        self.gaps.extend(gap);
    }
}

/// Names are unique in an account whatever the path, and a reference may spell the account as a symbol.
pub(super) fn is_same_policy(left: &str, right: &str) -> bool {
    let is_aws = |arn: &str| arn.contains(":iam::aws:");
    let (mut ours, mut theirs) = (left.as_bytes(), right.as_bytes());
    // This is asked of every pair of policy and attachment, and most names differ near their ends.
    while let ([our_start @ .., our_last], [their_start @ .., their_last]) = (ours, theirs)
        && our_last == their_last
        && *our_last != b'/'
    {
        (ours, theirs) = (our_start, their_start);
    }
    matches!((ours, theirs), ([] | [.., b'/'], [] | [.., b'/'])) && is_aws(left) == is_aws(right)
}

pub(super) fn managed(inventory: &Inventory, reference: &Value) -> Option<Held> {
    let wanted = reference.text()?;
    let is_it = |policy: &&Policy| matches!(&policy.kind, PolicyKind::Managed { arn } if is_same_policy(arn, wanted));
    inventory.policies.iter().find(is_it).map(|policy| Held { link: reference.span, ..Held::from(policy) }).or_else(
        || {
            let document = Document::new(iam::managed_policy(wanted)?);
            Some(Held {
                document,
                span: reference.span,
                link: reference.span,
                aws_name: Some(role_name(wanted).into()),
            })
        },
    )
}

fn unknown_policy(reference: &Value) -> Gap {
    let arn = reference.as_str().unwrap_or_default();
    Gap {
        what: format!("the policy `{}`", role_name(arn)),
        instead: format!("Add its document: `aws iam get-policy-version --policy-arn {arn} --version-id VERSION`."),
        span: reference.span,
        grants: MayGrant::NoOne,
        ..Gap::default()
    }
}

fn full_aws_access() -> Held {
    let map = |entries| Value::from_entries(entries, Span::NOWHERE);
    let parts = [("Effect", "Allow"), ("Action", "*"), ("Resource", "*")];
    let statement = map(parts.map(|(key, value)| Entry::new(key, Value::from_text(value))).into());
    let document = Document::new(map(vec![Entry::new("Statement", statement)]));
    Held { document, span: Span::NOWHERE, link: Span::NOWHERE, aws_name: Some("FullAWSAccess".into()) }
}
