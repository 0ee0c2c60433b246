//! Which well-known module a `source` means, and at which version.

use std::sync::LazyLock;

use rolefit_model::catalog::Version;

use super::facts::Facts;

macro_rules! outlines {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../../data/modules/", $name, ".tf")))),*]
    };
}

pub const OUTLINES: &[(&str, &str)] = outlines![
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
    "queue",
    "interruptions",
    "key",
    "file-system",
    "secret",
    "endpoints",
    "cloudposse-label",
    "cloudposse-policy",
    "cloudposse-role",
    "cloudposse-release",
    "blueprints-4",
    "blueprints-4-addon",
    "blueprints-4-irsa"
];

/// The start of each tag's commit hash, and its version.
const COMMITS: &str = include_str!("../../../../data/modules/commits.txt");

const COMMUNITY: &str = "terraform-aws-modules";

/// The owner, the name in the registry, the folder under `modules/`, the outline and the facts. Newer versions come first.
const MODULES: &[(&str, &str, &str, &str, &str)] = &[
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
    (COMMUNITY, "kms", "", "key", ""),
    (COMMUNITY, "efs", "", "file-system", ""),
    (COMMUNITY, "secrets-manager", "", "secret", ""),
    (COMMUNITY, "vpc", "vpc-endpoints", "endpoints", ""),
    ("aws-ia", "eks-blueprints", "kubernetes-addons", "blueprints-4", "blueprints-4"),
    ("aws-ia", "eks-blueprints", "kubernetes-addons/helm-addon", "blueprints-4-addon", ""),
    ("aws-ia", "eks-blueprints", "irsa", "blueprints-4-irsa", ""),
    ("cloudposse", "label", "", "cloudposse-label", ""),
    ("cloudposse", "helm-release", "", "cloudposse-release", ""),
    ("cloudposse", "eks-iam-role", "", "cloudposse-role", ""),
    ("cloudposse", "iam-policy", "", "cloudposse-policy", ""),
];

/// Modules that make nothing that a pod or a node is given, and attach nothing to a role of the caller's.
const WITHOUT_GRANTS: [(&str, &str); 2] = [
    (
        COMMUNITY,
        "vpc security-group acm route53 alb elb ecr rds rds-aurora rds-proxy dynamodb-table elasticache key-pair \
         ssm-parameter sns cloudwatch cloudfront transit-gateway vpn-gateway",
    ),
    ("aws-ia", "vpc"),
];

pub fn grants_nothing(source: &str) -> bool {
    let is_listed = |(owner, name, _)| {
        WITHOUT_GRANTS.iter().any(|(known, names)| *known == owner && names.split_whitespace().any(|it| it == name))
    };
    parts(source).is_some_and(is_listed) || source.contains("/terraform-null-label")
}

#[derive(Clone, Copy)]
pub struct KnownModule {
    /// Its name in the registry.
    pub name: &'static str,
    pub outline: &'static str,
    /// Empty for a module that grants nothing of its own, and so is the same at every version.
    pub facts: &'static str,
    pub version: Version,
    pub may_be_newer: bool,
    /// The version that the call names exactly, if it does.
    pub pinned: Option<Version>,
    /// Its owner, where the source is another's and only its name and folder are this module's.
    pub forked_from: Option<&'static str>,
}

impl KnownModule {
    pub fn at(source: &str, version: &str) -> Option<Self> {
        let (owner, name, folder) = parts(source)?;
        let wanted = git_reference(source).unwrap_or(version);
        let wanted = tagged(wanted).unwrap_or(wanted);
        // Many people have a module called `eks` of their own. A folder of the same name as well is no coincidence.
        let is_meant = |row: &&(&str, &str, &str, _, _)| {
            (row.1, row.2) == (name, folder) && (row.0 == owner || !folder.is_empty())
        };
        MODULES.iter().filter(is_meant).find_map(|&(original, name, _, outline, facts)| {
            let forked_from = (original != owner).then_some(original);
            let is_branch = forked_from.is_some() && Version::parse(wanted).is_none();
            let wanted = if is_branch { "" } else { wanted };
            let resolved =
                if facts.is_empty() { Some((Version(0, 0, 0), false)) } else { Facts::of(facts).resolve(wanted) };
            resolved.map(|(version, may_be_newer)| Self {
                name,
                outline,
                facts,
                version,
                may_be_newer,
                pinned: Version::parse(wanted),
                forked_from,
            })
        })
    }
}

/// The version whose tag points at a commit.
fn tagged(hash: &str) -> Option<&'static str> {
    if hash.len() < 7 || !hash.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    static ALL: LazyLock<Vec<(&str, &str)>> =
        LazyLock::new(|| COMMITS.lines().filter_map(|line| line.split_once(' ')).collect());
    ALL.iter().find(|(start, _)| hash.starts_with(start) || start.starts_with(hash)).map(|(_, tag)| *tag)
}

pub fn git_reference(source: &str) -> Option<&str> {
    source.split_once("ref=")?.1.split('&').next()?.split("//").next()
}

/// The owner, the name and the folder under `modules/`, in the registry's spelling or a Git host's.
pub fn parts(source: &str) -> Option<(&str, &str, &str)> {
    // Terraform also takes the folder after the reference.
    let (path, query) = source.split_once('?').unwrap_or((source, ""));
    let path = path.rsplit("://").next()?;
    let (address, folder) = path.split_once("//").unwrap_or((path, query.split_once("//").map_or("", |(_, it)| it)));
    let (address, folder) = address.split_once("/modules/").unwrap_or((address, folder));
    let folder = folder.trim_start_matches("./").trim_start_matches("modules/").trim_matches(['/', '.']);
    let mut steps = address.rsplit([':', '/']).filter(|step| !step.is_empty());
    let last = steps.next()?.trim_end_matches(".git");
    let name = ["terraform-aws-", "terraform-null-"].iter().find_map(|start| last.strip_prefix(start));
    let name = name.or_else(|| steps.next().filter(|_| matches!(last, "aws" | "null")))?;
    Some((steps.next()?, name, folder))
}
