schema: 1
id: prometheus-operator
name: the Prometheus operator's Prometheus
repository: prometheus-operator/prometheus-operator
releases: [current]
limits: >-
  It covers remote write to Amazon Managed Service for Prometheus. Of a role in `sigv4`, it checks only that the pod may assume it.

detect:
  signs:
    - Prometheus|PrometheusAgent.monitoring.coreos.com:spec.remoteWrite[!sigv4.accessKey].sigv4.roleArn
    - Prometheus|PrometheusAgent.monitoring.coreos.com:spec.remoteWrite[!sigv4.roleArn|accessKey].url=*aps-workspaces*

---
credentials:
  pods:
    - at: Prometheus|PrometheusAgent.monitoring.coreos.com:spec[remoteWrite.url=*aps-workspaces*]
      serviceAccount: serviceAccountName
managedPolicies: [AmazonPrometheusRemoteWriteAccess]

mistakes:
  - at: Prometheus|PrometheusAgent.monitoring.coreos.com:spec.remoteWrite[url=https://aps-workspaces*][!sigv4=*]
    breaks: This remote write has no `sigv4`, so it is not signed with the pod's role and the workspace refuses every sample.
    help: Add `sigv4`, with the workspace's `region`.
    evidence: https://github.com/prometheus/prometheus/blob/v3.14.0/storage/remote/client.go

values:
  workspace:
    title: Prometheus workspace
    many: true
    optional: true
    extract: "/workspaces/([^/]+)"
    from: &workspaces Prometheus|PrometheusAgent.monitoring.coreos.com:spec.remoteWrite[!sigv4.roleArn|accessKey].url=*aps-workspaces*
  workspaceRegion: { title: workspace's region, many: true, fallback: region, extract: 'aps-workspaces\.([^.]+)', from: *workspaces }
  otherRole:
    title: role of a remote write
    many: true
    from: &otherRoles Prometheus|PrometheusAgent.monitoring.coreos.com:spec.remoteWrite[!sigv4.accessKey].sigv4.roleArn

features:
  otherRoles: { title: a remote write with a role of its own, on: *otherRoles }
  remoteWrite: { title: remote write to a Prometheus workspace, needsRole: true, on: *workspaces }

eachItem: Prometheus|PrometheusAgent.monitoring.coreos.com:spec.remoteWrite[url=*aps-workspaces*]

requests:
  - action: aps:RemoteWrite
    resource: arn:{partition}:aps:{workspaceRegion}:{account}:workspace/{workspace}
    feature: remoteWrite
    denied: No sample reaches the workspace.
    evidence: https://github.com/prometheus/prometheus/blob/v3.14.0/storage/remote/client.go
  - action: sts:AssumeRole
    resource: "{otherRole}"
    feature: otherRoles
    denied: That remote write gets no credentials.
    evidence: https://github.com/prometheus/prometheus/blob/v3.14.0/storage/remote/client.go
