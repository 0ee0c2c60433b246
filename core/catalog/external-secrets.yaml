schema: 1
id: external-secrets
name: External Secrets Operator
repository: external-secrets/external-secrets
releases: [0.9.0..20, 0.10.0..7, 0.11.0, 0.12.0..1, 0.13.0, 0.14.0..4, 0.15.0..1, 0.16.0..2, 0.17.0, 0.18.0..2, 0.19.0..2,
  0.20.0..4, 1.0.0, 1.1.0..1, 1.2.0..1, 1.3.0..2, 2.0.0..1, 2.1..3.0, 2.4.0..1, 2.5..9.0]
limits: >-
  The STS generator, the generator for public ECR and the ACM provider are not covered.

detect:
  images: [external-secrets]
  charts: [external-secrets]
  values: [certController, processClusterStore=*]
  signs: [SecretStore|ClusterSecretStore:spec.provider.aws, ECRAuthorizationToken:kind]

serviceAccount: { namespace: external-secrets, name: external-secrets, optional: true }

---
credentials:
  withoutPodIdentity: { releases: "<0.9.10", evidence: go.mod@v0.9.10 }
  clients:
    - at: SecretStore|ClusterSecretStore:spec.provider.aws
      referrers:
        - { at: ExternalSecret|PushSecret:spec.secretStoreRef|secretStoreRefs, name: name, kind: kind, defaultKind: SecretStore }
        - { at: ClusterExternalSecret:spec.externalSecretSpec.secretStoreRef, name: name, kind: kind, defaultKind: SecretStore }
      sources:
        - serviceAccount: { at: auth.jwt.serviceAccountRef, inReferrersNamespace: true }
        - keys: auth.secretRef
      earlierRoles: additionalRoles
      role: role
      externalId: externalID
      sessionTags: sessionTags
      evidence: pkg/provider/aws/auth/auth.go@v0.16.2
    - at: ECRAuthorizationToken:spec[!scope=public]
      sources: [{ serviceAccount: { at: auth.jwt.serviceAccountRef } }, { keys: auth.secretRef }]
      role: role
      evidence: generators/v1/ecr/ecr.go@v2.9.0

mistakes:
  - at: ExternalSecret:spec.data|dataFrom[!sourceRef].remoteRef|extract.key=arn:*:ssm:*
    client: service=SecretsManager
    breaks: This key is a parameter's ARN, but its store sends every key to Secrets Manager, so the ExternalSecret never syncs.
    help: "Refer to a store with `service: ParameterStore`."
    evidence: providers/v1/aws/secretsmanager/secretsmanager.go@v2.9.0
  - at: ExternalSecret:spec.data|dataFrom[!sourceRef].remoteRef|extract.key=arn:*:secretsmanager:*
    client: service=ParameterStore
    breaks: This key is a secret's ARN, but its store sends every key to Parameter Store, so the ExternalSecret never syncs.
    help: "Refer to a store with `service: SecretsManager`."
    evidence: providers/v1/aws/parameterstore/parameterstore.go@v2.9.0

