mod applying;
mod grants;
mod properties;
mod refusals;
mod repositories;

use rolefit_core::types::{CheckCall, Input, Severity};
use rolefit_core::{apply_fixes, mend};

use crate::support::run;

/// The inputs after every proposed fix, having checked that no error is left and that a second pass changes nothing.
fn fixed(call: &CheckCall) -> Vec<Input> {
    let findings = run(call).findings;
    let inputs = apply_fixes(&call.inputs, &findings);
    assert_eq!(apply_fixes(&inputs, &findings), inputs, "a fix applied twice");
    let left = run(&CheckCall { inputs: inputs.clone(), ..call.clone() }).findings;
    assert!(left.iter().all(|finding| finding.severity != Severity::Error), "{left:#?} in {}", inputs[0].text);
    assert!(mend(call).unwrap().remaining.iter().all(|finding| finding.severity != Severity::Error));
    inputs
}
