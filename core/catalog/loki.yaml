schema: 1
id: loki
name: Loki
repository: grafana/loki
releases: [3.1.0..2, 3.2.0..2, 3.3.0..4, 3.4.0..6, 3.5.0..12, 3.6.0..15, 3.7.0..6]
limits: >-
  It covers storage in S3, and not the index in DynamoDB.

detect:
  images: [grafana/loki]
  charts: [loki]
  chartVersions: { 3.1.0: [6.7.1..4, 6.8.0, 6.9.0], 3.1.1: [6.10.0..2, 6.11.0, 6.12.0, 6.13.0, 6.14.0..1, 6.15.0, 6.16.0],
    3.2.0: [6.17.0..1, 6.18.0, 6.19.0, 6.20.0], 3.3.0: [6.21.0, 6.22.0], 3.3.1: 6.23.0, 3.3.2: [6.24.0..1, 6.25.0..1],
    3.4.0: 6.26.0, 3.4.2: [6.27.0, 6.28.0, 6.29.0], 3.5.0: 6.30.0..1, 3.5.2: [6.31.0, 6.32.0], 3.5.3: [6.33.0, 6.34.0,
    6.35.0..1, 6.36.0..1, 6.37.0, 6.38.0, 6.39.0, 6.40.0, 6.41.0], 3.5.5: [6.41.1, 6.42.0], 3.5.7: [6.43.0, 6.44.0, 6.45.0..2,
    6.46.0], 3.6.2: 6.48.0, 3.6.3: [6.49.0, 6.50.0], 3.6.4: [6.51.0, 6.52.0], 3.6.5: 6.53.0, 3.6.7: [6.54.0, 6.55.0, 7.0.0,
    8.0.0, 8.1.0..3, 9.0.0, 9.1.0..2, 9.2.0..2, 9.3.0..1], 3.6.8: 7.1.0, 3.6.11: 7.2.0, 3.6.12: 7.3.0, 3.7.1: [9.3.2..7,
    9.4.0..5, 9.5.0..13, 10.0.0..3, 10.1.0, 10.2.0..2, 11.0.0..5, 11.1.0, 11.2.0..1, 11.3.0..3, 11.4.0..12, 11.5.0..2,
    11.6.0..4, 11.7.0, 12.0.0, 13.0.0..3, 13.1.0..3, 13.2.0..5, 13.3.0..3, 13.4.0..2, 13.5.0, 13.6.0..3, 13.7.0],
    3.7.2: [13.7.1..2, 14.0.0, 14.1.0, 14.2.0..1, 15.0.0..1, 16.0.0..1, 16.1.0..1, 17.0.0..2, 17.1.0..7, 17.2.0, 17.3.0..4,
    17.4.0..11, 18.0.0..1, 18.1.0], 3.7.3: [18.1.1, 18.2.0, 18.3.0..1, 18.4.0..4, 18.5.0..1], 3.7.4: [18.5.2..4, 18.6.0,
    18.7.0..2], 3.7.5: 18.7.3, 3.7.6: [18.7.4..6, 18.8.0..1, 18.9.0..1, 18.10.0..1, 18.11.0] }
  values: [loki.storage.bucketNames, loki.schemaConfig]
  configs: values:loki.config|structuredConfig
  requires:
    - values:loki.storage[!type!=s3][!object_store.type!=s3].bucketNames.chunks
    - values:loki.storage_config|storageConfig.aws
    - config:common.storage.s3
    - config:common.storage.object_store.s3
    - config:storage_config.aws
    - config:storage_config.object_store.s3
  unless:
    - values:minio.enabled
    - values:loki.storage.s3.accessKeyId
    - values:loki.storage|storage_config|storageConfig.s3|aws.endpoint!=*amazonaws.com*|
    - values:loki.storage|storage_config|storageConfig.s3|aws.s3=*@*
    - values:loki.storage_config|storageConfig.aws.access_key_id
    - values:loki.storage|storage_config.object_store.s3.access_key_id
    - values:loki.storage|storage_config.object_store.s3.endpoint!=*amazonaws.com*|
    - config:common.storage.s3.access_key_id
    - config:common.storage.s3.endpoint!=*amazonaws.com*|
    - config:storage_config.aws.access_key_id
    - config:storage_config.aws.endpoint!=*amazonaws.com*|
    - config:storage_config.aws.s3=*@*
    - config:storage_config.object_store.s3.access_key_id
    - config:storage_config.object_store.s3.endpoint!=*amazonaws.com*|
    - arg:target=distributor|query-frontend|query-scheduler

