schema: 1
id: aws-node-termination-handler
name: AWS Node Termination Handler
repository: aws/aws-node-termination-handler
releases: [1.18.0..3, 1.19..21.0, 1.22.0..1, 1.23.0..1, 1.24.0, 1.25.0..6]

detect:
  images: [aws-node-termination-handler]
  charts: [aws-node-termination-handler]
  chartVersions: {
    1.18.0..3: 0.20.0..3, 1.19..22.0: 0.21..24.0, 1.22.1: 0.24.1, 1.23.0..1: 0.25.0..1, 1.24..25.0: 0.26..27.0,
    1.25.1..6: 0.27.1..6 }
  values: [enableSqsTerminationDraining|enableSpotInterruptionDraining=*, queueURL]

serviceAccount: { namespace: kube-system, name: aws-node-termination-handler, optional: true, namespaceKeys: [] }

---
credentials:
  withoutPodIdentity: { releases: "<1.21.0", evidence: go.mod@v1.21.0 }

events:
  evidence: README.md@v1.25.6
  kinds:
    - source: aws.ec2
      type: EC2 Spot Instance Interruption Warning
      detail: [instance-id, instance-action]
      optional: true
      missed: Spot instances are taken away without being drained.
    - source: aws.ec2
      type: EC2 Instance Rebalance Recommendation
      detail: [instance-id]
      optional: true
      missed: Spot instances at risk are not noticed.
    - source: aws.ec2
      type: EC2 Instance State-change Notification
      detail: [instance-id, state]
      optional: true
      missed: Instances that stop are noticed late.
    - source: aws.health
      type: AWS Health Event
      detail: [eventArn, service, eventTypeCode, eventTypeCategory, eventScopeCode, communicationId, startTime, endTime,
        lastUpdatedTime, statusCode, eventRegion, eventDescription, eventMetadata, affectedEntities, affectedAccount, page,
        totalPages, backupEvent, actionability, personas]
      optional: true
      missed: Nodes are not drained before scheduled maintenance.
    - source: aws.autoscaling
      type: EC2 Instance-terminate Lifecycle Action
      optional: true
      missed: Instances that Auto Scaling ends are not drained.

references:
  - title: the termination handler's queue setting
    at: [values:queueURL, env:QUEUE_URL, arg:queue-url]
    of: queue
    takes: url
    breaks: It receives no events.

values:
  region: { from: [values:awsRegion, env:AWS_REGION, arg:aws-region] }
  queueName: { title: queue, strip: ["*/"], from: &queue [values:queueURL, env:QUEUE_URL, arg:queue-url] }
  queueAccount: { title: queue's account, fallback: account, extract: '/(\d{12})/', from: *queue }
  groupId: { title: Auto Scaling group's id, optional: true }
  nodeGroup: { title: Auto Scaling group, many: true, optional: true }

features:
  queue:
    title: the queue processor
    needsRole: true
    setting: "`enableSqsTerminationDraining`"
    on: [values:enableSqsTerminationDraining, env:ENABLE_SQS_TERMINATION_DRAINING, arg:enable-sqs-termination-draining]
    off: values:enableSqsTerminationDraining=false
  lifecycleHooks: { title: events from Auto Scaling lifecycle hooks, default: true }
  heartbeat:
    title: lifecycle heartbeats
    releases: ">=1.24.0"
    setting: "`heartbeatInterval`"
    on: [values:heartbeatInterval!=-1|, env:HEARTBEAT_INTERVAL!=-1|, arg:heartbeat-interval!=-1]

requests:
  - feature: queue
    denied: Nodes are not drained, and the pod exits once the error repeats.
    evidence: cmd/node-termination-handler.go@v1.25.6
    requests:
      - { action: [sqs:ReceiveMessage, sqs:DeleteMessage], resource: "arn:{partition}:sqs:{region}:{queueAccount}:{queueName}" }
      - { action: ec2:DescribeInstances, resource: "*" }
      - resource: arn:{partition}:autoscaling:{region}:{account}:autoScalingGroup:{groupId}:autoScalingGroupName/{nodeGroup}
        feature: lifecycleHooks
        evidence: pkg/monitor/sqsevent/asg-lifecycle-event.go@v1.25.6
        requests:
          - { action: autoscaling:CompleteLifecycleAction, denied: A drained instance waits out its whole lifecycle hook. }
          - feature: heartbeat
            gap: {}
            requests:
              - { action: autoscaling:RecordLifecycleActionHeartbeat, denied: An instance can be terminated before it is drained. }
              - { action: autoscaling:DescribeLifecycleHooks, resource: "*", severity: warning, denied: The interval is not held against the hook's timeout. }
