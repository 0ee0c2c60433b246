# terraform-aws-kms.

data "aws_partition" "this" {}
data "aws_caller_identity" "this" {}

locals {
  count = var.create == false ? 0 : 1
  root  = "arn:${data.aws_partition.this.partition}:iam::${data.aws_caller_identity.this.account_id}:root"
  use   = ["kms:Decrypt", "kms:DescribeKey", "kms:Encrypt", "kms:GenerateDataKey*", "kms:ReEncrypt*"]
  admin = formatlist("kms:%s", [
    "CancelKeyDeletion", "Create*", "Delete*", "Describe*", "Disable*", "Enable*", "Get*", "List*", "Put*", "Revoke*",
    "ScheduleKeyDeletion", "TagResource", "UntagResource", "Update*",
  ])
  for_resources = [{ test = "Bool", variable = "kms:GrantIsForAWSResource", values = ["true"] }]

  # Each statement's id, principals, actions and conditions.
  granted = [
    ["Default", var.enable_default_policy == false ? [] : [local.root], ["kms:*"], null],
    ["KeyOwner", var.key_owners, ["kms:*"], null],
    ["KeyAdministration", var.key_administrators, local.admin, null],
    ["KeyUsage", var.key_users, local.use, null],
    ["KeyServiceUsage", var.key_service_users, ["kms:CreateGrant", "kms:ListGrants", "kms:RevokeGrant"], local.for_resources],
    ["KeyServiceRolesASG", var.key_service_roles_for_autoscaling, local.use, null],
    ["KeyServiceRolesASGPersistentVol", var.key_service_roles_for_autoscaling, ["kms:CreateGrant"], local.for_resources],
    ["KeySymmetricEncryption", var.key_symmetric_encryption_users, local.use, null],
  ]
}

data "aws_iam_policy_document" "this" {
  source_policy_documents   = var.source_policy_documents
  override_policy_documents = var.override_policy_documents
  statement = concat([for row in local.granted : {
    sid        = row[0]
    principals = { type = "AWS", identifiers = row[1] }
    actions    = row[2]
    resources  = ["*"]
    condition  = row[3]
  } if !is_empty(row[1])], [for statement in first(var.key_statements, []) : statement])
}

resource "aws_kms_key" "this" {
  count  = local.count
  policy = first(var.policy, data.aws_iam_policy_document.this.json)
  tags   = var.tags

  policy_argument = var.policy == null ? first(var.policy_argument, "source_policy_documents") : null
}

resource "aws_kms_alias" "this" {
  for_each      = local.count == 0 ? {} : merge({ for name in first(var.aliases, []) : name => name }, { for key, alias in first(var.computed_aliases, {}) : key => alias.name })
  name          = var.aliases_use_name_prefix == true ? null : "alias/${each.value}"
  name_prefix   = "alias/${each.value}-"
  target_key_id = aws_kms_key.this[0].key_id
}

resource "aws_kms_grant" "this" {
  for_each          = local.count == 0 ? {} : first(var.grants, {})
  key_id            = aws_kms_key.this[0].key_id
  grantee_principal = each.value.grantee_principal
  operations        = each.value.operations
}

output "key_arn" { value = one(aws_kms_key.this[*].arn) }
output "key_id" { value = one(aws_kms_key.this[*].key_id) }
output "aliases" { value = aws_kms_alias.this }
