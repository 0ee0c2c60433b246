schema: 1
id: aws-efs-csi-driver
name: Amazon EFS CSI driver
repository: kubernetes-sigs/aws-efs-csi-driver
releases: [1.4.0..9, 1.5.0..9, 1.6.0, 1.7.0..7, 2.0.0..9, 2.1.0..15, 2.2.0, 2.3.0..1, 3.0.0..1, 3.1..3.0, 3.4.0..1]
limits: >-
  The node pods are `aws-efs-csi-driver-node`. A role in another account is checked
  only if the inputs hold it, its StorageClass and the Secret's `stringData`.

detect:
  images: [aws-efs-csi-driver]
  charts: [aws-efs-csi-driver]
  chartVersions: {
    1.4.0..2: 2.2.7..9, 1.4.3..9: 2.3.0..6, 1.5.0..2: 2.3.7..9, 1.5.3..4: 2.4.0..1, 1.5.5: 2.4.2..3, 1.5.6: 2.4.4..5,
    1.5.7..9: 2.4.6..8, 1.6.0: 2.4.9, 1.7.0..7: 2.5.0..7, 2.0.0: 3.0.0, 2.0.1: 3.0.1..2, 2.0.2..8: 3.0.3..9, 2.0.9: 3.1.0,
    2.1.1: 3.1.1..2, 2.1.2..8: 3.1.3..9, 2.1.9..15: 3.2.0..6, 2.2..3.0: 3.3..4.0, 2.3.1: 3.4.1, 3.0.0..1: 4.0.0..1,
    3.1..4.0: 4.1..4.0, 3.4.1: 4.4.1 }
  addons: [aws-efs-csi-driver]
  values: [controller.deleteAccessPointRootDir=*, controller.serviceAccount.name=efs-csi-*]

serviceAccount:
  namespace: kube-system
  name: efs-csi-controller-sa
  valuesKey: controller.serviceAccount
  chartName: efs-csi-controller-sa
  optional: true
  namespaceKeys: []

---
credentials:
  otherServiceAccounts: [node.serviceAccount]
  withoutPodIdentity: { releases: "<2.0.3", evidence: go.mod@v2.0.3 }
  clients:
    - at: Secret:stringData
      optional: true
      referrers:
        - at: StorageClass:parameters[provisioningMode=efs-ap|s3files-ap]
          name: csi.storage.k8s.io/provisioner-secret-name
          namespace: csi.storage.k8s.io/provisioner-secret-namespace
      role: awsRoleArn
      externalId: externalId
      evidence: pkg/driver/controller.go@v3.4.1

