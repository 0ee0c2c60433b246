//! A role that is bound to another service account than the pod's, or in another cluster, for `role-not-bound`.

use rolefit_iam::{Truth, equals};
use rolefit_model::Change;
use rolefit_syntax::made::{map, text};
use rolefit_syntax::text::symbol;
use rolefit_syntax::{Syntax, Value};

use super::Wiring;
use super::role_not_bound::{EFFECT, RULE, Unbound};
use super::unknown_name::is_typo;
use crate::diagnostic::Diagnostic;
use crate::resolve::credentials::service_account::{ROLE_ANNOTATION, ServiceAccount};
use crate::resolve::tree::Slot;

/// Reports a controller whose only associations are for another cluster.
pub(super) fn check_cluster(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let of_controllers = wiring.paths.iter().filter(|(owner, _)| owner.is_some_and(|it| it.place().is_somewhere()));
    for service_account in
        of_controllers.filter_map(|(_, path)| path.service_account.as_ref()).filter(|it| it.role.is_none())
    {
        let own = wiring
            .inventory
            .associations
            .iter()
            .filter(|it| service_account.is_likely(it.namespace.str(), it.service_account.str()));
        let clusters: Option<Vec<_>> = own.map(|association| wiring.other_cluster(&association.cluster)).collect();
        let Some((theirs, ours)) = clusters.and_then(|mut clusters| clusters.pop()) else { continue };
        let message = format!(
            "The Pod Identity association of `{}` is for the cluster `{}`, not `{ours}`. {EFFECT}",
            service_account.title(),
            theirs.str()
        );
        let diagnostic = RULE.risk(message).at_value(theirs, "").at(ours.span(), "the cluster in use");
        diagnostics.push(diagnostic.help(format!("Name `{ours}`, unless that cluster has an association of its own.")));
    }
}

/// Reports a role that is given to another service account of the same controller, which calls no AWS API.
pub(super) fn on_sibling(unbound: &Unbound<'_>) -> Option<Diagnostic> {
    let sibling = unbound.owner?.controller.credentials().idle_service_account.as_deref()?;
    let is_sibling = |service_account: &ServiceAccount| sibling == service_account.name.str();
    let (_, path) = unbound
        .wiring
        .paths
        .iter()
        .find(|(_, it)| it.binding.is_some() && it.service_account.as_ref().is_some_and(is_sibling))?;
    let ours = unbound.service_account.name.str();
    let theirs = path.service_account.as_ref()?;
    let role = &path.hops.first()?.role;
    let message = format!("The role is given to `{sibling}`, but it is the pods of `{ours}` that call AWS. {EFFECT}");
    let diagnostic = RULE
        .failure(message)
        .at(theirs.name.span, "")
        .at(role.span, "the role")
        .at(unbound.service_account.name.span, "this service account has no role");
    let change = match theirs.role.as_ref().and(unbound.service_account.annotations.as_ref()) {
        Some(slot) => slot.set(ROLE_ANNOTATION, role.clone()),
        None => Change::replace(&theirs.name, ours),
    };
    Some(diagnostic.help(format!("Give the role to `{ours}`.")).fix(format!("Give the role to `{ours}`"), vec![change]))
}

/// Whether a binding for `theirs` was likely meant for the unbound service account.
fn is_meant_for(unbound: &Unbound<'_>, theirs: &ServiceAccount) -> bool {
    let ours = unbound.service_account;
    let wiring = unbound.wiring;
    if ours.is(theirs.namespace.str(), theirs.name.str()) != Truth::False {
        return false;
    }
    // The only pod names no service account, beside the only binding.
    let is_forgotten = ours.origin.is_some()
        && unbound.is_only_pod()
        && (ours.namespace.str() == theirs.namespace.str() || ours.namespace.is_unknown())
        && wiring.paths.iter().filter(|(_, path)| path.binding.is_some()).count() == 1;
    let is_in_use = || {
        unbound.owner.is_some()
            || (ours.name.str() != "default" && (!wiring.is_discovered(ours.name.span) || wiring.has_pod(ours)))
    };
    is_forgotten || (has_similar_name(unbound, theirs.name.str()) && is_in_use())
}

