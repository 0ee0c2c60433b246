//! The scopes that the caller says belong together: by giving the files, by pins, and by naming a controller.

use std::collections::{BTreeMap, BTreeSet};

use rolefit_model::{PolicyKind, Scope, ScopeKind};
use rolefit_read::paths::{normalized, parent};
use rolefit_syntax::text::{InputId, Span};

use super::controllers::{Presence, ScopeLinks};
use super::group::{Edge, Group, ScopeId, join};
use super::guardrails::is_guardrail;
use super::unique_keys::{UniqueKey, UniqueKeys};
use crate::resolve::options::StatedPin;
use crate::resolve::{Options, candidates};

pub struct StatedGroups<'s> {
    pub scopes: &'s [Scope],
    pub keys: &'s [UniqueKeys],
    pub options: &'s Options<'s>,
}

impl StatedGroups<'_> {
    /// The groups to start from. Every scope is in one, except a root's variants that a pin's var-files rule out.
    pub fn groups(&self) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        let mut taken = BTreeSet::new();
        for (index, pin) in self.options.pins.iter().enumerate() {
            let listed: Vec<_> = self.ids().filter(|id| self.is_listed(*id, pin)).collect();
            taken.extend(listed.iter().copied());
            let mut own = Group { pins: [index].into(), name: pin.pin.name.clone(), ..Group::default() };
            let controller = pin.named.as_ref().map(|named| named.controller.id.clone()).unwrap_or_default();
            own.keys.add(UniqueKey::Pin(controller), &index.to_string());
            for mut group in self.together(&self.with_var_files(listed, pin), pin.index.is_none()) {
                group.absorb(&own);
                let is_same =
                    |other: &&mut Group| other.scopes == group.scopes && !other.keys.conflicts_with(&group.keys);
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
    pub fn follow_named(&self, mut groups: Vec<Group>, links: &[ScopeLinks<'_>]) -> Vec<Group> {
        let pins = self.options.pins.iter().enumerate();
        let pinned: Vec<_> =
            pins.filter_map(|(index, pin)| Some((&pin.named.as_ref()?.controller.id, Some(index)))).collect();
        let named = self.options.named.iter().map(|named| &named.controller.id);
        let unpinned = named.filter(|id| pinned.iter().all(|(pinned, _)| pinned != id)).map(|id| (id, None));
        for (id, pin) in unpinned.chain(pinned.iter().copied()) {
            let presence =
                |scope: ScopeId| links.get(scope).and_then(|it| it.presences.get(id)).copied().unwrap_or_default();
            let Some(members) = self.groups_of_named(&groups, pin, &presence) else { continue };
            let to = groups.len();
            groups.push(Group { named: [id.clone()].into(), pins: pin.into_iter().collect(), ..Group::default() });
            let edges: Vec<_> = members.into_iter().map(|from| Edge { from, to, guess: None }).collect();
            groups = join(groups, &edges);
        }
        groups
    }

    /// The groups that have a named controller's policies or settings. `None` where it is found without its name.
    fn groups_of_named(
        &self,
        groups: &[Group],
        pin: Option<usize>,
        presence: &dyn Fn(ScopeId) -> Presence,
    ) -> Option<Vec<usize>> {
        let eligible: Vec<_> =
            groups.iter().enumerate().filter(|(_, it)| pin.is_none_or(|pin| it.pins.contains(&pin))).collect();
        let with = |test: &dyn Fn(ScopeId) -> bool| -> Vec<usize> {
            eligible
                .iter()
                .filter(|(_, group)| group.scopes.iter().copied().any(test))
                .map(|(index, _)| *index)
                .collect()
        };
        let with_identity = with(&|scope| presence(scope).has_identity);
        let mut members = with(&|scope| presence(scope).has_settings);
        if !with(&|scope| presence(scope).has_pod).is_empty() || (!with_identity.is_empty() && members.is_empty()) {
            return None;
        }

        let mut with_policies =
            if with_identity.is_empty() { with(&|scope| presence(scope).has_policy) } else { with_identity };
        if with_policies.is_empty() {
            let has_any = |scope: &Scope| !candidates::documents(&scope.inventory).is_empty();
            let with_any = with(&|scope| self.scopes.get(scope).is_some_and(has_any));
            // Of several that look nothing like the controller's, none is likelier than another.
            if with_any.len() == 1 {
                with_policies = with_any;
            }
        }
        // A policy that is too large for one document comes in parts, which need not each look like the controller's.
        let scopes = with_policies.iter().filter_map(|index| groups.get(*index)).flat_map(|group| &group.scopes);
        let folders: BTreeSet<_> = scopes.filter_map(|id| self.folder_of_loose_policy(*id)).collect();
        members.extend(with(&|scope| self.folder_of_loose_policy(scope).is_some_and(|it| folders.contains(it))));
        members.extend(with_policies);
        if let [(only, _)] = eligible[..] {
            members.push(only);
        }
        Some(members)
    }

    fn folder_of_loose_policy(&self, id: ScopeId) -> Option<&str> {
        let scope = self.scopes.get(id)?;
        scope.inventory.policies.iter().any(|policy| policy.kind == PolicyKind::Loose).then(|| parent(&scope.path))
    }

    fn ids(&self) -> impl Iterator<Item = ScopeId> + use<'_> {
        self.scopes.iter().enumerate().filter(|(_, scope)| !is_guardrail(scope)).map(|(id, _)| id)
    }

    fn alone(&self, id: ScopeId) -> Group {
        Group { scopes: [id].into(), keys: self.keys.get(id).cloned().unwrap_or_default(), ..Group::default() }
    }

    /// One group, unless two roots or entry points among them are for different clusters. Loose files that
    /// disagree stay together, since that is a finding.
    fn together(&self, members: &[ScopeId], is_one_cluster: bool) -> Vec<Group> {
        let groups: Vec<_> = members.iter().map(|id| self.alone(*id)).collect();
        let is_deployed = |id: &&ScopeId| self.scopes.get(**id).is_some_and(|it| it.kind != ScopeKind::Loose);
        let deployed: Vec<_> = members.iter().filter(is_deployed).filter_map(|id| self.keys.get(*id)).collect();
        if !is_one_cluster && !UniqueKeys::are_consistent(&deployed) {
            return groups;
        }
        vec![Group { is_stated: true, ..Group::union(&groups) }]
    }

    pub fn is_chosen(&self, id: ScopeId) -> bool {
        let first = self.scopes.get(id).and_then(|scope| scope.inputs.first());
        first.is_some_and(|input| self.options.is_chosen(Span::new(*input, 0..0)))
    }

    fn path_of(&self, input: InputId) -> String {
        self.options.path_of(Span::new(input, 0..0))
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
        if wanted.is_empty() {
            return members;
        }
        let mut most = BTreeMap::<&str, usize>::new();
        for scope in members.iter().filter_map(|id| self.scopes.get(*id)) {
            let known = most.entry(&scope.path).or_default();
            *known = count(scope).max(*known);
        }
        let is_own = |scope: &Scope| most.get(scope.path.as_str()).is_none_or(|most| count(scope) == *most);
        members.retain(|id| self.scopes.get(*id).is_some_and(is_own));
        members
    }
}
