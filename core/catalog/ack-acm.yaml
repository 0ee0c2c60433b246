# Written by `npm run catalog` from the controller's source. Do not edit.
schema: 1
id: ack-acm
name: ACK's ACM controller
repository: aws-controllers-k8s/acm-controller
releases: [0.0.17..20, 1.0.0..14, 1.1.0..2, 1.2.0, 1.3.0..4]
limits: >-
  The calls are derived from its source. Of those that AWS makes on its behalf, only `iam:PassRole` and tags in EC2 are listed.

detect:
  images: [aws-controllers-k8s/acm-controller]
  charts: [acm-chart]
  values: [serviceAccount.name=ack-acm-controller]
  signs: ["*.acm.services.k8s.aws:kind"]
  requires: ["*.acm.services.k8s.aws:kind", "chart:", "workload:", "values:"]

serviceAccount: { namespace: ack-system, name: ack-acm-controller, chartName: ack-acm-controller, namespaceKeys: [] }

---
credentials: { ack: true }
manages: [acm.services.k8s.aws]
managedPolicies: []

values:
  region: { from: [values:aws.region, env:AWS_REGION] }
  acmCertificate: { title: acm certificate, many: true, optional: true }

features:
  writes:
    title: resources that it manages, not only reads
    default: true
    setting: the annotation `services.k8s.aws/read-only`
    on: '*.acm.services.k8s.aws:metadata[!annotations."services.k8s.aws/read-only"=true].name'
    off: '*.acm.services.k8s.aws:metadata.annotations."services.k8s.aws/read-only"=true'
  certificate: { title: the kind Certificate, kind: true, default: true, on: Certificate.acm.services.k8s.aws:kind, off: &shown ["*.acm.services.k8s.aws:kind", "chart:", "workload:", "values:"] }

tags:
  managed:
    setting: "`spec.tags`"
    from: [values:resourceTags, "*.acm.services.k8s.aws:spec.tags"]
    tags:
      - { key: services.k8s.aws/controller-version, value: <acm-1.3.4> }
      - { key: services.k8s.aws/namespace, value: <default> }

requests:
  - feature: certificate
    denied: The Certificate never syncs.
    evidence: pkg/resource/certificate/sdk.go@v1.3.4
    requests:
      - { action: [acm:DescribeCertificate, acm:ListTagsForCertificate], resource: "arn:{partition}:acm:{region}:{account}:certificate/{acmCertificate}", resourceTags: managed }
      - { action: acm:RequestCertificate, resource: "*", feature: writes, tags: managed }
      - { action: [acm:RemoveTagsFromCertificate, acm:AddTagsToCertificate], resource: "arn:{partition}:acm:{region}:{account}:certificate/{acmCertificate}", feature: writes, tags: managed, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: acm:UpdateCertificateOptions, resource: "arn:{partition}:acm:{region}:{account}:certificate/{acmCertificate}", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
      - { action: acm:DeleteCertificate, resource: "arn:{partition}:acm:{region}:{account}:certificate/{acmCertificate}", feature: writes, resourceTags: managed, severity: warning, denied: It cannot be deleted. }
      - { action: acm:ImportCertificate, resource: "arn:{partition}:acm:{region}:{account}:certificate/{acmCertificate}", releases: ">=1.0.0", feature: writes, if: "Certificate.acm.services.k8s.aws:spec.certificate", tags: managed, resourceTags: managed, unverified: true }
      - { action: acm:ExportCertificate, resource: "arn:{partition}:acm:{region}:{account}:certificate/{acmCertificate}", releases: ">=1.3.0", feature: writes, resourceTags: managed, severity: warning, denied: A change to it does not reach AWS. }
