//! Which statement decided a request, or which came closest to allowing it.

use rolefit_syntax::text::{Text, cut, is_same_name};
use rolefit_types::Decision;

use super::decide::statements;
use super::failure::{difference, is_same_type, is_typo_of};
use super::request::Question;
use super::resource::BothSides;
use super::{Failure, Layer, Part, Policies, Policy, Request, Statement, Truth};

#[derive(Debug, Clone)]
pub struct Explanation<'a> {
    pub decision: Decision,
    /// Where the Deny is, or the first layer that does not allow.
    pub layer: Layer,
    /// The statement that decided, that an unknown decision depends on, or else the Allow that came closest.
    pub statement: Option<&'a Statement>,
    /// What failed or is unknown in it. For a Deny, the conditions that made it apply.
    pub failures: Vec<Failure>,
}

// What each failing part adds to a statement's distance from a request. A statement on the right type of resource is
// nearer than one on another type, unless its conditions show that it is meant for other calls.
const UNKNOWN_PART: usize = 100;
const MISSPELT_ACTION: usize = 100;
const OTHER_NAME: usize = 200;
const OTHER_VALUE: usize = 300;
const OTHER_TAG: usize = 400;
const ABSENT_KEY: usize = 600;
const OTHER_TYPE: usize = 1000;
const OTHER_ACTION: usize = 100_000;
/// Differences in spelling only break ties.
const MAX_DIFFERENCE: usize = 99;

impl<'a> Policies<'a> {
    /// Slower than `decide`: for the requests that a finding is about.
    pub fn explain(&self, request: &Request) -> Explanation<'a> {
        if let Some(access) = &self.resource {
            return BothSides::new(self, access, request).explain();
        }
        let question = Question::new(request, self.bindings);
        explain(self.decide(request), &self.sides(&question).collect::<Vec<_>>(), &|_| true)
    }

    /// What the resource's policy says by itself. Its Allow may only delegate to the caller's account.
    pub fn explain_resource(&self, request: &Request) -> Option<Explanation<'a>> {
        Some(BothSides::new(self, self.resource.as_ref()?, request).explain_resource())
    }
}

/// One set of policies, and the request as it sees it.
pub(super) struct Side<'s, 'a> {
    pub layer: Layer,
    pub policies: &'s [&'a Policy],
    pub question: &'s Question<'s>,
}

impl<'s, 'a> Side<'s, 'a> {
    fn asked(&self) -> &'s Question<'s> {
        self.question.is_for_scp.set(self.layer == Layer::Scp);
        self.question
    }

    pub fn allows(&self) -> Truth {
        let question = self.asked();
        Truth::any(statements(self.policies).filter(|it| it.allows).map(|statement| statement.applies(question)))
    }

    pub fn denies(&self) -> Truth {
        let question = self.asked();
        Truth::any(statements(self.policies).filter(|it| it.denies).map(|statement| statement.applies(question)))
    }

    fn deny(&self, truth: Truth) -> Option<&'a Statement> {
        statements(self.policies).find(|it| it.denies && it.applies(self.asked()) == truth)
    }
}

/// A Deny counts on any side, and the lack of an Allow only on one that `is_needed`.
pub(super) fn explain<'a>(
    decision: Decision,
    sides: &[Side<'_, 'a>],
    is_needed: &dyn Fn(Layer) -> bool,
) -> Explanation<'a> {
    let allow = |truth| {
        let side = sides.iter().find(|side| is_needed(side.layer) && side.allows() == truth)?;
        Some((side, closest(side.policies, truth, side.asked())))
    };
    let deny = |truth| sides.iter().find_map(|side| Some((side, Some(side.deny(truth)?))));
    let found = match decision {
        Decision::Allow => allow(Truth::True),
        Decision::ImplicitDeny => allow(Truth::False),
        Decision::ExplicitDeny => deny(Truth::True),
        // Where it is not known which account the resource is in, a side that does not allow may be needed.
        Decision::Unknown => allow(Truth::Unknown).or_else(|| deny(Truth::Unknown)).or_else(|| allow(Truth::False)),
    };
    let Some((side, statement)) = found else {
        return Explanation { decision, layer: Layer::Identity, statement: None, failures: Vec::new() };
    };
    let failures = statement.map(|statement| match decision {
        Decision::ExplicitDeny => {
            statement.conditions.iter().map(|it| it.describe(Truth::True, side.asked())).collect()
        }
        _ => statement.failures_of(side.asked()),
    });
    Explanation { decision, layer: side.layer, statement, failures: failures.unwrap_or_default() }
}

