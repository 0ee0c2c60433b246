schema: 1
id: kube-prometheus-stack
name: kube-prometheus-stack's Prometheus
repository: prometheus-community/helm-charts
releases: [current]
limits: >-
  It covers remote write to Amazon Managed Service for Prometheus, and Thanos's sidecar. Of a role in `sigv4`, it checks only
  that the pod may assume it. The chart's releases are not told apart.

detect:
  charts: [kube-prometheus-stack]
  values: [prometheus.prometheusSpec]
  configs: values:prometheus.prometheusSpec.thanos.objectStorageConfig.secret
  configNames:
    - values:prometheus.prometheusSpec.thanos.objectStorageConfig.existingSecret.name
    - values:prometheus.prometheusSpec.thanos.objectStorageConfig.name
  requires:
    - values:prometheus.prometheusSpec.remoteWrite[!sigv4.accessKey].sigv4.roleArn
    - values:prometheus.prometheusSpec.remoteWrite[!sigv4.roleArn|accessKey].url=*aps-workspaces*
    - config:[type=S3|s3][!config.access_key][!config.endpoint!=*amazonaws.com*|]

serviceAccount:
  namespace: monitoring
  name: kube-prometheus-stack-prometheus
  valuesKey: prometheus.serviceAccount
  chartName: "{fullname}-prometheus"
  longestFullName: 26

---
credentials: { otherServiceAccounts: [alertmanager.serviceAccount, grafana.serviceAccount, thanosRuler.serviceAccount] }
managedPolicies: [AmazonPrometheusRemoteWriteAccess]
uploads: { at: config:config, encryption: sse_config.type, key: sse_config.kms_key_id }

mistakes:
  - at: values:prometheus.prometheusSpec.remoteWrite[url=https://aps-workspaces*][!sigv4=*]
    breaks: This remote write has no `sigv4`, so it is not signed with the pod's role and the workspace refuses every sample.
    help: Add `sigv4`, with the workspace's `region`.
    evidence: https://github.com/prometheus/prometheus/blob/v3.14.0/storage/remote/client.go

values:
  workspace:
    title: Prometheus workspace
    many: true
    optional: true
    extract: "/workspaces/([^/]+)"
    from: &workspaces values:prometheus.prometheusSpec.remoteWrite[!sigv4.roleArn|accessKey].url=*aps-workspaces*
  workspaceRegion: { title: workspace's region, many: true, fallback: region, extract: 'aps-workspaces\.([^.]+)', from: *workspaces }
  bucket:
    title: Thanos's bucket
    from: &bucket config:[type=S3|s3][!config.access_key][!config.endpoint!=*amazonaws.com*|].config.bucket
  prefix: { title: prefix in the bucket, optional: true, folder: true, default: "", from: config:prefix }
  otherRole:
    title: role of a remote write
    many: true
    from: &otherRoles values:prometheus.prometheusSpec.remoteWrite[!sigv4.accessKey].sigv4.roleArn

features:
  otherRoles: { title: a remote write with a role of its own, on: *otherRoles }
  remoteWrite: { title: remote write to a Prometheus workspace, needsRole: true, on: *workspaces }
  thanos: { title: Thanos's sidecar, on: *bucket }

eachItem: values:prometheus.prometheusSpec.remoteWrite[url=*aps-workspaces*]

requests:
  - action: aps:RemoteWrite
    resource: arn:{partition}:aps:{workspaceRegion}:{account}:workspace/{workspace}
    feature: remoteWrite
    denied: No sample reaches the workspace.
    evidence: https://github.com/prometheus/prometheus/blob/v3.14.0/storage/remote/client.go
  - feature: thanos
    denied: No block is uploaded.
    evidence: https://github.com/thanos-io/thanos/blob/v0.42.4/cmd/thanos/sidecar.go
    requests:
      - { action: [s3:GetObject, s3:PutObject], resource: "arn:{partition}:s3:::{bucket}/{prefix}<01J5Z8K3QW7N2V6X9B4C1D0EFG/meta.json>" }
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{bucket}", impliedBy: s3:GetObject }
  - action: sts:AssumeRole
    resource: "{otherRole}"
    feature: otherRoles
    denied: That remote write gets no credentials.
    evidence: https://github.com/prometheus/prometheus/blob/v3.14.0/storage/remote/client.go
