//! Documents that are held in a string.

use super::{Kind, Parsed, Value, parse_json, parse_yaml};
use crate::text::{Text, TextBuilder};

/// The documents that a value holds: itself, the tree behind `jsonencode`, or its text as JSON, YAML or URL-encoded JSON.
pub fn parse_nested(value: &Value) -> Parsed {
    let only = |document: &Value| Parsed { documents: vec![document.clone()], errors: Vec::new() };
    let text = match &value.kind {
        Kind::Null => return Parsed::default(),
        Kind::Encoded(tree) => return only(tree),
        Kind::Text(text) if !text.is_symbol() => text,
        _ => return only(value),
    };
    let mut parsed = parse_text(text);
    for error in parsed.errors.iter_mut().filter(|error| error.labels.is_empty()) {
        *error = error.clone().at(value.span, "in this text");
    }
    for document in &mut parsed.documents {
        document.span = document.span.or(value.span);
    }
    parsed
}

fn parse_text(text: &Text) -> Parsed {
    let start = text.trim_ascii_start();
    if ["%7B", "%7b", "%5B", "%0A", "%20"].iter().any(|encoded| start.starts_with(encoded)) {
        return parse_json(&url_decoded(text));
    }
    let Some(inner) = start.strip_prefix(['{', '[']) else { return parse_yaml(text) };
    let json = parse_json(text);
    if !json.documents.is_empty() || inner.trim_ascii_start().starts_with('"') && !text.contains("\n---") {
        return json;
    }
    // YAML's flow style, or JSON documents with `---` between them.
    Some(parse_yaml(text)).filter(|yaml| yaml.errors.is_empty()).unwrap_or(json)
}

fn url_decoded(text: &Text) -> Text {
    let byte_at = |at: usize| u8::from_str_radix(text.get(at..at + 3)?.strip_prefix('%')?, 16).ok();
    let mut decoded = TextBuilder::default();
    let mut copied = 0;
    for (at, _) in text.match_indices('%') {
        let Some(first) = byte_at(at).filter(|_| at >= copied) else { continue };
        let length = first.leading_ones().clamp(1, 4) as usize;
        let bytes: Vec<u8> = (0..length).map_while(|index| byte_at(at + 3 * index)).collect();
        decoded.push_slice(text, copied..at);
        copied = at + 3 * bytes.len();
        decoded.push_decoded(&String::from_utf8_lossy(&bytes), text, at..copied);
    }
    decoded.push_slice(text, copied..text.len()).finish()
}
