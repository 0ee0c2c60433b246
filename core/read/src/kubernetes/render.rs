//! Follows one entry point to all that it deploys, cluster by cluster.

use std::collections::BTreeMap;

use super::composition::{self, Compositions};
use super::manifest::{group, kind, name, namespace, read_object};
use super::peers::Peers;
use super::repository::{Repository, Source};
use super::tree::{map, part};
use crate::with_symbols;
use rolefit_model::{Gap, Inventory, MayGrant, Object};
use rolefit_syntax::Value;
use rolefit_syntax::text::{InputId, Span};

/// Kustomizations, charts and Helmfiles that include each other go no deeper.
const MAX_NESTING: usize = 32;
/// How far to look among the waiting objects for one whose variables are known.
const MAX_POSTPONED: usize = 256;

const TOO_MUCH: &str = "what overlays and generators expand to past rolefit's limit of 200,000 steps";

pub struct Render<'r> {
    pub repository: &'r Repository<'r>,
    /// The path of the entry point.
    pub origin: &'r str,
    pub reached: Vec<InputId>,
    neighbours: Option<&'r Peers<'r>>,
    /// The files that are being built, outermost first.
    open: Vec<InputId>,
    /// Objects that deploy others, each with the index of its own cluster and the number of such objects above it.
    waiting: Vec<(usize, Value, usize)>,
    depth: usize,
    pub clusters: Vec<Destination<'r>>,
}

/// What goes to one cluster. The one that the entry point is applied to has no name.
pub struct Destination<'r> {
    pub name: String,
    pub peers: Peers<'r>,
    /// Its objects are still as they are deployed: none has been read yet.
    inventory: Inventory,
    by_identity: BTreeMap<String, usize>,
}

pub fn is_deployer(object: &Value) -> bool {
    matches!(
        (kind(object), group(object)),
        ("Kustomization", "kustomize.toolkit.fluxcd.io") | ("Application" | "ApplicationSet", "argoproj.io" | "")
    )
}

pub fn add_gap(inventory: &mut Inventory, what: String, instead: &str, span: Span) {
    inventory.gaps.push(Gap { what, instead: instead.into(), span, grants: MayGrant::NoOne, ..Gap::default() });
}

/// Notes that the inputs lack what a path or an address names.
pub fn missing(inventory: &mut Inventory, noun: &str, path: &Value) {
    let what = format!("the {noun} `{}`", path.str());
    // Definitions say nothing of IAM, and most set-ups fetch some from elsewhere.
    if !path.str().contains("crd") {
        add_gap(inventory, what, "Add it to the inputs, or give the rendered manifests.", path.span);
    }
}

pub fn add_objects(inventory: &mut Inventory, objects: &[Value]) {
    // Definitions are most of a vendored manifest, and say nothing of IAM.
    let wanted = objects.iter().filter(|object| kind(object) != "CustomResourceDefinition");
    inventory.objects.extend(wanted.map(|value| Object { value: value.clone() }));
}

impl<'r> Render<'r> {
    pub fn new(repository: &'r Repository<'r>, origin: &'r str, neighbours: Option<&'r Peers<'r>>) -> Self {
        repository.start_afresh();
        let (reached, open, waiting, clusters) = Default::default();
        Self { repository, origin, reached, neighbours, open, waiting, depth: 0, clusters }
    }

    /// Notes that a file is read through the entry point, and so is no entry point itself.
    pub fn reach(&mut self, source: &'r Source<'r>) -> &'r Source<'r> {
        self.reached.push(source.file.id);
        source
    }

    pub fn open_file(&mut self, path: &str) -> Option<&'r Source<'r>> {
        Some(self.reach(self.repository.referred(path)?))
    }

