//! A role or a policy in a root that serves several clusters, each of which gets a copy.

use rolefit_model::{Inventory, MayGrant, Policy, PolicyKind, role_name};
use rolefit_syntax::text::symbol;

/// The role of this name, with its policies and whatever else may grant to it.
pub fn copy_role(inventory: &Inventory, name: &str) -> Inventory {
    let is_it = |reference: &str| role_name(reference) == name;
    let Inventory { roles, attachments, associations, instance_profiles, gaps, generated, repeated, .. } = inventory;
    let mut own = Inventory {
        roles: roles.clone(),
        attachments: attachments.clone(),
        associations: associations.clone(),
        instance_profiles: instance_profiles.clone(),
        gaps: gaps.clone(),
        generated: generated.clone(),
        repeated: repeated.clone(),
        ..Inventory::default()
    };
    own.roles.retain(|role| role.name() == name);
    own.attachments.retain(|attachment| is_it(&attachment.role));
    // An association belongs to one cluster, which is the root's own if it has one.
    own.associations.retain(|association| inventory.clusters.is_empty() && is_it(association.role_arn.str()));
    own.gaps.retain(|gap| match &gap.grants {
        MayGrant::Role(role) => is_it(role),
        MayGrant::Decides(place) => place.is_somewhere(),
        grants => *grants == MayGrant::AnyRole,
    });
    let boundaries = own.roles.iter().filter_map(|role| role.boundary.as_ref());
    let arns = own.attachments.iter().map(|attachment| &attachment.policy).chain(boundaries);
    let is_held = |policy: &&Policy| match &policy.kind {
        PolicyKind::Inline { role } => is_it(role),
        PolicyKind::Managed { arn } => arns.clone().any(|used| role_name(used.str()) == role_name(arn)),
        _ => false,
    };
    own.policies = inventory.policies.iter().filter(is_held).cloned().collect();
    own
}

pub fn copy_policy(inventory: &Inventory, name: &str) -> Inventory {
    let is_it = |policy: &&Policy| matches!(&policy.kind, PolicyKind::Managed { arn } if role_name(arn) == name);
    let policies = inventory.policies.iter().filter(is_it).cloned().collect();
    Inventory {
        policies,
        generated: inventory.generated.clone(),
        repeated: inventory.repeated.clone(),
        ..Inventory::default()
    }
}

/// A role that is judged in the clusters that use it is not judged again in a root that runs nothing itself, or that
/// is the pattern for them all.
pub fn hand_over(inventory: &mut Inventory, name: &str) {
    let is_bare = inventory.clusters.is_empty() && inventory.objects.is_empty() && inventory.addons.is_empty();
    if inventory.helm_releases.is_empty() && (is_bare || symbol::occurs_in(name)) {
        inventory.roles.retain(|role| role.name() != name);
        inventory.associations.retain(|association| role_name(association.role_arn.str()) != name);
    }
}
