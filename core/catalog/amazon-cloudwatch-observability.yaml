schema: 1
id: amazon-cloudwatch-observability
name: the CloudWatch Observability add-on
repository: aws-observability/helm-charts
releases: [1.9.0, 1.10.0, 2.0.0..1, 2.1.0..3, 2.2.0, 2.3.0..1, 2.4.0, 2.5.0, 2.6.0, 3.0.0, 3.1.0, 3.2.0, 3.3.0, 3.4.0, 3.5.0,
  3.6.0, 3.7.0, 4.0.0..1, 4.1.0, 4.2.0..1, 4.3.0..1, 4.4.0, 4.5.0, 4.6.0, 4.7.0, 4.8.0..1, 4.10.0..3, 5.2.2,
  5.4.0, 6.2.0, 6.3.0, 6.4.0]
limits: >-
  It covers Container Insights with the default configuration, and not Application Signals.

detect:
  charts: [amazon-cloudwatch-observability]
  addons: [amazon-cloudwatch-observability]

serviceAccount: { namespace: amazon-cloudwatch, name: cloudwatch-agent, valuesKey: agent.serviceAccount, chartName: cloudwatch-agent }

---
credentials: { daemonSet: true, hostNetwork: true }
managedPolicies: [CloudWatchAgentServerPolicy]

values:
  region: { from: values:region }
  clusterName: { title: cluster name, from: [values:clusterName, cluster:name] }

features:
  containerLogs:
    title: container logs
    default: true
    setting: "`containerLogs.enabled`"
    off: [values:containerLogs.enabled=false, values:containerLogs.fluentBit.config]
  metrics: { title: Container Insights' metrics, default: true, setting: "`agent.config`", off: [values:agent.enabled=false, values:agent.config] }

requests:
  - evidence: charts/amazon-cloudwatch-observability/values.yaml@amazon-cloudwatch-observability-6.4.0
    requests:
      - feature: containerLogs
        resource: arn:{partition}:logs:{region}:{account}:log-group:/aws/containerinsights/{clusterName}/<application>:log-stream:<>
        denied: No container's logs reach CloudWatch.
        requests: &send
          - { action: [logs:CreateLogStream, logs:PutLogEvents] }
          - { action: logs:CreateLogGroup, severity: warning, denied: Nothing reaches a log group that does not exist yet. }
      - feature: metrics
        unverified: true
        denied: Container Insights gets no metrics.
        requests:
          - { resource: "arn:{partition}:logs:{region}:{account}:log-group:/aws/containerinsights/{clusterName}/performance:log-stream:<>", requests: *send }
          - { action: [ec2:DescribeTags, ec2:DescribeVolumes], resource: "*", denied: Metrics lack the names of node groups and volumes. }
