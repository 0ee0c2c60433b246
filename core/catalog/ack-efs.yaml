# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-efs
name: ACK's EFS controller
repository: aws-controllers-k8s/efs-controller
releases: [0.0.8..10, 1.0.0..19, 1.1.0..2, 1.2.0..3, 1.3.0..1, 1.4.0..1]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/efs-controller]
  charts: [efs-chart]
  values: [serviceAccount.name=ack-efs-controller]
  signs: ["*.efs.services.k8s.aws:kind"]
  requires: ["*.efs.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-efs-controller, chartName: ack-efs-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [efs.services.k8s.aws]
managedPolicies: [AmazonElasticFileSystemFullAccess]

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  elasticfilesystemAccessPoint: { title: elasticfilesystem access-point, many: true, optional: true }
  elasticfilesystemFileSystem: { title: elasticfilesystem file-system, many: true, optional: true }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.efs.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.efs.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  accessPoint: { title: the kind AccessPoint, kind: true, default: true, on: AccessPoint.efs.services.k8s.aws:kind, off: &shown ["*.efs.services.k8s.aws:kind", "chart:", "workload:", "values:"] }
  fileSystem: { title: the kind FileSystem, kind: true, default: true, on: FileSystem.efs.services.k8s.aws:kind, off: *shown }
  mountTarget: { title: the kind MountTarget, kind: true, default: true, on: MountTarget.efs.services.k8s.aws:kind, off: *shown }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.efs.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <efs-1.4.1> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: accessPoint
    denied: The AccessPoint never syncs.
    evidence: pkg/resource/access_point/sdk.go@v1.4.1
    requests:
      - { action: elasticfilesystem:DescribeAccessPoints, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:access-point/{elasticfilesystemAccessPoint}", resourceTags: managed }
      - { action: elasticfilesystem:CreateAccessPoint, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, tags: managed }
      - { action: elasticfilesystem:TagResource, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:access-point/{elasticfilesystemAccessPoint}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:UntagResource, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:access-point/{elasticfilesystemAccessPoint}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:DeleteAccessPoint, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:access-point/{elasticfilesystemAccessPoint}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: fileSystem
    denied: The FileSystem never syncs.
    evidence: pkg/resource/file_system/sdk.go@v1.4.1
    requests:
      - { action: [elasticfilesystem:DescribeFileSystems, elasticfilesystem:DescribeFileSystemPolicy, elasticfilesystem:DescribeBackupPolicy, elasticfilesystem:DescribeLifecycleConfiguration], resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", resourceTags: managed }
      - { action: elasticfilesystem:CreateFileSystem, resource: "*", feature: writes, tags: managed }
      - { action: elasticfilesystem:TagResource, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [elasticfilesystem:UntagResource, elasticfilesystem:UpdateFileSystem], resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:PutFileSystemPolicy, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, if: "FileSystem.efs.services.k8s.aws:spec.policy", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:PutBackupPolicy, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, if: "FileSystem.efs.services.k8s.aws:spec.backupPolicy", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:PutLifecycleConfiguration, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, if: "FileSystem.efs.services.k8s.aws:spec.lifecyclePolicies", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:UpdateFileSystemProtection, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, if: "FileSystem.efs.services.k8s.aws:spec.fileSystemProtection", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:DeleteFileSystem, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: elasticfilesystem:DeleteFileSystemPolicy, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", releases: ">=1.0.13", feature: writes, if: "FileSystem.efs.services.k8s.aws:spec.policy", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:DescribeReplicationConfigurations, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", releases: ">=1.1.1", resourceTags: managed }
      - { action: [elasticfilesystem:DeleteReplicationConfiguration, elasticfilesystem:CreateReplicationConfiguration], resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", releases: ">=1.1.1", feature: writes, if: "FileSystem.efs.services.k8s.aws:spec.replicationConfiguration", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
  - feature: mountTarget
    denied: The MountTarget never syncs.
    evidence: pkg/resource/mount_target/sdk.go@v1.4.1
    requests:
      - { action: [elasticfilesystem:DescribeMountTargets, elasticfilesystem:DescribeMountTargetSecurityGroups], resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", resourceTags: managed }
      - { action: elasticfilesystem:CreateMountTarget, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes }
      - { action: elasticfilesystem:ModifyMountTargetSecurityGroups, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, if: "MountTarget.efs.services.k8s.aws:spec.securityGroups", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:DeleteMountTarget, resource: "arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
