//! Strings that may hold symbols, and that remember where each piece was written.

mod builder;
mod bytes;
mod case;
mod sources;
mod span;
pub mod symbol;

use std::fmt;
use std::ops::{Deref, Range};
use std::rc::Rc;

use arcstr::Substr;
pub use builder::TextBuilder;
use bytes::is_same;
pub use bytes::{
    cut, cut_last, find_all, has_either, has_letters_of, has_wildcard, indent_of, is_plain_path, is_same_name,
    lines_backwards, lines_forwards, plain_length, positions_of, printable_length,
};
pub use case::{shell_word, snake_case};
pub use sources::Sources;
pub use span::{InputId, Label, Span};

/// A run of literals and [symbols](symbol). It dereferences to a `str` in which symbols are encoded, and compares by
/// that alone. It is one pointer wide, because moving and dropping texts is much of the module's code.
#[derive(Clone, Default)]
pub struct Text(Rc<Shared>);

#[derive(Default)]
struct Shared {
    /// A part of a text shares its characters, so that a parser copies nothing.
    chars: Substr,
    origin: Origin,
}

#[derive(Clone, Default)]
enum Origin {
    #[default]
    Nowhere,
    /// The usual case, which needs no allocation.
    Whole(Span, Spelling),
    Pieces(Rc<[Piece]>),
}

/// How a piece of text relates to the source range that it came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// Byte for byte.
    Verbatim,
    /// An escape, a folded line break, or a placeholder that became a symbol.
    Escaped,
    /// The result of the expression written there, such as `${var.region}`.
    Expression,
}

/// A part of a [`Text`] and the source range that it stands for. Parts that were written nowhere have no piece.
#[derive(Debug, Clone, Copy)]
pub struct Piece {
    pub start: u32,
    pub end: u32,
    pub source: Span,
    pub spelling: Spelling,
}

impl Piece {
    /// The part of this piece within `range`. Only a verbatim piece can narrow its source.
    fn clip(self, range: &Range<u32>) -> Self {
        let (start, end) = (self.start.max(range.start), self.end.min(range.end));
        let source = match self.spelling {
            Spelling::Verbatim => Span {
                start: self.source.start + (start - self.start),
                end: self.source.start + (end - self.start),
                ..self.source
            },
            _ => self.source,
        };
        Self { start, end, source, ..self }
    }
}

impl Text {
    fn new(chars: Substr, origin: Origin) -> Self {
        Self(Rc::new(Shared { chars, origin }))
    }

    /// Text that stands, in the given way, for all of `source`.
    pub fn at(chars: &str, source: Span, spelling: Spelling) -> Self {
        Self::new(chars.into(), Origin::Whole(source, spelling))
    }

    /// One unknown text that equals every other symbol of the same name.
    pub fn symbol(name: &str) -> Self {
        symbol::named(name).into()
    }

    pub fn as_str(&self) -> &str {
        &self.0.chars
    }

    pub fn has_symbol(&self) -> bool {
        symbol::occurs_in(self)
    }

    /// Whether it is one symbol and nothing else.
    pub fn is_symbol(&self) -> bool {
        symbol::is_one(self)
    }

    /// The text, if it holds no symbol.
    pub fn literal(&self) -> Option<&str> {
        (!self.has_symbol()).then_some(self.as_str())
    }

    /// The pieces that overlap `range`, clipped to it. An empty range gives the piece that it touches.
    pub fn pieces_in(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = Piece> + '_ {
        let range = range.start.min(self.len()) as u32..range.end.max(range.start).min(self.len()) as u32;
        let (whole, many): (_, &[Piece]) = match &self.0.origin {
            Origin::Nowhere => (None, &[]),
            &Origin::Whole(source, spelling) => {
                (Some(Piece { start: 0, end: self.len() as u32, source, spelling }), &[])
            }
            Origin::Pieces(pieces) if range.is_empty() => {
                let after = pieces.partition_point(|piece| piece.start <= range.start);
                (pieces.iter().take(after).next_back().copied().filter(|piece| piece.end >= range.start), &[])
            }
            Origin::Pieces(pieces) => {
                let first = pieces.partition_point(|piece| piece.end <= range.start);
                let last = pieces.partition_point(|piece| piece.start < range.end);
                (None, pieces.get(first..last).unwrap_or_default())
            }
        };
        whole.into_iter().chain(many.iter().copied()).map(move |piece| piece.clip(&range))
    }

    pub fn pieces(&self) -> impl DoubleEndedIterator<Item = Piece> + '_ {
        self.pieces_in(0..self.len())
    }

    /// Where `range` of this text was written.
    pub fn span_of(&self, range: Range<usize>) -> Option<Span> {
        if let Some(span) = self.verbatim_span(&range) {
            return Some(span);
        }
        let mut pieces = self.pieces_in(range);
        let first = pieces.next()?.source;
        Some(pieces.next_back().map_or(first, |last| first.through(last.source)))
    }

    /// The short way to where a range was written, which serves nearly all that is parsed.
    fn verbatim_span(&self, range: &Range<usize>) -> Option<Span> {
        let Origin::Whole(Span { input, start, .. }, Spelling::Verbatim) = self.0.origin else { return None };
        let is_inside = range.start <= range.end && range.end <= self.0.chars.len();
        is_inside.then(|| Span { input, start: start + range.start as u32, end: start + range.end as u32 })
    }

    /// Where the text was written, without its quotes.
    pub fn span(&self) -> Option<Span> {
        self.span_of(0..self.len())
    }

    /// A part that keeps its places. A range that is out of bounds gives an empty text.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let Some(chars) = self.get(range.clone()) else { return Self::default() };
        let origin = match (self.verbatim_span(&range), &self.0.origin) {
            (Some(span), _) => Origin::Whole(span, Spelling::Verbatim),
            (None, Origin::Nowhere) => Origin::Nowhere,
            _ => {
                let mut pieces = self.pieces_in(range.clone());
                match (pieces.next(), pieces.next()) {
                    (Some(only), None) if (only.end - only.start) as usize == chars.len() => {
                        Origin::Whole(only.source, only.spelling)
                    }
                    _ => return TextBuilder::default().push_slice(self, range).finish(),
                }
            }
        };
        Self::new(self.0.chars.substr(range), origin)
    }

    /// Narrows the text with a `str` method, keeping its places: `text.narrow(str::trim)`.
    pub fn narrow(&self, part: impl FnOnce(&str) -> &str) -> Self {
        self.part(part(self))
    }

    /// The text of `part`, with its places if it was borrowed from this text.
    pub fn part(&self, part: &str) -> Self {
        match (part.as_ptr() as usize).checked_sub(self.as_ptr() as usize) {
            Some(start) if start + part.len() <= self.len() => self.slice(start..start + part.len()),
            _ => part.into(),
        }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.chars
    }
}

impl From<&str> for Text {
    fn from(chars: &str) -> Self {
        Self::new(chars.into(), Origin::Nowhere)
    }
}

impl From<String> for Text {
    fn from(chars: String) -> Self {
        Self::new(chars.into(), Origin::Nowhere)
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || is_same(self, other)
    }
}

impl Eq for Text {}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        is_same(self, other)
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        is_same(self, other)
    }
}

/// Writes symbols still encoded, so that `format!` builds new text. The report spells them out, once, at the end.
impl fmt::Display for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&symbol::spell_out(self), formatter)
    }
}
