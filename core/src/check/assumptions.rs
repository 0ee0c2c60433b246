//! What a reader had to assume: how to read a module or a template, or that a caller sets a module's switch.

use std::collections::BTreeSet;

use rolefit_model::Assumption;
use rolefit_types::Evidence;

use super::cluster::Judgements;
use super::view::Judgement;
use crate::diagnostic::{Basis, Diagnostic, Premise};
use crate::grade::Outcome;
use crate::resolve::Identity;

pub fn add(judgements: &mut Judgements<'_>) {
    let (mut causes, mut targets, mut accounts) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let switches = |judgement: &Judgement<'_>| judgement.survey.view.inventory.assumed_variables.join(", ");
    let claims = |it: &Diagnostic| (it.cause(), it.claims().map(str::to_owned).collect::<Vec<_>>());
    let mut in_order: Vec<_> = judgements.iter_mut().map(|(_, judgement)| judgement).collect();
    in_order.sort_by_key(|judgement| switches(judgement).len());
    for judgement in in_order {
        add_assumptions(judgement);
        let target = |outcome: &Outcome<'_>| {
            let role = outcome.evaluation.policies.role.map(|role| role.declaration.span);
            (outcome.installation.controller.id.clone(), outcome.installation.place(), role)
        };
        let account = |identity: &Identity<'_>| identity.settings.clone();
        let set = switches(judgement);
        if !set.is_empty() {
            // A switch repeats all that the module does without it.
            let is_new = |it: &Diagnostic| !causes.contains(&claims(it));
            let is_kept = |it: &Outcome<'_>| !targets.contains(&target(it)) || it.diagnostics.iter().any(is_new);
            let kept: Vec<bool> = judgement.outcomes.iter().map(is_kept).collect();
            judgement.outcomes.retain(is_kept);
            judgement.identities.retain_mut(|(identity, outcome)| match outcome {
                Some(index) => {
                    let is_listed = kept.get(*index) == Some(&true);
                    *index = kept.iter().take(*index).filter(|is_kept| **is_kept).count();
                    is_listed
                }
                None => !accounts.contains(&account(identity)),
            });
            judgement.diagnostics.retain(is_new);
            let premise = Premise::new(
                Basis::GuessedSetting,
                format!("This applies only where the module is called with `{set}`."),
                "",
            );
            let own = judgement.outcomes.iter_mut().flat_map(|outcome| &mut outcome.diagnostics);
            for fault in own.chain(&mut judgement.diagnostics).filter(|it| it.is_fault()) {
                fault.premises.push(premise.clone());
            }
        }
        causes.extend(judgement.all().map(claims));
        targets.extend(judgement.outcomes.iter().map(target));
        accounts.extend(judgement.identities.iter().map(|(identity, _)| account(identity)));
    }
}

fn add_assumptions(judgement: &mut Judgement<'_>) {
    for Assumption { place, source, text, settle } in &judgement.survey.view.inventory.assumptions {
        let premise = Premise::new(Basis::GuessedSetting, text, *settle).at(*source);
        let hold = |diagnostics: &mut [Diagnostic], is_all: bool| {
            let is_touched = |it: &Diagnostic| is_all || it.labels.iter().any(|label| place.contains(label.span));
            let faults = diagnostics.iter_mut().filter(|it| it.is_fault() && is_touched(it));
            faults.for_each(|fault| fault.premises.push(premise.clone()));
        };
        hold(&mut judgement.diagnostics, false);
        for outcome in &mut judgement.outcomes {
            let is_its_role =
                outcome.evaluation.policies.role.is_some_and(|role| place.contains(role.declaration.span));
            hold(&mut outcome.diagnostics, is_its_role);
            if is_its_role {
                outcome.premises.push(premise.clone());
                outcome.evidence = Evidence::Guessed;
            }
        }
    }
}
