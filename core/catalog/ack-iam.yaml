# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-iam
name: ACK's IAM controller
repository: aws-controllers-k8s/iam-controller
releases: [1.3.9..22, 1.4.0..4, 1.5.0..4, 1.6.0..4, 1.7.0..3, 1.8.0..1]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/iam-controller]
  charts: [iam-chart]
  values: [serviceAccount.name=ack-iam-controller]
  signs: ["*.iam.services.k8s.aws:kind"]
  requires: ["*.iam.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-iam-controller, chartName: ack-iam-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [iam.services.k8s.aws]
managedPolicies: []

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  iamGroup: { title: iam group, many: true, optional: true, from: "Group.iam.services.k8s.aws:spec[!path].name" }
  iamInstanceProfile: { title: iam instance-profile, many: true, optional: true,
    from: "InstanceProfile.iam.services.k8s.aws:spec[!path].name" }
  iamOidcProvider: { title: iam oidc-provider, many: true, optional: true }
  iamPolicy: { title: iam policy, many: true, optional: true, from: "Policy.iam.services.k8s.aws:spec[!path].name" }
  iamRole: { title: iam role, many: true, optional: true, from: "Role.iam.services.k8s.aws:spec[!path].name" }
  iamUser: { title: iam user, many: true, optional: true, from: "User.iam.services.k8s.aws:spec[!path].name" }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.iam.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.iam.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  group: { title: the kind Group, kind: true, default: true, on: Group.iam.services.k8s.aws:kind, off: &shown ["*.iam.services.k8s.aws:kind", "chart:", "workload:", "values:"] }
  instanceProfile: { title: the kind InstanceProfile, kind: true, default: true, on: InstanceProfile.iam.services.k8s.aws:kind, off: *shown }
  openIdConnectProvider: { title: the kind OpenIDConnectProvider, kind: true, default: true, on: OpenIDConnectProvider.iam.services.k8s.aws:kind, off: *shown }
  policy: { title: the kind Policy, kind: true, default: true, on: Policy.iam.services.k8s.aws:kind, off: *shown }
  role: { title: the kind Role, kind: true, default: true, on: Role.iam.services.k8s.aws:kind, off: *shown }
  serviceLinkedRole: { title: the kind ServiceLinkedRole, kind: true, default: true, on: ServiceLinkedRole.iam.services.k8s.aws:kind, off: *shown }
  user: { title: the kind User, kind: true, default: true, on: User.iam.services.k8s.aws:kind, off: *shown }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.iam.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <iam-1.8.1> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: group
    denied: The Group never syncs.
    evidence: pkg/resource/group/sdk.go@v1.8.1
    requests:
      - { action: [iam:GetGroup, iam:ListAttachedGroupPolicies, iam:ListGroupPolicies], resource: "arn:{partition}:iam::{account}:group/{iamGroup}", resourceTags: managed }
      - { action: iam:GetGroupPolicy, resource: "arn:{partition}:iam::{account}:group/{iamGroup}", resourceTags: managed, unverified: true }
      - { action: iam:CreateGroup, resource: "arn:{partition}:iam::{account}:group/{iamGroup}", feature: writes }
      - { action: [iam:AttachGroupPolicy, iam:DetachGroupPolicy], resource: "arn:{partition}:iam::{account}:group/{iamGroup}", feature: writes, if: "Group.iam.services.k8s.aws:spec.policies", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [iam:PutGroupPolicy, iam:DeleteGroupPolicy], resource: "arn:{partition}:iam::{account}:group/{iamGroup}", feature: writes, if: "Group.iam.services.k8s.aws:spec.inlinePolicies", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:UpdateGroup, resource: "arn:{partition}:iam::{account}:group/{iamGroup}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:DeleteGroup, resource: "arn:{partition}:iam::{account}:group/{iamGroup}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: instanceProfile
    denied: The InstanceProfile never syncs.
    evidence: pkg/resource/instance_profile/sdk.go@v1.8.1
    requests:
      - { action: iam:GetInstanceProfile, resource: "arn:{partition}:iam::{account}:instance-profile/{iamInstanceProfile}", resourceTags: managed }
      - { action: iam:CreateInstanceProfile, resource: "arn:{partition}:iam::{account}:instance-profile/{iamInstanceProfile}", feature: writes, tags: managed }
      - { action: iam:UntagInstanceProfile, resource: "arn:{partition}:iam::{account}:instance-profile/{iamInstanceProfile}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:TagInstanceProfile, resource: "arn:{partition}:iam::{account}:instance-profile/{iamInstanceProfile}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [iam:RemoveRoleFromInstanceProfile, iam:AddRoleToInstanceProfile], resource: "arn:{partition}:iam::{account}:instance-profile/{iamInstanceProfile}", feature: writes, if: "InstanceProfile.iam.services.k8s.aws:spec.role", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:DeleteInstanceProfile, resource: "arn:{partition}:iam::{account}:instance-profile/{iamInstanceProfile}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: openIdConnectProvider
    denied: The OpenIDConnectProvider never syncs.
    evidence: pkg/resource/open_id_connect_provider/sdk.go@v1.8.1
    requests:
      - { action: [iam:GetOpenIDConnectProvider, iam:ListOpenIDConnectProviderTags], resource: "arn:{partition}:iam::{account}:oidc-provider/{iamOidcProvider}", resourceTags: managed }
      - { action: iam:CreateOpenIDConnectProvider, resource: "arn:{partition}:iam::{account}:oidc-provider/{iamOidcProvider}", feature: writes, tags: managed }
      - { action: iam:UpdateOpenIDConnectProviderThumbprint, resource: "arn:{partition}:iam::{account}:oidc-provider/{iamOidcProvider}", feature: writes, if: "OpenIDConnectProvider.iam.services.k8s.aws:spec.thumbprints", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [iam:AddClientIDToOpenIDConnectProvider, iam:RemoveClientIDFromOpenIDConnectProvider], resource: "arn:{partition}:iam::{account}:oidc-provider/{iamOidcProvider}", feature: writes, if: "OpenIDConnectProvider.iam.services.k8s.aws:spec.clientIDs", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:TagOpenIDConnectProvider, resource: "arn:{partition}:iam::{account}:oidc-provider/{iamOidcProvider}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:UntagOpenIDConnectProvider, resource: "arn:{partition}:iam::{account}:oidc-provider/{iamOidcProvider}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:DeleteOpenIDConnectProvider, resource: "arn:{partition}:iam::{account}:oidc-provider/{iamOidcProvider}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: policy
    denied: The Policy never syncs.
    evidence: pkg/resource/policy/sdk.go@v1.8.1
    requests:
      - { action: iam:GetPolicy, resource: "arn:{partition}:iam::{account}:policy/{iamPolicy}", resourceTags: managed }
      - { action: iam:GetPolicyVersion, resource: "arn:{partition}:iam::{account}:policy/{iamPolicy}", resourceTags: managed, unverified: true }
      - { action: iam:CreatePolicy, resource: "arn:{partition}:iam::{account}:policy/{iamPolicy}", feature: writes, tags: managed }
      - { action: iam:UntagPolicy, resource: "arn:{partition}:iam::{account}:policy/{iamPolicy}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:TagPolicy, resource: "arn:{partition}:iam::{account}:policy/{iamPolicy}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [iam:ListPolicyVersions, iam:DeletePolicyVersion, iam:CreatePolicyVersion], resource: "arn:{partition}:iam::{account}:policy/{iamPolicy}", feature: writes, if: "Policy.iam.services.k8s.aws:spec.policyDocument", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:DeletePolicy, resource: "arn:{partition}:iam::{account}:policy/{iamPolicy}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: role
    denied: The Role never syncs.
    evidence: pkg/resource/role/sdk.go@v1.8.1
    requests:
      - { action: [iam:GetRole, iam:ListAttachedRolePolicies, iam:ListRolePolicies, iam:ListRoleTags], resource: "arn:{partition}:iam::{account}:role/{iamRole}", resourceTags: managed }
      - { action: iam:GetRolePolicy, resource: "arn:{partition}:iam::{account}:role/{iamRole}", resourceTags: managed, unverified: true }
      - { action: iam:CreateRole, resource: "arn:{partition}:iam::{account}:role/{iamRole}", feature: writes, tags: managed }
      - { action: [iam:AttachRolePolicy, iam:DetachRolePolicy], resource: "arn:{partition}:iam::{account}:role/{iamRole}", feature: writes, if: "Role.iam.services.k8s.aws:spec.policies", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [iam:PutRolePolicy, iam:DeleteRolePolicy], resource: "arn:{partition}:iam::{account}:role/{iamRole}", feature: writes, if: "Role.iam.services.k8s.aws:spec.inlinePolicies", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:TagRole, resource: "arn:{partition}:iam::{account}:role/{iamRole}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [iam:UntagRole, iam:UpdateRole], resource: "arn:{partition}:iam::{account}:role/{iamRole}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [iam:DeleteRolePermissionsBoundary, iam:PutRolePermissionsBoundary], resource: "arn:{partition}:iam::{account}:role/{iamRole}", feature: writes, if: "Role.iam.services.k8s.aws:spec.permissionsBoundary", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:UpdateAssumeRolePolicy, resource: "arn:{partition}:iam::{account}:role/{iamRole}", feature: writes, if: "Role.iam.services.k8s.aws:spec.assumeRolePolicyDocument", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:DeleteRole, resource: "arn:{partition}:iam::{account}:role/{iamRole}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: serviceLinkedRole
    denied: The ServiceLinkedRole never syncs.
    evidence: pkg/resource/service_linked_role/sdk.go@v1.8.1
    requests:
      - { action: iam:GetRole, resource: "arn:{partition}:iam::{account}:role/{iamRole}", releases: ">=1.4.0", resourceTags: managed, unverified: true }
      - { action: iam:CreateServiceLinkedRole, resource: "arn:{partition}:iam::{account}:role/{iamRole}", releases: ">=1.4.0", feature: writes }
      - { action: iam:UpdateRole, resource: "arn:{partition}:iam::{account}:role/{iamRole}", releases: ">=1.4.0", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:DeleteServiceLinkedRole, resource: "arn:{partition}:iam::{account}:role/{iamRole}", releases: ">=1.4.0", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: user
    denied: The User never syncs.
    evidence: pkg/resource/user/sdk.go@v1.8.1
    requests:
      - { action: [iam:GetUser, iam:ListAttachedUserPolicies, iam:ListUserPolicies, iam:ListUserTags], resource: "arn:{partition}:iam::{account}:user/{iamUser}", resourceTags: managed }
      - { action: iam:GetUserPolicy, resource: "arn:{partition}:iam::{account}:user/{iamUser}", resourceTags: managed, unverified: true }
      - { action: iam:CreateUser, resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, tags: managed }
      - { action: [iam:AttachUserPolicy, iam:DetachUserPolicy], resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, if: "User.iam.services.k8s.aws:spec.policies", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [iam:PutUserPolicy, iam:DeleteUserPolicy], resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, if: "User.iam.services.k8s.aws:spec.inlinePolicies", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:TagUser, resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [iam:UntagUser, iam:UpdateUser], resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [iam:DeleteUserPermissionsBoundary, iam:PutUserPermissionsBoundary], resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, if: "User.iam.services.k8s.aws:spec.permissionsBoundary", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:DeleteUser, resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
