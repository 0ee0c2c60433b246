# The source may read its queue, but not look up its URL.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: argo-events, namespace: events }
spec:
  chart: { spec: { chart: argo-events, version: 2.4.20 } }
---
apiVersion: argoproj.io/v1alpha1
kind: EventSource
metadata: { name: uploads, namespace: events }
spec:
  template: { serviceAccountName: sources }
  sqs: { uploads: { region: eu-west-1, queue: uploads } }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: events
      serviceAccountName: sources
      roleName: sources
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [sqs:ReceiveMessage, sqs:DeleteMessage], Resource: "arn:aws:sqs:eu-west-1:111122223333:uploads" }
          # - { Effect: Allow, Action: [sqs:GetQueueUrl], Resource: "arn:aws:sqs:eu-west-1:111122223333:uploads" }
