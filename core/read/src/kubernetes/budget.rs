//! Bounds the work of overlays, charts, generators and patches, each of which can multiply the others.

use std::cell::Cell;

use rolefit_syntax::text::Text;
use rolefit_syntax::{Kind, MAX_DEPTH, Value};

use crate::tree::map_texts;

/// The bytes of text that cost as much as one value.
const BYTES_PER_VALUE: usize = 32;
/// The fixed cost of a small step, such as opening a file, copying an object or applying a patch.
pub const STEP: usize = 8;

/// The work that is still allowed, counted in values. Once a charge fails, every later one does.
pub struct Budget {
    left: Cell<usize>,
}

impl Budget {
    pub fn new(values: usize) -> Self {
        Self { left: Cell::new(values) }
    }

    pub fn left(&self) -> usize {
        self.left.get()
    }

    pub fn is_exhausted(&self) -> bool {
        self.left() == 0
    }

    /// Charges for some work, and returns whether it is allowed.
    pub fn spend(&self, values: usize) -> bool {
        self.left.set(self.left().saturating_sub(values));
        !self.is_exhausted()
    }

    pub fn spend_on_text(&self, text: &str) -> bool {
        self.spend(text.len() / BYTES_PER_VALUE)
    }

    /// Charges for every node of a tree, shared or not, because a later walk visits each. A tree that is nested more
    /// deeply than any input may be exhausts the budget.
    pub fn spend_on(&self, tree: &Value) -> bool {
        self.spend_at_depth(tree, 0)
    }

    fn spend_at_depth(&self, value: &Value, depth: usize) -> bool {
        let spend_on_child = |child: &Value| self.spend_at_depth(child, depth + 1);
        self.spend(if depth > MAX_DEPTH { usize::MAX } else { 1 })
            && match &value.kind {
                Kind::Text(text) | Kind::Number(text) => self.spend_on_text(text),
                Kind::List(items) => items.iter().all(spend_on_child),
                Kind::Map(entries) => entries.iter().all(|it| self.spend_on_text(&it.key) && spend_on_child(&it.value)),
                Kind::Encoded(tree) => spend_on_child(tree),
                Kind::Null | Kind::Bool(_) => true,
            }
    }

    /// Changes each string and key of a tree, for as long as the budget lasts.
    pub fn map_texts(&self, tree: &Value, change: &dyn Fn(&Text) -> Text) -> Value {
        if !self.spend_on(tree) {
            return tree.clone();
        }
        map_texts(tree, &|text| {
            let changed = if self.is_exhausted() { text.clone() } else { change(text) };
            self.spend_on_text(&changed);
            changed
        })
    }
}
