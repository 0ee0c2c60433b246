schema: 1
id: flux-kustomize-controller
name: Flux's kustomize controller
repository: fluxcd/kustomize-controller
releases: [1.3.0, 1.4.0, 1.5.0..1, 1.6.0..1, 1.7.0..3, 1.8.0..5, 1.9.0..4]
limits: >-
  The releases are the controller's own. It covers objects that SOPS encrypts with one KMS key and no other recipient.

detect:
  images: [fluxcd/kustomize-controller]
  charts: [flux2]
  chartVersions: { 1.3.0: 2.13.0, 1.4.0: [2.14.0, 2.14.1], 1.5.1: 2.15.0, 1.6.0: [2.16.0, 2.16.1, 2.16.2],
    1.6.1: [2.16.3, 2.16.4], 1.7.1: [2.17.0, 2.17.1], 1.7.3: 2.17.2, 1.8.1: 2.18.0, 1.8.2: [2.18.1, 2.18.2], 1.8.3: 2.18.3 }
  signs: ["Kustomization.kustomize.toolkit.fluxcd.io:spec.decryption[!secretRef][!serviceAccountName].provider=sops"]
  requires: ["Secret|ConfigMap:sops[!age][!pgp].kms[!role].arn"]

serviceAccount:
  namespace: flux-system
  name: kustomize-controller
  valuesKey: kustomizeController.serviceAccount
  chartName: kustomize-controller
  namespaceKeys: []

---
credentials: { otherServiceAccounts: [sourceController.serviceAccount, imageReflectionController.serviceAccount] }

values:
  kmsKeyArn: { title: KMS key's ARN, many: true, from: &keys "Secret|ConfigMap:sops[!age][!pgp].kms[!role].arn=*:key/*" }
  keyRegion: { title: key's region, many: true, fallback: region, extract: ":kms:([^:]+)", from: *keys }

requests:
  - action: kms:Decrypt
    resource: "{kmsKeyArn}"
    context: { aws:RequestedRegion: "{keyRegion}" }
    denied: The Kustomization is never applied.
    evidence: internal/sops/keyservice/server.go@v1.9.4
