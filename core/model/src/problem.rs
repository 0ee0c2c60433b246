//! What is wrong with an input's text. A reader says what kind of problem it met, and never how severe it is.

use rolefit_syntax::SyntaxError;
use rolefit_syntax::text::{Label, Span};

use crate::Fix;

#[derive(Debug, Clone)]
pub struct Problem {
    pub kind: ProblemKind,
    pub message: String,
    /// The primary label comes first.
    pub labels: Vec<Label>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
    /// Whether anything that was read depends on the file. False for one that was only found in a folder and that
    /// nothing names, such as a test's fixture.
    pub is_depended_on: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProblemKind {
    /// The text does not parse.
    Syntax,
    /// The text parses, but the tool that it is meant for rejects it.
    Invalid,
    /// The tool accepts the text, but does not do what was meant.
    Misleading,
    /// The text exceeds one of rolefit's own limits.
    Limit,
    DuplicateKey,
    InactivePolicyVersion,
    /// The text is in no format that rolefit reads.
    Unrecognized,
    /// A policy is fetched from a branch.
    MovingPolicyUrl,
}

impl Problem {
    pub fn new(kind: ProblemKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), labels: Vec::new(), help: None, fix: None, is_depended_on: true }
    }

    /// Adds a place. The label may be empty.
    pub fn at(mut self, span: Span, label: impl Into<String>) -> Self {
        Label::add(&mut self.labels, span, label);
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl From<SyntaxError> for Problem {
    fn from(error: SyntaxError) -> Self {
        Self { labels: error.labels, help: error.help, ..Self::new(ProblemKind::Syntax, error.message) }
    }
}
