//! Joins the groups in which one scope uses a name that another declares.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rolefit_model::Scope;
use rolefit_read::paths::{environment_of, words};
use rolefit_types::Evidence;

use super::Guess;
use super::controllers::ScopeLinks;
use super::group::{Edge, Group, ScopeId, join};
use super::names::{NameKind, has_cluster_resources};

/// References and exact names, the most specific first: each join narrows what the later names can mean.
const DECLARED: [NameKind; 9] = [
    NameKind::Outputs,
    NameKind::Cluster,
    NameKind::Role,
    NameKind::Caller,
    NameKind::Binding,
    NameKind::ServiceAccount,
    NameKind::Object,
    NameKind::ControllerInFolder,
    NameKind::ChosenController,
];

/// What links scopes only by a guess, in the same order.
const GUESSED: [NameKind; 9] = [
    NameKind::Folder,
    NameKind::Role,
    NameKind::ServiceAccountName,
    NameKind::UndeclaredRole,
    NameKind::Chart,
    NameKind::Controller,
    NameKind::ControllerObjects,
    NameKind::ControllerRole,
    NameKind::Nodes,
];

/// Who declares the names of one kind.
#[derive(Default)]
struct Declarations<'l> {
    scopes_by_name: BTreeMap<&'l str, BTreeSet<ScopeId>>,
    groups_by_scope: BTreeMap<ScopeId, Vec<usize>>,
}

impl Declarations<'_> {
    /// What a name may mean to `user`: the groups of one declarer that it can join, with that declarer.
    /// Declarers that are in the same groups are one meaning.
    fn meanings(&self, declarers: &BTreeSet<ScopeId>, user: &Group, groups: &[Group]) -> BTreeMap<Vec<usize>, ScopeId> {
        let can_join = |index: &usize| groups.get(*index).is_some_and(|group| !group.keys.conflicts_with(&user.keys));
        let meaning = |declarer: &ScopeId| {
            let joinable: Vec<_> = self.groups_by_scope.get(declarer)?.iter().copied().filter(can_join).collect();
            (!joinable.is_empty()).then_some((joinable, *declarer))
        };
        declarers.iter().filter_map(meaning).collect()
    }
}

pub struct Linker<'l> {
    pub scopes: &'l [Scope],
    /// For each of the scopes.
    pub links: &'l [ScopeLinks<'l>],
}

