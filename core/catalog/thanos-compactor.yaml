schema: 1
id: thanos-compactor
name: Thanos's compactor
repository: thanos-io/thanos
releases: [0.36.0..1, 0.37.0..2, 0.38.0, 0.39.0..2, 0.40.0..1, 0.41.0, 0.42.0..4]
limits: >-
  The chart is Bitnami's.

detect:
  images: [thanos/thanos, thanosio/thanos, bitnami*/thanos]
  charts: [thanos]
  chartVersions: { 0.36.0: 15.7.16..19, 0.36.1: [15.7.20..29, 15.8.0..1], 0.37.0: 15.8.2..3, 0.37.1: [15.8.4..5, 15.9.0],
    0.37.2: [15.9.1..2, 15.10.0..3, 15.11.0, 15.12.0..4, 15.13.0..2, 15.14.0..1, 16.0.0..1], 0.38.0: [16.0.2..7, 17.0.0..3],
    0.39.0: 17.0.4..5, 0.39.1: [17.0.6..7, 17.1.0, 17.2.0..1], 0.39.2: [17.2.2..6, 17.3.0..4, 17.4.0..1, 17.5.0..2, 17.6.0] }
  values: [objstoreConfig, storegateway.enabled]
  configs: ['arg:"objstore.config"', "values:[compactor.enabled].objstoreConfig"]
  configNames: values:[compactor.enabled].existingObjstoreSecret
  requires:
    - values:compactor[enabled].serviceAccount.annotations."eks.amazonaws.com/role-arn"
    - config:type=S3|s3
  unless:
    - workload:[!spec.template.spec.containers.args|command=compact].kind
    - config:config.access_key
    - config:config.endpoint!=*amazonaws.com*|

serviceAccount: { namespace: monitoring, name: thanos-compactor, valuesKey: compactor.serviceAccount, chartBase: thanos, chartName: "{fullname}-compactor", longestName: 63 }

---
credentials: { otherServiceAccounts: [bucketweb.serviceAccount, receive.serviceAccount, ruler.serviceAccount, storegateway.serviceAccount] }
uploads: { at: config:config, encryption: sse_config.type, key: sse_config.kms_key_id }

values:
  bucket:
    title: bucket
    from: config:config.bucket
  prefix:
    title: prefix in the bucket
    optional: true
    folder: true
    default: ""
    from: config:prefix

requests:
  - resource: arn:{partition}:s3:::{bucket}/{prefix}<01J5Z8K3QW7N2V6X9B4C1D0EFG/meta.json>
    denied: No block is compacted.
    evidence: cmd/thanos/compact.go@v0.42.4
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{bucket}" }
      - { action: s3:GetObject }
      - { action: s3:PutObject }
      - { action: s3:DeleteObject, denied: Compacted and expired blocks are never deleted. }
