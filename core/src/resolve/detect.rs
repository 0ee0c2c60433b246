//! Finds the controllers that a set-up installs.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use rolefit_model::catalog::Controller;
use rolefit_model::{Document, Inventory, NameIndex, Object, Policy, role_name};
use rolefit_syntax::text::{Span, Text};
use rolefit_types::StatedLink;

use super::clusters::View;
use super::credentials::is_same_role;
use super::credentials::service_account::ServiceAccount;
use super::installation::Kinds;
use super::policies::role_key;
use super::{ClusterFacts, Installation, KnownRole, Options, RolePolicies, candidates, likeness, podless, pods};
use crate::diagnostic::{Basis, Premise};

/// A search of one inventory.
pub struct Detection<'d, 'a> {
    pub inventory: &'a Inventory,
    pub stated: ClusterFacts,
    pub(super) options: &'d Options<'d>,
    /// `None` for a scope that is not yet part of a cluster.
    view: Option<&'d View>,
    /// What the report calls the cluster.
    label: &'d str,
    cache: Cache,
}

/// What the search for each controller would otherwise work out again.
#[derive(Default)]
struct Cache {
    known_roles: OnceCell<Vec<KnownRole>>,
    /// Positions in `known_roles`, by the role's name.
    uses: OnceCell<NameIndex>,
    running: OnceCell<Vec<ServiceAccount>>,
    /// Indexes into the inventory's policies.
    loose_policies: OnceCell<Vec<usize>>,
    controllers: OnceCell<Vec<Rc<Controller>>>,
    /// By a role's name or ARN, the id of the controller whose policy it seems to have.
    recognised: RefCell<HashMap<String, Option<String>>>,
    kinds: Kinds,
}

impl<'d, 'a> Detection<'d, 'a> {
    pub fn in_scope(inventory: &'a Inventory, options: &'d Options<'d>) -> Self {
        let stated = ClusterFacts::new(inventory, &options.values(&[]));
        Self { inventory, stated, options, view: None, label: "", cache: Cache::default() }
    }

    pub fn in_view(view: &'a View, label: &'d str, options: &'d Options<'d>) -> Self
    where
        'a: 'd,
    {
        let stated = ClusterFacts::new(&view.inventory, &options.values(&view.pins));
        Self { inventory: &view.inventory, stated, options, view: Some(view), label, cache: Cache::default() }
    }

