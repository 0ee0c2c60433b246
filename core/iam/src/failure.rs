//! The parts of a statement that do not hold for a request, with the values on both sides.

use rolefit_syntax::text::{Span, Text};

use super::operator::Set;
use super::pattern::Mode;
use super::request::Question;
use super::{Arn, Condition, Request, Statement, Truth, aws, like};

#[derive(Debug, Clone)]
pub struct Failure {
    pub part: Part,
    pub truth: Truth,
    /// The policy's entries for that part, as written, the nearest first.
    pub policy_has: Vec<Text>,
    /// Empty where the request lacks the key. Under a `ForAllValues` that fails, only the values that fail it.
    pub request_has: Vec<Text>,
    /// The nearest entry, or the whole test of a condition.
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Action,
    Resource,
    Principal,
    Condition { operator: Text, key: Text },
}

/// How far apart two texts are: what is left of both without their common start and end.
pub(super) fn difference(left: &str, right: &str) -> usize {
    let (start, end) = Mode::NAME.shared_ends(left.as_bytes(), right.as_bytes());
    left.len() + right.len() - 2 * (start + end).min(left.len()).min(right.len())
}

/// Whether an entry of `Resource` is about the same type of thing as an ARN.
pub(super) fn is_same_type(entry: &str, resource: &str) -> bool {
    Arn::parse(entry).zip(Arn::parse(resource)).is_some_and(|(entry, resource)| {
        let is_any_type = entry.resource == "*";
        entry.service == resource.service
            && (is_any_type || like(entry.resource_type(), resource.resource_type()) == Truth::True)
    })
}

/// Whether an entry of `Action` looks like a typo of `action`, in its service or in its name.
pub(super) fn is_typo_of(entry: &str, action: &str) -> bool {
    if aws::action_for_sdk_name(entry).is_some_and(|meant| meant.eq_ignore_ascii_case(action)) {
        return true;
    }
    entry.len().abs_diff(action.len()) <= 2
        && difference(entry, action) <= 24
        && !entry.contains('*')
        && aws::action(entry).is_none()
        && strsim::osa_distance(&entry.to_ascii_lowercase(), &action.to_ascii_lowercase()) <= 2
}

fn nearest_first(entries: &[Text], distance: &dyn Fn(&Text) -> usize) -> Vec<Text> {
    let mut entries = entries.to_vec();
    if let Some((nearest, _)) = entries.iter().enumerate().min_by_key(|(_, entry)| distance(entry)) {
        let entry = entries.remove(nearest);
        entries.insert(0, entry);
    }
    entries
}

/// More than any difference between texts that are worth comparing.
const FAR: usize = 1 << 16;

impl Statement {
    /// Whether `Action` has an entry that AWS's data lacks. Only such an entry can be a typo.
    pub(super) fn has_unlisted_action(&self) -> bool {
        let is_unlisted = |entry: &Text| !entry.contains('*') && aws::action(entry).is_none();
        *self.unlisted_action.get_or_init(|| !self.is_not_action && self.actions.iter().any(is_unlisted))
    }

    /// Every part that does not hold for the request; none where the statement applies.
    pub fn failures(&self, request: &Request) -> Vec<Failure> {
        self.failures_of(&Question::new(request, &[]))
    }

    pub(super) fn failures_of(&self, question: &Question<'_>) -> Vec<Failure> {
        let Request { action, resource, principal, .. } = question.request;
        let mut failures = Vec::new();
        let mut add = |part, truth, entries: &[Text], wanted: &Text, is_similar: &dyn Fn(&str) -> bool| {
            if truth == Truth::True {
                return;
            }
            let policy_has = nearest_first(entries, &|entry| {
                let entry = question.bind(entry);
                let may_match = like(&entry, wanted) != Truth::False;
                if may_match { 0 } else { difference(&entry, wanted) + if is_similar(&entry) { 1 } else { FAR } }
            });
            let span = policy_has.first().and_then(Text::span).unwrap_or(self.value.span);
            failures.push(Failure { part, truth, policy_has, request_has: vec![wanted.clone()], span });
        };
        add(Part::Action, self.action_holds(question), &self.actions, action, &|entry| {
            self.has_unlisted_action() && is_typo_of(entry, action)
        });
        add(Part::Resource, self.resource_holds(question), &self.resources, resource, &|it| is_same_type(it, resource));
        if let Some(caller) = principal {
            let names: Vec<_> = self.principals.iter().map(|trusted| trusted.name.clone()).collect();
            let is_similar = |name: &str| is_same_type(name, caller.name());
            add(Part::Principal, self.principal_holds(question), &names, caller.name(), &is_similar);
        }
        for condition in &self.conditions {
            let truth = condition.holds(question);
            if truth != Truth::True {
                failures.push(condition.describe(truth, question));
            }
        }
        failures
    }
}

impl Condition {
    pub(super) fn describe(&self, truth: Truth, question: &Question<'_>) -> Failure {
        let value = question.request.context.get(&self.name.bound(question));
        let mut request_has = value.map(|value| value.values().to_vec()).unwrap_or_default();
        if truth != Truth::True && self.meaning.is_some_and(|operator| operator.set == Some(Set::All)) {
            request_has.retain(|value| self.passes(value, question) != Truth::True);
        }
        let distance = |entry: &Text| request_has.first().map_or(0, |value| difference(&question.bind(entry), value));
        let policy_has = nearest_first(&self.values, &distance);
        let part = Part::Condition { operator: self.operator.clone(), key: self.key.clone() };
        Failure { part, truth, policy_has, request_has, span: self.span }
    }
}