    pub fn affords(&self, steps: usize, span: Span, inventory: &mut Inventory) -> bool {
        let is_affordable = self.repository.affords(steps);
        if !is_affordable && inventory.gaps.last().is_none_or(|last| last.what != TOO_MUCH) {
            add_gap(
                inventory,
                TOO_MUCH.into(),
                "Check one cluster's folder at a time, or give the rendered manifests.",
                span,
            );
        }
        is_affordable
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
            add_gap(inventory, what, "Take out the reference that leads back to it.", span);
        } else if self.affords(1, span, inventory) {
            self.open.push(source.file.id);
            build(self, inventory);
            self.open.pop();
        }
    }

    pub fn cluster(&mut self, name: &str) -> usize {
        self.clusters.iter().position(|cluster| cluster.name == name).unwrap_or_else(|| {
            let (peers, inventory, by_identity) =
                (Peers::beside(self.neighbours), Inventory::default(), BTreeMap::new());
            self.clusters.push(Destination { name: name.into(), peers, inventory, by_identity });
            self.clusters.len() - 1
        })
    }

    /// Applies what was built to a cluster, where an object replaces an earlier one of its name.
    pub fn deploy(&mut self, to: usize, mut built: Inventory) {
        let Some(cluster) = self.clusters.get_mut(to) else { return };
        for object in std::mem::take(&mut built.objects) {
            let value = &object.value;
            let identity = [group(value), kind(value), namespace(value), name(value)].join("/");
            let earlier = cluster.by_identity.get(&identity).filter(|_| !name(value).is_empty());
            let earlier = earlier.and_then(|at| cluster.inventory.objects.get_mut(*at));
            if is_deployer(value) && earlier.as_ref().is_none_or(|earlier| !is_same(&earlier.value, value)) {
                self.waiting.push((to, value.clone(), self.depth + 1));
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

    /// Follows every Flux Kustomization and Argo CD Application, and reads the result. Gives each cluster's name too.
    pub fn finish(&mut self) -> Vec<(String, Inventory)> {
        while !self.waiting.is_empty() {
            let is_ready = |(at, object, _): &(usize, Value, usize)| self.has_variables(*at, object);
            let next = self.waiting.iter().take(MAX_POSTPONED).position(is_ready).unwrap_or_default();
            let (at, object, depth) = self.waiting.remove(next);
            self.depth = depth;
            let mut notes = Inventory::default();
            match kind(&object) {
                _ if !self.affords(self.waiting.len() / MAX_POSTPONED + 8, object.span, &mut notes) => {
                    self.waiting.clear()
                }
                _ if depth > MAX_NESTING => {
                    let what = "an Application or a Flux Kustomization that lies more than 32 levels deep".into();
                    add_gap(&mut notes, what, "Take out the reference that leads back to it.", object.span);
                }
                "Kustomization" => self.flux_kustomization(at, &object),
                "Application" => self.application(&object),
                _ => self.application_set(&object, &mut notes),
            }
            self.deploy(at, notes);
        }
        std::mem::take(&mut self.clusters).into_iter().map(|cluster| self.read(cluster)).collect()
    }

    fn read(&mut self, Destination { name, peers, mut inventory, .. }: Destination<'r>) -> (String, Inventory) {
        for object in inventory.objects.clone().iter().filter(|object| object.kind() == "HelmRelease") {
            self.flux_release(&object.value, &peers, &mut inventory);
        }
        let compositions = Compositions::among(&peers);
        for Object { value } in std::mem::take(&mut inventory.objects) {
            if kind(&value) == "HelmRelease" {
                // Its values are the release's. What is left says what Flux has to fetch.
                let spec = map(value.span, &[("chart", &part(&value, &["spec", "chart"]))]);
                let [kind, metadata] = ["kind", "metadata"].map(|key| part(&value, &[key]));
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

    /// Adds what Compositions may make besides: their claims are often another repository's.
    fn add_possible_objects(&self, inventory: &mut Inventory) {
        let compositions = inventory.objects.iter().filter(|object| object.kind() == "Composition");
        for Object { value } in compositions.cloned().collect::<Vec<_>>() {
            let is_claimed = inventory.repeated.contains(&value.span);
            let mut made = if is_claimed { Vec::new() } else { composition::for_any_claim(&value) };
            made.extend(composition::named_in_functions(&value));
            made.retain(|object| super::aws_resources::service(object).is_some());
            if self.affords(made.len() * 8, value.span, inventory) {
                inventory.possible_objects.extend(made.iter().map(|object| object.span));
                inventory.objects.extend(made.iter().map(|object| Object { value: with_symbols(object) }));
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
        let composed = compositions.compose(&object).filter(|(made, _)| !made.is_empty() && depth < MAX_NESTING);
        let Some((made, place)) = composed.filter(|(made, place)| self.affords(made.len() * 8, *place, inventory))
        else {
            return read_object(object, peers, inventory);
        };
        // A selector among them means one of them.
        let mut siblings = Peers::default();
        made.iter().for_each(|object| siblings.add(object));
        made.iter().for_each(|it| self.read_composed(with_symbols(it), compositions, &siblings, depth + 1, inventory));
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
