use crate::diagnostic::Rule;

pub static RULE: Rule = Rule {
    name: "moving-policy-url",
    summary: "Finds a controller's policy that Terraform fetches from a branch, and not from a release's tag.",
    why: "Each `apply` takes whatever the branch holds that day, which is written for the next release and not the \
          one that runs.",
    bad: r#"data "http" "policy" {
  url = "https://raw.githubusercontent.com/kubernetes-sigs/aws-load-balancer-controller/main/docs/install/iam_policy.json"
}

resource "aws_iam_policy" "controller" {
  policy = data.http.policy.response_body
}"#,
    good: r#"data "http" "policy" {
  url = "https://raw.githubusercontent.com/kubernetes-sigs/aws-load-balancer-controller/v2.13.0/docs/install/iam_policy.json"
}

resource "aws_iam_policy" "controller" {
  policy = data.http.policy.response_body
}"#,
    controller: "aws-load-balancer-controller@2.13.0",
    limits: "The policy is checked as that of the newest release that rolefit knows. Only the addresses of the Load \
             Balancer Controller's and the EBS and EFS CSI drivers' policies are known.",
};
