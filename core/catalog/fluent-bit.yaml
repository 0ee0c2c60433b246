schema: 1
id: fluent-bit
name: Fluent Bit
repository: fluent/fluent-bit
releases: [3.1.0..10, 3.2.0..10, 4.0.0..14, 4.1.0..2, 4.2.0..8, 5.0.0..9, 5.1.0..1]
limits: >-
  Of an output's own role, it checks only that the pod may assume it.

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
  configs: [values:config.outputs, values:config.extraFiles.*]
  requires:
    - config:pipeline.outputs[aws_auth=true|True|on|On|ON][!aws_role_arn].host=*.es.amazonaws.com
    - config:pipeline.outputs.name=cloudwatch*|s3|kinesis*|firehose

serviceAccount: { namespace: logging, name: fluent-bit, namespaceKeys: [] }

symptoms:
  - text: CreateLogGroup API responded with error='AccessDeniedException'
    means: CloudWatch Logs refused Fluent Bit's `CreateLogGroup`, so logs are dropped.
    help: Allow `logs:CreateLogGroup` on the log group, with `:*` at the end of its ARN. Without a role of its own, the pod has its node's.
    denies: logs:CreateLogGroup
    evidence: src/aws/flb_aws_util.c@v5.1.1
  - text: CreateLogStream API responded with error='AccessDeniedException'
    means: CloudWatch Logs refused Fluent Bit's `CreateLogStream`, so logs are dropped.
    help: Allow `logs:CreateLogStream` on the log group, with `:*` at the end of its ARN. Without a role of its own, the pod has its node's.
    denies: logs:CreateLogStream
    evidence: src/aws/flb_aws_util.c@v5.1.1

---
credentials:
  daemonSet: true
  withoutPodIdentity: { releases: "<3.2.10", evidence: src/aws/flb_aws_credentials_http.c@v3.2.10 }

values:
  region:
    from: config:pipeline.outputs.region
  logGroup:
    title: log group
    many: true
    optional: true
    from: config:pipeline.outputs[name=cloudwatch_logs|cloudwatch][!role_arn].log_group_name
  groupStart:
    title: start of a templated log group's name
    many: true
    optional: true
    extract: "^([^$]+)"
    from: &templates config:pipeline.outputs[!role_arn].log_group_template
  groupEnd: { title: rest of that name, optional: true }
  domain:
    title: OpenSearch domain
    many: true
    optional: true
    extract: '^(?:search|vpc)-(.+)-[a-z0-9]+\.[a-z0-9-]+\.es\.'
    from: &domains config:pipeline.outputs[aws_auth=true|True|on|On|ON][!aws_role_arn].host=*.es.amazonaws.com
  bucket:
    title: bucket
    many: true
    from: &bucket config:pipeline.outputs[name=s3][!role_arn].bucket
  objectKey: { title: objects' key, optional: true }
  deliveryStream:
    title: Firehose stream
    many: true
    from: &firehose config:pipeline.outputs[name=kinesis_firehose|firehose][!role_arn].delivery_stream
  stream:
    title: Kinesis stream
    many: true
    from: &kinesis config:pipeline.outputs[name=kinesis_streams|kinesis][!role_arn].stream
  otherRole:
    title: role of an output
    many: true
    from: &otherRoles config:pipeline.outputs.role_arn|aws_role_arn

features:
  otherRoles: { title: an output with a role of its own, on: *otherRoles }
  logs:
    title: output to CloudWatch Logs
    needsRole: true
    on: config:pipeline.outputs[name=cloudwatch_logs|cloudwatch][!role_arn].name
  newGroups:
    title: making log groups
    granted: true
    setting: "`auto_create_group`"
    on: config:pipeline.outputs[name=cloudwatch_logs|cloudwatch][!role_arn].auto_create_group=true|True|TRUE|on|On|ON|yes
  retention:
    title: setting a group's retention
    on: config:pipeline.outputs[name=cloudwatch_logs|cloudwatch][!role_arn].log_retention_days!=0
  groupTemplates: { title: log groups that a template names, on: *templates }
  olderPlugin:
    title: the older `cloudwatch` plugin
    on: config:pipeline.outputs[!role_arn].name=cloudwatch
  search: { title: output to OpenSearch, on: *domains }
  s3: { title: output to S3, on: *bucket }
  firehose: { title: output to Firehose, on: *firehose }
  kinesis: { title: output to Kinesis, on: *kinesis }

eachItem: config:pipeline.outputs[name=cloudwatch*|s3|*kinesis*|firehose|es|opensearch]

requests:
  - feature: logs
    resource: arn:{partition}:logs:{region}:{account}:log-group:{logGroup}:log-stream:<fluentbit-kube.web>
    denied: &lost Logs are dropped once the retries run out.
    evidence: plugins/out_cloudwatch_logs/cloudwatch_api.c@v5.1.1
    requests:
      - { action: [logs:CreateLogStream, logs:PutLogEvents] }
      - action: [logs:CreateLogStream, logs:PutLogEvents]
        resource: arn:{partition}:logs:{region}:{account}:log-group:{groupStart}{groupEnd}:log-stream:<>
        feature: groupTemplates
      - action: logs:DescribeLogStreams
        resource: arn:{partition}:logs:{region}:{account}:log-group:{logGroup}:log-stream:<>
        feature: olderPlugin
        evidence: https://github.com/fluent/fluent-bit-docs/issues/913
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
        multipart: true
        evidence: plugins/out_s3/s3.c@v5.1.1
      - action: firehose:PutRecordBatch
        resource: arn:{partition}:firehose:{region}:{account}:deliverystream/{deliveryStream}
        feature: firehose
        evidence: plugins/out_kinesis_firehose/firehose_api.c@v5.1.1
      - action: kinesis:PutRecords
        resource: arn:{partition}:kinesis:{region}:{account}:stream/{stream}
        feature: kinesis
        evidence: plugins/out_kinesis_streams/kinesis_api.c@v5.1.1
  - action: es:ESHttpPost
    resource: arn:{partition}:es:{region}:{account}:domain/{domain}/<_bulk>
    feature: search
    severity: warning
    denied: Unless the domain's own policy admits the role, no log reaches OpenSearch.
    evidence: plugins/out_opensearch/opensearch.c@v5.1.1
  - action: sts:AssumeRole
    resource: "{otherRole}"
    feature: otherRoles
    denied: That output gets no credentials.
    evidence: src/aws/flb_aws_credentials_sts.c@v5.1.1
