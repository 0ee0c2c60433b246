//! The chain that the report carries.

use std::fmt::Write;

use rolefit_core::types::Severity;

use super::side;
use crate::support::run;

const SET_UPS: &str = r#"
=== nothing but a release | karpenter@1.1.0
--- pool.yaml
{ apiVersion: karpenter.sh/v1, kind: NodePool, metadata: { name: default } }
=== IRSA, with the trust at fault
--- values.yaml
settings: { clusterName: demo }
serviceAccount:
  name: karpenter
  annotations: { eks.amazonaws.com/role-arn: '@ROLE/karpenter' }
--- role.json
{ "Role": { "RoleName": "karpenter", "Arn": "@ROLE/karpenter", "AssumeRolePolicyDocument": { "Statement": {
  "Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity", "Principal": { "Federated": "@PROVIDER" },
  "Condition": { "StringLike": { "@ISSUER:sub": "@SA:*:controller" } } } } } }
=== an annotation that names a policy
--- values.yaml
settings: { clusterName: demo }
serviceAccount:
  annotations: { eks.amazonaws.com/role-arn: 'arn:aws:iam::111122223333:policy/karpenter' }
=== two stores, one of them through a second role
--- main.tf
resource "aws_iam_role" "pod" {
  name = "secrets"
  assume_role_policy = jsonencode({ Statement = [{
    Effect = "Allow", Action = ["sts:AssumeRole", "sts:TagSession"], Principal = { Service = "pods.eks.amazonaws.com" }
  }] })
}
resource "aws_eks_pod_identity_association" "pod" {
  namespace       = "external-secrets"
  service_account = "external-secrets"
  role_arn        = aws_iam_role.pod.arn
}
--- stores.yaml
apiVersion: external-secrets.io/v1
kind: ClusterSecretStore
metadata: { name: here }
spec: { provider: { aws: { service: SecretsManager } } }
---
apiVersion: external-secrets.io/v1
kind: ClusterSecretStore
metadata: { name: there }
spec: { provider: { aws: { service: SecretsManager, role: 'arn:aws:iam::444455556666:role/reader' } } }
=== a store whose account is known only from the role that trusts it
--- store.yaml
apiVersion: external-secrets.io/v1
kind: SecretStore
metadata: { name: aws, namespace: shop }
spec: { provider: { aws: { auth: { jwt: { serviceAccountRef: { name: reader } } } } } }
--- role.json
{ "Role": { "RoleName": "shop", "Arn": "@ROLE/shop", "AssumeRolePolicyDocument": { "Statement": {
  "Effect": "Allow", "Action": "sts:AssumeRoleWithWebIdentity", "Principal": { "Federated": "@PROVIDER" },
  "Condition": { "StringEquals": { "@ISSUER:sub": "@SA:shop:reader" } } } } } }
=== a trust policy that tests what no input shows | external-dns@0.18.0
--- main.tf
resource "aws_eks_pod_identity_association" "dns" {
  namespace       = "dns"
  service_account = "external-dns"
  role_arn        = "@ROLE/dns"
}
--- trust.json
{ "Statement": { "Effect": "Allow", "Principal": { "Service": "pods.eks.amazonaws.com" }, "Action": ["sts:AssumeRole", "sts:TagSession"],
  "Condition": { "StringEquals": { "aws:RequestTag/kubernetes-namespace": "dns", "aws:SourceOrgId": "o-1" } } } }
"#;

/// The rules of the errors on each side, with neither the account nor the partition given.
fn errors(scenario: &str) -> [Vec<String>; 2] {
    [true, false].map(|is_faulty| {
        let mut call = side(scenario, is_faulty);
        call.values.clear();
        let errors = run(&call).findings.into_iter().filter(|finding| finding.severity == Severity::Error);
        errors.map(|finding| finding.rule).collect()
    })
}

#[test]
fn a_trusted_provider_states_the_partition() {
    let [faulty, sound] = errors(
        r#" | cert-manager@1.17.0
--- main.tf
resource "aws_iam_role" "certificates" {
  assume_role_policy = jsonencode({ Statement = [{ Effect = "Allow", Action = "sts:AssumeRoleWithWebIdentity",
    Principal = { Federated = "arn:aws-us-gov:iam::111122223333:oidc-provider/${var.issuer}" } }] })
}
resource "aws_iam_role_policy" "certificates" {
  role   = aws_iam_role.certificates.name
  policy = jsonencode({ Version = "2012-10-17", Statement = [
    { Effect = "Allow", Action = "route53:ListHostedZonesByName", Resource = "*" },
    { Effect = "Allow", Action = "route53:*", Resource = "arn:«aws¦aws-us-gov»:route53:::*" },
  ] })
}"#,
    );
    assert_eq!((faulty, sound), (vec!["wrong-partition".to_owned()], vec![]));
}

#[test]
fn a_trusted_provider_shows_that_a_hop_leaves_the_account() {
    let [faulty, sound] = errors(
        r#"
--- main.tf
resource "aws_iam_role" "hub" {
  name = "hub"
  assume_role_policy = jsonencode({ Statement = [{
    Effect = "Allow", Action = "sts:AssumeRoleWithWebIdentity", Principal = { Federated = "@PROVIDER" }
  }] })
}
resource "aws_iam_role_policy" "hub" {
  role   = aws_iam_role.hub.name
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "route53:Get*", Resource = "*" }] })
}
resource "helm_release" "dns" {
  chart  = "external-dns"
  values = [yamlencode({
    extraArgs      = ["--aws-assume-role=arn:aws:iam::«444455556666¦111122223333»:role/records"]
    serviceAccount = { annotations = { "eks.amazonaws.com/role-arn" = aws_iam_role.hub.arn } }
  })]
}"#,
    );
    assert_eq!((faulty, sound), (vec!["assume-role".to_owned()], vec![]));
}

