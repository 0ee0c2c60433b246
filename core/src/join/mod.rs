//! Decides which Terraform roots, stacks and manifests are judged together.

mod alias;
mod group;
mod links;
mod loan;
mod names;

use std::collections::BTreeMap;

use group::{Group, rivals};
use rolefit_types::CheckCall;

use rolefit_model::{Gap, MayGrant, PolicyKind, Scope, ScopeKind};
use rolefit_read::paths::{normalized, parent, under};
use rolefit_syntax::text::Span;

/// So many files, given by name, are one set-up. So are half as many parts of a folder, if none is another's rival.
const HANDFUL: usize = 24;

trait Joinable {
    fn absorb(&mut self, other: Self);
    fn path(&self) -> String;
    fn has_file(&self, path: &str, call: &CheckCall) -> bool;
    fn folder(&self, call: &CheckCall) -> String;
    fn is_given(&self, call: &CheckCall) -> bool;
    fn binds_all(&self) -> bool;
}

impl Joinable for Scope {
    fn absorb(&mut self, other: Self) {
        let rank = |scope: &Self| (scope.kind, scope.inputs.len());
        if self.inputs.is_empty() || rank(&other) > rank(self) {
            (self.name, self.kind) = (other.name, other.kind);
        }
        self.inputs.extend(other.inputs);
        self.inventory.extend(other.inventory);
    }

    /// Its folder or file: its name, less the var-file or destination that follows in brackets.
    fn path(&self) -> String {
        normalized(
            self.name.rsplit_once(" (").filter(|_| self.name.ends_with(')')).map_or(&self.name, |(path, _)| path),
        )
    }

    fn has_file(&self, path: &str, call: &CheckCall) -> bool {
        let path = normalized(path);
        self.inputs.iter().filter_map(|id| call.inputs.get(*id as usize)).any(|input| normalized(&input.name) == path)
    }

    fn folder(&self, call: &CheckCall) -> String {
        let path = self.path();
        if self.has_file(&path, call) { parent(&path).into() } else { path }
    }

    fn is_given(&self, call: &CheckCall) -> bool {
        self.inputs.first().and_then(|id| call.inputs.get(*id as usize)).is_some_and(|input| !input.discovered)
    }

    /// Whether it is a boundary or a service control policy, which the caller gives for every role.
    fn binds_all(&self) -> bool {
        self.inventory.policies.iter().any(|policy| matches!(policy.kind, PolicyKind::Boundary | PolicyKind::Scp))
            && self.kind == ScopeKind::Loose
    }
}

/// One scope for each cluster.
pub fn join(scopes: Vec<Scope>, call: &CheckCall) -> Vec<Scope> {
    let is_alone = scopes.len() == 1 && call.clusters.is_empty();
    let mut clusters = if is_alone { vec![merged(scopes, "")] } else { clusters(scopes, call) };
    clusters.iter_mut().for_each(links::adopt_roles);
    clusters
}

fn clusters(scopes: Vec<Scope>, call: &CheckCall) -> Vec<Scope> {
    let (limits, scopes): (Vec<_>, Vec<_>) = scopes.into_iter().partition(Scope::binds_all);
    let (mut joined, rest) = named_clusters(scopes, call);
    let (rest, notes): (Vec<_>, Vec<_>) = rest.into_iter().partition(|scope| scope.inventory.declares_something());
    let is_given = rest.len() <= HANDFUL && rest.iter().all(|scope| scope.is_given(call));
    let groups: Vec<Group> =
        rest.into_iter().enumerate().map(|(id, scope)| Group::new(id, scope, is_given, call)).collect();
    let is_few = is_given || groups.len() <= HANDFUL / 2;
    if joined.is_empty() && is_few && !rivals(&groups.iter().collect::<Vec<_>>()).contains(&true) {
        let (given, found): (Vec<_>, Vec<_>) = notes.into_iter().partition(|scope| is_given || scope.is_given(call));
        let all = merged(groups.into_iter().map(|group| group.scope).chain(limits).chain(given).collect(), "");
        return std::iter::once(all).chain(found).collect();
    }
    joined.extend(links::follow(by_folder(groups)));
    for scope in &mut joined {
        limits.iter().for_each(|limit| scope.inventory.extend(limit.inventory.clone()));
    }
    joined.extend(notes);
    joined
}

