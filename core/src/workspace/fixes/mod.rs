//! Which of the proposed fixes are offered, and which are made. `check` and `fix` share it, so they cannot disagree.

mod excerpt;
mod faults;
mod sharing;
mod trial;

use std::borrow::Cow;
use std::collections::BTreeSet;

use rolefit_types::{CheckCall, Finding, Input, Report};

use self::excerpt::Excerpt;
use self::faults::Faults;
use self::sharing::Sharing;
pub use self::trial::with_texts;
use self::trial::{SetUp, Trial};
use crate::check::ClusterInputs;
use crate::fix::withdraw;
use crate::secrets::{SECRET_IN_FIX, Secrets};
use crate::{CallError, check};

/// A fix may bring the next fault to light. What is left after these is reported, and a second run goes on from there.
const MOST_ROUNDS: usize = 24;

/// What a workspace adds to a plain call.
pub trait FixContext {
    /// Applies silences and the config to a report on these inputs.
    fn adjust(&self, _inputs: &[Input], _report: &mut Report) {}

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
pub struct NoWorkspace;

impl FixContext for NoWorkspace {}

pub struct Fixed {
    pub inputs: Vec<Input>,
    /// The findings that the changes to `inputs` removed.
    pub fixed: Vec<Finding>,
    /// The report on `inputs`.
    pub report: Report,
}

/// The order in which fixes are tried. A corrected name or module version may leave nothing to grant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    /// The finding has no denied request, and its fix grants nothing.
    Correction,
    /// The finding has denied requests, or its fix grants something, but not both.
    Mixed,
    Grant,
}

impl Stage {
    const ALL: [Self; 3] = [Self::Correction, Self::Mixed, Self::Grant];

    fn of(finding: &Finding) -> Option<Self> {
        Some(match (finding.requests.is_empty(), finding.fix.as_ref()?.allows.is_empty()) {
            (true, true) => Self::Correction,
            (false, false) => Self::Grant,
            _ => Self::Mixed,
        })
    }
}

/// Adjusts the report on a call, and leaves it only the fixes that work.
pub fn offer(
    call: &CheckCall,
    report: &mut Report,
    clusters: &ClusterInputs,
    secrets: &Secrets<'_>,
    context: &dyn FixContext,
) -> Result<(), CallError> {
    let Some(trial) = prepare(call, report, secrets, context) else { return Ok(()) };
    if trial.repository.is_none()
        && let Some(excerpt) = Excerpt::new(call, report, clusters)
    {
        return excerpt.try_fixes(report);
    }
    try_all_stages(&trial, report)
}

/// Makes each fix that works, and those that then come to light. The report on the result is adjusted.
pub fn make(call: &CheckCall, context: &dyn FixContext) -> Result<Fixed, CallError> {
    let mut call = call.clone();
    let mut report = check::check(&call)?;
    let mut fixed = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let Some(round) = make_first_stage(&call, &mut report, context)? else {
            return Ok(Fixed { inputs: call.inputs, fixed, report });
        };
        fixed.extend(round.fixed);
        call.inputs = round.inputs;
        report = round.report;
    }
    offer(&call, &mut report, &Vec::new(), &Secrets::new(&call.inputs), context)?;
    Ok(Fixed { inputs: call.inputs, fixed, report })
}

/// Makes the fixes of the first stage in which any works.
fn make_first_stage(
    call: &CheckCall,
    report: &mut Report,
    context: &dyn FixContext,
) -> Result<Option<Fixed>, CallError> {
    let Some(trial) = prepare(call, report, &Secrets::new(&call.inputs), context) else { return Ok(None) };
    for stage in Stage::ALL {
        if let Some(fixed) = try_stage(&trial, report, stage)? {
            return Ok(Some(fixed));
        }
    }
    Ok(None)
}

fn try_all_stages(trial: &Trial<'_>, report: &mut Report) -> Result<(), CallError> {
    for stage in Stage::ALL {
        if let Some(fixed) = try_stage(trial, report, stage)? {
            withdraw_needless(report, stage, &fixed.report);
        }
    }
    Ok(())
}

