schema: 1
id: mountpoint-s3-csi-driver
name: Mountpoint for Amazon S3 CSI driver
repository: awslabs/mountpoint-s3-csi-driver
releases: [1.0..2.0, 1.3.0..1, 1.4.0, 1.5.0..1, 1.6.0, 1.7.0, 1.8.0..1, 1.9..13.0, 1.14.0..1, 1.15.0, 2.0.0, 2.1.0, 2.2.0..2,
  2.3.0, 2.4.0..1, 2.5..7.0]
limits: >-
  The calls are those of Mountpoint's own manual; the driver's code was not read.

detect:
  images: [aws-mountpoint-s3-csi-driver, aws-s3-csi-driver]
  charts: [aws-mountpoint-s3-csi-driver]
  addons: [aws-mountpoint-s3-csi-driver]
  values: [mountpointPod, node.serviceAccount.name=s3-csi-*]
  signs: [PersistentVolume:spec.csi.driver=s3.csi.aws.com]

serviceAccount:
  namespace: kube-system
  name: s3-csi-driver-sa
  valuesKey: node.serviceAccount
  chartName: s3-csi-driver-sa
  optional: true
  namespaceKeys: []

---
credentials:
  daemonSet: true
  withoutPodIdentity:
    releases: "<1.15.0"
    because: it does not pass the agent's address and token on to Mountpoint
    evidence: pkg/driver/node/credentialprovider/provider_driver.go@v1.15.0

values:
  bucket: { title: bucket, many: true, from: "PersistentVolume:spec.csi[driver=s3.csi.aws.com].volumeAttributes.bucketName" }
  prefix:
    title: prefix in the bucket
    optional: true
    strip: ["prefix |prefix=|--prefix |--prefix="]
    from: PersistentVolume:spec.mountOptions=prefix*|--prefix*
  kmsKey: { title: KMS key, key: true, extract: "sse-kms-key-id[ =]+(.+)", from: PersistentVolume:spec.mountOptions=*sse-kms-key-id* }
  encryption: { title: encryption that uploads ask for, extract: "sse[ =]+(.+)", from: &sse "PersistentVolume:spec.mountOptions=sse *|sse=*|--sse *|--sse=*" }

features:
  encryptionHeader:
    title: uploads that ask for encryption
    setting: the mount option `sse`
    on: *sse
    turnedOnBy: { at: "PersistentVolume:spec[csi.driver=s3.csi.aws.com]", list: mountOptions, item: "sse {}" }
  driverCredentials:
    title: the driver's own credentials
    default: true
    releases: ">=1.9.0"
    setting: a volume's `authenticationSource`
    off: PersistentVolume:spec.csi.volumeAttributes.authenticationSource=pod
  bucketRoot:
    title: a mount of the whole bucket
    on: PersistentVolume:spec[!mountOptions=prefix*|--prefix*].csi.driver=s3.csi.aws.com
  writes:
    title: writing
    granted: true
    setting: a volume without the mount option `read-only`
    on: PersistentVolume:spec[!mountOptions=*read-only|ro][!accessModes=ReadOnlyMany].csi[!readOnly].driver=s3.csi.aws.com
    off: PersistentVolume:spec.csi.driver=s3.csi.aws.com
  deletes: { title: deleting, setting: the mount option `allow-delete`, on: PersistentVolume:spec.mountOptions=*allow-delete }
  customerKey: { title: a customer managed key, on: PersistentVolume:spec.mountOptions=*sse-kms-key-id* }

each: PersistentVolume:spec.csi.driver=s3.csi.aws.com

requests:
  - feature: driverCredentials
    denied: The volume does not mount.
    evidence: https://github.com/awslabs/mountpoint-s3/blob/58817cab2/doc/CONFIGURATION.md
    requests:
      - { action: s3express:CreateSession, resource: "arn:{partition}:s3express:{region}:{account}:bucket/{bucket}", when: bucket=*--x-s3 }
      - unless: bucket=*--x-s3
        requests:
          - action: s3:ListBucket
            resource: arn:{partition}:s3:::{bucket}
            requests:
              - { feature: "!bucketRoot", context: { s3:prefix: "{prefix}<>" } }
              - { feature: bucketRoot, context: { s3:prefix: <> } }
          - resource: arn:{partition}:s3:::{bucket}/{prefix}<report.csv>
            feature: "!bucketRoot"
            requests: &objects
              - { action: s3:GetObject, denied: Files cannot be read. }
              - feature: writes
                denied: Files cannot be written.
                requests:
                  - { action: s3:PutObject, feature: "!encryptionHeader" }
                  - { action: s3:PutObject, feature: encryptionHeader, context: { s3:x-amz-server-side-encryption: "{encryption}" } }
                  - { action: s3:AbortMultipartUpload }
              - { action: s3:DeleteObject, feature: deletes, denied: Files cannot be deleted. }
          - { resource: "arn:{partition}:s3:::{bucket}/<report.csv>", feature: bucketRoot, requests: *objects }
      - resource: "{kmsKey}"
        feature: customerKey
        denied: Encrypted files cannot be read or written.
        requests: [{ action: kms:Decrypt }, { action: kms:GenerateDataKey, feature: writes }]
