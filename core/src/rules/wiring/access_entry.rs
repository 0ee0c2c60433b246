use rolefit_iam::Arn;
use rolefit_model::{AccessEntry, Change, Cluster, Inventory, role_name};
use rolefit_syntax::made::list;
use rolefit_syntax::{Entry, Syntax, Value};

use super::{Wiring, places};
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::is_same_role;
use crate::rules::spelling::correct;

pub static RULE: Rule = Rule {
    name: "access-entry",
    summary: "Finds access entries that EKS refuses, and mappings in `aws-auth` that the cluster ignores.",
    why: "What worked in `aws-auth`, such as the group `system:masters`, does not carry over to an access entry, and \
          each authentication mode reads only its own kind of mapping.",
    bad: r#"resource "aws_eks_access_entry" "admin" {
  cluster_name      = "demo"
  principal_arn     = "arn:aws:iam::111122223333:role/admin"
  kubernetes_groups = ["system:masters"]
}
"#,
    good: r#"resource "aws_eks_access_entry" "admin" {
  cluster_name      = "demo"
  principal_arn     = "arn:aws:iam::111122223333:role/admin"
  kubernetes_groups = ["admins"]
}
"#,
    controller: "",
    limits: "The authentication mode counts only where the inputs hold one cluster and state its mode.",
};

const TYPES: [&str; 7] =
    ["STANDARD", "EC2", "EC2_LINUX", "EC2_WINDOWS", "FARGATE_LINUX", "HYBRID_LINUX", "HYPERPOD_LINUX"];

pub fn kind_of(entry: &AccessEntry) -> &str {
    entry.kind.as_ref().map(Value::str).filter(|kind| !kind.is_empty()).unwrap_or("STANDARD")
}

/// False for an entry that EKS makes by itself, or that was read back from it.
fn is_declared(entry: &AccessEntry) -> bool {
    !entry.declaration.entries().is_empty() && entry.declaration.get("accessEntryArn").is_none()
}

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let inventory = wiring.inventory;
    let declared = || inventory.access_entries.iter().filter(|entry| is_declared(entry));
    for entry in declared() {
        diagnostics.extend(unknown_type(entry).or_else(|| system_group(entry)).or_else(|| node_groups(entry)));
    }
    for policy in declared().flat_map(|entry| entry.policies.iter().flatten()) {
        diagnostics.extend(iam_policy(&policy.arn));
    }
    for mappings in places::aws_auth(inventory) {
        diagnostics.extend(mappings.items().iter().filter_map(misnamed_key));
    }
    let [cluster] = &inventory.clusters[..] else { return };
    diagnostics.extend(declared().filter_map(|entry| made_by_eks(entry, cluster)));
    let Some(mode) = &cluster.authentication_mode else { return };
    match mode.str() {
        "CONFIG_MAP" if cluster.auto_mode.is_none() => {
            diagnostics.extend(declared().next().map(|entry| refused_in_mode(entry, mode)));
        }
        "API" => {
            diagnostics.extend(places::aws_auth(inventory).filter_map(|it| ignored_mapping(&it, mode, inventory)));
        }
        _ => {}
    }
}

fn refused_in_mode(entry: &AccessEntry, mode: &Value) -> Diagnostic {
    let diagnostic = RULE
        .failure("The cluster's authentication mode is `CONFIG_MAP`, in which EKS refuses access entries.")
        .at_value(mode, "")
        .at(entry.principal_arn.span, "an access entry");
    with_entries(diagnostic, mode)
}

/// Reports the first role that `aws-auth` maps and that has no access entry.
fn ignored_mapping(mappings: &Value, mode: &Value, inventory: &Inventory) -> Option<Diagnostic> {
    let has_entry = |role: &Value| {
        inventory.access_entries.iter().any(|entry| is_same_role(entry.principal_arn.as_str(), role.as_str()))
    };
    let role = mappings.items().iter().filter_map(places::mapped_role).find(|role| !has_entry(role))?;
    let message = format!(
        "The cluster's authentication mode is `API`, so it ignores `aws-auth`, which maps `{}`.",
        role_name(role.str())
    );
    Some(RULE.risk(message).at(role.span, "").at(mode.span, "the mode").help("Give the role an access entry."))
}

/// Adds the help and the fix that turn access entries on.
pub fn with_entries(diagnostic: Diagnostic, mode: &Value) -> Diagnostic {
    let diagnostic = diagnostic.help("Use `API_AND_CONFIG_MAP`, which reads both. The change cannot be undone.");
    diagnostic.fix("Use the mode `API_AND_CONFIG_MAP`", vec![Change::replace(mode, "API_AND_CONFIG_MAP")])
}

