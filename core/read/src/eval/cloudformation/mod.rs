//! CloudFormation's intrinsic functions. Nothing is evaluated until a reader asks for it.

mod attributes;
mod conditions;
mod exports;
mod functions;
mod loops;
mod references;
mod stack;

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

pub use attributes::{is_cluster, is_oidc_provider};
use rolefit_model::{Gap, Inventory, MayGrant, Problem, ProblemKind};
use rolefit_syntax::text::{InputId, Span, Spelling, Text, symbol};
use rolefit_syntax::{Entry, Kind, Value};
pub use stack::{Arguments, Section, Stack, StackId};

/// Values being evaluated at once, through every reference. WebAssembly has a small stack.
const MAX_DEPTH: usize = 200;
const BASE_STEPS: usize = 1_000_000;
const STEPS_PER_BYTE: usize = 4;
/// Bytes of computed text that cost as much as one value.
const BYTES_PER_STEP: usize = 2;
/// Items that are compared, or bytes that are copied, at the cost of one value.
const ITEMS_PER_STEP: usize = 16;
/// The rounds of a loop share their text, so with loops only a call that recurs this often is surely in a cycle.
const MAX_LOOP_REPEATS: usize = 8;

/// All the stacks of a call, which may refer to one another.
pub struct Evaluation<'a> {
    pub stacks: Vec<Stack>,
    /// An empty stack, which stands in for an id that is out of range.
    no_stack: Stack,
    /// What was read, and what was found wrong or unreadable on the way.
    pub inventory: Inventory,
    /// The stacks whose roles, policies, clusters or queues were referred to.
    pub referred: Vec<StackId>,
    /// The caller's values.
    given: &'a BTreeMap<String, String>,
    exports: Option<Rc<Vec<exports::Export>>>,
    /// The functions being evaluated.
    active: Vec<(StackId, Span)>,
    depth: usize,
    steps: usize,
    /// A value may be evaluated many times, and what is noted of its text is noted once.
    noted: HashSet<(Note, InputId, u32)>,
    /// For the start of each parameter's value, the start of the first reference to it.
    first_uses: BTreeMap<(InputId, u32), u32>,
}

#[derive(PartialEq, Eq, Hash)]
enum Note {
    Problem,
    Gap,
    Assumption,
    Repeated,
}

impl<'a> Evaluation<'a> {
    /// `bytes` is the size of the templates, which bounds the work.
    pub fn new(given: &'a BTreeMap<String, String>, bytes: usize) -> Self {
        Self {
            stacks: Vec::new(),
            no_stack: Stack::default(),
            inventory: Inventory::default(),
            referred: Vec::new(),
            given,
            exports: None,
            active: Vec::new(),
            depth: 0,
            steps: bytes.saturating_mul(STEPS_PER_BYTE).saturating_add(BASE_STEPS),
            noted: HashSet::new(),
            first_uses: BTreeMap::new(),
        }
    }

    /// What a piece of a template comes to. `AWS::NoValue` gives null, and leaves a list.
    pub fn value(&mut self, stack: StackId, written: &Value) -> Value {
        if !self.spend(1, written.span) {
            return unknown("<too large>", written);
        }
        if self.depth >= MAX_DEPTH {
            self.report_limit(
                "This value depends on a chain of more than 200 others, which is rolefit's limit.",
                written.span,
            );
            return unknown("<too deep>", written);
        }
        self.depth += 1;
        let value = match (as_call(written), &written.kind) {
            (Some(call), _) => self.call_once(stack, call, written),
            (None, Kind::List(items)) => {
                let mut values = Vec::with_capacity(items.len());
                for item in items.iter() {
                    values.extend(Some(self.value(stack, item)).filter(|value| !value.is_null()));
                }
                Value { kind: Kind::List(Rc::new(values)), ..written.clone() }
            }
            (None, Kind::Map(_)) => self.map(stack, written),
            (None, _) => {
                if let Some(text) = written.text() {
                    self.check_plain_text(stack, text);
                }
                written.clone()
            }
        };
        self.depth -= 1;
        value
    }

    /// The value at `path`, with nothing beside it evaluated. Case is ignored, as custom resources spell keys as SDKs do.
    pub fn value_at(&mut self, stack: StackId, written: &Value, path: &[&str]) -> Value {
        let mut value = written.clone();
        let mut is_evaluated = false;
        for key in path {
            if !is_evaluated && as_call(&value).is_some() {
                (value, is_evaluated) = (self.value(stack, &value), true);
            }
            match value.entries().iter().rfind(|entry| entry.key.eq_ignore_ascii_case(key)) {
                Some(entry) => value = entry.value.clone(),
                None if value.is_unknown() => return unknown(&format!("<{key}>"), &value),
                None => return Value::default(),
            }
        }
        if is_evaluated { value } else { self.value(stack, &value) }
    }

