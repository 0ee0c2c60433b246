//! Joins texts without losing their places.

use std::ops::Range;

use super::{Origin, Piece, Span, Spelling, Text};

#[derive(Default)]
pub struct TextBuilder {
    chars: String,
    pieces: Vec<Piece>,
}

impl TextBuilder {
    pub fn as_str(&self) -> &str {
        &self.chars
    }

    /// Adds text that was written nowhere.
    pub fn push_str(&mut self, chars: &str) -> &mut Self {
        self.chars.push_str(chars);
        self
    }

    pub fn push(&mut self, text: &Text) -> &mut Self {
        self.push_slice(text, 0..text.len())
    }

    pub fn push_slice(&mut self, text: &Text, range: Range<usize>) -> &mut Self {
        let Some(chars) = text.get(range.clone()).filter(|chars| !chars.is_empty()) else { return self };
        let (from, to) = (range.start as u32, self.chars.len() as u32);
        for piece in text.pieces_in(range) {
            self.add(Piece { start: piece.start - from + to, end: piece.end - from + to, ..piece });
        }
        self.push_str(chars)
    }

    /// Adds `chars` in the place of `range` of `text`, as the decoding of an escape.
    pub fn push_decoded(&mut self, chars: &str, text: &Text, range: Range<usize>) -> &mut Self {
        self.push_at(chars, text.span_of(range).unwrap_or_default(), Spelling::Escaped)
    }

    /// Adds `chars` as what all of `source` stands for.
    pub fn push_at(&mut self, chars: &str, source: Span, spelling: Spelling) -> &mut Self {
        if source.is_somewhere() && !chars.is_empty() {
            let start = self.chars.len() as u32;
            self.add(Piece { start, end: start + chars.len() as u32, source, spelling });
        }
        self.push_str(chars)
    }

    fn add(&mut self, piece: Piece) {
        match self.pieces.last_mut() {
            Some(last)
                if (last.spelling, piece.spelling) == (Spelling::Verbatim, Spelling::Verbatim)
                    && (last.end, last.source.input, last.source.end)
                        == (piece.start, piece.source.input, piece.source.start) =>
            {
                (last.end, last.source.end) = (piece.end, piece.source.end);
            }
            _ => self.pieces.push(piece),
        }
    }

    pub fn finish(&self) -> Text {
        let origin = match self.pieces[..] {
            [] => Origin::Nowhere,
            [only] if (only.end - only.start) as usize == self.chars.len() => Origin::Whole(only.source, only.spelling),
            _ => Origin::Pieces(self.pieces.as_slice().into()),
        };
        Text::new(self.chars.as_str().into(), origin)
    }
}
