//! Decides which Terraform roots, stacks and manifests make up each cluster.
//!
//! Scopes are joined first by what the caller states and the files declare, and then by guesses. A cluster keeps the
//! parts that it had before the guesses, so that a result can be compared with theirs.

mod controllers;
mod group;
mod guardrails;
mod iam;
mod links;
mod names;
mod stated;
mod unique_keys;
mod view;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use rolefit_model::catalog::Controller;
use rolefit_model::{Gap, Inventory, Role, Scope, ScopeKind};
use rolefit_read::paths::{environment_of, normalized, parent};
use rolefit_syntax::text::{InputId, Span, Text};

use self::controllers::ScopeLinks;
use self::group::{Group, ScopeId};
use self::iam::IamIndex;
use self::links::Linker;
use self::names::{Names, has_unread_cluster};
use self::stated::StatedGroups;
use self::unique_keys::{UniqueKey, UniqueKeys};
use self::view::ViewBuilder;
use super::Options;
use super::facts::agreed_setting;
use super::policies::role_key;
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
    /// Where a view rests on a guess: the views of each part that the cluster had before any guess.
    pub parts: Vec<Vec<View>>,
    /// Every file that it is read from, those of the roots whose outputs it reads included.
    pub inputs: BTreeSet<InputId>,
}

/// One reading of a cluster's files.
#[derive(Debug, Default)]
pub struct View {
    pub inventory: Inventory,
    pub guesses: Vec<Rc<Guess>>,
    /// Indexes into [`Options::pins`].
    pub pins: Vec<usize>,
    /// The controllers that are to be checked here even if nothing installs them.
    pub named: BTreeSet<String>,
    /// The roles, in lower case, that are here only to be referred to, or whose workloads another cluster shows.
    pub roles_used_elsewhere: BTreeSet<String>,
    /// Tells it from the cluster's other views.
    pub label: Option<String>,
    /// The other scopes that it takes roles or policies from.
    imported: BTreeSet<ScopeId>,
}

#[derive(Debug)]
pub struct Guess {
    premise: Premise,
    /// The files that the guess brings together.
    inputs: BTreeSet<InputId>,
    /// The role that the guess picks, where it is about one.
    role: Option<Text>,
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
    pub fn guess_for(&self, role: Option<&Role>, places: &[Span]) -> Option<&Premise> {
        let is_of_role = |guess: &Guess| role.is_some_and(|role| guess.role.as_deref() == Some(role.name()));
        let touches = |guess: &Guess| places.iter().any(|place| guess.inputs.contains(&place.input));
        let guesses = self.guesses.iter().map(Rc::as_ref);
        guesses
            .min_by_key(|guess| (!is_of_role(guess), !touches(guess), guess.role.is_some()))
            .map(|guess| &guess.premise)
    }
}

pub fn resolve(mut scopes: Vec<Scope>, options: &Options<'_>) -> Vec<Cluster> {
    // The order of the inputs decides nothing.
    scopes.sort_by(|one, other| (&one.name, one.kind).cmp(&(&other.name, other.kind)));
    scopes.iter_mut().for_each(place_roles_in_account);
    let scopes = &scopes[..];
    let has_charts = scopes.iter().any(|scope| !scope.inventory.helm_releases.is_empty());
    let controllers = if has_charts { options.catalog.all() } else { Vec::new() };
    let keys: Vec<_> = scopes.iter().enumerate().map(|(id, scope)| UniqueKeys::of(id, scope, &controllers)).collect();
    let iam = IamIndex::new(scopes);
    let Groups { parts, joined } = Groups::new(&StatedGroups { scopes, keys: &keys, options }, &controllers, &iam);

    let builder = ClusterBuilder::new(ViewBuilder { scopes, keys: &keys, iam: &iam, options }, &parts);
    let mut clusters: Vec<_> = joined.iter().map(|group| builder.cluster(group)).collect();
    tell_apart(&mut clusters);
    clusters
}

