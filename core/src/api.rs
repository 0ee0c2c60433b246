//! The public calls on a set-up. Each opens a workspace if it is asked to, and answers with no secret.

#![deny(clippy::indexing_slicing)]

use rolefit_types::{
    CheckCall, CompareCall, Difference, Finding, Input, Mended, ReleaseCounts, Report, Severity, UpgradeCall,
    UpgradePlan,
};

use crate::secrets::Secrets;
use crate::workspace::with_inputs;
use crate::{CallError, fix};

pub fn check(call: &CheckCall) -> Result<Report, CallError> {
    if call.workspace { with_inputs(call, |workspace| Ok(workspace.check()?.0)) } else { check_inputs(call) }
}

/// The errors and warnings that `check` would give for each release, oldest first.
pub fn matrix(call: &CheckCall) -> Result<Vec<ReleaseCounts>, CallError> {
    if call.workspace { with_inputs(call, |workspace| workspace.matrix()) } else { crate::check::matrix(call) }
}

pub fn upgrade(call: &UpgradeCall) -> Result<UpgradePlan, CallError> {
    if !call.check.workspace {
        return upgrade_inputs(call);
    }
    with_inputs(&call.check, |workspace| upgrade_inputs(&UpgradeCall { check: workspace.call.clone(), ..call.clone() }))
}

pub fn compare(call: &CompareCall) -> Result<Vec<Difference>, CallError> {
    let differences = crate::check::compare(call)?;
    Secrets::new(&call.after).mask_all(Secrets::new(&call.before).mask_all(differences)?)
}

/// Checks, and keeps each proposed fix that makes its finding go away and brings no new fault.
pub fn mend(call: &CheckCall) -> Result<Mended, CallError> {
    if !call.workspace {
        let (inputs, fixed, report) = fix::mend(call, &|_, _| {})?;
        return Ok(mended(call, inputs, fixed, report)?.0);
    }
    let mended = with_inputs(call, |workspace| Ok(workspace.mend()?.0))?;
    // The workspace has left some inputs out, such as the config.
    let changed: std::collections::HashMap<_, _> =
        mended.inputs.iter().map(|input| (&input.name, &input.text)).collect();
    let current = |input: &Input| Input {
        text: changed.get(&input.name).map_or(&input.text, |text| text).clone(),
        ..input.clone()
    };
    let inputs = call.inputs.iter().map(current).collect();
    Ok(Mended { inputs, ..mended })
}

pub(crate) fn check_inputs(call: &CheckCall) -> Result<Report, CallError> {
    let mut report = crate::check::check(call)?;
    let secrets = Secrets::new(&call.inputs);
    report.findings.iter_mut().for_each(|finding| secrets.clear(finding));
    secrets.mask_all(report)
}

pub(crate) fn upgrade_inputs(call: &UpgradeCall) -> Result<UpgradePlan, CallError> {
    let mut plan = crate::check::upgrade(call)?;
    let secrets = Secrets::new(&call.check.inputs);
    plan.findings.iter_mut().chain(&mut plan.break_findings).for_each(|finding| secrets.clear(finding));
    secrets.mask_all(plan)
}

/// `report` is that of the fixed inputs.
pub(crate) fn mended(
    call: &CheckCall,
    inputs: Vec<Input>,
    fixed: Vec<Finding>,
    mut report: Report,
) -> Result<(Mended, Report), CallError> {
    let secrets = Secrets::new(&inputs);
    report.findings.iter_mut().for_each(|finding| secrets.clear(finding));
    let (report, fixed) = Secrets::new(&call.inputs).mask_all((report, fixed))?;
    let remaining = report.findings.iter().filter(|finding| finding.severity != Severity::Info).cloned().collect();
    Ok((Mended { inputs, fixed, remaining }, report))
}
