schema: 1
id: aws-ebs-csi-driver
name: Amazon EBS CSI driver
repository: kubernetes-sigs/aws-ebs-csi-driver
releases: [1.20.0, 1.21.0, 1.22.0..1, 1.23.0..2, 1.24.0..1, 1.25.0, 1.26.0..1, 1.27.0, 1.28.0, 1.29.0..1, 1.30..37.0,
  1.38.0..1, 1.39.0..1, 1.40.0..1, 1.41..46.0, 1.47.0..1, 1.48.0, 1.49.0..2, 1.50.0..3, 1.51.0..2, 1.52.0..1, 1.53..56.0,
  1.57.0..1, 1.58.0, 1.59.0, 1.60.0..1, 1.61.0..1, 1.62.0, 1.63.0..1, 1.64.0]

detect:
  images: [aws-ebs-csi-driver]
  charts: [aws-ebs-csi-driver]
  chartVersions: {
    1.20..22.0: 2.20..22.0, 1.22.1: 2.22.1, 1.23.0..2: 2.23.0..2, 1.24.0..1: 2.24.0..1, 1.25..26.0: 2.25..26.0,
    1.26.1: 2.26.1, 1.27.0: 2.27.0, 1.28.0: 2.28.0..1, 1.29.0..1: 2.29.0..1, 1.30..34.0: 2.30..34.0,
    1.35.0: 2.35.0..1, 1.36..37.0: 2.36..37.0, 1.38.1: 2.38.1, 1.39.0: 2.39.0..3, 1.40.0: 2.40.0..2, 1.40.1: 2.40.3,
    1.41..44.0: 2.41..44.0, 1.45.0: 2.45.0..1, 1.46..47.0: 2.46..47.0, 1.47.1: 2.47.1, 1.48.0: 2.48.0,
    1.49.0: 2.49.0..1, 1.49.1..2: 2.49.2..3, 1.50.0..1: 2.50.0..1, 1.50.2..3: 2.50.3..4, 1.51.0: 2.51.0,
    1.51.1..2: 2.51.2..3, 1.52.0..1: 2.52.0..1, 1.53.0: 2.53.0, 1.54.0: 2.54.0..1, 1.55.0: 2.55.0..1,
    1.56.0: 2.56.0..1, 1.57.1: 2.57.1, 1.58..60.0: 2.58..60.0, 1.60..61.1: 2.60..61.1, 1.62..63.0: 2.62..63.0,
    1.63.1: 2.63.1, 1.64.0: 2.64.0 }
  addons: [aws-ebs-csi-driver]
  values: [controller.k8sTagClusterId|extraVolumeTags|volumeModificationFeature, controller.serviceAccount.name=ebs-csi-*]

serviceAccount:
  namespace: kube-system
  name: ebs-csi-controller-sa
  valuesKey: controller.serviceAccount
  chartName: ebs-csi-controller-sa
  namespaceKeys: []

---
credentials:
  idleServiceAccount: ebs-csi-node-sa
  withoutPodIdentity: { releases: "<1.26.0", evidence: go.mod@v1.26.0 }

