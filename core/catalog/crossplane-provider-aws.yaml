schema: 1
id: crossplane-provider-aws
name: Crossplane's AWS provider
repository: crossplane-contrib/provider-upjet-aws
releases: [0.17..31.0, 0.32.0..1, 0.33..39.0, 0.40.0..1, 0.41.0..1, 0.42.0..1, 0.43.0..1, 0.44..45.0, 0.46.0..2,
  0.47.0..4, 1.0.0, 1.1.0..1, 1.2.0..1, 1.3.0..1, 1.4..5.0, 1.6.0..1, 1.7..8.0, 1.9.0..2, 1.10.0..1, 1.11..12.0,
  1.13.0..3, 1.14.0..2, 1.15.0..3, 1.16.0..3, 1.17.0..3, 1.18.0..4, 1.19.0..1, 1.20.0..1, 1.21.0..1, 1.22..23.0, 2.0.0,
  2.1.0..1, 2.2..6.0]
limits: >-
  Only the kinds that have a feature are covered, and only their own fields. Turn on the kinds that you manage.

detect:
  packages:
    - Provider.pkg.crossplane.io:spec.package=*provider-aws-*|*provider-family-aws*|*upbound/provider-aws:*
  signs: ["*.aws.upbound.io|*.aws.upbound.io|aws.m.upbound.io|*.aws.m.upbound.io:"]

symptoms:
  - text: token file name cannot be empty
    means: >-
      The ProviderConfig has `source: IRSA`, but the provider's pod has no web identity token, which releases from
      1.3.0 demand.
    help: >-
      Annotate the provider's service account with `eks.amazonaws.com/role-arn`. With kube2iam, EKS Pod Identity or the
      node's role, use `source: PodIdentity`, which needs 1.12.0 or later.
    evidence: internal/clients/creds_cache.go@v1.3.0

---
credentials:
  packages:
    chart: crossplane
    image: "*crossplane/crossplane:*"
    # This package only serves the ProviderConfig kinds.
    idle: "*provider-family-aws*"
    kinds:
      ControllerConfig:
        releases: "<2.0.0"
        history: it was removed in 2.0.0
        instead: a `DeploymentRuntimeConfig`, named by `runtimeConfigRef`
      DeploymentRuntimeConfig:
        releases: ">=1.14.0"
        history: it came in 1.14.0
        instead: a `ControllerConfig`, named by `controllerConfigRef`
  providerConfigs:
    group: aws.upbound.io
    namespacedGroup: aws.m.upbound.io
    namespacedReleases: ">=2.0.0"
    foreignGroup: aws.crossplane.io
    foreignSources:
      InjectedIdentity: That source belongs to the other AWS provider, whose API group is `aws.crossplane.io`.
    brokenChains: ">=0.44.0 <0.46.0"
    tokenConfig: ">=1.1.0"
    tokenSource: IRSA
    ambientSource: PodIdentity
    sources:
      Secret: { needs: secretRef }
      IRSA: { usesPod: true, needsToken: ">=1.3.0" }
      WebIdentity: { needs: webIdentity.roleARN, needsToken: true }
      Upbound: { releases: ">=0.24.0", needs: upbound.webIdentity }
      PodIdentity: { releases: ">=1.12.0", usesPod: true }
      None: { givesNone: "It does not mean the SDK's default chain: the provider signs its requests with empty keys." }

manages: ["*.aws.upbound.io", "*.aws.m.upbound.io"]

