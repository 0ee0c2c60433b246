//! The loops that are written for speed, against the plain way to the same answer.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use rolefit_syntax::text::{has_either, is_same_name, plain_length};

use crate::support::{check, for_all};

/// Long plain runs, with the characters at each edge of a range among them.
fn text() -> impl Strategy<Value = String> {
    let odd =
        ["\"", "\\", "*", "?", " ", "!", "#", "[", "{", "@", "`", "\0", "\x1f", "\x7f", "\n", "\r", "\t", "é", "😀"];
    vec(prop_oneof![select(odd.to_vec()), select(vec!["a", "A", "z", "Z", "abcdefg"])], 0..12)
        .prop_map(|parts| parts.concat())
}

#[test]
fn scans_agree_with_the_standard_library() {
    for_all(2000, text(), |text| {
        let plain = text.bytes().take_while(|byte| (b' '..0x80).contains(byte) && !b"\"\\".contains(byte)).count();
        prop_assert_eq!(plain_length(text.as_bytes(), *b"\"\\"), plain);
        prop_assert_eq!(has_either(&text, *b"*?"), text.contains(['*', '?']));
        Ok(())
    });
}

#[test]
fn names_are_the_same_but_for_the_case_of_ascii_letters() {
    for (one, other) in (0..128_u8).flat_map(|one| (0..128_u8).map(move |other| (one, other))) {
        let (one, other) = (format!("é{}x", char::from(one)), format!("é{}X", char::from(other)));
        assert_eq!(is_same_name(&one, &other), one.eq_ignore_ascii_case(&other), "{one:?} and {other:?}");
    }
    assert!(!is_same_name("é", "É") && !is_same_name("ab", "abc"));
}

#[test]
fn a_place_is_counted_in_lines_and_utf16_units() {
    for_all(60, vec(text(), 0..60), |comments| {
        let lines: String = comments.iter().map(|text| format!("# {}\n", text.replace(char::is_control, ""))).collect();
        let sid = comments.concat().replace(|it: char| it.is_control() || it == '\'', "");
        let before = format!("Statement: {{ Sid: '{sid}', Action: 's3:*', Resource: '*', Effect: ");
        let report = check("", &[("policy.yaml", &format!("{lines}{before}Allw }}"))]);
        let place = &report.findings.iter().find(|finding| finding.message.contains("`Effect`")).unwrap().locations[0];
        prop_assert_eq!(
            (place.line as usize, place.column as usize),
            (comments.len() + 1, before.encode_utf16().count() + 1)
        );
        Ok(())
    });
}
