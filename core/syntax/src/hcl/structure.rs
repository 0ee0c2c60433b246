//! Attributes and blocks.

use super::cursor::Parser;
use super::{Attribute, Block, Body};
use crate::text::Text;

/// How far back a repeated name is looked for, so that a huge body takes linear time.
const REMEMBERED_ATTRIBUTES: usize = 200;

impl Parser<'_> {
    /// Reads up to a closing brace or the end of the text.
    pub fn body(&mut self) -> Body {
        let mut body = Body::default();
        self.ends_at_newline = true;
        while !matches!(self.skip(true), None | Some(b'}')) {
            let start = self.at;
            let name = self.name("an attribute or a block");
            if self.take("=") {
                if body.attributes.iter().rev().take(REMEMBERED_ATTRIBUTES).any(|earlier| earlier.name == name) {
                    self.invalid(start, &format!("`{name}` is set twice"));
                }
                body.attributes.push(Attribute { name, value: self.expression() });
            } else {
                body.blocks.push(self.block(start, name));
            }
            if !matches!(self.peek(), None | Some(b'\n' | b'}')) {
                self.expected("the end of the line");
            }
        }
        body
    }

    fn block(&mut self, start: usize, kind: Text) -> Block {
        let mut labels = Vec::new();
        while !matches!(self.peek(), None | Some(b'{')) {
            labels.push(self.label());
        }
        self.expect("{");
        let outer = self.enter(true);
        let body = self.body();
        self.expect("}");
        self.leave(outer);
        Block { kind, labels, body, span: self.since(start) }
    }

    fn label(&mut self) -> Text {
        if self.peek() != Some(b'"') {
            return self.name("`=`, `{` or a label");
        }
        let start = self.at;
        self.quoted().literal().cloned().unwrap_or_else(|| {
            self.invalid(start, "a label must be a plain string");
            Text::default()
        })
    }
}
