//! A group's scopes as one inventory, with the roles and policies that they name in other scopes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rolefit_model::{Inventory, MayGrant, PolicyKind, Scope, role_name};
use rolefit_syntax::text::{InputId, Text, symbol};

use super::group::{Group, ScopeId};
use super::iam::{Declaration, IamIndex, gap_for};
use super::links::most_alike;
use super::names::{has_cluster_resources, roles_used};
use super::unique_keys::UniqueKeys;
use super::{Guess, View};
use crate::resolve::Options;
use crate::resolve::policies::{policies_used, role_key, roles_granted_to};

pub struct ViewBuilder<'v> {
    pub scopes: &'v [Scope],
    pub keys: &'v [UniqueKeys],
    pub iam: &'v IamIndex<'v>,
    pub options: &'v Options<'v>,
}

/// A role's name that the group uses, and the declarations that it may mean.
struct Reference {
    name: Text,
    meanings: Vec<Declaration>,
    /// The names are not spelled alike, or not known in full.
    is_guess: bool,
}

impl ViewBuilder<'_> {
    /// One view for each way to read the names that several scopes declare, with no guess in any.
    pub fn without_guesses(&self, group: &Group) -> Vec<View> {
        let own = self.merged(group);
        let mut references = self.references(group, &own);
        references.retain(|reference| !reference.is_guess);
        self.views(group, own, &references)
    }

    /// As `without_guesses`, with the meaning that the paths or similar names suggest, where they suggest one.
    pub fn likeliest(&self, group: &Group) -> Vec<View> {
        let own = self.merged(group);
        let mut references = self.references(group, &own);
        let paths = group.members(self.scopes).map(|scope| scope.name.as_str()).collect::<Vec<_>>().join(" ");
        for reference in references.iter_mut().filter(|reference| reference.meanings.len() > 1) {
            if let Some(meant) = most_alike(&paths, reference.meanings.iter(), |it| self.name_of(it.scope)) {
                reference.meanings = vec![*meant];
                reference.is_guess = true;
            }
        }
        references.retain(|reference| !reference.is_guess || reference.meanings.len() == 1);
        self.views(group, own, &references)
    }

    /// The roles of other scopes that the group's pods and nodes surely use.
    pub fn roles_used_from_elsewhere(&self, group: &Group) -> Vec<Declaration> {
        // Most groups are one scope, whose inventory need not be copied to be read.
        let own = match group.members(self.scopes).collect::<Vec<_>>()[..] {
            [only] => Cow::Borrowed(&only.inventory),
            _ => Cow::Owned(self.merged(group)),
        };
        let used: BTreeSet<_> = roles_used(&own).iter().map(|role| role_key(role)).collect();
        let references = self.references(group, &own).into_iter();
        let sure = references.filter(|it| !it.is_guess && it.meanings.len() == 1 && used.contains(&role_key(&it.name)));
        sure.flat_map(|reference| reference.meanings).filter(|it| !group.scopes.contains(&it.scope)).collect()
    }

    fn name_of(&self, scope: ScopeId) -> &str {
        self.scopes.get(scope).map_or("", |scope| &scope.name)
    }

    /// The inventories of the group's own scopes, as one.
    fn merged(&self, group: &Group) -> Inventory {
        let mut inventory = Inventory::default();
        for scope in group.members(self.scopes) {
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
        let stated = self.options.call.links.iter().filter(|_| has_cluster_resources(own));
        let names = roles_used(own)
            .into_iter()
            .chain(callers.filter(|it| it.contains("role/")).cloned())
            .chain(stated.map(|link| link.role.as_str().into()));
        let names: BTreeMap<_, _> = names.map(|name| (name.to_string(), name)).collect();
        let declared: BTreeSet<_> = own.roles.iter().map(|role| role_key(role.name())).collect();
        let is_declared = |name: &Text| declared.contains(&role_key(name)) && own.role(name).is_some();
        let uses = self.roots_read_by(group);
        let open = names.into_values().filter(|name| !is_declared(name));
        open.filter_map(|name| self.reference(name, group, &uses)).collect()
    }

    fn reference(&self, name: Text, group: &Group, uses: &BTreeSet<&str>) -> Option<Reference> {
        let is_used = |it: &Declaration| uses.contains(self.name_of(it.scope));
        let is_possible = |it: &Declaration| {
            self.scopes
                .get(it.scope)
                .is_some_and(|other| group.members(self.scopes).all(|own| !own.is_alternative_of(other)))
        };
        let mut meanings = self.iam.roles_named(&name);
        meanings.retain(is_possible);
        // A variable of one root is not that of another, unless the name comes from that root's outputs.
        let mut is_guess = symbol::occurs_in(role_name(&name)) && !meanings.iter().any(is_used);
        if is_guess && symbol::name_of(role_name(&name)).is_some() {
            return None;
        }
        if meanings.is_empty() && !self.iam.declares(&name) {
            is_guess = true;
            meanings = self.iam.roles_like(&name);
            meanings.retain(is_possible);
        }
        prefer(&mut meanings, |it| group.scopes.contains(&it.scope));
        prefer(&mut meanings, is_used);
        prefer(&mut meanings, |it| self.is_compatible(it.scope, group));
        let is_stated = |it: &Declaration| {
            let mut links = self.options.call.links.iter();
            (group.is_stated && group.scopes.contains(&it.scope))
                || self.iam.role(*it).is_some_and(|role| links.any(|link| symbol::spell_out(role.name()) == link.role))
        };
        is_guess &= !matches!(&meanings[..], [only] if is_stated(only));
        (!meanings.is_empty()).then_some(Reference { name, meanings, is_guess })
    }

    /// The names of the roots whose outputs the group reads.
    fn roots_read_by(&self, group: &Group) -> BTreeSet<&str> {
        group.members(self.scopes).flat_map(|scope| &scope.uses).map(String::as_str).collect()
    }

    fn is_compatible(&self, scope: ScopeId, group: &Group) -> bool {
        self.keys.get(scope).is_none_or(|keys| !keys.conflicts_with(&group.keys))
    }

    /// View `n` takes meaning `n` of each reference, so that every meaning is in some view.
    fn views(&self, group: &Group, own: Inventory, references: &[Reference]) -> Vec<View> {
        let count = references.iter().map(|reference| reference.meanings.len()).max().unwrap_or(1);
        let copies = std::iter::repeat_n(own, count).enumerate();
        copies.map(|(choice, inventory)| self.view(group, inventory, references, choice)).collect()
    }

    fn view(&self, group: &Group, inventory: Inventory, references: &[Reference], choice: usize) -> View {
        let mut view = View { inventory, ..View::default() };

        let mut imported = BTreeSet::new();
        for reference in references {
            let Some(&meant) = reference.meanings.iter().cycle().nth(choice) else { continue };
            let Some(role) = self.iam.role(meant) else { continue };
            if !group.scopes.contains(&meant.scope) && imported.insert(meant) {
                view.roles_used_elsewhere.insert(role_key(role.name()));
                self.import(&mut view, meant.scope, self.iam.with_role(meant));
            }
            if !role.is_named_by(&reference.name)
                && let Some(copy) = view.inventory.roles.iter_mut().find(|it| it.name() == role.name())
            {
                copy.aliases.push(role_name(&reference.name).into());
            }
            if reference.is_guess || reference.meanings.len() > 1 {
                let (name, place) = (role_name(&reference.name), self.name_of(meant.scope));
                let text = if role.name() == name {
                    format!("the role `{name}` is the one in `{place}`")
                } else {
                    format!("the role `{name}` is `{}`", role.name())
                };
                view.guesses.push(Rc::new(Guess::of_role(&text, role, self.inputs_of(meant.scope))));
            }
            if reference.meanings.len() > 1 {
                view.label.get_or_insert_with(|| self.name_of(meant.scope).to_owned());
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
        let names: BTreeSet<_> = declared.chain(used).map(|name: Text| role_key(&name)).collect();
        let own: BTreeSet<_> = group.members(self.scopes).map(|scope| &scope.name).collect();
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

    /// Adds the managed policies that other scopes declare. One that several declare stays a gap.
    fn add_foreign_policies(&self, group: &Group, view: &mut View) {
        let inventory = &view.inventory;
        let declared = inventory.policies.iter().filter_map(|policy| match &policy.kind {
            PolicyKind::Managed { arn } => Some(role_name(arn)),
            _ => None,
        });
        let declared: BTreeSet<_> = declared.collect();
        let uses = self.roots_read_by(group);
        let mut wanted = BTreeSet::new();
        for arn in policies_used(inventory).filter(|arn| !declared.contains(role_name(arn))) {
            let is_used = |it: &Declaration| uses.contains(self.name_of(it.scope));
            let mut meanings = self.iam.policies_named(arn).to_vec();
            meanings.retain(|it| is_used(it) || !symbol::occurs_in(role_name(arn)));
            prefer(&mut meanings, is_used);
            prefer(&mut meanings, |it| self.is_compatible(it.scope, group));
            if let [only] = meanings[..] {
                wanted.insert(only);
            }
        }
        for declaration in wanted {
            self.import(view, declaration.scope, self.iam.with_policy(declaration));
        }
    }

    fn import(&self, view: &mut View, scope: ScopeId, mut part: Inventory) {
        if view.imported.insert(scope) {
            // The keys and queues beside a role are the likeliest that it uses.
            part.resources.extend(self.scopes.get(scope).iter().flat_map(|it| it.inventory.resources.iter().cloned()));
        } else {
            // These are the same for every part of a scope.
            part.generated.clear();
            part.repeated.clear();
            part.gaps.retain(|gap| !matches!(gap.grants, MayGrant::Decides(_)));
        }

        view.inventory.extend(part);
    }

    fn inputs_of(&self, scope: ScopeId) -> BTreeSet<InputId> {
        self.scopes.get(scope).into_iter().flat_map(|scope| &scope.inputs).copied().collect()
    }
}

/// Keeps the items that pass the test, if any does.
fn prefer<T>(items: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    if items.iter().any(&test) {
        items.retain(test);
    }
}
