//! A role that is bound to another account than the pod's, or in another cluster, for `role-not-bound`.

use super::role_not_bound::{EFFECT, RULE, Unbound};
use super::unknown_name::is_typo;
use super::{Wiring, is_same_account};
use crate::diagnostic::Diagnostic;
use crate::resolve::credentials::service_account::{ROLE_ANNOTATION, ServiceAccount, Slot};
use rolefit_iam::Truth;
use rolefit_model::Change;
use rolefit_syntax::made::{map, text};
use rolefit_syntax::text::symbol;
use rolefit_syntax::{Syntax, Value};

/// A controller whose only associations are for another cluster.
pub(super) fn check_cluster(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let of_controllers = wiring.paths.iter().filter(|(owner, _)| owner.is_some_and(|it| it.place().is_somewhere()));
    for account in of_controllers.filter_map(|(_, route)| route.service_account.as_ref()).filter(|it| it.role.is_none())
    {
        let own = wiring
            .inventory
            .associations
            .iter()
            .filter(|it| account.is_likely(it.namespace.str(), it.service_account.str()));
        let clusters: Option<Vec<_>> = own.map(|association| wiring.other_cluster(&association.cluster)).collect();
        let Some((theirs, ours)) = clusters.and_then(|mut clusters| clusters.pop()) else { continue };
        let message = format!(
            "The Pod Identity association of `{}` is for the cluster `{}`, not `{ours}`. {EFFECT}",
            account.title(),
            theirs.str()
        );
        let diagnostic =
            RULE.risk(message).at_value(theirs, "").at(ours.span().unwrap_or_default(), "the cluster in use");
        diagnostics.push(diagnostic.help(format!("Name `{ours}`, unless that cluster has an association of its own.")));
    }
}

impl Unbound<'_> {
    /// The role is on another account of the same controller, which calls no AWS API.
    pub(super) fn on_sibling(&self) -> Option<Diagnostic> {
        let sibling = self.owner?.controller.credentials().idle_service_account.as_deref()?;
        let is_it = |account: &ServiceAccount| sibling == account.name.str();
        let (_, route) = self
            .wiring
            .paths
            .iter()
            .find(|(_, it)| it.binding.is_some() && it.service_account.as_ref().is_some_and(is_it))?;
        let (ours, theirs, role) =
            (self.account.name.str(), route.service_account.as_ref()?, &route.hops.first()?.role);
        let message =
            format!("The role is given to `{sibling}`, but it is the pods of `{ours}` that call AWS. {EFFECT}");
        let diagnostic = RULE
            .failure(message)
            .at(theirs.name.span, "")
            .at(role.span, "the role")
            .at(self.account.name.span, "this has none");
        let change = match theirs.role.as_ref().and(self.account.annotations.as_ref()) {
            Some(slot) => slot.set(ROLE_ANNOTATION, role.clone()),
            None => Change::replace(&theirs.name, ours),
        };
        Some(
            diagnostic
                .help(format!("Give the role to `{ours}`."))
                .fix(format!("Give the role to `{ours}`"), vec![change]),
        )
    }

    /// Whether a binding for the account of this name was likely meant for ours.
    fn is_similar(&self, theirs: &ServiceAccount) -> bool {
        let (ours, name) = (self.account.name.str(), theirs.name.str());
        let usual = self.owner.is_some_and(|owner| {
            let controller = &owner.controller;
            name == controller.id
                || controller
                    .service_account
                    .as_ref()
                    .is_some_and(|usual| usual.name == name || usual.namespace == name)
        });
        let is_longer = self.account.origin.is_some() && name.len() > 4 && ours.contains(name);
        let is_chosen = || !self.wiring.is_discovered(self.account.name.span);
        let is_forgotten = self.account.origin.is_some()
            && self.is_only_pod()
            && (self.account.namespace.str() == theirs.namespace.str() || self.account.namespace.is_unknown())
            && self.wiring.paths.iter().filter(|(_, route)| route.binding.is_some()).count() == 1;
        let is_anothers = || {
            let mut usual = self.wiring.subject.installations.iter().flat_map(|it| &it.controller.service_account);
            usual.any(|usual| usual.name == name)
        };
        let is_alike = name == ours || usual || is_longer || (is_typo(ours, name) && !is_anothers());
        (is_forgotten
            || (is_alike
                && (self.owner.is_some() || ((is_chosen() || self.wiring.has_pod(self.account)) && ours != "default"))))
            && self.account.is(theirs.namespace.str(), name) == Truth::False
    }

    /// An association or an annotated account that no pod in the inputs uses.
    pub(super) fn stray_binding(&self) -> Option<Diagnostic> {
        let (ours, wiring) = (self.account, self.wiring);
        let running = &wiring.running;
        let is_declared = |theirs: &ServiceAccount| {
            wiring
                .inventory
                .objects
                .iter()
                .any(|it| it.kind() == "ServiceAccount" && is_same_account(&ServiceAccount::of_object(it), theirs))
        };
        let (route, theirs) =
            wiring.paths.iter().filter(|(_, route)| route.binding.is_some()).find_map(|(owner, route)| {
                let theirs = route.service_account.as_ref().filter(|theirs| self.is_similar(theirs))?;
                let is_used = owner.is_some_and(|owner| owner.place().is_somewhere())
                    || running.iter().any(|it| is_same_account(it, theirs));
                // Two manifests of one name are two accounts, unless a pod is known to run as ours.
                let is_ours_running = self.owner.is_some_and(|it| it.place().is_somewhere())
                    || running.iter().any(|it| is_same_account(it, ours));
                (!is_used && (is_ours_running || !is_declared(theirs))).then_some((route, theirs))
            })?;
        let is_association = theirs.association(wiring.inventory).is_some();
        let what = if is_association { "the Pod Identity association is for" } else { "the role annotation is on" };
        let message = format!("The pod runs as `{}`, but {what} `{}`. {EFFECT}", ours.title(), theirs.title());
        let is_elsewhere = rolefit_iam::equals(ours.namespace.str(), theirs.namespace.str()) == Truth::False;
        let (main, own) = if is_elsewhere { (&theirs.namespace, &ours.namespace) } else { (&theirs.name, &ours.name) };
        let label = ours.origin.clone().filter(|_| !is_elsewhere).unwrap_or_else(|| "the pod's own".into());
        let diagnostic = RULE
            .failure(message)
            .at(main.span, "")
            .at(own.span, label)
            .at(ours.name.span, "")
            .at(route.hops.first()?.role.span, "the role");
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
                return Some(
                    diagnostic.help("Give the service account a fixed name, and use that name in both places."),
                );
            }
            _ => changes.push(Change::replace(&theirs.name, ours.name.str())),
        }
        Some(diagnostic.help(help).fix("Use one service account in both places", changes))
    }
}

/// Helm refuses to install over an account that something else made, so a chart must then create none.
fn run_as(naming: &Slot, name: &str, is_taken: bool) -> Vec<Change> {
    let is_chart = naming.map.get("kind").or(naming.map.get("spec")).is_none();
    let Some((_, path)) = naming.path.split_last().filter(|_| is_taken && is_chart) else {
        return vec![naming.fill(text(name))];
    };
    let section = Slot { map: naming.map.clone(), path: path.to_vec() };
    let settings = vec![("create", Value::from_bool(false)), ("name", text(name))];
    let is_new = path.iter().try_fold(&section.map, |map, key| map.get(key)).is_none();
    match is_new && section.map.syntax != Syntax::Computed {
        true => vec![section.fill(map(settings))],
        false => settings.into_iter().map(|(key, value)| section.set(key, value)).collect(),
    }
}
