use rolefit_iam::{Set, Statement, Test, aws};

use crate::diagnostic::{Diagnostic, Impact, Rule};

pub static RULE: Rule = Rule {
    name: "set-operator",
    summary: "Finds a key with many values that lacks `ForAllValues` or `ForAnyValue`, and `ForAllValues` on a key \
              with one.",
    why: "AWS does not say how a plain operator treats a list. `ForAllValues` also holds when the key is absent, so it \
          allows more than it seems to.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "ec2:CreateTags",
    "Resource": "*",
    "Condition": { "StringEquals": { "aws:TagKeys": ["team", "Name"] } }
  }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "ec2:CreateTags",
    "Resource": "*",
    "Condition": { "ForAllValues:StringEquals": { "aws:TagKeys": ["team", "Name"] } }
  }
}"#,
    controller: "",
    limits: "Only keys that rolefit's data describes are checked.",
};

pub fn check(statement: &Statement, diagnostics: &mut Vec<Diagnostic>) {
    for condition in &statement.conditions {
        let Some(meaning) = condition.meaning.filter(|meaning| meaning.test != Test::Null) else { continue };
        let operator = &condition.operator;
        let key = &condition.key;
        let diagnostic = match (aws::is_multivalued(key), meaning.set) {
            // AWS's own policies test some services' lists with a plain operator.
            (Some(true), None) => RULE
                .diagnostic(
                    if key.starts_with("aws:") { Impact::Risk } else { Impact::Advice },
                    format!("`{key}` has many values, and AWS does not say what plain `{operator}` makes of them."),
                )
                .help(format!(
                    "Use `ForAllValues:{operator}` if each must pass, or `ForAnyValue:{operator}` if one is enough."
                )),
            (Some(false), Some(Set::All)) if statement.allows => RULE
                .advice(format!("`{key}` has one value, and `{operator}` also holds for requests that lack it."))
                .help("Leave out `ForAllValues:`, unless that is meant."),
            _ => continue,
        };
        diagnostics.push(diagnostic.at(condition.span, ""));
    }
}
