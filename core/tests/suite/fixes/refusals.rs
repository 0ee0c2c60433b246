//! What a fix must not write, and that the finding says why.

use rolefit_core::mend;
use rolefit_core::types::{CheckCall, Severity};

use crate::demo;
use crate::support::call;

const READS: &str = r#""Action": "ec2:Describe*", "Resource": "*""#;

/// The first file after `fix`, and the help of what is left.
fn after_fix(call: &CheckCall) -> (String, String) {
    let mended = mend(call).unwrap();
    let left = mended.remaining.iter().filter(|finding| finding.severity != Severity::Info);
    (mended.inputs[0].text.clone(), left.filter_map(|finding| finding.help.as_deref()).collect())
}

#[test]
fn an_unknown_cluster_is_any_cluster_only_where_the_policy_has_it_so() {
    let with = |statements: &[&str]| after_fix(&demo::call("1.0.0", &[("p.json", &demo::policy(statements))]));
    let (text, help) = with(&[READS]);
    assert!(!text.contains("CreateTags") && help.contains("fill in `<clusterName>`"), "{text}{help}");
    let open = r#""Action": "ec2:DeleteVolume", "Resource": "arn:aws:ec2:*:*:instance/*", "Condition": { "Null": { "aws:ResourceTag/demo/cluster": "false" } }"#;
    assert!(with(&[READS, open]).0.contains(r#""aws:RequestTag/demo/cluster": "false""#));
}

#[test]
fn without_a_release_only_what_every_release_needs_is_granted() {
    let policy =
        demo::policy(&[r#""Action": ["ec2:CreateTags", "ec2:DescribeTags", "pricing:GetProducts"], "Resource": "*""#]);
    let (text, help) = after_fix(&demo::call("", &[("p.json", &policy)]));
    assert!(text.contains("ec2:DescribeImages") && !text.contains("ec2:DescribeSubnets"), "{text}");
    assert!(help.contains("Name the release") && help.contains("it would rest on a guess"), "{help}");
    assert!(after_fix(&demo::call("2.0.0", &[("p.json", &policy)])).0.contains("ec2:DescribeSubnets"));

    let (text, _) = after_fix(&demo::in_shop("", &[("p.json", &demo::policy(&[READS]))]));
    assert!(text.contains("volume/*") && !text.contains("snapshot/*"), "{text}");
}

fn role(name: &str, trust: &str, statement: &str) -> String {
    let provider = r#"format("arn:aws:iam::%s:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/AB12", data.aws_caller_identity.it.account_id)"#;
    format!(
        "resource \"aws_iam_role\" \"{name}\" {{\n  name = \"{name}\"\n  assume_role_policy = jsonencode({{ Version = \"2012-10-17\", \
         Statement = [{{ Effect = \"Allow\", Principal = {{ Federated = {provider} }}, {trust} }}] }})\n}}\n\
         resource \"aws_iam_role_policy\" \"{name}\" {{\n  role = aws_iam_role.{name}.name\n  policy = jsonencode({{ Version = \"2012-10-17\", \
         Statement = [{{ Effect = \"Allow\", {statement} }}] }})\n}}\ndata \"aws_caller_identity\" \"it\" {{}}\n"
    )
}

const TRUST: &str = r#"Action = "sts:AssumeRoleWithWebIdentity", Condition = { StringEquals = { "oidc.eks.eu-west-1.amazonaws.com/id/AB12:sub" = "system:serviceaccount:demo:demo" } }"#;
const LISTS: &str = r#"Action = "ec2:Describe*", Resource = "*""#;

fn in_shop(terraform: &str) -> (String, String) {
    after_fix(&demo::in_shop("1.0.0", &[("main.tf", terraform)]))
}

#[test]
fn a_verb_of_format_is_not_copied_out_of_its_call() {
    let (text, _) = in_shop(&role("one", TRUST, LISTS));
    assert!(text.contains("ec2:CreateTags") && text.matches("%s").count() == 1, "{text}");
}

#[test]
fn none_of_several_candidate_roles_is_changed_or_chosen() {
    let release =
        "resource \"helm_release\" \"it\" {\n  name = \"demo\"\n  chart = \"demo\"\n  namespace = \"demo\"\n}\n";
    let one = release.to_owned() + &role("one", TRUST, LISTS);
    let both = one.clone() + &role("two", TRUST, LISTS);
    let (text, help) = in_shop(&both);
    assert!(text == both && help.contains("which of several roles to change"), "{text}{help}");
    assert!(in_shop(&one).0.contains("ec2:CreateTags"));
}

#[test]
fn a_trust_policy_that_tests_no_service_account_is_not_put_to_work() {
    let is_fixed = |trust: &str| {
        let terraform = role("one", trust, LISTS);
        after_fix(&call("", &[("main.tf", &terraform)])).0.contains("WithWebIdentity")
    };
    assert!(is_fixed(&TRUST.replace("WithWebIdentity", "")));
    assert!(!is_fixed(r#"Action = "sts:AssumeRole""#));
}

#[test]
fn a_call_becomes_its_action_only_on_named_resources() {
    let with = |resource: &str| {
        let policy = demo::policy(&[&format!(r#""Action": "s3:HeadBucket", "Resource": "{resource}""#)]);
        after_fix(&call("", &[("p.json", &policy)])).0.contains("s3:ListBucket")
    };
    assert_eq!(["arn:aws:s3:::logs", "*"].map(with), [true, false]);
}

#[test]
fn a_key_is_granted_by_reference_or_not_at_all() {
    let with = |key: &str| {
        let statement = r#"Action = "ec2:*", Resource = "*""#;
        let class = format!(
            "resource \"aws_kms_key\" \"disks\" {{}}\nresource \"kubernetes_storage_class\" \"it\" {{\n  metadata {{\n    name = \"gp3\"\n  }}\n  \
             storage_provisioner = \"ebs.csi.aws.com\"\n  parameters = {{ encrypted = \"true\", kmsKeyId = {key} }}\n}}\n"
        );
        let trust = TRUST.replace("demo:demo", "kube-system:ebs-csi-controller-sa");
        after_fix(&call("aws-ebs-csi-driver@1.40.0", &[("main.tf", &(class + &role("ebs", &trust, statement)))]))
    };
    let (text, _) = with("aws_kms_key.disks.arn");
    assert!(text.contains("kms:CreateGrant") && !text.contains("key/*"), "{text}");
    let (text, help) = with("\"alias/disks\"");
    assert!(!text.contains("kms:") && help.contains("fill in"), "{text}{help}");
}

#[test]
fn every_key_is_granted_only_where_the_policy_already_changes_every_key() {
    let with = |statement: &str| {
        let policy =
            demo::policy(&[r#""Action": ["kms:CreateKey", "kms:Get*", "kms:List*"], "Resource": "*""#, statement]);
        let key = "apiVersion: kms.aws.upbound.io/v1beta1\nkind: Key\nmetadata:\n  name: it\nspec:\n  forProvider:\n    region: eu-west-1\n";
        after_fix(&call("crossplane-provider-aws@2.0.0", &[("p.json", &policy), ("key.yaml", key)]))
    };
    let on_every_key = |action: &str| with(&format!(r#""Action": "{action}", "Resource": "arn:aws:kms:*:*:key/*""#));
    for action in ["kms:DescribeKey", "kms:CreateAlias"] {
        let (text, help) = on_every_key(action);
        assert!(!text.contains("ScheduleKeyDeletion") && help.contains("fill in `<keyId>`"), "{text}{help}");
    }
    assert!(on_every_key("kms:PutKeyPolicy").0.contains("ScheduleKeyDeletion"));
}

#[test]
fn every_table_is_granted_only_where_the_policy_already_changes_every_table() {
    let with = |statement: &str| {
        let table = "apiVersion: dynamodb.aws.upbound.io/v1beta1\nkind: Table\nmetadata:\n  name: it\nspec:\n  forProvider:\n    region: eu-west-1\n";
        let reads = r#""Action": ["dynamodb:Describe*", "dynamodb:List*", "dynamodb:Tag*"], "Resource": "*""#;
        let policy = demo::policy(&[reads, statement]);
        after_fix(&call("crossplane-provider-aws@2.0.0", &[("p.json", &policy), ("table.yaml", table)]))
    };
    let on = |action: &str, resource: &str| with(&format!(r#""Action": "{action}", "Resource": "{resource}""#));
    let every_table = "arn:aws:dynamodb:*:*:table/*";
    for (action, resource) in
        [("dynamodb:GetItem", every_table), ("dynamodb:CreateTable", every_table), ("rds:ModifyDBInstance", "*")]
    {
        let (text, help) = on(action, resource);
        assert!(!text.contains("DeleteTable") && help.contains("fill in `<name>`"), "{text}{help}");
        assert!(!help.contains("table/*"), "{help}");
    }
    assert!(on("dynamodb:UpdateTable", every_table).0.contains("DeleteTable"));
}

#[test]
fn another_roles_policy_does_not_open_a_grant_to_any_cluster() {
    let open = r#"Action = "ec2:DeleteVolume", Resource = "*", Condition = { Null = { "aws:ResourceTag/demo/cluster" = "false" } }"#;
    let release =
        "resource \"helm_release\" \"it\" {\n  name = \"demo\"\n  chart = \"demo\"\n  namespace = \"demo\"\n}\n";
    let is_granted = |own: &str, other: &str| {
        let terraform = [release, &role("one", TRUST, own), &role("two", &TRUST.replace("demo:demo", "a:b"), other)];
        after_fix(&demo::call("1.0.0", &[("main.tf", &terraform.concat())])).0.contains("ec2:CreateTags")
    };
    assert!(is_granted(open, LISTS) && !is_granted(LISTS, open));
}
