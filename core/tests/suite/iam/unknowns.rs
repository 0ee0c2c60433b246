//! Symbols, unknown keys, and what a decision hangs on.

use rolefit_iam::{Context, KeyValue, OtherKeys, Part, Policies, Policy, Request, Truth, like};
use rolefit_syntax::parse_json;
use rolefit_syntax::text::symbol;
use serde_json::json;

use super::*;

/// The text with `§` and `¶` as two symbols.
pub fn symbolic(text: &str) -> String {
    text.replace('§', &symbol::named("first")).replace('¶', &symbol::named("second"))
}

pub fn compiled(policy: &str) -> Policy {
    Policy::compile(&parse_json(&symbolic(policy).into()).documents[0])
}

#[test]
fn a_match_is_true_for_every_value_of_a_symbol_or_false_for_none() {
    let rows = [
        ("role/§", "role/§", Truth::True),
        ("role/*", "role/§-¶", Truth::True),
        ("role/§", "role/¶", Truth::Unknown),
        ("role/§", "role/node", Truth::Unknown),
        ("role/?", "role/§", Truth::Unknown),
        ("role/§", "role/", Truth::False),
        ("role/§", "user/§", Truth::False),
        ("role/§", "role/§-node", Truth::False),
        ("role/node-§", "role/§-main", Truth::False),
        ("a:§:c", "a:b:b:c", Truth::False),
        ("§", "arn:aws:s3:::logs", Truth::Unknown),
    ];
    for (pattern, text, expected) in rows {
        assert_eq!(like(&symbolic(pattern), &symbolic(text)), expected, "{pattern} on {text}");
    }
}

fn tagging() -> Request {
    let keys = vec![("aws:RequestTag/team".into(), KeyValue::One("web".into()))];
    let context = Context { keys, others: OtherKeys::UnknownExcept(["aws:RequestTag/*".into()].into()) };
    Request { action: "ec2:CreateTags".into(), resource: INSTANCE.into(), principal: None, context }
}

#[test]
fn a_key_is_present_absent_or_unknown() {
    let outcome = |effect: &str, key: &str| {
        let tested = json!({ "Effect": effect, "Action": "*", "Resource": "*", "Condition": { "StringEquals": { key: "web" } } });
        let rest = json!({ "Effect": "Allow", "Action": if effect == "Deny" { "*" } else { "s3:*" }, "Resource": "*" });
        Policies { identity: vec![&compiled(&policy(json!([tested, rest])))], ..Policies::default() }.decide(&tagging())
    };
    let keys = ["aws:RequestTag/team", "aws:RequestTag/owner", "aws:SourceVpc", "aws:RequestTag/§"];
    use Decision::*;
    assert_eq!(keys.map(|key| outcome("Allow", key)), [Allow, ImplicitDeny, Unknown, Unknown]);
    assert_eq!(keys.map(|key| outcome("Deny", key)), [ExplicitDeny, Allow, Unknown, Unknown]);
}

#[test]
fn the_closest_statement_is_the_one_that_fails_least() {
    let tagged = json!({ "StringEquals": { "aws:RequestTag/team": "data" } });
    let nearest_first = [
        (json!({ "Action": "ec2:CreateTag", "Resource": "*" }), Part::Action),
        (json!({ "Action": "ec2:CreateTags", "Resource": "arn:aws:ec2:us-east-1:*:instance/*" }), Part::Resource),
        (
            json!({ "Action": "ec2:CreateTags", "Resource": "*", "Condition": tagged }),
            Part::Condition { operator: "StringEquals".into(), key: "aws:RequestTag/team".into() },
        ),
        (json!({ "Action": "ec2:CreateTags", "Resource": "arn:aws:ec2:*:*:volume/*" }), Part::Resource),
        (json!({ "Action": "ec2:RunInstances", "Resource": "*" }), Part::Action),
    ];
    for (nearest, (_, part)) in nearest_first.iter().enumerate() {
        let mut statements: Vec<_> = nearest_first[nearest..].iter().rev().map(|(it, _)| it.clone()).collect();
        statements.iter_mut().for_each(|statement| statement["Effect"] = "Allow".into());
        let policy = compiled(&policy(statements.into()));
        let explanation = Policies { identity: vec![&policy], ..Policies::default() }.explain(&tagging());
        assert!(std::ptr::eq(explanation.statement.unwrap(), policy.statements.last().unwrap()), "row {nearest}");
        assert_eq!(explanation.failures.iter().map(|failure| &failure.part).collect::<Vec<_>>(), [part]);
    }
}
