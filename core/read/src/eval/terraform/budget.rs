//! The bounds that keep a few lines from expanding without end.

use std::cell::Cell;

use rolefit_model::{Problem, ProblemKind};
use rolefit_syntax::text::Span;
use rolefit_syntax::{Kind, Value};

use super::Evaluation;

/// Instances of one `count` or `for_each`, and items that one function may make out of nothing.
pub const MAX_INSTANCES: usize = 10_000;
/// Bytes of one computed string.
pub const MAX_TEXT: usize = 16 << 20;
/// Expressions being evaluated at once, through every reference. WebAssembly has a small stack.
const MAX_DEPTH: usize = 200;
const MAX_VALUE_DEPTH: usize = 128;
const BASE_STEPS: usize = 2_000_000;
const STEPS_PER_BYTE: usize = 4;
/// Bytes of text that cost as much as one expression.
pub const BYTES_PER_STEP: usize = 32;

/// The work that the root being evaluated may still do.
pub struct Budget {
    allowance: usize,
    steps: Cell<usize>,
    depth: Cell<usize>,
}

impl Budget {
    pub fn for_bytes(bytes: usize) -> Self {
        let allowance = bytes.saturating_mul(STEPS_PER_BYTE).saturating_add(BASE_STEPS);
        Self { allowance, steps: Cell::new(allowance), depth: Cell::new(0) }
    }

    /// Does one root's work, which leaves no less for any other.
    pub fn afresh<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = self.steps.replace(self.allowance);
        let result = work();
        self.steps.set(outer);
        result
    }

    pub fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get().saturating_sub(steps));
        self.steps.get() > 0
    }

    /// Pays for every node of a value, shared or not, as whatever walks it later will.
    /// `escapes` is how many backslashes the encodings around it put before a quote: each one doubles them.
    fn weigh(&self, value: &Value, depth: usize, escapes: usize) -> bool {
        let within = |inner: &Value| self.weigh(inner, depth + 1, escapes);
        let steps = 1 + value.text().map_or(0, |text| text.len() / BYTES_PER_STEP);
        depth <= MAX_VALUE_DEPTH
            && self.spend(steps.saturating_mul(escapes.max(1)))
            && match &value.kind {
                Kind::List(items) => items.iter().all(within),
                Kind::Map(entries) => {
                    entries.iter().all(|entry| self.spend(entry.key.len() / BYTES_PER_STEP) && within(&entry.value))
                }
                Kind::Encoded(inner) => self.weigh(inner, depth + 1, escapes.saturating_mul(2) | 1),
                _ => true,
            }
    }
}

impl Evaluation<'_, '_> {
    pub(super) fn spend(&mut self, steps: usize, span: Span) -> Option<()> {
        if self.budget.spend(steps) { Some(()) } else { self.refuse_size(span) }
    }

    pub(super) fn weigh(&mut self, value: &Value, span: Span) -> Option<()> {
        match self.budget.weigh(value, 0, 0) {
            true => Some(()),
            false if self.budget.spend(0) => self.refuse("This value nests more than 128 levels deep", span),
            false => self.refuse_size(span),
        }
    }

    pub(super) fn refuse_size<T>(&mut self, span: Span) -> Option<T> {
        self.refuse("This Terraform expands to more than 2 million values and 4 for each byte of input, or to a string of over 16 MiB", span)
    }

    pub(super) fn refuse<T>(&mut self, what: &str, span: Span) -> Option<T> {
        let problem = Problem::new(ProblemKind::Limit, format!("{what}, which is rolefit's limit."));
        self.report(problem.at(span, "").help("Check the output of `terraform show -json` on a plan instead."));
        None
    }

    /// Goes one level down. Only if that is allowed must [`Self::leave`] follow.
    pub(super) fn enter(&mut self, span: Span) -> Option<()> {
        self.spend(1, span)?;
        if self.budget.depth.get() >= MAX_DEPTH {
            return self.refuse("This value depends on a chain of more than 200 expressions", span);
        }
        self.budget.depth.set(self.budget.depth.get() + 1);
        Some(())
    }

    pub(super) fn leave(&self) {
        self.budget.depth.set(self.budget.depth.get() - 1);
    }
}
