use super::*;

#[test]
fn lists_of_every_shape_give_their_objects() {
    let pod = r#""metadata": {"name": "k"}, "spec": {"template": {"spec": {"containers": [{"image": "karpenter/controller:1.5.0"}]}}}"#;
    let whole = format!(r#"{{"apiVersion": "apps/v1", "kind": "Deployment", {pod}}}"#);
    for text in [
        format!(r#"{{"apiVersion": "v1", "kind": "List", "items": [{whole}]}}"#),
        format!(r#"{{"apiVersion": "apps/v1", "kind": "DeploymentList", "items": [{{{pod}}}]}}"#),
        format!("[{whole}]"),
        format!("---\n#  Source: karpenter/templates/empty.yaml\n---\n{whole}").replace("#  ", "#"),
    ] {
        assert_eq!(targets(&run(&given(&format!("\n# out\n{text}")))), ["karpenter@1.5.0"], "{text}");
    }
}

#[test]
fn values_follow_anchors_and_merge_keys() {
    let report = run(&given("\n# values.yaml\ncommon: &common\n  clusterName: blue\nsettings:\n  <<: *common\n"));
    assert_eq!(targets(&report), ["karpenter for blue"]);
    assert_eq!(place_of(&report, "clusterName"), "values.yaml:2");
}

#[test]
fn other_tools_files_are_not_values() {
    let report = check_folder("\n# .github/workflows/ci.yaml\njobs: {}\nsettings: { clusterName: blue }");
    assert!(report.targets.is_empty());
}

const POLICY: &str =
    r#"{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "ec2:DescribeImages", "Resource": "*"}]}"#;

#[test]
fn crossplane_attachments_follow_references_and_selectors() {
    let listing = |label: &str| {
        format!(
            "
# app.yaml
{DEPLOYMENT}
# iam.yaml
apiVersion: iam.aws.upbound.io/v1beta1
kind: Role
metadata: {{ name: controller, annotations: {{ crossplane.io/external-name: base }} }}
spec: {{ forProvider: {{}} }}
---
apiVersion: iam.aws.upbound.io/v1beta1
kind: Policy
metadata: {{ name: images, labels: {{ for: karpenter }} }}
spec: {{ forProvider: {{ policy: '{POLICY}' }} }}
---
apiVersion: iam.aws.upbound.io/v1beta1
kind: RolePolicyAttachment
metadata: {{ name: images }}
spec: {{ forProvider: {{ roleRef: {{ name: controller }}, policyArnSelector: {{ matchLabels: {{ for: {label} }} }} }} }}"
        )
    };
    let report = run(&given(&listing("karpenter")));
    assert!(allows(&report, "karpenter", "ec2:DescribeImages") && !allows(&report, "karpenter", "ec2:DescribeSubnets"));
    assert_eq!(
        gaps(&run(&given(&listing("other")))),
        ["a policy attachment whose selector fits no one object in the inputs"]
    );
}

#[test]
fn an_ack_role_has_its_inline_policies() {
    let role = format!(
        "apiVersion: iam.services.k8s.aws/v1alpha1\nkind: Role\nmetadata: {{ name: x }}\nspec:\n  name: base\n  inlinePolicies:\n    own: |\n      {POLICY}"
    );
    assert!(allows(
        &run(&given(&format!("\n# app.yaml\n{DEPLOYMENT}\n# role.yaml\n{role}"))),
        "karpenter",
        "ec2:DescribeImages"
    ));
}

#[test]
fn a_policy_in_an_unknown_kind_is_read_unless_it_is_a_resource_policy() {
    let allowed = |policy: &str| {
        let claim =
            format!("\n# claim.yaml\napiVersion: acme.example/v1\nkind: PodRole\nspec:\n  document: |\n    {policy}");
        let report = run(&CheckCall { controller: Some("karpenter@1.5.0".into()), ..given(&claim) });
        allows(&report, "karpenter", "ec2:DescribeImages")
    };
    assert!(allowed(POLICY));
    assert!(!allowed(&POLICY.replace(r#""Resource""#, r#""Principal": "*", "Resource""#)));
}

#[test]
fn terraform_may_hold_a_helm_release_object() {
    let text =
        format!("\n# main.tf\nresource \"kubectl_manifest\" \"k\" {{\n  yaml_body = <<Y\n{}\nY\n}}\n", release(""));
    assert_eq!(targets(&run(&given(&text))), ["karpenter@1.6.0"]);
}

#[test]
fn a_variable_may_come_from_a_config_map() {
    let queue = |variables: &str| {
        let deployment = DEPLOYMENT.replace("{ name: INTERRUPTION_QUEUE, value: events }]", variables);
        let data = "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: settings }\ndata: { INTERRUPTION_QUEUE: jobs, other: mail }";
        let report = run(&given(&format!("\n# app.yaml\n{deployment}\n---\n{data}")));
        report.targets[0].values["queueName"].value.clone()
    };
    let whole = |name: &str| format!("]\n          envFrom: [{{ configMapRef: {{ name: {name} }} }}]");
    assert_eq!(queue(&whole("settings")), "jobs");
    assert_eq!(queue(&format!("{{ name: INTERRUPTION_QUEUE, value: events }}{}", whole("settings"))), "events");
    assert_eq!(
        queue("{ name: INTERRUPTION_QUEUE, valueFrom: { configMapKeyRef: { name: settings, key: other } } }]"),
        "mail"
    );
    assert_ne!(queue(&whole("absent")), "jobs");
}

#[test]
fn the_region_is_read_from_the_environment() {
    let deployment = DEPLOYMENT.replace("env: [", "env: [{ name: AWS_REGION, value: eu-north-1 }, ");
    assert_eq!(run(&given(&format!("\n# app.yaml\n{deployment}"))).targets[0].values["region"].value, "eu-north-1");
}
