schema: 1
id: mimir
name: Mimir
repository: grafana/mimir
releases: [current]
limits: >-
  The calls are those of its object storage client; its releases are not told apart. A ruler or an Alertmanager with a service
  account of its own is not covered.

detect:
  images: [grafana/mimir]
  charts: [mimir-distributed]
  values: [mimir.structuredConfig]
  requires:
    - values:mimir.config|structuredConfig > blocks_storage.backend=s3
    - config:blocks_storage.backend=s3
    - values:mimir.config|structuredConfig > common.storage.backend=s3
    - config:common.storage.backend=s3
  unless:
    - values:mimir.config|structuredConfig > blocks_storage.s3.access_key_id
    - config:blocks_storage.s3.access_key_id
    - values:mimir.config|structuredConfig > common.storage.s3.access_key_id
    - config:common.storage.s3.access_key_id
    - values:mimir.config|structuredConfig > blocks_storage.s3.endpoint!=*amazonaws.com*|
    - config:blocks_storage.s3.endpoint!=*amazonaws.com*|
    - values:mimir.config|structuredConfig > common.storage.s3.endpoint!=*amazonaws.com*|
    - config:common.storage.s3.endpoint!=*amazonaws.com*|
    - arg:target=distributor|query-frontend|query-scheduler|overrides-exporter

serviceAccount: { namespace: mimir, name: mimir }

symptoms:
  - text: Unable to successfully connect to configured object storage
    means: Mimir could not read from one of its buckets at start. The rest of the line names the store and the reason.
    help: If that is `Access Denied`, allow `s3:GetObject` on the bucket's objects and `s3:ListBucket` on the bucket.
    evidence: "#2896"

---
values:
  blocksBucket:
    title: bucket for blocks
    from: &blocks
      - values:mimir.config|structuredConfig > blocks_storage.s3.bucket_name
      - config:blocks_storage.s3.bucket_name
      - values:mimir.config|structuredConfig > [!blocks_storage.s3.bucket_name].common.storage.s3.bucket_name
      - config:[!blocks_storage.s3.bucket_name].common.storage.s3.bucket_name
  prefix:
    title: prefix of the blocks
    optional: true
    folder: true
    default: ""
    from:
      - values:mimir.config|structuredConfig > blocks_storage.storage_prefix
      - config:blocks_storage.storage_prefix
  rulesBucket:
    title: bucket for rules
    from: &rules
      - values:[!ruler.enabled=false][!ruler.serviceAccount.create].mimir.config|structuredConfig > ruler_storage.s3.bucket_name
      - config:ruler_storage.s3.bucket_name
  alertsBucket:
    title: bucket for Alertmanager's state
    from: &alerts
      - values:[!alertmanager.enabled=false][!alertmanager.serviceAccount.create].mimir.config|structuredConfig > alertmanager_storage.s3.bucket_name
      - config:alertmanager_storage.s3.bucket_name

features:
  blocks: { title: blocks, default: true, setting: "`-target`", off: arg:target=alertmanager }
  writes: { title: writing blocks, default: true, setting: "`-target`", off: arg:target=querier|store-gateway|ruler|read }
  compaction: { title: the compactor, default: true, setting: "`-target`", off: arg:target!=*all*|*backend*|*compactor* }
  ruler: { title: the ruler, default: true, setting: "`-target`", off: arg:target!=*all*|*backend*|*ruler* }
  alertmanager: { title: the Alertmanager, default: true, setting: "`-target`", off: arg:target!=*backend*|*alertmanager* }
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
    resource: arn:{partition}:s3:::{rulesBucket}/<rules/anonymous/alerts>
    denied: *stops
    evidence: "#2896"
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{rulesBucket}" }
      - { action: s3:GetObject }
      - { action: [s3:PutObject, s3:DeleteObject], unverified: true, denied: Rules cannot be changed through the API. }
  - feature: [alerts, alertmanager]
    resource: arn:{partition}:s3:::{alertsBucket}/<alertmanager/anonymous/fullstate>
    denied: The Alertmanager loses its configuration and its state.
    unverified: true
    evidence: "#4267"
    requests:
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{alertsBucket}" }
      - { action: [s3:GetObject, s3:PutObject, s3:DeleteObject] }
