schema: 1
id: aws-for-fluent-bit
name: AWS for Fluent Bit
repository: aws/aws-for-fluent-bit
releases: [current]
limits: >-
  Its releases are not told apart. Outputs with a role of their own, and those to OpenSearch, are not covered.

detect:
  images: [aws-for-fluent-bit]
  charts: [aws-for-fluent-bit]
  values: [cloudWatchLogs.logGroupName]
  requires: ["chart:", values:cloudWatchLogs, "config:output[!role_arn].name=cloudwatch*|s3|kinesis*|firehose"]

serviceAccount: { namespace: kube-system, name: aws-for-fluent-bit, namespaceKeys: [] }

---
credentials: { daemonSet: true }

values:
  region:
    from:
      - values:additionalOutputs > output.region
      - config:output.region
      - values:cloudWatchLogs[!enabled=false].region
  logGroup:
    title: log group
    many: true
    optional: true
    default: /aws/eks/fluentbit-cloudwatch/logs
    from:
      - values:additionalOutputs > output[name=cloudwatch_logs|cloudwatch][!role_arn].log_group_name
      - config:output[name=cloudwatch_logs|cloudwatch][!role_arn].log_group_name
      - values:cloudWatchLogs[!enabled=false].logGroupName
      - values:cloudWatch[enabled][!roleArn].logGroupName
  bucket:
    title: bucket
    many: true
    from: &bucket
      - values:additionalOutputs > output[name=s3][!role_arn].bucket
      - config:output[name=s3][!role_arn].bucket
      - values:s3[enabled][!roleArn].bucket
  objectKey: { title: objects' key, optional: true }
  deliveryStream:
    title: Firehose stream
    many: true
    from: &firehose
      - values:additionalOutputs > output[name=kinesis_firehose|firehose][!role_arn].delivery_stream
      - config:output[name=kinesis_firehose|firehose][!role_arn].delivery_stream
      - values:firehose[enabled][!roleArn].deliveryStream
  stream:
    title: Kinesis stream
    many: true
    from: &kinesis
      - values:additionalOutputs > output[name=kinesis_streams|kinesis][!role_arn].stream
      - config:output[name=kinesis_streams|kinesis][!role_arn].stream
      - values:kinesis|kinesis_streams[enabled][!roleArn].stream

features:
  logs:
    title: output to CloudWatch Logs
    default: true
    on:
      - values:additionalOutputs > output[name=cloudwatch_logs|cloudwatch][!role_arn].name
      - config:output[name=cloudwatch_logs|cloudwatch][!role_arn].name
      - values:cloudWatch[enabled][!roleArn].enabled
    off: [values:cloudWatchLogs.enabled=false, values:cloudWatchLogs.roleArn, workload:kind]
  newGroups:
    title: making log groups
    default: true
    setting: "`auto_create_group`"
    on:
      - values:additionalOutputs > output[name=cloudwatch_logs|cloudwatch][!role_arn].auto_create_group=true|True|on|On|yes
      - config:output[name=cloudwatch_logs|cloudwatch][!role_arn].auto_create_group=true|True|on|On|yes
    off: [values:cloudWatchLogs.autoCreateGroup=false, workload:kind]
  retention:
    title: setting a group's retention
    on:
      - values:additionalOutputs > output[name=cloudwatch_logs|cloudwatch][!role_arn].log_retention_days!=0
      - config:output[name=cloudwatch_logs|cloudwatch][!role_arn].log_retention_days!=0
      - values:cloudWatch*.logRetentionDays
  s3: { title: output to S3, on: *bucket }
  firehose: { title: output to Firehose, on: *firehose }
  kinesis: { title: output to Kinesis, on: *kinesis }

requests:
  - feature: logs
    resource: arn:{partition}:logs:{region}:{account}:log-group:{logGroup}:log-stream:<fluentbit-kube.web>
    denied: &lost Logs are dropped once the retries run out.
    evidence: https://github.com/fluent/fluent-bit/blob/v5.1.1/plugins/out_cloudwatch_logs/cloudwatch_api.c
    requests:
      - { action: [logs:CreateLogStream, logs:PutLogEvents] }
      - resource: arn:{partition}:logs:{region}:{account}:log-group:{logGroup}:log-stream:<>
        severity: warning
        requests:
          - { action: logs:CreateLogGroup, feature: newGroups, denied: Logs for a group that does not exist yet are dropped. }
          - { action: logs:PutRetentionPolicy, feature: retention, denied: A group that it makes keeps its logs for ever. }
  - denied: *lost
    requests:
      - action: s3:PutObject
        resource: arn:{partition}:s3:::{bucket}/{objectKey}
        feature: s3
        evidence: https://github.com/fluent/fluent-bit/blob/v5.1.1/plugins/out_s3/s3.c
      - action: firehose:PutRecordBatch
        resource: arn:{partition}:firehose:{region}:{account}:deliverystream/{deliveryStream}
        feature: firehose
        evidence: https://github.com/fluent/fluent-bit/blob/v5.1.1/plugins/out_kinesis_firehose/firehose_api.c
      - action: kinesis:PutRecords
        resource: arn:{partition}:kinesis:{region}:{account}:stream/{stream}
        feature: kinesis
        evidence: https://github.com/fluent/fluent-bit/blob/v5.1.1/plugins/out_kinesis_streams/kinesis_api.c
