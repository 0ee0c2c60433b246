//! An entry of a policy, ready to be matched: its symbols bound and its `${...}` variables filled in.

use std::borrow::Cow;

use rolefit_syntax::text::{Text, has_wildcard, is_same_name};

use super::pattern::{Mode, compare, like};
use super::request::{Found, Question};
use super::{KeyValue, Truth, arn};

/// Noncharacters that stand, on both sides of a match, for a `*` and a `?` that are no wildcards.
const PLAIN_STAR: char = '\u{FDD0}';
const PLAIN_QUESTION_MARK: char = '\u{FDD1}';

#[derive(Debug)]
pub(super) struct Operand {
    pub text: Text,
    has_symbol: bool,
    has_wildcard: bool,
    has_variable: bool,
    /// The first byte after an ARN's fifth colon, where that is a plain character.
    resource_initial: Option<u8>,
}

/// A variable's key and default, and the text on each side of it.
pub(super) struct Variable<'a> {
    pub before: &'a str,
    pub key: &'a str,
    pub default: Option<&'a str>,
    pub after: &'a str,
}

impl<'a> Variable<'a> {
    pub fn first_in(text: &'a str) -> Option<Self> {
        let (before, rest) = text.split_once("${")?;
        let (inside, after) = rest.split_once('}')?;
        let (key, default) = inside.split_once(',').map_or((inside, None), |(key, default)| (key, Some(default)));
        Some(Self { before, key: key.trim(), default: default.map(|it| it.trim().trim_matches('\'')), after })
    }
}

impl Operand {
    pub fn new(text: &Text, takes_variables: bool) -> Self {
        let has_variable = takes_variables && text.contains('$') && Variable::first_in(text).is_some();
        let initial = arn::split(text).and_then(|(_, resource)| resource.bytes().next());
        Self {
            text: text.clone(),
            has_symbol: text.has_symbol(),
            has_wildcard: has_wildcard(text),
            has_variable,
            resource_initial: initial.filter(|initial| initial.is_ascii_alphanumeric() && !has_variable),
        }
    }

    pub fn bound(&self, question: &Question<'_>) -> Cow<'_, str> {
        if self.has_symbol { question.bind(&self.text) } else { self.text.as_str().into() }
    }

    pub fn matches_action(&self, action: &str, action_has_symbol: bool, bindings: Option<&Question<'_>>) -> Truth {
        if self.has_symbol || self.has_wildcard || action_has_symbol {
            let entry = bindings.map_or(self.text.as_str().into(), |question| self.bound(question));
            return compare(&entry, action, Mode::NAME_LIKE);
        }
        is_same_name(&self.text, action).into()
    }

    pub fn matches_resource(&self, question: &Question<'_>) -> Truth {
        let request = question.request;
        if let (Some(ours), Some(theirs)) = (self.resource_initial, question.resource_initial)
            && ours != theirs
            && theirs.is_ascii()
        {
            return Truth::False;
        }
        if self.text == "*" {
            return Truth::True;
        }
        if request.resource == "*" {
            return arn::covers_no_resource(&self.bound(question), &request.action);
        }
        let truth = self.test(&request.resource, Mode::LIKE, question, |arn, text, _| arn::resource_like(arn, text));
        // AWS documents variables only after the fifth colon.
        let is_early = || Variable::first_in(&self.text).is_some_and(|first| arn::split(first.before).is_none());
        // And it documents the padding of a short ARN only for identity policies.
        let is_short = || self.text.starts_with("arn:") && self.text.split(':').count() < 6;
        let is_padded = || is_short() && like(&self.bound(question), &request.resource) == Truth::False;
        let is_undocumented = (self.has_variable && is_early()) || (question.is_for_scp.get() && is_padded());
        if is_undocumented { truth.at_most_unknown() } else { truth }
    }

    pub fn test(&self, text: &str, mode: Mode, question: &Question<'_>, test: fn(&str, &str, Mode) -> Truth) -> Truth {
        let pattern = self.bound(question);
        if !self.has_variable {
            return test(&pattern, text, mode);
        }
        let mut plain_text = String::new();
        push(&mut plain_text, text, false);
        let read = |values_have_wildcards| {
            let Some((filled, ceiling)) = fill(&pattern, mode.has_wildcards, values_have_wildcards, question) else {
                return Truth::False;
            };
            test(&filled, &plain_text, Mode { has_wildcards: true, ..mode }).min(ceiling)
        };
        // AWS does not say whether a `*` in a variable's value is a wildcard.
        read(false).either(read(mode.has_wildcards))
    }
}

/// The pattern with its variables filled in, and the most that a match with it proves. None if a variable has no value.
fn fill(
    mut pattern: &str,
    has_wildcards: bool,
    values_have_wildcards: bool,
    question: &Question<'_>,
) -> Option<(String, Truth)> {
    let (mut filled, mut ceiling) = (String::new(), Truth::True);
    while let Some(variable) = Variable::first_in(pattern) {
        push(&mut filled, variable.before, has_wildcards);
        pattern = variable.after;
        if matches!(variable.key, "*" | "?" | "$") {
            push(&mut filled, variable.key, false);
            continue;
        }
        let mut only = None;
        question.find(variable.key, &mut |found| only = Some(if only.is_some() { Found::Unknown } else { found }));
        match only? {
            Found::Absent => push(&mut filled, variable.default?, values_have_wildcards),
            Found::Value(KeyValue::One(value)) => push(&mut filled, value, values_have_wildcards),
            Found::Unknown | Found::Value(KeyValue::Many(_)) => {
                filled.push('*');
                ceiling = Truth::Unknown;
            }
        }
    }
    push(&mut filled, pattern, has_wildcards);
    Some((filled, ceiling))
}

fn push(pattern: &mut String, text: &str, has_wildcards: bool) {
    pattern.extend(text.chars().map(|character| match character {
        '*' if !has_wildcards => PLAIN_STAR,
        '?' if !has_wildcards => PLAIN_QUESTION_MARK,
        _ => character,
    }));
}
