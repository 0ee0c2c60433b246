//! The names by which the scopes that have to do with one controller find each other.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rolefit_model::Inventory;
use rolefit_model::catalog::{Controller, Query};

use super::iam::IamIndex;
use super::names::{Kind, NODES, Names};
use crate::resolve::credentials::{client, package, service_account};
use crate::resolve::detect::Detection;
use crate::resolve::{Installation, Statements, candidates, likeness};

/// What one scope has of one controller.
#[derive(Debug, Clone, Copy, Default)]
pub struct Presence {
    /// Its chart, values, workload, add-on or package.
    pub has_pod: bool,
    /// A role, an association or a service account that is named for it.
    pub has_identity: bool,
    /// A policy of no role that looks like its own.
    pub has_policy: bool,
    /// Objects, values or logs that bear on what it sends.
    pub has_settings: bool,
}

pub struct ScopeView<'s> {
    pub inventory: &'s Inventory,
    pub folder: &'s str,
    pub is_chosen: bool,
}

/// For each scope, what it has of each controller that shows anywhere.
pub fn survey(
    scopes: &[ScopeView<'_>],
    names: &mut [Names],
    statements: &Statements<'_>,
    iam: &IamIndex<'_>,
) -> Vec<BTreeMap<String, Presence>> {
    let (controllers, none) = (statements.controllers(), BTreeSet::new());
    let named = statements.named.iter().chain(statements.pins.iter().filter_map(|pin| pin.named.as_ref()));
    let mut shown: BTreeMap<String, Rc<Controller>> =
        named.map(|named| (named.controller.id.clone(), named.controller.clone())).collect();
    let mut presences = Vec::new();
    for (scope, names) in scopes.iter().zip(names.iter_mut()) {
        let detection = Detection::new(scope.inventory, statements, &[], &none);
        let mut own = BTreeMap::<String, Presence>::new();
        for installation in controllers.iter().flat_map(|controller| detection.installations(controller)) {
            let controller = &installation.controller;
            add_installation(&installation, scope, own.entry(controller.id.clone()).or_default(), names, iam);
            shown.entry(controller.id.clone()).or_insert_with(|| controller.clone());
        }
        // What makes a pod call AWS may be in another scope.
        for pod in controllers.iter().filter(|it| !it.detect.requires.is_empty()).flat_map(|it| detection.pods(it)) {
            let controller = &pod.controller;
            refer_to_nodes(&pod, names);
            own.entry(controller.id.clone()).or_default().has_pod = true;
            shown.entry(controller.id.clone()).or_insert_with(|| controller.clone());
        }
        presences.push(own);
    }
    for controller in shown.values() {
        let required = &controller.detect.requires;
        let queries = if required.is_empty() { controller.facts().queries() } else { required.iter().collect() };
        for ((scope, names), own) in scopes.iter().zip(names.iter_mut()).zip(&mut presences) {
            let presence = own.entry(controller.id.clone()).or_default();
            presence.has_settings |= has_settings(scope.inventory, controller, &queries, statements);
            presence.has_policy = has_policy(scope.inventory, controller, statements);
            add_presence(*presence, controller, scope, names, statements);
        }
    }
    presences
}

fn add_installation(
    installation: &Installation<'_>,
    scope: &ScopeView<'_>,
    presence: &mut Presence,
    names: &mut Names,
    iam: &IamIndex<'_>,
) {
    let (controller, inventory) = (&installation.controller, scope.inventory);
    let id = &controller.id;
    let accounts = service_account::of_installation(installation);
    let of_clients = client::clients(installation, None).into_iter().filter_map(|it| it.service_account(installation));
    for account in accounts.iter().filter(|account| account.is_seen).cloned().chain(of_clients) {
        names.refer_to_service_account(&account, iam);
    }
    let signs = controller.detect.signs.iter().flat_map(|sign| installation.objects(&sign.source));
    for object in signs.chain(package::configs(inventory)) {
        names.declare_object(object);
    }
    if let Some(known) = &installation.known_role {
        let is_declared = iam.declares(&known.role) || iam.grantors(&known.role).next().is_some();
        *(if is_declared { &mut presence.has_identity } else { &mut presence.has_settings }) = true;
        return;
    }
    let has_role = |account: &service_account::ServiceAccount| {
        account.role.as_ref().is_some_and(|role| iam.declares(role.str())) || account.association(inventory).is_some()
    };
    if accounts.is_empty() || !accounts.iter().all(has_role) {
        names.refer(Kind::ControllersRole, id);
    }
    if !installation.has_pod() {
        presence.has_settings = true;
        names.declare(Kind::ControllersObjects, id);
        return;
    }
    presence.has_pod = true;
    refer_to_nodes(installation, names);
    match installation.helm {
        Some(helm) if helm.chart.is_none() => names.refer(Kind::Chart, id),
        Some(helm) if !helm.has_all_values => names.declare(Kind::Chart, id),
        _ => {}
    }
}

/// A pod that is given no role has that of its node.
fn refer_to_nodes(installation: &Installation<'_>, names: &mut Names) {
    let is_unbound = |account: &service_account::ServiceAccount| {
        account.role.is_none() && account.association(installation.inventory).is_none()
    };
    if service_account::of_installation(installation).iter().all(is_unbound) {
        names.refer(Kind::Nodes, NODES);
    }
}

fn add_presence(
    presence: Presence,
    controller: &Controller,
    scope: &ScopeView<'_>,
    names: &mut Names,
    statements: &Statements<'_>,
) {
    let (id, beside) = (&controller.id, format!("{} in {}", controller.id, scope.folder));
    if presence.has_pod {
        names.declare(Kind::ControllerBeside, &beside);
        names.declare(Kind::ChosenController, id);
        names.declare(Kind::Controller, id);
        return;
    }
    if presence.has_identity || presence.has_policy {
        names.declare(Kind::ControllersRole, id);
    }
    if presence.has_settings {
        for kind in [Kind::Controller, Kind::ControllersObjects, Kind::ControllersRole] {
            names.refer(kind, id);
        }
    }
    if presence.has_settings || (presence.has_policy && statements.names(controller).is_some()) {
        names.refer(Kind::ControllerBeside, &beside);
    }
    if scope.is_chosen && (presence.has_settings || presence.has_policy) {
        names.refer(Kind::ChosenController, id);
    }
}

fn has_settings(
    inventory: &Inventory,
    controller: &Controller,
    queries: &[&Query],
    statements: &Statements<'_>,
) -> bool {
    let is_sent = |action: &str| statements.catalog.senders(action).contains(controller.id.as_str());
    let mut kinds = BTreeMap::<(&str, &str), Vec<&Query>>::new();
    let mut objects = inventory.objects.iter();
    let is_read = objects.any(|object| {
        let admitting = || queries.iter().copied().filter(|query| query.source.matches(object)).collect();
        let queries = kinds.entry((object.kind(), object.group())).or_insert_with(admitting);
        queries.iter().any(|query| query.test.holds(&object.value))
    });
    is_read
        || (controller.credentials().packages.is_some() && package::configs(inventory).next().is_some())
        || inventory.denials.iter().any(|denial| is_sent(&denial.action))
        || inventory.logs.iter().any(|log| controller.symptoms.iter().any(|symptom| symptom.place_in(log).is_some()))
}

fn has_policy(inventory: &Inventory, controller: &Controller, statements: &Statements<'_>) -> bool {
    let is_named = statements.names(controller).is_some();
    // Nearly every large repository declares policies that it attaches out of sight, so only the caller's word counts there.
    let sets = if is_named { candidates::documents(inventory) } else { candidates::loose_documents(inventory) };
    sets.iter().any(|set| {
        let documents: Vec<_> = set.iter().map(Rc::as_ref).collect();
        likeness::resembles(&documents, controller, None, &statements.catalog)
    })
}
