schema: 1
id: vpc-cni
name: Amazon VPC CNI
repository: aws/amazon-vpc-cni-k8s
releases: [1.12.0..2, 1.12.5..6, 1.13.0, 1.13.2..4, 1.14.0..1, 1.15.0..1, 1.15.3..5, 1.16.0, 1.16.2..4, 1.17.1, 1.18.0..6,
  1.19.0, 1.19.2..6, 1.20.0..5, 1.21.0..2, 1.22.0..4, 1.23.0]

detect:
  images: [amazon-k8s-cni]
  charts: [aws-vpc-cni]
  chartVersions: { 1.12.0: 1.2.0..1, 1.12.1: 1.2.2..5, 1.12.2: 1.2.6, 1.12.5: 1.2.7, 1.12.6: 1.2.8 }
  addons: [vpc-cni]
  unless: env:ENABLE_IMDS_ONLY_MODE=true
  values: [eniConfig, env.AWS_VPC_K8S_CNI_*|ENABLE_PREFIX_DELEGATION|ENABLE_SUBNET_DISCOVERY|ENABLE_IPv6|WARM_*_TARGET=*]

serviceAccount:
  namespace: kube-system
  name: aws-node
  chartName: aws-node
  optional: true
  namespaceKeys: []
  overriddenBy: fullnameOverride

---
credentials:
  daemonSet: true
  hostNetwork: true
  withoutPodIdentity: { releases: "<1.15.5", evidence: go.mod@v1.15.5 }

values:
  region: { from: env:AWS_REGION }
  clusterName: { title: cluster name, from: env:CLUSTER_NAME }
  vpc: { title: VPC's ARN, optional: true }

features:
  ipv6: { title: IPv6, setting: the cluster's IP family, on: [cluster:ipFamily=ipv6|IPv6|IPV6, env:ENABLE_IPv6=true] }
  subnetDiscovery:
    title: subnet discovery
    default: ">=1.18.0"
    releases: ">=1.18.0"
    setting: "`ENABLE_SUBNET_DISCOVERY`"
    off: env:ENABLE_SUBNET_DISCOVERY=false
  clusterTag:
    title: a tag that names the cluster
    default: true
    setting: "`CLUSTER_NAME`"
    on: [env:CLUSTER_NAME, "addon:"]
    off: env:*=*

tags:
  interface:
    setting: "`ADDITIONAL_ENI_TAGS`"
    from: env:ADDITIONAL_ENI_TAGS
    tags:
      - { key: node.k8s.amazonaws.com/instance_id, value: <i-0a1b2c3d4e5f60718>, scopes: true }
      - { key: node.k8s.amazonaws.com/createdAt, value: "<2026-08-01T12:00:00Z>" }
      - { key: cluster.k8s.amazonaws.com/name, value: "{clusterName}", feature: clusterTag }
      - { key: eks:eni:owner, value: amazon-vpc-cni, feature: clusterTag, releases: ">=1.19.4" }
  # The primary interface is EC2's own until the plugin has tagged it.
  attached: { open: true, tags: [{ key: cluster.k8s.amazonaws.com/name, value: "{clusterName}", feature: clusterTag }] }
  node: { open: true, tags: [{ key: "kubernetes.io/cluster/{clusterName}", value: owned }] }

requests:
  - resource: "*"
    denied: The aws-node pod never gets ready, and neither does its node.
    evidence: pkg/ipamd/ipamd.go@v1.23.0
    requests:
      - { action: ec2:DescribeNetworkInterfaces }
      - { action: ec2:DescribeInstanceTypes, severity: warning, denied: Nodes of a type that is newer than the release never get ready. }
      - { action: ec2:DescribeInstances, feature: "!ipv6", denied: Pods run out of addresses. }
      - feature: subnetDiscovery
        requests:
          - action: ec2:DescribeSubnets
            requests:
              - releases: "<1.22.0"
                feature: "!ipv6"
                severity: warning
                gap: { mended: 1.18.4 }
                denied: New interfaces go in the node's own subnet only.
              - { releases: ">=1.22.0", feature: "!ipv6", denied: "No interface is added, so pods run out of addresses." }
              - { releases: ">=1.22.0", feature: ipv6, gap: { mended: 1.23.0 } }
          - { action: ec2:DescribeSecurityGroups, releases: ">=1.22.0 <=1.22.1", gap: {}, evidence: "#3705" }

  - denied: Pods run out of addresses.
    context: { ec2:Vpc: "{vpc}" }
    resource: arn:{partition}:ec2:{region}:{account}:network-interface/<eni-0a1b2c3d4e5f60718>
    evidence: pkg/awsutils/awsutils.go@v1.23.0
    requests:
      - { action: ec2:CreateTags, tags: interface, resourceTags: attached }
      - feature: ipv6
        resourceTags: attached
        requests:
          - { action: ec2:AssignIpv6Addresses, denied: Pods get no address. }
          - { action: ec2:UnassignIpv6Addresses, releases: ">=1.22.0", severity: warning, gap: {}, denied: Unused IPv6 prefixes are not given back. }
      - feature: "!ipv6"
        requests:
          - resource: arn:{partition}:ec2:{region}:{account}:network-interface/*
            tags: interface
            requests:
              - { action: ec2:CreateNetworkInterface }
              - { action: ec2:CreateTags, impliedBy: ec2:CreateNetworkInterface, context: { ec2:CreateAction: CreateNetworkInterface } }
          - action: ec2:CreateNetworkInterface
            nameable: true
            resource:
              - arn:{partition}:ec2:{region}:{account}:subnet/<subnet-0a1b2c3d4e5f60718>
              - arn:{partition}:ec2:{region}:{account}:security-group/<sg-0a1b2c3d4e5f60718>
          - action: [ec2:AttachNetworkInterface, ec2:DetachNetworkInterface, ec2:DeleteNetworkInterface,
              ec2:ModifyNetworkInterfaceAttribute, ec2:AssignPrivateIpAddresses, ec2:UnassignPrivateIpAddresses]
            resourceTags: attached
          - action: [ec2:AttachNetworkInterface, ec2:DetachNetworkInterface, ec2:ModifyNetworkInterfaceAttribute]
            resource: arn:{partition}:ec2:{region}:{account}:instance/<i-0a1b2c3d4e5f60718>
            resourceTags: node
          - action: ec2:ModifyNetworkInterfaceAttribute
            resource: arn:{partition}:ec2:{region}:{account}:security-group/<sg-0a1b2c3d4e5f60718>
            nameable: true
            unverified: true
