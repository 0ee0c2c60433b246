use rolefit_core::types::PolicyUse;

use super::*;

/// A policy with `size` characters besides white space. `more` ends its statement.
fn sized(size: usize, more: &str) -> String {
    let padded =
        |sid: &str| policy(&format!(r#"{{ "Sid": "{sid}", "Effect": "Allow", "Action": "sts:AssumeRole", {more} }}"#));
    padded(&"A".repeat(size - padded("").replace(' ', "").len()))
}

fn identity(size: usize) -> String {
    sized(size, r#""Resource": "*""#)
}

fn managed(document: &str) -> String {
    format!(
        "Resources:\n  P:\n    Type: AWS::IAM::ManagedPolicy\n    Properties:\n      PolicyDocument: !Sub '{document}'\n"
    )
}

/// Inputs that are each `over` past a limit.
fn at_the_limits(over: usize) -> [String; 5] {
    let inline = |name, size| format!("{{ PolicyName: {name}, PolicyDocument: {} }}", identity(size));
    let arns: Vec<_> = (0..10 + over).map(|index| format!("!Ref P{index}")).collect();
    [
        managed(&identity(6144 + over)),
        identity(6144 + over),
        role(&format!("Policies: [{}, {}]", inline("a", 8000), inline("b", 2240 + over))),
        role(&format!("AssumeRolePolicyDocument: {}", sized(2048 + over, r#""Principal": "*""#))),
        role(&format!("ManagedPolicyArns: [{}]", arns.join(", "))),
    ]
}

#[test]
fn each_limit_is_passed_by_one_more() {
    assert_silent(&at_the_limits(0));
    insta::assert_snapshot!(hits(&at_the_limits(1)));
}

#[test]
fn names_that_are_left_open_get_a_note_when_little_room_is_left() {
    let open = |size| managed(&sized(size, r#""Resource": "arn:aws:iam::*:role/${ClusterName}""#));
    insta::assert_snapshot!(hits(&[open(6140)]));
    assert_silent(&[open(6000)]);
}

#[test]
fn boundaries_and_service_control_policies_have_limits_of_their_own() {
    let rules = |used_as, size| {
        let mut call = call("", &[("input", &identity(size))]);
        call.inputs[0].used_as = Some(used_as);
        findings(&call).len()
    };
    assert_eq!([rules(PolicyUse::Scp, 10_240), rules(PolicyUse::Scp, 10_241)], [0, 1]);
    assert_eq!([rules(PolicyUse::Boundary, 6144), rules(PolicyUse::Boundary, 6145)], [0, 1]);
}
