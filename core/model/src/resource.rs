//! AWS resources under CloudFormation's names, whatever format declares them.

use std::rc::Rc;

use rolefit_syntax::Value;
use rolefit_syntax::text::Span;

use crate::Document;

#[derive(Debug, Clone)]
pub struct Resource {
    /// Such as `AWS::KMS::Key`.
    pub kind: &'static str,
    /// The properties that rolefit reads, with `Arn` and the name even where AWS makes them up. Leaves keep their places.
    pub properties: Value,
    /// As written, in its own format's names.
    pub declaration: Value,
}

/// A service control policy that the inputs declare. It binds only the accounts under its targets.
#[derive(Debug, Clone)]
pub struct Scp {
    pub name: Value,
    pub document: Rc<Document>,
    /// Empty where the inputs attach it to nothing.
    pub targets: Vec<OrgTarget>,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct OrgTarget {
    pub kind: OrgTargetKind,
    pub id: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OrgTargetKind {
    Root,
    Unit,
    Account,
    Unknown,
}
