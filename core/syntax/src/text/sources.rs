//! The inputs of a call, and the step from byte offsets to the lines, columns and UTF-16 offsets of the report.

use std::cell::RefCell;

use rolefit_types::{Input, Location};

use super::{InputId, Span, printable_length};

/// Bytes between two marks, which bounds the scan for any one position, even on a single line of many megabytes.
const STRIDE: usize = 256;

pub struct Sources<'a> {
    inputs: &'a [Input],
    /// For each input, as far as it has been asked about.
    marks: Vec<RefCell<Vec<Position>>>,
}

/// Counted from 0, in UTF-16 units.
#[derive(Clone, Copy, Default)]
struct Position {
    line: u32,
    column: u32,
    offset: u32,
}

impl Position {
    fn advance(mut self, bytes: &[u8], range: std::ops::Range<usize>) -> Self {
        let mut index = range.start;
        while let Some(rest @ [byte, ..]) = bytes.get(index..range.end) {
            let plain = printable_length(rest);
            let units = match byte {
                _ if plain > 0 => plain as u32,
                0x80..=0xBF => 0,
                0xF0.. => 2,
                _ => 1,
            };
            self.offset += units;
            self.column += units;
            let ends_line = *byte == b'\n' || (*byte == b'\r' && bytes.get(index + 1) != Some(&b'\n'));
            if ends_line {
                (self.line, self.column) = (self.line + 1, 0);
            }
            index += plain.max(1);
        }
        self
    }
}

impl<'a> Sources<'a> {
    pub fn new(inputs: &'a [Input]) -> Self {
        Self { inputs, marks: inputs.iter().map(|_| RefCell::default()).collect() }
    }

    pub fn inputs(&self) -> &'a [Input] {
        self.inputs
    }

    pub fn input(&self, id: InputId) -> Option<&'a Input> {
        self.inputs.get(id as usize)
    }

    /// What the user wrote at `span`.
    pub fn text(&self, span: Span) -> Option<&'a str> {
        self.input(span.input)?.text.get(span.range())
    }

    pub fn locate(&self, span: Span, label: Option<String>) -> Option<Location> {
        let (start, end) = (self.position(span.input, span.start)?, self.position(span.input, span.end)?);
        Some(Location {
            input: self.input(span.input)?.name.clone(),
            line: start.line + 1,
            column: start.column + 1,
            end_line: end.line + 1,
            end_column: end.column + 1,
            label,
        })
    }

    pub fn utf16_offset(&self, input: InputId, byte: u32) -> Option<u32> {
        Some(self.position(input, byte)?.offset)
    }

    fn position(&self, input: InputId, byte: u32) -> Option<Position> {
        let bytes = self.input(input)?.text.as_bytes();
        let (mut marks, byte) = (self.marks.get(input as usize)?.borrow_mut(), bytes.len().min(byte as usize));
        for end in (marks.len()..=byte / STRIDE).map(|stride| stride * STRIDE) {
            let next = marks.last().map(|last| last.advance(bytes, end - STRIDE..end));
            marks.push(next.unwrap_or_default());
        }
        Some(marks.get(byte / STRIDE)?.advance(bytes, byte / STRIDE * STRIDE..byte))
    }
}
