use rolefit_iam::{Statement, Truth};
use rolefit_model::Grant;

use super::TargetContext;
use crate::diagnostic::{Diagnostic, Rule};
use crate::evaluate::EvaluatedRequest;
use crate::rules::wording::{open_arn, quoted};

pub static RULE: Rule = Rule {
    name: "broad-grant",
    summary: "Notes writes, `iam:PassRole` above all, that are allowed on every resource where a scoped grant would \
              do.",
    why: "With `iam:PassRole` on `*`, whoever holds the controller's token can launch an instance under any role of \
          the account.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": "s3:*", "Resource": "*" }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "s3:*",
    "Resource": ["arn:aws:s3:::backups", "arn:aws:s3:::backups/*"]
  }
}"#,
    controller: "velero@1.13.2",
    limits: "A statement with any condition counts as scoped, except for `iam:PassRole`. AWS's managed policies are \
             left alone.",
};

pub fn check(target: &TargetContext<'_, '_>) -> Vec<Diagnostic> {
    let diagnostic = |statement: &Statement| {
        let everything = statement.resources.iter().find(|resource| **resource == "*" && !statement.is_not_resource)?;
        let is_broad = |evaluated: &&EvaluatedRequest<'_>| {
            let action = evaluated.need.action.as_str();
            (statement.conditions.is_empty() || action == "iam:PassRole")
                && evaluated.request.resource != "*"
                && statement.matches_action(action) == Truth::True
                && rolefit_iam::aws::action(action).is_some_and(|action| action.is_write)
                && is_narrower(target, evaluated)
        };
        let broad: Vec<_> = target.evaluation.requests.iter().filter(is_broad).collect();
        let first = broad.iter().find(|evaluated| evaluated.need.action == "iam:PassRole").or(broad.first())?;
        let actions = quoted(std::iter::once(first).chain(&broad).map(|evaluated| evaluated.need.action.as_str()));
        let message =
            format!("The policy allows {actions} on every resource, which is more than {} needs.", target.who);
        let help = format!(
            "`{}` is needed only {}. `rolefit policy` prints a policy with each grant scoped.",
            first.need.action,
            scope(&target.evaluation.grant(first))
        );
        Some(RULE.advice(message).at(everything.span().unwrap_or(statement.value.span), "every resource").help(help))
    };
    target.own_grants().filter_map(diagnostic).collect()
}

/// Whether a name or a tag could tie the grant to the controller's own resources.
fn is_narrower<'a>(target: &TargetContext<'_, 'a>, evaluated: &EvaluatedRequest<'a>) -> bool {
    let grant = target.evaluation.grant(evaluated);
    let is_named = !grant.resource.ends_with("/*") || evaluated.need.action.starts_with("s3:");
    !grant.conditions.is_empty() || (grant.resource != "*" && is_named)
}

/// Such as "on `arn`, with a condition on `key`".
fn scope(grant: &Grant) -> String {
    let resource = open_arn(&grant.resource);
    let keys = quoted(grant.conditions.iter().map(|condition| condition.key.as_str()));
    match (resource.as_str(), keys.as_str()) {
        (_, "") => format!("on `{resource}`"),
        ("*", _) => format!("with a condition on {keys}"),
        _ => format!("on `{resource}`, with a condition on {keys}"),
    }
}
