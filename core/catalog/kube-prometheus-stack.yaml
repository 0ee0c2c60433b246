schema: 1
id: kube-prometheus-stack
name: kube-prometheus-stack's Prometheus
repository: prometheus-community/helm-charts
releases: [current]
limits: >-
  It covers remote write to Amazon Managed Service for Prometheus, without a role of its own in `sigv4`. It also covers
  Thanos's sidecar. The chart's releases are not told apart.

detect:
  charts: [kube-prometheus-stack]
  values: [prometheus.prometheusSpec]
  requires:
    - values:prometheus.prometheusSpec.remoteWrite[!sigv4.role_arn|roleArn|access_key|accessKey].url=*aps-workspaces*
    - values:prometheus.prometheusSpec.thanos.objectStorageConfig.secret[type=S3|s3][!config.access_key][!config.endpoint!=*amazonaws.com*|]

serviceAccount:
  namespace: monitoring
  name: kube-prometheus-stack-prometheus
  valuesKey: prometheus.serviceAccount
  chartName: "{fullname}-prometheus"
  longestFullName: 26

---
managedPolicies: [AmazonPrometheusRemoteWriteAccess]

values:
  workspace:
    title: Prometheus workspace
    many: true
    optional: true
    extract: "/workspaces/([^/]+)"
    from: &workspaces
      - values:prometheus.prometheusSpec.remoteWrite[!sigv4.role_arn|roleArn|access_key|accessKey].url=*aps-workspaces*
  workspaceRegion: { title: workspace's region, many: true, fallback: region, extract: 'aps-workspaces\.([^.]+)', from: *workspaces }
  bucket:
    title: Thanos's bucket
    from: &bucket values:prometheus.prometheusSpec.thanos.objectStorageConfig.secret[type=S3|s3][!config.access_key][!config.endpoint!=*amazonaws.com*|].config.bucket
  prefix: { title: prefix in the bucket, optional: true, folder: true, default: "", from: values:*.*.thanos.objectStorageConfig.secret.prefix }

features:
  remoteWrite: { title: remote write to a Prometheus workspace, needsRole: true, on: *workspaces }
  thanos: { title: Thanos's sidecar, on: *bucket }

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