struct Groups {
    /// What the caller's statements and the declared names give.
    parts: Vec<Group>,
    /// The same after the guesses.
    joined: Vec<Group>,
}

impl Groups {
    fn new(stated: &StatedGroups<'_>, controllers: &[Rc<Controller>], iam: &IamIndex<'_>) -> Self {
        let StatedGroups { scopes, options, .. } = *stated;
        let mut groups = stated.groups();
        if groups.len() < 2 {
            let mut only = groups.pop().unwrap_or_default();
            let pinned = options.pins.iter().filter_map(|pin| pin.named.as_ref());
            only.named.extend(options.named.iter().chain(pinned).map(|named| named.controller.id.clone()));
            only.parts.insert(0);
            return Self { parts: vec![only.clone()], joined: vec![only] };
        }

        let files: BTreeSet<_> = options.call.inputs.iter().map(|input| normalized(&input.name)).collect();
        let mut links = Vec::new();
        for (id, scope) in scopes.iter().enumerate() {
            let folder = if files.contains(&scope.path) { parent(&scope.path) } else { &scope.path };
            links.push(ScopeLinks {
                inventory: &scope.inventory,
                folder,
                is_chosen: stated.is_chosen(id),
                names: Names::of(scope, folder, controllers, iam),
                presences: BTreeMap::new(),
            });
        }
        controllers::find(&mut links, options, iam);
        let linker = Linker { scopes, links: &links };
        let mut parts = stated.follow_named(linker.follow_declared(groups), &links);
        for (index, part) in parts.iter_mut().enumerate() {
            part.parts.insert(index);
        }
        let joined = linker.follow_guessed(parts.iter().map(|part| ready_for_guesses(part, scopes)).collect());
        Self { parts, joined }
    }
}

/// Adds the keys that are too weak to overrule a declared link, and strong enough to rule out a guess.
fn ready_for_guesses(part: &Group, scopes: &[Scope]) -> Group {
    let mut group = part.clone();
    let environments: BTreeSet<_> = part.members(scopes).filter_map(|scope| environment_of(&scope.name)).collect();
    if let Some(only) = environments.first().filter(|_| environments.len() == 1) {
        group.keys.add(UniqueKey::Environment, only);
    }
    if let Some(maker) = part.members(scopes).find(|scope| has_unread_cluster(&scope.inventory)) {
        group.keys.add(UniqueKey::UnreadDeclaration, &maker.name);
    }
    group
}

struct ClusterBuilder<'b> {
    views: ViewBuilder<'b>,
    parts: &'b [Group],
    /// By scope, the roles that it declares and another part uses.
    used_elsewhere: BTreeMap<ScopeId, Vec<String>>,
    guardrails: Vec<&'b Scope>,
    scopes_by_name: HashMap<&'b str, &'b Scope>,
}

impl<'b> ClusterBuilder<'b> {
    fn new(views: ViewBuilder<'b>, parts: &'b [Group]) -> Self {
        let mut used_elsewhere = BTreeMap::<ScopeId, Vec<String>>::new();
        if parts.len() > 1 {
            for declaration in parts.iter().flat_map(|part| views.roles_used_from_elsewhere(part)) {
                let name = views.iam.role(declaration).map(|role| role_key(role.name()));
                used_elsewhere.entry(declaration.scope).or_default().extend(name);
            }
        }
        let guardrails = views.scopes.iter().filter(|scope| guardrails::is_guardrail(scope)).collect();
        let scopes_by_name = views.scopes.iter().map(|scope| (scope.name.as_str(), scope)).collect();
        Self { views, parts, used_elsewhere, guardrails, scopes_by_name }
    }

