//! Decides which Terraform roots, stacks and manifests make up each cluster.
//!
//! Scopes are joined first by what the caller states and the files declare, and then by guesses. A cluster keeps the
//! parts that it had before the guesses, so that a result can be held against them.

mod claims;
mod controllers;
mod group;
mod iam;
mod links;
mod names;
mod stated;
mod view;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use rolefit_model::catalog::Controller;
use rolefit_model::{Gap, Inventory, PolicyKind, Role, Scope, ScopeKind};
use rolefit_read::paths::{environment_of, normalized, parent};
use rolefit_syntax::text::{InputId, Span, Text};

use self::claims::{Claim, Claims};
use self::controllers::ScopeView;
use self::group::{Group, ScopeId};
use self::iam::IamIndex;
use self::links::Linker;
use self::names::Names;
use self::stated::Stater;
use self::view::Viewer;
use super::Statements;
use crate::diagnostic::{Basis, Premise};

pub struct Cluster {
    /// The name that the caller or the files give it.
    pub name: Option<String>,
    /// Tells it from the others: its name, or else the path of its main scope.
    pub label: String,
    /// The names of its scopes.
    pub roots: Vec<String>,
    /// The likeliest view, or several where a name has meanings that are as likely.
    pub views: Vec<View>,
    /// Where a view rests on a guess: each part that stands without any, in each way that it can be read.
    pub parts: Vec<Vec<View>>,
    /// Every file that it is read from, those of the roots whose outputs it reads included.
    pub inputs: BTreeSet<InputId>,
}

/// One reading of a cluster's files.
#[derive(Debug, Default)]
pub struct View {
    pub inventory: Inventory,
    pub inputs: BTreeSet<InputId>,
    pub guesses: Vec<Rc<Guess>>,
    /// Indexes into the statements' pins.
    pub pins: Vec<usize>,
    /// The controllers that are to be checked here even if nothing installs them.
    pub named: BTreeSet<String>,
    /// In lower case, the roles that are here only to be referred to, or whose workloads another cluster shows.
    pub roles_used_elsewhere: BTreeSet<String>,
    /// Tells it from the cluster's other views.
    pub label: Option<String>,
    imported: BTreeSet<ScopeId>,
}

#[derive(Debug)]
pub struct Guess {
    pub premise: Premise,
    /// The files that it brings together.
    pub inputs: BTreeSet<InputId>,
    /// The role that it picks, where it is about one.
    pub role: Option<Text>,
}

impl Guess {
    fn of_cluster(that: &str, inputs: BTreeSet<InputId>) -> Self {
        let settle = "To confirm the guess, list those paths in one entry of `checks` in `rolefit.json`.";
        Self {
            premise: Premise::new(Basis::GuessedLink, format!("rolefit guessed that {that}."), settle),
            inputs,
            role: None,
        }
    }

    fn of_role(that: &str, role: &Role, inputs: BTreeSet<InputId>) -> Self {
        let guess = Self::of_cluster(that, inputs);
        Self { premise: guess.premise.at(role.name.span), role: Some(role.name().into()), ..guess }
    }
}

impl View {
    /// The guess that bears most on this role and these places.
    pub fn guess_for(&self, role: Option<&Role>, places: &[Span]) -> Option<&Guess> {
        let is_of_role = |guess: &Guess| role.is_some_and(|role| guess.role.as_deref() == Some(role.name()));
        let touches = |guess: &Guess| places.iter().any(|place| guess.inputs.contains(&place.input));
        let guesses = self.guesses.iter().map(Rc::as_ref);
        guesses.min_by_key(|guess| (!is_of_role(guess), !touches(guess), guess.role.is_some()))
    }
}

/// Whether it is a boundary or a service control policy that the caller gives, which binds roles in every cluster.
fn is_guardrail(scope: &Scope) -> bool {
    let mut kinds = scope.inventory.policies.iter().map(|policy| &policy.kind);
    scope.kind == ScopeKind::Loose && kinds.any(|kind| matches!(kind, PolicyKind::Boundary | PolicyKind::Scp))
}

