//! A resource's policy beside the caller's.

use rolefit_core::Compiled;
use rolefit_core::types::{CompileCall, DecideCall, Decision};
use rolefit_iam::{Access, Layer, Policies, Principal, Request};
use rolefit_syntax::text::symbol;
use serde_json::{Value, json};

use super::unknowns::compiled;

const ROLE: &str = "arn:aws:iam::111122223333:role/team/app";
const SESSION: &str = "arn:aws:sts::111122223333:assumed-role/app/pod";
const ROOT: &str = "arn:aws:iam::111122223333:root";
const QUEUE: (&str, &str) = ("sqs:SendMessage", "arn:aws:sqs:eu-west-1:111122223333:jobs");
const FOREIGN_QUEUE: (&str, &str) = ("sqs:SendMessage", "arn:aws:sqs:eu-west-1:444455556666:jobs");
const KEY: (&str, &str) = ("kms:Decrypt", "arn:aws:kms:eu-west-1:111122223333:key/1");
const FOREIGN_KEY: (&str, &str) = ("kms:Decrypt", "arn:aws:kms:eu-west-1:444455556666:key/1");

const ALLOW: Decision = Decision::Allow;
const LACKS: Decision = Decision::ImplicitDeny;
const DENY: Decision = Decision::ExplicitDeny;

fn document(statement: Value) -> Value {
    json!({ "Version": "2012-10-17", "Statement": statement })
}

fn allowing(action: &str) -> Value {
    document(json!({ "Effect": "Allow", "Action": action, "Resource": "*" }))
}

fn naming(effect: &str, principal: Value) -> Value {
    json!({ "Effect": effect, "Principal": principal, "Action": "*", "Resource": "*" })
}

/// `own` has a letter for each of the caller's policies: `i` allows all, and `b`, `s` and `o` are a boundary, a session
/// policy and an SCP that allow something else.
fn decide(caller: &str, own: &str, statements: Value, (action, resource): (&str, &str)) -> (Decision, Layer) {
    let (all, other, theirs) = (
        compiled(&allowing("*").to_string()),
        compiled(&allowing("ec2:*").to_string()),
        compiled(&document(statements.clone()).to_string()),
    );
    let with = |letter, policy| Vec::from_iter(own.contains(letter).then_some(policy));
    let resource_policies = Vec::from_iter((!statements.is_null()).then_some(&theirs));
    let policies = Policies {
        identity: with('i', &all),
        boundary: with('b', &other),
        session: with('s', &other),
        scps: Vec::from_iter(own.contains('o').then(|| vec![&other])),
        resource: Some(Access::new(Principal::parse(caller).unwrap(), resource_policies)),
        ..Policies::default()
    };
    let request = Request { action: action.into(), resource: resource.into(), ..Request::default() };
    let explanation = policies.explain(&request);
    assert_eq!(explanation.decision, policies.decide(&request));
    (explanation.decision, explanation.layer)
}

#[test]
fn what_else_must_allow_depends_on_whom_the_resource_names() {
    use Layer::*;
    let rows = [
        (ROOT, "", QUEUE, (LACKS, Identity)),
        (ROOT, "i", QUEUE, (ALLOW, Identity)),
        (ROLE, "", QUEUE, (ALLOW, Resource)),
        (ROLE, "b", QUEUE, (LACKS, Boundary)),
        (ROLE, "s", QUEUE, (LACKS, Session)),
        (SESSION, "bs", QUEUE, (ALLOW, Resource)),
        (SESSION, "o", QUEUE, (LACKS, Scp)),
        ("*", "b", QUEUE, (ALLOW, Resource)),
        ("arn:aws:iam::111122223333:role/other", "i", QUEUE, (ALLOW, Identity)),
        // Across accounts both sides must allow.
        (ROLE, "", FOREIGN_QUEUE, (LACKS, Identity)),
        (SESSION, "ib", FOREIGN_QUEUE, (LACKS, Boundary)),
        ("111122223333", "i", FOREIGN_QUEUE, (ALLOW, Resource)),
        ("444455556666", "i", FOREIGN_QUEUE, (LACKS, Resource)),
        // A key's policy must allow or delegate.
        ("arn:aws:iam::111122223333:role/other", "i", KEY, (LACKS, Resource)),
        (ROOT, "", KEY, (LACKS, Identity)),
        (ROOT, "i", KEY, (ALLOW, Resource)),
        (ROLE, "", KEY, (ALLOW, Resource)),
        (ROLE, "", FOREIGN_KEY, (LACKS, Identity)),
    ];
    for (named, own, request, expected) in rows {
        assert_eq!(
            decide(SESSION, own, naming("Allow", json!({ "AWS": named })), request),
            expected,
            "{named} {own} {request:?}"
        );
    }
}

#[test]
fn a_resource_without_a_policy_serves_its_own_account_only() {
    for (request, own, expected) in [
        (KEY, "i", ALLOW),
        (KEY, "", LACKS),
        (FOREIGN_KEY, "i", LACKS),
        (QUEUE, "i", ALLOW),
        (FOREIGN_QUEUE, "i", LACKS),
    ] {
        assert_eq!(decide(ROLE, own, Value::Null, request).0, expected, "{request:?} {own}");
    }
    assert_eq!(decide(ROLE, "i", Value::Null, FOREIGN_KEY).1, Layer::Resource);
}

