//! One set-up against many releases.

use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_types::{
    CheckCall, Decision, Finding, ReleaseCounts, RequestName, Severity, UpgradeCall, UpgradeOrder, UpgradePlan,
};

use super::cluster::{Cluster, Depth, Judgement};
use super::job::{Job, Survey, named_release};
use super::publish::{self, Seen, request_name};
use crate::CallError;
use crate::target::{Release, stated_release};
use rolefit_iam::{KeyValue, Request, Truth, like};
use rolefit_model::Grant;
use rolefit_model::catalog::{Controller, Version};

/// The errors and warnings that `check` would give for each release, oldest first.
pub fn matrix(call: &CheckCall) -> Result<Vec<ReleaseCounts>, CallError> {
    let (job, controller) = for_one_controller(call)?;
    let surveys = job.surveys();
    Ok(counts(&job, &surveys, &controller.releases))
}

pub fn upgrade(call: &UpgradeCall) -> Result<UpgradePlan, CallError> {
    let (job, controller) = for_one_controller(&call.check)?;
    let surveys = job.surveys();
    let named = |release: &Option<String>| release.as_deref().map(|text| named_release(&controller, text)).transpose();
    let from = named(&call.from)?.or(job.release).map_or_else(|| shown_release(&surveys), |given| Ok(Some(given)))?;
    let from = from.and_then(Release::checked);
    let from = from.ok_or_else(|| {
        CallError(format!("the inputs do not show which release of {} runs now: give `from`", controller.id))
    })?;
    let to =
        named(&call.to)?.or(controller.releases.last().copied().map(Release::Known)).unwrap_or(Release::Known(from));
    let last = to.checked().unwrap_or(from);
    let mut path: Vec<_> = controller
        .releases
        .iter()
        .copied()
        .filter(|release| (from.min(last)..=from.max(last)).contains(release))
        .collect();
    if last < from {
        path.reverse();
    }

    let clusters = job.clusters(&surveys);
    let judge =
        |release| clusters.iter().map(|cluster| cluster.judge(Some(release), Depth::Alarms)).collect::<Vec<_>>();
    let alarms = |judgements: &[Judgement<'_>]| {
        let mut findings = publish::report(&job, judgements).findings;
        // A plan has no targets, so clusters that share a fault share its finding.
        let mut seen = BTreeMap::<String, usize>::new();
        findings.retain(|finding| {
            let place = finding.locations.first().map(crate::report::place).unwrap_or_default();
            finding.severity != Severity::Info && seen.insert(place + &finding.message, 0).is_none()
        });
        findings
    };
    let (before, after) = (judge(Release::Known(from)), judge(to));
    let (old_findings, findings) = (alarms(&before), alarms(&after));
    let releases = counts(&job, &surveys, &path);
    let new_errors = |release: &Version| {
        let mut errors = alarms(&judge(Release::Known(*release)));
        errors.retain(|finding| finding.severity == Severity::Error && !is_among(finding, &old_findings));
        (!errors.is_empty()).then(|| (release.to_string(), errors))
    };
    let failing = path.iter().zip(&releases).filter(|(_, counts)| counts.errors > 0);
    let (first_break, break_findings) = failing.filter_map(|(release, _)| new_errors(release)).next().unzip();

    let (keep_until_upgraded, removable) = left_behind(&before, &after);
    Ok(UpgradePlan {
        controller: controller.id.clone(),
        from: from.to_string(),
        to: to.stated().to_string(),
        releases,
        first_break,
        break_findings: break_findings.unwrap_or_default(),
        order: if findings.iter().all(|finding| is_among(finding, &old_findings) || finding.rule == "release-not-known")
        {
            UpgradeOrder::NoChange
        } else {
            UpgradeOrder::PolicyFirst
        },
        findings,
        keep_until_upgraded,
        removable,
    })
}

