//! One set-up against many releases.

use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_iam::{KeyValue, Request, Truth, like};
use rolefit_model::Grant;
use rolefit_model::catalog::{Controller, Version};
use rolefit_types::{
    CheckCall, Decision, Finding, ReleaseCounts, RequestName, Severity, UpgradeCall, UpgradeOrder, UpgradePlan,
};

use super::cluster::{self, Judgements};
use super::job::{Job, Pass, PerView, Survey};
use super::publish::{self, request_name};
use super::view::ViewJudge;
use crate::CallError;
use crate::resolve::{Release, named_release, release_classes, stated_release};

/// The errors and warnings that `check` would give for each release, oldest first.
pub fn matrix(call: &CheckCall) -> Result<Vec<ReleaseCounts>, CallError> {
    let call = for_one_controller(call)?;
    let job = Job::new(&call)?;
    let (surveys, controller) = (job.surveys(), controller_of(&job)?);
    Ok(counts(&job, &cluster::judges(&surveys), &controller, &controller.releases))
}

pub fn upgrade(call: &UpgradeCall) -> Result<UpgradePlan, CallError> {
    let check = for_one_controller(&call.check)?;
    let mut job = Job::new(&check)?;
    let is_wanted =
        |label: &str| call.scopes.iter().any(|scope| scope == label || scope.starts_with(&format!("{label} with ")));
    job.clusters.retain(|cluster| call.scopes.is_empty() || is_wanted(&publish::shown(&cluster.label)));
    if job.clusters.is_empty() {
        return Err(CallError(format!("the inputs have no cluster `{}`", call.scopes.join("` or `"))));
    }
    let (surveys, controller) = (job.surveys(), controller_of(&job)?);
    let named = |it: &Option<String>| it.as_deref().map(|text| named_release(&controller, text)).transpose();
    let from = named(&call.from)?.map_or_else(|| shown_release(&surveys), |given| Ok(Some(given)))?;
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

    let judges = cluster::judges(&surveys);
    let judge = |release| cluster::judge_all(&judges, Pass { release: Some(release), has_notes: false });
    let alarms = |judgements: &Judgements<'_>| {
        let mut findings = publish::report(&job, judgements).findings;
        findings.retain(|finding| finding.severity != Severity::Info || finding.rule == "release-not-known");
        findings
    };
    let (before, after) = (judge(Release::Known(from)), judge(to));
    let (old_findings, findings) = (alarms(&before), alarms(&after));
    let releases = counts(&job, &judges, &controller, &path);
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
fn shown_release(surveys: &[PerView<'_, Survey<'_>>]) -> Result<Option<Release>, CallError> {
    let mut shown = Vec::new();
    for PerView { cluster, views, .. } in surveys {
        let installations = views.iter().flat_map(|survey| &survey.installations);
        let releases = installations.filter_map(|it| it.settings.release.or_else(|| stated_release(it)));
        shown.extend(releases.map(|release| (release, &cluster.label)));
    }
    let Some((first, first_place)) = shown.first() else { return Ok(None) };
    let Some((other, place)) = shown.iter().find(|(release, _)| release != first) else { return Ok(Some(*first)) };
    let (first, other) = (first.stated(), other.stated());
    Err(CallError(format!(
        "the inputs install {first} in {first_place} and {other} in {place}: name the paths of one, or give `from`"
    )))
}

/// The call, naming the only controller that the inputs install if it names none.
fn for_one_controller(call: &CheckCall) -> Result<std::borrow::Cow<'_, CheckCall>, CallError> {
    if call.controller.iter().chain(&call.controllers).count() == 1 {
        return Ok(std::borrow::Cow::Borrowed(call));
    }
    let job = Job::new(call)?;
    let surveys = job.surveys();
    let found = surveys.iter().flat_map(|it| &it.views).flat_map(|survey| &survey.installations);
    let all = job.statements.catalog.all();
    let ids = crate::rules::wording::distinct(found.map(|installation| installation.controller.id.as_str()));
    if let [only] = ids[..] {
        let named = CheckCall { controller: Some(only.to_owned()), controllers: Vec::new(), ..call.clone() };
        return Ok(std::borrow::Cow::Owned(named));
    }
    let ids = if ids.is_empty() { all.iter().map(|controller| controller.id.as_str()).collect() } else { ids };
    Err(CallError(format!("name one controller: {}", ids.join(", "))))
}

fn controller_of(job: &Job<'_>) -> Result<Rc<Controller>, CallError> {
    let named = job.statements.named.first().map(|named| named.controller.clone());
    named.ok_or_else(|| CallError("name one controller".into()))
}

/// Releases that no fact of the catalog tells apart are checked once.
fn counts<'a>(
    job: &Job<'_>,
    judges: &[PerView<'a, ViewJudge<'a>>],
    controller: &Controller,
    releases: &[Version],
) -> Vec<ReleaseCounts> {
    let mut counted = BTreeMap::new();
    for class in release_classes(controller, releases) {
        let pass = Pass { release: class.first().copied().map(Release::Known), has_notes: false };
        let judgements = cluster::judge_all(judges, pass);
        let findings = cluster::findings(job, &judgements);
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

/// What the old release is allowed and the new one's own grants would deny, and the part of it that is then never sent.
fn left_behind(before: &Judgements<'_>, after: &Judgements<'_>) -> (Vec<RequestName>, Vec<RequestName>) {
    let plans = after.iter().flat_map(|(_, judgement)| &judgement.outcomes).map(|outcome| &outcome.evaluation);
    let grants: Vec<_> =
        plans.flat_map(|plan| plan.requests.iter().filter(|new| new.is_sent()).map(|new| plan.grant(new))).collect();
    let (mut keep, mut removable) = (Vec::<RequestName>::new(), Vec::new());
    let old =
        before.iter().flat_map(|(_, judgement)| &judgement.outcomes).flat_map(|outcome| &outcome.evaluation.requests);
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
