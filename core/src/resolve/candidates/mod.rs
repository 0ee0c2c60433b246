//! Whose policies a controller's requests are checked against, and how that is known.
//!
//! A candidate is the role that a link leads to, a role whose trust could admit the pod, the policies of no role
//! together, or a node role. Where there are several, none is picked here: each is checked.

mod gaps;
mod loose;
mod nodes;
mod pool;
mod roles;
mod unread_module;

use std::collections::BTreeSet;

use rolefit_iam::{Truth, like};
use rolefit_model::{Document, Inventory, NodeKind, Role, role_name};
use rolefit_read::paths::{normalized, parent};
use rolefit_syntax::text::{Span, Text, symbol};
use rolefit_types::{Evidence, StatedLink};

pub use self::nodes::worker_roles;
use self::pool::reference;
pub use self::pool::{documents, loose_documents, loose_policies};
use super::credentials::RoleUse;
use super::credentials::service_account::ServiceAccount;
use super::known_role::trusted_service_accounts;
use super::{AttachedPolicy, Detection, Installation, RolePolicies, likeness};
use crate::diagnostic::Premise;

#[derive(Debug, Clone)]
pub struct Candidate<'a> {
    pub policies: RolePolicies<'a>,
    pub evidence: Evidence,
    /// Why the candidate was taken, where that is a guess.
    pub guess: Option<Premise>,
    /// The pod has no role of its own, and this is that of nodes that it can run on.
    pub uses_node_role: bool,
    /// Some of the policies belong to no role, and stand in for this one's.
    pub has_loose_policies: bool,
}

impl<'a> Candidate<'a> {
    fn new(policies: RolePolicies<'a>, evidence: Evidence) -> Self {
        Self { policies, evidence, guess: None, uses_node_role: false, has_loose_policies: false }
    }

    /// An earlier guess stays.
    fn guessed(self, guess: Premise) -> Self {
        Self { evidence: Evidence::Guessed, guess: self.guess.or(Some(guess)), ..self }
    }

    fn is_guessed(&self) -> bool {
        self.evidence == Evidence::Guessed
    }

    /// Whether the role trusts EC2, and no pods.
    fn is_for_nodes(&self) -> bool {
        self.policies.role.is_some_and(pool::is_for_nodes)
    }

    fn role_name(&self) -> Option<&str> {
        self.policies.name.as_deref().map(role_name)
    }
}

/// A search for one role of one installation.
pub struct CandidateSearch<'s, 'a> {
    pub detection: &'s Detection<'s, 'a>,
    pub installation: &'s Installation<'a>,
    /// All the installations in the cluster.
    pub installations: &'s [Installation<'a>],
    pub role_use: &'s RoleUse,
}

