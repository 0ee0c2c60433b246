//! CloudFormation templates, those of CDK and eksctl included.

mod cdk;
mod iam;
mod kubernetes;
mod resource;
mod stacks;
mod templates;

use rolefit_model::{Assumption, Inventory, Scope};
use rolefit_syntax::Value;
use rolefit_syntax::text::Span;

use super::Files;
use crate::eval::cloudformation::{Arguments, Evaluation, Section, has_calls};

/// Reads and claims the templates. Each stack is one scope, together with the stacks that it nests.
pub fn read(files: &Files<'_>) -> Vec<Scope> {
    let templates = templates::find(files);
    if templates.is_empty() {
        return Vec::new();
    }
    let bytes = templates.iter().map(|template| template.file.text.len()).sum();
    let mut evaluation = Evaluation::new(&files.call.values, bytes);
    let mut roots = stacks::build(files, &templates, &mut evaluation);
    // The stacks of each root are numbered in a row.
    let owners: Vec<String> =
        roots.iter().flat_map(|root| root.stacks.iter().map(|_| root.scope.name.clone())).collect();
    for root in &mut roots {
        evaluation.inventory = std::mem::take(&mut root.scope.inventory);
        // What a nested stack that was not read may affect depends on all the rest.
        for takes_stacks in [false, true] {
            for &(stack, template) in &root.stacks {
                for declaration in evaluation.stack(stack).section(Section::Resources).to_owned() {
                    if stacks::template_address(&declaration.value).is_some() == takes_stacks {
                        resource::read(&mut evaluation, stack, template, &declaration);
                    }
                }
            }
        }
        root.scope.inventory = std::mem::take(&mut evaluation.inventory);
        let templated = root.stacks.iter().filter(|(_, template)| template.file.is_templated);
        root.scope.inventory.assumptions.extend(templated.map(|(_, template)| Assumption {
            place: template.body.span,
            source: Span::NOWHERE,
            text: format!("rolefit took every branch of the template `{}`.", template.file.name),
            settle: "Give the stack as it is rendered.",
        }));
        let referred = std::mem::take(&mut evaluation.referred).into_iter().filter_map(|stack| owners.get(stack));
        root.scope.uses.extend(referred.filter(|owner| **owner != root.scope.name).cloned());
    }
    roots.into_iter().map(|root| root.scope).collect()
}

/// A policy or a statement that was cut out of a template, with its intrinsic functions evaluated.
pub fn without_functions(fragment: &Value, bytes: usize, inventory: &mut Inventory) -> Value {
    if !has_calls(fragment) {
        return fragment.clone();
    }
    let given = Default::default();
    let mut evaluation = Evaluation::new(&given, bytes);
    let stack = evaluation.add_stack("", &Value::default(), Arguments::default());
    let value = evaluation.value(stack, fragment);
    inventory.extend(evaluation.inventory);
    value
}
