//! Whole repositories: what is linked to what, on which evidence, and what must never change the answer.

mod credentials;
mod evidence;
mod identities;
mod properties;
mod scale;
mod unreadable;
mod unseen;

use rolefit_core::types::{CheckCall, Finding, Input, Report, Severity};

use crate::support::run;

const READS: [&str; 2] = ["route53:ListHostedZones", "route53:ListResourceRecordSets"];
const CHANGE: &str = "route53:ChangeResourceRecordSets";
const ALL: [&str; 3] = [READS[0], READS[1], CHANGE];
const ISSUER: &str = "oidc.eks.eu-west-1.amazonaws.com/id/AB12";

fn walked(files: &[(&str, &str)]) -> CheckCall {
    let inputs = files.iter().map(|(name, text)| Input { discovered: true, ..Input::new(*name, *text) });
    CheckCall { inputs: inputs.collect(), ..CheckCall::default() }
}

fn check(files: &[(&str, &str)]) -> Report {
    run(&walked(files))
}

fn of(report: &Report, severity: Severity) -> Vec<&Finding> {
    report.findings.iter().filter(|finding| finding.severity == severity).collect()
}

fn denies(findings: &[&Finding], action: &str) -> bool {
    findings.iter().flat_map(|finding| &finding.requests).any(|request| request.action == action)
}

fn has_fix(report: &Report) -> bool {
    report.findings.iter().any(|finding| finding.fix.is_some() || finding.snippet.is_some())
}

fn trusting_token(subject: &str) -> String {
    format!(
        r#"{{ Effect = "Allow", Action = "sts:AssumeRoleWithWebIdentity",
      Principal = {{ Federated = "arn:aws:iam::111122223333:oidc-provider/{ISSUER}" }},
      Condition = {{ StringEquals = {{ "{ISSUER}:sub" = "system:serviceaccount:{subject}" }} }} }}"#
    )
}

fn trusting_service(service: &str) -> String {
    format!(
        r#"{{ Effect = "Allow", Action = ["sts:AssumeRole", "sts:TagSession"], Principal = {{ Service = "{service}.amazonaws.com" }} }}"#
    )
}

fn bare_role(label: &str, name: &str, trust: &str) -> String {
    format!(
        r#"resource "aws_iam_role" "{label}" {{
  name = "{name}"
  assume_role_policy = jsonencode({{ Version = "2012-10-17", Statement = [{trust}] }})
}}
"#
    )
}

fn grant(label: &str, actions: &[&str]) -> String {
    format!(
        r#"resource "aws_iam_role_policy" "{label}" {{
  role   = aws_iam_role.{label}.name
  policy = jsonencode({{ Version = "2012-10-17", Statement = [{{ Effect = "Allow", Action = {actions:?}, Resource = "*" }}] }})
}}
"#
    )
}

fn role(name: &str, trust: &str, actions: &[&str]) -> String {
    bare_role(name, name, trust) + &grant(name, actions)
}

fn association(label: &str, namespace: &str, name: &str) -> String {
    format!(
        r#"resource "aws_eks_pod_identity_association" "{label}" {{
  cluster_name    = "shop"
  namespace       = "{namespace}"
  service_account = "{name}"
  role_arn        = aws_iam_role.{label}.arn
}}
"#
    )
}

fn cluster(addons: &str) -> String {
    format!(
        r#"module "eks" {{
  source  = "terraform-aws-modules/eks/aws"
  version = "21.1.0"
  name    = "shop"
  addons  = {{ {addons} }}
}}
"#
    )
}

/// A Deployment and its service account, annotated with a role unless that is empty.
fn workload(namespace: &str, name: &str, image: &str, role: &str) -> String {
    let annotation =
        format!(", annotations: {{ eks.amazonaws.com/role-arn: 'arn:aws:iam::111122223333:role/{role}' }}");
    let annotation = if role.is_empty() { "" } else { &annotation };
    format!(
        "apiVersion: v1
kind: ServiceAccount
metadata: {{ name: {name}, namespace: {namespace}{annotation} }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{ name: {name}, namespace: {namespace} }}
spec:
  selector: {{ matchLabels: {{ app: {name} }} }}
  template: {{ spec: {{ serviceAccountName: {name}, containers: [{{ name: main, image: '{image}' }}] }} }}
"
    )
}

fn external_dns(role: &str) -> String {
    workload("dns", "external-dns", "registry.k8s.io/external-dns/external-dns:v0.16.1", role)
}
