//! From splices to public edits, whose `old` text no longer matches once they are applied.

use std::collections::BTreeSet;
use std::ops::Range;

use rolefit_syntax::text::{Sources, Span};
use rolefit_types::Edit;

/// The most bytes around a splice that its edit takes in.
const LONGEST_ANCHOR: usize = 60;

pub struct Splice {
    pub span: Span,
    pub text: String,
    /// An insertion that stays right whatever another fix inserts at the same place.
    pub merges: bool,
}

/// Nothing where two of the splices overlap.
pub fn edits(splices: Vec<Splice>, sources: &Sources<'_>) -> Option<Vec<Edit>> {
    let splices = joined(splices)?;
    let mut edits = Vec::new();
    for of_input in splices.chunk_by(|one, next| one.span.input == next.span.input) {
        // Anchors may overlap neither each other nor the next splice.
        let mut free_from = 0;
        for (index, splice) in of_input.iter().enumerate() {
            let input = sources.input(splice.span.input)?;
            let free_until = of_input.get(index + 1).map_or(input.text.len(), |next| next.span.start as usize);
            let Range { start, end } = splice.span.range();
            let (before, after) = (input.text.get(free_from..start)?, input.text.get(end..free_until)?);
            let (left, right) = anchors(splice, sources.text(splice.span)?, before, after);
            let span = Span::new(splice.span.input, start - left.len()..end + right.len());
            edits.push(Edit {
                input: input.name.clone(),
                start: sources.utf16_offset(span.input, span.start)?,
                end: sources.utf16_offset(span.input, span.end)?,
                old: sources.text(span)?.into(),
                text: [left, &splice.text, right].concat(),
            });
            free_from = span.end as usize;
        }
    }
    Some(edits)
}

/// The splices in order, each once, with those that touch made one. Nothing where two overlap.
fn joined(mut splices: Vec<Splice>) -> Option<Vec<Splice>> {
    let mut seen = BTreeSet::new();
    splices.retain(|splice| seen.insert((splice.span, splice.text.clone())));
    splices.sort_by_key(|splice| splice.span);
    let mut joined: Vec<Splice> = Vec::new();
    for splice in splices {
        match joined.last_mut().filter(|last| last.span.input == splice.span.input) {
            Some(last) if last.span.end > splice.span.start => return None,
            Some(last) if last.span.end == splice.span.start => {
                last.span.end = splice.span.end;
                last.merges &= splice.merges;
                last.text += &splice.text;
            }
            _ => joined.push(splice),
        }
    }
    Some(joined)
}

/// The text on both sides that an edit takes in. One that does not merge must not look like an insertion.
fn anchors<'t>(splice: &Splice, old: &str, before: &'t str, after: &'t str) -> (&'t str, &'t str) {
    if splice.merges && !after.is_empty() {
        let blank = after.len() - after.trim_start().len();
        let line = after.trim_start().split(['\r', '\n']).next().unwrap_or_default();
        return ("", head(after, blank + line.len().min(LONGEST_ANCHOR)));
    }
    let shows_change = |&(left, right): &(&str, &str)| {
        let (was, is) = ([left, old, right].concat(), [left, &splice.text, right].concat());
        let from_start = is.bytes().chain(after.bytes().skip(right.len()));
        !is.ends_with(&was) && !from_start.take(was.len()).eq(was.bytes())
    };
    let shortest = usize::from(splice.text.is_empty());
    let mut candidates = (shortest..LONGEST_ANCHOR).map(|length| (tail(before, length), head(after, length)));
    match candidates.find(shows_change) {
        Some(found) => found,
        // At the end of a text nothing follows that could differ, so there the last line is the anchor.
        None if after.is_empty() => (tail(before, before.len() - before.rfind('\n').unwrap_or_default()), ""),
        None if after.trim().is_empty() => ("", after),
        None => (tail(before, 1), head(after, 1)),
    }
}

/// The first `length` bytes, and the rest of a character that they end in.
pub fn head(text: &str, length: usize) -> &str {
    (length..text.len()).find_map(|end| text.get(..end)).unwrap_or(text)
}

fn tail(text: &str, length: usize) -> &str {
    (0..=text.len().saturating_sub(length)).rev().find_map(|start| text.get(start..)).unwrap_or(text)
}
