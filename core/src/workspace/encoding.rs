//! Bytes to text, and a changed text back to bytes that differ only where the text does.

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16 { is_big_endian: bool },
}

/// The encoding that a byte order mark states, the mark, and what follows it.
fn marked(bytes: &[u8]) -> (Encoding, &[u8], &[u8]) {
    let (encoding, length) = match bytes {
        [0xFF, 0xFE, ..] => (Encoding::Utf16 { is_big_endian: false }, 2),
        [0xFE, 0xFF, ..] => (Encoding::Utf16 { is_big_endian: true }, 2),
        [0xEF, 0xBB, 0xBF, ..] => (Encoding::Utf8, 3),
        _ => (Encoding::Utf8, 0),
    };
    let (mark, body) = bytes.split_at(length);
    (encoding, mark, body)
}

/// UTF-8, or UTF-16 by its byte order mark. A byte that is neither, as in Latin-1, becomes U+FFFD. No format that
/// rolefit reads has a NUL, so those of UTF-16 without a mark are dropped.
pub fn decode(bytes: &[u8]) -> String {
    let text = match marked(bytes) {
        (Encoding::Utf8, _, body) => {
            str::from_utf8(body).map_or_else(|_| String::from_utf8_lossy(body).into(), Into::into)
        }
        (Encoding::Utf16 { is_big_endian }, _, body) => {
            let (units, stray) = body.as_chunks();
            let unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
            let text = String::from_utf16_lossy(&units.iter().copied().map(unit).collect::<Vec<_>>());
            if stray.is_empty() { text } else { text + "\u{FFFD}" }
        }
    };
    if text.contains('\0') { text.replace('\0', "") } else { text }
}

/// `text` in the encoding of `original`. Nothing where the original's own text would not encode back to its bytes.
pub fn encode_like(original: &[u8], text: &str) -> Option<Vec<u8>> {
    let (encoding, mark, body) = marked(original);
    let encode = |text: &str| {
        let bytes = match encoding {
            Encoding::Utf8 => with_undecoded_bytes(body, text)?,
            Encoding::Utf16 { is_big_endian } => {
                text.encode_utf16().flat_map(if is_big_endian { u16::to_be_bytes } else { u16::to_le_bytes }).collect()
            }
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