#[test]
fn each_storage_class_is_judged_under_its_own_role() {
    let scenario = r#" | aws-efs-csi-driver@3.0.0
--- main.tf
resource "aws_iam_role_policy" "files" {
  role   = "files"
  policy = jsonencode({ Version = "2012-10-17", Statement = [
    { Effect = "Allow", Action = "sts:AssumeRole", Resource = "*" },
    { Effect = "Allow", Action = "elasticfilesystem:*", Resource = ["arn:aws:elasticfilesystem:*:*:file-system/fs-1", "arn:aws:elasticfilesystem:*:*:access-point/*"] },
  ] })
}
resource "aws_iam_role" "archive" { name = "archive" }
resource "aws_iam_role_policy" "archive" {
  role   = aws_iam_role.archive.name
  policy = jsonencode({ Version = "2012-10-17", Statement = [
    { Effect = "Allow", Action = "elasticfilesystem:«Describe¦»*", Resource = ["arn:aws:elasticfilesystem:*:*:file-system/fs-2", "arn:aws:elasticfilesystem:*:*:access-point/*"] },
  ] })
}
--- storage.yaml
kind: ServiceAccount
metadata: { name: efs-csi-controller-sa, namespace: kube-system, annotations: { eks.amazonaws.com/role-arn: '@ROLE/files' } }
---
kind: StorageClass
metadata: { name: near }
parameters: { provisioningMode: efs-ap, fileSystemId: fs-1 }
---
kind: StorageClass
metadata: { name: far }
parameters: { provisioningMode: efs-ap, fileSystemId: fs-2, csi.storage.k8s.io/provisioner-secret-name: archive }
---
kind: StorageClass
metadata: { name: unseen }
parameters: { provisioningMode: efs-ap, fileSystemId: fs-3, csi.storage.k8s.io/provisioner-secret-name: other }
---
kind: Secret
metadata: { name: archive }
stringData: { awsRoleArn: 'arn:aws:iam::444455556666:role/archive' }"#;
    let [faulty, sound] = errors(scenario);
    assert!(faulty.contains(&"missing-permission".to_owned()) && sound.is_empty(), "{faulty:?} {sound:?}");
    let roles: Vec<_> = run(&side(scenario, false)).targets.into_iter().filter_map(|target| target.role).collect();
    assert_eq!(roles, ["files", "archive"]);
}

#[test]
fn each_link_is_ok_broken_or_not_seen() {
    let mut shown = String::new();
    for set_up in SET_UPS.split("=== ").skip(1) {
        writeln!(shown, "# {}", set_up.lines().next().unwrap()).unwrap();
        let report = run(&side(set_up, true));
        for finding in report.findings.iter().filter(|finding| finding.severity == Severity::Error) {
            writeln!(shown, "{} belongs to {}", finding.rule, finding.target.as_deref().unwrap_or("no target"))
                .unwrap();
        }
        for target in report.targets {
            writeln!(shown, "{} as {}", target.controller, target.role.as_deref().unwrap_or("?")).unwrap();
            for link in target.chain {
                let line =
                    format!("  {:?} {:?} {} {}", link.state, link.kind, link.name, link.note.unwrap_or_default());
                writeln!(shown, "{}", line.trim_end()).unwrap();
            }
        }
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn a_managed_policy_that_was_left_out_is_named() {
    let text = "Resources:
  Role:
    Type: AWS::IAM::Role
    Properties: { ManagedPolicyArns: ['arn:aws:iam::aws:policy/AmazonEKSComputePolicy'] }
  Cluster:
    Type: AWS::EKS::Cluster
    Properties: { Name: demo, RoleArn: !GetAtt Role.Arn, ComputeConfig: { Enabled: true } }";
    let inputs = vec![rolefit_core::types::Input::new("stack.yaml", text)];
    let report = crate::support::run(&rolefit_core::types::CheckCall { inputs, ..Default::default() });
    let suggests =
        |name: &str| report.findings.iter().filter_map(|it| it.help.as_ref()).any(|help| help.contains(name));
    assert!(suggests("`AmazonEKSBlockStoragePolicy`") && !suggests("`AmazonEKSComputePolicy`"));
}

#[test]
fn the_role_of_each_clusters_association_is_checked() {
    let cluster = |name: &str, action: &str| {
        format!(
            r#"resource "aws_iam_role" "{name}" {{
  name = "{name}"
  inline_policy {{ policy = jsonencode({{ Statement = {{ Effect = "Allow", Action = "{action}", Resource = "*" }} }}) }}
}}
resource "aws_eks_pod_identity_association" "{name}" {{
  cluster_name    = "{name}"
  namespace       = "dns"
  service_account = "external-dns"
  role_arn        = aws_iam_role.{name}.arn
}}
"#
        )
    };
    let root = cluster("east", "route53:List*") + &cluster("west", "route53:*");
    let report = crate::support::check("external-dns@0.16.1", &[("main.tf", &root)]);
    assert_eq!((report.targets.len(), report.verdict), (2, rolefit_core::types::Verdict::Fail));
}
