# terraform-aws-secrets-manager.

resource "aws_secretsmanager_secret" "this" {
  count       = var.create == false ? 0 : 1
  name        = var.name
  name_prefix = var.name_prefix
  kms_key_id  = var.kms_key_id
  tags        = var.tags

  policy_argument = var.create_policy == true ? "source_policy_documents" : null
}

data "aws_iam_policy_document" "this" {
  source_policy_documents   = var.source_policy_documents
  override_policy_documents = var.override_policy_documents
  statement                 = [for statement in first(var.policy_statements, []) : statement]
}

resource "aws_secretsmanager_secret_policy" "this" {
  count      = var.create_policy == true ? length(aws_secretsmanager_secret.this) : 0
  secret_arn = aws_secretsmanager_secret.this[0].arn
  policy     = data.aws_iam_policy_document.this.json
}

output "secret_arn" { value = one(aws_secretsmanager_secret.this[*].arn) }
output "secret_id" { value = one(aws_secretsmanager_secret.this[*].arn) }
output "secret_name" { value = one(aws_secretsmanager_secret.this[*].name) }
