//! Finds the entry points: the files that no other file deploys.

use std::collections::{HashMap, HashSet};

use rolefit_model::{HelmRelease, Inventory, Scope, ScopeKind, Variant, VariantKind};
use rolefit_syntax::Value;
use rolefit_syntax::text::{InputId, Span};

use super::eksctl::is_cluster_config;
use super::helmfile::is_helmfile;
use super::manifest::{kind, objects_in};
use super::peers::Peers;
use super::render::{Render, add_gap, add_objects, is_deployer};
use super::repository::{Repository, Source};
use super::values::{base_of, releases_of, values_in, values_in_part};
use super::{declared, helm_command};
use crate::paths::{normalized, parent};
use crate::tree::merge_values;
use crate::{File, Files};

/// The kinds of entry point, in the order in which they are tried. Each may deploy files of the later kinds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Entry {
    /// A Flux Kustomization in a cluster's folder, all of which Flux applies.
    ClusterFolder,
    Deployer,
    Helmfile,
    Kustomization,
    /// A values file for one environment, over a chart's or a plain `values.yaml`.
    Variant,
    Chart,
    Plain,
}

/// An entry point that has been followed.
struct Root {
    entry: InputId,
    reached: Vec<InputId>,
    scopes: Vec<Scope>,
}

/// Reads and claims the Kubernetes files, beginning with those that the earlier `scopes` deploy.
pub fn read(files: &Files<'_>, scopes: &mut Vec<Scope>) {
    let repository = Repository::new(files);
    // For each input, the last entry point that reached it. An entry point that a later one reaches is dropped.
    let mut reached_by = HashMap::new();
    let (others, declared): (Vec<_>, Vec<_>) =
        scopes.iter_mut().map(|scope| declared::follow(scope, &repository)).unzip();
    reached_by.extend(declared.into_iter().flatten().map(|id| (id, Span::NOWHERE.input)));
    scopes.extend(others.into_iter().flatten().chain(helm_command::read(files)));
    let is_free =
        |source: &&Source<'_>| source.file.used_as.is_none() && source.parts.iter().any(|part| !part.is_claimed());
    let mut entries: Vec<_> = repository
        .sources
        .iter()
        .filter(is_free)
        .filter_map(|source| Some((entry(source, &repository)?, source)))
        .collect();
    let mut neighbours = HashMap::<&str, Peers<'_>>::new();
    for (_, source) in &entries {
        for object in &source.objects {
            neighbours.entry(neighbourhood(source)).or_default().add(object);
        }
    }
    entries.sort_by_key(|(entry, _)| *entry);
    let mut roots = Vec::new();
    for (entry, source) in &entries {
        if !reached_by.contains_key(&source.file.id) {
            let root =
                root(*entry, source, Render::new(&repository, &source.path, neighbours.get(neighbourhood(source))));
            reached_by.extend(root.reached.iter().map(|id| (*id, root.entry)));
            roots.push(root);
        }
    }
    for source in &repository.sources {
        let Some(entry) = reached_by.get(&source.file.id) else { continue };
        for part in source.parts {
            part.is_referred_to.set(*entry != source.file.id);
            if is_ours(part, source) {
                files.claim(part);
            }
        }
    }
    roots.retain(|root| reached_by.get(&root.entry) == Some(&root.entry));
    scopes.extend(mark_shared(roots.into_iter().flat_map(|root| root.scopes).collect()));
}

/// Whether a part of a file that was reached is for no other reader.
fn is_ours(part: &File<'_>, source: &Source<'_>) -> bool {
    // A paste may hold a policy or a log beside a manifest.
    let has_objects = part.documents().iter().any(|document| !objects_in(document).is_empty());
    source.file.is_discovered || source.parts.len() == 1 || has_objects || values_in_part(part).next().is_some()
}

/// Files that are given one by one belong together, wherever they are.
fn neighbourhood<'s>(source: &'s Source<'_>) -> &'s str {
    if source.file.is_discovered { source.folder() } else { "/" }
}

fn entry(source: &Source<'_>, repository: &Repository<'_>) -> Option<Entry> {
    let is_template = source.file.is_discovered
        && source.path.split_once("templates/").is_some_and(|(chart, _)| repository.chart(chart).is_some());
    Some(match source.name() {
        _ if is_template => return None,
        _ if source.is_kustomization() => Entry::Kustomization,
        _ if is_in_cluster_folder(source, repository) => Entry::ClusterFolder,
        _ if source.objects.iter().any(is_deployer) => Entry::Deployer,
        _ if is_helmfile(source) => Entry::Helmfile,
        "Chart.yaml" => Entry::Chart,
        _ if !source.objects.is_empty() => Entry::Plain,
        _ if values_in(source).next().is_none() => return None,
        _ if base_of(source, repository).is_some() => Entry::Variant,
        _ => Entry::Plain,
    })
}

fn is_in_cluster_folder(source: &Source<'_>, repository: &Repository<'_>) -> bool {
    source.objects.iter().any(|object| is_deployer(object) && kind(object) == "Kustomization")
        && parent(source.folder()).split('/').any(|name| name == "clusters")
        && repository.kustomization(source.folder()).is_none()
}

