//! What a denial rests on, besides the policies that were read.

use rolefit_iam::Layer;
use rolefit_model::{Gap, MayGrant};
use rolefit_types::Decision;

use super::TargetContext;
use super::denial::{Cause, Denial};
use crate::diagnostic::{Basis, Premise};
use crate::evaluate::FeatureState;
use crate::rules::coverage::release_not_given;

impl<'a> TargetContext<'_, 'a> {
    pub(super) fn premises(&self, denial: &Denial<'_, 'a>) -> Vec<Premise> {
        let in_force = self.condition_on(denial).map(|gap| {
            Premise::of_gap(gap, format!("The statement may not be in force: rolefit could not read {}.", gap.what))
        });
        let undecided = (denial.evaluated.decision == Decision::Unknown).then(|| Premise::unseen(""));
        let all = [
            undecided,
            denial.is_of_some_releases.then(|| release_not_given::premise(&self.installation.controller)),
            self.on_feature(denial),
            self.on_object(denial),
            self.on_grants(denial),
            self.on_key(denial),
            in_force,
            self.on_levels(denial),
        ];
        all.into_iter().flatten().collect()
    }

    /// That it is sent at all.
    fn on_feature(&self, denial: &Denial<'_, 'a>) -> Option<Premise> {
        let state = |is_on| if is_on { "on" } else { "off" };
        let claim = |switch: &FeatureState<'_>| {
            format!("the feature `{}` ({}) is {}", switch.feature.id, switch.feature.title, state(switch.is_on))
        };
        let settle = |switch: &FeatureState<'_>| {
            format!("If the feature is {0}, pass `--feature {1}={0}`.", state(!switch.is_on), switch.feature.id)
        };
        if let Some(switch) = &denial.evaluated.depends_on {
            let text = format!("This applies only if {}, which depends on an unknown value.", claim(switch));
            return Some(Premise::new(Basis::Gap, text, settle(switch)).at(switch.depends_on?));
        }
        let switches = self.evaluation.context(denial.evaluated).features.iter();
        let gate = &denial.evaluated.need.gate.features;
        let mut guessed = switches.filter(|it| it.is_guessed && gate.iter().any(|(id, _)| *id == it.feature.id));
        let switch = guessed.find(|switch| !self.evaluation.is_sent_otherwise(denial.evaluated.need, switch))?;
        let text = format!("The inputs show no settings, so rolefit assumed the default: {}.", claim(switch));
        Some(Premise::new(Basis::GuessedSetting, text, settle(switch)))
    }

    /// That the object which calls for it exists.
    fn on_object(&self, denial: &Denial<'_, 'a>) -> Option<Premise> {
        let (possible, gate) = (&self.installation.inventory.possible_objects, &denial.evaluated.need.gate.features);
        let switches = self.evaluation.context(denial.evaluated).features.iter();
        let mut needed = switches.filter(|switch| gate.iter().any(|(id, on)| *on && *id == switch.feature.id));
        let switch = needed.find(|switch| possible.iter().any(|object| object.contains(switch.span)))?;
        let text = format!("This applies only once a claim uses this Composition to create {}.", switch.feature.title);
        Some(Premise::new(Basis::GuessedSetting, text, ""))
    }

    /// That nothing else allows it.
    fn on_grants(&self, denial: &Denial<'_, 'a>) -> Option<Premise> {
        let policies = &self.evaluation.policies;
        if matches!(denial.cause, Cause::Deny(_) | Cause::Guardrail(_)) {
            return None;
        }
        if let Some(gap) = policies.gap_for(&denial.evaluated.need.action) {
            return Some(Premise::of_gap(gap, format!("rolefit could not read {}, which may allow it.", gap.what)));
        }
        let text = "The inputs attach no policy to the role, but one may be attached elsewhere.";
        (policies.identity.is_empty() && policies.gaps.is_empty()).then(|| Premise::unseen(text))
    }

    /// That a key leaves the decision to the role's policies, as AWS's default key policy does.
    fn on_key(&self, denial: &Denial<'_, 'a>) -> Option<Premise> {
        let request = &denial.evaluated.request;
        let is_managed = !self.installation.controller.facts().manages.is_empty();
        let is_own = !matches!(denial.cause, Cause::Deny(_) | Cause::Guardrail(_) | Cause::Unknown(_));
        let is_unseen = request.action.starts_with("kms:") && self.evaluation.resource(request).is_none();
        // Across accounts, the role's own policy has to allow it as well.
        let is_unseen = is_unseen && !self.evaluation.is_foreign(denial.evaluated);
        let text = "The key is not in the inputs, and its own policy or a grant may allow it.";
        (is_own && is_unseen && !is_managed).then(|| Premise::new(Basis::Gap, text, "Add the key, or its policy."))
    }

    /// What decides whether the Deny, the boundary or the failing condition is there.
    fn condition_on(&self, denial: &Denial<'_, 'a>) -> Option<&Gap> {
        let (policies, statement) = (&self.evaluation.policies, denial.explanation.statement);
        match denial.cause {
            Cause::Deny(_) => policies.condition_on(self.holder(statement?)?, statement),
            Cause::Guardrail(Layer::Boundary) => policies.condition_on(policies.guardrails.boundary.first()?, None),
            Cause::Condition(_) => {
                let tests = statement?.value.get("Condition")?.span;
                let decides = |gap: &&Gap| matches!(gap.grants, MayGrant::Decides(place) if place.is_somewhere() && tests.contains(place));
                policies.conditions.iter().find(decides)
            }
            _ => None,
        }
    }

    fn on_levels(&self, denial: &Denial<'_, 'a>) -> Option<Premise> {
        let is_open =
            denial.cause == Cause::Guardrail(Layer::Scp) && self.evaluation.is_allowed_at_one_level(denial.evaluated);
        let text =
            "Another of the service control policies allows it, which counts only if both are attached at one level.";
        let settle = "If they are, give their statements as one policy.";
        is_open.then(|| Premise::new(Basis::Gap, text, settle))
    }
}
