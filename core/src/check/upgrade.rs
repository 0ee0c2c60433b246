//! One set-up against many releases.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_iam::{KeyValue, Request, Truth, like};
use rolefit_model::Grant;
use rolefit_model::catalog::{Controller, Version};
use rolefit_types::{
    CheckCall, Decision, Finding, ReleaseCounts, RequestName, Severity, UpgradeCall, UpgradeOrder, UpgradePlan,
};

use super::cluster::Checker;
use super::findings;
use super::job::{self, DetectedView, Job, PerView, Run};
use super::publish::{self, request_name};
use super::view::ViewResult;
use crate::CallError;
use crate::resolve::{Release, named_release, release_classes, stated_release};
use crate::rules::coverage::release_not_known;
use crate::rules::wording::distinct;

/// The errors and warnings that `check` would give for each release, oldest first.
pub fn matrix(call: &CheckCall) -> Result<Vec<ReleaseCounts>, CallError> {
    let call = for_one_controller(call)?;
    let job = Job::new(&call)?;
    let controller = controller_of(&job)?;
    let detected = job.detect();
    Ok(counts(&job, &Checker::new(&detected), &controller, &controller.releases))
}

pub fn upgrade(call: &UpgradeCall) -> Result<UpgradePlan, CallError> {
    let check = for_one_controller(&call.check)?;
    let mut job = Job::new(&check)?;
    keep_clusters(&mut job, &call.scopes)?;
    let controller = controller_of(&job)?;
    let detected = job.detect();
    let (from, to) = endpoints(call, &controller, &detected)?;
    let path = releases_between(&controller, from, to.checked().unwrap_or(from));

    let checker = Checker::new(&detected);
    let alarms = |results: &[ViewResult<'_>]| {
        let mut findings = publish::report(&job, results).findings;
        findings.retain(|finding| finding.severity != Severity::Info || is_unknown_release(finding));
        findings
    };
    let before = checker.check(Run::at(Release::Known(from)));
    let after = checker.check(Run::at(to));
    let old_findings = alarms(&before);
    let findings = alarms(&after);
    let needs_change = findings.iter().any(|it| !is_among(it, &old_findings) && !is_unknown_release(it));

    let releases = counts(&job, &checker, &controller, &path);
    let new_errors = |release: &Version| {
        let mut errors = alarms(&checker.check(Run::at(Release::Known(*release))));
        errors.retain(|finding| finding.severity == Severity::Error && !is_among(finding, &old_findings));
        (!errors.is_empty()).then(|| (release.to_string(), errors))
    };
    let mut failing = path.iter().zip(&releases).filter(|(_, counts)| counts.errors > 0);
    let (first_break, break_findings) = failing.find_map(|(release, _)| new_errors(release)).unzip();

    let LeftBehind { keep_until_upgraded, removable } = left_behind(&before, &after);
    Ok(UpgradePlan {
        controller: controller.id.clone(),
        from: from.to_string(),
        to: to.stated().to_string(),
        releases,
        first_break,
        break_findings: break_findings.unwrap_or_default(),
        order: if needs_change { UpgradeOrder::PolicyFirst } else { UpgradeOrder::NoChange },
        findings,
        keep_until_upgraded,
        removable,
    })
}

fn is_unknown_release(finding: &Finding) -> bool {
    finding.rule == release_not_known::RULE.name
}

/// `scopes` are spelled as in a report. With none, every cluster is kept.
fn keep_clusters(job: &mut Job<'_>, scopes: &[String]) -> Result<(), CallError> {
    let is_wanted = |label: &str| scopes.iter().any(|it| it == label || it.starts_with(&format!("{label} with ")));
    job.clusters.retain(|cluster| scopes.is_empty() || is_wanted(&publish::shown(&cluster.label)));
    if job.clusters.is_empty() {
        return Err(CallError(format!("the inputs have no cluster `{}`", scopes.join("` or `"))));
    }
    Ok(())
}

