//! What may or may not be in force: never a certain error, and never a full pass.

use std::fmt::Write;

use rolefit_core::types::{Severity, Status, Verdict};

use crate::support::{alarms, check};

const TERRAFORM: &str = r#"provider "aws" {}
resource "aws_iam_role" "dns" {
  name               = "dns"
  assume_role_policy = jsonencode({ Statement = { Effect = "Allow", Action = "sts:*", Principal = { Service = "pods.eks.amazonaws.com" } } })
}
resource "aws_eks_pod_identity_association" "dns" {
  namespace       = "dns"
  service_account = "external-dns"
  role_arn        = aws_iam_role.dns.arn
}
resource "helm_release" "dns" {
  name      = "external-dns"
  namespace = "dns"
  chart     = "external-dns"
  version   = "1.16.1"
}
"#;

fn policy(kind: &str, name: &str, effect: &str, action: &str, more: &str) -> String {
    let document = format!(
        r#"{{ Version = "2012-10-17", Statement = [{{ Effect = "{effect}", Action = "{action}", Resource = "*" }}] }}"#
    );
    format!("resource \"{kind}\" \"{name}\" {{\n  name = \"{name}\"\n  policy = jsonencode({document})\n  {more}\n}}\n")
}

fn inline(name: &str, effect: &str, action: &str, more: &str) -> String {
    policy("aws_iam_role_policy", name, effect, action, &format!("role = aws_iam_role.dns.id\n  {more}"))
}

fn attachment(role: &str, arn: &str) -> String {
    format!("resource \"aws_iam_role_policy_attachment\" \"it\" {{\n  role = {role}\n  policy_arn = {arn}\n}}\n")
}

