# The role covers another cluster's log groups.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: amazon-cloudwatch-observability, namespace: amazon-cloudwatch }
spec:
  chart: { spec: { chart: amazon-cloudwatch-observability, version: 4.4.0 } }
  values:
    clusterName: demo
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: amazon-cloudwatch
      serviceAccountName: cloudwatch-agent
      roleName: cloudwatch-agent
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [ec2:DescribeTags, ec2:DescribeVolumes], Resource: "*" }
          - { Effect: Allow, Action: [logs:*], Resource: "arn:aws:logs:eu-west-1:111122223333:log-group:/aws/containerinsights/prod/*:*" }
          # - { Effect: Allow, Action: [logs:Create*, logs:PutLogEvents], Resource: "arn:aws:logs:eu-west-1:111122223333:log-group:/aws/containerinsights/demo/*:*" }
