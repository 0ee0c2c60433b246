//! Terraform's operators and functions. One that is not here, or whose arguments are unknown, gives an unknown.

mod collections;
mod encodings;
mod format;
mod operators;
mod pattern;
mod strings;

use std::rc::Rc;

use rolefit_iam::Truth;
use rolefit_syntax::hcl::{self, Expr, ExprKind};
use rolefit_syntax::text::Span;
use rolefit_syntax::{self, Kind, Syntax, Value};

use super::budget::{BYTES_PER_STEP, MAX_TEXT};
use super::collection::{as_string, boolean, computed, equals, string};
use super::{Evaluation, Scope, unknown};

/// Why a function gave no value.
pub enum Failure {
    /// Terraform would refuse the call.
    Invalid,
    Unknown,
    TooLarge,
    /// It is not a function of the group that was asked.
    OtherGroup,
}

type Outcome<T = Value> = Result<T, Failure>;

/// Functions that look at one level of their arguments, and so need not pay for the rest.
const SHALLOW: [&str; 5] = ["lookup", "length", "element", "coalesce", "one"];

/// Functions that give a list or a map, whatever they are given.
const TYPED: [&str; 9] = ["tolist", "tomap", "split", "compact", "distinct", "sort", "formatlist", "range", "regexall"];

impl Evaluation<'_, '_> {
    pub(super) fn call(
        &mut self,
        name: &str,
        written: &[Expr],
        spreads_last: bool,
        span: Span,
        scope: &Scope,
    ) -> Option<Value> {
        match (name, written) {
            ("?", [condition, then, otherwise]) => self.conditional(condition, then, otherwise, scope),
            ("try", _) => written.iter().find_map(|attempt| self.evaluate(attempt, scope)),
            ("can", [attempt]) => Some(match self.evaluate(attempt, scope) {
                Some(value) if value.is_unknown() => unknown::result(name, &[value]),
                value => boolean(value.is_some()),
            }),
            ("&&" | "||", [left, right]) => self.logic(name, left, right, scope),
            _ => {
                let mut arguments = self.each_of(written, scope)?;
                if let Some(last) = arguments.pop_if(|last| spreads_last && !last.is_unknown()) {
                    arguments.extend_from_slice(last.items());
                }
                // A list, a set or a map never equals a tuple or an object, which is what brackets and braces make.
                let is_literal = |expr: &Expr| matches!(expr.kind, ExprKind::Tuple(_) | ExprKind::Object(_));
                if matches!(name, "==" | "!=")
                    && written.iter().any(is_literal)
                    && arguments.iter().any(|it| self.is_typed(it))
                {
                    return Some(boolean(name == "!="));
                }
                let result = self.apply(name, &arguments, span, scope)?;
                if name == "sensitive" {
                    self.sensitive.add("sensitive()", &result);
                }
                Some(if TYPED.contains(&name) { self.typed(result) } else { result })
            }
        }
    }

    fn conditional(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr, scope: &Scope) -> Option<Value> {
        let condition = self.evaluate(condition, scope)?;
        if let Some(truth) = condition.as_bool() {
            let (taken, other) = if truth { (then, otherwise) } else { (otherwise, then) };
            let value = self.evaluate(taken, scope)?;
            // Both branches are brought to one type.
            let is_string = matches!(&other.kind, ExprKind::Literal(Value { kind: Kind::Text(_), .. }));
            return Some(if is_string { as_string(value) } else { value });
        }
        if !condition.is_unknown() {
            return None;
        }
        let branches = [self.evaluate(then, scope), self.evaluate(otherwise, scope)];
        for branch in branches.iter().flatten() {
            self.weigh(branch, condition.span)?;
        }
        match branches {
            [Some(then), Some(otherwise)] if equals(&then, &otherwise) != Truth::True => {
                Some(unknown::result("?", &[condition, then, otherwise]))
            }
            [then, otherwise] => then.or(otherwise),
        }
    }

    /// Either side can decide, whatever the other is.
    fn logic(&mut self, operator: &str, left: &Expr, right: &Expr, scope: &Scope) -> Option<Value> {
        let (decisive, mut undecided) = (operator == "||", Vec::new());
        for side in [left, right] {
            let value = self.evaluate(side, scope);
            match value.as_ref().and_then(Value::as_bool) {
                Some(truth) if truth == decisive => return Some(boolean(truth)),
                Some(_) => {}
                None => undecided.push(value.filter(Value::is_unknown)),
            }
        }
        match undecided.into_iter().collect::<Option<Vec<Value>>>()?.as_slice() {
            [] => Some(boolean(!decisive)),
            [only] => Some(only.clone()),
            both => Some(unknown::result(operator, both)),
        }
    }