    fn cluster(&self, group: &Group) -> Cluster {
        let scopes = self.views.scopes;
        let views = self.completed(self.views.likeliest(group), group);
        let mut parts = Vec::new();
        if views.iter().any(|view| !view.guesses.is_empty()) {
            let own = group.parts.iter().filter_map(|index| self.parts.get(*index));
            parts.extend(own.map(|part| self.completed(self.views.without_guesses(part), part)));
        }
        let imported = views.iter().chain(parts.iter().flatten()).flat_map(|view| &view.imported);
        let inputs = self.inputs_behind(imported.chain(&group.scopes).filter_map(|id| scopes.get(*id)).collect());

        // The main scope comes first: the one that declares the cluster, or else one that is deployed.
        let mut members: Vec<_> = group.members(scopes).collect();
        members.sort_by_key(|scope| (scope.inventory.clusters.is_empty(), scope.kind == ScopeKind::Loose));
        let roots: Vec<_> = members.iter().map(|scope| scope.name.clone()).collect();
        let name = group.name.as_deref().or(group.keys.cluster_name());
        let label = name.or(roots.first().map(String::as_str).filter(|path| !path.is_empty())).unwrap_or(".");
        Cluster { name: name.map(str::to_owned), label: label.to_owned(), roots, views, parts, inputs }
    }

    /// Adds what the caller states of the group, and the guesses that made it.
    fn completed(&self, mut views: Vec<View>, group: &Group) -> Vec<View> {
        let options = self.views.options;
        for view in &mut views {
            view.pins = group.pins.iter().copied().collect();
            view.named = group.named.clone();
            let used_elsewhere = group.scopes.iter().filter_map(|id| self.used_elsewhere.get(id)).flatten();
            view.roles_used_elsewhere.extend(used_elsewhere.cloned());
            if group.parts.len() > 1 {
                view.guesses.extend_from_slice(&group.guesses);
            }
            for guardrail in &self.guardrails {
                if guardrails::applies(guardrail, view, options) {
                    view.inventory.extend(guardrail.inventory.clone());
                }
            }
            view.inventory.gaps.extend(empty_cluster(group, options));
        }
        views
    }

    /// The files of some scopes, of the roots whose outputs they read, and so on.
    fn inputs_behind(&self, mut pending: Vec<&'b Scope>) -> BTreeSet<InputId> {
        let mut inputs = BTreeSet::new();
        let mut seen = BTreeSet::new();
        while let Some(scope) = pending.pop() {
            inputs.extend(&scope.inputs);
            let used = scope.uses.iter().map(String::as_str).filter(|name| seen.insert(*name));
            pending.extend(used.filter_map(|name| self.scopes_by_name.get(name)));
        }
        inputs
    }
}

/// An ARN's account is part of its name, so a role needs that of the root that declares it.
fn place_roles_in_account(scope: &mut Scope) {
    let Some(account) = agreed_setting(&scope.inventory, "account").cloned() else { return };
    for role in scope.inventory.roles.iter_mut().filter(|role| role.account.as_ref().is_none_or(Text::has_symbol)) {
        role.account = Some(account.clone());
    }
}

fn empty_cluster(group: &Group, options: &Options<'_>) -> Option<Gap> {
    let pins = group.pins.iter().filter_map(|index| options.pins.get(*index));
    let name = pins.filter(|pin| pin.index.is_none() && group.scopes.is_empty()).find_map(|it| it.pin.name.as_ref())?;
    let what = format!("the cluster `{name}`, whose paths hold no root, stack or entry point");
    Some(Gap::new(what, "Name folders that are deployed as they stand, and not a module or a base.", Span::NOWHERE))
}

/// Clusters of one name, as in two accounts, also go by their paths.
fn tell_apart(clusters: &mut [Cluster]) {
    let mut by_label = BTreeMap::<String, Vec<&mut Cluster>>::new();
    for cluster in clusters {
        by_label.entry(cluster.label.clone()).or_default().push(cluster);
    }
    for group in by_label.values_mut().filter(|group| group.len() > 1) {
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
