//! The scopes that the caller says belong together: by giving the files, by pins, and by naming a controller.

use std::collections::{BTreeMap, BTreeSet};

use rolefit_model::{PolicyKind, Scope, ScopeKind};
use rolefit_read::paths::{normalized, parent};
use rolefit_syntax::text::{InputId, Span};

use super::claims::{Claim, Claims};
use super::controllers::Presence;
use super::group::{Edge, Group, ScopeId, join};
use crate::resolve::Statements;
use crate::resolve::candidates::has_candidates;
use crate::resolve::statements::StatedPin;

pub struct Stater<'s> {
    pub scopes: &'s [Scope],
    pub claims: &'s [Claims],
    pub statements: &'s Statements<'s>,
}

impl Stater<'_> {
    /// The groups to start from. Every scope is in one, but for a root's variants that a pin's var-files rule out.
    pub fn groups(&self) -> Vec<Group> {
        let (mut groups, mut taken) = (Vec::<Group>::new(), BTreeSet::new());
        for (index, pin) in self.statements.pins.iter().enumerate() {
            let listed: Vec<_> = self.ids().filter(|id| self.is_listed(*id, pin)).collect();
            taken.extend(listed.iter().copied());
            let mut own = Group { pins: [index].into(), name: pin.pin.name.clone(), ..Group::default() };
            own.claims.add(
                Claim::Pin(pin.named.as_ref().map(|it| it.controller.id.clone()).unwrap_or_default()),
                &index.to_string(),
            );
            for mut group in self.together(&self.with_var_files(listed, pin), pin.index.is_none()) {
                group.absorb(&own);
                let is_same =
                    |other: &&mut Group| other.scopes == group.scopes && !other.claims.conflicts_with(&group.claims);
                match groups.iter_mut().find(is_same) {
                    Some(other) => other.absorb(&group),
                    None => groups.push(group),
                }
            }
        }
        let (chosen, found): (Vec<_>, Vec<_>) =
            self.ids().filter(|id| !taken.contains(id)).partition(|id| self.is_chosen(*id));
        if !chosen.is_empty() {
            groups.extend(self.together(&chosen, false));
        }
        groups.extend(found.into_iter().map(|id| self.alone(id)));
        groups
    }

    /// Naming a controller that nothing installs states that its policy and its settings are among the inputs.
    pub fn follow_named(&self, mut groups: Vec<Group>, presences: &[BTreeMap<String, Presence>]) -> Vec<Group> {
        let pinned = self.statements.pins.iter().enumerate();
        let pinned = pinned.filter_map(|(index, pin)| Some((pin.named.as_ref()?, Some(index))));
        let is_pinned = |id: &str| pinned.clone().any(|(named, _)| named.controller.id == id);
        let given = self.statements.named.iter().filter(|named| !is_pinned(&named.controller.id));
        for (named, pin) in given.map(|named| (named, None)).chain(pinned.clone()) {
            let id = &named.controller.id;
            let is_meant = |group: &Group| pin.is_none_or(|pin| group.pins.contains(&pin));
            let with = |test: &dyn Fn(ScopeId, Presence) -> bool| {
                let presence =
                    |scope: ScopeId| presences.get(scope).and_then(|it| it.get(id)).copied().unwrap_or_default();
                let has =
                    |group: &Group| is_meant(group) && group.scopes.iter().any(|scope| test(*scope, presence(*scope)));
                (0..).zip(&groups).filter(|(_, group)| has(group)).map(|(index, _)| index).collect::<Vec<usize>>()
            };
            if !with(&|_, it| it.has_pod).is_empty() {
                continue;
            }
            let (identities, mut members) = (with(&|_, it| it.has_identity), with(&|_, it| it.has_settings));
            if !identities.is_empty() && members.is_empty() {
                continue;
            }
            let mut policies = if identities.is_empty() { with(&|_, it| it.has_policy) } else { identities };
            if policies.is_empty() {
                policies = with(&|scope, _| self.scopes.get(scope).is_some_and(|it| has_candidates(&it.inventory)));
                // Of several that look nothing like it, none is likelier than another.
                policies.truncate(usize::from(policies.len() == 1));
            }
            // A policy that is too large for one document comes in parts, which need not each look like the controller's.
            let loose_folder = |id: ScopeId| {
                let scope = self
                    .scopes
                    .get(id)
                    .filter(|it| it.inventory.policies.iter().any(|it| it.kind == PolicyKind::Loose));
                scope.map(|scope| parent(&scope.path))
            };
            let scopes = policies.iter().filter_map(|index| groups.get(*index)).flat_map(|group| &group.scopes);
            let folders: BTreeSet<_> = scopes.filter_map(|id| loose_folder(*id)).collect();
            members.extend(with(&|scope, _| loose_folder(scope).is_some_and(|folder| folders.contains(folder))));
            members.extend(policies);
            if let Some(only) =
                groups.iter().position(is_meant).filter(|_| groups.iter().filter(|it| is_meant(it)).count() == 1)
            {
                members.push(only);
            }
            let to = groups.len();
            groups.push(Group { named: [id.clone()].into(), pins: pin.into_iter().collect(), ..Group::default() });
            groups = join(groups, &members.into_iter().map(|from| Edge { from, to, guess: None }).collect::<Vec<_>>());
        }
        groups
    }

    fn ids(&self) -> impl Iterator<Item = ScopeId> + use<'_> {
        self.scopes.iter().enumerate().filter(|(_, scope)| !super::is_guardrail(scope)).map(|(id, _)| id)
    }

    fn alone(&self, id: ScopeId) -> Group {
        Group { scopes: [id].into(), claims: self.claims.get(id).cloned().unwrap_or_default(), ..Group::default() }
    }

    /// One group, unless two roots or entry points among them are for different clusters. Loose files that
    /// disagree stay together, since that is a finding.
    fn together(&self, members: &[ScopeId], is_one_cluster: bool) -> Vec<Group> {
        let groups: Vec<_> = members.iter().map(|id| self.alone(*id)).collect();
        let is_deployed = |id: &&ScopeId| self.scopes.get(**id).is_some_and(|it| it.kind != ScopeKind::Loose);
        let deployed: Vec<_> = members.iter().filter(is_deployed).filter_map(|id| self.claims.get(*id)).collect();
        if !is_one_cluster && Claims::contested(&deployed).contains(&true) {
            return groups;
        }
        vec![Group { is_stated: true, ..Group::union(&groups) }]
    }

    pub fn is_chosen(&self, id: ScopeId) -> bool {
        let first = self.scopes.get(id).and_then(|scope| scope.inputs.first());
        first.is_some_and(|input| self.statements.is_chosen(Span::new(*input, 0..0)))
    }

    fn path_of(&self, input: InputId) -> String {
        self.statements.path_of(Span::new(input, 0..0))
    }

    fn is_listed(&self, id: ScopeId, pin: &StatedPin) -> bool {
        let Some(scope) = self.scopes.get(id) else { return false };
        // A root or a kustomization may be named by a file, though its scope is named by its folder.
        let own_files = scope.inputs.iter().map(|input| self.path_of(*input));
        let mut own_files = own_files.filter(|path| parent(path) == scope.path);
        pin.covers(&scope.path) || pin.pin.paths.contains(&scope.name) || own_files.any(|path| pin.covers(&path))
    }

    /// A root is evaluated once for each set of var-files, and the set that has most of the pin's is its own.
    fn with_var_files(&self, mut members: Vec<ScopeId>, pin: &StatedPin) -> Vec<ScopeId> {
        let wanted: BTreeSet<_> = pin.pin.var_files.iter().map(|file| normalized(file)).collect();
        let count = |scope: &Scope| scope.inputs.iter().filter(|input| wanted.contains(&self.path_of(**input))).count();
        let mut most = BTreeMap::<&str, usize>::new();
        for scope in members.iter().filter_map(|id| self.scopes.get(*id)).filter(|_| !wanted.is_empty()) {
            let known = most.entry(&scope.path).or_default();
            *known = count(scope).max(*known);
        }
        let is_own = |scope: &Scope| most.get(scope.path.as_str()).is_none_or(|most| count(scope) == *most);
        members.retain(|id| self.scopes.get(*id).is_some_and(is_own));
        members
    }
}
