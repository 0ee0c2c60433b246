schema: 1
id: aws-for-fluent-bit
name: AWS for Fluent Bit
repository: aws/aws-for-fluent-bit
releases: [current]
limits: >-
  Its releases are not told apart. Of an output's own role, it checks only that the pod may assume it.

detect:
  images: [aws-for-fluent-bit]
  charts: [aws-for-fluent-bit]
  values: [cloudWatchLogs.logGroupName]
  configs: values:additionalOutputs
  requires:
    - "chart:"
    - values:cloudWatchLogs
    - config:pipeline.outputs.name=cloudwatch*|s3|kinesis*|firehose
    - config:pipeline.outputs[aws_auth=true|True|on|On|ON][!aws_role_arn].host=*.es.amazonaws.com

serviceAccount: { namespace: kube-system, name: aws-for-fluent-bit, namespaceKeys: [] }

---
credentials: { daemonSet: true }

values:
  region: { from: config:pipeline.outputs.region }
  logRegion:
    title: log group's region
    fallback: region
    from: ["config:pipeline.outputs[name=cloudwatch*].region", "values:cloudWatchLogs[!enabled=false].region", "values:cloudWatch[enabled].region"]
  logGroup:
    title: log group
    many: true
    optional: true
    default: /aws/eks/fluentbit-cloudwatch/logs
    from:
      - config:pipeline.outputs[name=cloudwatch_logs|cloudwatch][!role_arn].log_group_name
      - values:cloudWatchLogs[!enabled=false].logGroupName
      - values:cloudWatch[enabled][!roleArn].logGroupName
  groupStart:
    title: start of a templated log group's name
    many: true
    optional: true
    extract: "^([^$]+)"
    from: &templates
      - config:pipeline.outputs[!role_arn].log_group_template
      - values:cloudWatchLogs[!enabled=false][!roleArn].logGroupTemplate
  groupEnd: { title: rest of that name, optional: true }
  domain:
    title: OpenSearch domain
    many: true
    optional: true
    extract: '^(?:search|vpc)-(.+)-[a-z0-9]+\.[a-z0-9-]+\.es\.'
    from: &domains
      - config:pipeline.outputs[aws_auth=true|True|on|On|ON][!aws_role_arn].host=*.es.amazonaws.com
      - values:opensearch|elasticsearch[enabled][!awsAuth=Off|off|false][!awsRoleArn].host=*.es.amazonaws.com
  bucket:
    title: bucket
    many: true
    from: &bucket
      - config:pipeline.outputs[name=s3][!role_arn].bucket
      - values:s3[enabled][!roleArn].bucket
  objectKey: { title: objects' key, optional: true }
  deliveryStream:
    title: Firehose stream
    many: true
    from: &firehose
      - config:pipeline.outputs[name=kinesis_firehose|firehose][!role_arn].delivery_stream
      - values:firehose[enabled][!roleArn].deliveryStream
  stream:
    title: Kinesis stream
    many: true
    from: &kinesis
      - config:pipeline.outputs[name=kinesis_streams|kinesis][!role_arn].stream
      - values:kinesis|kinesis_streams[enabled][!roleArn|role_arn].stream
  otherRole:
    title: role of an output
    many: true
    from: &otherRoles
      - config:pipeline.outputs.role_arn|aws_role_arn
      - values:cloudWatchLogs[!enabled=false].roleArn
      - values:cloudWatch|firehose|kinesis*|s3|opensearch[enabled].roleArn|role_arn|awsRoleArn

features:
  otherRoles: { title: an output with a role of its own, on: *otherRoles }
  logs:
    title: output to CloudWatch Logs
    default: true
    on:
      - config:pipeline.outputs[name=cloudwatch_logs|cloudwatch][!role_arn].name
      - values:cloudWatch[enabled][!roleArn].enabled
    off: [values:cloudWatchLogs.enabled=false, values:cloudWatchLogs.roleArn, workload:kind]
  newGroups:
    title: making log groups
    default: true
    setting: "`auto_create_group`"
    on: config:pipeline.outputs[name=cloudwatch_logs|cloudwatch][!role_arn].auto_create_group=true|True|TRUE|on|On|ON|yes
    off: [values:cloudWatchLogs.autoCreateGroup=false, workload:kind]
  retention:
    title: setting a group's retention
    on:
      - config:pipeline.outputs[name=cloudwatch_logs|cloudwatch][!role_arn].log_retention_days!=0
      - values:cloudWatch*.logRetentionDays
  groupTemplates: { title: log groups that a template names, on: *templates }
  olderPlugin:
    title: the older `cloudwatch` plugin
    on:
      - config:pipeline.outputs[!role_arn].name=cloudwatch
      - values:cloudWatch[!roleArn].enabled
  search: { title: output to OpenSearch, on: *domains }
  s3: { title: output to S3, on: *bucket }
  firehose: { title: output to Firehose, on: *firehose }
  kinesis: { title: output to Kinesis, on: *kinesis }

requests:
  - feature: logs
    context: { aws:RequestedRegion: "{logRegion}" }
    resource: arn:{partition}:logs:{logRegion}:{account}:log-group:{logGroup}:log-stream:<fluentbit-kube.web>
    denied: &lost Logs are dropped once the retries run out.
    evidence: https://github.com/fluent/fluent-bit/blob/v5.1.1/plugins/out_cloudwatch_logs/cloudwatch_api.c
    requests:
      - { action: [logs:CreateLogStream, logs:PutLogEvents] }
      - action: [logs:CreateLogStream, logs:PutLogEvents]
        resource: arn:{partition}:logs:{logRegion}:{account}:log-group:{groupStart}{groupEnd}:log-stream:<>
        feature: groupTemplates
      - action: logs:DescribeLogStreams
        resource: arn:{partition}:logs:{logRegion}:{account}:log-group:{logGroup}:log-stream:<>
        feature: olderPlugin
        evidence: https://github.com/fluent/fluent-bit-docs/issues/913
      - resource: arn:{partition}:logs:{logRegion}:{account}:log-group:{logGroup}:log-stream:<>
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
        evidence: https://github.com/fluent/fluent-bit/blob/v5.1.1/plugins/out_s3/s3.c
      - action: firehose:PutRecordBatch
        resource: arn:{partition}:firehose:{region}:{account}:deliverystream/{deliveryStream}
        feature: firehose
        evidence: https://github.com/fluent/fluent-bit/blob/v5.1.1/plugins/out_kinesis_firehose/firehose_api.c
      - action: kinesis:PutRecords
        resource: arn:{partition}:kinesis:{region}:{account}:stream/{stream}
        feature: kinesis
        evidence: https://github.com/fluent/fluent-bit/blob/v5.1.1/plugins/out_kinesis_streams/kinesis_api.c
  - action: es:ESHttpPost
    resource: arn:{partition}:es:{region}:{account}:domain/{domain}/<_bulk>
    feature: search
    severity: warning
    denied: Unless the domain's own policy admits the role, no log reaches OpenSearch.
    evidence: https://github.com/fluent/fluent-bit/blob/v5.1.1/plugins/out_opensearch/opensearch.c
  - action: sts:AssumeRole
    resource: "{otherRole}"
    feature: otherRoles
    denied: That output gets no credentials.
    evidence: https://github.com/fluent/fluent-bit/blob/v5.1.1/src/aws/flb_aws_credentials_sts.c
