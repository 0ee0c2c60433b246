//! What Terraform's operators and functions share: making values, comparing them and going through them.

use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_iam::{self as iam, Truth};
pub use rolefit_syntax::made::list;
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{self, Entry, Kind, Syntax, Value};

use super::{Evaluation, unknown};

pub fn computed(kind: Kind) -> Value {
    Value::new(kind, Span::NOWHERE, Syntax::Computed)
}

pub fn boolean(truth: bool) -> Value {
    computed(Kind::Bool(truth))
}

pub fn number(number: i64) -> Value {
    computed(Kind::Number(number.to_string().into()))
}

pub fn map(entries: Vec<Entry>) -> Value {
    Value::from_entries(entries, Span::NOWHERE)
}

pub fn integer(value: &Value) -> Option<i64> {
    value.text()?.parse().ok()
}

pub fn fraction(value: &Value) -> Option<f64> {
    value.text()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A number or a truth value as a string, and anything else as it is.
pub fn as_string(value: Value) -> Value {
    match value.kind {
        Kind::Number(_) | Kind::Bool(_) => Value { kind: Kind::Text(identity(&value)), ..value },
        _ => value,
    }
}

/// The string that a value converts to.
pub fn string(value: &Value) -> Option<Text> {
    match &value.kind {
        // A number is kept as it was written, and `1.30` is `1.3`.
        Kind::Number(digits) if digits.contains(['.', 'e', 'E']) => Some(fraction(value)?.to_string().into()),
        // An account's id that is written as a number loses the zeros at its start.
        Kind::Number(digits) if digits.len() > 1 && digits.starts_with('0') => Some(integer(value)?.to_string().into()),
        Kind::Text(text) | Kind::Number(text) => Some(text.clone()),
        Kind::Encoded(tree) if value.syntax == Syntax::Yaml => Some(super::yaml::to_yaml(tree)),
        Kind::Encoded(tree) => Some(rolefit_syntax::to_json(tree)),
        _ => value.as_str().map(Text::from),
    }
}

/// A map's entries as Terraform goes through them: by key, and the last of each.
pub fn sorted(entries: &[Entry]) -> Vec<Entry> {
    let last: BTreeMap<&str, &Entry> = entries.iter().map(|entry| (entry.key.as_str(), entry)).collect();
    last.into_values().cloned().collect()
}

/// A text that is the same for equal values.
pub fn identity(value: &Value) -> Text {
    string(value).unwrap_or_else(|| rolefit_syntax::to_json(value))
}

pub fn equals(left: &Value, right: &Value) -> Truth {
    let (left, right) = (unknown::settled(left), unknown::settled(right));
    match (&left.kind, &right.kind) {
        // An unknown is taken to be given, so it is neither null nor empty.
        (Kind::Null, _) | (_, Kind::Null) => Truth::from(left.is_null() && right.is_null()),
        (Kind::Text(one), Kind::Text(other)) if one == other || one.is_empty() || other.is_empty() => {
            Truth::from(one == other)
        }
        (Kind::Text(one), Kind::Text(other)) if one.has_symbol() || other.has_symbol() => iam::equals(one, other),
        _ if left.is_unknown() || right.is_unknown() => Truth::Unknown,
        (Kind::Bool(one), Kind::Bool(other)) => Truth::from(one == other),
        (Kind::Number(_), Kind::Number(_)) => Truth::from(fraction(&left) == fraction(&right)),
        (Kind::Encoded(_), Kind::Encoded(_) | Kind::Text(_)) | (Kind::Text(_), Kind::Encoded(_)) => {
            Truth::from(string(&left) == string(&right))
        }
        (Kind::List(one), Kind::List(other)) if one.len() == other.len() => {
            Truth::all(one.iter().zip(other.iter()).map(|(one, other)| equals(one, other)))
        }
        (Kind::Map(one), Kind::Map(other)) => {
            let (one, other) = (sorted(one), sorted(other));
            if one.iter().map(|entry| &entry.key).eq(other.iter().map(|entry| &entry.key)) {
                Truth::all(one.iter().zip(&other).map(|(one, other)| equals(&one.value, &other.value)))
            } else if unknown::rest_of(&left).or(unknown::rest_of(&right)).is_some() {
                Truth::Unknown
            } else {
                Truth::False
            }
        }
        _ => Truth::False,
    }
}

impl Evaluation<'_, '_> {
    /// The set of some items: sorted, and each once.
    pub(super) fn set(&mut self, items: &[Value]) -> Value {
        let key = |item: &Value| match (&item.kind, integer(item)) {
            (Kind::Number(_), Some(number)) => format!("{:020}", number.cast_unsigned() ^ (1 << 63)).into(),
            _ => identity(item),
        };
        let keyed: Vec<Entry> = items.iter().map(|item| Entry::new(key(item), item.clone())).collect();
        let set = list(sorted(&keyed).into_iter().map(|entry| entry.value).collect());
        self.collections.extend(address_in_memory(&set).map(|address| (address, (true, set.clone()))));
        set
    }

    /// Notes that a value is a list or a map, and not a tuple or an object.
    pub(super) fn typed(&mut self, value: Value) -> Value {
        if let Some(address) = address_in_memory(&value) {
            self.collections.entry(address).or_insert_with(|| (false, value.clone()));
        }
        value
    }

    pub(super) fn is_typed(&self, value: &Value) -> bool {
        address_in_memory(value).is_some_and(|address| self.collections.contains_key(&address))
    }

    fn is_set(&self, value: &Value) -> bool {
        address_in_memory(value).and_then(|address| self.collections.get(&address)).is_some_and(|(is_set, _)| *is_set)
    }

    /// The keys and values of a collection. An unknown one has one pair that stands for them all.
    pub(super) fn pairs(&self, collection: &Value) -> Option<Vec<(Value, Value)>> {
        let any = |unknown: &str| (unknown::member(unknown, "key"), unknown::member(unknown, "value"));
        Some(match &collection.kind {
            Kind::List(items) if self.is_set(collection) => {
                items.iter().map(|item| (item.clone(), item.clone())).collect()
            }
            Kind::List(items) => (0..).map(number).zip(items.iter().cloned()).collect(),
            Kind::Map(entries) => {
                sorted(entries).into_iter().map(|entry| (Value::from_text(entry.key), entry.value)).collect()
            }
            Kind::Text(text) if text.is_symbol() => vec![any(text)],
            _ => return None,
        })
    }
}

fn address_in_memory(value: &Value) -> Option<usize> {
    match &value.kind {
        Kind::List(items) => Some(Rc::as_ptr(items).addr()),
        Kind::Map(entries) => Some(Rc::as_ptr(entries).addr()),
        _ => None,
    }
}
