use rolefit_types::Severity;

use crate::finding::{Finding, Rule};
use rolefit_model::{Gap, Role};
use rolefit_syntax::text::Span;

pub static RULE: Rule = Rule {
    name: "unread-input",
    summary: "Names what the inputs refer to and rolefit could not read: a remote module, a policy, a file or a function.",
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
    limits: "It is a warning where it keeps a controller's permissions from being checked at all or the role's only policy is not seen \
             to be attached, and a note otherwise.",
};

pub const FEWER_AT_ONCE: &str = "Check the manifests in parts, each with the role's policies.";

pub fn too_many(who: &str) -> Finding {
    let limits = "100 node classes, stores or issuers, or 500 names for one request, which are rolefit's limits";
    RULE.warning(format!("The inputs give {who} more than {limits}. The rest were not checked.")).help(FEWER_AT_ONCE)
}

pub const ADD_ATTACHMENT: &str = "Attach the policy to the role, or add the file that does.";

pub fn unattached(role: &Role, policy: Span) -> Finding {
    let message = format!(
        "Nothing in the inputs attaches this policy to the role `{}`, which has no other. It was checked as if it were attached.",
        role.name()
    );
    RULE.warning(message).at(policy, "").at(role.name.span, "the role").help(ADD_ATTACHMENT)
}

pub fn finding(gap: &Gap, severity: Severity) -> Finding {
    RULE.finding(severity, format!("rolefit could not read {}.", gap.what)).at(gap.span, "").help(&gap.instead)
}
