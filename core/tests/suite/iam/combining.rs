//! Denies, boundaries and service control policies.

use Decision::{Allow, ExplicitDeny, ImplicitDeny};
use serde_json::json;

use super::*;

fn one(effect: &str, action: &str) -> String {
    policy(json!({ "Effect": effect, "Action": action, "Resource": "*" }))
}

fn launch(identity: &[String], boundary: Option<String>, scps: &[&[String]]) -> Decision {
    let call = CompileCall {
        identity: identity.to_vec(),
        boundary,
        scps: scps.iter().map(|it| it.to_vec()).collect(),
        ..CompileCall::default()
    };
    decide(&call, "ec2:RunInstances", INSTANCE, json!({}))
}

#[test]
fn a_deny_wins_in_any_layer() {
    let both = [one("Allow", "*"), one("Deny", "ec2:*")];
    let limit = policy(
        json!([{ "Effect": "Allow", "Action": "*", "Resource": "*" }, { "Effect": "Deny", "Action": "ec2:*", "Resource": "*" }]),
    );
    assert_eq!(launch(&both, None, &[]), ExplicitDeny);
    assert_eq!(launch(&both[..1], Some(limit), &[]), ExplicitDeny);
    assert_eq!(launch(&both[..1], None, &[&both]), ExplicitDeny);
    assert_eq!(launch(&[one("Allow", "*"), one("Deny", "s3:*")], None, &[]), Allow);
}

#[test]
fn limits_grant_nothing_and_must_each_allow() {
    let (all, s3) = ([one("Allow", "*")], [one("Allow", "s3:*")]);
    assert_eq!(launch(&[], None, &[]), ImplicitDeny);
    assert_eq!(launch(&s3, Some(one("Allow", "*")), &[&all]), ImplicitDeny);
    assert_eq!(launch(&all, Some(one("Allow", "s3:*")), &[]), ImplicitDeny);
    assert_eq!(launch(&all, Some(one("Allow", "ec2:*")), &[&all]), Allow);
}

#[test]
fn each_level_of_the_organisation_needs_one_allow() {
    let (all, s3) = ([one("Allow", "*")], [one("Allow", "s3:*")]);
    assert_eq!(launch(&all, None, &[&all, &s3, &all]), ImplicitDeny);
    assert_eq!(launch(&all, None, &[&all, &[one("Allow", "s3:*"), one("Allow", "ec2:*")]]), Allow);
}

#[test]
fn whether_a_short_arn_is_padded_in_a_service_control_policy_is_open() {
    let short = [policy(json!({ "Effect": "Allow", "Action": "*", "Resource": "arn:aws:ec2" }))];
    assert_eq!(launch(&short, Some(short[0].clone()), &[&[one("Allow", "*")]]), Allow);
    assert_eq!(launch(&short, None, &[&short]), Decision::Unknown);
}

#[test]
fn service_control_policies_spare_service_linked_roles() {
    let call = CompileCall { scps: vec![vec![one("Deny", "*")]], ..identity(one("Allow", "*")) };
    let under = |path: &str| {
        decide(
            &call,
            "ec2:RunInstances",
            INSTANCE,
            json!({ "aws:PrincipalArn": format!("arn:aws:iam::1:role/{path}") }),
        )
    };
    assert_eq!((under("aws-service-role/eks.amazonaws.com/Eks"), under("service-role/Eks")), (Allow, ExplicitDeny));
}

#[test]
fn a_deny_with_a_negation_or_if_exists_hits_requests_without_the_key() {
    for (operator, expected) in
        [("StringNotEquals", ExplicitDeny), ("StringEqualsIfExists", ExplicitDeny), ("StringEquals", Allow)]
    {
        let guard = json!({ "Effect": "Deny", "Action": "*", "Resource": "*", "Condition": { operator: { "aws:RequestTag/team": "web" } } });
        assert_eq!(launch(&[one("Allow", "*"), policy(guard)], None, &[]), expected, "{operator}");
    }
}

#[test]
fn session_policies_narrow_the_role_together() {
    use rolefit_iam::{Layer, Policies, Request};

    let of = |effect: &str, action: &str| {
        super::unknowns::compiled(&policy(json!({ "Effect": effect, "Action": action, "Resource": "*" })))
    };
    let (ec2, s3, no_tags) = (of("Allow", "ec2:*"), of("Allow", "s3:*"), of("Deny", "ec2:CreateTags"));
    let explain = |session: &[_], action: &str| {
        let policies = Policies { identity: vec![&ec2], session: session.to_vec(), ..Policies::default() };
        let explanation =
            policies.explain(&Request { action: action.into(), resource: INSTANCE.into(), ..Request::default() });
        (explanation.decision, explanation.layer)
    };
    assert_eq!(explain(&[], "ec2:CreateTags"), (Decision::Allow, Layer::Identity));
    assert_eq!(explain(&[&s3], "ec2:CreateTags"), (Decision::ImplicitDeny, Layer::Session));
    assert_eq!(explain(&[&s3, &ec2], "ec2:CreateTags"), (Decision::Allow, Layer::Identity));
    assert_eq!(explain(&[&s3], "s3:GetObject"), (Decision::ImplicitDeny, Layer::Identity));
    assert_eq!(explain(&[&ec2, &no_tags], "ec2:CreateTags"), (Decision::ExplicitDeny, Layer::Session));
}