values:
  fileSystem:
    title: file system
    many: true
    optional: true
    strip: ["*:"]
    from: [StorageClass:parameters.fileSystemId, values:storageClasses.parameters.fileSystemId]
  fileSystemRole: { title: role in the file system's account, from: Secret:stringData.awsRoleArn }

features:
  dynamic:
    title: dynamic provisioning
    default: true
    setting: a StorageClass with `provisioningMode`
    on: [StorageClass:parameters.provisioningMode=efs-ap, values:storageClasses.parameters.provisioningMode=efs-ap]
    off: [StorageClass:parameters.provisioningMode=s3files-ap, PersistentVolume:spec.csi.driver=efs.csi.aws.com, values:controller.create=false]
  s3Files: { title: S3 Files volumes, releases: ">=3.0.0", on: [StorageClass:parameters.provisioningMode=s3files-ap, values:storageClasses.parameters.provisioningMode=s3files-ap] }
  fixedIds:
    title: a fixed `uid` and `gid`
    on: ["StorageClass:parameters[provisioningMode][uid=*].gid=*", "values:storageClasses.parameters[uid=*].gid=*"]
  reuse: { title: reuse of access points, releases: ">=1.7.0", on: [StorageClass:parameters.reuseAccessPoint, values:storageClasses.parameters.reuseAccessPoint] }
  zoneAffinity: { title: zone affinity, releases: ">=2.3.0", on: [StorageClass:parameters.enforceZoneAffinity, values:storageClasses.parameters.enforceZoneAffinity] }
  deleteRootDirectory:
    title: deleting an access point's directory
    setting: "`controller.deleteAccessPointRootDir`"
    on: [values:controller.deleteAccessPointRootDir, arg:delete-access-point-root-dir]
  tagging:
    title: tags on access points
    default: true
    releases: ">=3.4.0"
    setting: a StorageClass's `enableTagging`
    off: [StorageClass:parameters.enableTagging=false, values:storageClasses.parameters.enableTagging=false]
  crossAccount:
    title: a file system in another account
    setting: "`awsRoleArn` in the provisioner's secret"
    on: StorageClass:parameters[provisioningMode]."csi.storage.k8s.io/provisioner-secret-name"
    endsAtHop: true
  mountAddress:
    title: mounts from another account by address
    setting: "`awsRoleArn` without `crossaccount` in the provisioner's secret"
    on: Secret:stringData[!crossaccount].awsRoleArn
  mountFallback: { title: mounts that cannot use DNS }

each: StorageClass:parameters.provisioningMode=efs-ap|s3files-ap

tags:
  accessPoint:
    setting: "`controller.tags`"
    from: [values:controller.tags, arg:tags]
    tags: [{ key: efs.csi.aws.com/cluster, value: "true", scopes: true }]
  none: {}

requests:
  - feature: [dynamic, "!crossAccount"]
    resource: &fileSystem arn:{partition}:elasticfilesystem:{region}:{account}:file-system/{fileSystem}
    denied: No access point is made, so claims stay pending.
    evidence: pkg/driver/controller.go@v3.4.1
    requests:
      - { action: elasticfilesystem:CreateAccessPoint, feature: tagging, tags: accessPoint }
      - { action: elasticfilesystem:CreateAccessPoint, feature: "!tagging", gap: {}, unverified: true }
      - action: elasticfilesystem:TagResource
        feature: tagging
        impliedBy: elasticfilesystem:CreateAccessPoint
        context: { elasticfilesystem:CreateAction: CreateAccessPoint }
        tags: accessPoint
        resourceTags: accessPoint
        requiredSince: "2023"
        gap: { mended: 1.5.4 }
        evidence: commit/cd41c38c9
      - action: elasticfilesystem:DescribeFileSystems
        evidence: pkg/driver/controller.go@v1.7.3
        requests:
          - { releases: "<1.7.3" }
          - { releases: ">=1.7.3 <=2.3.0", feature: fixedIds }
          - { feature: zoneAffinity, evidence: pkg/driver/controller.go@v2.3.1 }
      - action: elasticfilesystem:DescribeAccessPoints
        requests: [{ releases: ">=1.7.0", feature: "!fixedIds" }, { feature: reuse }]
      - resource: arn:{partition}:elasticfilesystem:{region}:{account}:access-point/fsap-<0a1b2c3d4e5f60718>
        resourceTags: accessPoint
        denied: Released volumes are never deleted.
        requests:
          - { action: elasticfilesystem:DeleteAccessPoint, feature: tagging }
          - { action: elasticfilesystem:DeleteAccessPoint, feature: "!tagging", resourceTags: none, gap: {}, unverified: true }
          - { action: elasticfilesystem:DescribeAccessPoints, feature: deleteRootDirectory }
      - action: [elasticfilesystem:ClientMount, elasticfilesystem:ClientWrite, elasticfilesystem:ClientRootAccess]
        feature: deleteRootDirectory
        # The mount is made with the pod's own credentials, never with the assumed role's.
        unless: fileSystemRole=arn:*
        gap: {}
        unverified: true
        denied: Unless the file system's own policy grants it, released volumes are never deleted.
      - action: elasticfilesystem:DescribeMountTargets
        feature: mountAddress
        severity: warning
        denied: Volumes get no mount target's address, and the newest releases do not make them at all.

  - feature: mountFallback
    denied: The mount fails.
    evidence: docs/faq.md@v3.4.1
    requests:
      - { action: ec2:DescribeAvailabilityZones, resource: "*" }
      - { action: elasticfilesystem:DescribeMountTargets, resource: *fileSystem }

  - action: sts:AssumeRole
    resource: "{fileSystemRole}"
    feature: crossAccount
    gap: {}
    denied: No access point is made, so claims stay pending.
    evidence: pkg/cloud/cloud.go@v3.4.1

  - feature: s3Files
    resource: arn:{partition}:s3files:{region}:{account}:file-system/{fileSystem}
    denied: Claims for S3 Files stay pending.
    evidence: docs/iam-policy-create.md@v3.4.1
    requests:
      - { action: s3files:ListFileSystems, resource: "*" }
      - { action: s3files:ListAccessPoints }
      - { action: s3files:CreateAccessPoint, tags: accessPoint }
      - resource: arn:{partition}:s3files:{region}:{account}:file-system/{fileSystem}/access-point/<fsap-0a1b2c3d4e5f60718>
        resourceTags: accessPoint
        requests:
          - { action: s3files:TagResource, impliedBy: s3files:CreateAccessPoint, tags: accessPoint, context: { s3files:CreateAction: CreateAccessPoint } }
          - { action: s3files:DeleteAccessPoint, denied: Released volumes are never deleted. }
