use super::TargetContext;
use super::denial::{Denial, actions, condition_words, gravest};
use crate::diagnostic::{Diagnostic, Impact, Rule};
use crate::rules::wording::{either, quoted};
use rolefit_iam::{Failure, Part};

pub static RULE: Rule = Rule {
    name: "undecided-request",
    summary: "Finds requests whose decision depends on something that the inputs do not show.",
    why: "A condition on the caller's network or on somebody else's tags may hold or not, and so may a name that is only \
          known after deployment. Guessing either way would be a false error or a false pass.",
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
    limits: "It makes the target partial. It is a warning where a condition decides, and a note where only a name is not known.",
};

pub fn diagnostic<'a>(decided: &TargetContext<'_, 'a>, group: &[Denial<'_, 'a>]) -> Diagnostic {
    let failure = gravest(group).failure();
    let is_written =
        |failure: &&Failure| !failure.policy_has.is_empty() || matches!(failure.part, Part::Condition { .. });
    let (hinge, help) = match failure.filter(is_written).map(|failure| (failure, condition_words(failure))) {
        Some((_, Some((wanted, _)))) => {
            (format!("whether {wanted}"), "Confirm that the controller's requests meet the condition, or remove it.")
        }
        Some((failure, None)) => {
            let listed = either(failure.policy_has.iter().take(1).map(|text| text.as_str()));
            let sent = quoted(failure.request_has.iter().map(|text| text.as_str()));
            let help = if failure.part == Part::Resource {
                "Check the output of `terraform show -json`, or the deployed policy. Or give the unknown names with `--set`."
            } else {
                "Check the policy as it is deployed, which has the final text."
            };
            (format!("whether {listed} covers {sent}"), help)
        }
        None => ("a part of a policy that could not be read".to_owned(), "Check the final text of the policy."),
    };
    let fault = format!(
        "Cannot verify that {} is allowed {}: that depends on {hinge}. If it is denied:",
        decided.who,
        actions(group)
    );
    let diagnostic =
        decided.diagnostic(&RULE, group, fault, &|_| "cannot be decided from the inputs".into()).help(help);
    // A name that is only known after deployment is no sign of a fault, while a condition may well shut the request out.
    let is_on_condition = failure.is_some_and(|failure| matches!(failure.part, Part::Condition { .. }));
    if is_on_condition { diagnostic } else { Diagnostic { impact: Impact::Advice, ..diagnostic } }
}
