schema: 1
id: fluent-bit
name: Fluent Bit
repository: fluent/fluent-bit
releases: [3.1.0..10, 3.2.0..10, 4.0.0..14, 4.1.0..2, 4.2.0..8, 5.0.0..9, 5.1.0..1]
limits: >-
  It reads the classic format of the configuration. Outputs with a `role_arn`, and those to OpenSearch, are not covered.

detect:
  images: [fluent/fluent-bit]
  charts: [fluent-bit]
  chartVersions: { 3.1.0: 0.47.0, 3.1.1: 0.47.1, 3.1.2: 0.47.2, 3.1.3: 0.47.3..4, 3.1.4: 0.47.5, 3.1.5: 0.47.6, 3.1.6: 0.47.7,
    3.1.7: 0.47.8..9, 3.1.9: 0.47.10, 3.1.10: 0.47.11, 3.2.1: 0.48.0..2, 3.2.2: 0.48.3, 3.2.4: 0.48.4..5, 3.2.6: 0.48.6..7,
    3.2.7: 0.48.8, 3.2.8: 0.48.9, 3.2.10: 0.48.10, 4.0.1: 0.49.0, 4.0.3: [0.49.1, 0.50.0], 4.0.7: [0.51.0, 0.52.0, 0.53.0],
    4.1.0: 0.54.0, 4.1.1: 0.54.1, 4.2.2: 0.55.0, 4.2.3: [0.55.1, 0.56.0], 5.0.0: 0.57.0, 5.0.1: 0.57.1, 5.0.2: 0.57.2,
    5.0.3: 0.57.3, 5.0.4: 0.57.4, 5.0.5: 0.57.5, 5.0.6: 0.57.6, 5.0.7: 0.57.7, 5.0.8: 0.57.8, 5.0.9: 0.57.9, 5.1.0: 0.58.0,
    5.1.1: 0.58.1 }
  values: [config.outputs]
  requires:
    - values:config.outputs > output[!role_arn].name=cloudwatch*|s3|kinesis*|firehose
    - config:output[!role_arn].name=cloudwatch*|s3|kinesis*|firehose

serviceAccount: { namespace: logging, name: fluent-bit, namespaceKeys: [] }

---
credentials:
  daemonSet: true
  withoutPodIdentity: { releases: "<3.2.10", evidence: src/aws/flb_aws_credentials_http.c@v3.2.10 }

values:
  region:
    from:
      - values:config.outputs > output.region
      - config:output.region
  logGroup:
    title: log group
    many: true
    optional: true
    from:
      - values:config.outputs > output[name=cloudwatch_logs|cloudwatch][!role_arn].log_group_name
      - config:output[name=cloudwatch_logs|cloudwatch][!role_arn].log_group_name
  bucket:
    title: bucket
    many: true
    from: &bucket
      - values:config.outputs > output[name=s3][!role_arn].bucket
      - config:output[name=s3][!role_arn].bucket
  objectKey: { title: objects' key, optional: true }
  deliveryStream:
    title: Firehose stream
    many: true
    from: &firehose
      - values:config.outputs > output[name=kinesis_firehose|firehose][!role_arn].delivery_stream
      - config:output[name=kinesis_firehose|firehose][!role_arn].delivery_stream
  stream:
    title: Kinesis stream
    many: true
    from: &kinesis
      - values:config.outputs > output[name=kinesis_streams|kinesis][!role_arn].stream
      - config:output[name=kinesis_streams|kinesis][!role_arn].stream

features:
  logs:
    title: output to CloudWatch Logs
    needsRole: true
    on:
      - values:config.outputs > output[name=cloudwatch_logs|cloudwatch][!role_arn].name
      - config:output[name=cloudwatch_logs|cloudwatch][!role_arn].name
  newGroups:
    title: making log groups
    granted: true
    setting: "`auto_create_group`"
    on:
      - values:config.outputs > output[name=cloudwatch_logs|cloudwatch][!role_arn].auto_create_group=true|True|on|On|yes
      - config:output[name=cloudwatch_logs|cloudwatch][!role_arn].auto_create_group=true|True|on|On|yes
  retention:
    title: setting a group's retention
    on:
      - values:config.outputs > output[name=cloudwatch_logs|cloudwatch][!role_arn].log_retention_days!=0
      - config:output[name=cloudwatch_logs|cloudwatch][!role_arn].log_retention_days!=0
  s3: { title: output to S3, on: *bucket }
  firehose: { title: output to Firehose, on: *firehose }
  kinesis: { title: output to Kinesis, on: *kinesis }

requests:
  - feature: logs
    resource: arn:{partition}:logs:{region}:{account}:log-group:{logGroup}:log-stream:<fluentbit-kube.web>
    denied: &lost Logs are dropped once the retries run out.
    evidence: plugins/out_cloudwatch_logs/cloudwatch_api.c@v5.1.1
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
        evidence: plugins/out_s3/s3.c@v5.1.1
      - action: firehose:PutRecordBatch
        resource: arn:{partition}:firehose:{region}:{account}:deliverystream/{deliveryStream}
        feature: firehose
        evidence: plugins/out_kinesis_firehose/firehose_api.c@v5.1.1
      - action: kinesis:PutRecords
        resource: arn:{partition}:kinesis:{region}:{account}:stream/{stream}
        feature: kinesis
        evidence: plugins/out_kinesis_streams/kinesis_api.c@v5.1.1
