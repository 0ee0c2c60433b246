//! Set-ups of which a part is out of sight: in an unread module, a script, a caller or another repository.

use rolefit_core::types::Verdict;

use super::*;

fn warnings(files: &[(&str, &str)]) -> Vec<Finding> {
    let report = check(files);
    assert!(of(&report, Severity::Error).is_empty(), "{report:#?}");
    of(&report, Severity::Warning).into_iter().cloned().collect()
}

fn warns_of(files: &[(&str, &str)], action: &str) -> bool {
    denies(&warnings(files).iter().collect::<Vec<_>>(), action)
}

fn rules(files: &[(&str, &str)]) -> Vec<String> {
    let report = check(files);
    report.findings.into_iter().filter(|it| it.severity != Severity::Info).map(|it| it.rule).collect()
}

fn document(actions: &[&str]) -> String {
    format!(
        r#"{{ "Version": "2012-10-17", "Statement": [{{ "Effect": "Allow", "Action": {actions:?}, "Resource": "*" }}] }}"#
    )
}

fn chart(service_account: &str) -> String {
    format!(
        r#"resource "helm_release" "dns" {{
  name      = "external-dns"
  chart     = "external-dns"
  version   = "1.16.1"
  namespace = "dns"
  values    = [yamlencode({{ serviceAccount = {service_account} }})]
}}
"#
    )
}

#[test]
fn an_unread_module_is_guessed_to_attach_the_policies_that_it_is_given() {
    let root = |argument: &str, actions: &[&str]| {
        let document = document(actions);
        let argument = argument.replace("DOCUMENT", &document);
        format!(
            r#"resource "aws_iam_policy" "zones" {{
  name_prefix = "zones"
  policy      = jsonencode({document})
}}
module "role" {{
  source = "acme/irsa/aws"
  {argument}
}}
"#
        ) + &chart(r#"{ annotations = { "eks.amazonaws.com/role-arn" = module.role.arn } }"#)
    };
    for argument in ["policy_arns = [aws_iam_policy.zones.arn]", "policy = jsonencode(DOCUMENT)"] {
        assert!(warns_of(&[("main.tf", &root(argument, &READS))], CHANGE), "{argument}");
        assert!(!has_fix(&check(&[("main.tf", &root(argument, &READS))])));
        assert_eq!(check(&[("main.tf", &root(argument, &ALL))]).verdict, Verdict::Partial);
    }
}

#[test]
fn a_role_with_the_worker_node_policy_stands_in_for_unread_node_groups() {
    let root = |policy: &str, actions: &[&str]| {
        role("nodes", &trusting_service("ec2"), actions)
            + &chart("{}")
            + &format!(
                r#"resource "aws_iam_role_policy_attachment" "nodes" {{
  role       = aws_iam_role.nodes.name
  policy_arn = "arn:aws:iam::aws:policy/{policy}"
}}"#
            )
    };
    assert!(warns_of(&[("main.tf", &root("AmazonEKSWorkerNodePolicy", &["s3:GetObject"]))], CHANGE));
    assert!(warnings(&[("main.tf", &root("AmazonEKSWorkerNodePolicy", &ALL))]).is_empty());
    assert!(!warns_of(&[("main.tf", &root("AmazonSSMManagedInstanceCore", &["s3:GetObject"]))], CHANGE));
}

#[test]
fn a_pod_without_a_role_is_guessed_to_run_in_the_only_cluster() {
    let root = |name: &str| {
        cluster("").replace("shop", name).replace("  addons ", "  eks_managed_node_groups = { a = {} }\n  addons ")
    };
    let (one, other, pod) = (root("shop"), root("lab"), external_dns(""));
    assert!(warns_of(&[("infra/main.tf", &one), ("k8s/dns.yaml", &pod)], CHANGE));
    assert!(!warns_of(&[("a/main.tf", &one), ("b/main.tf", &other), ("k8s/dns.yaml", &pod)], CHANGE));
    assert!(!warns_of(&[("infra/main.tf", &one), ("k8s/dns.yaml", &external_dns("elsewhere"))], CHANGE));
}

