use rolefit_iam::Part;

use super::TargetContext;
use super::conditions::condition_words;
use super::denial::{Denial, actions, gravest};
use super::finding::Fault;
use crate::diagnostic::{Diagnostic, Impact, Rule};
use crate::rules::wording::quoted;

pub static RULE: Rule = Rule {
    name: "undecided-request",
    summary: "Finds requests whose decision depends on something that the inputs do not show.",
    why: "A condition on the caller's network or on somebody else's tags may hold or not, and so may a name that is \
          only known after deployment. Guessing either way would be a false error or a false pass.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow", "Action": "route53:*", "Resource": "*",
    "Condition": { "StringEquals": { "aws:SourceVpc": "vpc-0a1b2c3d4e5f60718" } }
  }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": "route53:*", "Resource": "*" }
}"#,
    controller: "external-dns@0.16.1",
    limits: "It makes the target partial. It is a warning where a condition decides, and a note where only a name is \
             not known.",
};

pub fn diagnostic<'a>(target: &TargetContext<'_, 'a>, group: &[Denial<'_, 'a>]) -> Diagnostic {
    let first = gravest(group);
    let condition = first.failure().and_then(condition_words);
    // A condition may well shut the request out. A name that is only known after deployment is no sign of a fault.
    let impact = if condition.is_some() { first.impact() } else { Impact::Advice };
    let (unknown, help) = match (condition, first.failure().filter(|failure| !failure.policy_has.is_empty())) {
        (Some(words), _) => (
            format!("whether {}", words.wanted),
            "Confirm that the controller's requests meet the condition, or remove it.",
        ),
        (None, Some(failure)) => {
            let listed = quoted(failure.policy_has.iter().take(1).map(|text| text.as_str()));
            let sent = quoted(failure.request_has.iter().map(|text| text.as_str()));
            let help = if failure.part == Part::Resource {
                "Check the output of `terraform show -json`, or the deployed policy. Or give the unknown names with \
                 `--set`."
            } else {
                "Check the policy as it is deployed, which has the final text."
            };
            (format!("whether {listed} covers {sent}"), help)
        }
        (None, None) => ("a part of a policy that could not be read".into(), "Check the final text of the policy."),
    };
    let who = &target.who;
    let actions = actions(group);
    let message = format!("Cannot verify that {who} is allowed {actions}: that depends on {unknown}. If it is denied:");
    let fault = Fault { rule: &RULE, impact, message, label: &|_| "cannot be decided from the inputs".into() };
    fault.diagnostic(target, group).help(help)
}
