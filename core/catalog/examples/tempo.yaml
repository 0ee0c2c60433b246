# Tempo may use the objects, but not list the bucket, which it does as it starts.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: tempo, namespace: tempo }
spec:
  chart: { spec: { chart: tempo-distributed, version: 1.53.0 } }
  values:
    storage:
      trace: { backend: s3, s3: { bucket: traces } }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: tempo
      serviceAccountName: tempo
      roleName: tempo
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [s3:GetObject, s3:PutObject, s3:DeleteObject], Resource: "arn:aws:s3:::traces/*" }
          # - { Effect: Allow, Action: [s3:ListBucket], Resource: "arn:aws:s3:::traces" }
