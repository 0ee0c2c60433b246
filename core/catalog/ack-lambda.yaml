# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-lambda
name: ACK's Lambda controller
repository: aws-controllers-k8s/lambda-controller
releases: [1.5.1..8, 1.6.0..4, 1.7.0..7, 1.8.0, 1.9.0..2, 1.10.0..2, 1.11.0, 1.12.0..2, 1.13.0..1, 1.14.0..1]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/lambda-controller]
  charts: [lambda-chart]
  values: [serviceAccount.name=ack-lambda-controller]
  signs: ["*.lambda.services.k8s.aws:kind"]
  requires: ["*.lambda.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-lambda-controller, chartName: ack-lambda-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [lambda.services.k8s.aws]
managedPolicies: []

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  lambdaCodeSigningConfig: { title: lambda code-signing-config, many: true, optional: true }
  lambdaEventSourceMapping: { title: lambda event-source-mapping, many: true, optional: true }
  lambdaFunction: { title: lambda function, many: true, optional: true,
    from: "Alias.lambda.services.k8s.aws:spec.functionName" }
  lambdaLayer: { title: lambda layer, many: true, optional: true, from: "LayerVersion.lambda.services.k8s.aws:spec.layerName" }
  passedRole: { title: role that a resource is given, many: true, optional: true }
  passedToService: { title: service that is given a role, many: true, optional: true }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.lambda.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.lambda.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  alias: { title: the kind Alias, kind: true, default: true, on: Alias.lambda.services.k8s.aws:kind, off: &shown ["*.lambda.services.k8s.aws:kind", "chart:", "workload:", "values:"] }
  codeSigningConfig: { title: the kind CodeSigningConfig, kind: true, default: true, on: CodeSigningConfig.lambda.services.k8s.aws:kind, off: *shown }
  eventSourceMapping: { title: the kind EventSourceMapping, kind: true, default: true, on: EventSourceMapping.lambda.services.k8s.aws:kind, off: *shown }
  function: { title: the kind Function, kind: true, default: true, on: Function.lambda.services.k8s.aws:kind, off: *shown }
  functionUrlConfig: { title: the kind FunctionURLConfig, kind: true, default: true, on: FunctionURLConfig.lambda.services.k8s.aws:kind, off: *shown }
  layerVersion: { title: the kind LayerVersion, kind: true, default: true, on: LayerVersion.lambda.services.k8s.aws:kind, off: *shown }
  version: { title: the kind Version, kind: true, default: true, on: Version.lambda.services.k8s.aws:kind, off: *shown }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.lambda.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <lambda-1.14.1> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: alias
    denied: The Alias never syncs.
    evidence: pkg/resource/alias/sdk.go@v1.14.1
    requests:
      - { action: [lambda:GetAlias, lambda:GetFunctionEventInvokeConfig], resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", resourceTags: managed }
      - { action: lambda:GetProvisionedConcurrencyConfig, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", unverified: true }
      - { action: lambda:CreateAlias, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes }
      - { action: [lambda:DeleteFunctionEventInvokeConfig, lambda:PutFunctionEventInvokeConfig], resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, if: "Alias.lambda.services.k8s.aws:spec.functionEventInvokeConfig", resourceTags: managed, unverified: true }
      - { action: [lambda:DeleteProvisionedConcurrencyConfig, lambda:PutProvisionedConcurrencyConfig], resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, if: "Alias.lambda.services.k8s.aws:spec.provisionedConcurrencyConfig", unverified: true }
      - { action: lambda:UpdateAlias, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:DeleteAlias, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: lambda:GetPolicy, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", releases: ">=1.6.0", resourceTags: managed }
      - { action: [lambda:RemovePermission, lambda:AddPermission], resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", releases: ">=1.6.0", feature: writes, if: "Alias.lambda.services.k8s.aws:spec.permissions", resourceTags: managed, unverified: true }
  - feature: codeSigningConfig
    denied: The CodeSigningConfig never syncs.
    evidence: pkg/resource/code_signing_config/sdk.go@v1.14.1
    requests:
      - { action: lambda:GetCodeSigningConfig, resource: "arn:{partition}:lambda:{region}:{account}:code-signing-config:{lambdaCodeSigningConfig}", resourceTags: managed }
      - { action: lambda:CreateCodeSigningConfig, resource: "*", feature: writes, tags: managed }
      - { action: lambda:UpdateCodeSigningConfig, resource: "arn:{partition}:lambda:{region}:{account}:code-signing-config:{lambdaCodeSigningConfig}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:DeleteCodeSigningConfig, resource: "arn:{partition}:lambda:{region}:{account}:code-signing-config:{lambdaCodeSigningConfig}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: lambda:ListTags, resource: "arn:{partition}:lambda:{region}:{account}:code-signing-config:{lambdaCodeSigningConfig}", releases: ">=1.14.0", resourceTags: managed }
      - { action: lambda:UntagResource, resource: "arn:{partition}:lambda:{region}:{account}:code-signing-config:{lambdaCodeSigningConfig}", releases: ">=1.14.0", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:TagResource, resource: "arn:{partition}:lambda:{region}:{account}:code-signing-config:{lambdaCodeSigningConfig}", releases: ">=1.14.0", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
  - feature: eventSourceMapping
    denied: The EventSourceMapping never syncs.
    evidence: pkg/resource/event_source_mapping/sdk.go@v1.14.1
    requests:
      - { action: lambda:GetEventSourceMapping, resource: "arn:{partition}:lambda:{region}:{account}:event-source-mapping:{lambdaEventSourceMapping}", resourceTags: managed }
      - { action: lambda:CreateEventSourceMapping, resource: "*", feature: writes, tags: managed }
      - { action: lambda:UpdateEventSourceMapping, resource: "arn:{partition}:lambda:{region}:{account}:event-source-mapping:{lambdaEventSourceMapping}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:DeleteEventSourceMapping, resource: "arn:{partition}:lambda:{region}:{account}:event-source-mapping:{lambdaEventSourceMapping}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: lambda:ListTags, resource: "arn:{partition}:lambda:{region}:{account}:event-source-mapping:{lambdaEventSourceMapping}", releases: ">=1.14.0", resourceTags: managed }
      - { action: lambda:UntagResource, resource: "arn:{partition}:lambda:{region}:{account}:event-source-mapping:{lambdaEventSourceMapping}", releases: ">=1.14.0", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:TagResource, resource: "arn:{partition}:lambda:{region}:{account}:event-source-mapping:{lambdaEventSourceMapping}", releases: ">=1.14.0", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
  - feature: function
    denied: The Function never syncs.
    evidence: pkg/resource/function/sdk.go@v1.14.1
    requests:
      - { action: [lambda:GetFunction, lambda:GetFunctionEventInvokeConfig], resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", resourceTags: managed }
      - { action: lambda:GetFunctionConcurrency, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", resourceTags: managed, unverified: true }
      - { action: lambda:GetFunctionCodeSigningConfig, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", if: "Function.lambda.services.k8s.aws:spec.packageType", resourceTags: managed, unverified: true }
      - { action: lambda:CreateFunction, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, tags: managed }
      - { action: iam:PassRole, resource: "arn:{partition}:iam::{account}:role/{passedRole}", feature: writes, if: "Function.lambda.services.k8s.aws:spec.role|roleRef", impliedBy: lambda:CreateFunction, context: { iam:PassedToService: "{passedToService}" }, unverified: true }
      - { action: [lambda:UntagResource, lambda:UpdateFunctionConfiguration], resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:TagResource, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:PutFunctionConcurrency, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, if: "Function.lambda.services.k8s.aws:spec.reservedConcurrentExecutions", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [lambda:DeleteFunctionEventInvokeConfig, lambda:PutFunctionEventInvokeConfig], resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, if: "Function.lambda.services.k8s.aws:spec.functionEventInvokeConfig", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: [lambda:DeleteFunctionCodeSigningConfig, lambda:PutFunctionCodeSigningConfig], resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, if: "Function.lambda.services.k8s.aws:spec.codeSigningConfigARN", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:PutFunctionCodeSigningConfig, resource: "arn:{partition}:lambda:{region}:{account}:code-signing-config:{lambdaCodeSigningConfig}", feature: writes, if: "Function.lambda.services.k8s.aws:spec.codeSigningConfigARN", severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:UpdateFunctionCode, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, if: "Function.lambda.services.k8s.aws:spec.architectures|code", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:DeleteFunction, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: lambda:DeleteFunctionConcurrency, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", releases: ">=1.5.6", feature: writes, if: "Function.lambda.services.k8s.aws:spec.reservedConcurrentExecutions", resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
  - feature: functionUrlConfig
    denied: The FunctionURLConfig never syncs.
    evidence: pkg/resource/function_url_config/sdk.go@v1.14.1
    requests:
      - { action: lambda:GetFunctionUrlConfig, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", resourceTags: managed }
      - { action: lambda:CreateFunctionUrlConfig, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes }
      - { action: lambda:UpdateFunctionUrlConfig, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: lambda:DeleteFunctionUrlConfig, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
  - feature: layerVersion
    denied: The LayerVersion never syncs.
    evidence: pkg/resource/layer_version/sdk.go@v1.14.1
    requests:
      - { action: lambda:GetLayerVersion, resource: "arn:{partition}:lambda:{region}:{account}:layer:{lambdaLayer}" }
      - { action: lambda:PublishLayerVersion, resource: "arn:{partition}:lambda:{region}:{account}:layer:{lambdaLayer}", feature: writes }
      - { action: lambda:ListLayerVersions, resource: "*", feature: writes, severity: warning, denied: It cannot be deleted. }
      - { action: lambda:DeleteLayerVersion, resource: "arn:{partition}:lambda:{region}:{account}:layer:{lambdaLayer}", feature: writes, severity: warning, denied: It cannot be deleted. }
  - feature: version
    denied: The Version never syncs.
    evidence: pkg/resource/version/sdk.go@v1.14.1
    requests:
      - { action: [lambda:GetFunctionConfiguration, lambda:GetFunctionEventInvokeConfig], resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", resourceTags: managed }
      - { action: lambda:GetProvisionedConcurrencyConfig, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", unverified: true }
      - { action: lambda:ListVersionsByFunction, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes }
      - { action: lambda:PublishVersion, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: managed }
      - { action: [lambda:DeleteFunctionEventInvokeConfig, lambda:PutFunctionEventInvokeConfig], resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, if: "Version.lambda.services.k8s.aws:spec.functionEventInvokeConfig", resourceTags: managed, unverified: true }
      - { action: [lambda:DeleteProvisionedConcurrencyConfig, lambda:PutProvisionedConcurrencyConfig], resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, if: "Version.lambda.services.k8s.aws:spec.provisionedConcurrencyConfig", unverified: true }
      - { action: lambda:DeleteFunction, resource: "arn:{partition}:lambda:{region}:{account}:function:{lambdaFunction}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
