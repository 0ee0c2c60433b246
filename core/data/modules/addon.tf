# terraform-aws-eks-blueprints-addon: one chart with its role.

locals {
  is_on     = var.create != false
  namespace = first(var.namespace, "default")
  test      = first(var.assume_role_condition_test, "StringEquals")
}

module "role" {
  source     = "./role"
  create     = local.is_on && var.create_role == true
  name       = first(var.role_name, var.name)
  is_prefix  = var.role_name_use_prefix != false
  path       = var.role_path
  boundary   = var.role_permissions_boundary_arn
  trust      = var.trust_policy_statements
  policies   = var.role_policies
  statements = var.create_policy == false ? null : var.policy_statements
  documents  = var.create_policy == false ? null : [var.source_policy_documents, var.override_policy_documents]
  web_identities = [for provider in first(var.oidc_providers, {}) : {
    provider = provider.provider_arn
    tests = [
      [local.test, "sub", ["system:serviceaccount:${lookup(provider, "namespace", local.namespace)}:${provider.service_account}"]],
      [local.test, "aud", ["sts.amazonaws.com"]],
    ]
  }]
}

resource "helm_release" "this" {
  count         = local.is_on && var.create_release != false ? 1 : 0
  name          = first(var.name, var.chart)
  namespace     = local.namespace
  chart         = var.chart
  version       = var.chart_version
  values        = var.values
  set           = concat(first(var.set, []), [for name in first(var.set_irsa_names, []) : { name = name, value = module.role.arn } if module.role.arn != null])
  set_sensitive = var.set_sensitive
}

output "iam_role_name" { value = module.role.name }
output "iam_role_arn" { value = module.role.arn }
output "namespace" { value = local.namespace }
