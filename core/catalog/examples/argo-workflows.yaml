# The workflow's role may read the artifact repository, but not write to it.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: { name: argo-workflows, namespace: argo }
spec:
  chart: { spec: { chart: argo-workflows, version: 1.0.15 } }
  values:
    artifactRepository: { s3: { bucket: artifacts, useSDKCreds: true } }
---
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata: { name: report, namespace: jobs }
spec:
  serviceAccountName: runner
  templates:
    - { name: build, outputs: { artifacts: [{ name: pdf, path: /tmp/report.pdf }] } }
---
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: { name: demo, region: eu-west-1, accountID: "111122223333" }
addons: [{ name: eks-pod-identity-agent }]
iam:
  podIdentityAssociations:
    - namespace: jobs
      serviceAccountName: runner
      roleName: runner
      permissionPolicy:
        Version: "2012-10-17"
        Statement:
          - { Effect: Allow, Action: [s3:ListBucket], Resource: "arn:aws:s3:::artifacts" }
          - { Effect: Allow, Action: [s3:GetObject], Resource: "arn:aws:s3:::artifacts/*" }
          # - { Effect: Allow, Action: [s3:PutObject], Resource: "arn:aws:s3:::artifacts/*" }
