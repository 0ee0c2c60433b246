//! Large set-ups give what small ones do: lists that are long enough to be indexed, and fixes tried on an excerpt.

use rolefit_core::types::{Severity, Wiring};

use crate::support::{alarms, run};
use crate::terraform::folder;

const ISSUER: &str = "oidc.eks.eu-west-1.amazonaws.com/id/A";

fn role(name: &str, subject: &str, actions: &str, resource: &str) -> String {
    format!(
        r#"resource "aws_iam_role" "{name}" {{
  name = "{name}"
  assume_role_policy = jsonencode({{ Version = "2012-10-17", Statement = [{{
    Effect = "Allow", Action = "sts:AssumeRoleWithWebIdentity"
    Principal = {{ Federated = "arn:aws:iam::111122223333:oidc-provider/{ISSUER}" }}
    Condition = {{ StringEquals = {{ "{ISSUER}:sub" = "system:serviceaccount:{subject}" }} }}
  }}] }})
}}
resource "aws_iam_role_policy" "{name}" {{
  role   = aws_iam_role.{name}.name
  policy = jsonencode({{ Version = "2012-10-17", Statement = [{{ Effect = "Allow", Action = [{actions}], Resource = "{resource}" }}] }})
}}
"#
    )
}

fn service_account(namespace: &str, name: &str, role: &str) -> String {
    format!(
        "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: {name}\n  namespace: {namespace}\n  annotations:\n    \
         eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/{role}\n"
    )
}

#[test]
fn each_of_many_stores_of_one_name_has_its_own_secrets_and_its_own_role() {
    let (mut roles, mut manifests) = (String::new(), Vec::new());
    for team in 0..40 {
        // One role is for its neighbour's secrets, and IAM takes a role's name in any case.
        let secrets = format!("arn:aws:secretsmanager:*:*:secret:t{}/*", if team == 31 { 30 } else { team });
        roles += &role(&format!("Team{team}"), &format!("t{team}:app"), "\"secretsmanager:*\"", &secrets);
        manifests.push(service_account(&format!("t{team}"), "app", &format!("Team{team}")));
        manifests.push(format!(
            "apiVersion: external-secrets.io/v1\nkind: SecretStore\nmetadata: {{ name: aws, namespace: t{team} }}\nspec:\n  provider:
    aws: {{ service: SecretsManager, region: eu-west-1, auth: {{ jwt: {{ serviceAccountRef: {{ name: app }} }} }} }}\n---
apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {{ name: db, namespace: t{team} }}\nspec:
  secretStoreRef: {{ name: aws }}\n  data: [{{ secretKey: a, remoteRef: {{ key: t{team}/db }} }}]\n"
        ));
    }
    let files = [("main.tf", &*roles), ("stores.yaml", &manifests.join("---\n"))];
    let report = crate::support::check("external-secrets@0.16.1", &files);
    let errors = report.findings.iter().filter(|finding| finding.severity == Severity::Error);
    let denied: Vec<_> = errors.flat_map(|finding| &finding.requests).map(|request| &request.resource).collect();
    assert!(!denied.is_empty() && denied.iter().all(|it| it.contains(":t31/db")), "{}", alarms(&report));
    assert_eq!(report.identities.iter().filter(|identity| identity.wiring == Wiring::Ok).count(), 40);
}

#[test]
fn a_fix_is_offered_among_many_roots_as_it_is_alone() {
    let root = |index: usize| {
        let actions = if index == 0 { "\"route53:List*\"" } else { "\"route53:*\"" };
        let release = format!(
            "resource \"helm_release\" \"dns\" {{\n name = \"external-dns\"\n namespace = \"dns\"\n chart = \"external-dns\"
 version = \"1.16.1\"\n values = [yamlencode({{ serviceAccount = {{ annotations = {{
 \"eks.amazonaws.com/role-arn\" = aws_iam_role.dns{index}.arn }} }} }})]\n}}\n"
        );
        (format!("r{index}/main.tf"), role(&format!("dns{index}"), "dns:external-dns", actions, "*") + &release)
    };
    let fixes = |count: usize| {
        let roots: Vec<_> = (0..count).map(root).collect();
        let files: Vec<_> = roots.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
        run(&folder("", &files)).findings.into_iter().filter_map(|finding| finding.fix).collect::<Vec<_>>()
    };
    assert_eq!(fixes(1).len(), 1);
    assert_eq!(fixes(6), fixes(1));
}