/// The nearest of the Allows that apply as surely as `truth`.
fn closest<'a>(policies: &[&'a Policy], truth: Truth, question: &Question<'_>) -> Option<&'a Statement> {
    let candidates: Vec<_> = statements(policies).filter(|it| it.allows && it.applies(question) == truth).collect();
    let nearest = |distance: fn(&Statement, &Question<'_>) -> Option<usize>| {
        let measured = candidates.iter().filter_map(|statement| Some((distance(statement, question)?, *statement)));
        measured.min_by_key(|(distance, _)| *distance).map(|(_, statement)| statement)
    };
    nearest(distance).or_else(|| nearest(distance_without_action))
}

/// None where the statement lacks the action.
fn distance(statement: &Statement, question: &Question<'_>) -> Option<usize> {
    let action = &question.request.action;
    let is_misspelt =
        || statement.has_unlisted_action() && statement.actions.iter().any(|entry| is_typo_of(entry, action));
    if statement.action_holds(question) == Truth::False && !is_misspelt() {
        return None;
    }
    let failures = statement.failures_of(question);
    Some(failures.iter().fold(0, |sum, failure| sum.saturating_add(cost(failure, question))))
}

/// For a statement that lacks only the action, and lists others of its service.
fn distance_without_action(statement: &Statement, question: &Question<'_>) -> Option<usize> {
    let action = &question.request.action;
    let own = cut(action, b':').map_or(action.as_str(), |(service, _)| service);
    let is_of_service =
        |entry: &&Text| statement.is_not_action || cut(entry, b':').is_some_and(|(it, _)| is_same_name(it, own));
    let mut of_service = statement.actions.iter().filter(is_of_service).peekable();
    of_service.peek()?;
    let rest_holds = statement
        .resource_holds(question)
        .and(|| statement.principal_holds(question))
        .and(|| Truth::all(statement.conditions.iter().map(|condition| condition.holds(question))));
    if rest_holds == Truth::False {
        return None;
    }
    let shared = of_service.map(|entry| (entry.len() + action.len() - difference(entry, action)) / 2).max()?;
    // The more narrowly it fits the request, the likelier it was written for such requests.
    let narrowness = statement.conditions.len() + 2 * usize::from(statement.resources.iter().all(|it| *it != "*"));
    Some(OTHER_ACTION - shared.min(MAX_DIFFERENCE) - 4 * narrowness.min(MAX_DIFFERENCE))
}

fn cost(failure: &Failure, question: &Question<'_>) -> usize {
    let entry = failure.policy_has.first().map(|entry| question.bind(entry)).unwrap_or_default();
    let wanted = failure.request_has.first().map_or("", |wanted| wanted.as_str());
    let kind = match &failure.part {
        _ if failure.truth == Truth::Unknown => UNKNOWN_PART,
        Part::Action => MISSPELT_ACTION,
        Part::Resource | Part::Principal if is_same_type(&entry, wanted) || difference(&entry, wanted) <= 4 => {
            OTHER_NAME
        }
        Part::Resource | Part::Principal => OTHER_TYPE,
        Part::Condition { .. } if !failure.request_has.is_empty() => OTHER_VALUE,
        Part::Condition { key, .. } => return cost_of_absent_key(&question.bind(key), question),
    };
    kind + difference(&entry, wanted).min(MAX_DIFFERENCE)
}

/// Less where the request has a key like it, such as the same tag for another cluster.
fn cost_of_absent_key(key: &str, question: &Question<'_>) -> usize {
    let shares = |other: &str, slash: Option<usize>| {
        let start = slash.and_then(|slash| key.get(..=slash).zip(other.get(..=slash)));
        start.is_some_and(|(ours, theirs)| is_same_name(ours, theirs))
    };
    let slashes = (key.find('/'), key.rfind('/'));
    let cost = |other: &str| match slashes {
        _ if difference(key, other) <= 4 => OTHER_VALUE,
        (first, last) if first != last && shares(other, last) => OTHER_VALUE,
        (first, _) if shares(other, first) => OTHER_TAG,
        _ => ABSENT_KEY,
    };
    question.request.context.keys.iter().map(|(other, _)| cost(other)).min().unwrap_or(ABSENT_KEY)
}
