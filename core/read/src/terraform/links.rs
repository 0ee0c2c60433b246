//! What an attribute that is not known until `apply` can be taken to be.
//!
//! A plan says which resources an attribute refers to, and not what it does with them. So a reference is followed only
//! where the attribute's name leaves no doubt, as `role_arn` does, and never into a text that may be built around it.

use crate::eval::terraform::provider::POLICY_DOCUMENT;

/// The types of resource that an attribute may name, and the attribute of theirs that it then holds.
pub struct Link {
    pub kinds: &'static [&'static str],
    pub attribute: &'static str,
}

/// Resources whose ARN is used as it is, unlike a bucket's.
const WHOLE_ARNS: [&str; 5] =
    ["aws_iam_role", "aws_iam_instance_profile", "aws_iam_openid_connect_provider", "aws_sqs_queue", "aws_eks_cluster"];

/// `name` is an attribute, an annotation or the path of a Helm value.
pub fn link(name: &str) -> Option<Link> {
    let name = name.to_ascii_lowercase().replace(['_', '-'], "");
    let ends = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    let (kinds, attribute): (&[&str], _) = match () {
        () if ends(&["policy", "policydocuments"]) => (&[POLICY_DOCUMENT], "json"),
        () if ends(&["policyarn", "policyarns", "permissionsboundary"]) => (&["aws_iam_policy"], "arn"),
        () if ends(&["rolearn", "principalarn"]) => (&["aws_iam_role"], "arn"),
        () if ends(&["role", "roles", "rolename"]) => (&["aws_iam_role"], "name"),
        () if ends(&["clustername"]) => (&["aws_eks_cluster"], "name"),
        () if ends(&["queue", "queuename"]) => (&["aws_sqs_queue"], "name"),
        () if ends(&["queueurl"]) => (&["aws_sqs_queue"], "url"),
        () if ends(&["keyid", "keyarn"]) => (&["aws_kms_key", "aws_kms_alias"], "arn"),
        () if ends(&["secretarn"]) => (&["aws_secretsmanager_secret"], "arn"),
        () if ends(&["filesystemid"]) => (&["aws_efs_file_system"], "id"),
        () if name == "bucket" => (&["aws_s3_bucket"], "bucket"),
        () if name == "rule" => (&["aws_cloudwatch_event_rule"], "name"),
        () if name == "arn" => (&["aws_sqs_queue"], "arn"),
        () if ends(&["instanceprofile"]) => (&["aws_iam_instance_profile"], "name"),
        () if ends(&["resources", "identifiers"]) => (&WHOLE_ARNS, "arn"),
        () => return None,
    };
    Some(Link { kinds, attribute })
}
