schema: 1
id: crossplane-provider-aws
name: Crossplane's AWS provider
repository: crossplane-contrib/provider-upjet-aws
releases: [0.17..31.0, 0.32.0..1, 0.33..39.0, 0.40.0..1, 0.41.0..1, 0.42.0..1, 0.43.0..1, 0.44..45.0, 0.46.0..2,
  0.47.0..4, 1.0.0, 1.1.0..1, 1.2.0..1, 1.3.0..1, 1.4..5.0, 1.6.0..1, 1.7..8.0, 1.9.0..2, 1.10.0..1, 1.11..12.0,
  1.13.0..3, 1.14.0..2, 1.15.0..3, 1.16.0..3, 1.17.0..3, 1.18.0..4, 1.19.0..1, 1.20.0..1, 1.21.0..1, 1.22..23.0, 2.0.0,
  2.1.0..1, 2.2..6.0]
limits: >-
  Only the kinds that have a feature are covered. Without their manifests, turn on those that you manage.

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
  resourceName: { title: name of a managed resource, optional: true }
  attachedRole: { title: role that gets a policy, many: true, optional: true }
  policyName: { title: managed policy, many: true, optional: true }
  # Derived by `npm run catalog`. Do not edit.
  acmCertificate: { title: acm certificate, many: true, optional: true }
  autoscalingAutoScalingGroup: { title: autoscaling autoScalingGroup, many: true, optional: true }
  cloudfrontCachePolicy: { title: cloudfront cache-policy, many: true, optional: true }
  cloudfrontContinuousDeploymentPolicy: { title: cloudfront continuous-deployment-policy, many: true, optional: true }
  cloudfrontDistribution: { title: cloudfront distribution, many: true, optional: true }
  cloudfrontFunction: { title: cloudfront function, many: true, optional: true }
  cloudfrontOriginAccessControl: { title: cloudfront origin-access-control, many: true, optional: true }
  cloudfrontOriginAccessIdentity: { title: cloudfront origin-access-identity, many: true, optional: true }
  cloudwatchAlarm: { title: cloudwatch alarm, many: true, optional: true }
  cloudwatchDashboard: { title: cloudwatch dashboard, many: true, optional: true }
  dynamodbTable: { title: dynamodb table, many: true, optional: true }
  ec2ApplicationStatusCheck: { title: ec2 application-status-check, many: true, optional: true }
  ec2ElasticIp: { title: ec2 elastic-ip, many: true, optional: true }
  ec2Image: { title: ec2 image, many: true, optional: true }
  ec2Instance: { title: ec2 instance, many: true, optional: true }
  ec2InternetGateway: { title: ec2 internet-gateway, many: true, optional: true }
  ec2KeyPair: { title: ec2 key-pair, many: true, optional: true }
  ec2LaunchTemplate: { title: ec2 launch-template, many: true, optional: true }
  ec2Natgateway: { title: ec2 natgateway, many: true, optional: true }
  ec2NetworkAcl: { title: ec2 network-acl, many: true, optional: true }
  ec2NetworkInterface: { title: ec2 network-interface, many: true, optional: true }
  ec2PrefixList: { title: ec2 prefix-list, many: true, optional: true }
  ec2RouteTable: { title: ec2 route-table, many: true, optional: true }
  ec2SecurityGroup: { title: ec2 security-group, many: true, optional: true }
  ec2Snapshot: { title: ec2 snapshot, many: true, optional: true }
  ec2SpotInstancesRequest: { title: ec2 spot-instances-request, many: true, optional: true }
  ec2Subnet: { title: ec2 subnet, many: true, optional: true }
  ec2TransitGateway: { title: ec2 transit-gateway, many: true, optional: true }
  ec2TransitGatewayAttachment: { title: ec2 transit-gateway-attachment, many: true, optional: true }
  ec2TransitGatewayRouteTable: { title: ec2 transit-gateway-route-table, many: true, optional: true }
  ec2Volume: { title: ec2 volume, many: true, optional: true }
  ec2Vpc: { title: ec2 vpc, many: true, optional: true }
  ec2VpcEndpoint: { title: ec2 vpc-endpoint, many: true, optional: true }
  ec2VpcEndpointService: { title: ec2 vpc-endpoint-service, many: true, optional: true }
  ec2VpcFlowLog: { title: ec2 vpc-flow-log, many: true, optional: true }
  ecrRepository: { title: ecr repository, many: true, optional: true }
  ecsCluster: { title: ecs cluster, many: true, optional: true }
  ecsService: { title: ecs service, many: true, optional: true }
  ecsTaskDefinition: { title: ecs task-definition, many: true, optional: true }
  eksAddon: { title: eks addon, many: true, optional: true }
  eksCluster: { title: eks cluster, many: true, optional: true }
  eksFargateprofile: { title: eks fargateprofile, many: true, optional: true }
  eksIdentityproviderconfig: { title: eks identityproviderconfig, many: true, optional: true }
  eksNodegroup: { title: eks nodegroup, many: true, optional: true }
  eksPodidentityassociation: { title: eks podidentityassociation, many: true, optional: true }
  elasticacheCluster: { title: elasticache cluster, many: true, optional: true }
  elasticacheGlobalreplicationgroup: { title: elasticache globalreplicationgroup, many: true, optional: true }
  elasticacheParametergroup: { title: elasticache parametergroup, many: true, optional: true }
  elasticacheReplicationgroup: { title: elasticache replicationgroup, many: true, optional: true }
  elasticacheSubnetgroup: { title: elasticache subnetgroup, many: true, optional: true }
  elasticacheUser: { title: elasticache user, many: true, optional: true }
  elasticacheUsergroup: { title: elasticache usergroup, many: true, optional: true }
  elasticfilesystemAccessPoint: { title: elasticfilesystem access-point, many: true, optional: true }
  elasticfilesystemFileSystem: { title: elasticfilesystem file-system, many: true, optional: true }
  elasticloadbalancingListener: { title: elasticloadbalancing listener, many: true, optional: true }
  elasticloadbalancingListenerRule: { title: elasticloadbalancing listener-rule, many: true, optional: true }
  elasticloadbalancingLoadbalancer: { title: elasticloadbalancing loadbalancer, many: true, optional: true }
  elasticloadbalancingTargetgroup: { title: elasticloadbalancing targetgroup, many: true, optional: true }
  esDomain: { title: es domain, many: true, optional: true }
  eventsEventBus: { title: events event-bus, many: true, optional: true }
  eventsRule: { title: events rule, many: true, optional: true }
  firehoseDeliverystream: { title: firehose deliverystream, many: true, optional: true }
  iamGroup: { title: iam group, many: true, optional: true }
  iamInstanceProfile: { title: iam instance-profile, many: true, optional: true }
  iamMfa: { title: iam mfa, many: true, optional: true }
  iamOidcProvider: { title: iam oidc-provider, many: true, optional: true }
  iamRole: { title: iam role, many: true, optional: true }
  iamUser: { title: iam user, many: true, optional: true }
  kafkaCluster: { title: kafka cluster, many: true, optional: true }
  kafkaConfiguration: { title: kafka configuration, many: true, optional: true }
  kinesisKey: { title: kinesis key, many: true, optional: true }
  kinesisStream: { title: kinesis stream, many: true, optional: true }
  kmsAlias: { title: kms alias, many: true, optional: true }
  kmsKey: { title: kms key, many: true, optional: true }
  lambdaCodeSigningConfig: { title: lambda code-signing-config, many: true, optional: true }
  lambdaEventSourceMapping: { title: lambda event-source-mapping, many: true, optional: true }
  lambdaFunction: { title: lambda function, many: true, optional: true }
  lambdaLayer: { title: lambda layer, many: true, optional: true }
  logsLogGroup: { title: logs log-group, many: true, optional: true }
  passedRole: { title: role that a resource is given, many: true, optional: true }
  passedToService: { title: service that is given a role, many: true, optional: true }
  rdsCluster: { title: rds cluster, many: true, optional: true }
  rdsClusterPg: { title: rds cluster-pg, many: true, optional: true }
  rdsClusterSnapshot: { title: rds cluster-snapshot, many: true, optional: true }
  rdsDb: { title: rds db, many: true, optional: true }
  rdsDbProxy: { title: rds db-proxy, many: true, optional: true }
  rdsDeployment: { title: rds deployment, many: true, optional: true }
  rdsGlobalCluster: { title: rds global-cluster, many: true, optional: true }
  rdsOg: { title: rds og, many: true, optional: true }
  rdsPg: { title: rds pg, many: true, optional: true }
  rdsSubgrp: { title: rds subgrp, many: true, optional: true }
  route53Change: { title: route53 change, many: true, optional: true }
  route53Healthcheck: { title: route53 healthcheck, many: true, optional: true }
  route53Hostedzone: { title: route53 hostedzone, many: true, optional: true }
  s3Bucket: { title: s3 bucket, many: true, optional: true }
  secretsmanagerSecret: { title: secretsmanager secret, many: true, optional: true }
  snsTopic: { title: sns topic, many: true, optional: true }
  sqsQueue: { title: sqs queue, many: true, optional: true }
  ssmParameter: { title: ssm parameter, many: true, optional: true }
  statesStateMachine: { title: states stateMachine, many: true, optional: true }
  # End of what is derived.

