# terraform-aws-eks-blueprints 4, modules/kubernetes-addons/helm-addon: one chart with its service account.

module "irsa" {
  source                            = "./blueprints-4-irsa"
  of_source                         = first(var.of_source, var.source)
  count                             = is_empty(var.irsa_config) ? 0 : 1
  create_kubernetes_service_account = lookup(var.irsa_config, "create_kubernetes_service_account", null)
  kubernetes_namespace              = var.irsa_config.kubernetes_namespace
  kubernetes_service_account        = var.irsa_config.kubernetes_service_account
  irsa_iam_policies                 = lookup(var.irsa_config, "irsa_iam_policies", null)
  irsa_iam_role_name                = var.irsa_iam_role_name
  irsa_iam_role_path                = lookup(var.addon_context, "irsa_iam_role_path", null)
  irsa_iam_permissions_boundary     = lookup(var.addon_context, "irsa_iam_permissions_boundary", null)
  eks_cluster_id                    = var.addon_context.eks_cluster_id
  eks_oidc_provider_arn             = var.addon_context.eks_oidc_provider_arn
}

resource "helm_release" "this" {
  count     = var.manage_via_gitops == true ? 0 : 1
  name      = var.helm_config.name
  namespace = var.helm_config.namespace
  chart     = var.helm_config.chart
  version   = lookup(var.helm_config, "version", null)
  values    = lookup(var.helm_config, "values", null)
  set       = concat(first(var.set_values, []), lookup(var.helm_config, "set", []))
}

output "irsa_name" { value = try(module.irsa[0].irsa_iam_role_name, null) }
output "irsa_arn" { value = try(module.irsa[0].irsa_iam_role_arn, null) }
