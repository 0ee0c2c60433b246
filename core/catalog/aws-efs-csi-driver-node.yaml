schema: 1
id: aws-efs-csi-driver-node
name: the EFS CSI driver's node pod
repository: kubernetes-sigs/aws-efs-csi-driver
releases: [1.4.0..9, 1.5.0..9, 1.6.0, 1.7.0..7, 2.0.0..9, 2.1.0..15, 2.2.0, 2.3.0..1, 3.0.0..1, 3.1..3.0, 3.4.0..1]
limits: >-
  It covers mounts that are signed: those of S3 Files, and those of EFS with the option `iam`.

detect:
  images: [aws-efs-csi-driver]
  charts: [aws-efs-csi-driver]
  chartVersions: {
    1.4.0..2: 2.2.7..9, 1.4.3..9: 2.3.0..6, 1.5.0..2: 2.3.7..9, 1.5.3..4: 2.4.0..1, 1.5.5: 2.4.2..3, 1.5.6: 2.4.4..5,
    1.5.7..9: 2.4.6..8, 1.6.0: 2.4.9, 1.7.0..7: 2.5.0..7, 2.0.0: 3.0.0, 2.0.1: 3.0.1..2, 2.0.2..8: 3.0.3..9, 2.0.9: 3.1.0,
    2.1.1: 3.1.1..2, 2.1.2..8: 3.1.3..9, 2.1.9..15: 3.2.0..6, 2.2..3.0: 3.3..4.0, 2.3.1: 3.4.1, 3.0.0..1: 4.0.0..1,
    3.1..4.0: 4.1..4.0, 3.4.1: 4.4.1 }
  addons: [aws-efs-csi-driver]
  requires:
    - PersistentVolume:spec.csi[driver=efs.csi.aws.com].volumeHandle=s3files:*
    - StorageClass:[provisioner=efs.csi.aws.com].parameters.provisioningMode=s3files-ap
    - PersistentVolume:spec[csi.driver=efs.csi.aws.com].mountOptions=iam
    - StorageClass:[provisioner=efs.csi.aws.com].mountOptions=iam
    - values:storageClasses.mountOptions=iam
  unless: [workload:kind=Deployment]

serviceAccount:
  namespace: kube-system
  name: efs-csi-node-sa
  valuesKey: node.serviceAccount
  chartName: efs-csi-node-sa
  optional: true
  namespaceKeys: []

---
credentials: { daemonSet: true, hostNetwork: true, otherServiceAccounts: [controller.serviceAccount] }
managedPolicies: [AmazonS3FilesClientFullAccess]

values:
  s3FileSystem:
    title: S3 Files file system
    many: true
    optional: true
    extract: "^(?:s3files:)?([^:]+)"
    from: &s3Files
      - PersistentVolume:spec.csi[driver=efs.csi.aws.com].volumeHandle=s3files:*
      - StorageClass:parameters[provisioningMode=s3files-ap].fileSystemId
  fileSystem:
    title: EFS file system
    many: true
    optional: true
    extract: "^(?:efs:)?([^:]+)"
    from: &signed
      - PersistentVolume:spec[mountOptions=iam].csi[driver=efs.csi.aws.com].volumeHandle!=s3files:*
      - StorageClass:[mountOptions=iam].parameters[provisioningMode=efs-ap].fileSystemId
      - values:storageClasses[mountOptions=iam].parameters.fileSystemId

features:
  s3Files: { title: S3 Files volumes, releases: ">=3.0.0", needsRole: true, on: *s3Files }
  signedMounts: { title: mounts with the option `iam`, on: *signed }
  writes:
    title: writing
    default: true
    on: ["PersistentVolume:spec[!accessModes=ReadOnlyMany].csi.driver=efs.csi.aws.com", StorageClass:provisioner=efs.csi.aws.com]
    off: PersistentVolume:spec.csi.driver=efs.csi.aws.com

requests:
  # The file system's own policy may grant these, and that of S3 Files is not read.
  - feature: s3Files
    unverified: true
    resource: arn:{partition}:s3files:{region}:{account}:file-system/{s3FileSystem}
    evidence: docs/iam-policy-create.md@v3.4.1
    requests:
      - { action: s3files:ClientMount, denied: "Unless the file system's policy allows it, the volume does not mount." }
      - { action: s3files:ClientWrite, feature: writes, denied: The volume is read-only. }
  # A file system without a policy admits everyone, so the role's own policy matters only beside one.
  - feature: signedMounts
    resource: arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{fileSystem}
    context: { aws:SecureTransport: "true", elasticfilesystem:AccessedViaMountTarget: "true" }
    openByDefault: true
    evidence: pkg/driver/node.go@v3.4.1
    requests:
      - { action: elasticfilesystem:ClientMount, denied: The volume does not mount. }
      - { action: elasticfilesystem:ClientWrite, feature: writes, denied: The volume is read-only. }
