schema: 1
id: cluster-autoscaler
name: Cluster Autoscaler
repository: kubernetes/autoscaler
releases: [1.24.0..3, 1.25.0..3, 1.26.0..8, 1.27.1..8, 1.28.0..7, 1.29.0..5, 1.30.0..7, 1.31.0..5, 1.32.0..7, 1.33.0..6,
  1.34.0..5, 1.35.0..2, 1.36.0..1]

detect:
  images: [cluster-autoscaler]
  charts: [cluster-autoscaler]
  chartVersions: {
    1.24.0: 9.25..27.0, 1.26.2: 9.28.0, 1.27.1: 9.29.0, 1.27.2: [9.29.1..5, 9.30.0..1, 9.31..32.0, 9.32.1, 9.33.0],
    1.28.2: 9.34.0..1, 1.29.0: 9.35..36.0, 1.30.0: 9.37.0,
    1.31.0: [9.38..39.0, 9.39.1, 9.40..43.0, 9.43.1..3, 9.44.0], 1.32.0: [9.45.0..1, 9.46.0..6],
    1.33.0: [9.47..50.0, 9.50.1, 9.51.0], 1.34.1: 9.52.0..1, 1.34.2: 9.53.0,
    1.35.0: [9.54.0..1, 9.55.0..1, 9.56..59.0] }
  values: [autoDiscovery.clusterName, autoscalingGroups.name]
  unless: [values:cloudProvider!=aws, arg:cloud-provider!=aws]

serviceAccount:
  namespace: kube-system
  name: cluster-autoscaler
  valuesKey: rbac.serviceAccount
  chartBase: aws-cluster-autoscaler
  namespaceKeys: []
  alwaysJoins: true

---
credentials:
  # cluster-autoscaler/charts/cluster-autoscaler/templates/deployment.yaml
  accessKeys: [values:awsAccessKeyID]
  # It has a copy of the SDK of its own, whatever go.mod says. The newer copy was backported to three branches.
  withoutPodIdentity:
    releases: "<1.26.7 || >=1.27.0 <1.27.6 || >=1.28.0 <1.28.3"
    evidence: cluster-autoscaler/cloudprovider/aws/aws-sdk-go/aws/version.go@cluster-autoscaler-1.28.3

values:
  region: { from: [values:awsRegion, env:AWS_REGION] }
  clusterName:
    title: cluster name
    strip: ["*k8s.io/cluster-autoscaler/"]
    from: [values:autoDiscovery.clusterName, "arg:[!node-group-auto-discovery=*=*=*|*,*,*].node-group-auto-discovery=*/enabled,k8s.io/cluster-autoscaler/*"]
  clusterTagValue: { title: value of the groups' cluster tag, optional: true }
  enabledTagValue: { title: value of the groups' discovery tag, optional: true }
  groupId: { title: Auto Scaling group's id, optional: true }
  nodeGroup: { title: Auto Scaling group, many: true, optional: true, strip: ["*:"], from: &groups [values:autoscalingGroups.name, arg:nodes] }

features:
  discovery:
    title: auto-discovery
    default: true
    setting: "`autoDiscovery.clusterName`"
    on: [values:autoDiscovery.clusterName, arg:node-group-auto-discovery]
    off: *groups
  staticInstanceList: { title: the built-in list of instance types, setting: "`--aws-use-static-instance-list`", on: arg:aws-use-static-instance-list }
  mixedInstances:
    title: a group with a mixed instances policy
    on: "AWS::AutoScaling::AutoScalingGroup:MixedInstancesPolicy"
  typesFromTemplate:
    title: a mixed instances policy without overrides
    on: "AWS::AutoScaling::AutoScalingGroup:MixedInstancesPolicy.LaunchTemplate[!Overrides]"
  launchConfigurations: { title: groups with a launch configuration, on: "AWS::AutoScaling::AutoScalingGroup:LaunchConfigurationName" }
  instanceRequirements:
    title: attribute-based instance selection
    releases: ">=1.24.1"
    on: "AWS::AutoScaling::AutoScalingGroup:MixedInstancesPolicy.LaunchTemplate.Overrides.InstanceRequirements|instance_requirements"

tags:
  group:
    open: true
    tags:
      - { key: "k8s.io/cluster-autoscaler/{clusterName}", value: "{clusterTagValue}", feature: discovery, scopes: true }
      - { key: k8s.io/cluster-autoscaler/enabled, value: "{enabledTagValue}", feature: discovery }
      - { key: "kubernetes.io/cluster/{clusterName}", value: <owned> }

requests:
  - resource: "*"
    denied: The pod exits at start.
    evidence: cluster-autoscaler/cloudprovider/aws/aws_wrapper.go@cluster-autoscaler-1.36.1
    requests:
      - { action: autoscaling:DescribeAutoScalingGroups }
      - action: autoscaling:DescribeTags
        releases: 1.24.0
        feature: discovery
        evidence: cluster-autoscaler/cloudprovider/aws/aws_wrapper.go@cluster-autoscaler-1.24.0
      - action: ec2:DescribeInstanceTypes
        feature: "!staticInstanceList"
        evidence: cluster-autoscaler/cloudprovider/aws/aws_cloud_provider.go@cluster-autoscaler-1.24.3
        requests:
          - { releases: "<1.25.0" }
          - { releases: ">=1.25.0", severity: warning, denied: "It falls back to its built-in list of instance types, which ages." }
      # These releases read the launch template as they list the groups.
      - action: ec2:DescribeLaunchTemplateVersions
        evidence: cluster-autoscaler/cloudprovider/aws/auto_scaling_groups.go@cluster-autoscaler-1.29.0
        requests:
          - { feature: mixedInstances, releases: "1.26.8 || >=1.27.7 <1.28.0 || >=1.28.4 <1.32.0" }
          - { feature: typesFromTemplate, releases: ">=1.32.0" }
      - severity: warning
        denied: Groups probably do not scale up from zero.
        requests:
          - { action: ec2:DescribeLaunchTemplateVersions }
          - { action: autoscaling:DescribeLaunchConfigurations, feature: launchConfigurations }
          - { action: [ec2:DescribeImages, ec2:GetInstanceTypesFromInstanceRequirements], feature: instanceRequirements }
      - action: eks:DescribeNodegroup
        resource: arn:{partition}:eks:{region}:{account}:nodegroup/{clusterName}/<workers>/<3ac91a52-7d0e-4b68-9a41-5c2e8f6d7b10>
        severity: warning
        denied: A managed node group's labels and taints are missed when it scales up from zero.
        evidence: cluster-autoscaler/cloudprovider/aws/aws_manager.go@cluster-autoscaler-1.36.1

  - resource: arn:{partition}:autoscaling:{region}:{account}:autoScalingGroup:{groupId}:autoScalingGroupName/{nodeGroup}
    evidence: cluster-autoscaler/cloudprovider/aws/auto_scaling_groups.go@cluster-autoscaler-1.36.1
    requests:
      - { action: autoscaling:SetDesiredCapacity, resourceTags: group, denied: No group scales up. }
      - { action: autoscaling:TerminateInstanceInAutoScalingGroup, resourceTags: group, denied: No group scales down. }
      - action: autoscaling:DescribeScalingActivities
        resource: "*"
        severity: warning
        gap: { mended: 1.26.0 }
        denied: A scale-up that fails is noticed late.
