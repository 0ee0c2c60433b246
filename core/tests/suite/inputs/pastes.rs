//! Files as people save and paste them.

use insta::assert_snapshot;
use rolefit_syntax::text::Sources;

use super::outline::{inventory_of, outline, outline_of};
use crate::support::call;

const STATEMENT: &str = "{\n  \"Effect\": \"Allow\",\n  \"Action\": \"sqs:ListQueues\",\n  \"Resource\": \"*\"\n}";
const READ: &str = "policy Loose: sqs:ListQueues on *";
const MANIFEST: &str = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: ctl\n";

fn policy() -> String {
    format!(
        "{{\n  \"Version\": \"2012-10-17\",\n  \"Statement\": [\n    {}\n  ]\n}}\n",
        STATEMENT.replace('\n', "\n    ")
    )
}

/// What may happen to a text of any format.
fn spellings(text: &str) -> Vec<String> {
    let prefixed = |margin: &str| text.lines().map(|line| format!("{margin}{line}\n")).collect();
    vec![
        format!("\u{FEFF}{text}"),
        format!("ÿþ{}", text.chars().flat_map(|next| [next, '\0']).collect::<String>()),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace("  ", "\t"),
        text.replace(' ', "\u{A0}"),
        text.replace('\n', "  \n\n"),
        (1..).zip(text.lines()).map(|(number, line)| format!("{number:6}\t{line}\n")).collect(),
        prefixed("    "),
        prefixed("> "),
        format!("Here is mine:\n\n```\n{text}```\n\nAny idea what is wrong?"),
        format!("$ cat file\n{text}$ "),
        format!("PS C:\\Users\\me> type file\n{text}"),
        format!("me@box ~/infra (main) % cat file\n{text}me@box ~/infra (main) % "),
        format!("My set-up for the controller\n{text}"),
        format!("# file\n{text}"),
        format!("cat <<'EOF' > file\n{text}EOF\n"),
        format!("cat << EOF | envsubst | kubectl apply -f -\n{text}EOF\n"),
        format!("\u{1b}[1;39m{text}\u{1b}[0m"),
    ]
}

