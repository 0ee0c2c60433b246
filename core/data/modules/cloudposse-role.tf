# Cloud Posse's terraform-aws-eks-iam-role. Its name comes from a label's context, and is left unknown.

data "aws_partition" "this" {}
data "aws_caller_identity" "this" {}

locals {
  account = first(var.aws_account_number, data.aws_caller_identity.this.account_id)
  issuer  = replace(var.eks_cluster_oidc_issuer_url, "https://", "")
  others  = first(var.service_account_namespace_name_list, [])
  has_own = is_empty(local.others) || !is_empty(first(var.service_account_name, var.service_account_namespace))
  own     = local.has_own ? ["system:serviceaccount:${first(var.service_account_namespace, "*")}:${first(var.service_account_name, "*")}"] : []
  listed  = [for account in local.others : "system:serviceaccount:${account}"]

  # Before 1.3.0 the list had a test of its own, and a token had to pass both.
  is_list_apart = is_empty(local.others) ? false : !is_since(var.source, var.version, "1.3.0")
  subject_tests = local.is_list_apart ? [
    ["StringLike", "sub", local.own],
    ["${first(var.service_account_list_qualifier, "ForAnyValue")}:StringLike", "sub", local.listed],
  ] : [["StringLike", "sub", concat(local.own, local.listed)]]

  tests_audience = var.tests_audience == null ? is_since(var.source, var.version, "2.0.0") : var.tests_audience
  audiences      = local.tests_audience ? ["sts.amazonaws.com"] : []
}

module "role" {
  source    = "./role"
  create    = var.enabled
  boundary  = var.permissions_boundary
  policies  = var.managed_policy_arns
  documents = var.aws_iam_policy_document
  web_identities = [{
    provider = "arn:${first(var.aws_partition, data.aws_partition.this.partition)}:iam::${local.account}:oidc-provider/${local.issuer}"
    tests    = concat(local.subject_tests, [["StringEquals", "aud", local.audiences]])
  }]
}

output "service_account_name" { value = var.service_account_name }
output "service_account_namespace" { value = var.service_account_namespace }
output "service_account_role_name" { value = module.role.name }
output "service_account_role_arn" { value = module.role.arn }
output "grants" { value = [{ policy = "role", role = module.role.name }] }
