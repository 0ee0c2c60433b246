//! The node roles under which a pod runs where it has no role of its own.

use std::collections::BTreeSet;

use rolefit_iam::Truth;
use rolefit_model::{Association, Inventory, Listed, NodeKind, Role, role_name};
use rolefit_syntax::text::Text;
use rolefit_types::Evidence;

use super::pool::reference;
use super::{Candidate, Finder};
use crate::diagnostic::{Basis, Premise};
use crate::resolve::credentials::service_account::ServiceAccount;
use crate::resolve::{RolePolicies, shows_all};

/// The roles that have one of the worker node policies, which EKS requires of every node role.
pub fn worker_roles(inventory: &Inventory) -> impl Iterator<Item = &Role> {
    let attachments = inventory.attachments.iter().filter(|it| it.policy.str().contains(":policy/AmazonEKSWorkerNode"));
    attachments.filter_map(|attachment| inventory.role(&attachment.role))
}

impl<'a> Finder<'_, 'a> {
    /// A pod whose service account is known to have no annotation runs under its node's role, unless it has an association.
    pub(super) fn node_roles(&self) -> Vec<Candidate<'a>> {
        let (inventory, installation) = (self.inventory(), self.installation);
        let is_bare = |it: &&ServiceAccount| it.is_seen && (it.annotations.is_some() || installation.addon.is_some());
        let is_unbound = self.role_use.role.is_none() && !self.role_use.has_keys && installation.has_pod();
        let Some(account) = self.role_use.service_account.as_ref().filter(is_bare).filter(|_| is_unbound) else {
            return Vec::new();
        };
        let may_be_its = |it: &Association| account.is(it.namespace.str(), it.service_account.str()) != Truth::False;
        if account.name.text().is_none_or(|name| name.has_symbol() || inventory.is_annotated_by_script(name))
            || inventory.associations.iter().any(may_be_its)
        {
            return Vec::new();
        }
        let (mut candidates, mut seen) = (self.roles_of_nodes(), BTreeSet::new());
        let name = |it: &Candidate<'a>| it.policies.name.as_deref().map(|name| role_name(name).to_owned());
        candidates.retain(|candidate| candidate.policies.are_seen() && seen.insert(name(candidate)));
        if shows_all(inventory, Listed::Associations, &[account.name.str()]) {
            return candidates;
        }
        let text = format!(
            "rolefit guessed that `{}` has no Pod Identity association, since the inputs show none.",
            account.title()
        );
        let settle = "To confirm the guess, add the output of `aws eks list-pod-identity-associations`.";
        candidates.into_iter().map(|it| it.guessed(Premise::new(Basis::GuessedLink, &text, settle))).collect()
    }

    /// Those of the node groups or, where the inputs show none, those that are made for nodes.
    fn roles_of_nodes(&self) -> Vec<Candidate<'a>> {
        let inventory = self.inventory();
        let candidate = |name: &Text| Candidate {
            is_of_node: true,
            ..Candidate::new(RolePolicies::of_role(inventory, name), Evidence::Declared)
        };
        if !inventory.node_roles.is_empty() {
            // Auto Mode's nodes lend their role to no pod, which matters only where there are no others.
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
}
