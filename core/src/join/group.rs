//! Scopes that are judged together, and what keeps two of them apart.

use std::collections::BTreeMap;

use rolefit_types::CheckCall;

use super::{Joinable, Scope, ScopeKind};
use rolefit_read::paths::{environment_of, words};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

#[derive(Default)]
pub struct Group {
    pub scope: Scope,
    pub folder: String,
    /// The names of the scopes in it.
    pub members: Vec<String>,
    /// What only one cluster can be or have, such as `("region", "eu-west-1")`. Two values for a key make rivals.
    claims: Vec<(String, String)>,
}

impl Group {
    /// Loose files that the caller gives together are never rivals: where they disagree, that is a finding.
    pub fn new(id: usize, scope: Scope, is_given: bool, call: &CheckCall) -> Self {
        let (inventory, own) = (&scope.inventory, id.to_string());
        let mut claims = Vec::new();
        let mut claim = |key: String, value: &str| claims.push((key, value.to_owned()));
        if !is_given || scope.kind != ScopeKind::Loose {
            for release in &inventory.helm_releases {
                let chart = release.chart.as_ref().and_then(Value::as_str).and_then(|chart| chart.rsplit('/').next());
                let name = release.name.as_ref().and_then(Value::as_str).unwrap_or_default();
                chart.into_iter().for_each(|chart| claim(format!("release {chart} {name}"), &own));
            }
            for workload in
                inventory.objects.iter().filter(|object| matches!(object.kind(), "Deployment" | "DaemonSet"))
            {
                let [namespace, name] =
                    [workload.namespace(), workload.name()].map(|text| text.map_or("", |text| text));
                claim(format!("workload {namespace} {name}"), &own);
            }
            for role in inventory.roles.iter().filter(|role| role.has_all_policies) {
                claim(format!("role {}", role.name()), &own);
            }
            if inventory.clusters.iter().any(|cluster| cluster.is_whole) {
                claim("declaration".into(), &own);
            }
            if let [cluster] = &inventory.clusters[..]
                && let Some(name) = cluster.name.as_str().filter(|name| !symbol::occurs_in(name))
            {
                claim("cluster".into(), name);
            }
        }
        if !is_given {
            environment_of(&scope.name).into_iter().for_each(|environment| claim("environment".into(), environment));
            let region = inventory.settings.iter().find(|setting| setting.id == "region");
            region
                .and_then(|region| region.value.literal())
                .into_iter()
                .for_each(|region| claim("region".into(), region));
        }
        // One file that deploys to several clusters gives a scope for each.
        if let Some(entry) = scope.inputs.first().filter(|_| scope.kind == ScopeKind::Manifests) {
            claim(format!("destination {entry}"), &own);
        }
        let folder = scope.folder(call);
        Self { members: vec![scope.name.clone()], scope, folder, claims }
    }

    pub fn absorb(&mut self, mut other: Self) {
        self.scope.uses.append(&mut other.scope.uses);
        self.scope.absorb(other.scope);
        self.members.extend(other.members);
        self.claims.extend(other.claims);
    }

    pub fn is_rival_of(&self, other: &Self) -> bool {
        rivals(&[self, other]).contains(&true)
    }

    pub fn is_in_other_environment(&self, other: &Self) -> bool {
        let environment =
            |group: &Self| group.claims.iter().find(|(key, _)| key == "environment").map(|(_, name)| name.clone());
        environment(self).zip(environment(other)).is_some_and(|(ours, theirs)| ours != theirs)
    }

    /// How many words their paths share, such as `eu` and `prod`.
    pub fn likeness(&self, other: &Self) -> usize {
        let is_shared = |word: &&str| words(&other.scope.name).any(|theirs| theirs == *word);
        let has_same_environment =
            environment_of(&self.scope.name).is_some_and(|ours| Some(ours) == environment_of(&other.scope.name));
        words(&self.scope.name).filter(is_shared).count() + usize::from(has_same_environment)
    }
}

/// For each group, whether it cannot be in one cluster with some other of them.
pub fn rivals(groups: &[&Group]) -> Vec<bool> {
    let (mut places, mut values) = (BTreeMap::<String, usize>::new(), Vec::new());
    for (key, value) in groups.iter().flat_map(|group| &group.claims) {
        let at = *places.entry(key.clone()).or_insert(values.len());
        match values.get_mut(at) {
            Some(only) if *only != Some(value) => *only = None,
            Some(_) => {}
            None => values.push(Some(value)),
        }
    }
    let is_contested = |(key, _): &(String, String)| places.get(key).is_some_and(|at| values[*at].is_none());
    groups.iter().map(|group| group.claims.iter().any(is_contested)).collect()
}
