//! The policy that a workload's makers publish passes, and each of its grants is needed or explained.

use rolefit_model::catalog::Catalog;

use super::examples::{example, run};
use crate::support::alarms;

const OBJECTS: &str = "s3:ListBucket s3:GetObject s3:PutObject s3:DeleteObject";
const THANOS: &str = "thanos-compactor thanos-receive thanos-ruler thanos-sidecar thanos-store-gateway";

/// The workloads, the actions that their makers grant, and those of them that the catalog has no request for.
const LISTED: [(&str, &str, &str); 7] = [
    // docs/sources/configure/storage.md
    ("loki", OBJECTS, ""),
    // docs/storage.md
    (THANOS, OBJECTS, ""),
    // docs/sources/tempo/configuration/hosted-storage/s3.md
    ("tempo", "s3:ListBucket s3:GetObject s3:PutObject s3:DeleteObject s3:GetObjectTagging s3:PutObjectTagging", ""),
    // docs/configure-artifact-repository.md. Only artifact garbage collection deletes, in a pod of its own.
    ("argo-workflows", OBJECTS, "s3:DeleteObject"),
    // docs/install.md
    (
        "aws-fsx-csi-driver",
        "iam:CreateServiceLinkedRole iam:AttachRolePolicy iam:PutRolePolicy s3:ListBucket fsx:CreateFileSystem \
         fsx:DeleteFileSystem fsx:DescribeFileSystems fsx:TagResource fsx:UpdateFileSystem",
        "",
    ),
    // README.md
    (
        "secrets-store-csi-provider-aws",
        "secretsmanager:GetSecretValue secretsmanager:DescribeSecret ssm:GetParameters",
        "",
    ),
    // docs/spec/v1/buckets.md, beside the managed policy for a registry
    ("flux-source-controller", "s3:GetObject s3:ListBucket", ""),
];

/// The workloads whose makers name one of AWS's managed policies.
const MANAGED: [(&str, &str); 5] = [
    ("amazon-cloudwatch-observability", "CloudWatchAgentServerPolicy"),
    ("flux-source-controller flux-image-reflector-controller", "AmazonEC2ContainerRegistryReadOnly"),
    ("prometheus prometheus-operator kube-prometheus-stack", "AmazonPrometheusRemoteWriteAccess"),
    ("aws-efs-csi-driver-node", "AmazonS3FilesClientFullAccess"),
    ("ack-sqs", "AmazonSQSFullAccess"),
];

/// The workload's example, with the makers' grants in place of its own.
fn with_makers_policy(id: &str) -> String {
    let is_for = |ids: &str| ids.split(' ').any(|it| it == id);
    let mut policy = String::new();
    if let Some((_, actions, _)) = LISTED.iter().find(|row| is_for(row.0)) {
        let statement = format!("{{ Effect: Allow, Action: [{}], Resource: '*' }}", actions.replace(' ', ", "));
        policy += &format!("      permissionPolicy: {{ Version: '2012-10-17', Statement: [{statement}] }}\n");
    }
    if let Some((_, name)) = MANAGED.iter().find(|row| is_for(row.0)) {
        policy += &format!("      permissionPolicyARNs: ['arn:aws:iam::aws:policy/{name}']\n");
    }
    format!("{}{policy}", example(id).split_once("      permissionPolicy:\n").unwrap().0)
}

#[test]
fn the_makers_policy_passes() {
    let ids = LISTED.iter().map(|row| row.0).chain(MANAGED.iter().map(|row| row.0)).flat_map(|ids| ids.split(' '));
    for id in ids {
        let report = run(&with_makers_policy(id));
        assert!(report.targets.iter().any(|target| target.controller == id), "{id}");
        assert_eq!(alarms(&report), "", "{id}");
    }
}

#[test]
fn each_of_the_makers_grants_is_needed_or_explained() {
    let catalog = Catalog::new(&[]).unwrap();
    for (ids, actions, explained) in LISTED {
        let sends =
            |id: &str, action: &str| catalog.get(id).unwrap().facts().needs.iter().any(|it| it.action == action);
        let spare: Vec<_> = actions.split(' ').filter(|action| !ids.split(' ').any(|id| sends(id, action))).collect();
        assert_eq!(spare.join(" "), explained, "{ids}");
    }
}
