//! Applies fixes, each whole or not at all.

use std::collections::HashMap;

use rolefit_types::{Edit, Finding, Fix, Input};

use super::anchor::head;

/// An edit in bytes. An insertion has lost its anchor, so that several can share it.
#[derive(PartialEq)]
struct ByteEdit<'e> {
    input: usize,
    start: usize,
    end: usize,
    text: &'e str,
}

impl ByteEdit<'_> {
    fn clashes_with(&self, other: &Self) -> bool {
        self != other && self.input == other.input && self.start < other.end && other.start < self.end
    }
}

/// A fix is skipped where its `old` text no longer matches, or where an earlier one changes the same text.
pub fn apply_fixes(inputs: &[Input], findings: &[Finding]) -> Vec<Input> {
    let fixes: Vec<_> = findings.iter().filter_map(|finding| finding.fix.as_ref()).collect();
    apply_each(inputs, &fixes).0
}

/// As [`apply_fixes`], and also gives whether each fix was applied.
pub fn apply_each<'f>(inputs: &[Input], fixes: &[&'f Fix]) -> (Vec<Input>, Vec<bool>) {
    let mut growth: HashMap<&str, usize> = HashMap::new();
    for edit in fixes.iter().flat_map(|fix| &fix.edits) {
        *growth.entry(&edit.input).or_default() += edit.text.len().saturating_sub(edit.old.len());
    }
    let in_bytes = |edit: &'f Edit| {
        let growth = *growth.get(edit.input.as_str())?;
        let mut named = inputs.iter().enumerate().filter(|(_, input)| input.name == edit.input);
        named.find_map(|(index, input)| locate(edit, index, &input.text, growth))
    };

    let mut accepted: Vec<ByteEdit<'f>> = Vec::new();
    let mut applied = Vec::new();
    for fix in fixes {
        let edits = fix.edits.iter().map(in_bytes).collect::<Option<Vec<_>>>().filter(|edits| {
            !edits.iter().any(|edit| accepted.iter().chain(edits).any(|other| edit.clashes_with(other)))
        });
        applied.push(edits.is_some());
        for edit in edits.into_iter().flatten() {
            if !accepted.contains(&edit) {
                accepted.push(edit);
            }
        }
    }
    accepted.sort_by_key(|edit| (edit.start, edit.end));

    let edited = inputs.iter().enumerate().map(|(index, input)| {
        let text = spliced(&input.text, accepted.iter().filter(|edit| edit.input == index));
        Input { name: input.name.clone(), text, ..*input }
    });
    (edited.collect(), applied)
}

fn spliced<'e>(old: &str, edits: impl Iterator<Item = &'e ByteEdit<'e>>) -> String {
    let mut text = String::with_capacity(old.len());
    let mut copied = 0;
    for edit in edits {
        text += old.get(copied..edit.start).unwrap_or_default();
        text += edit.text;
        copied = edit.end;
    }
    text + old.get(copied..).unwrap_or_default()
}

/// Nothing where the text has changed, or already has the insertion. `growth` is the length of all that the fixes
/// insert in it. At the end of a text the anchor outlives an insertion, so that much is searched for an earlier one.
fn locate<'e>(edit: &'e Edit, input: usize, text: &str, growth: usize) -> Option<ByteEdit<'e>> {
    let start = byte_offset(text, edit.start)?;
    let end = start + edit.old.len();
    if text.get(start..end)? != edit.old || edit.start as usize + edit.old.encode_utf16().count() != edit.end as usize {
        return None;
    }
    let (at, inserted) = match (edit.text.strip_suffix(&edit.old), edit.text.strip_prefix(&edit.old)) {
        (Some(inserted), _) => (start, inserted),
        (_, Some(inserted)) => (end, inserted),
        _ => return Some(ByteEdit { input, start, end, text: &edit.text }),
    };
    let following = text.get(at..)?;
    let would_have_moved_anchor = at == start && !edit.old.trim().is_empty() && !following.starts_with(&edit.text);
    let is_new = would_have_moved_anchor || !head(following, growth).contains(inserted);
    is_new.then_some(ByteEdit { input, start: at, end: at, text: inserted })
}

fn byte_offset(text: &str, utf16: u32) -> Option<usize> {
    let mut left = utf16 as usize;
    for (at, character) in text.char_indices() {
        if left == 0 {
            return Some(at);
        }
        left = left.checked_sub(character.len_utf16())?;
    }
    (left == 0).then_some(text.len())
}
