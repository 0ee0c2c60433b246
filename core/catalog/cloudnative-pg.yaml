schema: 1
id: cloudnative-pg
name: a CloudNativePG cluster
repository: cloudnative-pg/cloudnative-pg
releases: [1.23.0..6, 1.24.0..4, 1.25.0..4, 1.26.0..3, 1.27.0..4, 1.28.0..4, 1.29.0..2, 1.30.0]
limits: >-
  It covers backups to S3 by Barman, built in or as the plugin, and recovery from a store that the Cluster spells out.

detect:
  images: [cloudnative-pg/cloudnative-pg]
  charts: [cloudnative-pg]
  chartVersions: { 1.23.0: 0.21.0..1, 1.23.1: 0.21.2..4, 1.23.2: 0.21.5, 1.23.3: 0.21.6, 1.24.0: 0.22.0, 1.24.1: 0.22.1,
    1.25.0: 0.23.0..1, 1.25.1: 0.23.2, 1.26.0: 0.24.0, 1.26.1: 0.25.0, 1.27.0: 0.26.0, 1.27.1: 0.26.1, 1.28.0: 0.27.0,
    1.28.1: 0.27.1, 1.29.0: 0.28.0, 1.29.1: 0.28.1..3, 1.30.0: 0.29.0 }
  signs: &stores
    - ObjectStore.barmancloud.cnpg.io:spec.configuration[!s3Credentials.accessKeyId].destinationPath=s3://*
    - Cluster.postgresql.cnpg.io:spec.backup.barmanObjectStore[!s3Credentials.accessKeyId].destinationPath=s3://*
    - Cluster.postgresql.cnpg.io:spec.externalClusters.barmanObjectStore[s3Credentials.inheritFromIAMRole].destinationPath=s3://*
  requires: *stores

symptoms:
  - text: missing Azure credentials
    means: Barman takes an object store with no credentials at all for one in Azure.
    help: "For S3 with the pod's role, set `s3Credentials.inheritFromIAMRole: true`."
    evidence: https://github.com/cloudnative-pg/barman-cloud/blob/950b0f57e122/pkg/credentials/env.go

---
credentials:
  pods:
    - &pod
      at: Cluster.postgresql.cnpg.io:spec[backup|externalClusters.barmanObjectStore.s3Credentials.inheritFromIAMRole]
      serviceAccount: serviceAccountName
      defaultName: "{name}"
      annotations: spec.serviceAccountTemplate.metadata.annotations|spec.inheritedMetadata.annotations
    - <<: *pod
      at: Cluster.postgresql.cnpg.io:spec
      uses: { kind: ObjectStore, name: plugins.parameters.barmanObjectName }

mistakes:
  - at:
      - ObjectStore.barmancloud.cnpg.io:spec.configuration[destinationPath=s3://*][!s3Credentials.inheritFromIAMRole|accessKeyId]
      - Cluster.postgresql.cnpg.io:spec.backup.barmanObjectStore[destinationPath=s3://*][!s3Credentials.inheritFromIAMRole|accessKeyId]
    breaks: This store in S3 has no keys and no `inheritFromIAMRole`, so the pod's role is not used and nothing is archived.
    help: "Set `s3Credentials.inheritFromIAMRole: true`."
    enable: s3Credentials.inheritFromIAMRole
    evidence: https://github.com/cloudnative-pg/barman-cloud/blob/950b0f57e122/pkg/credentials/env.go

uploads:
  at: [ObjectStore.barmancloud.cnpg.io:spec.configuration, Cluster.postgresql.cnpg.io:spec.backup.barmanObjectStore]
  encryption: wal.encryption

values:
  bucket:
    title: bucket
    many: true
    extract: "s3://([^/]+)"
    from: &destinations
      - ObjectStore.barmancloud.cnpg.io:spec.configuration[s3Credentials.inheritFromIAMRole][!endpointURL!=*amazonaws.com*|].destinationPath=s3://*
      - Cluster.postgresql.cnpg.io:spec.backup.barmanObjectStore[s3Credentials.inheritFromIAMRole][!endpointURL!=*amazonaws.com*|].destinationPath=s3://*
  prefix: { title: path in the bucket, optional: true, folder: true, extract: "s3://[^/]+(.*)", from: *destinations }
  sourceBucket:
    title: bucket to recover from
    many: true
    extract: "s3://([^/]+)"
    from: &sources Cluster.postgresql.cnpg.io:spec.externalClusters.barmanObjectStore[s3Credentials.inheritFromIAMRole][!endpointURL!=*amazonaws.com*|].destinationPath=s3://*
  sourcePrefix: { title: path to recover from, optional: true, folder: true, extract: "s3://[^/]+(.*)", from: *sources }
  sourceServer: { title: name of the server to recover, optional: true }
  serverName: { title: server's name, optional: true }

features:
  backups:
    title: backups with the pod's role
    default: true
    on: *destinations
    off: [ObjectStore.barmancloud.cnpg.io:kind, Cluster.postgresql.cnpg.io:kind]
  recovery: { title: recovery from another cluster's backups, on: *sources }
  retention:
    title: a retention policy
    granted: true
    on: [ObjectStore.barmancloud.cnpg.io:spec.retentionPolicy, Cluster.postgresql.cnpg.io:spec.backup.retentionPolicy]

each: [ObjectStore.barmancloud.cnpg.io:spec, Cluster.postgresql.cnpg.io:spec.backup|externalClusters.barmanObjectStore]

requests:
  - feature: backups
    resource: arn:{partition}:s3:::{bucket}/{prefix}{serverName}/<wals/0000000100000000/000000010000000000000001>
    denied: WAL is not archived, so it fills the volume and no backup is made.
    evidence: https://github.com/cloudnative-pg/barman-cloud/blob/950b0f57e122/pkg/command/commandbuilder.go
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{bucket}" }
      - { action: s3:PutObject }
      - { action: s3:GetObject, denied: Backups cannot be listed or restored. }
      - { action: s3:DeleteObject, feature: retention, denied: Old backups are never deleted. }
  - feature: recovery
    denied: The cluster is never restored.
    evidence: https://github.com/cloudnative-pg/barman-cloud/blob/950b0f57e122/pkg/command/commandbuilder.go
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{sourceBucket}" }
      - { action: s3:GetObject, resource: "arn:{partition}:s3:::{sourceBucket}/{sourcePrefix}{sourceServer}/<base/20260801T120000/backup.info>" }
