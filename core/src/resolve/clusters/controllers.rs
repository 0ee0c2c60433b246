//! The names by which the scopes that have to do with one controller find each other.

use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_model::Inventory;
use rolefit_model::catalog::{Controller, Query};

use super::iam::IamIndex;
use super::names::{NODES, NameKind, Names};
use crate::resolve::credentials::service_account::{self, ServiceAccount};
use crate::resolve::credentials::{client, package};
use crate::resolve::{Detection, Installation, Options, candidates, likeness};

/// What one scope has of one controller.
#[derive(Debug, Clone, Copy, Default)]
pub struct Presence {
    /// The controller's chart, values, workload, add-on or package.
    pub has_pod: bool,
    /// A role, an association or a service account that is named for the controller.
    pub has_identity: bool,
    /// A policy of no role that looks like the controller's.
    pub has_policy: bool,
    /// Objects, values or logs that bear on what the controller sends.
    pub has_settings: bool,
}

/// One scope, with what it has of each controller and the names that follow from that.
pub struct ScopeLinks<'s> {
    pub inventory: &'s Inventory,
    pub folder: &'s str,
    /// The caller gave the scope's files by name.
    pub is_chosen: bool,
    pub names: Names,
    /// By the controller's id.
    pub presences: BTreeMap<String, Presence>,
}

/// Fills in the presences and their names, for each controller that the caller names or any scope shows.
pub fn find(scopes: &mut [ScopeLinks<'_>], options: &Options<'_>, iam: &IamIndex<'_>) {
    let controllers = options.controllers();
    let named = options.named.iter().chain(options.pins.iter().filter_map(|pin| pin.named.as_ref()));
    let mut shown: BTreeMap<String, Rc<Controller>> =
        named.map(|named| (named.controller.id.clone(), named.controller.clone())).collect();
    for scope in scopes.iter_mut() {
        let detection = Detection::in_scope(scope.inventory, options);
        for controller in &controllers {
            for installation in detection.installations(controller) {
                scope.add_installation(&installation, iam);
            }
            // What makes such a pod call AWS may be in another scope.
            if !controller.detect.requires.is_empty() {
                for installation in detection.with_pods(controller) {
                    scope.add_pod(&installation);
                }
            }
            if scope.presences.contains_key(&controller.id) {
                shown.entry(controller.id.clone()).or_insert_with(|| controller.clone());
            }
        }
    }
    for controller in shown.values() {
        let required = &controller.detect.requires;
        let queries = if required.is_empty() { controller.facts().queries() } else { required.iter().collect() };
        for scope in scopes.iter_mut() {
            let inventory = scope.inventory;
            let presence = scope.presence(controller);
            presence.has_settings |= has_settings(inventory, controller, &queries, options);
            presence.has_policy = has_policy(inventory, controller, options);
            let presence = *presence;
            scope.add_names(presence, controller, options);
        }
    }
}

impl ScopeLinks<'_> {
    fn presence(&mut self, controller: &Controller) -> &mut Presence {
        self.presences.entry(controller.id.clone()).or_default()
    }

    fn add_installation(&mut self, installation: &Installation<'_>, iam: &IamIndex<'_>) {
        let inventory = self.inventory;
        let controller = &installation.controller;
        let id = &controller.id;
        let of_pods = service_account::of_installation(installation);
        let of_clients =
            client::clients(installation, None).into_iter().filter_map(|it| it.service_account(installation));
        for service_account in of_pods.iter().filter(|it| it.is_seen).cloned().chain(of_clients) {
            self.names.refer_to_service_account(&service_account, iam);
        }
        let signs = controller.detect.signs.iter().flat_map(|sign| installation.objects(&sign.source));
        for object in signs.chain(package::configs(inventory)) {
            self.names.declare_object(object);
        }
        if let Some(known) = &installation.known_role {
            if iam.declares(&known.role) || iam.grantors(&known.role).next().is_some() {
                self.presence(controller).has_identity = true;
            } else {
                self.presence(controller).has_settings = true;
            }
            return;
        }

        let has_declared_role = |it: &ServiceAccount| {
            it.role.as_ref().is_some_and(|role| iam.declares(role.str())) || it.association(inventory).is_some()
        };
        if of_pods.is_empty() || !of_pods.iter().all(has_declared_role) {
            self.names.refer_to(NameKind::ControllerRole, id);
        }
        if !installation.has_pod() {
            self.presence(controller).has_settings = true;
            return self.names.declare(NameKind::ControllerObjects, id);
        }
        self.add_pod(installation);
        match installation.helm {
            Some(helm) if helm.chart.is_none() => self.names.refer_to(NameKind::Chart, id),
            Some(helm) if !helm.has_all_values => self.names.declare(NameKind::Chart, id),
            _ => {}
        }
    }

    fn add_pod(&mut self, installation: &Installation<'_>) {
        self.presence(&installation.controller).has_pod = true;
        // A pod that is given no role has that of its node.
        let is_unbound = |it: &ServiceAccount| it.role.is_none() && it.association(installation.inventory).is_none();
        if service_account::of_installation(installation).iter().all(is_unbound) {
            self.names.refer_to(NameKind::Nodes, NODES);
        }
    }

    fn add_names(&mut self, presence: Presence, controller: &Controller, options: &Options<'_>) {
        let Presence { has_pod, has_identity, has_policy, has_settings } = presence;
        let names = &mut self.names;
        let id = &controller.id;
        let in_folder = || format!("{id} in {}", self.folder);
        if has_pod {
            names.declare(NameKind::ControllerInFolder, &in_folder());
            names.declare(NameKind::ChosenController, id);
            names.declare(NameKind::Controller, id);
            return;
        }
        if has_identity || has_policy {
            names.declare(NameKind::ControllerRole, id);
        }
        if has_settings {
            for kind in [NameKind::Controller, NameKind::ControllerObjects, NameKind::ControllerRole] {
                names.refer_to(kind, id);
            }
        }
        if has_settings || (has_policy && options.named_controller(controller).is_some()) {
            names.refer_to(NameKind::ControllerInFolder, &in_folder());
        }
        if self.is_chosen && (has_settings || has_policy) {
            names.refer_to(NameKind::ChosenController, id);
        }
    }
}

