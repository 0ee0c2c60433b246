//! The same clusters, targets and identities as a check, under the rules of a security review.

use rolefit_model::Inventory;
use rolefit_syntax::text::Text;
use rolefit_types::{CheckCall, Evidence, Report};

use super::job::{Job, Pass};
use super::view::Judgement;
use super::{cluster, publish};
use crate::CallError;
use crate::diagnostic::Diagnostic;
use crate::grade::Outcome;
use crate::resolve::RolePolicies;
use crate::resolve::credentials::is_same_role;
use crate::rules::audit::{RoleContext, escalation, excess_grant, node_role, open_trust};
use crate::rules::coverage::{uncovered_kind, unread_input};
use crate::rules::text::syntax;

pub fn audit(call: &CheckCall) -> Result<Report, CallError> {
    let job = Job::new(call)?;
    let surveys = job.surveys();
    let judges = cluster::judges(&surveys);
    let mut judgements = cluster::judge_all(&judges, Pass { release: None, has_notes: true });

    let mut usage = excess_grant::Usage::default();
    judgements.iter().flat_map(|(_, judgement)| roles_of_pods(judgement)).for_each(|(role, _)| usage.add(&role));
    let mut diffs = Vec::new();
    for (_, judgement) in &mut judgements {
        let mut found = of_nodes(&judgement.survey.view.inventory);
        for (role, outcomes) in roles_of_pods(judgement) {
            let (excess, own_diffs): (Vec<_>, Vec<_>) = excess_grant::check(&role, &usage).into_iter().unzip();
            diffs.extend(excess.iter().map(|it| job.statements.sources.locate(it.place(), None)).zip(own_diffs));
            let trust = role.policies.role.into_iter().flat_map(open_trust::check);
            found.extend(
                escalation::check(&role).into_iter().chain(trust).chain(excess).map(|it| (it, outcomes.clone())),
            );
        }
        // What was not read may hide a danger. Whether the workloads work is for `check` to say.
        let is_gap = |it: &Diagnostic| {
            [&unread_input::RULE, &uncovered_kind::RULE, &syntax::RULE].iter().any(|rule| it.is_of(rule))
        };
        judgement.diagnostics.retain(is_gap);
        for (index, outcome) in judgement.outcomes.iter_mut().enumerate() {
            outcome.diagnostics.retain(is_gap);
            outcome
                .diagnostics
                .extend(found.iter().filter(|(_, owners)| owners.contains(&index)).map(|(it, _)| it.clone()));
        }
        judgement.diagnostics.extend(found.into_iter().filter(|(_, owners)| owners.is_empty()).map(|(it, _)| it));
    }
    let mut report = publish::report(&job, &judgements);
    for finding in report.findings.iter_mut().filter(|finding| finding.rule == excess_grant::RULE.name) {
        let own = diffs.iter().find(|(place, _)| place.as_ref() == finding.locations.first());
        finding.snippet = own.map(|(_, diff)| diff.clone());
    }
    Ok(report)
}

/// A service such as Auto Mode has no pod, and shares its role with the rest of EKS.
fn has_pod(outcome: &Outcome<'_>) -> bool {
    let is_service = outcome.installation.controller.facts().is_service();
    !is_service && !outcome.is_of_node && outcome.role.spec.is_none()
}

fn is_known(outcome: &Outcome<'_>) -> bool {
    outcome.evidence != Evidence::Guessed
        && outcome.release.is_some()
        && outcome.are_policies_seen()
        && !outcome.diagnostics.iter().any(|it| it.is_of(&uncovered_kind::RULE))
}

/// Each role that a service account has, with the indexes of the outcomes that run under it.
fn roles_of_pods<'j, 'a>(judgement: &'j Judgement<'a>) -> Vec<(RoleContext<'j, 'a>, Vec<usize>)> {
    let mut roles: Vec<(RoleContext<'j, 'a>, Vec<usize>)> = Vec::new();
    let position = |roles: &[(RoleContext<'_, '_>, _)], name: Option<&Text>| {
        let is_it = |own: &Text| is_same_role(Some(own), name.map(Text::as_str));
        roles.iter().position(|(role, _)| role.policies.name.as_ref().is_some_and(is_it))
    };
    for (index, outcome) in judgement.outcomes.iter().enumerate().filter(|(_, outcome)| has_pod(outcome)) {
        let policies = &outcome.evaluation.policies;
        let at = position(&roles, policies.name.as_ref()).unwrap_or_else(|| {
            roles.push((
                RoleContext { policies: policies.clone(), workloads: Vec::new(), are_needs_known: true },
                Vec::new(),
            ));
            roles.len() - 1
        });
        if let Some((role, outcomes)) = roles.get_mut(at) {
            role.workloads.push((outcome.who(), &outcome.evaluation));
            role.are_needs_known &= is_known(outcome);
            outcomes.push(index);
        }
    }
    let inventory = &judgement.survey.view.inventory;
    for (identity, outcome) in &judgement.identities {
        let is_of_node = outcome.and_then(|index| judgement.outcomes.get(index)).is_some_and(|it| it.is_of_node);
        let Some(name) = identity.role.as_ref().filter(|_| !is_of_node) else { continue };
        match position(&roles, Some(name)).and_then(|at| roles.get_mut(at)) {
            Some((role, _)) => role.are_needs_known &= outcome.is_some(),
            None => roles.push((unknown_needs(inventory, name), Vec::new())),
        }
    }
    roles
}

fn unknown_needs<'j, 'a>(inventory: &'a Inventory, name: &Text) -> RoleContext<'j, 'a> {
    RoleContext { policies: RolePolicies::declared(inventory, name), workloads: Vec::new(), are_needs_known: false }
}

fn of_nodes(inventory: &Inventory) -> Vec<(Diagnostic, Vec<usize>)> {
    let of_role = |name: &Text| {
        let groups: Vec<_> =
            inventory.node_groups.iter().filter(|it| is_same_role(it.role.as_str(), Some(name))).collect();
        node_role::check(unknown_needs(inventory, name), &groups)
    };
    inventory.node_roles.iter().filter_map(|it| it.role.text()).flat_map(of_role).map(|it| (it, Vec::new())).collect()
}
