use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use rolefit_iam::{Context, KeyValue, OtherKeys, Policies, Request};
use serde_json::{Value, json};

use super::generated::{Vocabulary, Words, request, statement, statements};
use super::unknowns::{compiled, symbolic};
use super::*;
use crate::support::for_all;

const KEYS: Words = &["aws:RequestTag/a", "aws:RequestTag/§", "aws:TagKeys", "aws:SourceVpc"];
/// `§` and `¶` are plain characters to `compile`, and symbols where a test says so.
const WRITTEN: Vocabulary = Vocabulary {
    actions: &["*", "s3:*", "s3:Get*", "s3:GetObject", "s3:PutObject", "sqs:*"],
    resources: &[
        "*",
        "arn:aws:s3:::*",
        "arn:aws:s3:::a*",
        "arn:aws:s3:::§/*",
        "arn:aws:s3:::?/¶",
        "arn:aws:s3:::a§",
        "arn:aws:s3:::*§*b",
    ],
    keys: KEYS,
    values: &["a", "A", "ab", "a*", "?", "*b", "§", "§b", "a¶", "§¶", "${aws:RequestTag/a}"],
};
const SENT: Vocabulary = Vocabulary {
    actions: &["s3:GetObject", "s3:PutObject"],
    resources: &["arn:aws:s3:::a/b", "arn:aws:s3:::ab", "arn:aws:s3:::§/¶", "arn:aws:s3:::§a", "arn:aws:s3:::¶"],
    keys: &["aws:RequestTag/a", "aws:RequestTag/§", "aws:TagKeys"],
    values: &["a", "ab", "b", "§", "¶", "a§"],
};

fn decision(statements: &[Value], (action, resource, context): &(&str, &str, Value)) -> Decision {
    decide(&identity(policy(json!(statements))), action, resource, context.clone())
}

fn with_effect(mut statement: Value, effect: &str) -> Value {
    statement["Effect"] = effect.into();
    statement
}

#[test]
fn an_added_allow_never_takes_access_away() {
    let access = |decision| [Decision::Unknown, Decision::Allow].iter().position(|it| *it == decision);
    for_all(400, (statements(&WRITTEN), statement(&WRITTEN), request(&SENT)), |(mut statements, added, request)| {
        let before = decision(&statements, &request);
        statements.push(with_effect(added, "Allow"));
        prop_assert!(access(decision(&statements, &request)) >= access(before));
        Ok(())
    });
}

#[test]
fn a_deny_that_applies_always_wins() {
    let applied = Cell::new(0);
    for_all(400, (statements(&WRITTEN), statement(&WRITTEN), request(&SENT)), |(mut statements, added, request)| {
        if decision(&[with_effect(added.clone(), "Allow")], &request) == Decision::Allow {
            applied.set(applied.get() + 1);
            statements.insert(statements.len() / 2, with_effect(added, "Deny"));
            prop_assert_eq!(decision(&statements, &request), Decision::ExplicitDeny);
        }
        Ok(())
    });
    assert!(applied.get() > 40, "only {} cases tried anything", applied.get());
}

/// JSON with every list and every map backwards.
fn backwards(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().rev().map(backwards).collect::<Vec<_>>().join(",")),
        Value::Object(entries) => {
            let entries = entries.iter().rev().map(|(key, value)| format!("{}:{}", json!(key), backwards(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(","))
        }
        _ => value.to_string(),
    }
}

#[test]
fn the_order_of_statements_and_keys_and_their_split_into_policies_do_not_matter() {
    for_all(400, (statements(&WRITTEN), request(&SENT)), |(statements, request)| {
        let document = |statements| backwards(&json!({ "Version": "2012-10-17", "Statement": statements }));
        for policies in [vec![document(json!(statements))], statements.iter().rev().cloned().map(document).collect()] {
            let call = CompileCall { identity: policies, ..CompileCall::default() };
            prop_assert_eq!(decide(&call, request.0, request.1, request.2.clone()), decision(&statements, &request));
        }
        Ok(())
    });
}

#[test]
fn a_definite_decision_holds_for_every_value_of_the_unknowns() {
    const VALUES: Words = &["a", "b", "ab", "ba", "a/b", "abab"];
    let worlds = proptest::collection::vec((select(VALUES), select(VALUES), proptest::option::of(select(VALUES))), 8);
    let definite = Cell::new(0);
    for_all(
        500,
        (statements(&WRITTEN), request(&SENT), worlds),
        |(statements, (action, resource, context), worlds)| {
            let decide = |fill: &dyn Fn(&str) -> String, vpc: Option<&str>, others| {
                let text = |value: &Value| fill(value.as_str().unwrap()).into();
                let key = |(key, value): (&String, &Value)| match value.as_array() {
                    Some(values) => (fill(key).into(), KeyValue::Many(values.iter().map(text).collect())),
                    None => (fill(key).into(), KeyValue::One(text(value))),
                };
                let vpc = vpc.map(|vpc| ("aws:SourceVpc".into(), KeyValue::One(vpc.into())));
                let context =
                    Context { keys: context.as_object().unwrap().iter().map(key).chain(vpc).collect(), others };
                let request =
                    Request { action: action.into(), resource: fill(resource).into(), principal: None, context };
                Policies { identity: vec![&compiled(&fill(&policy(json!(statements))))], ..Policies::default() }
                    .decide(&request)
            };
            let general = decide(
                &symbolic,
                None,
                OtherKeys::UnknownExcept(["aws:RequestTag/*".into(), "aws:TagKeys".into()].into()),
            );
            definite.set(definite.get() + usize::from(general != Decision::Unknown));
            for (first, second, vpc) in worlds.into_iter().filter(|_| general != Decision::Unknown) {
                // A request cannot have one tag twice.
                if first == "a" && context.get("aws:RequestTag/a").and(context.get("aws:RequestTag/§")).is_some() {
                    continue;
                }
                let particular = decide(&|text| text.replace('§', first).replace('¶', second), vpc, OtherKeys::Absent);
                let holds =
                    particular == general || (general, particular) == (Decision::ImplicitDeny, Decision::ExplicitDeny);
                prop_assert!(holds, "{general:?} in general, {particular:?} for {first}, {second} and {vpc:?}");
            }
            Ok(())
        },
    );
    assert!(definite.get() > 150, "only {} cases tried anything", definite.get());
}
