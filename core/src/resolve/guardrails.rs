//! What limits a role whatever its own policies allow: its boundary, a session policy and service control policies.

use rolefit_iam as iam;
use rolefit_model::{Document, Inventory, OrgTarget, OrgTargetKind, PolicyKind, Role};
use rolefit_syntax::Value;
use rolefit_syntax::made::{map, text};
use rolefit_syntax::text::Span;

use super::AttachedPolicy;
use super::policies::managed_policy;

#[derive(Debug, Clone, Default)]
pub struct Guardrails<'a> {
    pub boundary: Vec<AttachedPolicy>,
    /// A boundary that the role has, and that the inputs do not hold.
    pub unseen_boundary: Option<&'a Value>,
    pub session: Vec<AttachedPolicy>,
    /// The SCPs that the caller gives, and then those that the inputs attach to the role's account.
    pub scps: Vec<AttachedPolicy>,
    /// How many of `scps` the caller gives.
    given: usize,
    full_access: Option<AttachedPolicy>,
}

impl<'a> Guardrails<'a> {
    pub fn of(inventory: &'a Inventory, role: Option<&'a Role>) -> Self {
        let of_kind = |kind| inventory.policies.iter().filter(move |it| it.kind == kind).map(AttachedPolicy::from);
        let scps: Vec<_> = of_kind(PolicyKind::Scp).collect();
        let boundary = of_kind(PolicyKind::Boundary).collect();
        let mut found = Self { boundary, given: scps.len(), scps, ..Self::default() };
        let own = role.and_then(|role| role.boundary.as_ref());
        if let Some(arn) = own.filter(|arn| found.boundary.is_empty() && arn.as_str() != Some("")) {
            found.boundary.extend(managed_policy(inventory, arn));
            found.unseen_boundary = found.boundary.is_empty().then_some(arn);
        }

        let account = role.and_then(|role| role.account.as_ref()?.literal());
        let is_role_account = |it: &OrgTarget| it.kind == OrgTargetKind::Account && it.id.as_str() == account;
        for scp in inventory.scps.iter().filter(|scp| scp.targets.iter().any(is_role_account)) {
            let document = scp.document.clone();
            found.scps.push(AttachedPolicy { document, span: scp.span, link: scp.name.span, upstream_name: None });
        }
        found.full_access = (!found.scps.is_empty()).then(full_aws_access);
        found
    }

    /// Nothing says at which level a given policy is attached, so each allow-list has to let a request through.
    /// A policy that only denies, or that the inputs attach, stands beside `FullAWSAccess`.
    pub fn levels(&self) -> Vec<Vec<&iam::Policy>> {
        let levels = self.scps.iter().enumerate().map(|(index, scp)| {
            let is_alone = index < self.given && is_allow_list(scp);
            let full_access = self.full_access.as_ref().filter(|_| !is_alone);
            std::iter::once(scp).chain(full_access).map(|policy| &policy.document.compiled).collect()
        });
        levels.collect()
    }

    /// The given policies as one level, where that may allow more than [`Self::levels`] does.
    pub fn as_one_level(&self) -> Option<Vec<Vec<&iam::Policy>>> {
        let given = self.scps.iter().take(self.given);
        let has_several = given.clone().filter(|scp| is_allow_list(scp)).count() > 1;
        has_several.then(|| vec![given.map(|scp| &scp.document.compiled).collect()])
    }
}

fn is_allow_list(scp: &AttachedPolicy) -> bool {
    scp.document.compiled.statements.iter().any(|statement| statement.allows)
}

fn full_aws_access() -> AttachedPolicy {
    let statement = map(vec![("Effect", text("Allow")), ("Action", text("*")), ("Resource", text("*"))]);
    let document = Document::new(map(vec![("Statement", statement)]));
    AttachedPolicy { document, span: Span::NOWHERE, link: Span::NOWHERE, upstream_name: Some("FullAWSAccess".into()) }
}
