//! Follows one entry point to all that it deploys, cluster by cluster.

use std::collections::BTreeMap;

use rolefit_model::{Gap, Inventory, MayGrant, Object};
use rolefit_syntax::Value;
use rolefit_syntax::text::{InputId, Span};

use super::budget::{Budget, STEP};
use super::composition::{self, Compositions};
use super::manifest::{group, kind, name, namespace, read_object};
use super::peers::Peers;
use super::repository::{Repository, Source};
use crate::tree::{map, value_at};
use crate::with_symbols;

/// Kustomizations, charts and Helmfiles that include each other go no deeper.
const MAX_NESTING: usize = 32;
/// How far to look among the waiting objects for one whose variables are known.
const MAX_POSTPONED: usize = 256;

/// What one entry point may expand to, in values, besides one for each byte of input.
const MAX_VALUES: usize = 2_000_000;
/// Each cluster becomes a scope, and a scope costs a whole check.
const CLUSTER_COST: usize = 1000;

/// The state of one entry point. Each tool's module adds the methods that build its objects.
pub struct Render<'r> {
    pub repository: &'r Repository<'r>,
    /// The path of the entry point.
    pub origin: &'r str,
    pub reached: Vec<InputId>,
    /// Once this is exhausted, nothing more is deployed, so what was left half built is never checked.
    pub budget: Budget,
    neighbours: Option<&'r Peers<'r>>,
    /// The files that are being built, outermost first.
    open: Vec<InputId>,
    waiting: Vec<Deployer>,
    /// The depth of the deployer that is being followed.
    depth: usize,
    pub clusters: Vec<Destination<'r>>,
}

/// A Flux Kustomization, or an Argo CD Application or ApplicationSet, that has yet to be followed.
struct Deployer {
    object: Value,
    /// The index of the cluster that holds it.
    cluster: usize,
    /// How many deployers lead to it, itself included.
    depth: usize,
}

/// What goes to one cluster. The cluster that the entry point is applied to has no name.
pub struct Destination<'r> {
    pub name: String,
    pub peers: Peers<'r>,
    /// Holds the objects as they are deployed. `finish` reads the roles and policies out of them.
    inventory: Inventory,
    by_identity: BTreeMap<String, usize>,
}

pub fn is_deployer(object: &Value) -> bool {
    matches!(
        (kind(object), group(object)),
        ("Kustomization", "kustomize.toolkit.fluxcd.io") | ("Application" | "ApplicationSet", "argoproj.io" | "")
    )
}

pub fn add_gap(inventory: &mut Inventory, what: impl Into<String>, instead: &str, span: Span) {
    inventory.gaps.push(Gap::new(what, instead, span));
}

/// Notes that the inputs lack what a path or an address names.
pub fn missing(inventory: &mut Inventory, noun: &str, path: &Value) {
    let what = format!("the {noun} `{}`", path.str());
    // CRDs say nothing of IAM, and most set-ups fetch some from elsewhere.
    if !path.str().contains("crd") {
        add_gap(inventory, what, "Add it to the inputs, or give the rendered manifests.", path.span);
    }
}

pub fn add_objects(inventory: &mut Inventory, objects: &[Value]) {
    // CRDs are most of a vendored manifest, and say nothing of IAM.
    let wanted = objects.iter().filter(|object| kind(object) != "CustomResourceDefinition");
    inventory.objects.extend(wanted.map(|value| Object { value: value.clone() }));
}

impl<'r> Render<'r> {
    pub fn new(repository: &'r Repository<'r>, origin: &'r str, neighbours: Option<&'r Peers<'r>>) -> Self {
        Self {
            repository,
            origin,
            reached: Vec::new(),
            budget: Budget::new(MAX_VALUES + repository.bytes),
            neighbours,
            open: Vec::new(),
            waiting: Vec::new(),
            depth: 0,
            clusters: Vec::new(),
        }
    }

    /// Notes that a file is read through the entry point, and so is no entry point itself.
    pub fn reach(&mut self, source: &'r Source<'r>) -> &'r Source<'r> {
        self.reached.push(source.file.id);
        source
    }

