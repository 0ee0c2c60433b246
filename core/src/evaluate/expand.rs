//! From the catalog's needs to the requests that a release sends in each context.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use rolefit_iam::Request;
use rolefit_model::catalog::{COMMON_VALUES, Need, glob};
use rolefit_syntax::text::Text;
use rolefit_types::Decision;

use super::requests::Choices;
use super::{EvaluatedRequest, Evaluation, FeatureState, RequestContext, kms};
use crate::resolve::credentials::{MAIN_ROLE, RoleUse};

/// The most combinations of names that one need is tried with. The lists of several values multiply.
const MOST_CHOICES: usize = 5000;

/// Each context under its best reading, and the requests of them all, each listed once.
pub fn all<'a>(
    evaluation: &Evaluation<'a>,
    contexts: impl Iterator<Item = RequestContext<'a>>,
    role: &RoleUse,
    with_unsent: bool,
) -> (Vec<RequestContext<'a>>, Vec<EvaluatedRequest<'a>>) {
    let role = role.spec.as_deref().filter(|spec| *spec != MAIN_ROLE);
    let mut best_contexts = Vec::new();
    let mut all_requests = Vec::new();
    for (context_index, context) in contexts.enumerate() {
        let (context, requests) = Expander { evaluation, role, with_unsent, context_index }.best_reading(context);
        best_contexts.push(context);
        all_requests.extend(requests);
    }
    remove_repeats(&mut all_requests);
    (best_contexts, all_requests)
}

/// A request that is sent is no repeat of the same request where it is not.
fn remove_repeats(requests: &mut Vec<EvaluatedRequest<'_>>) {
    let mut by_need_and_resource = BTreeMap::<(*const Need, String), Vec<(Rc<Request>, bool)>>::new();
    requests.retain(|new| {
        let listed = by_need_and_resource.entry((new.need, new.request.resource.to_string())).or_default();
        let is_repeat = listed.iter().any(|(known, is_sent)| *known == new.request && (*is_sent || !new.is_sent()));
        if !is_repeat {
            listed.push((new.request.clone(), new.is_sent()));
        }
        !is_repeat
    });
}

/// How well one reading of the values fits the policies. The requests that are sent count first.
#[derive(Default, PartialEq, PartialOrd)]
struct Allowed {
    sent: usize,
    all: usize,
}

impl Allowed {
    fn among(requests: &[EvaluatedRequest<'_>]) -> Self {
        let allowed = requests.iter().filter(|evaluated| evaluated.decision == Decision::Allow);
        Self { sent: allowed.clone().filter(|evaluated| evaluated.is_sent()).count(), all: allowed.count() }
    }
}

/// The features that decide whether a need's requests are sent. See [`EvaluatedRequest`].
struct Gating<'a> {
    disabled_by: Option<FeatureState<'a>>,
    depends_on: Option<FeatureState<'a>>,
}

struct Expander<'e, 'a> {
    evaluation: &'e Evaluation<'a>,
    /// The catalog's id for the role, where it is not the controller's own.
    role: Option<&'e str>,
    with_unsent: bool,
    context_index: usize,
}

