//! Runs the catalog's queries against the parts of an installation.

use std::collections::BTreeMap;

use super::Installation;
use rolefit_model::catalog::{Query, Source, documents};
use rolefit_model::{Cluster, Inventory, Object};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

/// Where charts take the environment and the flags of their main container.
const ENV_KEYS: [&str; 4] = ["env", "extraEnv", "extraEnvVars", "envs"];
const ARG_KEYS: [&str; 3] = ["extraArgs", "additionalArgs", "args"];

type Objects<'o, 'a> = &'o mut dyn Iterator<Item = &'a Object>;

impl<'a> Installation<'a> {
    pub fn query(&self, query: &Query) -> Vec<Value> {
        self.query_among(query, &mut self.objects(&query.source))
    }

    /// As `query`, as if there were no other objects than these.
    pub fn query_among(&self, query: &Query, objects: Objects<'_, 'a>) -> Vec<Value> {
        let mut found = Vec::new();
        if self.is_bare() && !matches!(query.source, Source::Resource(_)) {
            return found;
        }
        self.each_root(&query.source, objects, &mut |root| found.extend(query.test.values(root)));
        found
    }

    /// For each item that `list` selects, the documents of its source without the other items.
    pub fn by_item(&self, list: &Query, objects: Objects<'_, 'a>) -> Vec<Vec<Value>> {
        let mut roots = Vec::new();
        self.each_root(&list.source, objects, &mut |root| roots.push(root.clone()));
        let most = roots.iter().map(|root| list.test.select(root).len()).max().unwrap_or_default();
        (0..most).map(|index| roots.iter().map(|root| list.test.with_only(root, index)).collect()).collect()
    }

    /// Whether the inputs hold nothing that a query could read, as with a policy by itself.
    pub fn is_bare(&self) -> bool {
        let Inventory { objects, clusters, helm_releases: releases, addons, unread_manifests, .. } = self.inventory;
        objects.len() + clusters.len() + releases.len() + addons.len() + unread_manifests.len() == 0
    }

    /// The place of an unknown that may hide what a query looks for.
    pub fn unknown_for(&self, query: &Query, objects: Objects<'_, 'a>) -> Option<Span> {
        let unknown = match query.source {
            Source::Env => self.settings(&ENV_KEYS, &["env"]).into_iter().find_map(unknown_among),
            Source::Args => self.settings(&ARG_KEYS, &["args"]).into_iter().find_map(unknown_among),
            _ => None,
        };
        // Only the kinds that the controller works from are likely to be in a manifest that was not read.
        let is_unseen = !self.inventory.unread_manifests.is_empty()
            && self.controller.facts().each.iter().any(|each| each.source.shares_kind_with(&query.source))
            && !self.shows(&query.source);
        let mut place =
            unknown.map(|value| value.span).or(self.inventory.unread_manifests.first().copied().filter(|_| is_unseen));
        self.each_root(&query.source, objects, &mut |root| {
            place = place.or(query.test.unknown_in(root).map(|value| value.span));
        });
        place
    }

    fn each_root(&self, source: &Source, objects: Objects<'_, 'a>, visit: &mut dyn FnMut(&Value)) {
        match source {
            Source::Values => self.values().for_each(visit),
            Source::Env => visit(&self.environment()),
            Source::Args => visit(&self.flags()),
            Source::Cluster => self.inventory.clusters.iter().for_each(|cluster| visit(&cluster_tree(cluster))),
            Source::Addon => self.addon.iter().for_each(|addon| visit(&addon.name)),
            Source::Chart => self.helm.and_then(|helm| helm.chart.as_ref()).into_iter().for_each(visit),
            Source::Workload => self.workload.iter().for_each(|workload| visit(&workload.value)),
            Source::Config => self.config_files().iter().for_each(visit),
            Source::Resource(kind) => {
                self.inventory.resources_of(kind).for_each(|resource| visit(&resource.properties))
            }
            Source::Object { .. } => {
                let shown = objects.filter(|object| source.matches(object));
                shown.for_each(|object| visit(&object.value));
            }
        }
    }

    /// Whether the inputs hold what a query reads, so that finding nothing there means something.
    pub fn shows(&self, source: &Source) -> bool {
        match source {
            Source::Object { .. } => self.kinds().keys().any(|(kind, group)| source.matches_kind(kind, group)),
            Source::Cluster => !self.inventory.clusters.is_empty(),
            Source::Resource(kind) => self.inventory.resources_of(kind).next().is_some(),
            _ => self.workload.is_some() || self.values().next().is_some(),
        }
    }

