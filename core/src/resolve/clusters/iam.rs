//! IAM is the account's and not a cluster's, so a role or a policy is found by its name in whichever scope declares it.

use std::collections::{BTreeMap, BTreeSet};

use rolefit_model::catalog::glob;
use rolefit_model::{Gap, InstanceProfile, Inventory, MayGrant, Policy, PolicyKind, Role, Scope, role_name};
use rolefit_syntax::text::Span;
use rolefit_syntax::text::symbol::{self, Run};

use super::group::ScopeId;
use crate::resolve::policies::{role_key, roles_granted_to};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Declaration {
    pub scope: ScopeId,
    /// An index into the scope's roles or policies.
    index: usize,
}

pub struct IamIndex<'s> {
    scopes: &'s [Scope],
    roles: BTreeMap<String, Vec<Declaration>>,
    policies: BTreeMap<&'s str, Vec<Declaration>>,
    /// By a role's name, the scopes that may grant to it and do not declare it.
    grantors: BTreeMap<String, BTreeSet<ScopeId>>,
}

impl<'s> IamIndex<'s> {
    pub fn new(scopes: &'s [Scope]) -> Self {
        let mut index = Self { scopes, roles: BTreeMap::new(), policies: BTreeMap::new(), grantors: BTreeMap::new() };
        for (id, Scope { inventory, .. }) in scopes.iter().enumerate() {
            for (at, role) in inventory.roles.iter().enumerate() {
                index.roles.entry(role_key(role.name())).or_default().push(Declaration { scope: id, index: at });
            }
            for (at, policy) in inventory.policies.iter().enumerate() {
                if let PolicyKind::Managed { arn } = &policy.kind {
                    index.policies.entry(role_name(arn)).or_default().push(Declaration { scope: id, index: at });
                }
            }
            let own: BTreeSet<_> = inventory.roles.iter().map(|role| role_key(role.name())).collect();
            let of_gaps = inventory.gaps.iter().filter_map(|gap| match &gap.grants {
                MayGrant::Role(role) => Some(role),
                _ => None,
            });
            let granted_to = roles_granted_to(inventory).chain(of_gaps).map(|role| role_key(role));
            for name in granted_to.filter(|name| !own.contains(name)) {
                index.grantors.entry(name).or_default().insert(id);
            }
        }
        index
    }

    pub fn declares(&self, reference: &str) -> bool {
        self.roles.contains_key(&role_key(reference))
    }

    pub fn role(&self, Declaration { scope, index }: Declaration) -> Option<&'s Role> {
        self.scopes.get(scope)?.inventory.roles.get(index)
    }

    /// The roles of this name that no account in the reference rules out.
    pub fn roles_named(&self, reference: &str) -> Vec<Declaration> {
        let same_name = self.roles.get(&role_key(reference)).into_iter().flatten().copied();
        same_name.filter(|it| self.role(*it).is_some_and(|role| role.is_named_by(reference))).collect()
    }

    /// The roles whose name is this one with a variable filled in, or left open.
    pub fn roles_like(&self, reference: &str) -> Vec<Declaration> {
        let name = role_key(reference);
        let is_like = |own: &str| *own != name && (fills_in(own, &name) || fills_in(&name, own));
        self.roles.iter().filter(|(own, _)| is_like(own)).flat_map(|(_, found)| found).copied().collect()
    }

    pub fn policies_named(&self, arn: &str) -> &[Declaration] {
        self.policies.get(role_name(arn)).filter(|_| !arn.contains(":iam::aws:")).map_or(&[], Vec::as_slice)
    }

    pub fn grantors(&self, role: &str) -> impl Iterator<Item = ScopeId> + use<'_, 's> {
        self.grantors.get(&role_key(role)).into_iter().flatten().copied()
    }

    /// A role, with all that its own scope says of it.
    pub fn with_role(&self, declaration: Declaration) -> Inventory {
        let (Some(role), Some(Scope { inventory, .. })) = (self.role(declaration), self.scopes.get(declaration.scope))
        else {
            return Inventory::default();
        };
        let mut found = self.with_grants(declaration.scope, role.name());
        let for_any_role = inventory.gaps.iter().filter(|gap| gap.grants == MayGrant::AnyRole);
        found.gaps.extend(for_any_role.map(|gap| gap_for(role.name(), gap)));
        found.policies.extend(role.boundary.as_ref().and_then(|arn| self.policy_in(declaration.scope, arn.str())));
        let has_role = |it: &&InstanceProfile| it.role.as_ref().is_some_and(|name| role.is_named_by(name.str()));
        found.instance_profiles.extend(inventory.instance_profiles.iter().filter(has_role).cloned());
        found.roles.push(role.clone());
        found
    }

    /// What a scope grants to the role of this name.
    pub fn with_grants(&self, scope: ScopeId, role: &str) -> Inventory {
        let mut found = self.provenance(scope);
        let Some(Scope { inventory, .. }) = self.scopes.get(scope) else { return found };
        let is_role = |reference: &str| role_name(reference).eq_ignore_ascii_case(role_name(role));
        found.attachments.extend(inventory.attachments.iter().filter(|it| is_role(&it.role)).cloned());
        let is_inline = |policy: &&Policy| matches!(&policy.kind, PolicyKind::Inline { role } if is_role(role));
        found.policies.extend(inventory.policies.iter().filter(is_inline).cloned());
        found.policies.extend(found.attachments.iter().flat_map(|it| self.policy_in(scope, it.policy.str())));
        let may_grant = |gap: &&Gap| matches!(&gap.grants, MayGrant::Role(theirs) if is_role(theirs));
        found.gaps.extend(inventory.gaps.iter().filter(may_grant).cloned());
        found
    }

    pub fn with_policy(&self, Declaration { scope, index }: Declaration) -> Inventory {
        let mut found = self.provenance(scope);
        found.policies.extend(self.scopes.get(scope).and_then(|scope| scope.inventory.policies.get(index)).cloned());
        found
    }

    fn policy_in(&self, scope: ScopeId, arn: &str) -> Option<Policy> {
        let declaration = self.policies_named(arn).iter().find(|declaration| declaration.scope == scope)?;
        self.scopes.get(scope)?.inventory.policies.get(declaration.index).cloned()
    }

    /// What goes with any part of a scope: which of its text may not be edited, and which may not be in force.
    fn provenance(&self, scope: ScopeId) -> Inventory {
        let Some(Scope { inventory, .. }) = self.scopes.get(scope) else { return Inventory::default() };
        let decides = |gap: &&Gap| matches!(gap.grants, MayGrant::Decides(place) if place != Span::NOWHERE);
        Inventory {
            generated: inventory.generated.clone(),
            repeated: inventory.repeated.clone(),
            gaps: inventory.gaps.iter().filter(decides).cloned().collect(),
            ..Inventory::default()
        }
    }
}

/// Narrows a gap to one role. What may grant to any role of its own scope cannot grant to those of another.
pub fn gap_for(role: &str, gap: &Gap) -> Gap {
    Gap { grants: MayGrant::Role(role.into()), ..gap.clone() }
}

/// Whether `name` is `general` with something in the place of each symbol. A name that is all symbols says nothing.
fn fills_in(general: &str, name: &str) -> bool {
    // Most names differ at their start, which is far cheaper to see.
    if !symbol::occurs_in(general) || !name.starts_with(general.split(symbol::is_reserved).next().unwrap_or_default()) {
        return false;
    }
    let pattern: String =
        symbol::runs(general).map(|run| if let Run::Literal(literal) = run { literal } else { "*" }).collect();
    pattern.contains(|it: char| it.is_ascii_alphabetic()) && glob(&pattern, name)
}
