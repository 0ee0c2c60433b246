# terraform-aws-eks-blueprints-addons: the controllers that it installs and the catalog knows.

locals {
  node     = first(var.karpenter_node, {})
  node_arn = first(module.node_role.arn, lookup(local.node, "iam_role_arn", null))
  profile  = first(one(aws_iam_instance_profile.node[*].name), lookup(local.node, "instance_profile_name", null))
  queue    = module.karpenter_queue.name
  backups  = try(split("/", split(":", var.velero.s3_backup_location)[5]), [null])

  # For each: whether it is on, its settings, and its default chart, namespace, service account and role's name.
  known = {
    aws_efs_csi_driver           = [var.enable_aws_efs_csi_driver, var.aws_efs_csi_driver, "aws-efs-csi-driver", "kube-system", "efs-csi-controller-sa"]
    aws_load_balancer_controller = [var.enable_aws_load_balancer_controller, var.aws_load_balancer_controller, "aws-load-balancer-controller", "kube-system", "aws-load-balancer-controller-sa", "alb-controller"]
    aws_node_termination_handler = [var.enable_aws_node_termination_handler, var.aws_node_termination_handler, "aws-node-termination-handler", "aws-node-termination-handler", "aws-node-termination-handler-sa"]
    cert_manager                 = [var.enable_cert_manager, var.cert_manager, "cert-manager", "cert-manager", "cert-manager"]
    cluster_autoscaler           = [var.enable_cluster_autoscaler, var.cluster_autoscaler, "cluster-autoscaler", "kube-system", "cluster-autoscaler-sa"]
    external_dns                 = [var.enable_external_dns, var.external_dns, "external-dns", "external-dns", "external-dns-sa"]
    external_secrets             = [var.enable_external_secrets, var.external_secrets, "external-secrets", "external-secrets", "external-secrets-sa"]
    karpenter                    = [var.enable_karpenter, var.karpenter, "karpenter", "karpenter", "karpenter"]
    velero                       = [var.enable_velero, var.velero, "velero", "velero", "velero-server"]
  }
  addons = { for key, row in local.known : key => merge({
    name                 = row[2]
    chart                = row[2]
    chart_version        = default_chart(var.source, var.version, key)
    namespace            = row[3]
    service_account_name = try(row[1].controller_service_account_name, row[4])
    role_name            = try(row[5], row[2])
    account_key          = lookup({ aws_efs_csi_driver = "controller.serviceAccount", cluster_autoscaler = "rbac.serviceAccount", velero = "serviceAccount.server" }, key, "serviceAccount")
  }, row[1]) if row[0] == true }

  # By its key in the chart's values, each service account that gets the role.
  accounts = { for key, addon in local.addons : key => merge(
    { (addon.account_key) = addon.service_account_name },
    key == "aws_efs_csi_driver" ? { "node.serviceAccount" = lookup(addon, "node_service_account_name", "efs-csi-node-sa") } : {},
  ) }

  autoscaler_tags = {
    "1.20" = "v1.20.3", "1.21" = "v1.21.3", "1.22" = "v1.22.3", "1.23" = "v1.23.1", "1.24" = "v1.24.3", "1.25" = "v1.25.3",
    "1.26" = "v1.26.6", "1.27" = "v1.27.5", "1.28" = "v1.28.2", "1.30" = "v1.30.4", "1.31" = "v1.31.2", "1.32" = "v1.32.1",
  }
  # These have a role only if they are given a zone.
  zones = { cert_manager = var.cert_manager_route53_hosted_zone_arns == null ? ["*"] : var.cert_manager_route53_hosted_zone_arns, external_dns = var.external_dns_route53_zone_arns }

  values = {
    aws_load_balancer_controller = { clusterName = var.cluster_name }
    aws_node_termination_handler = { enableSqsTerminationDraining = true, queueURL = module.handler_queue.url }
    cluster_autoscaler = {
      "autoDiscovery.clusterName" = var.cluster_name
      "image.tag"                 = try(var.cluster_autoscaler.image_tag_override, local.autoscaler_tags[var.cluster_version], "v${var.cluster_version}.0", null)
    }
    karpenter = {
      "settings.clusterName"                = var.cluster_name
      "settings.aws.clusterName"            = var.cluster_name
      "settings.clusterEndpoint"            = var.cluster_endpoint
      "settings.aws.clusterEndpoint"        = var.cluster_endpoint
      "settings.interruptionQueue"          = local.queue
      "settings.aws.interruptionQueueName"  = local.queue
      "settings.aws.defaultInstanceProfile" = var.karpenter_enable_instance_profile_creation == false ? local.profile : null
    }
    velero = {
      "configuration.provider"                     = "aws"
      "configuration.backupStorageLocation.bucket" = local.backups[0]
      "configuration.backupStorageLocation.prefix" = try(local.backups[1], null)
      "credentials.useSecret"                      = false
      "initContainers[0].image"                    = "velero/velero-plugin-for-aws:v1.7.1"
    }
  }
}

