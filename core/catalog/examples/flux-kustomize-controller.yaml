# The role may decrypt with another key than the one that SOPS used.
apiVersion: apps/v1
kind: Deployment
metadata: { name: kustomize-controller, namespace: flux-system }
spec:
  selector: { matchLabels: { app: kustomize-controller } }
  template:
    spec:
      serviceAccountName: kustomize-controller
      containers: [{ name: main, image: "ghcr.io/fluxcd/kustomize-controller:v1.6.0" }]
---
apiVersion: v1
kind: Secret
metadata: { name: database, namespace: shop }
sops: { kms: [{ arn: "arn:aws:kms:eu-west-1:111122223333:key/mrk-2222" }] }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: flux-system
      serviceAccountName: kustomize-controller
      roleName: kustomize-controller
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [kms:Decrypt], Resource: "arn:aws:kms:eu-west-1:111122223333:key/mrk-1111" }
          # - { Effect: Allow, Action: [kms:Decrypt], Resource: "arn:aws:kms:eu-west-1:111122223333:key/mrk-2222" }
