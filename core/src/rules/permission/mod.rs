//! Rules on the requests that a controller sends.

mod broad_grant;
mod explicit_deny;
mod missing_permission;
mod optional_feature;
mod outside_boundary;
mod policy_for_other_names;
mod refusal;
mod undecided_request;
mod unused_grant;
mod upstream_cure;

use rolefit_types::{Decision, Severity};

use self::refusal::{Cause, Refusal};
use crate::finding::{Finding, Rule};
use crate::target::{Installation, Plan};
use rolefit_syntax::text::{Sources, Span};

pub const RULES: &[&Rule] = &[
    &missing_permission::RULE,
    &policy_for_other_names::RULE,
    &explicit_deny::RULE,
    &outside_boundary::RULE,
    &undecided_request::RULE,
    &optional_feature::RULE,
    &unused_grant::RULE,
    &broad_grant::RULE,
];

/// One role of one installation, with its requests decided.
pub struct Decided<'d, 'a> {
    pub installation: &'a Installation<'a>,
    pub plan: &'d Plan<'a>,
    /// The sender as messages name it, such as "Karpenter 0.33.0".
    pub who: String,
    /// False where the findings are only counted.
    pub wants_fixes: bool,
}

/// The errors and warnings: one for each cause.
pub fn check(decided: &Decided<'_, '_>) -> Vec<Finding> {
    if !decided.plan.policies.are_seen() {
        return Vec::new();
    }
    let refused =
        decided.plan.requests.iter().filter(|planned| planned.is_sent() && planned.decision != Decision::Allow);
    let groups = refusal::by_cause(refused.map(|planned| Refusal::new(decided.plan, planned)).collect());
    let finding = |group: &Vec<Refusal<'_, '_>>| match group[0].cause {
        Cause::Action(_) | Cause::Resource | Cause::Condition(_) => missing_permission::finding(decided, group),
        Cause::OtherNames(_) => policy_for_other_names::finding(decided, group),
        Cause::Deny(_) => explicit_deny::finding(decided, group),
        Cause::Guardrail(_) => outside_boundary::finding(decided, group),
        Cause::Unknown(_) => undecided_request::finding(decided, group),
    };
    groups.iter().map(finding).collect()
}

/// The notes, which leave out what the errors and warnings already say.
pub fn advise(decided: &Decided<'_, '_>) -> Vec<Finding> {
    if !decided.plan.policies.are_seen() {
        return Vec::new();
    }
    let mut notes = optional_feature::check(decided);
    notes.extend(unused_grant::check(decided));
    notes.extend(broad_grant::check(decided));
    notes
}

/// Drops a policy rule's warning on an action, where a finding says what it breaks and points at the same statement.
pub fn drop_repeated_warnings(findings: &[Finding], warnings: &mut Vec<Finding>, sources: &Sources<'_>) {
    warnings.retain(|warning| {
        let Some(place) =
            warning.labels.first().filter(|_| warning.severity == Severity::Warning && warning.fix.is_none())
        else {
            return true;
        };
        let written = sources.text(place.span).unwrap_or_default().trim_matches(['"', '\'']);
        let is_there = |finding: &&Finding| finding.why.as_ref().is_some_and(|why| why.statement.contains(place.span));
        !findings.iter().filter(is_there).flat_map(|finding| &finding.requests).any(|request| request.action == written)
    });
}

/// Where a rule on the set-up has found, and can mend, the very text that requests fail on, its finding takes their place.
pub fn merge_into_causes(findings: &mut Vec<Finding>, general: &mut Vec<Finding>) {
    let mut causes: Vec<Finding> = Vec::new();
    findings.retain(|finding| {
        let Some(failure) = finding.why.as_ref().and_then(|why| why.failures.first()) else { return true };
        let is_cause = |cause: &Finding| {
            let is_there = |span: Span| span.contains(failure.span) || failure.span.contains(span);
            cause.is_alarm() && cause.fix.is_some() && cause.labels.iter().any(|label| is_there(label.span))
        };
        causes.extend(general.iter().position(is_cause).map(|index| general.remove(index)));
        let Some(cause) = causes.iter_mut().find(|cause| is_cause(cause)) else { return true };
        if cause.requests.is_empty() {
            cause.message = format!("{} {}", cause.message, finding.consequence.as_deref().unwrap_or_default());
            cause.why = finding.why.clone();
        }
        cause.severity = cause.severity.min(finding.severity);
        cause.requests.extend_from_slice(&finding.requests);
        false
    });
    findings.append(&mut causes);
}
