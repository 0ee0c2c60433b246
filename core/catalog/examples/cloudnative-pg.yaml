# Backups are made, but the retention policy cannot delete the old ones.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: cloudnative-pg, namespace: cnpg-system }
spec:
  chart: { spec: { chart: cloudnative-pg, version: 0.26.0 } }
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: { name: orders, namespace: shop }
spec:
  backup:
    retentionPolicy: 14d
    barmanObjectStore: { destinationPath: "s3://backups/shop", s3Credentials: { inheritFromIAMRole: true } }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: shop
      serviceAccountName: orders
      roleName: orders
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [s3:ListBucket], Resource: "arn:aws:s3:::backups" }
          - { Effect: Allow, Action: [s3:GetObject, s3:PutObject], Resource: "arn:aws:s3:::backups/shop/*" }
          # - { Effect: Allow, Action: [s3:DeleteObject], Resource: "arn:aws:s3:::backups/shop/*" }
