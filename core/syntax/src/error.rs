//! Why a text does not parse.

use crate::text::{Label, Span};

#[derive(Debug, Clone)]
pub struct SyntaxError {
    pub message: String,
    /// The main one first.
    pub labels: Vec<Label>,
    pub help: Option<String>,
}

impl SyntaxError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), labels: Vec::new(), help: None }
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
