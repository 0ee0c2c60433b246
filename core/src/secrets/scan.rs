//! Finds keys and their values by their spelling alone. A secret is as secret in a file that does not parse, in a
//! comment, in a log and in JSON inside a string, so no parser can be relied on.

use std::cell::Cell;
use std::ops::Range;

use rolefit_syntax::text::{indent_of, lines_backwards, lines_forwards, positions_of};

/// A key, and the `:` or `=` after it.
#[derive(Clone, Copy)]
pub struct Key<'t> {
    pub name: &'t str,
    pub start: usize,
    /// Just after the `:` or `=`.
    pub value: usize,
}

pub struct Scalar {
    /// Without its quotes.
    pub range: Range<usize>,
    pub is_bare: bool,
}

pub struct Scanner<'t> {
    pub text: &'t str,
    /// The bytes that may still be scanned. It keeps the work in step with the text, however that is nested.
    budget: Cell<usize>,
}

const QUOTES: [char; 2] = ['"', '\''];
/// A text may be scanned this many times over, and a short one for `LEAST_BUDGET` bytes.
const MOST_PASSES: usize = 32;
const LEAST_BUDGET: usize = 1 << 20;
/// The backslashes before a quote in a string that is nested three deep, and one more.
const MOST_ESCAPES: usize = 8;

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

