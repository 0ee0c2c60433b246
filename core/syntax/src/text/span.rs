//! A place in the user's own text.

/// An index into a call's inputs.
pub type InputId = u32;

/// A range of bytes in an input, exactly as the caller gave it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub input: InputId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The place of what no input holds, such as an AWS managed policy. The report drops it.
    pub const NOWHERE: Self = Self { input: InputId::MAX, start: 0, end: 0 };

    pub fn new(input: InputId, range: std::ops::Range<usize>) -> Self {
        Self { input, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_somewhere(self) -> bool {
        self.input != InputId::MAX
    }

    pub fn or(self, fallback: Self) -> Self {
        if self.is_somewhere() { self } else { fallback }
    }

    pub fn contains(self, other: Self) -> bool {
        self.input == other.input && self.start <= other.start && other.end <= self.end
    }

    /// From here to the end of `last`, if that follows in the same input.
    pub fn through(self, last: Self) -> Self {
        if last.input == self.input && last.end >= self.end { Self { end: last.end, ..self } } else { self }
    }
}

impl Default for Span {
    fn default() -> Self {
        Self::NOWHERE
    }
}

/// A place that a message points at, and what it says there.
#[derive(Debug, Clone)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

impl Label {
    /// Adds one, unless its place is nowhere or has a label already.
    pub fn add(labels: &mut Vec<Self>, span: Span, text: impl Into<String>) {
        if span.is_somewhere() && labels.iter().all(|label| label.span != span) {
            labels.push(Self { span, text: text.into() });
        }
    }
}
