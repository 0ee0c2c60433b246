//! The rule `resource-policy`, which the files beside this one report under, and how it names a resource.

use rolefit_model::{Resource, kinds};
use rolefit_syntax::text::Span;

use crate::diagnostic::Rule;

pub static RULE: Rule = Rule {
    name: "resource-policy",
    summary: "Finds requests that the policy of a key, a bucket, a queue, a repository, a file system or an endpoint \
              refuses.",
    why: "The caller's own policy is half of a decision. A key admits only whom its policy names, and Auto Scaling, \
          EventBridge and a load balancer have no policy that you could change. The failure seldom says \
          AccessDenied: an instance or a volume just vanishes.",
    bad: r#"resource "aws_kms_key" "nodes" {}
resource "aws_launch_template" "nodes" {
  block_device_mappings {
    ebs { kms_key_id = aws_kms_key.nodes.arn }
  }
}
resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::111122223333:role/node"
  launch_template { id = aws_launch_template.nodes.id }
}
"#,
    good: r#"resource "aws_kms_key" "nodes" {}
resource "aws_iam_service_linked_role" "scaling" { aws_service_name = "autoscaling.amazonaws.com" }
resource "aws_kms_grant" "scaling" {
  key_id            = aws_kms_key.nodes.arn
  grantee_principal = aws_iam_service_linked_role.scaling.arn
  operations        = ["CreateGrant", "GenerateDataKeyWithoutPlaintext"]
}
resource "aws_launch_template" "nodes" {
  block_device_mappings {
    ebs { kms_key_id = aws_kms_key.nodes.arn }
  }
}
resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::111122223333:role/node"
  launch_template { id = aws_launch_template.nodes.id }
}
"#,
    controller: "",
    limits: "It needs the resource in the inputs. A key that is given no policy there has AWS's default, and a grant \
             that is made at run time cannot be seen.",
};

/// Such as "the queue `jobs`".
pub fn title(resource: &Resource) -> String {
    let noun = match resource.kind {
        kinds::KEY => "key",
        kinds::BUCKET => "bucket",
        kinds::QUEUE => "queue",
        kinds::SECRET => "secret",
        kinds::REPOSITORY => "repository",
        kinds::CACHE_RULE => "pull-through cache",
        kinds::FILE_SYSTEM => "file system",
        _ => "resource",
    };
    if resource.is_loose || resource.name().is_empty() {
        format!("the {noun}")
    } else {
        format!("the {noun} `{}`", resource.name())
    }
}

pub fn policy_place(resource: &Resource) -> Span {
    let of_policy =
        resource.policy.as_ref().map(|policy| policy.upstream.as_ref().map_or(policy.value.span, |it| it.span));
    of_policy.unwrap_or_default().or(resource.declaration.span)
}
