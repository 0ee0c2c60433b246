//! Helpers for the trees of Helm values and manifests.

use rolefit_model::Change;
use rolefit_syntax::text::{Span, Text, symbol};
use rolefit_syntax::{Entry, Value};

/// A place under a map, which may not exist yet.
#[derive(Debug, Clone)]
pub struct Slot {
    pub map: Value,
    pub path: Vec<Text>,
}

impl Slot {
    pub fn new(map: &Value, path: &[&str]) -> Self {
        Self { map: map.clone(), path: path.iter().map(|key| (*key).into()).collect() }
    }

    pub fn dotted(&self) -> String {
        self.path.iter().map(Text::as_str).collect::<Vec<_>>().join(".")
    }

    pub fn fill(&self, value: Value) -> Change {
        Change::Insert { map: self.map.clone(), path: self.path.clone(), value }
    }

    pub fn set(&self, key: &str, value: Value) -> Change {
        Change::Insert { map: self.map.clone(), path: [&self.path[..], &[key.into()]].concat(), value }
    }
}

/// A value that no input spells, standing at `span`.
pub fn implied(text: &str, span: Span) -> Value {
    Value::from_text(text).used_at(span)
}

/// A value that no input gives, standing at `span`.
pub fn unknown(name: &str, span: Span) -> Value {
    implied(&symbol::fresh(name, span), span)
}

/// The value, if it is a string that is not empty.
pub fn given(value: Option<&Value>) -> Option<Value> {
    value.filter(|value| value.text().is_some_and(|text| !text.is_empty())).cloned()
}

/// An entry of a tree, with the keys that lead to its map.
pub struct KeyMatch<'v> {
    pub path: Vec<&'v str>,
    pub map: &'v Value,
    pub entry: &'v Entry,
}

/// Every entry whose key is wanted, through maps alone.
pub fn search<'v>(tree: &'v Value, is_wanted: &dyn Fn(&str) -> bool) -> Vec<KeyMatch<'v>> {
    const DEEPEST: usize = 8;
    let (mut found, mut pending) = (Vec::new(), vec![(Vec::new(), tree)]);
    while let Some((path, map)) = pending.pop() {
        for entry in map.entries() {
            if is_wanted(&entry.key) {
                found.push(KeyMatch { path: path.clone(), map, entry });
            } else if entry.value.is_map() && path.len() < DEEPEST {
                pending.push(([&path[..], &[entry.key.as_str()]].concat(), &entry.value));
            }
        }
    }
    found
}
