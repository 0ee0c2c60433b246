//! Literals, templates, loops and traversals.

use std::rc::Rc;

use indexmap::IndexMap;
use rolefit_syntax::hcl::{Expr, ExprKind, For, Loop, Part, Step};
use rolefit_syntax::text::{Span, Spelling, Text, TextBuilder};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

use super::budget::{BYTES_PER_STEP, MAX_TEXT};
use super::collection::{integer, list, map, string};
use super::{Evaluation, Scope, unknown};

impl Evaluation<'_, '_> {
    pub(super) fn evaluate(&mut self, expr: &Expr, scope: &Scope) -> Option<Value> {
        self.enter(expr.span)?;
        let value = match &expr.kind {
            ExprKind::Literal(value) => Some(value.clone()),
            ExprKind::Template(parts) => self.template(parts, expr.span, scope),
            ExprKind::Tuple(items) => self.tuple(items, expr.span, scope),
            ExprKind::Object(entries) => self.object(entries, expr.span, scope),
            ExprKind::Reference(root, steps) => self.reference(root, steps, expr.span, scope),
            ExprKind::Traversal(base, steps) => {
                self.evaluate(base, scope).and_then(|base| self.traverse(base, steps, scope))
            }
            ExprKind::Call { name, arguments, spreads_last } => {
                self.call(name, arguments, *spreads_last, expr.span, scope)
            }
            ExprKind::For(each) => self.comprehension(each, scope),
        };
        self.leave();
        let value = value?;
        // What an outline makes has no text of its own. For `yamlencode` the syntax tells the format.
        let is_made = !value.defined.is_somewhere() && value.syntax != Syntax::Yaml;
        let syntax = if is_made { Syntax::Computed } else { value.syntax };
        Some(Value { span: expr.span.or(value.span), defined: value.defined.or(expr.span), syntax, ..value })
    }

    /// For an attribute, where a failure is Terraform's to report.
    pub(super) fn or_unknown(&mut self, expr: &Expr, scope: &Scope) -> Value {
        let value = self.evaluate(expr, scope).filter(|value| self.weigh(value, expr.span).is_some());
        value.unwrap_or_else(|| {
            let owner = format!("{}:{}:{}", self.address(scope.module), expr.span.input, expr.span.start);
            Value::new(unknown::named("...", &owner).kind, expr.span, Syntax::Computed)
        })
    }

