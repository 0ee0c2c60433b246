//! Builds and merges trees, keeping the places of their leaves.

use std::collections::HashMap;
use std::rc::Rc;

use rolefit_syntax::text::{Span, Text, TextBuilder};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

/// Bounds how much deeper one edit can make a tree. No chart or patch has a longer path.
pub const MAX_PATH_STEPS: usize = 24;
/// Higher indexes than any chart has are cut off here.
const MAX_INDEX: usize = 1024;

/// A copy of a map, at the same span, with other entries.
pub fn with_entries(map: &Value, entries: Vec<Entry>) -> Value {
    Value { kind: Kind::Map(Rc::new(entries)), ..map.clone() }
}

pub fn with_items(list: &Value, items: Vec<Value>) -> Value {
    Value { kind: Kind::List(Rc::new(items)), ..list.clone() }
}

/// Merges as Helm does: maps key by key, anything else replaced. An index from [`set_value`] changes that item alone.
pub fn merge_values(base: &Value, over: &Value) -> Value {
    if over.is_null() { base.clone() } else { merge_value(base, over) }
}

fn merge_value(base: &Value, over: &Value) -> Value {
    match (&base.kind, &over.kind) {
        (Kind::Map(_), Kind::Map(_)) => merge_maps(base, over, &|_, old, new| merge_value(old, new)),
        (Kind::List(old), Kind::List(new)) if is_indexed(over) => {
            let item = |index| {
                let [old, new] = [old, new].map(|items| items.get(index).cloned().unwrap_or_default());
                merge_values(&old, &new)
            };
            with_items(base, (0..old.len().max(new.len())).map(item).collect())
        }
        _ => over.clone(),
    }
}

/// Whether [`set_value`] made the list, as nulls followed by the one item that it sets.
fn is_indexed(list: &Value) -> bool {
    let padding = list.items().split_last().map(|(_, padding)| padding);
    !list.span.is_somewhere() && padding.is_some_and(|padding| padding.iter().all(Value::is_null))
}

/// Joins two maps, calling `merge` for the keys that both have. The result has the span of the later map if that is
/// written in an input, so that a fix adds keys there.
pub fn merge_maps(base: &Value, over: &Value, merge: &dyn Fn(&str, &Value, &Value) -> Value) -> Value {
    let mut entries = base.entries().to_vec();
    let places: HashMap<&str, usize> = base.entries().iter().map(|entry| entry.key.as_str()).zip(0..).collect();
    for new in over.entries() {
        match places.get(new.key.as_str()).and_then(|index| entries.get_mut(*index)) {
            Some(old) => {
                let value = merge(&new.key, &old.value, &new.value);
                let key = if value.span == old.value.span { old.key.clone() } else { new.key.clone() };
                *old = Entry { key, value };
            }
            None => entries.push(new.clone()),
        }
    }
    let is_written = |map: &Value| map.syntax != Syntax::Computed;
    with_entries(if is_written(over) || !is_written(base) { over } else { base }, entries)
}

/// The tree that `--set path=value` gives, with Helm's escapes and indexes.
pub fn set_value(path: &Text, value: Value) -> Value {
    steps(path).iter().take(MAX_PATH_STEPS).rev().fold(value, |mut value, step| {
        let mut key = step.as_str();
        while let Some((before, index)) = last_index(key).filter(|_| step.len() - key.len() < "[0][0][0]".len()) {
            let mut items = vec![Value::default(); index];
            items.push(value);
            (key, value) = (before, Value::from_items(items, Span::NOWHERE));
        }
        let span = path.span().unwrap_or(value.span);
        Value::from_entries(vec![Entry::new(step.part(key), value)], span)
    })
}

/// What `--set` makes of a text: a list for `{a,b}`, a truth value, or null, which removes a key.
pub fn typed(value: Value) -> Value {
    let Some(text) = value.text() else { return value };
    let item = |item| Value { kind: Kind::Text(text.part(item)), ..value.clone() };
    match (text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')), value.as_bool()) {
        (Some(items), _) => {
            Value::from_items(items.split(',').filter(|it| !it.is_empty()).map(item).collect(), value.span)
        }
        (_, Some(truth)) => Value { kind: Kind::Bool(truth), ..value },
        _ if text.eq_ignore_ascii_case("null") => Value { kind: Kind::Null, ..value },
        _ => value,
    }
}