serviceAccount: { namespace: loki, name: loki, earlierChartName: { charts: "<6.46.0", name: "{name}" } }

symptoms:
  - text: msg="failed to run compaction" err="AccessDenied
    means: S3 refused Loki's compactor, so the index is never compacted and nothing expires.
    help: Allow `s3:ListBucket` on the bucket itself, and `s3:GetObject`, `s3:PutObject` and `s3:DeleteObject` on its objects.
    evidence: pkg/compactor/tables_manager.go@v3.7.6
  - text: 'store put chunk: AccessDenied'
    means: S3 refused a chunk, so Loki keeps it in memory until that runs out.
    help: Allow `s3:PutObject` on the bucket's objects and, under a customer managed key, `kms:GenerateDataKey`.
    denies: s3:PutObject
    evidence: pkg/ingester/flush.go@v3.7.6

---
uploads:
  - at:
      - values:loki[!config].storage
      - values:loki.storage[use_thanos_objstore].object_store
      - config:common.storage
      - config:storage_config.object_store
    encryption: s3.sse.type
    key: s3.sse.kms_key_id
  - { at: [values:loki.storage_config|storageConfig, config:storage_config], encryption: aws.sse.type, key: aws.sse.kms_key_id }

values:
  bucket:
    title: bucket for chunks
    many: true
    # A list with commas, or the end of an address.
    extract: "(?:s3://[^/]+/)?([^, /]+)"
    from:
      - values:loki[!storage_config.aws.bucketnames|s3][!config][!structuredConfig.*.*.bucketnames][!structuredConfig.common.storage.s3.bucketnames].storage.bucketNames.chunks
      - values:loki.storage_config|storageConfig.aws.bucketnames
      - values:loki.storage_config|storageConfig.aws[!bucketnames].s3=s3://*/*
      - config:[!storage_config.aws.bucketnames].common.storage.s3.bucketnames
      - config:common.storage.object_store.s3.bucket_name
      - config:storage_config.aws.bucketnames
      - config:storage_config.aws[!bucketnames].s3=s3://*/*
      - config:storage_config.object_store.s3.bucket_name
  prefix:
    title: prefix in the bucket
    optional: true
    folder: true
    default: ""
    from:
      - values:loki.storage[use_thanos_objstore].object_store.storage_prefix
      - values:loki.storage_config|storageConfig.object_prefix
      - config:storage_config.object_prefix
      - config:common.storage.object_store.storage_prefix
      - config:storage_config.object_store.storage_prefix
  rulesBucket:
    title: bucket for rules
    from: &rules
      - values:[!ruler.enabled=false].loki[!rulerConfig.storage][!config].storage.bucketNames.ruler
      - values:loki.rulerConfig.storage[type=s3].s3.bucketnames
      - config:ruler.storage[type=s3].s3.bucketnames

features:
  writes: { title: writing chunks, default: true, setting: "`-target`", off: arg:target=read|querier|index-gateway|ruler }
  compaction: { title: the compactor, default: true, setting: "`-target`", off: arg:target!=*all*|*backend*|*compactor* }
  rules: { title: rules in a bucket, on: *rules }
  ruler: { title: the ruler, default: true, setting: "`-target`", off: arg:target!=*all*|*backend*|*ruler* }

requests:
  - resource: arn:{partition}:s3:::{bucket}/{prefix}<fake/9f6d2c1a4b7e8053/1915a3c0f20>
    evidence: pkg/storage/chunk/client/aws/s3_storage_client.go@v3.7.6
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{bucket}", denied: "The index cannot be read, so queries and compaction fail." }
      - { action: s3:GetObject, denied: Queries fail. }
      - { action: s3:PutObject, feature: writes, denied: No chunk is flushed. }
      - { action: s3:DeleteObject, feature: compaction, denied: "The index is never compacted, and nothing expires." }
  - feature: [rules, ruler]
    severity: warning
    denied: The ruler loads no rules.
    evidence: docs/sources/operations/storage/_index.md@v3.7.6
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{rulesBucket}" }
      - { action: s3:GetObject, resource: "arn:{partition}:s3:::{rulesBucket}/rules/<fake/alerts>" }
