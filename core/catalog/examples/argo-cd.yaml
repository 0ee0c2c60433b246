# A cluster's Secret names a role that Argo CD's own may not assume.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: argo-cd, namespace: argocd }
spec:
  chart: { spec: { chart: argo-cd, version: 9.2.3 } }
---
apiVersion: v1
kind: Secret
metadata: { name: prod, namespace: argocd, labels: { argocd.argoproj.io/secret-type: cluster } }
stringData:
  config: '{ "awsAuthConfig": { "clusterName": "prod", "roleARN": "arn:aws:iam::444455556666:role/deployer" } }'
---
Role:
  RoleName: deployer
  Arn: arn:aws:iam::444455556666:role/deployer
  AssumeRolePolicyDocument:
    Version: "2012-10-17"
    Statement: [{ Effect: Allow, Principal: { AWS: "arn:aws:iam::111122223333:root" }, Action: [sts:AssumeRole, sts:TagSession] }]
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: argocd
      serviceAccountName: argocd-application-controller
      roleName: argocd-application-controller
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [eks:DescribeCluster], Resource: "*" }
          # - { Effect: Allow, Action: [sts:AssumeRole, sts:TagSession], Resource: "arn:aws:iam::444455556666:role/deployer" }
