//! The outputs of one root as another reads them, through remote state or a Terragrunt dependency.

use rolefit_syntax::hcl::{Body, ExprKind, Step};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Entry, Value};

use super::host::ProjectHost;
use super::paths::{file_name, joined, parent};
use super::root::Root;
use crate::eval::terraform::{ROOT, unknown};

/// Roots that wait for each other's outputs, each with an evaluation on the stack.
const MAX_WAITING: usize = 16;

impl<'a> ProjectHost<'a> {
    /// The outputs of the one root that keeps its state where `data "terraform_remote_state"` or `tfe_outputs` looks.
    pub fn remote_state(&self, arguments: &Value) -> Option<Value> {
        let config = arguments.get("config").unwrap_or(arguments);
        let wanted = |key: &str| config.text_at(&[key]).and_then(Text::literal);
        let names = [&["key"][..], &["prefix"], &["workspace"], &["workspaces", "name"]];
        let state = names.iter().find_map(|path| config.text_at(path)).map(Text::as_str);
        let is_kept_there = |root: &Root<'_>| match backend(root) {
            Some(backend) if state.is_some() => {
                let workspace = backend.blocks.first().and_then(|block| block.body.literal("name"));
                let bucket = backend.literal("bucket").zip(wanted("bucket"));
                backend.literal("key").or(backend.literal("prefix")).or(workspace).map(Text::as_str) == state
                    && bucket.is_none_or(|(ours, theirs)| *ours == theirs)
            }
            _ => wanted("path").is_some_and(|path| parent(&joined(self.folder, path)) == root.folder()),
        };
        // A key that is only given to `terraform init`, or a workspace, is usually named after the folder.
        let is_named_there = |root: &Root<'_>| {
            let folder = file_name(root.folder());
            let is_folder = |part: &str| {
                part.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-', '_']))
            };
            !matches!(folder, "" | "terraform")
                && backend(root).is_none_or(|backend| backend.get("key").is_none())
                && state.is_some_and(|state| state.split('/').any(is_folder))
        };
        self.outputs_of(self.only_root(&is_kept_there).or_else(|| self.only_root(&is_named_there))?)
    }

    /// The only other root that fits. Of several environments, that is the one with the name of ours.
    pub fn only_root(&self, fits: &dyn Fn(&Root<'_>) -> bool) -> Option<&'a Root<'a>> {
        let mut found: Vec<_> = self
            .roots
            .all
            .iter()
            .filter(|root| !root.has_examples && root.folder() != self.root.folder() && fits(root))
            .collect();
        if found.len() > 1 {
            found.retain(|root| file_name(&root.environment.name) == file_name(&self.root.environment.name));
        }
        found.pop().filter(|_| found.is_empty())
    }

    /// Nothing where roots read each other's outputs in a circle, or in too long a chain.
    pub fn outputs_of(&self, root: &'a Root<'a>) -> Option<Value> {
        self.reached.roots.borrow_mut().push(root.name());
        let waiting = self.roots.waiting.get();
        if root.outputs.get().is_none() && waiting < MAX_WAITING && !root.is_being_read.replace(true) {
            self.roots.waiting.set(waiting + 1);
            let mut outputs = vec![unknown::opening(&unknown::named("outputs", &root.name()))];
            self.roots.evaluate(root, &[], &Default::default(), &mut |evaluation, config| {
                let declared = config.blocks("output").filter_map(|block| block.labels.first());
                for name in declared {
                    outputs.extend(
                        evaluation.output(ROOT, name, Span::NOWHERE).map(|value| Entry::new(name.clone(), value)),
                    );
                }
            });
            self.roots.waiting.set(waiting);
            _ = root.outputs.set(Value::from_entries(outputs, Span::NOWHERE));
        }
        root.outputs.get().cloned()
    }
}

pub fn backend<'a>(root: &Root<'a>) -> Option<&'a Body> {
    let mut blocks = root.config.blocks("terraform").flat_map(|block| &block.body.blocks);
    blocks.find(|block| matches!(block.kind.as_str(), "backend" | "cloud")).map(|block| &block.body)
}

/// Adds each `name` of a `dependency.x.outputs.name` in `body`.
pub fn add_output_names(body: &Body, names: &mut Vec<Text>) {
    body.walk(&mut |expr| {
        if let ExprKind::Reference(_, steps) = &expr.kind
            && let [_, Step::Attribute(outputs), Step::Attribute(name), ..] = steps.as_slice()
            && *outputs == "outputs"
            && !names.contains(name)
        {
            names.push(name.clone());
        }
    });
}