values:
  storeRegion: { title: store's region, many: true, fallback: region, from: SecretStore|ClusterSecretStore:spec.provider.aws.region }
  secret:
    title: secret
    many: true
    optional: true
    from: &keys
      - ExternalSecret:spec.data|dataFrom[!sourceRef].remoteRef|extract.key!=arn:*
      - ClusterExternalSecret:spec.externalSecretSpec.data|dataFrom[!sourceRef].remoteRef|extract.key!=arn:*
  parameter:
    title: parameter
    many: true
    optional: true
    strip: [/]
    from: *keys
  prefix: { title: store's prefix, many: true, optional: true, from: &prefix SecretStore|ClusterSecretStore:spec.provider.aws.prefix }
  parameterPrefix: { title: store's prefix for parameters, many: true, optional: true, strip: [/], from: *prefix }
  secretArn:
    title: secret named by its ARN
    many: true
    from: &arns
      - ExternalSecret:spec.data|dataFrom.remoteRef|extract.key=arn:*:secretsmanager:*
      - ClusterExternalSecret:spec.*.data|dataFrom.remoteRef|extract.key=arn:*:secretsmanager:*
  parameterArn:
    title: parameter named by its ARN
    many: true
    from: &parameterArns
      - ExternalSecret:spec.data|dataFrom.remoteRef|extract.key=arn:*:ssm:*
      - ClusterExternalSecret:spec.*.data|dataFrom.remoteRef|extract.key=arn:*:ssm:*
  kmsKey: { title: KMS key, many: true, strip: ["*key/"] }
  path:
    title: path to search
    many: true
    optional: true
    strip: [/]
    from: &paths [ExternalSecret:spec.dataFrom.find.path, ClusterExternalSecret:spec.*.dataFrom.find.path]
  secretPath: { title: start of the names to search, many: true, optional: true, from: *paths }
  found: { title: rest of the name that a search finds, optional: true }
  pushed: { title: pushed secret, many: true, optional: true, from: PushSecret:spec.data.match.remoteRef.remoteKey }
  pushedParameter: { title: pushed parameter, many: true, optional: true, strip: [/], from: PushSecret:spec.data.match.remoteRef.remoteKey }

features:
  secretsManager:
    title: Secrets Manager
    default: true
    on: SecretStore|ClusterSecretStore:spec.provider.aws[!auth.secretRef].service=SecretsManager
    off: [SecretStore|ClusterSecretStore:spec.provider, ECRAuthorizationToken:kind]
  parameterStore:
    title: Parameter Store
    on: SecretStore|ClusterSecretStore:spec.provider.aws[!auth.secretRef].service=ParameterStore
  prefix: { title: a store's prefix, on: *prefix }
  names:
    title: keys that are not ARNs
    default: true
    on:
      - ExternalSecret:spec.data|dataFrom[!sourceRef].remoteRef|extract[!key=arn:*]
      - ClusterExternalSecret:spec.*.data|dataFrom[!sourceRef].remoteRef|extract[!key=arn:*]
    off:
      - ExternalSecret:spec.data|dataFrom[!sourceRef].remoteRef|extract|find
      - ClusterExternalSecret:spec.*.data|dataFrom[!sourceRef].remoteRef|extract|find
  secretArns: { title: secrets named by their ARN, on: *arns }
  parameterArns: { title: parameters named by their ARN, on: *parameterArns }
  metadata:
    title: fetching metadata
    on: [ExternalSecret:spec.*.remoteRef|extract.metadataPolicy=Fetch, ClusterExternalSecret:spec.*.*.remoteRef|extract.metadataPolicy=Fetch]
  findByName:
    title: finding secrets by name
    on: ["ExternalSecret:spec.dataFrom.find[!path].name", "ClusterExternalSecret:spec.*.dataFrom.find[!path].name"]
  findByPath:
    title: finding secrets by path
    on: ["ExternalSecret:spec.dataFrom.find[name].path", "ExternalSecret:spec.dataFrom.find[!tags].path", ClusterExternalSecret:spec.*.dataFrom.find.path]
  findByTags:
    title: finding secrets by tag
    on: ["ExternalSecret:spec.dataFrom.find[!name].tags", "ClusterExternalSecret:spec.*.dataFrom.find[!name].tags"]
  ecrTokens: { title: the generator of ECR tokens, on: "ECRAuthorizationToken:spec[!auth.secretRef][!scope=public]" }
  push: { title: PushSecrets, on: PushSecret:kind }
  pushDeletes: { title: deleting pushed secrets, on: PushSecret:spec.deletionPolicy=Delete }
  pushTags: { title: tags on pushed secrets, releases: ">=0.18.2", on: PushSecret:spec.data.metadata.spec.tags }
  pushPolicy: { title: a policy on pushed secrets, releases: ">=0.20.4", on: PushSecret:spec.data.metadata.spec.resourcePolicy }
  pushReplicas: { title: replicas of pushed secrets, releases: ">=2.7.0", on: PushSecret:spec.data.metadata.spec.replicationLocations }
  customerKey: { title: a customer managed key }

each: ["SecretStore:", "ClusterSecretStore:", "ECRAuthorizationToken:"]

context: { aws:RequestedRegion: "{storeRegion}" }

tags:
  pushed: { from: PushSecret:spec.data.metadata.spec.tags, tags: [{ key: managed-by, value: external-secrets, scopes: true }] }

requests:
  - feature: secretsManager
    nameable: true
    denied: The ExternalSecret never syncs.
    evidence: providers/v1/aws/secretsmanager/secretsmanager.go@v2.9.0
    requests:
      - resource: arn:{partition}:secretsmanager:{storeRegion}:{account}:secret:{secret}-<Xk3mQ9>
        feature: ["!prefix", names]
        requests: &read
          - { action: secretsmanager:GetSecretValue }
          - { action: secretsmanager:DescribeSecret, feature: metadata }
      - { resource: "arn:{partition}:secretsmanager:{storeRegion}:{account}:secret:{prefix}{secret}-<Xk3mQ9>", feature: [prefix, names], requests: *read }
      - { resource: "{secretArn}", feature: secretArns, requests: *read }
      # AWS checks each secret of a batch as a read of its own. A search ignores the store's prefix.
      - action: secretsmanager:GetSecretValue
        resource: arn:{partition}:secretsmanager:{storeRegion}:{account}:secret:{found}-<Xk3mQ9>
        requests:
          - { feature: findByName }
          - { feature: findByTags }
          - { feature: findByPath, resource: "arn:{partition}:secretsmanager:{storeRegion}:{account}:secret:{secretPath}{found}-<Xk3mQ9>" }
      - resource: "*"
        requests:
          - action: secretsmanager:ListSecrets
            gap: { mended: 0.13.0 }
            requests: [{ feature: findByName }, { feature: findByPath }, { feature: findByTags }]
          - action: secretsmanager:BatchGetSecretValue
            releases: ">=0.12.0"
            gap: { mended: 0.13.0 }
            requests: [{ feature: findByPath }, { feature: findByTags }]
      - resource: arn:{partition}:secretsmanager:{storeRegion}:{account}:secret:{pushed}-<Xk3mQ9>
        feature: ["!prefix", push]
        denied: &unpushed The PushSecret never syncs.
        requests: &push
          - { action: [secretsmanager:GetSecretValue, secretsmanager:DescribeSecret] }
          - { action: secretsmanager:CreateSecret, tags: pushed }
          - { action: secretsmanager:TagResource, impliedBy: secretsmanager:CreateSecret, tags: pushed }
          - resourceTags: pushed
            requests:
              - { action: secretsmanager:PutSecretValue }
              - { action: secretsmanager:DeleteSecret, feature: pushDeletes }
              - { action: secretsmanager:DeleteResourcePolicy, releases: ">=0.20.4", feature: "!pushPolicy" }
              - { action: [secretsmanager:GetResourcePolicy, secretsmanager:PutResourcePolicy], feature: pushPolicy }
              - { action: secretsmanager:UntagResource, releases: ">=0.19.0", feature: pushTags, gap: {}, severity: warning, denied: A tag cannot be dropped from a pushed secret. }
              - { action: [secretsmanager:ReplicateSecretToRegions, secretsmanager:RemoveRegionsFromReplication], feature: pushReplicas }
      - resource: arn:{partition}:secretsmanager:{storeRegion}:{account}:secret:{prefix}{pushed}-<Xk3mQ9>
        feature: [prefix, push]
        denied: *unpushed
        requests: *push

  - denied: The ExternalSecret never syncs.
    evidence: &parameters providers/v1/aws/parameterstore/parameterstore.go@v2.9.0
    requests:
      - resource: arn:{partition}:ssm:{storeRegion}:{account}:parameter/{parameter}
        feature: ["!prefix", parameterStore, names]
        requests: &readParameter [{ action: ssm:GetParameter }, { action: ssm:ListTagsForResource, feature: metadata }]
      - resource: arn:{partition}:ssm:{storeRegion}:{account}:parameter/{parameterPrefix}{secret}
        feature: [prefix, parameterStore, names]
        requests: *readParameter
      - { resource: "{parameterArn}", feature: [parameterStore, parameterArns], requests: *readParameter }
      # The ARN shows the service where the inputs lack its store.
      - { resource: "{parameterArn}", feature: [parameterArns, secretsManager, "!parameterStore"], requests: *readParameter }

  - feature: parameterStore
    denied: The ExternalSecret never syncs.
    evidence: *parameters
    requests:
      - feature: findByTags
        requests:
          - { action: ssm:DescribeParameters, resource: "*" }
          - { action: ssm:GetParameter, resource: &found "arn:{partition}:ssm:{storeRegion}:{account}:parameter/{found}" }
      - action: ssm:GetParametersByPath
        severity: warning
        denied: The search falls back to `ssm:DescribeParameters`, and fails without that.
        requests:
          - { feature: findByPath, resource: "arn:{partition}:ssm:{storeRegion}:{account}:parameter/{path}" }
          - { feature: findByName, resource: "arn:{partition}:ssm:{storeRegion}:{account}:parameter/<>" }
      - fallbackFor: ssm:GetParametersByPath
        requests:
          - { action: ssm:DescribeParameters, resource: "*", requests: &searches [{ feature: findByPath }, { feature: findByName }] }
          - { action: ssm:GetParameter, resource: *found, requests: *searches }
      - resource: arn:{partition}:ssm:{storeRegion}:{account}:parameter/{pushedParameter}
        feature: ["!prefix", push]
        denied: *unpushed
        requests: &pushParameter
          - { action: [ssm:GetParameter, ssm:ListTagsForResource, ssm:PutParameter] }
          - { action: ssm:AddTagsToResource, impliedBy: ssm:PutParameter, tags: pushed }
          - { action: ssm:DeleteParameter, feature: pushDeletes, resourceTags: pushed }
          - { action: ssm:RemoveTagsFromResource, feature: pushTags, resourceTags: pushed }
      - resource: arn:{partition}:ssm:{storeRegion}:{account}:parameter/{parameterPrefix}{pushed}
        feature: [prefix, push]
        denied: *unpushed
        requests: *pushParameter

  - action: ecr:GetAuthorizationToken
    resource: "*"
    feature: ecrTokens
    gap: {}
    denied: No registry token is made.
    evidence: generators/v1/ecr/ecr.go@v2.9.0

  - action: kms:Decrypt
    resource: arn:{partition}:kms:{storeRegion}:{account}:key/{kmsKey}
    feature: customerKey
    impliedBy: secretsmanager:GetSecretValue
    unverified: true
    denied: The ExternalSecret never syncs.
    evidence: docs/provider/aws-secrets-manager.md@v2.9.0