impl Linker<'_> {
    /// Follows each name that has one meaning.
    pub fn follow_declared(&self, groups: Vec<Group>) -> Vec<Group> {
        DECLARED.into_iter().fold(groups, |groups, kind| self.follow(groups, kind, Evidence::Declared))
    }

    /// Follows what is left: names with several meanings, folders, and likenesses.
    pub fn follow_guessed(&self, groups: Vec<Group>) -> Vec<Group> {
        // A role is likelier to be for the copy of a service account that has an annotation than for one that has none.
        let kinds = [NameKind::TrustedSubject].into_iter().chain(DECLARED).chain(GUESSED);
        kinds.fold(groups, |groups, kind| self.follow(groups, kind, Evidence::Guessed))
    }

    fn follow(&self, mut groups: Vec<Group>, kind: NameKind, evidence: Evidence) -> Vec<Group> {
        let is_guess = evidence == Evidence::Guessed;
        let declarations = self.declarations(&groups, kind);
        let mut edges = Vec::new();
        let mut undeclared = BTreeMap::<&str, Vec<(usize, ScopeId)>>::new();
        for (from, group) in groups.iter().enumerate() {
            for (name, user) in self.uses(group, kind) {
                let Some(declarers) = declarations.scopes_by_name.get(name) else {
                    undeclared.entry(name).or_default().push((from, user));
                    continue;
                };
                if !declarers.is_disjoint(&group.scopes) {
                    continue;
                }
                let meanings = declarations.meanings(declarers, group, &groups);
                let is_ambiguous = meanings.len() > 1;
                let meant = if !is_ambiguous {
                    meanings.into_iter().next()
                } else if is_guess && kind != NameKind::Nodes {
                    most_alike(self.path(user), meanings.into_iter(), |(_, declarer)| self.path(*declarer))
                } else {
                    None
                };
                let Some((targets, declarer)) = meant else { continue };
                let guess = is_guess.then(|| self.guess(kind, name, &[user, declarer], is_ambiguous));
                edges.extend(targets.into_iter().map(|to| Edge { from, to, guess: guess.clone() }));
            }
        }

        // The groups that use one such name belong together even where nothing declares it. An empty group joins them.
        if matches!(kind, NameKind::Cluster | NameKind::Folder | NameKind::UndeclaredRole) {
            for (name, users) in undeclared.into_iter().filter(|(_, users)| users.len() > 1) {
                let to = groups.len();
                groups.push(Group::default());
                let guess = |user| is_guess.then(|| self.guess(kind, name, &[user], false));
                edges.extend(users.into_iter().map(|(from, user)| Edge { from, to, guess: guess(user) }));
            }
        }
        join(groups, &edges)
    }

    fn declarations(&self, groups: &[Group], kind: NameKind) -> Declarations<'_> {
        let mut found = Declarations::default();
        for (index, group) in groups.iter().enumerate() {
            // A role that stands with no cluster says nothing of which cluster uses it.
            if kind == NameKind::Role && !group.members(self.scopes).any(|it| has_cluster_resources(&it.inventory)) {
                continue;
            }
            for &id in &group.scopes {
                found.groups_by_scope.entry(id).or_default().push(index);
                for name in self.links.get(id).into_iter().flat_map(|it| it.names.declared(kind)) {
                    found.scopes_by_name.entry(name).or_default().insert(id);
                }
            }
        }
        found
    }

    /// Each name that the group uses, with one of its scopes that does.
    fn uses(&self, group: &Group, kind: NameKind) -> BTreeMap<&str, ScopeId> {
        let of_scopes = group.scopes.iter().filter_map(|id| Some((*id, &self.links.get(*id)?.names)));
        of_scopes.flat_map(|(id, names)| names.used(kind).map(move |name| (name, id))).collect()
    }

    fn path(&self, id: ScopeId) -> &str {
        self.scopes.get(id).map_or("", |scope| &scope.name)
    }

    /// `ends` are the scope that uses the name and, if there is one, the scope that declares it.
    fn guess(&self, kind: NameKind, name: &str, ends: &[ScopeId], is_by_path: bool) -> Rc<Guess> {
        let scopes: Vec<_> = ends.iter().filter_map(|id| self.scopes.get(*id)).collect();
        let label = |scope: &Scope| if scope.name.is_empty() { ".".to_owned() } else { scope.name.clone() };
        let text = match (kind, &scopes[..]) {
            (NameKind::Folder, _) if name.is_empty() => "the files in the top folder belong to one cluster".to_owned(),
            (NameKind::Folder, _) => format!("the files in `{name}` belong to one cluster"),
            (_, [user, declarer]) => {
                let because = match kind {
                    _ if is_by_path => "their paths are the most similar".to_owned(),
                    NameKind::Chart | NameKind::Controller | NameKind::ControllerObjects => {
                        format!("both are about {name}")
                    }
                    NameKind::Nodes => "the second declares the only nodes that fit".to_owned(),
                    NameKind::ControllerRole => {
                        format!("the second has a role or a policy that seems meant for {name}")
                    }
                    _ => format!("both name `{}`", name.rsplit(' ').next().unwrap_or(name)),
                };
                format!("`{}` and `{}` belong to one cluster, since {because}", label(user), label(declarer))
            }
            _ => format!("the files that name `{name}` belong to one cluster"),
        };
        Rc::new(Guess::of_cluster(&text, scopes.iter().flat_map(|scope| &scope.inputs).copied().collect()))
    }
}

/// The candidate whose path shares most words with `path`, unless another shares as many. It is only ever a guess.
pub fn most_alike<'p, T>(
    path: &str,
    candidates: impl Iterator<Item = T>,
    path_of: impl Fn(&T) -> &'p str,
) -> Option<T> {
    let environment = environment_of(path);
    let likeness = |other: &str| {
        let shared = words(path).filter(|word| words(other).any(|theirs| theirs == *word)).count();
        (environment.is_some() && environment == environment_of(other), shared)
    };
    let mut ranked = BTreeMap::<_, Vec<T>>::new();
    for candidate in candidates {
        ranked.entry(likeness(path_of(&candidate))).or_default().push(candidate);
    }
    ranked.pop_last().and_then(|(_, mut best)| best.pop().filter(|_| best.is_empty()))
}
