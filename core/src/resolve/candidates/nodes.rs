//! The node roles under which a pod runs where it has no role of its own.

use std::collections::BTreeSet;

use rolefit_iam::Truth;
use rolefit_model::{Association, Inventory, Listed, NodeKind, Role};
use rolefit_syntax::text::Text;
use rolefit_types::Evidence;

use super::pool::reference;
use super::{Candidate, CandidateSearch};
use crate::diagnostic::{Basis, Premise};
use crate::resolve::credentials::service_account::ServiceAccount;
use crate::resolve::{RolePolicies, container, shows_all};

/// The roles that have one of the worker node policies, which EKS requires of every node role.
pub fn worker_roles(inventory: &Inventory) -> impl Iterator<Item = &Role> {
    let attachments = inventory.attachments.iter().filter(|it| it.policy.str().contains(":policy/AmazonEKSWorkerNode"));
    attachments.filter_map(|attachment| inventory.role(&attachment.role))
}

/// A pod whose service account is known to have no annotation runs under its node's role, unless it has an association.
pub fn candidates<'a>(search: &CandidateSearch<'_, 'a>) -> Vec<Candidate<'a>> {
    let inventory = search.inventory();
    let Some(service_account) = unbound_service_account(search) else { return Vec::new() };
    let mut candidates = node_roles(inventory);
    let mut seen = BTreeSet::new();
    candidates.retain(|it| it.policies.are_seen() && seen.insert(it.role_name().map(str::to_owned)));
    if shows_all(inventory, Listed::Associations, &[service_account.name.str()]) {
        return candidates;
    }
    let text = format!(
        "rolefit guessed that `{}` has no Pod Identity association, since the inputs show none.",
        service_account.title()
    );
    let settle = "To confirm the guess, add the output of `aws eks list-pod-identity-associations`.";
    candidates.into_iter().map(|it| it.guessed(Premise::new(Basis::GuessedLink, &text, settle))).collect()
}

/// Whether the pod is a DaemonSet's and has no role. Those commonly run under their node's, so no role is missing.
pub fn is_usual_for_pod(search: &CandidateSearch<'_, '_>) -> bool {
    search.installation.controller.credentials().is_daemon_set && unbound_service_account(search).is_some()
}

/// The pod's service account, where the inputs show it and nothing in them may give it a role.
fn unbound_service_account<'s>(search: &CandidateSearch<'s, '_>) -> Option<&'s ServiceAccount> {
    let CandidateSearch { installation, role_use, .. } = *search;
    let inventory = installation.inventory;
    let own = role_use.service_account.as_ref()?;
    let name = own.name.text().filter(|name| !name.has_symbol())?;
    let is_shown = installation.has_pod() && own.is_seen && (own.annotations.is_some() || installation.addon.is_some());
    let may_be_for_it = |it: &Association| own.is(it.namespace.str(), it.service_account.str()) != Truth::False;
    let may_have_credentials = role_use.role.is_some()
        || role_use.has_keys
        || container::takes_whole_secret(installation)
        || inventory.is_annotated_by_script(name)
        || inventory.associations.iter().any(may_be_for_it);
    (is_shown && !may_have_credentials).then_some(own)
}

/// The roles of the node groups or, where the inputs show none, the roles that are made for nodes.
fn node_roles(inventory: &Inventory) -> Vec<Candidate<'_>> {
    let candidate = |name: &Text| Candidate {
        uses_node_role: true,
        ..Candidate::new(RolePolicies::of_role(inventory, name), Evidence::Declared)
    };
    if !inventory.node_roles.is_empty() {
        // No pod gets the role of Auto Mode's nodes, which matters only where there are no others.
        let has_others = inventory.node_roles.iter().any(|it| it.kind != NodeKind::AutoMode);
        let roles = inventory.node_roles.iter().filter(|it| it.kind != NodeKind::AutoMode || !has_others);
        return roles.filter_map(|it| it.role.text()).map(candidate).collect();
    }
    let guessed = |role: &Role| {
        let text = format!("rolefit guessed from its worker node policy that `{}` is the node role.", role.name());
        let settle = "To confirm the guess, add the files that declare the node groups.";
        candidate(&reference(role)).guessed(Premise::new(Basis::GuessedLink, text, settle).at(role.name.span))
    };
    worker_roles(inventory).map(guessed).collect()
}
