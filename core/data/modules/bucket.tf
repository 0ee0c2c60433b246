# terraform-aws-s3-bucket, with the statements that bear on a pod or a load balancer.

data "aws_caller_identity" "this" {}

locals {
  arn        = aws_s3_bucket.this.arn
  rule       = try(flatten([var.server_side_encryption_configuration.rule])[0], {})
  encryption = lookup(local.rule, "apply_server_side_encryption_by_default", {})
  own_policy = filled(var.policy, { _S3_BUCKET_ID_ = aws_s3_bucket.this.id, _S3_BUCKET_ARN_ = local.arn, _AWS_ACCOUNT_ID_ = data.aws_caller_identity.this.account_id })
  algorithm  = lookup(local.encryption, "sse_algorithm", null) == "aws:kms" ? "aws:kms" : "AES256"

  # The switch, the service, the actions and their resource.
  deliveries = [
    [var.attach_elb_log_delivery_policy, "logdelivery.elasticloadbalancing.amazonaws.com", ["s3:PutObject"], "${local.arn}/*"],
    [var.attach_lb_log_delivery_policy, "delivery.logs.amazonaws.com", ["s3:PutObject"], "${local.arn}/*"],
    [var.attach_lb_log_delivery_policy, "delivery.logs.amazonaws.com", ["s3:GetBucketAcl", "s3:ListBucket"], local.arn],
  ]
  # The switch, the action, and the condition under which it is denied.
  denials = [
    [var.attach_deny_insecure_transport_policy, "s3:*", "Bool", "aws:SecureTransport", "false"],
    [var.attach_deny_unencrypted_object_uploads, "s3:PutObject", "Null", "s3:x-amz-server-side-encryption", "true"],
    [var.attach_deny_incorrect_encryption_headers, "s3:PutObject", "StringNotEquals", "s3:x-amz-server-side-encryption", local.algorithm],
    [var.attach_deny_incorrect_kms_key_sse, "s3:PutObject", "StringNotEquals", "s3:x-amz-server-side-encryption-aws-kms-key-id", var.allowed_kms_key_arn],
  ]
  statements = concat([for row in local.deliveries : {
    principals = { type = "Service", identifiers = [row[1]] }
    actions    = row[2]
    resources  = [row[3]]
    } if row[0] == true], [for row in local.denials : {
    effect     = "Deny"
    principals = { type = "*", identifiers = ["*"] }
    actions    = [row[1]]
    resources  = [local.arn, "${local.arn}/*"]
    condition  = { test = row[2], variable = row[3], values = [row[4]] }
  } if row[0] == true])
}

resource "aws_s3_bucket" "this" {
  bucket                               = var.bucket
  bucket_prefix                        = var.bucket_prefix
  server_side_encryption_configuration = local.rule
}

data "aws_iam_policy_document" "this" {
  statement               = local.statements
  source_policy_documents = var.attach_policy == true ? [local.own_policy] : []
}

resource "aws_s3_bucket_policy" "this" {
  count  = var.attach_policy == true || !is_empty(local.statements) ? 1 : 0
  bucket = aws_s3_bucket.this.id
  policy = data.aws_iam_policy_document.this.json
}

output "s3_bucket_id" { value = aws_s3_bucket.this.id }
output "s3_bucket_arn" { value = local.arn }
