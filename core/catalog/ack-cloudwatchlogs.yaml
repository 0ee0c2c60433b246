# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-cloudwatchlogs
name: ACK's CloudWatch Logs controller
repository: aws-controllers-k8s/cloudwatchlogs-controller
releases: [0.0.8..11, 1.0.0..14, 1.1.0..2, 1.2.0..4, 1.3.0..2, 1.4.0..1]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/cloudwatchlogs-controller]
  charts: [cloudwatchlogs-chart]
  values: [serviceAccount.name=ack-cloudwatchlogs-controller]
  signs: ["*.cloudwatchlogs.services.k8s.aws:kind"]
  requires: ["*.cloudwatchlogs.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-cloudwatchlogs-controller, chartName: ack-cloudwatchlogs-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [cloudwatchlogs.services.k8s.aws]
managedPolicies: []

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  logsLogGroup: { title: logs log-group, many: true, optional: true,
    from: "LogGroup.cloudwatchlogs.services.k8s.aws:spec.name" }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.cloudwatchlogs.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.cloudwatchlogs.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  logGroup: { title: the kind LogGroup, kind: true, default: true, on: LogGroup.cloudwatchlogs.services.k8s.aws:kind, off: &shown ["*.cloudwatchlogs.services.k8s.aws:kind", "chart:", "workload:", "values:"] }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.cloudwatchlogs.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <cloudwatchlogs-1.4.1> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: logGroup
    denied: The LogGroup never syncs.
    evidence: pkg/resource/log_group/sdk.go@v1.4.1
    requests:
      - { action: logs:DescribeLogGroups, resource: "*" }
      - { action: logs:DescribeSubscriptionFilters, resource: "arn:{partition}:logs:{region}:{account}:log-group:{logsLogGroup}:log-stream:<>", resourceTags: managed }
      - { action: logs:CreateLogGroup, resource: "arn:{partition}:logs:{region}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes, tags: managed }
      - { action: logs:PutRetentionPolicy, resource: "arn:{partition}:logs:{region}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes, if: "LogGroup.cloudwatchlogs.services.k8s.aws:spec.retentionDays", resourceTags: managed, unverified: true }
      - { action: logs:DeleteRetentionPolicy, resource: "arn:{partition}:logs:{region}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes, resourceTags: managed, unverified: true }
      - { action: [logs:DeleteSubscriptionFilter, logs:PutSubscriptionFilter], resource: "arn:{partition}:logs:{region}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes, if: "LogGroup.cloudwatchlogs.services.k8s.aws:spec.subscriptionFilters", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: logs:DeleteLogGroup, resource: "arn:{partition}:logs:{region}:{account}:log-group:{logsLogGroup}:log-stream:<>", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: logs:ListTagsForResource, resource: "arn:{partition}:logs:{region}:{account}:log-group:{logsLogGroup}", releases: ">=1.0.12", resourceTags: managed }
      - { action: logs:UntagResource, resource: "arn:{partition}:logs:{region}:{account}:log-group:{logsLogGroup}", releases: ">=1.0.12", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: logs:TagResource, resource: "arn:{partition}:logs:{region}:{account}:log-group:{logsLogGroup}", releases: ">=1.0.12", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
