use rolefit_core::types::{ClusterPaths, PolicyUse};

use super::*;

/// A Terraform root whose role allows one action to Karpenter's service account.
fn root(folder: &str, role: &str, action: &str) -> String {
    format!(
        r#"
# {folder}/main.tf
provider "aws" {{}}
variable "action" {{ default = "{action}" }}
resource "aws_iam_role" "this" {{ name = "{role}" }}
resource "aws_iam_role_policy" "this" {{
  role   = aws_iam_role.this.name
  policy = jsonencode({{ Version = "2012-10-17", Statement = [{{ Effect = "Allow", Action = var.action, Resource = "*" }}] }})
}}
resource "aws_eks_pod_identity_association" "this" {{
  namespace       = "kube-system"
  service_account = "karpenter"
  role_arn        = aws_iam_role.this.arn
}}"#
    )
}

fn chart(folder: &str, role: Option<&str>) -> String {
    let values = role.map(|role| format!("values: {{ {} }}", service_account_values(role))).unwrap_or_default();
    format!("\n# {folder}/karpenter.yaml\n{}", release(&values))
}

const IMAGES: &str = "ec2:DescribeImages";
const SUBNETS: &str = "ec2:DescribeSubnets";

#[test]
fn a_role_name_joins_manifests_to_their_root() {
    let parts = [root("a", "one", IMAGES), root("b", "two", SUBNETS), chart("x", Some("two")), chart("y", Some("one"))];
    let report = check_folder(&parts.concat());
    assert_eq!(targets(&report), ["karpenter@1.6.0 as one in a", "karpenter@1.6.0 as two in b"]);
    assert!(allows(&report, "in a", IMAGES) && !allows(&report, "in a", SUBNETS));
}

#[test]
fn the_order_of_the_files_does_not_matter() {
    let parts = [root("a", "one", IMAGES), root("b", "two", SUBNETS), chart("x", Some("two")), chart("y", Some("one"))];
    let mut call = folder(&parts.concat());
    let expected = targets(&run(&call));
    for turn in 0..6 {
        call.inputs.swap(turn % 3, 3);
        assert_eq!(targets(&run(&call)), expected);
    }
}

#[test]
fn one_root_serves_every_cluster_that_names_its_role() {
    let report =
        check_folder(&[root("iam", "one", IMAGES), chart("blue", Some("one")), chart("green", Some("one"))].concat());
    assert!(allows(&report, "in blue", IMAGES) && allows(&report, "in green", IMAGES));
    assert_eq!(
        targets(&report),
        ["blue", "green"].map(|name| format!("karpenter@1.6.0 as one in {name}/karpenter.yaml"))
    );
}

#[test]
fn paths_tell_environments_apart() {
    let roots = [root("iam/staging", "one", IMAGES), root("iam/prod", "one", SUBNETS)].concat();
    let report = check_folder(&[roots, chart("k8s/stg", None), chart("k8s/production", None)].concat());
    assert_eq!(targets(&report), ["karpenter@1.6.0 as one in iam/prod", "karpenter@1.6.0 as one in iam/staging"]);
    assert!(allows(&report, "staging", IMAGES) && allows(&report, "prod", SUBNETS));
}

#[test]
fn two_roles_of_one_name_are_each_judged_until_the_caller_chooses() {
    let mut call = folder(&[root("a", "one", IMAGES), root("b", "one", SUBNETS), chart("x", Some("one"))].concat());
    let report = run(&call);
    assert!(allows(&report, "with a", IMAGES) && allows(&report, "with b", SUBNETS));
    let fails_on = |action| {
        let mut errors = report.findings.iter().filter(|it| it.severity == rolefit_core::types::Severity::Error);
        errors.any(|error| error.requests.first().is_some_and(|request| request.action == action))
    };
    assert!(fails_on("ssm:GetParameter") && !fails_on(IMAGES) && !fails_on(SUBNETS));

    call.clusters =
        vec![ClusterPaths { name: "blue".into(), paths: vec!["./b/".into(), "x".into()], var_files: vec![] }];
    let report = run(&call);
    assert!(allows(&report, "in blue", SUBNETS) && !allows(&report, "in blue", IMAGES) && gaps(&report).is_empty());

    call.clusters[0].paths = vec!["elsewhere".into()];
    assert!(gaps(&run(&call)).contains(&"the cluster `blue`, whose paths hold no root, stack or entry point"));
}

