schema: 1
id: flux-source-controller
name: Flux's source controller
repository: fluxcd/source-controller
releases: [1.3.0, 1.4.0..1, 1.5.0, 1.6.0..2, 1.7.0..4, 1.8.0..5, 1.9.0..1]
limits: >-
  The releases are the controller's own. Sources that name a service account or a Secret are not covered.

detect:
  images: [fluxcd/source-controller]
  charts: [flux2]
  chartVersions: { 1.3.0: 2.13.0, 1.4.1: [2.14.0, 2.14.1], 1.5.0: 2.15.0, 1.6.0: 2.16.0, 1.6.1: 2.16.1,
    1.6.2: [2.16.2, 2.16.3, 2.16.4], 1.7.2: [2.17.0, 2.17.1], 1.7.4: 2.17.2, 1.8.0: 2.18.0, 1.8.1: [2.18.1, 2.18.2],
    1.8.2: 2.18.3 }
  signs: &sources
    - OCIRepository|HelmRepository:spec[provider=aws][!serviceAccountName][!secretRef].url
    - Bucket.source.toolkit.fluxcd.io:spec[provider=aws][!serviceAccountName][!secretRef].bucketName
  requires: *sources

serviceAccount:
  namespace: flux-system
  name: source-controller
  valuesKey: sourceController.serviceAccount
  chartName: source-controller
  namespaceKeys: []

symptoms:
  - text: failed to get credential from aws
    means: Flux could not log in to ECR under its own role or its node's.
    help: Give `source-controller` a role that allows `ecr:GetAuthorizationToken`, and restart it.
    denies: ecr:GetAuthorizationToken
    evidence: internal/controller/ocirepository_controller.go@v1.9.1

---
credentials: { otherServiceAccounts: [kustomizeController.serviceAccount, imageReflectionController.serviceAccount] }
managedPolicies: [AmazonEC2ContainerRegistryReadOnly]

values:
  registryAccount: { title: registry's account, many: true, fallback: account, extract: '(\d{12})\.dkr', from: &registries ["OCIRepository:spec[provider=aws][!serviceAccountName][!secretRef][!url=*public.ecr*].url", "HelmRepository:spec[provider=aws][!serviceAccountName][!secretRef][type=oci][!url=*public.ecr*].url"] }
  registryRegion: { title: registry's region, many: true, fallback: region, extract: 'dkr\.ecr[^.]*\.([^.]+)', from: *registries }
  repository: { title: repository, many: true, optional: true, extract: "oci://[^/]+/(.+)", from: &artifacts "OCIRepository:spec[provider=aws][!serviceAccountName][!secretRef][!url=*public.ecr*].url" }
  chartFolder: { title: charts' path in the registry, optional: true, folder: true, extract: "oci://[^/]+(.*)", from: &charts "HelmRepository:spec[provider=aws][!serviceAccountName][!secretRef][type=oci][!url=*public.ecr*].url" }
  chart: { title: chart, many: true, optional: true, from: "HelmRelease:spec.chart.spec[sourceRef.kind=HelmRepository].chart" }
  bucket: { title: bucket, many: true, from: &buckets "Bucket.source.toolkit.fluxcd.io:spec[provider=aws][!serviceAccountName][!secretRef].bucketName" }
  prefix: { title: prefix in the bucket, optional: true, default: "", from: "Bucket.source.toolkit.fluxcd.io:spec[provider=aws][!serviceAccountName][!secretRef].prefix" }

features:
  artifacts: { title: OCI artifacts in ECR, needsRole: true, on: *artifacts }
  artifactRanges: { title: an artifact's version range, granted: true, on: "OCIRepository:spec[provider=aws][!serviceAccountName][!secretRef][!url=*public.ecr*].ref[!digest].semver" }
  charts: { title: charts in ECR, on: *charts }
  chartRanges:
    title: a chart's version range
    on:
      - HelmRelease:spec.chart.spec[sourceRef.kind=HelmRepository].version=*>*|*<*|^*|~*|*x|*\**
      - HelmRelease:spec.chart.spec[sourceRef.kind=HelmRepository][!version].chart
  buckets: { title: buckets, on: *buckets }

each: ["OCIRepository:spec[provider=aws][!serviceAccountName][!secretRef][!url=*public.ecr*]", "HelmRepository:spec[provider=aws][!serviceAccountName][!secretRef][type=oci][!url=*public.ecr*]", "Bucket.source.toolkit.fluxcd.io:spec[provider=aws][!serviceAccountName][!secretRef]"]

requests:
  - context: { aws:RequestedRegion: "{registryRegion}" }
    denied: &stale The source is never fetched.
    requests:
      - feature: artifacts
        resource: arn:{partition}:ecr:{registryRegion}:{registryAccount}:repository/{repository}
        evidence: internal/controller/ocirepository_controller.go@v1.9.1
        requests:
          - &login { action: ecr:GetAuthorizationToken, resource: "*" }
          - &pull { action: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer] }
          - { action: ecr:ListImages, feature: artifactRanges, denied: &range "The tags cannot be listed, so no version in the range is found." }
      - feature: charts
        resource: arn:{partition}:ecr:{registryRegion}:{registryAccount}:repository/{chartFolder}{chart}
        evidence: internal/helm/repository/oci_chart_repository.go@v1.9.1
        requests: [*login, *pull, { action: ecr:ListImages, feature: chartRanges, denied: *range }]
  - feature: buckets
    denied: *stale
    evidence: internal/bucket/minio/minio.go@v1.9.1
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{bucket}" }
      - { action: s3:GetObject, resource: "arn:{partition}:s3:::{bucket}/{prefix}<app.yaml>" }
