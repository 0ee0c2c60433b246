schema: 1
id: aws-fsx-csi-driver
name: Amazon FSx for Lustre CSI driver
repository: kubernetes-sigs/aws-fsx-csi-driver
releases: [1.2.0, 1.3.0, 1.4.0, 1.5.0, 1.6.0, 1.7.0, 1.8.0, 1.9.0]

detect:
  images: [aws-fsx-csi-driver]
  charts: [aws-fsx-csi-driver]
  chartVersions: { 1.2.0: 1.9.0..2, 1.3.0: 1.10.0, 1.4.0: 1.11.0, 1.5.0: 1.12.0..1, 1.6.0: 1.13.0, 1.7.0: 1.14.0,
    1.8.0: [1.15.0, 1.16.0], 1.9.0: 1.17.0 }
  addons: [aws-fsx-csi-driver]
  values: [controller.serviceAccount.name=fsx-csi-*]
  unless: [workload:kind=DaemonSet]

serviceAccount:
  namespace: kube-system
  name: fsx-csi-controller-sa
  valuesKey: controller.serviceAccount
  chartName: fsx-csi-controller-sa
  optional: true
  namespaceKeys: []

---
credentials: { idleServiceAccount: fsx-csi-node-sa, otherServiceAccounts: [node.serviceAccount] }

values:
  region: { from: [values:controller.region, env:AWS_REGION] }
  bucket: { title: linked bucket, many: true, extract: "s3://([^/]+)", from: &import "StorageClass:[provisioner=fsx.csi.aws.com].parameters.s3ImportPath" }

features:
  dynamic:
    title: dynamic provisioning
    default: true
    setting: a StorageClass of the driver
    on: StorageClass:provisioner=fsx.csi.aws.com
    off: PersistentVolume:spec.csi.driver=fsx.csi.aws.com
  resize: { title: resizing a volume, granted: true, on: "StorageClass:[provisioner=fsx.csi.aws.com].allowVolumeExpansion" }
  linkedBucket: { title: a linked bucket, on: *import }

tags:
  fileSystem:
    from: "StorageClass:[provisioner=fsx.csi.aws.com].parameters.extraTags"
    tags: [{ key: CSIVolumeName, value: pvc-<3f9c1a52>, scopes: true }]

requests:
  - feature: dynamic
    denied: No file system is made, so claims stay pending.
    evidence: pkg/cloud/cloud.go@v1.9.0
    requests:
      - { action: fsx:DescribeFileSystems, resource: "*" }
      - resource: arn:{partition}:fsx:{region}:{account}:file-system/*
        tags: fileSystem
        requests: [{ action: fsx:CreateFileSystem }, { action: fsx:TagResource, impliedBy: fsx:CreateFileSystem }]
      - resource: arn:{partition}:fsx:{region}:{account}:file-system/<fs-0a1b2c3d4e5f60718>
        resourceTags: fileSystem
        requests:
          - { action: fsx:DeleteFileSystem, denied: Released volumes are never deleted. }
          - { action: fsx:UpdateFileSystem, feature: resize, denied: Volumes cannot be resized. }
      - impliedBy: fsx:CreateFileSystem
        unverified: true
        evidence: docs/install.md@v1.9.0
        requests:
          - action: iam:CreateServiceLinkedRole
            resource: arn:{partition}:iam::{account}:role/aws-service-role/fsx.amazonaws.com/AWSServiceRoleForAmazonFSx
            context: { iam:AWSServiceName: fsx.amazonaws.com }
            denied: The first file system of an account is not made.
          - feature: linkedBucket
            requests:
              - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{bucket}" }
              - action: [iam:CreateServiceLinkedRole, iam:AttachRolePolicy, iam:PutRolePolicy]
                resource: arn:{partition}:iam::{account}:role/aws-service-role/s3.data-source.lustre.fsx.amazonaws.com/<AWSServiceRoleForFSxS3Access_fs-0a1b>
