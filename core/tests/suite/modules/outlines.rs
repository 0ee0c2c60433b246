//! The names, paths, service accounts and trust that a module's arguments set.

use insta::assert_snapshot;

use crate::support::{alarms, check};
use crate::terraform::read;

/// What is read, without the statements of the modules' own policies.
fn names(source: &str) -> String {
    let short =
        |line: &str| if line.starts_with("policy of") { line.split(':').next().unwrap() } else { line }.to_owned();
    read(source).lines().map(short).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_outline_parses() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/data/modules")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "tf") {
            let parsed = rolefit_syntax::hcl::parse_body(&std::fs::read_to_string(&path).unwrap().into());
            assert!(parsed.is_ok(), "{}", path.display());
        }
    }
}

#[test]
fn a_source_is_known_in_every_spelling_and_a_fork_by_its_folder() {
    let is_known = |source: &str, version: &str| {
        let module = format!("module \"k\" {{\n source = \"{source}\"\n version = \"{version}\"\n}}");
        read(&module).contains("role/KarpenterController-")
    };
    let github = "github.com/terraform-aws-modules/terraform-aws-eks";
    assert!(is_known("terraform-aws-modules/eks/aws//modules/karpenter", ">= 20.8, < 21"));
    assert!(is_known("registry.terraform.io/terraform-aws-modules/eks/aws//modules/karpenter", ""));
    assert!(is_known(&format!("git::https://{github}.git//modules/karpenter?ref=v20.24.0&depth=1"), ""));
    assert!(is_known("git@github.com:terraform-aws-modules/terraform-aws-eks.git//modules/karpenter?ref=master", ""));
    assert!(!is_known(&format!("{github}//modules/karpenter?ref=20ab12c"), ""));
    assert!(!is_known("terraform-aws-modules/eks/aws//modules/karpenter", "99.0.0"));
    assert!(is_known(&format!("{github}?ref=v20.24.0//modules/karpenter"), ""));
    assert!(is_known("github.com/acme/terraform-aws-eks//modules/karpenter?ref=v20.24.0", ""));
    assert!(!read("module \"own\" { source = \"acme/eks/aws\" }").contains("role/"));
}

#[test]
fn the_cluster_module_with_auto_mode_node_groups_and_add_ons() {
    assert_snapshot!(names(
        r#"
module "eks" {
  source                        = "terraform-aws-modules/eks/aws"
  version                       = "~> 20.31"
  cluster_name                  = "shop"
  cluster_compute_config        = { enabled = true, node_pools = ["system"] }
  node_iam_role_path            = "/nodes/"
  node_iam_role_use_name_prefix = false
  eks_managed_node_groups       = { small = { iam_role_attach_cni_policy = false } }
  cluster_addons                = { aws-ebs-csi-driver = { service_account_role_arn = module.ebs.iam_role_arn } }
  access_entries = {
    admin = { principal_arn = "arn:aws:iam::111122223333:role/admin", policy_associations = { all = { policy_arn = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSAdminPolicy" } } }
  }
}
module "ebs" {
  source         = "terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts-eks"
  version        = "5.60.0"
  role_name      = "${module.eks.cluster_name}-ebs"
  oidc_providers = { main = { provider_arn = module.eks.oidc_provider_arn, namespace_service_accounts = ["kube-system:ebs-csi-controller-sa"] } }
}"#
    ));
}

#[test]
fn the_karpenter_module_names_its_roles_differently_before_version_20() {
    let at = |version: &str| {
        names(&format!(
            "module \"k\" {{\n source = \"terraform-aws-modules/eks/aws//modules/karpenter\"\n version = \"{version}\"
             cluster_name = \"shop\"\n iam_role_name = \"mine\"\n iam_role_use_name_prefix = false\n}}"
        ))
    };
    assert_snapshot!(
        ["19.21.0", "20.37.2", "21.2.0"].map(|version| format!("{version}\n{}", at(version))).join("\n\n")
    );
}

#[test]
fn the_add_ons_module_installs_a_chart_with_its_role() {
    assert_snapshot!(names(
        r#"
module "addons" {
  source                         = "aws-ia/eks-blueprints-addons/aws"
  version                        = "~> 1.16"
  cluster_name                   = "shop"
  enable_external_dns            = true
  external_dns                   = { service_account_name = "dns", set = [{ name = "policy", value = "sync" }] }
  external_dns_route53_zone_arns = ["arn:aws:route53:::hostedzone/Z1"]
}"#
    ));
}

#[test]
fn a_service_account_that_the_module_does_not_trust_is_found_in_its_arguments() {
    let with_account = |account: &str| {
        let source = format!(
            r#"module "role" {{
  source                        = "terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts"
  version                       = "6.5.0"
  name                          = "dns"
  attach_external_dns_policy    = true
  external_dns_hosted_zone_arns = ["arn:aws:route53:::hostedzone/*"]
  oidc_providers = {{
    main = {{ provider_arn = var.oidc_provider_arn, namespace_service_accounts = ["{account}"] }}
  }}
}}
resource "helm_release" "dns" {{
  name      = "external-dns"
  chart     = "external-dns"
  version   = "1.16.1"
  namespace = "dns"
  values    = [yamlencode({{ serviceAccount = {{ annotations = {{ "eks.amazonaws.com/role-arn" = module.role.arn }} }} }})]
}}"#
        );
        alarms(&check("", &[("main.tf", &source)]))
    };
    assert_eq!(with_account("dns:external-dns"), "");
    assert_snapshot!(with_account("kube-system:external-dns"));
}

#[test]
fn a_role_that_demands_mfa_refuses_pod_identity() {
    let with = |argument: &str| {
        let source = format!(
            r#"module "m" {{
  source                = "terraform-aws-modules/iam/aws//modules/iam-assumable-role"
  version               = "5.60.0"
  create_role           = true
  trusted_role_services = ["pods.eks.amazonaws.com"]
  {argument}
}}
resource "aws_eks_pod_identity_association" "a" {{
  namespace       = "shop"
  service_account = "orders"
  role_arn        = module.m.iam_role_arn
}}"#
        );
        alarms(&check("", &[("main.tf", &source)]))
    };
    assert!(with("").contains("MultiFactorAuth"), "{}", with(""));
    assert!(!with("role_requires_mfa = false").contains("MultiFactorAuth"));
}