fn merged(scopes: Vec<Scope>, name: &str) -> Scope {
    let mut all = Scope::default();
    scopes.into_iter().for_each(|scope| all.absorb(scope));
    Scope { name: name.into(), ..all }
}

/// The clusters that the caller describes, and the scopes that are in none of them.
fn named_clusters(mut scopes: Vec<Scope>, call: &CheckCall) -> (Vec<Scope>, Vec<Scope>) {
    let mut is_taken = vec![false; scopes.len()];
    let mut clusters = Vec::new();
    for cluster in &call.clusters {
        let is_listed = |scope: &Scope| {
            let is_within = |path: String| under(&scope.path(), &path).is_some();
            // A kustomization or a chart may be named by its file, though its scope is named by its folder.
            let entry =
                scope.inputs.first().and_then(|id| call.inputs.get(*id as usize)).map(|input| normalized(&input.name));
            let is_named = |path: &String| {
                *path == scope.name || scope.kind == ScopeKind::Manifests && entry == Some(normalized(path))
            };
            cluster.paths.iter().any(|path| is_named(path) || is_within(normalized(path)))
        };
        // A root is evaluated once for each set of var-files, and the set that has most of this cluster's is its own.
        let var_files = |scope: &Scope| cluster.var_files.iter().filter(|file| scope.has_file(file, call)).count();
        let with_files: Vec<_> =
            scopes.iter().map(|scope| (scope.path(), var_files(scope))).filter(|(_, count)| *count > 0).collect();
        let mut members = Vec::new();
        for (scope, is_taken) in scopes.iter().zip(&mut is_taken).filter(|(scope, _)| is_listed(scope)) {
            *is_taken = true;
            if !with_files.iter().any(|(path, count)| *path == scope.path() && *count > var_files(scope)) {
                members.push(scope.clone());
            }
        }
        let mut joined = merged(members, &cluster.name);
        if joined.inputs.is_empty() {
            joined.inventory.gaps.push(Gap {
                what: format!("the cluster `{}`, whose paths hold no root, stack or entry point", cluster.name),
                instead: "Name folders that are deployed as they stand, and not a module or a base.".into(),
                span: Span::NOWHERE,
                grants: MayGrant::NoOne,
                ..Gap::default()
            });
        }
        clusters.push(joined);
    }
    let mut is_taken = is_taken.into_iter();
    scopes.retain(|_| is_taken.next() == Some(false));
    (clusters, scopes)
}

/// What lies in one folder belongs together, but for rivals such as `dev.yaml` and `prod.yaml`.
fn by_folder(groups: Vec<Group>) -> Vec<Group> {
    let (mut places, mut folders) = (BTreeMap::<String, usize>::new(), Vec::new());
    for group in groups {
        let at = *places.entry(group.folder.clone()).or_insert(folders.len());
        folders.resize_with(places.len(), Vec::new);
        folders[at].push(group);
    }
    let mut joined = Vec::new();
    for members in folders {
        let is_rival = rivals(&members.iter().collect::<Vec<_>>());
        let mut common: Option<Group> = None;
        for (member, is_rival) in members.into_iter().zip(is_rival) {
            match &mut common {
                _ if is_rival => joined.push(member),
                Some(common) => {
                    common.absorb(member);
                    if common.scope.name.starts_with(&common.folder) && !common.folder.is_empty() {
                        common.scope.name.clone_from(&common.folder);
                    }
                }
                None => common = Some(member),
            }
        }
        joined.extend(common);
    }
    joined
}
