//! The parser's place in the text, its limits, and the smallest things that it reads.
//!
//! The first error moves the place to the end, where every loop stops, so no step has to hand an error on.

use std::ops::Range;

use crate::SyntaxError;
use crate::text::{Span, Text};
use crate::{character_at, error_at, place};

const MAX_DEPTH: usize = 64;

pub struct Parser<'a> {
    pub text: &'a Text,
    pub at: usize,
    /// Whether a line's end ends an expression, as it does in a body or an object but not in brackets.
    pub ends_at_newline: bool,
    pub depth: usize,
    /// The most operators, one inside the other, in what has been read of the current operand.
    pub operators: usize,
    error: Option<Box<SyntaxError>>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a Text) -> Self {
        Self { text, at: 0, ends_at_newline: false, depth: 0, operators: 0, error: None }
    }

    pub fn finish(mut self) -> Result<(), Box<SyntaxError>> {
        self.ends_at_newline = false;
        if self.peek().is_some() {
            self.expected("nothing more");
        }
        self.error.map_or(Ok(()), Err)
    }

    pub fn refuse(&mut self, at: usize, message: &str) {
        if self.error.is_none() {
            let help = "Nothing in this file was checked. `terraform validate` gives the details.";
            self.error = Some(Box::new(error_at(self.text, character_at(self.text, at), message).help(help)));
        }
        self.at = self.text.len();
    }

    pub fn invalid(&mut self, at: usize, reason: &str) {
        self.refuse(at, &format!("This is not valid HCL: {reason}."));
    }

    pub fn expected(&mut self, wanted: &str) {
        self.peek();
        self.invalid(self.at, &format!("expected {wanted}"));
    }

    /// Goes one level deeper, and gives what `leave` restores.
    pub fn enter(&mut self, ends_at_newline: bool) -> bool {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            self.refuse(self.at, "This HCL nests more than 64 levels deep, which is rolefit's limit.");
        }
        std::mem::replace(&mut self.ends_at_newline, ends_at_newline)
    }

    pub fn leave(&mut self, ends_at_newline: bool) {
        self.depth -= 1;
        self.ends_at_newline = ends_at_newline;
    }

    pub fn source(&self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    pub fn rest(&self) -> &'a str {
        self.source(self.at..self.text.len())
    }

    /// From `start` to the end of what was last taken.
    pub fn since(&self, start: usize) -> Span {
        place(self.text, start..self.at)
    }

    /// Skips spaces and comments, and gives the byte after them.
    pub fn skip(&mut self, skips_newlines: bool) -> Option<u8> {
        loop {
            let rest = self.text.as_bytes().get(self.at..).unwrap_or_default();
            self.at += match *rest {
                [b' ', ..] => rest.iter().take_while(|byte| **byte == b' ').count(),
                [b'\t' | b'\r', ..] => 1,
                [b'\n', ..] if skips_newlines => 1,
                [b'#', ..] | [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                [b'/', b'*', ..] => match self.rest()[2..].find("*/") {
                    Some(end) => end + 4,
                    None => self.unclosed_comment(),
                },
                _ => return rest.first().copied(),
            };
        }
    }

    fn unclosed_comment(&mut self) -> usize {
        self.invalid(self.at, "this comment is never closed");
        0
    }

    pub fn peek(&mut self) -> Option<u8> {
        self.skip(!self.ends_at_newline)
    }

    /// The text from the next token on. The place stays, so that no span ends in spaces.
    pub fn ahead(&mut self) -> &'a str {
        let before = self.at;
        self.peek();
        let ahead = self.rest();
        if self.error.is_none() {
            self.at = before;
        }
        ahead
    }

    /// Takes `token` if it is next. A keyword must be a whole name.
    pub fn take(&mut self, token: &str) -> bool {
        let Some(after) = self.ahead().strip_prefix(token) else { return false };
        if token.starts_with(|first: char| first.is_ascii_lowercase()) && after.starts_with(is_identifier_part) {
            return false;
        }
        self.at = self.text.len() - after.len();
        true
    }

    pub fn expect(&mut self, token: &str) {
        if !self.take(token) {
            self.expected(&format!("`{token}`"));
        }
    }

    /// Whether a list that `closer` ends has another item. It takes the closer.
    pub fn has_next_item(&mut self, closer: &str) -> bool {
        if self.skip(true).is_none() {
            self.expect(closer);
            return false;
        }
        !self.take(closer)
    }

    pub fn skip_while(&mut self, accepts: impl Fn(char) -> bool) -> Range<usize> {
        let (start, rest) = (self.at, self.rest());
        self.at += rest.len() - rest.trim_start_matches(accepts).len();
        start..self.at
    }

    pub fn is_at_identifier(&mut self) -> bool {
        !matches!(self.peek(), Some(b'-' | b'0'..=b'9')) && self.rest().starts_with(is_identifier_part)
    }

    pub fn name(&mut self, wanted: &str) -> Text {
        if !self.is_at_identifier() {
            self.expected(wanted);
        }
        let name = self.skip_while(is_identifier_part);
        self.text.slice(name)
    }
}

/// Past ASCII, all but the blocks of punctuation and of private use count as letters.
pub fn is_identifier_part(character: char) -> bool {
    matches!(character, 'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' | '\u{c0}'..='\u{1fff}' | '\u{3040}'..='\u{d7ff}')
}
