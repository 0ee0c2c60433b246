# The node pod may mount an S3 Files volume, but not write to it.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: aws-efs-csi-driver, namespace: kube-system }
spec:
  chart: { spec: { chart: aws-efs-csi-driver, version: 4.1.0 } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: data }
spec: { csi: { driver: efs.csi.aws.com, volumeHandle: "s3files:fs-0a1b2c3d" } }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: kube-system
      serviceAccountName: efs-csi-node-sa
      roleName: efs-csi-node-sa
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [s3files:ClientMount], Resource: "*" }
          # - { Effect: Allow, Action: [s3files:ClientWrite], Resource: "*" }
