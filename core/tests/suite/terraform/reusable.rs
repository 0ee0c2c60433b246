//! Modules that no root calls, and what one root must not do to another.

use super::{folder, roles_by_scope};
use crate::support::{alarms, run};

const MODULE: &str = r#"
variable "enable_dns" { default = false }
variable "disable_all" { default = false }
variable "logs" { default = {} }
variable "size" { default = 0 }
locals { logs = merge({ enabled = false, has_role = true }, var.logs) }
resource "aws_iam_role" "dns" {
  count = var.enable_dns && !var.disable_all ? 1 : 0
  name  = "dns"
}
resource "aws_iam_role" "logs" {
  for_each = local.logs["enabled"] && local.logs.has_role ? { a = 1 } : {}
  name     = "logs"
}
resource "aws_iam_role" "large" { count = var.size > 1 ? 1 : 0 }
"#;

#[test]
fn a_module_with_no_caller_is_read_under_each_switch() {
    let switched = ["m: ", "m (enable_dns = true): dns", "m (logs.enabled = true): logs"];
    assert_eq!(roles_by_scope(&folder("", &[("m/main.tf", MODULE)])), switched);
    let example = ("m/examples/basic/main.tf", r#"module "m" { source = "../.." }"#);
    assert_eq!(roles_by_scope(&folder("", &[("m/main.tf", MODULE), example]))[1..], switched);
}

#[test]
fn what_is_deployed_is_read_only_as_it_is_set() {
    for other in [
        ("m/provider.tf", r#"provider "aws" { region = "eu-west-1" }"#),
        ("m/terraform.tfvars", "size = 1"),
        ("live/main.tf", r#"module "m" { source = "../m" }"#),
    ] {
        assert_eq!(roles_by_scope(&folder("", &[("m/main.tf", MODULE), other])).len(), 1, "{}", other.0);
    }
}

#[test]
fn a_file_of_variables_outside_every_root_is_for_the_nearest() {
    let root = "variable \"env\" {}\nresource \"aws_iam_role\" \"r\" { name = var.env }";
    let files = [
        ("a/app/main.tf", root),
        ("a/config/x.tfvars", "env = \"a\""),
        ("b/app/main.tf", root),
        ("b/config/x.tfvars", "env = \"b\""),
    ];
    assert_eq!(roles_by_scope(&folder("", &files)), ["a/app: a", "b/app: b"]);
}

#[test]
fn an_encrypted_file_of_variables_leaves_defaults_unknown() {
    let root = "variable \"env\" { default = \"dev\" }\nresource \"aws_iam_role\" \"r\" { name = var.env }";
    let call = folder("", &[("main.tf", root), ("terraform.tfvars", "$ANSIBLE_VAULT;1.1;AES256\n6162")]);
    assert_eq!(roles_by_scope(&call), [".: ${var.env}"]);
    assert!(!alarms(&run(&call)).contains("[syntax]"));
}

#[test]
fn two_exclusive_attachments_of_one_policy_undo_each_other() {
    let attach = |role: &str, policy: &str| {
        format!(
            "resource \"aws_iam_policy_attachment\" \"{role}\" {{\n roles = [\"{role}\"]\n policy_arn = \"arn:aws:iam::aws:policy/{policy}\"\n}}\n"
        )
    };
    let conflicts = |one: &str, other: &str| {
        let scopes = rolefit_core::read(&folder("", &[("a/main.tf", one), ("b/main.tf", other)]));
        scopes.iter().flat_map(|scope| &scope.inventory.problems).any(|problem| problem.message.contains("detaches it"))
    };
    let in_account = |role, account: &str| {
        format!("provider \"aws\" {{ allowed_account_ids = [\"{account}\"] }}\n{}", attach(role, "ReadOnlyAccess"))
    };
    assert!(conflicts(&(attach("a", "ReadOnlyAccess") + &attach("b", "ReadOnlyAccess")), ""));
    assert!(!conflicts(&(attach("a", "ReadOnlyAccess") + &attach("b", "SecurityAudit")), ""));
    assert!(conflicts(&in_account("a", "111122223333"), &in_account("b", "111122223333")));
    assert!(!conflicts(&in_account("a", "111122223333"), &in_account("b", "444455556666")));
}

#[test]
fn a_role_that_is_looked_up_has_the_path_that_it_is_declared_with() {
    let made = "resource \"aws_iam_role\" \"r\" {\n name = \"node\"\n path = \"/eks/\"\n}";
    let found = "data \"aws_iam_role\" \"r\" { name = \"node\" }\nresource \"aws_eks_access_entry\" \"e\" { principal_arn = data.aws_iam_role.r.arn }";
    let scopes = rolefit_core::read(&folder("", &[("a/main.tf", made), ("b/main.tf", found)]));
    assert!(scopes[1].inventory.access_entries[0].principal_arn.str().ends_with(":role/eks/node"));
}

const DNS: &str = r#"
variable "enable_dns" { default = DEFAULT }
module "role" {
  count  = var.enable_dns ? 1 : 0
  source = "github.com/OWNER/terraform-aws-iam//modules/iam-role-for-service-accounts-eks?ref=v5.60.0"
  role_name = "dns"
  attach_efs_csi_policy = true
  oidc_providers = { a = { provider_arn = var.oidc_provider_arn, namespace_service_accounts = ["dns:external-dns"] } }
}
resource "helm_release" "dns" {
  count     = var.enable_dns ? 1 : 0
  name      = "external-dns"
  namespace = "dns"
  chart     = "external-dns"
  version   = "1.15.0"
  values    = [yamlencode({ serviceAccount = { annotations = { "eks.amazonaws.com/role-arn" = module.role[0].iam_role_arn } } })]
}"#;

#[test]
fn a_fault_under_a_switch_or_in_a_fork_is_a_warning_that_says_so() {
    let shown = |default, owner| {
        alarms(&run(&folder("", &[("main.tf", &DNS.replace("DEFAULT", default).replace("OWNER", owner))])))
    };
    assert!(shown("true", "terraform-aws-modules").contains("Error [missing-permission]"));
    for (text, premise) in [
        (shown("false", "terraform-aws-modules"), "called with `enable_dns = true`"),
        (shown("true", "acme"), "a fork of"),
    ] {
        assert!(
            text.contains("Warning [missing-permission]") && text.contains(premise) && !text.contains("Error"),
            "{text}"
        );
    }
}

#[test]
fn the_karpenter_modules_policy_is_too_large_with_a_long_cluster_name() {
    let is_too_large = |more: &str| {
        let call = format!(
            "module \"k\" {{\n source = \"terraform-aws-modules/eks/aws//modules/karpenter\"\n version = \"21.15.1\"\n {more}\n}}"
        );
        alarms(&run(&folder("", &[("main.tf", &call)]))).contains("Error [policy-limit]")
    };
    let long = "cluster_name = \"the-platform-teams-production-cluster\"";
    assert!(is_too_large(long));
    assert!(!is_too_large("cluster_name = \"shop\""));
    assert!(!is_too_large(&format!("{long}\n enable_inline_policy = true")));
}

#[test]
fn a_required_name_that_an_example_leaves_blank_is_unknown() {
    let module =
        ("m/main.tf", "variable \"role_name\" {}\nresource \"aws_iam_role\" \"r\" { name = \"x${var.role_name}\" }");
    let call = "module \"m\" {\n source = \"../../m\"\n role_name = \"\"\n}";
    assert_eq!(roles_by_scope(&folder("", &[module, ("examples/a/main.tf", call)])), ["examples/a: x${var.role_name}"]);
    assert_eq!(roles_by_scope(&folder("", &[module, ("live/a/main.tf", call)])), ["live/a: x"]);
}
