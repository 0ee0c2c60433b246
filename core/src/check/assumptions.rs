//! Adds what a reader had to assume as premises: how to read a module or a template, or that a caller sets a variable.

use std::collections::BTreeSet;

use rolefit_model::Assumption;
use rolefit_syntax::text::Span;
use rolefit_types::Evidence;

use super::view::ViewResult;
use crate::diagnostic::{Basis, Cause, Diagnostic, Premise};
use crate::grade::TargetResult;

pub fn add(results: &mut [ViewResult<'_>]) {
    let variables = |result: &ViewResult<'_>| result.inventory().assumed_variables.join(", ");
    results.iter_mut().for_each(add_assumptions);
    if results.iter().all(|result| result.inventory().assumed_variables.is_empty()) {
        return;
    }

    // A reusable module is read with its defaults, and again for each variable that a caller could set. Each further
    // reading repeats what the module does by default, and only what is new in it is kept.
    let mut defaults_first: Vec<_> = results.iter_mut().collect();
    defaults_first.sort_by_cached_key(|result| variables(result).len());
    let mut reported = Reported::default();
    for result in defaults_first {
        let set = variables(result);
        if !set.is_empty() {
            reported.remove_from(result);
            let premise = Premise::new(
                Basis::GuessedSetting,
                format!("This applies only where the module is called with `{set}`."),
                "",
            );
            for fault in result.all_diagnostics_mut().filter(|diagnostic| diagnostic.is_fault()) {
                fault.premises.push(premise.clone());
            }
        }
        reported.add(result);
    }
}

/// What the readings so far have put in the report.
#[derive(Default)]
struct Reported {
    diagnostics: BTreeSet<(Cause, Vec<String>)>,
    /// The controller, where it is installed, and where its role is declared.
    targets: BTreeSet<(String, Span, Option<Span>)>,
    /// The places of each identity's settings.
    identities: BTreeSet<Vec<Span>>,
}

impl Reported {
    fn diagnostic_key(diagnostic: &Diagnostic) -> (Cause, Vec<String>) {
        (diagnostic.cause(), diagnostic.claims().map(str::to_owned).collect())
    }

    fn target_key(target: &TargetResult<'_>) -> (String, Span, Option<Span>) {
        let role = target.evaluation.policies.role.map(|role| role.declaration.span);
        (target.installation.controller.id.clone(), target.installation.place(), role)
    }

    fn add(&mut self, result: &ViewResult<'_>) {
        self.diagnostics.extend(result.all_diagnostics().map(Self::diagnostic_key));
        self.targets.extend(result.targets.iter().map(Self::target_key));
        self.identities.extend(result.identities.iter().map(|listed| listed.identity.settings.clone()));
    }

    fn remove_from(&self, result: &mut ViewResult<'_>) {
        let is_new = |diagnostic: &Diagnostic| !self.diagnostics.contains(&Self::diagnostic_key(diagnostic));
        result.retain_targets(|target| {
            !self.targets.contains(&Self::target_key(target)) || target.diagnostics.iter().any(is_new)
        });
        result.identities.retain(|it| it.target.is_some() || !self.identities.contains(&it.identity.settings));
        result.diagnostics.retain(is_new);
    }
}

fn add_assumptions(result: &mut ViewResult<'_>) {
    for Assumption { place, source, text, settle } in &result.inventory().assumptions {
        let premise = Premise::new(Basis::GuessedSetting, text, *settle).at(*source);
        let add_to = |diagnostics: &mut [Diagnostic], affects_all: bool| {
            for fault in diagnostics.iter_mut().filter(|diagnostic| diagnostic.is_fault()) {
                if affects_all || fault.labels.iter().any(|label| place.contains(label.span)) {
                    fault.premises.push(premise.clone());
                }
            }
        };
        add_to(&mut result.diagnostics, false);
        for target in &mut result.targets {
            let affects_role = target.evaluation.policies.role.is_some_and(|it| place.contains(it.declaration.span));
            add_to(&mut target.diagnostics, affects_role);
            if affects_role {
                target.premises.push(premise.clone());
                target.evidence = Evidence::Guessed;
            }
        }
    }
}
