schema: 1
id: prometheus
name: Prometheus
repository: prometheus/prometheus
releases: [2.53.0..5, 2.54.0..1, 2.55.0..1, 3.0.0..1, 3.1.0, 3.2.0..1, 3.3.0..1, 3.4.0..2, 3.5.0..5, 3.6.0, 3.7.0..3,
  3.8.0..1, 3.9.0..1, 3.10.0, 3.11.0..3, 3.12.0, 3.13.0..2, 3.14.0]
limits: >-
  It covers remote write to Amazon Managed Service for Prometheus.

detect:
  images: [prometheus/prometheus, prom/prometheus]
  charts: [prometheus]
  chartVersions: { 2.53.0: [25.22.0..1, 25.23.0], 2.53.1: [25.24.0..2, 25.25.0], 2.54.0: 25.26.0, 2.54.1: 25.27.0,
    2.55.0: [25.28.0, 25.29.0], 2.55.1: 25.30.0..2, 3.0.0: 26.0.0, 3.0.1: 26.0.1,
    3.1.0: [26.1.0, 27.0.0, 27.1.0, 27.2.0, 27.3.0..1, 27.4.0], 3.2.0: 27.5.0,
    3.2.1: [27.5.1, 27.6.0, 27.7.0..1, 27.8.0, 27.9.0, 27.10.0], 3.3.0: 27.11.0,
    3.3.1: [27.12.0..1, 27.13.0, 27.14.0, 27.15.0], 3.4.0: [27.16.0, 27.17.0],
    3.4.1: [27.18.0, 27.19.0, 27.20.0..1, 27.21.0, 27.22.0], 3.4.2: [27.22.1, 27.23.0, 27.24.0],
    3.5.0: [27.25.0, 27.26.0, 27.27.0, 27.28.0..2, 27.29.0..1, 27.30.0, 27.31.0, 27.32.0, 27.33.0, 27.34.0, 27.35.0, 27.36.0, 27.37.0, 27.38.0],
    3.6.0: [27.39.0, 27.40.0..1], 3.7.0: 27.41.0, 3.7.1: 27.41.1, 3.7.2: [27.41.2, 27.42.0],
    3.7.3: [27.42.1..2, 27.43.0, 27.44.0..1, 27.45.0, 27.46.0, 27.47.0, 27.48.0], 3.8.0: [27.49.0, 27.50.0..1],
    3.8.1: [27.51.0, 27.52.0, 28.0.0, 28.1.0], 3.9.0: 28.2.0,
    3.9.1: [28.2.1, 28.3.0, 28.4.0, 28.5.0..2, 28.6.0..1, 28.7.0, 28.8.0..1, 28.9.0..1],
    3.10.0: [28.10.0..1, 28.11.0, 28.12.0, 28.13.0, 28.14.0..1, 29.0.0], 3.11.0: [28.15.0, 28.16.0], 3.11.1: [29.1.0, 29.2.0],
    3.11.2: 29.2.1, 3.11.3: [29.3.0, 29.4.0, 29.5.0, 29.6.0, 29.7.0, 29.8.0],
    3.12.0: [29.9.0, 29.10.0..1, 29.11.0, 29.12.0, 29.13.0..1], 3.13.0: 29.14.0,
    3.13.1: [29.15.0, 29.16.0, 29.17.0, 29.18.0, 29.19.0, 29.20.0],
    3.13.2: [29.20.1, 29.21.0, 29.22.0, 29.23.0..1, 29.24.0, 29.25.0], 3.14.0: [29.26.0, 29.27.0] }
  values: [server.remoteWrite]
  configs: ["values:server[remoteWrite]", values:serverFiles."prometheus.yml"]
  requires: config:remote_write|remoteWrite[!sigv4.access_key].url=*aps-workspaces*

serviceAccount:
  namespace: prometheus
  name: prometheus-server
  valuesKey: serviceAccounts.server
  chartName: "{fullname}-server"
  longestName: 63
  namespaceKeys: [forceNamespace]
  overriddenBy: server.fullnameOverride

symptoms:
  - text: 'server returned HTTP status 403 Forbidden: {"message":"Missing Authentication Token"}'
    means: A remote write reached AWS without a signature.
    help: Add `sigv4`, with the workspace's `region`, to that remote write.
    evidence: storage/remote/client.go@v3.14.0

---
credentials: { otherServiceAccounts: [alertmanager.serviceAccount] }
managedPolicies: [AmazonPrometheusRemoteWriteAccess]

assumes: { role: config:remote_write|remoteWrite.sigv4.role_arn }

mistakes:
  - at: config:remote_write|remoteWrite[url=https://aps-workspaces*][!sigv4=*]
    breaks: This remote write has no `sigv4`, so it is not signed with the pod's role and the workspace refuses every sample.
    help: Add `sigv4`, with the workspace's `region`.
    evidence: https://github.com/prometheus/prometheus/blob/v3.14.0/storage/remote/client.go

values:
  workspace:
    title: Prometheus workspace
    many: true
    optional: true
    extract: "/workspaces/([^/]+)"
    from: &workspaces config:remote_write|remoteWrite[!sigv4.access_key].url=*aps-workspaces*
  workspaceRegion: { title: workspace's region, many: true, fallback: region, extract: 'aps-workspaces\.([^.]+)', from: *workspaces }

features:
  remoteWrite: { title: remote write to a Prometheus workspace, needsRole: true, on: *workspaces }

eachItem: config:remote_write|remoteWrite[url=*aps-workspaces*]

requests:
  - action: aps:RemoteWrite
    resource: arn:{partition}:aps:{workspaceRegion}:{account}:workspace/{workspace}
    feature: remoteWrite
    denied: No sample reaches the workspace.
    evidence: storage/remote/client.go@v3.14.0
