//! Compares what the logs show with what the rules found.

use rolefit_iam::names_action;
use rolefit_model::LoggedDenial;
use rolefit_model::catalog::Catalog;

use super::view::ViewResult;
use crate::diagnostic::{Diagnostic, Impact};
use crate::grade::TargetResult;
use crate::resolve::Options;
use crate::resolve::credentials::logged;
use crate::rules::observed::{known_symptom, logged_denial, logged_request};
use crate::rules::wiring::auto_mode_role_path;

pub fn explain(result: &mut ViewResult<'_>, options: &Options<'_>) {
    let catalog = &options.catalog;
    let inventory = result.inventory();
    let causes: Vec<_> = inventory.denials.iter().filter_map(auto_mode_role_path::in_log).collect();
    let impact = |controller: &str| if causes.is_empty() { symptom_impact(result, controller) } else { Impact::Advice };

    let mut symptoms = known_symptom::check(inventory, catalog, &impact);
    let least_impact = result.targets.iter().map(|target| impact(&target.installation.controller.id)).max();
    let (mut telling, explained_actions): (Vec<_>, Vec<_>) =
        known_symptom::telling(inventory, least_impact.unwrap_or(Impact::Failure)).into_iter().unzip();
    telling.retain(|new| !symptoms.iter().any(|known| overlaps(known, new)));
    symptoms.extend(telling);

    if symptoms.is_empty() && !result.all_diagnostics().any(Diagnostic::is_fault) {
        let impact = unexplained_impact(result, options);
        result
            .diagnostics
            .extend(inventory.unnamed_denials.first().map(|place| logged_denial::unnamed(*place, impact)));
        result.diagnostics.extend(known_symptom::general(inventory, impact));
    }
    result.diagnostics.extend(causes.into_iter().chain(symptoms));

    let is_explained = |denial: &LoggedDenial| {
        auto_mode_role_path::in_log(denial).is_some()
            || (denial.is_inferred && explained_actions.iter().flatten().any(|it| names_action(it, &denial.action)))
    };
    for denial in inventory.denials.iter().filter(|denial| !is_explained(denial)) {
        explain_denial(denial, result, catalog);
    }
}

fn overlaps(one: &Diagnostic, other: &Diagnostic) -> bool {
    one.place().contains(other.place()) || other.place().contains(one.place())
}

/// A symptom is a note beside a certain fault, a risk beside a set-up that shows none, and a failure by itself.
fn symptom_impact(result: &ViewResult<'_>, controller: &str) -> Impact {
    let targets = || result.targets.iter().filter(|target| target.installation.controller.id == controller);
    if targets().flat_map(|target| &target.diagnostics).chain(&result.diagnostics).any(Diagnostic::is_certain) {
        Impact::Advice
    } else if targets().any(|target| target.installation.has_pod() || target.are_policies_seen()) {
        Impact::Risk
    } else {
        Impact::Failure
    }
}

/// A log that merely lies in a walked folder, with no workload beside it, is often a test's.
fn unexplained_impact(result: &ViewResult<'_>, options: &Options<'_>) -> Impact {
    let inventory = result.inventory();
    let is_chosen = inventory.logs.iter().filter_map(|log| log.span()).any(|span| options.is_chosen(span));
    let has_workload = !result.targets.is_empty() || inventory.objects.iter().any(|object| object.pod().is_some());
    if is_chosen || has_workload { Impact::Risk } else { Impact::Advice }
}

/// Adds the denial to the diagnostic that predicts it, or else reports it by itself.
fn explain_denial(denial: &LoggedDenial, result: &mut ViewResult<'_>, catalog: &Catalog) {
    let inventory = result.inventory();
    let ViewResult { targets, diagnostics, .. } = result;
    let suspects = logged_request::suspects(denial, &targets.iter().map(|it| it.context(catalog)).collect::<Vec<_>>());
    let may_be_caller = |it: &&mut TargetResult<'_>| logged::may_be_by(denial, it.evaluation.policies.name.as_deref());
    let of_callers = targets.iter_mut().filter(may_be_caller).flat_map(|target| &mut target.diagnostics);
    if !logged_denial::corroborate(denial, &suspects, of_callers.chain(diagnostics.iter_mut())) {
        let contexts: Vec<_> = targets.iter().map(|target| target.context(catalog)).collect();
        diagnostics.push(logged_denial::diagnostic(denial, &contexts, inventory, catalog));
    }
}
