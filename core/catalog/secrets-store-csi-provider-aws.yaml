schema: 1
id: secrets-store-csi-provider-aws
name: the Secrets Store CSI provider
repository: aws/secrets-store-csi-driver-provider-aws
releases: [0.3.9..11, 1.0.0..1, 2.0.0, 2.1.0..1, 2.2.1..2, 3.0.0..1, 3.1.0..1]
limits: >-
  The requests are sent under the role of each pod that mounts a class. A failover region is not covered.

detect:
  charts: [secrets-store-csi-driver-provider-aws]
  addons: [aws-secrets-store-csi-driver-provider]
  signs: &classes [SecretProviderClass:spec.provider=aws]
  requires: *classes

symptoms:
  - text: An IAM role must be associated with service account
    means: The pod's service account has no role annotation, and its SecretProviderClass does not ask for EKS Pod Identity.
    help: 'Annotate the service account with `eks.amazonaws.com/role-arn`, or set `usePodIdentity: "true"` in the class.'
    evidence: https://github.com/aws/secrets-store-csi-driver-provider-aws/blob/a74182c14f96/server/server.go
  - text: Failed to fetch secret from all regions
    means: The provider could not read a secret under the pod's role. It gives no reason, so the secret may also be missing.
    help: Allow `secretsmanager:GetSecretValue` on the secret's ARN with `-??????` at its end and, under a customer managed key, `kms:Decrypt`.
    denies: secretsmanager:GetSecretValue
    evidence: https://github.com/aws/secrets-store-csi-driver-provider-aws/blob/a74182c14f96/provider/secrets_manager_provider.go

---
credentials:
  pods:
    - at: Deployment|StatefulSet|DaemonSet|Job:spec.template.spec
      serviceAccount: serviceAccountName
      uses: &class { kind: SecretProviderClass, name: volumes.csi.volumeAttributes.secretProviderClass }
    - { at: CronJob:spec.jobTemplate.spec.template.spec, serviceAccount: serviceAccountName, uses: *class }
    - { at: Pod:spec, serviceAccount: serviceAccountName, uses: *class }

mistakes:
  - at: SecretProviderClass:spec[provider=aws].parameters[!usePodIdentity]
    withPodIdentity: true
    breaks: The pod has its role by EKS Pod Identity, which the provider uses only with `usePodIdentity`, so the volume does not mount.
    help: 'Set `usePodIdentity: "true"`, which the provider has from 0.3.11.'
    set: { usePodIdentity: "true" }
    evidence: https://github.com/aws/secrets-store-csi-driver-provider-aws/blob/a74182c14f96/server/server.go

values:
  secretRegion: { title: class's region, many: true, fallback: region, from: "SecretProviderClass:spec[provider=aws].parameters.region" }
  secret:
    title: secret
    many: true
    optional: true
    from: &secrets SecretProviderClass:spec[provider=aws].parameters.objects > [objectType=secretsmanager].objectName!=arn:*
  secretArn:
    title: secret named by its ARN
    many: true
    from: &arns SecretProviderClass:spec[provider=aws].parameters.objects > objectName=arn:*:secretsmanager:*
  parameter:
    title: parameter
    many: true
    optional: true
    strip: [/]
    from: &parameters SecretProviderClass:spec[provider=aws].parameters.objects > [objectType=ssmparameter].objectName!=arn:*
  parameterArn:
    title: parameter named by its ARN
    many: true
    from: &parameterArns SecretProviderClass:spec[provider=aws].parameters.objects > objectName=arn:*:ssm:*

features:
  secrets: { title: secrets, needsRole: true, on: *secrets }
  secretArns: { title: secrets named by their ARN, on: *arns }
  parameters: { title: parameters, on: *parameters }
  parameterArns: { title: parameters named by their ARN, on: *parameterArns }

each: SecretProviderClass:spec.provider=aws

context: { aws:RequestedRegion: "{secretRegion}" }

requests:
  - denied: &stuck The volume does not mount, so the pod never starts.
    evidence: https://github.com/aws/secrets-store-csi-driver-provider-aws/blob/a74182c14f96/provider/secrets_manager_provider.go
    nameable: true
    requests:
      - resource: arn:{partition}:secretsmanager:{secretRegion}:{account}:secret:{secret}-<Xk3mQ9>
        feature: secrets
        requests: &read
          - { action: secretsmanager:GetSecretValue }
          - { action: secretsmanager:DescribeSecret, severity: warning, denied: "With rotation on, a mounted secret is never refreshed." }
      - { resource: "{secretArn}", feature: secretArns, requests: *read }
  - action: ssm:GetParameters
    denied: *stuck
    evidence: https://github.com/aws/secrets-store-csi-driver-provider-aws/blob/a74182c14f96/provider/parameter_store_provider.go
    requests:
      - { resource: "arn:{partition}:ssm:{secretRegion}:{account}:parameter/{parameter}", feature: parameters }
      - { resource: "{parameterArn}", feature: parameterArns }
