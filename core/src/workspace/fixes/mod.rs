//! Which of the proposed fixes are offered, and which are made. `check` and `fix` share it, so they cannot disagree.

mod excerpt;
mod faults;
mod shared;
mod trial;

use std::collections::BTreeSet;

use rolefit_types::{CheckCall, Finding, Input, Report, Severity};

use self::excerpt::Excerpt;
use self::faults::Faults;
use self::shared::Sharing;
pub use self::trial::with_texts;
use self::trial::{Trial, View};
use crate::check::ClusterInputs;
use crate::fix::explain_absence;
use crate::secrets::Secrets;
use crate::{CallError, check};

/// A fix may bring the next fault to light. What is left after these is reported, and a second run goes on from there.
const MOST_ROUNDS: usize = 24;

/// What a workspace adds to a plain call.
pub trait Surroundings {
    /// Takes out of a report on these inputs the findings that someone chose to live with.
    fn settle(&self, _inputs: &[Input], _report: &mut Report) {}

    /// Whether the caller asked for this file, and it was not just reached from one that they did.
    fn is_asked_for(&self, _name: &str) -> bool {
        true
    }

    /// The call on the whole repository, if that is more than was asked for.
    fn repository(&self) -> Option<&CheckCall> {
        None
    }
}

/// A call's inputs are all that there is.
pub struct Alone;

impl Surroundings for Alone {}

/// The fixes that held in one trial, the inputs with them, and the report on those.
struct Step {
    fixed: Vec<Finding>,
    inputs: Vec<Input>,
    report: Report,
}

/// A name or a module's version that is put right may leave nothing to grant, so those come first.
fn turn(finding: &Finding) -> Option<u8> {
    Some(u8::from(!finding.requests.is_empty()) + u8::from(!finding.fix.as_ref()?.allows.is_empty()))
}

fn edited(finding: &Finding) -> impl Iterator<Item = &str> {
    finding.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.input.as_str())
}

fn withdraw(finding: &mut Finding, reason: &str) {
    finding.fix = None;
    explain_absence(finding, reason);
}

/// Settles the report on a call, and leaves it only the fixes that hold.
pub fn offer(
    call: &CheckCall,
    report: &mut Report,
    clusters: &ClusterInputs,
    secrets: &Secrets<'_>,
    around: &dyn Surroundings,
) -> Result<(), CallError> {
    try_fixes(call, report, secrets, around, Some(clusters)).map(drop)
}

/// The inputs with each fix that held, the findings that those fixed, and the settled report on the result.
pub fn make(call: &CheckCall, around: &dyn Surroundings) -> Result<(Vec<Input>, Vec<Finding>, Report), CallError> {
    let (mut call, mut fixed) = (call.clone(), Vec::<Finding>::new());
    let mut report = check::check(&call)?;
    for _ in 0..MOST_ROUNDS {
        let Some(step) = try_fixes(&call, &mut report, &Secrets::new(&call.inputs), around, None)? else {
            return Ok((call.inputs, fixed, report));
        };
        let start = fixed.len();
        for finding in step.fixed {
            if !fixed.iter().skip(start).any(|known| known.fix == finding.fix) {
                fixed.push(finding);
            }
        }
        (call.inputs, report) = (step.inputs, step.report);
    }
    offer(&call, &mut report, &Vec::new(), &Secrets::new(&call.inputs), around)?;
    Ok((call.inputs, fixed, report))
}