impl<'a> Expander<'_, 'a> {
    /// Tries each other reading of each value in turn, and keeps one if it has more requests allowed.
    fn best_reading(&self, mut context: RequestContext<'a>) -> (RequestContext<'a>, Vec<EvaluatedRequest<'a>>) {
        let mut requests = self.requests(&context, &|_| true);
        for (index, value) in context.values.clone().iter().enumerate() {
            for reading in 1..value.readings.len() {
                let failing =
                    requests.iter().filter(|it| it.decision != Decision::Allow && may_use(it, &context, index));
                let failing: Vec<_> = failing.map(|evaluated| evaluated.need).collect();
                if failing.is_empty() {
                    break;
                }
                let other = context.with_reading(index, value, reading, self.evaluation.facts);
                // Most readings change nothing, which the few requests that fail are enough to show.
                let retried = self.requests(&other, &|need| failing.iter().any(|it| std::ptr::eq(*it, need)));
                if Allowed::among(&retried) == Allowed::default() {
                    continue;
                }
                let with_other = self.requests(&other, &|_| true);
                if Allowed::among(&with_other) > Allowed::among(&requests) {
                    (context, requests) = (other, with_other);
                }
            }
        }
        (context, requests)
    }

    fn requests(&self, context: &RequestContext<'a>, is_wanted: &dyn Fn(&Need) -> bool) -> Vec<EvaluatedRequest<'a>> {
        let evaluation = self.evaluation;
        let mut requests = Vec::with_capacity(evaluation.facts.needs.len());
        for (index, need) in evaluation.facts.needs.iter().enumerate() {
            if !is_wanted(need) || !self.applies(need, context) || context.ruled_out_needs.contains(&index) {
                continue;
            }
            let Some(Gating { disabled_by, depends_on }) = self.gating(need, context) else { continue };
            if disabled_by.is_none() && need.fallback_for.as_ref().is_some_and(|it| !is_denied(it, &requests)) {
                continue;
            }
            let mut pending: VecDeque<_> = self.choices(need, context).into_iter().map(|it| (need, it)).collect();
            while let Some((need, choices)) = pending.pop_front() {
                let (request, decision) = evaluation.decide(&evaluation.builder(context, need, &choices));
                pending.extend(kms::needs_after(need, &request, context, evaluation));
                let context = self.context_index;
                requests.push(EvaluatedRequest { need, request, decision, disabled_by, depends_on, context, choices });
            }
        }
        requests
    }

    /// Whether the need is for this role and this release, and its tests of values hold.
    fn applies(&self, need: &Need, context: &RequestContext<'a>) -> bool {
        let value_is = |(id, pattern): &(String, String)| {
            context.value(id).is_some_and(|value| glob(pattern, &context.bind(value.text())))
        };
        need.role.as_deref() == self.role
            && need.gate.releases.contains(self.evaluation.release)
            && need.when.as_ref().is_none_or(value_is)
            && !need.unless.as_ref().is_some_and(value_is)
    }

    /// `None` where the need is left out of the list altogether.
    fn gating(&self, need: &Need, context: &RequestContext<'a>) -> Option<Gating<'a>> {
        let gate = need.gate.features.iter().filter_map(|(id, on)| Some((*context.feature(id)?, *on)));
        let mut blocking = gate.clone().filter(|(state, on)| state.is_on != *on).map(|(state, _)| state);
        let Some(first) = blocking.clone().next() else {
            let mut uncertain = gate.map(|(state, _)| state).filter(|state| state.depends_on.is_some());
            let depends_on = uncertain.find(|state| !self.evaluation.is_sent_otherwise(need, state));
            return Some(Gating { disabled_by: None, depends_on });
        };
        // A kind that the user has no object of, or a feature that the release lacks, is not worth a note.
        let is_unlisted = |state: FeatureState<'_>| {
            state.feature.is_kind || !state.feature.releases.contains(self.evaluation.release)
        };
        if !self.with_unsent || blocking.clone().any(is_unlisted) {
            return None;
        }
        let may_be_sent = blocking.all(|state| state.depends_on.is_some());
        Some(Gating { disabled_by: Some(first), depends_on: may_be_sent.then_some(first) })
    }

    /// Every combination of the values that have several texts and that the need uses.
    fn choices(&self, need: &'a Need, context: &RequestContext<'a>) -> Vec<Choices<'a>> {
        let mut all: Vec<Choices<'a>> = vec![Vec::new()];
        for (id, texts) in self.evaluation.builder(context, need, &[]).repeated_values() {
            let extended =
                all.iter().flat_map(|start| texts.iter().map(move |text| [start, &[(id, text.clone())][..]].concat()));
            all = extended.take(MOST_CHOICES + 1).collect();
            if all.len() > MOST_CHOICES {
                self.evaluation.is_cut_short.set(true);
            }
        }
        all
    }
}

fn is_denied(action: &str, requests: &[EvaluatedRequest<'_>]) -> bool {
    requests.iter().any(|it| it.need.action == action && it.is_sent() && it.decision.is_denied())
}

/// Whether a request may depend on the context's value at `index`. The common values are in keys that IAM adds, too.
fn may_use(evaluated: &EvaluatedRequest<'_>, context: &RequestContext<'_>, index: usize) -> bool {
    let Request { resource, context: keys, .. } = &*evaluated.request;
    let has_value = |text: &Text| context.fill_texts.get(index).is_none_or(|value| text.contains(value.as_str()));
    index < COMMON_VALUES.len()
        || has_value(resource)
        || keys.keys.iter().any(|(key, values)| has_value(key) || values.values().iter().any(has_value))
}
