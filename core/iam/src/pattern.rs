//! Wildcard matching on texts that may hold symbols. Time is at most the product of the two lengths.

use rolefit_syntax::text::is_same_name;
use rolefit_syntax::text::symbol::{self, Run};

use super::Truth;

/// Past this product of lengths, a match that depends on symbols is left unknown.
const MAX_STEPS: usize = 250_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mode {
    pub has_wildcards: bool,
    pub ignores_case: bool,
}

impl Mode {
    pub const EXACT: Self = Self { has_wildcards: false, ignores_case: false };
    pub const NAME: Self = Self { has_wildcards: false, ignores_case: true };
    pub const LIKE: Self = Self { has_wildcards: true, ignores_case: false };
    pub const NAME_LIKE: Self = Self { has_wildcards: true, ignores_case: true };

    #[inline(always)]
    fn is_same(self, left: u8, right: u8) -> bool {
        left == right || (self.ignores_case && left ^ right == 0x20 && left.is_ascii_alphabetic())
    }

    #[inline(always)]
    fn is_wildcard(self, byte: u8) -> bool {
        self.has_wildcards && matches!(byte, b'*' | b'?')
    }

    /// How many bytes are the same at the start and at the end, up to a wildcard.
    pub(super) fn shared_ends(self, pattern: &[u8], text: &[u8]) -> (usize, usize) {
        let is_shared = |(wanted, byte): &(&u8, &u8)| self.is_same(**wanted, **byte) && !self.is_wildcard(**wanted);
        let start = pattern.iter().zip(text).take_while(is_shared).count();
        (start, pattern.iter().rev().zip(text.iter().rev()).take_while(is_shared).count())
    }
}

/// Whether two texts are the same.
pub fn equals(left: &str, right: &str) -> Truth {
    compare(left, right, Mode::EXACT)
}

/// Whether a pattern with `*` and `?` matches a text, with case.
pub fn like(pattern: &str, text: &str) -> Truth {
    compare(pattern, text, Mode::LIKE)
}

/// Whether an entry of `Action` surely matches an action.
pub fn names_action(entry: &str, action: &str) -> bool {
    always_matches(entry, action, Mode::NAME_LIKE)
}

pub(super) fn compare(pattern: &str, text: &str, mode: Mode) -> Truth {
    if always_matches(pattern, text, mode) {
        return Truth::True;
    }
    let depends_on_symbols = !differ_at_an_end(pattern, text, mode)
        && (symbol::occurs_in(pattern) || symbol::occurs_in(text))
        && may_match(pattern, text, mode);
    if depends_on_symbols { Truth::Unknown } else { Truth::False }
}

/// A plain match, in which a symbol is matched by itself or by a `*`.
pub(super) fn always_matches(pattern: &str, text: &str, mode: Mode) -> bool {
    if !mode.has_wildcards {
        return if mode.ignores_case { is_same_name(pattern, text) } else { pattern == text };
    }
    let (pattern, bytes) = (pattern.as_bytes(), text.as_bytes());
    if matches!((pattern, bytes), ([.., wanted], [.., last]) if !mode.is_wildcard(*wanted) && !mode.is_same(*wanted, *last))
    {
        return false;
    }
    let (mut in_pattern, mut in_text) = (0, 0);
    // Only the last `*` is ever tried again, which is what keeps the time from growing exponentially.
    let mut retry = None;
    while let Some(&byte) = bytes.get(in_text) {
        let taken = match pattern.get(in_pattern) {
            Some(b'*') if in_pattern + 1 == pattern.len() => return true,
            Some(b'*') => {
                retry = Some((in_pattern + 1, in_text));
                Some(0)
            }
            Some(b'?') => {
                let next = text.get(in_text..).and_then(|rest| rest.chars().next());
                next.filter(|next| !symbol::is_reserved(*next)).map(char::len_utf8)
            }
            Some(&wanted) if mode.is_same(wanted, byte) => Some(1),
            _ => None,
        };
        (in_pattern, in_text) = match (taken, &mut retry) {
            (Some(taken), _) => (in_pattern + 1, in_text + taken),
            (None, Some(retry)) => {
                retry.1 += 1;
                *retry
            }
            (None, None) => return false,
        };
    }
    pattern.iter().skip(in_pattern).all(|byte| *byte == b'*')
}

