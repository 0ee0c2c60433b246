//! Two copies of a policy, compared by what they allow a controller to do.

use std::collections::BTreeMap;

use rolefit_types::{CheckCall, CompareCall, Difference, Input, Origin, RequestName, Severity};

use super::cluster;
use super::job::{Job, Pass};
use super::publish::request_name;
use super::view::Judgement;
use crate::CallError;
use crate::grade::Outcome;
use crate::resolve::{Release, stated_release};

/// One side's requests, and what it settled that the other side must share.
struct Side {
    /// By the need's place in the catalog. `after` is not filled in yet.
    decisions: Vec<(usize, Difference)>,
    controller: String,
    values: BTreeMap<String, String>,
    features: BTreeMap<String, bool>,
}

pub fn compare(call: &CompareCall) -> Result<Vec<Difference>, CallError> {
    let start = Side {
        decisions: Vec::new(),
        controller: call.controller.clone(),
        values: call.values.clone(),
        features: call.features.clone(),
    };
    let before = decide("before", &call.before, &start, call)?;
    let after = decide("after", &call.after, &before, call)?;
    let mut differences: Vec<Difference> = Vec::new();
    for (need, new) in after.decisions {
        let old = || before.decisions.iter().filter(|(other, _)| *other == need).map(|(_, old)| old);
        let Some(old) = old().find(|old| old.resource == new.resource).or_else(|| old().next()) else { continue };
        let difference = Difference { before: old.before, ..new };
        let is_same =
            |known: &Difference| Difference { feature: difference.feature.clone(), ..known.clone() } == difference;
        if difference.before != difference.after && !differences.iter().any(is_same) {
            differences.push(difference);
        }
    }
    Ok(differences)
}

fn decide(side: &str, inputs: &[Input], settled: &Side, call: &CompareCall) -> Result<Side, CallError> {
    let check = CheckCall {
        inputs: inputs.to_vec(),
        controller: Some(settled.controller.clone()),
        values: settled.values.clone(),
        features: settled.features.clone(),
        catalogs: call.catalogs.clone(),
        ..CheckCall::default()
    };
    let job = Job::new(&check)?;
    let surveys = job.surveys();
    let installations = surveys.iter().flat_map(|it| &it.views).flat_map(|survey| &survey.installations);
    let shown = installations.filter_map(stated_release).find(|shown| shown.checked().is_some());
    let release =
        job.statements.named.first().map(|it| it.release.or(shown).unwrap_or(Release::Known(it.controller.newest())));
    let judges = cluster::judges(&surveys);
    let judgements = cluster::judge_all(&judges, Pass { release, has_notes: true });
    let has_policies = |it: &Judgement<'_>| it.outcomes.iter().any(Outcome::are_policies_seen);
    let mut with_policies = judgements.iter().filter(|(_, judgement)| has_policies(judgement));
    let only = with_policies.next();
    if let Some(((first, _), (second, _))) = only.zip(with_policies.next()) {
        let (first, second) = (&first.label, &second.label);
        return Err(CallError(format!("`{side}` holds several clusters, such as {first} and {second}: give one")));
    }
    let Some(outcome) = only.iter().flat_map(|(_, it)| &it.outcomes).find(|it| it.are_policies_seen()) else {
        // An empty list of differences would say that the two are the same.
        let findings = super::publish::report(&job, &judgements).findings;
        let fault = findings.iter().find(|finding| finding.severity == Severity::Error);
        let place = |finding: &rolefit_types::Finding| {
            finding.locations.first().map(|at| format!(" ({}:{}:{})", at.input, at.line, at.column))
        };
        let cause =
            fault.map(|fault| format!(": {}{}", fault.message, place(fault).unwrap_or_default())).unwrap_or_default();
        return Err(CallError(format!("`{side}` holds no policy to compare{cause}")));
    };

    let (controller, plan) = (&outcome.installation.controller, &outcome.evaluation);
    let (mut values, mut features) = (settled.values.clone(), settled.features.clone());
    for context in plan.contexts.iter().take(1) {
        for value in context.values.iter().filter(|value| value.texts.iter().all(|text| !text.has_symbol())) {
            values.insert(value.id.into(), value.texts.iter().map(|text| text.as_str()).collect::<Vec<_>>().join(","));
        }
        // A value that is handed on must not turn its feature on.
        let switches = context.features.iter().filter(|switch| switch.origin != Origin::Default || !switch.is_on);
        features.extend(switches.map(|switch| (switch.feature.id.clone(), switch.is_on)));
    }
    let needs = &controller.facts().needs;
    let decisions = plan.requests.iter().map(|evaluated| {
        let RequestName { action, resource } = request_name(&evaluated.request);
        let (decision, feature) = (evaluated.decision, evaluated.feature().map(str::to_owned));
        let index = needs.iter().position(|need| std::ptr::eq(need, evaluated.need)).unwrap_or_default();
        (index, Difference { action, resource, before: decision, after: decision, feature })
    });
    Ok(Side {
        decisions: decisions.collect(),
        controller: format!("{}@{}", controller.id, plan.release),
        values,
        features,
    })
}
