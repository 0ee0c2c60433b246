//! Trust policies.

use rolefit_iam::{Context, KeyValue, Policies, Principal, Request, Truth};
use serde_json::{Value, json};

use super::unknowns::compiled;
use super::*;

const CALLER: &str = "arn:aws:iam::111122223333:role/team/app";

/// The decision, and whether the policy names the caller itself.
fn assume(statement: Value, action: &str, caller: Principal, keys: &[(&str, &str)]) -> (Decision, Truth) {
    let keys = keys.iter().map(|&(key, value)| (key.into(), KeyValue::One(value.into()))).collect();
    let (resource, context) = ("arn:aws:iam::111122223333:role/target".into(), Context { keys, ..Context::default() });
    let request = Request { action: action.into(), resource, principal: Some(caller), context };
    let trust = compiled(&policy(statement));
    let policies = Policies { identity: vec![&trust], ..Policies::default() };
    (policies.decide(&request), policies.names_caller(&request))
}

fn trusting(principal: Value) -> Value {
    json!({ "Effect": "Allow", "Principal": principal, "Action": "sts:AssumeRole" })
}

#[test]
fn a_role_is_named_with_its_path_or_through_its_account() {
    let rows = [
        (CALLER, Decision::Allow, Truth::True),
        ("*", Decision::Allow, Truth::True),
        ("arn:aws:iam::111122223333:root", Decision::Allow, Truth::False),
        ("111122223333", Decision::Allow, Truth::False),
        ("arn:aws:sts::111122223333:assumed-role/app/one", Decision::Unknown, Truth::Unknown),
        ("arn:aws:iam::444455556666:root", Decision::ImplicitDeny, Truth::False),
        ("arn:aws:iam::111122223333:role/app", Decision::ImplicitDeny, Truth::False),
        ("arn:aws:iam::111122223333:role/*", Decision::ImplicitDeny, Truth::False),
    ];
    for (name, decision, is_named) in rows {
        let outcome = assume(trusting(json!({ "AWS": name })), "sts:AssumeRole", Principal::Role(CALLER.into()), &[]);
        assert_eq!(outcome, (decision, is_named), "{name}");
    }
}

#[test]
fn a_service_is_trusted_only_for_the_listed_actions() {
    let outcome = |action, service: &str| {
        assume(
            trusting(json!({ "Service": "pods.eks.amazonaws.com" })),
            action,
            Principal::Service(service.into()),
            &[],
        )
        .0
    };
    assert_eq!(outcome("sts:AssumeRole", "pods.eks.amazonaws.com"), Decision::Allow);
    assert_eq!(outcome("sts:TagSession", "pods.eks.amazonaws.com"), Decision::ImplicitDeny);
    assert_eq!(outcome("sts:AssumeRole", "eks.amazonaws.com"), Decision::ImplicitDeny);
}

#[test]
fn a_web_identity_is_tested_by_its_issuers_keys() {
    let (provider, action) =
        ("arn:aws:iam::111122223333:oidc-provider/issuer.example/id/1", "sts:AssumeRoleWithWebIdentity");
    let outcome = |kind: &str, key: &str| {
        let condition = json!({ "StringEquals": { key: "system:serviceaccount:dns:dns" } });
        let statement =
            json!({ "Effect": "Allow", "Principal": { kind: provider }, "Action": action, "Condition": condition });
        let token = [("issuer.example/id/1:sub", "system:serviceaccount:dns:dns")];
        assume(statement, action, Principal::Federated(provider.into()), &token).0
    };
    assert_eq!(outcome("Federated", "issuer.example/id/1:sub"), Decision::Allow);
    assert_eq!(outcome("Federated", "https://issuer.example/id/1:sub"), Decision::ImplicitDeny);
    assert_eq!(outcome("AWS", "issuer.example/id/1:sub"), Decision::ImplicitDeny);
}
