use super::tests;
use crate::diagnostic::{Diagnostic, Rule};
use rolefit_iam::{Operator, Statement, Test};
use rolefit_model::Change;
use rolefit_syntax::Value;

pub static RULE: Rule = Rule {
    name: "literal-wildcard",
    summary: "Finds a `*` under `StringEquals` or a similar operator, where it is a plain character.",
    why: "The test compares with an actual asterisk, so it does not match what its author meant.",
    bad: r#"{ "Version": "2012-10-17", "Statement": { "Effect": "Allow", "Action": "ec2:TerminateInstances", "Resource": "*",
  "Condition": { "StringEquals": { "aws:ResourceTag/team": "*" } } } }"#,
    good: r#"{ "Version": "2012-10-17", "Statement": { "Effect": "Allow", "Action": "ec2:TerminateInstances", "Resource": "*",
  "Condition": { "StringLike": { "aws:ResourceTag/team": "*" } } } }"#,
    controller: "",
    limits: "Where the asterisk is meant, write `${*}`. Trust policies are checked with the service account that they are for.",
};

pub fn check(statement: &Statement, diagnostics: &mut Vec<Diagnostic>) {
    let Some(conditions) = statement.value.get("Condition") else { return };
    for (block, test) in tests(statement) {
        let is_literal = |operator: &Operator| matches!(operator.test, Test::String(mode) if !mode.has_wildcards);
        let has_wildcard =
            |value: &&Value| value.as_str().is_some_and(|text| text.split("${*}").any(|it| it.contains('*')));
        let Some(value) = test.value.items().iter().find(has_wildcard) else { continue };
        if Operator::parse(&block.key).filter(is_literal).is_none() {
            continue;
        }
        let (operator, key) = (&block.key, &test.key);
        let to = operator.replace("EqualsIgnoreCase", "Like").replace("Equals", "Like");
        let message =
            format!("`{operator}` takes the `*` in `{}` as a plain character.", value.as_str().unwrap_or_default());
        let diagnostic = RULE.risk(message).at_value(value, "").help(format!("Test `{key}` with `{to}`."));
        let changes = match conditions.get(&to) {
            Some(other) if other.entry(key).is_some() => {
                diagnostics.push(diagnostic);
                continue;
            }
            None if block.value.entries().len() == 1 => {
                vec![Change::RenameKey { map: conditions.clone(), key: operator.clone(), to: to.as_str().into() }]
            }
            _ => vec![
                match block.value.entries() {
                    [_] => Change::Remove { map: conditions.clone(), key: operator.clone() },
                    _ => Change::Remove { map: block.value.clone(), key: key.clone() },
                },
                Change::Insert {
                    map: conditions.clone(),
                    path: vec![to.as_str().into(), key.clone()],
                    value: test.value.clone(),
                },
            ],
        };
        diagnostics.push(diagnostic.fix(format!("Use `{to}`"), changes));
    }
}
