//! Folders: roots, modules, environments, remote state and Terragrunt.

use rolefit_core::types::ClusterPaths;

use super::{folder, roles_by_scope};

const ROLE: &str = r#"
variable "name" { default = "default" }
resource "aws_iam_role" "this" { name = var.name }
output "role_name" { value = aws_iam_role.this.name }
"#;

fn scopes(files: &[(&str, &str)]) -> Vec<String> {
    roles_by_scope(&folder("", files))
}

#[test]
fn a_module_is_evaluated_for_each_call_and_is_no_root() {
    let call = |name: &str| format!("module \"a\" {{\n source = \"../modules/role\"\n name = \"{name}\"\n}}");
    let files = [
        ("dev/main.tf", &*call("dev")),
        ("prod/main.tf", &call("prod")),
        ("modules/role/main.tf", ROLE),
        ("unused/main.tf", ROLE),
    ];
    assert_eq!(scopes(&files), ["dev: dev", "prod: prod", "unused: default"]);
}

#[test]
fn a_module_from_terraform_init_is_read_unless_the_pin_has_moved_on() {
    let manifest = r#"{"Modules":[{"Key":"a","Source":"registry.terraform.io/acme/role/aws","Version":"1.0.0","Dir":".terraform/modules/a"}]}"#;
    let with_version = |version: &str| {
        let main = format!("module \"a\" {{\n source = \"acme/role/aws\"\n version = \"{version}\"\n}}");
        let example = (".terraform/modules/a/examples/main.tf", ROLE);
        scopes(&[
            ("main.tf", &main),
            (".terraform/modules/modules.json", manifest),
            (".terraform/modules/a/main.tf", ROLE),
            example,
        ])
    };
    assert_eq!(with_version("~> 1.0"), [".: default"]);
    assert_eq!(with_version("1.1.0"), [".: "]);
}

