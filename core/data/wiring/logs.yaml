# Messages that any pod or node may log. Each is reported only if nothing else explains the log.

- text: NoCredentialProviders
  means: &none A pod found no AWS credentials, not even its node's.
  help: &bind Give its service account a role, and restart it. Add the service account and the role's trust policy to see which link fails.
  evidence: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/issues/984
- { text: no EC2 IMDS role found, means: *none, help: *bind, evidence: "https://github.com/aws/aws-sdk-go-v2/blob/main/credentials/ec2rolecreds/provider.go" }
- text: No OpenIDConnect provider found in your account
  means: STS refused a pod's token, because the role's account has no IAM OIDC provider for the cluster's issuer.
  help: Compare `aws eks describe-cluster --name NAME --query cluster.identity.oidc.issuer` with `aws iam list-open-id-connect-providers` in the role's account, and create the provider there.
  evidence: https://docs.aws.amazon.com/eks/latest/userguide/enable-iam-roles-for-service-accounts.html
- text: InvalidClientTokenId
  means: AWS did not know the credentials. They are of another partition than the endpoint, or their access key is gone.
  help: Set the region or the endpoint's partition, and look for access keys that come before the role.
  evidence: https://github.com/crossplane-contrib/provider-upjet-aws/issues/757
- text: NonExistentQueue
  means: SQS has no queue of that name, or does not show it to the caller.
  help: Give the queue's bare name, in the cluster's region, and let the role call `sqs:GetQueueUrl` on it.
  evidence: https://github.com/kubernetes-sigs/karpenter/issues/2490
- text: "CSINode publishing: Unauthorized"
  means: The cluster does not admit a node's role, so the node cannot join.
  help: Give the node role an access entry, or map it in `aws-auth` without its path.
  evidence: https://github.com/aws/karpenter-provider-aws/issues/1225

# These say more than the denial that they come with, and take its place.

- text: Access to KMS is not allowed
  explains: ["secretsmanager:*"]
  means: Secrets Manager could not use the secret's KMS key for the caller. The role lacks `kms:Decrypt` on it, or the key's policy leaves the role out.
  help: Find the key with `aws secretsmanager describe-secret --secret-id NAME --query KmsKeyId`. Allow `kms:Decrypt` on it, and `kms:GenerateDataKey` to write.
  evidence: https://github.com/external-secrets/external-secrets/issues/390
- text: Access Denied for bucket
  explains: ["elasticloadbalancing:*"]
  means: Elastic Load Balancing could not write to the bucket for its logs. That is up to the bucket's policy, prefix, region and encryption, and not to the controller's role.
  help: See `aws s3api get-bucket-policy --bucket NAME`. It must let the log delivery service put objects under `PREFIX/AWSLogs/ACCOUNT/`.
  evidence: https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/1956
- text: access denied by server while mounting
  explains: []
  means: The NFS server refused the mount. On EFS, the file system's policy wants a role and the volume lacks the `iam` mount option, or the node plugin's role lacks `elasticfilesystem:ClientMount`.
  help: See `aws efs describe-file-system-policy --file-system-id ID`, and add `tls` and `iam` to `mountOptions`.
  evidence: https://github.com/kubernetes-sigs/aws-efs-csi-driver/issues/280
- text: InvalidVolume.NotFound
  after: [CreateVolume, create volume, provision volume]
  explains: []
  means: EC2 took back a volume that it had just made. It does so, with no denial, where the caller may not use the volume's KMS key, which may be the account's default one.
  help: Find the key in the StorageClass or with `aws ec2 get-ebs-default-kms-key-id`. Allow `kms:CreateGrant`, `kms:Decrypt` and `kms:GenerateDataKeyWithoutPlaintext` on it.
  evidence: https://github.com/kubernetes-sigs/aws-ebs-csi-driver/issues/2685
- text: "route53 provider: empty credentials; perhaps you meant to enable ambient credentials"
  explains: []
  means: cert-manager does not let this issuer use the pod's own role. By default only a ClusterIssuer may.
  help: See its kind with `kubectl get issuers,clusterissuers -A`. Make it a ClusterIssuer, give it `auth.kubernetes.serviceAccountRef`, or set `--issuer-ambient-credentials`.
  evidence: https://cert-manager.io/docs/configuration/acme/dns01/route53/
