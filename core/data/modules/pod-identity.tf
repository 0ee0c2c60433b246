# terraform-aws-eks-pod-identity.

# The caller's statements are part of each policy that the module attaches.
locals {
  has_policy = anytrue([
    var.attach_custom_policy, var.attach_amazon_managed_service_prometheus_policy,
    var.attach_aws_appmesh_controller_policy, var.attach_aws_cloudwatch_observability_policy,
    var.attach_aws_appmesh_envoy_proxy_policy, var.attach_aws_ebs_csi_policy, var.attach_aws_efs_csi_policy,
    var.attach_aws_fsx_lustre_csi_policy, var.attach_aws_gateway_controller_policy,
    var.attach_aws_lb_controller_policy, var.attach_aws_lb_controller_targetgroup_binding_only_policy,
    var.attach_aws_node_termination_handler_policy, var.attach_aws_privateca_issuer_policy,
    var.attach_aws_vpc_cni_policy, var.attach_cert_manager_policy, var.attach_cluster_autoscaler_policy,
    var.attach_external_dns_policy, var.attach_external_secrets_policy, var.attach_mountpoint_s3_csi_policy,
    var.attach_pganalyze_policy, var.attach_velero_policy
  ])
}

module "role" {
  source     = "./role"
  create     = var.create
  name       = var.name
  is_prefix  = var.use_name_prefix != false
  path       = var.path
  boundary   = var.permissions_boundary_arn
  service    = "pods.eks.amazonaws.com"
  conditions = var.trust_policy_conditions
  trust      = var.trust_policy_statements
  policies   = var.additional_policy_arns
  statements = local.has_policy ? var.policy_statements : null
  documents  = [local.has_policy ? var.source_policy_documents : null, var.attach_custom_policy == true ? var.override_policy_documents : null]
}

resource "aws_eks_pod_identity_association" "this" {
  for_each             = var.create == false ? {} : { for key, own in first(var.associations, {}) : key => merge(var.association_defaults, own) }
  cluster_name         = lookup(each.value, "cluster_name", null)
  namespace            = each.value.namespace
  service_account      = each.value.service_account
  target_role_arn      = lookup(each.value, "target_role_arn", null)
  disable_session_tags = lookup(each.value, "disable_session_tags", null)
  role_arn             = module.role.arn
}

output "iam_role_name" { value = module.role.name }
output "iam_role_arn" { value = module.role.arn }
output "iam_role_path" { value = module.role.path }
output "grants" { value = [{ policy = "role", role = module.role.name }] }