#[test]
fn a_policy_keeps_its_meaning_and_its_places() {
    let policy = policy();
    let encoded: String = policy
        .bytes()
        .map(|byte| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect();
    let own = [
        format!("{policy:?}"),
        format!("{policy:?}").trim_matches('"').to_owned(),
        encoded,
        STATEMENT.to_owned(),
        format!("{STATEMENT},"),
        format!("[{STATEMENT}]"),
        format!("\"Statement\": [{STATEMENT}]"),
        format!("Policy:\n{policy}"),
        format!("The role's policy: {policy}"),
        format!("POLICY='{policy}'"),
        format!("{{\"PolicyDocument\": {policy}}}"),
        format!("{{\"policy\": {policy:?}}}"),
        STATEMENT.replace("\n  \"", "\n  ").replace("\":", " ="),
        format!("jsonencode({policy})"),
        format!("policy = <<EOT\n{policy}EOT"),
        "Statement:\n- Effect: Allow\n  Action: sqs:ListQueues\n  Resource: '*'\n".to_owned(),
    ];
    for paste in spellings(&policy).iter().chain(&own) {
        assert_eq!(outline(paste), READ, "{paste}");
        let call = call("", &[("paste", paste)]);
        let action = inventory_of(&call).policies[0].document.value.items_at(&["Statement"])[0]
            .text_at(&["Action"])
            .unwrap()
            .span();
        let written = Sources::new(&call.inputs).text(action.unwrap()).unwrap();
        assert_eq!(written.replace('\0', "").replace("%3A", ":"), "sqs:ListQueues", "{paste}");
    }
}

#[test]
fn manifests_and_terraform_keep_their_meaning() {
    let terraform = "resource \"aws_iam_role\" \"ctl\" {\n  name = \"ctl\"\n  path = \"/eks/\"\n}\n";
    for clean in [MANIFEST, terraform] {
        assert!(outline(clean).contains("ctl"));
        for paste in spellings(clean) {
            assert_eq!(outline(&paste), outline(clean), "{paste}");
        }
    }
}

#[test]
fn one_paste_may_hold_any_two_formats() {
    let texts = [
        &policy(),
        MANIFEST,
        "Version: '2012-10-17'\nStatement:\n  - Effect: Allow\n    Action: s3:GetObject\n    Resource: '*'\n",
        "serviceAccount:\n  name: ctl\n",
        "{\n  \"addon\": {\"addonName\": \"vpc-cni\"}\n}\n",
        "ERROR AccessDenied: Not authorized to perform sts:AssumeRoleWithWebIdentity\n",
        "resource \"aws_iam_role\" \"ctl\" {\n  name = \"ctl\"\n}\n",
        "Resources:\n  Node:\n    Type: AWS::IAM::Role\n    Properties:\n      RoleName: node\n",
    ];
    let sorted = |read: String| read.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
    let is_bare_yaml = |text: &str| text.contains(":\n") && text != MANIFEST;
    for one in texts {
        for other in texts.into_iter().filter(|other| *other != one) {
            let apart = sorted(outline_of(&call("", &[("one", one), ("other", other)])));
            assert_eq!(apart.len(), 2, "{apart:?}");
            let mut pastes = vec![
                format!("{one}---\n{other}"),
                format!("---\n{one}\n---\n\n{other}---\n"),
                format!("# one.yaml\n{one}\n# other.json\n{other}"),
                format!("==> one.tf <==\n{one}\n==> other.log <==\n{other}"),
                format!("This:\n```\n{one}```\nAnd this:\n```\n{other}```\n"),
            ];
            // With only a blank line between them, two YAML maps are one.
            pastes.extend((!is_bare_yaml(one) || !is_bare_yaml(other)).then(|| format!("{one}\n{other}")));
            for paste in pastes {
                assert_eq!(sorted(outline(&paste)), apart, "{paste}");
            }
        }
    }
}

#[test]
fn what_aws_would_refuse_is_reported_and_still_read() {
    let mistakes = [
        ("\"Allow\",", "\"Allow\", // why"),
        ("\"*\"", "\"*\","),
        ("\"Allow\",", "\"Allow\""),
        ("\"Allow\"", "“Allow”"),
        ("\"Allow\"", "'Allow'"),
        ("\"Allow\",", "\"Allow\", \"Action\": \"s3:*\","),
    ];
    assert_snapshot!(mistakes.map(|(clean, mistake)| outline(&policy().replace(clean, mistake))).join("\n"));
}

#[test]
fn a_broken_document_is_an_error_at_its_place() {
    let broken = [
        policy().replace("  ]\n", ""),
        policy().replace("\"Allow\"", "\"Allow"),
        policy().replace("\"Allow\"", "Allow"),
        format!("{MANIFEST}   labels: x\n---\n{MANIFEST}"),
        format!("{MANIFEST}{MANIFEST}"),
    ];
    assert_snapshot!(broken.map(|text| outline(&text)).join("\n\n"));
}

#[test]
fn every_spelling_of_a_placeholder_is_a_symbol() {
    let resource = |arn: &str| outline(&STATEMENT.replace('*', arn)).replace("policy Loose: sqs:ListQueues on ", "");
    for account in [
        "${AWS_ACCOUNT_ID}",
        "$ACCOUNT",
        "<account-id>",
        "{redacted}",
        "AWS_ACCOUNT_ID",
        "XXXXXXXXXXXX",
        "1234xxxx",
        "{{ account }}",
    ] {
        assert_eq!(resource(&format!("arn:aws:sqs:REGION:{account}:q")), "arn:aws:sqs:<region>:<account>:q");
    }
    let is_symbolic = |name: &str| {
        let inventory = inventory_of(&call("", &[("paste", &STATEMENT.replace('*', &format!("arn:aws:s3:::{name}")))]));
        inventory.policies[0].document.value.items_at(&["Statement"])[0].text_at(&["Resource"]).unwrap().has_symbol()
    };
    for name in ["${CLUSTER_NAME}", "<bucket>", "YOUR_BUCKET", "logs-XXXX"] {
        assert!(is_symbolic(name), "{name}");
    }
    for name in ["home/${aws:username}/*", "xxl-data", "AWSLogs", "PROD"] {
        assert!(!is_symbolic(name), "{name}");
    }
}

const SOURCES: [(&str, &str); 7] = [
    (
        "plan.txt",
        "  # aws_iam_role.a will be created\n  + resource \"aws_iam_role\" \"a\" {\n      + name = \"a\"\n    }\n",
    ),
    ("export.json", "\n"),
    ("role.yaml", "kind: ServiceAccount\nmetadata:\n  name: {{ include \"ctl.name\" . }}\n"),
    ("stack.ts", "import * as iam from 'aws-cdk-lib/aws-iam';\nnew iam.Role(this, 'Ctl', {});\n"),
    ("index.py", "import pulumi_aws as aws\nrole = aws.iam.Role(\"ctl\")\n"),
    ("package.json", "{\"Name\": \"app\", /* a comment */ \"Private\": true}"),
    ("notes", "Remember to rotate the keys.\n"),
];

#[test]
fn what_cannot_be_read_is_said_so() {
    assert_snapshot!(outline_of(&call("", &SOURCES)));
}

#[test]
fn in_a_folder_an_unrelated_file_gives_no_finding() {
    let example = format!("```json\n{}```\n", policy());
    let mut call = call("", &[&SOURCES[..], &[("README.md", &example), ("ci.yml", "on: [push\n")]].concat());
    call.inputs.iter_mut().for_each(|input| input.discovered = true);
    assert_eq!(outline_of(&call), "");
}

#[test]
fn a_manifest_may_be_cut_short_with_dots() {
    for dots in ["...\n", "  ...\n", "  <...>\n"] {
        assert_eq!(outline(&MANIFEST.replace("  name", &format!("{dots}  name"))), outline(MANIFEST), "{dots}");
    }
    assert_eq!(outline(&format!("{MANIFEST}...\n{MANIFEST}")).lines().count(), 2);
}

#[test]
fn a_described_service_account_is_its_manifest() {
    let described = "$ kubectl describe sa ctl\nName:                ctl\nNamespace:           kube-system\nLabels:              <none>\n\
        Annotations:         a: 1\n                     eks.amazonaws.com/role-arn: arn:aws:iam::1:role/ctl\n\
        Image pull secrets:  <none>\nEvents:              <none>\n";
    let manifest = format!(
        "{MANIFEST}  namespace: kube-system\n  annotations: {{a: '1', eks.amazonaws.com/role-arn: 'arn:aws:iam::1:role/ctl'}}"
    );
    assert_eq!(outline(described), outline(&manifest));
}

#[test]
fn a_statement_cut_out_of_a_template_has_its_functions_evaluated() {
    let statement =
        "- Effect: Allow\n  Action: sqs:ListQueues\n  Resource: !Sub arn:${AWS::Partition}:sqs:*:*:${Queue}\n";
    assert_eq!(outline(statement), "policy Loose: sqs:ListQueues on arn:<partition>:sqs:*:*:${Queue}");
}

#[test]
fn a_resource_s_policy_is_not_taken_for_a_role_s() {
    let shared = policy().replace("\"Effect\"", "\"Principal\": \"*\", \"Effect\"");
    assert!(!outline(&shared).contains("policy"));
    assert!(outline(&shared.replace("sqs:", "lambda:")).starts_with("Warning [unrecognized-input]"));
}

#[test]
fn broken_values_are_no_log_for_holding_the_word_error() {
    assert!(outline("logLevel: error\n  replicas: 2\n").starts_with("Error [syntax]"));
    assert_eq!(outline("panic: fetching queue url, NonExistentQueue: gone\n\ngoroutine 1 [running]:\n"), "");
}

#[test]
fn prose_around_a_manifest_is_no_syntax_error_and_hides_nothing() {
    let manifest = "apiVersion: aws.upbound.io/v1beta1\nkind: ProviderConfig\nmetadata:\n  name: default\nspec:\n  credentials:\n    source: Irsa\n";
    let item = format!("• {}", manifest.trim_end().replace('\n', "\n  "));
    let reports = [
        format!("What we run\n\n{manifest}\n1. Apply it.\n2. Wait for the bucket.\n"),
        format!("Note: it broke on Monday: nothing had changed\nWe tried this twice\n\n{manifest}"),
        format!("1. It is set up like this:\n\n{item}\n\n2. Then it stops working.\n"),
    ];
    let rules = |text: &str| {
        let findings = crate::support::check("crossplane-provider-aws@1.12.0", &[("report.txt", text)]).findings;
        findings
            .into_iter()
            .filter(|it| it.severity == rolefit_core::types::Severity::Error)
            .map(|it| it.rule)
            .collect::<Vec<_>>()
    };
    for report in reports {
        assert_eq!(rules(&report), ["credential-source"], "{report}");
    }
    assert_eq!(rules(&manifest.replace("  name: default", "  name: a b c: d")), ["syntax"]);
}

#[test]
fn a_sentence_after_terraform_may_have_a_brace_or_an_equals_sign() {
    let role = "resource \"aws_iam_role\" \"it\" {\n  name = \"it\"\n}\n\n";
    let is_refused = |line: &str| {
        let report = crate::support::check("", &[("pasted", &format!("{role}{line}\n"))]);
        report.findings.iter().any(|finding| finding.rule == "syntax")
    };
    assert_eq!(
        ["Then we set source = IRSA, and it broke.", "Our values are {mostly} the defaults:"].map(is_refused),
        [false; 2]
    );
    assert_eq!(["resource aws_iam_role other { name = }", "name = = 1"].map(is_refused), [true; 2]);
}
