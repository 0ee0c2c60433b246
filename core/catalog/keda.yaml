schema: 1
id: keda
name: KEDA
repository: kedacore/keda
releases: [2.14.0..1, 2.15.0..1, 2.16.0..1, 2.17.0..3, 2.18.0..3, 2.19.0, 2.20.0..2]
limits: >-
  It covers the scalers for SQS, Kinesis, CloudWatch, DynamoDB and its streams, and not secrets that it reads for other scalers.

detect:
  images: [kedacore/keda]
  charts: [keda]
  chartVersions: { 2.14.0: 2.14.0..2, 2.15.0: 2.15.0, 2.15.1: 2.15.1..2, 2.16.0: 2.16.0, 2.16.1: 2.16.1, 2.17.0: 2.17.0,
    2.17.1: 2.17.1, 2.17.2: 2.17.2, 2.18.0: 2.18.0, 2.18.1: 2.18.1, 2.18.2: 2.18.2, 2.18.3: 2.18.3, 2.19.0: 2.19.0,
    2.20.0: 2.20.0, 2.20.1: 2.20.1, 2.20.2: 2.20.2 }
  values: [podIdentity.aws.irsa, serviceAccount.operator]
  signs: &triggers
    - ScaledObject|ScaledJob:spec.triggers.type=aws-*
  requires: *triggers

serviceAccount:
  namespace: keda
  name: keda-operator
  valuesKey: serviceAccount.operator
  inherits: serviceAccount
  chartName: keda-operator
  role: values:podIdentity.aws.irsa[enabled].roleArn
  namespaceKeys: []

symptoms:
  - text: awsAccessKeyID not found
    means: A trigger for AWS was not told to use a role, so KEDA looks for access keys.
    help: "Give the trigger a TriggerAuthentication with `podIdentity.provider: aws`, or `identityOwner: operator`."
    evidence: pkg/scalers/aws/aws_common.go@v2.20.2

---
credentials:
  clients:
    - at: ScaledObject|ScaledJob:spec.triggers[type=aws-*][!authenticationRef]
      sources: [{ keys: metadata.awsAccessKeyID* }]
      evidence: pkg/scalers/aws/aws_common.go@v2.20.2
    - at: TriggerAuthentication|ClusterTriggerAuthentication:spec[podIdentity.provider=aws]
      onlyWithReferrers: true
      referrers: &referrers
        at: ScaledObject|ScaledJob:spec.triggers[type=aws-*].authenticationRef
        name: name
        kind: kind
        defaultKind: TriggerAuthentication
      sources: [{ workload: { when: podIdentity.identityOwner=workload, name: spec.scaleTargetRef.name } }]
      role: podIdentity.roleArn
      triesToken: true
      evidence: pkg/scaling/resolver/scale_resolvers.go@v2.20.2
    # The older provider `aws-eks` assumes the workload's role with the operator's, and never offers it the token.
    - at: &older TriggerAuthentication|ClusterTriggerAuthentication:spec[!podIdentity.provider=aws]
      onlyWithReferrers: true
      referrers: { <<: *referrers, at: "ScaledObject|ScaledJob:spec.triggers[type=aws-*][!metadata.identityOwner=operator].authenticationRef" }
      sources:
        - keys: "[!podIdentity.provider=aws-eks].*"
        - workload: { when: podIdentity.provider=aws-eks, name: spec.scaleTargetRef.name }
      evidence: pkg/scalers/aws/aws_common.go@v2.20.2
    - at: *older
      onlyWithReferrers: true
      referrers: { <<: *referrers, at: "ScaledObject|ScaledJob:spec.triggers[type=aws-*][metadata.identityOwner=operator].authenticationRef" }
      evidence: pkg/scalers/aws/aws_common.go@v2.20.2

