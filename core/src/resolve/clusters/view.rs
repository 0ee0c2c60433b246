//! A group's scopes as one inventory, with the roles and policies that they name in other scopes.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rolefit_model::{Inventory, MayGrant, PolicyKind, Scope, role_name};
use rolefit_syntax::text::{InputId, Text, symbol};

use super::claims::Claims;
use super::group::{Group, ScopeId};
use super::iam::{Declaration, IamIndex, gap_for, key, roles_granted_to};
use super::links::most_alike;
use super::names::{is_cluster_side, roles_used};
use super::{Guess, View};
use crate::resolve::Statements;

pub struct Viewer<'v> {
    pub scopes: &'v [Scope],
    pub claims: &'v [Claims],
    pub iam: &'v IamIndex<'v>,
    pub statements: &'v Statements<'v>,
}

/// A name that other scopes declare, and what it may mean.
struct Reference {
    name: Text,
    meanings: Vec<Declaration>,
    /// The names are not spelled alike, or not known in full.
    is_guess: bool,
}

impl Viewer<'_> {
    /// One view for each way to read the names that several scopes declare, with no guess in any.
    pub fn firm(&self, group: &Group) -> Vec<View> {
        let own = self.own(group);
        let mut references = self.references(group, &own);
        references.retain(|reference| !reference.is_guess);
        self.views(group, &own, &references)
    }

    /// As `firm`, with the meaning that the paths or a likeness of names suggest, where they suggest one.
    pub fn likeliest(&self, group: &Group) -> Vec<View> {
        let own = self.own(group);
        let mut references = self.references(group, &own);
        let path: Vec<_> = self.members(group).map(|scope| scope.name.as_str()).collect();
        for reference in references.iter_mut().filter(|reference| reference.meanings.len() > 1) {
            if let Some(meant) = most_alike(&path.join(" "), reference.meanings.iter(), |it| self.name_of(it.0)) {
                (reference.meanings, reference.is_guess) = (vec![*meant], true);
            }
        }
        references.retain(|reference| !reference.is_guess || reference.meanings.len() == 1);
        self.views(group, &own, &references)
    }

    /// The roles of other scopes that the group's pods and nodes surely use.
    pub fn roles_used_from_elsewhere(&self, group: &Group) -> Vec<Declaration> {
        let own = self.own(group);
        let used: BTreeSet<_> = roles_used(&own).iter().map(|role| key(role)).collect();
        let references = self.references(group, &own).into_iter();
        let sure = references.filter(|it| !it.is_guess && it.meanings.len() == 1 && used.contains(&key(&it.name)));
        sure.flat_map(|reference| reference.meanings).filter(|(scope, _)| !group.scopes.contains(scope)).collect()
    }

    fn members<'g>(&'g self, group: &'g Group) -> impl Iterator<Item = &'g Scope> {
        group.scopes.iter().filter_map(|id| self.scopes.get(*id))
    }

    fn name_of(&self, scope: ScopeId) -> &str {
        self.scopes.get(scope).map_or("", |scope| &scope.name)
    }

    fn own(&self, group: &Group) -> Inventory {
        let mut inventory = Inventory::default();
        for scope in self.members(group) {
            let mut part = scope.inventory.clone();
            // A broken file of one root cannot grant to the roles of another.
            if group.scopes.len() > 1 && !part.roles.is_empty() && !group.is_stated {
                let open: Vec<_> = part.gaps.extract_if(.., |gap| gap.grants == MayGrant::AnyRole).collect();
                part.gaps.extend(open.iter().flat_map(|gap| part.roles.iter().map(|role| gap_for(role.name(), gap))));
            }
            inventory.extend(part);
        }
        inventory
    }

    fn references(&self, group: &Group, own: &Inventory) -> Vec<Reference> {
        let callers = own.denials.iter().flat_map(|denial| denial.principal.iter().chain(&denial.resource));
        let stated = self.statements.call.links.iter().filter(|_| is_cluster_side(own));
        let names = roles_used(own)
            .into_iter()
            .chain(callers.filter(|it| it.contains("role/")).cloned())
            .chain(stated.map(|link| link.role.as_str().into()));
        let names: BTreeMap<_, _> = names.map(|name| (name.to_string(), name)).collect();
        let declared: BTreeSet<_> = own.roles.iter().map(|role| key(role.name())).collect();
        let is_declared = |name: &Text| declared.contains(&key(name)) && own.role(name).is_some();
        let uses: BTreeSet<_> = self.members(group).flat_map(|scope| &scope.uses).map(String::as_str).collect();
        let open = names.into_values().filter(|name| !is_declared(name));
        open.filter_map(|name| self.reference(name, group, &uses)).collect()
    }

    fn reference(&self, name: Text, group: &Group, uses: &BTreeSet<&str>) -> Option<Reference> {
        let is_used = |it: &Declaration| uses.contains(self.name_of(it.0));
        let is_possible = |it: &Declaration| {
            self.scopes.get(it.0).is_some_and(|other| self.members(group).all(|own| !own.is_alternative_of(other)))
        };
        let mut meanings = self.iam.roles_named(&name);
        meanings.retain(is_possible);
        // A variable of one root is not that of another, unless the name comes from that root's outputs.
        let mut is_guess = symbol::occurs_in(role_name(&name)) && !meanings.iter().any(is_used);
        if is_guess && symbol::name_of(role_name(&name)).is_some() {
            return None;
        }
        if meanings.is_empty() && !self.iam.declares(&name) {
            (meanings, is_guess) = (self.iam.roles_like(&name), true);
            meanings.retain(is_possible);
        }
        prefer(&mut meanings, |it| group.scopes.contains(&it.0));
        prefer(&mut meanings, is_used);
        prefer(&mut meanings, |it| self.is_compatible(it.0, group));
        let is_stated = |it: &Declaration| {
            let mut links = self.statements.call.links.iter();
            (group.is_stated && group.scopes.contains(&it.0))
                || self.iam.role(*it).is_some_and(|role| links.any(|link| symbol::spell_out(role.name()) == link.role))
        };
        is_guess &= !matches!(&meanings[..], [only] if is_stated(only));
        (!meanings.is_empty()).then_some(Reference { name, meanings, is_guess })
    }

    fn is_compatible(&self, scope: ScopeId, group: &Group) -> bool {
        self.claims.get(scope).is_none_or(|claims| !claims.conflicts_with(&group.claims))
    }

    fn views(&self, group: &Group, own: &Inventory, references: &[Reference]) -> Vec<View> {
        let count = references.iter().map(|reference| reference.meanings.len()).max().unwrap_or(1);
        (0..count).map(|choice| self.view(group, own.clone(), references, choice)).collect()
    }

    fn view(&self, group: &Group, inventory: Inventory, references: &[Reference], choice: usize) -> View {
        let mut view = View { inventory, ..View::default() };
        view.inputs.extend(self.members(group).flat_map(|scope| &scope.inputs));
        let mut imported = BTreeSet::new();
        for reference in references {
            let Some(&meant) = reference.meanings.iter().cycle().nth(choice) else { continue };
            let Some(role) = self.iam.role(meant) else { continue };
            if !group.scopes.contains(&meant.0) && imported.insert(meant) {
                view.roles_used_elsewhere.insert(key(role.name()));
                self.import(&mut view, meant.0, self.iam.with_role(meant));
            }
            if !role.is_named_by(&reference.name) {
                let namesake = view.inventory.roles.iter_mut().find(|it| it.name() == role.name());
                namesake.into_iter().for_each(|it| it.aliases.push(role_name(&reference.name).into()));
            }
            if reference.is_guess || reference.meanings.len() > 1 {
                let (name, place) = (role_name(&reference.name), self.name_of(meant.0));
                let text = match role.name() == name {
                    true => format!("the role `{name}` is the one in `{place}`"),
                    false => format!("the role `{name}` is `{}`", role.name()),
                };
                view.guesses.push(Rc::new(Guess::of_role(&text, role, self.inputs_of(meant.0))));
            }
            if reference.meanings.len() > 1 {
                view.label.get_or_insert_with(|| self.name_of(meant.0).to_owned());
            }
        }
        if self.scopes.len() > group.scopes.len() {
            self.add_foreign_grants(group, &mut view);
            self.add_foreign_policies(group, &mut view);
        }
        view
    }

    /// Another root may attach a policy to a role by its name.
    fn add_foreign_grants(&self, group: &Group, view: &mut View) {
        let declared = view.inventory.roles.iter().map(|role| role.name().into());
        let used = roles_used(&view.inventory).into_iter().chain(roles_granted_to(&view.inventory).cloned());
        let names: BTreeSet<_> = declared.chain(used).map(|name: Text| key(&name)).collect();
        let own: BTreeSet<_> = self.members(group).map(|scope| &scope.name).collect();
        for name in names {
            let is_known = |scope: &Scope| !symbol::occurs_in(&name) || scope.uses.iter().any(|it| own.contains(it));
            let is_foreign = |id: &ScopeId| !group.scopes.contains(id) && self.scopes.get(*id).is_some_and(is_known);
            let is_only_one = self.iam.roles_named(&name).len() == 1;
            for grantor in self.iam.grantors(&name).filter(is_foreign) {
                if is_only_one || self.is_compatible(grantor, group) {
                    self.import(view, grantor, self.iam.with_grants(grantor, &name));
                }
            }
        }
    }

    /// A policy that several scopes declare stays a gap.
    fn add_foreign_policies(&self, group: &Group, view: &mut View) {
        let inventory = &view.inventory;
        let declared = inventory.policies.iter().filter_map(|policy| match &policy.kind {
            PolicyKind::Managed { arn } => Some(role_name(arn)),
            _ => None,
        });
        let declared: BTreeSet<_> = declared.collect();
        let boundaries = inventory.roles.iter().filter_map(|role| role.boundary.as_ref());
        let arns = inventory.attachments.iter().map(|it| &it.policy).chain(boundaries).map(|arn| arn.str());
        let uses: BTreeSet<_> = self.members(group).flat_map(|scope| &scope.uses).map(String::as_str).collect();
        let mut wanted = BTreeSet::new();
        for arn in arns.filter(|arn| !declared.contains(role_name(arn))) {
            let is_used = |it: &Declaration| uses.contains(self.name_of(it.0));
            let mut meanings = self.iam.policies_named(arn).to_vec();
            meanings.retain(|it| is_used(it) || !symbol::occurs_in(role_name(arn)));
            prefer(&mut meanings, is_used);
            prefer(&mut meanings, |it| self.is_compatible(it.0, group));
            wanted.extend(meanings.first().filter(|_| meanings.len() == 1).copied());
        }
        for declaration in wanted {
            self.import(view, declaration.0, self.iam.with_policy(declaration));
        }
    }

    fn import(&self, view: &mut View, scope: ScopeId, mut part: Inventory) {
        if view.imported.insert(scope) {
            // The keys and queues beside a role are the likeliest that it uses.
            part.resources.extend(self.scopes.get(scope).iter().flat_map(|it| it.inventory.resources.iter().cloned()));
        } else {
            // These are the same for every part of a scope.
            (part.generated, part.repeated) = (Vec::new(), Vec::new());
            part.gaps.retain(|gap| !matches!(gap.grants, MayGrant::Decides(_)));
        }
        view.inputs.extend(self.inputs_of(scope));
        view.inventory.extend(part);
    }

    fn inputs_of(&self, scope: ScopeId) -> BTreeSet<InputId> {
        self.scopes.get(scope).into_iter().flat_map(|scope| &scope.inputs).copied().collect()
    }
}

/// Keeps those that pass the test, if any does.
fn prefer<T>(items: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    if items.iter().any(&test) {
        items.retain(test);
    }
}
