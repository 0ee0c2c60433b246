//! Which well-known module a `source` means, and at which version.

use super::facts::Facts;
use rolefit_model::catalog::Version;

macro_rules! outlines {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../../data/modules/", $name, ".tf")))),*]
    };
}

pub const OUTLINES: [(&str, &str); 12] = outlines![
    "role",
    "addons",
    "eks",
    "aws-auth",
    "karpenter",
    "iam-role",
    "iam-policy",
    "pod-identity",
    "addon",
    "blueprints",
    "bucket",
    "queue"
];

const COMMUNITY: &str = "terraform-aws-modules";

/// The owner, the name in the registry, the folder under `modules/`, the outline and the facts. Newer versions come first.
const MODULES: [(&str, &str, &str, &str, &str); 15] = [
    (COMMUNITY, "eks", "", "eks", "eks"),
    (COMMUNITY, "eks", "karpenter", "karpenter", "karpenter"),
    (COMMUNITY, "eks", "karpenter", "karpenter", "karpenter-19"),
    (COMMUNITY, "eks", "aws-auth", "aws-auth", "eks"),
    (COMMUNITY, "iam", "iam-role-for-service-accounts", "iam-role", "irsa"),
    (COMMUNITY, "iam", "iam-role", "iam-role", "irsa"),
    (COMMUNITY, "iam", "iam-role-for-service-accounts-eks", "iam-role", "irsa-5"),
    (COMMUNITY, "iam", "iam-assumable-role-with-oidc", "iam-role", ""),
    (COMMUNITY, "iam", "iam-assumable-role", "iam-role", ""),
    (COMMUNITY, "iam", "iam-policy", "iam-policy", ""),
    (COMMUNITY, "eks-pod-identity", "", "pod-identity", "pod-identity"),
    (COMMUNITY, "s3-bucket", "", "bucket", ""),
    (COMMUNITY, "sqs", "", "queue", ""),
    ("aws-ia", "eks-blueprints-addons", "", "blueprints", "blueprints"),
    ("aws-ia", "eks-blueprints-addon", "", "addon", ""),
];

/// Modules that make nothing that a pod or a node is given, and attach nothing to a role of the caller's.
const WITHOUT_GRANTS: [(&str, &str); 2] = [
    (
        COMMUNITY,
        "vpc security-group acm route53 alb elb ecr rds rds-aurora rds-proxy dynamodb-table efs elasticache key-pair kms \
         secrets-manager ssm-parameter sns cloudwatch cloudfront transit-gateway vpn-gateway",
    ),
    ("aws-ia", "vpc"),
];

pub fn grants_nothing(source: &str) -> bool {
    let is_listed = |(owner, name, _)| {
        WITHOUT_GRANTS.iter().any(|(known, names)| *known == owner && names.split_whitespace().any(|it| it == name))
    };
    parts(source).is_some_and(is_listed)
        || source.contains("cloudposse/label/null")
        || source.contains("/terraform-null-label")
}

#[derive(Clone, Copy)]
pub struct Known {
    /// Its name in the registry.
    pub name: &'static str,
    pub outline: &'static str,
    /// Empty for a module that grants nothing of its own, and so is the same at every version.
    pub facts: &'static str,
    pub version: Version,
    pub may_be_newer: bool,
}

impl Known {
    pub fn at(source: &str, version: &str) -> Option<Self> {
        let (owner, name, folder) = parts(source)?;
        let wanted = git_reference(source).unwrap_or(version);
        let mut candidates = MODULES.iter().filter(|row| (row.0, row.1, row.2) == (owner, name, folder));
        candidates.find_map(|&(_, name, _, outline, facts)| {
            let resolved =
                if facts.is_empty() { Some((Version(0, 0, 0), false)) } else { Facts::of(facts).resolve(wanted) };
            resolved.map(|(version, may_be_newer)| Self { name, outline, facts, version, may_be_newer })
        })
    }
}

pub fn git_reference(source: &str) -> Option<&str> {
    source.split_once("ref=")?.1.split('&').next()
}

/// The owner, the name and the folder under `modules/`, in the registry's spelling or GitHub's.
fn parts(source: &str) -> Option<(&str, &str, &str)> {
    let path = source.split('?').next()?;
    let hosts = ["github.com", "registry.terraform.io", "registry.opentofu.org"];
    let path = hosts.iter().find_map(|host| path.split_once(host)).map_or(path, |(_, path)| path);
    let mut steps = path.split([':', '/']).filter(|step| !matches!(*step, "" | "."));
    let (owner, repository) = (steps.next()?, steps.next()?.trim_end_matches(".git"));
    let name = repository.strip_prefix("terraform-aws-").or_else(|| (steps.next()? == "aws").then_some(repository))?;
    match (steps.next(), steps.next(), steps.next()) {
        (None, ..) => Some((owner, name, "")),
        (Some("modules"), Some(folder), None) => Some((owner, name, folder)),
        _ => None,
    }
}
