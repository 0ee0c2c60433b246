# Mimir's role covers the bucket for blocks, and only the objects of the ruler's.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: mimir, namespace: mimir }
spec:
  chart: { spec: { chart: mimir-distributed, version: 5.6.0 } }
  values:
    mimir:
      structuredConfig:
        common: { storage: { backend: s3 } }
        blocks_storage: { s3: { bucket_name: blocks } }
        ruler_storage: { s3: { bucket_name: rules } }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: mimir
      serviceAccountName: mimir
      roleName: mimir
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [s3:ListBucket], Resource: "arn:aws:s3:::blocks" }
          - { Effect: Allow, Action: [s3:*Object], Resource: "arn:aws:s3:::blocks/*" }
          - { Effect: Allow, Action: [s3:*Object], Resource: "arn:aws:s3:::rules/*" }
          # - { Effect: Allow, Action: [s3:ListBucket], Resource: "arn:aws:s3:::rules" }
