use rolefit_iam::Layer;

use super::TargetContext;
use super::conditions::condition_words;
use super::denial::{Denial, actions, gravest};
use super::finding::{Fault, or_turn_off};
use crate::diagnostic::{Diagnostic, Rule};

pub static RULE: Rule = Rule {
    name: "explicit-deny",
    summary: "Finds a Deny, in the role's policies, its boundary or a service control policy, that hits a request.",
    why: "A Deny wins over every Allow, so adding permissions does nothing. It is often a guardrail written with other \
          calls in mind, such as a list of regions that leaves out the one where AWS serves prices or IAM.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": [
    { "Effect": "Allow", "Action": "route53:*", "Resource": "*" },
    {
      "Effect": "Deny", "Action": "*", "Resource": "*",
      "Condition": { "StringNotEquals": { "aws:RequestedRegion": "eu-west-1" } }
    }
  ]
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": [
    { "Effect": "Allow", "Action": "route53:*", "Resource": "*" },
    {
      "Effect": "Deny", "NotAction": "route53:*", "Resource": "*",
      "Condition": { "StringNotEquals": { "aws:RequestedRegion": "eu-west-1" } }
    }
  ]
}"#,
    controller: "external-dns@0.16.1",
    limits: "It offers no fix: a Deny is somebody's decision. Service control policies are seen only if they are \
             given.",
};

pub fn diagnostic<'a>(target: &TargetContext<'_, 'a>, group: &[Denial<'_, 'a>]) -> Diagnostic {
    let first = gravest(group);
    let conditions = first.explanation.failures.iter().filter_map(condition_words);
    let because: Vec<_> = conditions.map(|words| format!("{} ({})", words.wanted, words.found)).collect();
    let because = if because.is_empty() { String::new() } else { format!(", because {}", because.join(" and ")) };
    let place = first.explanation.layer.words();
    let fault = format!("A Deny in {place} stops {} for {}{because}.", actions(group), target.who);
    let owner = if first.explanation.layer == Layer::Identity { "Exempt" } else { "Ask its owner to exempt" };
    let help =
        format!("No Allow overrides a Deny. {owner} the request or the role from it{}.", or_turn_off(target, group));
    Fault::new(&RULE, group, fault, &|_| "this Deny applies".into()).diagnostic(target, group).help(help)
}
