schema: 1
id: velero
name: Velero's AWS plugin
repository: vmware-tanzu/velero-plugin-for-aws
releases: [1.6.0..2, 1.7.0..1, 1.8.0..2, 1.9.0..2, 1.10.0..1, 1.11.0..1, 1.12.0..2, 1.13.0..2]
limits: >-
  The releases are the plugin's: 1.9 to 1.13 go with Velero 1.13 to 1.17.

detect:
  images: [velero-plugin-for-aws]
  charts: [velero]
  packages: [values:initContainers.image=*velero-plugin-for-aws*]
  values: [initContainers.image=*velero-plugin-for-aws*, configuration.backupStorageLocation]
  signs: [BackupStorageLocation:spec.provider=aws|velero.io/aws]
  unless:
    - values:[!initContainers.image=*-aws*].initContainers.image=*velero-plugin-for-*
    - values:configuration.backupStorageLocation.config[!s3Url=*amazonaws.com*].s3Url

serviceAccount:
  namespace: velero
  name: velero
  valuesKey: serviceAccount.server
  chartName: "{fullname}-server"
  namespaceKeys: []

---
credentials:
  withoutPodIdentity: { releases: "<1.10.0", evidence: go.mod@v1.10.0 }
  # Up to 1.9 the plugin stops at the missing file. From 1.10 it clears IRSA's variables in the file's favour.
  keyFile:
    releases: ">=1.8.0"
    switch: credentials.useSecret
    filledBy: [values:credentials.existingSecret, values:credentials.secretContents]
    evidence:
      - velero-plugin-for-aws/config.go@v1.9.2
      - velero-plugin-for-aws/config.go@v1.13.2
      - https://github.com/vmware-tanzu/helm-charts/blob/main/charts/velero/templates/deployment.yaml

uploads:
  - at: [BackupStorageLocation:spec, values:configuration.backupStorageLocation]
    encryption: config.serverSideEncryption
    key: config.kmsKeyId

values:
  bucket:
    title: bucket
    many: true
    from: [BackupStorageLocation:spec.objectStorage.bucket, values:configuration.backupStorageLocation.bucket]
  prefix:
    title: prefix in the bucket
    many: true
    optional: true
    strip: [/]
    from: [BackupStorageLocation:spec.objectStorage.prefix, values:configuration.backupStorageLocation.prefix]
  snapshotRegion:
    title: snapshots' region
    many: true
    fallback: region
    from: [VolumeSnapshotLocation:spec.config.region, values:configuration.volumeSnapshotLocation.config.region]
  kmsKey: { title: KMS key, optional: true, strip: ["*key/"] }

features:
  customerKey: { title: a customer managed key that the inputs do not show }
  bucketRoot:
    title: backups at the top of the bucket
    on: ["BackupStorageLocation:spec.objectStorage[!prefix].bucket", "values:configuration.backupStorageLocation[!prefix].bucket"]
  objectTags:
    title: tags on backup objects
    releases: ">=1.9.0"
    setting: a BackupStorageLocation's `config.tagging`
    on: [BackupStorageLocation:spec.config.tagging, values:configuration.backupStorageLocation.config.tagging]
  readOnly:
    title: a read-only location
    on: [BackupStorageLocation:spec.accessMode=ReadOnly, "values:configuration[!backupStorageLocation[!accessMode=ReadOnly]].backupStorageLocation"]
  snapshots:
    title: EBS snapshots by the plugin
    on:
      - VolumeSnapshotLocation:spec.provider=aws|velero.io/aws
      - values:[!snapshotsEnabled=false].configuration.volumeSnapshotLocation.provider=aws|velero.io/aws
      - values:[!snapshotsEnabled=false].configuration[provider=aws|velero.io/aws].volumeSnapshotLocation

each: BackupStorageLocation:spec[!config.s3Url][!credential].provider=aws|velero.io/aws
eachItem: values:configuration.backupStorageLocation[!config.s3Url][!credential.name][!provider!=aws|velero.io/aws]

tags:
  copied: { open: true }

requests:
  - denied: The location is unavailable, so backups and restores fail.
    evidence: velero-plugin-for-aws/object_store.go@v1.13.2
    requests:
      - action: s3:ListBucket
        resource: arn:{partition}:s3:::{bucket}
        requests:
          - { feature: "!bucketRoot", context: { s3:prefix: "{prefix}/<>" } }
          - { feature: bucketRoot, context: { s3:prefix: <> } }
      - resource: arn:{partition}:s3:::{bucket}/{prefix}/<backups/nightly/velero-backup.json>
        feature: "!bucketRoot"
        requests: &objects
          - { action: s3:GetObject, denied: Backups and restores fail. }
          - feature: "!readOnly"
            denied: Backups fail.
            requests:
              - { action: s3:PutObject }
              - { action: s3:DeleteObject, denied: Expired backups are never deleted. }
              - { action: [s3:AbortMultipartUpload, s3:ListMultipartUploadParts], unverified: true, denied: A large upload that fails leaves its parts behind. }
              - { action: s3:PutObjectTagging, feature: objectTags, impliedBy: s3:PutObject, gap: { mended: 1.11.0 } }
      - { resource: "arn:{partition}:s3:::{bucket}/<backups/nightly/velero-backup.json>", feature: bucketRoot, requests: *objects }

  - resource: arn:{partition}:kms:{region}:{account}:key/{kmsKey}
    feature: customerKey
    unverified: true
    gap: {}
    denied: Backups and restores fail.
    evidence: backupstoragelocation.md@v1.6.0
    requests:
      - { action: kms:Decrypt, impliedBy: s3:GetObject }
      - { action: kms:GenerateDataKey, feature: "!readOnly", impliedBy: s3:PutObject }

  - feature: snapshots
    context: { aws:RequestedRegion: "{snapshotRegion}" }
    denied: Volumes are not backed up or restored.
    evidence: velero-plugin-for-aws/volume_snapshotter.go@v1.13.2
    requests:
      - { action: [ec2:DescribeVolumes, ec2:DescribeSnapshots], resource: "*" }
      - { action: ec2:CreateSnapshot, resource: "arn:{partition}:ec2:{snapshotRegion}:{account}:volume/<vol-0a1b2c3d4e5f60718>" }
      - { action: [ec2:DeleteSnapshot, ec2:CreateVolume], resource: "arn:{partition}:ec2:{snapshotRegion}::snapshot/<snap-0a1b2c3d4e5f60718>" }
      - resource: arn:{partition}:ec2:{snapshotRegion}::snapshot/*
        tags: copied
        requests:
          - { action: ec2:CreateSnapshot }
          - { action: ec2:CreateTags, impliedBy: ec2:CreateSnapshot, context: { ec2:CreateAction: CreateSnapshot } }
      - resource: arn:{partition}:ec2:{snapshotRegion}:{account}:volume/*
        tags: copied
        requests:
          - { action: ec2:CreateVolume }
          - { action: ec2:CreateTags, impliedBy: ec2:CreateVolume, context: { ec2:CreateAction: CreateVolume } }
