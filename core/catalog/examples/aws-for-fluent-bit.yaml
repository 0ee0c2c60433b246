# The chart's output to CloudWatch Logs is on by default, beside the one to S3.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: aws-for-fluent-bit, namespace: kube-system }
spec:
  chart: { spec: { chart: aws-for-fluent-bit, version: 0.2.0 } }
  values:
    s3: { enabled: true, bucket: logs }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: kube-system
      serviceAccountName: aws-for-fluent-bit
      roleName: aws-for-fluent-bit
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [s3:PutObject], Resource: "arn:aws:s3:::logs/*" }
          # - { Effect: Allow, Action: [logs:Create*, logs:PutLogEvents], Resource: "arn:aws:logs:eu-west-1:111122223333:log-group:/aws/eks/fluentbit-cloudwatch/logs:*" }
