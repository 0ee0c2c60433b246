//! Sets of scopes that are one cluster's, and how links join them without ever joining two clusters.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rolefit_model::Scope;

use super::Guess;
use super::unique_keys::UniqueKeys;

/// An index into the readers' scopes.
pub type ScopeId = usize;

#[derive(Debug, Clone, Default)]
pub struct Group {
    pub scopes: BTreeSet<ScopeId>,
    pub keys: UniqueKeys,
    /// The name that the caller gives the cluster.
    pub name: Option<String>,
    /// Indexes into the call's pins.
    pub pins: BTreeSet<usize>,
    /// The controllers that the caller names and that are to be checked here, though nothing may install them.
    pub named: BTreeSet<String>,
    /// The caller gave its files together.
    pub is_stated: bool,
    /// The indexes of the groups that guesses made it of.
    pub parts: BTreeSet<usize>,
    pub guesses: Vec<Rc<Guess>>,
}

/// One group refers to another. Both are indexes into the list that is joined.
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub guess: Option<Rc<Guess>>,
}

impl Group {
    pub fn absorb(&mut self, other: &Self) {
        self.scopes.extend(&other.scopes);
        self.keys.extend(&other.keys);
        self.name = self.name.take().or_else(|| other.name.clone());
        self.pins.extend(&other.pins);
        self.named.extend(other.named.iter().cloned());
        self.is_stated |= other.is_stated;
        self.parts.extend(&other.parts);
        self.guesses.extend(other.guesses.iter().cloned());
    }

    pub fn members<'s>(&self, scopes: &'s [Scope]) -> impl Iterator<Item = &'s Scope> {
        self.scopes.iter().filter_map(|id| scopes.get(*id))
    }

    pub fn union<'g>(groups: impl IntoIterator<Item = &'g Self>) -> Self {
        let mut all = Self::default();
        for group in groups {
            all.absorb(group);
        }
        all
    }
}

/// Joins the groups that edges connect. Where some of those conflict, as `dev` and `prod` do, each of them keeps a
/// cluster of its own, and what they share is in them all.
pub fn join(groups: Vec<Group>, edges: &[Edge]) -> Vec<Group> {
    if edges.is_empty() {
        return groups;
    }
    let mut outgoing = BTreeMap::<usize, Vec<&Edge>>::new();
    for edge in edges {
        outgoing.entry(edge.from).or_default().push(edge);
    }
    let graph = Graph { groups: &groups, edges, outgoing };
    graph.clusters().iter().map(|members| graph.union(members)).collect()
}

struct Graph<'g> {
    groups: &'g [Group],
    edges: &'g [Edge],
    outgoing: BTreeMap<usize, Vec<&'g Edge>>,
}

impl Graph<'_> {
    /// The sets of groups to join. A group that several clusters share is in several.
    fn clusters(&self) -> BTreeSet<BTreeSet<usize>> {
        // Cut each edge between a group that conflicts with another and one that does not. The components that have
        // the former are the clusters' cores, and the others may be shared.
        let conflicting = self.conflicting();
        let uncut = self.edges.iter().filter(|edge| conflicting.contains(&edge.from) == conflicting.contains(&edge.to));
        let (cores, shared): (Vec<_>, Vec<_>) = components(self.groups.len(), uncut)
            .into_iter()
            .partition(|members| members.iter().any(|group| conflicting.contains(group)));

        let mut shared_index = BTreeMap::new();
        for (index, members) in shared.iter().enumerate() {
            shared_index.extend(members.iter().map(|group| (*group, index)));
        }
        let mut shared_beside = BTreeMap::<usize, BTreeSet<usize>>::new();
        for (own, other) in self.edges.iter().flat_map(|edge| [(edge.from, edge.to), (edge.to, edge.from)]) {
            if let Some(index) = shared_index.get(&other).filter(|_| conflicting.contains(&own)) {
                shared_beside.entry(own).or_default().insert(*index);
            }
        }

        let mut clusters = BTreeSet::new();
        for core in cores.into_iter().flat_map(|members| self.split(members)) {
            let beside = core.iter().filter_map(|group| shared_beside.get(group)).flatten();
            clusters.insert(beside.filter_map(|index| shared.get(*index)).flatten().chain(&core).copied().collect());
        }
        let taken: BTreeSet<_> = shared_beside.values().flatten().collect();
        let alone = shared.iter().enumerate().filter(|(index, _)| !taken.contains(index));
        clusters.extend(alone.map(|(_, members)| members.iter().copied().collect()));
        clusters
    }

    /// The groups that conflict with another that they are connected to.
    fn conflicting(&self) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        for members in components(self.groups.len(), self.edges.iter()) {
            let conflicts = UniqueKeys::conflicting(&self.keys(&members));
            found
                .extend(members.into_iter().zip(conflicts).filter_map(|(group, conflicts)| conflicts.then_some(group)));
        }
        found
    }

    /// Where linked groups conflict among themselves, each that refers to others stands with just those.
    fn split(&self, members: Vec<usize>) -> Vec<Vec<usize>> {
        if UniqueKeys::are_consistent(&self.keys(&members)) {
            return vec![members];
        }
        let mut sets = Vec::new();
        for &from in &members {
            let targets = self.edges_from(from).map(|edge| edge.to);
            let targets: Vec<_> = targets.filter(|to| members.binary_search(to).is_ok()).collect();
            let together = [&[from], &targets[..]].concat();
            if !UniqueKeys::are_consistent(&self.keys(&together)) {
                sets.extend(targets.into_iter().map(|to| vec![from, to]));
            } else if !targets.is_empty() {
                sets.push(together);
            }
        }
        sets
    }

    fn union(&self, members: &BTreeSet<usize>) -> Group {
        let mut group = Group::union(members.iter().filter_map(|index| self.groups.get(*index)));
        let within = members.iter().flat_map(|from| self.edges_from(*from)).filter(|edge| members.contains(&edge.to));
        group.guesses.extend(within.filter_map(|edge| edge.guess.clone()));
        group
    }

    fn keys(&self, members: &[usize]) -> Vec<&UniqueKeys> {
        members.iter().filter_map(|index| Some(&self.groups.get(*index)?.keys)).collect()
    }

    fn edges_from(&self, group: usize) -> impl Iterator<Item = &Edge> {
        self.outgoing.get(&group).into_iter().flatten().copied()
    }
}

/// The connected components, each in ascending order.
fn components<'e>(count: usize, edges: impl Iterator<Item = &'e Edge>) -> Vec<Vec<usize>> {
    let mut neighbours = BTreeMap::<usize, Vec<usize>>::new();
    for edge in edges {
        neighbours.entry(edge.from).or_default().push(edge.to);
        neighbours.entry(edge.to).or_default().push(edge.from);
    }
    let mut seen = BTreeSet::new();
    let mut components = Vec::new();
    for start in 0..count {
        let mut members = Vec::new();
        let mut pending = vec![start];
        while let Some(at) = pending.pop() {
            if seen.insert(at) {
                members.push(at);
                pending.extend(neighbours.get(&at).into_iter().flatten());
            }
        }
        if !members.is_empty() {
            members.sort_unstable();
            components.push(members);
        }
    }
    components
}
