schema: 1
id: tempo
name: Tempo
repository: grafana/tempo
releases: [2.5.0, 2.6.0..1, 2.7.0..2, 2.8.0..4, 2.9.0..5, 2.10.0..8, 3.0.0..3]

detect:
  images: [grafana/tempo]
  charts: [tempo, tempo-distributed]
  # Below 1.25 the two charts have the same numbers for different releases.
  chartVersions: { 2.6.0: [1.25.0..2, 1.26.0..3, 1.27.0, 1.28.0..2], 2.7.0: [1.29.0, 1.30.0, 1.31.0, 1.32.0],
    2.7.1: [1.32.1..7, 1.33.0, 1.34.0, 1.35.0, 1.36.0, 1.37.0, 1.38.0..3, 1.39.0..3],
    2.7.2: [1.39.4..5, 1.40.0..4, 1.41.0..2], 2.8.0: 1.42.0..2, 2.8.1: [1.42.3, 1.43.0, 1.44.0..1, 1.45.0, 1.46.0..2],
    2.8.2: [1.46.3..5, 1.47.0..4, 1.48.0..1],
    2.9.0: [1.49.0, 1.50.0, 1.51.0..2, 1.52.0..10, 1.53.0..2, 1.54.0..1, 1.55.0, 1.56.0..2, 1.57.0..1, 1.58.0..1, 1.59.0, 1.60.0, 1.61.0..3] }
  values: [storage.trace.backend, tempo.storage.trace.backend]
  configs: ["values:[storage.trace]", "values:tempo[storage.trace]", values:tempo.structuredConfig]
  requires:
    - config:storage.trace[backend=s3].s3
    - values:tempo.structuredConfig.storage.trace.s3
  unless:
    - values:minio.enabled
    - config:storage.trace[!backend!=s3].s3.access_key
    - config:storage.trace[!backend!=s3].s3.endpoint!=*amazonaws.com*|
    - arg:target=distributor

serviceAccount: { namespace: tempo, name: tempo, namespaceKeys: [] }

symptoms:
  - text: unexpected error from ListObjects on
    means: Tempo could not list its bucket at start. The rest of the line gives the reason.
    help: If that is `Access Denied`, allow `s3:ListBucket` on the bucket itself, and see that the pod has its role.
    denies: s3:ListBucket
    evidence: tempodb/backend/s3/s3.go@v3.0.3

---
credentials:
  withoutPodIdentity: { releases: "<2.6.0", because: its S3 client does not read the agent's token, evidence: go.mod@v2.6.0 }

uploads: { at: config:storage.trace.s3, encryption: sse.type, key: sse.kms_key_id }

values:
  bucket:
    title: bucket
    from: config:storage.trace[!backend!=s3].s3.bucket
  prefix:
    title: prefix in the bucket
    optional: true
    folder: true
    default: ""
    from: config:storage.trace[!backend!=s3].s3.prefix

features:
  writes: { title: writing blocks, default: true, setting: "`-target`", off: arg:target=querier|query-frontend }
  compaction: { title: compaction, default: true, setting: "`-target`", off: arg:target=querier|query-frontend|ingester|metrics-generator }
  objectTags:
    title: tags on objects
    on: config:storage.trace[!backend!=s3].s3.tags

requests:
  - resource: arn:{partition}:s3:::{bucket}/{prefix}<single-tenant/3f9c1a52-7d0e-4b68-9a41-5c2e8f6d7b10/meta.json>
    evidence: tempodb/backend/s3/s3.go@v2.9.0
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{bucket}", denied: The pod exits at start. }
      - { action: s3:GetObject, denied: Stored traces are not found. }
      - feature: writes
        denied: No block is stored.
        requests: [{ action: s3:PutObject }, { action: s3:PutObjectTagging, feature: objectTags, impliedBy: s3:PutObject }]
      - feature: compaction
        denied: Blocks are never compacted or deleted.
        evidence: tempodb/backend/s3/compactor.go@v2.9.0
        requests: [{ action: s3:DeleteObject }, { action: s3:GetObjectTagging, feature: objectTags, impliedBy: s3:GetObject }]
