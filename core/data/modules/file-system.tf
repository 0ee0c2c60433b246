# terraform-aws-efs.

locals {
  count    = var.create == false ? 0 : 1
  arn      = one(aws_efs_file_system.this[*].arn)
  everyone = { type = "AWS", identifiers = ["*"] }
  needs_tls = var.deny_nonsecure_transport == false ? [] : [{
    sid       = "NonSecureTransport"
    effect    = "Deny"
    actions   = ["*"]
    condition = { test = "Bool", variable = "aws:SecureTransport", values = ["false"] }
  }]
  mounts = var.deny_nonsecure_transport_via_mount_target == false ? [] : [{
    sid       = "NonSecureTransportAccessedViaMountTarget"
    actions   = formatlist("elasticfilesystem:Client%s", ["Mount", "RootAccess", "Write"])
    condition = { test = "Bool", variable = "elasticfilesystem:AccessedViaMountTarget", values = ["true"] }
  }]
}

resource "aws_efs_file_system" "this" {
  count      = local.count
  kms_key_id = var.kms_key_arn

  policy_argument = "source_policy_documents"
}

data "aws_iam_policy_document" "this" {
  source_policy_documents   = var.source_policy_documents
  override_policy_documents = var.override_policy_documents
  statement = concat(
    [for statement in first(var.policy_statements, []) : merge({ resources = [local.arn] }, statement)],
    [for statement in concat(local.needs_tls, local.mounts) : merge({ resources = [local.arn], principals = local.everyone }, statement)],
  )
}

resource "aws_efs_file_system_policy" "this" {
  count          = var.attach_policy == false ? 0 : local.count
  file_system_id = aws_efs_file_system.this[0].id
  policy         = data.aws_iam_policy_document.this.json
}

output "id" { value = one(aws_efs_file_system.this[*].id) }
output "arn" { value = local.arn }
