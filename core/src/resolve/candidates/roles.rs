//! The roles that may be a controller's where no link leads to one.

use rolefit_iam::{Truth, like};
use rolefit_model::Role;
use rolefit_types::Evidence;

use super::pool::{is_for_nodes, may_serve_pods, role_names};
use super::{Candidate, CandidateSearch, loose};
use crate::diagnostic::{Basis, Premise};
use crate::resolve::credentials::path::service_of;
use crate::resolve::credentials::{MAIN_ROLE, is_for_pods, trusts_service};
use crate::resolve::podless::how_to_confirm;
use crate::resolve::{KnownRole, RolePolicies, likeness};

/// The roles that could be the pod's, and that are no other workload's.
pub fn possible<'a>(search: &CandidateSearch<'_, 'a>) -> Vec<Candidate<'a>> {
    let inventory = search.inventory();
    let mut found = Vec::new();
    for name in role_names(inventory) {
        let role = inventory.role(&name);
        if search.detection.is_used_elsewhere(&name)
            || role.is_some_and(|role| !may_admit(search, role))
            || is_used_only_by_others(search, &name)
        {
            continue;
        }
        let candidate = Candidate::new(RolePolicies::of_role(inventory, &name), Evidence::Stated);
        let may_lack_policies = role.is_none_or(|role| is_for_pods(role) || !role.is_in_source());
        found.push(if may_lack_policies { loose::add_policies(search, candidate) } else { candidate });
    }
    found
}

/// Whether the role's trust policy leaves room for the controller.
fn may_admit(search: &CandidateSearch<'_, '_>, role: &Role) -> bool {
    if let Some(spec) = search.installation.controller.facts().roles.iter().find(|spec| spec.id == MAIN_ROLE) {
        return role.trust.is_none() || trusts_service(role, service_of(spec));
    }
    let mut cluster_roles = search.inventory().clusters.iter().filter_map(|cluster| cluster.role_arn.as_ref());
    is_for_pods(role)
        || (may_serve_pods(role)
            && !cluster_roles.any(|arn| role.is_named_by(arn.str()))
            && (role.trust.is_none() || is_for_nodes(role) || search.is_stated(role.declaration.span)))
}

/// Whether the inputs give the role only to other service accounts, or its trust policy admits only others.
fn is_used_only_by_others(search: &CandidateSearch<'_, '_>, role: &str) -> bool {
    let uses = search.detection.uses_of(role);
    !uses.is_empty() && uses.into_iter().all(|known| is_of_another(search, known))
}

fn is_of_another(search: &CandidateSearch<'_, '_>, known: &KnownRole) -> bool {
    let Some(theirs) = known.path.service_account.as_ref().map(|service_account| &service_account.name) else {
        return false;
    };
    let controller = &search.installation.controller;
    if known.is_of(controller) || likeness::is_named_after(theirs.str(), controller) {
        return false;
    }
    let own = search.role_use.service_account.as_ref().filter(|own| own.is_seen);
    let differs = match own {
        Some(own) => like(theirs.str(), own.name.str()) == Truth::False,
        None => theirs.text().is_some_and(|name| !name.has_symbol() && !name.contains('*')),
    };
    // A name that differs may be the very mistake, if the caller states the role and no other pod has it.
    let has_other_pod = || own.is_some() && search.detection.has_workload(known);
    search.detection.is_of_any_controller(known) || (differs && (!search.is_stated(known.span) || has_other_pod()))
}

/// Keeps the candidates that the caller states, unless a name or a policy has to pick among them. That pick is a guess.
pub fn narrow<'a>(search: &CandidateSearch<'_, 'a>, all: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
    let all: Vec<_> = all.into_iter().map(|candidate| Rated::new(search, candidate)).collect();
    // A role for nodes, or one with no policy, is the controller's only where nothing likelier is stated.
    let is_ordinary = |it: &Rated<'a>| !it.candidate.policies.identity.is_empty() && !it.candidate.is_for_nodes();
    let has_ordinary = all.iter().any(|it| it.is_stated && is_ordinary(it));
    let is_meant = |it: &Rated<'a>| it.is_stated && (is_ordinary(it) || (!has_ordinary && it.is_alike));

    let likeness_would_pick = all.iter().any(|it| it.is_alike) && all.iter().any(|it| is_meant(it) && !it.is_alike);
    if all.iter().any(is_meant) && !likeness_would_pick {
        all.into_iter().filter(is_meant).map(|it| it.candidate).collect()
    } else {
        all.into_iter().filter(|it| it.is_alike).map(|it| as_guess(search, it.candidate)).collect()
    }
}

struct Rated<'a> {
    candidate: Candidate<'a>,
    is_stated: bool,
    /// The role's name or its policies look like the controller's.
    is_alike: bool,
}

impl<'a> Rated<'a> {
    fn new(search: &CandidateSearch<'_, 'a>, candidate: Candidate<'a>) -> Self {
        let policies = &candidate.policies;
        let first_policy = policies.identity.first().map(|policy| policy.link.or(policy.span));
        let place = first_policy.or(policies.role.map(|role| role.declaration.span.or(role.name.span)));
        let is_stated = !candidate.is_guessed() && place.is_some_and(|place| search.is_stated(place));
        // A cluster's own role has much of what the VPC CNI needs, and no pod gets it.
        let is_cluster_role = !search.installation.controller.facts().is_service()
            && policies.role.is_some_and(|role| trusts_service(role, "eks.") && !is_for_pods(role));
        let is_alike = has_alike_name(search, &candidate)
            || (!is_cluster_role && search.fits(&policies.documents(), !candidate.has_loose_policies));
        Self { candidate, is_stated, is_alike }
    }
}

fn has_alike_name(search: &CandidateSearch<'_, '_>, candidate: &Candidate<'_>) -> bool {
    !candidate.is_for_nodes()
        && candidate.role_name().is_some_and(|name| likeness::is_named_after(name, &search.installation.controller))
}

fn as_guess<'a>(search: &CandidateSearch<'_, 'a>, candidate: Candidate<'a>) -> Candidate<'a> {
    let controller = &search.installation.controller;
    let policies = &candidate.policies;
    let guess = match candidate.role_name().filter(|_| policies.role.is_some() || !candidate.has_loose_policies) {
        Some(role) => {
            let reason = if has_alike_name(search, &candidate) { "name" } else { "policy" };
            let text =
                format!("rolefit guessed from its {reason} that the role `{role}` belongs to {}.", controller.name);
            let place = policies.role.map(|role| role.name.span).unwrap_or_default();
            Premise::new(Basis::GuessedLink, text, how_to_confirm(role, controller)).at(place)
        }
        None => loose::guess_from_actions(search, policies.identity.first().map(|it| it.span).unwrap_or_default()),
    };
    candidate.guessed(guess)
}
