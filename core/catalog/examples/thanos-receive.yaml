# The receiver has a role that only reads.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: thanos, namespace: monitoring }
spec:
  chart: { spec: { chart: thanos, version: 17.2.0 } }
  values:
    objstoreConfig: |
      type: S3
      config: { bucket: blocks, endpoint: s3.eu-west-1.amazonaws.com }
      prefix: prod
    receive: { enabled: true }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: monitoring
      serviceAccountName: thanos-receive
      roleName: thanos-receive
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [s3:ListBucket], Resource: "arn:aws:s3:::blocks" }
          - { Effect: Allow, Action: [s3:GetObject], Resource: "arn:aws:s3:::blocks/*" }
          # - { Effect: Allow, Action: [s3:PutObject], Resource: "arn:aws:s3:::blocks/*" }
