schema: 1
id: thanos-store-gateway
name: Thanos's store gateway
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
  configs: ['arg:"objstore.config"', "values:[storegateway.enabled].objstoreConfig"]
  configNames: values:[storegateway.enabled].existingObjstoreSecret
  requires:
    - values:storegateway[enabled].serviceAccount.annotations."eks.amazonaws.com/role-arn"
    - config:type=S3|s3
  unless:
    - workload:[!spec.template.spec.containers.args|command=store].kind
    - config:config.access_key
    - config:config.endpoint!=*amazonaws.com*|

serviceAccount: { namespace: monitoring, name: thanos-storegateway, valuesKey: storegateway.serviceAccount, chartBase: thanos, chartName: "{fullname}-storegateway", longestName: 63 }

symptoms:
  - text: 'BaseFetcher: iter bucket: Access Denied'
    means: S3 refused to list Thanos's bucket, so the store gateway and the compactor find no block.
    help: Allow `s3:ListBucket` on the bucket itself. Each component has a service account of its own, and each needs the role.
    denies: s3:ListBucket
    evidence: pkg/block/fetcher.go@v0.42.4

---
credentials: { otherServiceAccounts: [bucketweb.serviceAccount, compactor.serviceAccount, receive.serviceAccount, ruler.serviceAccount] }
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
    denied: Queries find no older data.
    evidence: cmd/thanos/store.go@v0.42.4
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{bucket}" }
      - { action: s3:GetObject }
