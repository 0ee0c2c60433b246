use super::Decided;
use crate::finding::{Finding, Rule};
use crate::rules::wording::{open_arn, quoted};
use crate::target::Planned;
use rolefit_iam::{Statement, Truth};

pub static RULE: Rule = Rule {
    name: "broad-grant",
    summary: "Notes writes, `iam:PassRole` above all, that are allowed on every resource where a scoped grant would do.",
    why: "With `iam:PassRole` on `*`, whoever holds the controller's token can launch an instance under any role of the account.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": "s3:*", "Resource": "*" }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": "s3:*", "Resource": ["arn:aws:s3:::backups", "arn:aws:s3:::backups/*"] }
}"#,
    controller: "velero@1.13.2",
    limits: "A statement with any condition counts as scoped, except for `iam:PassRole`. AWS's managed policies are left alone.",
};

pub fn check(decided: &Decided<'_, '_>) -> Vec<Finding> {
    let finding = |statement: &Statement| {
        let everything = statement.resources.iter().find(|resource| **resource == "*" && !statement.is_not_resource)?;
        let is_broad = |planned: &&Planned<'_>| {
            let action = planned.need.action.as_str();
            (statement.conditions.is_empty() || action == "iam:PassRole")
                && planned.request.resource != "*"
                && statement.matches_action(action) == Truth::True
                && rolefit_iam::aws::action(action).is_some_and(|action| action.is_write)
                && is_narrower(decided, planned)
        };
        let broad: Vec<_> = decided.plan.requests.iter().filter(is_broad).collect();
        let first = broad.iter().find(|planned| planned.need.action == "iam:PassRole").or(broad.first())?;
        let actions = quoted(std::iter::once(first).chain(&broad).map(|planned| planned.need.action.as_str()));
        let message =
            format!("The policy allows {actions} on every resource, which is more than {} needs.", decided.who);
        let (action, resource) = (&first.need.action, open_arn(&decided.plan.grant(first).resource));
        let help = format!(
            "`{action}` is needed only on `{resource}`. `rolefit policy` prints a policy with each grant scoped."
        );
        Some(RULE.info(message).at(everything.span().unwrap_or(statement.value.span), "every resource").help(help))
    };
    decided.own_grants().filter_map(finding).collect()
}

/// Whether a name or a tag could tie the grant to the controller's own resources.
fn is_narrower<'a>(decided: &Decided<'_, 'a>, planned: &Planned<'a>) -> bool {
    let grant = decided.plan.grant(planned);
    !grant.conditions.is_empty() || !grant.resource.ends_with("/*") || planned.need.action.starts_with("s3:")
}
