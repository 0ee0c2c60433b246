//! Sets of scopes that are one cluster's, and how links join them without ever joining two clusters.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Guess;
use super::claims::Claims;

/// An index into the readers' scopes.
pub type ScopeId = usize;

#[derive(Debug, Clone, Default)]
pub struct Group {
    pub scopes: BTreeSet<ScopeId>,
    pub claims: Claims,
    /// The name that the caller gives it.
    pub name: Option<String>,
    /// Indexes into the call's pins.
    pub pins: BTreeSet<usize>,
    /// The controllers that the caller names and that are to be checked here, though nothing may install them.
    pub named: BTreeSet<String>,
    /// The caller gave its files together.
    pub is_stated: bool,
    /// The groups that it was made of by guesses, and those guesses.
    pub parts: BTreeSet<usize>,
    pub guesses: Vec<Rc<Guess>>,
}

/// One group refers to another.
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub guess: Option<Rc<Guess>>,
}

impl Group {
    pub fn absorb(&mut self, other: &Self) {
        self.scopes.extend(&other.scopes);
        self.claims.extend(&other.claims);
        self.name = self.name.take().or_else(|| other.name.clone());
        self.pins.extend(&other.pins);
        self.named.extend(other.named.iter().cloned());
        self.is_stated |= other.is_stated;
        self.parts.extend(&other.parts);
        self.guesses.extend(other.guesses.iter().cloned());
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
    let claims = |members: &[usize]| members.iter().filter_map(|at| Some(&groups.get(*at)?.claims)).collect::<Vec<_>>();
    let mut contested = BTreeSet::new();
    for members in connected(groups.len(), edges.iter()) {
        let flags = Claims::contested(&claims(&members));
        contested.extend(members.into_iter().zip(flags).filter_map(|(at, is_contested)| is_contested.then_some(at)));
    }
    let mut outgoing = BTreeMap::<usize, Vec<&Edge>>::new();
    for edge in edges {
        outgoing.entry(edge.from).or_default().push(edge);
    }

    let is_alike = |edge: &&Edge| contested.contains(&edge.from) == contested.contains(&edge.to);
    let (cores, shared): (Vec<_>, Vec<_>) = connected(groups.len(), edges.iter().filter(is_alike))
        .into_iter()
        .partition(|members| members.iter().any(|at| contested.contains(at)));
    let is_consistent = |members: &[usize]| !Claims::contested(&claims(members)).contains(&true);
    let cores = cores.into_iter().flat_map(|members| split(members, &outgoing, &is_consistent));

    let shared_at: BTreeMap<usize, usize> =
        shared.iter().enumerate().flat_map(|(index, members)| members.iter().map(move |at| (*at, index))).collect();
    let mut neighbours = BTreeMap::<usize, BTreeSet<usize>>::new();
    for (own, other) in edges.iter().flat_map(|edge| [(edge.from, edge.to), (edge.to, edge.from)]) {
        if let Some(index) = shared_at.get(&other).filter(|_| contested.contains(&own)) {
            neighbours.entry(own).or_default().insert(*index);
        }
    }
    let mut sets: Vec<BTreeSet<usize>> = Vec::new();
    for core in cores {
        let beside = core.iter().filter_map(|at| neighbours.get(at)).flatten();
        sets.push(beside.filter_map(|index| shared.get(*index)).flatten().chain(&core).copied().collect());
    }
    let taken: BTreeSet<_> = neighbours.values().flatten().collect();
    let alone = shared.iter().enumerate().filter(|(index, _)| !taken.contains(index));
    sets.extend(alone.map(|(_, members)| members.iter().copied().collect()));
    sets.sort();
    sets.dedup();

    let joined = |members: &BTreeSet<usize>| {
        let mut group = Group::union(members.iter().filter_map(|at| groups.get(*at)));
        let within =
            members.iter().filter_map(|at| outgoing.get(at)).flatten().filter(|edge| members.contains(&edge.to));
        group.guesses.extend(within.filter_map(|edge| edge.guess.clone()));
        group
    };
    sets.iter().map(joined).collect()
}

/// Where linked groups conflict among themselves, each that refers to others stands with just those.
fn split(
    members: Vec<usize>,
    outgoing: &BTreeMap<usize, Vec<&Edge>>,
    is_consistent: &dyn Fn(&[usize]) -> bool,
) -> Vec<Vec<usize>> {
    if is_consistent(&members) {
        return vec![members];
    }
    let mut sets: Vec<Vec<usize>> = Vec::new();
    for &from in &members {
        let targets = outgoing.get(&from).into_iter().flatten().map(|edge| edge.to);
        let targets: Vec<_> = targets.filter(|to| members.binary_search(to).is_ok()).collect();
        let together = [&[from], &targets[..]].concat();
        if !is_consistent(&together) {
            sets.extend(targets.into_iter().map(|to| vec![from, to]));
        } else if !targets.is_empty() {
            sets.push(together);
        }
    }
    sets
}

/// The connected components, each in ascending order.
fn connected<'e>(count: usize, edges: impl Iterator<Item = &'e Edge>) -> Vec<Vec<usize>> {
    let mut neighbours = BTreeMap::<usize, Vec<usize>>::new();
    for edge in edges {
        neighbours.entry(edge.from).or_default().push(edge.to);
        neighbours.entry(edge.to).or_default().push(edge.from);
    }
    let (mut seen, mut components) = (BTreeSet::new(), Vec::new());
    for start in 0..count {
        let (mut members, mut pending) = (Vec::new(), vec![start]);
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
