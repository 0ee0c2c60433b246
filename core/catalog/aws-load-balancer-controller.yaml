schema: 1
id: aws-load-balancer-controller
name: AWS Load Balancer Controller
repository: kubernetes-sigs/aws-load-balancer-controller
releases: [2.4.0..7, 2.5.0..4, 2.6.0..2, 2.7.0..2, 2.8.0..3, 2.9.0..2, 2.10.0..1, 2.11.0, 2.12.0, 2.13.0..4, 2.14.0..1,
  2.15.0, 2.16.0, 2.17.0..1, 3.0.0, 3.1.0, 3.2.0..2, 3.3.0, 3.4.0..3, 3.5.0]

detect:
  images: [aws-load-balancer-controller]
  charts: [aws-load-balancer-controller]
  chartVersions: {
    2.4.0..1: 1.4.0..1, 2.4.2: 1.4.2..3, 2.4.3..7: 1.4.4..8, 2.5.0: 1.5.0, 2.5.1: 1.5.1..2, 2.5.2..4: 1.5.3..5,
    2.6.0..2: 1.6.0..2, 2.7.0..2: 1.7.0..2, 2.8.0..2: 1.8.0..2, 2.8.3: 1.8.3..4, 2.9.0..2: 1.9.0..2, 2.10.0..1: 1.10.0..1,
    2.11..13.0: 1.11..13.0, 2.13.1..4: 1.13.1..4, 2.14.0..1: 1.14.0..1, 2.15..16.0: 1.15..16.0, 2.17.0..1: 1.17.0..1 }
  values: ["[clusterName].vpcId|enableWaf*|enableShield|ingressClass*|controllerConfig|defaultTargetType|enableServiceMutatorWebhook"]
  signs: ["TargetGroupBinding.elbv2.k8s.aws:"]

serviceAccount: { namespace: kube-system, name: aws-load-balancer-controller, namespaceKeys: [] }

---
credentials:
  metadata:
    asksFor: its VPC
    unless: [values:vpcId, values:vpcTags, arg:aws-vpc-id, arg:aws-vpc-tags, env:NODENAME]
    setting: "`vpcId`"
    logs: [failed to fetch VPC ID from instance metadata, failed to introspect vpcID from EC2Metadata]
    breaks: The pod exits at start.
    evidence: pkg/aws/cloud.go@v3.5.0
  withoutPodIdentity: { releases: "<2.7.0", evidence: go.mod@v2.7.0 }

