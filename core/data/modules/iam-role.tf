# terraform-aws-iam's roles: for service accounts, with OIDC, and plain. Version 6 renamed them and their arguments.

data "aws_partition" "this" {}
data "aws_caller_identity" "this" {}

locals {
  is_new     = major_version(var.source, var.version) > 5
  is_irsa    = strcontains(var.source, "service-accounts")
  is_plain   = !local.is_new && !local.is_irsa && !strcontains(var.source, "oidc")
  test       = first(var.trust_condition_test, var.assume_role_condition_test, "StringEquals")
  account    = first(var.oidc_account_id, var.aws_account_id, data.aws_caller_identity.this.account_id)
  urls       = compact(flatten([var.enable_oidc == true ? var.oidc_provider_urls : null, var.provider_urls, var.provider_url]))
  has_policy = var.create_policy != false
  principal  = [for type, names in { AWS = var.trusted_role_arns, Service = var.trusted_role_services } : { type = type, identifiers = names } if !is_empty(names)]
}

module "role" {
  source            = "./role"
  create            = first(var.create, var.create_role, local.is_new || local.is_irsa)
  name              = first(var.name, var.role_name)
  is_prefix         = local.is_new && var.use_name_prefix != false
  prefix            = var.role_name_prefix
  path              = first(var.path, var.role_path)
  boundary          = first(var.permissions_boundary, var.role_permissions_boundary_arn)
  conditions        = first(var.trust_policy_conditions, var.provider_trust_policy_conditions)
  trust_documents   = var.create_custom_role_trust_policy == true ? [var.custom_role_trust_policy] : null
  operator_argument = local.is_irsa ? (local.is_new ? "trust_condition_test" : "assume_role_condition_test") : null

  web_identities = concat([for provider in first(var.oidc_providers, {}) : {
    provider = provider.provider_arn
    tests = [
      [local.test, "sub", [for account in provider.namespace_service_accounts : "system:serviceaccount:${account}"]],
      [local.test, "aud", ["sts.amazonaws.com"]],
    ]
    }], [for url in local.urls : {
    provider = "arn:${data.aws_partition.this.partition}:iam::${local.account}:oidc-provider/${replace(url, "https://", "")}"
    also     = local.is_new || is_since(var.source, var.version, "5.44.0") ? "sts:TagSession" : null
    tests = [
      ["StringEquals", "sub", first(var.oidc_subjects, var.oidc_fully_qualified_subjects)],
      ["StringLike", "sub", first(var.oidc_wildcard_subjects, var.oidc_subjects_with_wildcards)],
      [local.is_new ? "StringEquals" : "StringLike", "aud", first(var.oidc_audiences, var.oidc_fully_qualified_audiences)],
    ]
  }])

  trust = concat(
    [for statement in first(var.trust_policy_permissions, {}) : statement],
    local.is_plain && var.create_custom_role_trust_policy != true && local.principal != [] ? [{
      actions    = is_since(var.source, var.version, "5.23.0") ? concat(["sts:AssumeRole"], first(var.trusted_role_actions, ["sts:TagSession"])) : first(var.trusted_role_actions, ["sts:AssumeRole"])
      principals = local.principal
      condition = concat(
        first(var.trust_policy_conditions, []),
        is_empty(var.role_sts_externalid) ? [] : [{ test = "StringEquals", variable = "sts:ExternalId", values = flatten([var.role_sts_externalid]) }],
        var.role_requires_mfa == false ? [] : [
          { test = "Bool", variable = "aws:MultiFactorAuthPresent", values = ["true"] },
          { test = "NumericLessThan", variable = "aws:MultiFactorAuthAge", values = [first(var.mfa_age, 86400)] },
        ],
      )
    }] : [],
    var.allow_self_assume_role == true ? [{ actions = ["sts:AssumeRole"], principals = { type = "AWS", identifiers = [
      "arn:${data.aws_partition.this.partition}:iam::${data.aws_caller_identity.this.account_id}:role${first(var.role_path, "/")}${var.role_name}"
    ] } }] : [],
  )

  policies = concat([for arn in first(var.policies, var.role_policy_arns, var.custom_role_policy_arns, []) : arn], [
    for name, is_on in { AdministratorAccess = var.attach_admin_policy, PowerUserAccess = var.attach_poweruser_policy } :
    "arn:${data.aws_partition.this.partition}:iam::aws:policy/${name}" if is_on == true
  ])
  statements = flatten([for list in [local.has_policy ? var.permissions : null, var.inline_policy_statements, var.create_inline_policy == true ? var.inline_policy_permissions : null] : [
    for statement in first(list, []) : statement
  ]])
  documents = [
    local.has_policy ? [var.source_policy_documents, var.override_policy_documents] : null,
    var.create_inline_policy == true ? [var.source_inline_policy_documents, var.override_inline_policy_documents] : null,
  ]
}

output "name" { value = module.role.name }
output "arn" { value = module.role.arn }
output "path" { value = module.role.path }
output "iam_role_name" { value = module.role.name }
output "iam_role_arn" { value = module.role.arn }
output "iam_role_path" { value = module.role.path }
output "grants" { value = [{ policy = local.is_irsa && local.has_policy ? "role" : "none", role = module.role.name }] }
