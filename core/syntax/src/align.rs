//! Gives a decoded string the places of the text that spells it.

use std::ops::Range;

use super::character_at;
use crate::text::{Text, TextBuilder};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    /// Backslash escapes, and line breaks fold.
    Double,
    /// No escapes, and line breaks fold.
    Plain,
    /// A YAML block, whose lines lose their indentation.
    Block,
}

/// `decoded`, which a parser made of `range` of `source`, with each character traced to where it was written.
pub fn align(source: &Text, range: Range<usize>, decoded: &str, quoting: Quoting) -> Text {
    if source.get(range.clone()) == Some(decoded) {
        return source.slice(range);
    }
    let raw = source.get(..range.end).unwrap_or_default();
    let mut aligned = TextBuilder::default();
    let mut verbatim = range.start..range.start;
    let mut at = range.start;
    let mut rest = decoded;
    while let Some(wanted) = rest.chars().next() {
        let same = if at == verbatim.end { same_length(raw.as_bytes().get(at..), rest.as_bytes()) } else { 0 };
        rest = &rest[if same > 0 { same } else { wanted.len_utf8() }..];
        if same > 0 {
            at += same;
            verbatim.end = at;
            continue;
        }
        let written = find(raw, at, wanted, quoting);
        let mut buffer = [0; 4];
        let wanted = &*wanted.encode_utf8(&mut buffer);
        let is_verbatim = raw.get(written.clone()) == Some(wanted);
        at = written.end;
        if is_verbatim && written.start == verbatim.end {
            verbatim.end = at;
            continue;
        }
        aligned.push_slice(source, verbatim);
        verbatim = if is_verbatim { written.start..at } else { at..at };
        if !is_verbatim {
            aligned.push_decoded(wanted, source, written);
        }
    }
    aligned.push_slice(source, verbatim).finish()
}

/// How many bytes at the start are written just as they are decoded, with no escape or line break among them.
fn same_length(written: Option<&[u8]>, decoded: &[u8]) -> usize {
    let pairs = written.unwrap_or_default().iter().zip(decoded);
    pairs.take_while(|(written, decoded)| written == decoded && matches!(written, b' '..=b'[' | b']'..0x80)).count()
}

/// What spells `wanted`, at or after `at`. It is empty for white space that the format adds.
fn find(raw: &str, mut at: usize, wanted: char, quoting: Quoting) -> Range<usize> {
    let past_blanks = |at: usize| raw.len() - raw.get(at..).unwrap_or_default().trim_start_matches([' ', '\t']).len();
    while let Some(found) = raw.get(at..).and_then(|rest| rest.chars().next()) {
        let next = at + found.len_utf8();
        match found {
            '\\' if quoting == Quoting::Double => {
                let length = match raw.as_bytes().get(next) {
                    Some(b'\r' | b'\n') => {
                        at = raw.len() - raw.get(next..).unwrap_or_default().trim_ascii_start().len();
                        continue;
                    }
                    Some(b'x') => 4,
                    Some(b'u') => 6 * wanted.len_utf16(),
                    Some(b'U') => 10,
                    _ => 1 + character_at(raw, next).len(),
                };
                return at..raw.len().min(at + length);
            }
            '\n' if wanted == ' ' || (wanted == '\n' && quoting != Quoting::Block) => return at..past_blanks(next),
            _ if found == wanted => return at..next,
            _ if wanted.is_ascii_whitespace() && !found.is_ascii_whitespace() && found != '\'' => break,
            _ => at = next,
        }
    }
    at..at
}
