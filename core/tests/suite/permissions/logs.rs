//! A denial alone is explained, and beside a policy it is decided again.

use insta::assert_snapshot;
use rolefit_core::report::render;
use rolefit_core::types::{RenderOptions, Report, Severity, Verdict};

use super::{READS, TAGS, judged};
use crate::demo;
use crate::support::{alarms, call, check, run};

fn denial(action: &str, ending: &str) -> String {
    format!(
        "api error AccessDenied: User: arn:aws:sts::111122223333:assumed-role/karpenter/1 is not authorized to perform: {action}{ending}"
    )
}

#[test]
fn a_denial_alone_names_the_releases_that_send_it() {
    let log = denial("iam:ListInstanceProfiles", " on resource: arn:aws:iam::111122223333:instance-profile/karpenter/");
    assert_snapshot!(alarms(&check("", &[("pod.log", &log)])));
}

#[test]
fn a_logged_denial_joins_the_finding_that_predicts_it() {
    let log = denial("ec2:CreateTags", " on resource: arn:aws:ec2:eu-west-1:111122223333:volume/*");
    assert_snapshot!(judged("1.0.0", &[READS], &[("pod.log", &log)]));
}

fn severities(report: &Report, action: &str) -> Vec<Severity> {
    let about = report.findings.iter().filter(|finding| finding.requests.iter().any(|it| it.action == action));
    about.map(|finding| finding.severity).collect()
}

#[test]
fn a_logged_denial_is_an_error_if_the_policy_confirms_it_and_otherwise_a_note() {
    let log = denial("pricing:GetProducts", "");
    let with = |reads: &str, log: &str| {
        let policy = demo::policy(&[reads, TAGS]);
        run(&demo::call("2.0.0", &[("p.json", &policy), ("pod.log", log)]))
    };
    let short = r#""Action": "ec2:Describe*", "Resource": "*""#;
    assert_eq!(severities(&with(short, "started"), "pricing:GetProducts"), [Severity::Warning]);
    assert_eq!(severities(&with(short, &log), "pricing:GetProducts"), [Severity::Error]);
    let fixed = with(READS, &log);
    assert_eq!((severities(&fixed, "pricing:GetProducts"), fixed.verdict), (vec![Severity::Info], Verdict::Pass));
    assert!(render(&fixed, &[], &RenderOptions::default()).contains("It was fixed since"));
}

#[test]
fn a_policy_whose_controller_is_only_guessed_leaves_the_logs_error() {
    let log = denial("ec2:CreateTags", " on resource: arn:aws:ec2:eu-west-1:111122223333:spot-instances-request/*");
    let policy = include_str!("../../../../web/examples/spot-tags/policy.json");
    for files in [&[("pod.log", log.as_str())][..], &[("pod.log", &log), ("policy.json", policy)]] {
        let report = check("", files);
        assert_eq!(report.verdict, Verdict::Fail);
        assert!(report.findings[0].message.contains("Spot nodes do not launch"), "{}", alarms(&report));
        assert!(report.findings.iter().all(|finding| finding.fix.is_none()));
    }
}

#[test]
fn a_fix_grants_the_resource_that_the_log_names_and_no_other() {
    let role = "resource \"aws_iam_role\" \"it\" {\n  name = \"karpenter\"\n}\n";
    let fixed = |action: &str, ending: &str| {
        let mended = rolefit_core::mend(&call("", &[("main.tf", role), ("pod.log", &denial(action, ending))])).unwrap();
        let allows = mended.fixed.iter().flat_map(|finding| &finding.fix).flat_map(|fix| fix.allows.clone());
        (allows.collect::<String>(), mended.remaining.iter().filter_map(|it| it.help.clone()).collect::<String>())
    };
    let secret =
        fixed("secretsmanager:GetSecretValue", " on resource: prod/db because no identity-based policy allows");
    assert!(secret.0.ends_with("`arn:aws:secretsmanager:*:111122223333:secret:prod/db-??????`"), "{secret:?}");
    assert_eq!(fixed("ec2:DescribeImages", "").0, "`ec2:DescribeImages` on `*`");
    let (allows, help) = fixed("iam:PassRole", "");
    assert!(allows.is_empty() && help.contains("the log does not name the resource") && !help.contains('*'), "{help}");
}

#[test]
fn a_denial_that_no_allow_can_fix_is_not_advised_one() {
    let logs = [
        denial("ec2:CreateTags", " with an explicit deny in a service control policy"),
        denial("sts:AssumeRole", " on resource: arn:aws:iam::444455556666:role/dns"),
    ];
    assert_snapshot!(logs.map(|log| judged("1.0.0", &[READS, TAGS], &[("pod.log", &log)])).join("\n"));
}

#[test]
fn a_log_with_no_denial_in_it_still_does_not_pass_in_silence() {
    let shown = |line: &str| judged("1.0.0", &[READS, TAGS], &[("pod.log", &format!("E0102 failed: {line}"))]);
    assert!(shown("NoCredentialProviders: no valid providers in chain").contains("found no AWS credentials"));
    assert!(shown("api error InvalidClientTokenId").contains("another partition"));
    assert!(
        shown("InvalidIdentityToken: No OpenIDConnect provider found in your account").contains("no IAM OIDC provider")
    );
    assert_eq!(shown("context deadline exceeded"), "");
}

