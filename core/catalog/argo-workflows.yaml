schema: 1
id: argo-workflows
name: a workflow of Argo Workflows
repository: argoproj/argo-workflows
releases: [3.5.0..15, 3.6.0, 3.6.2..19, 3.7.0..18, 4.0.0..10, 4.1.0..2]
limits: >-
  It covers artifacts in S3, for workflows that name their service account. Garbage collection and the server are not covered.

detect:
  images: [argoproj/workflow-controller]
  charts: [argo-workflows]
  chartVersions: { 3.5.2: 0.40.4, 3.5.3: 0.40.5, 3.5.4: 0.40.6..11, 3.5.5: [0.40.12..14, 0.41.0..1], 3.5.6: 0.41.2..6,
    3.5.7: 0.41.7..9, 3.5.8: 0.41.10..11, 3.5.9: 0.41.12, 3.5.10: [0.41.13..14, 0.42.0..2], 3.5.11: 0.42.3..5,
    3.5.12: 0.42.6..7, 3.6.0: [0.43.0, 0.44.0..1, 0.45.0], 3.6.2: 0.45.1..4, 3.6.3: 0.45.5, 3.6.4: 0.45.6..10,
    3.6.5: 0.45.11..12, 3.6.7: 0.45.13..15, 3.6.10: 0.45.16..20, 3.7.0: 0.45.21, 3.7.1: 0.45.22..23, 3.7.2: 0.45.24..26,
    3.7.3: 0.45.27, 3.7.4: [0.45.28, 0.46.0..1], 3.7.6: 0.46.2..3, 3.7.7: [0.46.4, 0.47.0], 3.7.8: 0.47.1, 3.7.9: 0.47.2..3,
    3.7.10: 0.47.4, 3.7.11: 0.47.5, 4.0.2: 1.0.0..4, 4.0.3: 1.0.5..6, 4.0.4: 1.0.7..11, 4.0.5: 1.0.12..14, 4.0.6: 1.0.15..18 }
  signs:
    - Workflow|WorkflowTemplate|CronWorkflow.argoproj.io:spec.templates.inputs|outputs.artifacts.s3[!accessKeySecret][!roleARN][!endpoint!=*amazonaws.com*|].bucket
    - CronWorkflow.argoproj.io:spec.workflowSpec.templates.inputs|outputs.artifacts.s3[!accessKeySecret][!roleARN][!endpoint!=*amazonaws.com*|].bucket
    - ConfigMap:[metadata.name=*workflow-controller-configmap].data.artifactRepository > s3[!accessKeySecret][!roleARN][!endpoint!=*amazonaws.com*|].bucket
  requires:
    - Workflow|WorkflowTemplate|CronWorkflow.argoproj.io:spec[serviceAccountName].templates.inputs|outputs.artifacts
    - CronWorkflow.argoproj.io:spec.workflowSpec[serviceAccountName].templates.inputs|outputs.artifacts

symptoms:
  - text: 'failed to put file: Access Denied'
    means: S3 refused a step's artifact or its archived log.
    help: Allow `s3:PutObject` for the workflow's own service account, which is not the controller's.
    denies: s3:PutObject
    evidence: workflow/artifacts/s3/s3.go@v4.1.2

---
credentials:
  pods:
    - { at: "Workflow|WorkflowTemplate|CronWorkflow.argoproj.io:spec[serviceAccountName][templates.inputs|outputs.artifacts]", serviceAccount: serviceAccountName }
    - { at: "CronWorkflow.argoproj.io:spec.workflowSpec[serviceAccountName][templates.inputs|outputs.artifacts]", serviceAccount: serviceAccountName }

uploads:
  at:
    - values:artifactRepository.s3
    - ConfigMap:[metadata.name=*workflow-controller-configmap].data.artifactRepository > s3
  encryption: encryptionOptions.enableEncryption
  key: encryptionOptions.kmsKeyId

values:
  bucket:
    title: artifact repository's bucket
    from: &repository
      - values:artifactRepository.s3[!accessKeySecret][!roleARN][!endpoint!=*amazonaws.com*|].bucket
      - ConfigMap:[metadata.name=*workflow-controller-configmap].data.artifactRepository > s3[!accessKeySecret][!roleARN][!endpoint!=*amazonaws.com*|].bucket
  inputBucket:
    title: input's own bucket
    many: true
    from: &inputs
      - Workflow|WorkflowTemplate|CronWorkflow.argoproj.io:spec.templates.inputs.artifacts.s3[!accessKeySecret][!roleARN][!endpoint!=*amazonaws.com*|].bucket
      - CronWorkflow.argoproj.io:spec.workflowSpec.templates.inputs.artifacts.s3[!accessKeySecret][!roleARN][!endpoint!=*amazonaws.com*|].bucket
  outputBucket:
    title: output's own bucket
    many: true
    from: &outputs
      - Workflow|WorkflowTemplate|CronWorkflow.argoproj.io:spec.templates.outputs.artifacts.s3[!accessKeySecret][!roleARN][!endpoint!=*amazonaws.com*|].bucket
      - CronWorkflow.argoproj.io:spec.workflowSpec.templates.outputs.artifacts.s3[!accessKeySecret][!roleARN][!endpoint!=*amazonaws.com*|].bucket
  objectKey: { title: artifacts' key, optional: true }

features:
  repository: { title: an artifact repository in S3, needsRole: true, on: *repository }
  storedOutputs:
    title: outputs in the artifact repository
    granted: true
    on:
      - Workflow|WorkflowTemplate|CronWorkflow.argoproj.io:spec.templates.outputs.artifacts[!s3.bucket][!gcs|azure|oss|http|artifactory].name
      - CronWorkflow.argoproj.io:spec.workflowSpec.templates.outputs.artifacts[!s3.bucket][!gcs|azure|oss|http|artifactory].name
  passedInputs:
    title: inputs from the artifact repository
    granted: true
    on:
      - Workflow|WorkflowTemplate|CronWorkflow.argoproj.io:spec.templates.inputs.artifacts[!s3.bucket][!gcs|azure|oss|http|git|raw|artifactory].name
      - CronWorkflow.argoproj.io:spec.workflowSpec.templates.inputs.artifacts[!s3.bucket][!gcs|azure|oss|http|git|raw|artifactory].name
  ownInputs: { title: inputs from a bucket of their own, on: *inputs }
  ownOutputs: { title: outputs to a bucket of their own, on: *outputs }

requests:
  - evidence: workflow/artifacts/s3/s3.go@v4.1.2
    requests:
      - action: s3:PutObject
        denied: The step fails as it saves its artifact.
        requests:
          - { feature: [storedOutputs, repository], resource: "arn:{partition}:s3:::{bucket}/{objectKey}" }
          - { feature: ownOutputs, resource: "arn:{partition}:s3:::{outputBucket}/{objectKey}" }
      - action: s3:GetObject
        denied: The step fails as it loads its artifact.
        requests:
          - { feature: [passedInputs, repository], resource: "arn:{partition}:s3:::{bucket}/{objectKey}" }
          - { feature: ownInputs, resource: "arn:{partition}:s3:::{inputBucket}/{objectKey}" }
      - action: s3:ListBucket
        severity: warning
        denied: An artifact that is a folder cannot be loaded.
        requests:
          - { feature: [passedInputs, repository], resource: "arn:{partition}:s3:::{bucket}" }
          - { feature: ownInputs, resource: "arn:{partition}:s3:::{inputBucket}" }