pub fn resolve(mut scopes: Vec<Scope>, statements: &Statements<'_>) -> Vec<Cluster> {
    // The order of the inputs decides nothing.
    scopes.sort_by(|one, other| (&one.name, one.kind).cmp(&(&other.name, other.kind)));
    scopes.iter_mut().for_each(place_roles_in_account);
    let scopes = &scopes[..];
    let has_charts = scopes.iter().any(|scope| !scope.inventory.helm_releases.is_empty());
    let controllers = if has_charts { statements.catalog.all() } else { Vec::new() };
    let claims: Vec<_> = scopes.iter().enumerate().map(|(id, scope)| Claims::of(id, scope, &controllers)).collect();
    let (iam, stater) = (IamIndex::new(scopes), Stater { scopes, claims: &claims, statements });
    let (firm, guessed) = group(&stater, &controllers, &iam);

    let viewer = Viewer { scopes, claims: &claims, iam: &iam, statements };
    let mut used_elsewhere = BTreeMap::<ScopeId, Vec<String>>::new();
    for declaration in firm.iter().filter(|_| firm.len() > 1).flat_map(|it| viewer.roles_used_from_elsewhere(it)) {
        used_elsewhere.entry(declaration.0).or_default().extend(iam.role(declaration).map(|it| iam::key(it.name())));
    }
    let finish = |mut views: Vec<View>, group: &Group| {
        for view in &mut views {
            (view.pins, view.named) = (group.pins.iter().copied().collect(), group.named.clone());
            let used = group.scopes.iter().filter_map(|id| used_elsewhere.get(id)).flatten();
            view.roles_used_elsewhere.extend(used.cloned());
            view.guesses.extend(group.guesses.iter().filter(|_| group.parts.len() > 1).cloned());
            add_guardrails(view, scopes, statements);
            view.inventory.gaps.extend(empty_cluster(group, statements));
        }
        views
    };
    let by_name = scopes.iter().map(|scope| (scope.name.as_str(), scope)).collect();
    let cluster = |group: &Group| {
        let views = finish(viewer.likeliest(group), group);
        let has_guess = views.iter().any(|view| !view.guesses.is_empty());
        let parts = group.parts.iter().filter(|_| has_guess).filter_map(|index| firm.get(*index));
        let mut members: Vec<_> = group.scopes.iter().filter_map(|id| scopes.get(*id)).collect();
        members.sort_by_key(|scope| (scope.inventory.clusters.is_empty(), scope.kind == ScopeKind::Loose));
        let name = group.name.clone().or_else(|| group.claims.cluster_name().map(str::to_owned));
        let path = members.first().map(|scope| scope.name.clone()).filter(|path| !path.is_empty());
        let parts: Vec<_> = parts.map(|part| finish(viewer.firm(part), part)).collect();
        let all_views = views.iter().chain(parts.iter().flatten());
        let read = all_views.flat_map(|view| &view.imported).chain(&group.scopes).filter_map(|id| scopes.get(*id));
        Cluster {
            inputs: inputs_behind(read.collect(), &by_name),
            label: name.clone().or(path).unwrap_or_else(|| ".".to_owned()),
            name,
            roots: members.iter().map(|scope| scope.name.clone()).collect(),
            parts,
            views,
        }
    };
    let mut clusters: Vec<_> = guessed.iter().map(cluster).collect();
    tell_apart(&mut clusters);
    clusters
}

/// The files of some scopes, of the roots whose outputs they read, and so on.
fn inputs_behind<'s>(mut pending: Vec<&'s Scope>, by_name: &HashMap<&str, &'s Scope>) -> BTreeSet<InputId> {
    let (mut inputs, mut seen) = (BTreeSet::new(), BTreeSet::new());
    while let Some(scope) = pending.pop() {
        inputs.extend(&scope.inputs);
        let used = scope.uses.iter().map(String::as_str).filter(|name| seen.insert(*name));
        pending.extend(used.filter_map(|name| by_name.get(name)));
    }
    inputs
}

