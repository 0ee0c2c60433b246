# Mimir's Alertmanager has a role of its own, which may read the bucket's objects but not list them.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: mimir, namespace: mimir }
spec:
  chart: { spec: { chart: mimir-distributed } }
  values:
    alertmanager: { serviceAccount: { create: true } }
    mimir:
      structuredConfig:
        alertmanager_storage: { backend: s3, s3: { bucket_name: alertmanager } }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: mimir
      serviceAccountName: mimir-alertmanager
      roleName: mimir-alertmanager
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [s3:GetObject, s3:PutObject, s3:DeleteObject], Resource: "arn:aws:s3:::alertmanager/*" }
          # - { Effect: Allow, Action: [s3:ListBucket], Resource: "arn:aws:s3:::alertmanager" }
