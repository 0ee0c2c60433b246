# Cloud Posse's terraform-aws-iam-policy. Statements come as a list, or as a map by their ids.

locals {
  count      = var.enabled == false ? 0 : 1
  is_managed = var.iam_policy_enabled == true
  lists      = concat([var.iam_policy_statements], [for policy in flatten([var.iam_policy]) : policy.statements if policy != null])
}

data "http" "source" {
  count = is_empty(var.iam_source_json_url) ? 0 : 1
  url   = var.iam_source_json_url
}

data "aws_iam_policy_document" "this" {
  statement                 = flatten([for list in local.lists : [for statement in first(list, []) : statement]])
  source_policy_documents   = flatten([data.http.source[*].response_body, var.iam_source_json, var.iam_source_policy_documents])
  override_policy_documents = var.iam_override_policy_documents
}

resource "aws_iam_policy" "this" {
  count  = local.is_managed ? local.count : 0
  policy = data.aws_iam_policy_document.this.json
}

resource "aws_iam_role_policy_attachment" "this" {
  for_each   = local.is_managed && local.count == 1 ? first(var.role_names, []) : []
  role       = each.value
  policy_arn = aws_iam_policy.this[0].arn
}

resource "aws_iam_role_policy" "this" {
  for_each = !local.is_managed && local.count == 1 ? first(var.role_names, []) : []
  role     = each.value
  policy   = data.aws_iam_policy_document.this.json
}

output "json" { value = data.aws_iam_policy_document.this.json }
output "policy_arn" { value = one(aws_iam_policy.this[*].arn) }
