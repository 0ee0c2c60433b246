//! Clusters, access entries, Pod Identity associations, add-ons and Fargate profiles.

use super::{Fields, OfKind};
use crate::eval::terraform::grouped;
use crate::with_symbols;
use rolefit_model::{AccessEntry, AccessPolicy, Addon, Association, Cluster, FargateProfile, Inventory, role_name};
use rolefit_syntax::text::Span;
use rolefit_syntax::{Entry, Value, parse_nested};

pub const KINDS: [&str; 8] = [
    "aws_eks_cluster",
    "data.aws_eks_cluster",
    "aws_eks_access_entry",
    "aws_eks_access_policy_association",
    "aws_eks_pod_identity_association",
    "aws_eks_addon",
    "aws_eks_fargate_profile",
    "aws_eks_node_group",
];

pub fn read(of_kind: OfKind<'_, '_>, inventory: &mut Inventory) {
    inventory.clusters.extend(of_kind("aws_eks_cluster").into_iter().map(|fields| cluster(fields, true)));
    if let (true, Some(found)) = (inventory.clusters.is_empty(), of_kind("data.aws_eks_cluster").first()) {
        inventory.clusters.push(cluster(*found, false));
    }
    let grant = |grant: Fields<'_>| Entry::new(principal(grant), grant.0.clone());
    let grants = Value::from_entries(
        grouped(of_kind("aws_eks_access_policy_association").into_iter().map(grant).collect()),
        Span::NOWHERE,
    );
    for entry in of_kind("aws_eks_access_entry") {
        inventory.access_entries.push(access_entry(entry, &grants));
    }
    for group in of_kind("aws_eks_node_group") {
        let principal_arn = group.required("node_role_arn");
        if inventory.access_entries.iter().all(|entry| entry.principal_arn.text() != principal_arn.text()) {
            inventory.access_entries.push(AccessEntry::of_node_group(principal_arn));
        }
    }
    for fields in of_kind("aws_eks_pod_identity_association") {
        inventory.associations.push(association(fields, fields.required("namespace")));
    }
    for fields in of_kind("aws_eks_addon") {
        addon(fields, inventory);
    }
    for profile in of_kind("aws_eks_fargate_profile") {
        inventory.fargate_profiles.push(FargateProfile { selectors: profile.list("selector") });
    }
}

fn cluster(fields: Fields<'_>, is_declared: bool) -> Cluster {
    let compute = fields.block("compute_config");
    let nested = |block: &str, key: &str| fields.block(block)?.optional(key);
    Cluster {
        name: fields.required("name"),
        role_arn: fields.optional("role_arn"),
        auto_mode: compute.filter(|compute| compute.is_on("enabled")).and_then(|compute| compute.optional("enabled")),
        node_role_arn: nested("compute_config", "node_role_arn"),
        node_pools: nested("compute_config", "node_pools"),
        authentication_mode: nested("access_config", "authentication_mode"),
        ip_family: nested("kubernetes_network_config", "ip_family"),
        issuer: fields.block("identity").and_then(|identity| identity.block("oidc")?.optional("issuer")),
        arn: Some(fields.text("arn")),
        is_whole: is_declared,
        declaration: fields.0.clone(),
    }
}

fn principal(fields: Fields<'_>) -> &str {
    role_name(fields.raw("principal_arn").map_or("", Value::str))
}

/// `grants` has the associations of access policies with each principal.
fn access_entry(fields: Fields<'_>, grants: &Value) -> AccessEntry {
    let policy = |grant| AccessPolicy {
        arn: Fields(grant).required("policy_arn"),
        scope: Fields(grant).block("access_scope").and_then(|scope| scope.optional("type")),
    };
    AccessEntry {
        is_of_node_group: false,
        cluster: fields.optional("cluster_name"),
        principal_arn: fields.required("principal_arn"),
        kind: fields.optional("type"),
        groups: fields.optional("kubernetes_groups"),
        policies: Some(grants.items_at(&[principal(fields)]).iter().map(policy).collect()),
        declaration: fields.0.clone(),
    }
}

fn association(fields: Fields<'_>, namespace: Value) -> Association {
    Association {
        cluster: fields.optional("cluster_name"),
        namespace,
        service_account: fields.required("service_account"),
        role_arn: fields.required("role_arn"),
        target_role_arn: fields.optional("target_role_arn"),
        disables_session_tags: fields.is_on("disable_session_tags"),
    }
}

fn addon(fields: Fields<'_>, inventory: &mut Inventory) {
    let name = fields.required("addon_name");
    let configured = fields.block("namespace_config").and_then(|config| config.optional("namespace"));
    let namespace = configured.unwrap_or_else(|| Value::from_text(addon_namespace(name.as_str().unwrap_or_default())));
    for block in fields.blocks("pod_identity_association") {
        inventory.associations.push(association(block, namespace.clone()));
    }
    let values = fields.raw("configuration_values").and_then(|values| parse_nested(values).documents.pop());
    inventory.addons.push(Addon {
        name,
        version: fields.optional("addon_version"),
        role_arn: fields.optional("service_account_role_arn"),
        values: with_symbols(&values.unwrap_or_default()),
        declaration: fields.0.clone(),
    });
}

/// AWS's own add-ons run in `kube-system`, and the community's in a namespace of their name.
fn addon_namespace(name: &str) -> &str {
    if name.starts_with("aws-") || name == "vpc-cni" { "kube-system" } else { name }
}
