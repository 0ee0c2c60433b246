# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-kms
name: ACK's KMS controller
repository: aws-controllers-k8s/kms-controller
releases: [1.0.14..31, 1.1.0..2, 1.2.0..3, 1.3.0..3, 1.4.0..1]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/kms-controller]
  charts: [kms-chart]
  values: [serviceAccount.name=ack-kms-controller]
  signs: ["*.kms.services.k8s.aws:kind"]
  requires: ["*.kms.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-kms-controller, chartName: ack-kms-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [kms.services.k8s.aws]
managedPolicies: []

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  kmsAlias: { title: kms alias, many: true, optional: true }
  kmsKey: { title: kms key, many: true, optional: true }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.kms.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.kms.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  alias: { title: the kind Alias, kind: true, default: true, on: Alias.kms.services.k8s.aws:kind, off: &shown ["*.kms.services.k8s.aws:kind", "chart:", "workload:", "values:"] }
  grant: { title: the kind Grant, kind: true, default: true, on: Grant.kms.services.k8s.aws:kind, off: *shown }
  key: { title: the kind Key, kind: true, default: true, on: Key.kms.services.k8s.aws:kind, off: *shown }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.kms.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <kms-1.4.1> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: alias
    denied: The Alias never syncs.
    evidence: pkg/resource/alias/sdk.go@v1.4.1
    requests:
      - { action: kms:ListAliases, resource: "*" }
      - { action: kms:CreateAlias, resource: "arn:{partition}:kms:{region}:{account}:alias/{kmsAlias}", feature: writes }
      - { action: kms:CreateAlias, resource: "arn:{partition}:kms:{region}:{account}:key/{kmsKey}", feature: writes }
      - { action: kms:UpdateAlias, resource: "arn:{partition}:kms:{region}:{account}:alias/{kmsAlias}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kms:UpdateAlias, resource: "arn:{partition}:kms:{region}:{account}:key/{kmsKey}", feature: writes, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kms:DeleteAlias, resource: "arn:{partition}:kms:{region}:{account}:alias/{kmsAlias}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: kms:DeleteAlias, resource: "arn:{partition}:kms:{region}:{account}:key/{kmsKey}", feature: writes, severity: warning, denied: It cannot be deleted. }
  - feature: grant
    denied: The Grant never syncs.
    evidence: pkg/resource/grant/sdk.go@v1.4.1
    requests:
      - { action: kms:ListGrants, resource: "arn:{partition}:kms:{region}:{account}:key/{kmsKey}", resourceTags: managed }
      - { action: kms:CreateGrant, resource: "arn:{partition}:kms:{region}:{account}:key/{kmsKey}", feature: writes }
      - { action: kms:RevokeGrant, resource: "arn:{partition}:kms:{region}:{account}:key/{kmsKey}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: key
    denied: The Key never syncs.
    evidence: pkg/resource/key/sdk.go@v1.4.1
    requests:
      - { action: [kms:DescribeKey, kms:GetKeyPolicy, kms:ListResourceTags, kms:GetKeyRotationStatus], resource: "arn:{partition}:kms:{region}:{account}:key/{kmsKey}", resourceTags: managed }
      - { action: kms:CreateKey, resource: "*", feature: writes, tags: managed }
      - { action: kms:DisableKeyRotation, resource: "arn:{partition}:kms:{region}:{account}:key/{kmsKey}", feature: writes, resourceTags: managed, unverified: true }
      - { action: kms:EnableKeyRotation, resource: "arn:{partition}:kms:{region}:{account}:key/{kmsKey}", feature: writes, if: "Key.kms.services.k8s.aws:spec.enableKeyRotation", resourceTags: managed, unverified: true }
      - { action: kms:PutKeyPolicy, resource: "arn:{partition}:kms:{region}:{account}:key/{kmsKey}", feature: writes, if: "Key.kms.services.k8s.aws:spec.policy", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kms:UntagResource, resource: "arn:{partition}:kms:{region}:{account}:key/{kmsKey}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kms:TagResource, resource: "arn:{partition}:kms:{region}:{account}:key/{kmsKey}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kms:ScheduleKeyDeletion, resource: "arn:{partition}:kms:{region}:{account}:key/{kmsKey}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
