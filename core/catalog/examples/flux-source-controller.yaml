# A version range makes Flux list the tags, which a policy for pulling does not allow.
apiVersion: apps/v1
kind: Deployment
metadata: { name: source-controller, namespace: flux-system }
spec:
  selector: { matchLabels: { app: source-controller } }
  template:
    spec:
      serviceAccountName: source-controller
      containers: [{ name: main, image: "ghcr.io/fluxcd/source-controller:v1.6.2" }]
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: { name: shop, namespace: flux-system }
spec: { provider: aws, url: "oci://111122223333.dkr.ecr.eu-west-1.amazonaws.com/shop", ref: { semver: 1.x } }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: flux-system
      serviceAccountName: source-controller
      roleName: source-controller
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [ecr:GetAuthorizationToken], Resource: "*" }
          - { Effect: Allow, Action: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer], Resource: "arn:aws:ecr:eu-west-1:111122223333:repository/shop" }
          # - { Effect: Allow, Action: [ecr:ListImages], Resource: "arn:aws:ecr:eu-west-1:111122223333:repository/shop" }
