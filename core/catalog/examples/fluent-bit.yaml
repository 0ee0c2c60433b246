# Fluent Bit may send events, but not make the stream that they go to.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: fluent-bit, namespace: logging }
spec:
  chart: { spec: { chart: fluent-bit, version: 0.58.1 } }
  values:
    config:
      outputs: |
        [OUTPUT]
            Name            cloudwatch_logs
            log_group_name  /eks/demo
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: logging
      serviceAccountName: fluent-bit
      roleName: fluent-bit
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [logs:PutLogEvents], Resource: "arn:aws:logs:eu-west-1:111122223333:log-group:/eks/demo:*" }
          # - { Effect: Allow, Action: [logs:CreateLogStream], Resource: "arn:aws:logs:eu-west-1:111122223333:log-group:/eks/demo:*" }
