schema: 1
id: flux-image-reflector-controller
name: Flux's image reflector
repository: fluxcd/image-reflector-controller
releases: [0.32.0, 0.33.0, 0.34.0, 0.35.0..2, 1.0.0..4, 1.1.0..2, 1.2.0]
limits: >-
  The releases are the controller's own. Repositories that name a service account or a Secret are not covered.

detect:
  images: [fluxcd/image-reflector-controller]
  charts: [flux2]
  chartVersions: { 0.32.0: 2.13.0, 0.33.0: [2.14.0, 2.14.1], 0.34.0: 2.15.0, 0.35.1: 2.16.0,
    0.35.2: [2.16.1, 2.16.2, 2.16.3, 2.16.4], 1.0.2: [2.17.0, 2.17.1], 1.0.4: 2.17.2, 1.1.0: 2.18.0,
    1.1.1: [2.18.1, 2.18.2, 2.18.3] }
  signs: &images ["ImageRepository:spec[provider=aws][!serviceAccountName][!secretRef][!image=public.ecr*].image"]
  requires: *images

serviceAccount:
  namespace: flux-system
  name: image-reflector-controller
  valuesKey: imageReflectionController.serviceAccount
  chartName: image-reflector-controller
  namespaceKeys: []

---
credentials: { otherServiceAccounts: [sourceController.serviceAccount, kustomizeController.serviceAccount] }
managedPolicies: [AmazonEC2ContainerRegistryReadOnly]

values:
  registryAccount: { title: registry's account, many: true, fallback: account, extract: '(\d{12})\.dkr', from: &registries "ImageRepository:spec[provider=aws][!serviceAccountName][!secretRef][!image=public.ecr*].image" }
  registryRegion: { title: registry's region, many: true, fallback: region, extract: 'dkr\.ecr[^.]*\.([^.]+)', from: *registries }
  repository: { title: repository, many: true, optional: true, extract: "^[^/]+/(.+)", from: *registries }

each: *registries

context: { aws:RequestedRegion: "{registryRegion}" }

requests:
  - denied: No tag is scanned, so no image is updated.
    evidence: internal/controller/imagerepository_controller.go@v1.2.0
    requests:
      - { action: ecr:GetAuthorizationToken, resource: "*" }
      - { action: ecr:ListImages, resource: "arn:{partition}:ecr:{registryRegion}:{registryAccount}:repository/{repository}" }
