//! Gathers the diagnostics of all clusters, and adds those that say that nothing was checked.

use rolefit_types::Status;

use super::job::Job;
use super::view::ViewResult;
use crate::diagnostic::Diagnostic;
use crate::grade::{Findings, TargetResult};
use crate::resolve::credentials::Link;
use crate::rules::coverage::nothing_to_check;
use crate::rules::wiring;

/// Every diagnostic, merged by cause. Targets are numbered in order, across all results.
pub fn collect<'a>(job: &Job<'_>, results: &[ViewResult<'a>]) -> Findings<'a> {
    let is_anything_checked = results.iter().any(is_anything_checked);
    let mut findings = Findings::default();
    let mut numbers = 0..;
    for result in results {
        let inventory = result.inventory();
        for (target, number) in result.targets.iter().zip(&mut numbers) {
            let unchecked = unchecked_target(target, !is_anything_checked && number == 0);
            for diagnostic in target.diagnostics.iter().chain(&unchecked) {
                findings.add(diagnostic, Some(number), inventory);
            }
        }
        for diagnostic in &result.diagnostics {
            findings.add(diagnostic, None, inventory);
        }
    }

    let Some(inventory) = results.first().map(ViewResult::inventory) else { return findings };
    if !is_anything_checked && results.iter().all(|result| result.targets.is_empty()) {
        let has_policy = results.iter().any(|result| !result.inventory().policies.is_empty());
        findings.add(&nothing_to_check::no_controller(has_policy), None, inventory);
    }
    for diagnostic in job.unknown_values() {
        findings.add(&diagnostic, None, inventory);
    }
    findings
}

/// Says why a target was not checked. With `speaks_for_all`, nothing else was checked either.
fn unchecked_target(target: &TargetResult<'_>, speaks_for_all: bool) -> Option<Diagnostic> {
    let (Status::Unchecked, Some(missing)) = target.status() else { return None };
    // A release that is older than the catalog has a finding of its own.
    if !speaks_for_all && target.release.is_some_and(|release| release.checked().is_none()) {
        return None;
    }
    let installation = target.installation;
    let who = if target.release.is_some() { target.who() } else { installation.controller.name.clone() };
    Some(nothing_to_check::no_policies(&who, &missing, installation.place(), speaks_for_all))
}

fn is_anything_checked(result: &ViewResult<'_>) -> bool {
    let inventory = result.inventory();
    let is_wiring_fault =
        |diagnostic: &Diagnostic| diagnostic.is_fault() && wiring::RULES.iter().any(|rule| diagnostic.is_of(rule));
    result.targets.iter().any(|target| target.status().0 != Status::Unchecked)
        || result.identities.iter().flat_map(|listed| &listed.identity.links).any(Link::is_verified_role)
        || result.all_diagnostics().any(|diagnostic| diagnostic.is_certain() || is_wiring_fault(diagnostic))
        || (result.targets.is_empty() && (!inventory.denials.is_empty() || nothing_to_check::has_wiring(inventory)))
}