    fn map(&mut self, stack: StackId, written: &Value) -> Value {
        let mut entries = self.unrolled(stack, written);
        for Entry { key, value } in &mut entries {
            self.check_plain_text(stack, key);
            if *key == "Fn::Transform" {
                self.note_transform(value.span);
                // A key that is a symbol leaves the map open.
                *value = unknown("<transform>", value);
                *key = value.text().cloned().unwrap_or_default();
            } else {
                *value = self.value(stack, value);
            }
        }
        Value { kind: Kind::Map(Rc::new(entries)), ..written.clone() }
    }

    fn call_once(&mut self, stack: StackId, call: &Entry, written: &Value) -> Value {
        let allowed = if self.stack(stack).has_loops { MAX_LOOP_REPEATS } else { 0 };
        let repeats = self.active.iter().filter(|active| **active == (stack, written.defined)).count();
        if repeats > allowed {
            self.refuse("This value depends on itself, so CloudFormation refuses the template.", written.span);
            return unknown("<cycle>", written);
        }
        self.active.push((stack, written.defined));
        let value = self.call(stack, &call.key, &call.value, written);
        self.active.pop();
        // A short reference may give a long list or text.
        self.spend(value.items().len().saturating_sub(1) + value.str().len() / ITEMS_PER_STEP, written.span);
        value
    }

    /// Charges for some work, and returns whether it is allowed. Reports the limit when it is first reached.
    pub fn spend(&mut self, steps: usize, span: Span) -> bool {
        let had_room = self.steps > 0;
        self.steps = self.steps.saturating_sub(steps);
        if had_room && self.steps == 0 {
            let message = "The templates expand to more than a million values and 4 for each byte of input, which is \
                           rolefit's limit.";
            self.report_limit(message, span);
        }
        self.steps > 0
    }

    /// Charges for a linear search of `items`.
    pub fn spend_on_search(&mut self, items: usize, span: Span) -> bool {
        self.spend(items / ITEMS_PER_STEP, span)
    }

    pub fn report_limit(&mut self, message: &str, span: Span) {
        self.report(Problem::new(ProblemKind::Limit, message).at(span, ""));
    }

    /// Reports something for which CloudFormation would reject the template.
    pub fn refuse(&mut self, message: &str, span: Span) {
        self.report(Problem::new(ProblemKind::Invalid, message).at(span, ""));
    }

    fn report(&mut self, problem: Problem) {
        if problem.labels.first().is_none_or(|label| self.is_first(Note::Problem, label.span)) {
            self.inventory.problems.push(problem);
        }
    }

    pub fn add_gap(&mut self, what: String, instead: &str, span: Span, grants: MayGrant) {
        if self.is_first(Note::Gap, span) {
            self.inventory.gaps.push(Gap { grants, ..Gap::new(what, instead, span) });
        }
    }

    fn note_transform(&mut self, span: Span) {
        let instead = "Give the output of `aws cloudformation get-template --template-stage Processed`.";
        self.add_gap("what `Fn::Transform` puts here".to_owned(), instead, span, MayGrant::AnyRole);
    }

    fn is_first(&mut self, note: Note, span: Span) -> bool {
        self.noted.insert((note, span.input, span.start))
    }

    fn mark_repeated(&mut self, span: Span) {
        if span.is_somewhere() && self.is_first(Note::Repeated, span) {
            self.inventory.repeated.push(span);
        }
    }
}

/// Whether a value has an intrinsic function anywhere in it.
pub fn has_calls(value: &Value) -> bool {
    match &value.kind {
        Kind::List(items) => items.iter().any(has_calls),
        _ => as_call(value).is_some() || value.entries().iter().any(|entry| has_calls(&entry.value)),
    }
}

/// The function's name and its argument.
fn as_call(value: &Value) -> Option<&Entry> {
    let [call] = value.entries() else { return None };
    let is_function = call.key.starts_with("Fn::") && !call.key.starts_with(loops::FOR_EACH);
    (is_function || call.key == "Ref").then_some(call)
}

/// Text that stands for all of the expression `written`.
fn result(text: &str, written: &Value) -> Value {
    Value::new(Kind::Text(Text::at(text, written.defined, Spelling::Expression)), written.defined, written.syntax)
        .used_at(written.span)
}

/// A value that only deployment would tell, and that equals no other.
fn unknown(shown: &str, written: &Value) -> Value {
    result(&symbol::fresh(shown, written.defined), written)
}

/// A value from elsewhere in the templates, as seen from the expression `written`.
fn seen_from(value: Value, written: &Value) -> Value {
    let kind = match &value.kind {
        // A document keeps the places inside it.
        Kind::Text(text) if !text.contains(['"', '\n']) => result(text, written).kind,
        _ => value.kind,
    };
    if value.defined.is_somewhere() {
        Value { kind, span: written.span, ..value }
    } else {
        Value { kind, ..written.clone() }
    }
}
