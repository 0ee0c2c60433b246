# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-sqs
name: ACK's SQS controller
repository: aws-controllers-k8s/sqs-controller
releases: [1.0.14..17, 1.1.0..16, 1.2.0..2, 1.3.0..1, 1.4.0..3, 1.5.0..4, 1.6.0..1]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/sqs-controller]
  charts: [sqs-chart]
  values: [serviceAccount.name=ack-sqs-controller]
  signs: ["*.sqs.services.k8s.aws:kind"]
  requires: ["*.sqs.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-sqs-controller, chartName: ack-sqs-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [sqs.services.k8s.aws]
managedPolicies: [AmazonSQSFullAccess]

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  sqsQueue: { title: sqs queue, many: true, optional: true, from: "Queue.sqs.services.k8s.aws:spec.queueName" }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.sqs.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.sqs.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  queue: { title: the kind Queue, kind: true, default: true, on: Queue.sqs.services.k8s.aws:kind, off: &shown ["*.sqs.services.k8s.aws:kind", "chart:", "workload:", "values:"] }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.sqs.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <sqs-1.6.1> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: queue
    denied: The Queue never syncs.
    evidence: pkg/resource/queue/sdk.go@v1.6.1
    requests:
      - { action: [sqs:GetQueueAttributes, sqs:ListQueueTags], resource: "arn:{partition}:sqs:{region}:{account}:{sqsQueue}", resourceTags: managed }
      - { action: sqs:CreateQueue, resource: "arn:{partition}:sqs:{region}:{account}:{sqsQueue}", feature: writes, tags: managed }
      - { action: sqs:TagQueue, resource: "arn:{partition}:sqs:{region}:{account}:{sqsQueue}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [sqs:UntagQueue, sqs:SetQueueAttributes], resource: "arn:{partition}:sqs:{region}:{account}:{sqsQueue}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: sqs:DeleteQueue, resource: "arn:{partition}:sqs:{region}:{account}:{sqsQueue}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
