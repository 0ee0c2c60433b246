//! Undoes what editors, encodings and web pages do to a text.

use rolefit_syntax::text::{InputId, Span, Spelling, Text, TextBuilder, printable_length, symbol};

/// Each change costs more memory than the text around it, so that a text full of them is left as it is from here on.
const MAX_CHANGES: usize = 4_000_000;
/// A byte order mark as it looks when read in the wrong encoding.
const GARBLED_MARKS: [&str; 4] = ["ï»¿", "ÿþ", "þÿ", "\u{FFFD}\u{FFFD}"];

pub fn clean(input: InputId, raw: &str) -> Text {
    let mut cleaned = TextBuilder::default();
    let mut copied = GARBLED_MARKS.iter().find(|mark| raw.starts_with(**mark)).map_or(0, |mark| mark.len());
    let changes = odd_bytes(raw.as_bytes(), copied)
        .filter_map(|at| replacement(raw.get(at..)?).map(|(length, with)| (at..at + length, with)));
    let keep = |cleaned: &mut TextBuilder, range: std::ops::Range<usize>| {
        cleaned.push_at(raw.get(range.clone()).unwrap_or_default(), Span::new(input, range), Spelling::Verbatim);
    };
    for (range, with) in changes.take(MAX_CHANGES) {
        keep(&mut cleaned, copied..range.start);
        copied = range.end;
        let spelling = if range.len() == with.len() { Spelling::Verbatim } else { Spelling::Escaped };
        cleaned.push_at(with, Span::new(input, range), spelling);
    }
    if copied == 0 {
        return Text::at(raw, Span::new(input, 0..raw.len()), Spelling::Verbatim);
    }
    keep(&mut cleaned, copied..raw.len());
    cleaned.finish()
}

/// Where each character begins that is neither printable ASCII nor a line feed nor a tab.
fn odd_bytes(bytes: &[u8], mut next: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        loop {
            next += printable_length(bytes.get(next..)?) + 1;
            if !matches!(bytes.get(next - 1)?, b'\n' | b'\t' | 0x80..0xC0) {
                return Some(next - 1);
            }
        }
    })
}

/// How many bytes at the start of `rest` to replace, and with what.
fn replacement(rest: &str) -> Option<(usize, &'static str)> {
    let first = rest.chars().next()?;
    let with = match first {
        // UTF-16 that was read as UTF-8 has a NUL beside each character.
        '\0' | '\u{1A}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => "",
        '\u{A0}' | '\u{2000}'..='\u{200A}' | '\u{202F}' | '\u{3000}' => " ",
        // A list's bullet, before a manifest that is one of its items.
        '•' if rest.starts_with("• ") => " ",
        '\r' if !rest.starts_with("\r\n") && !rest.starts_with("\r\0\n") => "\n",
        '\u{1B}' => {
            // A terminal's colours.
            let codes = rest.strip_prefix("\u{1B}[")?.bytes().take_while(|byte| matches!(byte, b'0'..=b';')).count();
            return rest.as_bytes().get(codes + 2)?.is_ascii_alphabetic().then_some((codes + 3, ""));
        }
        _ if symbol::is_reserved(first) => "\u{FFFD}",
        _ => return None,
    };
    Some((first.len_utf8(), with))
}
