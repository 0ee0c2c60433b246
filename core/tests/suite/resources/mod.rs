//! The resource's side of a request, and what services and nodes ask for on a workload's behalf.

mod keys;
mod nodes;
mod services;

use rolefit_core::types::{Finding, Severity};

use crate::support::check;

const ERROR: Option<Severity> = Some(Severity::Error);
const WARNING: Option<Severity> = Some(Severity::Warning);
const ROOT: &str = r#"{ AWS = "arn:aws:iam::111122223333:root" }"#;
const PROVIDER: &str = "provider \"aws\" {\n  region = \"eu-west-1\"\n  allowed_account_ids = [\"111122223333\"]\n}\n";

fn resource(kind: &str, name: &str, body: &str) -> String {
    format!("resource \"{kind}\" \"{name}\" {{\n{}\n}}\n", body.replace("; ", "\n"))
}

fn statement(effect: &str, principal: &str, action: &str, more: &str) -> String {
    format!(r#"{{ Effect = "{effect}", Principal = {principal}, Action = "{action}", Resource = "*", {more} }}"#)
}

fn policy(statements: &[String]) -> String {
    format!("policy = jsonencode({{ Version = \"2012-10-17\", Statement = [{}] }})", statements.join(", "))
}

/// A chart in `kube-system`, whose service account has a role that allows the actions.
fn workload(chart: &str, account: &str, values: &str, actions: &[&str]) -> String {
    let (name, version) = chart.split_once('@').unwrap();
    let trust = r#"{ Effect = "Allow", Principal = { Service = "pods.eks.amazonaws.com" }, Action = ["sts:AssumeRole", "sts:TagSession"] }"#;
    let allow = format!(r#"{{ Effect = "Allow", Action = {actions:?}, Resource = "*" }}"#);
    let bound = format!(
        r#"cluster_name = "demo"; namespace = "kube-system"; service_account = "{account}"; role_arn = aws_iam_role.own.arn"#
    );
    let release = format!(
        r#"name = "{name}"; chart = "{name}"; version = "{version}"; namespace = "kube-system"; values = [yamlencode({values})]"#
    );
    [
        resource("aws_iam_role", "own", &format!("name = \"own\"; assume_role_{}", policy(&[trust.into()]))),
        resource("aws_iam_role_policy", "own", &format!("role = aws_iam_role.own.name; {}", policy(&[allow]))),
        resource("aws_eks_pod_identity_association", "own", &bound),
        resource("helm_release", "own", &release),
    ]
    .concat()
}

fn findings(terraform: &str, objects: &str) -> Vec<Finding> {
    let source = PROVIDER.to_owned() + terraform;
    let files = [("main.tf", source.as_str()), ("objects.yaml", objects)];
    let mut all = check("", &files[..if objects.is_empty() { 1 } else { 2 }]).findings;
    all.retain(|finding| finding.severity != Severity::Info);
    all
}

/// The gravest finding of a rule.
fn found(rule: &str, terraform: &str, objects: &str) -> Option<Severity> {
    findings(terraform, objects).iter().filter(|finding| finding.rule == rule).map(|finding| finding.severity).min()
}
