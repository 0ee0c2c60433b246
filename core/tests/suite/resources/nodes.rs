//! What the node does for its pods: it lends its role, fetches theirs, and pulls their images.

use super::*;

const WORKER: &str = "AmazonEKSWorkerNodePolicy";
const PULLS: &str = "AmazonEC2ContainerRegistryReadOnly";

fn group(name: &str, hops: u8, policies: &[&str]) -> String {
    let arns: Vec<_> = policies.iter().map(|name| format!("arn:aws:iam::aws:policy/{name}")).collect();
    let own = format!(
        "cluster_name = \"demo\"; node_role_arn = aws_iam_role.{name}.arn; launch_template {{ id = aws_launch_template.{name}.id }}"
    );
    [
        resource("aws_iam_role", name, &format!("name = \"{name}\"; managed_policy_arns = {arns:?}")),
        resource(
            "aws_launch_template",
            name,
            &format!("metadata_options {{; http_tokens = \"required\"; http_put_response_hop_limit = {hops}; }}"),
        ),
        resource("aws_eks_node_group", name, &own),
    ]
    .concat()
}

#[test]
fn a_pod_on_the_node_s_role_must_reach_imds() {
    let with = |hops, values: &str| {
        let release = format!(
            r#"name = "dns"; chart = "external-dns"; version = "1.18.0"; namespace = "dns"; values = [yamlencode({values})]"#
        );
        let terraform = group("nodes", hops, &["AmazonRoute53FullAccess"]) + &resource("helm_release", "dns", &release);
        found("imds-hop-limit", &terraform, "").is_some()
    };
    assert_eq!([with(1, "{}"), with(2, "{}"), with(1, "{ hostNetwork = true }")], [true, false, false]);
}

#[test]
fn the_node_must_be_allowed_to_fetch_a_pod_s_credentials() {
    let pod = workload("external-dns@1.18.0", "external-dns", "{}", &["route53:*"]);
    let with = |groups: String| found("node-permission", &(groups + &pod), "");
    assert_eq!([with(group("a", 1, &[WORKER])), with(group("a", 1, &[PULLS]))], [None, ERROR]);
    assert_eq!(with(group("a", 1, &[WORKER]) + &group("b", 1, &[PULLS])), WARNING);
    assert_eq!(found("node-permission", &group("a", 1, &[PULLS]), ""), None);
}

#[test]
fn an_endpoint_s_policy_must_allow_the_pull() {
    let with = |action: &str| {
        let admits = policy(&[statement("Allow", "\"*\"", action, "")]);
        let endpoint =
            resource("aws_vpc_endpoint", "a", &format!("service_name = \"com.amazonaws.eu-west-1.ecr.dkr\"; {admits}"));
        found("resource-policy", &(group("a", 1, &[PULLS]) + &endpoint), "")
    };
    assert_eq!([with("ecr:*"), with("ecr:BatchGetImage")], [None, WARNING]);
}

#[test]
fn another_account_s_repository_must_admit_the_nodes() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: { name: a }
spec: { containers: [{ name: a, image: '444455556666.dkr.ecr.eu-west-1.amazonaws.com/web:1' }] }";
    let with = |principal: &str| {
        let provider =
            PROVIDER.replace("111122223333", "444455556666").replace("region", "alias = \"other\"\n  region");
        let admits = policy(&[statement("Allow", principal, "ecr:*", "")]);
        let parts = [
            provider,
            group("a", 1, &[PULLS]),
            resource("aws_ecr_repository", "a", "provider = aws.other; name = \"web\""),
            resource(
                "aws_ecr_repository_policy",
                "a",
                &format!("provider = aws.other; repository = aws_ecr_repository.a.name; {admits}"),
            ),
        ];
        found("resource-policy", &parts.concat(), pod)
    };
    assert_eq!([with(ROOT), with(&ROOT.replace("111122223333", "444455556666"))], [None, ERROR]);
}