/// By default, an upgrade goes from the installed release to the newest.
fn endpoints(
    call: &UpgradeCall,
    controller: &Controller,
    detected: &[PerView<DetectedView<'_>>],
) -> Result<(Version, Release), CallError> {
    let from = match &call.from {
        Some(text) => Some(named_release(controller, text)?),
        None => installed_release(detected)?,
    };
    let from = from.and_then(Release::checked).ok_or_else(|| {
        CallError(format!("the inputs do not show which release of {} runs now: give `from`", controller.id))
    })?;
    let to = match &call.to {
        Some(text) => named_release(controller, text)?,
        None => Release::Known(controller.newest()),
    };
    Ok((from, to))
}

/// Both ends are included. A downgrade lists the newest first.
fn releases_between(controller: &Controller, from: Version, to: Version) -> Vec<Version> {
    let range = from.min(to)..=from.max(to);
    let mut path: Vec<_> = controller.releases.iter().copied().filter(|release| range.contains(release)).collect();
    if to < from {
        path.reverse();
    }
    path
}

/// Fails where clusters run different releases, since each then needs its own plan.
fn installed_release(detected: &[PerView<DetectedView<'_>>]) -> Result<Option<Release>, CallError> {
    let mut shown = Vec::new();
    for view in detected.iter().flat_map(|cluster| &cluster.views) {
        let releases = view.installations.iter().filter_map(|it| it.settings.release.or_else(|| stated_release(it)));
        shown.extend(releases.map(|release| (release, &view.cluster.label)));
    }
    let Some((first, first_place)) = shown.first() else { return Ok(None) };
    let Some((other, place)) = shown.iter().find(|(release, _)| release != first) else { return Ok(Some(*first)) };
    let (first, other) = (first.stated(), other.stated());
    Err(CallError(format!(
        "the inputs install {first} in {first_place} and {other} in {place}: name the paths of one, or give `from`"
    )))
}

/// The call, naming the only controller that the inputs install if it names none.
fn for_one_controller(call: &CheckCall) -> Result<Cow<'_, CheckCall>, CallError> {
    if call.controller.iter().chain(&call.controllers).count() == 1 {
        return Ok(Cow::Borrowed(call));
    }
    let job = Job::new(call)?;
    let detected = job.detect();
    let all = job.options.catalog.all();
    let ids = distinct(job::installations(&detected).map(|installation| installation.controller.id.as_str()));
    if let [only] = ids[..] {
        let named = CheckCall { controller: Some(only.to_owned()), controllers: Vec::new(), ..call.clone() };
        return Ok(Cow::Owned(named));
    }
    let ids = if ids.is_empty() { all.iter().map(|controller| controller.id.as_str()).collect() } else { ids };
    Err(CallError(format!("name one controller: {}", ids.join(", "))))
}

fn controller_of(job: &Job<'_>) -> Result<Rc<Controller>, CallError> {
    let named = job.options.named.first().map(|named| named.controller.clone());
    named.ok_or_else(|| CallError("name one controller".into()))
}

/// Releases that no fact of the catalog tells apart are checked once.
fn counts(job: &Job<'_>, checker: &Checker<'_>, controller: &Controller, releases: &[Version]) -> Vec<ReleaseCounts> {
    let mut counted = BTreeMap::new();
    for class in release_classes(controller, releases) {
        let Some(&first) = class.first() else { continue };
        let findings = findings::collect(job, &checker.check(Run::at(Release::Known(first))));
        let count = |severity| u32::try_from(findings.count(severity)).unwrap_or(u32::MAX);
        counted.extend(class.into_iter().map(|release| (release, (count(Severity::Error), count(Severity::Warning)))));
    }
    let row = |release: &Version| {
        let &(errors, warnings) = counted.get(release)?;
        Some(ReleaseCounts { release: release.to_string(), errors, warnings })
    };
    releases.iter().filter_map(row).collect()
}

/// Whether the same fault is there already. Messages name the release, so they cannot be compared.
fn is_among(finding: &Finding, others: &[Finding]) -> bool {
    let as_grave = || others.iter().filter(|other| other.severity <= finding.severity);
    if finding.requests.is_empty() {
        return as_grave()
            .any(|other| other.rule == finding.rule && other.locations.first() == finding.locations.first());
    }
    finding.requests.iter().all(|request| as_grave().any(|other| other.requests.contains(request)))
}

#[derive(Default)]
struct LeftBehind {
    /// What the old release is allowed, and the narrowest grants for the new one would deny.
    keep_until_upgraded: Vec<RequestName>,
    /// The part of that whose action the new release never sends.
    removable: Vec<RequestName>,
}

fn left_behind(before: &[ViewResult<'_>], after: &[ViewResult<'_>]) -> LeftBehind {
    let mut grants = Vec::new();
    for target in after.iter().flat_map(|result| &result.targets) {
        grants.extend(target.sent().map(|evaluated| target.evaluation.grant(evaluated)));
    }
    let mut left = LeftBehind::default();
    let sent = before.iter().flat_map(|result| &result.targets).flat_map(|target| target.sent());
    for request in sent.filter(|old| old.decision == Decision::Allow).map(|old| &old.request) {
        let name = request_name(request);
        if grants.iter().any(|grant| allows(grant, request)) || left.keep_until_upgraded.contains(&name) {
            continue;
        }
        if grants.iter().all(|grant| grant.request.action != request.action) {
            left.removable.push(name.clone());
        }
        left.keep_until_upgraded.push(name);
    }
    left
}

fn allows(grant: &Grant, request: &Request) -> bool {
    let has = |key: &str, pattern: &str| {
        let passes = |value: &KeyValue| matches!(value, KeyValue::One(value) if like(pattern, value) == Truth::True);
        request.context.keys.iter().any(|(known, value)| known == key && passes(value))
    };
    grant.request.action == request.action
        && like(&grant.resource, &request.resource) == Truth::True
        && grant.conditions.iter().all(|condition| condition.values.iter().any(|pattern| has(&condition.key, pattern)))
}
