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
    3.4.0: 6.26.0, 3.4.2: [6.27.0, 6.28.0, 6.29.0], 3.5.0: 6.30.0..1, 3.5.2: [6.31.0, 6.32.0],
    3.5.3: [6.33.0, 6.34.0, 6.35.0..1, 6.36.0..1, 6.37.0, 6.38.0, 6.39.0, 6.40.0, 6.41.0], 3.5.5: [6.41.1, 6.42.0],
    3.5.7: [6.43.0, 6.44.0, 6.45.0..2, 6.46.0], 3.6.2: 6.48.0, 3.6.3: [6.49.0, 6.50.0], 3.6.4: [6.51.0, 6.52.0],
    3.6.5: 6.53.0, 3.6.7: [6.54.0, 6.55.0, 7.0.0], 3.6.8: 7.1.0, 3.6.11: 7.2.0, 3.6.12: 7.3.0 }
  values: [loki.storage.bucketNames, loki.schemaConfig]
  requires:
    - values:loki.storage[!type!=s3].bucketNames.chunks
    - values:loki.storage_config.aws
    - values:loki.config|structuredConfig > *.storage.s3|aws
    - values:loki.config|structuredConfig > storage_config.aws
    - config:common.storage.s3
    - config:storage_config.aws
  unless:
    - values:minio.enabled
    - values:loki.storage.s3.accessKeyId
    - values:loki.storage.s3.endpoint!=*amazonaws.com*|
    - values:loki.storage_config.aws.access_key_id
    - values:loki.storage_config.aws.endpoint!=*amazonaws.com*|
    - values:loki.config|structuredConfig > common.storage.s3.endpoint!=*amazonaws.com*|
    - config:common.storage.s3.access_key_id
    - config:common.storage.s3.endpoint!=*amazonaws.com*|
    - config:storage_config.aws.access_key_id
    - config:storage_config.aws.endpoint!=*amazonaws.com*|
    - arg:target=distributor|query-frontend|query-scheduler

serviceAccount: { namespace: loki, name: loki, earlierChartName: { charts: "<6.46.0", name: "{name}" } }

---
values:
  bucket:
    title: bucket for chunks
    many: true
    extract: "([^, ]+)"
    from:
      - values:loki[!storage_config.aws.bucketnames][!config][!structuredConfig.*.bucketnames].storage.bucketNames.chunks
      - values:loki.storage_config.aws.bucketnames
      - values:loki.config|structuredConfig > common.storage.s3.bucketnames
      - values:loki.config|structuredConfig > storage_config.aws.bucketnames
      - config:[!storage_config.aws.bucketnames].common.storage.s3.bucketnames
      - config:storage_config.aws.bucketnames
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
  - resource: arn:{partition}:s3:::{bucket}/<fake/9f6d2c1a4b7e8053/1915a3c0f20>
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
