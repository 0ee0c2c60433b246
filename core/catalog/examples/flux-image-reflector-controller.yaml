# The reflector may sign in, but not list the tags.
apiVersion: apps/v1
kind: Deployment
metadata: { name: image-reflector-controller, namespace: flux-system }
spec:
  selector: { matchLabels: { app: image-reflector-controller } }
  template:
    spec:
      serviceAccountName: image-reflector-controller
      containers: [{ name: main, image: "ghcr.io/fluxcd/image-reflector-controller:v1.0.0" }]
---
apiVersion: image.toolkit.fluxcd.io/v1
kind: ImageRepository
metadata: { name: shop, namespace: flux-system }
spec: { provider: aws, image: 111122223333.dkr.ecr.eu-west-1.amazonaws.com/shop }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: flux-system
      serviceAccountName: image-reflector-controller
      roleName: image-reflector-controller
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [ecr:GetAuthorizationToken], Resource: "*" }
          # - { Effect: Allow, Action: [ecr:ListImages], Resource: "arn:aws:ecr:eu-west-1:111122223333:repository/shop" }
