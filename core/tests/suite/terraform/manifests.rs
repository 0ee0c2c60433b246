//! Manifests that a root renders, and what hangs on one that cannot be read.

use rolefit_core::types::{Severity, Status};

use crate::support::check;

const ROOT: &str = r#"resource "aws_eks_cluster" "main" {
  name = "shop"
  vpc_config { subnet_ids = [] }
}
resource "aws_iam_policy" "karpenter" {
  policy = jsonencode({ Statement = { Effect = "Allow", NotAction = "iam:CreateInstanceProfile", Resource = "*" } })
}
"#;

const CLASS: &str = "apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: { name: apps }
spec:
  instanceProfile: nodes
  securityGroupSelectorTerms: [{ id: '${aws_eks_cluster.main.vpc_config[0].cluster_security_group_id}' }]
";

fn outcome(kind: &str, argument: &str) -> (Option<Severity>, Status) {
    let root = format!("{ROOT}resource \"{kind}\" \"it\" {{\n  {argument}\n}}\n");
    let report = check("karpenter@1.0.0", &[("main.tf", &root)]);
    let denial = report.findings.iter().find(|finding| finding.rule == "missing-permission");
    (denial.map(|finding| finding.severity), report.targets[0].status)
}

#[test]
fn a_node_class_is_read_with_a_computed_id_in_it_and_from_a_file_that_the_root_writes() {
    assert_eq!(outcome("kubectl_manifest", &format!("yaml_body = <<EOT\n{CLASS}EOT")), (None, Status::Checked));
    assert_eq!(
        outcome("local_file", &format!("filename = \"a.yaml\"\n  content = <<EOT\n{CLASS}EOT")),
        (None, Status::Checked)
    );
    let readme = format!("filename = \"a.md\"\n  content = <<EOT\nApply it: like so:\n{CLASS}EOT");
    assert_eq!(outcome("local_file", &readme), (Some(Severity::Error), Status::Checked));
    assert_eq!(outcome("local_file", "content = var.notes"), (Some(Severity::Error), Status::Checked));
}

#[test]
fn a_manifest_that_cannot_be_read_may_be_the_node_class() {
    assert_eq!(outcome("kubectl_manifest", "yaml_body = var.class"), (Some(Severity::Warning), Status::Partial));
}

#[test]
fn an_application_is_read_from_argos_provider_and_from_its_chart_of_applications() {
    let role = "arn:aws:iam::111122223333:role/dns";
    let values = format!(
        "yamlencode({{ serviceAccount = {{ annotations = {{ \"eks.amazonaws.com/role-arn\" = \"{role}\" }} }} }})"
    );
    let by_provider = format!(
        r#"resource "argocd_application" "dns" {{
  metadata {{ name = "dns" }}
  spec {{
    destination {{ namespace = "apps" }}
    source {{
      repo_url        = "https://charts.example"
      chart           = "external-dns"
      target_revision = "1.16.1"
      helm {{
        values = {values}
        parameter {{
          name  = "serviceAccount.name"
          value = "own"
        }}
      }}
    }}
  }}
}}"#
    );
    let spec = format!(
        r#"{{ name = "dns", destination = {{ namespace = "apps" }}, source = {{ chart = "external-dns", targetRevision = "1.16.1"
  helm = {{ values = {values}, parameters = [{{ name = "serviceAccount.name", value = "own" }}] }} }} }}"#
    );
    let by_chart = |chart: &str, applications: String| {
        format!(
            "resource \"helm_release\" \"apps\" {{\n chart = \"{chart}\"\n values = [yamlencode({{ applications = {applications} }})]\n}}"
        )
    };
    let targets = |root: &str| {
        let report = check("", &[("main.tf", root)]);
        let own = report.identities.iter().filter(|it| it.service_account.as_deref() == Some("own"));
        let of_apps = own.filter(|it| it.namespace.as_deref() == Some("apps") && it.role.as_deref() == Some("dns"));
        of_apps.filter_map(|it| it.target.clone()).collect::<Vec<_>>()
    };
    let (as_map, as_list) = (format!("{{ dns = {spec} }}"), format!("[{spec}]"));
    for root in [by_provider, by_chart("argocd-apps", as_map.clone()), by_chart("argocd-apps", as_list)] {
        assert_eq!(targets(&root), ["external-dns@0.16.1"], "{root}");
    }
    assert!(targets(&by_chart("shop", as_map)).is_empty());
}
