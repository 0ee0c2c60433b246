# EKS add-ons from a map of them.

resource "aws_eks_addon" "this" {
  for_each                 = first(var.addons, {})
  cluster_name             = var.cluster
  addon_name               = first(lookup(each.value, "name", null), each.key)
  addon_version            = lookup(each.value, "addon_version", null)
  configuration_values     = lookup(each.value, "configuration_values", null)
  service_account_role_arn = lookup(each.value, "service_account_role_arn", null)
  pod_identity_association = lookup(each.value, "pod_identity_association", null)
}
