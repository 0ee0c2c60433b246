//! Fixes do no harm, over generated repositories whose clusters share a module or each have a copy of it.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::subsequence;
use rolefit_core::types::{CheckCall, CompileCall, DecideCall, Decision, Input, Report};
use rolefit_core::{Compiled, mend, read};

use crate::demo;
use crate::support::{for_all, run};

const STATEMENTS: [&str; 6] = [
    r#""Action": "ec2:DescribeImages", "Resource": "*""#,
    r#""Action": ["ec2:DescribeSubnets", "pricing:GetProducts"], "Resource": "*""#,
    r#""Action": "sqs:DeleteQueue", "Resource": "arn:aws:sqs:eu-west-1:111122223333:*""#,
    r#""Action": "sqs:SendMessage", "Resource": "arn:aws:sqs:eu-west-1:111122223333:${var.name}-jobs""#,
    r#""Action": "iam:GetRole", "Resource": "arn:aws:iam::111122223333:role/*""#,
    r#""Action": "iam:PassRole", "Resource": "arn:aws:iam::111122223333:role/${var.name}-old""#,
];
const CLUSTERS: [&str; 3] = ["east", "north", "west"];

/// With `is_policy_shared`, an application's role has the controller's policy too.
fn module(statements: &[&str], is_policy_shared: bool) -> String {
    let role = |name: &str| format!("resource \"aws_iam_role\" \"{name}\" {{\n  name = \"${{var.name}}-{name}\"\n}}\n");
    let attach = |name: &str| {
        format!(
            "resource \"aws_iam_role_policy_attachment\" \"{name}\" {{\n  role = aws_iam_role.{name}.name\n  policy_arn = aws_iam_policy.p.arn\n}}\n"
        )
    };
    let policy = format!(
        "resource \"aws_iam_policy\" \"p\" {{\n  name = var.name\n  policy = <<EOT\n{}EOT\n}}\n",
        demo::policy(statements)
    );
    let release = r#"variable "name" {}
resource "helm_release" "demo" {
  name = "demo"
  chart = "demo"
  version = "2.0.0"
  values = [yamlencode({
    demo = { cluster = var.name, queue = "${var.name}-jobs", role = "${var.name}-nodes" }
    serviceAccount = { annotations = { "eks.amazonaws.com/role-arn" = aws_iam_role.demo.arn } }
  })]
}
"#;
    [
        release.into(),
        role("demo"),
        role("app"),
        policy,
        attach("demo"),
        if is_policy_shared { attach("app") } else { String::new() },
    ]
    .concat()
}

fn repository(modules: &[String]) -> CheckCall {
    let mut inputs = Vec::new();
    for (index, name) in CLUSTERS.iter().enumerate() {
        let provider = "provider \"aws\" {\n  region = \"eu-west-1\"\n  allowed_account_ids = [\"111122223333\"]\n}\n";
        let call = format!("module \"m\" {{\n  source = \"../m{}\"\n  name = \"{name}\"\n}}\n", index % modules.len());
        inputs.push(Input::new(format!("{name}/main.tf"), format!("{provider}{call}")));
    }
    inputs.extend(modules.iter().enumerate().map(|(index, text)| Input::new(format!("m{index}/main.tf"), text)));
    for input in &mut inputs {
        input.discovered = true;
    }
    CheckCall { inputs, controller: None, ..demo::call("", &[]) }
}

/// The role, action and resource of each allowed request, among those that a workload or an intruder might send.
fn allowed(call: &CheckCall) -> BTreeSet<[String; 3]> {
    let mut allowed = BTreeSet::new();
    for inventory in read(call).into_iter().map(|scope| scope.inventory) {
        for role in &inventory.roles {
            let policies = rolefit_core::resolve::RolePolicies::declared(&inventory, &role.name().into());
            let identity = policies
                .documents()
                .iter()
                .map(|document| rolefit_syntax::to_json(&document.value).to_string())
                .collect();
            let compiled = Compiled::new(&CompileCall { identity, ..CompileCall::default() }).unwrap();
            for name in CLUSTERS.iter().chain(&["other"]) {
                let queue = format!("arn:aws:sqs:eu-west-1:111122223333:{name}-jobs");
                let nodes = format!("arn:aws:iam::111122223333:role/{name}-nodes");
                let tries = [
                    ("sqs:ReceiveMessage", &queue),
                    ("sqs:DeleteQueue", &queue),
                    ("iam:PassRole", &nodes),
                    ("ec2:DescribeImages", &"*".into()),
                ];
                for (action, resource) in tries {
                    let request =
                        DecideCall { action: action.into(), resource: resource.clone(), ..DecideCall::default() };
                    if compiled.decide(&request) == Decision::Allow {
                        allowed.insert([role.name().into(), request.action, request.resource]);
                    }
                }
            }
        }
    }
    allowed
}

