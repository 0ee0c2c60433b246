# terraform-aws-eks, modules/karpenter. Until version 20, `irsa_` named the controller's role and `iam_role_` the node's.

locals {
  major     = major_version(var.source, var.version)
  is_old    = local.major < 20
  is_on     = var.create != false
  name      = "Karpenter-${var.cluster_name}"
  node_name = first(local.is_old ? var.iam_role_name : var.node_iam_role_name, local.name)
  node_arn  = first(module.node_role.arn, var.node_iam_role_arn, var.iam_role_arn)
  is_prefix = (local.is_old ? var.iam_role_use_name_prefix : var.node_iam_role_use_name_prefix) != false
  node_path = local.is_old ? var.iam_role_path : var.node_iam_role_path
  test      = first(var.irsa_assume_role_condition_test, "StringEquals")
  accounts  = first(var.irsa_namespace_service_accounts, ["karpenter:karpenter"])
  namespace = first(var.namespace, "kube-system")
  account   = first(var.service_account, "karpenter")
}

module "role" {
  source            = "./role"
  create            = local.is_on && (local.is_old ? var.create_irsa : var.create_iam_role) != false
  name              = local.is_old ? first(var.irsa_name, "KarpenterIRSA-${var.cluster_name}") : first(var.iam_role_name, "KarpenterController")
  is_prefix         = (local.is_old ? var.irsa_use_name_prefix : var.iam_role_use_name_prefix) != false
  path              = local.is_old ? var.irsa_path : var.iam_role_path
  boundary          = first(var.irsa_permissions_boundary_arn, var.iam_role_permissions_boundary_arn)
  service           = local.is_old || var.enable_pod_identity == false ? null : "pods.eks.amazonaws.com"
  trust_documents   = var.iam_role_source_assume_policy_documents
  trust_overrides   = var.iam_role_override_assume_policy_documents
  policies          = first(var.iam_role_policies, var.policies)
  statements        = var.iam_policy_statements
  operator_argument = "irsa_assume_role_condition_test"
  web_identities = local.is_old || var.enable_irsa == true ? [{
    provider = var.irsa_oidc_provider_arn
    tests    = [[local.test, "sub", [for account in local.accounts : "system:serviceaccount:${account}"]], [local.test, "aud", ["sts.amazonaws.com"]]]
  }] : []
}

module "node_role" {
  source    = "./role"
  create    = local.is_on && (local.is_old ? var.create_iam_role : var.create_node_iam_role) != false
  name      = local.node_name
  is_prefix = local.is_prefix
  path      = local.node_path
  boundary  = first(var.node_iam_role_permissions_boundary, var.iam_role_permissions_boundary)
  service   = "ec2.amazonaws.com"
  ip_family = var.cluster_ip_family
  policies  = first(var.node_iam_role_additional_policies, var.iam_role_additional_policies)
}

resource "aws_eks_pod_identity_association" "this" {
  count           = module.role.arn != null && var.enable_pod_identity != false && first(var.create_pod_identity_association, local.major > 20) ? 1 : 0
  cluster_name    = var.cluster_name
  namespace       = local.namespace
  service_account = local.account
  role_arn        = module.role.arn
}

resource "aws_eks_access_entry" "node" {
  count         = local.is_on && !local.is_old && var.create_access_entry != false ? 1 : 0
  cluster_name  = var.cluster_name
  principal_arn = local.node_arn
  type          = first(var.access_entry_type, "EC2_LINUX")
}

resource "outline_nodes" "this" {
  count        = local.is_on ? 1 : 0
  cluster_name = var.cluster_name
  role         = local.node_arn
  karpenter    = true
}

module "queue" {
  source                = "./interruptions"
  create                = local.is_on && var.enable_spot_termination != false
  name                  = first(var.queue_name, local.name)
  key                   = var.queue_kms_master_key_id
  statements            = var.queue_policy_statements
  is_regional_principal = !is_since(var.source, var.version, "20.2.2")
  more_events           = is_since(var.source, var.version, "21.18.0") ? { "EC2 Capacity Reservation Instance Interruption Warning" = "aws.ec2" } : {}
}

resource "aws_iam_instance_profile" "this" {
  count       = local.is_on && first(var.create_instance_profile, local.is_old) ? 1 : 0
  name        = local.is_prefix ? null : local.node_name
  name_prefix = local.is_prefix ? "${local.node_name}-" : null
  path        = local.node_path
  role        = first(module.node_role.name, replace(local.node_arn, "/^(.*role/)/", ""))
}

output "iam_role_name" { value = module.role.name }
output "iam_role_arn" { value = module.role.arn }
output "irsa_name" { value = module.role.name }
output "irsa_arn" { value = module.role.arn }
output "node_iam_role_name" { value = module.node_role.name }
output "node_iam_role_arn" { value = local.node_arn }
output "role_name" { value = module.node_role.name }
output "role_arn" { value = local.node_arn }
output "queue_name" { value = module.queue.name }
output "queue_arn" { value = module.queue.arn }
output "queue_url" { value = module.queue.url }
output "instance_profile_name" { value = one(aws_iam_instance_profile.this[*].name) }
output "instance_profile_id" { value = one(aws_iam_instance_profile.this[*].name) }
output "instance_profile_arn" { value = one(aws_iam_instance_profile.this[*].arn) }
output "namespace" { value = local.namespace }
output "service_account" { value = local.account }

output "grants" {
  value = [
    { policy = "controller", role = module.role.name, node_role = local.node_arn, queue = module.queue.name, is_inline = var.enable_inline_policy },
    { policy = "node", role = module.node_role.name, cni = first(var.node_iam_role_attach_cni_policy, var.iam_role_attach_cni_policy, true) },
  ]
}
