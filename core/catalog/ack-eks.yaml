# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-eks
name: ACK's EKS controller
repository: aws-controllers-k8s/eks-controller
releases: [1.4.3..7, 1.5.0..5, 1.6.0..4, 1.7.0..7, 1.8.0, 1.9.0..4, 1.10.0, 1.11.0..4, 1.12.0..2, 1.13.0..1, 1.14.0..1,
  1.15.0..1, 1.16.0..3, 1.17.0, 1.18.0, 1.19.0..1, 1.20.0]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/eks-controller]
  charts: [eks-chart]
  values: [serviceAccount.name=ack-eks-controller]
  signs: ["*.eks.services.k8s.aws:kind"]
  requires: ["*.eks.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-eks-controller, chartName: ack-eks-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [eks.services.k8s.aws]
managedPolicies: []

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  eksAccessEntry: { title: eks access-entry, many: true, optional: true }
  eksAddon: { title: eks addon, many: true, optional: true }
  eksCapability: { title: eks capability, many: true, optional: true }
  eksCluster: { title: eks cluster, many: true, optional: true, from: "Cluster.eks.services.k8s.aws:spec.name" }
  eksFargateprofile: { title: eks fargateprofile, many: true, optional: true }
  eksIdentityproviderconfig: { title: eks identityproviderconfig, many: true, optional: true }
  eksNodegroup: { title: eks nodegroup, many: true, optional: true }
  eksPodidentityassociation: { title: eks podidentityassociation, many: true, optional: true }
  passedRole: { title: role that a resource is given, many: true, optional: true }
  passedToService: { title: service that is given a role, many: true, optional: true }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.eks.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.eks.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  accessEntry: { title: the kind AccessEntry, kind: true, default: true, on: AccessEntry.eks.services.k8s.aws:kind, off: &shown ["*.eks.services.k8s.aws:kind", "chart:", "workload:", "values:"] }
  addon: { title: the kind Addon, kind: true, default: true, on: Addon.eks.services.k8s.aws:kind, off: *shown }
  capability: { title: the kind Capability, kind: true, default: true, on: Capability.eks.services.k8s.aws:kind, off: *shown }
  cluster: { title: the kind Cluster, kind: true, default: true, on: Cluster.eks.services.k8s.aws:kind, off: *shown }
  fargateProfile: { title: the kind FargateProfile, kind: true, default: true, on: FargateProfile.eks.services.k8s.aws:kind, off: *shown }
  identityProviderConfig: { title: the kind IdentityProviderConfig, kind: true, default: true, on: IdentityProviderConfig.eks.services.k8s.aws:kind, off: *shown }
  nodegroup: { title: the kind Nodegroup, kind: true, default: true, on: Nodegroup.eks.services.k8s.aws:kind, off: *shown }
  podIdentityAssociation: { title: the kind PodIdentityAssociation, kind: true, default: true, on: PodIdentityAssociation.eks.services.k8s.aws:kind, off: *shown }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.eks.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <eks-1.20.0> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: accessEntry
    denied: The AccessEntry never syncs.
    evidence: pkg/resource/access_entry/sdk.go@v1.20.0
    requests:
      - { action: [eks:DescribeAccessEntry, eks:ListAssociatedAccessPolicies], resource: "arn:{partition}:eks:{region}:{account}:access-entry/{eksAccessEntry}", resourceTags: managed }
      - { action: eks:CreateAccessEntry, resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", feature: writes, tags: managed }
      - { action: [eks:DisassociateAccessPolicy, eks:AssociateAccessPolicy], resource: "arn:{partition}:eks:{region}:{account}:access-entry/{eksAccessEntry}", feature: writes, if: "AccessEntry.eks.services.k8s.aws:spec.accessPolicies", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:TagResource, resource: "arn:{partition}:eks:{region}:{account}:access-entry/{eksAccessEntry}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [eks:UntagResource, eks:UpdateAccessEntry], resource: "arn:{partition}:eks:{region}:{account}:access-entry/{eksAccessEntry}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DeleteAccessEntry, resource: "arn:{partition}:eks:{region}:{account}:access-entry/{eksAccessEntry}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: addon
    denied: The Addon never syncs.
    evidence: pkg/resource/addon/sdk.go@v1.20.0
    requests:
      - { action: eks:DescribeAddon, resource: "arn:{partition}:eks:{region}:{account}:addon/{eksAddon}", resourceTags: managed }
      - { action: eks:CreateAddon, resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", feature: writes, tags: managed }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Addon.eks.services.k8s.aws:spec.serviceAccountRoleARN|serviceAccountRoleRef", impliedBy: eks:CreateAddon, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: eks:TagResource, resource: "arn:{partition}:eks:{region}:{account}:addon/{eksAddon}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [eks:UntagResource, eks:UpdateAddon], resource: "arn:{partition}:eks:{region}:{account}:addon/{eksAddon}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DeleteAddon, resource: "arn:{partition}:eks:{region}:{account}:addon/{eksAddon}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: eks:DescribePodIdentityAssociation, resource: "arn:{partition}:eks:{region}:{account}:podidentityassociation/{eksPodidentityassociation}", releases: ">=1.5.0", unverified: true }
  - feature: capability
    denied: The Capability never syncs.
    evidence: pkg/resource/capability/sdk.go@v1.20.0
    requests:
      - { action: eks:DescribeCapability, resource: "arn:{partition}:eks:{region}:{account}:capability/{eksCapability}", releases: ">=1.11.0", resourceTags: managed }
      - { action: eks:CreateCapability, resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", releases: ">=1.11.0", feature: writes, tags: managed }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", releases: ">=1.11.0", feature: writes, if: "Capability.eks.services.k8s.aws:spec.roleARN|roleRef", impliedBy: eks:CreateCapability, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: eks:TagResource, resource: "arn:{partition}:eks:{region}:{account}:capability/{eksCapability}", releases: ">=1.11.0", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [eks:UntagResource, eks:UpdateCapability], resource: "arn:{partition}:eks:{region}:{account}:capability/{eksCapability}", releases: ">=1.11.0", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DeleteCapability, resource: "arn:{partition}:eks:{region}:{account}:capability/{eksCapability}", releases: ">=1.11.0", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: cluster
    denied: The Cluster never syncs.
    evidence: pkg/resource/cluster/sdk.go@v1.20.0
    requests:
      - { action: eks:DescribeCluster, resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", resourceTags: managed }
      - { action: eks:CreateCluster, resource: "*", feature: writes, tags: managed }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Cluster.eks.services.k8s.aws:spec.roleARN|roleRef", impliedBy: eks:CreateCluster, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: eks:TagResource, resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:UntagResource, resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:UpdateClusterConfig, resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", feature: writes, if: "Cluster.eks.services.k8s.aws:spec.accessConfig|computeConfig|controlPlaneScalingConfig|deletionProtection|kubeAPIServerConfig|kubernetesNetworkConfig|logging|resourcesVPCConfig|storageConfig|upgradePolicy|zonalShiftConfig", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:AssociateEncryptionConfig, resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", feature: writes, if: "Cluster.eks.services.k8s.aws:spec.encryptionConfig", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:UpdateClusterVersion, resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", feature: writes, if: "Cluster.eks.services.k8s.aws:spec.version", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [eks:ListNodegroups, eks:DeleteCluster], resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: fargateProfile
    denied: The FargateProfile never syncs.
    evidence: pkg/resource/fargate_profile/sdk.go@v1.20.0
    requests:
      - { action: eks:DescribeFargateProfile, resource: "arn:{partition}:eks:{region}:{account}:fargateprofile/{eksFargateprofile}", resourceTags: managed }
      - { action: eks:CreateFargateProfile, resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", feature: writes, tags: managed }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "FargateProfile.eks.services.k8s.aws:spec.podExecutionRoleARN|podExecutionRoleRef", impliedBy: eks:CreateFargateProfile, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: eks:TagResource, resource: "arn:{partition}:eks:{region}:{account}:fargateprofile/{eksFargateprofile}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:UntagResource, resource: "arn:{partition}:eks:{region}:{account}:fargateprofile/{eksFargateprofile}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DeleteFargateProfile, resource: "arn:{partition}:eks:{region}:{account}:fargateprofile/{eksFargateprofile}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: identityProviderConfig
    denied: The IdentityProviderConfig never syncs.
    evidence: pkg/resource/identity_provider_config/sdk.go@v1.20.0
    requests:
      - { action: eks:DescribeIdentityProviderConfig, resource: "arn:{partition}:eks:{region}:{account}:identityproviderconfig/{eksIdentityproviderconfig}", resourceTags: managed }
      - { action: eks:AssociateIdentityProviderConfig, resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", feature: writes, tags: managed }
      - { action: eks:DisassociateIdentityProviderConfig, resource: "arn:{partition}:eks:{region}:{account}:identityproviderconfig/{eksIdentityproviderconfig}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: nodegroup
    denied: The Nodegroup never syncs.
    evidence: pkg/resource/nodegroup/sdk.go@v1.20.0
    requests:
      - { action: eks:DescribeNodegroup, resource: "arn:{partition}:eks:{region}:{account}:nodegroup/{eksNodegroup}", resourceTags: managed }
      - { action: eks:CreateNodegroup, resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", feature: writes, tags: managed }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Nodegroup.eks.services.k8s.aws:spec.nodeRole|nodeRoleRef", impliedBy: eks:CreateNodegroup, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: eks:TagResource, resource: "arn:{partition}:eks:{region}:{account}:nodegroup/{eksNodegroup}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:UntagResource, resource: "arn:{partition}:eks:{region}:{account}:nodegroup/{eksNodegroup}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:UpdateNodegroupConfig, resource: "arn:{partition}:eks:{region}:{account}:nodegroup/{eksNodegroup}", feature: writes, if: "Nodegroup.eks.services.k8s.aws:spec.labels|taints", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:UpdateNodegroupVersion, resource: "arn:{partition}:eks:{region}:{account}:nodegroup/{eksNodegroup}", feature: writes, if: "Nodegroup.eks.services.k8s.aws:spec.launchTemplate|releaseVersion|version", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DeleteNodegroup, resource: "arn:{partition}:eks:{region}:{account}:nodegroup/{eksNodegroup}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: podIdentityAssociation
    denied: The PodIdentityAssociation never syncs.
    evidence: pkg/resource/pod_identity_association/sdk.go@v1.20.0
    requests:
      - { action: eks:DescribePodIdentityAssociation, resource: "arn:{partition}:eks:{region}:{account}:podidentityassociation/{eksPodidentityassociation}", resourceTags: managed }
      - { action: eks:CreatePodIdentityAssociation, resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", feature: writes, tags: managed }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "PodIdentityAssociation.eks.services.k8s.aws:spec.roleARN|roleRef|targetRoleARN|targetRoleRef", impliedBy: eks:CreatePodIdentityAssociation, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: eks:TagResource, resource: "arn:{partition}:eks:{region}:{account}:podidentityassociation/{eksPodidentityassociation}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [eks:UntagResource, eks:UpdatePodIdentityAssociation], resource: "arn:{partition}:eks:{region}:{account}:podidentityassociation/{eksPodidentityassociation}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DeletePodIdentityAssociation, resource: "arn:{partition}:eks:{region}:{account}:podidentityassociation/{eksPodidentityassociation}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: eks:ListPodIdentityAssociations, resource: "arn:{partition}:eks:{region}:{account}:cluster/{eksCluster}", releases: ">=1.16.0", unverified: true }
