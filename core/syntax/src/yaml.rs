//! YAML events to a tree.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput, Tag};

use super::align::{Quoting, align};
use super::{Entry, Kind, MAX_DEPTH, MAX_VALUES, Parsed, Syntax, TOO_DEEP, TOO_MANY_VALUES, Value};
use super::{character_at, error_at, place, yaml_errors, yaml_flow};
use crate::SyntaxError;
use crate::text::Text;

/// What the aliases of one text may stand for, counting each value and every 16 bytes of a string as one.
const MAX_ALIASED: usize = 1_000_000;
const MAX_ERRORS: usize = 10;

/// Aliases and merge keys are resolved. A short tag such as `!Sub x` becomes its long form, `{ "Fn::Sub": x }`.
pub fn parse_yaml(text: &Text) -> Parsed {
    let strict = parse_strictly(text);
    if strict.errors.is_empty() {
        return strict;
    }
    // A quote in a plain string opens nothing, so quotes first end with their line.
    let readings = [false, true].into_iter().map(|quotes_span_lines| yaml_flow::conforming(text, quotes_span_lines));
    let mut parsed = readings.filter(|changed| changed != text).map(|text| parse_strictly(&text));
    parsed.find(|parsed| parsed.errors.is_empty()).unwrap_or(strict)
}

fn parse_strictly(text: &Text) -> Parsed {
    let mut parsed = Parsed::default();
    let (mut start, mut aliased) = (0, 0);
    while parsed.errors.len() < MAX_ERRORS {
        let mut reader = Reader::new(text, start, aliased);
        let Err(error) = reader.read_into(&mut parsed.documents) else { break };
        parsed.errors.push(*error);
        // The documents after a broken one are still read.
        let from = reader.end.max(start);
        let Some(next) = text.get(from..).and_then(|rest| rest.find("\n---")) else { break };
        (start, aliased) = (from + next + 1, reader.aliased);
    }
    parsed
}

type Read<T> = Result<T, Box<SyntaxError>>;

#[derive(Clone, Default)]
struct Node {
    value: Value,
    weight: usize,
    height: usize,
}