fn misnamed_key(mapping: &Value) -> Option<Diagnostic> {
    let is_meant =
        |key: &str| ["rolearn", "role", "arn", "userarn"].contains(&&*key.to_ascii_lowercase().replace(['_', '-'], ""));
    let mut entries = mapping.entries().iter().filter(|_| places::mapped_role(mapping).is_none());
    let Entry { key, value } = entries.find(|entry| is_meant(&entry.key) && entry.value.str().contains(":role/"))?;
    let message = format!(
        "`mapRoles` takes a role under `rolearn`, not `{key}`, so `aws-auth` does not map `{}` and the cluster \
         refuses it.",
        role_name(value.str())
    );
    let change = Change::RenameKey { map: mapping.clone(), key: key.clone(), to: "rolearn".into() };
    let diagnostic = RULE.failure(message).at(key.span().unwrap_or(value.span), "").help("Write `rolearn`.");
    Some(diagnostic.fix("Write `rolearn`", vec![change]))
}

fn unknown_type(entry: &AccessEntry) -> Option<Diagnostic> {
    let kind = entry.kind.as_ref()?;
    let written = kind_of(entry);
    let meant = TYPES.into_iter().find(|it| *it != written && it.eq_ignore_ascii_case(&written.replace('-', "_")))?;
    let diagnostic =
        RULE.failure(format!("`{written}` is not a type of access entry, so EKS refuses it.")).at_value(kind, "");
    Some(correct(diagnostic, kind, meant))
}

fn iam_policy(policy: &Value) -> Option<Diagnostic> {
    let arn = Arn::parse(policy.str()).filter(|arn| arn.service == "iam")?;
    let name = role_name(arn.resource);
    let message =
        format!("`{}` is an IAM policy's ARN, but an access entry takes only EKS's access policies.", policy.str());
    let diagnostic = RULE.failure(message).at_value(policy, "");
    let is_access_policy =
        name.starts_with("AmazonEKS") && ["AutoNode", "Admin", "Edit", "View"].iter().any(|it| name.contains(it));
    if !is_access_policy {
        return Some(diagnostic.help("Name an access policy: `aws eks list-access-policies` lists them."));
    }
    let right = format!("arn:{}:eks::aws:cluster-access-policy/{name}", arn.partition);
    Some(correct(diagnostic, policy, &right))
}

fn system_group(entry: &AccessEntry) -> Option<Diagnostic> {
    let groups = entry.groups.as_ref()?;
    let group = groups.items().iter().find(|group| group.str().starts_with("system:"))?;
    let is_for_nodes = matches!(group.str(), "system:nodes" | "system:bootstrappers");
    // A plan or a state shows the groups that EKS gave an entry for nodes.
    if kind_of(entry) != "STANDARD" && is_for_nodes && group.syntax == Syntax::Json {
        return None;
    }
    let message = format!(
        "The access entry of `{}` has the group `{}`. EKS refuses groups that start with `system:`.",
        role_name(entry.principal_arn.str()),
        group.str()
    );
    let help = if is_for_nodes {
        "Leave the groups out, and give the entry the type `EC2_LINUX`: EKS then adds them."
    } else {
        "Leave the group out, and associate an access policy such as `AmazonEKSClusterAdminPolicy`."
    };
    let diagnostic = RULE.failure(message).at_value(group, "").help(help);
    let rest = groups.items().iter().filter(|group| !group.str().starts_with("system:")).cloned().collect();
    let changes = vec![Change::Replace { value: groups.clone(), with: list(rest) }];
    Some(diagnostic.fix("Leave out the groups that start with `system:`", changes))
}

fn node_groups(entry: &AccessEntry) -> Option<Diagnostic> {
    let kind = kind_of(entry);
    let groups = entry.groups.as_ref()?;
    let is_own = |group: &Value| !group.is_unknown() && !group.str().starts_with("system:");
    let is_for_nodes = TYPES.contains(&kind) && !matches!(kind, "STANDARD" | "EC2");
    (is_for_nodes && groups.items().iter().any(is_own)).then(|| {
        let message = format!(
            "An access entry of type `{kind}` takes no groups: EKS gives it those of a node, and refuses others."
        );
        RULE.failure(message)
            .at_value(groups, "")
            .help("Leave the groups out. They are for entries of type `STANDARD`.")
    })
}

fn made_by_eks(entry: &AccessEntry, cluster: &Cluster) -> Option<Diagnostic> {
    let role = cluster
        .node_role_arn
        .as_ref()
        .filter(|role| cluster.is_whole && is_same_role(role.as_str(), entry.principal_arn.as_str()))?;
    let message = format!(
        "EKS makes the access entry of Auto Mode's node role `{}` by itself, so making it again fails as already in \
         use.",
        role_name(role.str())
    );
    let diagnostic = RULE.risk(message).at(entry.principal_arn.span, "").at(role.span, "the cluster's node role");
    Some(diagnostic.help(
        "Remove this entry, or import the one that EKS made. Only the other roles of NodeClasses need one of their \
         own.",
    ))
}
