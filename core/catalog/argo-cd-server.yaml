schema: 1
id: argo-cd-server
name: Argo CD's server
repository: argoproj/argo-cd
releases: [2.11.0..14, 2.12.0..13, 2.13.0..9, 2.14.0..21, 3.0.0..23, 3.1.0..16, 3.2.0..12, 3.3.0..14, 3.4.0..7, 3.5.0..1]
limits: >-
  It signs a token for each cluster, which needs no permission, so only the way to the role in a cluster's Secret is checked.

detect:
  images: [argoproj/argocd]
  charts: [argo-cd]
  chartVersions: { 2.11.0: [6.8.0..1, 6.9.0..3], 2.11.1: [6.10.0..2, 6.11.0], 2.11.2: [6.11.1, 7.0.0, 7.1.0..1],
    2.11.3: [7.1.2..5, 7.2.0..1, 7.3.0..3], 2.11.4: 7.3.4..6, 2.11.5: 7.3.7..9, 2.11.6: 7.3.10, 2.11.7: 7.3.11,
    2.12.0: 7.4.0..3, 2.12.1: 7.4.4, 2.12.2: 7.4.5..6, 2.12.3: [7.4.7, 7.5.0..2, 7.6.0..4], 2.12.4: 7.6.5..10, 2.12.5: 7.6.11,
    2.12.6: 7.6.12, 2.13.0: 7.7.0..3, 2.13.1: 7.7.4..9, 2.13.2: 7.7.10..12, 2.13.3: 7.7.13..21, 2.13.4: 7.7.22..23,
    2.14.1: 7.8.0, 2.14.2: 7.8.1..5, 2.14.3: 7.8.6..7, 2.14.4: 7.8.8..9, 2.14.5: 7.8.10..11, 2.14.6: 7.8.12, 2.14.7: 7.8.13,
    2.14.8: 7.8.14..21, 2.14.9: 7.8.22..24, 2.14.10: 7.8.25..27, 2.14.11: [7.8.28, 7.9.0..1], 3.0.0: 8.0.0..1,
    3.0.1: 8.0.2..4, 3.0.2: 8.0.5..6, 3.0.3: 8.0.7..10, 3.0.4: 8.0.11..12, 3.0.5: 8.0.13..16, 3.0.6: [8.0.17, 8.1.0..2],
    3.0.11: [8.1.3..4, 8.2.0..1], 3.0.12: 8.2.2..7, 3.1.0: 8.3.0, 3.1.1: 8.3.1..3, 3.1.3: 8.3.4, 3.1.4: 8.3.5,
    3.1.5: [8.3.6..9, 8.4.0..1, 8.5.0..1], 3.1.6: 8.5.2..4, 3.1.7: 8.5.5..7, 3.1.8: [8.5.8..10, 8.6.0..4, 9.0.0],
    3.1.9: 9.0.1..6, 3.2.0: 9.1.0..4, 3.2.1: 9.1.5..8, 3.2.2: [9.1.9..10, 9.2.0], 3.2.3: [9.2.1..4, 9.3.0], 3.2.4: 9.3.1..3,
    3.2.5: 9.3.4, 3.2.6: 9.3.5..7, 3.3.0: 9.4.0..2, 3.3.1: 9.4.3, 3.3.2: 9.4.4..9, 3.3.3: 9.4.10, 3.3.4: 9.4.11..15,
    3.3.5: 9.4.16, 3.3.6: [9.4.17..18, 9.5.0..1], 3.3.7: 9.5.2, 3.3.8: 9.5.3..10, 3.3.9: 9.5.11, 3.4.1: 9.5.12..13,
    3.4.2: 9.5.14..15, 3.4.3: 9.5.16..21, 3.4.4: [9.5.22, 9.6.0, 9.7.0..1, 10.0.0..1, 10.1.0..1] }
  requires:
    - Secret:[metadata.labels."argocd.argoproj.io/secret-type"=cluster].stringData.config > awsAuthConfig
  unless: ["workload:[!metadata.name=*argocd-server].kind"]

serviceAccount: { namespace: argocd, name: argocd-server, valuesKey: server.serviceAccount, chartName: argocd-server }

---
credentials:
  otherServiceAccounts: [controller.serviceAccount, repoServer.serviceAccount, applicationSet.serviceAccount, notifications.serviceAccount]
  clients:
    - at: Secret:[metadata.labels."argocd.argoproj.io/secret-type"=cluster].stringData.config > awsAuthConfig
      role: roleARN
      evidence: cmd/argocd-k8s-auth/commands/aws.go@v3.5.1
