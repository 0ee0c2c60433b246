//! The one place where a diagnostic gets its severity, a target its status, a link its state and a report its verdict.

mod chain;
mod findings;
mod target;

use rolefit_types::{Report, Severity, Status, Target, Verdict, Wiring};

pub use self::chain::{mark_links, wiring};
pub use self::findings::{Finding, Findings};
pub use self::target::{TargetResult, describe_gap};
use crate::diagnostic::{Diagnostic, Impact};
use crate::rules::coverage::nothing_to_check;

/// An error is a failure under the best reading of all that is unknown, with no guess among its premises.
pub fn severity(diagnostic: &Diagnostic) -> Severity {
    match diagnostic.impact {
        Impact::Failure if diagnostic.is_certain() => Severity::Error,
        Impact::Failure | Impact::Risk => Severity::Warning,
        Impact::Advice => Severity::Info,
    }
}

/// The verdict follows from the rest of the report, so it can be derived again after findings are silenced.
pub fn verdict(report: &Report) -> Verdict {
    let says_unchecked = |finding: &rolefit_types::Finding| {
        finding.rule == nothing_to_check::RULE.name && finding.severity == Severity::Warning
    };
    let is_unchecked = report.verdict == Verdict::Unchecked || report.findings.iter().any(says_unchecked);
    let is_partial = report.targets.iter().any(|target| target.status != Status::Checked)
        || report.identities.iter().any(|identity| identity.has_pod && identity.wiring == Wiring::Unknown);
    verdict_of(report.findings.iter().map(|finding| finding.severity).min(), is_unchecked, is_partial)
}

pub fn target_verdict(report: &Report, target: &Target) -> Verdict {
    let own = report.findings.iter().filter(|finding| finding.is_for(target));
    verdict_of(
        own.map(|finding| finding.severity).min(),
        target.status == Status::Unchecked,
        target.status == Status::Partial,
    )
}

fn verdict_of(gravest: Option<Severity>, is_unchecked: bool, is_partial: bool) -> Verdict {
    match gravest {
        Some(Severity::Error) => Verdict::Fail,
        _ if is_unchecked => Verdict::Unchecked,
        Some(Severity::Warning) => Verdict::Warn,
        _ if is_partial => Verdict::Partial,
        _ => Verdict::Pass,
    }
}
