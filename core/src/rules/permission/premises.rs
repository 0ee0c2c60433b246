//! What a denial rests on, besides the policies that were read.

use rolefit_iam::Layer;
use rolefit_model::{Gap, MayGrant};
use rolefit_types::Decision;

use super::TargetContext;
use super::denial::{Cause, Denial};
use crate::diagnostic::{Basis, Premise};
use crate::evaluate::FeatureState;
use crate::rules::coverage::release_not_given;

pub fn of<'a>(target: &TargetContext<'_, 'a>, denial: &Denial<'_, 'a>) -> Vec<Premise> {
    let in_force = condition_on(target, denial).map(|gap| {
        Premise::of_gap(gap, format!("The statement may not be in force: rolefit could not read {}.", gap.what))
    });
    let undecided = (denial.evaluated.decision == Decision::Unknown).then(|| Premise::unseen(""));
    let all = [
        undecided,
        denial.is_of_some_releases.then(|| release_not_given::premise(&target.installation.controller)),
        on_feature(target, denial),
        on_object(target, denial),
        on_grants(target, denial),
        on_key(target, denial),
        in_force,
        on_levels(target, denial),
    ];
    all.into_iter().flatten().collect()
}

/// The premise that the request is sent at all.
fn on_feature<'a>(target: &TargetContext<'_, 'a>, denial: &Denial<'_, 'a>) -> Option<Premise> {
    let word = |is_on| if is_on { "on" } else { "off" };
    let claim = |state: &FeatureState<'_>| {
        format!("the feature `{}` ({}) is {}", state.feature.id, state.feature.title, word(state.is_on))
    };
    let settle = |state: &FeatureState<'_>| {
        format!("If the feature is {0}, pass `--feature {1}={0}`.", word(!state.is_on), state.feature.id)
    };
    if let Some(state) = &denial.evaluated.depends_on {
        let text = format!("This applies only if {}, which depends on an unknown value.", claim(state));
        return Some(Premise::new(Basis::Gap, text, settle(state)).at(state.depends_on?));
    }
    let states = target.evaluation.context(denial.evaluated).features.iter();
    let gate = &denial.evaluated.need.gate.features;
    let mut guessed = states.filter(|it| it.is_guessed && gate.iter().any(|(id, _)| *id == it.feature.id));
    let state = guessed.find(|state| !target.evaluation.is_sent_otherwise(denial.evaluated.need, state))?;
    let text = format!(
        "The inputs do not show the controller's settings, so rolefit assumed that {}, as it is by default.",
        claim(state)
    );
    Some(Premise::new(Basis::GuessedSetting, text, settle(state)))
}

/// The premise that the object which causes the request exists.
fn on_object<'a>(target: &TargetContext<'_, 'a>, denial: &Denial<'_, 'a>) -> Option<Premise> {
    let possible = &target.installation.inventory.possible_objects;
    let gate = &denial.evaluated.need.gate.features;
    let states = target.evaluation.context(denial.evaluated).features.iter();
    let mut needed = states.filter(|state| gate.iter().any(|(id, on)| *on && *id == state.feature.id));
    let state = needed.find(|state| possible.iter().any(|object| object.contains(state.span)))?;
    let text = format!("This applies only once a claim uses this Composition to create {}.", state.feature.title);
    Some(Premise::new(Basis::GuessedSetting, text, ""))
}

/// The premise that no unread policy allows the request.
fn on_grants<'a>(target: &TargetContext<'_, 'a>, denial: &Denial<'_, 'a>) -> Option<Premise> {
    let policies = &target.evaluation.policies;
    if matches!(denial.cause, Cause::Deny(_) | Cause::Guardrail(_)) {
        return None;
    }
    if let Some(gap) = policies.gap_for(&denial.evaluated.need.action) {
        return Some(Premise::of_gap(gap, format!("rolefit could not read {}, which may allow it.", gap.what)));
    }
    let text = "The inputs attach no policy to the role, but one may be attached elsewhere.";
    (policies.identity.is_empty() && policies.gaps.is_empty()).then(|| Premise::unseen(text))
}

/// The premise that a KMS key leaves the decision to the role's policies, as AWS's default key policy does.
fn on_key<'a>(target: &TargetContext<'_, 'a>, denial: &Denial<'_, 'a>) -> Option<Premise> {
    let request = &denial.evaluated.request;
    let is_managed = !target.installation.controller.facts().manages.is_empty();
    let is_own = !matches!(denial.cause, Cause::Deny(_) | Cause::Guardrail(_) | Cause::Unknown(_));
    let is_unseen = request.action.starts_with("kms:") && target.evaluation.resource(request).is_none();
    // Across accounts, the role's own policy has to allow it as well.
    let is_unseen = is_unseen && !target.evaluation.is_foreign(denial.evaluated);
    let text = "The key is not in the inputs, and its own policy or a grant may allow it.";
    (is_own && is_unseen && !is_managed).then(|| Premise::new(Basis::Gap, text, "Add the key, or its policy."))
}

/// The gap that decides whether the Deny, the boundary or the failing condition exists.
fn condition_on<'t, 'a>(target: &'t TargetContext<'_, 'a>, denial: &Denial<'_, 'a>) -> Option<&'t Gap> {
    let policies = &target.evaluation.policies;
    let statement = denial.explanation.statement;
    match denial.cause {
        Cause::Deny(_) => policies.condition_on(target.policy_of(statement?)?, statement),
        Cause::Guardrail(Layer::Boundary) => policies.condition_on(policies.guardrails.boundary.first()?, None),
        Cause::Condition(_) => {
            let tests = statement?.value.get("Condition")?.span;
            let decides = |gap: &&Gap| match gap.grants {
                MayGrant::Decides(place) => place.is_somewhere() && tests.contains(place),
                _ => false,
            };
            policies.conditions.iter().find(decides)
        }
        _ => None,
    }
}

/// The premise that each service control policy is attached at a level of its own.
fn on_levels<'a>(target: &TargetContext<'_, 'a>, denial: &Denial<'_, 'a>) -> Option<Premise> {
    let is_open =
        denial.cause == Cause::Guardrail(Layer::Scp) && target.evaluation.is_allowed_at_one_level(denial.evaluated);
    let text =
        "Another of the service control policies allows it, which counts only if both are attached at one level.";
    let settle = "If they are, give their statements as one policy.";
    is_open.then(|| Premise::new(Basis::Gap, text, settle))
}
