//! From splices to public edits, whose `old` text no longer matches once they are applied.

use rolefit_types::Edit;

use rolefit_syntax::text::{Sources, Span};

/// The most bytes of an insertion's anchor, where one line is longer.
const ANCHOR: usize = 60;

pub struct Splice {
    pub span: Span,
    pub text: String,
    /// An insertion that stays right whatever another fix inserts at the same place.
    pub merges: bool,
}

/// Nothing where two of the splices overlap.
pub fn edits(splices: Vec<Splice>, sources: &Sources<'_>) -> Option<Vec<Edit>> {
    let mut ordered: Vec<Splice> = Vec::new();
    for splice in splices {
        if !ordered.iter().any(|known| known.span == splice.span && known.text == splice.text) {
            ordered.insert(ordered.partition_point(|known| known.span <= splice.span), splice);
        }
    }
    let mut apart: Vec<Splice> = Vec::new();
    for splice in ordered {
        match apart.last_mut().filter(|last| last.span.input == splice.span.input && last.span.end >= splice.span.start)
        {
            Some(last) if last.span.end > splice.span.start => return None,
            Some(last) => {
                (last.span.end, last.merges) = (splice.span.end, last.merges && splice.merges);
                last.text += &splice.text;
            }
            None => apart.push(splice),
        }
    }
    let mut edits = Vec::new();
    let mut taken = Span::NOWHERE;
    for (index, splice) in apart.iter().enumerate() {
        let input = sources.input(splice.span.input)?;
        let next = apart.get(index + 1).filter(|next| next.span.input == splice.span.input);
        let floor = if taken.input == splice.span.input { taken.end as usize } else { 0 };
        let before = input.text.get(floor..splice.span.start as usize)?;
        let after =
            input.text.get(splice.span.end as usize..next.map_or(input.text.len(), |next| next.span.start as usize))?;
        let (left, right) = context(splice, sources.text(splice.span)?, before, after);
        taken = Span::new(
            splice.span.input,
            splice.span.start as usize - left.len()..splice.span.end as usize + right.len(),
        );
        edits.push(Edit {
            input: input.name.clone(),
            start: sources.utf16_offset(taken.input, taken.start)?,
            end: sources.utf16_offset(taken.input, taken.end)?,
            old: sources.text(taken)?.into(),
            text: [left, &splice.text, right].concat(),
        });
    }
    Some(edits)
}

/// The text on both sides that an edit takes in. One that does not merge must not look like an insertion.
fn context<'t>(splice: &Splice, old: &str, before: &'t str, after: &'t str) -> (&'t str, &'t str) {
    let head = |length: usize| (length..=length + 3).find_map(|end| after.get(..end)).unwrap_or(after);
    let tail = |length: usize| {
        (length..=length + 3).find_map(|length| before.get(before.len().checked_sub(length)?..)).unwrap_or(before)
    };
    if splice.merges && !after.is_empty() {
        let blank = after.len() - after.trim_start().len();
        let line = after.trim_start().split(['\r', '\n']).next().unwrap_or_default();
        return ("", head(blank + line.len().min(ANCHOR)));
    }
    let is_clear = |(left, right): &(&str, &str)| {
        let (was, is) = ([*left, old, right].concat(), [*left, splice.text.as_str(), right].concat());
        !is.ends_with(&was) && !is.bytes().chain(after.bytes().skip(right.len())).take(was.len()).eq(was.bytes())
    };
    let least = usize::from(splice.text.is_empty());
    // At the end of a text nothing follows that could differ, so there the anchor comes before the insertion.
    let at_end =
        || (if after.is_empty() { tail(before.len() - before.rfind('\n').unwrap_or_default()) } else { "" }, after);
    let clear = (least..ANCHOR).map(|length| (tail(length), head(length))).find(is_clear);
    clear.unwrap_or_else(|| if after.trim().is_empty() { at_end() } else { (tail(1), head(1)) })
}