features:
  writes:
    title: resources that it manages, not only observes
    default: true
    setting: "`managementPolicies`"
    on: ["*.*.upbound.io:spec[!managementPolicies].forProvider", "*.*.upbound.io:spec.managementPolicies!=Observe|LateInitialize"]
    off: "*.*.upbound.io:spec.managementPolicies"
  vpc: { title: a VPC, kind: true, on: VPC.ec2.aws.*upbound.io:kind }
  subnet: { title: a Subnet, kind: true, on: Subnet.ec2.aws.*upbound.io:kind }
  securityGroup: { title: a SecurityGroup, kind: true, on: SecurityGroup.ec2.aws.*upbound.io:kind }
  routeTable: { title: a RouteTable, kind: true, on: RouteTable.ec2.aws.*upbound.io:kind }
  route: { title: a Route, kind: true, on: Route.ec2.aws.*upbound.io:kind }
  peering: { title: a VPCPeeringConnection, kind: true, on: VPCPeeringConnection.ec2.aws.*upbound.io:kind }
  peeringAccepter: { title: a VPCPeeringConnectionAccepter, kind: true, on: VPCPeeringConnectionAccepter.ec2.aws.*upbound.io:kind }
  autoAccept: { title: accepting a peering connection, kind: true, on: VPCPeeringConnection*.ec2.aws.*upbound.io:spec.forProvider.autoAccept }
  peeringOptions: { title: peering options, kind: true, on: VPCPeeringConnection*.ec2.aws.*upbound.io:spec.forProvider.accepter|requester }
  bucket: { title: a Bucket, kind: true, on: Bucket.s3.aws.*upbound.io:kind }
  queue: { title: a Queue, kind: true, on: Queue.sqs.aws.*upbound.io:kind }
  role: { title: a Role, kind: true, on: Role.iam.aws.*upbound.io:kind }
  policy: { title: a Policy, kind: true, on: Policy.iam.aws.*upbound.io:kind }
  attachment: { title: a RolePolicyAttachment, kind: true, on: RolePolicyAttachment.iam.aws.*upbound.io:kind }
  # Derived by `npm run catalog`. Do not edit.
  acmCertificate: { title: the kind Certificate of acm, kind: true, on: Certificate.acm.aws.*upbound.io:kind }
  acmCertificateValidation: { title: the kind CertificateValidation of acm, kind: true, on: CertificateValidation.acm.aws.*upbound.io:kind }
  autoscalingAutoscalingGroup: { title: the kind AutoscalingGroup of autoscaling, kind: true, on: AutoscalingGroup.autoscaling.aws.*upbound.io:kind }
  cloudfrontCachePolicy: { title: the kind CachePolicy of cloudfront, kind: true, on: CachePolicy.cloudfront.aws.*upbound.io:kind }
  cloudfrontDistribution: { title: the kind Distribution of cloudfront, kind: true, on: Distribution.cloudfront.aws.*upbound.io:kind }
  cloudfrontFunction: { title: the kind Function of cloudfront, kind: true, on: Function.cloudfront.aws.*upbound.io:kind }
  cloudfrontOriginAccessControl: { title: the kind OriginAccessControl of cloudfront, kind: true, on: OriginAccessControl.cloudfront.aws.*upbound.io:kind }
  cloudfrontOriginAccessIdentity: { title: the kind OriginAccessIdentity of cloudfront, kind: true, on: OriginAccessIdentity.cloudfront.aws.*upbound.io:kind }
  cloudwatchDashboard: { title: the kind Dashboard of cloudwatch, kind: true, on: Dashboard.cloudwatch.aws.*upbound.io:kind }
  cloudwatchMetricAlarm: { title: the kind MetricAlarm of cloudwatch, kind: true, on: MetricAlarm.cloudwatch.aws.*upbound.io:kind }
  cloudwatcheventsBus: { title: the kind Bus of cloudwatchevents, kind: true, on: Bus.cloudwatchevents.aws.*upbound.io:kind }
  cloudwatcheventsRule: { title: the kind Rule of cloudwatchevents, kind: true, on: Rule.cloudwatchevents.aws.*upbound.io:kind }
  cloudwatcheventsTarget: { title: the kind Target of cloudwatchevents, kind: true, on: Target.cloudwatchevents.aws.*upbound.io:kind }
  cloudwatchlogsGroup: { title: the kind Group of cloudwatchlogs, kind: true, on: Group.cloudwatchlogs.aws.*upbound.io:kind }
  cloudwatchlogsMetricFilter: { title: the kind MetricFilter of cloudwatchlogs, kind: true, on: MetricFilter.cloudwatchlogs.aws.*upbound.io:kind }
  cloudwatchlogsResourcePolicy: { title: the kind ResourcePolicy of cloudwatchlogs, kind: true, on: ResourcePolicy.cloudwatchlogs.aws.*upbound.io:kind }
  cloudwatchlogsSubscriptionFilter: { title: the kind SubscriptionFilter of cloudwatchlogs, kind: true, on: SubscriptionFilter.cloudwatchlogs.aws.*upbound.io:kind }
  dynamodbTable: { title: the kind Table of dynamodb, kind: true, on: Table.dynamodb.aws.*upbound.io:kind }
  ec2EBSVolume: { title: the kind EBSVolume of ec2, kind: true, on: EBSVolume.ec2.aws.*upbound.io:kind }
  ec2EIP: { title: the kind EIP of ec2, kind: true, on: EIP.ec2.aws.*upbound.io:kind }
  ec2FlowLog: { title: the kind FlowLog of ec2, kind: true, on: FlowLog.ec2.aws.*upbound.io:kind }
  ec2Instance: { title: the kind Instance of ec2, kind: true, on: Instance.ec2.aws.*upbound.io:kind }
  ec2InternetGateway: { title: the kind InternetGateway of ec2, kind: true, on: InternetGateway.ec2.aws.*upbound.io:kind }
  ec2KeyPair: { title: the kind KeyPair of ec2, kind: true, on: KeyPair.ec2.aws.*upbound.io:kind }
  ec2LaunchTemplate: { title: the kind LaunchTemplate of ec2, kind: true, on: LaunchTemplate.ec2.aws.*upbound.io:kind }
  ec2MainRouteTableAssociation: { title: the kind MainRouteTableAssociation of ec2, kind: true, on: MainRouteTableAssociation.ec2.aws.*upbound.io:kind }
  ec2ManagedPrefixList: { title: the kind ManagedPrefixList of ec2, kind: true, on: ManagedPrefixList.ec2.aws.*upbound.io:kind }
  ec2NATGateway: { title: the kind NATGateway of ec2, kind: true, on: NATGateway.ec2.aws.*upbound.io:kind }
  ec2NetworkACL: { title: the kind NetworkACL of ec2, kind: true, on: NetworkACL.ec2.aws.*upbound.io:kind }
  ec2NetworkACLRule: { title: the kind NetworkACLRule of ec2, kind: true, on: NetworkACLRule.ec2.aws.*upbound.io:kind }
  ec2NetworkInterface: { title: the kind NetworkInterface of ec2, kind: true, on: NetworkInterface.ec2.aws.*upbound.io:kind }
  ec2RouteTableAssociation: { title: the kind RouteTableAssociation of ec2, kind: true, on: RouteTableAssociation.ec2.aws.*upbound.io:kind }
  ec2SecurityGroupRule: { title: the kind SecurityGroupRule of ec2, kind: true, on: SecurityGroupRule.ec2.aws.*upbound.io:kind }
  ec2Tag: { title: the kind Tag of ec2, kind: true, on: Tag.ec2.aws.*upbound.io:kind }
  ec2TransitGateway: { title: the kind TransitGateway of ec2, kind: true, on: TransitGateway.ec2.aws.*upbound.io:kind }
  ec2TransitGatewayRoute: { title: the kind TransitGatewayRoute of ec2, kind: true, on: TransitGatewayRoute.ec2.aws.*upbound.io:kind }
  ec2TransitGatewayRouteTable: { title: the kind TransitGatewayRouteTable of ec2, kind: true, on: TransitGatewayRouteTable.ec2.aws.*upbound.io:kind }
  ec2TransitGatewayVPCAttachment: { title: the kind TransitGatewayVPCAttachment of ec2, kind: true, on: TransitGatewayVPCAttachment.ec2.aws.*upbound.io:kind }
  ec2VPCEndpoint: { title: the kind VPCEndpoint of ec2, kind: true, on: VPCEndpoint.ec2.aws.*upbound.io:kind }
  ec2VPCEndpointService: { title: the kind VPCEndpointService of ec2, kind: true, on: VPCEndpointService.ec2.aws.*upbound.io:kind }
  ec2VPCIPv4CidrBlockAssociation: { title: the kind VPCIPv4CidrBlockAssociation of ec2, kind: true, on: VPCIPv4CidrBlockAssociation.ec2.aws.*upbound.io:kind }
  ecrLifecyclePolicy: { title: the kind LifecyclePolicy of ecr, kind: true, on: LifecyclePolicy.ecr.aws.*upbound.io:kind }
  ecrPullThroughCacheRule: { title: the kind PullThroughCacheRule of ecr, kind: true, on: PullThroughCacheRule.ecr.aws.*upbound.io:kind }
  ecrRepository: { title: the kind Repository of ecr, kind: true, on: Repository.ecr.aws.*upbound.io:kind }
  ecrRepositoryPolicy: { title: the kind RepositoryPolicy of ecr, kind: true, on: RepositoryPolicy.ecr.aws.*upbound.io:kind }
  ecsCluster: { title: the kind Cluster of ecs, kind: true, on: Cluster.ecs.aws.*upbound.io:kind }
  ecsService: { title: the kind Service of ecs, kind: true, on: Service.ecs.aws.*upbound.io:kind }
  ecsTaskDefinition: { title: the kind TaskDefinition of ecs, kind: true, on: TaskDefinition.ecs.aws.*upbound.io:kind }
  efsAccessPoint: { title: the kind AccessPoint of efs, kind: true, on: AccessPoint.efs.aws.*upbound.io:kind }
  efsBackupPolicy: { title: the kind BackupPolicy of efs, kind: true, on: BackupPolicy.efs.aws.*upbound.io:kind }
  efsFileSystem: { title: the kind FileSystem of efs, kind: true, on: FileSystem.efs.aws.*upbound.io:kind }
  efsFileSystemPolicy: { title: the kind FileSystemPolicy of efs, kind: true, on: FileSystemPolicy.efs.aws.*upbound.io:kind }
  efsMountTarget: { title: the kind MountTarget of efs, kind: true, on: MountTarget.efs.aws.*upbound.io:kind }
  eksAddon: { title: the kind Addon of eks, kind: true, on: Addon.eks.aws.*upbound.io:kind }
  eksCluster: { title: the kind Cluster of eks, kind: true, on: Cluster.eks.aws.*upbound.io:kind }
  eksFargateProfile: { title: the kind FargateProfile of eks, kind: true, on: FargateProfile.eks.aws.*upbound.io:kind }
  eksIdentityProviderConfig: { title: the kind IdentityProviderConfig of eks, kind: true, on: IdentityProviderConfig.eks.aws.*upbound.io:kind }
  eksNodeGroup: { title: the kind NodeGroup of eks, kind: true, on: NodeGroup.eks.aws.*upbound.io:kind }
  eksPodIdentityAssociation: { title: the kind PodIdentityAssociation of eks, kind: true, on: PodIdentityAssociation.eks.aws.*upbound.io:kind }
  elasticacheCluster: { title: the kind Cluster of elasticache, kind: true, on: Cluster.elasticache.aws.*upbound.io:kind }
  elasticacheParameterGroup: { title: the kind ParameterGroup of elasticache, kind: true, on: ParameterGroup.elasticache.aws.*upbound.io:kind }
  elasticacheReplicationGroup: { title: the kind ReplicationGroup of elasticache, kind: true, on: ReplicationGroup.elasticache.aws.*upbound.io:kind }
  elasticacheSubnetGroup: { title: the kind SubnetGroup of elasticache, kind: true, on: SubnetGroup.elasticache.aws.*upbound.io:kind }
  elasticacheUser: { title: the kind User of elasticache, kind: true, on: User.elasticache.aws.*upbound.io:kind }
  elasticacheUserGroup: { title: the kind UserGroup of elasticache, kind: true, on: UserGroup.elasticache.aws.*upbound.io:kind }
  elbv2LB: { title: the kind LB of elbv2, kind: true, on: LB.elbv2.aws.*upbound.io:kind }
  elbv2LBListener: { title: the kind LBListener of elbv2, kind: true, on: LBListener.elbv2.aws.*upbound.io:kind }
  elbv2LBListenerRule: { title: the kind LBListenerRule of elbv2, kind: true, on: LBListenerRule.elbv2.aws.*upbound.io:kind }
  elbv2LBTargetGroup: { title: the kind LBTargetGroup of elbv2, kind: true, on: LBTargetGroup.elbv2.aws.*upbound.io:kind }
  elbv2LBTargetGroupAttachment: { title: the kind LBTargetGroupAttachment of elbv2, kind: true, on: LBTargetGroupAttachment.elbv2.aws.*upbound.io:kind }
  firehoseDeliveryStream: { title: the kind DeliveryStream of firehose, kind: true, on: DeliveryStream.firehose.aws.*upbound.io:kind }
  iamAccessKey: { title: the kind AccessKey of iam, kind: true, on: AccessKey.iam.aws.*upbound.io:kind }
  iamGroup: { title: the kind Group of iam, kind: true, on: Group.iam.aws.*upbound.io:kind }
  iamGroupPolicyAttachment: { title: the kind GroupPolicyAttachment of iam, kind: true, on: GroupPolicyAttachment.iam.aws.*upbound.io:kind }
  iamInstanceProfile: { title: the kind InstanceProfile of iam, kind: true, on: InstanceProfile.iam.aws.*upbound.io:kind }
  iamOpenIDConnectProvider: { title: the kind OpenIDConnectProvider of iam, kind: true, on: OpenIDConnectProvider.iam.aws.*upbound.io:kind }
  iamRolePolicy: { title: the kind RolePolicy of iam, kind: true, on: RolePolicy.iam.aws.*upbound.io:kind }
  iamServiceLinkedRole: { title: the kind ServiceLinkedRole of iam, kind: true, on: ServiceLinkedRole.iam.aws.*upbound.io:kind }
  iamUser: { title: the kind User of iam, kind: true, on: User.iam.aws.*upbound.io:kind }
  iamUserGroupMembership: { title: the kind UserGroupMembership of iam, kind: true, on: UserGroupMembership.iam.aws.*upbound.io:kind }
  iamUserPolicyAttachment: { title: the kind UserPolicyAttachment of iam, kind: true, on: UserPolicyAttachment.iam.aws.*upbound.io:kind }
  kafkaCluster: { title: the kind Cluster of kafka, kind: true, on: Cluster.kafka.aws.*upbound.io:kind }
  kafkaConfiguration: { title: the kind Configuration of kafka, kind: true, on: Configuration.kafka.aws.*upbound.io:kind }
  kinesisStream: { title: the kind Stream of kinesis, kind: true, on: Stream.kinesis.aws.*upbound.io:kind }
  kmsAlias: { title: the kind Alias of kms, kind: true, on: Alias.kms.aws.*upbound.io:kind }
  kmsGrant: { title: the kind Grant of kms, kind: true, on: Grant.kms.aws.*upbound.io:kind }
  kmsKey: { title: the kind Key of kms, kind: true, on: Key.kms.aws.*upbound.io:kind }
  lambdaAlias: { title: the kind Alias of lambda, kind: true, on: Alias.lambda.aws.*upbound.io:kind }
  lambdaEventSourceMapping: { title: the kind EventSourceMapping of lambda, kind: true, on: EventSourceMapping.lambda.aws.*upbound.io:kind }
  lambdaFunction: { title: the kind Function of lambda, kind: true, on: Function.lambda.aws.*upbound.io:kind }
  lambdaFunctionURL: { title: the kind FunctionURL of lambda, kind: true, on: FunctionURL.lambda.aws.*upbound.io:kind }
  lambdaLayerVersion: { title: the kind LayerVersion of lambda, kind: true, on: LayerVersion.lambda.aws.*upbound.io:kind }
  lambdaPermission: { title: the kind Permission of lambda, kind: true, on: Permission.lambda.aws.*upbound.io:kind }
  opensearchDomain: { title: the kind Domain of opensearch, kind: true, on: Domain.opensearch.aws.*upbound.io:kind }
  rdsCluster: { title: the kind Cluster of rds, kind: true, on: Cluster.rds.aws.*upbound.io:kind }
  rdsClusterInstance: { title: the kind ClusterInstance of rds, kind: true, on: ClusterInstance.rds.aws.*upbound.io:kind }
  rdsClusterParameterGroup: { title: the kind ClusterParameterGroup of rds, kind: true, on: ClusterParameterGroup.rds.aws.*upbound.io:kind }
  rdsInstance: { title: the kind Instance of rds, kind: true, on: Instance.rds.aws.*upbound.io:kind }
  rdsOptionGroup: { title: the kind OptionGroup of rds, kind: true, on: OptionGroup.rds.aws.*upbound.io:kind }
  rdsParameterGroup: { title: the kind ParameterGroup of rds, kind: true, on: ParameterGroup.rds.aws.*upbound.io:kind }
  rdsProxy: { title: the kind Proxy of rds, kind: true, on: Proxy.rds.aws.*upbound.io:kind }
  rdsSubnetGroup: { title: the kind SubnetGroup of rds, kind: true, on: SubnetGroup.rds.aws.*upbound.io:kind }
  route53HealthCheck: { title: the kind HealthCheck of route53, kind: true, on: HealthCheck.route53.aws.*upbound.io:kind }
  route53Record: { title: the kind Record of route53, kind: true, on: Record.route53.aws.*upbound.io:kind }
  route53Zone: { title: the kind Zone of route53, kind: true, on: Zone.route53.aws.*upbound.io:kind }
  route53ZoneAssociation: { title: the kind ZoneAssociation of route53, kind: true, on: ZoneAssociation.route53.aws.*upbound.io:kind }
  s3BucketACL: { title: the kind BucketACL of s3, kind: true, on: BucketACL.s3.aws.*upbound.io:kind }
  s3BucketCorsConfiguration: { title: the kind BucketCorsConfiguration of s3, kind: true, on: BucketCorsConfiguration.s3.aws.*upbound.io:kind }
  s3BucketLifecycleConfiguration: { title: the kind BucketLifecycleConfiguration of s3, kind: true, on: BucketLifecycleConfiguration.s3.aws.*upbound.io:kind }
  s3BucketLogging: { title: the kind BucketLogging of s3, kind: true, on: BucketLogging.s3.aws.*upbound.io:kind }
  s3BucketNotification: { title: the kind BucketNotification of s3, kind: true, on: BucketNotification.s3.aws.*upbound.io:kind }
  s3BucketOwnershipControls: { title: the kind BucketOwnershipControls of s3, kind: true, on: BucketOwnershipControls.s3.aws.*upbound.io:kind }
  s3BucketPolicy: { title: the kind BucketPolicy of s3, kind: true, on: BucketPolicy.s3.aws.*upbound.io:kind }
  s3BucketPublicAccessBlock: { title: the kind BucketPublicAccessBlock of s3, kind: true, on: BucketPublicAccessBlock.s3.aws.*upbound.io:kind }
  s3BucketReplicationConfiguration: { title: the kind BucketReplicationConfiguration of s3, kind: true, on: BucketReplicationConfiguration.s3.aws.*upbound.io:kind }
  s3BucketServerSideEncryptionConfiguration: { title: the kind BucketServerSideEncryptionConfiguration of s3, kind: true, on: BucketServerSideEncryptionConfiguration.s3.aws.*upbound.io:kind }
  s3BucketVersioning: { title: the kind BucketVersioning of s3, kind: true, on: BucketVersioning.s3.aws.*upbound.io:kind }
  s3BucketWebsiteConfiguration: { title: the kind BucketWebsiteConfiguration of s3, kind: true, on: BucketWebsiteConfiguration.s3.aws.*upbound.io:kind }
  secretsmanagerSecret: { title: the kind Secret of secretsmanager, kind: true, on: Secret.secretsmanager.aws.*upbound.io:kind }
  secretsmanagerSecretPolicy: { title: the kind SecretPolicy of secretsmanager, kind: true, on: SecretPolicy.secretsmanager.aws.*upbound.io:kind }
  secretsmanagerSecretRotation: { title: the kind SecretRotation of secretsmanager, kind: true, on: SecretRotation.secretsmanager.aws.*upbound.io:kind }
  secretsmanagerSecretVersion: { title: the kind SecretVersion of secretsmanager, kind: true, on: SecretVersion.secretsmanager.aws.*upbound.io:kind }
  sfnStateMachine: { title: the kind StateMachine of sfn, kind: true, on: StateMachine.sfn.aws.*upbound.io:kind }
  snsTopic: { title: the kind Topic of sns, kind: true, on: Topic.sns.aws.*upbound.io:kind }
  snsTopicPolicy: { title: the kind TopicPolicy of sns, kind: true, on: TopicPolicy.sns.aws.*upbound.io:kind }
  snsTopicSubscription: { title: the kind TopicSubscription of sns, kind: true, on: TopicSubscription.sns.aws.*upbound.io:kind }
  sqsQueuePolicy: { title: the kind QueuePolicy of sqs, kind: true, on: QueuePolicy.sqs.aws.*upbound.io:kind }
  sqsQueueRedrivePolicy: { title: the kind QueueRedrivePolicy of sqs, kind: true, on: QueueRedrivePolicy.sqs.aws.*upbound.io:kind }
  ssmParameter: { title: the kind Parameter of ssm, kind: true, on: Parameter.ssm.aws.*upbound.io:kind }
  # End of what is derived.

