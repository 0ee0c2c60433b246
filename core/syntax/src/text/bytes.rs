//! Scans of bytes for hot paths. In a module that is built for size, the standard library's are several times slower.

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = 0x80 * EACH_BYTE;

/// As `split_once`, at an ASCII byte.
pub fn cut(text: &str, at: u8) -> Option<(&str, &str)> {
    let index = memchr::memchr(at, text.as_bytes())?;
    Some((text.get(..index)?, text.get(index + 1..)?))
}

/// As `==`, eight bytes at a time. WebAssembly's `memcmp` takes them one by one.
pub(super) fn is_same(one: &str, other: &str) -> bool {
    let ((ours, our_rest), (theirs, their_rest)) = (one.as_bytes().as_chunks::<8>(), other.as_bytes().as_chunks::<8>());
    one.len() == other.len()
        && our_rest.iter().eq(their_rest)
        && ours.iter().zip(theirs).all(|(ours, theirs)| u64::from_ne_bytes(*ours) == u64::from_ne_bytes(*theirs))
}

/// As `eq_ignore_ascii_case`. It starts at the end, since actions and condition keys share their beginnings.
#[inline(always)]
pub fn is_same_name(one: &str, other: &str) -> bool {
    let mut pairs = one.bytes().rev().zip(other.bytes().rev());
    one.len() == other.len() && (is_same(one, other) || pairs.all(|(ours, theirs)| ours.eq_ignore_ascii_case(&theirs)))
}

/// As `rsplit_once`, at an ASCII byte.
pub fn cut_last(text: &str, at: u8) -> Option<(&str, &str)> {
    let index = memchr::memrchr(at, text.as_bytes())?;
    Some((text.get(..index)?, text.get(index + 1..)?))
}

/// How many bytes at the start are ASCII, from the space up, and neither of `stops`. It tests eight at a time.
pub fn plain_length(bytes: &[u8], stops: [u8; 2]) -> usize {
    let (first, second) = (u64::from(stops[0]) * EACH_BYTE, u64::from(stops[1]) * EACH_BYTE);
    let (words, rest) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        // A byte that is too small borrows, which sets its high bit. That can only spoil the bytes after it.
        let stopped = (word ^ first).wrapping_sub(EACH_BYTE) | (word ^ second).wrapping_sub(EACH_BYTE);
        let marks = (word | word.wrapping_sub(0x20 * EACH_BYTE) | stopped) & HIGH_BITS;
        if marks != 0 {
            return 8 * index + marks.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + rest.iter().take_while(|byte| matches!(byte, b' '..0x80) && !stops.contains(byte)).count()
}

/// As `contains`, for either of two ASCII characters.
pub fn has_either(text: &str, wanted: [u8; 2]) -> bool {
    memchr::memchr2(wanted[0], wanted[1], text.as_bytes()).is_some()
}

/// As `match_indices`, for either of two ASCII characters.
pub fn positions_of(text: &str, wanted: [u8; 2]) -> Vec<usize> {
    memchr::memchr2_iter(wanted[0], wanted[1], text.as_bytes()).collect()
}

/// As `match_indices`, for a long text in which the word is rare.
pub fn find_all(text: &str, word: &str) -> Vec<usize> {
    memchr::memmem::find_iter(text.as_bytes(), word).collect()
}

/// As `split_inclusive` at line feeds and carriage returns.
pub fn lines_forwards(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let line;
        (line, text) = text.split_at(first_line_end(text));
        Some(line).filter(|line| !line.is_empty())
    })
}

/// As `lines_forwards`, from the last line to the first.
pub fn lines_backwards(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let line;
        (text, line) = text.split_at(last_line_start(text)?);
        Some(line)
    })
}

fn first_line_end(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).map_or(text.len(), |at| at + 1)
}

fn last_line_start(text: &str) -> Option<usize> {
    let (_, before) = text.as_bytes().split_last()?;
    Some(memchr::memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1))
}

/// Whether a path is names between single slashes, none of which starts with a dot. Such a path is normalised already.
pub fn is_plain_path(path: &str) -> bool {
    let is_plain = |name: &[u8]| !matches!(name, [] | [b'.', ..]) && !name.contains(&b'\\');
    path.as_bytes().split(|byte| *byte == b'/').all(is_plain)
}

/// The spaces and tabs that a line starts with.
pub fn indent_of(line: &str) -> usize {
    line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// As `contains`, on the ASCII letters and digits alone and whatever their case.
pub fn has_letters_of(text: &str, part: &str) -> bool {
    fn letters(bytes: &[u8]) -> impl Iterator<Item = u8> {
        bytes.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase)
    }
    let (text, part) = (text.as_bytes(), part.as_bytes());
    let Some(first) = letters(part).next() else { return true };
    memchr::memchr2_iter(first, first.to_ascii_uppercase(), text).any(|start| {
        let mut rest = letters(text.get(start..).unwrap_or_default());
        letters(part).all(|letter| rest.next() == Some(letter))
    })
}

pub fn has_wildcard(text: &str) -> bool {
    has_either(text, *b"*?")
}

/// How many bytes at the start are ASCII, from the space up.
pub fn printable_length(bytes: &[u8]) -> usize {
    plain_length(bytes, [0, 0])
}
