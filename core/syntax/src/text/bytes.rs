//! Loops for hot paths. In a module that is built for size, the standard library's are several times slower.

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = 0x80 * EACH_BYTE;

/// As `split_once`, at an ASCII byte.
pub fn cut(text: &str, at: u8) -> Option<(&str, &str)> {
    let (bytes, mut index) = (text.as_bytes(), 0);
    while index < bytes.len() && bytes[index] != at {
        index += 1;
    }
    Some((text.get(..index)?, text.get(index + 1..)?))
}

/// As `eq_ignore_ascii_case`. It starts at the end, since actions and condition keys share their beginnings.
#[inline(always)]
pub fn is_same_name(one: &str, other: &str) -> bool {
    fn matches(one: &[u8], other: &[u8]) -> bool {
        let mut left = one.len().min(other.len());
        while left > 0 {
            left -= 1;
            let (ours, theirs) = (one[left], other[left]);
            if ours != theirs && (ours ^ theirs != 0x20 || !ours.is_ascii_alphabetic()) {
                return false;
            }
        }
        true
    }
    one.len() == other.len() && matches(one.as_bytes(), other.as_bytes())
}

/// How many bytes at the start are ASCII, from the space up, and neither of `stops`. It tests eight at a time.
pub fn plain_length(bytes: &[u8], stops: [u8; 2]) -> usize {
    let (first, second) = (u64::from(stops[0]) * EACH_BYTE, u64::from(stops[1]) * EACH_BYTE);
    let (words, mut index) = (bytes.as_chunks::<8>().0, 0);
    while index < words.len() {
        let word = u64::from_le_bytes(words[index]);
        // A byte that is too small borrows, which sets its high bit. That can only spoil the bytes after it.
        let stopped = (word ^ first).wrapping_sub(EACH_BYTE) | (word ^ second).wrapping_sub(EACH_BYTE);
        let marks = (word | word.wrapping_sub(0x20 * EACH_BYTE) | stopped) & HIGH_BITS;
        if marks != 0 {
            return 8 * index + marks.trailing_zeros() as usize / 8;
        }
        index += 1;
    }
    index *= 8;
    while index < bytes.len()
        && matches!(bytes[index], b' '..0x80)
        && bytes[index] != stops[0]
        && bytes[index] != stops[1]
    {
        index += 1;
    }
    index
}

/// As `contains`, for either of two ASCII characters.
pub fn has_either(text: &str, wanted: [u8; 2]) -> bool {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() {
        at += plain_length(&bytes[at..], wanted);
        if at < bytes.len() && (bytes[at] == wanted[0] || bytes[at] == wanted[1]) {
            return true;
        }
        at += 1;
    }
    false
}

pub fn has_wildcard(text: &str) -> bool {
    has_either(text, *b"*?")
}

/// How many bytes at the start are ASCII, from the space up.
pub fn printable_length(bytes: &[u8]) -> usize {
    plain_length(bytes, [0, 0])
}
