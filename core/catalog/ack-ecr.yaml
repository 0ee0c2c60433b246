# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-ecr
name: ACK's ECR controller
repository: aws-controllers-k8s/ecr-controller
releases: [1.0.16..33, 1.1.0, 1.2.0, 1.3.0..3, 1.4.0..2, 1.5.0..3, 1.6.0..3, 1.7.0, 1.8.0..1]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/ecr-controller]
  charts: [ecr-chart]
  values: [serviceAccount.name=ack-ecr-controller]
  signs: ["*.ecr.services.k8s.aws:kind"]
  requires: ["*.ecr.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-ecr-controller, chartName: ack-ecr-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [ecr.services.k8s.aws]
managedPolicies: [AmazonEC2ContainerRegistryFullAccess]

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  ecrRepository: { title: ecr repository, many: true, optional: true, from: "Repository.ecr.services.k8s.aws:spec.name" }
  passedRole: { title: role that a resource is given, many: true, optional: true }
  passedToService: { title: service that is given a role, many: true, optional: true }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.ecr.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.ecr.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  pullThroughCacheRule: { title: the kind PullThroughCacheRule, kind: true, default: true, on: PullThroughCacheRule.ecr.services.k8s.aws:kind, off: &shown ["*.ecr.services.k8s.aws:kind", "chart:", "workload:", "values:"] }
  repository: { title: the kind Repository, kind: true, default: true, on: Repository.ecr.services.k8s.aws:kind, off: *shown }
  repositoryCreationTemplate: { title: the kind RepositoryCreationTemplate, kind: true, default: true, on: RepositoryCreationTemplate.ecr.services.k8s.aws:kind, off: *shown }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.ecr.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <ecr-1.8.1> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: pullThroughCacheRule
    denied: The PullThroughCacheRule never syncs.
    evidence: pkg/resource/pull_through_cache_rule/sdk.go@v1.8.1
    requests:
      - { action: ecr:DescribePullThroughCacheRules, resource: "*" }
      - { action: ecr:CreatePullThroughCacheRule, resource: "*", feature: writes }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "PullThroughCacheRule.ecr.services.k8s.aws:spec.customRoleARN|customRoleRef", impliedBy: ecr:CreatePullThroughCacheRule, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: ecr:DeletePullThroughCacheRule, resource: "*", feature: writes, severity: warning, denied: It cannot be deleted. }
      - { action: ecr:UpdatePullThroughCacheRule, resource: "*", releases: ">=1.0.22", feature: writes, severity: warning, denied: A change to it does not reach AWS. }
  - feature: repository
    denied: The Repository never syncs.
    evidence: pkg/resource/repository/sdk.go@v1.8.1
    requests:
      - { action: [ecr:DescribeRepositories, ecr:GetRepositoryPolicy, ecr:GetLifecyclePolicy, ecr:ListTagsForResource], resource: "arn:{partition}:ecr:{region}:{account}:repository/{ecrRepository}", resourceTags: managed }
      - { action: ecr:CreateRepository, resource: "arn:{partition}:ecr:{region}:{account}:repository/{ecrRepository}", feature: writes, tags: managed }
      - { action: [ecr:DeleteRepositoryPolicy, ecr:SetRepositoryPolicy], resource: "arn:{partition}:ecr:{region}:{account}:repository/{ecrRepository}", feature: writes, if: "Repository.ecr.services.k8s.aws:spec.policy", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ecr:DeleteLifecyclePolicy, ecr:PutLifecyclePolicy], resource: "arn:{partition}:ecr:{region}:{account}:repository/{ecrRepository}", feature: writes, if: "Repository.ecr.services.k8s.aws:spec.lifecyclePolicy", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ecr:PutImageScanningConfiguration, resource: "arn:{partition}:ecr:{region}:{account}:repository/{ecrRepository}", feature: writes, if: "Repository.ecr.services.k8s.aws:spec.imageScanningConfiguration", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ecr:PutImageTagMutability, resource: "arn:{partition}:ecr:{region}:{account}:repository/{ecrRepository}", feature: writes, if: "Repository.ecr.services.k8s.aws:spec.imageTagMutability|imageTagMutabilityExclusionFilters", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ecr:UntagResource, resource: "arn:{partition}:ecr:{region}:{account}:repository/{ecrRepository}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ecr:TagResource, resource: "arn:{partition}:ecr:{region}:{account}:repository/{ecrRepository}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ecr:DeleteRepository, resource: "arn:{partition}:ecr:{region}:{account}:repository/{ecrRepository}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: repositoryCreationTemplate
    denied: The RepositoryCreationTemplate never syncs.
    evidence: pkg/resource/repository_creation_template/sdk.go@v1.8.1
    requests:
      - { action: ecr:DescribeRepositoryCreationTemplates, resource: "*", releases: ">=1.4.2" }
      - { action: ecr:CreateRepositoryCreationTemplate, resource: "*", releases: ">=1.4.2", feature: writes }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", releases: ">=1.4.2", feature: writes, if: "RepositoryCreationTemplate.ecr.services.k8s.aws:spec.customRoleARN|customRoleRef", impliedBy: ecr:CreateRepositoryCreationTemplate, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: ecr:UpdateRepositoryCreationTemplate, resource: "*", releases: ">=1.4.2", feature: writes, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ecr:DeleteRepositoryCreationTemplate, resource: "*", releases: ">=1.4.2", feature: writes, severity: warning, denied: It cannot be deleted. }
