//! Joins groups by the names that one uses and another declares, where only one join is possible.

use std::collections::BTreeMap;

use super::group::Group;
use super::names::{ACCOUNT, KINDS, MANAGED, Name, OUTPUTS, POLICY, ROLE, declared, used};
use super::{Scope, alias, loan};
use rolefit_model::{Gap, MayGrant, PolicyKind};

/// A name that so many declare, such as the service account `default`, tells nothing.
const MAX_CANDIDATES: usize = 64;
/// Each name is held against every role, so a large plan needs a bound.
const MAX_ADOPTED: usize = 512;

/// Ties each role name that a scope uses and does not declare to the one role that could have it.
pub fn adopt_roles(scope: &mut Scope) {
    if !scope.inventory.roles.is_empty() {
        let roles = used(scope).0.into_iter().filter(|name| name.kind == ROLE).take(MAX_ADOPTED);
        roles.for_each(|role| alias::adopt(&mut scope.inventory, &role.name));
    }
}

struct Link {
    from: usize,
    to: usize,
    name: Name,
}

pub fn follow(mut groups: Vec<Group>) -> Vec<Scope> {
    let links = find(&mut groups);
    // Where each group has gone.
    let mut homes: Vec<usize> = (0..groups.len()).collect();
    let mut loans: Vec<&Link> = Vec::new();
    for link in KINDS.iter().flat_map(|kind| links.iter().filter(move |link| link.name.kind == *kind)) {
        let (from, to) = (homes[link.from], homes[link.to]);
        if from == to {
            continue;
        }
        // Another cluster may want the same root, and then the paths must show whose it is.
        let likeness = |at: usize| groups[at].likeness(&groups[to]);
        let is_contested = links
            .iter()
            .filter(|other| homes[other.to] == to && other.name.kind == link.name.kind)
            .take(MAX_CANDIDATES)
            .any(|other| {
                let other = homes[other.from];
                other != from
                    && other != to
                    && likeness(other) >= likeness(from)
                    && groups[other].is_rival_of(&groups[from])
            });
        if !is_contested && !groups[from].is_rival_of(&groups[to]) {
            let joined = std::mem::take(&mut groups[to]);
            groups[from].absorb(joined);
            homes.iter_mut().filter(|home| **home == to).for_each(|home| *home = from);
        } else if link.name.kind == ROLE {
            loans.push(link);
        } else if link.name.kind == MANAGED {
            let own = loan::copy_policy(&groups[to].scope.inventory, &link.name.name);
            groups[from].scope.inventory.extend(own);
        } else if is_contested && link.name.kind == ACCOUNT && !loans.iter().any(|loan| homes[loan.from] == from) {
            let what =
                format!("the {} in `{}`, which may be another cluster's", link.name.key(), groups[to].scope.name);
            groups[from].scope.inventory.gaps.push(unjoined(what, &link.name));
        }
    }
    let mut lent = Vec::new();
    for link in loans {
        let (from, to, role) = (homes[link.from], homes[link.to], link.name.name.as_str());
        if from != to && groups[from].scope.inventory.role(role).is_none() {
            let lender = &groups[to].scope.inventory;
            let role = alias::role_like(lender, role).map_or(role, |at| lender.roles[at].name()).to_owned();
            let own = loan::copy_role(lender, &role);
            groups[from].scope.inventory.extend(own);
            lent.push((to, role));
        }
    }
    lent.into_iter().for_each(|(at, role)| loan::hand_over(&mut groups[at].scope.inventory, &role));
    groups.into_iter().map(|group| group.scope).filter(|scope| !scope.inputs.is_empty()).collect()
}

/// The links that have one answer. A group whose name has several gets a note.
fn find(groups: &mut [Group]) -> Vec<Link> {
    let (mut places, mut declarers) = (BTreeMap::<String, usize>::new(), Vec::<Vec<usize>>::new());
    for (index, group) in groups.iter().enumerate() {
        for name in declared(group).0 {
            let at = *places.entry(name.key()).or_insert(declarers.len());
            declarers.resize_with(places.len(), Vec::new);
            if declarers[at].last() != Some(&index) {
                declarers[at].push(index);
            }
        }
    }
    let is_policy_file = |group: &Group| {
        let inventory = &group.scope.inventory;
        inventory.helm_releases.is_empty() && inventory.policies.iter().any(|policy| policy.kind == PolicyKind::Loose)
    };
    let policy_files: Vec<usize> = (0..groups.len()).filter(|at| is_policy_file(&groups[*at])).collect();
    let with_roles: Vec<usize> = (0..groups.len()).filter(|at| !groups[*at].scope.inventory.roles.is_empty()).collect();
    let mut links: Vec<Link> = Vec::new();
    for from in 0..groups.len() {
        let (first, mut seen, mut doubts) = (links.len(), BTreeMap::<String, usize>::new(), Vec::new());
        for name in used(&groups[from].scope).0.into_iter().filter(|name| seen.insert(name.key(), 0).is_none()) {
            let mut candidates = places.get(&name.key()).map(|at| declarers[*at].clone()).unwrap_or_default();
            if name.kind == POLICY {
                candidates.extend(
                    policy_files.iter().filter(|at| groups[**at].members.iter().any(|path| path.contains(&name.name))),
                );
            }
            if name.kind == ROLE && candidates.is_empty() {
                candidates.extend(
                    with_roles
                        .iter()
                        .filter(|at| alias::role_like(&groups[**at].scope.inventory, &name.name).is_some()),
                );
            }
            if candidates.contains(&from) || candidates.len() > MAX_CANDIDATES {
                continue;
            }
            let own = &groups[from];
            candidates.retain(|at| match name.kind {
                OUTPUTS => true,
                ROLE => !own.is_in_other_environment(&groups[*at]),
                _ => !own.is_rival_of(&groups[*at]),
            });
            let best = candidates.iter().map(|at| own.likeness(&groups[*at])).max();
            candidates.retain(|at| Some(own.likeness(&groups[*at])) == best);
            match candidates[..] {
                [to] => links.push(Link { from, to, name }),
                [_, _, ..] => doubts.push((name, candidates)),
                [] => {}
            }
        }
        for (name, candidates) in doubts {
            if let [one, other, ..] = candidates[..]
                && !links.iter().skip(first).any(|link| candidates.contains(&link.to))
            {
                let what = format!(
                    "the {}, which both `{}` and `{}` have",
                    name.key(),
                    groups[one].scope.name,
                    groups[other].scope.name
                );
                groups[from].scope.inventory.gaps.push(unjoined(what, &name));
            }
        }
    }
    links
}

fn unjoined(what: String, name: &Name) -> Gap {
    Gap {
        what,
        instead: "Name the paths that make up each cluster: `--cluster NAME=PATH,PATH`, or `clusters` in a call."
            .into(),
        span: name.span,
        grants: if name.kind == ROLE { MayGrant::Role(name.name.as_str().into()) } else { MayGrant::NoOne },
        ..Gap::default()
    }
}
