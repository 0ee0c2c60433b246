//! Which role a pod does not have: keys in its place, another component's, or one that only trusts it.

use super::*;
use crate::support::alarms;

/// A whole cluster whose nodes may call nothing that a workload needs.
fn cluster_with_nodes() -> String {
    let group = "cluster_name = module.eks.cluster_name\n node_role_arn = aws_iam_role.nodes.arn";
    cluster("")
        + &role("nodes", &trusting_service("ec2"), &["ec2:DescribeTags"])
        + &format!("resource \"aws_eks_node_group\" \"nodes\" {{\n {group}\n}}\n")
}

fn release(chart: &str, version: &str, values: &str) -> String {
    format!(
        "resource \"helm_release\" \"it\" {{\n name = \"{chart}\"\n chart = \"{chart}\"\n version = \"{version}\"\n values = [<<EOT\n{values}\nEOT\n]\n}}\n"
    )
}

fn annotated(component: &str, role: &str) -> String {
    format!(
        "{component}: {{ enabled: true, serviceAccount: {{ annotations: {{ eks.amazonaws.com/role-arn: '{role}' }} }} }}\n"
    )
}

#[test]
fn a_pod_that_may_have_access_keys_is_not_held_against_the_node_role() {
    let is_denied = |chart, version, values: &str| {
        let report = check(&[("main.tf", &(cluster_with_nodes() + &release(chart, version, values)))]);
        alarms(&report).contains("missing-permission")
    };
    let dns = |values: &str| is_denied("external-dns", "1.16.1", &format!("provider: aws\n{values}"));
    assert!(dns("env: [{ name: AWS_REGION, value: eu-west-1 }]"));
    assert!(!dns("env: [{ name: AWS_SHARED_CREDENTIALS_FILE, value: /keys/credentials }]"));
    assert!(dns("envFrom: [{ configMapRef: { name: settings } }]"));
    assert!(!dns("envFrom: [{ secretRef: { name: keys } }]"));
    assert!(dns("aws: { credentials: { secretName: '' } }"));
    assert!(!dns("aws: { credentials: { secretName: keys } }"));

    let storage = "configuration: { backupStorageLocation: [{ provider: aws, bucket: backups }] }
initContainers: [{ image: 'velero/velero-plugin-for-aws:v1.13.0' }]";
    let velero = |credentials| is_denied("velero", "11.0.0", &format!("{storage}\ncredentials: {{ {credentials} }}"));
    assert!(velero("useSecret: false"));
    assert!(!velero("existingSecret: keys"));
}

#[test]
fn the_role_of_another_component_is_not_misplaced() {
    let is_misplaced = |values: String| {
        let storage = "objstoreConfig: { type: s3, config: { bucket: metrics } }\ncompactor: { enabled: true }\n";
        let report = check(&[("main.tf", &release("thanos", "17.2.2", &(storage.to_owned() + &values)))]);
        alarms(&report).contains("unread-value")
    };
    let arn = "arn:aws:iam::111122223333:role/thanos";
    assert!(!is_misplaced(annotated("storegateway", arn)));
    // Its pods call no AWS API.
    assert!(is_misplaced(annotated("queryFrontend", arn)));
    assert!(!is_misplaced(annotated("queryFrontend", "")));
}

#[test]
fn a_role_that_also_trusts_the_cni_is_not_the_cnis() {
    let checks_cni = |subjects: &[&str], action| {
        let trust: Vec<_> = subjects.iter().map(|subject| trusting_token(subject)).collect();
        let report = check(&[("main.tf", &role("shared", &trust.join(", "), &[action]))]);
        report.targets.iter().any(|target| target.controller == "vpc-cni")
    };
    let both = ["kube-system:aws-node", "shop:orders"];
    assert!(!checks_cni(&both, "s3:GetObject"));
    assert!(checks_cni(&both, "ec2:AttachNetworkInterface"));
    assert!(checks_cni(&both[..1], "s3:GetObject"));
}

#[test]
fn a_remote_kustomization_does_not_hide_a_node_role_without_an_access_entry() {
    let found = |more: &str| {
        let root = cluster("") + &role("burst", &trusting_service("ec2"), &["ec2:DescribeTags"]) + more;
        let class =
            "apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: { name: a }\nspec: { role: burst }";
        let bases = "resources: [class.yaml, 'https://example.com/install.yaml']";
        let files = [("main.tf", &*root), ("kustomization.yaml", bases), ("class.yaml", class)];
        alarms(&crate::support::check("", &files))
    };
    assert!(found("").contains("Warning [node-access]"), "{}", found(""));
    let entry = r#"resource "aws_eks_access_entry" "burst" {
  cluster_name  = "shop"
  principal_arn = aws_iam_role.burst.arn
  type          = "EC2_LINUX"
}"#;
    let unread = "module \"nodes\" {\n source = \"acme/nodes/aws\"\n cluster = \"shop\"\n}";
    for admitted in [entry, unread] {
        assert!(!found(admitted).contains("node-access"), "{}", found(admitted));
    }
}
