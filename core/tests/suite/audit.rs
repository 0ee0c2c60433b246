//! What a role allows beyond its needs, and who else can get it.

use rolefit_core::types::{CheckCall, Report, Severity};
use rolefit_core::{audit, rules};

use crate::demo;
use crate::support::{call, run};

const ISSUER: &str = "oidc.eks.eu-west-1.amazonaws.com/id/AB12";
const OWN: &str = r#"{ "StringEquals": { "ISSUER:sub": "system:serviceaccount:shop:orders" } }"#;

/// An application's role, with this condition on its trust and these statements.
fn application(condition: &str, statements: &[&str]) -> String {
    let provider = format!("arn:aws:iam::111122223333:oidc-provider/{ISSUER}");
    let condition = condition.replace("ISSUER", ISSUER);
    let trust = format!(
        r#""Action": "sts:AssumeRoleWithWebIdentity", "Principal": {{ "Federated": "{provider}" }}, "Condition": {condition}"#
    );
    let (trust, policy) = (demo::policy(&[&trust]), demo::policy(statements));
    format!(
        "resource \"aws_iam_role\" \"orders\" {{\n  name = \"orders\"\n  assume_role_policy = <<EOT\n{trust}EOT\n}}\n\
         resource \"aws_iam_role_policy\" \"orders\" {{\n  role = aws_iam_role.orders.name\n  policy = <<EOT\n{policy}EOT\n}}\n"
    )
}

fn found(report: &Report) -> String {
    let alarms = report.findings.iter().filter(|finding| finding.severity != Severity::Info);
    alarms.map(|finding| format!("{:?} {}", finding.severity, finding.rule)).collect::<Vec<_>>().join(", ")
}

fn audited(terraform: &str) -> String {
    found(&audit(&call("", &[("main.tf", terraform)])).unwrap())
}

#[test]
fn each_bad_example_has_its_finding_and_each_good_one_does_not() {
    for rule in rules::audit::RULES {
        let has_it = |report: Report| report.findings.iter().any(|finding| finding.rule == rule.name);
        let [bad, good] = [rule.bad, rule.good].map(|text| call(rule.controller, &[("example", text)]));
        let seen = [audit(&bad).unwrap(), audit(&good).unwrap(), run(&bad)].map(has_it);
        assert_eq!(seen, [true, false, false], "{}", rule.name);
    }
}

