# Loki may write chunks, but its compactor may not delete.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: logs, namespace: loki }
spec:
  chart: { spec: { chart: loki, version: 6.29.0 } }
  values:
    loki:
      storage: { type: s3, bucketNames: { chunks: chunks } }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: loki
      serviceAccountName: loki
      roleName: loki
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [s3:ListBucket], Resource: "arn:aws:s3:::chunks" }
          - { Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: "arn:aws:s3:::chunks/*" }
          # - { Effect: Allow, Action: [s3:DeleteObject], Resource: "arn:aws:s3:::chunks/*" }
