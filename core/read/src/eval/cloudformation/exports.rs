//! What one stack takes from another.

use std::rc::Rc;

use rolefit_iam::{Truth, equals};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, symbol};

use super::{Evaluation, Section, StackId};

pub struct Export {
    stack: StackId,
    name: Text,
    /// As written.
    value: Value,
}

impl Evaluation<'_> {
    pub(super) fn output(&mut self, stack: StackId, name: &str) -> Option<Value> {
        let output = self.stack(stack).find(Section::Outputs, name)?;
        Some(self.value(stack, output.get("Value")?))
    }

    /// The export of that name or, where names hold unknowns, the only one that may have it.
    pub(super) fn import(&mut self, stack: StackId, name: &Text) -> Value {
        let exports = self.exports();
        let has_room = self.spend_on_search(exports.len(), name.span().unwrap_or_default());
        let exports = if has_room { &exports[..] } else { &[] };
        let others = || exports.iter().enumerate().filter(|(_, export)| export.stack != stack);
        let mut fitting: Vec<_> = others().filter(|(_, it)| it.name == *name).map(|(at, it)| (it.stack, at)).collect();
        if fitting.is_empty() && !name.is_symbol() {
            let may_fit =
                |export: &Export| has_same_end(&export.name, name) && equals(&export.name, name) != Truth::False;
            fitting.extend(others().filter(|(_, export)| may_fit(export)).map(|(at, export)| (export.stack, at)));
        }
        match self.only(stack, fitting).and_then(|(owner, index)| Some((owner, exports.get(index)?))) {
            Some((owner, export)) => self.value(owner, &export.value),
            None => Value::from_text(symbol::named(&format!("<import {}>", symbol::spell_out(name)))),
        }
    }

    /// `Fn::GetStackOutput`. A template does not know its stack's name, but CDK names the file after it.
    pub(super) fn stack_output(&mut self, stack: StackId, owner: &str, name: &str) -> Value {
        self.spend(self.stacks.len() / 4, Default::default());
        let is_named = |file: &str| file.rsplit('/').next().is_some_and(|file| file.split('.').next() == Some(owner));
        let has_it = |id: &StackId| *id != stack && self.stack(*id).find(Section::Outputs, name).is_some();
        let mut fitting: Vec<_> = (0..self.stacks.len()).filter(has_it).map(|id| (id, 0)).collect();
        if fitting.iter().any(|(id, _)| is_named(&self.stack(*id).file)) {
            fitting.retain(|(id, _)| is_named(&self.stack(*id).file));
        }
        let output = self.only(stack, fitting).and_then(|(owner, _)| self.output(owner, name));
        output.unwrap_or_else(|| {
            Value::from_text(symbol::named(&format!("<output {name} of {}>", symbol::spell_out(owner))))
        })
    }

    /// The one candidate, or the one whose template is in the same folder.
    fn only(&self, stack: StackId, mut candidates: Vec<(StackId, usize)>) -> Option<(StackId, usize)> {
        let folder = |id: StackId| self.stack(id).file.rsplit_once('/').map(|(folder, _)| folder);
        if candidates.len() > 1 {
            candidates.retain(|(other, _)| folder(*other) == folder(stack));
        }
        candidates.pop().filter(|_| candidates.is_empty())
    }

    fn exports(&mut self) -> Rc<Vec<Export>> {
        if let Some(exports) = &self.exports {
            return exports.clone();
        }
        // An export's name may not depend on an import.
        self.exports = Some(Rc::default());
        let mut exports = Vec::new();
        for stack in 0..self.stacks.len() {
            for output in self.stack(stack).section(Section::Outputs).to_owned() {
                let name = self.value_at(stack, &output.value, &["Export", "Name"]);
                if let (Some(name), Some(value)) = (name.text(), output.value.get("Value"))
                    && self.is_made(stack, &output.value)
                {
                    exports.push(Export { stack, name: name.clone(), value: value.clone() });
                }
            }
        }
        self.exports.insert(Rc::new(exports)).clone()
    }
}

/// Names start with the stack's, which is seldom known. What follows it has to tell the exports apart.
fn has_same_end(left: &str, right: &str) -> bool {
    let end = |name: &'_ str| name.rsplit(|it: char| !it.is_ascii_alphanumeric()).next().map_or(0, str::len);
    end(left) > 0 && left[left.len() - end(left)..] == right[right.len() - end(right)..]
}
