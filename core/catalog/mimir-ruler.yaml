schema: 1
id: mimir-ruler
name: Mimir's ruler
repository: grafana/mimir
releases: [current]
limits: >-
  It stands apart from `mimir` only where the chart gives it a service account of its own.

detect:
  charts: [mimir-distributed]
  configs: values:mimir.config|structuredConfig
  requires: values:[!ruler.enabled=false][ruler.serviceAccount.create].mimir.config|structuredConfig > ruler_storage.s3.bucket_name
  unless:
    - config:ruler_storage.s3.access_key_id
    - config:common.storage.s3.access_key_id
    - config:ruler_storage.s3.endpoint!=*amazonaws.com*|
    - config:common.storage.s3.endpoint!=*amazonaws.com*|

serviceAccount: { namespace: mimir, name: mimir-ruler, valuesKey: ruler.serviceAccount, chartBase: mimir, chartName: "{fullname}-ruler" }

---
credentials: { otherServiceAccounts: [serviceAccount, alertmanager.serviceAccount] }

values:
  bucket: { title: bucket, from: config:ruler_storage.s3.bucket_name }
  prefix: { title: prefix in the bucket, optional: true, folder: true, default: "", from: config:ruler_storage.storage_prefix }

requests:
  - resource: arn:{partition}:s3:::{bucket}/{prefix}<rules/anonymous/alerts>
    denied: The ruler loads no rules.
    evidence: "#2896"
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{bucket}" }
      - { action: s3:GetObject }
      - { action: [s3:PutObject, s3:DeleteObject], unverified: true, denied: Nothing can be changed through its API. }
