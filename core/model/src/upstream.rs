//! Policies that the user does not write: a well-known module's, or one that is fetched from a project's repository.

use std::cell::LazyCell;
use std::fmt;
use std::rc::Rc;

use rolefit_syntax::text::Span;

use crate::{Document, Fix};

pub struct Upstream {
    /// Such as "terraform-aws-eks 21.1.5".
    pub title: String,
    /// Where the user picks its version.
    pub span: Span,
    /// The user may get a version that is newer than any that rolefit knows.
    pub may_be_newer: bool,
    /// For a managed policy that comes near IAM's limit: its characters as the module writes it, without white space.
    pub least_size: Option<usize>,
    /// The policies that the user could switch to, the smallest step first. Computed only if something is denied.
    pub alternatives: LazyCell<Vec<Alternative>, Box<dyn FnOnce() -> Vec<Alternative>>>,
}

pub struct Alternative {
    pub document: Rc<Document>,
    /// A phrase that follows "Use".
    pub how_to_get: String,
    /// The switch takes only an argument of the module, and no other version.
    pub is_argument: bool,
    /// See [`Upstream::least_size`].
    pub least_size: Option<usize>,
    /// Left out where the step takes more than an edit, as a new major version does.
    pub fix: Option<Fix>,
}

impl fmt::Debug for Upstream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.title)
    }
}
