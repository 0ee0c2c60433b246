schema: 1
id: thanos-sidecar
name: Thanos's sidecar
repository: thanos-io/thanos
releases: [0.36.0..1, 0.37.0..2, 0.38.0, 0.39.0..2, 0.40.0..1, 0.41.0, 0.42.0..4]

detect:
  images: [thanos/thanos, thanosio/thanos, bitnami*/thanos]
  configs: arg:"objstore.config"
  requires: config:type=S3|s3
  unless:
    - workload:[!spec.template.spec.containers.args|command=sidecar].kind
    - config:config.access_key
    - config:config.endpoint!=*amazonaws.com*|

serviceAccount: { namespace: monitoring, name: thanos-sidecar }

symptoms:
  - text: 'check exists: stat s3 object: Access Denied'
    means: S3 refused to say whether a block is there, so Thanos uploads none.
    help: Allow `s3:GetObject` on the objects and `s3:ListBucket` on the bucket, for the role of Prometheus's pod.
    denies: s3:GetObject
    evidence: pkg/shipper/shipper.go@v0.42.4

---
uploads: { at: config:config, encryption: sse_config.type, key: sse_config.kms_key_id }

values:
  bucket:
    title: bucket
    from: config:config.bucket
  prefix:
    title: prefix in the bucket
    optional: true
    folder: true
    default: ""
    from: config:prefix

requests:
  - resource: arn:{partition}:s3:::{bucket}/{prefix}<01J5Z8K3QW7N2V6X9B4C1D0EFG/meta.json>
    denied: No block is uploaded.
    evidence: cmd/thanos/sidecar.go@v0.42.4
    requests:
      - { action: s3:GetObject }
      - { action: s3:PutObject }
      # S3 answers a question about a missing object with a denial, unless the caller may list the bucket.
      - { action: s3:ListBucket, resource: "arn:{partition}:s3:::{bucket}", impliedBy: s3:GetObject }
