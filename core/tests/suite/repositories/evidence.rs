//! A declared or stated link may support an error, a pass and a fix. A guess supports none.

use rolefit_core::types::{Evidence, PolicyUse, StatedLink, Verdict};

use super::*;

fn policy(actions: &[&str]) -> String {
    crate::demo::policy(&[&format!(r#""Action": {actions:?}, "Resource": "*""#)])
}

fn assert_is_a_guess(report: &Report, action: &str) {
    let warnings = of(report, Severity::Warning);
    assert!(of(report, Severity::Error).is_empty() && denies(&warnings, action) && !has_fix(report), "{report:#?}");
    assert!(warnings.iter().all(|finding| finding.help.is_some()));
}

#[test]
fn an_exact_name_links_folders_whatever_they_are_called() {
    let iam = role("zones", &trusting_token("dns:external-dns"), &READS);
    let report = check(&[("iam/staging/main.tf", &iam), ("k8s/prod/dns.yaml", &external_dns("zones"))]);
    assert!(denies(&of(&report, Severity::Error), CHANGE) && has_fix(&report));
}

#[test]
fn a_role_is_checked_as_the_controller_that_it_trusts() {
    let report = |subject, actions: &[&str]| check(&[("main.tf", &role("zones", &trusting_token(subject), actions))]);
    let faulty = report("dns:external-dns", &READS);
    assert_eq!(faulty.targets[0].controller, "external-dns");
    assert!(denies(&faulty.findings.iter().filter(|it| it.severity != Severity::Info).collect::<Vec<_>>(), CHANGE));
    assert_is_a_guess(&report("dns:external-dns-private", &READS), CHANGE);
    assert_eq!(report("dns:external-dns-private", &ALL).verdict, Verdict::Partial);
    // Its actions never make an application a catalogued workload.
    assert!(report("shop:zone-sync", &READS).targets.is_empty());
}

#[test]
fn a_policy_that_nothing_links_is_a_guess_until_the_caller_gives_both_files() {
    let (pod, short, whole) = (external_dns("elsewhere"), policy(&READS), policy(&ALL));
    assert_is_a_guess(&check(&[("k8s/dns.yaml", &pod), ("iam/policy.json", &short)]), CHANGE);
    let report = check(&[("k8s/dns.yaml", &pod), ("iam/policy.json", &whole)]);
    assert_eq!(report.verdict, Verdict::Partial);
    assert_eq!(report.targets[0].chain.last().unwrap().evidence, Evidence::Guessed);

    let given = crate::support::check("", &[("k8s/dns.yaml", &pod), ("iam/policy.json", &short)]);
    assert!(denies(&of(&given, Severity::Error), CHANGE) && has_fix(&given));
}

#[test]
fn a_stated_link_settles_a_guess() {
    let iam = role("dns-writer", &trusting_service("pods.eks"), &READS);
    let mut call = walked(&[("main.tf", &iam), ("dns.yaml", &external_dns(""))]);
    assert_is_a_guess(&run(&call), CHANGE);
    call.links.push(StatedLink {
        role: "dns-writer".into(),
        controller: Some("external-dns".into()),
        ..StatedLink::default()
    });
    assert!(denies(&of(&run(&call), Severity::Error), CHANGE));
}

#[test]
fn several_candidates_are_each_judged_and_never_picked_by_order() {
    let roles = |first: &[&str], second: &[&str]| {
        let trust = trusting_token("dns:external-dns");
        let root = role("one", &trust, first) + &role("two", &trust, second);
        let pod = external_dns("").split("---\n").last().unwrap().to_owned();
        crate::support::check("", &[("main.tf", &root), ("dns.yaml", &pod)])
    };
    assert_is_a_guess(&roles(&ALL, &READS), CHANGE);
    assert_is_a_guess(&roles(&READS, &ALL), CHANGE);
    let both = roles(&READS, &READS);
    assert!(denies(&of(&both, Severity::Error), CHANGE) && !has_fix(&both));
}

#[test]
fn with_only_its_role_a_default_that_a_setting_could_change_is_a_guess() {
    let iam = role("certs", &trusting_token("cert-manager:cert-manager"), &["route53:GetChange", CHANGE]);
    let mut call = walked(&[("main.tf", &iam)]);
    assert_is_a_guess(&run(&call), "route53:ListHostedZonesByName");
    call.controller = Some("cert-manager".into());
    assert!(denies(&of(&run(&call), Severity::Error), "route53:ListHostedZonesByName"));
}

#[test]
fn a_role_that_only_assumes_another_need_not_allow_the_controllers_requests() {
    let report = check(&[("main.tf", &role("hub", &trusting_token("dns:external-dns"), &["sts:AssumeRole"]))]);
    assert_eq!(report.verdict, Verdict::Partial);
}

#[test]
fn a_managed_policy_of_aws_hides_only_the_actions_that_it_has() {
    let errors = |name: &str| {
        let attachment = format!(
            "resource \"aws_iam_role_policy_attachment\" \"it\" {{\n role = aws_iam_role.zones.name\n policy_arn = \"arn:aws:iam::{name}\"\n}}\n"
        );
        let iam = role("zones", &trusting_token("dns:external-dns"), &READS) + &attachment;
        of(&check(&[("main.tf", &iam), ("dns.yaml", &external_dns("zones"))]), Severity::Error).len()
    };
    assert_eq!((errors("aws:policy/AWSXrayWriteOnlyAccess"), errors("111122223333:policy/extra")), (1, 0));
}

#[test]
fn an_allow_list_is_not_hidden_by_another_levels_full_access() {
    let report = |scps: &[&[&str]]| {
        let mut call = crate::support::call("external-dns@0.16.1", &[("policy.json", &policy(&ALL))]);
        let scp = |(index, actions): (usize, &&[&str])| Input {
            used_as: Some(PolicyUse::Scp),
            ..Input::new(format!("{index}.json"), policy(actions))
        };
        call.inputs.extend(scps.iter().enumerate().map(scp));
        run(&call)
    };
    assert!(denies(&of(&report(&[&READS]), Severity::Error), CHANGE));
    assert!(denies(&of(&report(&[&["*"], &READS]), Severity::Warning), CHANGE));
    assert_eq!(report(&[&["*"], &ALL]).verdict, Verdict::Pass);
}

#[test]
fn an_associations_session_policy_narrows_the_role() {
    let report = |actions: &[&str]| {
        let narrowed = format!("  disable_session_tags = true\n  policy = {:?}\n}}\n", policy(actions));
        let binding =
            association("zones", "dns", "external-dns").trim_end().trim_end_matches('}').to_owned() + &narrowed;
        let iam = role("zones", &trusting_service("pods.eks"), &ALL) + &binding;
        check(&[("main.tf", &iam), ("dns.yaml", &external_dns(""))])
    };
    assert!(denies(&of(&report(&READS), Severity::Error), CHANGE));
    assert_eq!(report(&ALL).verdict, Verdict::Pass);
}

#[test]
fn a_store_is_charged_only_with_its_own_secrets() {
    let store = "apiVersion: external-secrets.io/v1\nkind: ClusterSecretStore\nmetadata: { name: aws }
spec: { provider: { aws: { service: SecretsManager, region: eu-west-1 } } }\n---\n";
    let secret = |store: &str| {
        format!(
            "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {{ name: {store}, namespace: shop }}
spec: {{ secretStoreRef: {{ name: {store}, kind: ClusterSecretStore }}, data: [{{ remoteRef: {{ key: of-{store} }} }}] }}\n---\n"
        )
    };
    let objects = store.to_owned() + &secret("aws") + &secret("vault");
    let report =
        crate::support::check("external-secrets@0.16.2", &[("k8s.yaml", &objects), ("policy.json", &policy(&["*"]))]);
    let asks_for = |key: &str| report.requests.iter().any(|request| request.resource.contains(key));
    assert!(asks_for("of-aws") && !asks_for("of-vault"));
}

#[test]
fn clusters_that_share_a_module_share_its_finding() {
    let module = role("zones", &trusting_token("dns:external-dns"), &READS)
        .replace("name = \"zones\"", "name = \"${var.name}-zones\"");
    let module = module + "variable \"name\" {}\n";
    let root = |name: &str| {
        cluster("").replace("shop", name)
            + &format!("module \"dns\" {{\n source = \"../dns\"\n name = \"{name}\"\n}}\n")
    };
    let mut call = walked(&[("dns/main.tf", &module), ("a/main.tf", &root("blue")), ("b/main.tf", &root("green"))]);
    call.controller = Some("external-dns@0.16.1".into());
    let report = run(&call);
    let [error] = of(&report, Severity::Error)[..] else { panic!("{report:#?}") };
    assert_eq!(error.targets, ["external-dns@0.16.1 in blue", "external-dns@0.16.1 in green"]);
}

#[test]
fn a_broken_file_matters_only_where_a_result_may_depend_on_it() {
    let iam = role("zones", &trusting_token("dns:external-dns"), &ALL);
    let verdict = |path| {
        check(&[("iam/main.tf", &iam), ("dns.yaml", &external_dns("zones")), (path, "resource \"a\" {")]).verdict
    };
    assert_eq!((verdict("iam/more.tf"), verdict("retired/main.tf")), (Verdict::Fail, Verdict::Pass));
}

#[test]
fn a_logged_denial_is_checked_against_the_role_that_it_names() {
    let log = |session: &str| {
        format!(
            "AccessDenied: User: arn:aws:sts::111122223333:assumed-role/{session} is not authorized to perform: {CHANGE}"
        )
    };
    let iam =
        role("zones", &trusting_token("dns:external-dns"), &ALL) + &role("nodes", &trusting_service("ec2"), &["ecr:*"]);
    let report = crate::support::check("", &[("main.tf", &iam), ("pod.log", &log("nodes/i-0123456789abcdef0"))]);
    let [error] = of(&report, Severity::Error)[..] else { panic!("{report:#?}") };
    assert!(error.message.contains("`nodes`") && !has_fix(&report));

    let report = crate::support::check("", &[("app.log", &log("orders/1"))]);
    assert!(report.findings.iter().all(|finding| !finding.message.contains("ExternalDNS")));
}

#[test]
fn naming_a_controller_does_not_give_it_the_clusters_role() {
    let terraform = r#"module "eks" {
  source = "terraform-aws-modules/eks/aws"
  version = "21.10.1"
  name = "shop"
  addons = { vpc-cni = {} }
  eks_managed_node_groups = { system = {} }
}
"#;
    let mut call = crate::support::call("vpc-cni@1.20.4", &[("main.tf", terraform)]);
    call.inputs.iter_mut().for_each(|input| input.discovered = true);
    let roles: Vec<_> = crate::support::run(&call).targets.into_iter().filter_map(|target| target.role).collect();
    assert_eq!(roles, ["system-eks-node-group-<suffix>"]);
}

#[test]
fn each_role_that_is_made_for_karpenters_nodes_is_checked() {
    let module = |name: &str| {
        format!(
            r#"module "{name}" {{
  source                        = "terraform-aws-modules/eks/aws//modules/karpenter"
  version                       = "21.1.0"
  cluster_name                  = "shop"
  create_iam_role               = false
  node_iam_role_name            = "{name}"
  node_iam_role_use_name_prefix = false
}}
"#
        )
    };
    let node_roles = |terraform: &str| -> Vec<_> {
        let targets = crate::support::check("karpenter@1.6.0", &[("main.tf", terraform)]).targets;
        targets.into_iter().filter(|target| target.id.contains("/node")).filter_map(|target| target.role).collect()
    };
    assert_eq!(node_roles(&module("batch")), ["batch"]);
    assert_eq!(node_roles(&(module("batch") + &module("web"))), ["batch", "web"]);
}
