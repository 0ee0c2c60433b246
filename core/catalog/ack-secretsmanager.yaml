# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-secretsmanager
name: ACK's Secrets Manager controller
repository: aws-controllers-k8s/secretsmanager-controller
releases: [0.0.8..11, 1.0.0..14, 1.1.0..2, 1.2.0..4, 1.3.0..2, 1.4.0..1]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/secretsmanager-controller]
  charts: [secretsmanager-chart]
  values: [serviceAccount.name=ack-secretsmanager-controller]
  signs: ["*.secretsmanager.services.k8s.aws:kind"]
  requires: ["*.secretsmanager.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-secretsmanager-controller, chartName: ack-secretsmanager-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [secretsmanager.services.k8s.aws]
managedPolicies: [SecretsManagerReadWrite]

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  secretsmanagerSecret: { title: secretsmanager secret, many: true, optional: true }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.secretsmanager.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.secretsmanager.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  secret: { title: the kind Secret, kind: true, default: true, on: Secret.secretsmanager.services.k8s.aws:kind, off: &shown ["*.secretsmanager.services.k8s.aws:kind", "chart:", "workload:", "values:"] }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.secretsmanager.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <secretsmanager-1.4.1> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: secret
    denied: The Secret never syncs.
    evidence: pkg/resource/secret/sdk.go@v1.4.1
    requests:
      - { action: secretsmanager:DescribeSecret, resource: "arn:{partition}:secretsmanager:{region}:{account}:secret:{secretsmanagerSecret}", resourceTags: managed }
      - { action: secretsmanager:CreateSecret, resource: "arn:{partition}:secretsmanager:{region}:{account}:secret:{secretsmanagerSecret}", feature: writes, tags: managed }
      - { action: secretsmanager:UpdateSecret, resource: "arn:{partition}:secretsmanager:{region}:{account}:secret:{secretsmanagerSecret}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: secretsmanager:DeleteSecret, resource: "arn:{partition}:secretsmanager:{region}:{account}:secret:{secretsmanagerSecret}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: secretsmanager:UntagResource, resource: "arn:{partition}:secretsmanager:{region}:{account}:secret:{secretsmanagerSecret}", releases: ">=1.0.11", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: secretsmanager:TagResource, resource: "arn:{partition}:secretsmanager:{region}:{account}:secret:{secretsmanagerSecret}", releases: ">=1.0.11", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: secretsmanager:ListSecrets, resource: "*", releases: ">=1.0.13", unverified: true }
