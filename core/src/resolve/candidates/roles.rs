//! The roles that may be a controller's where no link leads to one.

use rolefit_iam::{Truth, like};
use rolefit_model::{Role, role_name};
use rolefit_types::Evidence;

use super::pool::{is_for_nodes, may_serve_pods, role_names};
use super::{Candidate, Finder};
use crate::diagnostic::{Basis, Premise};
use crate::resolve::credentials::path::service_of;
use crate::resolve::credentials::{is_for_pods, is_same_role, trusts_service};
use crate::resolve::podless::settle;
use crate::resolve::{KnownRole, RolePolicies, likeness};

impl<'a> Finder<'_, 'a> {
    /// The roles that could be the pod's, and that are no other workload's.
    pub(super) fn possible_roles(&self) -> Vec<Candidate<'a>> {
        let inventory = self.inventory();
        let is_possible = |policies: &RolePolicies<'a>| {
            let name = policies.name.as_deref().unwrap_or_default();
            !self.detection.roles_used_elsewhere.contains(&role_name(name).to_ascii_lowercase())
                && policies.role.is_none_or(|role| self.may_admit(role))
                && !self.is_anothers(name)
        };
        let all = role_names(inventory).into_iter().map(|name| RolePolicies::of_role(inventory, &name));
        let candidate = |policies: RolePolicies<'a>| {
            let takes_loose = policies.role.is_none_or(|role| is_for_pods(role) || !role.is_in_source());
            let candidate = Candidate::new(policies, Evidence::Stated);
            if takes_loose { self.with_loose(candidate) } else { candidate }
        };
        all.filter(is_possible).map(candidate).collect()
    }

    fn may_admit(&self, role: &Role) -> bool {
        let roles = &self.installation.controller.facts().roles;
        match roles.iter().find(|spec| spec.id == "main") {
            Some(spec) => role.trust.is_none() || trusts_service(role, service_of(spec)),
            None => {
                let mut of_clusters = self.inventory().clusters.iter().filter_map(|it| it.role_arn.as_ref());
                may_serve_pods(role)
                    && (is_for_pods(role) || !of_clusters.any(|arn| role.is_named_by(arn.str())))
                    && (self.is_stated(role.declaration.span)
                        || role.trust.is_none()
                        || is_for_pods(role)
                        || is_for_nodes(role))
            }
        }
    }

    /// Whether the inputs give the role to another service account, or its trust policy admits only others.
    fn is_anothers(&self, role: &str) -> bool {
        let own = self.role_use.service_account.as_ref().filter(|account| account.is_seen);
        let is_other = |known: &KnownRole| {
            let Some(theirs) = &known.path.service_account else { return false };
            let controller = &self.installation.controller;
            let is_ours = known.is_of(controller) || likeness::is_named_after(theirs.name.str(), controller);
            let differs = own.is_some_and(|own| like(theirs.name.str(), own.name.str()) == Truth::False);
            let is_claimed = || {
                (differs && self.detection.has_workload(known))
                    || self.detection.all().iter().any(|other| known.is_of(other))
            };
            let is_named = theirs.name.text().is_some_and(|name| !name.has_symbol() && !name.contains('*'));
            !is_ours && (is_claimed() || ((differs || (is_named && own.is_none())) && !self.is_stated(known.span)))
        };
        let mut users =
            self.detection.known_roles().iter().filter(|it| is_same_role(Some(&it.role), Some(role))).peekable();
        users.peek().is_some() && users.all(is_other)
    }

    /// Keeps what the caller states, unless a name or a policy has to pick among that. What those pick is a guess.
    pub(super) fn narrowed(&self, mut all: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let controller = &self.installation.controller;
        let name = |it: &Candidate<'a>| it.policies.name.as_deref().map(role_name).map(str::to_owned);
        let is_named = |it: &Candidate<'a>| {
            !it.policies.role.is_some_and(is_for_nodes)
                && name(it).is_some_and(|name| likeness::is_named_after(&name, controller))
        };
        // A cluster's own role has much of what the VPC CNI needs, and no pod gets it.
        let is_service = controller.facts().is_service();
        let is_of_cluster = |role: &Role| !is_service && trusts_service(role, "eks.") && !is_for_pods(role);
        let is_alike = |it: &Candidate<'a>| {
            is_named(it)
                || (!it.policies.role.is_some_and(is_of_cluster) && self.fits(&it.policies.documents(), !it.has_loose))
        };
        let is_stated = |it: &Candidate<'a>| {
            let first = it.policies.identity.first().map(|policy| policy.link.or(policy.span));
            let place = first.or(it.policies.role.map(|role| role.declaration.span.or(role.name.span)));
            it.evidence != Evidence::Guessed && place.is_some_and(|place| self.is_stated(place))
        };
        // A role for nodes or for another role is the controller's only where nothing likelier is given.
        let is_plain =
            |it: &Candidate<'a>| !it.policies.identity.is_empty() && !it.policies.role.is_some_and(is_for_nodes);
        let has_plain = all.iter().any(|it| is_stated(it) && is_plain(it));
        let is_meant = |it: &Candidate<'a>| is_stated(it) && (is_plain(it) || (!has_plain && is_alike(it)));
        let (alike, unlike): (Vec<bool>, Vec<bool>) =
            all.iter().filter(|it| is_meant(it)).map(is_alike).partition(|it| *it);
        if alike.is_empty() != unlike.is_empty() && (unlike.is_empty() || !all.iter().any(is_alike)) {
            all.retain(is_meant);
            return all;
        }
        all.retain(is_alike);
        let guessed = |it: Candidate<'a>| {
            let Some(role) = name(&it).filter(|_| it.policies.role.is_some() || !it.has_loose) else {
                let place = it.policies.identity.first().map(|policy| policy.span).unwrap_or_default();
                return it.guessed(self.guess_at_policy(place));
            };
            let reason = if is_named(&it) { "name" } else { "policy" };
            let text =
                format!("rolefit guessed from its {reason} that the role `{role}` belongs to {}.", controller.name);
            let place = it.policies.role.map(|role| role.name.span).unwrap_or_default();
            it.guessed(Premise::new(Basis::GuessedLink, text, settle(&role, controller)).at(place))
        };
        all.into_iter().map(guessed).collect()
    }
}
