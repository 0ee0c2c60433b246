//! Clusters, and the resources that give a pod or a node its role.

use rolefit_model::{
    AccessEntry, AccessPolicy, Addon, Association, Cluster, FargateProfile, Inventory, NodeKind, NodeRole, Problem,
    Resource, role_name,
};
use rolefit_syntax::text::{Spelling, Text};
use rolefit_syntax::{Entry, Value, parse_nested};

use super::types::ASSOCIATION;
use super::{add_made, loosely};
use crate::{policy_document, with_symbols};

/// The add-ons that EKS puts in a namespace of their own name. Others that use IAM run in `kube-system`.
const IN_OWN_NAMESPACE: [&str; 4] = ["external-dns", "cert-manager", "fluent-bit", "kube-state-metrics"];
const OTHER_NAMESPACES: [(&str, &str); 4] = [
    ("amazon-cloudwatch-observability", "amazon-cloudwatch"),
    ("adot", "opentelemetry-operator-system"),
    ("aws-guardduty-agent", "amazon-guardduty"),
    ("aws-network-flow-monitoring-agent", "amazon-network-flow-monitor"),
];

pub fn addon_namespace(name: &str) -> &str {
    let other = OTHER_NAMESPACES.iter().find(|(addon, _)| *addon == name).map(|(_, namespace)| *namespace);
    other.unwrap_or(if IN_OWN_NAMESPACE.contains(&name) { name } else { "kube-system" })
}

fn get(resource: &Resource, path: &[&str]) -> Option<Value> {
    resource.properties.at(path).cloned()
}

fn required(resource: &Resource, key: &str) -> Value {
    get(resource, &[key]).unwrap_or_default()
}

/// An access entry or `aws-auth` only shows that some nodes use a role, so the resource that creates the nodes decides
/// their kind.
pub fn add_node_role(role: Value, cluster: Option<Value>, kind: NodeKind, inventory: &mut Inventory) {
    let is_same = |known: &&mut NodeRole| {
        let clusters = known.cluster.as_ref().zip(cluster.as_ref());
        role_name(known.role.str()) == role_name(role.str())
            && clusters.is_none_or(|(one, other)| one.str() == other.str())
    };
    match inventory.node_roles.iter_mut().find(is_same) {
        Some(known) => {
            known.cluster = known.cluster.take().or(cluster);
            if known.kind == NodeKind::SelfManaged {
                known.kind = kind;
            }
        }
        None if role.str().is_empty() => {}
        None => inventory.node_roles.push(NodeRole { role, cluster, kind }),
    }
}

pub fn cluster(resource: &Resource, inventory: &mut Inventory) {
    let cluster = Cluster {
        name: required(resource, "Name"),
        role_arn: get(resource, &["RoleArn"]),
        auto_mode: get(resource, &["ComputeConfig", "Enabled"]).filter(|enabled| enabled.as_bool() == Some(true)),
        node_role_arn: get(resource, &["ComputeConfig", "NodeRoleArn"]),
        node_pools: get(resource, &["ComputeConfig", "NodePools"]),
        authentication_mode: get(resource, &["AccessConfig", "AuthenticationMode"]),
        ip_family: get(resource, &["KubernetesNetworkConfig", "IpFamily"]),
        issuer: get(resource, &["OpenIdConnectIssuerUrl"]),
        arn: resource.properties.text_at(&["Arn"]).cloned(),
        is_whole: false,
        declaration: resource.declaration.clone(),
    };
    if let Some(role) = cluster.node_role_arn.clone().filter(|_| cluster.auto_mode.is_some()) {
        add_node_role(role, Some(cluster.name.clone()), NodeKind::AutoMode, inventory);
    }
    inventory.clusters.push(cluster);
}

pub fn access_policy(policy: &Value) -> Option<AccessPolicy> {
    let scope = loosely(policy, "AccessScope.Type").cloned();
    Some(AccessPolicy { arn: loosely(policy, "PolicyArn")?.clone(), scope })
}

