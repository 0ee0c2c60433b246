schema: 1
id: flux-kustomize-controller
name: Flux's kustomize controller
repository: fluxcd/kustomize-controller
releases: [1.3.0, 1.4.0, 1.5.0..1, 1.6.0..1, 1.7.0..3, 1.8.0..5, 1.9.0..4]
limits: >-
  The releases are the controller's own. It covers objects that SOPS encrypts with one KMS key and no other recipient.

detect:
  images: [fluxcd/kustomize-controller]
  signs: ["Kustomization.kustomize.toolkit.fluxcd.io:spec.decryption[!secretRef][!serviceAccountName].provider=sops"]
  requires: ["Secret|ConfigMap:sops[!age][!pgp].kms[!role].arn"]

serviceAccount: { namespace: flux-system, name: kustomize-controller }

---
values:
  kmsKeyArn: { title: KMS key's ARN, many: true, from: &keys "Secret|ConfigMap:sops[!age][!pgp].kms[!role].arn=*:key/*" }
  keyRegion: { title: key's region, many: true, fallback: region, extract: ":kms:([^:]+)", from: *keys }

requests:
  - action: kms:Decrypt
    resource: "{kmsKeyArn}"
    context: { aws:RequestedRegion: "{keyRegion}" }
    denied: The Kustomization is never applied.
    evidence: internal/sops/keyservice/server.go@v1.9.4
