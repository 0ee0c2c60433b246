//! `apply_fixes` on edits made by hand.

use rolefit_core::apply_fixes;
use rolefit_core::types::{Edit, Finding, Fix, Input};

/// Each fix is a list of input name, UTF-16 start, old text and new text.
fn apply(texts: [&str; 2], fixes: &[&[(&str, u32, &str, &str)]]) -> Vec<String> {
    let edit = |&(input, start, old, text): &(&str, u32, &str, &str)| {
        let end = start + old.encode_utf16().count() as u32;
        Edit { input: input.into(), start, end, old: old.into(), text: text.into() }
    };
    let finding = |edits: &&[_]| Finding {
        fix: Some(Fix { title: String::new(), allows: Vec::new(), edits: edits.iter().map(edit).collect() }),
        ..Finding::default()
    };
    let findings: Vec<_> = fixes.iter().map(finding).collect();
    let once = apply_fixes(&[Input::new("a", texts[0]), Input::new("b", texts[1])], &findings);
    once.into_iter().map(|input| input.text).collect()
}

#[test]
fn offsets_count_utf16_units() {
    assert_eq!(apply(["😀é old", ""], &[&[("a", 4, "old", "new")]]), ["😀é new", ""]);
    assert_eq!(apply(["😀é old", ""], &[&[("a", 1, "é", "e")], &[("a", 99, "", "x")]]), ["😀é old", ""]);
}

#[test]
fn a_fix_over_two_files_applies_whole_or_not_at_all() {
    let fix: &[_] = &[("a", 0, "one", "1"), ("b", 0, "two", "2")];
    assert_eq!(apply(["one", "two"], &[fix]), ["1", "2"]);
    assert_eq!(apply(["one", "ten"], &[fix]), ["one", "ten"]);
}

#[test]
fn of_two_fixes_that_overlap_the_first_is_applied() {
    assert_eq!(
        apply(["abcd", "x"], &[&[("a", 0, "abc", "1")], &[("b", 0, "x", "y"), ("a", 2, "cd", "2")]]),
        ["1d", "x"]
    );
}

#[test]
fn insertions_that_share_an_anchor_merge_and_do_not_repeat() {
    let before: [&[_]; 3] = [&[("a", 2, "]", ",2]")], &[("a", 2, "]", ",3]")], &[("a", 2, "]", ",2]")]];
    assert_eq!(apply(["[1]", ""], &before), ["[1,2,3]", ""]);
    assert_eq!(apply(["[1,2,3]", ""], &before), ["[1,2,3]", ""]);
    let after: [&[_]; 2] = [&[("a", 0, "- 1", "- 1\n- 2")], &[("a", 0, "- 1", "- 1\n- 3")]];
    assert_eq!(apply(["- 1", ""], &after), ["- 1\n- 2\n- 3", ""]);
    assert_eq!(apply(["- 1\n- 2\n- 3", ""], &after), ["- 1\n- 2\n- 3", ""]);
}
