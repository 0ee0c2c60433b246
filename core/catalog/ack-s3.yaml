# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-s3
name: ACK's S3 controller
repository: aws-controllers-k8s/s3-controller
releases: [1.0.13..35, 1.1.0..3, 1.2.0..2, 1.3.0..4, 1.4.0, 1.5.0, 1.6.0..1, 1.7.0..1, 1.8.0..2, 1.9.0, 1.10.0]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/s3-controller]
  charts: [s3-chart]
  values: [serviceAccount.name=ack-s3-controller]
  signs: ["*.s3.services.k8s.aws:kind"]
  requires: ["*.s3.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-s3-controller, chartName: ack-s3-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [s3.services.k8s.aws]
managedPolicies: [AmazonS3FullAccess]

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  s3Bucket: { title: s3 bucket, many: true, optional: true, from: "Bucket.s3.services.k8s.aws:spec.name" }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.s3.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.s3.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  bucket: { title: the kind Bucket, kind: true, default: true, on: Bucket.s3.services.k8s.aws:kind, off: &shown ["*.s3.services.k8s.aws:kind", "chart:", "workload:", "values:"] }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.s3.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <s3-1.10.0> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: bucket
    denied: The Bucket never syncs.
    evidence: pkg/resource/bucket/sdk.go@v1.10.0
    requests:
      - { action: s3:ListAllMyBuckets, resource: "*", unverified: true }
      - { action: [s3:GetAccelerateConfiguration, s3:GetAnalyticsConfiguration, s3:GetBucketAcl, s3:GetBucketCORS, s3:GetEncryptionConfiguration, s3:GetIntelligentTieringConfiguration, s3:GetInventoryConfiguration, s3:GetLifecycleConfiguration, s3:GetBucketLogging, s3:GetMetricsConfiguration, s3:GetBucketNotification, s3:GetBucketOwnershipControls, s3:GetBucketPolicy, s3:GetBucketPublicAccessBlock, s3:GetReplicationConfiguration, s3:GetBucketRequestPayment, s3:GetBucketTagging, s3:GetBucketVersioning, s3:GetBucketWebsite], resource: "arn:{partition}:s3:::{s3Bucket}", resourceTags: managed, unverified: true }
      - { action: s3:CreateBucket, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, tags: managed }
      - { action: [s3:PutBucketVersioning, s3:PutReplicationConfiguration], resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.replication|versioning", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutAccelerateConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.accelerate", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutAnalyticsConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.analytics", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutBucketCORS, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.cors", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutEncryptionConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.encryption", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutIntelligentTieringConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.intelligentTiering", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutInventoryConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.inventory", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutLifecycleConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.lifecycle", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutBucketLogging, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.logging", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutMetricsConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.metrics", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutBucketNotification, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.notification", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutBucketOwnershipControls, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.ownershipControls", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutBucketPublicAccessBlock, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.publicAccessBlock", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [s3:DeleteBucketPolicy, s3:PutBucketPolicy], resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.policy", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutBucketRequestPayment, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.requestPayment", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutBucketTagging, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.tagging", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [s3:DeleteBucketWebsite, s3:PutBucketWebsite], resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.website", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:PutBucketAcl, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.acl", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:DeleteBucket, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: s3:GetBucketObjectLockConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", releases: ">=1.8.0", resourceTags: managed, unverified: true }
      - { action: s3:PutBucketObjectLockConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", releases: ">=1.8.0", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.objectLockConfiguration|objectLockEnabledForBucket", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: s3:GetBucketAbac, resource: "arn:{partition}:s3:::{s3Bucket}", releases: ">=1.10.0", resourceTags: managed, unverified: true }
      - { action: s3:PutBucketAbac, resource: "arn:{partition}:s3:::{s3Bucket}", releases: ">=1.10.0", feature: writes, if: "Bucket.s3.services.k8s.aws:spec.abac", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
