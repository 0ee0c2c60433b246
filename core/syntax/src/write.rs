//! A tree back to text.

use super::{Kind, Value};
use crate::text::{Span, Spelling, Text, TextBuilder};

/// Compact JSON whose pieces map back to the value's places.
pub fn to_json(value: &Value) -> Text {
    let mut json = TextBuilder::default();
    write_value(value, &mut json);
    json.finish()
}

fn write_value(value: &Value, json: &mut TextBuilder) {
    let span = value.defined;
    let (open, close) = (Span { end: span.start, ..span }, Span { start: span.end, ..span });
    match &value.kind {
        Kind::Null | Kind::Bool(_) => _ = json.push_at(value.as_str().unwrap_or("null"), span, Spelling::Escaped),
        Kind::Number(number) => _ = json.push(number),
        Kind::Text(text) => write_string(text, open, close, json),
        Kind::Encoded(tree) => write_string(&to_json(tree), open, close, json),
        Kind::List(items) => {
            json.push_at("[", open, Spelling::Escaped);
            for (index, item) in items.iter().enumerate() {
                write_value(item, json.push_str(if index > 0 { "," } else { "" }));
            }
            json.push_at("]", close, Spelling::Escaped);
        }
        Kind::Map(entries) => {
            json.push_at("{", open, Spelling::Escaped);
            for (index, entry) in entries.iter().enumerate() {
                write_string(&entry.key, Span::NOWHERE, Span::NOWHERE, json.push_str(if index > 0 { "," } else { "" }));
                write_value(&entry.value, json.push_str(":"));
            }
            json.push_at("}", close, Spelling::Escaped);
        }
    }
}

fn write_string(text: &Text, open: Span, close: Span, json: &mut TextBuilder) {
    json.push_at("\"", open, Spelling::Escaped);
    let mut copied = 0;
    for (at, byte) in text.bytes().enumerate() {
        let escape = match byte {
            b'"' | b'\\' => format!("\\{}", char::from(byte)),
            b'\n' => "\\n".to_owned(),
            b'\r' => "\\r".to_owned(),
            b'\t' => "\\t".to_owned(),
            ..b' ' => format!("\\u{byte:04x}"),
            _ => continue,
        };
        json.push_slice(text, copied..at).push_decoded(&escape, text, at..at + 1);
        copied = at + 1;
    }
    json.push_slice(text, copied..text.len()).push_at("\"", close, Spelling::Escaped);
}
