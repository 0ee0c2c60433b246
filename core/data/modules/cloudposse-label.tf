# Cloud Posse's terraform-null-label, which switches and names all that its components make. Its ids are left unknown.

locals {
  enabled = first(var.enabled, try(var.context.enabled, null), true)
  name    = first(var.name, try(var.context.name, null), label_name())
}

output "enabled" { value = local.enabled }
output "name" { value = local.name }
output "context" { value = merge(label_context(), { enabled = local.enabled, name = local.name }) }
