//! What is not known of a candidate's policies.

use rolefit_model::{Gap, Inventory, MayGrant, PolicyKind};
use rolefit_syntax::text::{Span, Text, symbol};

use super::{Candidate, CandidateSearch};
use crate::resolve::AttachedPolicy;
use crate::resolve::policies::{managed_policy, may_allow};

/// Drops the gaps that cannot matter to the controller, and adds those for the policies that the inputs may leave out.
pub fn update(search: &CandidateSearch<'_, '_>, candidate: &mut Candidate<'_>) {
    let needs = &search.installation.controller.facts().needs;
    candidate.policies.gaps.retain(|gap| needs.iter().any(|need| may_allow(gap, &need.action) != Some(false)));

    let identity = &candidate.policies.identity;
    let is_stated = identity.iter().any(|policy| search.is_stated(policy.link.or(policy.span)));
    if !candidate.policies.are_complete() && !identity.is_empty() && !candidate.has_loose_policies && !is_stated {
        let name = candidate.role_name().unwrap_or_default();
        let instead = "Add the output of `aws iam get-account-authorization-details --filter Role LocalManagedPolicy`.";
        let gap = Gap::new(format!("the other policies of the role `{name}`"), instead, Span::NOWHERE);
        candidate.policies.gaps.push(gap);
    }

    let policies = &mut candidate.policies;
    if policies.role.is_none() || !policies.gaps.is_empty() {
        return;
    }
    for (role, policy) in of_unknown_roles(search.inventory()) {
        let instead = "Give the value that names that role, or a plan.";
        let gap = Gap::new(format!("a policy that is attached to `{role}`"), instead, policy.link.or(policy.span));
        if search.resembles(&[&policy.document]) {
            policies.gaps.push(gap);
        } else if policy.document.compiled.statements.iter().any(|statement| !statement.allows) {
            policies.conditions.push(Gap { grants: MayGrant::NoOne, ..gap });
        }
    }
}

/// The policies that go to a role whose name is not known, and so may go to any.
fn of_unknown_roles(inventory: &Inventory) -> impl Iterator<Item = (&Text, AttachedPolicy)> {
    // A role that a module makes is none of those that the inputs declare.
    let is_unknown = |role: &Text| {
        symbol::name_of(role).is_some_and(|name| !name.starts_with("${module.")) && inventory.role(role).is_none()
    };
    let inline = inventory.policies.iter().filter_map(move |policy| match &policy.kind {
        PolicyKind::Inline { role } if is_unknown(role) => Some((role, AttachedPolicy::from(policy))),
        _ => None,
    });
    let attachments = inventory.attachments.iter().filter(move |attachment| is_unknown(&attachment.role));
    inline.chain(attachments.filter_map(|it| Some((&it.role, managed_policy(inventory, &it.policy)?))))
}