    pub fn open_file(&mut self, path: &str) -> Option<&'r Source<'r>> {
        Some(self.reach(self.repository.referred(path)?))
    }

    /// Builds from a file that may include others, unless it includes itself.
    pub fn within(
        &mut self,
        source: &'r Source<'r>,
        inventory: &mut Inventory,
        build: &mut dyn FnMut(&mut Self, &mut Inventory),
    ) {
        let span = self.reach(source).document().span;
        if self.open.contains(&source.file.id) || self.open.len() >= MAX_NESTING {
            let what = format!("`{}`, which includes itself or lies more than 32 levels deep", source.path);
            if self.budget.spend(STEP) {
                add_gap(inventory, what, "Take out the reference that leads back to it.", span);
            }
        } else if self.budget.spend(STEP) {
            self.open.push(source.file.id);
            build(self, inventory);
            self.open.pop();
        }
    }

    /// The index of the cluster of this name, which is added if it is new.
    pub fn cluster(&mut self, name: &str) -> usize {
        self.clusters.iter().position(|cluster| cluster.name == name).unwrap_or_else(|| {
            self.budget.spend(CLUSTER_COST);
            self.clusters.push(Destination {
                name: name.into(),
                peers: Peers::beside(self.neighbours),
                inventory: Inventory::default(),
                by_identity: BTreeMap::new(),
            });
            self.clusters.len() - 1
        })
    }

    /// Applies what was built to a cluster, where an object replaces an earlier one of its name.
    pub fn deploy(&mut self, to: usize, mut built: Inventory) {
        let Some(cluster) = self.clusters.get_mut(to) else { return };
        if self.budget.is_exhausted() || !built.objects.iter().all(|object| self.budget.spend_on(&object.value)) {
            return;
        }
        for object in std::mem::take(&mut built.objects) {
            let value = &object.value;
            let identity = [group(value), kind(value), namespace(value), name(value)].join("/");
            let earlier = cluster.by_identity.get(&identity).filter(|_| !name(value).is_empty());
            let earlier = earlier.and_then(|at| cluster.inventory.objects.get_mut(*at));
            if is_deployer(value) && earlier.as_ref().is_none_or(|earlier| !is_same(&earlier.value, value)) {
                self.waiting.push(Deployer { object: value.clone(), cluster: to, depth: self.depth + 1 });
            }
            match earlier {
                Some(earlier) if !is_deployer(value) && earlier.value.span == value.span => *earlier = object,
                _ => {
                    cluster.peers.add(value);
                    cluster.by_identity.insert(identity, cluster.inventory.objects.len());
                    cluster.inventory.objects.push(object);
                }
            }
        }
        cluster.inventory.extend(built);
    }

    /// Follows every deployer, and returns each cluster's name and inventory. If the budget ran out, each gets a gap at
    /// `entry_point`.
    pub fn finish(&mut self, entry_point: Span) -> Vec<(String, Inventory)> {
        while !self.waiting.is_empty() && self.budget.spend(8 * STEP + self.waiting.len() / 32) {
            let is_ready = |deployer: &Deployer| self.has_variables(deployer.cluster, &deployer.object);
            let next = self.waiting.iter().take(MAX_POSTPONED).position(is_ready).unwrap_or_default();
            let deployer = self.waiting.remove(next);
            self.follow(deployer);
        }
        let mut clusters: Vec<_> = std::mem::take(&mut self.clusters).into_iter().map(|it| self.read(it)).collect();
        if self.budget.is_exhausted() {
            let what = "what overlays, charts and generators expand to past rolefit's limit of 2 million values";
            let instead = "Check one cluster's folder at a time, or give the rendered manifests.";
            let gap = Gap { grants: MayGrant::Decides(Span::NOWHERE), ..Gap::new(what, instead, entry_point) };
            for (_, inventory) in &mut clusters {
                inventory.gaps.push(gap.clone());
                inventory.unread_manifests.push(entry_point);
            }
        }
        clusters
    }

