//! One finding for each cause, at the statement that came closest.

use insta::assert_snapshot;
use rolefit_core::types::{Input, Origin, PolicyUse, Severity};

use super::{READS, TAGS, judged};
use crate::demo;
use crate::support::{alarms, check, run};

const SCOPED: &str = r#""Action": "ec2:CreateTags", "Resource": "arn:aws:ec2:eu-west-1:111122223333:*/*",
      "Condition": { "StringEquals": { "aws:RequestTag/demo/cluster": "shop" } }"#;

#[test]
fn a_resource_that_a_release_adds() {
    let volumes = r#""Action": "ec2:CreateTags", "Resource": "arn:aws:ec2:*:*:volume/*""#;
    assert_eq!(judged("1.1.0", &[READS, volumes], &[]), "");
    assert_snapshot!(judged("2.0.0", &[READS, volumes], &[]));
}

#[test]
fn a_request_with_a_fallback_is_a_warning() {
    assert_snapshot!(judged("2.0.0", &[r#""Action": "ec2:*", "Resource": "*""#], &[]));
}

#[test]
fn values_that_nothing_gives_are_taken_from_the_policy() {
    let report = run(&demo::call("2.0.0", &[("policy.json", &demo::policy(&[READS, SCOPED]))]));
    let name = &report.targets[0].values["clusterName"];
    assert_eq!((alarms(&report).as_str(), name.value.as_str(), name.origin), ("", "shop", Origin::Assumed));
}

#[test]
fn another_clusters_name_is_one_finding_for_all_its_requests() {
    assert_eq!(judged("2.0.0", &[READS, SCOPED], &[("values.yaml", "demo: { cluster: shop }")]), "");
    assert_snapshot!(judged("2.0.0", &[READS, SCOPED], &[("values.yaml", "demo: { cluster: blog }")]));
}

#[test]
fn a_placeholder_in_the_policy_stands_for_the_stated_name() {
    let template = SCOPED.replace("shop", "${CLUSTER_NAME}").replace("111122223333", "<account-id>");
    assert_eq!(judged("2.0.0", &[READS, &template], &[("values.yaml", "demo: { cluster: blog }")]), "");
}

#[test]
fn a_tag_that_unseen_settings_may_add_is_a_warning() {
    let wants_team = SCOPED.replace("demo/cluster", "team");
    let with = |values| judged("1.0.0", &[READS, &wants_team], &[("values.yaml", values)]);
    assert_eq!(with("demo: { cluster: a, tags: { team: shop } }"), "");
    assert_snapshot!(judged("1.0.0", &[READS, &wants_team], &[]) + &with("demo: { cluster: a }"));
}

#[test]
fn a_feature_is_a_note_until_an_input_or_the_caller_turns_it_on() {
    let policy = demo::policy(&[READS, TAGS]);
    let mut call = demo::call("1.0.0", &[("policy.json", &policy)]);
    let of_queue =
        |call: &_| run(call).findings.into_iter().find(|finding| finding.message.contains("sqs:")).unwrap().severity;
    assert_eq!(of_queue(&call), Severity::Info);
    call.features.insert("queue".into(), true);
    assert_eq!(of_queue(&call), Severity::Error);
    assert_snapshot!(judged("1.0.0", &[READS, TAGS], &[("values.yaml", "demo: { cluster: a, queue: jobs }")]));
}

#[test]
fn guardrails_are_named_and_get_no_fix() {
    let regions = r#""Effect": "Deny", "Action": "*", "Resource": "*",
      "Condition": { "StringNotEquals": { "aws:RequestedRegion": ["eu-west-1", "eu-west-2"] } }"#;
    let with = |used_as, statement, region: &str| {
        let mut call = demo::call("1.0.0", &[("policy.json", &demo::policy(&[READS, TAGS]))]);
        call.inputs.push(Input { used_as: Some(used_as), ..Input::new("guardrail.json", demo::policy(&[statement])) });
        call.values.insert("region".into(), region.into());
        let report = run(&call);
        assert!(report.findings.iter().all(|finding| finding.fix.is_none()));
        alarms(&report)
    };
    assert_eq!(with(PolicyUse::Scp, regions, "eu-west-2"), "");
    assert_snapshot!(with(PolicyUse::Scp, regions, "us-east-2") + &with(PolicyUse::Boundary, READS, "us-east-2"));
}

#[test]
fn a_denial_that_depends_on_an_unknown_is_never_an_error() {
    let in_vpc = format!(r#"{TAGS}, "Condition": {{ "StringEquals": {{ "aws:SourceVpc": "vpc-1" }} }}"#);
    assert_snapshot!(judged("1.0.0", &[READS, &in_vpc], &[]));
}

#[test]
fn too_much_access_is_noted() {
    let policy =
        demo::policy(&[READS, r#""Action": ["ec2:CreateTags", "iam:PassRole", "s3:GetObject"], "Resource": "*""#]);
    let findings = run(&demo::call("2.0.0", &[("policy.json", &policy)])).findings;
    let grants =
        findings.iter().filter(|finding| finding.rule.ends_with("-grant") && finding.severity == Severity::Info);
    assert_snapshot!(grants.map(|finding| format!("{}\n", finding.message)).collect::<String>());
}

#[test]
fn a_charts_values_do_not_show_which_tags_its_node_classes_add() {
    let others = r#""NotAction": "ec2:TerminateInstances", "Resource": "*""#;
    let tagged =
        r#""Action": "ec2:*", "Resource": "*", "Condition": { "StringEquals": { "ec2:ResourceTag/team": "a" } }"#;
    let policy = demo::policy(&[others, tagged]);
    let gravest = |more| {
        crate::support::check("karpenter@1.7.0", &[("policy.json", &policy), ("more.yaml", more)]).findings[0].severity
    };
    let class = "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: { name: a }\nspec: { role: nodes }";
    assert_eq!(
        [
            gravest("settings: { clusterName: shop }\n---\n{ apiVersion: v1, kind: ConfigMap, metadata: { name: a } }"),
            gravest(class)
        ],
        [Severity::Warning, Severity::Error]
    );
}

#[test]
fn a_grant_that_cannot_be_narrowed_is_not_called_broad() {
    let is_broad = |action: &str| {
        let policy = format!(r#"{{ "Statement": {{ "Effect": "Allow", "Action": "{action}", "Resource": "*" }} }}"#);
        let report = check("aws-load-balancer-controller@2.9.1", &[("policy.json", &policy)]);
        report.findings.iter().any(|finding| finding.rule == "broad-grant")
    };
    assert!(!is_broad("wafv2:DisassociateWebACL"));
    assert!(is_broad("elasticloadbalancing:DeleteLoadBalancer"));
}

#[test]
fn a_message_names_one_premise_and_the_help_gives_each_other_a_line() {
    let policy = r#"{ "Statement": { "Effect": "Allow", "NotAction": "iam:ListInstanceProfiles", "Resource": "*" } }"#;
    let role = format!(
        "resource \"aws_iam_role\" \"a\" {{ name = \"karpenter\" }}\n\
         resource \"aws_iam_role_policy\" \"a\" {{\n  role = aws_iam_role.a.name\n  policy = jsonencode({policy})\n}}\n\
         resource \"aws_eks_pod_identity_association\" \"a\" {{\n  namespace = \"kube-system\"\n  \
         service_account = \"karpenter\"\n  role_arn = aws_iam_role.a.arn\n}}\n"
    );
    let report = check("", &[("main.tf", &role)]);
    let finding = report.findings.iter().find(|finding| finding.rule == "missing-permission").unwrap();
    insta::assert_snapshot!(format!("{}\n\n{}", finding.message, finding.help.as_ref().unwrap()));
}
