//! The lines of an input that a location points at, with marks under them and with no secret in them.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use rolefit_types::{Finding, Input, Location};

use super::crop;
use super::paint::{BLUE, Canvas, PLAIN, Style, width};
use crate::secrets::{MASK, Secrets, is_confidential, replaced};

/// Of a longer mark, only the start is shown.
const LONGEST_MARK: usize = 140;
/// Baselines and SARIF fingerprints hold this many characters of a mark, so a change would invalidate them.
const LONGEST_SUBJECT: usize = 200;
/// The most bytes that are shown on each side of a mark.
const CONTEXT: usize = 100;
/// Deeper indentation would only push the text off the screen.
const MOST_INDENT: usize = 4;
/// Of a longer range, only the first and last lines are shown.
const MOST_LINES: u32 = 7;
/// Stands for each UTF-16 unit of a secret, so that columns hold.
pub const HIDDEN: char = '\u{1}';

pub struct Excerpts<'a> {
    inputs: HashMap<&'a str, Source<'a>>,
    all_inputs: &'a [Input],
    /// Finding them reads every input, which a report with no excerpt does not need.
    secrets: OnceCell<Secrets<'a>>,
}

struct Source<'a> {
    index: usize,
    input: &'a Input,
    page: OnceCell<Page>,
}

/// An input's text with its secrets hidden.
struct Page {
    text: String,
    lines: Vec<Range<usize>>,
}

impl Page {
    fn new(text: &str, secrets: &[Range<usize>]) -> Self {
        let text = replaced(text, secrets, hidden);
        let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
        let lines = text.lines().flat_map(|line| line.split('\r')).map(|line| offset(line)..offset(line) + line.len());
        Self { lines: lines.collect(), text }
    }
}

fn hidden(text: &str) -> String {
    let stand_in = |character: char| if matches!(character, '\n' | '\r') { character } else { HIDDEN };
    text.chars().flat_map(|character| std::iter::repeat_n(stand_in(character), character.len_utf16())).collect()
}

impl<'a> Excerpts<'a> {
    pub fn new(inputs: &'a [Input]) -> Self {
        // Of two inputs with one name, the first counts.
        let sources = inputs
            .iter()
            .enumerate()
            .rev()
            .map(|(index, input)| (&*input.name, Source { index, input, page: OnceCell::new() }));
        Self { inputs: sources.collect(), all_inputs: inputs, secrets: OnceCell::new() }
    }

    fn secrets(&self) -> &Secrets<'a> {
        self.secrets.get_or_init(|| Secrets::new(self.all_inputs))
    }

    fn line(&self, name: &str, number: u32) -> Option<&str> {
        let Source { index, input, page } = self.inputs.get(name)?;
        let page = page.get_or_init(|| Page::new(&input.text, &self.secrets().ranges(*index)));
        page.text.get(page.lines.get((number as usize).checked_sub(1)?)?.clone())
    }

    /// The text at a place, as far as its first line goes.
    pub fn marked(&self, place: &Location) -> String {
        let [_, marked, _] = split(self.line(&place.input, place.line).unwrap_or_default(), place, place.line);
        shown(marked.chars().take(LONGEST_SUBJECT).collect::<String>().trim())
    }

    /// A text as `marked` would give it.
    pub fn as_marked(&self, text: &str) -> String {
        shown(&self.secrets().mask(text))
    }

    /// Draws one of a finding's places, with line numbers `gutter` digits wide. Without the input's text, only the
    /// label is left.
    pub fn draw(&self, canvas: &mut Canvas, finding: &Finding, place: &Location, gutter: usize, look: (Style, &str)) {
        let (style, mark) = look;
        let label = place.label.as_deref().unwrap_or("");
        let blank = format!("{:gutter$} | ", "");
        let numbered = |number: u32| format!("{number:gutter$} | ");
        let Some(first) = self.line(&place.input, place.line) else {
            if !label.is_empty() {
                canvas.line(&[(BLUE, &blank), (style, label)]);
            }
            return;
        };
        let is_broken_secret = matches!(finding.rule.as_str(), "syntax" | "unread-input")
            && self.inputs.get(place.input.as_str()).is_some_and(|source| is_confidential(source.input));
        let spare = indent_of(first).min(byte_at(first, place.column)).saturating_sub(MOST_INDENT);
        let pieces = |number: u32| {
            let line = self.line(&place.input, number).unwrap_or_default();
            let without_value = is_broken_secret.then(|| hide_value(line));
            let [before, marked, after] = split(without_value.as_deref().unwrap_or(line), place, number);
            let indent = |text: &str| indent_of(text).min(spare);
            let marked = if number == place.line { marked } else { marked.get(indent(marked)..).unwrap_or_default() };
            window(before.get(indent(before)..).unwrap_or_default(), marked, after)
        };
        let last = if place.end_column <= 1 { place.end_line.saturating_sub(1) } else { place.end_line };
        if last <= place.line {
            let [before, marked, after] = pieces(place.line);
            let marks = format!("{}{} {label}", " ".repeat(width(&before)), mark.repeat(width(&marked).max(1)));
            canvas.line(&[(BLUE, &numbered(place.line)), (PLAIN, &before), (PLAIN, &marked), (PLAIN, &after)]);
            return canvas.line(&[(BLUE, &blank), (style, marks.trim_end())]);
        }
        let is_long = last - place.line >= MOST_LINES;
        let head = if is_long { place.line + MOST_LINES - 3 } else { last };
        for number in (place.line..=head).chain(is_long.then_some(last)) {
            if is_long && number == last {
                canvas.line(&[(BLUE, &format!("{:gutter$} : ", "")), (style, "|")]);
            }
            let bar = if number == place.line { "/ " } else { "| " };
            canvas.line(&[(BLUE, &numbered(number)), (style, bar), (PLAIN, &pieces(number).concat())]);
        }
        canvas.line(&[(BLUE, &blank), (style, format!("|_{mark} {label}").trim_end())]);
    }
}

