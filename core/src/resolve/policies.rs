//! The policies that are in force for a role, with what is not known of them.

use std::rc::Rc;

use rolefit_iam::{self as iam, Statement, aws};
use rolefit_model::{Document, Gap, GapKind, Inventory, MayGrant, Policy, PolicyKind, Role, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, Text, shell_word};

use super::guardrails::Guardrails;

#[derive(Debug, Clone, Default)]
pub struct RolePolicies<'a> {
    /// The role's name or ARN, as the link spells it.
    pub name: Option<Text>,
    pub role: Option<&'a Role>,
    pub identity: Vec<AttachedPolicy>,
    pub guardrails: Guardrails<'a>,
    /// What could not be read, and might grant more.
    pub gaps: Vec<Gap>,
    /// What is not known, and decides whether some of the policies are in force.
    pub conditions: Vec<Gap>,
}

/// A policy that is in force.
#[derive(Debug, Clone)]
pub struct AttachedPolicy {
    pub document: Rc<Document>,
    /// The policy's declaration or, for one of AWS's, its attachment.
    pub span: Span,
    /// Where its ARN ties it to the role.
    pub link: Span,
    /// The name of a policy that the user cannot edit: one of AWS's, or a module's.
    pub upstream_name: Option<Text>,
}

impl AttachedPolicy {
    /// A document that is written in place, such as a session policy.
    pub(super) fn written(document: &Rc<Document>) -> Self {
        Self { document: document.clone(), span: document.value.span, link: Span::NOWHERE, upstream_name: None }
    }
}

impl From<&Policy> for AttachedPolicy {
    fn from(policy: &Policy) -> Self {
        let upstream = policy.document.upstream.as_ref();
        let span = upstream.map_or(policy.span, |upstream| upstream.span);
        Self {
            document: policy.document.clone(),
            span,
            link: Span::NOWHERE,
            upstream_name: upstream.map(|upstream| upstream.title.as_str().into()),
        }
    }
}

impl<'a> RolePolicies<'a> {
    /// What the inputs give the role of this name or ARN, with all that limits it and nothing assumed.
    pub fn declared(inventory: &'a Inventory, name: &Text) -> Self {
        Self::of_role(inventory, name).completed(inventory)
    }

    /// The role's identity policies, without what limits them.
    pub(super) fn of_role(inventory: &'a Inventory, name: &Text) -> Self {
        let role = inventory.role(name);
        let mut found = Self { name: Some(name.clone()), role, ..Self::default() };
        let is_inline = |it: &&Policy| matches!(&it.kind, PolicyKind::Inline { role } if found.is_for(role));
        // The spellings of a role that has aliases are not in one place in the index.
        let (policies, mut attachments) = if role.is_some_and(|role| !role.aliases.is_empty()) {
            (inventory.policies.iter().collect(), inventory.attachments.iter().collect())
        } else {
            (
                inventory.policies.candidates(role_name(name), None),
                inventory.attachments.candidates(role_name(name), None),
            )
        };
        found.identity = policies.into_iter().filter(is_inline).map(AttachedPolicy::from).collect();
        attachments.retain(|it| found.is_for(&it.role));
        for attachment in attachments {
            match managed_policy(inventory, &attachment.policy) {
                Some(attached) => found.identity.push(attached),
                None => found.gaps.push(unknown_policy(&attachment.policy)),
            }
        }
        found
    }

    /// Adds what limits the identity policies, and the gaps that bear on them.
    pub(super) fn completed(mut self, inventory: &'a Inventory) -> Self {
        self.guardrails = Guardrails::of(inventory, self.role);
        let may_grant = |gap: &&Gap| match &gap.grants {
            MayGrant::NoOne | MayGrant::Decides(_) => false,
            MayGrant::Role(role) => self.is_for(role),
            MayGrant::AnyRole => true,
        };
        let gaps: Vec<_> = inventory.gaps.iter().filter(may_grant).cloned().collect();
        self.gaps.extend(gaps);
        let bears_on = |gap: &&Gap| {
            let touches = |it: &AttachedPolicy| {
                decides(gap, it, None) || it.document.compiled.statements.iter().any(|one| decides(gap, it, Some(one)))
            };
            let is_read = self.guardrails.scps.iter().any(|scp| scp.link.is_somewhere() && scp.link == gap.span);
            (gap.grants == MayGrant::Decides(Span::NOWHERE) && !is_read) || self.all().any(touches)
        };
        let conditions: Vec<_> = inventory.gaps.iter().filter(bears_on).cloned().collect();
        self.conditions.extend(conditions);
        self
    }

    /// Whether a reference, in any spelling, means this role.
    pub fn is_for(&self, reference: &str) -> bool {
        match (self.role, &self.name) {
            (Some(role), _) => role.is_named_by(reference),
            (None, name) => name.as_ref().is_some_and(|name| role_name(name) == role_name(reference)),
        }
    }

    /// Whether the inputs show every policy that the role has.
    pub fn are_complete(&self) -> bool {
        self.role.is_some_and(|role| role.has_all_policies)
    }

    /// Whether there is anything to check: a policy, or a role that is known to have none.
    pub fn are_seen(&self) -> bool {
        !self.identity.is_empty() || (self.gaps.is_empty() && self.are_complete())
    }

