schema: 1
id: cert-manager
name: cert-manager
repository: cert-manager/cert-manager
releases: [1.11.0..5, 1.12.0..17, 1.13.0..6, 1.14.0..7, 1.15.0..5, 1.16.0..5, 1.17.0..4, 1.18.0..6, 1.19.0..6, 1.20.0..3,
  1.21.0..1]

detect:
  images: [cert-manager-controller]
  charts: [cert-manager]
  addons: [cert-manager]
  values: [cainjector, startupapicheck, clusterResourceNamespace, dns01RecursiveNameservers]
  signs: [Issuer|ClusterIssuer:spec.acme.solvers.dns01.route53]

serviceAccount: { namespace: cert-manager, name: cert-manager, optional: true, namespaceKeys: [namespace] }

---
credentials:
  withoutPodIdentity: { releases: "<1.14.0", evidence: go.mod@v1.14.0 }
  clients:
    - at: Issuer|ClusterIssuer:spec.acme.solvers.dns01.route53
      referrers: { at: Certificate:spec.issuerRef, name: name, kind: kind, defaultKind: Issuer }
      sources:
        - serviceAccount: { at: auth.kubernetes.serviceAccountRef, takesRole: true }
        - keys: [secretAccessKeySecretRef, accessKeyID, accessKeyIDSecretRef]
        - pod: { withheldFrom: Issuer, unless: arg:issuer-ambient-credentials=true }
      role: role
      evidence: pkg/issuer/acme/dns/route53/route53.go@v1.21.1

values:
  hostedZone:
    title: hosted zone
    many: true
    optional: true
    strip: ["*/"]
    from: Issuer|ClusterIssuer:spec.acme.solvers.dns01.route53[!accessKeyID*].hostedZoneID
  domain: { title: certificate's domain, many: true, optional: true, strip: ['\*.'], from: Certificate.cert-manager.io:spec.dnsNames }
  selectedDomain: { title: domain that the solver is selected for, optional: true }
  recordName: { title: name that the challenge's CNAME points at, optional: true }

features:
  route53:
    title: the Route 53 solver
    default: true
    on: Issuer|ClusterIssuer:spec.acme.solvers.dns01.route53[!accessKeyID*]
    off: Issuer|ClusterIssuer.cert-manager.io:kind
  zoneLookup:
    title: finding the zone by its name
    default: true
    setting: a solver without `hostedZoneID`
    on: Issuer|ClusterIssuer:spec.acme.solvers.dns01.route53[!hostedZoneID]
    off: Issuer|ClusterIssuer:spec.acme.solvers.dns01.route53.hostedZoneID
  selectors:
    title: a solver for some of the names
    on: Issuer|ClusterIssuer:spec.acme[solvers.dns01.route53].solvers.selector|http01
  followsCname:
    title: following the challenge's CNAME
    setting: "`cnameStrategy: Follow`"
    on: Issuer|ClusterIssuer:spec.acme.solvers.dns01[route53].cnameStrategy=Follow

each: "Issuer|ClusterIssuer:"

requests:
  - feature: route53
    denied: The DNS challenge never passes, so no certificate is issued.
    evidence: pkg/issuer/acme/dns/route53/route53.go@v1.21.1
    requests:
      - action: route53:ChangeResourceRecordSets
        resource: arn:{partition}:route53:::hostedzone/{hostedZone}
        context: { route53:ChangeResourceRecordSetsRecordTypes: [TXT] }
        requests:
          - feature: ["!followsCname", "!selectors"]
            context: { route53:ChangeResourceRecordSetsNormalizedRecordNames: ["_acme-challenge.{domain}"] }
            requests: &changes
              - context: { route53:ChangeResourceRecordSetsActions: [UPSERT] }
              - context: { route53:ChangeResourceRecordSetsActions: [DELETE] }
                denied: The challenge's record is never removed, and its Challenge is never deleted.
          - feature: [selectors, "!followsCname"]
            context: { route53:ChangeResourceRecordSetsNormalizedRecordNames: ["_acme-challenge.{selectedDomain}"] }
            requests: *changes
          - feature: followsCname
            context: { route53:ChangeResourceRecordSetsNormalizedRecordNames: ["{recordName}"] }
            requests: *changes
      - { action: route53:GetChange, resource: "arn:{partition}:route53:::change/<C0A1B2C3D4E5F6G7H8I9J>" }
      - { action: route53:ListHostedZonesByName, resource: "*", feature: zoneLookup }
