//! What an attribute that is not known until `apply` can be taken to be.
//!
//! A plan says which resources an attribute refers to, and not what it does with them. So a reference is followed only
//! where the attribute's name is unambiguous, as `role_arn` does, and never into a text that may be built around it.

use crate::eval::terraform::provider::POLICY_DOCUMENT;

/// The types of resource that an attribute may name, and the attribute of theirs that it then holds.
pub struct Link {
    pub kinds: &'static [&'static str],
    pub attribute: &'static str,
}

/// Resources whose ARN is used as it is, unlike a bucket's.
const WHOLE_ARNS: [&str; 5] =
    ["aws_iam_role", "aws_iam_instance_profile", "aws_iam_openid_connect_provider", "aws_sqs_queue", "aws_eks_cluster"];

/// How an attribute's name ends, in lower case and without separators. The first row that fits counts.
const BY_ENDING: [(&[&str], Link); 12] = [
    (&["policy", "policydocuments"], Link::to(&[POLICY_DOCUMENT], "json")),
    (&["policyarn", "policyarns", "permissionsboundary"], Link::to(&["aws_iam_policy"], "arn")),
    (&["rolearn", "principalarn"], Link::to(&["aws_iam_role"], "arn")),
    (&["role", "roles", "rolename"], Link::to(&["aws_iam_role"], "name")),
    (&["clustername"], Link::to(&["aws_eks_cluster"], "name")),
    (&["queue", "queuename"], Link::to(&["aws_sqs_queue"], "name")),
    (&["queueurl"], Link::to(&["aws_sqs_queue"], "url")),
    (&["keyid", "keyarn"], Link::to(&["aws_kms_key", "aws_kms_alias"], "arn")),
    (&["secretarn"], Link::to(&["aws_secretsmanager_secret"], "arn")),
    (&["filesystemid"], Link::to(&["aws_efs_file_system"], "id")),
    (&["instanceprofile"], Link::to(&["aws_iam_instance_profile"], "name")),
    (&["resources", "identifiers"], Link::to(&WHOLE_ARNS, "arn")),
];

impl Link {
    const fn to(kinds: &'static [&'static str], attribute: &'static str) -> Self {
        Self { kinds, attribute }
    }
}

/// `name` is an attribute, an annotation or the path of a Helm value.
pub fn link(name: &str) -> Option<Link> {
    let name = name.to_ascii_lowercase().replace(['_', '-'], "");
    match name.as_str() {
        "bucket" => Some(Link::to(&["aws_s3_bucket"], "bucket")),
        "rule" => Some(Link::to(&["aws_cloudwatch_event_rule"], "name")),
        "arn" => Some(Link::to(&["aws_sqs_queue"], "arn")),
        _ => {
            let row = BY_ENDING.into_iter().find(|(endings, _)| endings.iter().any(|ending| name.ends_with(ending)));
            row.map(|(_, link)| link)
        }
    }
}