/// With the inputs of the report's `clusters`, it tries every fix. Without, it ends at the first that holds.
fn try_fixes(
    call: &CheckCall,
    report: &mut Report,
    secrets: &Secrets<'_>,
    around: &dyn Surroundings,
    clusters: Option<&ClusterInputs>,
) -> Result<Option<Step>, CallError> {
    // A silenced fault is still one that a fix must not add to.
    let faults = Faults::new(report);
    around.settle(&call.inputs, report);
    let notes = report.findings.iter_mut().filter(|finding| finding.severity == Severity::Info);
    notes.chain(&mut report.silenced).for_each(|finding| finding.fix = None);
    if report.findings.iter().all(|finding| finding.fix.is_none()) {
        return Ok(None);
    }

    let near = Sharing::new(&call.inputs, report);
    let may_have_other_users = |name| !around.is_asked_for(name) || near.is_called(name);
    let reaches_out = report.findings.iter().flat_map(edited).any(may_have_other_users);
    let whole = reaches_out.then(|| around.repository()).flatten().map(|whole| with_texts(whole, &call.inputs));
    let whole = whole.and_then(|call| Some((check::check(&call).ok()?, call)));
    let far = whole.as_ref().map(|(report, call)| Sharing::new(&call.inputs, report));
    let remarks = remarks(far.as_ref().unwrap_or(&near), secrets, report);
    for (finding, remark) in report.findings.iter_mut().zip(remarks) {
        match remark {
            Err(reason) => withdraw(finding, &reason),
            Ok(allows) => finding.fix.iter_mut().for_each(|fix| fix.allows.extend(allows.clone())),
        }
    }

    if let Some(excerpt) = clusters.filter(|_| whole.is_none()).and_then(|it| Excerpt::new(call, report, it)) {
        return excerpt.try_fixes(report).map(|()| None);
    }
    let far_faults = whole.as_ref().map(|(report, _)| Faults::new(report));
    let wider = whole.as_ref().zip(far_faults.as_ref()).map(|((_, call), faults)| View { call, faults });
    take_turns(View { call, faults: &faults }, wider, report, clusters.is_none())
}

/// With `stops_early`, it ends at the first turn in which a fix holds, and gives that step.
fn take_turns(
    own: View<'_>,
    wider: Option<View<'_>>,
    report: &mut Report,
    stops_early: bool,
) -> Result<Option<Step>, CallError> {
    for now in 0..3 {
        let candidates = report.findings.iter().enumerate().filter(|(_, finding)| turn(finding) == Some(now));
        let trial = Trial { own, wider, report };
        let tried = trial.run(candidates.map(|(index, _)| index).collect())?;
        for (index, reason) in tried.refused {
            report.findings.get_mut(index).into_iter().for_each(|finding| withdraw(finding, &reason));
        }
        let Some((inputs, after)) = tried.after else { continue };
        if stops_early {
            let fixed = tried.held.iter().filter_map(|index| report.findings.get(*index).cloned()).collect();
            return Ok(Some(Step { fixed, inputs, report: after }));
        }
        withdraw_needless(report, now, &after);
    }
    Ok(None)
}

/// For each finding, why its fix may not be made, or else what the fix allows besides what it says.
fn remarks(sharing: &Sharing<'_>, secrets: &Secrets<'_>, report: &Report) -> Vec<Result<Option<String>, String>> {
    let names = sharing.particular_names();
    let remark = |finding: &Finding| {
        let Some(fix) = &finding.fix else { return Ok(None) };
        if fix.edits.iter().any(|edit| secrets.is_in(edit)) {
            return Err("the change would show or copy a secret".into());
        }
        if let Some(reason) = sharing.objection(finding, &names) {
            return Err(reason);
        }
        let shared = edited(finding).find(|name| !fix.allows.is_empty() && sharing.is_shared(name));
        Ok(shared.map(|name| {
            let clusters = Vec::from_iter(sharing.clusters(name));
            let listed = if clusters.len() > 1 { format!(": {}", clusters.join(", ")) } else { String::new() };
            format!("the same, each with its own values, wherever `{name}` is used{listed}")
        }))
    };
    report.findings.iter().map(remark).collect()
}

/// Takes away the later grants for which the fixes of this turn leave no need.
fn withdraw_needless(report: &mut Report, now: u8, after: &Report) {
    let alarms = after.findings.iter().filter(|finding| finding.severity != Severity::Info);
    let denied: BTreeSet<_> = alarms.flat_map(|finding| &finding.requests).map(|request| &request.action).collect();
    for finding in
        report.findings.iter_mut().filter(|finding| turn(finding) > Some(now) && !finding.requests.is_empty())
    {
        if !finding.requests.iter().any(|request| denied.contains(&request.action)) {
            withdraw(finding, "the fix for another finding settles it");
        }
    }
}