module "addon" {
  source                        = "./addon"
  for_each                      = local.addons
  create_release                = var.create_kubernetes_resources
  name                          = each.value.name
  chart                         = each.value.chart
  chart_version                 = each.value.chart_version
  namespace                     = each.value.namespace
  values                        = lookup(each.value, "values", null)
  set_sensitive                 = lookup(each.value, "set_sensitive", null)
  set_irsa_names                = [for key in keys(local.accounts[each.key]) : "${key}.annotations.eks\\.amazonaws\\.com/role-arn"]
  create_role                   = lookup(each.value, "create_role", true) && !is_empty(lookup(local.zones, each.key, true))
  role_name                     = each.value.role_name
  role_name_use_prefix          = lookup(each.value, "role_name_use_prefix", null)
  role_path                     = lookup(each.value, "role_path", null)
  role_permissions_boundary_arn = lookup(each.value, "role_permissions_boundary_arn", null)
  role_policies                 = lookup(each.value, "role_policies", null)
  policy_statements             = lookup(each.value, "policy_statements", null)
  source_policy_documents       = lookup(each.value, "source_policy_documents", null)
  override_policy_documents     = lookup(each.value, "override_policy_documents", null)
  oidc_providers                = [for name in local.accounts[each.key] : { provider_arn = var.oidc_provider_arn, service_account = name }]
  set = concat([
    for name, value in merge(lookup(local.values, each.key, {}), { for key, name in local.accounts[each.key] : "${key}.name" => name }) :
    { name = name, value = value } if value != null
  ], lookup(each.value, "set", []))
}

module "addons" {
  source  = "./addons"
  cluster = var.cluster_name
  addons  = var.eks_addons
}

module "node_role" {
  source    = "./role"
  create    = var.enable_karpenter == true && lookup(local.node, "create_iam_role", true)
  name      = lookup(local.node, "iam_role_name", "karpenter-${var.cluster_name}")
  is_prefix = lookup(local.node, "iam_role_use_name_prefix", true)
  path      = lookup(local.node, "iam_role_path", null)
  boundary  = lookup(local.node, "iam_role_permissions_boundary", null)
  service   = "ec2.amazonaws.com"
  policies  = lookup(local.node, "iam_role_additional_policies", null)
}

resource "outline_nodes" "karpenter" {
  count        = var.enable_karpenter == true ? 1 : 0
  cluster_name = var.cluster_name
  role         = local.node_arn
  karpenter    = true
}

resource "aws_iam_instance_profile" "node" {
  count       = var.enable_karpenter == true && lookup(local.node, "create_instance_profile", true) ? 1 : 0
  name        = lookup(local.node, "iam_role_use_name_prefix", true) ? null : try(local.node.instance_profile_name, local.node.iam_role_name, "karpenter-${var.cluster_name}")
  name_prefix = "${try(local.node.instance_profile_name, local.node.iam_role_name, "karpenter-${var.cluster_name}")}-"
  role        = first(module.node_role.name, lookup(local.node, "iam_role_name", null))
}

module "karpenter_queue" {
  source = "./interruptions"
  create = var.enable_karpenter == true && var.karpenter_enable_spot_termination != false
  name   = try(var.karpenter_sqs.queue_name, "karpenter-${var.cluster_name}")
  key    = try(var.karpenter_sqs.kms_master_key_id, null)
}

module "handler_queue" {
  source      = "./interruptions"
  create      = var.enable_aws_node_termination_handler == true
  name        = try(var.aws_node_termination_handler_sqs.queue_name, "aws-nth-${var.cluster_name}")
  key         = try(var.aws_node_termination_handler_sqs.kms_master_key_id, null)
  more_events = { "EC2 Instance-terminate Lifecycle Action" = "aws.autoscaling" }
}

output "karpenter" {
  value = merge(karpenter(), {
    iam_role_arn               = try(module.addon["karpenter"].iam_role_arn, null)
    iam_role_name              = try(module.addon["karpenter"].iam_role_name, null)
    node_iam_role_arn          = local.node_arn
    node_iam_role_name         = first(module.node_role.name, lookup(local.node, "iam_role_name", null))
    node_instance_profile_name = local.profile
  })
}

output "grants" {
  value = concat([{ policy = "node", role = module.node_role.name }], [for key, addon in local.addons : {
    policy                                     = key
    role                                       = module.addon[key].iam_role_name
    node_role                                  = local.node_arn
    queue                                      = key == "karpenter" ? local.queue : module.handler_queue.name
    bucket                                     = local.backups[0]
    prefix                                     = try(local.backups[1], "*")
    karpenter_enable_instance_profile_creation = var.karpenter_enable_instance_profile_creation != false
  }])
}
