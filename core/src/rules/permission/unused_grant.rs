use super::TargetContext;
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::wording::quoted;
use rolefit_iam::{Statement, Truth, like};
use rolefit_syntax::text::{Text, has_wildcard, is_same_name};

pub static RULE: Rule = Rule {
    name: "unused-grant",
    summary: "Notes the actions that a policy grants and that the release never sends, whatever its settings.",
    why: "Grants outlive the code that needed them, and each is access that a stolen token would have.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": ["route53:List*", "route53:Change*", "route53:DeleteHostedZone"], "Resource": "*" }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": ["route53:List*", "route53:Change*"], "Resource": "*" }
}"#,
    controller: "external-dns@0.16.1",
    limits: "Another release, or another workload with the same role, may need them. AWS's managed policies are left alone.",
};

pub fn check(decided: &TargetContext<'_, '_>) -> Option<Diagnostic> {
    let is_used = |granted: &&Text| {
        let pattern = has_wildcard(granted).then(|| granted.to_ascii_lowercase());
        let covers = |action: &str| match &pattern {
            Some(pattern) => like(pattern, &action.to_ascii_lowercase()) != Truth::False,
            None => is_same_name(granted, action),
        };
        // The chain of roles is not among the catalog's requests.
        granted.has_symbol()
            || granted.starts_with("sts:")
            || decided.evaluation.requests.iter().any(|evaluated| covers(&evaluated.need.action))
    };
    let unused: Vec<_> =
        decided.own_grants().flat_map(|statement| &statement.actions).filter(|action| !is_used(action)).collect();
    let actions = quoted(unused.iter().map(|action| action.as_str()));
    let diagnostic = (!unused.is_empty())
        .then(|| RULE.advice(format!("The policy grants {actions}, which {} never sends.", decided.who)))?;
    let diagnostic = unused
        .iter()
        .take(20)
        .fold(diagnostic, |diagnostic, action| diagnostic.at(action.span().unwrap_or_default(), "never sent"));
    Some(diagnostic.help("Remove them, unless another release or another workload needs them."))
}

impl TargetContext<'_, '_> {
    /// The user's own statements that allow listed actions.
    pub(super) fn own_grants(&self) -> impl Iterator<Item = &Statement> {
        let own = self.evaluation.policies.identity.iter().filter(|attached| attached.upstream_name.is_none());
        own.flat_map(|attached| &attached.document.compiled.statements)
            .filter(|statement| statement.allows && !statement.is_not_action)
    }
}
