# terraform-aws-eks-pod-identity.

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
  statements = var.attach_custom_policy == true ? var.policy_statements : null
  documents  = var.attach_custom_policy == true ? [var.source_policy_documents, var.override_policy_documents] : null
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
