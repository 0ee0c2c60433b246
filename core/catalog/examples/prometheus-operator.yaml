# The role may write to another workspace than the one in the URL.
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: { name: main, namespace: monitoring }
spec:
  serviceAccountName: prometheus
  remoteWrite:
    - url: https://aps-workspaces.eu-west-1.amazonaws.com/workspaces/ws-2222/api/v1/remote_write
      sigv4: { region: eu-west-1 }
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
          - { Effect: Allow, Action: [aps:RemoteWrite], Resource: "arn:aws:aps:eu-west-1:111122223333:workspace/ws-1111" }
          # - { Effect: Allow, Action: [aps:RemoteWrite], Resource: "arn:aws:aps:eu-west-1:111122223333:workspace/ws-2222" }