#[test]
fn each_cluster_gets_the_root_with_its_own_var_file() {
    let variables = format!("\n# iam/blue.tfvars\naction = \"{IMAGES}\"\n# iam/green.tfvars\naction = \"{SUBNETS}\"");
    let mut call = folder(&[root("iam", "one", "s3:GetObject"), variables, chart("k8s", Some("one"))].concat());
    let cluster = |name: &str| ClusterPaths {
        name: name.into(),
        paths: vec!["iam".into(), "k8s".into()],
        var_files: vec![format!("iam/{name}.tfvars")],
    };
    call.clusters = vec![cluster("blue"), cluster("green")];
    let report = run(&call);
    assert!(
        allows(&report, "in blue", IMAGES)
            && !allows(&report, "in blue", SUBNETS)
            && allows(&report, "in green", SUBNETS)
    );
}

#[test]
fn a_service_control_policy_binds_every_cluster() {
    let scp = format!(
        "\n# scp.json\n{{\"Statement\": {{\"Effect\": \"Deny\", \"Action\": \"{IMAGES}\", \"Resource\": \"*\"}}}}"
    );
    let mut call = folder(&[scp, root("dev", "one", "ec2:*"), root("prod", "one", "ec2:*")].concat());
    (call.inputs[0].used_as, call.inputs[0].discovered) = (Some(PolicyUse::Scp), false);
    let report = run(&call);
    for scope in ["in dev", "in prod"] {
        assert!(allows(&report, scope, SUBNETS) && !allows(&report, scope, IMAGES));
    }
}

#[test]
fn files_that_are_given_together_are_one_set_up() {
    let listing = [root("iam/dev", "one", IMAGES), chart("k8s/prod", None)].concat();
    assert_eq!(targets(&run(&given(&listing))), ["karpenter@1.6.0 as one"]);
    // In a walked folder, only the association's service account links the two.
    assert_eq!(
        targets(&check_folder(&listing.replace("\"karpenter\"", "\"other\""))),
        ["karpenter@1.6.0 in k8s/prod/karpenter.yaml"]
    );
}

#[test]
fn an_attachment_joins_the_stack_that_has_its_policy() {
    let stack = |name: &str, action: &str| {
        let document = format!("{{ Statement: [{{ Effect: Allow, Action: '{action}', Resource: '*' }}] }}");
        format!(
            "\n# stacks/{name}/t.yaml\nResources:\n  P:\n    Type: AWS::IAM::ManagedPolicy\n    Properties: {{ ManagedPolicyName: {name}, PolicyDocument: {document} }}"
        )
    };
    let cluster = |name: &str| {
        let association = format!(
            "namespace: kube-system, serviceAccountName: karpenter, permissionPolicyARNs: ['arn:aws:iam::111122223333:policy/{name}']"
        );
        format!(
            "\n# eks/{name}.yaml\nkind: ClusterConfig\nmetadata: {{ name: {name} }}\niam: {{ podIdentityAssociations: [{{ {association} }}] }}"
        )
    };
    let report =
        check_folder(&[stack("blue", IMAGES), stack("green", SUBNETS), cluster("blue"), cluster("green")].concat());
    assert!(allows(&report, "blue", IMAGES) && !allows(&report, "blue", SUBNETS) && allows(&report, "green", SUBNETS));
}

#[test]
fn a_role_name_with_a_variable_serves_the_clusters_that_fill_it_in() {
    let general = root("iam", "${var.stage}-karpenter", IMAGES) + "\nvariable \"stage\" {}";
    let charts =
        [chart("dev", Some("dev-karpenter")), chart("prod", Some("prod-karpenter")), chart("qa", Some("qa-scaler"))];
    let report = check_folder(&(general + &charts.concat()));
    assert!(allows(&report, "in dev", IMAGES) && allows(&report, "in prod", IMAGES));
    assert!(report.targets.iter().all(|target| target.status != rolefit_core::types::Status::Checked));
    assert!(
        report
            .findings
            .iter()
            .all(|finding| !finding.message.contains("dev-karpenter") || finding.rule.contains("permission"))
    );
}
