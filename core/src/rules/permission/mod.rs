//! Rules on the requests that a controller sends.

mod broad_grant;
mod conditions;
mod denial;
mod explicit_deny;
mod finding;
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

use rolefit_iam::{Request, Statement};
use rolefit_model::catalog::Catalog;
use rolefit_model::role_name;
use rolefit_syntax::text::{Sources, Span};
use rolefit_types::Decision;

use self::denial::{Cause, Denial};
use crate::diagnostic::{Diagnostic, Impact, Rule};
use crate::evaluate::Evaluation;
use crate::resolve::{AttachedPolicy, Installation};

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
    pub catalog: &'d Catalog,
    /// The sender as messages name it, such as "Karpenter 0.33.0".
    pub who: String,
    /// The pod has no role of its own, and the policies are those of its nodes.
    pub is_of_node: bool,
    /// Whether it is only a guess that these policies are the controller's.
    pub is_guessed: bool,
    /// The requests that only some releases send, if the release is not given.
    pub of_some_releases: &'d [Rc<Request>],
}

impl TargetContext<'_, '_> {
    /// Whether the pod falls back to a node role that is not meant for it. A DaemonSet may well use that role.
    pub fn falls_back_to_node_role(&self) -> bool {
        self.is_of_node && !self.installation.controller.credentials().is_daemon_set
    }

    /// The user's own statements that allow listed actions.
    fn own_grants(&self) -> impl Iterator<Item = &Statement> {
        let own = self.evaluation.policies.identity.iter().filter(|attached| attached.upstream_name.is_none());
        own.flat_map(|attached| &attached.document.compiled.statements)
            .filter(|statement| statement.allows && !statement.is_not_action)
    }

    /// The policy that a statement is in.
    fn policy_of(&self, statement: &Statement) -> Option<&AttachedPolicy> {
        let has_statement = |attached: &&AttachedPolicy| {
            attached.document.compiled.statements.as_ptr_range().contains(&std::ptr::from_ref(statement))
        };
        self.evaluation.policies.all().find(has_statement)
    }
}

/// The errors and warnings: one for each cause.
pub fn check(target: &TargetContext<'_, '_>) -> Vec<Diagnostic> {
    let Evaluation { policies, requests, .. } = target.evaluation;
    if !policies.are_seen() {
        return Vec::new();
    }
    let denied = requests.iter().filter(|evaluated| evaluated.is_sent() && evaluated.decision != Decision::Allow);
    let groups = denial::by_cause(denied.map(|evaluated| Denial::new(target, evaluated)).collect());
    let mut diagnostics: Vec<_> = groups.iter().map(|group| diagnose(target, group)).collect();
    if let Some(role) = policies.name.as_deref().map(role_name).filter(|_| target.is_of_node) {
        for diagnostic in &mut diagnostics {
            diagnostic.message += &format!(" The pod has no role of its own, so it uses the node role `{role}`.");
        }
    }
    // All that the node role is denied has one cause: the pod lacks a role of its own.
    if target.falls_back_to_node_role() && !diagnostics.is_empty() {
        let first = diagnostics.remove(0);
        let others = diagnostics.into_iter().filter(Diagnostic::is_fault).flat_map(|it| it.requests);
        return vec![first.with_requests(others)];
    }
    diagnostics
}

fn diagnose<'a>(target: &TargetContext<'_, 'a>, group: &[Denial<'_, 'a>]) -> Diagnostic {
    match denial::gravest(group).cause {
        Cause::Action(_) | Cause::Resource | Cause::Condition(_) => missing_permission::diagnostic(target, group),
        Cause::OtherNames(_) => policy_for_other_names::diagnostic(target, group),
        Cause::Deny(_) => {
            resource_policy::diagnostic(target, group).unwrap_or_else(|| explicit_deny::diagnostic(target, group))
        }
        Cause::Guardrail(_) => {
            resource_policy::diagnostic(target, group).unwrap_or_else(|| outside_boundary::diagnostic(target, group))
        }
        Cause::Unknown(_) => undecided_request::diagnostic(target, group),
    }
}

/// The notes, which leave out what the errors and warnings already say.
pub fn advise(target: &TargetContext<'_, '_>) -> Vec<Diagnostic> {
    if !target.evaluation.policies.are_seen() {
        return Vec::new();
    }
    let mut notes = optional_feature::check(target);
    notes.extend(unused_grant::check(target));
    notes.extend(broad_grant::check(target));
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

/// Moves denied requests to the diagnostic in `general` that points at, and can fix, the text that they fail on. That
/// diagnostic then becomes the target's.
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
