//! Rules on the text itself. Readers meet the problems, and these say how severe each is.

pub mod duplicate_key;
pub mod inactive_policy_version;
pub mod moving_policy_url;
pub mod syntax;
pub mod unrecognized_input;

use rolefit_model::{Problem, ProblemKind};
use rolefit_types::Severity;

use crate::finding::{Finding, Rule};

pub const RULES: &[&Rule] = &[
    &syntax::RULE,
    &duplicate_key::RULE,
    &inactive_policy_version::RULE,
    &unrecognized_input::RULE,
    &moving_policy_url::RULE,
];

pub fn finding(problem: &Problem) -> Finding {
    let (rule, severity) = match problem.kind {
        ProblemKind::Syntax | ProblemKind::Invalid | ProblemKind::Limit if problem.is_depended_on => {
            (&syntax::RULE, Severity::Error)
        }
        ProblemKind::Syntax | ProblemKind::Invalid | ProblemKind::Limit | ProblemKind::Misleading => {
            (&syntax::RULE, Severity::Warning)
        }
        ProblemKind::DuplicateKey => (&duplicate_key::RULE, Severity::Warning),
        ProblemKind::InactivePolicyVersion => (&inactive_policy_version::RULE, Severity::Warning),
        ProblemKind::Unrecognized => (&unrecognized_input::RULE, Severity::Warning),
        ProblemKind::MovingPolicyUrl => (&moving_policy_url::RULE, Severity::Warning),
    };
    let Problem { message, labels, help, fix, .. } = problem.clone();
    Finding { labels, help, fix, ..rule.finding(severity, message) }
}