values:
  region: { from: [values:controller.region, env:AWS_REGION] }
  clusterName: { title: cluster name, from: [values:controller.k8sTagClusterId, arg:k8s-tag-cluster-id] }
  kmsKey:
    title: KMS key
    many: true
    key: true
    from: &key
      - StorageClass:[provisioner=ebs.csi.aws.com|kubernetes.io/aws-ebs].parameters[!kms*=*alias/aws/*].kms*
      - values:storageClasses.parameters[!kms*=*alias/aws/*].kms*
  volume:
    title: volume that the driver did not make
    many: true
    optional: true
    from: PersistentVolume:[!metadata.annotations."pv.kubernetes.io/provisioned-by"].spec.csi[driver=ebs.csi.aws.com].volumeHandle
  snapshot:
    title: snapshot that the driver did not make
    many: true
    optional: true
    from: &snapshots VolumeSnapshotContent:spec[driver=ebs.csi.aws.com].source.snapshotHandle
  defaultKey: { title: account's default EBS key, key: true, from: &defaultKey "AWS::EC2::EbsDefaultKmsKey:KmsKeyId!=*alias/aws/*" }

features:
  clusterTags:
    title: tags that name the cluster
    setting: "`controller.k8sTagClusterId`"
    on: [values:controller.k8sTagClusterId, arg:k8s-tag-cluster-id, "addon:"]
  claimTags:
    title: tags that name the claim
    default: true
    setting: "`controller.extraCreateMetadata`"
    off: [values:controller.extraCreateMetadata=false, arg:extra-create-metadata=false]
  resize:
    title: resizing or modifying a volume
    granted: true
    on:
      - StorageClass:[provisioner=ebs.csi.aws.com|kubernetes.io/aws-ebs].allowVolumeExpansion
      - values:storageClasses.allowVolumeExpansion
      - values:defaultStorageClass.enabled
      - VolumeAttributesClass:driverName=ebs.csi.aws.com
      - values:controller.volumeModificationFeature.enabled
      - PersistentVolumeClaim:metadata.annotations."ebs.csi.aws.com/*"
  snapshots:
    title: volume snapshots
    on: [VolumeSnapshotClass:driver=ebs.csi.aws.com, VolumeSnapshot:spec.source.persistentVolumeClaimName, values:volumeSnapshotClasses]
  restore: { title: restoring a snapshot, on: PersistentVolumeClaim:spec.dataSource*.kind=VolumeSnapshot }
  staticSnapshots:
    title: restoring a snapshot that the driver did not make
    on: *snapshots
  staticVolumes:
    title: volumes that the driver did not make
    on: PersistentVolume:[!metadata.annotations."pv.kubernetes.io/provisioned-by"].spec.csi.driver=ebs.csi.aws.com
  inTreeVolumes: { title: volumes of the old in-tree provisioner, on: PersistentVolume:spec.awsElasticBlockStore }
  fastRestore:
    title: fast snapshot restore
    on: [VolumeSnapshotClass:parameters.fastSnapshotRestore*, values:volumeSnapshotClasses.parameters.fastSnapshotRestore*]
  snapshotLock:
    title: snapshot locks
    releases: ">=1.55.0"
    on: [VolumeSnapshotClass:parameters.lockMode, values:volumeSnapshotClasses.parameters.lockMode]
  addTags: { title: adding tags to a volume, releases: ">=1.33.0", on: VolumeAttributesClass:parameters.tagSpecification* }
  deleteTags: { title: removing tags from a volume, releases: ">=1.33.0", on: VolumeAttributesClass:parameters.tagDeletion* }
  snow: { title: Snow devices, releases: "<=1.43.0", on: StorageClass:parameters.type=sbg1|sbp1 }
  awaitInitialization:
    title: waiting for a volume to initialize
    releases: ">=1.46.0"
    on: [StorageClass:parameters.blockAttachUntilInitialized, values:storageClasses.parameters.blockAttachUntilInitialized]
  clone: { title: cloning a claim, releases: ">=1.51.0", on: PersistentVolumeClaim:spec.dataSource*.kind=PersistentVolumeClaim }
  hyperPod: { title: SageMaker HyperPod nodes, releases: ">=1.47.0" }
  customerKey: { title: a customer managed key, on: *key }
  defaultKey: { title: the account's own default key, on: *defaultKey }
  encrypts:
    title: volumes that are encrypted and name no key
    on:
      - "AWS::EC2::EbsEncryptionByDefault:[!Enabled=false]"
      - StorageClass:[provisioner=ebs.csi.aws.com].parameters[!kms*].encrypted
      - values:storageClasses.parameters[!kms*].encrypted

tags:
  own:
    setting: "`controller.extraVolumeTags`"
    from: [values:controller.extraVolumeTags, arg:extra-tags]
    tags:
      - { key: ebs.csi.aws.com/cluster, value: "true", scopes: true }
      - { key: "kubernetes.io/cluster/{clusterName}", value: owned, feature: clusterTags }
      - { key: Name, value: "{clusterName}-dynamic-<pvc-3f9c1a52>", feature: clusterTags }
      - { key: ebs.csi.aws.com/cluster-name, value: "{clusterName}", feature: clusterTags, releases: ">=1.58.0" }
  volume:
    include: own
    from: ["StorageClass:[provisioner=ebs.csi.aws.com].parameters.tagSpecification*", values:storageClasses.parameters.tagSpecification*]
    tags:
      - { key: CSIVolumeName, value: pvc-<3f9c1a52> }
      - { key: KubernetesCluster, value: "{clusterName}", feature: clusterTags }
      - { key: kubernetes.io/created-for/pvc/name, value: <data>, feature: claimTags }
      - { key: kubernetes.io/created-for/pvc/namespace, value: <default>, feature: claimTags }
      - { key: kubernetes.io/created-for/pv/name, value: pvc-<3f9c1a52>, feature: claimTags }
  snapshot:
    include: own
    from: ["VolumeSnapshotClass:[driver=ebs.csi.aws.com].parameters.tagSpecification*", values:volumeSnapshotClasses.parameters.tagSpecification*]
    tags: [{ key: CSIVolumeSnapshotName, value: snapshot-<3f9c1a52> }]
  foreign: { open: true, lacks: [ebs.csi.aws.com/cluster, kubernetes.io/created-for/pvc/name] }
  probe: { tags: [{ key: CSIVolumeName, value: pvc-<3f9c1a52> }] }
  inTree: { tags: [{ key: kubernetes.io/created-for/pvc/name, value: <data>, scopes: true }] }
  added: { from: VolumeAttributesClass:parameters.tagSpecification*, tags: [{ key: <team>, value: <shop> }] }

requests:
  - resource: "*"
    evidence: pkg/cloud/cloud.go@v1.64.0
    requests:
      - { action: [ec2:DescribeVolumes, ec2:DescribeInstances], denied: No volume is made or attached. }
      - action: ec2:DescribeAvailabilityZones
        requests:
          - { releases: "<1.49.0", severity: warning, denied: A claim that names no zone stays pending. }
          - { releases: "<1.49.0", feature: fastRestore, denied: The snapshot fails. }
          - { releases: ">=1.49.0", denied: "The health probe fails, so the pod restarts over and over.", evidence: pkg/driver/identity.go@v1.64.0 }
      - action: ec2:DescribeInstanceTypes
        releases: ">=1.59.0"
        severity: warning
        denied: Attaching falls back to built-in limits, which upstream means to stop allowing.
        evidence: CHANGELOG.md@v1.64.0
      - { action: ec2:DescribeVolumesModifications, feature: resize, denied: Volumes cannot be resized or modified. }
      - { action: ec2:DescribeSnapshots, feature: snapshots, denied: No snapshot is made. }
      - { action: ec2:DescribeVolumeStatus, feature: awaitInitialization, denied: Volumes made from a snapshot do not attach. }

  - resource: arn:{partition}:ec2:{region}:{account}:volume/*
    tags: volume
    denied: No volume is made, so claims stay pending.
    evidence: pkg/cloud/cloud.go@v1.64.0
    requests:
      - { action: ec2:CreateVolume }
      - { action: ec2:CreateTags, impliedBy: ec2:CreateVolume, context: { ec2:CreateAction: CreateVolume } }
      - action: ec2:CreateVolume
        releases: ">=1.50.0"
        tags: probe
        severity: info
        unverified: true
        gap: { releases: ">=1.59.0" }
        denied: The dry run that learns the IOPS limits fails, and built-in limits are used.
      - feature: clone
        gap: { mended: 1.54.0 }
        denied: A cloned claim stays pending.
        requests:
          - { action: ec2:CopyVolumes }
          - { action: ec2:CreateTags, impliedBy: ec2:CopyVolumes, context: { ec2:CreateAction: CopyVolumes } }

  - resource: arn:{partition}:ec2:{region}:{account}:volume/vol-<0a1b2c3d4e5f60718>
    resourceTags: volume
    evidence: pkg/cloud/cloud.go@v1.64.0
    requests:
      - &attach { action: [ec2:AttachVolume, ec2:DetachVolume], denied: Pods with a volume do not start or move. }
      - { action: ec2:DeleteVolume, denied: Released volumes are never deleted. }
      - &resize { action: ec2:ModifyVolume, feature: resize, denied: Volumes cannot be resized or modified. }
      - &snapshot { action: ec2:CreateSnapshot, feature: snapshots, denied: No snapshot is made. }
      - { action: ec2:CopyVolumes, feature: clone, gap: { mended: 1.54.0 }, denied: A cloned claim stays pending. }
      - tags: added
        denied: The volume's tags do not change.
        evidence: pkg/driver/controller_modify_volume.go@v1.64.0
        requests:
          - { action: ec2:CreateTags, feature: addTags, gap: { releases: ">=1.39.0 <1.59.0", mended: 1.59.0 } }
          - { action: ec2:DeleteTags, feature: deleteTags }
      - feature: inTreeVolumes
        resourceTags: inTree
        requests: [*attach, { gap: { releases: ">=1.59.0" }, unverified: true, requests: *snapshot }]

  - resource: arn:{partition}:ec2:{region}:{account}:volume/vol-<0f9e8d7c6b5a40312>
    evidence: pkg/cloud/cloud.go@v1.64.0
    requests:
      - feature: staticVolumes
        resource: arn:{partition}:ec2:{region}:{account}:volume/{volume}
        resourceTags: foreign
        severity: warning
        gap: { releases: ">=1.59.0" }
        requests: [*attach, *resize, *snapshot]
      - { action: ec2:CreateTags, feature: snow, tags: volume, gap: { releases: "<1.33.0 || >=1.39.0" }, denied: No volume is made. }

  - resource: arn:{partition}:ec2:{region}:{account}:instance/i-<0a1b2c3d4e5f60718>
    evidence: pkg/cloud/cloud.go@v1.64.0
    requests: *attach

  - resource: arn:{partition}:ec2:{region}::snapshot/*
    feature: snapshots
    tags: snapshot
    denied: No snapshot is made.
    evidence: pkg/cloud/cloud.go@v1.64.0
    requests:
      - { action: ec2:CreateSnapshot }
      - { action: ec2:CreateTags, impliedBy: ec2:CreateSnapshot, context: { ec2:CreateAction: CreateSnapshot } }

  - resource: arn:{partition}:ec2:{region}::snapshot/snap-<0a1b2c3d4e5f60718>
    denied: The snapshot fails, and is cleaned up.
    evidence: pkg/driver/controller.go@v1.64.0
    requests:
      - resourceTags: snapshot
        requests:
          - { action: ec2:DeleteSnapshot, feature: snapshots, denied: Snapshots are never deleted. }
          - { action: ec2:EnableFastSnapshotRestores, feature: fastRestore, gap: { mended: 1.36.0 } }
          - { action: ec2:LockSnapshot, feature: snapshotLock, gap: { mended: 1.59.0 } }
      - action: ec2:CreateVolume
        requiredSince: January 2025
        denied: A claim that restores a snapshot stays pending.
        evidence: "#2190"
        requests:
          - { feature: restore, resourceTags: snapshot, gap: { mended: 1.36.0 } }
          - feature: staticSnapshots
            resource: arn:{partition}:ec2:{region}::snapshot/{snapshot}
            resourceTags: foreign
            severity: warning
            gap: { releases: "<1.36.0 || >=1.59.0" }

  - action: [sagemaker:AttachClusterNodeVolume, sagemaker:DetachClusterNodeVolume]
    resource: arn:{partition}:sagemaker:{region}:{account}:cluster/<a1b2c3d4e5f6>
    feature: hyperPod
    gap: {}
    denied: Volumes do not attach to HyperPod nodes.
    evidence: pkg/cloud/cloud.go@v1.64.0

  - impliedBy: ec2:CreateVolume
    context: { kms:ViaService: "ec2.{region}.amazonaws.com" }
    gap: {}
    denied: Encrypted volumes vanish as soon as they are made.
    evidence: docs/install.md@v1.64.0
    requests:
      - resource: "{kmsKey}"
        feature: customerKey
        requests: &useKey
          - { action: [kms:Decrypt, kms:GenerateDataKeyWithoutPlaintext] }
          - { action: kms:CreateGrant, context: { kms:GrantIsForAWSResource: "true" } }
      - { resource: "{defaultKey}", feature: [defaultKey, encrypts], requests: *useKey }
