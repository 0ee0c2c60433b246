# terraform-aws-vpc, modules/vpc-endpoints.

data "aws_region" "this" {}

resource "aws_vpc_endpoint" "this" {
  for_each     = var.create == false ? {} : { for key, endpoint in first(var.endpoints, {}) : key => endpoint if lookup(endpoint, "create", null) != false }
  service_name = first(lookup(each.value, "service_name", null), "com.amazonaws.${data.aws_region.this.name}.${lookup(each.value, "service", each.key)}")
  vpc_id       = var.vpc_id
  policy       = lookup(each.value, "policy", null)
}
