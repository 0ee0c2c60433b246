# The sidecar has a role that only reads.
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: prometheus, namespace: monitoring }
spec:
  selector: { matchLabels: { app: prometheus } }
  template:
    spec:
      serviceAccountName: prometheus
      containers: [{ name: main, image: "quay.io/thanos/thanos:v0.39.2", args: [sidecar, --objstore.config-file=/etc/thanos/store.yaml] }]
      volumes: [{ name: store, secret: { secretName: store } }]
---
apiVersion: v1
kind: Secret
metadata: { name: store, namespace: monitoring }
stringData:
  store.yaml: |
    type: S3
    config: { bucket: blocks }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: monitoring
      serviceAccountName: prometheus
      roleName: prometheus
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [s3:ListBucket], Resource: "arn:aws:s3:::blocks" }
          - { Effect: Allow, Action: [s3:GetObject], Resource: "arn:aws:s3:::blocks/*" }
          # - { Effect: Allow, Action: [s3:PutObject], Resource: "arn:aws:s3:::blocks/*" }
