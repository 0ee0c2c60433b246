schema: 1
id: prometheus-operator
name: the Prometheus operator's Prometheus
repository: prometheus-operator/prometheus-operator
releases: [current]
limits: >-
  It covers remote write to Amazon Managed Service for Prometheus, without a role of its own in `sigv4`.

detect:
  signs:
    - Prometheus|PrometheusAgent.monitoring.coreos.com:spec.remoteWrite[!sigv4.role_arn|roleArn|access_key|accessKey].url=*aps-workspaces*

---
credentials:
  pods:
    - at: Prometheus|PrometheusAgent.monitoring.coreos.com:spec[remoteWrite.url=*aps-workspaces*]
      serviceAccount: serviceAccountName
managedPolicies: [AmazonPrometheusRemoteWriteAccess]

values:
  workspace:
    title: Prometheus workspace
    many: true
    optional: true
    extract: "/workspaces/([^/]+)"
    from: &workspaces
      - Prometheus|PrometheusAgent.monitoring.coreos.com:spec.remoteWrite[!sigv4.role_arn|roleArn|access_key|accessKey].url=*aps-workspaces*
  workspaceRegion: { title: workspace's region, many: true, fallback: region, extract: 'aps-workspaces\.([^.]+)', from: *workspaces }

features:
  remoteWrite: { title: remote write to a Prometheus workspace, needsRole: true, on: *workspaces }

requests:
  - action: aps:RemoteWrite
    resource: arn:{partition}:aps:{workspaceRegion}:{account}:workspace/{workspace}
    feature: remoteWrite
    denied: No sample reaches the workspace.
    evidence: https://github.com/prometheus/prometheus/blob/v3.14.0/storage/remote/client.go
