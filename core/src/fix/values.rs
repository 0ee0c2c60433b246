//! Values that the printer writes in a special way.

use std::rc::Rc;

use rolefit_syntax::text::Span;
use rolefit_syntax::{Entry, Kind, Syntax, Value};

/// Holds a place in printed text, which is then filled with the user's own text.
pub const HOLE: &str = "\0";

/// Text that is printed as it is, such as a Terraform expression. Only a number is never quoted.
pub fn verbatim(text: &str) -> Value {
    Value { kind: Kind::Number(text.into()), ..Value::default() }
}

/// A document in a string, which HCL prints with `jsonencode`.
pub fn encoded(tree: Value) -> Value {
    Value { kind: Kind::Encoded(Rc::new(tree)), ..Value::default() }
}

/// A map that HCL prints as a block.
pub fn block(entries: Vec<Entry>) -> Value {
    Value::new(Kind::Map(Rc::new(entries)), Span::NOWHERE, Syntax::HclBlock)
}
