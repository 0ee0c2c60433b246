//! Rules on the text itself. Readers meet the problems, and these say how much each matters.

pub mod duplicate_key;
pub mod inactive_policy_version;
pub mod moving_policy_url;
pub mod syntax;
pub mod unrecognized_input;

use rolefit_model::{Problem, ProblemKind};

use crate::diagnostic::{Diagnostic, Impact, Rule};

pub const RULES: &[&Rule] = &[
    &syntax::RULE,
    &duplicate_key::RULE,
    &inactive_policy_version::RULE,
    &unrecognized_input::RULE,
    &moving_policy_url::RULE,
];

const SYNTAX_HELP: &str = "Correct the syntax, or give the rendered file if this is a template.";

/// A problem is only a note unless it `matters`: the caller named its file, or a result may depend on it.
pub fn diagnostic(problem: &Problem, matters: bool) -> Diagnostic {
    let (rule, impact) = match problem.kind {
        ProblemKind::Syntax | ProblemKind::Invalid if problem.is_depended_on => (&syntax::RULE, Impact::Failure),
        ProblemKind::Syntax | ProblemKind::Invalid | ProblemKind::Limit | ProblemKind::Misleading => {
            (&syntax::RULE, Impact::Risk)
        }
        ProblemKind::DuplicateKey => (&duplicate_key::RULE, Impact::Risk),
        ProblemKind::InactivePolicyVersion => (&inactive_policy_version::RULE, Impact::Risk),
        ProblemKind::Unrecognized => (&unrecognized_input::RULE, Impact::Risk),
        ProblemKind::MovingPolicyUrl => (&moving_policy_url::RULE, Impact::Risk),
    };
    let Problem { message, labels, help, fix, .. } = problem.clone();
    let help = help.or_else(|| (problem.kind == ProblemKind::Syntax).then(|| SYNTAX_HELP.into()));
    Diagnostic { labels, help, fix, ..rule.diagnostic(if matters { impact } else { Impact::Advice }, message) }
}
