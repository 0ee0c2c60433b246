//! Strings and heredocs: escapes, `~` and indentation are taken out here, piece by piece, so that places survive.

use std::ops::Range;

use super::cursor::{Parser, is_identifier_part};
use super::{Expr, ExprKind, Loop, Part};
use crate::Kind;
use crate::text::{Span, Text, TextBuilder};

#[derive(Clone, Copy, PartialEq)]
pub enum Style<'a> {
    Quoted,
    /// All of a text.
    Whole,
    Heredoc {
        marker: &'a str,
        is_indented: bool,
    },
}

enum Token {
    /// At most one line, which is as far as a `~` reaches.
    Literal(Range<usize>),
    Sequence(Sequence, Strip),
}

enum Sequence {
    Interpolation(Expr, Span),
    If(Expr),
    For(Loop),
    Else,
    End,
}

/// On which sides a sequence has a `~`.
struct Strip {
    before: bool,
    after: bool,
}

impl Parser<'_> {
    pub fn quoted(&mut self) -> Expr {
        let start = self.at;
        self.at += 1;
        // Most strings have no escape and no sequence.
        let rest = self.rest().as_bytes();
        let length = rest.iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | b'$' | b'%' | b'\n')).count();
        if length == 0 || rest.get(length) != Some(&b'"') {
            return self.template(start, Style::Quoted);
        }
        let text = self.text.slice(self.at..self.at + length);
        self.at += length + 1;
        Expr::constant(Kind::Text(text), self.since(start))
    }

    pub fn heredoc(&mut self) -> Expr {
        let (start, is_indented) = (self.at, self.rest().starts_with("<<-"));
        self.at += 2 + usize::from(is_indented);
        let marker = self.skip_while(is_identifier_part);
        if marker.is_empty() || self.skip(false) != Some(b'\n') {
            self.invalid(start, "a heredoc starts with its marker and the end of the line");
        }
        self.at = self.text.len().min(self.at + 1);
        self.template(start, Style::Heredoc { marker: self.source(marker), is_indented })
    }

    /// Reads through the template's end. It opened at `start`.
    pub fn template(&mut self, start: usize, style: Style<'_>) -> Expr {
        let mut tokens = self.tokens(start, style);
        self.strip(&mut tokens);
        if matches!(style, Style::Heredoc { is_indented: true, .. }) {
            self.dedent(&mut tokens);
        }
        let (parts, span) = (self.parts(&mut tokens.into_iter(), style).0, self.since(start));
        if let [Part::Literal(only)] = &parts[..] {
            return Expr::constant(Kind::Text(only.clone()), span);
        }
        let mut whole = TextBuilder::default();
        for part in &parts {
            let Part::Literal(text) = part else { return Expr { kind: ExprKind::Template(parts), span } };
            whole.push(text);
        }
        Expr::constant(Kind::Text(whole.finish()), span)
    }

    fn tokens(&mut self, start: usize, style: Style<'_>) -> Vec<Token> {
        let (mut tokens, mut open) = (Vec::new(), Vec::new());
        while !self.takes_end(start, style) {
            let is_sequence = matches!(self.rest().as_bytes(), [b'$' | b'%', b'{', ..]);
            tokens.push(if is_sequence { self.sequence(&mut open) } else { Token::Literal(self.literal(style)) });
        }
        if let Some(closer) = open.last() {
            self.invalid(start, &format!("this template lacks a `%{{ {closer} }}`"));
        }
        tokens
    }

    fn takes_end(&mut self, start: usize, style: Style<'_>) -> bool {
        let rest = self.rest();
        let length = match style {
            Style::Whole => return rest.is_empty(),
            _ if rest.is_empty() || (style == Style::Quoted && rest.starts_with('\n')) => {
                self.invalid(start, "this string is never closed");
                return true;
            }
            Style::Quoted => usize::from(rest.starts_with('"')),
            Style::Heredoc { marker, .. } if self.source(0..self.at).ends_with('\n') => {
                let line = rest.lines().next().unwrap_or_default().trim_end();
                if line.trim_start() == marker { line.len() } else { 0 }
            }
            Style::Heredoc { .. } => 0,
        };
        self.at += length;
        length > 0
    }

    /// Plain text, up to a sequence or the end of a line or a string.
    fn literal(&mut self, style: Style<'_>) -> Range<usize> {
        let (start, is_quoted) = (self.at, style == Style::Quoted);
        loop {
            self.at += match *self.text.as_bytes().get(self.at..).unwrap_or_default() {
                [] | [b'$' | b'%', b'{', ..] => return start..self.at,
                [b'"' | b'\n', ..] if is_quoted => return start..self.at,
                [b'\n', ..] => break,
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
                [b'\\', b'n' | b'r' | b't' | b'u' | b'U' | b'"' | b'\\', ..] if is_quoted => 2,
                [b'\\', ..] if is_quoted => {
                    self.invalid(self.at, "a backslash of its own is written `\\\\`");
                    return start..start;
                }
                _ => 1,
            };
        }
        self.at += 1;
        start..self.at
    }

    /// A `${...}` or a `%{...}`. `open` has the keyword that closes each directive around it.
    fn sequence(&mut self, open: &mut Vec<&str>) -> Token {
        let (start, is_directive) = (self.at, self.rest().starts_with('%'));
        self.at += 2;
        self.depth += open.len();
        let (levels, outer, before) = (open.len(), self.enter(false), self.take("~"));
        let mut sequence =
            if is_directive { self.directive(open) } else { Sequence::Interpolation(self.expression(), Span::NOWHERE) };
        let after = self.take("~");
        self.expect("}");
        self.leave(outer);
        self.depth -= levels;
        if let Sequence::Interpolation(_, span) = &mut sequence {
            *span = self.since(start);
        }
        Token::Sequence(sequence, Strip { before, after })
    }

    fn directive(&mut self, open: &mut Vec<&str>) -> Sequence {
        if self.take("if") {
            open.push("endif");
            return Sequence::If(self.expression());
        }
        if self.take("for") {
            open.push("endfor");
            return Sequence::For(self.loop_head());
        }
        if open.last() == Some(&"endif") && self.take("else") {
            return Sequence::Else;
        }
        match open.pop() {
            Some(closer) => self.expect(closer),
            None => self.expected("`if` or `for`"),
        }
        Sequence::End
    }

    fn strip(&self, tokens: &mut [Token]) {
        for index in 1..tokens.len() {
            match tokens.get_mut(index - 1..=index).unwrap_or_default() {
                [Token::Literal(range), Token::Sequence(_, strip)] if strip.before => {
                    range.end = range.start + self.source(range.clone()).trim_end().len();
                }
                [Token::Sequence(_, strip), Token::Literal(range)] if strip.after => {
                    range.start = range.end - self.source(range.clone()).trim_start().len();
                }
                _ => {}
            }
        }
    }

    fn dedent(&self, tokens: &mut [Token]) {
        let (mut starts_line, mut least, mut lines) = (true, usize::MAX, Vec::new());
        for token in tokens {
            let Token::Literal(range) = token else {
                least = if std::mem::take(&mut starts_line) { 0 } else { least };
                continue;
            };
            let line = self.source(range.clone());
            let is_blank = line.ends_with('\n') && line.trim_start().is_empty();
            if std::mem::replace(&mut starts_line, line.ends_with('\n')) && !is_blank {
                least = least.min(line.len() - line.trim_start_matches([' ', '\t']).len());
                lines.push(range);
            }
        }
        lines.into_iter().for_each(|range| range.start += least);
    }

    /// The parts up to the next `else` or end, and whether it was an `else`.
    fn parts(&self, tokens: &mut std::vec::IntoIter<Token>, style: Style<'_>) -> (Vec<Part>, bool) {
        let mut parts = Vec::new();
        while let Some(token) = tokens.next() {
            parts.push(match token {
                Token::Literal(range) => Part::Literal(self.decode(range, style == Style::Quoted)),
                Token::Sequence(Sequence::Interpolation(expr, span), _) => Part::Interpolation(expr, span),
                Token::Sequence(Sequence::For(each), _) => Part::For(each, self.parts(tokens, style).0),
                Token::Sequence(Sequence::If(condition), _) => {
                    let (then, has_else) = self.parts(tokens, style);
                    Part::If(condition, then, if has_else { self.parts(tokens, style).0 } else { Vec::new() })
                }
                Token::Sequence(Sequence::Else, _) => return (parts, true),
                Token::Sequence(Sequence::End, _) => break,
            });
        }
        (parts, false)
    }

    fn decode(&self, range: Range<usize>, has_backslashes: bool) -> Text {
        let raw = self.source(range.clone());
        let (mut decoded, mut copied) = (TextBuilder::default(), 0);
        for (at, _) in raw.match_indices(['\\', '$', '%']) {
            let Some((chars, length)) = raw.get(at..).filter(|_| at >= copied).and_then(|s| escape(s, has_backslashes))
            else {
                continue;
            };
            decoded.push_slice(self.text, range.start + copied..range.start + at);
            decoded.push_decoded(&chars, self.text, range.start + at..range.start + at + length);
            copied = at + length;
        }
        if copied == 0 {
            self.text.slice(range)
        } else {
            decoded.push_slice(self.text, range.start + copied..range.end).finish()
        }
    }
}

/// What the escape at the start of `text` stands for, and its length.
fn escape(text: &str, has_backslashes: bool) -> Option<(String, usize)> {
    if let Some("$${" | "%%{") = text.get(..3) {
        return Some((text.get(1..3)?.to_owned(), 3));
    }
    let code = |digits: usize| {
        let character = char::from_u32(u32::from_str_radix(text.get(2..2 + digits)?, 16).ok()?)?;
        Some((character, 2 + digits)).filter(|_| !crate::text::symbol::is_reserved(character))
    };
    let (character, length) = match text.strip_prefix('\\').filter(|_| has_backslashes)?.chars().next()? {
        'n' => ('\n', 2),
        'r' => ('\r', 2),
        't' => ('\t', 2),
        'u' => code(4)?,
        'U' => code(8)?,
        other => (other, 1 + other.len_utf8()),
    };
    Some((character.to_string(), length))
}
