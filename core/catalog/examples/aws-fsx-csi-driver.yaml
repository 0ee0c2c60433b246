# The driver tags each file system as it makes it.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: aws-fsx-csi-driver, namespace: kube-system }
spec:
  chart: { spec: { chart: aws-fsx-csi-driver, version: 1.17.0 } }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: lustre }
provisioner: fsx.csi.aws.com
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: kube-system
      serviceAccountName: fsx-csi-controller-sa
      roleName: fsx-csi-controller-sa
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [fsx:*FileSystem*, iam:CreateServiceLinkedRole], Resource: "*" }
          # - { Effect: Allow, Action: [fsx:TagResource], Resource: "*" }
