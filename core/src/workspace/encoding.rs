//! Bytes to text, and a changed text back to bytes that differ only where the text does.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// UTF-8, or UTF-16 by its byte order mark. A byte that is neither, as in Latin-1, becomes U+FFFD. No format that
/// rolefit reads has a NUL, so those of UTF-16 without a mark are dropped.
pub fn decode(bytes: &[u8]) -> String {
    let text = UTF_8.decode(bytes).0;
    if text.contains('\0') { text.replace('\0', "") } else { text.into_owned() }
}

/// `text` in the encoding of `original`. Nothing where the original's own text would not encode back to its bytes.
pub fn encode_like(original: &[u8], text: &str) -> Option<Vec<u8>> {
    let (encoding, mark) = encoding_rs::Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let (mark, body) = original.split_at_checked(mark)?;
    let encode = |text: &str| {
        let bytes = match encoding {
            _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => with_undecoded_bytes(body, text)?,
        };
        Some([mark, &bytes].concat())
    };
    if encode(&decode(original))? == original { encode(text) } else { None }
}

/// Gives each U+FFFD the bytes that it stood for. No character outside ASCII may come or go, since the file's
/// encoding for it is not known.
fn with_undecoded_bytes(original: &[u8], text: &str) -> Option<Vec<u8>> {
    if str::from_utf8(original).is_ok() {
        return Some(text.into());
    }
    let mut originals = original.utf8_chunks().flat_map(|chunk| {
        let decoded = chunk.valid().matches(|character: char| !character.is_ascii()).map(str::as_bytes);
        decoded.chain([chunk.invalid()]).filter(|bytes| !bytes.is_empty())
    });
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match u8::try_from(character).ok().filter(u8::is_ascii) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(originals.next().filter(|old| String::from_utf8_lossy(old).starts_with(character))?),
        }
    }
    originals.next().is_none().then_some(bytes)
}
