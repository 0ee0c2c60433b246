# terraform-aws-eks-blueprints 4, modules/kubernetes-addons: the controllers that it installs and the catalog knows.

data "aws_partition" "this" {}
data "aws_caller_identity" "this" {}

data "aws_eks_cluster" "this" {
  name = var.eks_cluster_id
}

locals {
  issuer = first(var.eks_oidc_provider, data.aws_eks_cluster.this.oidc_provider)
  context = {
    eks_cluster_id                = var.eks_cluster_id
    eks_oidc_provider_arn         = "arn:${data.aws_partition.this.partition}:iam::${data.aws_caller_identity.this.account_id}:oidc-provider/${local.issuer}"
    irsa_iam_role_path            = var.irsa_iam_role_path
    irsa_iam_permissions_boundary = var.irsa_iam_permissions_boundary
  }

  # For each: whether it is on, its settings, its further policies, and its default chart, namespace, service account and
  # the values that name that. The facts lack the policies that depend on what the module looks up in the account.
  known = {
    aws_ebs_csi_driver           = [var.enable_self_managed_aws_ebs_csi_driver, var.self_managed_aws_ebs_csi_driver_helm_config, try(var.self_managed_aws_ebs_csi_driver_helm_config.additional_iam_policies, null), "aws-ebs-csi-driver", "kube-system", "ebs-csi-controller-sa", "controller.serviceAccount"]
    aws_efs_csi_driver           = [var.enable_aws_efs_csi_driver, var.aws_efs_csi_driver_helm_config, var.aws_efs_csi_driver_irsa_policies, "aws-efs-csi-driver", "kube-system", is_since(var.source, var.version, "4.17.0") ? "aws-efs-csi-driver-sa" : "efs-csi-sa", "controller.serviceAccount"]
    aws_load_balancer_controller = [var.enable_aws_load_balancer_controller, var.aws_load_balancer_controller_helm_config, null, "aws-load-balancer-controller", "kube-system", "aws-load-balancer-controller-sa", "serviceAccount"]
    cluster_autoscaler           = [var.enable_cluster_autoscaler, var.cluster_autoscaler_helm_config, null, "cluster-autoscaler", "kube-system", "cluster-autoscaler-sa", "rbac.serviceAccount"]
    cert_manager                 = [var.enable_cert_manager, var.cert_manager_helm_config, [policy_of("cert-manager")], "cert-manager", "cert-manager", "cert-manager", "serviceAccount"]
    external_dns                 = [var.enable_external_dns, var.external_dns_helm_config, [policy_of("external-dns")], "external-dns", "external-dns", "external-dns-sa", "serviceAccount"]
    external_secrets             = [var.enable_external_secrets, var.external_secrets_helm_config, [policy_of("external-secrets")], "external-secrets", "external-secrets", "external-secrets-sa", "serviceAccount"]
    karpenter                    = [var.enable_karpenter, var.karpenter_helm_config, [policy_of("karpenter")], "karpenter", "karpenter", "karpenter", "serviceAccount"]
  }
  values = {
    aws_load_balancer_controller = { clusterName = var.eks_cluster_id }
    cluster_autoscaler           = { autoDiscovery = { clusterName = var.eks_cluster_id } }
  }
  addons = { for key, row in local.known : key => merge({
    name            = row[3]
    chart           = row[3]
    version         = first(default_chart(var.source, var.version, key), chart_version(row[3]))
    namespace       = row[4]
    service_account = row[5]
    values          = [yamlencode(lookup(local.values, key, {}))]
  }, row[1]) if row[0] == true }
}

module "addon" {
  source            = "./blueprints-4-addon"
  of_source         = var.source
  for_each          = local.addons
  manage_via_gitops = var.argocd_manage_add_ons
  addon_context     = local.context
  helm_config       = each.value
  set_values = [
    { name = "${local.known[each.key][6]}.name", value = each.value.service_account },
    { name = "${local.known[each.key][6]}.create", value = false },
  ]
  irsa_config = {
    kubernetes_namespace       = each.value.namespace
    kubernetes_service_account = each.value.service_account
    irsa_iam_policies          = first(local.known[each.key][2], [])
  }
}

output "grants" {
  value = [for key, addon in local.addons : { policy = key, role = module.addon[key].irsa_name }]
}
