//! What `kubectl describe` prints, which looks like YAML and is none.

use rolefit_syntax::text::Text;
use rolefit_syntax::{Entry, Value};

use super::Part;
use crate::Content;

pub fn is_description(text: &str) -> bool {
    text.starts_with("Name:  ") && text.contains("\nAnnotations:  ")
}

/// A service account becomes its manifest. Of anything else, the events and conditions are what matters.
pub fn read(text: Text) -> Part {
    if !text.contains("\nImage pull secrets:") {
        return Part::new(text, Content::Log);
    }
    let manifests = text.split("\nName:").filter_map(|one| service_account(&text, one)).collect();
    Part::new(text, Content::Documents(manifests))
}

/// A text that is one ConfigMap's description, perhaps under its command. Its lines of dashes do not separate documents.
pub fn config_map(text: &Text) -> Option<Part> {
    let described =
        text.strip_prefix("$ ").and_then(|rest| rest.split_once('\n')).map_or(text.as_str(), |(_, rest)| rest);
    let (head, data) = is_description(described).then(|| described.split_once("\nData\n====\n"))??;
    let data = ["\nBinaryData\n", "\nEvents:"].iter().fold(data, |data, end| data.split(end).next().unwrap_or(data));
    let pieces: Vec<_> = data.split(":\n----\n").collect();
    // Each piece is a value and, on its last line, the next key.
    let mut entries = Vec::new();
    for (at, (before, after)) in pieces.iter().zip(pieces.iter().skip(1)).enumerate() {
        let is_last = at + 2 == pieces.len();
        let value = after.rsplit_once('\n').filter(|_| !is_last).map_or(*after, |(value, _)| value);
        entries.push(Entry::new(text.part(before.rsplit('\n').next()?), Value::from_text(text.part(value))));
    }
    let span = text.span()?;
    let name = head.lines().next()?.trim_start_matches("Name:").trim();
    let manifest = vec![
        Entry::new("apiVersion", Value::from_text("v1")),
        Entry::new("kind", Value::from_text("ConfigMap")),
        Entry::new("metadata", Value::from_entries(vec![Entry::new("name", Value::from_text(text.part(name)))], span)),
        Entry::new("data", Value::from_entries(entries, span)),
    ];
    Some(Part::new(text.clone(), Content::Documents(vec![Value::from_entries(manifest, span)])))
}

/// `described` begins with `Name:`, or right after it.
fn service_account(text: &Text, described: &str) -> Option<Value> {
    let span = text.part(described.trim()).span()?;
    let word = |part: &str| Value::from_text(text.part(part.trim()));
    let field = |label: &str| Some(described.split_once(label)?.1);
    let line_of = |label: &str| field(label)?.lines().next();
    let name = described.trim_start_matches("Name:").lines().next()?;
    let lines = field("\nAnnotations:")?.lines().take_while(|line| line.starts_with(' '));
    let annotation =
        |line: &str| line.split_once(": ").map(|(key, value)| Entry::new(text.part(key.trim()), word(value)));
    let metadata = vec![
        Entry::new("name", word(name)),
        Entry::new("namespace", word(line_of("\nNamespace:")?)),
        Entry::new("annotations", Value::from_entries(lines.filter_map(annotation).collect(), span)),
    ];
    let manifest = vec![
        Entry::new("apiVersion", Value::from_text("v1")),
        Entry::new("kind", Value::from_text("ServiceAccount")),
        Entry::new("metadata", Value::from_entries(metadata, span)),
    ];
    Some(Value::from_entries(manifest, span))
}
