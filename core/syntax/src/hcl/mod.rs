//! HCL, parsed into a small tree. A library's parser, which keeps comments and spacing, would weigh 70 KB more.

mod cursor;
mod expression;
mod json;
mod structure;
mod template;
mod tree;

pub use json::{body_from_json, variables_from_json};
pub use tree::{Attribute, Block, Body, Expr, ExprKind, For, Loop, Part, Step};

use self::cursor::Parser;
use crate::SyntaxError;
use crate::text::Text;

pub fn parse_body(text: &Text) -> Result<Body, Box<SyntaxError>> {
    let mut parser = Parser::new(text);
    let body = parser.body();
    parser.finish().map(|()| body)
}

/// A text that is one expression, such as a pasted `jsonencode({...})`.
pub fn parse_expression(text: &Text) -> Result<Expr, Box<SyntaxError>> {
    let mut parser = Parser::new(text);
    let expression = parser.expression();
    parser.finish().map(|()| expression)
}

/// A file for `templatefile`, or a string of a `.tf.json` file.
pub fn parse_template(text: &Text) -> Result<Expr, Box<SyntaxError>> {
    let mut parser = Parser::new(text);
    let template = parser.template(0, template::Style::Whole);
    parser.finish().map(|()| template)
}