fn has_similar_name(unbound: &Unbound<'_>, name: &str) -> bool {
    let ours = unbound.service_account.name.str();
    let is_usual = unbound.owner.is_some_and(|owner| {
        let usual = owner.controller.service_account.as_ref();
        name == owner.controller.id || usual.is_some_and(|usual| usual.name == name || usual.namespace == name)
    });
    // A chart makes a name up by putting the release's in front. A short name would be found in too many.
    let is_part_of_generated = unbound.service_account.origin.is_some() && name.len() > 4 && ours.contains(name);
    let is_other_controllers = || {
        let mut usual = unbound.wiring.cluster.installations.iter().flat_map(|it| &it.controller.service_account);
        usual.any(|usual| usual.name == name)
    };
    name == ours || is_usual || is_part_of_generated || (is_typo(ours, name) && !is_other_controllers())
}

/// Reports an association or an annotated service account that no pod in the inputs uses.
pub(super) fn on_other(unbound: &Unbound<'_>) -> Option<Diagnostic> {
    let ours = unbound.service_account;
    let wiring = unbound.wiring;
    let running = &wiring.running;
    let is_declared = |theirs: &ServiceAccount| {
        let mut manifests = wiring.inventory.objects.iter().filter(|object| object.kind() == "ServiceAccount");
        manifests.any(|object| ServiceAccount::of_object(object).is_same(theirs))
    };
    let (path, theirs) = wiring.paths.iter().filter(|(_, path)| path.binding.is_some()).find_map(|(owner, path)| {
        let theirs = path.service_account.as_ref().filter(|theirs| is_meant_for(unbound, theirs))?;
        let is_used =
            owner.is_some_and(|owner| owner.place().is_somewhere()) || running.iter().any(|it| it.is_same(theirs));
        // Two manifests of one name are two service accounts, unless a pod is known to run as ours.
        let is_ours_running =
            unbound.owner.is_some_and(|it| it.place().is_somewhere()) || running.iter().any(|it| it.is_same(ours));
        (!is_used && (is_ours_running || !is_declared(theirs))).then_some((path, theirs))
    })?;
    let is_association = theirs.association(wiring.inventory).is_some();
    let what = if is_association { "the Pod Identity association is for" } else { "the role annotation is on" };
    let message = format!("The pod runs as `{}`, but {what} `{}`. {EFFECT}", ours.title(), theirs.title());
    let is_elsewhere = equals(ours.namespace.str(), theirs.namespace.str()) == Truth::False;
    let (main, own) = if is_elsewhere { (&theirs.namespace, &ours.namespace) } else { (&theirs.name, &ours.name) };
    let label = ours.origin.clone().filter(|_| !is_elsewhere).unwrap_or_else(|| "the pod's own".into());
    let diagnostic = RULE
        .failure(message)
        .at(main.span, "")
        .at(own.span, label)
        .at(ours.name.span, "")
        .at(path.hops.first()?.role.span, "the role");
    let mut changes: Vec<_> =
        is_elsewhere.then(|| Change::replace(&theirs.namespace, ours.namespace.str())).into_iter().collect();
    let mut help = format!("Give the role to `{}`, or run the pod as `{}`.", ours.title(), theirs.title());
    match &ours.naming {
        _ if ours.name.str() == theirs.name.str() => {}
        Some(slot) if ours.origin.is_some() || !is_association => {
            help = format!("Set `{}` to `{}`.", slot.dotted(), theirs.name.str());
            changes.extend(run_as(slot, theirs.name.str(), is_declared(theirs) && ours.annotations.is_some()));
        }
        _ if symbol::occurs_in(ours.name.str()) => {
            return Some(diagnostic.help("Give the service account a fixed name, and use that name in both places."));
        }
        _ => changes.push(Change::replace(&theirs.name, ours.name.str())),
    }
    Some(diagnostic.help(help).fix("Use one service account in both places", changes))
}

/// The changes that make the pod run as `name`. Helm refuses to install over a service account that something else
/// made, so if `is_taken`, a chart must create none.
fn run_as(naming: &Slot, name: &str, is_taken: bool) -> Vec<Change> {
    let is_chart = naming.map.get("kind").or(naming.map.get("spec")).is_none();
    let Some((_, path)) = naming.path.split_last().filter(|_| is_taken && is_chart) else {
        return vec![naming.fill(text(name))];
    };
    let section = Slot { map: naming.map.clone(), path: path.to_vec() };
    let settings = vec![("create", Value::from_bool(false)), ("name", text(name))];
    let is_new = path.iter().try_fold(&section.map, |map, key| map.get(key)).is_none();
    if is_new && section.map.syntax != Syntax::Computed {
        vec![section.fill(map(settings))]
    } else {
        settings.into_iter().map(|(key, value)| section.set(key, value)).collect()
    }
}
