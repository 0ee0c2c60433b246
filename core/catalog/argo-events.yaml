schema: 1
id: argo-events
name: Argo Events' SQS source
repository: argoproj/argo-events
releases: [1.9.0..11]
limits: >-
  It covers only the SQS source. Of its `roleARN`, it checks only that the pod may assume it.

detect:
  images: [argoproj/argo-events]
  charts: [argo-events]
  chartVersions: { 1.9.0: 2.4.2, 1.9.1: 2.4.3..5, 1.9.2: 2.4.6..8, 1.9.3: 2.4.9..11, 1.9.4: 2.4.12, 1.9.5: 2.4.13..14,
    1.9.6: 2.4.15, 1.9.7: 2.4.16, 1.9.8: 2.4.17, 1.9.9: 2.4.18..19, 1.9.10: 2.4.20..22 }
  signs: &queues
    - EventSource.argoproj.io:spec.sqs.*[!accessKey][!endpoint].queue
  requires: *queues

symptoms:
  - text: failed to get the queue url for
    means: An SQS source could not look up its queue. SQS has none of that name in that region, or does not show it to the role.
    help: Allow `sqs:GetQueueUrl` for the service account in the EventSource's `template`.
    denies: sqs:GetQueueUrl
    evidence: pkg/eventsources/sources/awssqs/start.go@v1.9.11

---
credentials:
  withoutPodIdentity: { releases: "<1.9.3", evidence: go.mod@v1.9.3 }
  pods:
    - at: EventSource.argoproj.io:spec[sqs.*[!accessKey][!endpoint]]
      serviceAccount: template.serviceAccountName

values:
  queueName: { title: queue, many: true, from: "EventSource.argoproj.io:spec.sqs.*[!accessKey][!roleARN][!endpoint].queue" }
  queueRegion: { title: queue's region, many: true, fallback: region, from: "EventSource.argoproj.io:spec.sqs.*[!accessKey][!roleARN][!endpoint].region" }
  queueAccount: { title: queue's account, many: true, fallback: account, from: "EventSource.argoproj.io:spec.sqs.*[!accessKey][!roleARN][!endpoint].queueAccountId" }
  otherRole:
    title: role of a source
    many: true
    from: &otherRoles EventSource.argoproj.io:spec.sqs.*.roleARN

features:
  otherRoles: { title: a source with a role of its own, on: *otherRoles }
  queues:
    title: a source that reads with the pod's role
    default: true
    on: EventSource.argoproj.io:spec.sqs.*[!accessKey][!roleARN][!endpoint].queue
    off: EventSource.argoproj.io:spec.sqs

each: EventSource.argoproj.io:spec.sqs

context: { aws:RequestedRegion: "{queueRegion}" }

requests:
  - resource: arn:{partition}:sqs:{queueRegion}:{queueAccount}:{queueName}
    feature: queues
    evidence: pkg/eventsources/sources/awssqs/start.go@v1.9.11
    requests:
      - { action: [sqs:GetQueueUrl, sqs:ReceiveMessage], denied: The source gets no event. }
      - { action: sqs:DeleteMessage, denied: Each event comes again and again. }
  - action: sts:AssumeRole
    resource: "{otherRole}"
    feature: otherRoles
    denied: That source gets no credentials.
    evidence: pkg/eventsources/common/aws/aws.go@v1.9.11
