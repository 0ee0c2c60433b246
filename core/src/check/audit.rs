//! The same clusters, targets and identities as a check, under the rules of a security review.

use rolefit_model::Inventory;
use rolefit_syntax::text::Text;
use rolefit_types::{CheckCall, Evidence, Report};

use super::cluster::Checker;
use super::job::{Job, Run};
use super::publish;
use super::view::{ListedIdentity, ViewResult};
use crate::CallError;
use crate::diagnostic::Diagnostic;
use crate::grade::TargetResult;
use crate::resolve::RolePolicies;
use crate::resolve::credentials::is_same_role;
use crate::rules::audit::{RoleContext, escalation, excess_grant, node_role, open_trust};
use crate::rules::coverage::{uncovered_kind, unread_input};
use crate::rules::text::syntax;

/// A role that some service account has.
struct PodRole<'r, 'a> {
    context: RoleContext<'r, 'a>,
    /// The indexes of the targets that run under it.
    targets: Vec<usize>,
}

pub fn audit(call: &CheckCall) -> Result<Report, CallError> {
    let job = Job::new(call)?;
    let detected = job.detect();
    let mut results = Checker::new(&detected).check(Run::FULL);

    let mut usage = excess_grant::Usage::default();
    for role in results.iter().flat_map(pod_roles) {
        usage.add(&role.context);
    }
    let mut diffs = Vec::new();
    for result in &mut results {
        let mut found = vec![(of_node_roles(result.inventory()), Vec::new())];
        for PodRole { context, targets } in pod_roles(result) {
            let mut diagnostics = Vec::from_iter(escalation::check(&context));
            diagnostics.extend(context.policies.role.into_iter().flat_map(open_trust::check));
            for (excess, diff) in excess_grant::check(&context, &usage) {
                diffs.push((job.options.sources.locate(excess.place(), None), diff));
                diagnostics.push(excess);
            }
            found.push((diagnostics, targets));
        }
        keep_only_gaps(result);
        for (diagnostics, targets) in found {
            assign(result, diagnostics, &targets);
        }
    }

    let mut report = publish::report(&job, &results);
    for finding in report.findings.iter_mut().filter(|finding| finding.rule == excess_grant::RULE.name) {
        let diff = diffs.iter().find(|(place, _)| place.as_ref() == finding.locations.first());
        finding.snippet = diff.map(|(_, diff)| diff.clone());
    }
    Ok(report)
}

/// What was not read may hide a danger. Whether the workloads work is for `check` to say.
fn keep_only_gaps(result: &mut ViewResult<'_>) {
    let is_gap = |diagnostic: &Diagnostic| {
        [&unread_input::RULE, &uncovered_kind::RULE, &syntax::RULE].iter().any(|rule| diagnostic.is_of(rule))
    };
    result.diagnostics.retain(is_gap);
    for target in &mut result.targets {
        target.diagnostics.retain(is_gap);
    }
}

fn assign(result: &mut ViewResult<'_>, diagnostics: Vec<Diagnostic>, targets: &[usize]) {
    if targets.is_empty() {
        return result.diagnostics.extend(diagnostics);
    }
    for &index in targets {
        if let Some(target) = result.targets.get_mut(index) {
            target.diagnostics.extend_from_slice(&diagnostics);
        }
    }
}

/// False for a service such as Auto Mode, which has no pod and shares its role with the rest of EKS.
fn has_pod_role(target: &TargetResult<'_>) -> bool {
    !target.installation.controller.facts().is_service() && !target.uses_node_role && target.role.spec.is_none()
}

fn are_needs_known(target: &TargetResult<'_>) -> bool {
    target.evidence != Evidence::Guessed
        && target.release.is_some()
        && target.are_policies_seen()
        && !target.diagnostics.iter().any(|diagnostic| diagnostic.is_of(&uncovered_kind::RULE))
}

fn pod_roles<'r, 'a>(result: &'r ViewResult<'a>) -> Vec<PodRole<'r, 'a>> {
    let is_called = |role: &PodRole<'_, '_>, name: Option<&str>| {
        name.is_some() && is_same_role(role.context.policies.name.as_deref(), name)
    };
    let mut roles: Vec<PodRole<'r, 'a>> = Vec::new();
    for (index, target) in result.targets.iter().enumerate().filter(|(_, target)| has_pod_role(target)) {
        let policies = &target.evaluation.policies;
        let workload = (target.who(), &*target.evaluation);
        let are_needs_known = are_needs_known(target);
        match roles.iter_mut().find(|role| is_called(role, policies.name.as_deref())) {
            Some(role) => {
                role.context.workloads.push(workload);
                role.context.are_needs_known &= are_needs_known;
                role.targets.push(index);
            }
            None => {
                let context = RoleContext { policies: policies.clone(), workloads: vec![workload], are_needs_known };
                roles.push(PodRole { context, targets: vec![index] });
            }
        }
    }
    for ListedIdentity { identity, target } in &result.identities {
        let uses_node_role = target.and_then(|index| result.targets.get(index)).is_some_and(|it| it.uses_node_role);
        let Some(name) = identity.role.as_ref().filter(|_| !uses_node_role) else { continue };
        match roles.iter_mut().find(|role| is_called(role, Some(name))) {
            Some(role) => role.context.are_needs_known &= target.is_some(),
            None => roles.push(PodRole { context: with_unknown_needs(result.inventory(), name), targets: Vec::new() }),
        }
    }
    roles
}

fn with_unknown_needs<'r, 'a>(inventory: &'a Inventory, name: &Text) -> RoleContext<'r, 'a> {
    RoleContext { policies: RolePolicies::declared(inventory, name), workloads: Vec::new(), are_needs_known: false }
}

fn of_node_roles(inventory: &Inventory) -> Vec<Diagnostic> {
    let of_role = |name: &Text| {
        let groups = inventory.node_groups.iter().filter(|group| is_same_role(group.role.as_str(), Some(name)));
        node_role::check(with_unknown_needs(inventory, name), &groups.collect::<Vec<_>>())
    };
    inventory.node_roles.iter().filter_map(|node_role| node_role.role.text()).flat_map(of_role).collect()
}
