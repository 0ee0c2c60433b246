//! Holds what the logs show against what the rules found.

use rolefit_iam::names_action;
use rolefit_model::LoggedDenial;

use super::job::Survey;
use crate::diagnostic::{Diagnostic, Impact};
use crate::grade::Outcome;
use crate::resolve::credentials::logged;
use crate::rules::observed::{known_symptom, logged_denial, logged_request};
use crate::rules::wiring::auto_mode_role_path;

pub fn explain(survey: &Survey<'_>, outcomes: &mut [Outcome<'_>], diagnostics: &mut Vec<Diagnostic>) {
    let (inventory, catalog) = (&survey.view.inventory, &survey.statements.catalog);
    let causes: Vec<_> = inventory.denials.iter().filter_map(auto_mode_role_path::in_log).collect();
    let impact = |id: &str| {
        let own = || outcomes.iter().filter(|outcome| outcome.installation.controller.id == id);
        if !causes.is_empty()
            || own().flat_map(|outcome| &outcome.diagnostics).chain(diagnostics.iter()).any(Diagnostic::is_certain)
        {
            Impact::Advice
        } else if own().any(|outcome| outcome.installation.has_pod() || outcome.are_policies_seen()) {
            Impact::Risk
        } else {
            Impact::Failure
        }
    };
    let mut symptoms = known_symptom::check(inventory, catalog, &impact);
    let gentlest = outcomes.iter().map(|outcome| impact(&outcome.installation.controller.id)).max();
    let (telling, explained): (Vec<_>, Vec<_>) =
        known_symptom::telling(inventory, gentlest.unwrap_or(Impact::Failure)).into_iter().unzip();
    let is_explained = |denial: &LoggedDenial| {
        denial.is_inferred && explained.iter().flatten().any(|it| names_action(it, &denial.action))
    };
    let repeats = |it: &Diagnostic| {
        symptoms.iter().any(|own| own.place().contains(it.place()) || it.place().contains(own.place()))
    };
    symptoms.extend(telling.into_iter().filter(|it| !repeats(it)).collect::<Vec<_>>());
    let mut found = outcomes.iter().flat_map(|outcome| &outcome.diagnostics).chain(&*diagnostics);
    if symptoms.is_empty() && !found.any(Diagnostic::is_fault) {
        // A log that merely lies in a walked folder, with no workload beside it, is often a test's.
        let is_chosen = inventory.logs.iter().filter_map(|log| log.span()).any(|it| survey.statements.is_chosen(it));
        let has_workload = !outcomes.is_empty() || inventory.objects.iter().any(|it| it.pod().is_some());
        let impact = if is_chosen || has_workload { Impact::Risk } else { Impact::Advice };
        diagnostics.extend(inventory.unnamed_denials.first().map(|place| logged_denial::unnamed(*place, impact)));
        diagnostics.extend(known_symptom::general(inventory, impact));
    }
    diagnostics.extend(causes.into_iter().chain(symptoms));

    for denial in
        inventory.denials.iter().filter(|denial| auto_mode_role_path::in_log(denial).is_none() && !is_explained(denial))
    {
        let suspects =
            logged_request::suspects(denial, &outcomes.iter().map(|it| it.context(catalog)).collect::<Vec<_>>());
        let may_be_its = |it: &&mut Outcome<'_>| logged::may_be_by(denial, it.evaluation.policies.name.as_deref());
        let own = outcomes.iter_mut().filter(may_be_its).flat_map(|outcome| &mut outcome.diagnostics);
        if !logged_denial::corroborate(denial, &suspects, own.chain(diagnostics.iter_mut())) {
            let targets: Vec<_> = outcomes.iter().map(|outcome| outcome.context(catalog)).collect();
            diagnostics.push(logged_denial::diagnostic(denial, &targets, inventory, catalog));
        }
    }
}