    #[inline(never)]
    pub(super) fn apply(&mut self, name: &str, arguments: &[Value], span: Span, scope: &Scope) -> Option<Value> {
        for argument in arguments {
            if SHALLOW.contains(&name) {
                self.spend((argument.entries().len() + argument.text().map_or(0, |text| text.len())) / 8, span)?;
            } else {
                self.weigh(argument, span)?;
            }
        }
        let or = |outcome: Outcome, next: &mut dyn FnMut() -> Outcome| {
            if matches!(outcome, Err(Failure::OtherGroup)) { next() } else { outcome }
        };
        let outcome = or(operators::apply(name, arguments), &mut || strings::apply(name, arguments, self.budget));
        let outcome = or(outcome, &mut || encodings::apply(name, arguments));
        if let Some(withheld) = outcome.as_ref().ok().and_then(|result| self.sensitive.withheld(arguments, result)) {
            let again = or(strings::apply(name, &withheld, self.budget), &mut || encodings::apply(name, &withheld));
            return Some(again.unwrap_or_else(|_| unknown::result(name, &withheld)));
        }
        let outcome = or(outcome, &mut || self.on_collections(name, arguments));
        match or(outcome, &mut || self.on_documents(name, arguments, scope)) {
            Ok(value) if value.text().is_some_and(|text| text.len() > MAX_TEXT) => self.refuse_size(span),
            Ok(value) => self.spend(value.text().map_or(0, |text| text.len() / BYTES_PER_STEP), span).map(|()| value),
            Err(Failure::Invalid) if !arguments.iter().any(Value::is_unknown) => None,
            Err(Failure::TooLarge) => self.refuse_size(span),
            Err(_) => {
                arguments.iter().try_for_each(|argument| self.weigh(argument, span))?;
                self.host.function(name, arguments).or_else(|| Some(unknown::result(name, arguments)))
            }
        }
    }

    fn on_documents(&mut self, name: &str, arguments: &[Value], scope: &Scope) -> Outcome {
        let file = |path: &Value| self.host.file(literal(path)?).ok_or(Failure::Unknown);
        match (name, arguments) {
            ("yamlencode", [tree]) if tree.is_unknown() => Err(Failure::Unknown),
            ("jsonencode", [tree]) => Ok(computed(Kind::Encoded(Rc::new(tree.clone())))),
            ("yamlencode", [tree]) => Ok(Value::new(Kind::Encoded(Rc::new(tree.clone())), Span::NOWHERE, Syntax::Yaml)),
            ("jsondecode" | "yamldecode" | "manifest_decode", [Value { kind: Kind::Encoded(tree), .. }]) => {
                Ok((**tree).clone())
            }
            ("jsondecode" | "yamldecode" | "manifest_decode" | "manifest_decode_multi", [text])
                if !text.is_unknown() =>
            {
                let text = string(text).ok_or(Failure::Invalid)?;
                let parsed = if name == "jsondecode" {
                    rolefit_syntax::parse_json(&text)
                } else {
                    rolefit_syntax::parse_yaml(&text)
                };
                match parsed.documents.first() {
                    None if parsed.errors.is_empty() => Ok(Value::default()),
                    None => Err(if text.has_symbol() { Failure::Unknown } else { Failure::Invalid }),
                    Some(_) if name.ends_with("multi") => Ok(super::collection::list(parsed.documents)),
                    Some(document) => Ok(document.clone()),
                }
            }
            ("file", [path]) => file(path).map(Value::from_text),
            ("filebase64", [path]) => encodings::apply("base64encode", &[Value::from_text(file(path)?)]),
            ("fileexists", [path]) => file(path).map(|_| boolean(true)),
            ("fileset", [folder, glob]) => {
                let (glob, names) = (literal(glob)?, self.host.files_under(literal(folder)?));
                let pattern = pattern::Pattern::from_glob(glob).ok_or(Failure::Unknown)?;
                let matches = names.into_iter().filter(|name| pattern.is_match(name));
                let matches: Vec<Value> = matches.map(Value::from_text).collect();
                if matches.is_empty() { Err(Failure::Unknown) } else { Ok(self.set(&matches)) }
            }
            ("templatefile" | "templatestring", [source, names]) => {
                let text =
                    if name == "templatefile" { file(source)? } else { string(source).ok_or(Failure::Invalid)? };
                self.spend(text.len() / 2, source.span).ok_or(Failure::Unknown)?;
                let template = hcl::parse_template(&text).map_err(|problem| {
                    self.report((*problem).into());
                    Failure::Unknown
                })?;
                self.evaluate(&template, &Scope::of(scope.module).with_all(names.clone())).ok_or(Failure::Invalid)
            }
            _ => Err(Failure::OtherGroup),
        }
    }
}

/// A string that is known in full.
fn literal(value: &Value) -> Outcome<&str> {
    let text = value.as_str().ok_or(Failure::Invalid)?;
    if rolefit_syntax::text::symbol::occurs_in(text) { Err(Failure::Unknown) } else { Ok(text) }
}

fn whole_number(value: &Value) -> Outcome<i64> {
    let number = operators::numeric(value)?;
    literal(value)?.parse().or(if number.fract() == 0.0 {
        number.to_string().parse().map_err(|_| Failure::Unknown)
    } else {
        Err(Failure::Invalid)
    })
}

fn position(value: &Value) -> Outcome<usize> {
    usize::try_from(whole_number(value)?).map_err(|_| Failure::Invalid)
}

fn decided(truth: Truth) -> Outcome {
    if truth == Truth::Unknown { Err(Failure::Unknown) } else { Ok(boolean(truth == Truth::True)) }
}
