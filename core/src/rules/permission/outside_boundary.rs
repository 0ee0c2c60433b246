use super::TargetContext;
use super::conditions::condition_words;
use super::denial::{Denial, actions, gravest};
use super::finding::{Fault, or_turn_off};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::wording::capitalised;

pub static RULE: Rule = Rule {
    name: "outside-boundary",
    summary: "Finds requests that the role's policies allow, and that its permissions boundary or a service control \
              policy does not.",
    why: "A request must be allowed by every layer. Adding it to the role's own policy does nothing.",
    bad: r#"resource "aws_iam_policy" "boundary" {
  name   = "boundary"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "route53:List*", Resource = "*" }] })
}
resource "aws_iam_role" "dns" {
  name                 = "external-dns"
  permissions_boundary = aws_iam_policy.boundary.arn
  managed_policy_arns  = ["arn:aws:iam::aws:policy/AmazonRoute53FullAccess"]
}"#,
    good: r#"resource "aws_iam_policy" "boundary" {
  name   = "boundary"
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "route53:*", Resource = "*" }] })
}
resource "aws_iam_role" "dns" {
  name                 = "external-dns"
  permissions_boundary = aws_iam_policy.boundary.arn
  managed_policy_arns  = ["arn:aws:iam::aws:policy/AmazonRoute53FullAccess"]
}"#,
    controller: "external-dns@0.16.1",
    limits: "It offers no fix: a guardrail is somebody's decision. Each service control policy with an Allow counts \
             as a level of its own, and where another of them allows the request, the finding is a warning.",
};

pub fn diagnostic<'a>(target: &TargetContext<'_, 'a>, group: &[Denial<'_, 'a>]) -> Diagnostic {
    let first = gravest(group);
    let actions = actions(group);
    let layer = first.explanation.layer.words();
    let condition = first.failure().and_then(condition_words);
    let only = condition.map(|words| format!(" unless {}, and {}", words.wanted, words.found)).unwrap_or_default();
    let fault = format!("{} needs {actions}, which {layer} does not allow{only}.", capitalised(&target.who));
    let help = format!(
        "An Allow in the role's own policy does not help. Allow the request in {layer}{}.",
        or_turn_off(target, group)
    );
    Fault::new(&RULE, group, fault, &|_| "does not allow it".into()).diagnostic(target, group).help(help)
}
