//! Outlines: short modules of rolefit's own that stand in for well-known remote ones. They are written nowhere in the
//! inputs, and declare no variables.

use std::rc::Rc;

use rolefit_syntax::text::Span;
use rolefit_syntax::{Entry, Kind, Syntax, Value};

use super::{Evaluation, Instance, unknown};

impl Evaluation<'_, '_> {
    pub(super) fn is_outline(&self, module: usize) -> bool {
        self.config(module).is_some_and(|config| config.is_outline)
    }

    /// An argument of the call, which is null where it is left out.
    pub(super) fn outline_argument(&mut self, module: usize, name: &str) -> Value {
        let given = self.once(module, name, Span::NOWHERE, &mut |this| {
            vec![Instance { value: this.given(module, name).unwrap_or_default(), ..Instance::default() }]
        });
        given
            .and_then(|given| Some(given.first()?.value.clone()))
            .unwrap_or_else(|| unknown::named(name, self.address(module)))
    }

    /// The call's `version`, as far as its arguments narrow that.
    pub(super) fn outline_version(&mut self, module: usize) -> Value {
        let written = self.outline_argument(module, "version");
        match self.modules.get(module).filter(|module| module.version != written.str()) {
            Some(module) => Value::from_text(module.version.as_str()),
            None => written,
        }
    }

    /// A resource of an outline, as declared by the user's `module` block.
    pub(super) fn at_call(&self, module: usize, resource: &Value) -> Value {
        let caller = |module: usize| self.modules.get(module)?.caller.as_ref();
        let mut callers = std::iter::successors(caller(module), |(scope, _)| caller(scope.module));
        let Some((_, call)) = callers.find(|(scope, _)| !self.is_outline(scope.module)) else {
            return resource.clone();
        };
        let source = call.body.get("source").map_or(call.span, |source| source.span);
        Value::new(placed(resource, source).kind, call.span, Syntax::Computed)
    }
}

/// Gives each part that is written nowhere the place of what it is made of, or else `fallback`. None can be edited.
fn placed(value: &Value, fallback: Span) -> Value {
    if value.defined.is_somewhere() {
        return value.clone();
    }
    let kind = match &value.kind {
        Kind::List(items) => Kind::List(Rc::new(items.iter().map(|item| placed(item, fallback)).collect())),
        Kind::Map(entries) => Kind::Map(Rc::new(
            entries.iter().map(|entry| Entry::new(entry.key.as_str(), placed(&entry.value, fallback))).collect(),
        )),
        Kind::Encoded(tree) => Kind::Encoded(Rc::new(placed(tree, fallback))),
        other => other.clone(),
    };
    let made_of = match &kind {
        Kind::List(items) => items.iter().map(|item| item.span).reduce(Span::through),
        _ => value.text().and_then(|text| text.pieces().next_back()).map(|piece| piece.source),
    };
    Value::new(kind, value.span.or(made_of.unwrap_or(fallback)), Syntax::Computed)
}
