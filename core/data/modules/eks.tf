# terraform-aws-eks. Version 21 dropped `cluster_` from the names of its arguments.

locals {
  count      = var.create == false ? 0 : 1
  name       = first(var.name, var.cluster_name)
  major      = major_version(var.source, var.version)
  compute    = first(var.compute_config, var.cluster_compute_config, {})
  is_auto    = lookup(local.compute, "enabled", false) == true || var.create_auto_mode_iam_resources == true
  pools      = lookup(local.compute, "node_pools", null)
  cluster    = try(aws_eks_cluster.this[0], null)
  entries    = local.count == 0 ? {} : first(var.access_entries, {})
  groups     = local.count == 0 ? {} : first(var.eks_managed_node_groups, {})
  own_groups = local.count == 0 ? {} : first(var.self_managed_node_groups, {})
  settings   = { for key, group in merge(local.own_groups, local.groups) : key => merge(contains(keys(local.groups), key) ? var.eks_managed_node_group_defaults : var.self_managed_node_group_defaults, group) }
  node_roles = { for key, group in local.settings : key => first(module.group_role[key].arn, lookup(group, "iam_role_arn", null)) }
  # Version 21 lowered the default hop limit.
  hops = { for key, group in local.settings : key => first(
    try(group.metadata_options.http_put_response_hop_limit, null),
    local.major > 20 ? 1 : (is_empty(lookup(group, "metadata_options", null)) ? 2 : null),
  ) }
  templates    = { for key, group in local.settings : key => group if lookup(group, "use_custom_launch_template", null) != false && lookup(group, "create_launch_template", null) != false }
  group_output = { for key, arn in local.node_roles : key => merge(node_group(key), { iam_role_arn = arn, iam_role_name = module.group_role[key].name }) }
}

resource "aws_eks_cluster" "this" {
  count    = local.count
  name     = local.name
  role_arn = first(module.role.arn, var.iam_role_arn)
  compute_config = {
    enabled       = lookup(local.compute, "enabled", null)
    node_pools    = local.pools
    node_role_arn = is_empty(local.pools) && is_since(var.source, var.version, "20.31.2") ? null : first(local.major > 20 ? module.node_role.arn : null, lookup(local.compute, "node_role_arn", null), module.node_role.arn)
  }
  access_config             = { authentication_mode = first(var.authentication_mode, local.major < 20 ? "CONFIG_MAP" : "API_AND_CONFIG_MAP") }
  kubernetes_network_config = { ip_family = first(var.ip_family, var.cluster_ip_family) }
}

resource "aws_iam_openid_connect_provider" "this" {
  count          = var.enable_irsa == false ? 0 : local.count
  url            = local.cluster.identity[0].oidc[0].issuer
  client_id_list = concat(["sts.amazonaws.com"], first(var.openid_connect_audiences, []))
}

module "role" {
  source    = "./role"
  create    = var.create != false && var.create_iam_role != false
  name      = first(var.iam_role_name, "${local.name}-cluster")
  is_prefix = var.iam_role_use_name_prefix != false
  path      = var.iam_role_path
  boundary  = var.iam_role_permissions_boundary
  service   = "eks.amazonaws.com"
  policies  = var.iam_role_additional_policies

  tags_session = is_since(var.source, var.version, "20.31.0")
}

module "key" {
  source                    = "./key"
  create                    = var.create != false && var.create_kms_key != false && local.major > 18
  enable_default_policy     = first(var.kms_key_enable_default_policy, local.major > 19)
  key_owners                = var.kms_key_owners
  key_administrators        = var.kms_key_administrators
  key_users                 = concat([first(module.role.arn, var.iam_role_arn)], first(var.kms_key_users, []))
  key_service_users         = var.kms_key_service_users
  source_policy_documents   = var.kms_key_source_policy_documents
  override_policy_documents = var.kms_key_override_policy_documents
  aliases                   = var.kms_key_aliases
  computed_aliases          = { cluster = { name = "eks/${local.name}" } }
  policy_argument           = "kms_key_source_policy_documents"
}

module "node_role" {
  source    = "./role"
  create    = var.create != false && var.create_node_iam_role != false && local.is_auto && (!is_empty(local.pools) || is_since(var.source, var.version, "20.31.1"))
  name      = first(var.node_iam_role_name, "${local.name}-eks-auto")
  is_prefix = var.node_iam_role_use_name_prefix != false
  path      = var.node_iam_role_path
  boundary  = var.node_iam_role_permissions_boundary
  service   = "ec2.amazonaws.com"
  policies  = var.node_iam_role_additional_policies

  tags_session = true
}

module "group_role" {
  source     = "./role"
  for_each   = local.settings
  create     = lookup(each.value, "create_iam_role", null) != false && lookup(each.value, "create", null) != false
  name       = first(lookup(each.value, "iam_role_name", null), "${first(lookup(each.value, "name", null), each.key)}-eks-node-group")
  is_prefix  = lookup(each.value, "iam_role_use_name_prefix", null) != false
  path       = lookup(each.value, "iam_role_path", null)
  boundary   = lookup(each.value, "iam_role_permissions_boundary", null)
  service    = "ec2.amazonaws.com"
  ip_family  = first(var.ip_family, var.cluster_ip_family)
  policies   = lookup(each.value, "iam_role_additional_policies", null)
  statements = lookup(each.value, "iam_role_policy_statements", null)
}

