schema: 1
id: eks-auto-mode
name: EKS Auto Mode
releases: [current]
limits: >-
  No code is public, so these are only the main calls that AWS's managed policies imply. Keep those policies attached.

detect:
  signs: ["NodeClass.eks.amazonaws.com:", cluster:autoMode]

symptoms:
  - text: is unauthorized to join nodes to the cluster
    means: EKS found no access entry that lets the node role join nodes, so the NodeClass never becomes ready.
    help: >-
      Give the role an access entry of type `EC2` with `AmazonEKSAutoNodePolicy`, and put its name, not its ARN, in
      `spec.role`. In December 2024 a path on the node role or the cluster role had the same effect.
    evidence: https://github.com/aws/containers-roadmap/issues/2486

---
nodes:
  entryTypes: [EC2]
  accessPolicy: AmazonEKSAutoNodePolicy
  profiles: NodeClass.eks.amazonaws.com:spec.instanceProfile
  admitsBuiltIn: true
  classes: NodeClass.eks.amazonaws.com:spec
  profilePrefix: eks
  rolePaths: In December 2024 that left node pools NotReady, because EKS looked the role up without its path.

managedPolicies: [AmazonEKSComputePolicy, AmazonEKSBlockStoragePolicy, AmazonEKSLoadBalancingPolicy,
  AmazonEKSNetworkingPolicy, AmazonEKSWorkerNodeMinimalPolicy, AmazonEC2ContainerRegistryPullOnly]

roles:
  main:
    title: cluster role
    from: cluster:roleArn
    trusts: eks.amazonaws.com
    trustActions: [sts:AssumeRole, sts:TagSession]
  node:
    title: node role
    from: [cluster:nodeRoleArn, NodeClass.eks.amazonaws.com:spec.role]
    trusts: ec2.amazonaws.com

