use rolefit_iam::{Operator, Statement, Test};
use rolefit_model::Change;
use rolefit_syntax::{Entry, Value};

use super::condition_entries;
use crate::diagnostic::{Diagnostic, Rule};

pub static RULE: Rule = Rule {
    name: "literal-wildcard",
    summary: "Finds a `*` under `StringEquals` or a similar operator, where it is a plain character.",
    why: "The test compares with an actual asterisk, so it does not match what its author meant.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "ec2:TerminateInstances",
    "Resource": "*",
    "Condition": { "StringEquals": { "aws:ResourceTag/team": "*" } }
  }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": "ec2:TerminateInstances",
    "Resource": "*",
    "Condition": { "StringLike": { "aws:ResourceTag/team": "*" } }
  }
}"#,
    controller: "",
    limits: "Where the asterisk is meant, write `${*}`. Trust policies are checked with the service account that \
             they are for.",
};

pub fn check(statement: &Statement, diagnostics: &mut Vec<Diagnostic>) {
    let Some(conditions) = statement.value.get("Condition") else { return };
    let is_literal = |operator: Operator| matches!(operator.test, Test::String(mode) if !mode.has_wildcards);
    let has_wildcard = |value: &&Value| value.str().split("${*}").any(|part| part.contains('*'));
    for (block, test) in condition_entries(statement) {
        let Some(value) = test.value.items().iter().find(has_wildcard) else { continue };
        if !Operator::parse(&block.key).is_some_and(is_literal) {
            continue;
        }
        let like = like_operator(&block.key);
        let diagnostic = RULE
            .risk(format!("`{}` takes the `*` in `{}` as a plain character.", block.key, value.str()))
            .at_value(value, "")
            .help(format!("Test `{}` with `{like}`.", test.key));
        diagnostics.push(diagnostic.fix(format!("Use `{like}`"), move_test(conditions, block, test, &like)));
    }
}

/// The operator that is like this one, and that takes wildcards.
pub fn like_operator(operator: &str) -> String {
    operator.replace("EqualsIgnoreCase", "Like").replace("Equals", "Like")
}

/// The changes that move a test to the operator `to`. None if that operator tests the same key already.
fn move_test(conditions: &Value, block: &Entry, test: &Entry, to: &str) -> Vec<Change> {
    let is_alone = block.value.entries().len() == 1;
    match conditions.get(to) {
        Some(other) if other.entry(&test.key).is_some() => Vec::new(),
        None if is_alone => vec![Change::RenameKey { map: conditions.clone(), key: block.key.clone(), to: to.into() }],
        _ => {
            let (map, key) = if is_alone { (conditions, &block.key) } else { (&block.value, &test.key) };
            let path = vec![to.into(), test.key.clone()];
            vec![
                Change::Remove { map: map.clone(), key: key.clone() },
                Change::Insert { map: conditions.clone(), path, value: test.value.clone() },
            ]
        }
    }
}
