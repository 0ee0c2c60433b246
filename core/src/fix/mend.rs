//! Tries each proposed fix, and keeps those that hold.

use rolefit_types::{CheckCall, Finding, Input, Report, Severity};

use super::apply_fixes;
use crate::CallError;
use crate::rules::observed::logged_denial;

/// Bounds the checks of one call. What is left is reported, and a second call goes on from there.
const MOST_TRIALS: usize = 200;

/// Gives the inputs with each fix that held, the findings that those fixed, and the report on the result. `settle`
/// takes the findings that are not to be fixed out of a report on some inputs.
pub fn mend(
    call: &CheckCall,
    settle: &dyn Fn(&[Input], &mut Report),
) -> Result<(Vec<Input>, Vec<Finding>, Report), CallError> {
    let alarms = |call: &CheckCall| {
        let mut report = crate::api::check_inputs(call)?;
        settle(&call.inputs, &mut report);
        report.findings.retain(|finding| finding.severity != Severity::Info);
        Ok::<_, CallError>(report.findings)
    };
    let (mut call, mut fixed, mut failed) = (call.clone(), Vec::new(), Vec::<Finding>::new());
    let mut remaining = alarms(&call)?;
    for _ in 0..MOST_TRIALS {
        let is_untried =
            |finding: &&Finding| finding.fix.is_some() && !failed.iter().any(|known| is_same(known, finding));
        // A name that is put right may leave nothing to grant.
        let next = remaining.iter().filter(is_untried).min_by_key(|finding| !finding.requests.is_empty());
        let Some(finding) = next.cloned() else { break };
        let trial = CheckCall { inputs: apply_fixes(&call.inputs, std::slice::from_ref(&finding)), ..call.clone() };
        let after = alarms(&trial)?;
        let is_harm = |left: &Finding| is_new_error(left, &remaining) || is_new_elsewhere(left, &finding, &remaining);
        if is_gone(&finding, &remaining, &after) && !after.iter().any(is_harm) {
            (call, remaining) = (trial, after);
            fixed.push(finding);
        } else {
            failed.push(finding);
        }
    }
    let mut report = crate::api::check_inputs(&call)?;
    for finding in report.findings.iter_mut().filter(|finding| failed.iter().any(|known| is_same(known, finding))) {
        finding.fix = None;
    }
    Ok((call.inputs, fixed, report))
}

/// Places are left out, because an edit moves them.
fn is_same(left: &Finding, right: &Finding) -> bool {
    (&left.rule, &left.message, &left.target) == (&right.rule, &right.message, &right.target)
}

fn is_gone(finding: &Finding, before: &[Finding], after: &[Finding]) -> bool {
    let count = |findings: &[Finding]| findings.iter().filter(|other| is_same(other, finding)).count();
    let listed = |findings: &[Finding]| {
        // A log still shows its denial once the policy is mended.
        let is_live = |other: &&Finding| other.rule != logged_denial::RULE.name || other.severity == Severity::Error;
        findings
            .iter()
            .filter(is_live)
            .flat_map(|other| &other.requests)
            .filter(|request| finding.requests.contains(request))
            .count()
    };
    count(after) < count(before) && (finding.requests.is_empty() || listed(after) < listed(before).max(1))
}

/// A fix that writes one cluster's names into a file that another shares gives that one a fault of a new kind.
fn is_new_elsewhere(finding: &Finding, mended: &Finding, before: &[Finding]) -> bool {
    let is_elsewhere = finding.target.is_some() && mended.target.is_some() && finding.target != mended.target;
    let of_target = || before.iter().filter(|known| known.target == finding.target);
    // A fix that raises a release gives its target another id.
    is_elsewhere && of_target().next().is_some() && of_target().all(|known| known.rule != finding.rule)
}

/// A fix may change the words of an error that was there, by mending a part of it or by raising the release.
fn is_new_error(finding: &Finding, before: &[Finding]) -> bool {
    let errors = || before.iter().filter(|known| known.severity == Severity::Error);
    let was_denied = |request| errors().any(|known| known.requests.contains(request));
    let input = |finding: &'_ Finding| finding.locations.first().map(|place| place.input.clone());
    let is_known = match finding.requests.is_empty() {
        true => errors().any(|known| known.rule == finding.rule && input(known) == input(finding)),
        false => finding.requests.iter().all(was_denied),
    };
    finding.severity == Severity::Error && !is_known
}