/// The line with nothing left but its indent and its key.
fn hide_value(line: &str) -> String {
    let after_key = line
        .trim_start()
        .trim_start_matches(|character: char| character.is_alphanumeric() || "_-.\"".contains(character));
    let value = ["= ", ": "].iter().find_map(|mark| after_key.trim_start().strip_prefix(mark));
    let value = value.unwrap_or(line.trim_start());
    format!("{}{}", line.strip_suffix(value).unwrap_or_default(), hidden(value))
}

/// What a line has before, in and after a place.
fn split<'l>(line: &'l str, place: &Location, number: u32) -> [&'l str; 3] {
    let start = if number == place.line { byte_at(line, place.column) } else { 0 };
    let end = if number == place.end_line { byte_at(line, place.end_column).max(start) } else { line.len() };
    [0..start, start..end, end..line.len()].map(|range| line.get(range).unwrap_or_default())
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

/// The byte at a column, which counts UTF-16 units from 1.
fn byte_at(line: &str, column: u32) -> usize {
    let mut units = (column as usize).saturating_sub(1);
    let mut byte = 0;
    while units > 0 {
        // A plan is one line of many megabytes, so ASCII is passed in strides.
        let stride = units.min(4096);
        if line.as_bytes().get(byte..byte + stride).is_some_and(<[u8]>::is_ascii) {
            (byte, units) = (byte + stride, units - stride);
            continue;
        }
        let Some(character) = line.get(byte..).and_then(|rest| rest.chars().next()) else { break };
        (byte, units) = (byte + character.len_utf8(), units.saturating_sub(character.len_utf16()));
    }
    byte
}

/// What is shown before, in and after a mark.
fn window(before: &str, marked: &str, after: &str) -> [String; 3] {
    let head =
        |text: &'_ str, most: usize| (0..=most.min(text.len())).rfind(|at| text.is_char_boundary(*at)).unwrap_or(0);
    let from = head(before, before.len().saturating_sub(CONTEXT));
    let kept = head(marked, LONGEST_MARK);
    let to = head(after, CONTEXT);
    let before = crop::before(before.split_at(from).1, from > 0, after);
    let after =
        if kept < marked.len() { crop::CUT.into() } else { crop::after(after.split_at(to).0, to < after.len()) };
    let marked = marked.split_at(kept).0;
    // A secret that the mark cuts in two is still one.
    let before = if marked.starts_with(HIDDEN) { before.trim_end_matches(HIDDEN) } else { &before };
    let after = if marked.ends_with(HIDDEN) { after.trim_start_matches(HIDDEN) } else { &after };
    [before, marked, after].map(shown)
}

fn shown(text: &str) -> String {
    let mut characters: Vec<_> = text.chars().collect();
    characters.dedup_by(|next, last| *next == HIDDEN && *last == HIDDEN);
    String::from_iter(characters).replace(HIDDEN, MASK).replace('\t', "    ")
}
