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
/// Parts a name from the suffix that only makes it unique.
const HIDDEN: char = '\0';

pub const PARTITION: &str = "<partition>";
pub const ACCOUNT: &str = "<account>";
pub const REGION: &str = "<region>";

/// The symbol that the report shows as `name`, such as `${var.cluster_name}`.
pub fn named(name: &str) -> String {
    let mut symbol = String::with_capacity(OPEN.len_utf8() * (name.len() + 2));
    symbol.push(OPEN);
    for byte in name.as_bytes() {
        symbol.push(char::from_u32(FIRST_BYTE + u32::from(*byte)).unwrap_or_default());
    }
    symbol.push(CLOSE);
    symbol
}

/// A symbol shown as `name` that equals only those with the same `owner`, such as a module's address.
pub fn scoped(name: &str, owner: &str) -> String {
    named(&format!("{name}{HIDDEN}{owner}"))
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
    bits & 0x8080_8080_8080_8080 != 0 && (text.starts_with(OPEN) || text.contains(OPEN))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Run<'a> {
    Literal(&'a str),
    /// Still encoded, marks included.
    Symbol(&'a str),
}

/// Splits text into literals and symbols.
pub fn runs(mut text: &str) -> impl Iterator<Item = Run<'_>> {
    std::iter::from_fn(move || {
        let is_symbol = text.starts_with(OPEN);
        let end = if is_symbol { text.find(CLOSE).map(|at| at + CLOSE.len_utf8()) } else { text.find(OPEN) };
        let (run, rest) = text.split_at(end.unwrap_or(text.len()));
        text = rest;
        (!run.is_empty()).then_some(if is_symbol { Run::Symbol(run) } else { Run::Literal(run) })
    })
}

/// The shown name of a text that is one symbol and nothing else.
pub fn name_of(text: &str) -> Option<String> {
    let encoded = text.strip_prefix(OPEN)?.strip_suffix(CLOSE)?;
    let byte = |character: char| u8::try_from((character as u32).checked_sub(FIRST_BYTE)?).ok();
    let bytes: Vec<u8> = encoded.chars().map(byte).collect::<Option<_>>()?;
    String::from_utf8_lossy(&bytes).split(HIDDEN).next().map(str::to_owned)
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
