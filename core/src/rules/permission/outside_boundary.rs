use super::TargetContext;
use super::denial::{Denial, actions, condition_words, gravest};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::wording::{capitalised, distinct};

pub static RULE: Rule = Rule {
    name: "outside-boundary",
    summary: "Finds requests that the role's policies allow, and that its permissions boundary or a service control policy does not.",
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
    limits: "It offers no fix: a guardrail is somebody's decision. Each service control policy with an Allow counts as a \
             level of its own, and where another of them allows the request, the finding is a warning.",
};

pub fn diagnostic<'a>(decided: &TargetContext<'_, 'a>, group: &[Denial<'_, 'a>]) -> Diagnostic {
    let (first, actions) = (gravest(group), actions(group));
    let layer = first.explanation.layer.words();
    let condition = first.failure().and_then(condition_words);
    let only = condition.map(|(wanted, found)| format!(" unless {wanted}, and {found}")).unwrap_or_default();
    let fault = format!("{} needs {actions}, which {layer} does not allow{only}.", capitalised(&decided.who));
    let help = format!(
        "An Allow in the role's own policy does not help. Allow the request in {layer}{}.",
        decided.switch_off(group)
    );
    decided.diagnostic(&RULE, group, fault, &|_| "does not allow it".into()).help(help)
}

impl<'a> TargetContext<'_, 'a> {
    /// The way round a guardrail, where one feature sends all of the requests.
    pub(super) fn switch_off(&self, group: &[Denial<'_, 'a>]) -> String {
        let features = distinct(group.iter().map(|denial| denial.evaluated.feature().unwrap_or_default()));
        let known = &self.installation.controller.facts().features;
        let Some(feature) = known.iter().find(|feature| features == [feature.id.as_str()]) else {
            return String::new();
        };
        let setting = feature.setting.as_ref().map(|setting| format!(" ({setting})")).unwrap_or_default();
        format!(", or turn off the feature `{}`: {}{setting}", feature.id, feature.title)
    }
}