#[test]
fn only_kms_ignores_a_statement_without_a_resource() {
    let bare = json!({ "Effect": "Allow", "Principal": { "AWS": ROLE }, "Action": "*" });
    assert_eq!(decide(ROLE, "i", bare.clone(), KEY).0, LACKS);
    assert_eq!(
        decide(ROLE, "", bare, ("ecr:BatchGetImage", "arn:aws:ecr:eu-west-1:111122223333:repository/web")).0,
        ALLOW
    );
}

#[test]
fn services_and_anonymous_callers_have_no_policies_of_their_own() {
    let events = "events.amazonaws.com";
    assert_eq!(decide(events, "o", naming("Allow", json!({ "Service": events })), QUEUE).0, ALLOW);
    assert_eq!(
        decide(events, "i", naming("Allow", json!({ "Service": "sns.amazonaws.com" })), QUEUE),
        (LACKS, Layer::Resource)
    );
    assert_eq!(decide(events, "i", naming("Allow", json!({ "AWS": ROOT })), KEY).0, LACKS);
    assert_eq!(decide(events, "i", Value::Null, KEY), (LACKS, Layer::Resource));
    assert_eq!(decide("anonymous", "", naming("Allow", json!("*")), QUEUE).0, ALLOW);
    assert_eq!(decide("anonymous", "i", naming("Allow", json!({ "AWS": ROOT })), QUEUE).0, LACKS);
}

#[test]
fn a_deny_hits_the_account_and_all_that_it_does_not_except() {
    assert_eq!(decide(ROLE, "i", naming("Deny", json!({ "AWS": ROOT })), QUEUE), (DENY, Layer::Resource));
    let except =
        |names: &[&str]| json!({ "Effect": "Deny", "NotPrincipal": { "AWS": names }, "Action": "*", "Resource": "*" });
    assert_eq!(decide(ROLE, "i", except(&["arn:aws:iam::111122223333:role/other"]), QUEUE).0, DENY);
    assert_eq!(decide(SESSION, "i", except(&[ROOT, ROLE, SESSION]), QUEUE).0, ALLOW);
    assert_eq!(decide(SESSION, "i", except(&[ROLE]), QUEUE).0, Decision::Unknown);
    assert_eq!(decide(SESSION, "ib", except(&[ROOT, ROLE, SESSION]), QUEUE).0, DENY);
}

#[test]
fn conditions_see_the_keys_that_follow_from_the_caller() {
    let only = |key: &str, value: &str| json!({ "Effect": "Allow", "Principal": "*", "Action": "*", "Resource": "*", "Condition": { "StringLike": { key: value } } });
    assert_eq!(decide(ROLE, "", only("aws:PrincipalArn", "*:role/team/*"), KEY).0, ALLOW);
    assert_eq!(decide(ROLE, "i", only("aws:PrincipalArn", "*:role/ops/*"), KEY).0, LACKS);
    assert_eq!(decide(ROLE, "", only("kms:CallerAccount", "111122223333"), KEY).0, ALLOW);
}

#[test]
fn an_unknown_account_or_session_leaves_open_only_what_depends_on_it() {
    let queue = format!("arn:aws:sqs:eu-west-1:{}:jobs", symbol::named("${var.account}"));
    let (request, role) = (("sqs:SendMessage", queue.as_str()), naming("Allow", json!({ "AWS": ROLE })));
    assert_eq!(decide(ROLE, "i", role.clone(), request).0, ALLOW);
    assert_eq!(decide(ROLE, "", role, request), (Decision::Unknown, Layer::Identity));
    assert_eq!(decide(ROLE, "i", Value::Null, request), (Decision::Unknown, Layer::Resource));
    assert_eq!(decide(ROLE, "", Value::Null, request), (LACKS, Layer::Identity));
    assert_eq!(
        decide(ROLE, "", naming("Allow", json!({ "AWS": SESSION })), QUEUE),
        (Decision::Unknown, Layer::Resource)
    );
}

#[test]
fn compile_takes_the_resources_side() {
    let call = CompileCall {
        identity: vec![allowing("*").to_string()],
        principal: Some(ROLE.into()),
        ..CompileCall::default()
    };
    let read =
        DecideCall { action: "s3:GetObject".into(), resource: "arn:aws:s3:::logs/a".into(), ..DecideCall::default() };
    let decide = |call: CompileCall| Compiled::new(&call).map(|it| it.decide(&read)).map_err(|error| error.0);
    let (ours, theirs) = (naming("Allow", json!({ "AWS": ROOT })), naming("Allow", json!({ "AWS": "444455556666" })));
    let foreign = CompileCall { resource_account: Some("444455556666".into()), ..call.clone() };
    assert_eq!(decide(foreign.clone()), Ok(LACKS));
    assert_eq!(decide(CompileCall { resource_policy: Some(document(ours).to_string()), ..foreign.clone() }), Ok(ALLOW));
    assert_eq!(decide(CompileCall { endpoint_policy: Some(document(theirs).to_string()), ..call.clone() }), Ok(LACKS));
    assert!(decide(CompileCall { principal: None, ..foreign }).unwrap_err().starts_with("principal is missing"));
    let no_principal = CompileCall { resource_policy: Some(allowing("*").to_string()), ..call };
    assert!(decide(no_principal).unwrap_err().contains("has no `Principal`"));
}
