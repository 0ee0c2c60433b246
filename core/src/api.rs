//! The public calls on a set-up. Each opens a workspace if the call asks for one, and masks the secrets in its answer.

use rolefit_types::{CheckCall, CompareCall, Difference, Mended, ReleaseCounts, Report, UpgradeCall, UpgradePlan};

use crate::CallError;
use crate::secrets::Secrets;
use crate::workspace::fixes::{self, Fixed, NoWorkspace};
use crate::workspace::{self, with_inputs};

pub fn check(call: &CheckCall) -> Result<Report, CallError> {
    if call.workspace {
        return with_inputs(call, |workspace| Ok(workspace.check()?.0));
    }
    let (mut report, clusters) = crate::check::check_with_inputs(call)?;
    let secrets = Secrets::new(&call.inputs);
    fixes::offer(call, &mut report, &clusters, &secrets, &NoWorkspace)?;
    secrets.clear_report(report)
}

/// What each role allows beyond its workloads' needs, and who else can get it.
pub fn audit(call: &CheckCall) -> Result<Report, CallError> {
    if call.workspace {
        return workspace::audit(call);
    }
    Secrets::new(&call.inputs).clear_report(crate::check::audit(call)?)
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
        return Ok(mended(call, fixes::make(call, &NoWorkspace)?)?.0);
    }
    let mended = with_inputs(call, |workspace| Ok(workspace.mend()?.0))?;
    // The workspace has left some inputs out, such as the config.
    Ok(Mended { inputs: fixes::with_texts(call, &mended.inputs).inputs, ..mended })
}

pub(crate) fn upgrade_inputs(call: &UpgradeCall) -> Result<UpgradePlan, CallError> {
    let mut plan = crate::check::upgrade(call)?;
    let secrets = Secrets::new(&call.check.inputs);
    for finding in plan.findings.iter_mut().chain(&mut plan.break_findings) {
        secrets.clear(finding);
    }
    secrets.mask_all(plan)
}

/// The answer of `mend`, and the report on its inputs, both without secrets.
pub(crate) fn mended(call: &CheckCall, Fixed { inputs, fixed, report }: Fixed) -> Result<(Mended, Report), CallError> {
    let report = Secrets::new(&inputs).clear_report(report)?;
    let (report, fixed) = Secrets::new(&call.inputs).mask_all((report, fixed))?;
    let remaining = report.findings.iter().filter(|finding| !finding.is_note()).cloned().collect();
    Ok((Mended { inputs, fixed, remaining }, report))
}