fn root<'r>(entry: Entry, source: &'r Source<'r>, mut render: Render<'r>) -> Root {
    let repository = render.repository;
    let start = Span::new(source.file.id, 0..0);
    let cluster = render.cluster("");
    let built = build(entry, source, &mut render);
    render.reach(source);
    render.deploy(cluster, built);
    let mut clusters = render.finish(start);
    if let Some(what) = not_deployed(entry, source, repository).filter(|_| source.file.is_discovered) {
        let mut inventory = Inventory::default();
        let mentions_aws = render.reached.iter().filter_map(|id| repository.source(*id)).any(Source::mentions_aws);
        if mentions_aws || clusters.iter().any(|(_, inventory)| !inventory.helm_releases.is_empty()) {
            add_gap(&mut inventory, what, "If it is deployed as it stands, give its files by name.", start);
        }
        clusters = vec![(String::new(), inventory)];
    }
    // The entry point comes first.
    let mut listed = HashSet::new();
    let mut reached = [vec![source.file.id], render.reached].concat();
    reached.retain(|id| listed.insert(*id));
    let path = scope_path(entry, source);
    let has_several = clusters.len() > 1;
    let scope = |(cluster, inventory): (String, Inventory)| Scope {
        name: if cluster.is_empty() { path.into() } else { format!("{path} ({cluster})") },
        path: normalized(path),
        variant: variant(entry, source, cluster, has_several),
        kind: scope_kind(entry, source),
        inputs: reached.clone(),
        inventory,
        ..Scope::default()
    };
    Root { entry: source.file.id, scopes: clusters.into_iter().map(scope).collect(), reached }
}

/// What an entry point applies to its own cluster.
fn build<'r>(entry: Entry, source: &'r Source<'r>, render: &mut Render<'r>) -> Inventory {
    let repository = render.repository;
    let mut built = Inventory::default();
    // What a script adds with `--set` is not in the repository.
    let release = |values: &Value| HelmRelease {
        values: values.clone(),
        declaration: values.clone(),
        has_all_values: !source.file.is_discovered,
        ..HelmRelease::default()
    };
    match entry {
        Entry::ClusterFolder => render.folder(source.folder(), &|_| true, &mut built),
        Entry::Helmfile => render.helmfile(source),
        Entry::Kustomization => render.kustomization(source, &mut built),
        Entry::Chart => render.install(Some(source.folder()), release(&Value::default()), &mut built),
        Entry::Variant => {
            let base = base_of(source, repository).map(|base| render.reach(base).document()).unwrap_or_default();
            render.install(Some(source.folder()), release(&merge_values(&base, &source.document())), &mut built);
        }
        Entry::Deployer | Entry::Plain => {
            add_objects(&mut built, &source.objects);
            built.helm_releases.extend(values_in(source).flat_map(|values| releases_of(release(values), repository)));
        }
    }
    if matches!(entry, Entry::ClusterFolder | Entry::Kustomization) {
        render.finish_build(&mut built);
    }
    built
}

fn scope_kind(entry: Entry, source: &Source<'_>) -> ScopeKind {
    match entry {
        Entry::Plain if source.objects.iter().any(is_cluster_config) => ScopeKind::Infrastructure,
        Entry::Plain => ScopeKind::Loose,
        _ => ScopeKind::Manifests,
    }
}

/// The file or folder that users know an entry point by. For Flux's bootstrap files, that is the cluster's folder.
fn scope_path<'s>(entry: Entry, source: &'s Source<'_>) -> &'s str {
    let path = match entry {
        Entry::ClusterFolder | Entry::Kustomization | Entry::Chart => parent(source.file.name),
        _ => source.file.name.trim_end_matches("/gotk-sync.yaml"),
    };
    path.trim_end_matches("/flux-system")
}

fn variant(entry: Entry, source: &Source<'_>, cluster: String, has_several_clusters: bool) -> Option<Variant> {
    let of = source.path.clone();
    Some(match entry {
        Entry::Variant => Variant { kind: VariantKind::ValuesFile, of: source.folder().to_owned(), name: of },
        _ if cluster.is_empty() && !has_several_clusters => return None,
        Entry::Helmfile => Variant { kind: VariantKind::Environment, of, name: cluster },
        _ if cluster.is_empty() => Variant { kind: VariantKind::Destination, of, name: "in-cluster".to_owned() },
        _ => Variant { kind: VariantKind::Destination, of, name: cluster },
    })
}

/// Describes a file that nothing deploys and that is not meant to be deployed by itself.
fn not_deployed(entry: Entry, source: &Source<'_>, repository: &Repository<'_>) -> Option<String> {
    let is_base = source.folder().split('/').any(|name| matches!(name, "base" | "bases" | "_base"));
    let is_manifest = !source.objects.is_empty() && !source.objects.iter().any(is_cluster_config);
    match entry {
        Entry::Kustomization if is_base || kind(&source.document()) == "Component" => {
            Some(format!("the Kustomize base `{}`, which no overlay in the inputs uses", source.folder()))
        }
        Entry::Plain if is_manifest && repository.kustomization(source.folder()).is_some() => {
            Some(format!("`{}`, which the kustomization beside it does not list", source.path))
        }
        _ => None,
    }
}

/// A fix for one cluster must not edit a base that others deploy too.
fn mark_shared(mut scopes: Vec<Scope>) -> Vec<Scope> {
    let mut uses = HashMap::<InputId, usize>::new();
    scopes.retain(|Scope { inventory, .. }| {
        inventory.declares_something() || !inventory.gaps.is_empty() || !inventory.problems.is_empty()
    });
    for id in scopes.iter().flat_map(|scope| &scope.inputs) {
        *uses.entry(*id).or_default() += 1;
    }
    for scope in &mut scopes {
        let shared = scope.inputs.iter().filter(|id| uses.get(id) > Some(&1));
        scope.inventory.repeated.extend(shared.map(|id| Span { input: *id, start: 0, end: u32::MAX }));
    }
    scopes
}
