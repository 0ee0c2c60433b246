use proptest::prelude::*;
use rolefit_core::workspace::{decode, encode_like};

use crate::support::for_all;

fn wide(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(unit).collect()
}

#[test]
fn a_change_is_written_in_the_files_own_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| wide(text, u16::to_le_bytes),
        |text| wide(text, u16::to_be_bytes),
        |text| text.chars().map(|character| character as u8).collect(),
    ];
    for encode in encodings {
        let original = encode("# café\na: 1\n");
        assert_eq!(encode_like(&original, &decode(&original).replace('1', "22")), Some(encode("# café\na: 22\n")));
    }
}

#[test]
fn utf_16_with_a_stray_byte_is_read_and_never_written() {
    let original = [wide("a: 1", u16::to_le_bytes), vec![b'\n']].concat();
    assert!(decode(&original).starts_with("a: 1"));
    assert_eq!(encode_like(&original, "a: 2"), None);
}

#[test]
fn any_bytes_encode_back_as_they_were_or_not_at_all() {
    let mark = prop::sample::select(vec![&b""[..], b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"]);
    for_all(500, (mark, prop::collection::vec(any::<u8>(), 0..12)), |(mark, body)| {
        let original = [mark, &body].concat();
        prop_assert!(encode_like(&original, &decode(&original)).is_none_or(|bytes| bytes == original));
        Ok(())
    });
}
