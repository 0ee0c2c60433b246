# terraform-aws-eks-blueprints 4, modules/irsa: a service account with its role.

locals {
  # The other outlines hand down the version of the whole repository.
  is_since = { for version in ["4.3.0", "4.4.0"] : version => is_since(first(var.of_source, var.source), var.version, version) }
  test     = local.is_since["4.3.0"] && !local.is_since["4.4.0"] ? "StringEquals" : "StringLike"
}

module "role" {
  source   = "./role"
  create   = var.irsa_iam_policies != null
  name     = first(var.irsa_iam_role_name, "${var.eks_cluster_id}-${trim(var.kubernetes_service_account, "-*")}-irsa")
  path     = var.irsa_iam_role_path
  boundary = var.irsa_iam_permissions_boundary
  policies = var.irsa_iam_policies
  web_identities = [{
    provider = var.eks_oidc_provider_arn
    tests = [
      [local.test, "sub", ["system:serviceaccount:${var.kubernetes_namespace}:${var.kubernetes_service_account}"]],
      [local.test, "aud", local.is_since["4.3.0"] ? ["sts.amazonaws.com"] : []],
    ]
  }]
}

resource "kubernetes_service_account" "this" {
  count = var.create_kubernetes_service_account == false ? 0 : 1
  metadata = {
    name        = var.kubernetes_service_account
    namespace   = var.kubernetes_namespace
    annotations = { for arn in compact([module.role.arn]) : "eks.amazonaws.com/role-arn" => arn }
  }
}

output "irsa_iam_role_name" { value = module.role.name }
output "irsa_iam_role_arn" { value = module.role.arn }
output "namespace" { value = var.kubernetes_namespace }
output "service_account" { value = var.kubernetes_service_account }
