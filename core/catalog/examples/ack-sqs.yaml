# The controller may manage the queue once it exists, but not make it.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: sqs-chart, namespace: ack-system }
spec:
  chart: { spec: { chart: sqs-chart, version: 1.6.1 } }
---
apiVersion: sqs.services.k8s.aws/v1alpha1
kind: Queue
metadata: { name: jobs, namespace: shop }
spec: { queueName: jobs }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: ack-system
      serviceAccountName: ack-sqs-controller
      roleName: ack-sqs-controller
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [sqs:Get*, sqs:List*, sqs:Set*, sqs:*agQueue, sqs:DeleteQueue], Resource: "arn:aws:sqs:eu-west-1:111122223333:jobs" }
          # - { Effect: Allow, Action: [sqs:CreateQueue], Resource: "arn:aws:sqs:eu-west-1:111122223333:jobs" }
