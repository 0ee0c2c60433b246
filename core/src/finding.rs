//! A finding as rules make it: with spans, symbols, and changes to the model in place of edits.

use std::rc::Rc;

use rolefit_types::Severity;

use rolefit_iam::Request;
use rolefit_model::{Change, Fix};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Label, Span};

/// A rule's stable name and its page, from which the site and `rolefit explain` are made.
#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    /// One sentence: what it finds.
    pub summary: &'static str,
    /// Why it matters.
    pub why: &'static str,
    /// An input that has the finding, and the same input mended. A test checks both.
    pub bad: &'static str,
    pub good: &'static str,
    /// The `--controller` that the examples need, or nothing.
    pub controller: &'static str,
    pub limits: &'static str,
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The fault, with names and values between backticks. It may hold symbols.
    pub message: String,
    /// What breaks, as the message ends, for another finding that takes this one's requests over.
    pub consequence: Option<String>,
    pub help: Option<String>,
    /// The main one first.
    pub labels: Vec<Label>,
    /// Only those that are not allowed.
    pub requests: Vec<Rc<Request>>,
    pub why: Option<Why>,
    pub fix: Option<Fix>,
}

/// How the first of a finding's requests was decided.
#[derive(Debug, Clone, Default)]
pub struct Why {
    pub statement: Span,
    pub failures: Vec<rolefit_iam::Failure>,
    pub evidence: Option<String>,
}

impl Rule {
    pub fn finding(&'static self, severity: Severity, message: impl Into<String>) -> Finding {
        let (message, labels, requests) = (message.into(), Vec::new(), Vec::new());
        Finding { rule: self, severity, message, consequence: None, help: None, labels, requests, why: None, fix: None }
    }

    pub fn error(&'static self, message: impl Into<String>) -> Finding {
        self.finding(Severity::Error, message)
    }

    pub fn warning(&'static self, message: impl Into<String>) -> Finding {
        self.finding(Severity::Warning, message)
    }

    pub fn info(&'static self, message: impl Into<String>) -> Finding {
        self.finding(Severity::Info, message)
    }
}

impl Finding {
    pub fn is_alarm(&self) -> bool {
        self.severity != Severity::Info
    }

    /// Adds a place. The label may be empty.
    pub fn at(mut self, span: Span, label: impl Into<String>) -> Self {
        Label::add(&mut self.labels, span, label);
        self
    }

    /// Adds where a value is used and, if that is elsewhere, where it is defined.
    pub fn at_value(self, value: &Value, label: impl Into<String>) -> Self {
        let finding = self.at(value.span, label);
        if value.span.contains(value.defined) { finding } else { finding.at(value.defined, "defined here") }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn fix(self, title: impl Into<String>, changes: Vec<Change>) -> Self {
        Self { fix: (!changes.is_empty()).then(|| Fix { title: title.into(), changes }), ..self }
    }
}