resource "aws_iam_policy" "cni_ipv6" {
  count = var.create_cni_ipv6_iam_policy == true ? local.count : 0
  name  = "AmazonEKS_CNI_IPv6_Policy"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      { Effect = "Allow", Action = ["ec2:AssignIpv6Addresses", "ec2:DescribeInstances", "ec2:DescribeInstanceTypes", "ec2:DescribeNetworkInterfaces", "ec2:DescribeTags"], Resource = "*" },
      { Effect = "Allow", Action = "ec2:CreateTags", Resource = "arn:*:ec2:*:*:network-interface/*" },
    ]
  })
}

resource "aws_eks_node_group" "this" {
  for_each      = { for key, arn in local.node_roles : key => arn if arn != null && contains(keys(local.groups), key) }
  cluster_name  = local.name
  node_role_arn = each.value

  ami_type        = first(lookup(local.settings[each.key], "ami_type", null), local.major > 20 ? "AL2023_x86_64_STANDARD" : null)
  launch_template = [for id in compact([try(aws_launch_template.this[each.key].id, local.settings[each.key].launch_template_id, null)]) : { id = id }]
}

resource "aws_launch_template" "this" {
  for_each              = local.templates
  image_id              = lookup(each.value, "ami_id", null)
  metadata_options      = merge(lookup(each.value, "metadata_options", null), { http_put_response_hop_limit = local.hops[each.key] })
  block_device_mappings = lookup(each.value, "block_device_mappings", null)
}

resource "outline_nodes" "this" {
  for_each     = local.own_groups
  cluster_name = local.name
  role         = local.node_roles[each.key]

  image_id              = lookup(local.settings[each.key], "ami_id", null)
  metadata_options      = try(aws_launch_template.this[each.key].metadata_options, null)
  block_device_mappings = try(aws_launch_template.this[each.key].block_device_mappings, null)
}

resource "aws_eks_access_entry" "nodes" {
  for_each      = { for key, group in local.own_groups : key => local.node_roles[key] if local.major > 19 && local.node_roles[key] != null && lookup(local.settings[key], "create_access_entry", null) != false }
  cluster_name  = local.name
  principal_arn = each.value
  type          = "EC2_LINUX"
}

resource "aws_eks_fargate_profile" "this" {
  for_each     = first(var.fargate_profiles, {})
  cluster_name = local.name
  selector     = lookup(each.value, "selectors", null)
}

resource "aws_eks_access_entry" "this" {
  for_each          = local.entries
  cluster_name      = local.name
  principal_arn     = each.value.principal_arn
  type              = lookup(each.value, "type", null)
  kubernetes_groups = lookup(each.value, "kubernetes_groups", null)
}

resource "aws_eks_access_policy_association" "this" {
  for_each = flatten([for entry in local.entries : [
    for policy in first(lookup(entry, "policy_associations", null), {}) : [{ entry = entry, policy = policy }]
  ]])
  principal_arn = each.value.entry.principal_arn
  policy_arn    = each.value.policy.policy_arn
  access_scope  = [lookup(each.value.policy, "access_scope", {})]
}

module "aws_auth" {
  source                    = "./aws-auth"
  count                     = var.manage_aws_auth_configmap == true ? local.count : 0
  manage_aws_auth_configmap = true
  aws_auth_users            = var.aws_auth_users
  aws_auth_roles = concat(first(var.aws_auth_roles, []), [for arn in compact(values(local.node_roles)) : {
    rolearn  = replace(arn, "/:role/.*//", ":role/")
    username = "system:node:{{EC2PrivateDNSName}}"
    groups   = ["system:bootstrappers", "system:nodes"]
  }])
}

module "addons" {
  source  = "./addons"
  cluster = local.name
  addons  = local.count == 0 ? null : first(var.addons, var.cluster_addons)
}

output "cluster_name" { value = local.cluster.name }
output "cluster_id" { value = local.cluster.name }
output "cluster_arn" { value = local.cluster.arn }
output "cluster_version" { value = coalesce(var.kubernetes_version, var.cluster_version) }
output "cluster_oidc_issuer_url" { value = local.cluster.identity[0].oidc[0].issuer }
output "oidc_provider" { value = local.cluster.oidc_provider }
output "oidc_provider_arn" { value = one(aws_iam_openid_connect_provider.this[*].arn) }
output "cluster_iam_role_name" { value = module.role.name }
output "cluster_iam_role_arn" { value = module.role.arn }
output "kms_key_arn" { value = module.key.key_arn }
output "kms_key_id" { value = module.key.key_id }
output "node_iam_role_name" { value = module.node_role.name }
output "node_iam_role_arn" { value = module.node_role.arn }
output "eks_managed_node_groups" { value = { for key, group in local.groups : key => local.group_output[key] } }
output "self_managed_node_groups" { value = { for key, group in local.own_groups : key => local.group_output[key] } }

output "grants" {
  value = concat([
    { policy = "cluster", role = module.role.name, auto_mode = local.is_auto, enable_auto_mode_custom_tags = var.enable_auto_mode_custom_tags != false },
    { policy = "node", role = module.node_role.name },
    ], [for key, group in local.settings :
    { policy = "group", role = module.group_role[key].name, cni = lookup(group, "iam_role_attach_cni_policy", null) != false }
  ])
}
