//! Finds a controller whose pods are deployed from somewhere else, and that only a role or a policy shows.

use std::rc::Rc;

use rolefit_model::catalog::Controller;
use rolefit_model::{Policy, Role, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

use super::credentials::hop::EC2;
use super::credentials::{is_same_role, trusts_service};
use super::{Detection, KnownRole, RolePolicies, likeness};
use crate::diagnostic::{Basis, Premise};

/// The roles that are the controller's by their service account's name, or by a link that the caller states.
pub fn declared_roles(detection: &Detection<'_, '_>, controller: &Controller) -> Vec<KnownRole> {
    let is_linked = |known: &KnownRole| {
        let mut links = detection.links().filter(|link| link.controller.as_ref() == Some(&controller.id));
        links.any(|link| symbol::spell_out(role_name(&known.role)) == role_name(&link.role))
    };
    // Where a workload runs without a role too, being one of several that a role trusts does not give it that role.
    let is_merely_trusted = |known: &KnownRole| {
        let resembles = || {
            let policies = RolePolicies::of_role(detection.inventory, &known.role);
            likeness::resembles(&policies.documents(), controller, None, &detection.options.catalog)
        };
        known.path.binding.is_none()
            && controller.service_account.as_ref().is_some_and(|usual| usual.is_role_optional)
            && detection.uses_of(&known.role).len() > 1
            && !resembles()
    };
    let is_its = |known: &&KnownRole| (known.is_of(controller) && !is_merely_trusted(known)) || is_linked(known);
    once_each(available_roles(detection).filter(is_its))
}

/// The roles that only a name or a policy suggests, each with that guess.
pub fn guessed_roles(detection: &Detection<'_, '_>, controller: &Controller) -> Vec<(KnownRole, Premise)> {
    if controller.service_account.as_ref().is_none_or(|usual| usual.is_exact) {
        return Vec::new();
    }
    let reason = |known: &KnownRole| reason_to_guess(known, controller, detection);
    let is_taken = |known: &KnownRole| {
        let mut uses = detection.uses_of(&known.role).into_iter();
        uses.any(|it| detection.has_workload(it) || detection.is_of_any_controller(it))
    };
    let with_guess = |known: KnownRole| {
        let (role, name) = (role_name(&known.role), &controller.name);
        let text = format!("rolefit guessed from {} that the role `{role}` belongs to {name}.", reason(&known)?);
        let premise = Premise::new(Basis::GuessedLink, text, how_to_confirm(role, controller)).at(known.span);
        Some((known, premise))
    };
    let likely = available_roles(detection).filter(|known| reason(known).is_some() && !is_taken(known));
    once_each(likely).into_iter().filter_map(with_guess).collect()
}

fn reason_to_guess(known: &KnownRole, controller: &Controller, detection: &Detection<'_, '_>) -> Option<&'static str> {
    let service_account = known.service_account_name();
    if let Some(name) = service_account.filter(|name| likeness::is_named_after(name, controller)) {
        // The chart may have a second service account, whose pods call no AWS API.
        let is_idle = controller.credentials().idle_service_account.as_deref() == Some(name);
        return (!is_idle).then_some("its service account's name");
    }
    let has_its_name = || likeness::is_named_after(role_name(&known.role), controller);
    let has_its_policy = || detection.policies_look_like(&known.role, controller);
    let tests_its_tag =
        || likeness::tests_its_tag(&RolePolicies::of_role(detection.inventory, &known.role).documents(), controller);
    // A role for one named workload is never taken for another's because of its actions alone.
    let is_for_named_workload = service_account.is_some_and(|name| !symbol::occurs_in(name) && !name.contains('*'));
    if !is_for_named_workload {
        if has_its_name() { Some("its name") } else { has_its_policy().then_some("its policy") }
    } else if has_its_policy() && tests_its_tag() {
        Some("the tag that its policy tests")
    } else {
        (is_in_own_namespace(known, controller) && has_its_name()).then_some("its name")
    }
}

/// Whether the service account is in the controller's usual namespace, and that is not a shared one.
fn is_in_own_namespace(known: &KnownRole, controller: &Controller) -> bool {
    let both = known.path.service_account.as_ref().zip(controller.service_account.as_ref());
    both.is_some_and(|(own, usual)| {
        own.namespace.str() == usual.namespace && likeness::is_named_after(&usual.namespace, controller)
    })
}

/// The policies that are named after the controller and look like its own, each with the node role that has it, if any.
pub fn guessed_policies(detection: &Detection<'_, '_>, controller: &Controller) -> Vec<(Option<KnownRole>, Premise)> {
    if controller.service_account.is_none() {
        return Vec::new();
    }
    let inventory = detection.inventory;
    let is_likely = |policy: &&Policy| {
        let documents = [&*policy.document];
        policy.name.as_ref().is_some_and(|name| likeness::is_named_after(name.str(), controller))
            && policy.document.upstream.is_none()
            && likeness::has_its_services(&documents, controller)
            && likeness::is_distinctive(&documents, controller)
    };
    let mut found = Vec::new();
    for policy in inventory.policies.iter().filter(is_likely) {
        let name = policy.name.as_ref().map_or("", Value::str);
        let text = format!("rolefit guessed from its name that the policy `{name}` belongs to {}.", controller.name);
        let settle = "To confirm the guess, add the controller's Helm values or manifests.";
        let guess = Premise::new(Basis::GuessedLink, text, settle).at(policy.span);
        let has_policy = |role: &Role| {
            let attached = RolePolicies::of_role(inventory, &role.arn()).identity;
            attached.iter().any(|attached| Rc::ptr_eq(&attached.document, &policy.document))
        };
        for role in inventory.roles.iter().filter(|role| trusts_service(role, EC2) && has_policy(role)) {
            found.push((Some(KnownRole::without_path(role)), guess.clone()));
        }
        if found.is_empty() && detection.loose_policies().any(|loose| std::ptr::eq(loose, policy)) {
            found.push((None, guess));
        }
    }
    found
}

/// How to settle a guess at a controller's role.
pub fn how_to_confirm(role: &str, controller: &Controller) -> String {
    let link = format!(r#"{{ "controller": "{}", "role": "{role}" }}"#, controller.id);
    format!("To confirm the guess, add the files that give the pod its role, or `{link}` to `links` in `rolefit.json`.")
}

/// The known roles, less those that only another cluster binds.
fn available_roles<'d>(detection: &'d Detection<'_, '_>) -> impl Iterator<Item = &'d KnownRole> {
    let all = detection.known_roles().iter();
    all.filter(|known| known.path.binding.is_some() || !detection.is_used_elsewhere(&known.role))
}

/// A role that trusts several service accounts is checked once.
fn once_each<'k>(all: impl Iterator<Item = &'k KnownRole>) -> Vec<KnownRole> {
    let mut kept: Vec<KnownRole> = Vec::new();
    for known in all {
        let is_known_role = |role: &str| is_same_role(Some(role), Some(&known.role));
        if !kept.iter().any(|other| is_known_role(&other.role) || is_known_role(other.first_role())) {
            kept.push(known.clone());
        }
    }
    kept
}