/// Withdraws the fixes of a stage that do not work, and gives the result of the others.
fn try_stage(trial: &Trial<'_>, report: &mut Report, stage: Stage) -> Result<Option<Fixed>, CallError> {
    let candidates = report.findings.iter().enumerate().filter(|(_, finding)| Stage::of(finding) == Some(stage));
    let tried = trial.run(report, candidates.collect())?;
    for (index, reason) in tried.refused {
        if let Some(finding) = report.findings.get_mut(index) {
            withdraw(finding, &reason);
        }
    }
    Ok(tried.fixed)
}

/// Adjusts the report, and withdraws the fixes that may not be made whatever they do. Nothing where it had no fix.
fn prepare<'c>(
    call: &'c CheckCall,
    report: &mut Report,
    secrets: &Secrets<'_>,
    context: &dyn FixContext,
) -> Option<Trial<'c>> {
    // A silenced fault is still one that a fix must not add to.
    let faults = Faults::new(report);
    context.adjust(&call.inputs, report);
    for finding in report.findings.iter_mut().filter(|finding| finding.is_note()).chain(&mut report.silenced) {
        finding.fix = None;
    }
    if report.findings.iter().all(|finding| finding.fix.is_none()) {
        return None;
    }

    let sharing = Sharing::new(&call.inputs, report);
    let may_have_other_users = |name| !context.is_asked_for(name) || sharing.is_called(name);
    let reaches_out = report.findings.iter().flat_map(edited_inputs).any(may_have_other_users);
    let whole = if reaches_out { context.repository() } else { None };
    let whole = whole.map(|whole| with_texts(whole, &call.inputs));
    let whole = whole.and_then(|call| Some((check::check(&call).ok()?, call)));
    let reviews = match &whole {
        Some((whole_report, whole)) => review(&Sharing::new(&whole.inputs, whole_report), secrets, report),
        None => review(&sharing, secrets, report),
    };
    for (finding, review) in report.findings.iter_mut().zip(reviews) {
        match (review, &mut finding.fix) {
            (Review::Refused(reason), _) => withdraw(finding, &reason),
            (Review::AlsoAllows(more), Some(fix)) => fix.allows.push(more),
            _ => {}
        }
    }
    let repository = whole.map(|(report, call)| SetUp { call: Cow::Owned(call), faults: Faults::new(&report) });
    Some(Trial { own: SetUp { call: Cow::Borrowed(call), faults }, repository })
}

enum Review {
    Fine,
    /// The fix is in a shared file, so it grants to more than one role.
    AlsoAllows(String),
    Refused(String),
}

/// One for each finding.
fn review(sharing: &Sharing<'_>, secrets: &Secrets<'_>, report: &Report) -> Vec<Review> {
    let names = sharing.cluster_specific_names();
    let review = |finding: &Finding| {
        let Some(fix) = &finding.fix else { return Review::Fine };
        if fix.edits.iter().any(|edit| secrets.is_in(edit)) {
            return Review::Refused(SECRET_IN_FIX.into());
        }
        if let Some(reason) = sharing.objection(fix, &names) {
            return Review::Refused(reason);
        }
        let Some(name) = edited_inputs(finding).find(|name| !fix.allows.is_empty() && sharing.is_shared(name)) else {
            return Review::Fine;
        };
        let clusters = Vec::from_iter(sharing.clusters(name));
        let listed = if clusters.len() > 1 { format!(": {}", clusters.join(", ")) } else { String::new() };
        Review::AlsoAllows(format!("the same, each with its own values, wherever `{name}` is used{listed}"))
    };
    report.findings.iter().map(review).collect()
}

/// Withdraws the fixes of later stages whose requests are allowed in the report `after` this stage.
fn withdraw_needless(report: &mut Report, stage: Stage, after: &Report) {
    let requests = after.findings.iter().filter(|finding| !finding.is_note()).flat_map(|finding| &finding.requests);
    let denied: BTreeSet<_> = requests.map(|request| &request.action).collect();
    for finding in report.findings.iter_mut().filter(|finding| Stage::of(finding) > Some(stage)) {
        if !finding.requests.is_empty() && !finding.requests.iter().any(|request| denied.contains(&request.action)) {
            withdraw(finding, "the fix for another finding settles it");
        }
    }
}

fn edited_inputs(finding: &Finding) -> impl Iterator<Item = &str> {
    finding.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.input.as_str())
}
