//! Clusters, and what gives their pods and nodes a role.

use std::collections::{BTreeMap, BTreeSet};

use rolefit_model::{AccessEntry, Addon, Inventory, Listed, Listing};
use rolefit_syntax::Value;
use rolefit_syntax::text::snake_case;

use super::record::{Kind, Record, unseen};
use crate::resources::types::{self, Property, Type};
use crate::resources::{self, spelled};
use crate::with_symbols;

const KINDS: &[(Kind, Type)] = &[
    (Kind::Cluster, types::CLUSTER),
    (Kind::AccessEntry, types::ACCESS_ENTRY),
    (Kind::NodeGroup, types::NODE_GROUP),
    (Kind::Association, types::ASSOCIATION),
    (Kind::Addon, types::ADDON),
    (Kind::FargateProfile, types::FARGATE_PROFILE),
];

pub fn read(records: &[Record<'_>], inventory: &mut Inventory) {
    for (kind, known) in KINDS {
        for record in records.iter().filter(|record| record.kind == *kind) {
            add(known, record, inventory);
        }
    }
    // A list adds the entries and associations that no other output describes.
    let principals = inventory.access_entries.iter().map(|entry| entry.principal_arn.str().to_owned());
    let mut entries: BTreeMap<String, usize> = principals.zip(0..).collect();
    let mut associated: BTreeSet<_> =
        inventory.associations.iter().map(|it| service_account_key(&it.namespace, &it.service_account)).collect();
    for record in records {
        match record.kind {
            Kind::AccessEntries => {
                for arn in record.value.items_at(&["accessEntries"]) {
                    entry_for(with_symbols(arn), unseen("<type>", arn.span), &mut entries, inventory);
                }
                note_if_whole(record, "accessEntries", Listed::AccessEntries, inventory);
            }
            // Only the agent's presence is of use: of another add-on, a name says too little to check it.
            Kind::Addons if record.value.items_at(&["addons"]).iter().all(|name| name.str() != Addon::AGENT) => {
                note_if_whole(record, "addons", Listed::Addons, inventory);
            }
            Kind::AccessPolicies => access_policies(record, &mut entries, inventory),
            Kind::Associations => {
                for value in record.value.items_at(&["associations"]) {
                    let listed = Record { value: value.clone(), command: record.command.clone(), ..*record };
                    let [namespace, name] =
                        ["namespace", "serviceAccount"].map(|key| listed.get(key).unwrap_or_default());
                    if associated.insert(service_account_key(&namespace, &name)) {
                        add(&types::ASSOCIATION, &listed, inventory);
                    }
                }
                note_if_whole(record, "associations", Listed::Associations, inventory);
            }
            _ => {}
        }
    }
}

fn service_account_key(namespace: &Value, name: &Value) -> String {
    format!("{}/{}", namespace.str(), name.str())
}

fn note_if_whole(record: &Record<'_>, key: &str, of: Listed, inventory: &mut Inventory) {
    if record.is_whole(key) {
        inventory.listings.push(Listing { of, span: record.value.span });
    }
}

fn add(kind: &Type, record: &Record<'_>, inventory: &mut Inventory) {
    // A command that makes an entry has a default for its type, while an output may have been cut short.
    let is_cut = kind.name == types::ACCESS_ENTRY.name && record.command.operation != "create-access-entry";
    let find = &mut |property: &Property| {
        let written = [&record.value, &record.command.options].into_iter().find_map(|fields| spelled(fields, property));
        let is_in_file = |value: &&Value| value.str().starts_with("file://");
        let is_unseen = written.map_or(is_cut && property.path == "Type", |value| is_in_file(&value));
        if is_unseen {
            Some(unseen(&format!("<{}>", snake_case(property.path)), record.value.span))
        } else {
            written.cloned()
        }
    };
    resources::add(resources::resource(kind, &record.value, find), inventory);
}

/// The index of a principal's entry, which is made if no output describes it.
fn entry_for(
    principal_arn: Value,
    kind: Value,
    entries: &mut BTreeMap<String, usize>,
    inventory: &mut Inventory,
) -> usize {
    *entries.entry(principal_arn.str().to_owned()).or_insert_with(|| {
        inventory.access_entries.push(AccessEntry { principal_arn, kind: Some(kind), ..AccessEntry::default() });
        inventory.access_entries.len() - 1
    })
}

fn access_policies(record: &Record<'_>, entries: &mut BTreeMap<String, usize>, inventory: &mut Inventory) {
    let Some(principal) = record.get("principalArn") else { return };
    let index = entry_for(principal, unseen("<type>", record.value.span), entries, inventory);
    // The output of `associate-access-policy` shows one policy, and says nothing of the others.
    if record.is_whole("associatedAccessPolicies")
        && let Some(entry) = inventory.access_entries.get_mut(index)
    {
        let listed = record.value.items_at(&["associatedAccessPolicies"]);
        entry.policies =
            Some(listed.iter().filter_map(|policy| resources::access_policy(&with_symbols(policy))).collect());
    }
}
