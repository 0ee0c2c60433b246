//! Every service account that has or wants a role is listed, with its wiring checked.

use rolefit_core::types::{Verdict, Wiring};

use super::*;

const AGENT: &str = "eks-pod-identity-agent = {}";

fn rows(report: &Report) -> Vec<String> {
    let or_dash = |text: &Option<String>| text.clone().unwrap_or_else(|| "-".into());
    let row = |it: &rolefit_core::types::Identity| {
        let [namespace, name, role, target] = [&it.namespace, &it.service_account, &it.role, &it.target].map(or_dash);
        format!("{namespace}/{name} {role} {target} {:?}", it.wiring)
    };
    report.identities.iter().map(row).collect()
}

fn orders(role: &str) -> String {
    workload("shop", "orders", "acme/orders:1", role)
}

#[test]
fn an_applications_association_is_checked() {
    let report = |namespace, addons| {
        let iam = role("orders", &trusting_service("pods.eks"), &["s3:GetObject"])
            + &association("orders", namespace, "orders");
        crate::support::check("", &[("main.tf", &(cluster(addons) + &iam)), ("app.yaml", &orders(""))])
    };
    let sound = report("shop", AGENT);
    assert_eq!((rows(&sound), sound.verdict), (vec!["shop/orders orders - Ok".into()], Verdict::Pass));
    assert_eq!(sound.identities[0].cluster.as_deref(), Some("shop"));
    for broken in [report("default", AGENT), report("shop", "coredns = {}")] {
        assert_eq!(broken.verdict, Verdict::Fail);
        assert!(broken.identities.iter().any(|it| it.has_pod && it.wiring == Wiring::Broken), "{:?}", rows(&broken));
    }
}

#[test]
fn a_pod_whose_role_is_not_shown_makes_the_verdict_partial() {
    let iam = role("zones", &trusting_token("dns:external-dns"), &ALL);
    let files = [("main.tf", &*iam), ("dns.yaml", &*external_dns("zones")), ("app.yaml", &*orders("orders"))];
    assert_eq!(check(&files[..2]).verdict, Verdict::Pass);
    let report = check(&files);
    assert_eq!(report.verdict, Verdict::Partial);
    assert!(rows(&report).contains(&"shop/orders orders - Unknown".into()));
    assert!(rows(&report).contains(&"dns/external-dns zones external-dns@0.16.1 Ok".into()));
}

#[test]
fn a_role_that_trusts_a_service_account_is_listed_and_leaves_no_link_missing() {
    let iam = role("reports", &trusting_token("shop:reports"), &["s3:GetObject"]);
    let report = check(&[("main.tf", &(iam + &role("export", &trusting_service("lambda"), &["s3:GetObject"])))]);
    assert_eq!((rows(&report), report.verdict), (vec!["shop/reports reports - Unknown".into()], Verdict::Pass));
}

#[test]
fn the_trust_of_a_stock_irsa_module_is_verified() {
    let report = |trusted: &str| {
        let rest = format!(
            r#"module "irsa" {{
  source  = "terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts-eks"
  version = "5.48.0"
  role_name                  = "dns"
  attach_external_dns_policy = true
  oidc_providers = {{ main = {{ provider_arn = module.eks.oidc_provider_arn, namespace_service_accounts = ["{trusted}"] }} }}
}}
resource "helm_release" "dns" {{
  name      = "external-dns"
  namespace = "dns"
  chart     = "external-dns"
  version   = "1.16.1"
  values    = [yamlencode({{ serviceAccount = {{ annotations = {{ "eks.amazonaws.com/role-arn" = module.irsa.iam_role_arn }} }} }})]
}}"#
        );
        check(&[("main.tf", &(cluster("") + &rest))])
    };
    let (sound, broken) = (report("dns:external-dns"), report("kube-system:external-dns"));
    assert_eq!((sound.identities[0].wiring, sound.verdict), (Wiring::Ok, Verdict::Pass), "{sound:#?}");
    assert_eq!((broken.identities[0].wiring, broken.verdict), (Wiring::Broken, Verdict::Fail));
}

#[test]
fn a_pod_with_no_role_is_checked_against_each_node_role() {
    let report = |first: &[&str], second: &[&str]| {
        let group = |name: &str, actions| {
            let group = format!("cluster_name = module.eks.cluster_name\n node_role_arn = aws_iam_role.{name}.arn");
            role(name, &trusting_service("ec2"), actions)
                + &format!("resource \"aws_eks_node_group\" \"{name}\" {{\n {group}\n}}\n")
        };
        let root = cluster("") + &group("general", first) + &group("batch", second);
        crate::support::check("", &[("main.tf", &root), ("dns.yaml", &external_dns(""))])
    };
    assert_eq!(report(&ALL, &ALL).verdict, Verdict::Pass);
    let (some, none) = (report(&ALL, &READS), report(&READS, &READS));
    assert_eq!((some.verdict, none.verdict), (Verdict::Warn, Verdict::Fail));
    // What a node role is granted, every pod on the node is.
    assert!(!has_fix(&some) && !has_fix(&none));
}

#[test]
fn pod_identity_calls_for_the_associations_own_cluster() {
    let verdict = |cluster_name: &str| {
        let test = format!(
            r#"}}, Condition = {{ ArnEquals = {{ "aws:SourceArn" = "arn:aws:eks:eu-west-1:111122223333:cluster/{cluster_name}" }} }} }}"#
        );
        let trust = trusting_service("pods.eks").replace("} }", &test);
        let iam = role("orders", &trust, &["s3:GetObject"]) + &association("orders", "shop", "orders");
        check(&[("main.tf", &iam)]).verdict
    };
    assert_eq!((verdict("shop"), verdict("shop-old")), (Verdict::Pass, Verdict::Fail));
}

#[test]
fn aws_auth_may_map_a_role_both_with_and_without_its_path() {
    let errors = |arns: &[&str]| {
        let mapping =
            |arn: &&str| format!("    - {{ rolearn: 'arn:aws:iam::111122223333:role/{arn}', groups: [admins] }}\n");
        let roles: String = arns.iter().map(mapping).collect();
        let map =
            format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{ name: aws-auth }}\ndata:\n  mapRoles: |\n{roles}");
        of(&check(&[("aws-auth.yaml", &map)]), Severity::Error).len()
    };
    assert_eq!((errors(&["team/admin", "admin"]), errors(&["team/admin", "other"])), (0, 1));
}

#[test]
fn the_eks_module_makes_the_cnis_ipv6_policy_when_asked_to() {
    let is_denied = |create: bool| {
        let settings = format!(
            "  ip_family = \"ipv6\"\n  create_cni_ipv6_iam_policy = {create}\n  eks_managed_node_groups = {{ a = {{}} }}\n  addons "
        );
        let report = check(&[("main.tf", &cluster("vpc-cni = {}").replace("  addons ", &settings))]);
        denies(&report.findings.iter().collect::<Vec<_>>(), "ec2:AssignIpv6Addresses")
    };
    assert_eq!([false, true].map(is_denied), [true, false]);
}
