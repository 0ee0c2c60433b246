//! Clusters, and the resources that give a pod or a node its role.

use super::resource::Resource;
use rolefit_model::{AccessEntry, AccessPolicy, Addon, Association, Cluster, FargateProfile, Queue};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

/// The add-ons that EKS puts in a namespace of their own name.
const IN_OWN_NAMESPACE: [&str; 2] = ["external-dns", "cert-manager"];

pub fn cluster(resource: &mut Resource<'_, '_>) {
    let cluster = Cluster {
        name: resource.attribute(""),
        role_arn: resource.get(&["RoleArn"]),
        auto_mode: resource.get(&["ComputeConfig", "Enabled"]).filter(|enabled| enabled.as_bool() == Some(true)),
        node_role_arn: resource.get(&["ComputeConfig", "NodeRoleArn"]),
        node_pools: resource.get(&["ComputeConfig", "NodePools"]),
        authentication_mode: resource.get(&["AccessConfig", "AuthenticationMode"]),
        ip_family: resource.get(&["KubernetesNetworkConfig", "IpFamily"]),
        issuer: Some(resource.attribute("OpenIdConnectIssuerUrl")),
        arn: resource.attribute("Arn").text().cloned(),
        is_whole: !resource.template.is_from_eksctl() && !resource.has_unread_stack(),
        declaration: resource.declaration.clone(),
    };
    resource.inventory().clusters.push(cluster);
}

pub fn access_entry(resource: &mut Resource<'_, '_>) {
    let policies = resource.value(&["AccessPolicies"]);
    let entry = AccessEntry {
        is_of_node_group: false,
        cluster: resource.get(&["ClusterName"]),
        principal_arn: resource.value(&["PrincipalArn"]),
        kind: resource.get(&["Type"]),
        groups: resource.get(&["KubernetesGroups"]),
        policies: policies.items().iter().map(|policy| AccessPolicy::under("PolicyArn", policy)).collect(),
        declaration: resource.declaration.clone(),
    };
    resource.inventory().access_entries.push(entry);
}

pub fn association(resource: &mut Resource<'_, '_>) {
    let association = Association {
        cluster: resource.get(&["ClusterName"]),
        namespace: resource.value(&["Namespace"]),
        service_account: resource.value(&["ServiceAccount"]),
        role_arn: resource.value(&["RoleArn"]),
        target_role_arn: resource.get(&["TargetRoleArn"]),
        disables_session_tags: resource.value(&["DisableSessionTags"]).as_bool() == Some(true),
    };
    resource.inventory().associations.push(association);
}

pub fn addon(resource: &mut Resource<'_, '_>) {
    let name = resource.value(&["AddonName"]);
    let usual = name.as_str().filter(|name| IN_OWN_NAMESPACE.contains(name)).unwrap_or("kube-system");
    let namespace = resource.get(&["NamespaceConfig", "Namespace"]).unwrap_or_else(|| implied(usual, &name));
    for declaration in resource.value(&["PodIdentityAssociations"]).items() {
        let field =
            |key| declaration.get(key).or(Some(declaration).filter(|it| it.is_unknown())).cloned().unwrap_or_default();
        resource.inventory().associations.push(Association {
            namespace: namespace.clone(),
            service_account: field("ServiceAccount"),
            role_arn: field("RoleArn"),
            ..Association::default()
        });
    }
    let addon = Addon {
        name,
        version: resource.get(&["AddonVersion"]),
        role_arn: resource.get(&["ServiceAccountRoleArn"]),
        values: resource.documents("ConfigurationValues").pop().unwrap_or_default(),
        declaration: resource.declaration.clone(),
    };
    resource.inventory().addons.push(addon);
}

pub fn node_group(resource: &mut Resource<'_, '_>) {
    let Some(principal_arn) = resource.get(&["NodeRole"]) else { return };
    resource.inventory().access_entries.push(AccessEntry::of_node_group(principal_arn));
}

pub fn fargate_profile(resource: &mut Resource<'_, '_>) {
    let selectors = resource.value(&["Selectors"]).items().iter().map(selector).collect();
    resource.inventory().fargate_profiles.push(FargateProfile { selectors });
}

/// A selector in the form of EKS's API, which CDK's own resource has already.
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

pub fn queue(resource: &mut Resource<'_, '_>) {
    let name = resource.attribute("QueueName");
    resource.inventory().queues.push(Queue { name });
}

/// A text that follows from `cause` and is written nowhere.
fn implied(text: &str, cause: &Value) -> Value {
    Value::new(Kind::Text(text.into()), cause.span, Syntax::Computed)
}
