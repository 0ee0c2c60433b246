//! Expressions.

use super::cursor::Parser;
use super::{Expr, ExprKind, For, Loop, Step};
use crate::Kind;
use crate::text::Text;

/// Each with how tightly it binds. `<=` comes before `<`, which it starts with.
const OPERATORS: [(&str, u8); 13] = [
    ("||", 1),
    ("&&", 2),
    ("==", 3),
    ("!=", 3),
    ("<=", 4),
    (">=", 4),
    ("<", 4),
    (">", 4),
    ("+", 5),
    ("-", 5),
    ("*", 6),
    ("/", 6),
    ("%", 6),
];

/// A chain of operators is a tree as deep as it is long.
const MAX_OPERATORS: usize = 128;

impl Parser<'_> {
    pub fn expression(&mut self) -> Expr {
        self.peek();
        let start = self.at;
        let condition = self.binary(0);
        if !self.take("?") {
            return condition;
        }
        let outer = self.enter(self.ends_at_newline);
        let then = self.expression();
        self.expect(":");
        let otherwise = self.expression();
        self.leave(outer);
        self.operation(start, "?", vec![condition, then, otherwise])
    }

    fn operation(&self, start: usize, name: &str, arguments: Vec<Expr>) -> Expr {
        Expr { kind: ExprKind::Call { name: name.into(), arguments, spreads_last: false }, span: self.since(start) }
    }

    /// Operands, and the operators between them that bind more tightly than `min_precedence`.
    fn binary(&mut self, min_precedence: u8) -> Expr {
        self.peek();
        let (start, beside) = (self.at, std::mem::take(&mut self.operators));
        let mut left = self.unary();
        while let Some((name, precedence)) = self.operator(min_precedence) {
            let right = self.binary(precedence);
            left = self.operation(start, name, vec![left, right]);
            self.operators += 1;
            if self.operators > MAX_OPERATORS {
                self.refuse(start, "This expression chains more than 128 operators, which is rolefit's limit.");
            }
        }
        self.operators = self.operators.max(beside);
        left
    }

    fn operator(&mut self, min_precedence: u8) -> Option<(&'static str, u8)> {
        let ahead = self.ahead();
        if !ahead.starts_with(['|', '&', '=', '!', '<', '>', '+', '-', '*', '/', '%']) {
            return None;
        }
        let &(name, precedence) = OPERATORS.iter().find(|(name, _)| ahead.starts_with(name))?;
        (precedence > min_precedence && self.take(name)).then_some((name, precedence))
    }

    fn unary(&mut self) -> Expr {
        self.peek();
        let start = self.at;
        let name = match *self.rest().as_bytes() {
            [b'!', ..] => "!",
            [b'-', next, ..] if !next.is_ascii_digit() => "-",
            _ => return self.traversal(),
        };
        self.at += 1;
        let outer = self.enter(self.ends_at_newline);
        let operand = self.unary();
        self.leave(outer);
        self.operation(start, name, vec![operand])
    }

    fn traversal(&mut self) -> Expr {
        let start = self.at;
        let base = self.term();
        let mut steps = Vec::new();
        while let Some(step) = self.step() {
            steps.push(step);
        }
        steps.shrink_to_fit();
        let kind = match base.kind {
            _ if steps.is_empty() => return base,
            ExprKind::Reference(name, before) if before.is_empty() => ExprKind::Reference(name, steps),
            _ => ExprKind::Traversal(Box::new(base), steps),
        };
        Expr { kind, span: self.since(start) }
    }

    fn step(&mut self) -> Option<Step> {
        if !self.ahead().starts_with(['[', '.']) {
            return None;
        }
        if self.take("[") {
            let outer = self.enter(false);
            let step = if self.take("*") { Step::Splat { is_full: true } } else { Step::Index(self.expression()) };
            self.expect("]");
            self.leave(outer);
            return Some(step);
        }
        if self.ahead().starts_with("...") || !self.take(".") {
            return None;
        }
        Some(match self.peek() {
            Some(b'*') if self.take("*") => Step::Splat { is_full: false },
            Some(b'0'..=b'9') => {
                let start = self.at;
                self.skip_digits();
                Step::Index(self.number_since(start))
            }
            _ => Step::Attribute(self.name("an attribute's name")),
        })
    }

    fn term(&mut self) -> Expr {
        let start = self.at;
        let kind = match *self.rest().as_bytes() {
            [b'"', ..] => return self.quoted(),
            [b'<', b'<', ..] => return self.heredoc(),
            [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => return self.number(),
            [b'(', ..] => return self.parenthesis(),
            [opener @ (b'[' | b'{'), ..] => self.collection(opener == b'{'),
            _ => {
                let name = self.name("an expression");
                match name.as_str() {
                    "null" => return Expr::constant(Kind::Null, self.since(start)),
                    "true" | "false" => return Expr::constant(Kind::Bool(name == "true"), self.since(start)),
                    _ => self.reference_or_call(name),
                }
            }
        };
        Expr { kind, span: self.since(start) }
    }

    fn skip_digits(&mut self) {
        self.skip_while(|character| character.is_ascii_digit());
    }

    fn number(&mut self) -> Expr {
        let start = self.at;
        loop {
            self.at += 1;
            self.skip_digits();
            match *self.rest().as_bytes() {
                [b'.' | b'e' | b'E', b'0'..=b'9', ..] => {}
                [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => self.at += 1,
                _ => return self.number_since(start),
            }
        }
    }

    fn number_since(&self, start: usize) -> Expr {
        Expr::constant(Kind::Number(self.text.slice(start..self.at)), self.since(start))
    }

    fn parenthesis(&mut self) -> Expr {
        self.at += 1;
        let outer = self.enter(false);
        let inner = self.expression();
        self.expect(")");
        self.leave(outer);
        inner
    }

    fn reference_or_call(&mut self, mut name: Text) -> ExprKind {
        // Of `provider::aws::arn_parse`, the last name is kept.
        while self.take("::") {
            name = self.name("a function's name");
        }
        if !self.take("(") {
            return ExprKind::Reference(name, Vec::new());
        }
        let outer = self.enter(false);
        let (arguments, spreads_last) = self.items(")");
        self.leave(outer);
        ExprKind::Call { name: name.as_str().into(), arguments, spreads_last }
    }

    /// Expressions between commas, and whether `...` follows the last.
    fn items(&mut self, closer: &str) -> (Vec<Expr>, bool) {
        let (mut items, mut spreads_last) = (Vec::new(), false);
        while self.has_next_item(closer) {
            items.push(self.expression());
            spreads_last = closer == ")" && self.take("...");
            if !self.take(",") && !self.ahead().starts_with(closer) {
                self.expected(&format!("`,` or `{closer}`"));
            }
        }
        items.shrink_to_fit();
        (items, spreads_last)
    }

    fn collection(&mut self, is_object: bool) -> ExprKind {
        self.at += 1;
        let outer = self.enter(false);
        let kind = if self.take("for") {
            ExprKind::For(Box::new(self.comprehension(is_object)))
        } else if is_object {
            ExprKind::Object(self.entries())
        } else {
            ExprKind::Tuple(self.items("]").0)
        };
        self.leave(outer);
        kind
    }

    fn entries(&mut self) -> Vec<(Expr, Expr)> {
        let mut entries = Vec::new();
        self.ends_at_newline = true;
        while self.has_next_item("}") {
            let key = self.key();
            if !self.take(":") {
                self.expect("=");
            }
            entries.push((key, self.expression()));
            if !self.take(",") && !matches!(self.peek(), None | Some(b'\n' | b'}')) {
                self.expected("`,`, `}` or the end of the line");
            }
        }
        entries
    }

    /// A bare name is a string, not a reference.
    fn key(&mut self) -> Expr {
        let (start, is_bare) = (self.at, self.is_at_identifier());
        let key = self.expression();
        if is_bare && self.source(start..self.at).chars().all(super::cursor::is_identifier_part) {
            return Expr::constant(Kind::Text(self.text.slice(start..self.at)), key.span);
        }
        key
    }

    /// What follows `for`, up to the end of the collection.
    pub fn loop_head(&mut self) -> Loop {
        let first = self.name("a name");
        let (key, value) = if self.take(",") { (Some(first), self.name("a name")) } else { (None, first) };
        self.expect("in");
        Loop { key, value, collection: self.expression() }
    }

    fn comprehension(&mut self, is_object: bool) -> For {
        let each = self.loop_head();
        self.expect(":");
        let key = is_object.then(|| self.expression());
        if is_object {
            self.expect("=>");
        }
        let value = self.expression();
        let groups = is_object && self.take("...");
        let condition = self.take("if").then(|| self.expression());
        self.expect(if is_object { "}" } else { "]" });
        For { each, key, value, condition, groups }
    }
}
