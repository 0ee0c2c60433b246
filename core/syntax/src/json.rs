//! JSON as people write it: what a strict parser refuses is read where its meaning is plain, and reported.

use std::ops::Range;
use std::rc::Rc;

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::align::{Quoting, align};
use super::{Entry, Kind, MAX_DEPTH, MAX_VALUES, Parsed, Syntax, TOO_DEEP, TOO_MANY_VALUES, Value};
use super::{character_at, error_at, place};
use crate::SyntaxError;
use crate::text::{Spelling, Text, plain_length, symbol};

const TYPOGRAPHIC_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];
/// The most bytes of a placeholder that stands without quotes.
const MAX_PLACEHOLDER: usize = 400;

/// One document out of a longer text.
pub struct JsonDocument {
    /// Nothing where it is broken: a part of a policy would seem to lack permissions.
    pub value: Option<Value>,
    pub errors: Vec<SyntaxError>,
    /// Where it ends or breaks.
    pub end: usize,
}

/// Reads every document of a text that holds nothing else.
pub fn parse_json(text: &Text) -> Parsed {
    let mut parser = Parser::new(text, 0);
    let mut documents = Vec::new();
    while parser.peek().is_some() {
        match parser.value(0) {
            Ok(document) => documents.push(document),
            Err(error) => return Parsed { documents: Vec::new(), errors: vec![*error] },
        }
    }
    Parsed { documents, errors: parser.errors }
}

/// Whether a map or a list is not worth building, going by its key and the members before it.
pub type SkipMember = fn(&str, &[Entry]) -> bool;

/// Reads the document that begins at `start`. Members without their braces count as a map.
pub fn parse_json_at(text: &Text, start: usize, skip: Option<SkipMember>) -> JsonDocument {
    let mut parser = Parser { skip, ..Parser::new(text, start) };
    match parser.document() {
        Ok(value) => JsonDocument { value: Some(value), errors: parser.errors, end: parser.end },
        Err(error) => JsonDocument { value: None, errors: vec![*error], end: parser.at },
    }
}

type Read<T> = Result<T, Box<SyntaxError>>;

