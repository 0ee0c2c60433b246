# Cloud Posse's terraform-aws-helm-release: one chart with its role.

locals {
  key = first(var.service_account_set_key_path, "serviceAccount.annotations.eks\\.amazonaws\\.com/role-arn")
}

module "policy" {
  source                        = "./cloudposse-policy"
  iam_policy                    = var.iam_policy
  iam_policy_statements         = var.iam_policy_statements
  iam_source_json_url           = var.iam_source_json_url
  iam_source_policy_documents   = var.iam_source_policy_documents
  iam_override_policy_documents = var.iam_override_policy_documents
}

module "role" {
  source                      = "./cloudposse-role"
  enabled                     = var.iam_role_enabled == true ? var.enabled : false
  tests_audience              = is_since(var.source, var.version, "0.8.1")
  aws_account_number          = var.aws_account_number
  aws_partition               = var.aws_partition
  aws_iam_policy_document     = var.iam_policy_enabled == false ? [] : [module.policy.json]
  eks_cluster_oidc_issuer_url = var.eks_cluster_oidc_issuer_url
  permissions_boundary        = var.permissions_boundary
  service_account_name        = var.service_account_name
  service_account_namespace   = var.service_account_namespace
}

resource "helm_release" "this" {
  count         = var.enabled == false ? 0 : 1
  name          = first(var.release_name, var.name, try(var.context.name, null), var.chart)
  namespace     = var.kubernetes_namespace
  chart         = var.chart
  version       = var.chart_version
  values        = var.values
  set_sensitive = var.set_sensitive
  set = concat(first(var.set, []), [
    for arn in compact([module.role.service_account_role_arn]) : { name = local.key, value = arn }
    if var.service_account_role_arn_annotation_enabled != false
  ])
}

output "service_account_name" { value = var.service_account_name }
output "service_account_namespace" { value = var.service_account_namespace }
output "service_account_role_name" { value = module.role.service_account_role_name }
output "service_account_role_arn" { value = module.role.service_account_role_arn }
output "grants" { value = [{ policy = "role", role = module.role.service_account_role_name }] }
