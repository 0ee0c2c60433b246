//! Conditions, which have three values here, and `Fn::If`.

use std::rc::Rc;

use rolefit_iam::{Truth, equals};
use rolefit_model::{Gap, MayGrant};
use rolefit_syntax::text::{Span, symbol};
use rolefit_syntax::{Entry, Kind, Value, to_json};

use super::references::GIVE_PARAMETER;
use super::{Evaluation, MAX_DEPTH, Note, Section, StackId, unknown};

/// The endings of the resource types that grant access. Without one, the rest would deploy and then fail.
const GRANTING: [&str; 3] = ["Policy", "AccessEntry", "Association"];

impl Evaluation<'_> {
    /// Whether a resource or an output is created. One whose condition is unknown is assumed to be.
    pub fn is_made(&mut self, stack: StackId, declaration: &Value) -> bool {
        let Some(name) = declaration.get("Condition") else { return true };
        let truth = self.condition(stack, name);
        let kind = declaration.get("Type").and_then(Value::as_str).unwrap_or_default();
        if truth == Truth::Unknown && GRANTING.iter().any(|word| kind.ends_with(word)) {
            self.note_assumption(stack, name, declaration.span);
        }
        truth != Truth::False
    }

    pub(super) fn choose(&mut self, stack: StackId, [name, then, otherwise]: &[Value; 3], written: &Value) -> Value {
        let chosen = match self.condition(stack, name) {
            Truth::True => self.value(stack, then),
            Truth::False => self.value(stack, otherwise),
            Truth::Unknown => {
                let shown = format!("<condition {}>", name.str());
                match (self.value(stack, then), self.value(stack, otherwise)) {
                    (then, otherwise) if then.as_str().is_some() && then.as_str() == otherwise.as_str() => then,
                    (only, none) | (none, only) if none.items().is_empty() => {
                        with_unknown_condition(&only, &shown, name.span).unwrap_or_else(|| {
                            self.note_assumption(stack, name, written.span);
                            only
                        })
                    }
                    (then, otherwise) if self.spend(0, written.span) && to_json(&then) == to_json(&otherwise) => then,
                    _ => unknown(&shown, written),
                }
            }
        };
        chosen.used_at(written.span)
    }

    fn note_assumption(&mut self, stack: StackId, name: &Value, place: Span) {
        let word = name.str();
        let span = self.stack(stack).find(Section::Conditions, word).map_or(name.span, |condition| condition.span);
        let what = format!("the outcome of the condition `{word}` (what depends on it is taken to exist)");
        if place.is_somewhere() && self.is_first(Note::Assumption, place) {
            self.inventory.gaps.push(Gap { grants: MayGrant::Decides(place), ..Gap::new(what, GIVE_PARAMETER, span) });
        }
    }

    fn condition(&mut self, stack: StackId, name: &Value) -> Truth {
        let written = name.as_str().and_then(|name| self.stack(stack).find(Section::Conditions, name));
        let Some(written) = written else { return Truth::Unknown };
        if self.active.contains(&(stack, written.span)) && !self.stack(stack).has_loops {
            self.refuse("This condition depends on itself, so CloudFormation refuses the template.", name.span);
            return Truth::Unknown;
        }
        self.active.push((stack, written.span));
        let truth = self.truth(stack, &written);
        self.active.pop();
        truth
    }

    fn truth(&mut self, stack: StackId, written: &Value) -> Truth {
        if self.depth >= MAX_DEPTH || !self.spend(1, written.span) {
            return Truth::Unknown;
        }
        self.depth += 1;
        let truth = match written.entries() {
            [Entry { key, value }] => match (key.as_str(), value.items()) {
                ("Condition", [name]) => self.condition(stack, name),
                ("Fn::Not", [operand]) => !self.truth(stack, operand),
                ("Fn::And", operands) => operands.iter().fold(Truth::True, |all, it| all.and(|| self.truth(stack, it))),
                ("Fn::Or", operands) => operands.iter().fold(Truth::False, |any, it| any.or(|| self.truth(stack, it))),
                ("Fn::Equals", [left, right]) => match (self.operand(stack, left), self.operand(stack, right)) {
                    (Some(left), Some(right)) if left.0 == right.0 => Truth::True,
                    // A symbol is never empty, but a parameter that nothing sets may be.
                    (Some((_, true)), _) | (_, Some((_, true))) => Truth::Unknown,
                    (Some(left), Some(right)) => equals(&left.0, &right.0),
                    _ => Truth::Unknown,
                },
                _ => Truth::Unknown,
            },
            _ => written.as_bool().map_or(Truth::Unknown, Truth::from),
        };
        self.depth -= 1;
        truth
    }

    /// The text that a value is compared as, and whether it could be anything at all.
    fn operand(&mut self, stack: StackId, written: &Value) -> Option<(String, bool)> {
        let value = self.value(stack, written);
        let text = self.settled(value.as_str()?);
        let is_open = symbol::name_of(&text).is_some_and(|name| name != symbol::REGION && name != symbol::ACCOUNT);
        Some((text, is_open))
    }
}

/// Gives each statement in a value a condition whose outcome is unknown. Returns `None` if the value holds anything but
/// statements.
fn with_unknown_condition(value: &Value, shown: &str, place: Span) -> Option<Value> {
    let with = |map: &Value, entry: Entry| {
        let others = map.entries().iter().filter(|it| it.key != entry.key).cloned();
        Value { kind: Kind::Map(Rc::new(others.chain([entry.clone()]).collect())), ..map.clone() }
    };
    if let Kind::List(items) = &value.kind {
        let items = items.iter().map(|item| with_unknown_condition(item, shown, place)).collect::<Option<_>>()?;
        return Some(Value { kind: Kind::List(Rc::new(items)), ..value.clone() });
    }
    if let Some(holder) = ["PolicyDocument", "Statement"].iter().find_map(|key| value.entry(key)) {
        return Some(with(value, Entry::new(holder.key.clone(), with_unknown_condition(&holder.value, shown, place)?)));
    }
    value.get("Effect")?;
    let outcome = unknown(shown, &Value::new(Kind::Null, place, value.syntax));
    let tests = with(value.get("Condition").unwrap_or(&Value::default()), Entry::new(outcome.text()?.clone(), outcome));
    let key = value.entry("Condition").map_or("Condition".into(), |entry| entry.key.clone());
    Some(with(value, Entry::new(key, tests)))
}
