//! Checks an installation whose release is not given.
//!
//! The report shows the newest release. A fault is certain only if every release has it, and a pass only if none fails.

use std::collections::BTreeSet;
use std::rc::Rc;

use rolefit_iam::Request;

use super::installation::{InstallationChecker, InstallationResult};
use crate::diagnostic::{Diagnostic, Impact};
use crate::grade::TargetResult;
use crate::resolve::{Release, release_classes};
use crate::rules::coverage::release_not_given;

pub fn check<'a>(checker: &InstallationChecker<'_, 'a>, with_notes: bool) -> InstallationResult<'a> {
    let controller = &checker.installation.controller;
    let evaluated = checker.evaluate(Release::Known(controller.newest()), with_notes);
    let mut newest = checker.diagnose(evaluated.clone(), &[]);
    let has_policies = newest.targets.iter().any(TargetResult::are_policies_seen);
    if !has_policies && !newest.diagnostics.iter().any(Diagnostic::is_fault) {
        return without_release(newest);
    }

    let mut common = Faults::of(&newest);
    let mut works = Vec::new();
    for class in release_classes(controller, &controller.releases) {
        let older = class.last().filter(|release| **release != controller.newest());
        let older = older.map(|release| checker.diagnose(checker.evaluate(Release::Known(*release), false), &[]));
        if let Some(older) = &older {
            common.keep_shared_with(&Faults::of(older));
        }
        let fails = older.as_ref().unwrap_or(&newest).faults().any(|fault| fault.impact == Impact::Failure);
        works.extend(class.iter().map(|release| (*release, !fails)));
    }
    works.sort();

    // What only some releases need must leave a finding that holds for all, so that it stays out of that one's fix.
    let diagnostics = newest.targets.iter().flat_map(|target| &target.diagnostics);
    let of_some_releases: Vec<_> = diagnostics.flat_map(|diagnostic| common.to_split_off(diagnostic)).collect();
    if !of_some_releases.is_empty() {
        newest = checker.diagnose(evaluated, &of_some_releases);
    }

    let premise = release_not_given::premise(controller);
    for fault in newest.faults_mut().filter(|fault| !common.has_claim_of(fault)) {
        fault.premises.push(premise.clone());
    }
    if works.iter().any(|(_, works)| !works) {
        for target in &mut newest.targets {
            target.premises.push(premise.clone());
        }
    }
    newest.diagnostics.push(release_not_given::diagnostic(checker.installation, &works));
    without_release(newest)
}

fn without_release(mut result: InstallationResult<'_>) -> InstallationResult<'_> {
    for target in &mut result.targets {
        target.release = None;
    }
    result
}

/// A release's faults, in a form that does not name the release.
#[derive(Default)]
struct Faults {
    /// Each claim at its own impact and at any lesser one, since a failure confirms another release's risk.
    claims: BTreeSet<(Impact, String)>,
    /// The action and the resource of each request that is not allowed.
    requests: BTreeSet<(String, String)>,
}

fn request_key(request: &Request) -> (String, String) {
    (request.action.to_string(), request.resource.to_string())
}

impl Faults {
    fn of(result: &InstallationResult<'_>) -> Self {
        let mut faults = Self::default();
        for fault in result.faults() {
            for impact in [fault.impact, Impact::Risk] {
                faults.claims.extend(fault.claims().map(|claim| (impact, claim.to_owned())));
            }
            faults.requests.extend(fault.requests.iter().map(|request| request_key(request)));
        }
        faults
    }

    fn keep_shared_with(&mut self, other: &Self) {
        self.claims.retain(|claim| other.claims.contains(claim));
        self.requests.retain(|request| other.requests.contains(request));
    }

    fn has_claim_of(&self, fault: &Diagnostic) -> bool {
        fault.claims().any(|claim| self.claims.contains(&(fault.impact, claim.to_owned())))
    }

    /// The requests of a fault that are not among these faults, if it also has some that are.
    fn to_split_off(&self, diagnostic: &Diagnostic) -> Vec<Rc<Request>> {
        let is_listed = |request: &Request| self.requests.contains(&request_key(request));
        let listed_actions: BTreeSet<_> =
            diagnostic.requests.iter().filter(|request| is_listed(request)).map(|it| it.action.as_str()).collect();
        // An action may be denied to every release, each time on another resource.
        let has_changing_resource =
            |action: &str| !listed_actions.contains(action) && self.claims.contains(&(Impact::Risk, action.to_owned()));
        let (common, others): (Vec<_>, Vec<_>) =
            diagnostic.requests.iter().cloned().partition(|it| is_listed(it) || has_changing_resource(&it.action));
        if diagnostic.is_fault() && !common.is_empty() { others } else { Vec::new() }
    }
}