/// The groups before any guess, and after.
fn group(stater: &Stater<'_>, charted: &[Rc<Controller>], iam: &IamIndex<'_>) -> (Vec<Group>, Vec<Group>) {
    let Stater { scopes, statements, .. } = *stater;
    let mut firm = stater.groups();
    if firm.is_empty() {
        firm.push(Group::default());
    }
    if let [only] = &mut firm[..] {
        let pinned = statements.pins.iter().filter_map(|pin| pin.named.as_ref());
        only.named.extend(statements.named.iter().chain(pinned).map(|named| named.controller.id.clone()));
        only.parts.insert(0);
        return (firm.clone(), firm);
    }
    let files: BTreeSet<_> = statements.call.inputs.iter().map(|input| normalized(&input.name)).collect();
    let views: Vec<_> = (0..)
        .zip(scopes)
        .map(|(id, scope)| ScopeView {
            inventory: &scope.inventory,
            folder: if files.contains(&scope.path) { parent(&scope.path) } else { &scope.path },
            is_chosen: stater.is_chosen(id),
        })
        .collect();
    let mut names: Vec<_> =
        scopes.iter().zip(&views).map(|(scope, view)| Names::of(scope, view.folder, charted, iam)).collect();
    let presences = controllers::survey(&views, &mut names, statements, iam);
    let linker = Linker { scopes, names: &names };
    let mut firm = stater.follow_named(linker.follow_declared(firm), &presences);

    for (index, group) in firm.iter_mut().enumerate() {
        group.parts.insert(index);
    }
    let mut guessed = firm.clone();
    for group in &mut guessed {
        let paths = group.scopes.iter().filter_map(|id| scopes.get(*id)).map(|scope| &scope.name);
        let environments: BTreeSet<_> = paths.filter_map(|path| environment_of(path)).collect();
        if let Some(only) = environments.first().filter(|_| environments.len() == 1) {
            group.claims.add(Claim::Environment, only);
        }
    }
    let guessed = linker.follow_guessed(guessed);
    (firm, guessed)
}

/// An ARN's account is part of its name, so a role needs that of the root that declares it.
fn place_roles_in_account(scope: &mut Scope) {
    let Inventory { settings, roles, .. } = &mut scope.inventory;
    let mut accounts = settings.iter().filter(|setting| setting.id == "account").map(|setting| &setting.value);
    let account = accounts.next().filter(|first| !first.has_symbol() && accounts.all(|other| other == *first));
    for role in roles.iter_mut().filter(|role| role.account.as_ref().is_none_or(Text::has_symbol)) {
        role.account = account.cloned().or(role.account.take());
    }
}

fn add_guardrails(view: &mut View, scopes: &[Scope], statements: &Statements<'_>) {
    for scope in scopes.iter().filter(|scope| is_guardrail(scope)) {
        let pins = statements.pins.iter().enumerate();
        let mut owners = pins.filter(|(_, it)| it.pin.guardrails.iter().any(|name| normalized(name) == scope.path));
        let is_of_a_pin =
            statements.call.pins.iter().flat_map(|pin| &pin.guardrails).any(|it| normalized(it) == scope.path);
        // A service control policy binds the roles of its pin's paths in a cluster that has no pin too.
        let is_scp = view.pins.is_empty() && scope.inventory.policies.iter().any(|it| it.kind == PolicyKind::Scp);
        let declares_a_role = |paths: &[String]| {
            let mut files =
                view.inventory.roles.iter().filter_map(|role| statements.sources.input(role.declaration.span.input));
            files.any(|file| {
                paths
                    .iter()
                    .any(|path| rolefit_read::paths::under(&normalized(&file.name), &normalized(path)).is_some())
            })
        };
        if !is_of_a_pin
            || owners.any(|(index, it)| view.pins.contains(&index) || (is_scp && declares_a_role(&it.pin.paths)))
        {
            view.inventory.extend(scope.inventory.clone());
        }
    }
}

fn empty_cluster(group: &Group, statements: &Statements<'_>) -> Option<Gap> {
    let pins = group.pins.iter().filter_map(|index| statements.pins.get(*index));
    let name = pins.filter(|pin| pin.index.is_none() && group.scopes.is_empty()).find_map(|it| it.pin.name.as_ref())?;
    let what = format!("the cluster `{name}`, whose paths hold no root, stack or entry point");
    Some(Gap::new(what, "Name folders that are deployed as they stand, and not a module or a base.", Span::NOWHERE))
}

/// Clusters of one name, as in two accounts, also go by their paths.
fn tell_apart(clusters: &mut [Cluster]) {
    let mut namesakes = BTreeMap::<String, Vec<&mut Cluster>>::new();
    for cluster in clusters {
        namesakes.entry(cluster.label.clone()).or_default().push(cluster);
    }
    for group in namesakes.values_mut().filter(|group| group.len() > 1) {
        let mut uses = BTreeMap::<String, usize>::new();
        for root in group.iter().flat_map(|cluster| &cluster.roots) {
            *uses.entry(root.clone()).or_default() += 1;
        }
        for cluster in group {
            let own = cluster.roots.iter().find(|root| uses.get(*root) == Some(&1) && **root != cluster.label);
            if let Some(root) = own.filter(|root| !root.is_empty()) {
                cluster.label =
                    if cluster.name.is_some() { format!("{} ({root})", cluster.label) } else { root.clone() };
            }
        }
    }
}
