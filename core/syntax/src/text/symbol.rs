//! Unknown texts, carried inside ordinary strings.
//!
//! A symbol is its name's bytes moved into a private-use plane, between an opening and a closing mark. No parser, split
//! or change of case touches those characters, so a symbol survives any nesting of documents, and equal names give
//! equal text with no table to keep. A symbol stands for a non-empty text with no wildcard and no colon, except at the
//! start of a text that should be an ARN, where it may be the ARN itself.

use std::borrow::Cow;

use super::{Span, printable_length};

const FIRST_BYTE: u32 = 0xF_0000;
const OPEN: char = '\u{F0100}';
const CLOSE: char = '\u{F0101}';
/// In UTF-8. No character of a name has it there.
const MARKS_THIRD_BYTE: u8 = 0x84;
/// Parts a name from the suffix that only makes it unique.
const HIDDEN: char = '\0';

pub const PARTITION: &str = "<partition>";
pub const ACCOUNT: &str = "<account>";
pub const REGION: &str = "<region>";

/// The symbol that the report shows as `name`, such as `${var.cluster_name}`.
pub fn named(name: &str) -> String {
    encode(&[name.as_bytes()])
}

fn encode(parts: &[&[u8]]) -> String {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    let mut symbol = String::with_capacity(OPEN.len_utf8() * (length + 2));
    symbol.push(OPEN);
    for byte in parts.iter().copied().flatten() {
        symbol.push(char::from_u32(FIRST_BYTE + u32::from(*byte)).unwrap_or_default());
    }
    symbol.push(CLOSE);
    symbol
}

/// A symbol shown as `name` that equals only those with the same `owner`, such as a module's address.
pub fn scoped(name: &str, owner: &str) -> String {
    encode(&[name.as_bytes(), &[HIDDEN as u8], owner.as_bytes()])
}

/// The symbol for the redaction written at `place`, which equals no other.
pub fn fresh(name: &str, place: Span) -> String {
    scoped(name, &format!("{}:{}", place.input, place.start))
}

/// The one symbol for every spelling of the partition.
pub fn partition() -> String {
    named(PARTITION)
}

/// The one symbol for every spelling of the account.
pub fn account() -> String {
    named(ACCOUNT)
}

/// The one symbol for every spelling of the region.
pub fn region() -> String {
    named(REGION)
}

/// Whether a character belongs to the encoding. Inputs are cleared of these.
pub fn is_reserved(character: char) -> bool {
    (FIRST_BYTE..=CLOSE as u32).contains(&(character as u32))
}

pub fn occurs_in(text: &str) -> bool {
    // This is asked of every text, and nearly all are ASCII, which is told eight bytes at a time.
    let (words, rest) = text.as_bytes().as_chunks::<8>();
    let mut bits = 0;
    for word in words {
        bits |= u64::from_ne_bytes(*word);
    }
    for byte in rest {
        bits |= u64::from(*byte);
    }
    bits & 0x8080_8080_8080_8080 != 0 && find_mark(text, OPEN).is_some()
}

/// As `find`, which would stop at nearly every character of a name: it looks for a character's last byte.
fn find_mark(text: &str, mark: char) -> Option<usize> {
    let mut starts = memchr::memchr_iter(MARKS_THIRD_BYTE, text.as_bytes()).filter_map(|at| at.checked_sub(2));
    starts.find(|start| text.get(*start..).is_some_and(|rest| rest.starts_with(mark)))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Run<'a> {
    Literal(&'a str),
    /// Still encoded, marks included.
    Symbol(&'a str),
}

/// The bytes of the symbol that a text starts with.
pub fn leading_length(text: &str) -> Option<usize> {
    text.starts_with(OPEN).then(|| find_mark(text, CLOSE).map_or(text.len(), |at| at + CLOSE.len_utf8()))
}

/// Splits text into literals and symbols.
pub fn runs(mut text: &str) -> impl Iterator<Item = Run<'_>> {
    std::iter::from_fn(move || {
        let symbol = leading_length(text);
        let (run, rest) = text.split_at(symbol.or_else(|| find_mark(text, OPEN)).unwrap_or(text.len()));
        text = rest;
        (!run.is_empty()).then_some(if symbol.is_some() { Run::Symbol(run) } else { Run::Literal(run) })
    })
}

/// The characters between the marks of a text that is one symbol and nothing else.
fn encoded_name(text: &str) -> Option<&[[u8; 4]]> {
    let (characters, rest) = text.strip_prefix(OPEN)?.strip_suffix(CLOSE)?.as_bytes().as_chunks();
    let is_byte = |character: &[u8; 4]| matches!(character, [0xF3, 0xB0, 0x80..MARKS_THIRD_BYTE, _]);
    (rest.is_empty() && characters.iter().all(is_byte)).then_some(characters)
}

/// Whether a text is one symbol and nothing else.
pub fn is_one(text: &str) -> bool {
    encoded_name(text).is_some()
}

/// The shown name of a text that is one symbol and nothing else.
pub fn name_of(text: &str) -> Option<String> {
    let bytes = encoded_name(text)?.iter().map(|[.., high, low]| (high & 3) << 6 | low & 0x3F);
    let mut shown = Vec::with_capacity(bytes.len());
    shown.extend(bytes.take_while(|byte| *byte != HIDDEN as u8));
    Some(String::from_utf8(shown).unwrap_or_else(|broken| String::from_utf8_lossy(broken.as_bytes()).into_owned()))
}

/// The text with each symbol replaced by its name, for people.
pub fn spell_out(text: &str) -> Cow<'_, str> {
    if !occurs_in(text) {
        return text.into();
    }
    let (mut spelled, mut is_hidden) = (Vec::with_capacity(text.len()), false);
    let mut rest = text.as_bytes();
    while let [_, after @ ..] = rest {
        // The encoding's characters are F3 B0, then 80 to 83 for a name's byte or 84 for a mark, then six more bits.
        rest = match *rest {
            [0xF3, 0xB0, high @ 0x80..=0x84, low, ..] if high < 0x84 || low < 0x82 => {
                let byte = (high & 3) << 6 | low & 0x3F;
                is_hidden = high < 0x84 && (is_hidden || byte == HIDDEN as u8);
                if high < 0x84 && !is_hidden {
                    spelled.push(byte);
                }
                after.get(3..).unwrap_or_default()
            }
            _ => {
                let (plain, after) = rest.split_at(1 + printable_length(after));
                spelled.extend_from_slice(plain);
                after
            }
        };
    }
    String::from_utf8(spelled).unwrap_or_else(|broken| String::from_utf8_lossy(broken.as_bytes()).into_owned()).into()
}
