# The compactor may write new blocks, but not delete the old ones.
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
    compactor: { enabled: true }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: monitoring
      serviceAccountName: thanos-compactor
      roleName: thanos-compactor
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [s3:ListBucket], Resource: "arn:aws:s3:::blocks" }
          - { Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: "arn:aws:s3:::blocks/prod/*" }
          # - { Effect: Allow, Action: [s3:DeleteObject], Resource: "arn:aws:s3:::blocks/prod/*" }