/// Clusters on different releases have different ways to go.
fn shown_release(surveys: &[Survey<'_>]) -> Result<Option<Release>, CallError> {
    let mut shown = Vec::new();
    for survey in surveys {
        shown.extend(
            survey.installations.iter().filter_map(stated_release).map(|release| (release, &survey.scope.name)),
        );
    }
    match shown.iter().find(|(release, _)| *release != shown[0].0) {
        None => Ok(shown.first().map(|(release, _)| *release)),
        Some((other, place)) => Err(CallError(format!(
            "the inputs install {} in {} and {} in {place}: name the paths of one, or give `from`",
            shown[0].0.stated(),
            shown[0].1,
            other.stated()
        ))),
    }
}

/// The named controller, or the only one that the inputs install.
fn for_one_controller(call: &CheckCall) -> Result<(Job<'_>, Rc<Controller>), CallError> {
    let mut job = Job::new(call)?;
    let surveys = if job.controller.is_none() { job.surveys() } else { Vec::new() };
    let found: Vec<_> =
        surveys.iter().flat_map(|survey| &survey.installations).map(|found| found.controller.clone()).collect();
    let only = found.first().filter(|first| found.iter().all(|other| other.id == first.id));
    let Some(controller) = job.controller.clone().or(only.cloned()) else {
        let choices = if found.is_empty() { job.catalog.all() } else { found };
        let ids = crate::rules::wording::distinct(choices.iter().map(|controller| controller.id.as_str())).join(", ");
        return Err(CallError(format!("name one controller: {ids}")));
    };
    job.controller = Some(controller.clone());
    Ok((job, controller))
}

fn counts(job: &Job<'_>, surveys: &[Survey<'_>], releases: &[Version]) -> Vec<ReleaseCounts> {
    let clusters = job.clusters(surveys);
    let unknown_values = job.unknown_values();
    let mut count = |release| {
        let judgements: Vec<_> =
            clusters.iter().map(|cluster| cluster.judge(Some(Release::Known(release)), Depth::Counts)).collect();
        let (gaps, mut seen, mut counts) = (publish::gaps(&judgements), Seen::default(), [0_u32; 3]);
        let mut add = |findings: &[crate::finding::Finding], target| {
            for finding in findings {
                counts[finding.severity as usize] += u32::from(seen.is_new(finding, target));
            }
        };
        let mut targets = 0..;
        for judgement in &judgements {
            judgement.outcomes.iter().for_each(|outcome| add(&outcome.findings, targets.next()));
            add(&judgement.findings, None);
        }
        add(&gaps, None);
        add(&unknown_values, None);
        [counts[0], counts[1]]
    };
    let Some(controller) = &job.controller else { return Vec::new() };
    let counted = Cluster::each_release(&clusters.iter().collect::<Vec<_>>(), controller, releases, &mut count);
    let row = |(release, [errors, warnings]): (&Version, [u32; 2])| ReleaseCounts {
        release: release.to_string(),
        errors,
        warnings,
    };
    releases.iter().zip(counted).map(row).collect()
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

/// What the old release is allowed and the new one's own grants would deny, and the part of it that is then never sent.
fn left_behind(before: &[Judgement<'_>], after: &[Judgement<'_>]) -> (Vec<RequestName>, Vec<RequestName>) {
    let plans = after.iter().flat_map(|judgement| &judgement.outcomes).map(|outcome| &outcome.plan);
    let grants: Vec<_> =
        plans.flat_map(|plan| plan.requests.iter().filter(|new| new.is_sent()).map(|new| plan.grant(new))).collect();
    let (mut keep, mut removable) = (Vec::<RequestName>::new(), Vec::new());
    let old = before.iter().flat_map(|judgement| &judgement.outcomes).flat_map(|outcome| &outcome.plan.requests);
    for request in old.filter(|old| old.is_sent() && old.decision == Decision::Allow).map(|old| &old.request) {
        let name = request_name(request);
        if !grants.iter().any(|grant| serves(grant, request)) && !keep.contains(&name) {
            removable.extend(grants.iter().all(|grant| grant.request.action != request.action).then(|| name.clone()));
            keep.push(name);
        }
    }
    (keep, removable)
}

fn serves(grant: &Grant, request: &Request) -> bool {
    let has = |key: &str, pattern: &str| {
        let passes = |value: &KeyValue| matches!(value, KeyValue::One(value) if like(pattern, value) == Truth::True);
        request.context.keys.iter().any(|(known, value)| known == key && passes(value))
    };
    grant.request.action == request.action
        && like(&grant.resource, &request.resource) == Truth::True
        && grant.conditions.iter().all(|condition| condition.values.iter().any(|pattern| has(&condition.key, pattern)))
}