    pub(super) fn each_of(&mut self, items: &[Expr], scope: &Scope) -> Option<Vec<Value>> {
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            values.push(self.evaluate(item, scope)?);
        }
        Some(values)
    }

    fn tuple(&mut self, items: &[Expr], span: Span, scope: &Scope) -> Option<Value> {
        Some(Value::new(Kind::List(Rc::new(self.each_of(items, scope)?)), span, Syntax::Hcl))
    }

    fn object(&mut self, written: &[(Expr, Expr)], span: Span, scope: &Scope) -> Option<Value> {
        let mut entries = Vec::with_capacity(written.len());
        for (key, value) in written {
            entries.push(Entry::new(string(&self.evaluate(key, scope)?)?, self.evaluate(value, scope)?));
        }
        Some(Value::new(Kind::Map(Rc::new(entries)), span, Syntax::Hcl))
    }

    fn template(&mut self, parts: &[Part], span: Span, scope: &Scope) -> Option<Value> {
        if let [Part::Interpolation(only, _)] = parts {
            return self.evaluate(only, scope);
        }
        let (mut text, mut undecided) = (TextBuilder::default(), None);
        self.render(parts, scope, &mut text, &mut undecided)?;
        let rendered = Value::new(Kind::Text(text.finish()), span, Syntax::Hcl);
        Some(match undecided {
            Some(cause) => unknown::result("template", &[cause, list(vec![rendered])]),
            None => rendered,
        })
    }

    /// Leaves in `undecided` an unknown that a directive depends on.
    fn render(
        &mut self,
        parts: &[Part],
        scope: &Scope,
        text: &mut TextBuilder,
        undecided: &mut Option<Value>,
    ) -> Option<()> {
        for part in parts {
            let (before, mut place) = (text.as_str().len(), Span::NOWHERE);
            match part {
                Part::Literal(literal) => {
                    place = literal.span().unwrap_or_default();
                    text.push(literal);
                }
                Part::Interpolation(expr, span) => {
                    place = *span;
                    let value = self.evaluate(expr, scope)?;
                    let chars = string(&value)?;
                    // A whole document keeps its own places, so that a finding can point inside it.
                    if matches!(value.kind, Kind::Encoded(_)) || chars.contains('\n') || !span.is_somewhere() {
                        text.push(&chars);
                    } else {
                        text.push_at(&chars, *span, Spelling::Expression);
                    }
                }
                Part::If(condition, then, otherwise) => match self.evaluate(condition, scope)? {
                    condition if condition.is_unknown() => *undecided = Some(condition),
                    condition => {
                        self.render(if condition.as_bool()? { then } else { otherwise }, scope, text, undecided)?
                    }
                },
                Part::For(each, body) => match self.evaluate(&each.collection, scope)? {
                    collection if collection.is_unknown() => *undecided = Some(collection),
                    collection => {
                        let scopes = self.iterations(each, &collection, scope)?;
                        if scopes.len() > 1 {
                            self.repeated.push(extent(body));
                        }
                        for scope in scopes {
                            self.render(body, &scope, text, undecided)?;
                        }
                    }
                },
            }
            if text.as_str().len() > MAX_TEXT {
                return self.refuse_size(place);
            }
            self.spend(1 + (text.as_str().len() - before) / BYTES_PER_STEP, place)?;
        }
        Some(())
    }

    /// A scope for each iteration of a loop.
    fn iterations(&mut self, each: &Loop, collection: &Value, scope: &Scope) -> Option<Vec<Scope>> {
        let pairs = self.pairs(collection)?;
        self.spend(pairs.len(), each.collection.span)?;
        let bind = |(key, value): (Value, Value)| {
            each.key.as_ref().map_or_else(|| scope.clone(), |name| scope.with(name, key)).with(&each.value, value)
        };
        Some(pairs.into_iter().map(bind).collect())
    }

    /// An item that may or may not pass the `if` is kept as an unknown, which neither grants nor denies for certain.
    fn comprehension(&mut self, each: &For, scope: &Scope) -> Option<Value> {
        let collection = self.evaluate(&each.each.collection, scope)?;
        if collection.is_unknown() {
            let place = Value::from_text(format!("{}:{}", each.value.span.input, each.value.span.start));
            return Some(unknown::result("for", &[collection, list(vec![place])]));
        }
        let mut entries = Vec::new();
        for scope in self.iterations(&each.each, &collection, scope)? {
            let passes = each.condition.as_ref().map(|condition| self.evaluate(condition, &scope));
            match passes {
                Some(Some(condition)) if condition.is_unknown() => entries.push(unknown::opening(&condition)),
                Some(condition) if !condition.as_ref()?.as_bool()? => {}
                _ => {
                    let key = each.key.as_ref().map_or(Some("".into()), |key| string(&self.evaluate(key, &scope)?))?;
                    entries.push(Entry::new(key, self.evaluate(&each.value, &scope)?));
                }
            }
        }
        if entries.len() > 1 {
            self.repeated.push(each.value.span);
        }
        Some(match each.key {
            None => list(entries.into_iter().map(|entry| entry.value).collect()),
            Some(_) if each.groups => map(grouped(entries)),
            Some(_) => map(entries),
        })
    }

    pub(super) fn traverse(&mut self, mut value: Value, mut steps: &[Step], scope: &Scope) -> Option<Value> {
        while let Some((step, rest)) = steps.split_first() {
            steps = rest;
            self.spend(1 + value.entries().len() / BYTES_PER_STEP, value.span)?;
            value = match step {
                Step::Attribute(name) if !value.is_list() => index(&value, &Value::from_text(name.clone()))?,
                Step::Attribute(_) => return None,
                Step::Index(key) => index(&value, &self.evaluate(key, scope)?)?,
                Step::Splat { is_full } => {
                    let taken = steps.iter().take_while(|step| *is_full || matches!(step, Step::Attribute(_))).count();
                    let (inner, rest) = steps.split_at(taken);
                    steps = rest;
                    self.splat(&value, inner, scope)?
                }
            };
        }
        Some(value)
    }

    fn splat(&mut self, value: &Value, steps: &[Step], scope: &Scope) -> Option<Value> {
        self.enter(value.span)?;
        let value = unknown::settled(value);
        let items: Option<Vec<Value>> =
            value.items().iter().map(|item| self.traverse(item.clone(), steps, scope)).collect();
        self.leave();
        if value.is_unknown() { items?.pop() } else { items.map(list) }
    }
}

/// `collection[key]`.
pub fn index(collection: &Value, key: &Value) -> Option<Value> {
    let name = string(key)?;
    match &collection.kind {
        Kind::Text(text) if text.is_symbol() => Some(unknown::member(text, &name)),
        Kind::Map(_) => match (collection.entry(&name), unknown::rest_of(collection)) {
            (Some(entry), _) => Some(entry.value.clone()),
            (None, Some(rest)) => Some(unknown::member(rest, &name)),
            // A provider computes more attributes of a nested block than are written in it.
            (None, None) if collection.syntax == Syntax::HclBlock => {
                Some(unknown::named(&name, &format!("{}:{}", collection.defined.input, collection.defined.start)))
            }
            (None, None) => name.has_symbol().then(|| unknown::result("lookup", &[collection.clone(), key.clone()])),
        },
        Kind::List(_) if name.has_symbol() => Some(unknown::result("element", &[collection.clone(), key.clone()])),
        Kind::List(items) => items.get(usize::try_from(integer(key)?).ok()?).cloned(),
        _ => None,
    }
}

/// One entry for each key, with the list of its values, in the order of first appearance.
pub fn grouped(entries: Vec<Entry>) -> Vec<Entry> {
    let mut groups = IndexMap::<String, (Text, Vec<Value>)>::new();
    for Entry { key, value } in entries {
        groups.entry(key.to_string()).or_insert_with(|| (key, Vec::new())).1.push(value);
    }
    groups.into_values().map(|(key, values)| Entry::new(key, list(values))).collect()
}

fn extent(parts: &[Part]) -> Span {
    let place = |part: &Part| match part {
        Part::Literal(text) => text.span().unwrap_or_default(),
        Part::Interpolation(_, span) => *span,
        Part::If(_, then, otherwise) => extent(then).through(extent(otherwise)),
        Part::For(_, body) => extent(body),
    };
    parts.iter().map(place).filter(|span| span.is_somewhere()).reduce(Span::through).unwrap_or_default()
}
