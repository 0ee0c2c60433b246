schema: 1
id: adot-collector
name: the OpenTelemetry collector
repository: aws-observability/aws-otel-collector
releases: [current]
limits: >-
  It covers the exporters for AWS, in ADOT and upstream's collector alike. Of an exporter's own role, it checks only that the
  pod may assume it. Its releases are not told apart.

detect:
  images: [aws-otel-collector, opentelemetry-collector-contrib]
  charts: [opentelemetry-collector]
  values: [config.service.pipelines]
  configs: values:config|alternateConfig
  requires:
    - config:service.pipelines.*.exporters=awsxray*|awsemf*|awscloudwatchlogs*|awss3*
    - config:exporters.prometheus*remote*write*.endpoint=*aps-workspaces*

serviceAccount: { namespace: opentelemetry, name: adot-collector, chartBase: opentelemetry-collector }

---
managedPolicies: [AWSXRayDaemonWriteAccess, CloudWatchAgentServerPolicy, AmazonPrometheusRemoteWriteAccess]

values:
  region:
    from: config:exporters.aws*.region
  logGroup:
    title: log group
    many: true
    optional: true
    from: config:exporters.awsemf*|awscloudwatchlogs*[!role_arn].log_group_name
  workspace:
    title: Prometheus workspace
    many: true
    optional: true
    extract: "/workspaces/([^/]+)"
    from: &workspaces config:[!extensions.sigv4auth*.assume_role.arn].exporters.prometheus*remote*write*.endpoint=*aps-workspaces*
  workspaceRegion: { title: workspace's region, many: true, fallback: region, extract: 'aps-workspaces\.([^.]+)', from: *workspaces }
  bucket:
    title: bucket
    many: true
    from: &buckets config:[service.pipelines.*.exporters=awss3*].exporters.awss3*.s3uploader[!role_arn][!endpoint].s3_bucket
  objectKey: { title: objects' key, optional: true }
  otherRole:
    title: role of an exporter
    many: true
    from: &otherRoles
      - config:exporters.aws*.role_arn
      - config:extensions.sigv4auth*.assume_role.arn

features:
  otherRoles: { title: an exporter with a role of its own, on: *otherRoles }
  traces:
    title: the X-Ray exporter
    needsRole: true
    on: config:[!exporters.awsxray*.role_arn].service.pipelines.*.exporters=awsxray|awsxray/*
  metrics:
    title: the CloudWatch EMF exporter
    on: config:[!exporters.awsemf*.role_arn].service.pipelines.*.exporters=awsemf|awsemf/*
  logs:
    title: the CloudWatch Logs exporter
    on: config:[!exporters.awscloudwatchlogs*.role_arn].service.pipelines.*.exporters=awscloudwatchlogs|awscloudwatchlogs/*
  s3: { title: the S3 exporter, on: *buckets }
  logGroups: { title: exporters that write to log groups, anyOf: [metrics, logs] }
  remoteWrite: { title: remote write to a Prometheus workspace, on: *workspaces }

requests:
  - evidence: https://github.com/aws-observability/aws-otel-collector/blob/v0.49.0/deployment-template/ecs/aws-otel-ec2-sidecar-deployment-cfn.yaml
    requests:
      - { action: xray:PutTraceSegments, resource: "*", feature: traces, denied: Traces are dropped. }
      - feature: logGroups
        resource: arn:{partition}:logs:{region}:{account}:log-group:{logGroup}:log-stream:<>
        requests:
          - { action: [logs:CreateLogStream, logs:PutLogEvents], denied: What it exports to CloudWatch is dropped. }
          - { action: logs:CreateLogGroup, severity: warning, denied: Nothing reaches a log group that does not exist yet. }
      - action: aps:RemoteWrite
        resource: arn:{partition}:aps:{workspaceRegion}:{account}:workspace/{workspace}
        feature: remoteWrite
        denied: Metrics are dropped.
        evidence: https://github.com/prometheus/prometheus/blob/v3.14.0/storage/remote/client.go
  - action: s3:PutObject
    resource: arn:{partition}:s3:::{bucket}/{objectKey}
    feature: s3
    denied: What it exports to S3 is dropped.
    evidence: https://github.com/open-telemetry/opentelemetry-collector-contrib/tree/main/exporter/awss3exporter
  - action: sts:AssumeRole
    resource: "{otherRole}"
    feature: otherRoles
    denied: That exporter gets no credentials.
    evidence: https://github.com/open-telemetry/opentelemetry-collector-contrib/tree/main/extension/sigv4authextension
