use rolefit_iam::{Truth, like};
use rolefit_syntax::text::{Text, has_wildcard, is_same_name};

use super::TargetContext;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::wording::quoted;

pub static RULE: Rule = Rule {
    name: "unused-grant",
    summary: "Notes the actions that a policy grants and that the release never sends, whatever its settings.",
    why: "Grants outlive the code that needed them, and each is access that a stolen token would have.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": ["route53:List*", "route53:Change*", "route53:DeleteHostedZone"],
    "Resource": "*"
  }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": ["route53:List*", "route53:Change*"], "Resource": "*" }
}"#,
    controller: "external-dns@0.16.1",
    limits: "Another release, or another workload with the same role, may need them. AWS's managed policies are left \
             alone.",
};

/// A policy that was written for another workload may have hundreds of unused actions.
const MOST_LABELS: usize = 20;

pub fn check(target: &TargetContext<'_, '_>) -> Option<Diagnostic> {
    let is_used = |granted: &&Text| {
        let pattern = has_wildcard(granted).then(|| granted.to_ascii_lowercase());
        let covers = |action: &str| match &pattern {
            Some(pattern) => like(pattern, &action.to_ascii_lowercase()) != Truth::False,
            None => is_same_name(granted, action),
        };
        // The chain of roles is not among the catalog's requests.
        granted.has_symbol()
            || granted.starts_with("sts:")
            || target.evaluation.requests.iter().any(|evaluated| covers(&evaluated.need.action))
    };
    let unused: Vec<_> =
        target.own_grants().flat_map(|statement| &statement.actions).filter(|action| !is_used(action)).collect();
    if unused.is_empty() {
        return None;
    }
    let actions = quoted(unused.iter().map(|action| action.as_str()));
    let mut diagnostic = RULE.advice(format!("The policy grants {actions}, which {} never sends.", target.who));
    for action in unused.iter().take(MOST_LABELS) {
        diagnostic = diagnostic.at(action.span(), "never sent");
    }
    Some(diagnostic.help("Remove them, unless another release or another workload needs them."))
}
