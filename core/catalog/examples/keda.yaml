# KEDA's operator may measure one queue, and a trigger names another.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: keda, namespace: keda }
spec:
  chart: { spec: { chart: keda, version: 2.18.1 } }
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata: { name: aws, namespace: shop }
spec: { podIdentity: { provider: aws } }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: refunds, namespace: shop }
spec:
  scaleTargetRef: { name: refunds }
  triggers:
    - type: aws-sqs-queue
      authenticationRef: { name: aws }
      metadata: { queueURL: "https://sqs.eu-west-1.amazonaws.com/111122223333/refunds", awsRegion: eu-west-1 }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: keda
      serviceAccountName: keda-operator
      roleName: keda-operator
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [sqs:GetQueueAttributes], Resource: "arn:aws:sqs:eu-west-1:111122223333:orders" }
          # - { Effect: Allow, Action: [sqs:GetQueueAttributes], Resource: "arn:aws:sqs:eu-west-1:111122223333:refunds" }
