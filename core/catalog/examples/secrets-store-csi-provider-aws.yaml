# The provider reads parameters in batches, which `ssm:GetParameter` does not allow.
apiVersion: secrets-store.csi.x-k8s.io/v1
kind: SecretProviderClass
metadata: { name: settings, namespace: shop }
spec:
  provider: aws
  parameters:
    usePodIdentity: "true"
    objects: |
      - { objectName: /shop/theme, objectType: ssmparameter }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: shop }
spec:
  selector: { matchLabels: { app: web } }
  template:
    spec:
      serviceAccountName: web
      containers: [{ name: main, image: "example/web:1.0.0" }]
      volumes: [{ name: settings, csi: { volumeAttributes: { secretProviderClass: settings } } }]
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: shop
      serviceAccountName: web
      roleName: web
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [ssm:GetParameter], Resource: "arn:aws:ssm:eu-west-1:111122223333:parameter/shop/*" }
          # - { Effect: Allow, Action: [ssm:GetParameters], Resource: "arn:aws:ssm:eu-west-1:111122223333:parameter/shop/*" }