struct Reader<'a> {
    text: &'a Text,
    events: Parser<'a, StrInput<'a>>,
    /// The parser counts characters. This is the last position turned into bytes: characters, then bytes.
    cursor: (usize, usize),
    /// The end of the last value or bracket.
    end: usize,
    anchors: HashMap<usize, Node>,
    aliased: usize,
    values: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a Text, start: usize, aliased: usize) -> Self {
        let events = Parser::new_from_str(text.get(start..).unwrap_or_default());
        Self { text, events, cursor: (0, start), end: start, anchors: Default::default(), aliased, values: 0 }
    }

    fn byte_at(&mut self, index: usize) -> usize {
        let (from, byte) = self.cursor;
        let (before, after) = self.text.split_at_checked(byte).unwrap_or_default();
        let byte = if index >= from && after.as_bytes().get(..index - from).is_some_and(<[u8]>::is_ascii) {
            byte + index - from
        } else if index >= from {
            byte + after.chars().take(index - from).map(char::len_utf8).sum::<usize>()
        } else {
            byte - before.chars().rev().take(from - index).map(char::len_utf8).sum::<usize>()
        };
        self.cursor = (index, byte);
        byte
    }

    fn written(&self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    fn refuse<T>(&self, at: usize, message: &str) -> Read<T> {
        Err(Box::new(error_at(self.text, character_at(self.text, at), message)))
    }

    fn next(&mut self) -> Read<(Event<'a>, Range<usize>)> {
        match self.events.next_event() {
            Some(Ok((event, span))) => Ok((event, self.byte_at(span.start.index())..self.byte_at(span.end.index()))),
            Some(Err(error)) => {
                let at = self.byte_at(error.marker().index()).min(self.text.trim_ascii_end().len());
                // The parser notices a key without its colon only lines later.
                let next_line = self.written(self.end..at).split_once('\n').map(|(_, next)| next.trim_ascii_start());
                let key = next_line.filter(|_| error.info().contains("simple key")).map(|next| at - next.len());
                self.refuse(key.unwrap_or(at), &yaml_errors::in_plain_words(error.info()))
            }
            None => Ok((Event::StreamEnd, self.end..self.end)),
        }
    }

    fn read_into(&mut self, documents: &mut Vec<Value>) -> Read<()> {
        let mut document = Value::default();
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => return Ok(()),
                (Event::DocumentStart(_), range) => self.end = range.start,
                (Event::DocumentEnd, _) if !document.is_null() => documents.push(std::mem::take(&mut document)),
                (Event::DocumentEnd | Event::StreamStart | Event::Nothing, _) => {}
                (event, range) => document = self.node(event, range, 0)?.value,
            }
        }
    }

    fn node(&mut self, event: Event<'a>, range: Range<usize>, depth: usize) -> Read<Node> {
        self.values += 1;
        if self.values > MAX_VALUES {
            return self.refuse(range.start, TOO_MANY_VALUES);
        }
        let start = range.start;
        let range = match &event {
            Event::Scalar(_, _, anchor, tag) | Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag)
                if *anchor > 0 || tag.is_some() =>
            {
                self.past_properties(range)
            }
            _ => range,
        };
        let (node, anchor, tag) = match event {
            Event::Alias(anchor) => return self.alias(anchor, range, depth),
            Event::Scalar(decoded, style, anchor, tag) => {
                (self.scalar(&decoded, style, range, tag.is_some()), anchor, tag)
            }
            Event::SequenceStart(anchor, tag) => (self.collection(true, range, depth)?, anchor, tag),
            Event::MappingStart(anchor, tag) => (self.collection(false, range, depth)?, anchor, tag),
            _ => return self.refuse(range.start, "YAML needs a value here."),
        };
        let node = match tag {
            Some(tag) => self.tagged(node, &tag, start),
            None => node,
        };
        if anchor > 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    /// The range without the anchor and the tag that it begins with.
    fn past_properties(&mut self, range: Range<usize>) -> Range<usize> {
        let mut rest = self.written(range.clone());
        while rest.starts_with(['&', '!', '#']) {
            let ends: &[char] = if rest.starts_with('#') { &['\n'] } else { &[' ', '\t', '\r', '\n'] };
            rest = rest.find(ends).and_then(|end| rest.get(end..)).unwrap_or_default();
            self.end = range.end - rest.len();
            rest = rest.trim_ascii_start();
        }
        range.end - rest.len()..range.end
    }

    fn alias(&mut self, anchor: usize, range: Range<usize>, depth: usize) -> Read<Node> {
        let Some(node) = self.anchors.get(&anchor).cloned() else {
            return self.refuse(range.start, "This alias is inside the value that it names.");
        };
        self.aliased = self.aliased.saturating_add(node.weight);
        if self.aliased > MAX_ALIASED {
            return self.refuse(range.start, "The aliases expand to over a million values, which is rolefit's limit.");
        }
        if depth + node.height > MAX_DEPTH {
            return self.refuse(range.start, TOO_DEEP);
        }
        self.end = range.end;
        Ok(Node { value: node.value.used_at(place(self.text, range)), ..node })
    }

    fn scalar(&mut self, decoded: &str, style: ScalarStyle, range: Range<usize>, is_tagged: bool) -> Node {
        let (whole, inner, quoting) = match style {
            ScalarStyle::Plain if decoded.is_empty() => {
                let after = self.end + usize::from(self.written(self.end..self.text.len()).starts_with(':'));
                (after..after, after..after, Quoting::Plain)
            }
            ScalarStyle::Plain => (range.clone(), range, Quoting::Plain),
            ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => {
                let close = range.start + closing_quote(self.written(range.clone()));
                let quoting = if style == ScalarStyle::DoubleQuoted { Quoting::Double } else { Quoting::Plain };
                (range.start..close + 1, range.start + 1..close, quoting)
            }
            ScalarStyle::Literal | ScalarStyle::Folded => {
                let header = self.written(self.end..range.end).find(['|', '>']).map_or(range.start, |at| self.end + at);
                let block = self.written(header..range.end);
                let body = block.find('\n').map_or(range.end, |at| header + at + 1).max(range.start);
                (header..header + block.trim_ascii_end().len(), body..range.end, Quoting::Block)
            }
        };
        self.end = whole.end;
        let text = || align(self.text, inner.clone(), decoded, quoting);
        let kind = match decoded {
            _ if style != ScalarStyle::Plain || is_tagged => Kind::Text(text()),
            "" | "~" | "null" | "Null" | "NULL" => Kind::Null,
            "true" | "True" | "TRUE" => Kind::Bool(true),
            "false" | "False" | "FALSE" => Kind::Bool(false),
            _ if is_number(decoded) => Kind::Number(text()),
            _ => Kind::Text(text()),
        };
        let value = Value::new(kind, place(self.text, whole), Syntax::Yaml);
        Node { value, weight: 1 + decoded.len() / 16, height: 0 }
    }

    fn collection(&mut self, is_list: bool, open: Range<usize>, depth: usize) -> Read<Node> {
        if depth >= MAX_DEPTH {
            return self.refuse(open.start, TOO_DEEP);
        }
        let is_flow = !open.is_empty() && self.written(open.clone()).starts_with(if is_list { '[' } else { '{' });
        let mut start = open.start;
        if is_flow {
            self.end = start + 1;
        } else if is_list && !self.written(start..self.text.len()).starts_with('-') {
            // The parser puts a list that is not indented after its first dash.
            start = self.written(self.end..start).rfind('-').map_or(start, |dash| self.end + dash);
        }
        let mut node = Node { weight: 1, height: 1, ..Node::default() };
        let mut items = Vec::new();
        loop {
            let (event, range) = self.next()?;
            if matches!(event, Event::SequenceEnd | Event::MappingEnd) {
                if is_flow {
                    self.end = self.end.max(character_at(self.text, range.start).end);
                }
                break;
            }
            let item = self.node(event, range, depth + 1)?;
            node.weight += item.weight;
            node.height = node.height.max(item.height + 1);
            items.push(item.value);
        }
        let written = self.written(start..self.end);
        let kind = match &items[..] {
            _ if is_list => Kind::List(Rc::new(items)),
            // `{redacted}` and `{{ name }}` are meant as text.
            [_, value] if is_flow && value.is_null() && !written.contains(": ") && !written.ends_with(":}") => {
                Kind::Text(self.text.slice(start..self.end))
            }
            _ => Kind::Map(Rc::new(entries_of(&items))),
        };
        node.value = Value::new(kind, place(self.text, start..self.end), Syntax::Yaml);
        Ok(node)
    }

    /// The long form of CloudFormation's short tags. Other tools' tags, which are in lower case, mean nothing here.
    fn tagged(&self, node: Node, tag: &Tag, start: usize) -> Node {
        let name = tag.suffix.as_str();
        if tag.handle != "!" || !name.starts_with(|first: char| first.is_ascii_uppercase()) {
            return node;
        }
        let key = if matches!(name, "Ref" | "Condition") { name.to_owned() } else { format!("Fn::{name}") };
        let call = Kind::Map(Rc::new(vec![Entry::new(key, node.value)]));
        let value = Value::new(call, place(self.text, start..self.end), Syntax::Yaml);
        Node { value, height: node.height + 1, ..node }
    }
}