fn last_index(step: &str) -> Option<(&str, usize)> {
    let (before, index) = step.strip_suffix(']')?.rsplit_once('[')?;
    Some((before, index.parse().ok().filter(|index| *index <= MAX_INDEX)?))
}

/// Splits at the dots that no backslash escapes. Quotes are kept, as Helm keeps them.
fn steps(path: &Text) -> Vec<Text> {
    let mut steps = Vec::new();
    let mut step = TextBuilder::default();
    let mut is_escaped = false;
    for (at, character) in path.char_indices() {
        match (character, std::mem::take(&mut is_escaped)) {
            ('\\', false) => is_escaped = true,
            ('.', false) => steps.push(std::mem::take(&mut step).finish()),
            _ => _ = step.push_slice(path, at..at + character.len_utf8()),
        }
    }
    steps.push(step.finish());
    steps
}

/// A map that a reader makes, standing for what is written at `span`. Null values are left out.
pub fn map(span: Span, entries: &[(&str, &Value)]) -> Value {
    let present = entries.iter().filter(|(_, value)| !value.is_null());
    Value::from_entries(present.map(|(key, value)| Entry::new(*key, (*value).clone())).collect(), span)
}

/// A text that a reader makes, standing for what is written at `span`.
pub fn text_value(text: &str, span: Span) -> Value {
    Value::new(Kind::Text(text.into()), span, Syntax::Computed)
}

/// The value at `path`, unless it is null or an empty string.
pub fn non_empty<'v>(value: &'v Value, path: &[&str]) -> Option<&'v Value> {
    value.at(path).filter(|value| value.as_str() != Some(""))
}

/// The value at `path`, or null.
pub fn value_at(value: &Value, path: &[&str]) -> Value {
    value.at(path).cloned().unwrap_or_default()
}

pub fn entries_at<'v>(value: &'v Value, path: &[&str]) -> &'v [Entry] {
    value.at(path).map_or(&[], Value::entries)
}

pub fn is_on(value: &Value, path: &[&str]) -> bool {
    value.at(path).and_then(Value::as_bool) == Some(true)
}

/// The tree with `value` merged in at `path`.
pub fn with(tree: &Value, path: &[&str], value: &Value) -> Value {
    let nested = path.iter().rev().fold(value.clone(), |inner, key| map(value.span, &[(key, &inner)]));
    merge_values(tree, &nested)
}

/// A copy of a map without `key`.
pub fn without(map: &Value, key: &str) -> Value {
    with_entries(map, map.entries().iter().filter(|entry| entry.key != key).cloned().collect())
}

/// The tree with each string and key changed.
pub fn map_texts(value: &Value, change: &dyn Fn(&Text) -> Text) -> Value {
    let entry = |entry: &Entry| Entry { key: change(&entry.key), value: map_texts(&entry.value, change) };
    match &value.kind {
        Kind::Text(text) => Value { kind: Kind::Text(change(text)), ..value.clone() },
        Kind::List(items) => with_items(value, items.iter().map(|item| map_texts(item, change)).collect()),
        Kind::Map(entries) => with_entries(value, entries.iter().map(entry).collect()),
        Kind::Encoded(tree) => Value { kind: Kind::Encoded(map_texts(tree, change).into()), ..value.clone() },
        _ => value.clone(),
    }
}

/// Calls `visit` with each value and the key above it, and descends into a value if `visit` returns true.
pub fn walk(key: &str, value: &Value, visit: &mut dyn FnMut(&str, &Value) -> bool) {
    match &value.kind {
        _ if !visit(key, value) => {}
        Kind::List(items) => items.iter().for_each(|item| walk(key, item, visit)),
        _ => value.entries().iter().for_each(|entry| walk(&entry.key, &entry.value, visit)),
    }
}