fn sent(report: &Report) -> BTreeSet<[String; 3]> {
    let role =
        |id: &str| report.targets.iter().find(|target| target.id == id).and_then(|target| target.role.clone()).unwrap();
    report
        .requests
        .iter()
        .filter(|it| it.sent)
        .map(|it| [role(&it.target), it.action.clone(), it.resource.clone()])
        .collect()
}

#[test]
fn no_role_is_newly_allowed_what_its_own_workloads_do_not_send() {
    let one = (subsequence(&STATEMENTS[..], 1..5), any::<bool>())
        .prop_map(|(statements, is_shared)| module(&statements, is_shared));
    for_all(24, prop::collection::vec(one, 1..4), |modules| {
        let call = repository(&modules);
        let mended = mend(&call).unwrap();
        let fixed = CheckCall { inputs: mended.inputs, ..call.clone() };
        let gained = &allowed(&fixed) - &allowed(&call);
        prop_assert!(gained.is_subset(&sent(&run(&call))), "{gained:?} in {:#?}", fixed.inputs);
        prop_assert!(mended.remaining.iter().all(|it| it.requests.is_empty()), "{:#?}", mended.remaining);
        prop_assert!(gained.len() >= 2 * CLUSTERS.len());
        Ok(())
    });
}

#[test]
fn a_name_that_the_inputs_do_not_give_is_never_written_as_a_star() {
    let policy = demo::policy(&[r#""Action": "ec2:*", "Resource": "*""#]);
    let features = [("queue".to_owned(), true), ("nodes".to_owned(), true)].into();
    let call = CheckCall { features, ..demo::call("1.0.0", &[("p.json", &policy)]) };
    let mended = mend(&call).unwrap();
    assert_eq!(mended.inputs, call.inputs);
    let help = mended.remaining.iter().filter_map(|finding| finding.help.as_deref()).collect::<String>();
    assert!(help.contains("rolefit has no fix for this: fill in `<"), "{help}");
}

fn with_module(call: &str, chart: &str) -> Report {
    let release = format!(
        "resource \"helm_release\" \"it\" {{\n  {chart}\n  values = [yamlencode({{ serviceAccount = {{ annotations = {{ \"eks.amazonaws.com/role-arn\" = module.role.arn }} }} }})]\n}}\n"
    );
    let source =
        "source = \"terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts\"\n  version = \"6.2.3\"";
    let module = format!("module \"role\" {{\n  {source}\n  name = \"dns\"\n  use_name_prefix = false\n  {call}\n}}\n");
    crate::support::check("", &[("main.tf", &(module + &release))])
}

#[test]
fn a_modules_own_argument_comes_before_a_policy_beside_it() {
    let zones =
        "attach_external_dns_policy = false\n  external_dns_hosted_zone_arns = [\"arn:aws:route53:::hostedzone/Z1\"]";
    let report = with_module(zones, "chart = \"external-dns\"\n  version = \"1.16.1\"");
    let titles: Vec<_> =
        report.findings.iter().filter_map(|finding| Some(finding.fix.as_ref()?.title.as_str())).collect();
    assert_eq!(titles, ["Use `attach_external_dns_policy = true`"]);
}

#[test]
fn a_module_version_whose_policy_would_be_too_large_is_not_proposed() {
    let is_proposed = |cluster: &str| {
        let terraform = format!(
            r#"provider "aws" {{
  region = "ap-southeast-2"
}}
module "karpenter" {{
  source = "terraform-aws-modules/eks/aws//modules/karpenter"
  version = "21.0.0"
  cluster_name = "{cluster}"
  node_iam_role_name = "nodes"
}}
resource "helm_release" "karpenter" {{
  name = "karpenter"
  namespace = "kube-system"
  chart = "karpenter"
  version = "1.7.0"
  values = [yamlencode({{ settings = {{ clusterName = "{cluster}" }} }})]
}}
"#
        );
        let findings = crate::support::check("", &[("main.tf", &terraform)]).findings;
        let denial = findings.into_iter().find(|it| it.message.contains("iam:ListInstanceProfiles")).unwrap();
        denial.help.unwrap().contains("Use version")
    };
    assert_eq!(["p", "production-platform-workloads-sydney"].map(is_proposed), [true, false]);
}