/// Settles most mismatches with no allocation: the first or the last difference is between two plain characters.
fn differ_at_an_end(pattern: &str, text: &str, mode: Mode) -> bool {
    let (pattern, text) = (pattern.as_bytes(), text.as_bytes());
    let (start, end) = mode.shared_ends(pattern, text);
    let is_plain = |(wanted, byte): (&u8, &u8)| !mode.is_wildcard(*wanted) && (wanted | byte).is_ascii();
    pattern.get(start).zip(text.get(start)).is_some_and(is_plain)
        || pattern.iter().nth_back(end).zip(text.iter().nth_back(end)).is_some_and(is_plain)
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Plain(char),
    AnyOne,
    AnyRun,
    Symbol(&'a str),
}

fn tokens(text: &str, mode: Mode) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    for run in symbol::runs(text) {
        match run {
            Run::Symbol(symbol) => tokens.push(Token::Symbol(symbol)),
            Run::Literal(literal) => tokens.extend(literal.chars().map(|character| match character {
                '*' if mode.has_wildcards => Token::AnyRun,
                '?' if mode.has_wildcards => Token::AnyOne,
                _ if mode.ignores_case => Token::Plain(character.to_ascii_lowercase()),
                _ => Token::Plain(character),
            })),
        }
    }
    tokens
}

/// False only where no values of the symbols give a match.
fn may_match(pattern: &str, text: &str, mode: Mode) -> bool {
    let (pattern, text) = (tokens(pattern, mode), tokens(text, Mode { has_wildcards: false, ..mode }));
    // A symbol at the very start may be a whole ARN, colons and all.
    let wide = [pattern.first().copied(), text.first().copied()];
    let (mut pattern, mut text) = (pattern.as_slice(), text.as_slice());
    while let ([left, pattern_rest @ ..], [right, text_rest @ ..]) = (pattern, text)
        && left == right
    {
        (pattern, text) = (pattern_rest, text_rest);
    }
    while let ([pattern_rest @ .., left], [text_rest @ .., right]) = (pattern, text)
        && left == right
    {
        (pattern, text) = (pattern_rest, text_rest);
    }
    pattern.len().saturating_mul(text.len()) > MAX_STEPS
        || (can_supply(pattern, text)
            && can_supply(text, pattern)
            && overlap(&steps(pattern, wide), &steps(text, wide)))
}

/// Whether `supply` can account for all that `demand` needs, in any order. It tells `a-N` from `N-b`.
fn can_supply(supply: &[Token<'_>], demand: &[Token<'_>]) -> bool {
    let mut spare = supply.to_vec();
    let mut lacks = false;
    for token in demand {
        match spare.iter().position(|spare| spare == token) {
            Some(index) => drop(spare.swap_remove(index)),
            None => lacks |= matches!(token, Token::Plain(_)),
        }
    }
    !lacks || spare.iter().any(|token| !matches!(token, Token::Plain(_)))
}

#[derive(Clone, Copy)]
enum Class {
    Only(char),
    NoColon,
    Any,
}

/// A class of characters, and whether it stands for any number of them.
type Step = (Class, bool);

fn steps(tokens: &[Token<'_>], wide: [Option<Token<'_>>; 2]) -> Vec<Step> {
    let mut steps = Vec::new();
    for &token in tokens {
        match token {
            Token::Plain(character) => steps.push((Class::Only(character), false)),
            Token::AnyOne | Token::AnyRun => steps.push((Class::Any, token == Token::AnyRun)),
            Token::Symbol(_) => {
                let class = if wide.contains(&Some(token)) { Class::Any } else { Class::NoColon };
                steps.extend([(class, false), (class, true)]);
            }
        }
    }
    steps
}

/// Whether some text fits both. `reached[n]` says that the steps of `left` so far can pair with `n` steps of `right`.
fn overlap(left: &[Step], right: &[Step]) -> bool {
    let mark = |row: &mut [bool], index: usize, holds: bool| {
        if let Some(cell) = row.get_mut(index) {
            *cell |= holds;
        }
    };
    let mut reached = vec![false; right.len() + 1];
    mark(&mut reached, 0, true);
    for ours in left.iter().map(Some).chain([None]) {
        let mut next = vec![false; right.len() + 1];
        for index in 0..=right.len() {
            if reached.get(index) != Some(&true) {
                continue;
            }
            mark(&mut next, index, matches!(ours, None | Some((_, true))));
            let Some(&(theirs, they_repeat)) = right.get(index) else { continue };
            mark(&mut reached, index + 1, they_repeat);
            if let Some(&(_, we_repeat)) = ours.filter(|(ours, _)| share_a_character(*ours, theirs)) {
                mark(if we_repeat { &mut reached } else { &mut next }, index + usize::from(!they_repeat), true);
            }
        }
        reached = next;
    }
    reached.last() == Some(&true)
}

fn share_a_character(left: Class, right: Class) -> bool {
    match (left, right) {
        (Class::Only(left), Class::Only(right)) => left == right,
        (Class::Only(':'), Class::NoColon) | (Class::NoColon, Class::Only(':')) => false,
        _ => true,
    }
}
