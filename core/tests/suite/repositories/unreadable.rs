//! A file of which nothing can be read is a gap for what may depend on it, and for nothing else.

use rolefit_core::types::{Input, Report, Severity, Status};

use crate::support::{alarms, run};
use crate::terraform::folder;

const GIT_CRYPT: &str = "\0GITCRYPT\0\u{7}k{=\"";

/// ExternalDNS under a role that is allowed `actions`, with more `values`.
fn root(name: &str, actions: &str, values: &str) -> String {
    format!(
        r#"provider "aws" {{ region = "eu-west-1" }}
resource "aws_iam_role" "dns" {{
  name = "{name}"
  assume_role_policy = jsonencode({{ Version = "2012-10-17", Statement = [{{
    Effect = "Allow", Action = "sts:AssumeRoleWithWebIdentity"
    Principal = {{ Federated = "arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/A" }}
    Condition = {{ StringEquals = {{ "oidc.eks.eu-west-1.amazonaws.com/id/A:sub" = "system:serviceaccount:dns:external-dns" }} }}
  }}] }})
}}
resource "aws_iam_role_policy" "dns" {{
  role   = aws_iam_role.dns.name
  policy = jsonencode({{ Version = "2012-10-17", Statement = [{{ Effect = "Allow", Action = "{actions}", Resource = "*" }}] }})
}}
resource "helm_release" "dns" {{
  name      = "external-dns"
  namespace = "dns"
  chart     = "external-dns"
  version   = "1.16.1"
  values    = [yamlencode({{ serviceAccount = {{ annotations = {{ "eks.amazonaws.com/role-arn" = aws_iam_role.dns.arn }} }} }}), {values}]
}}
"#
    )
}

/// A root `good` that works and a root `short` whose policy lacks actions, with further files.
fn check(values: &str, more: &[Input]) -> Report {
    let (good, short) = (root("good", "route53:*", values), root("short", "route53:List*", ""));
    let mut call = folder("", &[("good/main.tf", &good), ("short/main.tf", &short)]);
    call.inputs.extend(more.iter().map(|input| Input { discovered: true, ..input.clone() }));
    run(&call)
}

fn outline(report: &Report) -> (Vec<Status>, Vec<(&str, Severity)>) {
    let alarms = report.findings.iter().filter(|finding| finding.severity != Severity::Info);
    (report.targets.iter().map(|it| it.status).collect(), alarms.map(|it| (it.rule.as_str(), it.severity)).collect())
}

fn unreadable(name: &str) -> [Input; 3] {
    let too_large = Input::new(name, "#".repeat((64 << 20) + 1));
    [Input::new(name, GIT_CRYPT), Input { is_unreadable: true, ..Input::new(name, "") }, too_large]
}

#[test]
fn a_terraform_file_leaves_its_own_root_in_doubt() {
    for input in unreadable("short/more.tf") {
        let report = check("", &[input]);
        let doubted = (vec![Status::Checked, Status::Partial], vec![("missing-permission", Severity::Warning)]);
        assert_eq!(outline(&report), doubted);
        assert!(alarms(&report).contains("could not read `short/more.tf`"), "{}", alarms(&report));
    }
}

#[test]
fn a_file_that_nothing_refers_to_changes_no_result() {
    let plain = check("", &[]);
    assert_eq!(outline(&plain), (vec![Status::Checked; 2], vec![("missing-permission", Severity::Error)]));
    for name in ["other/main.tf", "other/data.json", "short/notes.yaml"] {
        assert_eq!(outline(&check("", &unreadable(name)[..2])), outline(&plain), "{name}");
    }
}

#[test]
fn an_encrypted_policy_is_not_an_invalid_one() {
    let attached =
        "resource \"aws_iam_role_policy\" \"more\" {\n role = aws_iam_role.dns.name\n policy = file(\"p.json\")\n}";
    let report = check("", &[Input::new("short/more.tf", attached), Input::new("short/p.json", GIT_CRYPT)]);
    assert!(outline(&report).1.iter().all(|(_, severity)| *severity != Severity::Error), "{}", alarms(&report));
    assert_eq!(outline(&report).0, [Status::Checked, Status::Partial]);
}

#[test]
fn a_value_that_sops_has_encrypted_may_be_anything() {
    let with_name = |name: &str| {
        let values = Input::new("good/values.yaml", format!("serviceAccount:\n  name: {name}\n"));
        let report = check("file(\"values.yaml\")", &[values]);
        outline(&report).1.contains(&("irsa-trust", Severity::Error))
    };
    assert!(!with_name("ENC[AES256_GCM,data:YWJj,iv:eA==,tag:eQ==,type:str]"));
    assert!(with_name("another"));
}