    pub fn all(&self) -> impl Iterator<Item = &AttachedPolicy> {
        let Guardrails { boundary, session, scps, .. } = &self.guardrails;
        self.identity.iter().chain(boundary).chain(session).chain(scps)
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.all().flat_map(|attached| &attached.document.compiled.statements)
    }

    pub fn identity_statements(&self) -> impl Iterator<Item = &Statement> {
        self.identity.iter().flat_map(|attached| &attached.document.compiled.statements)
    }

    /// The documents of the identity policies.
    pub fn documents(&self) -> Vec<&Document> {
        self.identity.iter().map(|attached| &*attached.document).collect()
    }

    pub fn evaluator<'p>(&'p self, bindings: &'p [(Text, Text)]) -> iam::Policies<'p> {
        let compiled = |all: &'p [AttachedPolicy]| all.iter().map(|it| &it.document.compiled).collect::<Vec<_>>();
        iam::Policies {
            identity: compiled(&self.identity),
            boundary: compiled(&self.guardrails.boundary),
            session: compiled(&self.guardrails.session),
            scps: self.guardrails.levels(),
            bindings,
            ..iam::Policies::default()
        }
    }

    /// What was not read and may allow this action.
    pub fn gap_for(&self, action: &str) -> Option<&Gap> {
        self.gaps.iter().find(|gap| may_allow(gap, action) != Some(false))
    }

    /// What was not read and may deny anything. AWS's policies that go unread only allow.
    pub fn unknown_gap(&self) -> Option<&Gap> {
        self.gaps.iter().find(|gap| !is_aws_managed(gap))
    }

    /// The unknown that decides whether this policy, or this statement of it, is in force.
    pub fn condition_on(&self, attached: &AttachedPolicy, statement: Option<&Statement>) -> Option<&Gap> {
        self.conditions.iter().find(|gap| decides(gap, attached, statement))
    }
}

/// `None` where the gap is not one of AWS's managed policies.
pub(super) fn may_allow(gap: &Gap, action: &str) -> Option<bool> {
    let arn = gap.mentions.first().filter(|_| gap.kind == GapKind::ManagedPolicy)?;
    aws::managed_policy_may_allow(arn, action).filter(|_| arn.contains(':'))
}

pub(super) fn is_aws_managed(gap: &Gap) -> bool {
    may_allow(gap, "").is_some()
}

fn decides(gap: &Gap, attached: &AttachedPolicy, statement: Option<&Statement>) -> bool {
    let MayGrant::Decides(place) = gap.grants else { return false };
    let overlaps = |span: Span| span.is_somewhere() && (place.contains(span) || span.contains(place));
    place.is_somewhere()
        && (place.contains(attached.span)
            || place.contains(attached.link)
            || statement.is_some_and(|it| overlaps(it.value.span)))
}

/// A policy's name, and whether it is AWS's. The path does not count, and the account may be spelled as a symbol.
pub(super) fn policy_key(arn: &str) -> (&str, bool) {
    (role_name(arn), arn.contains(":iam::aws:"))
}

/// The managed policy that an ARN names: one that the inputs declare, or one of AWS's.
pub(super) fn managed_policy(inventory: &Inventory, reference: &Value) -> Option<AttachedPolicy> {
    let wanted = reference.text()?;
    let key @ (name, _) = policy_key(wanted);
    let is_wanted = |policy: &&Policy| match &policy.kind {
        PolicyKind::Managed { arn } => arn.ends_with(name) && policy_key(arn) == key,
        _ => false,
    };
    if let Some(policy) = inventory.policies.candidates(name, None).into_iter().find(is_wanted) {
        return Some(AttachedPolicy { link: reference.span, ..AttachedPolicy::from(policy) });
    }
    let document = Document::new(iam::managed_policy(wanted)?);
    Some(AttachedPolicy { document, span: reference.span, link: reference.span, upstream_name: Some(name.into()) })
}

/// The roles that attachments and inline policies are for.
pub(super) fn roles_granted_to(inventory: &Inventory) -> impl Iterator<Item = &Text> {
    let inline = inventory.policies.iter().filter_map(|policy| match &policy.kind {
        PolicyKind::Inline { role } => Some(role),
        _ => None,
    });
    inline.chain(inventory.attachments.iter().map(|attachment| &attachment.role))
}

/// The ARNs of the managed policies that are attached to a role, or are its boundary.
pub(super) fn policies_used(inventory: &Inventory) -> impl Iterator<Item = &str> {
    let boundaries = inventory.roles.iter().filter_map(|role| role.boundary.as_ref());
    inventory.attachments.iter().map(|attachment| &attachment.policy).chain(boundaries).map(Value::str)
}

/// IAM takes a role's name whatever its path and its case.
pub(super) fn role_key(reference: &str) -> String {
    role_name(reference).to_ascii_lowercase()
}

fn unknown_policy(reference: &Value) -> Gap {
    let arn = reference.as_str().unwrap_or_default();
    let instead = format!(
        "Add its document: `aws iam get-policy-version --policy-arn {} --version-id VERSION`.",
        shell_word(arn)
    );
    let gap = Gap::new(format!("the policy `{}`", role_name(arn)), instead, reference.span);
    Gap { kind: GapKind::ManagedPolicy, mentions: vec![arn.into()], ..gap }
}
