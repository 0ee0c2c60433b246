//! A template with the values of its parameters.

use std::collections::BTreeMap;

use rolefit_syntax::text::Span;
use rolefit_syntax::{Entry, Value};

use super::Evaluation;

/// An index into [`Evaluation::stacks`].
pub type StackId = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Parameters,
    Mappings,
    Conditions,
    Resources,
    Outputs,
}

/// In the order in which a loop in one may need another.
const SECTIONS: [(Section, &str); 5] = [
    (Section::Parameters, "Parameters"),
    (Section::Mappings, "Mappings"),
    (Section::Conditions, "Conditions"),
    (Section::Resources, "Resources"),
    (Section::Outputs, "Outputs"),
];

/// Where a stack's parameters get their values.
#[derive(Clone, Default)]
pub struct Arguments {
    /// A map, as written.
    pub values: Value,
    /// The stack in which they are written, and the resource there that nests this one.
    pub parent: Option<(StackId, String)>,
}

#[derive(Default)]
pub struct Stack {
    /// The name of the template's input.
    pub file: String,
    pub arguments: Arguments,
    pub(super) has_loops: bool,
    sections: BTreeMap<Section, Declarations>,
}

/// The entries of a section, with its loops unrolled.
struct Declarations {
    entries: Vec<Entry>,
    by_name: BTreeMap<String, usize>,
}

impl Stack {
    pub fn section(&self, section: Section) -> &[Entry] {
        self.sections.get(&section).map_or(&[], |declarations| &declarations.entries)
    }

    pub(super) fn find(&self, section: Section, name: &str) -> Option<Value> {
        let Declarations { entries, by_name } = self.sections.get(&section)?;
        Some(entries.get(*by_name.get(name)?)?.value.clone())
    }
}

impl Evaluation<'_> {
    pub fn add_stack(&mut self, file: &str, template: &Value, arguments: Arguments) -> StackId {
        let id = self.stacks.len();
        self.stacks.push(Stack { file: file.to_owned(), arguments, ..Stack::default() });
        for (section, name) in SECTIONS {
            let Some(written) = template.get(name).filter(|it| self.spend(it.entries().len(), it.span)) else {
                continue;
            };
            let entries = self.unrolled(id, written);
            for entry in &entries {
                if entry.key == "Fn::Transform" {
                    self.note_transform(entry.value.span);
                }
            }
            if let Some(stack) = self.stacks.get_mut(id) {
                let by_name = entries.iter().map(|entry| entry.key.to_string()).zip(0..).collect();
                stack.sections.insert(section, Declarations { entries, by_name });
            }
        }
        id
    }

    pub fn stack(&self, id: StackId) -> &Stack {
        self.stacks.get(id).unwrap_or(&self.no_stack)
    }

    /// The stack that a resource of `parent` nests.
    pub fn nested_stack(&mut self, parent: StackId, resource: &str) -> Option<StackId> {
        if !self.spend_on_search(self.stacks.len(), Span::NOWHERE) {
            return None;
        }
        let is_nested =
            |stack: &Stack| matches!(&stack.arguments.parent, Some((id, name)) if *id == parent && name == resource);
        self.stacks.iter().position(is_nested)
    }
}