#[test]
fn the_log_of_a_fault_neither_blocks_its_fix_nor_fails_the_fixed_policy() {
    for volume in ["vol-1", "<redacted>"] {
        let log =
            denial("ec2:CreateTags", &format!(" on resource: arn:aws:ec2:eu-west-1:111122223333:volume/{volume}"));
        let call = demo::in_shop("1.0.0", &[("p.json", &demo::policy(&[READS])), ("pod.log", &log)]);
        let mended = rolefit_core::mend(&call).unwrap();
        assert_eq!(mended.fixed.len(), 1, "{volume}");
        assert!(mended.remaining.iter().all(|finding| finding.severity != Severity::Error));
    }
}

#[test]
fn a_denial_that_only_a_tag_lets_through_names_the_tag() {
    let log = denial("ec2:TerminateInstances", "");
    let shown = |condition: &str| {
        let ends = format!(r#""Action": "ec2:TerminateInstances", "Resource": "*"{condition}"#);
        let policy = demo::policy(&[r#""NotAction": "ec2:TerminateInstances", "Resource": "*""#, &ends]);
        alarms(&check("karpenter@1.0.0", &[("p.json", &policy), ("pod.log", &log)]))
    };
    let tagged = shown(r#", "Condition": { "Null": { "aws:ResourceTag/karpenter.sh/nodepool": "false" } }"#);
    assert!(
        tagged.contains("Either the resource fails the condition on `aws:ResourceTag/karpenter.sh/nodepool`"),
        "{tagged}"
    );
    assert_eq!(shown(""), "");
}

fn alarming_rules(text: &str) -> Vec<String> {
    let findings = check("", &[("report.txt", text)]).findings.into_iter();
    findings.filter(|it| it.severity != Severity::Info).map(|it| it.rule).collect()
}

#[test]
fn a_denial_of_eks_itself_asks_for_no_grant() {
    let event = |source: &str| {
        format!(
            r#"{{ "eventSource": "eks.amazonaws.com", "eventName": "DescribeAccessEntry", "sourceIPAddress": "{source}", "errorCode": "AccessDenied" }}"#
        )
    };
    assert_eq!(alarming_rules(&event("eks.amazonaws.com")), ["auto-mode-role-path"]);
    assert_eq!(alarming_rules(&event("203.0.113.7")), ["logged-denial"]);
}

#[test]
fn a_missing_token_in_the_log_counts_for_more_than_the_release_in_the_manifest() {
    let provider = "apiVersion: pkg.crossplane.io/v1\nkind: Provider\nmetadata: { name: s3 }\n\
                    spec: { package: upbound/provider-aws-s3:v1.2.0, controllerConfigRef: { name: kube2iam } }\n---\n";
    let manifests =
        provider.to_owned() + rolefit_core::rules::all().find(|rule| rule.name == "credential-source").unwrap().bad;
    let has_it = |text: &str| alarming_rules(text).contains(&"credential-source".to_owned());
    let log = "\nError: cannot calculate the hash for the credentials file: token file name cannot be empty\n";
    assert_eq!([has_it(&manifests), has_it(&(manifests + log))], [false, true]);
}

#[test]
fn a_message_that_names_no_permission_gets_its_cause_and_the_next_command() {
    let messages = [
        (
            "operation error STS: AssumeRoleWithWebIdentity, https response error StatusCode: 403, RequestID: a",
            "rolefit collect",
        ),
        (
            "operation error Secrets Manager: GetSecretValue, api error AccessDeniedException: Access to KMS is not allowed",
            "aws secretsmanager describe-secret",
        ),
        (
            "InvalidConfigurationRequest: Access Denied for bucket: logs. Please check S3bucket permission",
            "aws s3api get-bucket-policy",
        ),
        ("mount.nfs4: access denied by server while mounting 127.0.0.1:/", "aws efs describe-file-system-policy"),
        (
            "Could not create volume \"pvc-1\": InvalidVolume.NotFound: The volume 'vol-1' does not exist.",
            "aws ec2 get-ebs-default-kms-key-id",
        ),
        (
            "unable to construct route53 provider: empty credentials; perhaps you meant to enable ambient credentials?",
            "kubectl get issuers",
        ),
    ];
    for (message, command) in messages {
        let report = check("", &[("pod.log", &format!("error: {message}\n"))]);
        let helps: Vec<_> = report.findings.iter().filter_map(|finding| finding.help.as_deref()).collect();
        assert!(matches!(helps[..], [help] if help.contains(command)), "{message}: {helps:?}");
    }
    assert_eq!(
        alarming_rules("error: detach failed: InvalidVolume.NotFound: The volume does not exist.\n"),
        ["nothing-to-check"]
    );
}

#[test]
fn a_vague_message_in_a_log_that_merely_lies_in_a_folder_is_a_note() {
    let pod =
        "{ apiVersion: v1, kind: Pod, metadata: { name: app }, spec: { containers: [{ name: app, image: app }] } }";
    let log = ("testdata/run.log", "error: NoCredentialProviders: no valid providers in chain\n");
    let severity = |files: &[(&str, &str)], is_walked| {
        let mut call = crate::support::call("", files);
        call.inputs.iter_mut().for_each(|input| input.discovered = is_walked);
        let report = crate::support::run(&call);
        report.findings.iter().find(|finding| finding.rule == "known-symptom").map(|finding| finding.severity)
    };
    assert_eq!(severity(&[log], true), Some(Severity::Info));
    assert_eq!(severity(&[log], false), Some(Severity::Warning));
    assert_eq!(severity(&[log, ("testdata/pod.yaml", pod)], true), Some(Severity::Warning));
}
