//! Secrets stay out of reports and share links, since both end up in public.

use proptest::prelude::*;
use rolefit_core::report::render;
use rolefit_core::types::{CheckCall, Input, RenderOptions, ReportFormat, SecretKind};
use rolefit_core::{find_secrets, mask_secrets};

use crate::demo;
use crate::support::{call, for_all, run};

const SECRET: &str = "Hunter2Hunter2";

fn found(name: &str, text: &str) -> Vec<(String, SecretKind)> {
    let secrets = find_secrets(&[Input::new(name, text)]).into_iter();
    secrets.map(|secret| (text[secret.start as usize..secret.end as usize].to_owned(), secret.kind)).collect()
}

/// The report as JSON and in each other format.
fn shown(call: &CheckCall) -> String {
    let report = run(call);
    let formats = [ReportFormat::Text, ReportFormat::Markdown, ReportFormat::Sarif, ReportFormat::Github];
    let show = |format| render(&report, &call.inputs, &RenderOptions { format, verbose: true, ..Default::default() });
    formats.map(show).concat() + &serde_json::to_string(&report).unwrap()
}

#[test]
fn each_kind_is_found_however_it_is_written() {
    use SecretKind::{AccessKey, ExternalId, SecretData, SensitiveVariable};
    let texts = [
        ("a.yaml", "kind: Secret\nmetadata:\n  name: db\nstringData:\n  password: S\n", SecretData),
        ("a.json", r#"{"data": {"password": "S"}, "kind": "Secret", "type": "Opaque"}"#, SecretData),
        ("kustomization.yaml", "secretGenerator:\n- name: db\n  literals:\n  - password=S\n", SecretData),
        ("a.tf", "resource \"kubernetes_secret\" \"db\" {\n  data = {\n    password = \"S\"\n  }\n}\n", SecretData),
        ("a.tf", "variable \"token\" {\n  default   = \"S\"\n  sensitive = true\n}\n", SensitiveVariable),
        ("a.yaml", "Parameters:\n  Token:\n    NoEcho: true\n    Default: S\n", SensitiveVariable),
        ("a.yaml", "env:\n  - name: AWS_SECRET_ACCESS_KEY\n    value: S\n  - name: A\n    value: b\n", AccessKey),
        ("a.env", "AWS_REGION=eu-west-1\nAWS_SESSION_TOKEN=S\n", AccessKey),
        ("a.json", r#"{ "Condition": { "StringEquals": { "sts:ExternalId": "S" } } }"#, ExternalId),
        ("a.txt", "aws sts assume-role --external-id S --role-arn x\n", ExternalId),
    ];
    for (name, text, kind) in texts {
        let text = with_secret(text);
        assert_eq!(found(name, &text), [(SECRET.to_owned(), kind)], "{text}");
    }
}

/// The text with the secret for each `S` that is a word by itself.
fn with_secret(text: &str) -> String {
    let words = text.split_inclusive(|character: char| !character.is_alphanumeric() && character != '_');
    let is_mark = |word: &str| word.trim_end_matches(|character: char| !character.is_alphanumeric()) == "S";
    words.map(|word| if is_mark(word) { word.replace('S', SECRET) } else { word.into() }).collect()
}

#[test]
fn a_reference_to_a_secret_is_not_a_secret() {
    let texts = [
        "kind: ConfigMap\ndata:\n  region: eu-west-1\n",
        "kind: ExternalSecret\nspec:\n  data:\n    - secretKey: password\n      remoteRef: { key: prod/db }\n",
        "accessKey:\n  secretName: aws\n  key: id\n",
        "env:\n  - name: AWS_ACCESS_KEY_ID\n    valueFrom: { secretKeyRef: { name: aws, key: id } }\n",
        "externalId: \"{{ .Values.externalId }}\"\n",
    ];
    for text in texts {
        assert_eq!(found("a.yaml", text), [], "{text}");
    }
}

#[test]
fn a_secret_is_followed_to_its_own_modules_callers_and_no_further() {
    let call = |source, id| {
        format!("module \"m\" {{\n  source = \"{source}\"\n  id = local.id\n}}\nlocals {{\n  id = \"{id}\"\n}}\n")
    };
    let inputs = [
        Input::new(
            "m/main.tf",
            "provider \"aws\" {\n  external_id = var.id\n  access_key = lookup(local.all.keys, \"main\")\n}\nlocals {\n  all = \"open\"\n}\n",
        ),
        Input::new("a/main.tf", call("../m", SECRET)),
        Input::new("b/main.tf", call("../other", "open")),
    ];
    let places: Vec<_> = find_secrets(&inputs).into_iter().map(|secret| secret.input).collect();
    assert_eq!(places, ["a/main.tf"]);
}

#[test]
fn a_sensitive_variable_is_hidden_wherever_its_value_goes() {
    let terraform = r#"
variable "action" {
  sensitive = true
}
resource "aws_iam_policy" "p" {
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "ec2:${var.action}", Resource = "*" }] })
}
"#;
    let values = format!("action = \"{SECRET}\"\n");
    let shown = |terraform| shown(&demo::call("1.0.0", &[("main.tf", terraform), ("terraform.tfvars", &values)]));
    assert!(!shown(terraform).to_lowercase().contains("hunter2"), "{}", shown(terraform));
    assert!(shown(&terraform.replace("true", "false")).contains(SECRET));
}