#[test]
fn a_way_to_escalate_is_found_unless_something_narrows_it() {
    let (error, warning) = ("Error privilege-escalation", "Warning privilege-escalation");
    let cases: &[(&[&str], &str)] = &[
        (&[r#""Action": "*", "Resource": "*""#], error),
        (&[r#""NotAction": "s3:*", "Resource": "*""#], error),
        (&[r#""Action": "iam:Put*", "Resource": "arn:aws:iam::*:role/*""#], error),
        (&[r#""Action": "iam:AttachRolePolicy", "Resource": "arn:aws:iam::111122223333:role/orders""#], error),
        (
            &[
                r#""Action": "iam:PassRole", "Resource": "*", "Condition": { "StringEquals": { "iam:PassedToService": "ec2.amazonaws.com" } }"#,
            ],
            warning,
        ),
        (&[r#""Action": "sts:AssumeRole", "Resource": "arn:aws:iam::444455556666:role/*""#], warning),
        (
            &[
                r#""Action": "secretsmanager:Get*", "Resource": "arn:aws:secretsmanager:eu-west-1:111122223333:secret:*""#,
            ],
            warning,
        ),
        (&[r#""Action": "secretsmanager:Get*", "Resource": "arn:aws:secretsmanager:*:*:secret:orders/*""#], ""),
        (&[r#""Action": "iam:PassRole", "Resource": "arn:aws:iam::111122223333:role/jobs""#], ""),
        (&[r#""Action": ["iam:Get*", "iam:List*", "s3:*"], "Resource": "*""#], ""),
        (&[r#""Action": "iam:*", "Resource": "*""#, r#""Effect": "Deny", "Action": "iam:*", "Resource": "*""#], ""),
        (
            &[
                r#""Action": "sts:AssumeRole", "Resource": "*", "Condition": { "StringEquals": { "aws:ResourceTag/team": "shop" } }"#,
            ],
            "",
        ),
    ];
    for (statements, expected) in cases {
        assert_eq!(audited(&application(OWN, statements)), *expected, "{statements:?}");
    }
}

#[test]
fn a_boundary_that_is_not_seen_may_prevent_it() {
    let role = application(OWN, &[r#""Action": "*", "Resource": "*""#]);
    let bounded =
        role.replace("  name =", "  permissions_boundary = \"arn:aws:iam::111122223333:policy/limit\"\n  name =");
    assert_eq!(audited(&bounded), "Warning privilege-escalation");
}

#[test]
fn a_trust_policy_is_open_if_another_service_account_passes_it() {
    let like = |subject: &str| format!(r#"{{ "StringLike": {{ "ISSUER:sub": "system:serviceaccount:{subject}" }} }}"#);
    let cases = [
        (like("*:*"), "Error open-trust"),
        (like("*"), "Error open-trust"),
        (r#"{ "StringEquals": { "ISSUER:aud": "sts.amazonaws.com" } }"#.into(), "Error open-trust"),
        (like("shop:*"), "Warning open-trust"),
        (like("*:orders"), "Warning open-trust"),
        (like("shop:orders-*"), ""),
        (like("*:*").replace("Like", "Equals"), ""),
    ];
    for (condition, expected) in cases {
        assert_eq!(
            audited(&application(&condition, &[r#""Action": "s3:GetObject", "Resource": "*""#])),
            expected,
            "{condition}"
        );
    }
}

#[test]
fn a_node_role_is_broad_only_where_pods_may_reach_it() {
    let nodes = |limit: u32, policy: &str| {
        let template = format!(
            "resource \"aws_launch_template\" \"t\" {{\n  metadata_options {{\n    http_tokens = \"required\"\n    http_put_response_hop_limit = {limit}\n  }}\n}}\n"
        );
        let group = "launch_template {\n    id = aws_launch_template.t.id\n    version = 1\n  }\n  node_role_arn";
        audited(
            &(template
                + &rules::audit::node_role::RULE
                    .bad
                    .replace("node_role_arn", group)
                    .replace("AmazonS3FullAccess", policy)),
        )
    };
    assert_eq!(nodes(2, "AmazonS3FullAccess"), "Warning broad-node-role");
    assert_eq!(nodes(2, "AdministratorAccess"), "Error privilege-escalation");
    assert_eq!([nodes(1, "AdministratorAccess"), nodes(2, "AmazonSSMManagedInstanceCore")], ["", ""]);
}

#[test]
fn the_smaller_policy_has_what_is_sent_and_nothing_else() {
    let policy = demo::policy(&[
        r#""Action": ["ec2:Describe*", "s3:GetObject"], "Resource": "*""#,
        r#""Action": "sns:Publish", "Resource": "*""#,
    ]);
    let report = audit(&demo::call("1.0.0", &[("p.json", &policy)])).unwrap();
    insta::assert_snapshot!(
        report
            .findings
            .iter()
            .filter_map(|it| Some(format!("{}\n{}", it.message, it.snippet.as_ref()?)))
            .collect::<String>()
    );
}

#[test]
fn what_a_workload_must_have_is_no_finding() {
    for controller in ["karpenter@1.7.0", "external-secrets@0.16.2", "aws-load-balancer-controller@2.13.0"] {
        let generate = rolefit_core::types::GenerateCall { controller: controller.into(), ..Default::default() };
        let files = rolefit_core::generate(&generate).unwrap();
        let files: Vec<_> = files.iter().map(|file| (file.name.as_str(), file.text.as_str())).collect();
        let report = audit(&call(controller, &files)).unwrap();
        assert!(report.findings.is_empty(), "{controller}: {:#?}", report.findings);
    }
}

#[test]
fn a_silence_serves_its_own_command_and_is_stale_in_no_other() {
    let role = application(OWN, &[r#""Action": "*", "Resource": "*""#]);
    let text = role.replace(
        "resource \"aws_iam_role_policy\"",
        "# rolefit-ignore privilege-escalation -- It deploys.\nresource \"aws_iam_role_policy\"",
    );
    let call = CheckCall { workspace: true, ..call("", &[("main.tf", &text)]) };
    let report = audit(&call).unwrap();
    assert_eq!((found(&report), report.silenced.len(), found(&run(&call))), (String::new(), 1, String::new()));
}

#[test]
fn a_role_whose_path_is_not_known_is_still_reviewed() {
    let role = rules::audit::open_trust::RULE.bad.replace(r#""Path": "/", "#, "");
    assert_eq!(found(&audit(&call("", &[("role.json", &role)])).unwrap()), "Error open-trust");
}

#[test]
fn a_node_role_has_one_finding_however_many_grants_it_has() {
    let bad = rules::audit::node_role::RULE.bad;
    let second = bad[bad.find("resource \"aws_iam_role_policy_attachment\"").unwrap()..].replace("S3", "SQS");
    let terraform = format!("{bad}\n{}", second.replace("\" \"node\"", "\" \"queues\""));
    let report = audit(&call("", &[("main.tf", &terraform)])).unwrap();
    assert_eq!((found(&report).as_str(), report.findings[0].locations.len()), ("Warning broad-node-role", 2));
}

#[test]
fn the_role_of_auto_mode_is_no_pods() {
    let cluster = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: { name: shop, region: eu-west-1 }\nautoModeConfig: { enabled: true }\n";
    let report = audit(&call("", &[("cluster.yaml", cluster)])).unwrap();
    assert_eq!((found(&report).as_str(), report.targets[0].controller.as_str()), ("", "eks-auto-mode"));
}