values:
  resourceRegion: { title: resource's region, many: true, fallback: region, from: "*.*.upbound.io:spec.forProvider.region" }
  bucket:
    title: bucket
    many: true
    optional: true
    from:
      - Bucket.s3.aws.*upbound.io:metadata.annotations."crossplane.io/external-name"
      - Bucket.s3.aws.*upbound.io:metadata[!annotations."crossplane.io/external-name"].name
  queueName: { title: queue, many: true, optional: true, from: Queue.sqs.aws.*upbound.io:spec.forProvider.name }
  roleName:
    title: managed role
    many: true
    optional: true
    from:
      - Role.iam.aws.*upbound.io:[!spec.forProvider.path=/*/].metadata.annotations."crossplane.io/external-name"
      - Role.iam.aws.*upbound.io:[!spec.forProvider.path=/*/].metadata[!annotations."crossplane.io/external-name"].name
  attachedRole: { title: role that gets a policy, many: true, optional: true }
  policyName: { title: managed policy, many: true, optional: true }

features:
  writes:
    title: resources that it manages, not only observes
    default: true
    setting: "`managementPolicies`"
    on: ["*.*.upbound.io:spec[!managementPolicies].forProvider", "*.*.upbound.io:spec.managementPolicies!=Observe|LateInitialize"]
    off: "*.*.upbound.io:spec.managementPolicies"
  vpc: { title: a VPC, on: VPC.ec2.aws.*upbound.io:kind }
  subnet: { title: a Subnet, on: Subnet.ec2.aws.*upbound.io:kind }
  securityGroup: { title: a SecurityGroup, on: SecurityGroup.ec2.aws.*upbound.io:kind }
  routeTable: { title: a RouteTable, on: RouteTable.ec2.aws.*upbound.io:kind }
  route: { title: a Route, on: Route.ec2.aws.*upbound.io:kind }
  peering: { title: a VPCPeeringConnection, on: VPCPeeringConnection.ec2.aws.*upbound.io:kind }
  peeringAccepter: { title: a VPCPeeringConnectionAccepter, on: VPCPeeringConnectionAccepter.ec2.aws.*upbound.io:kind }
  autoAccept: { title: accepting a peering connection, on: VPCPeeringConnection*.ec2.aws.*upbound.io:spec.forProvider.autoAccept }
  peeringOptions: { title: peering options, on: VPCPeeringConnection*.ec2.aws.*upbound.io:spec.forProvider.accepter|requester }
  bucket: { title: a Bucket, on: Bucket.s3.aws.*upbound.io:kind }
  queue: { title: a Queue, on: Queue.sqs.aws.*upbound.io:kind }
  role: { title: a Role, on: Role.iam.aws.*upbound.io:kind }
  policy: { title: a Policy, on: Policy.iam.aws.*upbound.io:kind }
  attachment: { title: a RolePolicyAttachment, on: RolePolicyAttachment.iam.aws.*upbound.io:kind }

tags:
  managed:
    setting: "`spec.forProvider.tags`"
    from: "*.*.upbound.io:spec.forProvider.tags"
    tags:
      - { key: crossplane-kind, value: <vpc.ec2.aws.upbound.io>, scopes: true }
      - { key: crossplane-name, value: <main> }
      - { key: crossplane-providerconfig, value: <default> }

# The provider runs Terraform's AWS provider, so the calls are those of the matching Terraform resource,
# as read in the provider's fork of December 2023.
# An update or a deletion waits for a later act of the user, so it is a warning.
requests:
  - context: { aws:RequestedRegion: "{resourceRegion}" }
    nameable: true
    denied: The resource never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - resource: "*"
        requests:
          - { action: ec2:DescribeVpcs, feature: vpc }
          - { action: ec2:DescribeSubnets, feature: subnet }
          - { action: ec2:DescribeSecurityGroups, feature: securityGroup }
          - { action: ec2:DescribeRouteTables, requests: [{ feature: routeTable }, { feature: route }] }
          - { action: ec2:DescribeVpcPeeringConnections, requests: [{ feature: peering }, { feature: peeringAccepter }] }
          - action: ec2:DescribeNetworkInterfaces
            severity: warning
            denied: Deleting the resource hangs.
            requests: [{ feature: [subnet, writes] }, { feature: [securityGroup, writes] }]
      - { action: ec2:DescribeVpcAttribute, resource: &vpc "arn:{partition}:ec2:{resourceRegion}:{account}:vpc/<vpc-0a1b2c3d4e5f60718>", feature: vpc }
      - feature: writes
        requests:
          - feature: vpc
            requests:
              - resource: arn:{partition}:ec2:{resourceRegion}:{account}:vpc/*
                tags: managed
                requests:
                  - { action: ec2:CreateVpc }
                  - { action: ec2:CreateTags, impliedBy: ec2:CreateVpc, context: { ec2:CreateAction: CreateVpc } }
              - action: [ec2:ModifyVpcAttribute, ec2:CreateTags, ec2:DeleteTags, ec2:DeleteVpc]
                resource: *vpc
                resourceTags: managed
                severity: warning
                denied: &later The resource cannot be changed or deleted.
          - feature: subnet
            requests:
              - resource: arn:{partition}:ec2:{resourceRegion}:{account}:subnet/*
                tags: managed
                requests:
                  - { action: ec2:CreateSubnet }
                  - { action: ec2:CreateTags, impliedBy: ec2:CreateSubnet, context: { ec2:CreateAction: CreateSubnet } }
              - { action: ec2:CreateSubnet, resource: *vpc }
              - action: [ec2:ModifySubnetAttribute, ec2:CreateTags, ec2:DeleteTags, ec2:DeleteSubnet]
                resource: arn:{partition}:ec2:{resourceRegion}:{account}:subnet/<subnet-0a1b2c3d4e5f60718>
                resourceTags: managed
                severity: warning
                denied: *later
          - feature: securityGroup
            requests:
              - resource: arn:{partition}:ec2:{resourceRegion}:{account}:security-group/*
                tags: managed
                requests:
                  - { action: ec2:CreateSecurityGroup }
                  - { action: ec2:CreateTags, impliedBy: ec2:CreateSecurityGroup, context: { ec2:CreateAction: CreateSecurityGroup } }
              - { action: ec2:CreateSecurityGroup, resource: *vpc }
              - action: [ec2:CreateTags, ec2:DeleteTags, ec2:DeleteSecurityGroup]
                resource: &group arn:{partition}:ec2:{resourceRegion}:{account}:security-group/<sg-0a1b2c3d4e5f60718>
                resourceTags: managed
                severity: warning
                denied: *later
              - { action: ec2:RevokeSecurityGroupEgress, resource: *group, resourceTags: managed }
          - feature: routeTable
            requests:
              - resource: arn:{partition}:ec2:{resourceRegion}:{account}:route-table/*
                tags: managed
                requests:
                  - { action: ec2:CreateRouteTable }
                  - { action: ec2:CreateTags, impliedBy: ec2:CreateRouteTable, context: { ec2:CreateAction: CreateRouteTable } }
              - { action: ec2:CreateRouteTable, resource: *vpc }
              - action: [ec2:CreateTags, ec2:DeleteTags, ec2:DeleteRouteTable]
                resource: &table arn:{partition}:ec2:{resourceRegion}:{account}:route-table/<rtb-0a1b2c3d4e5f60718>
                resourceTags: managed
                severity: warning
                denied: *later
          - feature: peering
            evidence: &peeringSource https://github.com/upbound/terraform-provider-aws/blob/ba227957595c/internal/service/ec2/vpc_peering_connection.go
            requests:
              - resource: arn:{partition}:ec2:{resourceRegion}:{account}:vpc-peering-connection/*
                tags: managed
                requests:
                  - { action: ec2:CreateVpcPeeringConnection }
                  - { action: ec2:CreateTags, impliedBy: ec2:CreateVpcPeeringConnection, context: { ec2:CreateAction: CreateVpcPeeringConnection } }
              - { action: ec2:CreateVpcPeeringConnection, resource: *vpc }
              - action: [ec2:CreateTags, ec2:DeleteTags, ec2:DeleteVpcPeeringConnection]
                resource: &peering arn:{partition}:ec2:{resourceRegion}:{account}:vpc-peering-connection/<pcx-0a1b2c3d4e5f60718>
                resourceTags: managed
                severity: warning
                denied: *later
          - resource: *peering
            evidence: *peeringSource
            requests:
              - { action: ec2:AcceptVpcPeeringConnection, resource: [*peering, *vpc], feature: autoAccept }
              - { action: ec2:ModifyVpcPeeringConnectionOptions, feature: peeringOptions }
              - { action: ec2:CreateTags, tags: managed, feature: peeringAccepter }
              - { action: ec2:DeleteTags, feature: peeringAccepter, severity: warning, denied: *later }
          - resource: *table
            feature: route
            requests: [{ action: ec2:CreateRoute }, { action: [ec2:ReplaceRoute, ec2:DeleteRoute], severity: warning, denied: *later }]

      - resource: arn:{partition}:s3:::{bucket}
        feature: bucket
        evidence: https://github.com/upbound/terraform-provider-aws/blob/ba227957595c/internal/service/s3/bucket.go
        requests:
          - { action: s3:ListBucket }
          - action: [s3:GetBucketTagging, s3:GetBucketPolicy, s3:GetBucketAcl, s3:GetBucketCORS, s3:GetBucketWebsite,
              s3:GetBucketVersioning, s3:GetAccelerateConfiguration, s3:GetBucketRequestPayment, s3:GetBucketLogging,
              s3:GetLifecycleConfiguration, s3:GetReplicationConfiguration, s3:GetEncryptionConfiguration,
              s3:GetBucketObjectLockConfiguration]
            unverified: true
          - { action: s3:CreateBucket, feature: writes }
          - { action: s3:PutBucketTagging, feature: writes, unverified: true }
          - { action: s3:DeleteBucket, feature: writes, severity: warning, denied: *later }

      - resource: arn:{partition}:sqs:{resourceRegion}:{account}:{queueName}
        feature: queue
        evidence: https://github.com/upbound/terraform-provider-aws/blob/ba227957595c/internal/service/sqs/queue.go
        requests:
          - { action: [sqs:GetQueueAttributes, sqs:ListQueueTags] }
          - { action: [sqs:CreateQueue, sqs:TagQueue], feature: writes, tags: managed }
          - { action: [sqs:SetQueueAttributes, sqs:UntagQueue, sqs:DeleteQueue], feature: writes, resourceTags: managed, severity: warning, denied: *later }

  - denied: The resource never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/iam
    requests:
      - resource: arn:{partition}:iam::{account}:role/{roleName}
        feature: role
        requests:
          - { action: [iam:GetRole, iam:ListRolePolicies, iam:ListAttachedRolePolicies] }
          - { action: [iam:CreateRole, iam:TagRole], feature: writes, tags: managed }
          - action: [iam:UpdateRole, iam:UpdateRoleDescription, iam:UpdateAssumeRolePolicy, iam:UntagRole, iam:ListInstanceProfilesForRole, iam:DeleteRole]
            feature: writes
            resourceTags: managed
            severity: warning
            denied: *later
      - resource: arn:{partition}:iam::{account}:policy/{policyName}
        feature: policy
        requests:
          - { action: [iam:GetPolicy, iam:GetPolicyVersion] }
          - { action: [iam:CreatePolicy, iam:TagPolicy], feature: writes, tags: managed }
          - action: [iam:ListPolicyVersions, iam:CreatePolicyVersion, iam:DeletePolicyVersion, iam:UntagPolicy, iam:DeletePolicy]
            feature: writes
            resourceTags: managed
            severity: warning
            denied: *later
      - resource: arn:{partition}:iam::{account}:role/{attachedRole}
        feature: attachment
        requests:
          - { action: iam:ListAttachedRolePolicies }
          - { action: iam:AttachRolePolicy, feature: writes }
          - { action: iam:DetachRolePolicy, feature: writes, severity: warning, denied: *later }
