//! What a cluster has only one of. Scopes that give one of these keys different values are not one cluster.

use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_model::catalog::Controller;
use rolefit_model::{Inventory, ROLE_ANNOTATION, Scope, ScopeKind};
use rolefit_syntax::Value;

use super::group::ScopeId;
use super::names::{cluster_names_used, has_cluster_resources};
use crate::resolve::facts::agreed_setting;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum UniqueKey {
    /// Which variant of this root or entry point is deployed.
    Variant(String),
    /// Which scope declares the cluster.
    Declaration,
    ClusterName,
    Region,
    /// Which scope makes the thing of this kind and name.
    Maker(&'static str, String),
    /// Which pin is for this controller.
    Pin(String),
    /// The environment that the paths name. Only guesses go by it.
    Environment,
    /// Which scope seems to make the cluster, in a module that was not read. Only guesses go by it.
    UnreadDeclaration,
}

#[derive(Debug, Clone, Default)]
pub struct UniqueKeys(BTreeMap<UniqueKey, String>);

impl UniqueKeys {
    pub fn of(id: ScopeId, scope: &Scope, controllers: &[Rc<Controller>]) -> Self {
        let inventory = &scope.inventory;
        let this_scope = id.to_string();
        let mut keys = Self::default();
        if let Some(variant) = &scope.variant {
            keys.add(UniqueKey::Variant(variant.of.clone()), &variant.name);
        }
        if inventory.clusters.iter().any(|cluster| cluster.is_whole || scope.kind != ScopeKind::Loose) {
            keys.add(UniqueKey::Declaration, &this_scope);
        }
        if let Some(name) = only_cluster_name(inventory, controllers) {
            keys.add(UniqueKey::ClusterName, &name);
        }
        // IAM is global, so the region of a root that has nothing else says nothing.
        if let Some(region) = agreed_setting(inventory, "region").filter(|_| has_cluster_resources(inventory)) {
            keys.add(UniqueKey::Region, region);
        }
        for (kind, name) in things_made(inventory) {
            keys.add(UniqueKey::Maker(kind, name), &this_scope);
        }
        keys
    }

    pub fn cluster_name(&self) -> Option<&str> {
        self.0.get(&UniqueKey::ClusterName).map(String::as_str)
    }

    /// A key keeps its first value.
    pub fn add(&mut self, key: UniqueKey, value: &str) {
        self.0.entry(key).or_insert_with(|| value.to_owned());
    }

    pub fn extend(&mut self, other: &Self) {
        for (key, value) in &other.0 {
            if !self.0.contains_key(key) {
                self.0.insert(key.clone(), value.clone());
            }
        }
    }

    pub fn conflicts_with(&self, other: &Self) -> bool {
        let (fewer, more) = if self.0.len() <= other.0.len() { (self, other) } else { (other, self) };
        fewer.0.iter().any(|(key, ours)| more.0.get(key).is_some_and(|theirs| theirs != ours))
    }

    /// For each set of keys, whether it conflicts with any of the others.
    pub fn conflicting(all: &[&Self]) -> Vec<bool> {
        if all.len() < 2 {
            return vec![false; all.len()];
        }
        let mut agreed = BTreeMap::<&UniqueKey, Option<&str>>::new();
        for (key, value) in all.iter().flat_map(|keys| &keys.0) {
            let known = agreed.entry(key).or_insert(Some(value));
            *known = known.filter(|known| known == value);
        }
        all.iter().map(|keys| keys.0.keys().any(|key| agreed.get(key) == Some(&None))).collect()
    }

    pub fn are_consistent(all: &[&Self]) -> bool {
        !Self::conflicting(all).contains(&true)
    }
}

fn only_cluster_name(inventory: &Inventory, controllers: &[Rc<Controller>]) -> Option<String> {
    match &inventory.clusters[..] {
        [] => {
            let mut used = cluster_names_used(inventory, controllers);
            used.pop_first().filter(|_| used.is_empty())
        }
        [only] => Some(only.name.text()?.literal()?.to_owned()),
        _ => None,
    }
}

/// The kind and the name of each thing that two scopes could not both make for one cluster.
fn things_made(inventory: &Inventory) -> Vec<(&'static str, String)> {
    let mut made = Vec::new();
    for release in &inventory.helm_releases {
        let Some(chart) = release.chart.as_ref().and_then(|chart| chart.str().rsplit('/').next()) else { continue };
        made.push(("release", format!("{chart} {}", release.name.as_ref().map_or("", Value::str))));
    }
    for object in &inventory.objects {
        let has_role = || object.value.at(&["metadata", "annotations", ROLE_ANNOTATION]).is_some();
        if matches!(object.kind(), "Deployment" | "DaemonSet") || (object.kind() == "ServiceAccount" && has_role()) {
            let [namespace, name] = ["namespace", "name"].map(|key| object.value.str_at(&["metadata", key]));
            made.push(("object", format!("{} {namespace}/{name}", object.kind())));
        }
    }
    made.extend(inventory.addons.iter().map(|addon| ("add-on", addon.name.str().to_owned())));
    for association in &inventory.associations {
        made.push(("association", format!("{}/{}", association.namespace.str(), association.service_account.str())));
    }
    let roles = inventory.roles.iter().filter(|role| role.has_all_policies);
    made.extend(roles.filter_map(|role| Some(("role", role.name.text()?.literal()?.to_ascii_lowercase()))));
    made
}
