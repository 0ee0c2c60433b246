//! Clusters, and what gives their pods and nodes a role.

use std::collections::BTreeMap;

use super::record::{Kind, Record, unseen};
use crate::with_symbols;
use rolefit_model::{
    AccessEntry, AccessPolicy, Addon, Association, Cluster, FargateProfile, Inventory, Listed, Listing,
};
use rolefit_syntax::{Value, parse_nested};

pub fn read(records: &[Record<'_>], inventory: &mut Inventory) {
    for record in records {
        match record.kind {
            Kind::Cluster => inventory.clusters.push(cluster(record)),
            Kind::AccessEntry => inventory.access_entries.extend(access_entry(record)),
            Kind::Association => inventory.associations.push(association(record)),
            Kind::Addon => inventory.addons.push(addon(record)),
            Kind::FargateProfile => {
                let selectors = record.get("selectors").unwrap_or_default().items().to_vec();
                inventory.fargate_profiles.push(FargateProfile { selectors });
            }
            _ => {}
        }
    }
    // Lists add what no output describes.
    let mut seen = BTreeMap::<String, usize>::new();
    seen.extend(inventory.access_entries.iter().enumerate().map(|(index, entry)| (word(&entry.principal_arn), index)));
    seen.extend(inventory.associations.iter().map(|association| (pod_of(association), 0)));
    for record in records {
        match record.kind {
            Kind::NodeGroup => {
                // EKS makes this entry itself.
                let kind = Value::from_text("EC2_LINUX");
                _ = record.get("nodeRole").map(|role| entry_for(role, kind, &mut seen, inventory));
            }
            Kind::AccessEntries => {
                for arn in record.value.items_at(&["accessEntries"]) {
                    entry_for(with_symbols(arn), unseen("<type>", arn.span), &mut seen, inventory);
                }
                note_if_whole(record, "accessEntries", Listed::AccessEntries, inventory);
            }
            // Only the agent's presence is of use: of another add-on, a name says too little to check it.
            Kind::Addons if record.value.items_at(&["addons"]).iter().all(|name| name.str() != Addon::AGENT) => {
                note_if_whole(record, "addons", Listed::Addons, inventory);
            }
            Kind::AccessPolicies => access_policies(record, &mut seen, inventory),
            Kind::Associations => {
                for value in record.value.items_at(&["associations"]) {
                    let listed =
                        association(&Record { value: value.clone(), command: record.command.clone(), ..*record });
                    if seen.insert(pod_of(&listed), 0).is_none() {
                        inventory.associations.push(listed);
                    }
                }
                note_if_whole(record, "associations", Listed::Associations, inventory);
            }
            _ => {}
        }
    }
}

fn word(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn pod_of(association: &Association) -> String {
    format!("{} {}", word(&association.namespace), word(&association.service_account))
}

fn note_if_whole(record: &Record<'_>, key: &str, of: Listed, inventory: &mut Inventory) {
    if record.is_whole(key) {
        inventory.listings.push(Listing { of, span: record.value.span });
    }
}

fn required(record: &Record<'_>, key: &str) -> Value {
    record.get(key).unwrap_or_else(|| unseen(&format!("<{key}>"), record.value.span))
}

fn cluster(record: &Record<'_>) -> Cluster {
    Cluster {
        name: required(record, "name"),
        role_arn: record.get("roleArn"),
        auto_mode: record.at(&["computeConfig", "enabled"]).filter(|enabled| enabled.as_bool() == Some(true)),
        node_role_arn: record.at(&["computeConfig", "nodeRoleArn"]),
        node_pools: record.at(&["computeConfig", "nodePools"]),
        authentication_mode: record.at(&["accessConfig", "authenticationMode"]),
        ip_family: record.at(&["kubernetesNetworkConfig", "ipFamily"]),
        issuer: record.at(&["identity", "oidc", "issuer"]),
        arn: record.text("arn"),
        declaration: record.value.clone(),
        ..Cluster::default()
    }
}

fn access_entry(record: &Record<'_>) -> Option<AccessEntry> {
    let is_cut = record.command.operation != "create-access-entry";
    Some(AccessEntry {
        is_of_node_group: false,
        cluster: record.get("clusterName"),
        principal_arn: record.get("principalArn")?,
        kind: record.get("type").or_else(|| is_cut.then(|| unseen("<type>", record.value.span))),
        groups: record.get("kubernetesGroups"),
        policies: None,
        declaration: record.value.clone(),
    })
}

/// The index of a principal's entry, which is made if no output describes it.
fn entry_for(
    principal_arn: Value,
    kind: Value,
    seen: &mut BTreeMap<String, usize>,
    inventory: &mut Inventory,
) -> usize {
    *seen.entry(word(&principal_arn)).or_insert_with(|| {
        inventory.access_entries.push(AccessEntry { principal_arn, kind: Some(kind), ..AccessEntry::default() });
        inventory.access_entries.len() - 1
    })
}

fn access_policies(record: &Record<'_>, seen: &mut BTreeMap<String, usize>, inventory: &mut Inventory) {
    let Some(principal) = record.get("principalArn") else { return };
    let index = entry_for(principal, unseen("<type>", record.value.span), seen, inventory);
    // One that was just associated says nothing of the others.
    if record.is_whole("associatedAccessPolicies")
        && let Some(entry) = inventory.access_entries.get_mut(index)
    {
        let listed = record.value.items_at(&["associatedAccessPolicies"]);
        entry.policies =
            Some(listed.iter().filter_map(|policy| AccessPolicy::under("policyArn", &with_symbols(policy))).collect());
    }
}

fn association(record: &Record<'_>) -> Association {
    Association {
        cluster: record.get("clusterName"),
        namespace: required(record, "namespace"),
        service_account: required(record, "serviceAccount"),
        role_arn: required(record, "roleArn"),
        target_role_arn: record.get("targetRoleArn"),
        disables_session_tags: record.get("disableSessionTags").and_then(|off| off.as_bool()) == Some(true),
    }
}

fn addon(record: &Record<'_>) -> Addon {
    let values = record.written("configurationValues").map(parse_nested).unwrap_or_default();
    Addon {
        name: required(record, "addonName"),
        version: record.get("addonVersion"),
        role_arn: record.get("serviceAccountRoleArn"),
        values: values.documents.first().filter(|values| values.is_map()).map(with_symbols).unwrap_or_default(),
        declaration: record.value.clone(),
    }
}
