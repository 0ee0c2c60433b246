//! What could not be checked is said.

use insta::assert_snapshot;
use rolefit_core::types::{Status, Verdict};

use super::{READS, TAGS, judged};
use crate::demo;
use crate::support::{alarms, call, run};

#[test]
fn nothing_to_check_is_not_a_pass() {
    for files in [&[][..], &[("empty.json", "")], &[("values.yaml", "demo: { cluster: a }")]] {
        let report = run(&demo::call("1.0.0", files));
        assert_eq!((report.verdict, report.targets[0].status), (Verdict::Unchecked, Status::Unchecked));
    }
    assert_eq!(run(&call("", &[])).verdict, Verdict::Unchecked);
}

#[test]
fn without_a_release_a_denial_is_an_error_only_if_no_release_works() {
    let old = r#""Action": ["ec2:DescribeImages", "ec2:DescribeTags"], "Resource": "*""#;
    assert_snapshot!(judged("", &[old, TAGS], &[]) + "\n" + &judged("", &[old], &[]));
}

#[test]
fn a_release_past_the_catalog_is_partial() {
    let report = run(&demo::call("2.5.0", &[("policy.json", &demo::policy(&[READS, TAGS]))]));
    assert_eq!((report.verdict, report.targets[0].status), (Verdict::Partial, Status::Partial));
    assert!(
        report.findings.iter().any(|it| it.message == "Demo 2.5.0 is not in the catalog, so it is checked as 2.0.0.")
    );
}

#[test]
fn a_policy_that_was_not_read_turns_an_error_into_a_warning() {
    let role = |more: &str| {
        let source = format!(
            "resource \"aws_iam_role\" \"demo\" {{\n  name = \"demo\"\n  \
             managed_policy_arns = [\"arn:aws:iam::aws:policy/AmazonEC2ReadOnlyAccess\"{more}]\n}}\n"
        );
        run(&demo::call("1.0.0", &[("main.tf", &source)]))
    };
    assert_eq!(role("").verdict, Verdict::Fail);
    let report = role(", \"arn:aws:iam::111122223333:policy/extra\"");
    assert_eq!((report.verdict, report.targets[0].status), (Verdict::Warn, Status::Partial));
    assert_snapshot!(alarms(&report));
}

#[test]
fn a_bad_call_names_the_valid_choices() {
    let error = |call| rolefit_core::check(&call).unwrap_err().to_string();
    let mut with_feature = demo::call("1.0.0", &[]);
    with_feature.features.insert("qeue".into(), true);
    assert!(error(call("karpentre@1.0.0", &[])).contains("karpenter"));
    assert_snapshot!(error(demo::call("0.1.0", &[])) + "\n" + &error(with_feature));
}

#[test]
fn every_node_class_is_checked_however_many_there_are() {
    let status = |count| {
        let class = |index| {
            format!(
                "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {{ name: n{index} }}\nspec: {{ role: r{index} }}\n---\n"
            )
        };
        let (classes, policy) =
            ((0..count).map(class).collect::<String>(), demo::policy(&[r#""Action": "*", "Resource": "*""#]));
        let report = run(&call("karpenter@1.7.0", &[("classes.yaml", &classes), ("policy.json", &policy)]));
        (report.targets[0].status, report.requests.iter().filter(|it| it.action == "iam:PassRole").count())
    };
    assert_eq!([status(3), status(150)], [(Status::Checked, 6), (Status::Checked, 300)]);
}

#[test]
fn a_role_with_no_policy_at_all_is_one_warning() {
    let template = "Resources:
  Role: { Type: AWS::IAM::Role, Properties: { RoleName: demo } }
  Association:
    Type: AWS::EKS::PodIdentityAssociation
    Properties: { Namespace: demo, ServiceAccount: demo, RoleArn: !GetAtt Role.Arn }
";
    assert_snapshot!(alarms(&run(&demo::call("2.0.0", &[("stack.yaml", template)]))));
}
