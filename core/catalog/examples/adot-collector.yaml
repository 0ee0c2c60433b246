# The collector may export metrics, but not traces.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: opentelemetry-collector, namespace: otel }
spec:
  chart: { spec: { chart: opentelemetry-collector, version: 0.130.0 } }
  values:
    config:
      exporters: { awsxray: {}, awsemf: { log_group_name: /eks/metrics } }
      service:
        pipelines:
          traces: { exporters: [awsxray] }
          metrics: { exporters: [awsemf] }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: otel
      serviceAccountName: opentelemetry-collector
      roleName: opentelemetry-collector
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [logs:Create*, logs:PutLogEvents], Resource: "arn:aws:logs:eu-west-1:111122223333:log-group:/eks/metrics:*" }
          # - { Effect: Allow, Action: [xray:PutTraceSegments], Resource: "*" }