#[test]
fn an_annotation_for_an_unseen_role_is_compared_with_the_role_that_trusts_the_pod() {
    let iam = role("zones", &trusting_token("dns:external-dns"), &ALL);
    assert_eq!(rules(&[("main.tf", &iam), ("dns.yaml", &external_dns("ExternalDnsRole"))]), ["unknown-name"]);
    assert!(rules(&[("main.tf", &iam), ("dns.yaml", &external_dns("zones"))]).is_empty());
}

#[test]
fn a_service_account_that_nothing_creates_is_reported_beside_an_unrelated_module() {
    let root = |create: &str, argument: &str| {
        let module = format!(
            "module \"admin\" {{\n  source = \"acme/admin/k8s\"\n  cluster = \"shop\"\n  user = \"{argument}\"\n}}\n"
        );
        let chart = chart(&format!(r#"{{ create = {create}, name = "zones" }}"#));
        cluster("") + &role("dns", &trusting_token("dns:zones"), &ALL) + &chart + &module
    };
    let message = |root: &str| {
        check(&[("main.tf", root)]).findings.into_iter().find(|it| it.rule == "role-not-bound").map(|it| it.message)
    };
    assert!(message(&root("false", "admin")).unwrap().contains("does not create"));
    assert_eq!(message(&root("false", "zones")), None);
    // Helm takes a string that is not empty for true.
    assert!(message(&root("\"false\"", "admin")).unwrap().contains("has no annotation"));
}

#[test]
fn a_policy_in_a_script_is_checked_for_the_chart_that_the_script_installs() {
    let script = |actions: &[&str]| {
        format!(
            "#!/bin/bash\nset_up()\n{{\n  cat > policy.json <<EOF\n{}\nEOF\n}}\n# helm install old karpenter\n\
             helm upgrade --install dns external-dns/external-dns --version 1.16.1 \\\n  --set serviceAccount.create=false\n",
            document(actions)
        )
    };
    let other = format!("cat > queue.json <<EOF\n{}\nEOF\n", document(&["sqs:SendMessage"]));
    assert!(warns_of(&[("bin/dns.sh", &script(&READS)), ("bin/queue.sh", &other)], CHANGE));
    let whole = check(&[("bin/dns.sh", &script(&ALL))]);
    assert_eq!((whole.verdict, whole.targets.len()), (Verdict::Partial, 1));
    assert!(
        check(&[("test/e2e.sh", "helm install dns external-dns/external-dns\necho AccessDenied error\n")])
            .targets
            .is_empty()
    );
    let named = crate::support::check("", &[("dns.sh", &script(&ALL))]);
    assert!(of(&named, Severity::Error).is_empty(), "{named:#?}");
}

#[test]
fn a_script_may_annotate_a_service_account() {
    let (iam, pod) = (role("cache", &trusting_token("shop:cache"), &READS), workload("shop", "cache", "cache:1", ""));
    let with = |command: &str| {
        let script = format!("kubectl annotate {command} \\\n  eks.amazonaws.com/role-arn=\"$ROLE\" --overwrite\n");
        rules(&[("iam/main.tf", &iam), ("k8s/cache.yaml", &pod), ("deploy.sh", &script)])
    };
    for command in ["sa cache -n \"$NAMESPACE\"", "-n shop serviceaccount/cache"] {
        assert!(with(command).is_empty(), "{command}");
    }
    assert_eq!(with("sa web -n shop"), ["role-not-bound"]);

    let provisioner = r#"resource "null_resource" "account" {
  provisioner "local-exec" { command = "kubectl annotate sa zones eks.amazonaws.com/role-arn=${aws_iam_role.dns.arn}" }
}
"#;
    let root = cluster("")
        + &role("dns", &trusting_token("dns:zones"), &ALL)
        + &chart(r#"{ create = false, name = "zones" }"#);
    assert_eq!(rules(&[("main.tf", &root)]), ["role-not-bound"]);
    assert!(rules(&[("main.tf", &(root + provisioner))]).is_empty());
}

#[test]
fn a_sample_of_a_modules_variables_does_not_make_it_a_root() {
    let role = role("zones", &trusting_token("dns:external-dns"), &READS)
        .replace("\" {\n", "\" {\n  count = var.dns ? 1 : 0\n");
    let module =
        role.replace("zones.name", "zones[0].name") + "variable \"dns\" { default = false }\nvariable \"team\" {}\n";
    assert!(warns_of(&[("main.tf", &module), ("sample.tfvars", "team = \"\"")], CHANGE));
    assert!(!warns_of(&[("main.tf", &module), ("terraform.tfvars", "team = \"shop\"")], CHANGE));
}

#[test]
fn a_policy_that_tests_a_controllers_own_tag_looks_like_that_controllers() {
    let root = |name: &str, tag: &str| {
        let actions = ["elasticfilesystem:CreateAccessPoint", "elasticfilesystem:DescribeAccessPoints"];
        let test = format!(r#"Resource = "*", Condition = {{ StringLike = {{ "aws:RequestTag/{tag}" = "true" }} }}"#);
        role("files", &trusting_token(&format!("storage:{name}")), &actions).replace(r#"Resource = "*""#, &test)
    };
    for name in ["${var.name}", "shares"] {
        assert!(warns_of(&[("main.tf", &root(name, "efs.csi.aws.com/cluster"))], "elasticfilesystem:TagResource"));
        assert!(check(&[("main.tf", &root(name, "team"))]).targets.is_empty());
    }
}

#[test]
fn a_composition_without_a_claim_may_make_its_kinds() {
    let provider = "apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata: { name: provider-aws-sqs }
spec: { package: 'xpkg.upbound.io/upbound/provider-aws-sqs:v1.21.0' }
---
apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
metadata: { name: default }
spec: { credentials: { source: IRSA } }
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata: { name: default }
spec: { serviceAccountTemplate: { metadata: { annotations: { eks.amazonaws.com/role-arn: 'arn:aws:iam::111122223333:role/queues' } } } }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: { name: queue }
spec:
  compositeTypeRef: { apiVersion: example.org/v1, kind: XQueue }
  pipeline:
    - input:
";
    let patched = "        resources:
          - base: { apiVersion: sqs.aws.upbound.io/v1beta1, kind: Queue }
            patches: [{ fromFieldPath: spec.account, toFieldPath: spec.providerConfigRef.name }]";
    let templated = "        inline:
          template: |
            {{ if .observed.composite.resource.spec.queue }}
            apiVersion: sqs.aws.upbound.io/v1beta1
            kind: Queue
            {{ end }}";
    let iam = |actions: &[&str]| {
        role("queues", &trusting_token("crossplane-system:*").replace("StringEquals", "StringLike"), actions)
    };
    for input in [patched, templated] {
        let platform = format!("{provider}{input}");
        let short = warnings(&[("iam/main.tf", &iam(&["sqs:Get*", "sqs:List*"])), ("k8s/all.yaml", &platform)]);
        assert!(denies(&short.iter().collect::<Vec<_>>(), "sqs:CreateQueue"), "{input}");
        assert!(short.iter().all(|it| it.fix.is_none() && it.message.contains("Composition")), "{short:#?}");
        assert!(warnings(&[("iam/main.tf", &iam(&["sqs:*"])), ("k8s/all.yaml", &platform)]).is_empty());
    }
}

#[test]
fn a_composed_subject_points_at_the_claims_wrong_part() {
    let trust = format!(
        r#"{{"Statement":[{{"Effect":"Allow","Action":"sts:AssumeRoleWithWebIdentity","Principal":{{"Federated":"arn:aws:iam::111122223333:oidc-provider/{ISSUER}"}},"Condition":{{"StringEquals":{{"{ISSUER}:sub":"system:serviceaccount:%s:web"}}}}}}]}}"#
    );
    let composition = format!(
        "apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {{ name: identity }}
spec:
  compositeTypeRef: {{ apiVersion: example.org/v1, kind: Identity }}
  resources:
    - base: {{ apiVersion: iam.aws.upbound.io/v1beta1, kind: Role, metadata: {{ name: web }} }}
      patches:
        - fromFieldPath: spec.namespace
          toFieldPath: spec.forProvider.assumeRolePolicy
          transforms: [{{ type: string, string: {{ fmt: '{trust}' }} }}]
"
    );
    let claim = "apiVersion: example.org/v1\nkind: Identity\nmetadata: { name: web }\nspec: { namespace: dev }\n";
    let report = check(&[
        ("kustomization.yaml", "resources: [composition.yaml, claim.yaml, web.yaml]"),
        ("composition.yaml", &composition),
        ("claim.yaml", claim),
        ("web.yaml", &workload("shop", "web", "web:1", "web")),
    ]);
    assert!(of(&report, Severity::Error)[0].locations.iter().any(|place| place.input == "claim.yaml"));
}

#[test]
fn a_cluster_with_an_issuer_of_its_own_may_read_another_annotation() {
    let pod = workload("shop", "web", "web:1", "web").replace("eks.amazonaws.com/role-arn", "iam.amazonaws.com/role");
    let iam = role("web", &trusting_token("shop:web"), &READS);
    assert_eq!(rules(&[("main.tf", &iam), ("web.yaml", &pod)]), ["misplaced-annotation"]);
    let own = iam.replace(ISSUER, "kube.example.org");
    assert!(rules(&[("main.tf", &own), ("web.yaml", &pod)]).is_empty());
    assert!(rules(&[("main.tf", &own), ("web.yaml", &workload("shop", "web", "web:1", ""))]).is_empty());
}

#[test]
fn terragrunt_finds_a_relative_path_in_the_module_that_it_deploys() {
    let module = bare_role("zones", "zones", &trusting_token("dns:external-dns"))
        + "resource \"aws_iam_role_policy\" \"zones\" {\n  role = aws_iam_role.zones.name\n  policy = file(\"./iam/zones.tpl\")\n}\n"
        + &chart(r#"{ annotations = { "eks.amazonaws.com/role-arn" = aws_iam_role.zones.arn } }"#);
    let unit = "terraform {\n  source = \"../../modules//dns\"\n}\n";
    let (short, whole) = (document(&READS), document(&ALL));
    let mut files = vec![
        ("live/dns/terragrunt.hcl", unit),
        ("modules/dns/main.tf", &module),
        ("modules/dns/iam/zones.tpl", &short),
    ];
    assert!(denies(&of(&check(&files), Severity::Error), CHANGE));
    files.push(("live/dns/iam/zones.tpl", &whole));
    assert_eq!(check(&files).verdict, Verdict::Pass);
}

#[test]
fn a_database_cluster_hands_its_inherited_annotations_to_its_service_account() {
    let iam = role("backups", &trusting_token("shop:db"), &["s3:*"]);
    let database = |key: &str| {
        format!(
            "apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {{ name: db, namespace: shop }}
spec:
  {key}: {{ annotations: {{ eks.amazonaws.com/role-arn: 'arn:aws:iam::111122223333:role/backups' }} }}
  backup: {{ barmanObjectStore: {{ destinationPath: 's3://backups', s3Credentials: {{ inheritFromIAMRole: true }} }} }}
"
        )
    };
    assert!(rules(&[("main.tf", &iam), ("db.yaml", &database("inheritedMetadata"))]).is_empty());
    assert!(!rules(&[("main.tf", &iam), ("db.yaml", &database("monitoring"))]).is_empty());
}

#[test]
fn a_templated_stack_is_read_with_every_branch_on_a_guess() {
    let stack = |actions: &[&str]| {
        format!(
            r#"Resources:
{{{{- if .Values.dns }}}}
  Zones:
    Type: AWS::IAM::Role
    Properties:
      RoleName: {{{{ .Cluster.Name }}}}-zones
      Description: {{{{ if .Values.public }}}}"public"{{{{ else }}}}"private"{{{{ end }}}}
      AssumeRolePolicyDocument:
        Statement:
          - Effect: Allow
            Action: sts:AssumeRoleWithWebIdentity
            Principal: {{ Federated: "arn:aws:iam::111122223333:oidc-provider/{{{{ .Issuer }}}}" }}
            Condition: {{ StringEquals: {{ "{{{{ .Issuer }}}}:sub": "system:serviceaccount:dns:external-dns" }} }}
      Policies: [{{ PolicyName: zones, PolicyDocument: {} }}]
{{{{- end }}}}
"#,
            document(actions)
        )
    };
    assert!(warns_of(&[("stack.yaml", &stack(&READS))], CHANGE));
    let whole = check(&[("stack.yaml", &stack(&ALL))]);
    assert_eq!(
        (whole.verdict, whole.targets[0].role.as_deref()),
        (Verdict::Partial, Some("{{ .Cluster.Name }}-zones"))
    );
}

#[test]
fn the_values_of_a_release_that_is_switched_off_install_nothing() {
    let targets = |count: u8| {
        let root = format!(
            "resource \"helm_release\" \"nodes\" {{\n  count = {count}\n  chart = \"karpenter\"\n  values = [file(\"${{path.module}}/values/nodes.yaml\")]\n}}\n"
        );
        let values = "settings: { clusterName: shop, interruptionQueue: shop }\n";
        check(&[("main.tf", &root), ("values/nodes.yaml", values)])
            .targets
            .iter()
            .any(|it| it.controller == "karpenter")
    };
    assert_eq!([0, 1].map(targets), [false, true]);
}

#[test]
fn a_daemon_set_on_its_nodes_role_is_not_given_a_policy_for_its_actions() {
    const ATTACH: &str = "ec2:AttachNetworkInterface";
    let policy = document(&["ec2:Describe*", "ec2:CreateNetworkInterface", "ec2:CreateVpc"]);
    let root = |addon: &str| cluster(&format!("vpc-cni = {{ {addon} }}"));
    assert!(!warns_of(&[("main.tf", &root("")), ("policy.json", &policy)], ATTACH));
    // Here the pod has a role, and the inputs lack that role's policy.
    let with_role = root(r#"service_account_role_arn = "arn:aws:iam::111122223333:role/cni""#);
    assert!(warns_of(&[("main.tf", &with_role), ("policy.json", &policy)], ATTACH));
}

#[test]
fn a_role_goes_with_the_overlay_that_annotates_its_service_account() {
    let iam = |name: &str| role(name, &trusting_token("shop:carts"), &["dynamodb:GetItem"]);
    let pod = |role: &str| workload("shop", "carts", "shop/carts:1", role);
    let (irsa, other, plain, annotated) = (iam("irsa"), iam("other"), pod(""), pod("${CARTS_ROLE}"));
    let mut files = vec![
        ("security/irsa/main.tf", irsa.as_str()),
        ("storage/tables/main.tf", &other),
        ("security/network/carts.yaml", &plain),
    ];
    assert_eq!(rules(&files), ["role-not-bound"]);
    files.extend([("security/irsa/app/carts.yaml", annotated.as_str()), ("storage/tables/app/carts.yaml", &annotated)]);
    assert!(!rules(&files).contains(&"role-not-bound".into()));
}

/// A root whose association is for the cluster that an unread module makes.
fn with_unread_cluster(name: &str) -> String {
    let binding = association(name, "dns", name).replace("\"shop\"", "module.eks.cluster_name");
    role(name, &trusting_service("pods.eks"), &ALL) + &binding + "module \"eks\" {\n  source = \"acme/eks/aws\"\n}\n"
}

#[test]
fn roots_whose_unread_modules_each_make_a_cluster_are_not_guessed_to_share_one() {
    let roots_of_pod = |other_root: &str| {
        let own = with_unread_cluster("apps") + &chart("{}");
        let report = check(&[("a/main.tf", &own), ("b/main.tf", other_root)]);
        report.targets.into_iter().map(|target| target.roots.len()).max()
    };
    let with_cluster =
        with_unread_cluster("external-dns").replace("namespace       = \"dns\"", "namespace = \"system\"");
    assert_eq!(roots_of_pod(&with_cluster), Some(1));
    assert_eq!(roots_of_pod(&with_cluster.replace("module.eks.cluster_name", "var.cluster")), Some(2));
}

#[test]
fn the_agent_is_not_missed_in_a_cluster_that_an_unread_module_makes() {
    let misses_agent = |root: &str| {
        let root = root.to_owned() + &cluster("");
        rules(&[("main.tf", &root)]).contains(&"pod-identity-support".into())
    };
    let root = with_unread_cluster("apps").replace("module.eks", "module.other").replace("\"eks\"", "\"other\"");
    assert!(!misses_agent(&root));
    assert!(misses_agent(&root.replace("module.other.cluster_name", "\"shop\"")));
}