impl<'a> CandidateSearch<'_, 'a> {
    /// At least one candidate, which has no policies where nothing in the inputs may be the controller's.
    pub fn candidates(&self) -> Vec<Candidate<'a>> {
        let mut found = self.linked().map_or_else(|| self.unlinked(), |candidate| vec![candidate]);
        if found.is_empty() {
            let policies = RolePolicies { name: self.role_use.role.clone(), ..RolePolicies::default() };
            found.push(Candidate::new(policies, Evidence::Declared));
        }
        found.into_iter().map(|candidate| self.completed(candidate)).collect()
    }

    /// The role that the credential path leads to, unless all that is known of it is a symbol.
    fn linked(&self) -> Option<Candidate<'a>> {
        let name = self.role_use.role.as_ref()?;
        let policies = RolePolicies::of_role(self.inventory(), name);
        if let Some(candidate) = unread_module::candidate(&policies, self.inventory()) {
            return Some(candidate);
        }
        let is_mentioned = policies.role.is_some() || !policies.identity.is_empty() || !policies.gaps.is_empty();
        let is_known = is_mentioned || !name.part(role_name(name)).is_symbol();
        is_known.then(|| loose::add_policies(self, Candidate::new(policies, Evidence::Declared)))
    }

    fn unlinked(&self) -> Vec<Candidate<'a>> {
        if self.role_use.spec.is_some() {
            return self.karpenter_node_roles();
        }
        let named = if self.role_use.has_keys { Vec::new() } else { self.stated_or_trusting_roles() };
        if !named.is_empty() {
            return named;
        }

        let mut found = roles::possible(self);
        // Policies that already stand in for a role's are no second candidate.
        if found.iter().all(|candidate| !candidate.has_loose_policies) {
            let mut alone = loose::add_policies(self, Candidate::new(RolePolicies::default(), Evidence::Stated));
            alone.policies.name = self.role_use.role.clone();
            found.extend(Some(alone).filter(|alone| alone.has_loose_policies));
        }
        let mut found = roles::narrow(self, found);
        if self.role_use.has_keys {
            found.retain(|candidate| candidate.evidence == Evidence::Stated);
        }
        self.or_node_roles(found)
    }

    /// A role that is meant for the pod comes first, though it is not bound. Without one, the pod has its node's.
    fn or_node_roles(&self, mut found: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let is_meant_for_pod = |it: &Candidate<'a>| !it.is_guessed() || !it.is_for_nodes();
        let of_nodes = nodes::candidates(self);
        // A node role that the caller states gives way only to the certainty that the pod has its node's.
        let are_certain = !of_nodes.iter().any(Candidate::is_guessed);
        let gives_way = |it: &Candidate<'a>| are_certain && it.is_for_nodes() && !it.has_loose_policies;
        if !of_nodes.is_empty() && found.iter().all(|it| !is_meant_for_pod(it) || gives_way(it)) {
            return of_nodes;
        }
        found.retain(|it| is_meant_for_pod(it) || self.installation.settings.is_named);
        found
    }

    /// For a controller that launches nodes, the roles that the inputs make for those.
    fn karpenter_node_roles(&self) -> Vec<Candidate<'a>> {
        if !self.installation.controller.facts().nodes.as_ref().is_some_and(|nodes| nodes.takes_aws_auth) {
            return Vec::new();
        }
        let made = self.inventory().node_roles.iter().filter(|node_role| node_role.kind == NodeKind::Karpenter);
        let names: BTreeSet<_> = made.filter_map(|node_role| Some(role_name(node_role.role.text()?))).collect();
        names.into_iter().map(|name| self.of_role(&name.into(), Evidence::Declared)).collect()
    }

    /// The roles that the caller links to the pod, or else those that trust its service account by name.
    fn stated_or_trusting_roles(&self) -> Vec<Candidate<'a>> {
        let links = self.detection.links().filter(|link| self.is_for_pod(link));
        let stated: Vec<_> =
            links.map(|link| self.of_role(&self.role_shown_as(&link.role), Evidence::Stated)).collect();
        match &self.role_use.service_account {
            Some(service_account) if stated.is_empty() => {
                let trusting = self.inventory().roles.iter().filter(|role| trusts_by_name(role, service_account));
                trusting.map(|role| self.of_role(&reference(role), Evidence::Declared)).collect()
            }
            _ => stated,
        }
    }

    fn of_role(&self, name: &Text, evidence: Evidence) -> Candidate<'a> {
        loose::add_policies(self, Candidate::new(RolePolicies::of_role(self.inventory(), name), evidence))
    }

    fn is_for_pod(&self, link: &StatedLink) -> bool {
        let own = self.role_use.service_account.as_ref();
        let is_own = |name: &String| own.is_some_and(|own| *name == own.title() || name == own.name.str());
        link.controller.as_ref().is_none_or(|id| *id == self.installation.controller.id)
            && link.service_account.as_ref().map_or(link.controller.is_some(), is_own)
    }

    /// The caller names a role as a report shows it, with its unknown parts spelled out.
    fn role_shown_as(&self, name: &str) -> Text {
        let mut roles = self.inventory().roles.iter();
        roles.find(|role| symbol::spell_out(role.name()) == name).map_or_else(|| name.into(), reference)
    }

    /// Adds what limits the policies, and what is not known of them.
    fn completed(&self, mut candidate: Candidate<'a>) -> Candidate<'a> {
        candidate.policies = candidate.policies.completed(self.inventory());
        candidate.policies.guardrails.session.extend(self.role_use.session_policy.iter().map(AttachedPolicy::written));
        gaps::update(self, &mut candidate);
        candidate
    }

    fn inventory(&self) -> &'a Inventory {
        self.installation.inventory
    }

    fn resembles(&self, documents: &[&Document]) -> bool {
        let spec = self.role_use.spec.as_deref();
        likeness::resembles(documents, &self.installation.controller, spec, &self.detection.options.catalog)
    }

    /// As `resembles`, and stricter where the caller did not name the controller.
    fn fits(&self, documents: &[&Document], must_be_distinctive: bool) -> bool {
        let controller = &self.installation.controller;
        let is_typical = || {
            likeness::has_its_services(documents, controller)
                && (!must_be_distinctive || likeness::is_distinctive(documents, controller))
        };
        self.resembles(documents) && (self.installation.settings.is_named || is_typical())
    }

    /// Whether the caller states that the role or the policy at this place is the controller's.
    fn is_stated(&self, place: Span) -> bool {
        let options = self.detection.options;
        let installation = self.installation;
        if !installation.settings.is_named {
            return installation.is_stated && options.is_chosen(place) && self.is_only_controller();
        }
        let is_beside_pod = || parent(&options.path_of(place)) == parent(&options.path_of(installation.place()));
        let is_pinned = || {
            let pin = installation.settings.pin.and_then(|index| options.pins.get(index));
            pin.is_some_and(|it| it.pin.paths.iter().any(|path| normalized(path) == options.path_of(place)))
        };
        !installation.has_pod() || options.is_chosen(place) || is_beside_pod() || is_pinned()
    }

    /// A controller that only its objects show does not compete with one that is guessed from the policy itself.
    fn is_only_controller(&self) -> bool {
        let mut others = self.installations.iter().filter(|it| it.controller.id != self.installation.controller.id);
        others.all(|other| !other.has_pod() && other.guess.is_none() && self.installation.guess.is_some())
    }
}

/// Whether the role's trust policy has this service account's very name among its subjects.
fn trusts_by_name(role: &Role, service_account: &ServiceAccount) -> bool {
    let namespace = service_account.namespace.str();
    trusted_service_accounts(role).iter().any(|trusted| {
        like(trusted.namespace.str(), namespace) != Truth::False
            && service_account.is_likely(namespace, trusted.name.str())
    })
}
