schema: 1
id: mimir
name: Mimir
repository: grafana/mimir
releases: [current]
limits: >-
  The calls are those of its object storage client, and its releases are not told apart.

detect:
  images: [grafana/mimir]
  charts: [mimir-distributed]
  values: [mimir.structuredConfig]
  configs: values:mimir.config|structuredConfig
  requires:
    - config:blocks_storage.backend=s3
    - config:common.storage.backend=s3
  unless:
    - config:blocks_storage.s3.access_key_id
    - config:common.storage.s3.access_key_id
    - config:blocks_storage.s3.endpoint!=*amazonaws.com*|
    - config:common.storage.s3.endpoint!=*amazonaws.com*|
    - arg:target=distributor|query-frontend|query-scheduler|overrides-exporter

serviceAccount: { namespace: mimir, name: mimir }

symptoms:
  - text: Unable to successfully connect to configured object storage
    means: Mimir could not read from one of its buckets at start. The rest of the line names the store and the reason.
    help: If that is `Access Denied`, allow `s3:GetObject` on the bucket's objects and `s3:ListBucket` on the bucket.
    evidence: "#2896"

---
credentials: { otherServiceAccounts: [ruler.serviceAccount, alertmanager.serviceAccount] }
uploads: { at: ["config:blocks_storage[s3]", config:common.storage], encryption: s3.sse.type, key: s3.sse.kms_key_id }

values:
  blocksBucket:
    title: bucket for blocks
    from: &blocks
      - config:blocks_storage.s3.bucket_name
      - config:[!blocks_storage.s3.bucket_name].common.storage.s3.bucket_name
  prefix:
    title: prefix of the blocks
    optional: true
    folder: true
    default: ""
    from: config:blocks_storage.storage_prefix
  rulesBucket: { title: bucket for rules, from: &rules config:ruler_storage.s3.bucket_name }
  rulesPrefix: { title: prefix of the rules, optional: true, folder: true, default: "", from: config:ruler_storage.storage_prefix }
  alertsBucket: { title: bucket for Alertmanager's state, from: &alerts config:alertmanager_storage.s3.bucket_name }
  alertsPrefix: { title: prefix of that state, optional: true, folder: true, default: "", from: config:alertmanager_storage.storage_prefix }

features:
  blocks: { title: blocks, default: true, setting: "`-target`", off: arg:target=alertmanager }
  writes: { title: writing blocks, default: true, setting: "`-target`", off: arg:target=querier|store-gateway|ruler|read }
  compaction: { title: the compactor, default: true, setting: "`-target`", off: arg:target!=*all*|*backend*|*compactor* }
  ruler:
    title: the ruler
    default: true
    setting: "`-target`"
    off: [arg:target!=*all*|*backend*|*ruler*, values:ruler.enabled=false, values:ruler.serviceAccount.create]
  alertmanager:
    title: the Alertmanager
    default: true
    setting: "`-target`"
    off: [arg:target!=*backend*|*alertmanager*, values:alertmanager.enabled=false, values:alertmanager.serviceAccount.create]
  rules: { title: a bucket for rules, on: *rules }
  alerts: { title: a bucket for the Alertmanager, on: *alerts }

requests:
  - feature: blocks
    resource: arn:{partition}:s3:::{blocksBucket}/{prefix}<anonymous/01J5Z8K3QW7N2V6X9B4C1D0EFG/meta.json>
    denied: &stops The check of its storage fails, so the pod never gets ready.
    evidence: "#2896"
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{blocksBucket}" }
      - { action: s3:GetObject }
      - { action: s3:PutObject, feature: writes, denied: No block is uploaded. }
      - { action: s3:DeleteObject, feature: compaction, denied: Compacted and expired blocks are never deleted. }
  - feature: [rules, ruler]
    resource: arn:{partition}:s3:::{rulesBucket}/{rulesPrefix}<rules/anonymous/alerts>
    denied: *stops
    evidence: "#2896"
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{rulesBucket}" }
      - { action: s3:GetObject }
      - { action: [s3:PutObject, s3:DeleteObject], unverified: true, denied: Rules cannot be changed through the API. }
  - feature: [alerts, alertmanager]
    resource: arn:{partition}:s3:::{alertsBucket}/{alertsPrefix}<alertmanager/anonymous/fullstate>
    denied: The Alertmanager loses its configuration and its state.
    unverified: true
    evidence: "#4267"
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{alertsBucket}" }
      - { action: [s3:GetObject, s3:PutObject, s3:DeleteObject] }