/// Pairs keys with values. What `<<` merges goes first, and only where the map has no such key of its own.
fn entries_of(items: &[Value]) -> Vec<Entry> {
    let (mut own, mut merged) = (Vec::with_capacity(items.len() / 2), Vec::new());
    for [key, value] in items.as_chunks().0 {
        match key.text() {
            Some(key) if key == "<<" => merged.extend(value.items().iter().flat_map(Value::entries)),
            Some(key) => own.push(Entry::new(key.clone(), value.clone())),
            None => own.push(Entry::new(key.as_str().unwrap_or_default(), value.clone())),
        }
    }
    if merged.is_empty() {
        return own;
    }
    let mut taken: HashSet<_> = own.iter().map(|entry| entry.key.as_str()).collect();
    merged.retain(|entry| taken.insert(entry.key.as_str()));
    merged.into_iter().cloned().chain(own).collect()
}

/// Where a quoted scalar closes. The parser's own span may take in a comment after it.
fn closing_quote(written: &str) -> usize {
    let bytes = written.as_bytes();
    let mut at = 1;
    while let (Some(quote), Some(rest)) = (bytes.first(), bytes.get(at..)) {
        match (quote, rest) {
            (b'"', [b'\\', _, ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
            (_, [next, ..]) if next != quote => at += 1,
            _ => break,
        }
    }
    at
}

fn is_number(plain: &str) -> bool {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    plain.strip_prefix('-').unwrap_or(plain).splitn(2, '.').all(digits)
}
