//! Who really uses a customer managed key, and which side refuses.

use std::collections::BTreeSet;

use rolefit_core::types::{CompareCall, Input};

use super::*;
use crate::support::alarms;

const OWN: &str = "{ AWS = aws_iam_role.own.arn }";
const OTHER: &str = r#"{ AWS = "arn:aws:iam::111122223333:role/admin" }"#;

fn key(principal: Option<&str>) -> String {
    let own = principal.map(|principal| policy(&[statement("Allow", principal, "kms:*", "")]));
    resource("aws_kms_key", "data", &own.unwrap_or_default())
}

fn driver(actions: &[&str]) -> String {
    workload("aws-ebs-csi-driver@2.50.0", "ebs-csi-controller-sa", "{}", actions)
}

fn class(key: &str) -> String {
    format!(
        "apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {{ name: a }}\nprovisioner: ebs.csi.aws.com\nparameters: {{ {key} }}"
    )
}

/// The rule and the severity of each finding on a request to KMS.
fn on_kms(terraform: &str, objects: &str) -> Vec<(String, Severity)> {
    let is_on_kms = |finding: &Finding| finding.requests.iter().any(|request| request.action.starts_with("kms:"));
    findings(terraform, objects).into_iter().filter(is_on_kms).map(|finding| (finding.rule, finding.severity)).collect()
}

fn error(rule: &str) -> Vec<(String, Severity)> {
    vec![(rule.into(), Severity::Error)]
}

#[test]
fn the_side_that_refuses_is_the_one_that_is_blamed() {
    let alias = resource("aws_kms_alias", "data", r#"name = "alias/data"; target_key_id = aws_kms_key.data.key_id"#);
    let with = |principal, actions: &[&str]| {
        on_kms(&(driver(actions) + &key(principal) + &alias), &class("kmsKeyId: alias/data"))
    };
    assert_eq!(with(Some(OWN), &["ec2:*"]), []);
    assert_eq!(with(Some(ROOT), &["ec2:*", "kms:*"]), []);
    assert_eq!(with(None, &["ec2:*", "kms:*"]), []);
    assert_eq!(with(Some(ROOT), &["ec2:*"]), error("missing-permission"));
    assert_eq!(with(None, &["ec2:*"]), error("missing-permission"));
    assert_eq!(with(Some(OTHER), &["ec2:*", "kms:*"]), error("resource-policy"));
}

#[test]
fn a_key_that_is_not_in_the_inputs_may_allow_it_and_gets_no_invented_id() {
    let found = findings(&driver(&["ec2:*"]), &class("kmsKeyId: alias/data"));
    let [finding] = &found[..] else { panic!("{found:?}") };
    assert_eq!(finding.severity, Severity::Warning);
    assert!(
        finding.requests.iter().all(|request| request.resource.ends_with("key/<key of alias/data>")),
        "{finding:?}"
    );
    assert_eq!(on_kms(&driver(&["ec2:*"]), &class("kmsKeyId: alias/aws/ebs")), []);
}

#[test]
fn the_default_key_counts_only_for_volumes_that_are_encrypted() {
    let base =
        driver(&["ec2:*"]) + &key(None) + &resource("aws_ebs_default_kms_key", "a", "key_arn = aws_kms_key.data.arn");
    let by_default =
        |enabled| base.clone() + &resource("aws_ebs_encryption_by_default", "a", &format!("enabled = {enabled}"));
    assert_eq!(on_kms(&by_default(true), ""), error("missing-permission"));
    assert_eq!(on_kms(&by_default(false), ""), []);
    assert_eq!(on_kms(&base, &class("encrypted: 'true'")), error("missing-permission"));
}

#[test]
fn the_reader_of_an_encrypted_secret_needs_its_key_or_a_grant() {
    let objects = "apiVersion: external-secrets.io/v1\nkind: ClusterSecretStore\nmetadata: { name: a }
spec: { provider: { aws: { service: SecretsManager, region: eu-west-1 } } }\n---
apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: { name: a }
spec: { secretStoreRef: { name: a, kind: ClusterSecretStore }, data: [{ remoteRef: { key: api } }] }";
    let with = |name: &str, more: &str| {
        let secret = resource(
            "aws_secretsmanager_secret",
            "a",
            &format!("name = \"{name}\"; kms_key_id = aws_kms_key.data.arn"),
        );
        let reader = workload("external-secrets@1.0.0", "external-secrets", "{}", &["secretsmanager:*"]);
        on_kms(&(reader + &key(None) + &secret + more), objects)
    };
    let grant =
        r#"key_id = aws_kms_key.data.key_id; grantee_principal = aws_iam_role.own.arn; operations = ["Decrypt"]"#;
    assert_eq!(with("api", ""), error("missing-permission"));
    assert_eq!(with("api-other", ""), []);
    assert_eq!(with("api", &resource("aws_kms_grant", "a", grant)), []);
}

#[test]
fn a_node_group_s_key_must_name_auto_scaling() {
    let group = resource(
        "aws_launch_template",
        "a",
        "block_device_mappings {; ebs { kms_key_id = aws_kms_key.data.arn }; }",
    ) + &resource(
        "aws_eks_node_group",
        "a",
        r#"cluster_name = "demo"; node_role_arn = "arn:aws:iam::111122223333:role/node"; launch_template { id = aws_launch_template.a.id }"#,
    );
    let scaling = r#"{ AWS = "arn:aws:iam::111122223333:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling" }"#;
    let with = |principal| found("resource-policy", &(key(principal) + &group), "");
    assert_eq!([with(None), with(Some(ROOT)), with(Some(scaling))], [ERROR, ERROR, None]);
    insta::assert_snapshot!(alarms(&check("", &[("main.tf", &(PROVIDER.to_owned() + &key(Some(ROOT)) + &group))])));
}

#[test]
fn compare_keeps_two_calls_on_one_key_apart() {
    let encryption = r#"bucket = aws_s3_bucket.a.id; rule {; apply_server_side_encryption_by_default {
        sse_algorithm = "aws:kms"; kms_master_key_id = aws_kms_key.data.arn; }; }"#;
    let bucket = [
        PROVIDER,
        &key(None),
        &resource("aws_s3_bucket", "a", r#"bucket = "backups""#),
        &resource("aws_s3_bucket_server_side_encryption_configuration", "a", encryption),
    ];
    let side = |actions: &[&str]| {
        let policy = crate::demo::policy(&[&format!(r#""Action": {actions:?}, "Resource": "*""#)]);
        vec![Input::new("main.tf", bucket.concat()), Input::new("policy.json", policy)]
    };
    let changed_actions = |after: &[&str]| -> BTreeSet<_> {
        let call = CompareCall {
            before: side(&["s3:*", "kms:Decrypt"]),
            after: side(after),
            controller: "velero".into(),
            values: [("bucket".into(), "backups".into())].into(),
            ..CompareCall::default()
        };
        rolefit_core::compare(&call).unwrap().into_iter().map(|difference| difference.action).collect()
    };
    assert!(changed_actions(&["s3:*", "kms:Decrypt"]).is_empty());
    assert_eq!(changed_actions(&["s3:*", "kms:*"]), ["kms:GenerateDataKey".to_owned()].into());
}