fn has_settings(inventory: &Inventory, controller: &Controller, queries: &[&Query], options: &Options<'_>) -> bool {
    let is_sent = |action: &str| options.catalog.senders(action).contains(controller.id.as_str());
    let mut queries_by_kind = BTreeMap::<(&str, &str), Vec<&Query>>::new();
    let has_object = inventory.objects.iter().any(|object| {
        let for_kind = || queries.iter().copied().filter(|query| query.source.matches(object)).collect();
        let queries = queries_by_kind.entry((object.kind(), object.group())).or_insert_with(for_kind);
        queries.iter().any(|query| query.test.holds(&object.value))
    });
    has_object
        || (controller.credentials().packages.is_some() && package::configs(inventory).next().is_some())
        || inventory.denials.iter().any(|denial| is_sent(&denial.action))
        || inventory.logs.iter().any(|log| controller.symptoms.iter().any(|symptom| symptom.place_in(log).is_some()))
}

fn has_policy(inventory: &Inventory, controller: &Controller, options: &Options<'_>) -> bool {
    // Nearly every large repository declares policies that it attaches out of sight, so those count only for a
    // controller that the caller names.
    let is_named = options.named_controller(controller).is_some();
    let sets = if is_named { candidates::documents(inventory) } else { candidates::loose_documents(inventory) };
    sets.iter().any(|set| {
        let documents: Vec<_> = set.iter().map(Rc::as_ref).collect();
        likeness::resembles(&documents, controller, None, &options.catalog)
    })
}