impl<'t> Scanner<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, budget: Cell::new(text.len().saturating_mul(MOST_PASSES).saturating_add(LEAST_BUDGET)) }
    }

    pub fn is_exhausted(&self) -> bool {
        self.budget.get() == 0
    }

    fn spend(&self, bytes: usize) {
        self.budget.set(self.budget.get().saturating_sub(bytes));
    }

    pub fn at(&self, range: Range<usize>) -> &'t str {
        self.text.get(range).unwrap_or_default()
    }

    fn before(&self, at: usize) -> &'t str {
        self.at(0..at)
    }

    fn after(&self, at: usize) -> &'t str {
        self.at(at..self.text.len())
    }

    pub fn keys(&self, within: Range<usize>) -> impl Iterator<Item = Key<'t>> {
        self.spend(within.len());
        let (text, offset) = (self.at(within.clone()), within.start);
        positions_of(text, *b":=").into_iter().filter_map(move |at| {
            let (mut before, after) = text.as_bytes().split_at_checked(at)?;
            while let [rest @ .., b' ' | b'\t'] = before {
                before = rest;
            }
            while let [rest @ .., b'"' | b'\'' | b'\\'] = before {
                before = rest;
            }
            let end = before.len();
            while let [rest @ .., b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-'] = before {
                before = rest;
            }
            let is_operator = matches!(after, [_, b'=' | b':', ..]);
            let name = text.get(before.len()..end).filter(|name| !name.is_empty() && !is_operator)?;
            Some(Key { name, start: offset + before.len(), value: offset + at + 1 })
        })
    }

    /// Where the key's line starts and the key's column, if only a list's dash and a quote come before it there.
    fn line_of(&self, key: Key<'_>) -> Option<(usize, usize)> {
        let before = self.before(key.start);
        let spelled = before.trim_end_matches(|character| is_word(character) || matches!(character, '.' | ':' | '/'));
        let unquoted = spelled.trim_end_matches(QUOTES);
        let above = unquoted.trim_end_matches([' ', '\t', '-', '\u{feff}']);
        self.spend(before.len() - above.len());
        (above.is_empty() || above.ends_with(['\n', '\r'])).then(|| (above.len(), unquoted.len() - above.len()))
    }

    /// The lines after the one that `at` is in, each with its start.
    fn lines_after(&self, at: usize) -> impl Iterator<Item = (usize, &'t str)> {
        let lines = lines_forwards(self.after(at)).scan(at, |start, line| {
            self.spend(line.len());
            Some((std::mem::replace(start, *start + line.len()), line.trim_end()))
        });
        lines.skip(1).filter(|(_, line)| !line.is_empty())
    }

    /// The map or the block that a key stands in, by indentation or else by braces.
    pub fn map_around(&self, key: Key<'_>) -> Range<usize> {
        let Some((line_start, column)) = self.line_of(key) else { return self.braces_around(key.start) };
        let is_inside = |line: &str| {
            (indent_of(line) >= column || line.trim_start().starts_with('#'))
                && !["---", "```"].iter().any(|mark| line.starts_with(mark))
        };
        let opens_item = |line: &str| line.get(..column).is_some_and(|lead| lead.trim_ascii_end().ends_with('-'));
        let mut start = line_start;
        for line in lines_backwards(self.before(line_start)) {
            if opens_item(self.after(start)) || !(is_inside(line) || line.trim().is_empty() || opens_item(line)) {
                break;
            }
            start -= line.len();
        }
        self.spend(line_start - start);
        let end = self.lines_after(key.start).find(|(_, line)| !is_inside(line));
        start..end.map_or(self.text.len(), |(start, _)| start)
    }

    fn braces_around(&self, at: usize) -> Range<usize> {
        let mut depth = 0_usize;
        let opening = self.before(at).rmatch_indices(['{', '}']).find(|(_, brace)| {
            let is_unmatched = *brace == "{" && depth == 0;
            depth = if *brace == "}" { depth + 1 } else { depth.saturating_sub(1) };
            is_unmatched
        });
        self.spend(at - opening.map_or(0, |(start, _)| start));
        opening.map_or(at..at, |(start, _)| start + 1..self.in_brackets(start).1)
    }

    /// What opens a map, such as `variable "name"` or `"name"`. It is empty at the top of a text.
    pub fn heading(&self, map: &Range<usize>) -> &'t str {
        let before = self.before(map.start).trim_end().trim_end_matches(['{', ':', '=', ' ']);
        let start = before.rfind(['\n', '\r', ',', '{']).map_or(0, |at| at + 1);
        self.spend(before.len() - start);
        before.get(start..).unwrap_or_default().trim()
    }

    /// The strings, numbers and words of a key's value, without the keys in it.
    pub fn scalars(&self, key: Key<'_>) -> Vec<Scalar> {
        let rest = self.after(key.value).trim_start_matches([' ', '\t']);
        let start = self.text.len() - rest.len();
        let call = rest.trim_start_matches(is_word);
        let line = || {
            let line = rest.split(['\n', '\r']).next().unwrap_or_default();
            self.spend(line.len());
            line.split(" #").next().unwrap_or_default().trim_end()
        };
        if call.starts_with('(') || (rest.starts_with(['[', '{']) && !rest.starts_with("{{")) {
            return self.in_brackets(self.text.len() - call.len()).0;
        }
        if let Some((range, _)) = self.quoted(start) {
            return vec![Scalar { range, is_bare: false }];
        }
        if let Some(opening) = rest.strip_prefix("<<") {
            let mark = opening.trim_start_matches('-').split(|character| !is_word(character)).next();
            let lines = self.lines_after(start).take_while(|(_, line)| Some(line.trim()) != mark);
            return lines.filter_map(|(at, line)| self.value_of_line(at, line)).collect();
        }
        let Some((_, column)) = self.line_of(key) else { return vec![self.word(start)] };
        let is_block = rest.starts_with(['|', '>']) || line().is_empty() || line().starts_with(['#', '&']);
        let is_under = |line: &str| {
            indent_of(line) > column || (is_block && indent_of(line) == column && line.trim_start().starts_with("- "))
        };
        let below = self.lines_after(start).take_while(|(_, line)| is_under(line));
        let own =
            (!is_block).then(|| Scalar { range: start..start + line().trim_end_matches(',').len(), is_bare: true });
        own.into_iter().chain(below.filter_map(|(at, line)| self.value_of_line(at, line))).collect()
    }

    /// The bare word at `start`, or the text in quotes there.
    pub fn word(&self, start: usize) -> Scalar {
        let rest = self.after(start);
        let length = rest.find(|character: char| character.is_whitespace() || ",]})\"'\\&;".contains(character));
        let bare = start..start + length.unwrap_or(rest.len());
        self.spend(bare.len());
        self.quoted(start).map_or(Scalar { range: bare, is_bare: true }, |(range, _)| Scalar { range, is_bare: false })
    }

    /// What follows a line's dash and key.
    fn value_of_line(&self, start: usize, line: &str) -> Option<Scalar> {
        let item = line.trim_start().trim_start_matches("- ");
        let is_key = |key: &str| !key.trim_end().contains(' ');
        let pair = [": ", " = "].iter().find_map(|mark| item.split_once(mark).filter(|(key, _)| is_key(key)));
        let value = pair.map_or(item, |(_, value)| value.trim_start());
        let opens = (pair.is_none() && value.ends_with(':')) || value.chars().all(|mark| "|>-+{}[],".contains(mark));
        let range = start + line.len() - value.len()..start + line.len();
        let scalar = match self.quoted(range.start).filter(|(_, end)| *end + 1 >= range.end) {
            Some((range, _)) => Scalar { range, is_bare: false },
            None => Scalar { range, is_bare: true },
        };
        (!opens).then_some(scalar)
    }

    /// The text in the quotes that open at `start`, which may be escaped ones, and where they end.
    fn quoted(&self, start: usize) -> Option<(Range<usize>, usize)> {
        let rest = self.after(start);
        let escapes = rest.bytes().take(MOST_ESCAPES).take_while(|byte| *byte == b'\\').count();
        let quote = rest.get(escapes..)?.chars().next().filter(|first| QUOTES.contains(first))?;
        let inner = start + escapes + 1;
        let end = self.after(inner).match_indices([quote, '\n']).find_map(|(at, mark)| {
            let run = at - self.at(inner..inner + at).trim_end_matches('\\').len();
            // At this depth, one backslash of the text is written as `2 * escapes + 2` of them.
            let closes = quote == '\'' || run % (2 * escapes + 2) == escapes;
            (mark == "\n" || closes).then(|| (inner + at - escapes.min(run), inner + at + 1))
        });
        let (end, after) = end.unwrap_or((self.text.len(), self.text.len()));
        self.spend(end - inner);
        Some((inner..end, after))
    }

    /// The scalars between the bracket at `start` and the one that closes it, and where that is.
    fn in_brackets(&self, start: usize) -> (Vec<Scalar>, usize) {
        let (mut scalars, mut depth, mut at) = (Vec::new(), 0_usize, start);
        while let Some(character) = self.after(at).chars().next() {
            let (scalar, next) = match (character, self.quoted(at)) {
                (_, Some((range, end))) => (Some(Scalar { range, is_bare: false }), end),
                ('[' | '{' | '(', _) => {
                    depth += 1;
                    (None, at + 1)
                }
                (']' | '}' | ')', _) if depth <= 1 => break,
                (']' | '}' | ')', _) => {
                    depth -= 1;
                    (None, at + 1)
                }
                _ if is_word(character) => {
                    let rest = self.after(at);
                    let length =
                        rest.find(|character: char| character.is_whitespace() || ",[]{}()\"\\".contains(character));
                    let end = at + length.unwrap_or(rest.len());
                    (Some(Scalar { range: at..end, is_bare: true }), end)
                }
                _ => (None, at + character.len_utf8()),
            };
            let is_key = self.after(next).trim_start_matches(' ').starts_with([':', '=', '('])
                || self.before(next).ends_with(':');
            let is_index = self.before(at).strip_suffix('[').is_some_and(|indexed| indexed.ends_with(is_word));
            scalars.extend(scalar.filter(|_| !is_key && !is_index));
            at = next;
        }
        self.spend(at - start);
        (scalars, at)
    }
}
