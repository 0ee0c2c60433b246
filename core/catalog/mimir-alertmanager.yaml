schema: 1
id: mimir-alertmanager
name: Mimir's Alertmanager
repository: grafana/mimir
releases: [current]
limits: >-
  It stands apart from `mimir` only where the chart gives it a service account of its own.

detect:
  charts: [mimir-distributed]
  configs: values:mimir.config|structuredConfig
  requires: values:[!alertmanager.enabled=false][alertmanager.serviceAccount.create].mimir.config|structuredConfig > alertmanager_storage.s3.bucket_name
  unless:
    - config:alertmanager_storage.s3.access_key_id
    - config:common.storage.s3.access_key_id
    - config:alertmanager_storage.s3.endpoint!=*amazonaws.com*|
    - config:common.storage.s3.endpoint!=*amazonaws.com*|

serviceAccount: { namespace: mimir, name: mimir-alertmanager, valuesKey: alertmanager.serviceAccount, chartBase: mimir, chartName: "{fullname}-alertmanager" }

---
credentials: { otherServiceAccounts: [serviceAccount, ruler.serviceAccount] }

values:
  bucket: { title: bucket, from: config:alertmanager_storage.s3.bucket_name }
  prefix: { title: prefix in the bucket, optional: true, folder: true, default: "", from: config:alertmanager_storage.storage_prefix }

requests:
  - resource: arn:{partition}:s3:::{bucket}/{prefix}<alertmanager/anonymous/fullstate>
    denied: The Alertmanager loses its configuration and its state.
    evidence: "#2896"
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{bucket}" }
      - { action: s3:GetObject }
      - { action: [s3:PutObject, s3:DeleteObject], unverified: true, denied: Nothing can be changed through its API. }