mistakes:
  - at: ScaledObject|ScaledJob:spec.triggers[type=aws-*][!authenticationRef][!metadata.identityOwner=operator][!metadata.awsAccessKeyID*]
    breaks: This trigger has no `authenticationRef` and no `identityOwner`, so KEDA looks for access keys and never scales.
    help: "To use the operator's role, set `identityOwner: operator`, or refer to a TriggerAuthentication with `podIdentity`."
    set: { metadata.identityOwner: operator }
    evidence: pkg/scalers/aws/aws_common.go@v2.20.2
  - at: TriggerAuthentication|ClusterTriggerAuthentication:spec.podIdentity[provider=aws][identityOwner=workload].roleArn
    breaks: KEDA refuses a `roleArn` where the workload is the `identityOwner`, so its triggers never scale.
    help: Leave one of the two out.
    evidence: pkg/scaling/resolver/scale_resolvers.go@v2.20.2

values:
  triggerRegion: { title: trigger's region, many: true, fallback: region, from: "ScaledObject|ScaledJob:spec.triggers[type=aws-*].metadata.awsRegion" }
  queueName: { title: queue, many: true, optional: true, extract: "/([^/]+)$", from: &queues "ScaledObject|ScaledJob:spec.triggers[type=aws-sqs-queue].metadata.queueURL" }
  queueAccount: { title: queue's account, many: true, fallback: account, extract: '/(\d{12})/', from: *queues }
  stream: { title: Kinesis stream, many: true, optional: true, from: "ScaledObject|ScaledJob:spec.triggers[type=aws-kinesis-stream].metadata.streamName" }
  table: { title: table, many: true, optional: true, from: "ScaledObject|ScaledJob:spec.triggers[type=aws-dynamodb*].metadata.tableName" }
  index: { title: table's index, many: true, optional: true, from: &index "ScaledObject|ScaledJob:spec.triggers[type=aws-dynamodb].metadata.indexName" }

features:
  sqs: { title: the SQS scaler, needsRole: true, on: ScaledObject|ScaledJob:spec.triggers.type=aws-sqs-queue }
  kinesis: { title: the Kinesis scaler, on: ScaledObject|ScaledJob:spec.triggers.type=aws-kinesis-stream }
  cloudWatch: { title: the CloudWatch scaler, on: ScaledObject|ScaledJob:spec.triggers.type=aws-cloudwatch }
  dynamodb: { title: the DynamoDB scaler, on: "ScaledObject|ScaledJob:spec.triggers[!metadata.indexName].type=aws-dynamodb" }
  dynamodbIndex: { title: the DynamoDB scaler on an index, on: *index }
  dynamodbStreams: { title: the DynamoDB Streams scaler, on: ScaledObject|ScaledJob:spec.triggers.type=aws-dynamodb-streams }

each: ScaledObject|ScaledJob:spec.triggers.type=aws-*
eachItem: ScaledObject|ScaledJob:spec.triggers[type=aws-*]

context: { aws:RequestedRegion: "{triggerRegion}" }

requests:
  - denied: The trigger gets no metric, so its workload does not scale.
    requests:
      - action: sqs:GetQueueAttributes
        resource: arn:{partition}:sqs:{triggerRegion}:{queueAccount}:{queueName}
        feature: sqs
        evidence: pkg/scalers/aws_sqs_queue_scaler.go@v2.20.2
      - action: kinesis:DescribeStreamSummary
        resource: arn:{partition}:kinesis:{triggerRegion}:{account}:stream/{stream}
        feature: kinesis
        evidence: pkg/scalers/aws_kinesis_stream_scaler.go@v2.20.2
      - { action: cloudwatch:GetMetricData, resource: "*", feature: cloudWatch, evidence: pkg/scalers/aws_cloudwatch_scaler.go@v2.20.2 }
      - action: dynamodb:Query
        evidence: pkg/scalers/aws_dynamodb_scaler.go@v2.20.2
        requests:
          - { feature: dynamodb, resource: &table "arn:{partition}:dynamodb:{triggerRegion}:{account}:table/{table}" }
          - { feature: dynamodbIndex, resource: "arn:{partition}:dynamodb:{triggerRegion}:{account}:table/{table}/index/{index}" }
      - feature: dynamodbStreams
        evidence: pkg/scalers/aws_dynamodb_streams_scaler.go@v2.20.2
        requests:
          - { action: dynamodb:DescribeTable, resource: *table }
          - { action: dynamodb:DescribeStream, nameable: true, resource: "arn:{partition}:dynamodb:{triggerRegion}:{account}:table/{table}/stream/<2026-08-01T12.00.00.000>" }
