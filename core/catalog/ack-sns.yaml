# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-sns
name: ACK's SNS controller
repository: aws-controllers-k8s/sns-controller
releases: [1.0.11..14, 1.1.0..16, 1.2.0..3, 1.3.0..2, 1.4.0..4, 1.5.0..3, 1.6.0]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/sns-controller]
  charts: [sns-chart]
  values: [serviceAccount.name=ack-sns-controller]
  signs: ["*.sns.services.k8s.aws:kind"]
  requires: ["*.sns.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-sns-controller, chartName: ack-sns-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [sns.services.k8s.aws]
managedPolicies: [AmazonSNSFullAccess]

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  passedRole: { title: role that a resource is given, many: true, optional: true }
  passedToService: { title: service that is given a role, many: true, optional: true }
  snsTopic: { title: sns topic, many: true, optional: true, from: "Topic.sns.services.k8s.aws:spec.name" }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.sns.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.sns.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  platformApplication: { title: the kind PlatformApplication, kind: true, default: true, on: PlatformApplication.sns.services.k8s.aws:kind, off: &shown ["*.sns.services.k8s.aws:kind", "chart:", "workload:", "values:"] }
  platformEndpoint: { title: the kind PlatformEndpoint, kind: true, default: true, on: PlatformEndpoint.sns.services.k8s.aws:kind, off: *shown }
  subscription: { title: the kind Subscription, kind: true, default: true, on: Subscription.sns.services.k8s.aws:kind, off: *shown }
  topic: { title: the kind Topic, kind: true, default: true, on: Topic.sns.services.k8s.aws:kind, off: *shown }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.sns.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <sns-1.6.0> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: platformApplication
    denied: The PlatformApplication never syncs.
    evidence: pkg/resource/platform_application/sdk.go@v1.6.0
    requests:
      - { action: sns:GetPlatformApplicationAttributes, resource: "*" }
      - { action: sns:CreatePlatformApplication, resource: "*", feature: writes }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "PlatformApplication.sns.services.k8s.aws:spec.failureFeedbackRoleARN|failureFeedbackRoleRef|successFeedbackRoleARN|successFeedbackRoleRef", impliedBy: sns:CreatePlatformApplication, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: sns:SetPlatformApplicationAttributes, resource: "*", feature: writes, severity: warning, denied: A change to it does not reach AWS. }
      - { action: sns:DeletePlatformApplication, resource: "*", feature: writes, severity: warning, denied: It cannot be deleted. }
  - feature: platformEndpoint
    denied: The PlatformEndpoint never syncs.
    evidence: pkg/resource/platform_endpoint/sdk.go@v1.6.0
    requests:
      - { action: sns:GetEndpointAttributes, resource: "*" }
      - { action: sns:CreatePlatformEndpoint, resource: "*", feature: writes }
      - { action: sns:SetEndpointAttributes, resource: "*", feature: writes, severity: warning, denied: A change to it does not reach AWS. }
  - feature: subscription
    denied: The Subscription never syncs.
    evidence: pkg/resource/subscription/sdk.go@v1.6.0
    requests:
      - { action: sns:GetSubscriptionAttributes, resource: "arn:{partition}:sns:{region}:{account}:{snsTopic}", resourceTags: managed }
      - { action: sns:Subscribe, resource: "arn:{partition}:sns:{region}:{account}:{snsTopic}", feature: writes }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Subscription.sns.services.k8s.aws:spec.subscriptionRoleARN|subscriptionRoleRef", impliedBy: sns:Subscribe, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: sns:SetSubscriptionAttributes, resource: "arn:{partition}:sns:{region}:{account}:{snsTopic}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: sns:Unsubscribe, resource: "arn:{partition}:sns:{region}:{account}:{snsTopic}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: topic
    denied: The Topic never syncs.
    evidence: pkg/resource/topic/sdk.go@v1.6.0
    requests:
      - { action: [sns:GetTopicAttributes, sns:ListTagsForResource], resource: "arn:{partition}:sns:{region}:{account}:{snsTopic}", resourceTags: managed }
      - { action: sns:CreateTopic, resource: "arn:{partition}:sns:{region}:{account}:{snsTopic}", feature: writes, tags: managed }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Topic.sns.services.k8s.aws:spec.applicationFailureFeedbackRoleARN|applicationFailureFeedbackRoleRef|applicationSuccessFeedbackRoleARN|applicationSuccessFeedbackRoleRef|firehoseFailureFeedbackRoleARN|firehoseFailureFeedbackRoleRef|firehoseSuccessFeedbackRoleARN|firehoseSuccessFeedbackRoleRef|httpFailureFeedbackRoleARN|httpFailureFeedbackRoleRef|httpSuccessFeedbackRoleARN|httpSuccessFeedbackRoleRef|lambdaFailureFeedbackRoleARN|lambdaFailureFeedbackRoleRef|lambdaSuccessFeedbackRoleARN|lambdaSuccessFeedbackRoleRef|sqsFailureFeedbackRoleARN|sqsFailureFeedbackRoleRef|sqsSuccessFeedbackRoleARN|sqsSuccessFeedbackRoleRef", impliedBy: sns:CreateTopic, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: sns:TagResource, resource: "arn:{partition}:sns:{region}:{account}:{snsTopic}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [sns:UntagResource, sns:SetTopicAttributes], resource: "arn:{partition}:sns:{region}:{account}:{snsTopic}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: sns:DeleteTopic, resource: "arn:{partition}:sns:{region}:{account}:{snsTopic}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
