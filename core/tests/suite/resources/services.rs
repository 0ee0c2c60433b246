//! EventBridge, load balancers and mounts, which have no policy of their own.

use super::*;

const EVENTS: &str = r#"{ Service = "events.amazonaws.com" }"#;
const SPOT: &str = r#"{ source = ["aws.ec2"], detail-type = ["EC2 Spot Instance Interruption Warning"] }"#;

fn interruptions(principal: &str, pattern: &str, more: &str) -> String {
    let admits = policy(&[statement("Allow", principal, "sqs:SendMessage", "")]);
    [
        workload(
            "karpenter@1.7.0",
            "karpenter",
            r#"{ settings = { clusterName = "demo", interruptionQueue = "events" } }"#,
            &["*"],
        ),
        resource("aws_sqs_queue", "a", &format!("name = \"events\"; {admits}; {more}")),
        resource("aws_cloudwatch_event_rule", "a", &format!("name = \"a\"; event_pattern = jsonencode({pattern})")),
        resource(
            "aws_cloudwatch_event_target",
            "a",
            "rule = aws_cloudwatch_event_rule.a.name; arn = aws_sqs_queue.a.arn",
        ),
    ]
    .concat()
}

#[test]
fn the_queue_and_its_key_must_admit_eventbridge() {
    let with =
        |principal, more: &str, key: &str| found("resource-policy", &(interruptions(principal, SPOT, more) + key), "");
    assert_eq!([with(EVENTS, "", ""), with(ROOT, "", "")], [None, ERROR]);
    assert_eq!(with(EVENTS, r#"kms_master_key_id = "alias/aws/sqs""#, ""), ERROR);
    let key = |principal| {
        resource("aws_kms_key", "a", &policy(&[ROOT, principal].map(|it| statement("Allow", it, "kms:*", ""))))
    };
    let encrypted = "kms_master_key_id = aws_kms_key.a.arn";
    assert_eq!([with(EVENTS, encrypted, &key(EVENTS)), with(EVENTS, encrypted, &key(ROOT))], [None, ERROR]);
}

#[test]
fn a_rule_must_be_able_to_match_what_the_controller_handles() {
    let with = |pattern: &str| found("event-rule", &interruptions(EVENTS, pattern, ""), "");
    let testing = |field: &str| SPOT.replace("] }", &format!("], detail = {{ {field} = [\"a\"] }} }}"));
    assert_eq!([with(SPOT), with(r#"{ source = [{ prefix = "aws." }] }"#), with(&testing("instance-id"))], [None; 3]);
    assert_eq!([with(&SPOT.replace("Warning", "Notice")), with(&testing("instanceId"))], [WARNING; 2]);
}

#[test]
fn a_log_bucket_must_admit_the_service_or_its_regional_account() {
    let ingress = "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata:\n  name: a\n  annotations:
    alb.ingress.kubernetes.io/load-balancer-attributes: access_logs.s3.enabled=true,access_logs.s3.bucket=logs";
    let with = |principal: &str, objects: &str| {
        let admits = policy(&[statement("Allow", principal, "s3:PutObject", "")]);
        let bucket = resource("aws_s3_bucket", "a", "bucket = \"logs\"")
            + &resource("aws_s3_bucket_policy", "a", &format!("bucket = aws_s3_bucket.a.id; {admits}"));
        found("resource-policy", &bucket, objects)
    };
    assert_eq!(with(ROOT, ingress), ERROR);
    assert_eq!(with(ROOT, &ingress.replace("=true", "=false")), None);
    assert_eq!(with(r#"{ Service = "logdelivery.elasticloadbalancing.amazonaws.com" }"#, ingress), None);
    assert_eq!(with(&ROOT.replace("111122223333", "156460612806"), ingress), None);
}

#[test]
fn a_mount_without_iam_is_anonymous() {
    let with = |principal: &str, options: &str| {
        let admits = policy(&[statement("Allow", principal, "elasticfilesystem:Client*", "")]);
        let class = format!(
            r#"metadata {{ name = "a" }}; storage_provisioner = "efs.csi.aws.com"; mount_options = [{options}]; parameters = {{ fileSystemId = aws_efs_file_system.a.id }}"#
        );
        let parts = [
            resource("aws_efs_file_system", "a", ""),
            resource(
                "aws_efs_file_system_policy",
                "a",
                &format!("file_system_id = aws_efs_file_system.a.id; {admits}"),
            ),
            resource("kubernetes_storage_class_v1", "a", &class),
        ];
        found("resource-policy", &parts.concat(), "")
    };
    assert_eq!([with(ROOT, ""), with(ROOT, "\"iam\""), with("{ AWS = \"*\" }", "")], [ERROR, None, None]);
}

#[test]
fn a_bucket_s_deny_is_met_by_the_option_that_sends_its_header() {
    let with = |options: &str| {
        let test = r#"Condition = { StringNotEquals = { "s3:x-amz-server-side-encryption" = "aws:kms" } }"#;
        let denies = policy(&[statement("Deny", "\"*\"", "s3:PutObject", test)]);
        let volume = format!(
            "apiVersion: v1\nkind: PersistentVolume\nmetadata: {{ name: a }}\nspec:\n  mountOptions: [{options}]
  csi: {{ driver: s3.csi.aws.com, volumeAttributes: {{ bucketName: data }} }}"
        );
        let parts = [
            workload("aws-mountpoint-s3-csi-driver@2.0.0", "s3-csi-driver-sa", "{}", &["s3:*"]),
            resource("aws_s3_bucket", "a", "bucket = \"data\""),
            resource("aws_s3_bucket_policy", "a", &format!("bucket = aws_s3_bucket.a.id; {denies}")),
        ];
        findings(&parts.concat(), &volume).into_iter().find(|it| it.rule == "resource-policy").and_then(|it| it.help)
    };
    assert!(with("allow-delete").unwrap().contains("`sse aws:kms`"));
    assert!(with("sse AES256").is_some());
    assert_eq!(with("'sse aws:kms'"), None);
}
