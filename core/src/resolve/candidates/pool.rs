//! The roles and policies of an inventory from which candidates are taken.

use std::collections::BTreeSet;
use std::rc::Rc;

use rolefit_model::{Document, Inventory, Policy, PolicyKind, Role, role_name};
use rolefit_syntax::text::{Text, symbol};

use crate::resolve::RolePolicies;
use crate::resolve::credentials::hop::EC2;
use crate::resolve::credentials::{is_for_pods, trust_statements, trusts_service};
use crate::resolve::policies::{policies_used, policy_key, roles_granted_to};

/// The role's ARN, or its name where its path is not known.
pub fn reference(role: &Role) -> Text {
    if symbol::occurs_in(role.path()) { role.name().into() } else { role.arn() }
}

pub fn is_for_nodes(role: &Role) -> bool {
    trusts_service(role, EC2) && !is_for_pods(role)
}

/// False for a role that only some other AWS service, or a federation that is no cluster, may assume.
pub fn may_serve_pods(role: &Role) -> bool {
    let mut principals = trust_statements(role).flat_map(|statement| &statement.principals).peekable();
    principals.peek().is_none()
        || principals.any(|trusted| trusted.kind == "AWS" || trusted.name.starts_with("eks."))
        || is_for_pods(role)
        || is_for_nodes(role)
}

/// The declared roles, and those that the inputs only give policies to.
pub fn role_names(inventory: &Inventory) -> Vec<Text> {
    let mut seen: BTreeSet<_> = inventory.roles.iter().map(Role::name).collect();
    let others =
        roles_granted_to(inventory).filter(|name| seen.insert(role_name(name)) && inventory.role(name).is_none());
    inventory.roles.iter().map(reference).chain(others.cloned()).collect()
}

/// The indexes of the policies that belong to no role.
pub fn loose_policies(inventory: &Inventory) -> Vec<usize> {
    let used: BTreeSet<_> = policies_used(inventory).map(policy_key).collect();
    let is_loose = |(_, policy): &(usize, &Policy)| match &policy.kind {
        PolicyKind::Managed { arn } => !used.contains(&policy_key(arn)),
        kind => *kind == PolicyKind::Loose,
    };
    inventory.policies.iter().enumerate().filter(is_loose).map(|(index, _)| index).collect()
}

/// Each policy file that says nothing of its role.
pub fn loose_documents(inventory: &Inventory) -> Vec<Vec<Rc<Document>>> {
    let loose = inventory.policies.iter().filter(|policy| policy.kind == PolicyKind::Loose);
    loose.map(|policy| vec![policy.document.clone()]).collect()
}

/// The policies of each role that a pod could have, and each policy of no role.
pub fn documents(inventory: &Inventory) -> Vec<Vec<Rc<Document>>> {
    let roles = role_names(inventory).into_iter().map(|name| RolePolicies::of_role(inventory, &name));
    let roles = roles.filter(|policies| policies.role.is_none_or(may_serve_pods));
    let of_roles = roles.map(|policies| policies.identity.into_iter().map(|it| it.document).collect::<Vec<_>>());
    let loose = loose_policies(inventory)
        .into_iter()
        .filter_map(|index| Some(vec![inventory.policies.get(index)?.document.clone()]));
    of_roles.filter(|documents| !documents.is_empty()).chain(loose).collect()
}
