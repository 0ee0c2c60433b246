//! One operator with one key, and whether it holds.

use std::collections::BTreeSet;

use rolefit_syntax::text::{Span, Text, symbol};
use rolefit_syntax::{Entry, Value};

use super::operand::Operand;
use super::operator::{Operator, Set, Test};
use super::pattern::{Mode, compare};
use super::policy::{texts, unreadable};
use super::request::{Found, Question};
use super::scalar::{self, Network};
use super::{KeyValue, Truth, arn};

/// One operator with one key.
#[derive(Debug)]
pub struct Condition {
    /// As written, such as `ForAllValues:StringEquals`.
    pub operator: Text,
    pub key: Text,
    pub values: Vec<Text>,
    pub span: Span,
    /// None where the operator is unknown, or is none of IAM's.
    pub meaning: Option<Operator>,
    pub(super) name: Operand,
    operands: Vec<Operand>,
}

impl Condition {
    /// The conditions of a `Condition` element. A part that cannot be read gives one that is always unknown.
    pub(super) fn compile(element: &Value, takes_variables: bool) -> Vec<Self> {
        let opaque = |operator: Text, value: &Value| Self {
            meaning: None,
            ..Self::new(operator, unreadable(value), Vec::new(), value.span, false)
        };
        if !element.is_map() {
            return vec![opaque("Condition".into(), element)];
        }
        let mut conditions = Vec::new();
        for block in in_force(element) {
            if !block.value.is_map() {
                conditions.push(opaque(block.key.clone(), &block.value));
            }
            for test in in_force(&block.value) {
                let (operator, key) = (block.key.clone(), test.key.clone());
                conditions.push(Self::new(operator, key, texts(&test.value), test.span(), takes_variables));
            }
        }
        conditions
    }

    fn new(operator: Text, key: Text, values: Vec<Text>, span: Span, takes_variables: bool) -> Self {
        let operands = values.iter().map(|value| Operand::new(value, takes_variables)).collect();
        let (meaning, name) = (Operator::parse(&operator), Operand::new(&key, false));
        Self { operator, key, values, span, meaning, name, operands }
    }

    pub(super) fn holds(&self, question: &Question<'_>) -> Truth {
        let Some(operator) = self.meaning else { return Truth::Unknown };
        let mut truth = None;
        question.find(&self.name.bound(question), &mut |found| {
            let reading = self.holds_for(found, operator, question);
            truth = Some(reading.either(truth.unwrap_or(reading)));
        });
        truth.unwrap_or(Truth::Unknown)
    }

    fn holds_for(&self, found: Found<'_>, operator: Operator, question: &Question<'_>) -> Truth {
        let value = match found {
            Found::Unknown => return Truth::Unknown,
            Found::Absent => None,
            Found::Value(value) => Some(value),
        };
        let passes = |value: &str| self.passes(value, question);
        let is_blank = value.is_some_and(|value| matches!(value.values(), [only] if only.is_empty()));
        match (value, operator.set) {
            _ if operator.test == Test::Null && (is_blank || operator.set.is_some()) => Truth::Unknown,
            _ if operator.test == Test::Null => passes(if value.is_none() { "true" } else { "false" }),
            (None, None) => (operator.if_exists || operator.is_negated).into(),
            (None, Some(Set::All)) => Truth::True,
            (None, Some(Set::Any)) => Truth::from(operator.if_exists).at_most_unknown(),
            (Some(_), Some(Set::All)) if is_blank => Truth::True,
            (Some(value), Some(Set::All)) => Truth::all(value.values().iter().map(|value| passes(value))),
            (Some(KeyValue::One(value)), _) => passes(value),
            (Some(KeyValue::Many(values)), set) => {
                let some_pass = Truth::any(values.iter().map(|value| passes(value)));
                // AWS does not say what a plain operator makes of a list, unless no value of it passes.
                if set.is_some() { some_pass } else { some_pass.at_most_unknown() }
            }
        }
    }

    /// Whether one value of the request satisfies the operator.
    pub(super) fn passes(&self, value: &str, question: &Question<'_>) -> Truth {
        let Some(operator) = self.meaning else { return Truth::Unknown };
        let matches = self.operands.iter().map(|operand| matches(operator.test, operand, value, question));
        Truth::any(matches).negated_if(operator.is_negated)
    }
}

/// The entries that are not null, and that no later one with the same key replaces.
fn in_force(map: &Value) -> impl Iterator<Item = &Entry> {
    let replaced: BTreeSet<_> = map.repeated_keys().into_iter().map(|(earlier, _)| earlier).collect();
    let counts = move |(index, entry): &(usize, &Entry)| !replaced.contains(index) && !entry.value.is_null();
    map.entries().iter().enumerate().filter(counts).map(|(_, entry)| entry)
}

fn matches(test: Test, operand: &Operand, value: &str, question: &Question<'_>) -> Truth {
    let wanted = || operand.bound(question);
    let ordered = |parse: fn(&str) -> Option<scalar::Decimal>, orders: &[_]| {
        Some(orders.contains(&parse(value)?.cmp(&parse(&wanted())?)))
    };
    let settled = match test {
        Test::String(Mode::NAME) => return operand.test(value, Mode::NAME, question, compare_without_case),
        Test::String(mode) => return operand.test(value, mode, question, compare),
        Test::Binary => return compare(&wanted(), value, Mode::EXACT),
        Test::Arn => return operand.test(value, Mode::LIKE, question, |arn, text, _| arn::arn_like(arn, text)),
        Test::Number(orders) => ordered(scalar::number, orders),
        Test::Date(orders) => ordered(scalar::date, orders),
        Test::Bool | Test::Null => {
            scalar::boolean(&wanted()).zip(scalar::boolean(value)).map(|(wanted, value)| wanted == value)
        }
        Test::Address => Network::parse(&wanted()).zip(Network::parse(value)).map(|(net, value)| net.contains(&value)),
    };
    settled.map_or(Truth::Unknown, Truth::from)
}

/// Only ASCII is folded, so two texts that both have other letters may still be the same.
fn compare_without_case(pattern: &str, text: &str, mode: Mode) -> Truth {
    let has_other_letters = |text: &str| text.chars().any(|it| !it.is_ascii() && !symbol::is_reserved(it));
    compare(pattern, text, mode)
        .or(|| Truth::from(has_other_letters(pattern) && has_other_letters(text)).at_most_unknown())
}