values:
  region: { from: [values:region, arg:aws-region, env:AWS_REGION] }
  clusterName: { title: cluster name, from: [values:clusterName, arg:cluster-name] }
  loadBalancerName:
    title: load balancer's own name
    many: true
    optional: true
    from: &ownName [Ingress:metadata.annotations."alb.ingress.kubernetes.io/load-balancer-name", IngressClassParams:spec.loadBalancerName]
  networkBalancerName:
    title: network load balancer's own name
    many: true
    optional: true
    from: &ownNetworkName Service:metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-name"
  webAcl:
    title: web ACL's name and id
    many: true
    optional: true
    strip: ["*/webacl/"]
    from: Ingress:metadata.annotations."alb.ingress.kubernetes.io/wafv2-acl-arn"=arn:*
  hostedZone: { title: hosted zone, many: true, optional: true }
  targetGroup:
    title: bound target group
    many: true
    optional: true
    strip: ["*:targetgroup/"]
    from: TargetGroupBinding.elbv2.k8s.aws:[!metadata.labels."*.k8s.aws*/stack*"].spec[!iamRoleArnToAssume].targetGroupARN=*:targetgroup/*
  targetGroupRole: { title: role for a target group, many: true, from: &targetGroupRole TargetGroupBinding:spec.iamRoleArnToAssume }

features:
  ingresses:
    title: application load balancers
    default: true
    # The bindings that the controller makes itself are labelled with what they serve.
    on: [Ingress|IngressClassParams:kind, &gateway Gateway.gateway.networking.k8s.io:kind, TargetGroupBinding:metadata.labels."ingress.k8s.aws/*|gateway.k8s.aws*"]
    off: Service:metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-*"
    likelyOff: &binding TargetGroupBinding.elbv2.k8s.aws:kind
  services:
    title: network load balancers
    default: true
    on:
      - Service:spec.type=LoadBalancer
      - Service:metadata.annotations."*/aws-load-balancer-type"
      - *gateway
      - TargetGroupBinding:metadata.labels."service.k8s.aws/*|gateway.k8s.aws*"
    off: [Ingress:metadata.annotations."alb.ingress.kubernetes.io/*", Ingress:spec.ingressClassName=alb]
    likelyOff: *binding
  loadBalancers: { title: load balancers, default: true, anyOf: [ingresses, services] }
  bindings:
    title: TargetGroupBindings of your own
    on: TargetGroupBinding.elbv2.k8s.aws:[!metadata.labels."*.k8s.aws*/stack*"].spec[!iamRoleArnToAssume]
  bindingRules: { title: security group rules for a binding, on: TargetGroupBinding.elbv2.k8s.aws:spec.networking }
  podInterfaces: { title: bound pods on Fargate or with their own security groups, on: SecurityGroupPolicy:kind }
  ownNames: { title: a load balancer with a name of your own, on: *ownName }
  ownNetworkNames: { title: a network load balancer with a name of your own, on: *ownNetworkName }
  listenerAttributes:
    title: listener attributes
    releases: ">=2.9.0"
    on: Ingress|Service:metadata.annotations."*.kubernetes.io/*listener-attributes.*"
  listenerTags:
    title: tags on listeners and rules
    default: true
    setting: the gate `ListenerRulesTagging`
    off: [values:controllerConfig.featureGates.ListenerRulesTagging=false, arg:feature-gates=*ListenerRulesTagging=false*]
  trustStores:
    title: mutual authentication
    releases: ">=2.7.0"
    on: Ingress:metadata.annotations."alb.ingress.kubernetes.io/mutual-authentication"=*trustStore*
  capacityGate:
    title: the gate `LBCapacityReservation`
    default: true
    off: [values:controllerConfig.featureGates.LBCapacityReservation=false, arg:feature-gates=*LBCapacityReservation=false*]
  reservedCapacity:
    title: a minimum load balancer capacity
    releases: ">=2.11.0"
    on:
      - Ingress|Service:metadata.annotations."*.kubernetes.io/*minimum-load-balancer-capacity"
      - IngressClassParams:spec.minimumLoadBalancerCapacity
  ipamPools:
    title: addresses from an IPAM pool
    releases: ">=2.12.0"
    on: [Ingress:metadata.annotations."alb.ingress.kubernetes.io/ipam-ipv4-pool-id", IngressClassParams:spec.ipamConfiguration]
  subnetsByRoute:
    title: subnet discovery by route table
    default: ">=2.13.0"
    releases: ">=2.13.0"
    setting: the gate `SubnetDiscoveryByReachability`
    off:
      - values:controllerConfig.featureGates.SubnetDiscoveryByReachability=false
      - arg:feature-gates=*SubnetDiscoveryByReachability=false*
  managedSecurityGroups:
    title: security groups that the controller makes
    default: true
    on:
      - Ingress:[!metadata.annotations."alb.ingress.kubernetes.io/security-groups"].kind
      - Service:[!metadata.annotations."*/aws-load-balancer-security-groups|*/aws-load-balancer-disable-nlb-sg"].spec.type=LoadBalancer
      - Ingress|Service:metadata.annotations."*manage-backend-security-group-rules"
    likelyOff: Ingress|Service:metadata.annotations."alb.ingress.kubernetes.io/security-groups|*/aws-load-balancer-security-groups"
  backendSecurityGroup:
    title: the shared backend security group that the controller makes
    default: true
    setting: "`enableBackendSecurityGroup`"
    off: [values:backendSecurityGroup, values:enableBackendSecurityGroup=false, arg:backend-security-group, arg:enable-backend-security-group=false]
  networkSecurityGroups:
    title: security groups on network load balancers
    default: true
    setting: the gate `NLBSecurityGroup`
    off: [values:controllerConfig.featureGates.NLBSecurityGroup=false, arg:feature-gates=*NLBSecurityGroup=false*]
  elasticIps: { title: Elastic IPs, on: Service:metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-eip-allocations" }
  ipv6Targets: { title: IPv6 target groups, on: [cluster:ipFamily=ipv6|IPv6, TargetGroupBinding:spec.ipAddressType=ipv6] }
  outposts: { title: Outposts, on: Ingress:metadata.annotations."alb.ingress.kubernetes.io/customer-owned-ipv4-pool" }
  cognito: { title: Cognito login, on: Ingress:metadata.annotations."alb.ingress.kubernetes.io/auth-type"=cognito }
  certificateDiscovery:
    title: certificate discovery
    setting: HTTPS without the `certificate-arn` annotation
    on:
      - Ingress:metadata.annotations[!"alb.ingress.kubernetes.io/certificate-arn"]."alb.ingress.kubernetes.io/listen-ports"=*HTTPS*
      - Ingress:[metadata.annotations["alb.ingress.kubernetes.io/*"][!"*/certificate-arn|*/listen-ports"]].spec.tls
      - Ingress:[!metadata.annotations."*/certificate-arn|*/listen-ports"].spec[ingressClassName=alb].tls
  classCertificates: { title: certificates that an IngressClassParams names, releases: ">=2.8.0", on: IngressClassParams:spec.certificateArn }
  waf: { title: classic WAF support, default: true, setting: "`enableWaf`", off: [values:enableWaf=false, arg:enable-waf=false] }
  wafv2: { title: WAFv2 support, default: true, setting: "`enableWafv2`", off: [values:enableWafv2=false, arg:enable-wafv2=false] }
  wafAcl: { title: a classic web ACL, on: Ingress:metadata.annotations."alb.ingress.kubernetes.io/w*-acl-id" }
  wafv2Acl:
    title: a WAFv2 web ACL
    on: [Ingress:metadata.annotations."alb.ingress.kubernetes.io/wafv2-acl-*", IngressClassParams:spec.wafv2Acl*]
  wafv2AclName:
    title: a web ACL chosen by name
    releases: ">=2.14.0"
    on: [Ingress:metadata.annotations."alb.ingress.kubernetes.io/wafv2-acl-name", IngressClassParams:spec.wafv2AclName]
  shield: { title: Shield support, default: true, setting: "`enableShield`", off: [values:enableShield=false, arg:enable-shield=false] }
  shieldProtection:
    title: Shield Advanced protection
    on: Ingress:metadata.annotations."alb.ingress.kubernetes.io/shield-advanced-protection"
  taggingApi:
    title: the resource groups tagging API
    releases: ">=2.5.2"
    setting: the gate `EnableRGTAPI`
    on: [values:controllerConfig.featureGates.EnableRGTAPI=true, arg:feature-gates=*EnableRGTAPI=true*]
  crossAccountTargets: { title: target groups in another account, releases: ">=2.12.0", on: *targetGroupRole }
  globalAccelerator:
    title: Global Accelerator
    releases: ">=2.17.0"
    setting: the gate `GlobalAcceleratorController`
    on: [values:controllerConfig.featureGates.GlobalAcceleratorController=true, arg:feature-gates=*GlobalAcceleratorController=true*]
  certificateManagement:
    title: certificates that the controller requests
    releases: ">=3.3.0"
    setting: the gate `EnableCertificateManagement`
    on: [values:controllerConfig.featureGates.EnableCertificateManagement=true, arg:feature-gates=*EnableCertificateManagement=true*]
  privateCertificates:
    title: certificates from a private CA
    releases: ">=3.3.0"
    on: Ingress:metadata.annotations."alb.ingress.kubernetes.io/acm-pca-arn"

tags:
  default: { setting: "`defaultTags`", from: [values:defaultTags, arg:default-tags] }
  cluster:
    include: default
    tags: [{ key: elbv2.k8s.aws/cluster, value: "{clusterName}", scopes: true }]
  # A later change sends only the keys that differ, so never the cluster's.
  changed:
    include: default
    from: [Ingress:metadata.annotations."alb.ingress.kubernetes.io/tags", IngressClassParams.elbv2.k8s.aws:spec.tags]
    tags: [{ key: ingress.k8s.aws/stack, value: <web/shop> }, { key: ingress.k8s.aws/resource, value: <LoadBalancer> }]
  ingress: { include: [cluster, changed] }
  service:
    include: cluster
    from: &serviceTags Service:metadata.annotations."service.beta.kubernetes.io/aws-load-balancer-additional-resource-tags"
    tags: [{ key: service.k8s.aws/stack, value: <web/shop> }, { key: service.k8s.aws/resource, value: <LoadBalancer> }]
  backend: { include: cluster, tags: [{ key: elbv2.k8s.aws/resource, value: backend-sg }] }
  listener:
    from: [values:defaultTags, arg:default-tags, Ingress:metadata.annotations."alb.ingress.kubernetes.io/tags", *serviceTags]
    tags:
      - { key: elbv2.k8s.aws/cluster, value: "{clusterName}", feature: listenerTags, scopes: true }
      - { key: ingress.k8s.aws/stack, value: <web/shop>, feature: listenerTags }
      - { key: ingress.k8s.aws/resource, value: <443>, feature: listenerTags }
  # No grant tests the tag, so that a generated policy also serves the groups that users bind.
  targets: { open: true, tags: [{ key: elbv2.k8s.aws/cluster, value: "{clusterName}" }] }
  nodes: { open: true, lacks: elbv2.k8s.aws/cluster, tags: [{ key: "kubernetes.io/cluster/{clusterName}", value: <owned> }] }
  accelerator:
    include: cluster
    tags: [{ key: aga.k8s.aws/stack, value: <web/shop> }, { key: aga.k8s.aws/resource, value: GlobalAccelerator, scopes: true }]

requests:
  - feature: loadBalancers
    requests:
      - resource: "*"
        denied: No Ingress or Service is reconciled.
        evidence: pkg/deploy/stack_deployer.go@v3.5.0
        requests:
          - action: [elasticloadbalancing:DescribeLoadBalancers, elasticloadbalancing:DescribeLoadBalancerAttributes,
              elasticloadbalancing:DescribeTargetGroupAttributes, elasticloadbalancing:DescribeListeners,
              elasticloadbalancing:DescribeRules, elasticloadbalancing:DescribeTags]
          - { action: elasticloadbalancing:DescribeListenerCertificates, denied: Load balancers with a TLS listener are not reconciled. }
          - action: [ec2:DescribeSubnets, ec2:DescribeAvailabilityZones, ec2:DescribeNetworkInterfaces]
            evidence: pkg/networking/subnet_resolver.go@v3.5.0
          - { action: elasticloadbalancing:DescribeListenerAttributes, releases: ">=2.10.1", evidence: &attributes pkg/deploy/elbv2/listener_manager.go@v2.10.1 }
          - action: ec2:DescribeRouteTables
            feature: subnetsByRoute
            severity: warning
            denied: Where no subnet has the role tag, no load balancer is made.
            evidence: pkg/networking/subnet_resolver.go@v3.5.0
          - { action: tag:GetResources, feature: taggingApi, gap: {}, evidence: pkg/deploy/elbv2/tagging_manager.go@v3.5.0 }
          - action: shield:GetSubscriptionState
            feature: shield
            severity: warning
            denied: Each reconcile logs an error, and Shield protection is left alone.
      - impliedBy: elasticloadbalancing:CreateLoadBalancer
        severity: warning
        denied: The first load balancer of an account is not made.
        evidence: "#748"
        requests:
          - { action: [ec2:DescribeAccountAttributes, ec2:DescribeInternetGateways], resource: "*" }
          - action: iam:CreateServiceLinkedRole
            resource: arn:{partition}:iam::{account}:role/aws-service-role/elasticloadbalancing.amazonaws.com/AWSServiceRoleForElasticLoadBalancing
            context: { iam:AWSServiceName: elasticloadbalancing.amazonaws.com }
          - action: ec2:GetSecurityGroupsForVpc
            resource: &vpc arn:{partition}:ec2:{region}:{account}:vpc/<vpc-0a1b2c3d4e5f60718>
            nameable: true
            requiredSince: October 2024
            gap: { mended: 2.10.0 }
            denied: In an account where AWS enforces it, no load balancer is made.
            evidence: "#3917"
      - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:targetgroup/<k8s-web-shop-1a2b3c4d5e>/<73e2d6bc24d8a067>
        denied: A change to an Ingress or a Service does not reach AWS.
        evidence: pkg/deploy/elbv2/target_group_manager.go@v3.5.0
        requests:
          - resourceTags: ingress
            requests:
              - { action: [elasticloadbalancing:ModifyTargetGroup, elasticloadbalancing:ModifyTargetGroupAttributes] }
              - &retag { action: [elasticloadbalancing:AddTags, elasticloadbalancing:RemoveTags], tags: changed, denied: Tags cannot be changed. }
              - { action: elasticloadbalancing:DeleteTargetGroup, denied: Deleting an Ingress or a Service hangs. }
          - action: &register [elasticloadbalancing:RegisterTargets, elasticloadbalancing:DeregisterTargets]
            resourceTags: targets
            denied: Traffic does not follow the pods.
      - feature: managedSecurityGroups
        denied: No load balancer gets its security group.
        evidence: pkg/networking/backend_sg_provider.go@v3.5.0
        requests:
          - { action: ec2:CreateSecurityGroup, resource: *vpc, nameable: true }
          - resource: &newGroup arn:{partition}:ec2:{region}:{account}:security-group/*
            feature: backendSecurityGroup
            tags: backend
            requests: &createGroup
              - { action: ec2:CreateSecurityGroup }
              - { action: ec2:CreateTags, impliedBy: ec2:CreateSecurityGroup, context: { ec2:CreateAction: CreateSecurityGroup } }
          - resource: arn:{partition}:ec2:{region}:{account}:security-group/<sg-0a1b2c3d4e5f60718>
            resourceTags: ingress
            requests:
              - { action: [ec2:AuthorizeSecurityGroupIngress, ec2:RevokeSecurityGroupIngress] }
              - { action: [ec2:CreateTags, ec2:DeleteTags], tags: changed, denied: Tags cannot be changed. }
              - { action: ec2:DeleteSecurityGroup, denied: Deleting an Ingress or a Service hangs. }
      - &admit
        action: [ec2:AuthorizeSecurityGroupIngress, ec2:RevokeSecurityGroupIngress]
        resource: arn:{partition}:ec2:{region}:{account}:security-group/<sg-0f9e8d7c6b5a40312>
        nameable: true
        resourceTags: nodes
        denied: The nodes' security group does not admit the load balancer, so targets stay unhealthy.
        evidence: pkg/networking/networking_manager.go@v3.5.0
      - releases: <2.8.2
        denied: No Ingress is reconciled.
        requests:
          - action: wafv2:GetWebACLForResource
            resource: &anyAcl arn:{partition}:wafv2:{region}:{account}:regional/webacl/*/*
            feature: wafv2
            evidence: pkg/deploy/wafv2/web_acl_association_synthesizer.go@v2.4.0
          - action: waf-regional:GetWebACLForResource
            resource: &classicAcl arn:{partition}:waf-regional:{region}:{account}:webacl/*
            feature: waf
            evidence: "#3800"
  - action: elasticloadbalancing:DescribeListenerAttributes
    resource: "*"
    releases: ">=2.9.0 <2.10.1"
    feature: services
    denied: Services with a TCP listener are not reconciled.
    evidence: *attributes

  # All that bindings need. A group that the controller did not make may have any tags.
  - resource: "*"
    denied: No target group gets its targets.
    evidence: pkg/targetgroupbinding/resource_manager.go@v3.5.0
    requests:
      - action: [elasticloadbalancing:DescribeTargetGroups, elasticloadbalancing:DescribeTargetHealth,
          ec2:DescribeSecurityGroups, ec2:DescribeInstances, ec2:DescribeVpcs]
        evidence: docs/deploy/installation.md@v3.5.0
      - action: *register
        denied: Traffic does not follow the pods.
        resource: arn:{partition}:elasticloadbalancing:{region}:{account}:targetgroup/{targetGroup}
        requests: [{ feature: bindings }, { feature: ["!bindings", "!crossAccountTargets", "!loadBalancers"] }]
      - feature: [bindingRules, "!loadBalancers"]
        requests:
          - *admit
          - { action: ec2:DescribeNetworkInterfaces, feature: podInterfaces, evidence: pkg/networking/pod_eni_info_resolver.go@v3.5.0 }

  - denied: No load balancer is made.
    evidence: pkg/deploy/tracking/provider.go@v3.5.0
    requests:
      - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:loadbalancer/app/<k8s-web-shop-1a2b3c4d5e>/*
        feature: ingresses
        tags: ingress
        requests: &createLoadBalancer
          - { action: elasticloadbalancing:CreateLoadBalancer }
          - action: elasticloadbalancing:AddTags
            impliedBy: elasticloadbalancing:CreateLoadBalancer
            context: { elasticloadbalancing:CreateAction: CreateLoadBalancer }
            requiredSince: "2023"
            gap: { mended: 2.4.7 }
            evidence: "#2692"
      - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:loadbalancer/net/<k8s-web-shop-1a2b3c4d5e>/*
        feature: services
        tags: service
        requests: *createLoadBalancer
      - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:loadbalancer/app/{loadBalancerName}/*
        feature: ownNames
        tags: ingress
        requests: *createLoadBalancer
      - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:loadbalancer/net/{networkBalancerName}/*
        feature: ownNetworkNames
        tags: service
        requests: *createLoadBalancer
      - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:targetgroup/<k8s-web-shop-1a2b3c4d5e>/*
        requests:
          - action: elasticloadbalancing:CreateTargetGroup
            requests: &ofEachKind [{ feature: ingresses, tags: ingress }, { feature: services, tags: service }]
          - action: elasticloadbalancing:AddTags
            impliedBy: elasticloadbalancing:CreateTargetGroup
            context: { elasticloadbalancing:CreateAction: CreateTargetGroup }
            requiredSince: "2023"
            gap: { mended: 2.4.7 }
            evidence: "#3372"
            requests: *ofEachKind

  - denied: A change to an Ingress or a Service does not reach AWS.
    evidence: pkg/deploy/elbv2/load_balancer_manager.go@v3.5.0
    requests:
      - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:loadbalancer/app/<k8s-web-shop-1a2b3c4d5e>/<50dc6c495c0c9188>
        feature: ingresses
        resourceTags: ingress
        requests: &changeLoadBalancer
          - action: [elasticloadbalancing:ModifyLoadBalancerAttributes, elasticloadbalancing:SetIpAddressType,
              elasticloadbalancing:SetSecurityGroups, elasticloadbalancing:SetSubnets]
          - *retag
          - { action: elasticloadbalancing:CreateListener, tags: listener, denied: Load balancers get no listener. }
          - { action: elasticloadbalancing:DeleteLoadBalancer, denied: Deleting an Ingress or a Service hangs. }
          - { action: elasticloadbalancing:ModifyCapacityReservation, feature: [reservedCapacity, capacityGate] }
          - { action: elasticloadbalancing:ModifyIpPools, feature: ipamPools }
      - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:loadbalancer/net/<k8s-web-shop-1a2b3c4d5e>/<50dc6c495c0c9188>
        feature: services
        resourceTags: service
        requests: *changeLoadBalancer
      - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:loadbalancer/app/{loadBalancerName}/<50dc6c495c0c9188>
        feature: ownNames
        resourceTags: ingress
        requests: *changeLoadBalancer
      - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:loadbalancer/net/{networkBalancerName}/<50dc6c495c0c9188>
        feature: ownNetworkNames
        resourceTags: service
        requests: *changeLoadBalancer
      - resource: &listener arn:{partition}:elasticloadbalancing:{region}:{account}:listener/app/<k8s-web-shop-1a2b3c4d5e>/<50dc6c495c0c9188>/<f2f7dc8efc522ab2>
        feature: ingresses
        evidence: pkg/deploy/elbv2/listener_manager.go@v3.5.0
        requests: &changeListener
          - action: elasticloadbalancing:AddTags
            feature: listenerTags
            impliedBy: elasticloadbalancing:CreateListener
            tags: listener
            context: { elasticloadbalancing:CreateAction: CreateListener }
            denied: Load balancers get no listener.
          - resourceTags: listener
            requests:
              - action: [elasticloadbalancing:ModifyListener, elasticloadbalancing:DeleteListener,
                  elasticloadbalancing:AddListenerCertificates, elasticloadbalancing:RemoveListenerCertificates]
              - { feature: listenerTags, requests: *retag }
              - action: elasticloadbalancing:ModifyListenerAttributes
                feature: listenerAttributes
                requests: [{ feature: listenerTags }, { feature: "!listenerTags", gap: {}, unverified: true }]
      - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:listener/net/<k8s-web-shop-1a2b3c4d5e>/<50dc6c495c0c9188>/<f2f7dc8efc522ab2>
        feature: services
        evidence: pkg/deploy/elbv2/listener_manager.go@v3.5.0
        requests: *changeListener
      - action: elasticloadbalancing:CreateRule
        resource: *listener
        feature: ingresses
        tags: listener
        resourceTags: listener
        denied: An Ingress's rules are not made.
      - resource: arn:{partition}:elasticloadbalancing:{region}:{account}:listener-rule/app/<k8s-web-shop-1a2b3c4d5e>/<50dc6c495c0c9188>/<f2f7dc8efc522ab2>/<9683b2d02a6cabee>
        feature: ingresses
        evidence: pkg/deploy/elbv2/listener_rule_synthesizer.go@v3.5.0
        requests:
          - action: elasticloadbalancing:AddTags
            feature: listenerTags
            impliedBy: elasticloadbalancing:CreateRule
            tags: listener
            context: { elasticloadbalancing:CreateAction: CreateRule }
            denied: An Ingress's rules are not made.
          - resourceTags: listener
            requests:
              - { action: [elasticloadbalancing:ModifyRule, elasticloadbalancing:DeleteRule] }
              - { feature: listenerTags, requests: *retag }
              - action: elasticloadbalancing:SetRulePriorities
                releases: ">=2.12.0"
                denied: An Ingress whose rules change order is no longer reconciled.

  - resource: *newGroup
    denied: No load balancer gets its security group.
    evidence: pkg/networking/backend_sg_provider.go@v3.5.0
    requests:
      - { feature: [managedSecurityGroups, ingresses], tags: ingress, requests: *createGroup }
      - { feature: [managedSecurityGroups, services, networkSecurityGroups], releases: ">=2.6.0", tags: service, requests: *createGroup }

  - resource: "*"
    nameable: true
    denied: The load balancers that use it are not reconciled.
    evidence: pkg/deploy/stack_deployer.go@v3.5.0
    requests:
      - { action: elasticloadbalancing:DescribeTrustStores, feature: trustStores, evidence: pkg/shared_utils/alb_listener_utils.go@v3.5.0 }
      - { action: elasticloadbalancing:DescribeCapacityReservation, feature: [reservedCapacity, capacityGate] }
      - { action: ec2:DescribeIpamPools, feature: ipamPools, impliedBy: elasticloadbalancing:ModifyIpPools }
      - feature: [certificateDiscovery, "!classCertificates"]
        evidence: pkg/certs/cert_discovery.go@v3.5.0
        requests:
          - { action: acm:ListCertificates }
          - { action: acm:DescribeCertificate, resource: &certificate "arn:{partition}:acm:{region}:{account}:certificate/<3f9c1a52-7d0e-4b68-9a41-5c2e8f6d7b10>" }
      - unverified: true
        impliedBy: elasticloadbalancing:CreateLoadBalancer
        evidence: commit/ec3418567
        requests:
          - { action: ec2:DescribeAddresses, feature: elasticIps }
          - { action: ec2:DescribeVpcPeeringConnections, feature: ipv6Targets, impliedBy: elasticloadbalancing:RegisterTargets }
          - { action: [ec2:DescribeCoipPools, ec2:GetCoipPoolUsage], feature: outposts, evidence: commit/ecd172da5 }
          - action: cognito-idp:DescribeUserPoolClient
            resource: arn:{partition}:cognito-idp:{region}:{account}:userpool/<us-west-2_a1B2c3D4e>
            feature: cognito
            impliedBy: elasticloadbalancing:CreateRule
          - { action: elasticloadbalancing:SetWebAcl, feature: wafv2Acl, impliedBy: wafv2:AssociateWebACL }
          - { action: elasticloadbalancing:SetWebAcl, feature: wafAcl, impliedBy: waf-regional:AssociateWebACL }
      - resource: arn:{partition}:wafv2:{region}:{account}:regional/webacl/{webAcl}
        feature: wafv2
        evidence: pkg/deploy/wafv2/web_acl_association_synthesizer.go@v2.4.0
        requests:
          - { action: wafv2:GetWebACLForResource, resource: *anyAcl, releases: ">=2.8.2", feature: wafv2Acl }
          - { action: wafv2:AssociateWebACL, feature: wafv2Acl }
          - { action: wafv2:DisassociateWebACL, resource: *anyAcl, feature: wafv2Acl }
          - feature: wafv2AclName
            evidence: pkg/ingress/model_builder.go@v2.14.1
            requests:
              - { action: wafv2:GetWebACL, releases: 2.14.0 }
              - { action: wafv2:ListWebACLs, resource: "*", releases: ">=2.14.1", gap: {} }
      - resource: *classicAcl
        feature: waf
        evidence: "#3800"
        requests:
          - { action: waf-regional:GetWebACLForResource, releases: ">=2.8.2", feature: wafAcl }
          - { action: [waf-regional:AssociateWebACL, waf-regional:DisassociateWebACL], feature: wafAcl }
      - feature: [shieldProtection, shield]
        evidence: pkg/deploy/shield/protection_synthesizer.go@v3.5.0
        requests:
          - { action: shield:CreateProtection }
          - { action: [shield:DescribeProtection, shield:DeleteProtection], resource: "arn:{partition}:shield::{account}:protection/*" }
      - action: sts:AssumeRole
        resource: "{targetGroupRole}"
        feature: crossAccountTargets
        gap: {}
        denied: The TargetGroupBinding registers no targets.
        evidence: pkg/aws/cloud.go@v3.5.0

  - feature: globalAccelerator
    gap: {}
    denied: GlobalAccelerator objects are not reconciled.
    evidence: docs/install/aga_controller_iam_policy.json@v3.5.0
    requests:
      - { action: tag:GetResources, resource: "*" }
      - context: { aws:RequestedRegion: us-west-2 }
        resource: arn:{partition}:globalaccelerator::{account}:accelerator/<3f9c1a52-7d0e-4b68-9a41-5c2e8f6d7b10>
        requests:
          - { action: globalaccelerator:CreateAccelerator, resource: "*", tags: accelerator }
          - action: [globalaccelerator:DescribeAccelerator, globalaccelerator:UpdateAccelerator, globalaccelerator:DeleteAccelerator,
              globalaccelerator:CreateListener, globalaccelerator:UpdateListener, globalaccelerator:DeleteListener,
              globalaccelerator:CreateEndpointGroup, globalaccelerator:UpdateEndpointGroup, globalaccelerator:DeleteEndpointGroup,
              globalaccelerator:AddEndpoints, globalaccelerator:RemoveEndpoints, globalaccelerator:UntagResource,
              globalaccelerator:ListListeners, globalaccelerator:ListEndpointGroups, globalaccelerator:ListTagsForResource,
              globalaccelerator:TagResource]
            resourceTags: accelerator
          - { action: globalaccelerator:TagResource, impliedBy: globalaccelerator:CreateAccelerator, tags: accelerator }

  - feature: certificateManagement
    gap: {}
    denied: No certificate is issued for an Ingress.
    evidence: docs/install/iam_policy_acm_certs.json@v3.5.0
    requests:
      - { action: acm:RequestCertificate, resource: "*", tags: ingress }
      - { action: acm:AddTagsToCertificate, impliedBy: acm:RequestCertificate, resource: *certificate, tags: ingress }
      - { action: [acm:ListTagsForCertificate, acm:DescribeCertificate], resource: *certificate }
      - { action: acm:DeleteCertificate, resource: *certificate, resourceTags: ingress }
      - action: [acm-pca:IssueCertificate, acm-pca:GetCertificate, acm-pca:ListPermissions]
        resource: arn:{partition}:acm-pca:{region}:{account}:certificate-authority/<3f9c1a52-7d0e-4b68-9a41-5c2e8f6d7b10>
        feature: privateCertificates
        impliedBy: acm:RequestCertificate
        unverified: true
      - { action: [acm:ListCertificates, route53:ListHostedZones], resource: "*" }
      - { action: route53:ChangeResourceRecordSets, resource: "arn:{partition}:route53:::hostedzone/{hostedZone}" }
