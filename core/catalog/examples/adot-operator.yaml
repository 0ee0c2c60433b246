# The collector may export traces, but not metrics.
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: { name: gateway, namespace: otel }
spec:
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
      serviceAccountName: gateway-collector
      roleName: gateway-collector
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [xray:PutTraceSegments], Resource: "*" }
          # - { Effect: Allow, Action: [logs:Create*, logs:PutLogEvents], Resource: "arn:aws:logs:eu-west-1:111122223333:log-group:/eks/metrics:*" }
