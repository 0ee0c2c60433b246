//! Text to a tree with spans, within size and depth limits.

mod align;
mod digest;
mod error;
pub mod hcl;
mod json;
pub mod made;
mod nested;
pub mod print;
pub mod text;
mod value;
mod write;
mod yaml;
mod yaml_errors;
mod yaml_flow;

use std::ops::Range;

pub use digest::Digest;
pub use error::SyntaxError;
pub use json::{JsonDocument, SkipMember, parse_json, parse_json_at};
pub use nested::parse_nested;
pub use value::{Entry, Kind, Syntax, Value};
pub use write::to_json;
pub use yaml::parse_yaml;

use crate::text::{Span, Text};

pub const MAX_INPUT_BYTES: usize = 64 << 20;
pub const MAX_DEPTH: usize = 128;
/// Keeps a tree within WebAssembly's memory, however short its values are.
const MAX_VALUES: usize = 8_000_000;
const TOO_DEEP: &str = "This is nested more than 128 levels deep, which is rolefit's limit.";
const TOO_MANY_VALUES: &str = "This document holds more than 8 million values, which is rolefit's limit.";

/// What could be read of a text, and what is wrong with it. Broken text may still give documents.
#[derive(Default)]
pub struct Parsed {
    pub documents: Vec<Value>,
    pub errors: Vec<SyntaxError>,
}

fn place(text: &Text, range: Range<usize>) -> Span {
    text.span_of(range).or_else(|| text.span()).unwrap_or_default()
}

fn error_at(text: &Text, range: Range<usize>, message: &str) -> SyntaxError {
    SyntaxError::new(message).at(place(text, range), "")
}

/// The range of the character at `at`, which is empty at the end of the text.
fn character_at(text: &str, at: usize) -> Range<usize> {
    at..at + text.get(at..).and_then(|rest| rest.chars().next()).map_or(0, char::len_utf8)
}