struct Parser<'a> {
    text: &'a Text,
    at: usize,
    /// The end of the last token.
    end: usize,
    values: usize,
    skip: Option<SkipMember>,
    errors: Vec<SyntaxError>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a Text, at: usize) -> Self {
        Self { text, at, end: at, values: 0, skip: None, errors: Vec::new() }
    }

    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn advance(&mut self, length: usize) -> Range<usize> {
        self.at += length;
        self.end = self.at;
        self.at - length..self.at
    }

    /// Notes an error that leaves the meaning plain. Each kind is one finding, at its first few places.
    fn tolerate(&mut self, range: Range<usize>, message: &str, help: &str) {
        match self.errors.iter_mut().find(|error| error.message == message) {
            Some(error) if error.labels.len() >= 5 => {}
            Some(error) => *error = error.clone().at(place(self.text, range), "and here"),
            None => self.errors.push(error_at(self.text, range, message).help(help)),
        }
    }

    fn refuse<T>(&self, range: Range<usize>, message: &str) -> Read<T> {
        Err(Box::new(error_at(self.text, range, message)))
    }

    fn expected<T>(&self, what: &str) -> Read<T> {
        let found = character_at(self.text, self.at);
        match self.text.get(found.clone()).filter(|found| !found.is_empty()) {
            Some(character) => self.refuse(found, &format!("JSON needs {what} here, but has `{character}`.")),
            None => self.refuse(self.end..self.end, &format!("The JSON ends here, where it needs {what}.")),
        }
    }

    /// The first byte of the next token, past white space and comments.
    fn peek(&mut self) -> Option<u8> {
        loop {
            let rest = self.rest().trim_ascii_start();
            self.at = self.text.len() - rest.len();
            let length = match rest.as_bytes() {
                [b'/', b'*', ..] => rest.find("*/").map_or(rest.len(), |end| end + 2),
                [b'/', b'/', ..] | [b'#', ..] => rest.find(['\r', '\n']).unwrap_or(rest.len()),
                bytes => return bytes.first().copied(),
            };
            let help = "Remove the comment. A statement's `Sid` can say what it is for.";
            self.tolerate(self.at..self.at + length, "JSON has no comments, so AWS refuses this text.", help);
            self.at += length;
        }
    }

    fn document(&mut self) -> Read<Value> {
        let start = self.at;
        let mut value = self.value(0)?;
        if value.text().is_some() && self.rest().trim_ascii_start().starts_with(':') {
            self.at = start;
            value = self.collection(None, 0)?;
        }
        // A bracket that closed too early leaves the rest of the document outside.
        let rest = self.rest().trim_ascii_start();
        let rest = rest.strip_prefix(',').map_or(rest, str::trim_ascii_start);
        let is_member = || rest.split('\n').next().is_some_and(|line| line.contains("\":"));
        if rest.starts_with(['}', ']']) || (rest.starts_with('"') && value.is_map() && rest.len() > 1 && is_member()) {
            self.at = self.text.len() - rest.len();
            let message = "This follows the end of the JSON document: a bracket is missing above, or is one too many.";
            return self.refuse(character_at(self.text, self.at), message);
        }
        Ok(value)
    }

    fn value(&mut self, depth: usize) -> Read<Value> {
        let first = self.peek();
        let start = self.at;
        self.values += 1;
        if self.values > MAX_VALUES {
            return self.refuse(character_at(self.text, start), TOO_MANY_VALUES);
        }
        let kind = match first {
            Some(b'"') => self.scalar()?,
            _ if self.placeholder_length() > 0 => Kind::Text(self.placeholder()),
            Some(b'{') => return self.collection(Some(b'}'), depth),
            Some(b'[') => return self.collection(Some(b']'), depth),
            _ => self.scalar()?,
        };
        Ok(Value::new(kind, place(self.text, start..self.end), Syntax::Json))
    }

    /// A map or a list, or with no closing bracket the bare members of a map.
    fn collection(&mut self, close: Option<u8>, depth: usize) -> Read<Value> {
        let open = self.advance(usize::from(close.is_some()));
        if depth >= MAX_DEPTH {
            return self.refuse(open, TOO_DEEP);
        }
        let is_list = close == Some(b']');
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        let mut comma = None;
        let mut needs_comma = false;
        loop {
            let previous_end = self.end;
            let next = self.peek();
            match (next, close) {
                (next, None) if !matches!(next, Some(b'"' | b',')) => break,
                (next, _) if next == close => break,
                (None | Some(b'}' | b']'), _) => {
                    let wanted = if is_list { "`]`" } else { "`}`" };
                    let opened = place(self.text, open);
                    return self.expected(wanted).map_err(|error| Box::new(error.at(opened, "to close this")));
                }
                (Some(b','), _) if needs_comma => {
                    (comma, needs_comma) = (Some(self.advance(1)), false);
                    continue;
                }
                (Some(b':'), _) if needs_comma => return self.expected(if is_list { "`,` or `]`" } else { "`,`" }),
                _ => {}
            }
            let is_elision = next != Some(b'"') && elision_length(self.rest()) > 0;
            if needs_comma && !is_elision {
                let message = "A comma is missing before this, so AWS refuses this text.";
                self.tolerate(character_at(self.text, self.at), message, "Add `,` after the value before it.");
            }
            if is_list {
                items.push(self.value(depth + 1)?);
            } else if is_elision {
                self.placeholder();
            } else {
                entries.push(self.member(depth, &entries)?);
            }
            (comma, needs_comma) = (None, !is_elision || self.rest().trim_ascii_start().starts_with(','));
            if self.end == previous_end {
                return self.expected("a value");
            }
        }
        if close.is_some() {
            if let Some(comma) = comma {
                let message = "JSON allows no comma after the last item, so AWS refuses this text.";
                self.tolerate(comma, message, "Remove the comma.");
            }
            self.advance(1);
        }
        items.shrink_to_fit();
        entries.shrink_to_fit();
        let kind = if is_list { Kind::List(Rc::new(items)) } else { Kind::Map(Rc::new(entries)) };
        Ok(Value::new(kind, place(self.text, open.start..self.end), Syntax::Json))
    }

    fn member(&mut self, depth: usize, before: &[Entry]) -> Read<Entry> {
        let rest = self.rest();
        if !matches!(rest.as_bytes(), [b'"' | b'\'', ..]) && !rest.starts_with(TYPOGRAPHIC_QUOTES) {
            return self.expected("a key in double quotes");
        }
        let Kind::Text(key) = self.scalar()? else { return self.expected("a key") };
        if self.peek() != Some(b':') {
            return self.expected("`:`");
        }
        self.advance(1);
        if self.skip.is_some_and(|skips| skips(&key, before))
            && matches!(self.peek(), Some(b'{' | b'['))
            && let Some(length) = bracketed_length(self.rest())
        {
            self.advance(length);
            return Ok(Entry { key, value: Value::default() });
        }
        Ok(Entry { key, value: self.value(depth + 1)? })
    }

    fn scalar(&mut self) -> Read<Kind> {
        let (rest, start) = (self.rest(), self.at);
        if let Some(length) = plain_string(rest.as_bytes()) {
            self.advance(length);
            return Ok(Kind::Text(self.text.slice(start + 1..start + length - 1)));
        }
        if rest.starts_with(TYPOGRAPHIC_QUOTES) {
            return self.typographic_string();
        }
        // An account id without quotes may begin with a zero, which the scanner would take for a number by itself.
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        if digits > 1 && rest.starts_with('0') {
            return Ok(Kind::Number(self.text.slice(self.advance(digits))));
        }
        let mut scanner = Scanner::new(rest, &ScannerOptions::default());
        let token = scanner.scan();
        let range = start..start + scanner.token_end();
        let is_string = rest.starts_with(['"', '\'']);
        let written = rest.get(..range.len()).unwrap_or(rest);
        let kind = match token {
            _ if is_string && written.contains('\n') => return self.typographic_string(),
            Ok(Some(Token::String(decoded))) => {
                if rest.starts_with('\'') {
                    let message = "JSON strings take double quotes, so AWS refuses this text.";
                    self.tolerate(range.clone(), message, "Write `\"` in place of `'`.");
                }
                Kind::Text(align(self.text, start + 1..range.end - 1, &decoded, Quoting::Double))
            }
            Ok(Some(Token::Number(_))) => Kind::Number(self.text.slice(range.clone())),
            Ok(Some(Token::Boolean(truth))) => Kind::Bool(truth),
            Ok(Some(Token::Null)) => Kind::Null,
            Err(error) if written.len() < rest.len() && matches!(error.kind(), ParseErrorKind::String(_)) => {
                let range = start + error.range().start..start + error.range().end;
                return self.refuse(range, "JSON has no such escape. A backslash itself is written `\\\\`.");
            }
            _ if is_string => return self.typographic_string(),
            _ => return self.expected("a value or a string in double quotes"),
        };
        self.advance(range.len());
        Ok(kind)
    }

    /// A string that a word processor has touched, or else one that is not closed on its line.
    fn typographic_string(&mut self) -> Read<Kind> {
        let (rest, open) = (self.rest(), character_at(self.text, self.at));
        let inner = rest.get(open.len()..).unwrap_or_default();
        let length = inner.find(|next| matches!(next, '"' | '\r' | '\n') || TYPOGRAPHIC_QUOTES.contains(&next));
        let close = character_at(self.text, open.end + length.unwrap_or(inner.len()));
        let quoted = self.text.get(open.start..close.end).unwrap_or_default();
        if close.is_empty() || quoted.ends_with(['\r', '\n']) || !quoted.contains(TYPOGRAPHIC_QUOTES) {
            return self.refuse(open.start..close.start, "This string has no closing quote on its line.");
        }
        let message = "These are typographic quotes, so AWS refuses this text.";
        self.tolerate(open.start..close.end, message, "Write plain `\"` quotes.");
        self.advance(quoted.len());
        Ok(Kind::Text(self.text.slice(open.end..close.start)))
    }

    /// The length of a symbol, an elision or a placeholder that stands in a value's place.
    fn placeholder_length(&self) -> usize {
        let rest = self.rest();
        let through = |close: &[u8]| {
            let line = rest.as_bytes().windows(close.len()).take(MAX_PLACEHOLDER);
            line.take_while(|next| next.first() != Some(&b'\n'))
                .position(|next| next == close)
                .map_or(0, |at| at + close.len())
        };
        match rest.as_bytes() {
            [b'$', b'{', ..] => through(b"}"),
            [b'{', b'{', ..] => through(b"}}"),
            [b'<', ..] if elision_length(rest) == 0 => through(b">"),
            [b'X' | b'x', b'X' | b'x', ..] => rest.bytes().take_while(u8::is_ascii_alphanumeric).count(),
            [0xF3, ..] => match symbol::runs(rest).next() {
                Some(symbol::Run::Symbol(encoded)) => encoded.len(),
                _ => 0,
            },
            _ => elision_length(rest),
        }
    }

    fn placeholder(&mut self) -> Text {
        let is_elision = elision_length(self.rest()) > 0;
        let range = self.advance(self.placeholder_length());
        let span = place(self.text, range.clone());
        if is_elision { Text::at(&symbol::fresh("...", span), span, Spelling::Escaped) } else { self.text.slice(range) }
    }
}