#[test]
fn variable_files_apply_in_terraforms_order_and_rivals_are_environments() {
    let automatic =
        [("main.tf", ROLE), ("terraform.tfvars", "name = \"first\""), ("z.auto.tfvars.json", r#"{"name": "last"}"#)];
    assert_eq!(scopes(&automatic), [".: last"]);
    let rivals = [
        ("main.tf", ROLE),
        ("env/dev.tfvars", "name = \"dev\""),
        ("env/prod.tfvars", "name = \"prod\""),
        ("backend.tfvars", "key = \"x\""),
    ];
    assert_eq!(scopes(&rivals), [". (env/dev.tfvars): dev", ". (env/prod.tfvars): prod"]);

    let mut named = folder("", &rivals);
    named.clusters =
        vec![ClusterPaths { name: "live".into(), paths: vec![".".into()], var_files: vec!["env/prod.tfvars".into()] }];
    assert_eq!(roles_by_scope(&named), [". (live): prod"]);
}

#[test]
fn an_override_file_changes_what_the_others_declare() {
    assert_eq!(
        scopes(&[("a_override.tf", "resource \"aws_iam_role\" \"this\" { name = \"over\" }"), ("main.tf", ROLE)]),
        [".: over"]
    );
}

#[test]
fn remote_state_leads_to_the_one_root_that_keeps_it() {
    let backend = "terraform {\n backend \"s3\" {\n key = \"live/base.tfstate\"\n }\n}";
    let reading = |key: &str| {
        let main = format!(
            "data \"terraform_remote_state\" \"x\" {{ config = {{ key = \"{key}\" }} }}
             resource \"aws_iam_role\" \"copy\" {{ name = \"like-${{data.terraform_remote_state.x.outputs.role_name}}\" }}"
        );
        scopes(&[("apps/main.tf", &main), ("iam/main.tf", ROLE), ("iam/backend.tf", backend)]).remove(0)
    };
    assert_eq!(reading("live/base.tfstate"), "apps: like-default <- iam");
    assert_eq!(reading("other.tfstate"), "apps: like-${data.terraform_remote_state.x.outputs.role_name}");
}

#[test]
fn terragrunt_merges_includes_and_follows_dependencies_but_never_mocks() {
    let root = r#"
locals { env = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals.name }
terraform { source = "${get_repo_root()}/modules//role" }
inputs = { name = "${local.env}-${basename(path_relative_to_include())}" }"#;
    let include = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n";
    let depending_on = |path: &str| {
        format!(
            "{include}dependency \"base\" {{\n config_path = \"{path}\"\n mock_outputs = {{ role_name = \"mock\" }}\n}}
             inputs = {{ name = \"after-${{dependency.base.outputs.role_name}}\" }}"
        )
    };
    let files = [
        ("live/root.hcl", root),
        ("live/prod/env.hcl", "locals { name = \"prod\" }"),
        ("live/prod/base/terragrunt.hcl", include),
        ("live/prod/next/terragrunt.hcl", &depending_on("../base")),
        ("live/prod/stray/terragrunt.hcl", &depending_on("../missing")),
        ("modules/role/main.tf", ROLE),
    ];
    assert_eq!(
        scopes(&files),
        [
            "live/prod/base: prod-base",
            "live/prod/next: after-prod-base <- live/prod/base",
            "live/prod/stray: after-${dependency.missing.outputs.role_name}"
        ]
    );
}

#[test]
fn an_old_state_beside_its_source_and_a_template_for_variables_are_passed_over() {
    let state = r#"{"version":4,"terraform_version":"1.9.0","resources":[
        {"mode":"managed","type":"aws_iam_role","name":"this","instances":[{"attributes":{"name":"old"}}]}]}"#;
    assert_eq!(
        scopes(&[
            ("main.tf", ROLE),
            ("terraform.tfstate", state),
            ("template.tfvars", "name = {{ name }}\n{% if x %}")
        ]),
        [".: default"]
    );
    assert_eq!(scopes(&[("terraform.tfstate", state)]), ["terraform.tfstate: old"]);
}

#[test]
fn a_variable_file_in_a_folder_above_is_a_layer_and_no_environment() {
    let main = r#"resource "aws_iam_role" "this" { name = "${var.group}-${var.name}" }"#;
    let files = [
        ("infra/main.tf", main),
        ("clusters/dev/group.tfvars", "group = \"dev\"\nname = \"unnamed\""),
        ("clusters/dev/one/cluster.tfvars", "name = \"one\""),
    ];
    assert_eq!(scopes(&files), ["infra (clusters/dev/one/cluster.tfvars): dev-one"]);
}

#[test]
fn a_workspace_that_is_named_after_a_folder_gives_its_outputs() {
    let main = r#"data "tfe_outputs" "x" { workspace = "iam-${var.env}" }
resource "aws_iam_role" "copy" { name = "${basename(path.cwd)}-${data.tfe_outputs.x.nonsensitive_values.role_name}" }"#;
    assert_eq!(scopes(&[("apps/main.tf", main), ("iam/main.tf", ROLE)])[0], "apps: apps-default <- iam");
}

#[test]
fn a_unit_that_may_deploy_a_release_is_read_as_its_working_copy() {
    let unit = r#"terraform { source = get_env("CI") == "1" ? "git::https://example.com/r.git//role" : "../role" }
inputs = jsondecode(read_tfvars_file("${get_env("STAGE", "dev")}.tfvars"))"#;
    let files = [("unit/terragrunt.hcl", unit), ("unit/dev.tfvars", "name = \"dev\""), ("role/main.tf", ROLE)];
    assert_eq!(scopes(&files), ["unit: dev"]);
}

#[test]
fn a_policy_that_two_environments_attach_is_read_for_both() {
    let shared = r#"resource "aws_iam_policy" "dns" {
  name   = "dns"
  policy = jsonencode({ Statement = { Effect = "Allow", Action = "route53:List*", Resource = "*" } })
}"#;
    let root = |name: &str| {
        format!(
            r#"resource "aws_iam_role" "dns" {{
  name                = "{name}-dns"
  managed_policy_arns = ["arn:aws:iam::111122223333:policy/dns"]
}}
resource "aws_eks_pod_identity_association" "dns" {{
  namespace       = "dns"
  service_account = "external-dns"
  role_arn        = aws_iam_role.dns.arn
}}"#
        )
    };
    let (dev, prod) = (root("dev"), root("prod"));
    let files = [("shared/main.tf", shared), ("dev/main.tf", &dev), ("prod/main.tf", &prod)];
    let report = crate::support::run(&super::folder("external-dns@0.16.1", &files));
    let errors = report.findings.iter().filter(|finding| finding.severity == rolefit_core::types::Severity::Error);
    assert_eq!(errors.map(|error| error.targets.len()).collect::<Vec<_>>(), [2]);
}