values:
  clusterName: { title: cluster name, from: cluster:name }
  nodeRole:
    title: node role
    role: true
    many: true
    optional: true
    from: [cluster:nodeRoleArn, NodeClass.eks.amazonaws.com:spec.role]
    profiles: &profile NodeClass.eks.amazonaws.com:spec.instanceProfile
  kmsKey:
    title: KMS key
    many: true
    key: true
    from: &key
      - NodeClass.eks.amazonaws.com:spec.ephemeralStorage[!kmsKeyID=*alias/aws/*].kmsKeyID
      - StorageClass:[provisioner=ebs.csi.eks.amazonaws.com].parameters[!kms*=*alias/aws/*].kms*
  defaultKey: { title: account's default EBS key, key: true, from: &defaultKey "AWS::EC2::EbsDefaultKmsKey:KmsKeyId!=*alias/aws/*" }
  ec2Service:
    cases: [{ when: partition=aws-cn, value: ec2.amazonaws.com.cn }, { value: ec2.amazonaws.com }]

features:
  instanceProfiles:
    title: instance profiles that EKS manages
    default: true
    setting: a built-in node pool or a NodeClass's `spec.role`
    on: [NodeClass.eks.amazonaws.com:spec.role, cluster:nodePools=general-purpose|system]
    off: *profile
  customerKey: { title: volumes under a customer managed key, on: *key }
  defaultKey: { title: the account's own default key, on: *defaultKey }
  encrypts:
    title: volumes that are encrypted and name no key
    on:
      - "AWS::EC2::EbsEncryptionByDefault:[!Enabled=false]"
      - StorageClass:[provisioner=ebs.csi.eks.amazonaws.com].parameters[!kms*].encrypted
  ingressClass: { title: an IngressClass of Auto Mode, on: IngressClass:spec.controller=eks.amazonaws.com/alb }
  ingressTags: { title: tags on an Ingress, on: &ingressTags Ingress:metadata.annotations."alb.ingress.kubernetes.io/tags" }
  snapshots: { title: volume snapshots, on: VolumeSnapshotClass:driver=ebs.csi.eks.amazonaws.com }
  shield: { title: Shield Advanced protection, on: Ingress:metadata.annotations."alb.ingress.kubernetes.io/shield-advanced-protection" }

each: "NodeClass.eks.amazonaws.com:"

context: { aws:PrincipalTag/eks:eks-cluster-name: "{clusterName}" }

tags:
  cluster: { tags: [{ key: eks:eks-cluster-name, value: "{clusterName}", scopes: true }] }
  node:
    include: cluster
    setting: the NodeClass's `spec.tags`
    from: NodeClass.eks.amazonaws.com:spec.tags
    tags:
      - { key: eks:kubernetes-node-class-name, value: <default>, scopes: true }
      - { key: eks:kubernetes-node-pool-name, value: <general-purpose>, scopes: true }
      - { key: "kubernetes.io/cluster/{clusterName}", value: owned }
  volume:
    include: cluster
    setting: the StorageClass's `tagSpecification`
    from: StorageClass:[provisioner=ebs.csi.eks.amazonaws.com].parameters.tagSpecification*
    tags: [{ key: CSIVolumeName, value: pvc-<3f9c1a52> }, { key: ebs.csi.eks.amazonaws.com/cluster, value: "true" }]
  snapshot:
    include: cluster
    setting: the VolumeSnapshotClass's `tagSpecification`
    from: VolumeSnapshotClass:[driver=ebs.csi.eks.amazonaws.com].parameters.tagSpecification*
    tags: [{ key: CSIVolumeSnapshotName, value: snapshot-<3f9c1a52> }, { key: ebs.csi.eks.amazonaws.com/cluster, value: "true" }]
  interface: { include: cluster, tags: [{ key: eks:kubernetes-cni-node-name, value: <i-0a1b2c3d4e5f60718>, scopes: true }] }
  ingress:
    include: cluster
    setting: the IngressClassParams's `spec.tags`
    from:
      - IngressClassParams.eks.amazonaws.com:spec.tags
      - Service:[spec.loadBalancerClass=eks.amazonaws.com/nlb].metadata.annotations."*/aws-load-balancer-additional-resource-tags"
    tags: [{ key: ingress.eks.amazonaws.com/stack, value: <web/shop> }, { key: ingress.eks.amazonaws.com/resource, value: <LoadBalancer> }]
  annotated: { include: ingress, setting: the Ingress's annotation `alb.ingress.kubernetes.io/tags`, from: *ingressTags }

# No code is public, so these are the calls that AWS's managed policies and its guide to custom tags imply.
requests:
  - denied: No node launches, although the node pools may read as ready.
    evidence: https://docs.aws.amazon.com/aws-managed-policy/latest/reference/AmazonEKSComputePolicy.html
    requests:
      - tags: node
        requests:
          - resource: arn:{partition}:ec2:{region}:{account}:launch-template/*
            requests:
              - { action: ec2:CreateLaunchTemplate }
              - { action: ec2:CreateTags, impliedBy: ec2:CreateLaunchTemplate, context: { ec2:CreateAction: CreateLaunchTemplate } }
          - resource:
              - arn:{partition}:ec2:{region}:{account}:fleet/*
              - arn:{partition}:ec2:{region}:{account}:instance/*
              - arn:{partition}:ec2:{region}:{account}:volume/*
            requests:
              - { action: ec2:CreateFleet }
              - { action: ec2:CreateTags, impliedBy: ec2:CreateFleet, context: { ec2:CreateAction: CreateFleet } }
          - resource:
              - arn:{partition}:ec2:{region}:{account}:instance/*
              - arn:{partition}:ec2:{region}:{account}:volume/*
              - arn:{partition}:ec2:{region}:{account}:network-interface/*
              - arn:{partition}:ec2:{region}:{account}:spot-instances-request/*
            impliedBy: ec2:CreateFleet
            requests: [{ action: ec2:RunInstances }, { action: ec2:CreateTags, context: { ec2:CreateAction: RunInstances } }]
      - action: [ec2:CreateFleet, ec2:RunInstances]
        requests:
          - { resource: "arn:{partition}:ec2:{region}:{account}:launch-template/<lt-0a1b2c3d4e5f60718>", resourceTags: node }
          - resource:
              - arn:{partition}:ec2:{region}::image/<ami-0a1b2c3d4e5f60718>
              - &subnet arn:{partition}:ec2:{region}:{account}:subnet/<subnet-0a1b2c3d4e5f60718>
          - { action: ec2:RunInstances, resource: &group "arn:{partition}:ec2:{region}:{account}:security-group/<sg-0a1b2c3d4e5f60718>" }
      - action: iam:AddRoleToInstanceProfile
        resource: arn:{partition}:iam::{account}:instance-profile/eks<-demo-4729105836214870193>
        feature: instanceProfiles
        evidence: https://github.com/aws/containers-roadmap/issues/2624
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{nodeRole}", context: { iam:PassedToService: "{ec2Service}" } }

  - denied: Claims stay pending.
    evidence: https://docs.aws.amazon.com/aws-managed-policy/latest/reference/AmazonEKSBlockStoragePolicy.html
    requests:
      - resource: arn:{partition}:ec2:{region}:{account}:volume/*
        tags: volume
        requests:
          - { action: ec2:CreateVolume }
          - { action: ec2:CreateTags, impliedBy: ec2:CreateVolume, context: { ec2:CreateAction: CreateVolume } }
      - resource: arn:{partition}:ec2:{region}:{account}:volume/<vol-0a1b2c3d4e5f60718>
        resourceTags: volume
        requests:
          - { action: [ec2:AttachVolume, ec2:DetachVolume, ec2:ModifyVolume], unverified: true, denied: Volumes do not attach or grow. }
          - { action: ec2:CreateSnapshot, feature: snapshots, denied: No snapshot is made. }
      - action: [ec2:AttachVolume, ec2:DetachVolume]
        resource: &instance arn:{partition}:ec2:{region}:{account}:instance/<i-0a1b2c3d4e5f60718>
        resourceTags: cluster
        unverified: true
        denied: Volumes do not attach or grow.
      - resource: arn:{partition}:ec2:{region}::snapshot/*
        feature: snapshots
        tags: snapshot
        denied: No snapshot is made.
        requests:
          - { action: ec2:CreateSnapshot }
          - { action: ec2:CreateTags, impliedBy: ec2:CreateSnapshot, context: { ec2:CreateAction: CreateSnapshot } }

  - context: { kms:ViaService: "ec2.{region}.amazonaws.com" }
    denied: Encrypted volumes vanish as soon as they are made, and so do the nodes that have one.
    gap: {}
    evidence: https://docs.aws.amazon.com/eks/latest/userguide/auto-kms.html
    requests:
      - resource: "{kmsKey}"
        feature: customerKey
        requests: &useKey
          - { action: kms:GenerateDataKeyWithoutPlaintext }
          - { action: kms:CreateGrant, context: { kms:GrantIsForAWSResource: "true" } }
          - { action: [kms:Decrypt, kms:ReEncryptFrom, kms:ReEncryptTo], unverified: true }
      - { resource: "{defaultKey}", feature: [defaultKey, encrypts], requests: *useKey }

  - denied: Pods run out of addresses.
    evidence: https://docs.aws.amazon.com/aws-managed-policy/latest/reference/AmazonEKSNetworkingPolicy.html
    requests:
      - resource: arn:{partition}:ec2:{region}:{account}:network-interface/*
        tags: interface
        requests:
          - { action: ec2:CreateNetworkInterface }
          - { action: ec2:CreateTags, impliedBy: ec2:CreateNetworkInterface, context: { ec2:CreateAction: CreateNetworkInterface } }
      - { action: ec2:CreateNetworkInterface, resource: [*subnet, *group] }
      - resourceTags: cluster
        unverified: true
        requests:
          - action: [ec2:AttachNetworkInterface, ec2:DetachNetworkInterface, ec2:AssignPrivateIpAddresses, ec2:UnassignPrivateIpAddresses]
            resource: arn:{partition}:ec2:{region}:{account}:network-interface/<eni-0a1b2c3d4e5f60718>
          - { action: [ec2:AttachNetworkInterface, ec2:DetachNetworkInterface], resource: *instance }

  - denied: No load balancer is made.
    evidence: https://docs.aws.amazon.com/aws-managed-policy/latest/reference/AmazonEKSLoadBalancingPolicy.html
    requests:
      - tags: ingress
        requests: &createLoadBalancer
          - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:loadbalancer/<app/k8s-web-shop-1a2b3c4d5e>/*
            requests:
              - { action: [elasticloadbalancing:CreateLoadBalancer, elasticloadbalancing:CreateListener] }
              - { action: elasticloadbalancing:AddTags, context: { elasticloadbalancing:CreateAction: CreateLoadBalancer } }
          - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:targetgroup/<k8s-web-shop-1a2b3c4d5e>/*
            requests:
              - { action: elasticloadbalancing:CreateTargetGroup }
              - { action: elasticloadbalancing:AddTags, context: { elasticloadbalancing:CreateAction: CreateTargetGroup } }
          - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:listener/<app/k8s-web-shop-1a2b3c4d5e/50dc6c495c0c9188/f2f7dc8efc522ab2>
            requests:
              - { action: elasticloadbalancing:CreateRule }
              - { action: elasticloadbalancing:AddTags, context: { elasticloadbalancing:CreateAction: CreateListener } }
          - action: elasticloadbalancing:AddTags
            resource: arn:{partition}:elasticloadbalancing:{region}:{account}:listener-rule/<app/k8s-web-shop-1a2b3c4d5e/50dc6c495c0c9188/f2f7dc8efc522ab2>/*
            context: { elasticloadbalancing:CreateAction: CreateRule }
          - resource: arn:{partition}:ec2:{region}:{account}:security-group/*
            requests:
              - { action: ec2:CreateSecurityGroup }
              - { action: ec2:CreateTags, context: { ec2:CreateAction: CreateSecurityGroup } }
          - feature: shield
            denied: Load balancers get no Shield protection.
            requests:
              - { action: shield:CreateProtection, resource: "*" }
              - { action: shield:TagResource, resource: "arn:{partition}:shield::{account}:protection/*" }
      - tags: annotated
        feature: [ingressTags, ingressClass]
        unverified: true
        denied: If the Ingress is of Auto Mode's class, it gets no load balancer.
        evidence: https://docs.aws.amazon.com/eks/latest/userguide/auto-configure-alb.html
        requests: *createLoadBalancer
      - { action: ec2:CreateSecurityGroup, resource: "arn:{partition}:ec2:{region}:{account}:vpc/<vpc-0a1b2c3d4e5f60718>" }
      - action: elasticloadbalancing:RegisterTargets
        resource: arn:{partition}:elasticloadbalancing:{region}:{account}:targetgroup/<k8s-web-shop-1a2b3c4d5e>/<73e2d6bc24d8a067>
        unverified: true
        denied: Traffic does not follow the pods.

  - role: node
    severity: warning
    denied: Nodes cannot pull images from ECR.
    evidence: https://docs.aws.amazon.com/eks/latest/userguide/auto-create-node-role.html
    requests:
      - { action: ecr:GetAuthorizationToken, resource: "*" }
      - { action: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer], resource: "arn:{partition}:ecr:{region}:<602401143452>:repository/<eks/coredns>" }
      - action: eks-auth:AssumeRoleForPodIdentity
        resource: arn:{partition}:eks:{region}:{account}:cluster/{clusterName}
        denied: Pods get no credentials from EKS Pod Identity.