#[test]
fn terraform() {
    let (all, lists) = (inline("all", "Allow", "route53:*", ""), inline("lists", "Allow", "route53:List*", ""));
    let managed = policy("aws_iam_policy", "spare", "Allow", "route53:*", "");
    let deny = |more| inline("deny", "Deny", "route53:Change*", more);
    let open = "count = terraform.workspace == \"dev\" ? 1 : 0";
    let other_role = |effect, action| policy("aws_iam_role_policy", "other", effect, action, "role = var.role_name");
    let exclusive = |names| {
        format!(
            "resource \"aws_iam_role_policies_exclusive\" \"it\" {{\n  role_name = \"dns\"\n  policy_names = {names}\n}}"
        )
    };
    let scp =
        |kind| format!("resource \"aws_organizations_policy\" \"it\" {{\n  name = \"lock\"\n  type = \"{kind}\"\n}}");
    let module =
        |key| format!("module \"zones\" {{\n  source = \"acme/zones/aws\"\n  {key} = aws_iam_role.dns.name\n}}");
    let cases = [
        ("a sure Deny", [all.clone(), deny("")]),
        ("a Deny that may not exist", [all.clone(), deny(open)]),
        ("a grant that may not exist", [lists.clone(), inline("all", "Allow", "route53:*", open)]),
        (
            "another role's policy that may not exist",
            [all.clone(), policy("aws_iam_role_policy", "x", "Deny", "*", &format!("role = \"x\"\n  {open}"))],
        ),
        ("an attached policy", [managed.clone(), attachment("aws_iam_role.dns.name", "aws_iam_policy.spare.arn")]),
        (
            "an attachment to the role's ARN",
            [managed.clone(), attachment("aws_iam_role.dns.arn", "aws_iam_policy.spare.arn")],
        ),
        ("an attachment by the policy's name", [managed.clone(), attachment("\"dns\"", "aws_iam_policy.spare.name")]),
        ("an attachment by the name of AWS's", [all.clone(), attachment("\"dns\"", "\"AmazonEBSCSIDriverPolicy\"")]),
        ("two inline policies of one name", [lists.clone(), all.replace("= \"all\"", "= \"lists\"")]),
        ("an unattached policy", [managed.clone(), String::new()]),
        (
            "an unattached policy beside an unknown one",
            [lists.clone() + &managed, attachment("\"dns\"", "\"arn:aws:iam::111122223333:policy/other\"")],
        ),
        ("a fitting grant to an unknown role", [lists.clone(), other_role("Allow", "route53:Change*")]),
        ("an unrelated grant to an unknown role", [lists.clone(), other_role("Allow", "s3:*")]),
        ("a module that is given the role", [lists.clone(), module("role_name")]),
        ("a module that is given only its name", [lists.clone(), module("label")]),
        ("an exclusive list without the policy", [all.clone(), exclusive("[]")]),
        ("an exclusive list with it", [all.clone(), exclusive("[\"all\"]")]),
        ("a service control policy", [all.clone(), scp("SERVICE_CONTROL_POLICY")]),
        ("a tag policy", [all.clone(), scp("TAG_POLICY")]),
    ];
    let mut shown = String::new();
    for (title, parts) in cases {
        let report = check("", &[("main.tf", &format!("{TERRAFORM}{}", parts.concat()))]);
        let target = &report.targets[0];
        writeln!(
            shown,
            "# {title}: {:?}, {:?}. {}",
            report.verdict,
            target.status,
            target.missing.as_deref().unwrap_or("-")
        )
        .unwrap();
        writeln!(shown, "{}", alarms(&report)).unwrap();
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn a_deny_under_a_condition_is_as_sure_as_its_parameter() {
    let outcome = |default: &str| {
        let template = format!(
            "Parameters: {{ Lock: {{ Type: String{default} }} }}
Conditions: {{ IsLocked: !Equals [!Ref Lock, 'yes'] }}
Resources:
  Role:
    Type: AWS::IAM::Role
    Properties:
      Policies: [{{ PolicyName: a, PolicyDocument: {{ Statement: [{{ Effect: Allow, Action: 'route53:*', Resource: '*' }}] }} }}]
  Deny:
    Type: AWS::IAM::Policy
    Condition: IsLocked
    Properties:
      Roles: [!Ref Role]
      PolicyDocument: {{ Statement: [{{ Effect: Deny, Action: 'route53:Change*', Resource: '*' }}] }}"
        );
        let report = check("external-dns@0.16.1", &[("stack.yaml", &template)]);
        let deny =
            report.findings.iter().find(|finding| finding.rule == "explicit-deny").map(|finding| finding.severity);
        (report.verdict, report.targets[0].status, deny)
    };
    assert_eq!(outcome(""), (Verdict::Warn, Status::Partial, Some(Severity::Warning)));
    assert_eq!(outcome(", Default: 'yes'"), (Verdict::Fail, Status::Checked, Some(Severity::Error)));
    assert_eq!(outcome(", Default: 'no'"), (Verdict::Pass, Status::Checked, None));
}

#[test]
fn a_feature_is_as_sure_as_its_setting() {
    let outcome = |values: &str| {
        let root = TERRAFORM.replace("\"1.16.1\"", &format!("\"1.16.1\"\n  values = [yamlencode({values})]"));
        let report = check("", &[("main.tf", &(root + &inline("all", "Allow", "route53:*", "")))]);
        (report.verdict, report.targets[0].status)
    };
    for unknown in
        ["{ registry = var.it }", "{ extraArgs = var.it }", "{ extraArgs = [\"--a=1\", var.it] }", "{ env = var.it }"]
    {
        assert_eq!(outcome(unknown), (Verdict::Partial, Status::Partial), "{unknown}");
    }
    for known in ["{ registry = \"txt\" }", "{ txtOwnerId = var.it }", "{ extraArgs = [\"--txt-owner-id\", var.it] }"] {
        assert_eq!(outcome(known), (Verdict::Pass, Status::Checked), "{known}");
    }
    assert_eq!(outcome("{ registry = \"dynamodb\" }"), (Verdict::Fail, Status::Checked));
}

#[test]
fn a_denial_that_an_unknown_setting_may_prevent_is_a_warning() {
    let policy = r#"{ "Statement": { "Effect": "Allow", "NotAction": "eks:DescribeCluster", "Resource": "*" } }"#;
    let shown = |settings: &str| {
        let release = format!(
            "resource \"helm_release\" \"it\" {{\n  chart = \"karpenter\"\n  version = \"1.7.0\"\n  values = [yamlencode({{ settings = {settings} }})]\n}}"
        );
        let report = check("karpenter", &[("main.tf", &release), ("policy.json", policy)]);
        let denial = report.findings.iter().find(|finding| finding.rule == "missing-permission").unwrap();
        (denial.severity, denial.message.contains("depends on an unknown value"))
    };
    assert_eq!(shown("{ clusterName = var.it }"), (Severity::Error, false));
    assert_eq!(shown("local.unseen"), (Severity::Warning, true));
}

#[test]
fn a_new_policy_comes_and_goes_with_a_counted_role() {
    let root =
        TERRAFORM.replace("  assume_role_policy", "  count = 1\n  assume_role_policy").replace("dns.arn", "dns[0].arn");
    let root =
        root + &attachment("aws_iam_role.dns[0].name", "\"arn:aws:iam::aws:policy/AmazonRoute53ReadOnlyAccess\"");
    let mended = rolefit_core::mend(&crate::support::call("", &[("main.tf", &root)])).unwrap();
    let text = mended.inputs[0].text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        text.contains("count = length(aws_iam_role.dns)") && text.contains("role = aws_iam_role.dns[count.index].id"),
        "{text}"
    );
    assert!(mended.remaining.is_empty());
}

#[test]
fn of_two_roles_that_may_be_the_controllers_neither_makes_a_pass() {
    let status = |other: &str| {
        let role = |name, action| policy("aws_iam_role_policy", name, "Allow", action, &format!("role = \"{name}\""));
        let second = if other.is_empty() { String::new() } else { role(other, "route53:ListHostedZones") };
        let root = role("paris-external-dns", "route53:*") + &second;
        check("external-dns@0.16.1", &[("main.tf", &root)]).targets[0].status
    };
    assert_eq!((status("london-external-dns"), status("")), (Status::Partial, Status::Checked));
}

#[test]
fn of_two_like_keys_in_a_condition_only_the_last_is_tested() {
    let verdict = |first: &str, last: &str| {
        let test = |role| format!(r#""ArnLike": {{ "aws:PrincipalArn": "arn:*:iam::*:role/{role}" }}"#);
        let document = format!(
            r#"{{ "Statement": {{ "Effect": "Allow", "Action": "route53:*", "Resource": "*", "Condition": {{ {}, {} }} }} }}"#,
            test(first),
            test(last)
        );
        let root = format!(
            "{TERRAFORM}resource \"aws_iam_role_policy\" \"it\" {{\n  role = \"dns\"\n  policy = jsonencode({document})\n}}"
        );
        check("", &[("main.tf", &root)]).verdict
    };
    assert_eq!((verdict("other", "dns"), verdict("dns", "other")), (Verdict::Warn, Verdict::Fail));
}

#[test]
fn the_trust_policy_of_a_controllers_role_is_linted_in_a_folder_too() {
    let trust = r#"assume_role_policy = jsonencode({ Statement = { Effect = "Allow", Principal = { Service = "pods.eks.amazonaws.com" } } })"#;
    let is_refused = |role: &str, service: &str| {
        let trust = trust.replace("pods.eks", service);
        let declared = format!("resource \"aws_iam_role\" \"it\" {{\n  name = \"{role}\"\n  {trust}\n}}\n");
        let root = TERRAFORM.replace("aws_iam_role.dns.arn", "\"arn:aws:iam::111122223333:role/zones\"") + &declared;
        let report = crate::support::run(&crate::terraform::folder("", &[("main.tf", &root)]));
        report.findings.iter().any(|finding| finding.rule == "invalid-policy")
    };
    assert!(is_refused("zones", "lambda") && !is_refused("other", "lambda"));
}

#[test]
fn an_unknown_image_tag_hides_the_charts_release() {
    let release = |tag: &str| {
        let values = format!("\"1.16.1\"\n  values = [yamlencode({{ image = {{ tag = {tag} }} }})]");
        check("", &[("main.tf", &TERRAFORM.replace("\"1.16.1\"", &values))]).targets[0].release.clone()
    };
    assert_eq!((release("var.tag"), release("\"\"")), (None, Some("0.16.1".to_owned())));
}

#[test]
fn a_policy_in_the_folder_is_not_taken_from_the_controller_that_it_is_for() {
    let allow = |actions: &str| crate::demo::policy(&[&format!(r#""Action": [{actions}], "Resource": "*""#)]);
    let release = |chart: &str, version: &str| {
        let spec = format!("{{ chart: {{ spec: {{ chart: {chart}, version: {version} }} }} }}");
        format!(
            "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{ name: {chart} }}\nspec: {spec}\n---\n"
        )
    };
    let releases = release("external-dns", "1.16.1") + &release("cert-manager", "1.16.0");
    let certificates = allow(r#""route53:GetChange", "route53:ChangeResourceRecordSets""#);
    let verdict = |more: &str| {
        let dns = allow(&format!(r#""route53:ListHostedZones", "route53:ListResourceRecordSets"{more}"#));
        let files = [("apps.yaml", &*releases), ("a.json", &*dns), ("b.json", &*certificates)];
        let report = crate::support::run(&crate::terraform::folder("", &files));
        report.findings.iter().any(|it| it.severity == Severity::Warning && it.message.starts_with("ExternalDNS"))
    };
    assert!(verdict("") && !verdict(r#", "route53:ChangeResourceRecordSets""#));
}

#[test]
fn a_declared_role_and_a_stray_policy_are_both_judged_where_the_annotation_is_a_placeholder() {
    let values = "apiVersion: v1\nkind: ServiceAccount
metadata: { name: external-dns, annotations: { eks.amazonaws.com/role-arn: '${DNS_ROLE_ARN}' } }";
    let old = crate::demo::policy(&[r#""Action": "route53:List*", "Resource": "*""#]);
    let verdict = |service: &str| {
        let trust = format!(
            r#"{{ Effect = "Allow", Action = "sts:*", Principal = {{ Service = "{service}.amazonaws.com" }} }}"#
        );
        let role = format!("name = \"dns\"\n  assume_role_policy = jsonencode({{ Statement = {trust} }})");
        let root =
            format!("resource \"aws_iam_role\" \"dns\" {{\n  {role}\n}}\n") + &inline("all", "Allow", "route53:*", "");
        let files = [("main.tf", &*root), ("account.yaml", values), ("old.json", &*old)];
        crate::support::run(&crate::terraform::folder("external-dns@0.16.1", &files)).verdict
    };
    assert_eq!((verdict("pods.eks"), verdict("codebuild")), (Verdict::Warn, Verdict::Fail));
}

#[test]
fn a_chart_that_the_catalog_lacks_is_noted() {
    let is_noted = |version: &str| {
        let root = TERRAFORM.replace("1.16.1", version) + &inline("all", "Allow", "route53:*", "");
        let mut findings = check("", &[("main.tf", &root)]).findings.into_iter();
        findings.any(|it| it.message.contains(&format!("which release of ExternalDNS the chart {version} installs")))
    };
    assert!(is_noted("1.2.0") && !is_noted("1.16.0"));
}

#[test]
fn a_controllers_policy_is_recognised_beside_another_roles() {
    let files = rolefit_core::generate(&rolefit_core::types::GenerateCall {
        controller: "aws-ebs-csi-driver@1.60.0".into(),
        ..Default::default()
    });
    let actions: Vec<_> = (0..60).map(|number| format!("\"s3:Get{number}*\"")).collect();
    let other = crate::demo::policy(&[&format!(r#""Action": [{}], "Resource": "*""#, actions.join(", "))]);
    let found = |files: &[(&str, &str)]| check("", files).targets.len();
    assert_eq!(
        (found(&[("a.json", &files.unwrap()[0].text), ("b.json", &other)]), found(&[("b.json", &other)])),
        (1, 0)
    );
}

#[test]
fn an_object_that_is_named_after_the_controller_holds_its_policy() {
    let claim = |name: &str, actions: &str| {
        let policy = format!("{{ Statement: [{{ Effect: Allow, Action: [{actions}], Resource: '*' }}] }}");
        format!(
            "apiVersion: example.com/v1\nkind: Identity\nmetadata: {{ name: {name} }}\nspec: {{ policy: {policy} }}\n---\n"
        )
    };
    let verdict = |name: &str| {
        let claims = claim(name, "'route53:List*'") + &claim("certificates", "'route53:Change*', 'route53:GetChange'");
        crate::support::run(&crate::terraform::folder("external-dns@0.16.1", &[("claims.yaml", &claims)])).verdict
    };
    assert_eq!((verdict("external-dns"), verdict("zones")), (Verdict::Warn, Verdict::Pass));
}
