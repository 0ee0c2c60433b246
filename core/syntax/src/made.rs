//! Values that no input holds, such as those that a fix writes.

use super::{Entry, Value};
use crate::text::Span;

pub fn text(text: &str) -> Value {
    Value::from_text(text)
}

pub fn list(items: Vec<Value>) -> Value {
    Value::from_items(items, Span::NOWHERE)
}

pub fn map(entries: Vec<(&str, Value)>) -> Value {
    Value::from_entries(entries.into_iter().map(|(key, value)| Entry::new(key, value)).collect(), Span::NOWHERE)
}
