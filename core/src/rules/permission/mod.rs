//! Rules on the requests that a controller sends.

mod broad_grant;
mod denial;
mod explicit_deny;
mod missing_permission;
mod optional_feature;
mod outside_boundary;
mod policy_for_other_names;
mod premises;
mod resource_policy;
mod undecided_request;
mod unused_grant;
mod upstream;

use std::rc::Rc;

use rolefit_iam::Request;
use rolefit_types::Decision;

use self::denial::{Cause, Denial};
use crate::diagnostic::{Diagnostic, Impact, Rule};
use crate::evaluate::Evaluation;
use crate::resolve::Installation;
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
pub struct TargetContext<'d, 'a> {
    pub installation: &'a Installation<'a>,
    pub evaluation: &'d Evaluation<'a>,
    pub catalog: &'d rolefit_model::catalog::Catalog,
    /// The sender as messages name it, such as "Karpenter 0.33.0".
    pub who: String,
    /// The pod has no role of its own, and the policies are those of its nodes.
    pub is_of_node: bool,
    /// That these are its policies is a guess.
    pub is_guessed: bool,
    /// Requests that only some releases send, where its own is not given.
    pub of_some_releases: &'d [Rc<Request>],
}

impl TargetContext<'_, '_> {
    /// Whether it runs under a node role that is not meant for it. One that runs on every node may well use that role.
    pub fn borrows_node_role(&self) -> bool {
        self.is_of_node && !self.installation.controller.credentials().is_daemon_set
    }
}

/// The errors and warnings: one for each cause.
pub fn check(decided: &TargetContext<'_, '_>) -> Vec<Diagnostic> {
    if !decided.evaluation.policies.are_seen() {
        return Vec::new();
    }
    let denied = decided
        .evaluation
        .requests
        .iter()
        .filter(|evaluated| evaluated.is_sent() && evaluated.decision != Decision::Allow);
    let groups = denial::by_cause(denied.map(|evaluated| Denial::new(decided, evaluated)).collect());
    let diagnostic = |group: &Vec<Denial<'_, '_>>| match denial::gravest(group).cause {
        Cause::Action(_) | Cause::Resource | Cause::Condition(_) => missing_permission::diagnostic(decided, group),
        Cause::OtherNames(_) => policy_for_other_names::diagnostic(decided, group),
        Cause::Deny(_) => {
            resource_policy::diagnostic(decided, group).unwrap_or_else(|| explicit_deny::diagnostic(decided, group))
        }
        Cause::Guardrail(_) => {
            resource_policy::diagnostic(decided, group).unwrap_or_else(|| outside_boundary::diagnostic(decided, group))
        }
        Cause::Unknown(_) => undecided_request::diagnostic(decided, group),
    };
    let role = decided.evaluation.policies.name.as_deref().map(rolefit_model::role_name).filter(|_| decided.is_of_node);
    let under = role.map(|role| format!(" The pod has no role of its own, so it uses the node role `{role}`."));
    let told = |it: Diagnostic| Diagnostic { message: it.message.clone() + under.as_deref().unwrap_or_default(), ..it };
    let mut diagnostics: Vec<_> = groups.iter().map(diagnostic).map(told).collect();
    // The one cause of all that the node's role is denied is that the pod lacks its own.
    if decided.borrows_node_role() && !diagnostics.is_empty() {
        let others = diagnostics.split_off(1).into_iter().filter(Diagnostic::is_fault).flat_map(|it| it.requests);
        diagnostics.iter_mut().zip([others]).for_each(|(first, others)| first.requests.extend(others));
    }
    diagnostics
}

/// The notes, which leave out what the errors and warnings already say.
pub fn advise(decided: &TargetContext<'_, '_>) -> Vec<Diagnostic> {
    if !decided.evaluation.policies.are_seen() {
        return Vec::new();
    }
    let mut notes = optional_feature::check(decided);
    notes.extend(unused_grant::check(decided));
    notes.extend(broad_grant::check(decided));
    notes
}

/// Drops a policy rule's warning on an action, where a finding says what it breaks and points at the same statement.
pub fn drop_repeated_warnings(diagnostics: &[Diagnostic], warnings: &mut Vec<Diagnostic>, sources: &Sources<'_>) {
    warnings.retain(|warning| {
        let Some(place) = warning.labels.first().filter(|_| warning.impact == Impact::Risk && warning.fix.is_none())
        else {
            return true;
        };
        let written = sources.text(place.span).unwrap_or_default().trim_matches(['"', '\'']);
        let is_there =
            |diagnostic: &&Diagnostic| diagnostic.why.as_ref().is_some_and(|why| why.statement.contains(place.span));
        !diagnostics
            .iter()
            .filter(is_there)
            .flat_map(|diagnostic| &diagnostic.requests)
            .any(|request| request.action == written)
    });
}

/// Where a rule on the set-up has found, and can fix, the very text that requests fail on, its finding takes their place.
pub fn merge_into_causes(diagnostics: &mut Vec<Diagnostic>, general: &mut Vec<Diagnostic>) {
    let mut causes: Vec<Diagnostic> = Vec::new();
    diagnostics.retain(|diagnostic| {
        let Some(failure) = diagnostic.why.as_ref().and_then(|why| why.failures.first()) else { return true };
        let is_cause = |cause: &Diagnostic| {
            let is_there = |span: Span| span.contains(failure.span) || failure.span.contains(span);
            cause.is_fault() && cause.fix.is_some() && cause.labels.iter().any(|label| is_there(label.span))
        };
        causes.extend(general.iter().position(is_cause).map(|index| general.remove(index)));
        let Some(cause) = causes.iter_mut().find(|cause| is_cause(cause)) else { return true };
        if cause.requests.is_empty() {
            cause.message = format!("{} {}", cause.message, diagnostic.consequence.as_deref().unwrap_or_default());
            cause.why = diagnostic.why.clone();
        }
        if diagnostic.is_certain() {
            (cause.impact, cause.premises) = (Impact::Failure, Vec::new());
        }
        cause.requests.extend_from_slice(&diagnostic.requests);
        false
    });
    diagnostics.append(&mut causes);
}