pub fn access_entry(resource: &Resource, inventory: &mut Inventory) {
    let entry = AccessEntry {
        is_of_node_group: false,
        cluster: get(resource, &["ClusterName"]),
        principal_arn: required(resource, "PrincipalArn"),
        kind: get(resource, &["Type"]),
        groups: get(resource, &["KubernetesGroups"]),
        policies: get(resource, &["AccessPolicies"]).and_then(|all| all.items().iter().map(access_policy).collect()),
        declaration: resource.declaration.clone(),
    };
    let kind = match entry.kind.as_ref().map_or("", Value::str) {
        "EC2" => Some(NodeKind::AutoMode),
        "EC2_LINUX" | "EC2_WINDOWS" => Some(NodeKind::SelfManaged),
        _ => None,
    };
    if let Some(kind) = kind {
        add_node_role(entry.principal_arn.clone(), entry.cluster.clone(), kind, inventory);
    }
    inventory.access_entries.push(entry);
}

pub fn node_group(resource: &Resource, inventory: &mut Inventory) {
    let role = required(resource, "NodeRole");
    let cluster = get(resource, &["ClusterName"]);
    if inventory.access_entries.iter().all(|entry| entry.principal_arn.text() != role.text()) {
        inventory.access_entries.push(AccessEntry::of_node_group(role.clone()));
    }
    add_node_role(role, cluster, NodeKind::ManagedGroup, inventory);
}

pub fn association(resource: &Resource, inventory: &mut Inventory) {
    let association = Association {
        cluster: get(resource, &["ClusterName"]),
        namespace: required(resource, "Namespace"),
        service_account: required(resource, "ServiceAccount"),
        role_arn: required(resource, "RoleArn"),
        target_role_arn: get(resource, &["TargetRoleArn"]),
        disables_session_tags: required(resource, "DisableSessionTags").as_bool() == Some(true),
        policy: get(resource, &["Policy"]).map(|policy| policy_document(&policy, inventory)),
    };
    inventory.associations.push(association);
}

pub fn addon(resource: &Resource, inventory: &mut Inventory) {
    let name = required(resource, "AddonName");
    let cluster = get(resource, &["ClusterName"]);
    let namespace = get(resource, &["NamespaceConfig", "Namespace"])
        .unwrap_or_else(|| Value::from_text(addon_namespace(name.str())).used_at(name.span));
    // The CLI's output lists only the ARNs of the associations.
    let is_declared = |association: &&Value| association.is_map() || association.is_unknown();
    for association in resource.properties.items_at(&["PodIdentityAssociations"]).iter().filter(is_declared) {
        let given = [("Namespace", &namespace), ("ClusterName", &cluster.clone().unwrap_or_default())];
        add_made(&ASSOCIATION, association, &given, inventory);
    }
    let addon = Addon {
        cluster,
        name,
        version: get(resource, &["AddonVersion"]),
        role_arn: get(resource, &["ServiceAccountRoleArn"]),
        values: configuration(&required(resource, "ConfigurationValues"), inventory),
        declaration: resource.declaration.clone(),
    };
    inventory.addons.push(addon);
}

fn configuration(written: &Value, inventory: &mut Inventory) -> Value {
    let mut parsed = parse_nested(written);
    // An unknown part may be why the text does not parse, so that is no syntax error.
    let is_computed = |text: &Text| text.has_symbol() || text.pieces().any(|it| it.spelling == Spelling::Expression);
    if !written.text().is_some_and(is_computed) {
        inventory.problems.extend(parsed.errors.into_iter().map(Problem::from));
    } else if parsed.documents.is_empty() {
        return super::unseen("configuration values", written);
    }
    with_symbols(&parsed.documents.pop().filter(|values| values.is_map() || values.is_unknown()).unwrap_or_default())
}

pub fn fargate_profile(resource: &Resource, inventory: &mut Inventory) {
    let selectors =
        resource.properties.items_at(&["Selectors"]).iter().filter(|it| !it.is_null()).map(selector).collect();
    inventory.fargate_profiles.push(FargateProfile { cluster: get(resource, &["ClusterName"]), selectors });
}

/// A selector in the form of EKS's API, which every format but CloudFormation has already.
fn selector(written: &Value) -> Value {
    let Some(namespace) = written.get("Namespace") else { return written.clone() };
    let mut entries = vec![Entry::new("namespace", namespace.clone())];
    if let Some(labels) = written.get("Labels") {
        let label = |pair: &Value| Some(Entry::new(pair.text_at(&["Key"])?.clone(), pair.get("Value")?.clone()));
        let known = labels.items().iter().map(label).collect::<Option<_>>();
        entries.push(Entry::new("labels", known.map_or(labels.clone(), |all| Value::from_entries(all, labels.span))));
    }
    Value::from_entries(entries, written.span)
}