    pub fn objects<'q>(&self, source: &'q Source) -> impl Iterator<Item = &'a Object> + use<'a, 'q> {
        self.objects_of_kinds(&|kind, group| source.matches_kind(kind, group)).into_iter()
    }

    /// In the inventory's order. `is_wanted` is asked once for each kind and group.
    pub fn objects_of_kinds(&self, is_wanted: &dyn Fn(&str, &str) -> bool) -> Vec<&'a Object> {
        let wanted = self.kinds().iter().filter(|((kind, group), _)| is_wanted(kind, group));
        let mut positions: Vec<usize> = wanted.flat_map(|(_, positions)| positions).copied().collect();
        positions.sort_unstable();
        positions.into_iter().filter_map(|position| self.inventory.objects.get(position)).collect()
    }

    fn kinds(&self) -> &BTreeMap<(String, String), Vec<usize>> {
        self.kinds.get_or_init(|| {
            let mut kinds = BTreeMap::<_, Vec<_>>::new();
            for (position, object) in self.inventory.objects.iter().enumerate() {
                kinds.entry((object.kind().into(), object.group().into())).or_default().push(position);
            }
            kinds
        })
    }

    /// Each tree of values, the one that overrides the others first.
    pub fn values(&self) -> impl Iterator<Item = &'a Value> {
        let releases = self.more_values.iter().rev().copied().chain(self.helm);
        releases.map(|release| &release.values).chain(self.addon.map(|addon| &addon.values))
    }

    /// The settings under any of `keys` in the values, then those under `container_keys` in the workload.
    fn settings(&self, keys: &[&str], container_keys: &[&str]) -> Vec<&'a Value> {
        let parents = self.values().flat_map(|values| [Some(values), values.get("controller")]).flatten();
        let in_values = parents.flat_map(|parent| keys.iter().filter_map(|key| parent.get(key)));
        let containers = self.workload.map_or(&[][..], Object::containers).iter();
        in_values.chain(containers.flat_map(|one| container_keys.iter().filter_map(|key| one.get(key)))).collect()
    }

    pub fn environment(&self) -> Value {
        let mut variables = Vec::new();
        for source in self.settings(&["envFrom"], &["envFrom"]).into_iter().flat_map(Value::items) {
            let entries = source.get("configMapRef").map_or(&[][..], |reference| self.config_map(reference));
            let prefixed =
                |entry: &Entry| Entry::new(format!("{}{}", source.str_at(&["prefix"]), entry.key), entry.value.clone());
            variables.extend(entries.iter().map(prefixed));
        }
        for setting in self.settings(&ENV_KEYS, &["env"]) {
            variables.extend_from_slice(setting.entries());
            for item in setting.items() {
                let Some(name) = item.text_at(&["name"]) else { continue };
                let elsewhere =
                    || Some(Value::from_text(Text::symbol(&format!("${name}"))).used_at(item.get("valueFrom")?.span));
                let in_config_map = item.at(&["valueFrom", "configMapKeyRef"]).and_then(|reference| {
                    self.config_map(reference).iter().find(|entry| entry.key == reference.str_at(&["key"]))
                });
                let given = item.get("value").or(in_config_map.map(|entry| &entry.value));
                variables.extend(given.cloned().or_else(elsewhere).map(|value| Entry::new(name.clone(), value)));
            }
        }
        Value::from_entries(variables, Span::NOWHERE)
    }

    /// The documents in the ConfigMaps and Secrets that it mounts or names, and in the settings that hold such files.
    fn config_files(&self) -> Vec<Value> {
        let detect = &self.controller.detect;
        // A user's file could otherwise send this in circles.
        let found = |queries: &[Query]| -> Vec<Value> {
            queries.iter().filter(|it| it.source != Source::Config).flat_map(|it| self.query(it)).collect()
        };
        let volumes = self.workload.and_then(Object::pod).map_or(&[][..], |pod| pod.items_at(&["spec", "volumes"]));
        let mounted = volumes.iter().map(|volume| match volume.get("configMap") {
            Some(source) => ("ConfigMap", source.str_at(&["name"])),
            None => ("Secret", volume.str_at(&["secret", "secretName"])),
        });
        let named = found(&detect.config_names);
        let named = named.iter().flat_map(|name| ["Secret", "ConfigMap"].map(|kind| (kind, name.str())));
        let home = self.workload.and_then(Object::namespace_value).or_else(|| self.helm?.namespace.as_ref());
        let files_of = |(kind, name): (&str, &str)| {
            let is_beside =
                |it: &Object| it.namespace_value().zip(home).is_none_or(|(one, other)| one.str() == other.str());
            let is_it = |it: &&Object| it.kind() == kind && it.name().is_some_and(|own| own == name) && is_beside(it);
            self.inventory.objects.iter().find(is_it)?.value.get(if kind == "Secret" { "stringData" } else { "data" })
        };
        let files = mounted.chain(named).filter_map(files_of).flat_map(Value::entries).map(|entry| entry.value.clone());
        files.chain(found(&detect.configs)).flat_map(|file| documents(&file)).collect()
    }

    /// The data of the ConfigMap that a container names, where the inputs hold just one of that name.
    fn config_map(&self, reference: &Value) -> &'a [Entry] {
        let is_it = |it: &&Object| {
            it.kind() == "ConfigMap" && it.name().is_some_and(|name| name == reference.str_at(&["name"]))
        };
        let mut named = self.inventory.objects.iter().filter(is_it);
        named
            .next()
            .filter(|_| named.next().is_none())
            .and_then(|only| only.value.get("data"))
            .map_or(&[], Value::entries)
    }

    fn flags(&self) -> Value {
        let mut flags: Vec<(Text, Vec<Value>)> = Vec::new();
        let mut add = |name: Text, value: Value| match flags.iter_mut().find(|(known, _)| *known == name) {
            Some((_, values)) => values.push(value),
            None => flags.push((name, vec![value])),
        };
        for setting in self.settings(&ARG_KEYS, &["command", "args"]) {
            for Entry { key, value } in setting.entries() {
                let bare = Value::new(Kind::Bool(true), key.span().unwrap_or_default(), Syntax::Computed);
                let is_bare = value.is_null() || value.as_str() == Some("");
                add(key.narrow(|key| key.trim_start_matches('-')), if is_bare { bare } else { value.clone() });
            }
            let words = setting.items();
            for (index, word) in words.iter().enumerate() {
                let Some(text) = word.text().filter(|text| is_flag(text)) else { continue };
                let flag = text.narrow(|text| text.trim_start_matches('-'));
                let next = words.get(index + 1).filter(|next| next.text().is_some_and(|next| !next.starts_with('-')));
                match (flag.split_once('='), next) {
                    (Some((name, value)), _) => add(flag.part(name), Value::from_text(flag.part(value))),
                    (None, Some(next)) => add(flag, next.clone()),
                    (None, None) => add(flag, Value::new(Kind::Bool(true), word.span, Syntax::Computed)),
                }
            }
        }
        let entry = |(name, mut values): (Text, Vec<Value>)| {
            Entry::new(
                name,
                if values.len() == 1 { values.remove(0) } else { Value::from_items(values, Span::NOWHERE) },
            )
        };
        Value::from_entries(flags.into_iter().map(entry).collect(), Span::NOWHERE)
    }
}

/// Programs in Go also take one dash.
fn is_flag(word: &str) -> bool {
    word.starts_with("--") || (word.starts_with('-') && word.contains('='))
}

/// A list of flags or variables that is unknown, or an unknown in it that is not the value of the flag before it.
fn unknown_among(setting: &Value) -> Option<&Value> {
    let mut takes_value = false;
    setting.items().iter().find(|word| {
        let is_value = std::mem::replace(&mut takes_value, word.str().starts_with('-') && !word.str().contains('='));
        word.is_unknown() && !is_value
    })
}

fn cluster_tree(cluster: &Cluster) -> Value {
    let switch = |place: &Value| Value::new(Kind::Bool(true), place.span, Syntax::Computed);
    let fields = [
        ("name", Some(cluster.name.clone())),
        ("roleArn", cluster.role_arn.clone()),
        ("autoMode", cluster.auto_mode.as_ref().map(switch)),
        ("nodeRoleArn", cluster.node_role_arn.clone()),
        ("nodePools", cluster.node_pools.clone()),
        ("ipFamily", cluster.ip_family.clone()),
    ];
    let entries = fields.into_iter().filter_map(|(key, value)| Some(Entry::new(key, value?)));
    Value::from_entries(entries.collect(), cluster.declaration.span)
}
