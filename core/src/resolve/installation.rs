//! A controller as the inputs install it, and the catalog's queries on its parts.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_model::catalog::{Controller, Query, Source};
use rolefit_model::{Addon, Cluster, HelmRelease, Inventory, Object};
use rolefit_syntax::text::Span;
use rolefit_syntax::{Entry, Value};

use super::{KnownRole, Settings, container};
use crate::diagnostic::Premise;

/// Every part is optional: an installation that only the caller names has none.
#[derive(Debug, Clone)]
pub struct Installation<'a> {
    pub inventory: &'a Inventory,
    pub controller: Rc<Controller>,
    /// The chart's release, or a values file that was recognised as this controller's.
    pub helm: Option<&'a HelmRelease>,
    /// Further values files that were given beside it.
    pub more_values: Vec<&'a HelmRelease>,
    pub workload: Option<&'a Object>,
    pub addon: Option<&'a Addon>,
    /// The objects that install it as a package, such as Crossplane's `Provider`s.
    pub packages: Vec<&'a Object>,
    /// The values in the inputs that state its release: image, package reference, chart or add-on version.
    pub release_values: Vec<Value>,
    /// The role that shows the controller, where its pods are not in the inputs.
    pub known_role: Option<KnownRole>,
    pub settings: Settings,
    /// The caller named the controller or gave its files by name, and so stated that the other files are its own.
    pub is_stated: bool,
    /// Why the role or the policy is taken to be this controller's, where nothing declares or states that.
    pub guess: Option<Premise>,
    pub(super) kinds: Kinds,
}

/// The positions of an inventory's objects, by kind and group. All installations in one inventory share it.
pub(super) type Kinds = Rc<OnceCell<BTreeMap<(String, String), Vec<usize>>>>;

type Objects<'o, 'a> = &'o mut dyn Iterator<Item = &'a Object>;

impl<'a> Installation<'a> {
    pub fn new(inventory: &'a Inventory, controller: Rc<Controller>, settings: Settings) -> Self {
        Self {
            inventory,
            controller,
            helm: None,
            more_values: Vec::new(),
            workload: None,
            addon: None,
            packages: Vec::new(),
            release_values: Vec::new(),
            known_role: None,
            is_stated: settings.is_named,
            settings,
            guess: None,
            kinds: Rc::default(),
        }
    }

    /// Where the inputs install it, or nowhere.
    pub fn place(&self) -> Span {
        let chart = self.helm.map(|helm| helm.chart.as_ref().unwrap_or(&helm.values));
        let name = self.workload.and_then(|workload| workload.value.at(&["metadata", "name"]));
        let parts = [self.release_values.first(), chart, self.addon.map(|addon| &addon.name), name];
        parts.into_iter().flatten().map(|value| value.span).find(|span| span.is_somewhere()).unwrap_or_default()
    }

    /// Whether the inputs show its chart, values, workload, add-on or package.
    pub fn has_pod(&self) -> bool {
        self.helm.is_some()
            || self.workload.is_some()
            || self.addon.is_some()
            || !self.release_values.is_empty()
            || self.has_objects_with_pods()
    }

    fn has_objects_with_pods(&self) -> bool {
        self.controller.service_account.is_none()
            && self.controller.credentials().pods.iter().any(|pod| !self.query(&pod.at).is_empty())
    }

    /// Whether a setting shows that the controller does not call AWS.
    pub fn is_ruled_out(&self) -> bool {
        self.matches_any(&self.controller.detect.unless)
    }

    /// Many workloads call AWS only where they are set to, and naming one states that it is.
    pub fn may_call_aws(&self) -> bool {
        let requires = &self.controller.detect.requires;
        requires.is_empty() || self.settings.is_named || self.matches_any(requires)
    }

    /// Naming a controller, or showing its installation, states its default features.
    pub fn states_defaults(&self) -> bool {
        self.settings.is_named || self.has_pod()
    }

    /// Whether the inputs hold an object that makes it call AWS, such as a store or an issuer for AWS.
    pub fn has_sign(&self) -> bool {
        self.matches_any(&self.controller.detect.signs)
    }

    pub fn is_role_optional(&self) -> bool {
        self.controller.service_account.as_ref().is_some_and(|usual| usual.is_role_optional)
    }

    /// The role in the instance profile of this name.
    pub fn role_of_profile(&self, name: &str) -> Option<&'a Value> {
        self.inventory.instance_profiles.iter().find(|profile| profile.name.str() == name)?.role.as_ref()
    }

    /// Whether any of the queries finds something.
    fn matches_any(&self, queries: &[Query]) -> bool {
        queries.iter().any(|query| !self.query(query).is_empty())
    }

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
            Source::Env => container::unknown_variable(self),
            Source::Args => container::unknown_flag(self),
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

    /// Visits each tree that a source stands for.
    fn each_root(&self, source: &Source, objects: Objects<'_, 'a>, visit: &mut dyn FnMut(&Value)) {
        match source {
            Source::Values => self.values().for_each(visit),
            Source::Env => visit(&container::environment(self)),
            Source::Args => visit(&container::flags(self)),
            Source::Cluster => self.inventory.clusters.iter().for_each(|cluster| visit(&cluster_tree(cluster))),
            Source::Addon => self.addon.iter().for_each(|addon| visit(&addon.name)),
            Source::Chart => self.helm.and_then(|helm| helm.chart.as_ref()).into_iter().for_each(visit),
            Source::Workload => self.workload.iter().for_each(|workload| visit(&workload.value)),
            Source::Config => container::config_files(self).iter().for_each(visit),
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
}

/// A cluster as the tree that queries read.
fn cluster_tree(cluster: &Cluster) -> Value {
    let fields = [
        ("name", Some(cluster.name.clone())),
        ("roleArn", cluster.role_arn.clone()),
        ("autoMode", cluster.auto_mode.as_ref().map(|setting| container::turned_on(setting.span))),
        ("nodeRoleArn", cluster.node_role_arn.clone()),
        ("nodePools", cluster.node_pools.clone()),
        ("ipFamily", cluster.ip_family.clone()),
    ];
    let entries = fields.into_iter().filter_map(|(key, value)| Some(Entry::new(key, value?)));
    Value::from_entries(entries.collect(), cluster.declaration.span)
}