    fn follow(&mut self, Deployer { object, cluster, depth }: Deployer) {
        self.depth = depth;
        let mut notes = Inventory::default();
        match kind(&object) {
            _ if depth > MAX_NESTING => {
                let what = "an Application or a Flux Kustomization that lies more than 32 levels deep";
                add_gap(&mut notes, what, "Take out the reference that leads back to it.", object.span);
            }
            "Kustomization" => self.flux_kustomization(cluster, &object),
            "Application" => self.application(&object),
            _ => self.application_set(&object, &mut notes),
        }
        self.deploy(cluster, notes);
    }

    fn read(&mut self, Destination { name, peers, mut inventory, .. }: Destination<'r>) -> (String, Inventory) {
        for object in inventory.objects.clone().iter().filter(|object| object.kind() == "HelmRelease") {
            self.flux_release(&object.value, &peers, &mut inventory);
        }
        let compositions = Compositions::among(&peers, &self.budget);
        for Object { value } in std::mem::take(&mut inventory.objects) {
            if kind(&value) == "HelmRelease" {
                // Its values are the release's. What is left says what Flux has to fetch.
                let spec = map(value.span, &[("chart", &value_at(&value, &["spec", "chart"]))]);
                let [kind, metadata] = ["kind", "metadata"].map(|key| value_at(&value, &[key]));
                let value = map(value.span, &[("kind", &kind), ("metadata", &metadata), ("spec", &spec)]);
                inventory.objects.push(Object { value: with_symbols(&value) });
            } else if !is_deployer(&value) {
                self.read_composed(with_symbols(&value), &compositions, &peers, 0, &mut inventory);
            }
        }
        self.add_possible_objects(&mut inventory);
        for release in &mut inventory.helm_releases {
            let named = [&mut release.chart, &mut release.version, &mut release.name, &mut release.namespace];
            for value in named.into_iter().flatten().chain([&mut release.values]) {
                *value = with_symbols(value);
            }
        }
        (name, inventory)
    }

    /// Adds the objects that Compositions may create, because their claims are often in another repository.
    fn add_possible_objects(&self, inventory: &mut Inventory) {
        let compositions = inventory.objects.iter().filter(|object| object.kind() == "Composition");
        for Object { value } in compositions.cloned().collect::<Vec<_>>() {
            let is_claimed = inventory.repeated.contains(&value.span);
            let mut composed = if is_claimed { Vec::new() } else { composition::for_any_claim(&value, &self.budget) };
            composed.extend(composition::named_in_functions(&value));
            composed.retain(|object| super::aws_resources::service(object).is_some());
            if self.budget.spend(8 * STEP * composed.len()) {
                inventory.possible_objects.extend(composed.iter().map(|object| object.span));
                inventory.objects.extend(composed.iter().map(|object| Object { value: with_symbols(object) }));
            }
        }
    }

    /// Reads an object, with all that Crossplane makes of it.
    fn read_composed(
        &self,
        object: Value,
        compositions: &Compositions<'_>,
        peers: &Peers<'_>,
        depth: usize,
        inventory: &mut Inventory,
    ) {
        let result = compositions.compose(&object).filter(|(composed, _)| !composed.is_empty() && depth < MAX_NESTING);
        let Some((composed, place)) = result.filter(|(composed, _)| self.budget.spend(8 * STEP * composed.len()))
        else {
            return read_object(object, peers, inventory);
        };
        // A selector in a composed object refers to one of its siblings.
        let mut siblings = Peers::default();
        for object in &composed {
            siblings.add(object);
        }
        for object in &composed {
            self.read_composed(with_symbols(object), compositions, &siblings, depth + 1, inventory);
        }
        inventory.repeated.push(place);
        inventory.objects.push(Object { value: object });
    }
}

/// Whether an object that deploys others is met again, as one that manages its own folder is.
fn is_same(one: &Value, other: &Value) -> bool {
    let destination =
        |object: &Value| ["name", "server"].map(|key| object.str_at(&["spec", "destination", key]).to_owned());
    one.span == other.span && destination(one) == destination(other)
}