#[test]
fn an_excerpt_has_the_place_and_its_key_and_no_other_value_of_the_line() {
    let line = format!(
        r#"{{"Id": "{SECRET}", "Statement": [{{"Effect": "Allow", "Sid": "{SECRET}", "Action": "ec2:Descibe*", "Resource": "*"}}]}}"#
    );
    let shown = shown(&call("", &[("p.json", &line)]));
    assert!(shown.contains(r#""Action": "ec2:Descibe*""#) && !shown.contains(SECRET), "{shown}");
}

#[test]
fn a_syntax_error_in_variables_or_in_a_secret_quotes_no_value() {
    let files = [
        ("terraform.tfvars", format!("password = {SECRET} {SECRET}\n")),
        ("terraform.tfvars", format!("password = \"{SECRET}\n")),
        ("s.yaml", format!("apiVersion: v1\nkind: Secret\nstringData:\n  password: \"{SECRET}\" {SECRET}\n")),
    ];
    for (name, text) in files {
        let shown = shown(&call("", &[("main.tf", "variable \"password\" {}"), (name, &text)]));
        assert!(shown.contains("syntax") && !shown.contains(SECRET), "{text}{shown}");
    }
}

#[test]
fn equal_secrets_get_equal_masks() {
    let inputs = [SECRET, "Another1Another1", SECRET].map(|id| Input::new("a.yaml", format!("externalId: {id}\n")));
    let texts: Vec<_> = mask_secrets(&inputs).into_iter().map(|input| input.text).collect();
    assert!(texts[0] == texts[2] && texts[0] != texts[1] && !texts.concat().contains(SECRET), "{texts:?}");
}

#[test]
fn no_text_stops_the_search_or_gives_ranges_that_overlap() {
    let pieces =
        ["kind: Secret", "data:", "externalId", "=", ": ", "\"", "\\", "{", "}", "[", "\n", "  ", "- ", "é", "<<E"];
    for_all(1000, prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..16), |pieces| {
        let inputs = [Input::new("a.tf", pieces.concat())];
        prop_assert!(find_secrets(&inputs).is_sorted_by(|one, next| one.end <= next.start));
        prop_assert_eq!(mask_secrets(&inputs).len(), 1);
        Ok(())
    });
}

#[test]
fn a_suggested_command_quotes_a_name() {
    let values =
        "serviceAccount:\n  annotations:\n    eks.amazonaws.com/role-arn: arn:aws:iam::111122223333:role/a;b'c\n";
    let shown = shown(&demo::call("1.0.0", &[("values.yaml", values)]));
    assert!(shown.contains(r"--role-name 'a;b'\''c'") && !shown.contains("--role-name a;"), "{shown}");
}

#[test]
fn a_sensitive_value_is_hidden_after_a_function_has_changed_it() {
    let changes = ["base64encode(S)", "substr(S, 1, 12)", "replace(S, \"2\", \"_\")", "split(\"2\", S)[0]"];
    let forms = ["SHVudGVyMk", "unter2", "Hunter"];
    for change in changes {
        for (value, sensitive) in [("var.s", true), ("sensitive(\"Hunter2Hunter2\")", false), ("var.s", false)] {
            let default = if value == "var.s" { SECRET } else { "" };
            let terraform = format!(
                "variable \"s\" {{\n  default = \"{default}\"\n  sensitive = {sensitive}\n}}\nlocals {{\n  s = {value}\n}}\n\
                 resource \"aws_iam_policy\" \"p\" {{\n  policy = jsonencode({{ Version = \"2012-10-17\", Statement = [{{ Effect = \"Allow\", \
                 Action = \"ec2:${{{}}}\", Resource = \"*\" }}] }})\n}}\n",
                change.replace('S', "local.s")
            );
            let shown = shown(&demo::call("1.0.0", &[("main.tf", &terraform)]));
            let is_open = !sensitive && value == "var.s";
            assert_eq!(forms.iter().any(|form| shown.contains(form)), is_open, "{terraform}{shown}");
        }
    }
}

#[test]
fn a_fix_may_take_a_line_out_of_a_secret() {
    let example = r#"apiVersion: v1
kind: Secret
metadata: { name: workloads, namespace: argocd, labels: { argocd.argoproj.io/secret-type: cluster } }
stringData:
  config: |
    {
      "awsAuthConfig": {
        "roleARN": "arn:aws:iam::111122223333:role/deploy",
        "clusterName": "Hunter2Hunter2"
      }
    }
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: argocd-application-controller
  namespace: argocd
  annotations: { eks.amazonaws.com/role-arn: "arn:aws:iam::111122223333:role/deploy" }
"#;
    let call = call("argo-cd", &[("argo.yaml", example)]);
    let fixed = rolefit_core::mend(&call).unwrap().inputs.remove(0).text;
    assert!(!fixed.contains("roleARN") && fixed.contains(SECRET) && !shown(&call).contains(SECRET), "{fixed}");
}
