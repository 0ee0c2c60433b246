# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-ec2
name: ACK's EC2 controller
repository: aws-controllers-k8s/ec2-controller
releases: [1.2.15..28, 1.3.0..7, 1.4.0..11, 1.5.0, 1.6.0..2, 1.7.0..1, 1.8.0, 1.9.0..2, 1.10.0..1, 1.11.0..1, 1.12.0,
  1.13.0..1, 1.14.0, 1.15.0..2, 1.16.0, 1.17.0, 1.18.0..4, 1.19.0..1, 1.20.0]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/ec2-controller]
  charts: [ec2-chart]
  values: [serviceAccount.name=ack-ec2-controller]
  signs: ["*.ec2.services.k8s.aws:kind"]
  requires: ["*.ec2.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-ec2-controller, chartName: ack-ec2-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [ec2.services.k8s.aws]
managedPolicies: [AmazonEC2FullAccess]

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  ec2CapacityReservation: { title: ec2 capacity-reservation, many: true, optional: true }
  ec2DhcpOptions: { title: ec2 dhcp-options, many: true, optional: true }
  ec2EgressOnlyInternetGateway: { title: ec2 egress-only-internet-gateway, many: true, optional: true }
  ec2ElasticIp: { title: ec2 elastic-ip, many: true, optional: true }
  ec2Image: { title: ec2 image, many: true, optional: true }
  ec2Instance: { title: ec2 instance, many: true, optional: true }
  ec2InternetGateway: { title: ec2 internet-gateway, many: true, optional: true }
  ec2LaunchTemplate: { title: ec2 launch-template, many: true, optional: true }
  ec2Natgateway: { title: ec2 natgateway, many: true, optional: true }
  ec2NetworkAcl: { title: ec2 network-acl, many: true, optional: true }
  ec2NetworkInterface: { title: ec2 network-interface, many: true, optional: true }
  ec2PrefixList: { title: ec2 prefix-list, many: true, optional: true }
  ec2RouteTable: { title: ec2 route-table, many: true, optional: true }
  ec2SecurityGroup: { title: ec2 security-group, many: true, optional: true }
  ec2Subnet: { title: ec2 subnet, many: true, optional: true }
  ec2TransitGateway: { title: ec2 transit-gateway, many: true, optional: true }
  ec2TransitGatewayAttachment: { title: ec2 transit-gateway-attachment, many: true, optional: true }
  ec2Vpc: { title: ec2 vpc, many: true, optional: true }
  ec2VpcEndpoint: { title: ec2 vpc-endpoint, many: true, optional: true }
  ec2VpcEndpointService: { title: ec2 vpc-endpoint-service, many: true, optional: true }
  ec2VpcFlowLog: { title: ec2 vpc-flow-log, many: true, optional: true }
  ec2VpcPeeringConnection: { title: ec2 vpc-peering-connection, many: true, optional: true }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.ec2.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.ec2.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  capacityReservation: { title: the kind CapacityReservation, kind: true, default: true, on: CapacityReservation.ec2.services.k8s.aws:kind, off: &shown ["*.ec2.services.k8s.aws:kind", "chart:", "workload:", "values:"] }
  dhcpOptions: { title: the kind DHCPOptions, kind: true, default: true, on: DHCPOptions.ec2.services.k8s.aws:kind, off: *shown }
  egressOnlyInternetGateway: { title: the kind EgressOnlyInternetGateway, kind: true, default: true, on: EgressOnlyInternetGateway.ec2.services.k8s.aws:kind, off: *shown }
  elasticIpAddress: { title: the kind ElasticIPAddress, kind: true, default: true, on: ElasticIPAddress.ec2.services.k8s.aws:kind, off: *shown }
  flowLog: { title: the kind FlowLog, kind: true, default: true, on: FlowLog.ec2.services.k8s.aws:kind, off: *shown }
  instance: { title: the kind Instance, kind: true, default: true, on: Instance.ec2.services.k8s.aws:kind, off: *shown }
  internetGateway: { title: the kind InternetGateway, kind: true, default: true, on: InternetGateway.ec2.services.k8s.aws:kind, off: *shown }
  launchTemplate: { title: the kind LaunchTemplate, kind: true, default: true, on: LaunchTemplate.ec2.services.k8s.aws:kind, off: *shown }
  managedPrefixList: { title: the kind ManagedPrefixList, kind: true, default: true, on: ManagedPrefixList.ec2.services.k8s.aws:kind, off: *shown }
  natGateway: { title: the kind NATGateway, kind: true, default: true, on: NATGateway.ec2.services.k8s.aws:kind, off: *shown }
  networkAcl: { title: the kind NetworkACL, kind: true, default: true, on: NetworkACL.ec2.services.k8s.aws:kind, off: *shown }
  routeTable: { title: the kind RouteTable, kind: true, default: true, on: RouteTable.ec2.services.k8s.aws:kind, off: *shown }
  securityGroup: { title: the kind SecurityGroup, kind: true, default: true, on: SecurityGroup.ec2.services.k8s.aws:kind, off: *shown }
  subnet: { title: the kind Subnet, kind: true, default: true, on: Subnet.ec2.services.k8s.aws:kind, off: *shown }
  transitGateway: { title: the kind TransitGateway, kind: true, default: true, on: TransitGateway.ec2.services.k8s.aws:kind, off: *shown }
  transitGatewayVpcAttachment: { title: the kind TransitGatewayVPCAttachment, kind: true, default: true, on: TransitGatewayVPCAttachment.ec2.services.k8s.aws:kind, off: *shown }
  vpc: { title: the kind VPC, kind: true, default: true, on: VPC.ec2.services.k8s.aws:kind, off: *shown }
  vpcEndpoint: { title: the kind VPCEndpoint, kind: true, default: true, on: VPCEndpoint.ec2.services.k8s.aws:kind, off: *shown }
  vpcEndpointServiceConfiguration: { title: the kind VPCEndpointServiceConfiguration, kind: true, default: true, on: VPCEndpointServiceConfiguration.ec2.services.k8s.aws:kind, off: *shown }
  vpcPeeringConnection: { title: the kind VPCPeeringConnection, kind: true, default: true, on: VPCPeeringConnection.ec2.services.k8s.aws:kind, off: *shown }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.ec2.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <ec2-1.20.0> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: capacityReservation
    denied: The CapacityReservation never syncs.
    evidence: pkg/resource/capacity_reservation/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeCapacityReservations, resource: "*", releases: ">=1.3.4" }
      - { action: ec2:CreateCapacityReservation, resource: "arn:{partition}:ec2:{region}:{account}:capacity-reservation/{ec2CapacityReservation}", releases: ">=1.3.4", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:capacity-reservation/{ec2CapacityReservation}", releases: ">=1.3.4", feature: writes, tags: managed, impliedBy: ec2:CreateCapacityReservation, context: { ec2:CreateAction: CreateCapacityReservation }, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:capacity-reservation/{ec2CapacityReservation}", releases: ">=1.3.4", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:ModifyCapacityReservation, resource: "arn:{partition}:ec2:{region}:{account}:capacity-reservation/{ec2CapacityReservation}", releases: ">=1.3.4", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:CancelCapacityReservation, resource: "arn:{partition}:ec2:{region}:{account}:capacity-reservation/{ec2CapacityReservation}", releases: ">=1.3.4", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: dhcpOptions
    denied: The DHCPOptions never syncs.
    evidence: pkg/resource/dhcp_options/sdk.go@v1.20.0
    requests:
      - { action: [ec2:DescribeDhcpOptions, ec2:DescribeVpcs], resource: "*" }
      - { action: ec2:CreateDhcpOptions, resource: "arn:{partition}:ec2:{region}:{account}:dhcp-options/{ec2DhcpOptions}", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:dhcp-options/{ec2DhcpOptions}", feature: writes, tags: managed, impliedBy: ec2:CreateDhcpOptions, context: { ec2:CreateAction: CreateDhcpOptions }, unverified: true }
      - { action: ec2:AssociateDhcpOptions, resource: "arn:{partition}:ec2:{region}:{account}:dhcp-options/{ec2DhcpOptions}", feature: writes, if: "DHCPOptions.ec2.services.k8s.aws:spec.vpc", resourceTags: managed, unverified: true }
      - { action: ec2:AssociateDhcpOptions, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes, if: "DHCPOptions.ec2.services.k8s.aws:spec.vpc", unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:dhcp-options/{ec2DhcpOptions}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteDhcpOptions, resource: "arn:{partition}:ec2:{region}:{account}:dhcp-options/{ec2DhcpOptions}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: egressOnlyInternetGateway
    denied: The EgressOnlyInternetGateway never syncs.
    evidence: pkg/resource/egress_only_internet_gateway/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeEgressOnlyInternetGateways, resource: "*", releases: ">=1.12.0" }
      - { action: ec2:CreateEgressOnlyInternetGateway, resource: "arn:{partition}:ec2:{region}:{account}:egress-only-internet-gateway/{ec2EgressOnlyInternetGateway}", releases: ">=1.12.0", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:egress-only-internet-gateway/{ec2EgressOnlyInternetGateway}", releases: ">=1.12.0", feature: writes, tags: managed, impliedBy: ec2:CreateEgressOnlyInternetGateway, context: { ec2:CreateAction: CreateEgressOnlyInternetGateway }, unverified: true }
      - { action: ec2:CreateEgressOnlyInternetGateway, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", releases: ">=1.12.0", feature: writes }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:egress-only-internet-gateway/{ec2EgressOnlyInternetGateway}", releases: ">=1.12.0", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteEgressOnlyInternetGateway, resource: "arn:{partition}:ec2:{region}:{account}:egress-only-internet-gateway/{ec2EgressOnlyInternetGateway}", releases: ">=1.12.0", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: elasticIpAddress
    denied: The ElasticIPAddress never syncs.
    evidence: pkg/resource/elastic_ip_address/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeAddresses, resource: "*" }
      - { action: ec2:AllocateAddress, resource: "arn:{partition}:ec2:{region}:{account}:elastic-ip/{ec2ElasticIp}", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:elastic-ip/{ec2ElasticIp}", feature: writes, tags: managed, impliedBy: ec2:AllocateAddress, context: { ec2:CreateAction: AllocateAddress }, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:elastic-ip/{ec2ElasticIp}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:ReleaseAddress, resource: "arn:{partition}:ec2:{region}:{account}:elastic-ip/{ec2ElasticIp}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: flowLog
    denied: The FlowLog never syncs.
    evidence: pkg/resource/flow_log/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeFlowLogs, resource: "*" }
      - { action: ec2:CreateFlowLogs, resource: "arn:{partition}:ec2:{region}:{account}:vpc-flow-log/{ec2VpcFlowLog}", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:vpc-flow-log/{ec2VpcFlowLog}", feature: writes, tags: managed, impliedBy: ec2:CreateFlowLogs, context: { ec2:CreateAction: CreateFlowLogs }, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:vpc-flow-log/{ec2VpcFlowLog}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteFlowLogs, resource: "arn:{partition}:ec2:{region}:{account}:vpc-flow-log/{ec2VpcFlowLog}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: instance
    denied: The Instance never syncs.
    evidence: pkg/resource/instance/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeInstances, resource: "*" }
      - { action: ec2:RunInstances, resource: "arn:{partition}:ec2:{region}::image/{ec2Image}", feature: writes }
      - { action: ec2:RunInstances, resource: "arn:{partition}:ec2:{region}:{account}:instance/{ec2Instance}", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:instance/{ec2Instance}", feature: writes, tags: managed, impliedBy: ec2:RunInstances, context: { ec2:CreateAction: RunInstances }, unverified: true }
      - { action: ec2:RunInstances, resource: "arn:{partition}:ec2:{region}:{account}:network-interface/{ec2NetworkInterface}", feature: writes, tags: managed }
      - { action: ec2:RunInstances, resource: "arn:{partition}:ec2:{region}:{account}:security-group/{ec2SecurityGroup}", feature: writes }
      - { action: ec2:RunInstances, resource: "arn:{partition}:ec2:{region}:{account}:subnet/{ec2Subnet}", feature: writes }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:instance/{ec2Instance}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:TerminateInstances, resource: "arn:{partition}:ec2:{region}:{account}:instance/{ec2Instance}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: ec2:ModifyInstanceAttribute, resource: "arn:{partition}:ec2:{region}:{account}:instance/{ec2Instance}", releases: ">=1.7.1", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
  - feature: internetGateway
    denied: The InternetGateway never syncs.
    evidence: pkg/resource/internet_gateway/sdk.go@v1.20.0
    requests:
      - { action: [ec2:DescribeInternetGateways, ec2:DescribeRouteTables], resource: "*" }
      - { action: ec2:CreateInternetGateway, resource: "arn:{partition}:ec2:{region}:{account}:internet-gateway/{ec2InternetGateway}", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:internet-gateway/{ec2InternetGateway}", feature: writes, tags: managed, impliedBy: ec2:CreateInternetGateway, context: { ec2:CreateAction: CreateInternetGateway }, unverified: true }
      - { action: ec2:AttachInternetGateway, resource: "arn:{partition}:ec2:{region}:{account}:internet-gateway/{ec2InternetGateway}", feature: writes, if: "InternetGateway.ec2.services.k8s.aws:spec.vpc", resourceTags: managed, unverified: true }
      - { action: ec2:AttachInternetGateway, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes, if: "InternetGateway.ec2.services.k8s.aws:spec.vpc", unverified: true }
      - { action: ec2:AssociateRouteTable, resource: "arn:{partition}:ec2:{region}:{account}:route-table/{ec2RouteTable}", feature: writes, if: "InternetGateway.ec2.services.k8s.aws:spec.routeTables", unverified: true }
      - { action: ec2:DetachInternetGateway, resource: "arn:{partition}:ec2:{region}:{account}:internet-gateway/{ec2InternetGateway}", feature: writes, if: "InternetGateway.ec2.services.k8s.aws:spec.vpc", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DetachInternetGateway, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes, if: "InternetGateway.ec2.services.k8s.aws:spec.vpc", severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DisassociateRouteTable, resource: "arn:{partition}:ec2:{region}:{account}:internet-gateway/{ec2InternetGateway}", feature: writes, if: "InternetGateway.ec2.services.k8s.aws:spec.routeTables", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:internet-gateway/{ec2InternetGateway}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteInternetGateway, resource: "arn:{partition}:ec2:{region}:{account}:internet-gateway/{ec2InternetGateway}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: launchTemplate
    denied: The LaunchTemplate never syncs.
    evidence: pkg/resource/launch_template/sdk.go@v1.20.0
    requests:
      - { action: [ec2:DescribeLaunchTemplates, ec2:DescribeLaunchTemplateVersions], resource: "*", releases: ">=1.4.0" }
      - { action: ec2:CreateLaunchTemplate, resource: "arn:{partition}:ec2:{region}:{account}:launch-template/{ec2LaunchTemplate}", releases: ">=1.4.0", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:launch-template/{ec2LaunchTemplate}", releases: ">=1.4.0", feature: writes, tags: managed, impliedBy: ec2:CreateLaunchTemplate, context: { ec2:CreateAction: CreateLaunchTemplate }, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:launch-template/{ec2LaunchTemplate}", releases: ">=1.4.0", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:ModifyLaunchTemplate, resource: "arn:{partition}:ec2:{region}:{account}:launch-template/{ec2LaunchTemplate}", releases: ">=1.4.0", feature: writes, if: "LaunchTemplate.ec2.services.k8s.aws:spec.defaultVersion", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:CreateLaunchTemplateVersion, resource: "arn:{partition}:ec2:{region}:{account}:launch-template/{ec2LaunchTemplate}", releases: ">=1.4.0", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteLaunchTemplate, resource: "arn:{partition}:ec2:{region}:{account}:launch-template/{ec2LaunchTemplate}", releases: ">=1.4.0", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: managedPrefixList
    denied: The ManagedPrefixList never syncs.
    evidence: pkg/resource/managed_prefix_list/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeManagedPrefixLists, resource: "*", releases: ">=1.9.0" }
      - { action: ec2:GetManagedPrefixListEntries, resource: "arn:{partition}:ec2:{region}:{account}:prefix-list/{ec2PrefixList}", releases: ">=1.9.0", resourceTags: managed, unverified: true }
      - { action: ec2:CreateManagedPrefixList, resource: "arn:{partition}:ec2:{region}:{account}:prefix-list/{ec2PrefixList}", releases: ">=1.9.0", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:prefix-list/{ec2PrefixList}", releases: ">=1.9.0", feature: writes, tags: managed, impliedBy: ec2:CreateManagedPrefixList, context: { ec2:CreateAction: CreateManagedPrefixList }, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:prefix-list/{ec2PrefixList}", releases: ">=1.9.0", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:ModifyManagedPrefixList, resource: "arn:{partition}:ec2:{region}:{account}:prefix-list/{ec2PrefixList}", releases: ">=1.9.0", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteManagedPrefixList, resource: "arn:{partition}:ec2:{region}:{account}:prefix-list/{ec2PrefixList}", releases: ">=1.9.0", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: natGateway
    denied: The NATGateway never syncs.
    evidence: pkg/resource/nat_gateway/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeNatGateways, resource: "*" }
      - { action: ec2:CreateNatGateway, resource: "arn:{partition}:ec2:{region}:{account}:natgateway/{ec2Natgateway}", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:natgateway/{ec2Natgateway}", feature: writes, tags: managed, impliedBy: ec2:CreateNatGateway, context: { ec2:CreateAction: CreateNatGateway }, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:natgateway/{ec2Natgateway}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteNatGateway, resource: "arn:{partition}:ec2:{region}:{account}:natgateway/{ec2Natgateway}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: networkAcl
    denied: The NetworkACL never syncs.
    evidence: pkg/resource/network_acl/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeNetworkAcls, resource: "*" }
      - { action: ec2:CreateNetworkAcl, resource: "arn:{partition}:ec2:{region}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, tags: managed, impliedBy: ec2:CreateNetworkAcl, context: { ec2:CreateAction: CreateNetworkAcl }, unverified: true }
      - { action: ec2:CreateNetworkAcl, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes }
      - { action: ec2:ReplaceNetworkAclAssociation, resource: "arn:{partition}:ec2:{region}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, if: "NetworkACL.ec2.services.k8s.aws:spec.associations", resourceTags: managed, unverified: true }
      - { action: ec2:ReplaceNetworkAclAssociation, resource: "arn:{partition}:ec2:{region}:{account}:subnet/{ec2Subnet}", feature: writes, if: "NetworkACL.ec2.services.k8s.aws:spec.associations", unverified: true }
      - { action: ec2:CreateNetworkAclEntry, resource: "arn:{partition}:ec2:{region}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, if: "NetworkACL.ec2.services.k8s.aws:spec.entries", resourceTags: managed, unverified: true }
      - { action: [ec2:DeleteNetworkAclEntry, ec2:ReplaceNetworkAclEntry], resource: "arn:{partition}:ec2:{region}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, if: "NetworkACL.ec2.services.k8s.aws:spec.entries", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteNetworkAcl, resource: "arn:{partition}:ec2:{region}:{account}:network-acl/{ec2NetworkAcl}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: routeTable
    denied: The RouteTable never syncs.
    evidence: pkg/resource/route_table/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeRouteTables, resource: "*" }
      - { action: ec2:CreateRouteTable, resource: "arn:{partition}:ec2:{region}:{account}:route-table/{ec2RouteTable}", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:route-table/{ec2RouteTable}", feature: writes, tags: managed, impliedBy: ec2:CreateRouteTable, context: { ec2:CreateAction: CreateRouteTable }, unverified: true }
      - { action: ec2:CreateRouteTable, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes }
      - { action: ec2:DescribeManagedPrefixLists, resource: "*", feature: writes, if: "RouteTable.ec2.services.k8s.aws:spec.routes", unverified: true }
      - { action: [ec2:DeleteRoute, ec2:CreateRoute], resource: "arn:{partition}:ec2:{region}:{account}:route-table/{ec2RouteTable}", feature: writes, if: "RouteTable.ec2.services.k8s.aws:spec.routes", resourceTags: managed, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:route-table/{ec2RouteTable}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteRouteTable, resource: "arn:{partition}:ec2:{region}:{account}:route-table/{ec2RouteTable}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: securityGroup
    denied: The SecurityGroup never syncs.
    evidence: pkg/resource/security_group/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeSecurityGroups, resource: "*" }
      - { action: ec2:DescribeSecurityGroupRules, resource: "*", feature: writes }
      - { action: ec2:CreateSecurityGroup, resource: "arn:{partition}:ec2:{region}:{account}:security-group/{ec2SecurityGroup}", feature: writes, tags: managed, resourceTags: managed }
      - { action: ec2:RevokeSecurityGroupEgress, resource: "arn:{partition}:ec2:{region}:{account}:security-group/{ec2SecurityGroup}", feature: writes, resourceTags: managed }
      - { action: [ec2:RevokeSecurityGroupIngress, ec2:AuthorizeSecurityGroupIngress, ec2:AuthorizeSecurityGroupEgress], resource: "arn:{partition}:ec2:{region}:{account}:security-group/{ec2SecurityGroup}", feature: writes, resourceTags: managed, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:security-group/{ec2SecurityGroup}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteSecurityGroup, resource: "arn:{partition}:ec2:{region}:{account}:security-group/{ec2SecurityGroup}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: subnet
    denied: The Subnet never syncs.
    evidence: pkg/resource/subnet/sdk.go@v1.20.0
    requests:
      - { action: [ec2:DescribeSubnets, ec2:DescribeRouteTables], resource: "*" }
      - { action: ec2:CreateSubnet, resource: "arn:{partition}:ec2:{region}:{account}:subnet/{ec2Subnet}", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:subnet/{ec2Subnet}", feature: writes, tags: managed, impliedBy: ec2:CreateSubnet, context: { ec2:CreateAction: CreateSubnet }, unverified: true }
      - { action: ec2:CreateSubnet, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes }
      - { action: ec2:AssociateRouteTable, resource: "arn:{partition}:ec2:{region}:{account}:route-table/{ec2RouteTable}", feature: writes, if: "Subnet.ec2.services.k8s.aws:spec.routeTables", severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DisassociateRouteTable, resource: "arn:{partition}:ec2:{region}:{account}:subnet/{ec2Subnet}", feature: writes, if: "Subnet.ec2.services.k8s.aws:spec.routeTables", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:subnet/{ec2Subnet}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:ModifySubnetAttribute, resource: "arn:{partition}:ec2:{region}:{account}:subnet/{ec2Subnet}", feature: writes, if: "Subnet.ec2.services.k8s.aws:spec.assignIPv6AddressOnCreation|customerOwnedIPv4Pool|enableDNS64|enableResourceNameDNSAAAARecord|enableResourceNameDNSARecord|hostnameType|mapPublicIPOnLaunch", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteSubnet, resource: "arn:{partition}:ec2:{region}:{account}:subnet/{ec2Subnet}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: transitGateway
    denied: The TransitGateway never syncs.
    evidence: pkg/resource/transit_gateway/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeTransitGateways, resource: "*" }
      - { action: ec2:CreateTransitGateway, resource: "arn:{partition}:ec2:{region}:{account}:transit-gateway/{ec2TransitGateway}", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:transit-gateway/{ec2TransitGateway}", feature: writes, tags: managed, impliedBy: ec2:CreateTransitGateway, context: { ec2:CreateAction: CreateTransitGateway }, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:transit-gateway/{ec2TransitGateway}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteTransitGateway, resource: "arn:{partition}:ec2:{region}:{account}:transit-gateway/{ec2TransitGateway}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: transitGatewayVpcAttachment
    denied: The TransitGatewayVPCAttachment never syncs.
    evidence: pkg/resource/transit_gateway_vpc_attachment/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeTransitGatewayVpcAttachments, resource: "*", releases: ">=1.4.0" }
      - { action: ec2:CreateTransitGatewayVpcAttachment, resource: "arn:{partition}:ec2:{region}:{account}:subnet/{ec2Subnet}", releases: ">=1.4.0", feature: writes }
      - { action: ec2:CreateTransitGatewayVpcAttachment, resource: "arn:{partition}:ec2:{region}:{account}:transit-gateway/{ec2TransitGateway}", releases: ">=1.4.0", feature: writes }
      - { action: ec2:CreateTransitGatewayVpcAttachment, resource: "arn:{partition}:ec2:{region}:{account}:transit-gateway-attachment/{ec2TransitGatewayAttachment}", releases: ">=1.4.0", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:transit-gateway-attachment/{ec2TransitGatewayAttachment}", releases: ">=1.4.0", feature: writes, tags: managed, impliedBy: ec2:CreateTransitGatewayVpcAttachment, context: { ec2:CreateAction: CreateTransitGatewayVpcAttachment }, unverified: true }
      - { action: ec2:CreateTransitGatewayVpcAttachment, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", releases: ">=1.4.0", feature: writes }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:transit-gateway-attachment/{ec2TransitGatewayAttachment}", releases: ">=1.4.0", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:ModifyTransitGatewayVpcAttachment, resource: "arn:{partition}:ec2:{region}:{account}:transit-gateway-attachment/{ec2TransitGatewayAttachment}", releases: ">=1.4.0", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteTransitGatewayVpcAttachment, resource: "arn:{partition}:ec2:{region}:{account}:transit-gateway-attachment/{ec2TransitGatewayAttachment}", releases: ">=1.4.0", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: vpc
    denied: The VPC never syncs.
    evidence: pkg/resource/vpc/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeVpcs, resource: "*" }
      - { action: ec2:DescribeVpcAttribute, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", resourceTags: managed }
      - { action: ec2:CreateVpc, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes, tags: managed, impliedBy: ec2:CreateVpc, context: { ec2:CreateAction: CreateVpc }, unverified: true }
      - { action: [ec2:DisassociateVpcCidrBlock, ec2:AssociateVpcCidrBlock], resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes, resourceTags: managed, unverified: true }
      - { action: ec2:ModifyVpcAttribute, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes, if: "VPC.ec2.services.k8s.aws:spec.enableDNSHostnames|enableDNSSupport|enableNetworkAddressUsageMetrics", resourceTags: managed, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteVpc, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: [ec2:DescribeSecurityGroups, ec2:DescribeSecurityGroupRules], resource: "*", releases: ">=1.2.21" }
      - { action: [ec2:RevokeSecurityGroupEgress, ec2:RevokeSecurityGroupIngress], resource: "arn:{partition}:ec2:{region}:{account}:security-group/{ec2SecurityGroup}", releases: ">=1.2.21", feature: writes, if: "VPC.ec2.services.k8s.aws:spec.disallowSecurityGroupDefaultRules", severity: warning, denied: A change to it does not reach AWS. }
  - feature: vpcEndpoint
    denied: The VPCEndpoint never syncs.
    evidence: pkg/resource/vpc_endpoint/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeVpcEndpoints, resource: "*" }
      - { action: ec2:CreateVpcEndpoint, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes }
      - { action: ec2:CreateVpcEndpoint, resource: "arn:{partition}:ec2:{region}:{account}:vpc-endpoint/{ec2VpcEndpoint}", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:vpc-endpoint/{ec2VpcEndpoint}", feature: writes, tags: managed, impliedBy: ec2:CreateVpcEndpoint, context: { ec2:CreateAction: CreateVpcEndpoint }, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:vpc-endpoint/{ec2VpcEndpoint}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteVpcEndpoints, resource: "arn:{partition}:ec2:{region}:{account}:vpc-endpoint/{ec2VpcEndpoint}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: ec2:ModifyVpcEndpoint, resource: "arn:{partition}:ec2:{region}:{account}:vpc-endpoint/{ec2VpcEndpoint}", releases: ">=1.3.5", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
  - feature: vpcEndpointServiceConfiguration
    denied: The VPCEndpointServiceConfiguration never syncs.
    evidence: pkg/resource/vpc_endpoint_service_configuration/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeVpcEndpointServiceConfigurations, resource: "*" }
      - { action: ec2:DescribeVpcEndpointServicePermissions, resource: "arn:{partition}:ec2:{region}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", resourceTags: managed }
      - { action: ec2:CreateVpcEndpointServiceConfiguration, resource: "arn:{partition}:ec2:{region}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", feature: writes, tags: managed, impliedBy: ec2:CreateVpcEndpointServiceConfiguration, context: { ec2:CreateAction: CreateVpcEndpointServiceConfiguration }, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:ModifyVpcEndpointServicePermissions, resource: "arn:{partition}:ec2:{region}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", feature: writes, if: "VPCEndpointServiceConfiguration.ec2.services.k8s.aws:spec.allowedPrincipals", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:ModifyVpcEndpointServiceConfiguration, resource: "arn:{partition}:ec2:{region}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteVpcEndpointServiceConfigurations, resource: "arn:{partition}:ec2:{region}:{account}:vpc-endpoint-service/{ec2VpcEndpointService}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: vpcPeeringConnection
    denied: The VPCPeeringConnection never syncs.
    evidence: pkg/resource/vpc_peering_connection/sdk.go@v1.20.0
    requests:
      - { action: ec2:DescribeVpcPeeringConnections, resource: "*" }
      - { action: ec2:CreateVpcPeeringConnection, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes }
      - { action: ec2:CreateVpcPeeringConnection, resource: "arn:{partition}:ec2:{region}:{account}:vpc-peering-connection/{ec2VpcPeeringConnection}", feature: writes, tags: managed }
      - { action: ec2:CreateTags, resource: "arn:{partition}:ec2:{region}:{account}:vpc-peering-connection/{ec2VpcPeeringConnection}", feature: writes, tags: managed, impliedBy: ec2:CreateVpcPeeringConnection, context: { ec2:CreateAction: CreateVpcPeeringConnection }, unverified: true }
      - { action: [ec2:DeleteTags, ec2:CreateTags], resource: "arn:{partition}:ec2:{region}:{account}:vpc-peering-connection/{ec2VpcPeeringConnection}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:AcceptVpcPeeringConnection, resource: "arn:{partition}:ec2:{region}:{account}:vpc/{ec2Vpc}", feature: writes, if: "VPCPeeringConnection.ec2.services.k8s.aws:spec.acceptRequest", severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:AcceptVpcPeeringConnection, resource: "arn:{partition}:ec2:{region}:{account}:vpc-peering-connection/{ec2VpcPeeringConnection}", feature: writes, if: "VPCPeeringConnection.ec2.services.k8s.aws:spec.acceptRequest", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:ModifyVpcPeeringConnectionOptions, resource: "arn:{partition}:ec2:{region}:{account}:vpc-peering-connection/{ec2VpcPeeringConnection}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: ec2:DeleteVpcPeeringConnection, resource: "arn:{partition}:ec2:{region}:{account}:vpc-peering-connection/{ec2VpcPeeringConnection}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
