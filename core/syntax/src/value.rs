//! The one tree that readers see, whatever the format.

use std::collections::HashMap;
use std::rc::Rc;

use crate::text::{Span, Text};

/// Cheap to clone. A value that is not known yet is a text that is one symbol.
#[derive(Debug, Clone, Default)]
pub struct Value {
    pub kind: Kind,
    /// Where it is used, quotes and brackets included: for `role = local.name`, the reference.
    pub span: Span,
    /// Where it is spelled out, which differs from `span` after a reference or an alias.
    pub defined: Span,
    /// How the text at `defined` is written.
    pub syntax: Syntax,
}

#[derive(Debug, Clone, Default)]
pub enum Kind {
    #[default]
    Null,
    Bool(bool),
    /// As written, so that an account id keeps its zeros.
    Number(Text),
    Text(Text),
    List(Rc<Vec<Value>>),
    /// In the order written, repeated keys included.
    Map(Rc<Vec<Entry>>),
    /// A tree turned into JSON or YAML text by a function such as `jsonencode`, kept whole so that it keeps its places.
    Encoded(Rc<Value>),
}

#[derive(Debug, Clone)]
pub struct Entry {
    /// Its span leaves the quotes out.
    pub key: Text,
    pub value: Value,
}

/// What a fix needs to know to edit a value in place.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Syntax {
    Json,
    /// Block or flow style: the first character tells.
    Yaml,
    /// A literal, template, tuple or object.
    Hcl,
    /// A block, from its type to its closing brace, or the list of its repeats. In `aws_iam_policy_document` the tree
    /// has IAM's keys (`Statement`, `Action`, `Condition`) while the text has Terraform's.
    HclBlock,
    /// The result of a function, a loop or a reader, which has no text of its own to extend.
    #[default]
    Computed,
}

impl Value {
    pub fn new(kind: Kind, span: Span, syntax: Syntax) -> Self {
        Self { kind, span, defined: span, syntax }
    }

    pub fn from_text(text: impl Into<Text>) -> Self {
        let text = text.into();
        let span = text.span().unwrap_or_default();
        Self::new(Kind::Text(text), span, Syntax::Computed)
    }

    pub fn from_bool(truth: bool) -> Self {
        Self { kind: Kind::Bool(truth), ..Self::default() }
    }

    pub fn from_items(items: Vec<Self>, span: Span) -> Self {
        Self::new(Kind::List(Rc::new(items)), span, Syntax::Computed)
    }

    pub fn from_entries(entries: Vec<Entry>, span: Span) -> Self {
        Self::new(Kind::Map(Rc::new(entries)), span, Syntax::Computed)
    }

    /// Other contents in the same place.
    pub fn with_kind(&self, kind: Kind) -> Self {
        Self { kind, span: self.span, defined: self.defined, syntax: self.syntax }
    }

    /// The same value, as seen from a reference to it at `span`.
    pub fn used_at(&self, span: Span) -> Self {
        Self { span, ..self.clone() }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.kind, Kind::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.kind, Kind::List(_))
    }

    /// Whether nothing at all is known of it, not even its shape.
    pub fn is_unknown(&self) -> bool {
        matches!(&self.kind, Kind::Text(text) if text.is_symbol())
    }

    /// A string or a number.
    pub fn text(&self) -> Option<&Text> {
        match &self.kind {
            Kind::Text(text) | Kind::Number(text) => Some(text),
            _ => None,
        }
    }

    /// A string, a number or a boolean.
    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            Kind::Bool(true) => Some("true"),
            Kind::Bool(false) => Some("false"),
            _ => self.text().map(Text::as_str),
        }
    }

    /// As `as_str`, and empty for anything else.
    pub fn str(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    pub fn str_at(&self, path: &[&str]) -> &str {
        self.at(path).map_or("", Self::str)
    }

    /// A boolean, or a string that spells one.
    pub fn as_bool(&self) -> Option<bool> {
        let word = self.as_str()?;
        // Helm, Kubernetes, CloudFormation and Terraform all read YAML 1.1, which has more words for them, unquoted.
        let is_plain_yaml = self.syntax == Syntax::Yaml && self.defined.range().len() == word.len();
        let word = match word {
            "yes" | "Yes" | "YES" | "on" | "On" | "ON" if is_plain_yaml => "true",
            "no" | "No" | "NO" | "off" | "Off" | "OFF" if is_plain_yaml => "false",
            _ => word,
        };
        [true, false].into_iter().find(|truth| word.eq_ignore_ascii_case(if *truth { "true" } else { "false" }))
    }

    /// A list's items. Null is an empty list, and anything else a list of one, as in IAM.
    pub fn items(&self) -> &[Self] {
        match &self.kind {
            Kind::List(items) => items,
            Kind::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn entries(&self) -> &[Entry] {
        match &self.kind {
            Kind::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The last entry with this key.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().rfind(|entry| entry.key == key)
    }

    /// The places in `entries` of each key that is written again, and of the entry that takes its place.
    pub fn repeated_keys(&self) -> Vec<(usize, usize)> {
        let entries = if self.syntax == Syntax::HclBlock { &[] } else { self.entries() };
        // Too few to be worth an index.
        if entries.len() < 16 {
            let earlier = |(index, entry): (usize, &Entry)| {
                Some((entries.iter().take(index).rposition(|earlier| earlier.key == entry.key)?, index))
            };
            return entries.iter().enumerate().filter_map(earlier).collect();
        }
        let mut seen = HashMap::new();
        let keys = entries.iter().map(|entry| entry.key.as_str()).enumerate();
        keys.filter_map(|(index, key)| Some((seen.insert(key, index)?, index))).collect()
    }

    /// The value of a key, unless it is null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.value).filter(|value| !value.is_null())
    }

    pub fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |value, key| value.get(key))
    }

    pub fn text_at(&self, path: &[&str]) -> Option<&Text> {
        self.at(path)?.text()
    }

    pub fn items_at(&self, path: &[&str]) -> &[Self] {
        self.at(path).map_or(&[], Self::items)
    }
}

impl Entry {
    pub fn new(key: impl Into<Text>, value: Value) -> Self {
        Self { key: key.into(), value }
    }

    /// From the key to the end of the value.
    pub fn span(&self) -> Span {
        self.key.span().map_or(self.value.span, |key| key.through(self.value.span))
    }
}