    /// Every installation that the inputs show, and each of the `named` controllers whether they show it or not.
    pub fn all_installations(&self, named: &BTreeSet<String>) -> Vec<Installation<'a>> {
        let mut found = Vec::new();
        for controller in self.options.controllers() {
            let own = self.installations(&controller);
            if own.is_empty() && named.contains(&controller.id) {
                found.push(self.bare(&controller));
            }
            found.extend(own);
        }
        // An object of a controller's kind may be no more than what holds the policy, as with Crossplane.
        if self.options.named.is_empty() && found.iter().all(|it| !it.has_pod() && it.known_role.is_none()) {
            let guessed = self.guess_from_given_policies();
            found.extend(guessed.filter(|guessed| found.iter().all(|it| it.controller.id != guessed.controller.id)));
        }
        found
    }

    /// The installations that the controller's pods show, or else its roles, or else its objects, or else a policy.
    pub fn installations(&self, controller: &Rc<Controller>) -> Vec<Installation<'a>> {
        let bare = self.bare(controller);
        let mut found = pods::installations(self, &bare);
        if found.is_empty() {
            found = self.without_pods(bare);
        }
        for installation in &mut found {
            installation.is_stated |= self.options.is_chosen(first_evidence(installation));
        }
        let is_linked = self.links().any(|link| link.controller.as_ref() == Some(&controller.id));
        found.retain(|installation| !installation.is_ruled_out() && (is_linked || installation.may_call_aws()));
        found
    }

    fn without_pods(&self, bare: Installation<'a>) -> Vec<Installation<'a>> {
        let controller = &bare.controller;
        let with = |known_role, guess| Installation { known_role, guess, ..bare.clone() };
        let mut found: Vec<_> =
            podless::declared_roles(self, controller).into_iter().map(|role| with(Some(role), None)).collect();
        if found.is_empty() && self.has_usual_service_account(controller) {
            return vec![bare];
        }
        // For a controller that the caller names, the search for candidates does the guessing.
        let may_guess = !bare.settings.is_named;
        if may_guess {
            let guessed = podless::guessed_roles(self, controller);
            found.extend(guessed.into_iter().map(|(role, guess)| with(Some(role), Some(guess))));
        }
        if found.is_empty() && bare.has_sign() {
            return vec![bare];
        }
        if found.is_empty() && may_guess {
            let guessed = podless::guessed_policies(self, controller);
            found.extend(guessed.into_iter().map(|(role, guess)| with(role, Some(guess))));
        }
        found
    }

    /// The installations whose pods the inputs show, even with nothing that makes them call AWS.
    pub(super) fn with_pods(&self, controller: &Rc<Controller>) -> impl Iterator<Item = Installation<'a>> + use<'a> {
        pods::installations(self, &self.bare(controller)).into_iter().filter(|it| it.has_pod() && !it.is_ruled_out())
    }

    /// An installation with no parts.
    fn bare(&self, controller: &Rc<Controller>) -> Installation<'a> {
        let settings = self.options.settings(controller, self.pins());
        Installation {
            kinds: self.cache.kinds.clone(),
            ..Installation::new(self.inventory, controller.clone(), settings)
        }
    }

    /// The controller whose policy the caller gave by name, going by its actions alone.
    fn guess_from_given_policies(&self) -> Option<Installation<'a>> {
        let given =
            self.inventory.policies.iter().filter(|it| it.kind.is_identity() && self.options.is_chosen(it.span));
        let documents: Vec<&Document> = given.map(|policy| &*policy.document).collect();
        if documents.is_empty() || self.known_roles().iter().any(|known| known.service_account_name().is_some()) {
            return None;
        }
        // A controller's policy may come in parts, or beside those of other roles.
        let mut sets = std::iter::once(&documents[..]).chain(documents.chunks(1).filter(|_| documents.len() > 1));
        let controller = sets.find_map(|documents| likeness::recognise(documents, &self.options.catalog))?;
        let text = format!("rolefit guessed from its actions that the policy belongs to {}.", controller.name);
        let settle = format!("To confirm the guess, name the controller: `{}`.", controller.id);
        let guess = Some(Premise::new(Basis::GuessedLink, text, settle));
        let is_wanted = !self.options.call.except.contains(&controller.id);
        is_wanted.then(|| Installation { guess, is_stated: true, ..self.bare(&controller) })
    }

    fn has_usual_service_account(&self, controller: &Controller) -> bool {
        let Some(usual) = controller.service_account.as_ref().filter(|it| !it.is_role_optional) else { return false };
        let is_usual = |object: &Object| {
            object.kind() == "ServiceAccount"
                && object.name().is_some_and(|name| *name == *usual.name)
                && (!usual.is_exact || object.namespace().is_none_or(|namespace| *namespace == *usual.namespace))
        };
        self.inventory.objects.candidates(&usual.name, None).into_iter().any(is_usual)
    }

    fn pins(&self) -> &'d [usize] {
        self.view.map_or(&[], |view| &view.pins)
    }

    /// The caller's links that hold in this cluster.
    pub(super) fn links(&self) -> impl Iterator<Item = &'d StatedLink> {
        self.options.call.links.iter().filter(|link| link.cluster.as_ref().is_none_or(|name| self.is_called(name)))
    }

    fn is_called(&self, name: &str) -> bool {
        let mut pins = self.pins().iter().filter_map(|index| self.options.pins.get(*index));
        pins.any(|it| it.pin.name.as_deref() == Some(name))
            || self.stated.cluster_name.as_deref() == Some(name)
            // A cluster without a name goes by its folder, which a config spells relative to its own.
            || self.label.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    }

    /// See [`View::roles_used_elsewhere`].
    pub(super) fn is_used_elsewhere(&self, role: &str) -> bool {
        self.view.is_some_and(|view| view.roles_used_elsewhere.contains(&role_key(role)))
    }

    pub(super) fn known_roles(&self) -> &[KnownRole] {
        self.cache.known_roles.get_or_init(|| KnownRole::all(self.inventory, &self.stated))
    }

    /// Each service account that has a role, or that the role trusts.
    pub(super) fn uses_of(&self, role: &str) -> Vec<&KnownRole> {
        let known = self.known_roles();
        let index = self.cache.uses.get_or_init(|| {
            let mut index = NameIndex::default();
            for (position, known) in known.iter().enumerate() {
                index.add(role_name(&known.role), None, position);
            }
            index
        });
        let namesakes = index.get(role_name(role), None).into_iter().filter_map(|position| known.get(position));
        namesakes.filter(|known| is_same_role(Some(&known.role), Some(role))).collect()
    }

    /// The service accounts that the workloads in the inputs run as.
    pub(super) fn running(&self) -> &[ServiceAccount] {
        self.cache
            .running
            .get_or_init(|| self.inventory.objects.iter().filter_map(ServiceAccount::of_workload).collect())
    }

    /// Whether the inputs show a pod that has the role. Its image then tells which workload it is.
    pub(super) fn has_workload(&self, known: &KnownRole) -> bool {
        known.path.service_account.as_ref().is_some_and(|own| self.running().iter().any(|it| it.is_same(own)))
    }

    pub(super) fn is_of_any_controller(&self, known: &KnownRole) -> bool {
        self.controllers().iter().any(|controller| known.is_of(controller))
    }

    /// The policies that belong to no role.
    pub(super) fn loose_policies(&self) -> impl Iterator<Item = &'a Policy> {
        let inventory = self.inventory;
        let indexes = self.cache.loose_policies.get_or_init(|| candidates::loose_policies(inventory));
        indexes.iter().filter_map(|index| inventory.policies.get(*index))
    }

    /// Every controller in the catalog, whichever the caller asks about.
    pub(super) fn controllers(&self) -> &[Rc<Controller>] {
        self.cache.controllers.get_or_init(|| self.options.catalog.all())
    }

    /// Whether a role's policies look more like this controller's than like any other's.
    pub(super) fn policies_look_like(&self, role: &Text, controller: &Controller) -> bool {
        let mut recognised = self.cache.recognised.borrow_mut();
        let owner = recognised.entry(role.to_string()).or_insert_with(|| {
            let policies = RolePolicies::of_role(self.inventory, role);
            Some(likeness::recognise(&policies.documents(), &self.options.catalog)?.id.clone())
        });
        owner.as_ref() == Some(&controller.id)
    }
}

/// Where the inputs show an installation: by its pod, or else its role, or else one of its objects.
fn first_evidence(installation: &Installation<'_>) -> Span {
    let role = installation.known_role.as_ref().map_or(Span::NOWHERE, |known| known.span);
    let signs = installation.controller.detect.signs.iter().filter(|_| !installation.has_pod());
    let sign = signs.flat_map(|sign| installation.query(sign)).next().map_or(Span::NOWHERE, |value| value.span);
    installation.place().or(role).or(sign)
}
