//! What only one cluster can be or have. Scopes that answer one of these differently are not one cluster.

use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_model::catalog::Controller;

use rolefit_model::{ROLE_ANNOTATION, Scope, ScopeKind};
use rolefit_syntax::Value;

use super::group::ScopeId;
use super::names::{cluster_names_used, is_cluster_side};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// Which variant of this root or entry point it is.
    Variant(String),
    /// Which scope declares the cluster.
    Declaration,
    ClusterName,
    Region,
    /// Which scope makes the thing of this kind and name.
    Maker(&'static str, String),
    /// Which pin is for this controller.
    Pin(String),
    /// The environment that its paths speak of. Only guesses go by it.
    Environment,
}

#[derive(Debug, Clone, Default)]
pub struct Claims(BTreeMap<Claim, String>);

impl Claims {
    pub fn of(id: ScopeId, scope: &Scope, controllers: &[Rc<Controller>]) -> Self {
        let (inventory, own, mut claims) = (&scope.inventory, id.to_string(), Self::default());
        if let Some(variant) = &scope.variant {
            claims.add(Claim::Variant(variant.of.clone()), &variant.name);
        }
        if inventory.clusters.iter().any(|cluster| cluster.is_whole || scope.kind != ScopeKind::Loose) {
            claims.add(Claim::Declaration, &own);
        }
        let used = cluster_names_used(inventory, controllers);
        let name = match &inventory.clusters[..] {
            [] => used.first().filter(|_| used.len() == 1).map(String::as_str),
            [only] => only.name.text().and_then(|name| name.literal()),
            _ => None,
        };
        if let Some(name) = name {
            claims.add(Claim::ClusterName, name);
        }
        let mut regions = inventory.settings.iter().filter(|it| it.id == "region").map(|it| it.value.literal());
        let region = regions.next().flatten().filter(|first| regions.all(|other| other == Some(first)));
        if let Some(region) = region.filter(|_| is_cluster_side(inventory)) {
            claims.add(Claim::Region, region);
        }

        let mut makes = |kind, name: String| claims.add(Claim::Maker(kind, name), &own);
        let text = |value: &Option<Value>| value.as_ref().map_or("", Value::str).to_owned();
        for release in inventory.helm_releases.iter().filter(|release| release.chart.is_some()) {
            let chart = text(&release.chart);
            makes("release", format!("{} {}", chart.rsplit('/').next().unwrap_or_default(), text(&release.name)));
        }
        for object in &inventory.objects {
            let has_role = || object.value.at(&["metadata", "annotations", ROLE_ANNOTATION]).is_some();
            if matches!(object.kind(), "Deployment" | "DaemonSet") || (object.kind() == "ServiceAccount" && has_role())
            {
                let [namespace, name] = ["namespace", "name"].map(|key| object.value.str_at(&["metadata", key]));
                makes("object", format!("{} {namespace}/{name}", object.kind()));
            }
        }
        for addon in &inventory.addons {
            makes("add-on", addon.name.str().to_owned());
        }
        for association in &inventory.associations {
            makes("association", format!("{}/{}", association.namespace.str(), association.service_account.str()));
        }
        let declared = inventory.roles.iter().filter(|role| role.has_all_policies);
        for name in declared.filter_map(|role| role.name.text()?.literal()) {
            makes("role", name.to_ascii_lowercase());
        }
        claims
    }

    pub fn cluster_name(&self) -> Option<&str> {
        self.0.get(&Claim::ClusterName).map(String::as_str)
    }

    /// The first answer stands.
    pub fn add(&mut self, claim: Claim, answer: &str) {
        self.0.entry(claim).or_insert_with(|| answer.to_owned());
    }

    pub fn extend(&mut self, other: &Self) {
        for (claim, answer) in &other.0 {
            if !self.0.contains_key(claim) {
                self.0.insert(claim.clone(), answer.clone());
            }
        }
    }

    pub fn conflicts_with(&self, other: &Self) -> bool {
        let (fewer, more) = if self.0.len() <= other.0.len() { (self, other) } else { (other, self) };
        fewer.0.iter().any(|(claim, ours)| more.0.get(claim).is_some_and(|theirs| theirs != ours))
    }

    /// For each, whether it conflicts with some other of them.
    pub fn contested(all: &[&Self]) -> Vec<bool> {
        let mut agreed = BTreeMap::<&Claim, Option<&str>>::new();
        for (claim, answer) in all.iter().filter(|_| all.len() > 1).flat_map(|claims| &claims.0) {
            let known = agreed.entry(claim).or_insert(Some(answer));
            *known = known.filter(|known| known == answer);
        }
        all.iter().map(|claims| claims.0.keys().any(|claim| agreed.get(claim) == Some(&None))).collect()
    }
}
