//! The matrix, the upgrade plan and the comparison of two policies.

use rolefit_core::types::{CheckCall, CompareCall, Decision, GenerateCall, Input, Severity, UpgradeCall, UpgradeOrder};
use rolefit_core::{compare, generate, matrix, upgrade};

use super::{READS, TAGS};
use crate::demo;
use crate::support::{call, run};

const FOR_1_0: [&str; 2] = [
    r#""Action": ["ec2:DescribeImages", "ec2:DescribeTags"], "Resource": "*""#,
    r#""Action": "ec2:CreateTags", "Resource": "arn:aws:ec2:*:*:volume/*""#,
];

#[test]
fn the_matrix_counts_what_check_finds_for_each_release() {
    let policy = demo::policy(&[r#""Action": ["ec2:Describe*", "ec2:*Fleet", "ec2:Run*", "ssm:*"], "Resource": "*""#]);
    agrees_with_check(&call("karpenter", &[("policy.json", &policy)]));
}

#[test]
fn the_matrix_sees_the_tags_and_names_that_change_between_releases() {
    let wanted = GenerateCall { controller: "karpenter@0.33.0".into(), ..GenerateCall::default() };
    let inputs = generate(&wanted).unwrap().into_iter().map(|file| Input::new(file.name, file.text)).collect();
    agrees_with_check(&CheckCall { inputs, ..call("karpenter", &[]) });
}

fn agrees_with_check(call: &CheckCall) {
    let rows = matrix(call).unwrap();
    assert_eq!((rows.len(), rows[0].release.as_str()), (188, "0.27.0"));
    for row in rows.iter().step_by(5) {
        let findings =
            run(&CheckCall { controller: Some(format!("karpenter@{}", row.release)), ..call.clone() }).findings;
        let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count() as u32;
        assert_eq!((row.errors, row.warnings), (count(Severity::Error), count(Severity::Warning)), "{}", row.release);
    }
}

#[test]
fn an_upgrade_says_where_it_first_breaks_and_what_can_go_afterwards() {
    let plan = |statements: &[&str]| {
        let check = demo::call("", &[("policy.json", &demo::policy(statements))]);
        upgrade(&UpgradeCall { check, from: Some("1.0.0".into()), to: Some("2.0.0".into()), scopes: Vec::new() })
            .unwrap()
    };
    let short = plan(&FOR_1_0);
    assert_eq!((short.first_break.as_deref(), short.order), (Some("1.1.0"), UpgradeOrder::PolicyFirst));
    assert_eq!(short.break_findings[0].requests[0].action, "ec2:DescribeSubnets");
    assert_eq!(short.removable.iter().map(|request| request.action.as_str()).collect::<Vec<_>>(), ["ec2:DescribeTags"]);
    let ample = plan(&[READS, TAGS]);
    assert_eq!((ample.first_break, ample.order), (None, UpgradeOrder::NoChange));
}

#[test]
fn two_policies_differ_by_what_they_allow_and_not_by_their_text() {
    let differences = |after: &str| {
        let demo = demo::call("2.0.0", &[("old.json", &demo::policy(&FOR_1_0))]);
        let after = vec![Input::new("new", after)];
        compare(&CompareCall {
            before: demo.inputs,
            after,
            controller: "demo@2.0.0".into(),
            catalogs: demo.catalogs,
            ..CompareCall::default()
        })
    };
    let split = "Version: '2012-10-17'\nStatement:\n- { Effect: Allow, Action: 'ec2:Create*', Resource: 'arn:aws:ec2:*:*:volume/*' }\n\
                 - { Effect: Allow, Action: 'ec2:DescribeImages', Resource: '*' }";
    assert_eq!(differences(split).unwrap(), []);
    let wider = differences(&demo::policy(&[FOR_1_0[0], TAGS])).unwrap();
    assert_eq!((wider.len(), wider[0].before, wider[0].after), (1, Decision::ImplicitDeny, Decision::Allow));
    assert!(wider[0].resource.contains(":snapshot/"));
    assert!(differences("{ broken").unwrap_err().to_string().starts_with("`after` holds no policy"));
}
