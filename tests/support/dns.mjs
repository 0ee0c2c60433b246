// A Terraform root that installs ExternalDNS under a role with some actions.

export const dns = (actions) => `provider "aws" {}
resource "helm_release" "dns" {
  name = "external-dns"
  chart = "external-dns"
  version = "1.16.1"
  values = [yamlencode({ serviceAccount = { annotations = { "eks.amazonaws.com/role-arn" = aws_iam_role.dns.arn } } })]
}
resource "aws_iam_role" "dns" {}
resource "aws_iam_role_policy" "dns" {
  role = aws_iam_role.dns.name
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = ${actions}, Resource = "*" }] })\n}\n`;

/** With these it works. */
export const ALL = '["route53:List*", "route53:Change*"]';
/** With these it cannot change a record. */
export const LISTS = '["route53:List*"]';
