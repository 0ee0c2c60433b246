schema: 1
id: external-dns
name: ExternalDNS
repository: kubernetes-sigs/external-dns
releases: [0.13.0..2, 0.13.4..6, 0.14.0..2, 0.15.0..1, 0.16.0..1, 0.17..22.0]

detect:
  images: [external-dns]
  charts: [external-dns]
  chartVersions: {
    0.13.1..2: 1.12.0..1, 0.13.4: 1.12.2, 0.13.5..6: 1.13.0..1, 0.14.0: 1.14.0..3, 0.14.1..2: 1.14.4..5,
    0.15.0: 1.15.0, 0.15.1: 1.15.1..2, 0.16.1: 1.16.0..1, 0.17..20.0: 1.17..20.0, 0.21.0: 1.21.0..1 }
  addons: [external-dns]
  values: [txtOwnerId, domainFilters]
  unless: [values:provider!=aws*, values:provider.name!=aws*, arg:provider!=aws*, env:EXTERNAL_DNS_PROVIDER!=aws*]

serviceAccount: { namespace: external-dns, name: external-dns }

---
credentials:
  # Bitnami's chart: https://github.com/bitnami/charts/blob/main/bitnami/external-dns/templates/deployment.yaml
  accessKeys: [values:aws.credentials.accessKey, values:aws.credentials.secretName, values:aws.credentials.accessKeyIDSecretRef.name]
  withoutPodIdentity: { releases: "<0.14.1", evidence: go.mod@v0.14.1 }

values:
  hostedZone:
    title: hosted zone
    many: true
    optional: true
    strip: ["*/"]
    from: [arg:zone-id-filter, values:zoneIdFilters, env:EXTERNAL_DNS_ZONE_ID_FILTER]
    lookup:
      domains: [arg:domain-filter, values:domainFilters, env:EXTERNAL_DNS_DOMAIN_FILTER]
      at: "AWS::Route53::HostedZone:"
      by: Name
      take: Id
  recordName: { title: record name, optional: true }
  table: { title: DynamoDB table, optional: true, default: external-dns, from: [arg:dynamodb-table, env:EXTERNAL_DNS_DYNAMODB_TABLE, values:aws.dynamodbTable] }
  tableRegion: { title: that table's region, fallback: region, from: [arg:dynamodb-region, env:EXTERNAL_DNS_DYNAMODB_REGION, values:aws.dynamodbRegion] }

features:
  dryRun: { title: a dry run, setting: "`--dry-run`", on: [arg:dry-run, values:dryRun, env:EXTERNAL_DNS_DRY_RUN=true|1] }
  cloudMap:
    title: Cloud Map in place of Route 53
    setting: "`--provider=aws-sd`"
    on: [arg:provider=aws-sd, values:provider=aws-sd, values:provider.name=aws-sd, env:EXTERNAL_DNS_PROVIDER=aws-sd]
  zoneTags: { title: zones chosen by tag, setting: "`--aws-zone-tags`", on: [arg:aws-zone-tags, values:aws.zoneTags, env:EXTERNAL_DNS_AWS_ZONE_TAGS] }
  txtRegistry: { title: the TXT registry, default: true, setting: "`--registry`", off: [arg:registry!=txt, values:registry!=txt, env:EXTERNAL_DNS_REGISTRY!=txt] }
  dynamodbRegistry:
    title: the DynamoDB registry
    releases: ">=0.13.6"
    setting: "`--registry=dynamodb`"
    on: [arg:registry=dynamodb, values:registry=dynamodb, env:EXTERNAL_DNS_REGISTRY=dynamodb]
  deletes:
    title: deleting records
    default: true
    setting: "`--policy`"
    on: [arg:policy=sync, values:policy=sync, env:EXTERNAL_DNS_POLICY=sync]
    # The program's default is `sync`, and its chart's is `upsert-only`.
    off: [arg:policy, "values:", env:EXTERNAL_DNS_POLICY]
  updates:
    title: changing records
    default: true
    setting: "`--policy`"
    off: [arg:policy=create-only, values:policy=create-only, env:EXTERNAL_DNS_POLICY=create-only]

assumes:
  - { role: arg:aws-assume-role, externalId: aws-assume-role-external-id }
  - { role: env:EXTERNAL_DNS_AWS_ASSUME_ROLE, externalId: EXTERNAL_DNS_AWS_ASSUME_ROLE_EXTERNAL_ID }
  - { role: values:aws.assumeRoleArn }

requests:
  - feature: "!cloudMap"
    resource: arn:{partition}:route53:::hostedzone/{hostedZone}
    denied: No record is made or changed.
    evidence: provider/aws/aws.go@v0.22.0
    requests:
      - { action: route53:ListHostedZones, resource: "*" }
      - { action: route53:ListResourceRecordSets }
      - action: route53:ChangeResourceRecordSets
        feature: "!dryRun"
        context:
          route53:ChangeResourceRecordSetsNormalizedRecordNames: ["{recordName}"]
          route53:ChangeResourceRecordSetsActions: [<CREATE>]
          route53:ChangeResourceRecordSetsRecordTypes: [<A>]
        requests:
          - { feature: txtRegistry, context: { route53:ChangeResourceRecordSetsRecordTypes: [<A>, <TXT>] } }
          - { feature: "!txtRegistry" }
          - { feature: updates, context: { route53:ChangeResourceRecordSetsActions: [<UPSERT>] } }
          - context: { route53:ChangeResourceRecordSetsRecordTypes: [<AAAA>, <CNAME>] }
            severity: warning
            denied: Any AAAA or CNAME record fails, with the rest of its batch.
          - feature: deletes
            context: { route53:ChangeResourceRecordSetsActions: [<DELETE>] }
            severity: warning
            denied: With `--policy=sync`, old records are never removed.
      - feature: zoneTags
        evidence: provider/aws/aws.go@v0.16.0
        requests:
          - { action: route53:ListTagsForResource, releases: "<0.16.0", gap: { mended: 0.13.6 } }
          - { action: route53:ListTagsForResources, releases: ">=0.16.0", gap: { mended: 0.17.0 } }

  - action: [dynamodb:DescribeTable, dynamodb:Scan, dynamodb:PartiQLInsert, dynamodb:PartiQLUpdate, dynamodb:PartiQLDelete]
    resource: arn:{partition}:dynamodb:{tableRegion}:{account}:table/{table}
    context: { aws:RequestedRegion: "{tableRegion}" }
    feature: dynamodbRegistry
    gap: {}
    denied: No record is made or changed.
    evidence: docs/registry/dynamodb.md@v0.22.0

  - feature: cloudMap
    resource: "*"
    denied: No service is registered in Cloud Map.
    evidence: provider/awssd/aws_sd.go@v0.22.0
    requests:
      - action: [servicediscovery:ListNamespaces, servicediscovery:ListServices, servicediscovery:CreateService]
      - { action: servicediscovery:ListInstances, releases: "<=0.13.6" }
      - { action: servicediscovery:DiscoverInstances, releases: ">0.13.6" }
      - action: [servicediscovery:UpdateService, servicediscovery:DeleteService, servicediscovery:RegisterInstance,
          servicediscovery:DeregisterInstance]
        resource: arn:{partition}:servicediscovery:{region}:{account}:service/<srv-a1b2c3d4e5f6g7h8>
