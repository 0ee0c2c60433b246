//! Whether a name or a policy looks like a controller's. A likeness is only ever the reason for a guess.

use std::collections::BTreeSet;
use std::rc::Rc;

use rolefit_iam::names_action;
use rolefit_model::Document;
use rolefit_model::catalog::{Catalog, Controller, Need, Range, Segment};
use rolefit_syntax::text::{Text, cut, has_letters_of, has_wildcard, is_same_name};
use rolefit_types::Severity;

/// Whether a role's or a service account's name holds the controller's, or that of its usual service account.
pub fn is_named_after(name: &str, controller: &Controller) -> bool {
    // People leave out the cloud's name and the kind of component, which say nothing of what it does.
    let subject = controller.id.trim_start_matches("aws-").trim_end_matches("-driver");
    let is_usual = |usual: &str| name.ends_with(usual);
    has_letters_of(name, subject) || controller.service_account.as_ref().is_some_and(|usual| is_usual(&usual.name))
}

/// Whether the policies name something that the controller sends by default, and no other has a use for more of them.
pub fn resembles(documents: &[&Document], controller: &Controller, spec: Option<&str>, catalog: &Catalog) -> bool {
    let granted = granted(documents);
    let is_granted = |need: &Need| granted.iter().any(|grant| names_action(grant, &need.action));
    if !usual_needs(controller, spec).into_iter().any(is_granted) {
        return false;
    }
    let own = used_grants(&granted, controller, spec);
    let uses_more = |other: &Rc<Controller>| {
        let theirs = used_grants(&granted, other, None);
        theirs.len() > own.len() && theirs.is_superset(&own)
    };
    own.len() == granted.len() || spec.is_some() || !senders(&granted, catalog).iter().any(uses_more)
}

/// Whether the policies name no service that the controller has no use for.
pub fn stays_within(documents: &[&Document], controller: &Controller) -> bool {
    let is_used =
        |wanted: &str| controller.facts().needs.iter().any(|need| is_same_name(service(&need.action), wanted));
    services(&granted(documents)).into_iter().all(|it| is_same_name(it, "sts") || is_used(it))
}

/// Whether the policies name just the controller's services, and among them each that it cannot do without.
pub fn has_its_services(documents: &[&Document], controller: &Controller) -> bool {
    if !stays_within(documents, controller) {
        return false;
    }
    let services = services(&granted(documents));
    let mut required = usual_needs(controller, None).into_iter().filter(|need| need.severity == Severity::Error);
    required.all(|need| services.iter().any(|it| is_same_name(it, service(&need.action))))
}

/// Whether the policies allow a request that the controller sends for the whole account, or test one of its tags.
/// Without that, they could be those of any application that uses a bucket or a secret.
pub fn is_distinctive(documents: &[&Document], controller: &Controller) -> bool {
    let granted = granted(documents);
    let is_wide = |need: &&Need| matches!(&need.resource.0[..], [Segment::Literal(resource)] if resource == "*");
    controller.facts().needs.iter().filter(is_wide).any(|need| granted.contains(need.action.as_str()))
        || tests_its_tag(documents, controller)
}

/// Whether the policies test a tag with which the controller marks its resources.
pub fn tests_its_tag(documents: &[&Document], controller: &Controller) -> bool {
    let marks = controller.facts().tag_sets.iter().flat_map(|set| &set.tags).filter(|tag| tag.scopes);
    let statements = documents.iter().flat_map(|document| &document.compiled.statements);
    let mut tested = statements.flat_map(|it| &it.conditions).filter_map(|test| test.key.split_once("Tag/"));
    tested.any(|(_, key)| marks.clone().any(|mark| mark.key.may_be(key)))
}

/// The one controller whose services the policies name, and that has a use for every grant that any other such has.
pub fn recognise(documents: &[&Document], catalog: &Catalog) -> Option<Rc<Controller>> {
    let granted = granted(documents);
    let fits = |it: &Rc<Controller>| has_its_services(documents, it) && is_distinctive(documents, it);
    let fitting = senders(&granted, catalog).into_iter().filter(fits);
    let fitting: Vec<_> = fitting.map(|controller| (used_grants(&granted, &controller, None), controller)).collect();
    let mut best = fitting.iter().filter(|(own, _)| fitting.iter().all(|(theirs, _)| own.is_superset(theirs)));
    best.next().filter(|_| best.next().is_none()).map(|(_, controller)| controller.clone())
}

fn service(action: &str) -> &str {
    cut(action, b':').map_or(action, |(service, _)| service)
}

fn services<'g>(granted: &BTreeSet<&'g str>) -> Vec<&'g str> {
    let mut services: Vec<_> = granted.iter().map(|grant| service(grant)).collect();
    services.dedup();
    services
}

/// `"Action": "*"` is left out, or an administrator's policy would look like every controller's.
fn granted<'d>(documents: &[&'d Document]) -> BTreeSet<&'d str> {
    let statements = documents.iter().flat_map(|document| &document.compiled.statements);
    let allows = statements.filter(|statement| statement.allows && !statement.is_not_action);
    let actions = allows.flat_map(|statement| &statement.actions).filter(|action| !action.has_symbol());
    actions.map(Text::as_str).filter(|action| *action != "*").collect()
}

/// The grants that the controller has a use for.
fn used_grants<'g>(granted: &BTreeSet<&'g str>, controller: &Controller, spec: Option<&str>) -> BTreeSet<&'g str> {
    let needs = controller.facts().needs.iter().filter(|need| need.role.as_deref() == spec);
    let actions: BTreeSet<_> = needs.map(|need| need.action.as_str()).collect();
    let is_used = |grant: &&str| actions.contains(grant) || actions.iter().any(|action| names_action(grant, action));
    granted.iter().copied().filter(is_used).collect()
}

/// What the controller sends with its default features or, if that is nothing, with any.
fn usual_needs<'c>(controller: &'c Controller, spec: Option<&str>) -> Vec<&'c Need> {
    let facts = controller.facts();
    let is_usual = |id: &str| facts.features.iter().any(|it| it.id == id && it.default != Range::none());
    let needs = facts.needs.iter().filter(|need| need.role.as_deref() == spec);
    let usual = needs.clone().filter(|need| need.gate.features.iter().all(|(id, on)| !on || is_usual(id)));
    if usual.clone().next().is_some() { usual.collect() } else { needs.collect() }
}

/// The workloads that send any of the actions, less those that have no typical policy, such as Crossplane or Loki.
fn senders(granted: &BTreeSet<&str>, catalog: &Catalog) -> Vec<Rc<Controller>> {
    let plain = granted.iter().filter(|grant| !has_wildcard(grant));
    let ids: BTreeSet<_> = plain.flat_map(|action| catalog.senders(action)).collect();
    let controllers = ids.into_iter().filter_map(|id| catalog.get(id).ok());
    controllers
        .filter(|it| it.service_account.as_ref().is_some_and(|account| !account.is_exact))
        .filter(|it| it.detect.requires.is_empty() && it.facts().manages.is_empty())
        .collect()
}
