# A role as every one of these modules makes it. The other outlines call it as "./role".

locals {
  count = var.create == false ? 0 : 1
  name  = one(aws_iam_role.this[*].name)
  web_identities = [for grant in first(var.web_identities, []) : {
    actions    = compact(["sts:AssumeRoleWithWebIdentity", lookup(grant, "also", null)])
    principals = { type = "Federated", identifiers = [grant.provider] }
    condition = concat(first(var.conditions, []), [for test in grant.tests : {
      test     = test[0]
      variable = "${replace(grant.provider, "/^(.*provider/)/", "")}:${test[1]}"
      values   = test[2]
    } if !is_empty(test[2])])
  }]
  services = [for service in compact([var.service]) : {
    actions    = service == "pods.eks.amazonaws.com" || var.tags_session == true ? ["sts:AssumeRole", "sts:TagSession"] : ["sts:AssumeRole"]
    principals = { type = "Service", identifiers = [service] }
    condition  = var.conditions
  }]
  trust = concat(local.web_identities, local.services, [for statement in first(var.trust, []) : statement])
}

data "aws_iam_policy_document" "trust" {
  statement                 = local.trust
  source_policy_documents   = var.trust_documents
  override_policy_documents = var.trust_overrides
}

resource "aws_iam_role" "this" {
  count                = local.count
  name                 = var.is_prefix == true ? null : var.name
  name_prefix          = var.is_prefix == true ? "${var.name}-" : var.prefix
  path                 = var.path
  permissions_boundary = var.boundary
  assume_role_policy   = is_empty(first(local.trust, var.trust_documents)) ? null : data.aws_iam_policy_document.trust.json
  operator_argument    = var.operator_argument
}

resource "aws_iam_role_policy_attachment" "this" {
  for_each   = local.count == 0 ? [] : [for arn in first(var.policies, []) : arn]
  role       = local.name
  policy_arn = each.value
}

# AWS has no such policy: a node role in an IPv6 cluster is given one that the account must have.
resource "aws_iam_role_policy_attachment" "ipv6" {
  count      = var.ip_family == "ipv6" ? local.count : 0
  role       = local.name
  policy_arn = replace(aws_iam_role.this[0].arn, "/:role/.*/", ":policy/AmazonEKS_CNI_IPv6_Policy")
}

data "aws_iam_policy_document" "extra" {
  statement               = [for statement in first(var.statements, []) : statement]
  source_policy_documents = flatten([var.documents])
}

resource "aws_iam_policy" "extra" {
  count  = is_empty(first(var.statements, compact(flatten([var.documents])))) ? 0 : local.count
  policy = data.aws_iam_policy_document.extra.json
}

resource "aws_iam_role_policy_attachment" "extra" {
  count      = length(aws_iam_policy.extra)
  role       = local.name
  policy_arn = aws_iam_policy.extra[0].arn
}

output "name" { value = local.name }
output "arn" { value = one(aws_iam_role.this[*].arn) }
output "path" { value = first(var.path, "/") }
