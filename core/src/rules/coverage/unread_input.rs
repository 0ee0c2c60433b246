use rolefit_model::Gap;

use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::wording::capitalised;

pub static RULE: Rule = Rule {
    name: "unread-input",
    summary: "Names what the inputs refer to and rolefit could not read: a remote module, a policy, a file or a \
              function.",
    why: "It may grant or deny what rolefit reports on, so the result is partial.",
    bad: r#"resource "aws_iam_role" "dns" {
  name                = "external-dns"
  managed_policy_arns = ["arn:aws:iam::aws:policy/AmazonRoute53FullAccess", "arn:aws:iam::111122223333:policy/guardrails"]
}"#,
    good: r#"resource "aws_iam_role" "dns" {
  name                = "external-dns"
  managed_policy_arns = ["arn:aws:iam::aws:policy/AmazonRoute53FullAccess"]
}"#,
    controller: "external-dns@0.16.1",
    limits: "It is a note. A denial that it may undo is a warning, and a controller whose role it may change is \
             `partial`.",
};

pub const FEWER_AT_ONCE: &str = "Check the manifests in parts, each with the role's policies.";

pub fn too_many(who: &str) -> Diagnostic {
    let who = capitalised(who);
    let message =
        format!("{who} sends one request for more resources than rolefit's limit. The rest were not checked.");
    RULE.advice(message).help(FEWER_AT_ONCE)
}

pub fn diagnostic(gap: &Gap) -> Diagnostic {
    RULE.advice(format!("rolefit could not read {}.", gap.what)).about(&gap.what).at(gap.span, "").help(&gap.instead)
}
