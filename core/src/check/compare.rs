//! Two copies of a policy, compared by what they allow a controller to do.

use std::collections::BTreeMap;

use rolefit_types::{CheckCall, CompareCall, Decision, Difference, Input, Origin, RequestName, Severity};

use super::cluster::Checker;
use super::job::{self, Job, Run};
use super::publish::{self, request_name};
use super::view::ViewResult;
use crate::CallError;
use crate::grade::TargetResult;
use crate::resolve::{Release, stated_release};

/// What the first side resolves and the second must share, so that both are asked about the same requests.
#[derive(Clone)]
struct Workload {
    controller: String,
    values: BTreeMap<String, String>,
    features: BTreeMap<String, bool>,
}

struct Decided {
    /// The position of its need in the catalog. A call to KMS that a service makes for the workload has none.
    need: Option<usize>,
    name: RequestName,
    decision: Decision,
    feature: Option<String>,
}

pub fn compare(call: &CompareCall) -> Result<Vec<Difference>, CallError> {
    let given =
        Workload { controller: call.controller.clone(), values: call.values.clone(), features: call.features.clone() };
    let (before, resolved) = decide("before", &call.before, given, call)?;
    let (after, _) = decide("after", &call.after, resolved, call)?;

    let mut differences: Vec<Difference> = Vec::new();
    for Decided { need, name, decision, feature } in after {
        let mut of_need = before.iter().filter(|old| old.need == need && old.name.action == name.action);
        let Some(old) = of_need.clone().find(|old| old.name == name).or_else(|| of_need.next()) else { continue };
        let is_listed = |it: &Difference| {
            (&it.action, &it.resource, it.before, it.after) == (&name.action, &name.resource, old.decision, decision)
        };
        if old.decision != decision && !differences.iter().any(is_listed) {
            let RequestName { action, resource } = name;
            differences.push(Difference { action, resource, before: old.decision, after: decision, feature });
        }
    }
    Ok(differences)
}

fn decide(
    side: &str,
    inputs: &[Input],
    workload: Workload,
    call: &CompareCall,
) -> Result<(Vec<Decided>, Workload), CallError> {
    let check = CheckCall {
        inputs: inputs.to_vec(),
        controller: Some(workload.controller.clone()),
        values: workload.values.clone(),
        features: workload.features.clone(),
        catalogs: call.catalogs.clone(),
        ..CheckCall::default()
    };
    let job = Job::new(&check)?;
    let detected = job.detect();
    let installed = job::installations(&detected).filter_map(stated_release).find(|it| it.checked().is_some());
    let named = job.options.named.first();
    let release = named.map(|named| named.release.or(installed).unwrap_or(Release::Known(named.controller.newest())));
    let results = Checker::new(&detected).check(Run { release, ..Run::FULL });
    let target = only_target(side, &job, &results)?;

    let needs = &target.installation.controller.facts().needs;
    let decided = target.evaluation.requests.iter().map(|evaluated| Decided {
        need: needs.iter().position(|need| std::ptr::eq(need, evaluated.need)),
        name: request_name(&evaluated.request),
        decision: evaluated.decision,
        feature: evaluated.feature().map(str::to_owned),
    });
    Ok((decided.collect(), workload.resolved_by(target)))
}

/// The first target with policies, in the only cluster that has one.
fn only_target<'r, 'a>(
    side: &str,
    job: &Job<'_>,
    results: &'r [ViewResult<'a>],
) -> Result<&'r TargetResult<'a>, CallError> {
    let mut found = results.iter().filter_map(|result| {
        let target = result.targets.iter().find(|target| target.are_policies_seen())?;
        Some((&result.cluster.label, target))
    });
    match (found.next(), found.next()) {
        (Some((_, target)), None) => Ok(target),
        (Some((first, _)), Some((second, _))) => {
            Err(CallError(format!("`{side}` holds several clusters, such as {first} and {second}: give one")))
        }
        // An empty list of differences would say that the two are the same.
        (None, _) => {
            let cause = first_error(job, results).map(|error| format!(": {error}")).unwrap_or_default();
            Err(CallError(format!("`{side}` holds no policy to compare{cause}")))
        }
    }
}

fn first_error(job: &Job<'_>, results: &[ViewResult<'_>]) -> Option<String> {
    let error = publish::report(job, results).findings.into_iter().find(|it| it.severity == Severity::Error)?;
    let place = error.locations.first().map(|at| format!(" ({}:{}:{})", at.input, at.line, at.column));
    Some(format!("{}{}", error.message, place.unwrap_or_default()))
}

impl Workload {
    fn resolved_by(mut self, target: &TargetResult<'_>) -> Self {
        self.controller = format!("{}@{}", target.installation.controller.id, target.evaluation.release);
        let Some(context) = target.evaluation.contexts.first() else { return self };
        for value in context.values.iter().filter(|value| value.texts.iter().all(|text| !text.has_symbol())) {
            let texts: Vec<_> = value.texts.iter().map(|text| text.as_str()).collect();
            self.values.insert(value.id.into(), texts.join(","));
        }
        // A value that is passed on would turn its feature on, so the features that are off are passed on too.
        let states = context.features.iter().filter(|state| state.origin != Origin::Default || !state.is_on);
        self.features.extend(states.map(|state| (state.feature.id.clone(), state.is_on)));
        self
    }
}
