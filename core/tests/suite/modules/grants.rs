//! What a version of a module grants, and the fix that follows.

use insta::assert_snapshot;
use rolefit_core::types::Severity;

use crate::support::{alarms, call, check, run};

fn karpenter(version: &str, more: &str) -> String {
    format!(
        r#"module "karpenter" {{
  source       = "terraform-aws-modules/eks/aws//modules/karpenter"
  version      = "{version}"
  cluster_name = "shop"
  {more}
}}
"#
    )
}

fn found(controller: &str, source: &str) -> String {
    alarms(&check(controller, &[("main.tf", source)]))
}

/// The source after rolefit's own fixes, which must leave nothing to report.
fn mended(controller: &str, source: &str) -> String {
    let call = call(controller, &[("main.tf", source)]);
    let text = rolefit_core::apply_fixes(&call.inputs, &run(&call).findings).remove(0).text;
    assert_eq!(found(controller, &text), "", "{text}");
    text
}

#[test]
fn a_version_that_lacks_a_request_is_named_and_the_fix_raises_it() {
    assert_eq!(found("karpenter@1.6.0", &karpenter("21.1.5", "")), "");
    assert_snapshot!(found("karpenter@1.7.0", &karpenter("21.1.5", "")));
    assert_eq!(mended("karpenter@1.7.0", &karpenter("21.1.5", "")), karpenter("21.2.0", ""));
    assert_eq!(mended("karpenter@1.7.0", &karpenter("~> 21.1.0", "")), karpenter("~> 21.2.0", ""));
    assert_eq!(found("karpenter@1.7.0", &karpenter("~> 21.1", "")), "");
}

#[test]
fn an_open_version_is_no_newer_than_the_arguments_allow() {
    let unpinned = |more| karpenter("", more).replace("  version      = \"\"\n", "");
    let is_read_as = |source: &str, version| found("karpenter@0.27.0", source).contains(&format!("aws-eks {version}"));
    // Only 19 and earlier take it.
    let old = "irsa_name = \"karpenter\"";
    for source in [unpinned(old), karpenter(">= 19.0", old)] {
        assert!(is_read_as(&source, "19.21.0"), "{source}");
    }
    for source in [unpinned(""), karpenter(">= 19.0", ""), karpenter(">= 21.0", old), karpenter("21.2.0", old)] {
        assert!(is_read_as(&source, "21."), "{source}");
    }
}

#[test]
fn a_git_reference_is_raised_in_the_source() {
    let at = |tag| {
        format!(
            "module \"k\" {{\n  source = \"github.com/terraform-aws-modules/terraform-aws-eks//modules/karpenter?ref={tag}\"\n}}\n"
        )
    };
    assert_eq!(mended("karpenter@1.7.0", &at("v21.1.5")), at("v21.2.0"));
}

#[test]
fn a_switch_comes_before_a_new_version_and_a_new_major_version_is_no_fix() {
    assert!(mended("karpenter@1.0.0", &karpenter("20.24.0", "")).contains("enable_v1_permissions = true"));
    let report = check("karpenter@1.7.0", &[("main.tf", &karpenter("20.37.2", "enable_v1_permissions = true"))]);
    assert!(alarms(&report).contains("Use version 21.2.0"));
    assert!(report.findings.iter().flat_map(|finding| &finding.fix).all(|fix| !fix.title.contains("21.2.0")));
}

#[test]
fn statements_that_are_passed_to_the_module_count() {
    let extra = r#"iam_policy_statements = [{ actions = ["iam:ListInstanceProfiles"], resources = ["*"] }]"#;
    assert_eq!(found("karpenter@1.7.0", &karpenter("21.1.5", extra)), "");
}

#[test]
fn an_argument_that_scopes_a_grant_is_where_the_finding_points() {
    let source = r#"module "dns" {
  source                        = "terraform-aws-modules/eks-pod-identity/aws"
  version                       = "2.0.0"
  name                          = "dns"
  attach_external_dns_policy    = true
  external_dns_hosted_zone_arns = ["arn:aws:route53:::hostedzone/Z1"]
}"#;
    let for_zone = |zone: &str| {
        let mut call = call("external-dns@0.16.1", &[("main.tf", source)]);
        call.values.insert("hostedZone".into(), zone.into());
        alarms(&run(&call))
    };
    assert_eq!(for_zone("Z1"), "");
    assert_snapshot!(for_zone("Z2"));
}

#[test]
fn another_controllers_policy_is_never_the_fix() {
    let source = r#"module "ebs" {
  source                = "terraform-aws-modules/iam/aws//modules/iam-role-for-service-accounts-eks"
  version               = "5.60.0"
  attach_ebs_csi_policy = true
}"#;
    let found = found("aws-ebs-csi-driver@1.64.0", source);
    assert!(found.contains("ec2:DescribeInstanceTypes") && !found.contains("attach_"), "{found}");
}

#[test]
fn a_version_newer_than_any_known_turns_an_error_into_a_warning() {
    let severity = |version: &str| {
        let mut call = call("karpenter@1.7.0", &[("main.tf", &karpenter(version, ""))]);
        call.features.insert("firstSpotLaunch".into(), true);
        run(&call).findings[0].severity
    };
    assert_eq!([severity("21.2.0"), severity("21.999.0")], [Severity::Error, Severity::Warning]);
}

#[test]
fn a_version_newer_than_any_known_is_a_gap_even_where_nothing_is_denied() {
    let has_gap = |version: &str| {
        let report = run(&call("karpenter@1.7.0", &[("main.tf", &karpenter(version, ""))]));
        report.findings.iter().any(|it| it.rule == "unread-input" && it.message.contains(version))
    };
    assert_eq!([has_gap("21.2.0"), has_gap("21.999.0")], [false, true]);
}

fn fetching(reference: &str) -> String {
    format!(
        r#"data "http" "policy" {{
  url = "https://raw.githubusercontent.com/kubernetes-sigs/aws-load-balancer-controller/{reference}/docs/install/iam_policy.json"
}}
resource "aws_iam_policy" "controller" {{
  policy = data.http.policy.response_body
}}
"#
    )
}

#[test]
fn a_policy_fetched_at_a_tag_is_that_tags_and_a_branch_is_a_warning() {
    let controller = "aws-load-balancer-controller@2.13.0";
    assert_snapshot!(found(controller, &fetching("v2.11.0")));
    assert_eq!(found(controller, &fetching("v2.13.0")), "");
    assert!(found(controller, &fetching("refs/heads/main")).starts_with("Warning [moving-policy-url]"));
    assert_eq!(mended(controller, &fetching("v2.11.0")), fetching("v2.13.0"));
}

#[test]
fn a_constraint_past_the_newest_known_version_is_read_as_that_one() {
    assert_eq!(found("karpenter@1.7.0", &karpenter("~> 21.999.0", "")), "");
    assert_ne!(found("karpenter@1.7.0", &karpenter("~> 99.0", "")), "");
}

#[test]
fn a_new_policy_waits_for_the_module_that_makes_its_role_and_shares_its_count() {
    let source = r#"module "dns" {
  count     = 1
  source    = "terraform-aws-modules/iam/aws//modules/iam-assumable-role-with-oidc"
  version   = "5.60.0"
  create_role      = true
  role_name        = "dns"
  role_policy_arns = ["arn:aws:iam::aws:policy/AmazonRoute53ReadOnlyAccess"]
}
"#;
    let text = mended("external-dns@0.16.1", source).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("count = length(module.dns)") && text.contains("depends_on = [module.dns]"), "{text}");
}
