# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-route53
name: ACK's Route 53 controller
repository: aws-controllers-k8s/route53-controller
releases: [0.0.15..28, 0.1.0, 1.0.0..6, 1.1.0..2, 1.2.0..2, 1.3.0..3, 1.4.0..4, 1.5.0..2]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/route53-controller]
  charts: [route53-chart]
  values: [serviceAccount.name=ack-route53-controller]
  signs: ["*.route53.services.k8s.aws:kind"]
  requires: ["*.route53.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-route53-controller, chartName: ack-route53-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [route53.services.k8s.aws]
managedPolicies: [AmazonRoute53FullAccess]

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  route53Change: { title: route53 change, many: true, optional: true }
  route53Healthcheck: { title: route53 healthcheck, many: true, optional: true }
  route53Hostedzone: { title: route53 hostedzone, many: true, optional: true }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.route53.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.route53.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  healthCheck: { title: the kind HealthCheck, kind: true, default: true, on: HealthCheck.route53.services.k8s.aws:kind, off: &shown ["*.route53.services.k8s.aws:kind", "chart:", "workload:", "values:"] }
  hostedZone: { title: the kind HostedZone, kind: true, default: true, on: HostedZone.route53.services.k8s.aws:kind, off: *shown }
  recordSet: { title: the kind RecordSet, kind: true, default: true, on: RecordSet.route53.services.k8s.aws:kind, off: *shown }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.route53.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <route53-1.5.2> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: healthCheck
    denied: The HealthCheck never syncs.
    evidence: pkg/resource/health_check/sdk.go@v1.5.2
    requests:
      - { action: route53:GetHealthCheck, resource: "arn:{partition}:route53:::healthcheck/{route53Healthcheck}", resourceTags: managed }
      - { action: route53:ListTagsForResource, resource: "arn:{partition}:route53:::healthcheck/{route53Healthcheck}", resourceTags: managed, unverified: true }
      - { action: route53:CreateHealthCheck, resource: "*", feature: writes }
      - { action: route53:ChangeTagsForResource, resource: "arn:{partition}:route53:::healthcheck/{route53Healthcheck}", feature: writes, resourceTags: managed, unverified: true }
      - { action: route53:UpdateHealthCheck, resource: "arn:{partition}:route53:::healthcheck/{route53Healthcheck}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: route53:DeleteHealthCheck, resource: "arn:{partition}:route53:::healthcheck/{route53Healthcheck}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: hostedZone
    denied: The HostedZone never syncs.
    evidence: pkg/resource/hosted_zone/sdk.go@v1.5.2
    requests:
      - { action: route53:GetHostedZone, resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", resourceTags: managed }
      - { action: route53:ListTagsForResource, resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", resourceTags: managed, unverified: true }
      - { action: route53:CreateHostedZone, resource: "*", feature: writes }
      - { action: route53:ChangeTagsForResource, resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", feature: writes, resourceTags: managed, unverified: true }
      - { action: route53:DeleteHostedZone, resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: [route53:AssociateVPCWithHostedZone, route53:DisassociateVPCFromHostedZone], resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", releases: ">=1.3.0", feature: writes, if: "HostedZone.route53.services.k8s.aws:spec.vpc|vpcs", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
  - feature: recordSet
    denied: The RecordSet never syncs.
    evidence: pkg/resource/record_set/sdk.go@v1.5.2
    requests:
      - { action: [route53:GetHostedZone, route53:ListResourceRecordSets], resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", resourceTags: managed }
      - { action: route53:GetChange, resource: "arn:{partition}:route53:::change/{route53Change}", unverified: true }
      - { action: route53:ChangeResourceRecordSets, resource: "arn:{partition}:route53:::hostedzone/{route53Hostedzone}", feature: writes }
