//! A variable's `type`, as far as it changes a value: sets, and the defaults of optional attributes.

use std::rc::Rc;

use rolefit_syntax::hcl::{Expr, ExprKind};
use rolefit_syntax::{Entry, Kind, Value};

use super::{Evaluation, Scope};

impl Evaluation<'_, '_> {
    pub(super) fn convert(&mut self, value: Value, kind: &Expr, scope: &Scope) -> Value {
        let (name, inner) = match &kind.kind {
            ExprKind::Reference(name, _) => (name, None),
            ExprKind::Call { name, arguments, .. } => (name, arguments.first()),
            _ => return value,
        };
        if self.spend(1, kind.span).is_none() {
            return value;
        }
        let converted = match (name.as_str(), inner, &value.kind) {
            ("string", _, Kind::Number(_) | Kind::Bool(_)) => Kind::Text(super::collection::identity(&value)),
            ("bool", _, Kind::Text(_)) => value.as_bool().map_or_else(|| value.kind.clone(), Kind::Bool),
            ("number", _, Kind::Text(text)) if !text.has_symbol() => Kind::Number(text.clone()),
            ("optional", Some(inner), _) => return self.convert(value, inner, scope),
            ("list" | "set", Some(inner), Kind::List(items)) => {
                let items: Vec<Value> = items.iter().map(|item| self.convert(item.clone(), inner, scope)).collect();
                if *name == "set" { self.set(&items).kind } else { Kind::List(Rc::new(items)) }
            }
            ("map", Some(inner), Kind::Map(entries)) => {
                let convert =
                    |entry: &Entry| Entry::new(entry.key.clone(), self.convert(entry.value.clone(), inner, scope));
                Kind::Map(Rc::new(entries.iter().map(convert).collect()))
            }
            ("object", Some(Expr { kind: ExprKind::Object(fields), .. }), Kind::Map(_)) => {
                let fields = fields.iter().filter_map(|(name, kind)| self.field(&value, name, kind, scope));
                Kind::Map(Rc::new(fields.collect()))
            }
            _ => return value,
        };
        let converted = Value { kind: converted, ..value };
        if *name == "object" { converted } else { self.typed(converted) }
    }

    fn field(&mut self, object: &Value, name: &Expr, kind: &Expr, scope: &Scope) -> Option<Entry> {
        let name = name.literal()?;
        self.spend(object.entries().len() / 32, kind.span)?;
        let given = super::expression::index(object, &Value::from_text(name.clone())).filter(|value| !value.is_null());
        let value = given.or_else(|| match &kind.kind {
            ExprKind::Call { name, arguments, .. } if *name == "optional" => self.evaluate(arguments.get(1)?, scope),
            _ => None,
        });
        let key = object.entry(name).map_or_else(|| name.as_str().into(), |entry| entry.key.clone());
        Some(Entry::new(key, self.convert(value.unwrap_or_default(), kind, scope)))
    }
}
