//! HCL as the evaluator needs it: no trivia, strings decoded, and every place an offset into the user's input.

use crate::text::{Span, Text};
use crate::{Kind, Syntax, Value};

#[derive(Clone, Default)]
pub struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

#[derive(Clone)]
pub struct Attribute {
    pub name: Text,
    pub value: Expr,
}

#[derive(Clone, Default)]
pub struct Block {
    pub kind: Text,
    pub labels: Vec<Text>,
    pub body: Body,
    pub span: Span,
}

#[derive(Clone)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum ExprKind {
    Literal(Value),
    Template(Vec<Part>),
    Tuple(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    /// A name and the steps after it, such as `var.teams[0].name`.
    Reference(Text, Vec<Step>),
    Traversal(Box<Expr>, Vec<Step>),
    /// A function or an operator. The conditional is `?`.
    Call {
        name: Text,
        arguments: Vec<Expr>,
        spreads_last: bool,
    },
    For(Box<For>),
}

#[derive(Clone)]
pub enum Step {
    Attribute(Text),
    Index(Expr),
    /// `[*]` takes in every later step, and the older `.*` only attributes.
    Splat {
        is_full: bool,
    },
}

#[derive(Clone)]
pub struct For {
    pub each: Loop,
    /// Present where the result is an object.
    pub key: Option<Expr>,
    pub value: Expr,
    pub condition: Option<Expr>,
    pub groups: bool,
}

/// `for key, value in collection`.
#[derive(Clone)]
pub struct Loop {
    pub key: Option<Text>,
    pub value: Text,
    pub collection: Expr,
}

#[derive(Clone)]
pub enum Part {
    Literal(Text),
    /// With the place of the whole `${...}`.
    Interpolation(Expr, Span),
    If(Expr, Vec<Part>, Vec<Part>),
    For(Loop, Vec<Part>),
}

impl Body {
    pub fn get(&self, name: &str) -> Option<&Expr> {
        self.attributes.iter().find(|attribute| attribute.name == name).map(|attribute| &attribute.value)
    }

    /// An attribute that is written as a plain string.
    pub fn literal(&self, name: &str) -> Option<&Text> {
        self.get(name)?.literal()
    }

    /// Calls `visit` with every expression, at any depth.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        self.attributes.iter().for_each(|attribute| attribute.value.walk(visit));
        self.blocks.iter().for_each(|block| block.body.walk(visit));
    }
}

impl Block {
    pub fn label(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", Text::as_str)
    }
}

impl Expr {
    pub fn constant(kind: Kind, span: Span) -> Self {
        Self { kind: ExprKind::Literal(Value::new(kind, span, Syntax::Hcl)), span }
    }

    /// The expression that always gives `value`.
    pub fn of(value: Value) -> Self {
        Self { span: value.span, kind: ExprKind::Literal(value) }
    }

    pub fn literal(&self) -> Option<&Text> {
        match &self.kind {
            ExprKind::Literal(value) => value.text(),
            _ => None,
        }
    }

    /// Calls `visit` with this expression and every one within it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        match &self.kind {
            ExprKind::Literal(_) => {}
            ExprKind::Template(parts) => walk_parts(parts, visit),
            ExprKind::Tuple(items) | ExprKind::Call { arguments: items, .. } => {
                items.iter().for_each(|item| item.walk(visit));
            }
            ExprKind::Object(entries) => {
                for (key, value) in entries {
                    key.walk(visit);
                    value.walk(visit);
                }
            }
            ExprKind::Reference(_, steps) => walk_steps(steps, visit),
            ExprKind::Traversal(base, steps) => {
                base.walk(visit);
                walk_steps(steps, visit);
            }
            ExprKind::For(each) => {
                let parts =
                    [Some(&each.each.collection), each.key.as_ref(), Some(&each.value), each.condition.as_ref()];
                parts.into_iter().flatten().for_each(|part| part.walk(visit));
            }
        }
    }
}

fn walk_steps<'a>(steps: &'a [Step], visit: &mut dyn FnMut(&'a Expr)) {
    for step in steps {
        if let Step::Index(index) = step {
            index.walk(visit);
        }
    }
}

fn walk_parts<'a>(parts: &'a [Part], visit: &mut dyn FnMut(&'a Expr)) {
    for part in parts {
        match part {
            Part::Literal(_) => {}
            Part::Interpolation(expr, _) => expr.walk(visit),
            Part::If(condition, then, otherwise) => {
                condition.walk(visit);
                walk_parts(then, visit);
                walk_parts(otherwise, visit);
            }
            Part::For(each, body) => {
                each.collection.walk(visit);
                walk_parts(body, visit);
            }
        }
    }
}