/// The length of the `...` with which people cut a document short.
fn elision_length(text: &str) -> usize {
    if text.starts_with("<...>") {
        "<...>".len()
    } else if text.starts_with("..") || text.starts_with('…') {
        text.len() - text.trim_start_matches(['.', '…']).len()
    } else {
        0
    }
}

/// The length of the map or list that `text` begins with, by its brackets alone.
fn bracketed_length(text: &str) -> Option<usize> {
    let (bytes, mut at, mut depth, mut is_in_string) = (text.as_bytes(), 0, 0_usize, false);
    loop {
        match (*bytes.get(at)?, is_in_string) {
            (b'"', _) => is_in_string = !is_in_string,
            (b'\\', true) => at += 1,
            (b'{' | b'[', false) => depth += 1,
            (b'}' | b']', false) if depth <= 1 => return Some(at + 1),
            (b'}' | b']', false) => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}

/// The length of a string with no escape, quotes included. Nearly all are such, and need no scanner.
fn plain_string(text: &[u8]) -> Option<usize> {
    let [b'"', inside @ ..] = text else { return None };
    let mut length = 0;
    loop {
        length += plain_length(inside.get(length..)?, *b"\"\\");
        match inside.get(length)? {
            b'"' => return Some(length + 2),
            0x80.. => length += 1,
            _ => return None,
        }
    }
}
