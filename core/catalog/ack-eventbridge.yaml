# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-eventbridge
name: ACK's EventBridge controller
repository: aws-controllers-k8s/eventbridge-controller
releases: [1.0.12..28, 1.1.0..2, 1.2.0..3, 1.3.0..2, 1.4.0..1, 1.5.0..1]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/eventbridge-controller]
  charts: [eventbridge-chart]
  values: [serviceAccount.name=ack-eventbridge-controller]
  signs: ["*.eventbridge.services.k8s.aws:kind"]
  requires: ["*.eventbridge.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-eventbridge-controller, chartName: ack-eventbridge-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [eventbridge.services.k8s.aws]
managedPolicies: [AmazonEventBridgeFullAccess]

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  eventsArchive: { title: events archive, many: true, optional: true, from: "Archive.eventbridge.services.k8s.aws:spec.name" }
  eventsEndpoint: { title: events endpoint, many: true, optional: true,
    from: "Endpoint.eventbridge.services.k8s.aws:spec.name" }
  eventsEventBus: { title: events event-bus, many: true, optional: true,
    from: "EventBus.eventbridge.services.k8s.aws:spec.name" }
  eventsRule: { title: events rule, many: true, optional: true }
  passedRole: { title: role that a resource is given, many: true, optional: true }
  passedToService: { title: service that is given a role, many: true, optional: true }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.eventbridge.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.eventbridge.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  archive: { title: the kind Archive, kind: true, default: true, on: Archive.eventbridge.services.k8s.aws:kind, off: &shown ["*.eventbridge.services.k8s.aws:kind", "chart:", "workload:", "values:"] }
  endpoint: { title: the kind Endpoint, kind: true, default: true, on: Endpoint.eventbridge.services.k8s.aws:kind, off: *shown }
  eventBus: { title: the kind EventBus, kind: true, default: true, on: EventBus.eventbridge.services.k8s.aws:kind, off: *shown }
  rule: { title: the kind Rule, kind: true, default: true, on: Rule.eventbridge.services.k8s.aws:kind, off: *shown }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.eventbridge.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <eventbridge-1.5.1> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: archive
    denied: The Archive never syncs.
    evidence: pkg/resource/archive/sdk.go@v1.5.1
    requests:
      - { action: events:DescribeArchive, resource: "arn:{partition}:events:{region}:{account}:archive/{eventsArchive}", resourceTags: managed }
      - { action: events:CreateArchive, resource: "arn:{partition}:events:{region}:{account}:archive/{eventsArchive}", feature: writes }
      - { action: events:CreateArchive, resource: "arn:{partition}:events:{region}:{account}:event-bus/{eventsEventBus}", feature: writes }
      - { action: events:UpdateArchive, resource: "arn:{partition}:events:{region}:{account}:archive/{eventsArchive}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: events:DeleteArchive, resource: "arn:{partition}:events:{region}:{account}:archive/{eventsArchive}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: endpoint
    denied: The Endpoint never syncs.
    evidence: pkg/resource/endpoint/sdk.go@v1.5.1
    requests:
      - { action: events:DescribeEndpoint, resource: "arn:{partition}:events:{region}:{account}:endpoint/{eventsEndpoint}", resourceTags: managed }
      - { action: events:CreateEndpoint, resource: "arn:{partition}:events:{region}:{account}:endpoint/{eventsEndpoint}", feature: writes }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Endpoint.eventbridge.services.k8s.aws:spec.roleARN|roleRef", impliedBy: events:CreateEndpoint, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: events:UpdateEndpoint, resource: "arn:{partition}:events:{region}:{account}:endpoint/{eventsEndpoint}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: events:DeleteEndpoint, resource: "arn:{partition}:events:{region}:{account}:endpoint/{eventsEndpoint}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: eventBus
    denied: The EventBus never syncs.
    evidence: pkg/resource/event_bus/sdk.go@v1.5.1
    requests:
      - { action: events:DescribeEventBus, resource: "arn:{partition}:events:{region}:{account}:event-bus/{eventsEventBus}", resourceTags: managed }
      - { action: events:ListTagsForResource, resource: "arn:{partition}:events:{region}:{account}:event-bus/{eventsEventBus}", resourceTags: managed, unverified: true }
      - { action: events:CreateEventBus, resource: "arn:{partition}:events:{region}:{account}:event-bus/{eventsEventBus}", feature: writes, tags: managed }
      - { action: events:UntagResource, resource: "arn:{partition}:events:{region}:{account}:event-bus/{eventsEventBus}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: events:TagResource, resource: "arn:{partition}:events:{region}:{account}:event-bus/{eventsEventBus}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: events:DeleteEventBus, resource: "arn:{partition}:events:{region}:{account}:event-bus/{eventsEventBus}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: rule
    denied: The Rule never syncs.
    evidence: pkg/resource/rule/sdk.go@v1.5.1
    requests:
      - { action: events:DescribeRule, resource: "arn:{partition}:events:{region}:{account}:rule/{eventsRule}", resourceTags: managed }
      - { action: [events:ListTagsForResource, events:ListTargetsByRule], resource: "arn:{partition}:events:{region}:{account}:rule/{eventsRule}", resourceTags: managed, unverified: true }
      - { action: events:PutRule, resource: "arn:{partition}:events:{region}:{account}:rule/{eventsRule}", feature: writes, tags: managed }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Rule.eventbridge.services.k8s.aws:spec.roleARN|roleRef", impliedBy: events:PutRule, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: [events:RemoveTargets, events:PutTargets], resource: "arn:{partition}:events:{region}:{account}:rule/{eventsRule}", feature: writes, if: "Rule.eventbridge.services.k8s.aws:spec.targets", resourceTags: managed, unverified: true }
      - { action: events:UntagResource, resource: "arn:{partition}:events:{region}:{account}:rule/{eventsRule}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: events:TagResource, resource: "arn:{partition}:events:{region}:{account}:rule/{eventsRule}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: events:DeleteRule, resource: "arn:{partition}:events:{region}:{account}:rule/{eventsRule}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
