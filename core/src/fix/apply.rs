//! Applies fixes, each whole or not at all.

use rolefit_types::{Edit, Finding, Fix, Input};

/// An edit in bytes. An insertion has lost its anchor, so that several can share it.
#[derive(PartialEq)]
struct Cut<'e> {
    input: usize,
    start: usize,
    end: usize,
    text: &'e str,
}

impl Cut<'_> {
    fn clashes_with(&self, other: &Self) -> bool {
        self != other && self.input == other.input && self.start < other.end && other.start < self.end
    }
}

/// A fix is skipped where its `old` text no longer matches, or where an earlier one changes the same text.
pub fn apply_fixes(inputs: &[Input], findings: &[Finding]) -> Vec<Input> {
    apply_each(inputs, findings.iter().filter_map(|finding| finding.fix.as_ref())).0
}

/// Also gives whether each fix was applied.
pub fn apply_each<'f>(inputs: &[Input], fixes: impl Iterator<Item = &'f Fix>) -> (Vec<Input>, Vec<bool>) {
    let all: Vec<_> = fixes.collect();
    let fixes = || all.iter().copied();
    let (mut chosen, mut applied) = (Vec::<Cut<'_>>::new(), vec![false; all.len()]);
    for (fix, is_applied) in fixes().zip(&mut applied) {
        let cut = |edit| {
            let edit: &Edit = edit;
            let sharing = fixes().flat_map(|fix| &fix.edits).filter(|other| other.input == edit.input);
            let room = sharing.map(|other| other.text.len().saturating_sub(other.old.len())).sum();
            let mut named = inputs.iter().enumerate().filter(|(_, input)| input.name == edit.input);
            named.find_map(|(index, input)| locate(edit, index, &input.text, room))
        };
        let Some(cuts) = fix.edits.iter().map(cut).collect::<Option<Vec<_>>>() else { continue };
        if cuts.iter().any(|cut| chosen.iter().chain(&cuts).any(|other| cut.clashes_with(other))) {
            continue;
        }
        *is_applied = true;
        for cut in cuts {
            if !chosen.contains(&cut) {
                chosen.insert(chosen.partition_point(|known| (known.start, known.end) <= (cut.start, cut.end)), cut);
            }
        }
    }
    let apply = |(index, input): (usize, &Input)| {
        let (mut text, mut copied) = (String::with_capacity(input.text.len()), 0);
        for cut in chosen.iter().filter(|cut| cut.input == index) {
            text.extend([input.text.get(copied..cut.start).unwrap_or_default(), cut.text]);
            copied = cut.end;
        }
        text.push_str(input.text.get(copied..).unwrap_or_default());
        Input { name: input.name.clone(), text, ..*input }
    };
    (inputs.iter().enumerate().map(apply).collect(), applied)
}

/// `room` is the length of all that is inserted in the text. At the end of a text the anchor outlives an
/// insertion, so that much is searched for what was inserted before.
fn locate<'e>(edit: &'e Edit, input: usize, text: &str, room: usize) -> Option<Cut<'e>> {
    let start = byte_offset(text, edit.start)?;
    let end = start + edit.old.len();
    if text.get(start..end)? != edit.old || edit.start as usize + edit.old.encode_utf16().count() != edit.end as usize {
        return None;
    }
    let (at, inserted) = match (edit.text.strip_suffix(&edit.old), edit.text.strip_prefix(&edit.old)) {
        (Some(inserted), _) => (start, inserted),
        (_, Some(inserted)) => (end, inserted),
        _ => return Some(Cut { input, start, end, text: &edit.text }),
    };
    let following = (at + room..=at + room + 3).find_map(|end| text.get(at..end)).or(text.get(at..))?;
    let is_anchor_spent = at == start && !edit.old.trim().is_empty() && !text.get(at..)?.starts_with(&edit.text);
    (is_anchor_spent || !following.contains(inserted)).then_some(Cut { input, start: at, end: at, text: inserted })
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
