//! Joins the groups in which one scope uses a name that another declares.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rolefit_model::Scope;
use rolefit_read::paths::{environment_of, words};

use super::Guess;
use super::group::{Edge, Group, ScopeId, join};
use super::names::{Kind, Names, is_cluster_side};

/// References and exact names, the most telling first: each join narrows what the later names can mean.
const DECLARED: [Kind; 9] = [
    Kind::Outputs,
    Kind::Cluster,
    Kind::Role,
    Kind::Caller,
    Kind::Binding,
    Kind::ServiceAccount,
    Kind::Object,
    Kind::ControllerBeside,
    Kind::ChosenController,
];

const GUESSED: [Kind; 9] = [
    Kind::Folder,
    Kind::Role,
    Kind::Namesake,
    Kind::UndeclaredRole,
    Kind::Chart,
    Kind::Controller,
    Kind::ControllersObjects,
    Kind::ControllersRole,
    Kind::Nodes,
];

pub struct Linker<'l> {
    pub scopes: &'l [Scope],
    pub names: &'l [Names],
}

impl Linker<'_> {
    /// Follows each name that has one meaning.
    pub fn follow_declared(&self, groups: Vec<Group>) -> Vec<Group> {
        DECLARED.into_iter().fold(groups, |groups, kind| self.follow(groups, kind, false))
    }

    /// Follows what is left: names with several meanings, folders, and likenesses.
    pub fn follow_guessed(&self, groups: Vec<Group>) -> Vec<Group> {
        DECLARED.into_iter().chain(GUESSED).fold(groups, |groups, kind| self.follow(groups, kind, true))
    }

    fn follow(&self, mut groups: Vec<Group>, kind: Kind, is_guess: bool) -> Vec<Group> {
        let mut homes = BTreeMap::<ScopeId, Vec<usize>>::new();
        let mut declarers = BTreeMap::<&str, BTreeSet<ScopeId>>::new();
        for (index, group) in groups.iter().enumerate() {
            // A role that stands with no cluster says nothing of which cluster uses it.
            let can_declare = kind != Kind::Role || self.members(group).any(|it| is_cluster_side(&it.inventory));
            for &id in group.scopes.iter().filter(|_| can_declare) {
                homes.entry(id).or_default().push(index);
                for name in self.names.get(id).into_iter().flat_map(|names| of_kind(&names.declared, kind)) {
                    declarers.entry(name).or_default().insert(id);
                }
            }
        }

        let (mut edges, mut undeclared) = (Vec::new(), BTreeMap::<&str, Vec<(usize, ScopeId)>>::new());
        for (from, group) in groups.iter().enumerate() {
            let used = group.scopes.iter().filter_map(|id| Some((*id, self.names.get(*id)?)));
            let used = used.flat_map(|(id, names)| of_kind(&names.used, kind).map(move |name| (name, id)));
            for (name, user) in used.collect::<BTreeMap<_, _>>() {
                let Some(declarers) = declarers.get(name) else {
                    undeclared.entry(name).or_default().push((from, user));
                    continue;
                };
                if !declarers.is_disjoint(&group.scopes) {
                    continue;
                }
                let can_join = |to: &usize| groups.get(*to).is_some_and(|it| !it.claims.conflicts_with(&group.claims));
                let reachable = |id: &ScopeId| {
                    let homes: Vec<_> = homes.get(id)?.iter().copied().filter(can_join).collect();
                    (!homes.is_empty()).then_some((homes, *id))
                };
                let meanings: BTreeMap<_, _> = declarers.iter().filter_map(reachable).collect();
                let path = |id: ScopeId| self.scopes.get(id).map_or("", |scope| scope.name.as_str());
                let meant = match meanings.len() {
                    1 => meanings.iter().next(),
                    _ if is_guess && kind != Kind::Nodes => {
                        most_alike(path(user), meanings.iter(), |(_, id)| path(**id))
                    }
                    _ => None,
                };
                let Some((homes, &declarer)) = meant else { continue };
                let guess = is_guess.then(|| self.guess(kind, name, &[user, declarer], meanings.len() > 1));
                edges.extend(homes.iter().map(|to| Edge { from, to: *to, guess: guess.clone() }));
            }
        }

        // Those that use one name belong together even where nothing declares it.
        let is_shared = matches!(kind, Kind::Cluster | Kind::Folder | Kind::UndeclaredRole);
        for (name, users) in undeclared.into_iter().filter(|(_, users)| is_shared && users.len() > 1) {
            let to = groups.len();
            groups.push(Group::default());
            let guess = |user| is_guess.then(|| self.guess(kind, name, &[user], false));
            edges.extend(users.into_iter().map(|(from, user)| Edge { from, to, guess: guess(user) }));
        }
        join(groups, &edges)
    }

    fn members<'g>(&'g self, group: &'g Group) -> impl Iterator<Item = &'g Scope> {
        group.scopes.iter().filter_map(|id| self.scopes.get(*id))
    }

    fn guess(&self, kind: Kind, name: &str, ends: &[ScopeId], is_by_path: bool) -> Rc<Guess> {
        let scopes: Vec<_> = ends.iter().filter_map(|id| self.scopes.get(*id)).collect();
        let label = |scope: &Scope| if scope.name.is_empty() { ".".to_owned() } else { scope.name.clone() };
        let text = match (kind, &scopes[..]) {
            (Kind::Folder, _) if name.is_empty() => "the files in the top folder belong to one cluster".to_owned(),
            (Kind::Folder, _) => format!("the files in `{name}` belong to one cluster"),
            (_, [user, declarer]) => {
                let because = match kind {
                    _ if is_by_path => "their paths are the most similar".to_owned(),
                    Kind::Chart | Kind::Controller | Kind::ControllersObjects => format!("both are about {name}"),
                    Kind::Nodes => "the second declares the only nodes that fit".to_owned(),
                    Kind::ControllersRole => {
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

fn of_kind(names: &BTreeSet<(Kind, String)>, kind: Kind) -> impl Iterator<Item = &str> {
    names.range((kind, String::new())..).take_while(move |(own, _)| *own == kind).map(|(_, name)| name.as_str())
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