tags:
  # No grant tests these: it is not known of each derived call that the resource has its tags by then.
  derived:
    setting: "`spec.forProvider.tags`"
    from: "*.*.upbound.io:spec.forProvider.tags"
    tags:
      - { key: crossplane-kind, value: <vpc.ec2.aws.upbound.io> }
      - { key: crossplane-name, value: "{resourceName}" }
      - { key: crossplane-providerconfig, value: <default> }
  managed: { include: derived, tags: [{ key: crossplane-kind, value: <vpc.ec2.aws.upbound.io>, scopes: true }] }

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

  # Derived by `npm run catalog`. Do not edit.
  - feature: acmCertificate
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Certificate never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/acm
    requests:
      - { action: acm:DescribeCertificate, resource: "arn:{partition}:acm:{resourceRegion}:{account}:certificate/{acmCertificate}", resourceTags: derived }
      - { action: acm:ListTagsForCertificate, resource: "arn:{partition}:acm:{resourceRegion}:{account}:certificate/{acmCertificate}", resourceTags: derived, unverified: true }
      - { action: acm:RequestCertificate, resource: "*", feature: writes, if: "Certificate.acm.aws.*upbound.io:spec.forProvider.domainName*", tags: derived, unverified: true }
      - { action: acm:ImportCertificate, resource: "arn:{partition}:acm:{resourceRegion}:{account}:certificate/{acmCertificate}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: acm:RenewCertificate, resource: "arn:{partition}:acm:{resourceRegion}:{account}:certificate/{acmCertificate}", feature: writes, if: "Certificate.acm.aws.*upbound.io:spec.forProvider.pendingRenewal*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: acm:UpdateCertificateOptions, resource: "arn:{partition}:acm:{resourceRegion}:{account}:certificate/{acmCertificate}", feature: writes, if: "Certificate.acm.aws.*upbound.io:spec.forProvider.options*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [acm:RemoveTagsFromCertificate, acm:AddTagsToCertificate], resource: "arn:{partition}:acm:{resourceRegion}:{account}:certificate/{acmCertificate}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: acm:DeleteCertificate, resource: "arn:{partition}:acm:{resourceRegion}:{account}:certificate/{acmCertificate}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: acmCertificateValidation
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The CertificateValidation never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/acm
    requests:
      - { action: acm:DescribeCertificate, resource: "arn:{partition}:acm:{resourceRegion}:{account}:certificate/{acmCertificate}" }
  - feature: autoscalingAutoscalingGroup
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The AutoscalingGroup never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/autoscaling
    requests:
      - { action: autoscaling:DescribeAutoScalingGroups, resource: "*" }
      - { action: autoscaling:CreateAutoScalingGroup, resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, tags: derived }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.serviceLinkedRoleArn*", impliedBy: autoscaling:CreateAutoScalingGroup, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: autoscaling:PutLifecycleHook, resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, resourceTags: derived, unverified: true }
      - { action: autoscaling:UpdateAutoScalingGroup, resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: autoscaling:DescribeScalingActivities, resource: "*", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.waitForCapacityTimeout*", unverified: true }
      - { action: autoscaling:SuspendProcesses, resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.suspendedProcesses*", resourceTags: derived, unverified: true }
      - { action: autoscaling:EnableMetricsCollection, resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.enabledMetrics*", resourceTags: derived, unverified: true }
      - { action: autoscaling:PutWarmPool, resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.warmPool*", resourceTags: derived, unverified: true }
      - { action: [autoscaling:DeleteTags, autoscaling:CreateOrUpdateTags], resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.tag*", tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [autoscaling:DetachTrafficSources, autoscaling:AttachTrafficSources], resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.trafficSource*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: autoscaling:DescribeTrafficSources, resource: "*", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.trafficSource*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: [autoscaling:DetachLoadBalancers, autoscaling:AttachLoadBalancers], resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.loadBalancers*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: autoscaling:DescribeLoadBalancers, resource: "*", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.loadBalancers*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: [autoscaling:DetachLoadBalancerTargetGroups, autoscaling:AttachLoadBalancerTargetGroups], resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.targetGroupArns*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: autoscaling:DescribeLoadBalancerTargetGroups, resource: "*", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.targetGroupArns*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: [autoscaling:StartInstanceRefresh, autoscaling:CancelInstanceRefresh], resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.instanceRefresh*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: autoscaling:DescribeInstanceRefreshes, resource: "*", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.instanceRefresh*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: autoscaling:DescribeWarmPool, resource: "*", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.warmPool*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: autoscaling:DeleteWarmPool, resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.warmPool*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: autoscaling:DisableMetricsCollection, resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.enabledMetrics*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: autoscaling:ResumeProcesses, resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, if: "AutoscalingGroup.autoscaling.aws.*upbound.io:spec.forProvider.suspendedProcesses*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [autoscaling:SetInstanceProtection, autoscaling:DeleteAutoScalingGroup], resource: "arn:{partition}:autoscaling:{resourceRegion}:{account}:autoScalingGroup:{autoscalingAutoScalingGroup}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: cloudfrontCachePolicy
    denied: The CachePolicy never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/cloudfront
    requests:
      - { action: cloudfront:GetCachePolicy, resource: "arn:{partition}:cloudfront::{account}:cache-policy/{cloudfrontCachePolicy}", resourceTags: derived }
      - { action: cloudfront:CreateCachePolicy, resource: "*", feature: writes }
      - { action: cloudfront:UpdateCachePolicy, resource: "arn:{partition}:cloudfront::{account}:cache-policy/{cloudfrontCachePolicy}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: cloudfront:DeleteCachePolicy, resource: "arn:{partition}:cloudfront::{account}:cache-policy/{cloudfrontCachePolicy}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: cloudfrontDistribution
    denied: The Distribution never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/cloudfront
    requests:
      - { action: cloudfront:GetDistribution, resource: "arn:{partition}:cloudfront::{account}:distribution/{cloudfrontDistribution}", resourceTags: derived }
      - { action: cloudfront:ListTagsForResource, resource: "arn:{partition}:cloudfront::{account}:distribution/{cloudfrontDistribution}", resourceTags: derived, unverified: true }
      - { action: cloudfront:CreateDistribution, resource: "*", feature: writes, tags: derived }
      - { action: [cloudfront:UpdateDistribution, cloudfront:UntagResource], resource: "arn:{partition}:cloudfront::{account}:distribution/{cloudfrontDistribution}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: cloudfront:TagResource, resource: "arn:{partition}:cloudfront::{account}:distribution/{cloudfrontDistribution}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [cloudfront:GetContinuousDeploymentPolicy, cloudfront:UpdateContinuousDeploymentPolicy], resource: "arn:{partition}:cloudfront::{account}:continuous-deployment-policy/{cloudfrontContinuousDeploymentPolicy}", feature: writes, if: "Distribution.cloudfront.aws.*upbound.io:spec.forProvider.continuousDeploymentPolicyId*", severity: warning, denied: It cannot be deleted. }
      - { action: cloudfront:DeleteDistribution, resource: "arn:{partition}:cloudfront::{account}:distribution/{cloudfrontDistribution}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: cloudfrontFunction
    denied: The Function never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/cloudfront
    requests:
      - { action: [cloudfront:DescribeFunction, cloudfront:GetFunction], resource: "arn:{partition}:cloudfront::{account}:function/{cloudfrontFunction}", resourceTags: derived }
      - { action: cloudfront:CreateFunction, resource: "*", feature: writes, tags: derived }
      - { action: cloudfront:PublishFunction, resource: "arn:{partition}:cloudfront::{account}:function/{cloudfrontFunction}", feature: writes, if: "Function.cloudfront.aws.*upbound.io:spec.forProvider.publish*", resourceTags: derived, unverified: true }
      - { action: cloudfront:UpdateFunction, resource: "arn:{partition}:cloudfront::{account}:function/{cloudfrontFunction}", feature: writes, if: "Function.cloudfront.aws.*upbound.io:spec.forProvider.code*|comment*|runtime*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: cloudfront:DeleteFunction, resource: "arn:{partition}:cloudfront::{account}:function/{cloudfrontFunction}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: cloudfrontOriginAccessControl
    denied: The OriginAccessControl never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/cloudfront
    requests:
      - { action: cloudfront:GetOriginAccessControl, resource: "arn:{partition}:cloudfront::{account}:origin-access-control/{cloudfrontOriginAccessControl}", resourceTags: derived }
      - { action: cloudfront:CreateOriginAccessControl, resource: "*", feature: writes }
      - { action: cloudfront:UpdateOriginAccessControl, resource: "arn:{partition}:cloudfront::{account}:origin-access-control/{cloudfrontOriginAccessControl}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: cloudfront:DeleteOriginAccessControl, resource: "arn:{partition}:cloudfront::{account}:origin-access-control/{cloudfrontOriginAccessControl}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: cloudfrontOriginAccessIdentity
    denied: The OriginAccessIdentity never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/cloudfront
    requests:
      - { action: cloudfront:GetCloudFrontOriginAccessIdentity, resource: "arn:{partition}:cloudfront::{account}:origin-access-identity/{cloudfrontOriginAccessIdentity}", resourceTags: derived }
      - { action: cloudfront:CreateCloudFrontOriginAccessIdentity, resource: "*", feature: writes }
      - { action: cloudfront:UpdateCloudFrontOriginAccessIdentity, resource: "arn:{partition}:cloudfront::{account}:origin-access-identity/{cloudfrontOriginAccessIdentity}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: cloudfront:DeleteCloudFrontOriginAccessIdentity, resource: "arn:{partition}:cloudfront::{account}:origin-access-identity/{cloudfrontOriginAccessIdentity}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: cloudwatchDashboard
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Dashboard never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/cloudwatch
    requests:
      - { action: cloudwatch:GetDashboard, resource: "arn:{partition}:cloudwatch::{account}:dashboard/{cloudwatchDashboard}", resourceTags: derived }
      - { action: cloudwatch:PutDashboard, resource: "arn:{partition}:cloudwatch::{account}:dashboard/{cloudwatchDashboard}", feature: writes, tags: derived }
      - { action: cloudwatch:DeleteDashboards, resource: "arn:{partition}:cloudwatch::{account}:dashboard/{cloudwatchDashboard}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: cloudwatchMetricAlarm
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The MetricAlarm never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/cloudwatch
    requests:
      - { action: cloudwatch:DescribeAlarms, resource: "arn:{partition}:cloudwatch:{resourceRegion}:{account}:alarm:{cloudwatchAlarm}", resourceTags: derived }
      - { action: cloudwatch:ListTagsForResource, resource: "arn:{partition}:cloudwatch:{resourceRegion}:{account}:alarm:{cloudwatchAlarm}", resourceTags: derived, unverified: true }
      - { action: cloudwatch:PutMetricAlarm, resource: "arn:{partition}:cloudwatch:{resourceRegion}:{account}:alarm:{cloudwatchAlarm}", feature: writes, tags: derived }
      - { action: cloudwatch:UntagResource, resource: "arn:{partition}:cloudwatch:{resourceRegion}:{account}:alarm:{cloudwatchAlarm}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: cloudwatch:TagResource, resource: "arn:{partition}:cloudwatch:{resourceRegion}:{account}:alarm:{cloudwatchAlarm}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: cloudwatch:DeleteAlarms, resource: "arn:{partition}:cloudwatch:{resourceRegion}:{account}:alarm:{cloudwatchAlarm}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: cloudwatcheventsBus
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Bus never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/events
    requests:
      - { action: events:DescribeEventBus, resource: "arn:{partition}:events:{resourceRegion}:{account}:event-bus/{eventsEventBus}", resourceTags: derived }
      - { action: events:ListTagsForResource, resource: "arn:{partition}:events:{resourceRegion}:{account}:event-bus/{eventsEventBus}", resourceTags: derived, unverified: true }
      - { action: events:CreateEventBus, resource: "arn:{partition}:events:{resourceRegion}:{account}:event-bus/{eventsEventBus}", feature: writes, tags: derived }
      - { action: events:UntagResource, resource: "arn:{partition}:events:{resourceRegion}:{account}:event-bus/{eventsEventBus}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: events:TagResource, resource: "arn:{partition}:events:{resourceRegion}:{account}:event-bus/{eventsEventBus}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: events:DeleteEventBus, resource: "arn:{partition}:events:{resourceRegion}:{account}:event-bus/{eventsEventBus}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: cloudwatcheventsRule
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Rule never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/events
    requests:
      - { action: events:DescribeRule, resource: "arn:{partition}:events:{resourceRegion}:{account}:rule/{eventsRule}", resourceTags: derived }
      - { action: events:ListTagsForResource, resource: "arn:{partition}:events:{resourceRegion}:{account}:rule/{eventsRule}", resourceTags: derived, unverified: true }
      - { action: events:PutRule, resource: "arn:{partition}:events:{resourceRegion}:{account}:rule/{eventsRule}", feature: writes, tags: derived }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Rule.cloudwatchevents.aws.*upbound.io:spec.forProvider.roleArn*", impliedBy: events:PutRule, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: events:UntagResource, resource: "arn:{partition}:events:{resourceRegion}:{account}:rule/{eventsRule}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: events:TagResource, resource: "arn:{partition}:events:{resourceRegion}:{account}:rule/{eventsRule}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: events:DeleteRule, resource: "arn:{partition}:events:{resourceRegion}:{account}:rule/{eventsRule}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: cloudwatcheventsTarget
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Target never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/events
    requests:
      - { action: events:ListTargetsByRule, resource: "arn:{partition}:events:{resourceRegion}:{account}:rule/{eventsRule}", resourceTags: derived }
      - { action: events:PutTargets, resource: "arn:{partition}:events:{resourceRegion}:{account}:rule/{eventsRule}", feature: writes }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Target.cloudwatchevents.aws.*upbound.io:spec.forProvider.roleArn*", impliedBy: events:PutTargets, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: events:RemoveTargets, resource: "arn:{partition}:events:{resourceRegion}:{account}:rule/{eventsRule}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: cloudwatchlogsGroup
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Group never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/logs
    requests:
      - { action: logs:DescribeLogGroups, resource: "*" }
      - { action: logs:ListTagsLogGroup, resource: "arn:{partition}:logs:{resourceRegion}:{account}:log-group:{logsLogGroup}:log-stream:<>", resourceTags: derived }
      - { action: logs:CreateLogGroup, resource: "arn:{partition}:logs:{resourceRegion}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes, tags: derived }
      - { action: logs:PutRetentionPolicy, resource: "arn:{partition}:logs:{resourceRegion}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes, if: "Group.cloudwatchlogs.aws.*upbound.io:spec.forProvider.retentionInDays*", resourceTags: derived, unverified: true }
      - { action: logs:DeleteRetentionPolicy, resource: "arn:{partition}:logs:{resourceRegion}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes, if: "Group.cloudwatchlogs.aws.*upbound.io:spec.forProvider.retentionInDays*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [logs:AssociateKmsKey, logs:DisassociateKmsKey], resource: "arn:{partition}:logs:{resourceRegion}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes, if: "Group.cloudwatchlogs.aws.*upbound.io:spec.forProvider.kmsKeyId*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: logs:UntagLogGroup, resource: "arn:{partition}:logs:{resourceRegion}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes, if: "Group.cloudwatchlogs.aws.*upbound.io:spec.forProvider.tagsAll*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: logs:TagLogGroup, resource: "arn:{partition}:logs:{resourceRegion}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes, if: "Group.cloudwatchlogs.aws.*upbound.io:spec.forProvider.tagsAll*", tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: logs:DeleteLogGroup, resource: "arn:{partition}:logs:{resourceRegion}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: cloudwatchlogsMetricFilter
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The MetricFilter never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/logs
    requests:
      - { action: logs:DescribeMetricFilters, resource: "arn:{partition}:logs:{resourceRegion}:{account}:log-group:{logsLogGroup}:log-stream:<>", resourceTags: derived }
      - { action: logs:PutMetricFilter, resource: "arn:{partition}:logs:{resourceRegion}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes }
      - { action: logs:DeleteMetricFilter, resource: "arn:{partition}:logs:{resourceRegion}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: cloudwatchlogsResourcePolicy
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The ResourcePolicy never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/logs
    requests:
      - { action: logs:DescribeResourcePolicies, resource: "*" }
      - { action: logs:PutResourcePolicy, resource: "*", feature: writes }
      - { action: logs:DeleteResourcePolicy, resource: "*", feature: writes, severity: warning, denied: It cannot be deleted. }
  - feature: cloudwatchlogsSubscriptionFilter
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The SubscriptionFilter never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/logs
    requests:
      - { action: logs:DescribeSubscriptionFilters, resource: "arn:{partition}:logs:{resourceRegion}:{account}:log-group:{logsLogGroup}:log-stream:<>", resourceTags: derived }
      - { action: logs:PutSubscriptionFilter, resource: "arn:{partition}:logs:{resourceRegion}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "SubscriptionFilter.cloudwatchlogs.aws.*upbound.io:spec.forProvider.roleArn*", impliedBy: logs:PutSubscriptionFilter, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: logs:DeleteSubscriptionFilter, resource: "arn:{partition}:logs:{resourceRegion}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: dynamodbTable
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Table never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/dynamodb
    requests:
      - { action: [dynamodb:DescribeTable, dynamodb:DescribeContinuousBackups, dynamodb:DescribeTimeToLive], resource: "arn:{partition}:dynamodb:{resourceRegion}:{account}:table/{dynamodbTable}", resourceTags: derived }
      - { action: dynamodb:ListTagsOfResource, resource: "arn:{partition}:dynamodb:{resourceRegion}:{account}:table/{dynamodbTable}", resourceTags: derived, unverified: true }
      - { action: dynamodb:RestoreTableToPointInTime, resource: "arn:{partition}:dynamodb:{resourceRegion}:{account}:table/{dynamodbTable}", feature: writes, if: "Table.dynamodb.aws.*upbound.io:spec.forProvider.restoreSourceName*", unverified: true }
      - { action: dynamodb:ImportTable, resource: "arn:{partition}:dynamodb:{resourceRegion}:{account}:table/{dynamodbTable}", feature: writes, if: "Table.dynamodb.aws.*upbound.io:spec.forProvider.importTable*", resourceTags: derived, unverified: true }
      - { action: dynamodb:DescribeImport, resource: "arn:{partition}:dynamodb:{resourceRegion}:{account}:table/{dynamodbTable}", feature: writes, if: "Table.dynamodb.aws.*upbound.io:spec.forProvider.importTable*", unverified: true }
      - { action: dynamodb:CreateTable, resource: "arn:{partition}:dynamodb:{resourceRegion}:{account}:table/{dynamodbTable}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: dynamodb:UpdateTimeToLive, resource: "arn:{partition}:dynamodb:{resourceRegion}:{account}:table/{dynamodbTable}", feature: writes, if: "Table.dynamodb.aws.*upbound.io:spec.forProvider.ttl*", resourceTags: derived, unverified: true }
      - { action: dynamodb:UpdateContinuousBackups, resource: "arn:{partition}:dynamodb:{resourceRegion}:{account}:table/{dynamodbTable}", feature: writes, if: "Table.dynamodb.aws.*upbound.io:spec.forProvider.pointInTimeRecovery*|replica*", resourceTags: derived, unverified: true }
      - { action: [dynamodb:UpdateTable, dynamodb:UntagResource], resource: "arn:{partition}:dynamodb:{resourceRegion}:{account}:table/{dynamodbTable}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: dynamodb:TagResource, resource: "arn:{partition}:dynamodb:{resourceRegion}:{account}:table/{dynamodbTable}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: dynamodb:DeleteTable, resource: "arn:{partition}:dynamodb:{resourceRegion}:{account}:table/{dynamodbTable}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2EBSVolume
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The EBSVolume never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeVolumes, resource: "*" }
      - { action: ec2:CreateVolume, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:volume/{ec2Volume}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:volume/{ec2Volume}", feature: writes, tags: derived, impliedBy: ec2:CreateVolume, context: { ec2:CreateAction: CreateVolume }, unverified: true }
      - { action: ec2:ModifyVolume, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:volume/{ec2Volume}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:volume/{ec2Volume}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:CreateSnapshot, resource: "arn:{partition}:ec2:{resourceRegion}::snapshot/{ec2Snapshot}", feature: writes, if: "EBSVolume.ec2.aws.*upbound.io:spec.forProvider.finalSnapshot*", tags: derived, severity: warning, denied: It cannot be deleted. }
      - { action: ec2:CreateSnapshot, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:volume/{ec2Volume}", feature: writes, if: "EBSVolume.ec2.aws.*upbound.io:spec.forProvider.finalSnapshot*", resourceTags: derived, severity: warning, denied: It cannot be deleted. }
      - { action: ec2:DeleteVolume, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:volume/{ec2Volume}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2EIP
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The EIP never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeAddresses, resource: "*" }
      - { action: ec2:AllocateAddress, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:elastic-ip/{ec2ElasticIp}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:elastic-ip/{ec2ElasticIp}", feature: writes, tags: derived, impliedBy: ec2:AllocateAddress, context: { ec2:CreateAction: AllocateAddress }, unverified: true }
      - { action: ec2:AssociateAddress, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:elastic-ip/{ec2ElasticIp}", feature: writes, if: "EIP.ec2.aws.*upbound.io:spec.forProvider.associateWithPrivateIp*|instance*|networkInterface*", resourceTags: derived, unverified: true }
      - { action: ec2:DisassociateAddress, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:elastic-ip/{ec2ElasticIp}", feature: writes, if: "EIP.ec2.aws.*upbound.io:spec.forProvider.associateWithPrivateIp*|instance*|networkInterface*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:elastic-ip/{ec2ElasticIp}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:ReleaseAddress, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:elastic-ip/{ec2ElasticIp}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2FlowLog
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The FlowLog never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeFlowLogs, resource: "*" }
      - { action: ec2:CreateFlowLogs, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-flow-log/{ec2VpcFlowLog}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-flow-log/{ec2VpcFlowLog}", feature: writes, tags: derived, impliedBy: ec2:CreateFlowLogs, context: { ec2:CreateAction: CreateFlowLogs }, unverified: true }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "FlowLog.ec2.aws.*upbound.io:spec.forProvider.deliverCrossAccountRole*|iamRoleArn*", impliedBy: ec2:CreateFlowLogs, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-flow-log/{ec2VpcFlowLog}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteFlowLogs, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-flow-log/{ec2VpcFlowLog}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2Instance
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Instance never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: [ec2:DescribeInstances, ec2:DescribeInstanceTypes, ec2:DescribeTags], resource: "*" }
      - { action: [ec2:DescribeLaunchTemplates, ec2:DescribeLaunchTemplateVersions, ec2:DescribeVolumes, ec2:DescribeVpcs, ec2:DescribeInstanceCreditSpecifications, ec2:DescribeSpotInstanceRequests], resource: "*", unverified: true }
      - { action: ec2:DescribeInstanceAttribute, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", resourceTags: derived }
      - { action: ec2:GetPasswordData, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", if: "Instance.ec2.aws.*upbound.io:spec.forProvider.getPasswordData*", resourceTags: derived, unverified: true }
      - { action: ec2:DescribeImages, resource: "*", feature: writes, if: "Instance.ec2.aws.*upbound.io:spec.forProvider.rootBlockDevice*", unverified: true }
      - { action: ec2:RunInstances, resource: "arn:{partition}:ec2:{resourceRegion}::image/{ec2Image}", feature: writes }
      - { action: ec2:RunInstances, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, tags: derived, impliedBy: ec2:RunInstances, context: { ec2:CreateAction: RunInstances }, unverified: true }
      - { action: ec2:RunInstances, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-interface/{ec2NetworkInterface}", feature: writes, tags: derived }
      - { action: ec2:RunInstances, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:security-group/{ec2SecurityGroup}", feature: writes }
      - { action: ec2:RunInstances, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:subnet/{ec2Subnet}", feature: writes }
      - { action: ec2:DeleteTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: [ec2:DescribeIamInstanceProfileAssociations, ec2:DescribeVolumesModifications], resource: "*", feature: writes, unverified: true }
      - { action: [ec2:AssociateIamInstanceProfile, ec2:ReplaceIamInstanceProfileAssociation], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, if: "Instance.ec2.aws.*upbound.io:spec.forProvider.iamInstanceProfile*", resourceTags: derived, unverified: true }
      - { action: [ec2:DisassociateIamInstanceProfile, ec2:ModifyInstanceAttribute, ec2:ModifyInstanceMaintenanceOptions], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, resourceTags: derived, unverified: true }
      - { action: [ec2:UnassignPrivateIpAddresses, ec2:AssignPrivateIpAddresses], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-interface/{ec2NetworkInterface}", feature: writes, if: "Instance.ec2.aws.*upbound.io:spec.forProvider.secondaryPrivateIps*", unverified: true }
      - { action: ec2:ModifyNetworkInterfaceAttribute, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-interface/{ec2NetworkInterface}", feature: writes, if: "Instance.ec2.aws.*upbound.io:spec.forProvider.vpcSecurityGroupIds*", unverified: true }
      - { action: [ec2:StopInstances, ec2:StartInstances], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, if: "Instance.ec2.aws.*upbound.io:spec.forProvider.instanceType*|userData*|userDataBase64*", resourceTags: derived, unverified: true }
      - { action: [ec2:MonitorInstances, ec2:UnmonitorInstances], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, if: "Instance.ec2.aws.*upbound.io:spec.forProvider.monitoring*", resourceTags: derived, unverified: true }
      - { action: ec2:ModifyInstanceCreditSpecification, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, if: "Instance.ec2.aws.*upbound.io:spec.forProvider.creditSpecification*", resourceTags: derived, unverified: true }
      - { action: ec2:ModifyInstanceMetadataOptions, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, if: "Instance.ec2.aws.*upbound.io:spec.forProvider.metadataOptions*", resourceTags: derived, unverified: true }
      - { action: ec2:ModifyVolume, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:volume/{ec2Volume}", feature: writes, unverified: true }
      - { action: ec2:ModifyInstanceCapacityReservationAttributes, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, if: "Instance.ec2.aws.*upbound.io:spec.forProvider.capacityReservationSpecification*", resourceTags: derived, unverified: true }
      - { action: ec2:ModifyPrivateDnsNameOptions, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, if: "Instance.ec2.aws.*upbound.io:spec.forProvider.privateDnsNameOptions*", resourceTags: derived, unverified: true }
      - { action: ec2:CancelSpotInstanceRequests, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:spot-instances-request/{ec2SpotInstancesRequest}", feature: writes, if: "Instance.ec2.aws.*upbound.io:spec.forProvider.instanceLifecycle*", severity: warning, denied: It cannot be deleted. }
      - { action: ec2:TerminateInstances, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2InternetGateway
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The InternetGateway never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeInternetGateways, resource: "*" }
      - { action: ec2:CreateInternetGateway, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:internet-gateway/{ec2InternetGateway}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:internet-gateway/{ec2InternetGateway}", feature: writes, tags: derived, impliedBy: ec2:CreateInternetGateway, context: { ec2:CreateAction: CreateInternetGateway }, unverified: true }
      - { action: ec2:AttachInternetGateway, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:internet-gateway/{ec2InternetGateway}", feature: writes, if: "InternetGateway.ec2.aws.*upbound.io:spec.forProvider.vpcId*", resourceTags: derived, unverified: true }
      - { action: ec2:AttachInternetGateway, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc/{ec2Vpc}", feature: writes, if: "InternetGateway.ec2.aws.*upbound.io:spec.forProvider.vpcId*", unverified: true }
      - { action: ec2:DetachInternetGateway, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:internet-gateway/{ec2InternetGateway}", feature: writes, if: "InternetGateway.ec2.aws.*upbound.io:spec.forProvider.vpcId*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DetachInternetGateway, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc/{ec2Vpc}", feature: writes, if: "InternetGateway.ec2.aws.*upbound.io:spec.forProvider.vpcId*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:internet-gateway/{ec2InternetGateway}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteInternetGateway, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:internet-gateway/{ec2InternetGateway}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2KeyPair
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The KeyPair never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeKeyPairs, resource: "*" }
      - { action: ec2:ImportKeyPair, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:key-pair/{ec2KeyPair}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:key-pair/{ec2KeyPair}", feature: writes, tags: derived, impliedBy: ec2:ImportKeyPair, context: { ec2:CreateAction: ImportKeyPair }, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:key-pair/{ec2KeyPair}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteKeyPair, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:key-pair/{ec2KeyPair}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2LaunchTemplate
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The LaunchTemplate never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: [ec2:DescribeLaunchTemplates, ec2:DescribeLaunchTemplateVersions], resource: "*" }
      - { action: ec2:DescribeInstanceTypes, resource: "*", unverified: true }
      - { action: ec2:CreateLaunchTemplate, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:launch-template/{ec2LaunchTemplate}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:launch-template/{ec2LaunchTemplate}", feature: writes, tags: derived, impliedBy: ec2:CreateLaunchTemplate, context: { ec2:CreateAction: CreateLaunchTemplate }, unverified: true }
      - { action: ec2:CreateLaunchTemplateVersion, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:launch-template/{ec2LaunchTemplate}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:ModifyLaunchTemplate, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:launch-template/{ec2LaunchTemplate}", feature: writes, if: "LaunchTemplate.ec2.aws.*upbound.io:spec.forProvider.defaultVersion*|updateDefaultVersion*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:launch-template/{ec2LaunchTemplate}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteLaunchTemplate, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:launch-template/{ec2LaunchTemplate}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2MainRouteTableAssociation
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The MainRouteTableAssociation never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeRouteTables, resource: "*" }
      - { action: ec2:ReplaceRouteTableAssociation, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:route-table/{ec2RouteTable}", feature: writes }
  - feature: ec2ManagedPrefixList
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The ManagedPrefixList never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeManagedPrefixLists, resource: "*" }
      - { action: ec2:GetManagedPrefixListEntries, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:prefix-list/{ec2PrefixList}", resourceTags: derived }
      - { action: ec2:CreateManagedPrefixList, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:prefix-list/{ec2PrefixList}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:prefix-list/{ec2PrefixList}", feature: writes, tags: derived, impliedBy: ec2:CreateManagedPrefixList, context: { ec2:CreateAction: CreateManagedPrefixList }, unverified: true }
      - { action: ec2:ModifyManagedPrefixList, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:prefix-list/{ec2PrefixList}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:prefix-list/{ec2PrefixList}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteManagedPrefixList, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:prefix-list/{ec2PrefixList}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2NATGateway
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The NATGateway never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeNatGateways, resource: "*" }
      - { action: ec2:CreateNatGateway, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:natgateway/{ec2Natgateway}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:natgateway/{ec2Natgateway}", feature: writes, tags: derived, impliedBy: ec2:CreateNatGateway, context: { ec2:CreateAction: CreateNatGateway }, unverified: true }
      - { action: [ec2:AssignPrivateNatGatewayAddress, ec2:UnassignPrivateNatGatewayAddress], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:natgateway/{ec2Natgateway}", feature: writes, if: "NATGateway.ec2.aws.*upbound.io:spec.forProvider.secondaryPrivateIpAddresses*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:AssociateNatGatewayAddress, ec2:DisassociateNatGatewayAddress], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:elastic-ip/{ec2ElasticIp}", feature: writes, if: "NATGateway.ec2.aws.*upbound.io:spec.forProvider.secondaryAllocationIds*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:AssociateNatGatewayAddress, ec2:DisassociateNatGatewayAddress], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:natgateway/{ec2Natgateway}", feature: writes, if: "NATGateway.ec2.aws.*upbound.io:spec.forProvider.secondaryAllocationIds*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:natgateway/{ec2Natgateway}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteNatGateway, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:natgateway/{ec2Natgateway}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2NetworkACL
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The NetworkACL never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeNetworkAcls, resource: "*" }
      - { action: ec2:CreateNetworkAcl, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, tags: derived, impliedBy: ec2:CreateNetworkAcl, context: { ec2:CreateAction: CreateNetworkAcl }, unverified: true }
      - { action: ec2:CreateNetworkAcl, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc/{ec2Vpc}", feature: writes }
      - { action: ec2:CreateNetworkAclEntry, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, if: "NetworkACL.ec2.aws.*upbound.io:spec.forProvider.egress*|ingress*", resourceTags: derived, unverified: true }
      - { action: ec2:ReplaceNetworkAclAssociation, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, if: "NetworkACL.ec2.aws.*upbound.io:spec.forProvider.subnetIds*", resourceTags: derived, unverified: true }
      - { action: ec2:ReplaceNetworkAclAssociation, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:subnet/{ec2Subnet}", feature: writes, if: "NetworkACL.ec2.aws.*upbound.io:spec.forProvider.subnetIds*", unverified: true }
      - { action: ec2:DeleteNetworkAclEntry, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, if: "NetworkACL.ec2.aws.*upbound.io:spec.forProvider.egress*|ingress*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteNetworkAcl, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2NetworkACLRule
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The NetworkACLRule never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeNetworkAcls, resource: "*" }
      - { action: ec2:CreateNetworkAclEntry, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-acl/{ec2NetworkAcl}", feature: writes }
      - { action: ec2:DeleteNetworkAclEntry, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2NetworkInterface
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The NetworkInterface never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeNetworkInterfaces, resource: "*" }
      - { action: ec2:CreateNetworkInterface, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-interface/{ec2NetworkInterface}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-interface/{ec2NetworkInterface}", feature: writes, tags: derived, impliedBy: ec2:CreateNetworkInterface, context: { ec2:CreateAction: CreateNetworkInterface }, unverified: true }
      - { action: ec2:CreateNetworkInterface, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:subnet/{ec2Subnet}", feature: writes }
      - { action: [ec2:AssignPrivateIpAddresses, ec2:UnassignPrivateIpAddresses, ec2:UnassignIpv6Addresses, ec2:AssignIpv6Addresses], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-interface/{ec2NetworkInterface}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-interface/{ec2NetworkInterface}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-interface/{ec2NetworkInterface}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: ec2:ModifyNetworkInterfaceAttribute, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-interface/{ec2NetworkInterface}", feature: writes, resourceTags: derived, unverified: true }
      - { action: ec2:AttachNetworkInterface, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, if: "NetworkInterface.ec2.aws.*upbound.io:spec.forProvider.attachment*", unverified: true }
      - { action: ec2:AttachNetworkInterface, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-interface/{ec2NetworkInterface}", feature: writes, if: "NetworkInterface.ec2.aws.*upbound.io:spec.forProvider.attachment*", resourceTags: derived, unverified: true }
      - { action: ec2:DetachNetworkInterface, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:instance/{ec2Instance}", feature: writes, if: "NetworkInterface.ec2.aws.*upbound.io:spec.forProvider.attachment*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DetachNetworkInterface, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-interface/{ec2NetworkInterface}", feature: writes, if: "NetworkInterface.ec2.aws.*upbound.io:spec.forProvider.attachment*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteNetworkInterface, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:network-interface/{ec2NetworkInterface}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2RouteTableAssociation
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The RouteTableAssociation never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeRouteTables, resource: "*" }
      - { action: ec2:AssociateRouteTable, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:route-table/{ec2RouteTable}", feature: writes }
      - { action: ec2:ReplaceRouteTableAssociation, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:route-table/{ec2RouteTable}", feature: writes, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DisassociateRouteTable, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:internet-gateway/{ec2InternetGateway}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2SecurityGroupRule
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The SecurityGroupRule never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: [ec2:DescribeSecurityGroups, ec2:DescribeSecurityGroupRules], resource: "*" }
      - { action: ec2:AuthorizeSecurityGroupIngress, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:security-group/{ec2SecurityGroup}", feature: writes, unverified: true }
      - { action: ec2:AuthorizeSecurityGroupEgress, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:security-group/{ec2SecurityGroup}", feature: writes, resourceTags: derived, unverified: true }
      - { action: [ec2:UpdateSecurityGroupRuleDescriptionsIngress, ec2:UpdateSecurityGroupRuleDescriptionsEgress], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:security-group/{ec2SecurityGroup}", feature: writes, if: "SecurityGroupRule.ec2.aws.*upbound.io:spec.forProvider.description*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:RevokeSecurityGroupIngress, ec2:RevokeSecurityGroupEgress], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:security-group/{ec2SecurityGroup}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2Tag
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Tag never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeTags, resource: "*" }
      - { action: ec2:DeleteTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:application-status-check/{ec2ApplicationStatusCheck}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:application-status-check/{ec2ApplicationStatusCheck}", feature: writes, tags: derived, unverified: true }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:application-status-check/{ec2ApplicationStatusCheck}", feature: writes, tags: derived, impliedBy: ec2:CreateTags, context: { ec2:CreateAction: CreateTags }, unverified: true }
  - feature: ec2TransitGateway
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The TransitGateway never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeTransitGateways, resource: "*" }
      - { action: ec2:CreateTransitGateway, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway/{ec2TransitGateway}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway/{ec2TransitGateway}", feature: writes, tags: derived, impliedBy: ec2:CreateTransitGateway, context: { ec2:CreateAction: CreateTransitGateway }, unverified: true }
      - { action: ec2:ModifyTransitGateway, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway/{ec2TransitGateway}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway/{ec2TransitGateway}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteTransitGateway, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway/{ec2TransitGateway}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2TransitGatewayRoute
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The TransitGatewayRoute never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:SearchTransitGatewayRoutes, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway-route-table/{ec2TransitGatewayRouteTable}", resourceTags: derived }
      - { action: ec2:CreateTransitGatewayRoute, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway-route-table/{ec2TransitGatewayRouteTable}", feature: writes }
      - { action: ec2:DeleteTransitGatewayRoute, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway-route-table/{ec2TransitGatewayRouteTable}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2TransitGatewayRouteTable
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The TransitGatewayRouteTable never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeTransitGatewayRouteTables, resource: "*" }
      - { action: ec2:CreateTransitGatewayRouteTable, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway/{ec2TransitGateway}", feature: writes }
      - { action: ec2:CreateTransitGatewayRouteTable, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway-route-table/{ec2TransitGatewayRouteTable}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway-route-table/{ec2TransitGatewayRouteTable}", feature: writes, tags: derived, impliedBy: ec2:CreateTransitGatewayRouteTable, context: { ec2:CreateAction: CreateTransitGatewayRouteTable }, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway-route-table/{ec2TransitGatewayRouteTable}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteTransitGatewayRouteTable, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway-route-table/{ec2TransitGatewayRouteTable}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2TransitGatewayVPCAttachment
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The TransitGatewayVPCAttachment never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: [ec2:DescribeTransitGatewayVpcAttachments, ec2:DescribeTransitGateways], resource: "*" }
      - { action: [ec2:GetTransitGatewayRouteTableAssociations, ec2:GetTransitGatewayRouteTablePropagations], resource: "*", unverified: true }
      - { action: ec2:CreateTransitGatewayVpcAttachment, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:subnet/{ec2Subnet}", feature: writes }
      - { action: ec2:CreateTransitGatewayVpcAttachment, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway/{ec2TransitGateway}", feature: writes }
      - { action: ec2:CreateTransitGatewayVpcAttachment, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway-attachment/{ec2TransitGatewayAttachment}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway-attachment/{ec2TransitGatewayAttachment}", feature: writes, tags: derived, impliedBy: ec2:CreateTransitGatewayVpcAttachment, context: { ec2:CreateAction: CreateTransitGatewayVpcAttachment }, unverified: true }
      - { action: ec2:CreateTransitGatewayVpcAttachment, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc/{ec2Vpc}", feature: writes }
      - { action: [ec2:AssociateTransitGatewayRouteTable, ec2:DisassociateTransitGatewayRouteTable], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway-attachment/{ec2TransitGatewayAttachment}", feature: writes, resourceTags: derived, unverified: true }
      - { action: [ec2:AssociateTransitGatewayRouteTable, ec2:DisassociateTransitGatewayRouteTable, ec2:EnableTransitGatewayRouteTablePropagation, ec2:DisableTransitGatewayRouteTablePropagation], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway-route-table/{ec2TransitGatewayRouteTable}", feature: writes, unverified: true }
      - { action: ec2:ModifyTransitGatewayVpcAttachment, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway-attachment/{ec2TransitGatewayAttachment}", feature: writes, if: "TransitGatewayVPCAttachment.ec2.aws.*upbound.io:spec.forProvider.applianceModeSupport*|dnsSupport*|ipv6Support*|subnetIds*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway-attachment/{ec2TransitGatewayAttachment}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteTransitGatewayVpcAttachment, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:transit-gateway-attachment/{ec2TransitGatewayAttachment}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2VPCEndpoint
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The VPCEndpoint never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: [ec2:DescribeVpcEndpoints, ec2:DescribePrefixLists], resource: "*" }
      - { action: ec2:CreateVpcEndpoint, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc/{ec2Vpc}", feature: writes }
      - { action: ec2:CreateVpcEndpoint, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-endpoint/{ec2VpcEndpoint}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-endpoint/{ec2VpcEndpoint}", feature: writes, tags: derived, impliedBy: ec2:CreateVpcEndpoint, context: { ec2:CreateAction: CreateVpcEndpoint }, unverified: true }
      - { action: ec2:DescribeVpcEndpointServiceConfigurations, resource: "*", feature: writes, if: "VPCEndpoint.ec2.aws.*upbound.io:spec.forProvider.autoAccept*|state*", unverified: true }
      - { action: ec2:AcceptVpcEndpointConnections, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", feature: writes, if: "VPCEndpoint.ec2.aws.*upbound.io:spec.forProvider.autoAccept*|state*", unverified: true }
      - { action: ec2:DeleteTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-endpoint/{ec2VpcEndpoint}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-endpoint/{ec2VpcEndpoint}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: ec2:ModifyVpcEndpoint, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-endpoint/{ec2VpcEndpoint}", feature: writes, if: "VPCEndpoint.ec2.aws.*upbound.io:spec.forProvider.dnsOptions*|ipAddressType*|policy*|privateDnsEnabled*|routeTableIds*|securityGroupIds*|subnetIds*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteVpcEndpoints, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-endpoint/{ec2VpcEndpoint}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2VPCEndpointService
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The VPCEndpointService never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeVpcEndpointServiceConfigurations, resource: "*" }
      - { action: ec2:DescribeVpcEndpointServicePermissions, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", resourceTags: derived }
      - { action: ec2:CreateVpcEndpointServiceConfiguration, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", feature: writes, tags: derived }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", feature: writes, tags: derived, impliedBy: ec2:CreateVpcEndpointServiceConfiguration, context: { ec2:CreateAction: CreateVpcEndpointServiceConfiguration }, unverified: true }
      - { action: ec2:ModifyVpcEndpointServicePermissions, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", feature: writes, if: "VPCEndpointService.ec2.aws.*upbound.io:spec.forProvider.allowedPrincipals*", resourceTags: derived, unverified: true }
      - { action: ec2:ModifyVpcEndpointServiceConfiguration, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", feature: writes, if: "VPCEndpointService.ec2.aws.*upbound.io:spec.forProvider.acceptanceRequired*|gatewayLoadBalancerArns*|networkLoadBalancerArns*|privateDnsName*|supportedIpAddressTypes*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteVpcEndpointServiceConfigurations, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ec2VPCIPv4CidrBlockAssociation
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The VPCIPv4CidrBlockAssociation never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ec2
    requests:
      - { action: ec2:DescribeVpcs, resource: "*" }
      - { action: ec2:AssociateVpcCidrBlock, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc/{ec2Vpc}", feature: writes }
      - { action: ec2:DisassociateVpcCidrBlock, resource: "arn:{partition}:ec2:{resourceRegion}:{account}:vpc/{ec2Vpc}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ecrLifecyclePolicy
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The LifecyclePolicy never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ecr
    requests:
      - { action: ecr:GetLifecyclePolicy, resource: "arn:{partition}:ecr:{resourceRegion}:{account}:repository/{ecrRepository}", resourceTags: derived }
      - { action: ecr:PutLifecyclePolicy, resource: "arn:{partition}:ecr:{resourceRegion}:{account}:repository/{ecrRepository}", feature: writes }
      - { action: ecr:DeleteLifecyclePolicy, resource: "arn:{partition}:ecr:{resourceRegion}:{account}:repository/{ecrRepository}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ecrPullThroughCacheRule
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The PullThroughCacheRule never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ecr
    requests:
      - { action: ecr:DescribePullThroughCacheRules, resource: "*" }
      - { action: ecr:CreatePullThroughCacheRule, resource: "*", feature: writes }
      - { action: ecr:DeletePullThroughCacheRule, resource: "*", feature: writes, severity: warning, denied: It cannot be deleted. }
  - feature: ecrRepository
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Repository never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ecr
    requests:
      - { action: ecr:DescribeRepositories, resource: "arn:{partition}:ecr:{resourceRegion}:{account}:repository/{ecrRepository}", resourceTags: derived }
      - { action: ecr:ListTagsForResource, resource: "arn:{partition}:ecr:{resourceRegion}:{account}:repository/{ecrRepository}", resourceTags: derived, unverified: true }
      - { action: ecr:CreateRepository, resource: "arn:{partition}:ecr:{resourceRegion}:{account}:repository/{ecrRepository}", feature: writes, tags: derived }
      - { action: ecr:UntagResource, resource: "arn:{partition}:ecr:{resourceRegion}:{account}:repository/{ecrRepository}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ecr:TagResource, resource: "arn:{partition}:ecr:{resourceRegion}:{account}:repository/{ecrRepository}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: ecr:PutImageTagMutability, resource: "arn:{partition}:ecr:{resourceRegion}:{account}:repository/{ecrRepository}", feature: writes, if: "Repository.ecr.aws.*upbound.io:spec.forProvider.imageTagMutability*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ecr:PutImageScanningConfiguration, resource: "arn:{partition}:ecr:{resourceRegion}:{account}:repository/{ecrRepository}", feature: writes, if: "Repository.ecr.aws.*upbound.io:spec.forProvider.imageScanningConfiguration*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ecr:DeleteRepository, resource: "arn:{partition}:ecr:{resourceRegion}:{account}:repository/{ecrRepository}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ecrRepositoryPolicy
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The RepositoryPolicy never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ecr
    requests:
      - { action: ecr:GetRepositoryPolicy, resource: "arn:{partition}:ecr:{resourceRegion}:{account}:repository/{ecrRepository}", resourceTags: derived }
      - { action: ecr:SetRepositoryPolicy, resource: "arn:{partition}:ecr:{resourceRegion}:{account}:repository/{ecrRepository}", feature: writes }
      - { action: ecr:DeleteRepositoryPolicy, resource: "arn:{partition}:ecr:{resourceRegion}:{account}:repository/{ecrRepository}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ecsCluster
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Cluster never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ecs
    requests:
      - { action: ecs:DescribeClusters, resource: "arn:{partition}:ecs:{resourceRegion}:{account}:cluster/{ecsCluster}", resourceTags: derived }
      - { action: ecs:CreateCluster, resource: "arn:{partition}:ecs:{resourceRegion}:{account}:cluster/{ecsCluster}", feature: writes, tags: derived }
      - { action: ecs:UntagResource, resource: "arn:{partition}:ecs:{resourceRegion}:{account}:cluster/{ecsCluster}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ecs:TagResource, resource: "arn:{partition}:ecs:{resourceRegion}:{account}:cluster/{ecsCluster}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: ecs:UpdateCluster, resource: "arn:{partition}:ecs:{resourceRegion}:{account}:cluster/{ecsCluster}", feature: writes, if: "Cluster.ecs.aws.*upbound.io:spec.forProvider.configuration*|serviceConnectDefaults*|setting*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ecs:DeleteCluster, resource: "arn:{partition}:ecs:{resourceRegion}:{account}:cluster/{ecsCluster}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ecsService
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Service never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ecs
    requests:
      - { action: ecs:DescribeServices, resource: "arn:{partition}:ecs:{resourceRegion}:{account}:service/{ecsService}", resourceTags: derived }
      - { action: ecs:CreateService, resource: "arn:{partition}:ecs:{resourceRegion}:{account}:service/{ecsService}", feature: writes, tags: derived }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Service.ecs.aws.*upbound.io:spec.forProvider.iamRole*", impliedBy: ecs:CreateService, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: [ecs:UntagResource, ecs:UpdateService], resource: "arn:{partition}:ecs:{resourceRegion}:{account}:service/{ecsService}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ecs:TagResource, resource: "arn:{partition}:ecs:{resourceRegion}:{account}:service/{ecsService}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: ecs:DeleteService, resource: "arn:{partition}:ecs:{resourceRegion}:{account}:service/{ecsService}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: ecsTaskDefinition
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The TaskDefinition never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ecs
    requests:
      - { action: ecs:DescribeTaskDefinition, resource: "*" }
      - { action: ecs:RegisterTaskDefinition, resource: "arn:{partition}:ecs:{resourceRegion}:{account}:task-definition/{ecsTaskDefinition}", feature: writes, tags: derived }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "TaskDefinition.ecs.aws.*upbound.io:spec.forProvider.executionRoleArn*|taskRoleArn*", impliedBy: ecs:RegisterTaskDefinition, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: ecs:UntagResource, resource: "arn:{partition}:ecs:{resourceRegion}:{account}:task-definition/{ecsTaskDefinition}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ecs:TagResource, resource: "arn:{partition}:ecs:{resourceRegion}:{account}:task-definition/{ecsTaskDefinition}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: ecs:DeregisterTaskDefinition, resource: "*", feature: writes, severity: warning, denied: It cannot be deleted. }
  - feature: efsAccessPoint
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The AccessPoint never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/efs
    requests:
      - { action: elasticfilesystem:DescribeAccessPoints, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:access-point/{elasticfilesystemAccessPoint}", resourceTags: derived }
      - { action: elasticfilesystem:CreateAccessPoint, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, tags: derived }
      - { action: elasticfilesystem:UntagResource, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:access-point/{elasticfilesystemAccessPoint}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:TagResource, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:access-point/{elasticfilesystemAccessPoint}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:DeleteAccessPoint, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:access-point/{elasticfilesystemAccessPoint}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: efsBackupPolicy
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The BackupPolicy never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/efs
    requests:
      - { action: elasticfilesystem:DescribeBackupPolicy, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", resourceTags: derived }
      - { action: elasticfilesystem:PutBackupPolicy, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes }
  - feature: efsFileSystem
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The FileSystem never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/efs
    requests:
      - { action: [elasticfilesystem:DescribeFileSystems, elasticfilesystem:DescribeLifecycleConfiguration], resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", resourceTags: derived }
      - { action: elasticfilesystem:CreateFileSystem, resource: "*", feature: writes, tags: derived }
      - { action: elasticfilesystem:PutLifecycleConfiguration, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, if: "FileSystem.efs.aws.*upbound.io:spec.forProvider.lifecyclePolicy*", resourceTags: derived, unverified: true }
      - { action: elasticfilesystem:UpdateFileSystem, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, if: "FileSystem.efs.aws.*upbound.io:spec.forProvider.provisionedThroughputInMibps*|throughputMode*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:UntagResource, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:TagResource, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:DeleteFileSystem, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: efsFileSystemPolicy
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The FileSystemPolicy never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/efs
    requests:
      - { action: elasticfilesystem:DescribeFileSystemPolicy, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", resourceTags: derived }
      - { action: elasticfilesystem:PutFileSystemPolicy, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes }
      - { action: elasticfilesystem:DeleteFileSystemPolicy, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: efsMountTarget
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The MountTarget never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/efs
    requests:
      - { action: [elasticfilesystem:DescribeMountTargets, elasticfilesystem:DescribeMountTargetSecurityGroups], resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", resourceTags: derived }
      - { action: elasticfilesystem:CreateMountTarget, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes }
      - { action: elasticfilesystem:ModifyMountTargetSecurityGroups, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, if: "MountTarget.efs.aws.*upbound.io:spec.forProvider.securityGroups*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticfilesystem:DeleteMountTarget, resource: "arn:{partition}:elasticfilesystem:{resourceRegion}:{account}:file-system/{elasticfilesystemFileSystem}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: eksAddon
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Addon never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/eks
    requests:
      - { action: eks:DescribeAddon, resource: "arn:{partition}:eks:{resourceRegion}:{account}:addon/{eksAddon}", resourceTags: derived }
      - { action: eks:CreateAddon, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", feature: writes, tags: derived }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Addon.eks.aws.*upbound.io:spec.forProvider.serviceAccountRoleArn*", impliedBy: eks:CreateAddon, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: eks:UpdateAddon, resource: "arn:{partition}:eks:{resourceRegion}:{account}:addon/{eksAddon}", feature: writes, if: "Addon.eks.aws.*upbound.io:spec.forProvider.addonVersion*|configurationValues*|serviceAccountRoleArn*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DescribeUpdate, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", feature: writes, if: "Addon.eks.aws.*upbound.io:spec.forProvider.addonVersion*|configurationValues*|serviceAccountRoleArn*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:UntagResource, resource: "arn:{partition}:eks:{resourceRegion}:{account}:addon/{eksAddon}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:TagResource, resource: "arn:{partition}:eks:{resourceRegion}:{account}:addon/{eksAddon}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DeleteAddon, resource: "arn:{partition}:eks:{resourceRegion}:{account}:addon/{eksAddon}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: eksCluster
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Cluster never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/eks
    requests:
      - { action: eks:DescribeCluster, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", resourceTags: derived }
      - { action: eks:CreateCluster, resource: "*", feature: writes, tags: derived }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Cluster.eks.aws.*upbound.io:spec.forProvider.roleArn*", impliedBy: eks:CreateCluster, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: eks:UpdateClusterVersion, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", feature: writes, if: "Cluster.eks.aws.*upbound.io:spec.forProvider.version*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DescribeUpdate, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", feature: writes, if: "Cluster.eks.aws.*upbound.io:spec.forProvider.enabledClusterLogTypes*|encryptionConfig*|version*|vpcConfig*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:AssociateEncryptionConfig, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", feature: writes, if: "Cluster.eks.aws.*upbound.io:spec.forProvider.encryptionConfig*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:UpdateClusterConfig, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", feature: writes, if: "Cluster.eks.aws.*upbound.io:spec.forProvider.enabledClusterLogTypes*|vpcConfig*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:UntagResource, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:TagResource, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DeleteCluster, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: eksFargateProfile
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The FargateProfile never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/eks
    requests:
      - { action: eks:DescribeFargateProfile, resource: "arn:{partition}:eks:{resourceRegion}:{account}:fargateprofile/{eksFargateprofile}", resourceTags: derived }
      - { action: eks:CreateFargateProfile, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", feature: writes, tags: derived }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "FargateProfile.eks.aws.*upbound.io:spec.forProvider.podExecutionRoleArn*", impliedBy: eks:CreateFargateProfile, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: eks:UntagResource, resource: "arn:{partition}:eks:{resourceRegion}:{account}:fargateprofile/{eksFargateprofile}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:TagResource, resource: "arn:{partition}:eks:{resourceRegion}:{account}:fargateprofile/{eksFargateprofile}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DeleteFargateProfile, resource: "arn:{partition}:eks:{resourceRegion}:{account}:fargateprofile/{eksFargateprofile}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: eksIdentityProviderConfig
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The IdentityProviderConfig never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/eks
    requests:
      - { action: eks:DescribeIdentityProviderConfig, resource: "arn:{partition}:eks:{resourceRegion}:{account}:identityproviderconfig/{eksIdentityproviderconfig}", resourceTags: derived }
      - { action: eks:AssociateIdentityProviderConfig, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", feature: writes, tags: derived }
      - { action: eks:UntagResource, resource: "arn:{partition}:eks:{resourceRegion}:{account}:identityproviderconfig/{eksIdentityproviderconfig}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:TagResource, resource: "arn:{partition}:eks:{resourceRegion}:{account}:identityproviderconfig/{eksIdentityproviderconfig}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DisassociateIdentityProviderConfig, resource: "arn:{partition}:eks:{resourceRegion}:{account}:identityproviderconfig/{eksIdentityproviderconfig}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: eksNodeGroup
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The NodeGroup never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/eks
    requests:
      - { action: eks:DescribeNodegroup, resource: "arn:{partition}:eks:{resourceRegion}:{account}:nodegroup/{eksNodegroup}", resourceTags: derived }
      - { action: eks:CreateNodegroup, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", feature: writes, tags: derived }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "NodeGroup.eks.aws.*upbound.io:spec.forProvider.nodeRoleArn*", impliedBy: eks:CreateNodegroup, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: eks:UpdateNodegroupVersion, resource: "arn:{partition}:eks:{resourceRegion}:{account}:nodegroup/{eksNodegroup}", feature: writes, if: "NodeGroup.eks.aws.*upbound.io:spec.forProvider.launchTemplate*|releaseVersion*|version*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DescribeUpdate, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", feature: writes, if: "NodeGroup.eks.aws.*upbound.io:spec.forProvider.labels*|launchTemplate*|releaseVersion*|scalingConfig*|taint*|updateConfig*|version*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:UpdateNodegroupConfig, resource: "arn:{partition}:eks:{resourceRegion}:{account}:nodegroup/{eksNodegroup}", feature: writes, if: "NodeGroup.eks.aws.*upbound.io:spec.forProvider.labels*|scalingConfig*|taint*|updateConfig*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:UntagResource, resource: "arn:{partition}:eks:{resourceRegion}:{account}:nodegroup/{eksNodegroup}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:TagResource, resource: "arn:{partition}:eks:{resourceRegion}:{account}:nodegroup/{eksNodegroup}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DeleteNodegroup, resource: "arn:{partition}:eks:{resourceRegion}:{account}:nodegroup/{eksNodegroup}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: eksPodIdentityAssociation
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The PodIdentityAssociation never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/eks
    requests:
      - { action: eks:DescribePodIdentityAssociation, resource: "arn:{partition}:eks:{resourceRegion}:{account}:podidentityassociation/{eksPodidentityassociation}", resourceTags: derived }
      - { action: eks:CreatePodIdentityAssociation, resource: "arn:{partition}:eks:{resourceRegion}:{account}:cluster/{eksCluster}", feature: writes, tags: derived }
      - { action: eks:UpdatePodIdentityAssociation, resource: "arn:{partition}:eks:{resourceRegion}:{account}:podidentityassociation/{eksPodidentityassociation}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: eks:DeletePodIdentityAssociation, resource: "arn:{partition}:eks:{resourceRegion}:{account}:podidentityassociation/{eksPodidentityassociation}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: elasticacheCluster
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Cluster never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/elasticache
    requests:
      - { action: elasticache:DescribeCacheClusters, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:cluster:{elasticacheCluster}", resourceTags: derived }
      - { action: elasticache:ListTagsForResource, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:cluster:{elasticacheCluster}", resourceTags: derived, unverified: true }
      - { action: elasticache:CreateCacheCluster, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:parametergroup:{elasticacheParametergroup}", feature: writes }
      - { action: [elasticache:RemoveTagsFromResource, elasticache:ModifyCacheCluster], resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:cluster:{elasticacheCluster}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:AddTagsToResource, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:cluster:{elasticacheCluster}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: elasticache:DeleteCacheCluster, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:cluster:{elasticacheCluster}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: elasticacheParameterGroup
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The ParameterGroup never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/elasticache
    requests:
      - { action: [elasticache:DescribeCacheParameterGroups, elasticache:DescribeCacheParameters], resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:parametergroup:{elasticacheParametergroup}", resourceTags: derived }
      - { action: elasticache:ListTagsForResource, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:parametergroup:{elasticacheParametergroup}", resourceTags: derived, unverified: true }
      - { action: elasticache:CreateCacheParameterGroup, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:parametergroup:{elasticacheParametergroup}", feature: writes, tags: derived }
      - { action: [elasticache:ResetCacheParameterGroup, elasticache:ModifyCacheParameterGroup], resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:parametergroup:{elasticacheParametergroup}", feature: writes, if: "ParameterGroup.elasticache.aws.*upbound.io:spec.forProvider.parameter*", resourceTags: derived, unverified: true }
      - { action: elasticache:RemoveTagsFromResource, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:parametergroup:{elasticacheParametergroup}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:AddTagsToResource, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:parametergroup:{elasticacheParametergroup}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:DeleteCacheParameterGroup, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:parametergroup:{elasticacheParametergroup}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: elasticacheReplicationGroup
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The ReplicationGroup never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/elasticache
    requests:
      - { action: elasticache:DescribeReplicationGroups, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:replicationgroup:{elasticacheReplicationgroup}", resourceTags: derived }
      - { action: elasticache:DescribeCacheClusters, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:cluster:{elasticacheCluster}", unverified: true }
      - { action: elasticache:ListTagsForResource, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:replicationgroup:{elasticacheReplicationgroup}", resourceTags: derived, unverified: true }
      - { action: elasticache:CreateReplicationGroup, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:parametergroup:{elasticacheParametergroup}", feature: writes }
      - { action: elasticache:DescribeGlobalReplicationGroups, resource: "arn:{partition}:elasticache::{account}:globalreplicationgroup:{elasticacheGlobalreplicationgroup}", feature: writes, if: "ReplicationGroup.elasticache.aws.*upbound.io:spec.forProvider.globalReplicationGroupId*", unverified: true }
      - { action: [elasticache:RemoveTagsFromResource, elasticache:ModifyReplicationGroup], resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:replicationgroup:{elasticacheReplicationgroup}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:AddTagsToResource, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:replicationgroup:{elasticacheReplicationgroup}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: elasticache:ModifyReplicationGroupShardConfiguration, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:replicationgroup:{elasticacheReplicationgroup}", feature: writes, if: "ReplicationGroup.elasticache.aws.*upbound.io:spec.forProvider.numNodeGroups*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [elasticache:IncreaseReplicaCount, elasticache:DecreaseReplicaCount], resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:replicationgroup:{elasticacheReplicationgroup}", feature: writes, if: "ReplicationGroup.elasticache.aws.*upbound.io:spec.forProvider.numCacheClusters*|replicasPerNodeGroup*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:DisassociateGlobalReplicationGroup, resource: "arn:{partition}:elasticache::{account}:globalreplicationgroup:{elasticacheGlobalreplicationgroup}", feature: writes, severity: warning, denied: It cannot be deleted. }
      - { action: elasticache:DeleteReplicationGroup, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:replicationgroup:{elasticacheReplicationgroup}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
      - { action: elasticache:DeleteCacheParameterGroup, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:parametergroup:{elasticacheParametergroup}", feature: writes, severity: warning, denied: It cannot be deleted. }
  - feature: elasticacheSubnetGroup
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The SubnetGroup never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/elasticache
    requests:
      - { action: elasticache:DescribeCacheSubnetGroups, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:subnetgroup:{elasticacheSubnetgroup}", resourceTags: derived }
      - { action: elasticache:ListTagsForResource, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:subnetgroup:{elasticacheSubnetgroup}", resourceTags: derived, unverified: true }
      - { action: elasticache:CreateCacheSubnetGroup, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:subnetgroup:{elasticacheSubnetgroup}", feature: writes, tags: derived }
      - { action: elasticache:RemoveTagsFromResource, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:subnetgroup:{elasticacheSubnetgroup}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:AddTagsToResource, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:subnetgroup:{elasticacheSubnetgroup}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: elasticache:ModifyCacheSubnetGroup, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:subnetgroup:{elasticacheSubnetgroup}", feature: writes, if: "SubnetGroup.elasticache.aws.*upbound.io:spec.forProvider.description*|subnetIds*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:DeleteCacheSubnetGroup, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:subnetgroup:{elasticacheSubnetgroup}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: elasticacheUser
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The User never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/elasticache
    requests:
      - { action: elasticache:DescribeUsers, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:user:{elasticacheUser}", resourceTags: derived }
      - { action: elasticache:ListTagsForResource, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:user:{elasticacheUser}", resourceTags: derived, unverified: true }
      - { action: elasticache:CreateUser, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:user:{elasticacheUser}", feature: writes, tags: derived }
      - { action: [elasticache:RemoveTagsFromResource, elasticache:ModifyUser], resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:user:{elasticacheUser}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:AddTagsToResource, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:user:{elasticacheUser}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: elasticache:DeleteUser, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:user:{elasticacheUser}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: elasticacheUserGroup
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The UserGroup never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/elasticache
    requests:
      - { action: elasticache:DescribeUserGroups, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:usergroup:{elasticacheUsergroup}", resourceTags: derived }
      - { action: elasticache:ListTagsForResource, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:usergroup:{elasticacheUsergroup}", resourceTags: derived, unverified: true }
      - { action: elasticache:CreateUserGroup, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:user:{elasticacheUser}", feature: writes }
      - { action: elasticache:CreateUserGroup, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:usergroup:{elasticacheUsergroup}", feature: writes, tags: derived }
      - { action: [elasticache:RemoveTagsFromResource, elasticache:ModifyUserGroup], resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:usergroup:{elasticacheUsergroup}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:AddTagsToResource, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:usergroup:{elasticacheUsergroup}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: elasticache:ModifyUserGroup, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:user:{elasticacheUser}", feature: writes, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticache:DeleteUserGroup, resource: "arn:{partition}:elasticache:{resourceRegion}:{account}:usergroup:{elasticacheUsergroup}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: elbv2LB
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The LB never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/elbv2
    requests:
      - { action: [elasticloadbalancing:DescribeLoadBalancers, elasticloadbalancing:DescribeLoadBalancerAttributes], resource: "*" }
      - { action: elasticloadbalancing:DescribeTags, resource: "*", unverified: true }
      - { action: elasticloadbalancing:CreateLoadBalancer, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:loadbalancer/{elasticloadbalancingLoadbalancer}", feature: writes, tags: derived }
      - { action: elasticloadbalancing:RemoveTags, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:loadbalancer/{elasticloadbalancingLoadbalancer}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticloadbalancing:AddTags, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:loadbalancer/{elasticloadbalancingLoadbalancer}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: elasticloadbalancing:ModifyLoadBalancerAttributes, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:loadbalancer/{elasticloadbalancingLoadbalancer}", feature: writes, resourceTags: derived, unverified: true }
      - { action: elasticloadbalancing:SetSecurityGroups, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:loadbalancer/{elasticloadbalancingLoadbalancer}", feature: writes, if: "LB.elbv2.aws.*upbound.io:spec.forProvider.enforceSecurityGroupInboundRulesOnPrivateLinkTraffic*|securityGroups*", unverified: true }
      - { action: elasticloadbalancing:SetSubnets, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:loadbalancer/{elasticloadbalancingLoadbalancer}", feature: writes, if: "LB.elbv2.aws.*upbound.io:spec.forProvider.subnetMapping*|subnets*", unverified: true }
      - { action: elasticloadbalancing:SetIpAddressType, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:loadbalancer/{elasticloadbalancingLoadbalancer}", feature: writes, if: "LB.elbv2.aws.*upbound.io:spec.forProvider.ipAddressType*", unverified: true }
      - { action: elasticloadbalancing:DeleteLoadBalancer, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:loadbalancer/{elasticloadbalancingLoadbalancer}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: elbv2LBListener
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The LBListener never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/elbv2
    requests:
      - { action: elasticloadbalancing:DescribeListeners, resource: "*" }
      - { action: elasticloadbalancing:DescribeTags, resource: "*", unverified: true }
      - { action: elasticloadbalancing:CreateListener, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:loadbalancer/{elasticloadbalancingLoadbalancer}", feature: writes, tags: derived, unverified: true }
      - { action: elasticloadbalancing:RemoveTags, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:listener/{elasticloadbalancingListener}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticloadbalancing:AddTags, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:listener/{elasticloadbalancingListener}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: elasticloadbalancing:ModifyListener, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:listener/{elasticloadbalancingListener}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticloadbalancing:DeleteListener, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:listener/{elasticloadbalancingListener}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: elbv2LBListenerRule
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The LBListenerRule never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/elbv2
    requests:
      - { action: elasticloadbalancing:DescribeRules, resource: "*" }
      - { action: elasticloadbalancing:DescribeTags, resource: "*", unverified: true }
      - { action: elasticloadbalancing:CreateRule, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:listener/{elasticloadbalancingListener}", feature: writes, tags: derived, unverified: true }
      - { action: elasticloadbalancing:RemoveTags, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:listener-rule/{elasticloadbalancingListenerRule}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticloadbalancing:AddTags, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:listener-rule/{elasticloadbalancingListenerRule}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: elasticloadbalancing:SetRulePriorities, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:listener-rule/{elasticloadbalancingListenerRule}", feature: writes, if: "LBListenerRule.elbv2.aws.*upbound.io:spec.forProvider.priority*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticloadbalancing:ModifyRule, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:listener-rule/{elasticloadbalancingListenerRule}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticloadbalancing:DeleteRule, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:listener-rule/{elasticloadbalancingListenerRule}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: elbv2LBTargetGroup
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The LBTargetGroup never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/elbv2
    requests:
      - { action: [elasticloadbalancing:DescribeTargetGroups, elasticloadbalancing:DescribeTargetGroupAttributes], resource: "*" }
      - { action: elasticloadbalancing:DescribeTags, resource: "*", unverified: true }
      - { action: elasticloadbalancing:CreateTargetGroup, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:targetgroup/{elasticloadbalancingTargetgroup}", feature: writes, tags: derived }
      - { action: elasticloadbalancing:ModifyTargetGroupAttributes, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:targetgroup/{elasticloadbalancingTargetgroup}", feature: writes, resourceTags: derived, unverified: true }
      - { action: elasticloadbalancing:RemoveTags, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:targetgroup/{elasticloadbalancingTargetgroup}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticloadbalancing:AddTags, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:targetgroup/{elasticloadbalancingTargetgroup}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: elasticloadbalancing:ModifyTargetGroup, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:targetgroup/{elasticloadbalancingTargetgroup}", feature: writes, if: "LBTargetGroup.elbv2.aws.*upbound.io:spec.forProvider.healthCheck*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: elasticloadbalancing:DeleteTargetGroup, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:targetgroup/{elasticloadbalancingTargetgroup}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: elbv2LBTargetGroupAttachment
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The LBTargetGroupAttachment never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/elbv2
    requests:
      - { action: elasticloadbalancing:DescribeTargetHealth, resource: "*" }
      - { action: elasticloadbalancing:RegisterTargets, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:targetgroup/{elasticloadbalancingTargetgroup}", feature: writes }
      - { action: elasticloadbalancing:DeregisterTargets, resource: "arn:{partition}:elasticloadbalancing:{resourceRegion}:{account}:targetgroup/{elasticloadbalancingTargetgroup}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: firehoseDeliveryStream
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The DeliveryStream never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/firehose
    requests:
      - { action: firehose:DescribeDeliveryStream, resource: "arn:{partition}:firehose:{resourceRegion}:{account}:deliverystream/{firehoseDeliverystream}", resourceTags: derived }
      - { action: firehose:ListTagsForDeliveryStream, resource: "arn:{partition}:firehose:{resourceRegion}:{account}:deliverystream/{firehoseDeliverystream}", resourceTags: derived, unverified: true }
      - { action: firehose:CreateDeliveryStream, resource: "arn:{partition}:firehose:{resourceRegion}:{account}:deliverystream/{firehoseDeliverystream}", feature: writes, tags: derived }
      - { action: firehose:StartDeliveryStreamEncryption, resource: "arn:{partition}:firehose:{resourceRegion}:{account}:deliverystream/{firehoseDeliverystream}", feature: writes, if: "DeliveryStream.firehose.aws.*upbound.io:spec.forProvider.serverSideEncryption*", resourceTags: derived, unverified: true }
      - { action: [firehose:UpdateDestination, firehose:UntagDeliveryStream], resource: "arn:{partition}:firehose:{resourceRegion}:{account}:deliverystream/{firehoseDeliverystream}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: firehose:StopDeliveryStreamEncryption, resource: "arn:{partition}:firehose:{resourceRegion}:{account}:deliverystream/{firehoseDeliverystream}", feature: writes, if: "DeliveryStream.firehose.aws.*upbound.io:spec.forProvider.serverSideEncryption*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: firehose:TagDeliveryStream, resource: "arn:{partition}:firehose:{resourceRegion}:{account}:deliverystream/{firehoseDeliverystream}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: firehose:DeleteDeliveryStream, resource: "arn:{partition}:firehose:{resourceRegion}:{account}:deliverystream/{firehoseDeliverystream}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: iamAccessKey
    denied: The AccessKey never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/iam
    requests:
      - { action: iam:ListAccessKeys, resource: "arn:{partition}:iam::{account}:user/{iamUser}", resourceTags: derived }
      - { action: iam:CreateAccessKey, resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes }
      - { action: iam:UpdateAccessKey, resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, if: "AccessKey.iam.aws.*upbound.io:spec.forProvider.status*", resourceTags: derived, unverified: true }
      - { action: iam:DeleteAccessKey, resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: iamGroup
    denied: The Group never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/iam
    requests:
      - { action: iam:GetGroup, resource: "arn:{partition}:iam::{account}:group/{iamGroup}", resourceTags: derived }
      - { action: iam:CreateGroup, resource: "arn:{partition}:iam::{account}:group/{iamGroup}", feature: writes }
      - { action: iam:UpdateGroup, resource: "arn:{partition}:iam::{account}:group/{iamGroup}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:DeleteGroup, resource: "arn:{partition}:iam::{account}:group/{iamGroup}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: iamGroupPolicyAttachment
    denied: The GroupPolicyAttachment never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/iam
    requests:
      - { action: iam:ListAttachedGroupPolicies, resource: "arn:{partition}:iam::{account}:group/{iamGroup}", resourceTags: derived }
      - { action: iam:AttachGroupPolicy, resource: "arn:{partition}:iam::{account}:group/{iamGroup}", feature: writes }
      - { action: iam:DetachGroupPolicy, resource: "arn:{partition}:iam::{account}:group/{iamGroup}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: iamInstanceProfile
    denied: The InstanceProfile never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/iam
    requests:
      - { action: iam:GetInstanceProfile, resource: "arn:{partition}:iam::{account}:instance-profile/{iamInstanceProfile}", resourceTags: derived }
      - { action: iam:GetRole, resource: "arn:{partition}:iam::{account}:role/{iamRole}", unverified: true }
      - { action: iam:RemoveRoleFromInstanceProfile, resource: "arn:{partition}:iam::{account}:instance-profile/{iamInstanceProfile}", resourceTags: derived, unverified: true }
      - { action: iam:CreateInstanceProfile, resource: "arn:{partition}:iam::{account}:instance-profile/{iamInstanceProfile}", feature: writes, tags: derived }
      - { action: iam:AddRoleToInstanceProfile, resource: "arn:{partition}:iam::{account}:instance-profile/{iamInstanceProfile}", feature: writes, if: "InstanceProfile.iam.aws.*upbound.io:spec.forProvider.role*", resourceTags: derived, unverified: true }
      - { action: iam:UntagInstanceProfile, resource: "arn:{partition}:iam::{account}:instance-profile/{iamInstanceProfile}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:TagInstanceProfile, resource: "arn:{partition}:iam::{account}:instance-profile/{iamInstanceProfile}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: iam:DeleteInstanceProfile, resource: "arn:{partition}:iam::{account}:instance-profile/{iamInstanceProfile}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: iamOpenIDConnectProvider
    denied: The OpenIDConnectProvider never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/iam
    requests:
      - { action: iam:GetOpenIDConnectProvider, resource: "arn:{partition}:iam::{account}:oidc-provider/{iamOidcProvider}", resourceTags: derived }
      - { action: iam:CreateOpenIDConnectProvider, resource: "arn:{partition}:iam::{account}:oidc-provider/{iamOidcProvider}", feature: writes, tags: derived }
      - { action: iam:UntagOpenIDConnectProvider, resource: "arn:{partition}:iam::{account}:oidc-provider/{iamOidcProvider}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:TagOpenIDConnectProvider, resource: "arn:{partition}:iam::{account}:oidc-provider/{iamOidcProvider}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: iam:UpdateOpenIDConnectProviderThumbprint, resource: "arn:{partition}:iam::{account}:oidc-provider/{iamOidcProvider}", feature: writes, if: "OpenIDConnectProvider.iam.aws.*upbound.io:spec.forProvider.thumbprintList*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:DeleteOpenIDConnectProvider, resource: "arn:{partition}:iam::{account}:oidc-provider/{iamOidcProvider}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: iamRolePolicy
    denied: The RolePolicy never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/iam
    requests:
      - { action: iam:GetRolePolicy, resource: "arn:{partition}:iam::{account}:role/{iamRole}", resourceTags: derived }
      - { action: iam:PutRolePolicy, resource: "arn:{partition}:iam::{account}:role/{iamRole}", feature: writes }
      - { action: iam:DeleteRolePolicy, resource: "arn:{partition}:iam::{account}:role/{iamRole}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: iamServiceLinkedRole
    denied: The ServiceLinkedRole never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/iam
    requests:
      - { action: iam:GetRole, resource: "arn:{partition}:iam::{account}:role/{iamRole}", resourceTags: derived }
      - { action: iam:CreateServiceLinkedRole, resource: "arn:{partition}:iam::{account}:role/{iamRole}", feature: writes }
      - { action: [iam:UntagRole, iam:UpdateRole], resource: "arn:{partition}:iam::{account}:role/{iamRole}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:TagRole, resource: "arn:{partition}:iam::{account}:role/{iamRole}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: [iam:DeleteServiceLinkedRole, iam:GetServiceLinkedRoleDeletionStatus], resource: "arn:{partition}:iam::{account}:role/{iamRole}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: iamUser
    denied: The User never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/iam
    requests:
      - { action: iam:GetUser, resource: "arn:{partition}:iam::{account}:user/{iamUser}", resourceTags: derived }
      - { action: iam:CreateUser, resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, tags: derived }
      - { action: iam:UntagUser, resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: iam:TagUser, resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: iam:UpdateUser, resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, if: "User.iam.aws.*upbound.io:spec.forProvider.name*|path*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [iam:PutUserPermissionsBoundary, iam:DeleteUserPermissionsBoundary], resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, if: "User.iam.aws.*upbound.io:spec.forProvider.permissionsBoundary*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [iam:ListGroupsForUser, iam:DeleteUser], resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
      - { action: iam:RemoveUserFromGroup, resource: "arn:{partition}:iam::{account}:group/{iamGroup}", feature: writes, severity: warning, denied: It cannot be deleted. }
      - { action: [iam:ListAccessKeys, iam:DeleteAccessKey, iam:ListSSHPublicKeys, iam:DeleteSSHPublicKey, iam:DeactivateMFADevice, iam:ListMFADevices, iam:DeleteLoginProfile, iam:ListSigningCertificates, iam:DeleteSigningCertificate, iam:ListServiceSpecificCredentials, iam:DeleteServiceSpecificCredential], resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, if: "User.iam.aws.*upbound.io:spec.forProvider.forceDestroy*", resourceTags: derived, severity: warning, denied: It cannot be deleted. }
      - { action: iam:ListVirtualMFADevices, resource: "*", feature: writes, if: "User.iam.aws.*upbound.io:spec.forProvider.forceDestroy*", severity: warning, denied: It cannot be deleted. }
      - { action: iam:DeleteVirtualMFADevice, resource: "arn:{partition}:iam::{account}:mfa/{iamMfa}", feature: writes, if: "User.iam.aws.*upbound.io:spec.forProvider.forceDestroy*", severity: warning, denied: It cannot be deleted. }
  - feature: iamUserGroupMembership
    denied: The UserGroupMembership never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/iam
    requests:
      - { action: iam:ListGroupsForUser, resource: "arn:{partition}:iam::{account}:user/{iamUser}" }
      - { action: iam:AddUserToGroup, resource: "arn:{partition}:iam::{account}:group/{iamGroup}", feature: writes, unverified: true }
      - { action: iam:RemoveUserFromGroup, resource: "arn:{partition}:iam::{account}:group/{iamGroup}", feature: writes, if: "UserGroupMembership.iam.aws.*upbound.io:spec.forProvider.groups*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
  - feature: iamUserPolicyAttachment
    denied: The UserPolicyAttachment never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/iam
    requests:
      - { action: iam:ListAttachedUserPolicies, resource: "arn:{partition}:iam::{account}:user/{iamUser}", resourceTags: derived }
      - { action: iam:AttachUserPolicy, resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes }
      - { action: iam:DetachUserPolicy, resource: "arn:{partition}:iam::{account}:user/{iamUser}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: kafkaCluster
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Cluster never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/kafka
    requests:
      - { action: kafka:DescribeCluster, resource: "arn:{partition}:kafka:{resourceRegion}:{account}:cluster/{kafkaCluster}", resourceTags: derived }
      - { action: kafka:GetBootstrapBrokers, resource: "*" }
      - { action: kafka:CreateCluster, resource: "arn:{partition}:kafka:{resourceRegion}:{account}:cluster/{kafkaCluster}", feature: writes, tags: derived }
      - { action: kafka:DescribeClusterV2, resource: "arn:{partition}:kafka:{resourceRegion}:{account}:cluster/{kafkaCluster}", feature: writes, resourceTags: derived }
      - { action: kafka:UpdateConnectivity, resource: "arn:{partition}:kafka:{resourceRegion}:{account}:cluster/{kafkaCluster}", feature: writes, resourceTags: derived, unverified: true }
      - { action: kafka:DescribeClusterOperation, resource: "*", feature: writes, unverified: true }
      - { action: [kafka:UpdateBrokerType, kafka:UpdateBrokerStorage], resource: "arn:{partition}:kafka:{resourceRegion}:{account}:cluster/{kafkaCluster}", feature: writes, if: "Cluster.kafka.aws.*upbound.io:spec.forProvider.brokerNodeGroupInfo*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kafka:UpdateBrokerCount, resource: "arn:{partition}:kafka:{resourceRegion}:{account}:cluster/{kafkaCluster}", feature: writes, if: "Cluster.kafka.aws.*upbound.io:spec.forProvider.numberOfBrokerNodes*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kafka:UpdateMonitoring, resource: "arn:{partition}:kafka:{resourceRegion}:{account}:cluster/{kafkaCluster}", feature: writes, if: "Cluster.kafka.aws.*upbound.io:spec.forProvider.enhancedMonitoring*|loggingInfo*|openMonitoring*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [kafka:UpdateClusterConfiguration, kafka:UntagResource], resource: "arn:{partition}:kafka:{resourceRegion}:{account}:cluster/{kafkaCluster}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kafka:UpdateClusterConfiguration, resource: "arn:{partition}:kafka:{resourceRegion}:{account}:configuration/{kafkaConfiguration}", feature: writes, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kafka:UpdateClusterKafkaVersion, resource: "arn:{partition}:kafka:{resourceRegion}:{account}:cluster/{kafkaCluster}", feature: writes, if: "Cluster.kafka.aws.*upbound.io:spec.forProvider.kafkaVersion*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kafka:UpdateSecurity, resource: "arn:{partition}:kafka:{resourceRegion}:{account}:cluster/{kafkaCluster}", feature: writes, if: "Cluster.kafka.aws.*upbound.io:spec.forProvider.clientAuthentication*|encryptionInfo*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kafka:TagResource, resource: "arn:{partition}:kafka:{resourceRegion}:{account}:cluster/{kafkaCluster}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kafka:DeleteCluster, resource: "arn:{partition}:kafka:{resourceRegion}:{account}:cluster/{kafkaCluster}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: kafkaConfiguration
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Configuration never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/kafka
    requests:
      - { action: [kafka:DescribeConfiguration, kafka:DescribeConfigurationRevision], resource: "arn:{partition}:kafka:{resourceRegion}:{account}:configuration/{kafkaConfiguration}", resourceTags: derived }
      - { action: kafka:CreateConfiguration, resource: "arn:{partition}:kafka:{resourceRegion}:{account}:configuration/{kafkaConfiguration}", feature: writes }
      - { action: kafka:UpdateConfiguration, resource: "arn:{partition}:kafka:{resourceRegion}:{account}:configuration/{kafkaConfiguration}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kafka:DeleteConfiguration, resource: "arn:{partition}:kafka:{resourceRegion}:{account}:configuration/{kafkaConfiguration}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: kinesisStream
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Stream never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/kinesis
    requests:
      - { action: kinesis:DescribeStreamSummary, resource: "arn:{partition}:kinesis:{resourceRegion}:{account}:stream/{kinesisStream}", resourceTags: derived }
      - { action: kinesis:ListTagsForStream, resource: "arn:{partition}:kinesis:{resourceRegion}:{account}:stream/{kinesisStream}", resourceTags: derived, unverified: true }
      - { action: kinesis:CreateStream, resource: "arn:{partition}:kinesis:{resourceRegion}:{account}:stream/{kinesisStream}", feature: writes, tags: derived }
      - { action: kinesis:IncreaseStreamRetentionPeriod, resource: "arn:{partition}:kinesis:{resourceRegion}:{account}:stream/{kinesisStream}", feature: writes, if: "Stream.kinesis.aws.*upbound.io:spec.forProvider.retentionPeriod*", resourceTags: derived, unverified: true }
      - { action: kinesis:EnableEnhancedMonitoring, resource: "*", feature: writes, if: "Stream.kinesis.aws.*upbound.io:spec.forProvider.shardLevelMetrics*", unverified: true }
      - { action: kinesis:StartStreamEncryption, resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kinesisKey}", feature: writes, if: "Stream.kinesis.aws.*upbound.io:spec.forProvider.encryptionType*|kmsKeyId*", unverified: true }
      - { action: kinesis:StartStreamEncryption, resource: "arn:{partition}:kinesis:{resourceRegion}:{account}:stream/{kinesisStream}", feature: writes, if: "Stream.kinesis.aws.*upbound.io:spec.forProvider.encryptionType*|kmsKeyId*", resourceTags: derived, unverified: true }
      - { action: kinesis:RemoveTagsFromStream, resource: "arn:{partition}:kinesis:{resourceRegion}:{account}:stream/{kinesisStream}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kinesis:AddTagsToStream, resource: "arn:{partition}:kinesis:{resourceRegion}:{account}:stream/{kinesisStream}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: kinesis:UpdateStreamMode, resource: "*", feature: writes, if: "Stream.kinesis.aws.*upbound.io:spec.forProvider.streamModeDetails*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: kinesis:UpdateShardCount, resource: "*", feature: writes, if: "Stream.kinesis.aws.*upbound.io:spec.forProvider.shardCount*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: kinesis:DecreaseStreamRetentionPeriod, resource: "arn:{partition}:kinesis:{resourceRegion}:{account}:stream/{kinesisStream}", feature: writes, if: "Stream.kinesis.aws.*upbound.io:spec.forProvider.retentionPeriod*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kinesis:DisableEnhancedMonitoring, resource: "*", feature: writes, if: "Stream.kinesis.aws.*upbound.io:spec.forProvider.shardLevelMetrics*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: kinesis:StopStreamEncryption, resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kinesisKey}", feature: writes, if: "Stream.kinesis.aws.*upbound.io:spec.forProvider.encryptionType*|kmsKeyId*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: kinesis:StopStreamEncryption, resource: "arn:{partition}:kinesis:{resourceRegion}:{account}:stream/{kinesisStream}", feature: writes, if: "Stream.kinesis.aws.*upbound.io:spec.forProvider.encryptionType*|kmsKeyId*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kinesis:DeleteStream, resource: "arn:{partition}:kinesis:{resourceRegion}:{account}:stream/{kinesisStream}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: kmsAlias
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Alias never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/kms
    requests:
      - { action: kms:ListAliases, resource: "*" }
      - { action: kms:CreateAlias, resource: "arn:{partition}:kms:{resourceRegion}:{account}:alias/{kmsAlias}", feature: writes }
      - { action: kms:CreateAlias, resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", feature: writes }
      - { action: kms:UpdateAlias, resource: "arn:{partition}:kms:{resourceRegion}:{account}:alias/{kmsAlias}", feature: writes, if: "Alias.kms.aws.*upbound.io:spec.forProvider.targetKeyId*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kms:UpdateAlias, resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", feature: writes, if: "Alias.kms.aws.*upbound.io:spec.forProvider.targetKeyId*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: kms:DeleteAlias, resource: "arn:{partition}:kms:{resourceRegion}:{account}:alias/{kmsAlias}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
      - { action: kms:DeleteAlias, resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", feature: writes, severity: warning, denied: It cannot be deleted. }
  - feature: kmsGrant
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Grant never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/kms
    requests:
      - { action: kms:ListGrants, resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", resourceTags: derived }
      - { action: kms:CreateGrant, resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", feature: writes }
      - { action: kms:RetireGrant, resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", feature: writes, if: "Grant.kms.aws.*upbound.io:spec.forProvider.retireOnDelete*", resourceTags: derived, severity: warning, denied: It cannot be deleted. }
      - { action: kms:RevokeGrant, resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: kmsKey
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Key never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/kms
    requests:
      - { action: [kms:DescribeKey, kms:GetKeyPolicy], resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", resourceTags: derived }
      - { action: [kms:GetKeyRotationStatus, kms:ListResourceTags], resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", resourceTags: derived, unverified: true }
      - { action: kms:CreateKey, resource: "*", feature: writes, tags: derived }
      - { action: [kms:EnableKeyRotation, kms:DisableKeyRotation], resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", feature: writes, if: "Key.kms.aws.*upbound.io:spec.forProvider.enableKeyRotation*", resourceTags: derived, unverified: true }
      - { action: [kms:EnableKey, kms:DisableKey], resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", feature: writes, if: "Key.kms.aws.*upbound.io:spec.forProvider.isEnabled*", resourceTags: derived, unverified: true }
      - { action: kms:UpdateKeyDescription, resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", feature: writes, if: "Key.kms.aws.*upbound.io:spec.forProvider.description*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kms:PutKeyPolicy, resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", feature: writes, if: "Key.kms.aws.*upbound.io:spec.forProvider.policy*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kms:UntagResource, resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kms:TagResource, resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: kms:ScheduleKeyDeletion, resource: "arn:{partition}:kms:{resourceRegion}:{account}:key/{kmsKey}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: lambdaAlias
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Alias never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/lambda
    requests:
      - { action: lambda:GetAlias, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", resourceTags: derived }
      - { action: lambda:CreateAlias, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes }
      - { action: lambda:UpdateAlias, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:DeleteAlias, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: lambdaEventSourceMapping
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The EventSourceMapping never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/lambda
    requests:
      - { action: lambda:GetEventSourceMapping, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:event-source-mapping:{lambdaEventSourceMapping}", resourceTags: derived }
      - { action: lambda:CreateEventSourceMapping, resource: "*", feature: writes, tags: derived }
      - { action: lambda:UpdateEventSourceMapping, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:event-source-mapping:{lambdaEventSourceMapping}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:DeleteEventSourceMapping, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:event-source-mapping:{lambdaEventSourceMapping}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: lambdaFunction
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Function never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/lambda
    requests:
      - { action: lambda:GetFunction, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", resourceTags: derived }
      - { action: [lambda:ListVersionsByFunction, lambda:GetFunctionCodeSigningConfig], resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", resourceTags: derived, unverified: true }
      - { action: lambda:CreateFunction, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes, tags: derived }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Function.lambda.aws.*upbound.io:spec.forProvider.role*", impliedBy: lambda:CreateFunction, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: lambda:PutFunctionConcurrency, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes, if: "Function.lambda.aws.*upbound.io:spec.forProvider.reservedConcurrentExecutions*", resourceTags: derived, unverified: true }
      - { action: lambda:PutFunctionCodeSigningConfig, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:code-signing-config:{lambdaCodeSigningConfig}", feature: writes, if: "Function.lambda.aws.*upbound.io:spec.forProvider.codeSigningConfigArn*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: [lambda:PutFunctionCodeSigningConfig, lambda:DeleteFunctionCodeSigningConfig], resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes, if: "Function.lambda.aws.*upbound.io:spec.forProvider.codeSigningConfigArn*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [lambda:UpdateFunctionConfiguration, lambda:UpdateFunctionCode, lambda:UntagResource], resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:DeleteFunctionConcurrency, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes, if: "Function.lambda.aws.*upbound.io:spec.forProvider.reservedConcurrentExecutions*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:PublishVersion, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes, if: "Function.lambda.aws.*upbound.io:spec.forProvider.publish*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:TagResource, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:DeleteFunction, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: lambdaFunctionURL
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The FunctionURL never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/lambda
    requests:
      - { action: lambda:GetFunctionUrlConfig, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", resourceTags: derived }
      - { action: lambda:CreateFunctionUrlConfig, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes }
      - { action: lambda:AddPermission, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes, if: "FunctionURL.lambda.aws.*upbound.io:spec.forProvider.authorizationType*", resourceTags: derived, unverified: true }
      - { action: lambda:UpdateFunctionUrlConfig, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:DeleteFunctionUrlConfig, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: lambdaLayerVersion
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The LayerVersion never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/lambda
    requests:
      - { action: lambda:GetLayerVersion, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:layer:{lambdaLayer}", resourceTags: derived }
      - { action: lambda:PublishLayerVersion, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:layer:{lambdaLayer}", feature: writes }
      - { action: lambda:DeleteLayerVersion, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:layer:{lambdaLayer}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: lambdaPermission
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Permission never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/lambda
    requests:
      - { action: lambda:GetPolicy, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", resourceTags: derived }
      - { action: lambda:AddPermission, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes }
      - { action: lambda:RemovePermission, resource: "arn:{partition}:lambda:{resourceRegion}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: opensearchDomain
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Domain never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/opensearch
    requests:
      - { action: [es:DescribeDomain, es:DescribeDomainConfig], resource: "arn:{partition}:es:{resourceRegion}:{account}:domain/{esDomain}", resourceTags: derived }
      - { action: es:ListTags, resource: "arn:{partition}:es:{resourceRegion}:{account}:domain/{esDomain}", resourceTags: derived, unverified: true }
      - { action: es:CreateDomain, resource: "arn:{partition}:es:{resourceRegion}:{account}:domain/{esDomain}", feature: writes, tags: derived }
      - { action: [es:UpdateDomainConfig, es:RemoveTags], resource: "arn:{partition}:es:{resourceRegion}:{account}:domain/{esDomain}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [es:UpgradeDomain, es:GetUpgradeStatus], resource: "arn:{partition}:es:{resourceRegion}:{account}:domain/{esDomain}", feature: writes, if: "Domain.opensearch.aws.*upbound.io:spec.forProvider.engineVersion*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: es:AddTags, resource: "arn:{partition}:es:{resourceRegion}:{account}:domain/{esDomain}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: es:DeleteDomain, resource: "arn:{partition}:es:{resourceRegion}:{account}:domain/{esDomain}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: rdsCluster
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Cluster never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/rds
    requests:
      - { action: rds:DescribeDBClusters, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster:{rdsCluster}", resourceTags: derived }
      - { action: rds:DescribeGlobalClusters, resource: "arn:{partition}:rds::{account}:global-cluster:{rdsGlobalCluster}", unverified: true }
      - { action: rds:RestoreDBClusterFromSnapshot, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster:{rdsCluster}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.snapshotIdentifier*", tags: derived, unverified: true }
      - { action: rds:RestoreDBClusterFromSnapshot, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster-pg:{rdsClusterPg}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.snapshotIdentifier*", tags: derived, unverified: true }
      - { action: rds:RestoreDBClusterFromSnapshot, resource: "arn:{partition}:rds:{resourceRegion}:{account}:og:{rdsOg}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.snapshotIdentifier*", tags: derived, unverified: true }
      - { action: rds:RestoreDBClusterFromSnapshot, resource: "arn:{partition}:rds:{resourceRegion}:{account}:subgrp:{rdsSubgrp}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.snapshotIdentifier*", tags: derived, unverified: true }
      - { action: rds:RestoreDBClusterFromS3, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster:{rdsCluster}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.s3Import*", tags: derived, resourceTags: derived, unverified: true }
      - { action: rds:RestoreDBClusterFromS3, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster-pg:{rdsClusterPg}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.s3Import*", tags: derived, unverified: true }
      - { action: rds:RestoreDBClusterFromS3, resource: "arn:{partition}:rds:{resourceRegion}:{account}:og:{rdsOg}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.s3Import*", tags: derived, unverified: true }
      - { action: rds:RestoreDBClusterFromS3, resource: "arn:{partition}:rds:{resourceRegion}:{account}:subgrp:{rdsSubgrp}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.s3Import*", tags: derived, unverified: true }
      - { action: rds:RestoreDBClusterToPointInTime, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster:{rdsCluster}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.restoreToPointInTime*", tags: derived, resourceTags: derived, unverified: true }
      - { action: rds:RestoreDBClusterToPointInTime, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster-pg:{rdsClusterPg}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.restoreToPointInTime*", tags: derived, unverified: true }
      - { action: rds:RestoreDBClusterToPointInTime, resource: "arn:{partition}:rds:{resourceRegion}:{account}:og:{rdsOg}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.restoreToPointInTime*", tags: derived, unverified: true }
      - { action: rds:RestoreDBClusterToPointInTime, resource: "arn:{partition}:rds:{resourceRegion}:{account}:subgrp:{rdsSubgrp}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.restoreToPointInTime*", tags: derived, unverified: true }
      - { action: rds:CreateDBCluster, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster:{rdsCluster}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: rds:CreateDBCluster, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster-pg:{rdsClusterPg}", feature: writes, tags: derived, unverified: true }
      - { action: rds:CreateDBCluster, resource: "arn:{partition}:rds:{resourceRegion}:{account}:og:{rdsOg}", feature: writes, tags: derived, unverified: true }
      - { action: rds:CreateDBCluster, resource: "arn:{partition}:rds:{resourceRegion}:{account}:subgrp:{rdsSubgrp}", feature: writes, tags: derived, unverified: true }
      - { action: rds:AddRoleToDBCluster, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster:{rdsCluster}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.iamRoles*", resourceTags: derived, unverified: true }
      - { action: rds:ModifyDBCluster, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster:{rdsCluster}", feature: writes, resourceTags: derived, unverified: true }
      - { action: rds:RemoveFromGlobalCluster, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster:{rdsCluster}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.globalClusterIdentifier*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:RemoveFromGlobalCluster, resource: "arn:{partition}:rds::{account}:global-cluster:{rdsGlobalCluster}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.globalClusterIdentifier*", severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:RemoveRoleFromDBCluster, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster:{rdsCluster}", feature: writes, if: "Cluster.rds.aws.*upbound.io:spec.forProvider.iamRoles*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster:{rdsCluster}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBCluster, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster:{rdsCluster}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
      - { action: rds:DeleteDBCluster, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster-snapshot:{rdsClusterSnapshot}", feature: writes, severity: warning, denied: It cannot be deleted. }
  - feature: rdsClusterInstance
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The ClusterInstance never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/rds
    requests:
      - { action: rds:DescribeDBInstances, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", resourceTags: derived }
      - { action: rds:DescribeDBClusters, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster:{rdsCluster}" }
      - { action: rds:CreateDBInstance, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes, tags: derived }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "ClusterInstance.rds.aws.*upbound.io:spec.forProvider.monitoringRoleArn*", impliedBy: rds:CreateDBInstance, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: rds:ModifyDBInstance, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:RebootDBInstance, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes, if: "ClusterInstance.rds.aws.*upbound.io:spec.forProvider.caCertIdentifier*", resourceTags: derived, unverified: true }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBInstance, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: rdsClusterParameterGroup
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The ClusterParameterGroup never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/rds
    requests:
      - { action: [rds:DescribeDBClusterParameterGroups, rds:DescribeDBClusterParameters], resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster-pg:{rdsClusterPg}", resourceTags: derived }
      - { action: rds:ListTagsForResource, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster-pg:{rdsClusterPg}", resourceTags: derived, unverified: true }
      - { action: rds:CreateDBClusterParameterGroup, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster-pg:{rdsClusterPg}", feature: writes, tags: derived }
      - { action: [rds:ModifyDBClusterParameterGroup, rds:ResetDBClusterParameterGroup], resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster-pg:{rdsClusterPg}", feature: writes, if: "ClusterParameterGroup.rds.aws.*upbound.io:spec.forProvider.parameter*", resourceTags: derived, unverified: true }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster-pg:{rdsClusterPg}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBClusterParameterGroup, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster-pg:{rdsClusterPg}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: rdsInstance
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Instance never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/rds
    requests:
      - { action: rds:DescribeDBInstances, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.monitoringRoleArn*", impliedBy: rds:DescribeDBInstances, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: rds:CreateDBInstanceReadReplica, resource: "arn:{partition}:rds:{resourceRegion}:{account}:cluster:{rdsCluster}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.replicateSourceDb*", tags: derived, unverified: true }
      - { action: rds:CreateDBInstanceReadReplica, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.replicateSourceDb*", tags: derived, resourceTags: derived, unverified: true }
      - { action: rds:CreateDBInstanceReadReplica, resource: "arn:{partition}:rds:{resourceRegion}:{account}:og:{rdsOg}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.replicateSourceDb*", tags: derived, unverified: true }
      - { action: rds:CreateDBInstanceReadReplica, resource: "arn:{partition}:rds:{resourceRegion}:{account}:pg:{rdsPg}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.replicateSourceDb*", tags: derived, unverified: true }
      - { action: rds:CreateDBInstanceReadReplica, resource: "arn:{partition}:rds:{resourceRegion}:{account}:subgrp:{rdsSubgrp}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.replicateSourceDb*", tags: derived, unverified: true }
      - { action: rds:RestoreDBInstanceFromS3, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.s3Import*", tags: derived, resourceTags: derived, unverified: true }
      - { action: rds:RestoreDBInstanceFromS3, resource: "arn:{partition}:rds:{resourceRegion}:{account}:og:{rdsOg}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.s3Import*", tags: derived, unverified: true }
      - { action: rds:RestoreDBInstanceFromS3, resource: "arn:{partition}:rds:{resourceRegion}:{account}:pg:{rdsPg}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.s3Import*", tags: derived, unverified: true }
      - { action: rds:RestoreDBInstanceFromS3, resource: "arn:{partition}:rds:{resourceRegion}:{account}:subgrp:{rdsSubgrp}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.s3Import*", tags: derived, unverified: true }
      - { action: rds:RestoreDBInstanceFromDBSnapshot, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.snapshotIdentifier*", tags: derived, resourceTags: derived, unverified: true }
      - { action: rds:RestoreDBInstanceFromDBSnapshot, resource: "arn:{partition}:rds:{resourceRegion}:{account}:og:{rdsOg}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.snapshotIdentifier*", tags: derived, unverified: true }
      - { action: rds:RestoreDBInstanceFromDBSnapshot, resource: "arn:{partition}:rds:{resourceRegion}:{account}:pg:{rdsPg}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.snapshotIdentifier*", tags: derived, unverified: true }
      - { action: rds:RestoreDBInstanceFromDBSnapshot, resource: "arn:{partition}:rds:{resourceRegion}:{account}:subgrp:{rdsSubgrp}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.snapshotIdentifier*", tags: derived, unverified: true }
      - { action: rds:RestoreDBInstanceToPointInTime, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.restoreToPointInTime*", tags: derived, resourceTags: derived, unverified: true }
      - { action: rds:RestoreDBInstanceToPointInTime, resource: "arn:{partition}:rds:{resourceRegion}:{account}:og:{rdsOg}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.restoreToPointInTime*", tags: derived, unverified: true }
      - { action: rds:RestoreDBInstanceToPointInTime, resource: "arn:{partition}:rds:{resourceRegion}:{account}:pg:{rdsPg}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.restoreToPointInTime*", tags: derived, unverified: true }
      - { action: rds:RestoreDBInstanceToPointInTime, resource: "arn:{partition}:rds:{resourceRegion}:{account}:subgrp:{rdsSubgrp}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.restoreToPointInTime*", tags: derived, unverified: true }
      - { action: rds:CreateDBInstance, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: [rds:ModifyDBInstance, rds:RebootDBInstance], resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes, resourceTags: derived, unverified: true }
      - { action: rds:PromoteReadReplica, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes, if: "Instance.rds.aws.*upbound.io:spec.forProvider.replicateSourceDb*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:CreateBlueGreenDeployment, resource: "arn:{partition}:rds:{resourceRegion}:{account}:deployment:{rdsDeployment}", feature: writes, tags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [rds:DeleteBlueGreenDeployment, rds:DescribeBlueGreenDeployments, rds:SwitchoverBlueGreenDeployment], resource: "arn:{partition}:rds:{resourceRegion}:{account}:deployment:{rdsDeployment}", feature: writes, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBInstance, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{resourceRegion}:{account}:db:{rdsDb}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
  - feature: rdsOptionGroup
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The OptionGroup never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/rds
    requests:
      - { action: rds:DescribeOptionGroups, resource: "arn:{partition}:rds:{resourceRegion}:{account}:og:{rdsOg}", resourceTags: derived }
      - { action: rds:ListTagsForResource, resource: "arn:{partition}:rds:{resourceRegion}:{account}:og:{rdsOg}", resourceTags: derived, unverified: true }
      - { action: rds:CreateOptionGroup, resource: "arn:{partition}:rds:{resourceRegion}:{account}:og:{rdsOg}", feature: writes, tags: derived }
      - { action: rds:ModifyOptionGroup, resource: "arn:{partition}:rds:{resourceRegion}:{account}:og:{rdsOg}", feature: writes, if: "OptionGroup.rds.aws.*upbound.io:spec.forProvider.option*", resourceTags: derived, unverified: true }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{resourceRegion}:{account}:og:{rdsOg}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteOptionGroup, resource: "arn:{partition}:rds:{resourceRegion}:{account}:og:{rdsOg}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: rdsParameterGroup
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The ParameterGroup never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/rds
    requests:
      - { action: [rds:DescribeDBParameterGroups, rds:DescribeDBParameters], resource: "arn:{partition}:rds:{resourceRegion}:{account}:pg:{rdsPg}", resourceTags: derived }
      - { action: rds:ListTagsForResource, resource: "arn:{partition}:rds:{resourceRegion}:{account}:pg:{rdsPg}", resourceTags: derived, unverified: true }
      - { action: rds:CreateDBParameterGroup, resource: "arn:{partition}:rds:{resourceRegion}:{account}:pg:{rdsPg}", feature: writes, tags: derived }
      - { action: [rds:ModifyDBParameterGroup, rds:ResetDBParameterGroup], resource: "arn:{partition}:rds:{resourceRegion}:{account}:pg:{rdsPg}", feature: writes, if: "ParameterGroup.rds.aws.*upbound.io:spec.forProvider.parameter*", resourceTags: derived, unverified: true }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{resourceRegion}:{account}:pg:{rdsPg}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBParameterGroup, resource: "arn:{partition}:rds:{resourceRegion}:{account}:pg:{rdsPg}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: rdsProxy
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Proxy never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/rds
    requests:
      - { action: rds:DescribeDBProxies, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db-proxy:{rdsDbProxy}", resourceTags: derived }
      - { action: rds:ListTagsForResource, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db-proxy:{rdsDbProxy}", resourceTags: derived, unverified: true }
      - { action: rds:CreateDBProxy, resource: "*", feature: writes, tags: derived }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Proxy.rds.aws.*upbound.io:spec.forProvider.roleArn*", impliedBy: rds:CreateDBProxy, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: rds:ModifyDBProxy, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db-proxy:{rdsDbProxy}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{resourceRegion}:{account}:db-proxy:{rdsDbProxy}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBProxy, resource: "arn:{partition}:rds:{resourceRegion}:{account}:db-proxy:{rdsDbProxy}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: rdsSubnetGroup
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The SubnetGroup never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/rds
    requests:
      - { action: rds:DescribeDBSubnetGroups, resource: "arn:{partition}:rds:{resourceRegion}:{account}:subgrp:{rdsSubgrp}", resourceTags: derived }
      - { action: rds:ListTagsForResource, resource: "arn:{partition}:rds:{resourceRegion}:{account}:subgrp:{rdsSubgrp}", resourceTags: derived, unverified: true }
      - { action: rds:CreateDBSubnetGroup, resource: "arn:{partition}:rds:{resourceRegion}:{account}:subgrp:{rdsSubgrp}", feature: writes, tags: derived }
      - { action: rds:ModifyDBSubnetGroup, resource: "arn:{partition}:rds:{resourceRegion}:{account}:subgrp:{rdsSubgrp}", feature: writes, if: "SubnetGroup.rds.aws.*upbound.io:spec.forProvider.description*|subnetIds*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [rds:RemoveTagsFromResource, rds:AddTagsToResource], resource: "arn:{partition}:rds:{resourceRegion}:{account}:subgrp:{rdsSubgrp}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: rds:DeleteDBSubnetGroup, resource: "arn:{partition}:rds:{resourceRegion}:{account}:subgrp:{rdsSubgrp}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: route53HealthCheck
    denied: The HealthCheck never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/route53
    requests:
      - { action: route53:GetHealthCheck, resource: "arn:{partition}:route53:::healthcheck/{route53Healthcheck}", resourceTags: derived }
      - { action: route53:ListTagsForResource, resource: "arn:{partition}:route53:::healthcheck/{route53Healthcheck}", resourceTags: derived, unverified: true }
      - { action: route53:CreateHealthCheck, resource: "*", feature: writes }
      - { action: route53:ChangeTagsForResource, resource: "arn:{partition}:route53:::healthcheck/{route53Healthcheck}", feature: writes, resourceTags: derived, unverified: true }
      - { action: route53:UpdateHealthCheck, resource: "arn:{partition}:route53:::healthcheck/{route53Healthcheck}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: route53:DeleteHealthCheck, resource: "arn:{partition}:route53:::healthcheck/{route53Healthcheck}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: route53Record
    denied: The Record never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/route53
    requests:
      - { action: [route53:GetHostedZone, route53:ListResourceRecordSets], resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", resourceTags: derived }
      - { action: route53:ChangeResourceRecordSets, resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", feature: writes }
      - { action: route53:GetChange, resource: "arn:{partition}:route53:::change/{route53Change}", feature: writes }
  - feature: route53Zone
    denied: The Zone never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/route53
    requests:
      - { action: route53:GetHostedZone, resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", resourceTags: derived }
      - { action: [route53:ListResourceRecordSets, route53:ListTagsForResource], resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", resourceTags: derived, unverified: true }
      - { action: route53:CreateHostedZone, resource: "*", feature: writes }
      - { action: route53:GetChange, resource: "arn:{partition}:route53:::change/{route53Change}", feature: writes, unverified: true }
      - { action: [route53:ChangeTagsForResource, route53:AssociateVPCWithHostedZone], resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", feature: writes, resourceTags: derived, unverified: true }
      - { action: route53:UpdateHostedZoneComment, resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", feature: writes, if: "Zone.route53.aws.*upbound.io:spec.forProvider.comment*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: route53:DisassociateVPCFromHostedZone, resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", feature: writes, if: "Zone.route53.aws.*upbound.io:spec.forProvider.vpc*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [route53:ChangeResourceRecordSets, route53:GetDNSSEC, route53:DisableHostedZoneDNSSEC], resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", feature: writes, if: "Zone.route53.aws.*upbound.io:spec.forProvider.forceDestroy*", resourceTags: derived, severity: warning, denied: It cannot be deleted. }
      - { action: route53:DeleteHostedZone, resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: route53ZoneAssociation
    denied: The ZoneAssociation never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/route53
    requests:
      - { action: route53:ListHostedZonesByVPC, resource: "*" }
      - { action: route53:AssociateVPCWithHostedZone, resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", feature: writes }
      - { action: route53:GetChange, resource: "arn:{partition}:route53:::change/{route53Change}", feature: writes, unverified: true }
      - { action: route53:DisassociateVPCFromHostedZone, resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: s3BucketACL
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The BucketACL never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/s3
    requests:
      - { action: s3:GetBucketAcl, resource: "arn:{partition}:s3:::{s3Bucket}", resourceTags: derived }
      - { action: s3:PutBucketAcl, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes }
  - feature: s3BucketCorsConfiguration
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The BucketCorsConfiguration never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/s3
    requests:
      - { action: s3:GetBucketCORS, resource: "arn:{partition}:s3:::{s3Bucket}", resourceTags: derived }
      - { action: s3:PutBucketCORS, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes }
  - feature: s3BucketLifecycleConfiguration
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The BucketLifecycleConfiguration never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/s3
    requests:
      - { action: s3:GetLifecycleConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", resourceTags: derived }
      - { action: s3:PutLifecycleConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes }
  - feature: s3BucketLogging
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The BucketLogging never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/s3
    requests:
      - { action: s3:GetBucketLogging, resource: "arn:{partition}:s3:::{s3Bucket}", resourceTags: derived }
      - { action: s3:PutBucketLogging, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes }
  - feature: s3BucketNotification
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The BucketNotification never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/s3
    requests:
      - { action: s3:GetBucketNotification, resource: "arn:{partition}:s3:::{s3Bucket}", resourceTags: derived }
      - { action: s3:PutBucketNotification, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes }
  - feature: s3BucketOwnershipControls
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The BucketOwnershipControls never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/s3
    requests:
      - { action: s3:GetBucketOwnershipControls, resource: "arn:{partition}:s3:::{s3Bucket}", resourceTags: derived }
      - { action: s3:PutBucketOwnershipControls, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes }
  - feature: s3BucketPolicy
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The BucketPolicy never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/s3
    requests:
      - { action: s3:GetBucketPolicy, resource: "arn:{partition}:s3:::{s3Bucket}", resourceTags: derived }
      - { action: s3:PutBucketPolicy, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes }
      - { action: s3:DeleteBucketPolicy, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: s3BucketPublicAccessBlock
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The BucketPublicAccessBlock never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/s3
    requests:
      - { action: s3:GetBucketPublicAccessBlock, resource: "arn:{partition}:s3:::{s3Bucket}", resourceTags: derived }
      - { action: s3:PutBucketPublicAccessBlock, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes }
  - feature: s3BucketReplicationConfiguration
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The BucketReplicationConfiguration never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/s3
    requests:
      - { action: s3:GetReplicationConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", resourceTags: derived }
      - { action: s3:PutReplicationConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "BucketReplicationConfiguration.s3.aws.*upbound.io:spec.forProvider.role*", impliedBy: s3:PutReplicationConfiguration, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
  - feature: s3BucketServerSideEncryptionConfiguration
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The BucketServerSideEncryptionConfiguration never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/s3
    requests:
      - { action: s3:GetEncryptionConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", resourceTags: derived }
      - { action: s3:PutEncryptionConfiguration, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes }
  - feature: s3BucketVersioning
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The BucketVersioning never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/s3
    requests:
      - { action: s3:GetBucketVersioning, resource: "arn:{partition}:s3:::{s3Bucket}" }
      - { action: s3:PutBucketVersioning, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, severity: warning, denied: A change to it does not reach AWS. }
  - feature: s3BucketWebsiteConfiguration
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The BucketWebsiteConfiguration never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/s3
    requests:
      - { action: [s3:GetBucketWebsite, s3:GetBucketLocation], resource: "arn:{partition}:s3:::{s3Bucket}", resourceTags: derived }
      - { action: s3:PutBucketWebsite, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes }
      - { action: s3:DeleteBucketWebsite, resource: "arn:{partition}:s3:::{s3Bucket}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: secretsmanagerSecret
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Secret never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/secretsmanager
    requests:
      - { action: [secretsmanager:DescribeSecret, secretsmanager:GetResourcePolicy], resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", resourceTags: derived }
      - { action: secretsmanager:CreateSecret, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", feature: writes, tags: derived }
      - { action: secretsmanager:PutResourcePolicy, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", feature: writes, if: "Secret.secretsmanager.aws.*upbound.io:spec.forProvider.policy*", resourceTags: derived, unverified: true }
      - { action: [secretsmanager:RemoveRegionsFromReplication, secretsmanager:ReplicateSecretToRegions], resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", feature: writes, if: "Secret.secretsmanager.aws.*upbound.io:spec.forProvider.replica*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: secretsmanager:UpdateSecret, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", feature: writes, if: "Secret.secretsmanager.aws.*upbound.io:spec.forProvider.description*|kmsKeyId*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: secretsmanager:DeleteResourcePolicy, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", feature: writes, if: "Secret.secretsmanager.aws.*upbound.io:spec.forProvider.policy*", resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: secretsmanager:UntagResource, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: secretsmanager:TagResource, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: secretsmanager:DeleteSecret, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: secretsmanagerSecretPolicy
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The SecretPolicy never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/secretsmanager
    requests:
      - { action: secretsmanager:GetResourcePolicy, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", resourceTags: derived }
      - { action: secretsmanager:PutResourcePolicy, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", feature: writes }
      - { action: secretsmanager:DeleteResourcePolicy, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: secretsmanagerSecretRotation
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The SecretRotation never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/secretsmanager
    requests:
      - { action: secretsmanager:DescribeSecret, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", resourceTags: derived }
      - { action: secretsmanager:RotateSecret, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", feature: writes }
      - { action: secretsmanager:CancelRotateSecret, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: secretsmanagerSecretVersion
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The SecretVersion never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/secretsmanager
    requests:
      - { action: secretsmanager:GetSecretValue, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", resourceTags: derived }
      - { action: secretsmanager:PutSecretValue, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", feature: writes }
      - { action: secretsmanager:UpdateSecretVersionStage, resource: "arn:{partition}:secretsmanager:{resourceRegion}:{account}:secret:{secretsmanagerSecret}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
  - feature: sfnStateMachine
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The StateMachine never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/sfn
    requests:
      - { action: [states:DescribeStateMachine, states:ListStateMachineVersions], resource: "arn:{partition}:states:{resourceRegion}:{account}:stateMachine:{statesStateMachine}", resourceTags: derived }
      - { action: states:ListTagsForResource, resource: "arn:{partition}:states:{resourceRegion}:{account}:stateMachine:{statesStateMachine}", resourceTags: derived, unverified: true }
      - { action: states:CreateStateMachine, resource: "arn:{partition}:states:{resourceRegion}:{account}:stateMachine:{statesStateMachine}", feature: writes, tags: derived }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "StateMachine.sfn.aws.*upbound.io:spec.forProvider.roleArn*", impliedBy: states:CreateStateMachine, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: [states:UpdateStateMachine, states:TagResource], resource: "arn:{partition}:states:{resourceRegion}:{account}:stateMachine:{statesStateMachine}", feature: writes, tags: derived, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: states:UntagResource, resource: "arn:{partition}:states:{resourceRegion}:{account}:stateMachine:{statesStateMachine}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: states:DeleteStateMachine, resource: "arn:{partition}:states:{resourceRegion}:{account}:stateMachine:{statesStateMachine}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: snsTopic
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Topic never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/sns
    requests:
      - { action: sns:GetTopicAttributes, resource: "arn:{partition}:sns:{resourceRegion}:{account}:{snsTopic}", resourceTags: derived }
      - { action: sns:ListTagsForResource, resource: "arn:{partition}:sns:{resourceRegion}:{account}:{snsTopic}", resourceTags: derived, unverified: true }
      - { action: sns:CreateTopic, resource: "arn:{partition}:sns:{resourceRegion}:{account}:{snsTopic}", feature: writes, tags: derived }
      - { action: sns:SetTopicAttributes, resource: "arn:{partition}:sns:{resourceRegion}:{account}:{snsTopic}", feature: writes, resourceTags: derived, unverified: true }
      - { action: sns:UntagResource, resource: "arn:{partition}:sns:{resourceRegion}:{account}:{snsTopic}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: sns:TagResource, resource: "arn:{partition}:sns:{resourceRegion}:{account}:{snsTopic}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: sns:DeleteTopic, resource: "arn:{partition}:sns:{resourceRegion}:{account}:{snsTopic}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: snsTopicPolicy
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The TopicPolicy never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/sns
    requests:
      - { action: sns:GetTopicAttributes, resource: "arn:{partition}:sns:{resourceRegion}:{account}:{snsTopic}", resourceTags: derived }
      - { action: sns:SetTopicAttributes, resource: "arn:{partition}:sns:{resourceRegion}:{account}:{snsTopic}", feature: writes }
  - feature: snsTopicSubscription
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The TopicSubscription never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/sns
    requests:
      - { action: sns:GetSubscriptionAttributes, resource: "arn:{partition}:sns:{resourceRegion}:{account}:{snsTopic}", resourceTags: derived }
      - { action: sns:Subscribe, resource: "arn:{partition}:sns:{resourceRegion}:{account}:{snsTopic}", feature: writes }
      - { action: sns:SetSubscriptionAttributes, resource: "arn:{partition}:sns:{resourceRegion}:{account}:{snsTopic}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: sns:Unsubscribe, resource: "arn:{partition}:sns:{resourceRegion}:{account}:{snsTopic}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  - feature: sqsQueuePolicy
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The QueuePolicy never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/sqs
    requests:
      - { action: sqs:GetQueueAttributes, resource: "arn:{partition}:sqs:{resourceRegion}:{account}:{sqsQueue}", resourceTags: derived }
      - { action: sqs:SetQueueAttributes, resource: "arn:{partition}:sqs:{resourceRegion}:{account}:{sqsQueue}", feature: writes }
  - feature: sqsQueueRedrivePolicy
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The QueueRedrivePolicy never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/sqs
    requests:
      - { action: sqs:GetQueueAttributes, resource: "arn:{partition}:sqs:{resourceRegion}:{account}:{sqsQueue}", resourceTags: derived }
      - { action: sqs:SetQueueAttributes, resource: "arn:{partition}:sqs:{resourceRegion}:{account}:{sqsQueue}", feature: writes }
  - feature: ssmParameter
    context: { aws:RequestedRegion: "{resourceRegion}" }
    denied: The Parameter never becomes ready.
    evidence: https://github.com/upbound/terraform-provider-aws/tree/ba227957595c/internal/service/ssm
    requests:
      - { action: ssm:GetParameter, resource: "arn:{partition}:ssm:{resourceRegion}:{account}:parameter/{ssmParameter}", resourceTags: derived }
      - { action: ssm:DescribeParameters, resource: "*" }
      - { action: ssm:ListTagsForResource, resource: "arn:{partition}:ssm:{resourceRegion}:{account}:parameter/{ssmParameter}", resourceTags: derived, unverified: true }
      - { action: ssm:PutParameter, resource: "arn:{partition}:ssm:{resourceRegion}:{account}:parameter/{ssmParameter}", feature: writes, tags: derived }
      - { action: ssm:RemoveTagsFromResource, resource: "arn:{partition}:ssm:{resourceRegion}:{account}:parameter/{ssmParameter}", feature: writes, resourceTags: derived, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ssm:AddTagsToResource, resource: "arn:{partition}:ssm:{resourceRegion}:{account}:parameter/{ssmParameter}", feature: writes, tags: derived, resourceTags: derived, unverified: true }
      - { action: ssm:DeleteParameter, resource: "arn:{partition}:ssm:{resourceRegion}:{account}:parameter/{ssmParameter}", feature: writes, resourceTags: derived, severity: warning, denied: It cannot be deleted. }
  # End of what is derived.
