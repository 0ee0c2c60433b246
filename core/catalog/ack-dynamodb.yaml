# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-dynamodb
name: ACK's DynamoDB controller
repository: aws-controllers-k8s/dynamodb-controller
releases: [1.2.12..23, 1.3.0, 1.4.0..10, 1.5.0..2, 1.6.0..1, 1.7.0..3, 1.8.0, 1.9.0..2]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/dynamodb-controller]
  charts: [dynamodb-chart]
  values: [serviceAccount.name=ack-dynamodb-controller]
  signs: ["*.dynamodb.services.k8s.aws:kind"]
  requires: ["*.dynamodb.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-dynamodb-controller, chartName: ack-dynamodb-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [dynamodb.services.k8s.aws]
managedPolicies: [AmazonDynamoDBFullAccess]

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  dynamodbGlobalTable: { title: dynamodb global-table, many: true, optional: true,
    from: "GlobalTable.dynamodb.services.k8s.aws:spec.globalTableName" }
  dynamodbTable: { title: dynamodb table, many: true, optional: true, from: "Table.dynamodb.services.k8s.aws:spec.tableName" }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.dynamodb.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.dynamodb.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  backup: { title: the kind Backup, kind: true, default: true, on: Backup.dynamodb.services.k8s.aws:kind, off: &shown ["*.dynamodb.services.k8s.aws:kind", "chart:", "workload:", "values:"] }
  globalTable: { title: the kind GlobalTable, kind: true, default: true, on: GlobalTable.dynamodb.services.k8s.aws:kind, off: *shown }
  table: { title: the kind Table, kind: true, default: true, on: Table.dynamodb.services.k8s.aws:kind, off: *shown }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.dynamodb.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <dynamodb-1.9.2> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: backup
    denied: The Backup never syncs.
    evidence: pkg/resource/backup/sdk.go@v1.9.2
    requests:
      - { action: dynamodb:DescribeBackup, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", resourceTags: managed }
      - { action: dynamodb:CreateBackup, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", feature: writes }
      - { action: dynamodb:DeleteBackup, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: globalTable
    denied: The GlobalTable never syncs.
    evidence: pkg/resource/global_table/sdk.go@v1.9.2
    requests:
      - { action: dynamodb:DescribeGlobalTable, resource: "arn:{partition}:dynamodb::{account}:global-table/{dynamodbGlobalTable}", resourceTags: managed }
      - { action: dynamodb:CreateGlobalTable, resource: "arn:{partition}:dynamodb::{account}:global-table/{dynamodbGlobalTable}", feature: writes }
      - { action: dynamodb:CreateGlobalTable, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", feature: writes }
      - { action: dynamodb:UpdateGlobalTable, resource: "arn:{partition}:dynamodb::{account}:global-table/{dynamodbGlobalTable}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: dynamodb:UpdateGlobalTable, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", feature: writes, severity: warning, denied: A change to it does not reach AWS. }
  - feature: table
    denied: The Table never syncs.
    evidence: pkg/resource/table/sdk.go@v1.9.2
    requests:
      - { action: [dynamodb:DescribeTable, dynamodb:ListTagsOfResource, dynamodb:DescribeTimeToLive, dynamodb:DescribeContinuousBackups], resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", resourceTags: managed }
      - { action: dynamodb:CreateTable, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", feature: writes, tags: managed }
      - { action: dynamodb:UpdateTimeToLive, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", feature: writes, if: "Table.dynamodb.services.k8s.aws:spec.timeToLive", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: dynamodb:UntagResource, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: dynamodb:TagResource, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: dynamodb:UpdateTable, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", feature: writes, if: "Table.dynamodb.services.k8s.aws:spec.billingMode|globalSecondaryIndexes|onDemandThroughput|provisionedThroughput|sseSpecification|streamSpecification|tableReplicas", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: dynamodb:UpdateContinuousBackups, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", feature: writes, if: "Table.dynamodb.services.k8s.aws:spec.continuousBackups", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: dynamodb:DeleteTable, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: dynamodb:DescribeContributorInsights, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", releases: ">=1.4.0", resourceTags: managed }
      - { action: dynamodb:UpdateContributorInsights, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", releases: ">=1.4.0", feature: writes, if: "Table.dynamodb.services.k8s.aws:spec.contributorInsights", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: dynamodb:GetResourcePolicy, resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", releases: ">=1.6.0", unverified: true }
      - { action: [dynamodb:DeleteResourcePolicy, dynamodb:PutResourcePolicy], resource: "arn:{partition}:dynamodb:{region}:{account}:table/{dynamodbTable}", releases: ">=1.6.0", feature: writes, if: "Table.dynamodb.services.k8s.aws:spec.resourcePolicy", severity: warning, denied: A change to it does not reach AWS. }
