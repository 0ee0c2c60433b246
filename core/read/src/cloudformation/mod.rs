//! CloudFormation templates, those of CDK and eksctl included.

mod cdk;
mod iam;
mod kubernetes;
mod resource;
mod stacks;
mod templates;

use super::Files;
use crate::eval::cloudformation::{Arguments, Evaluation, Section, has_calls};
use rolefit_model::{Inventory, Scope};
use rolefit_syntax::Value;

/// Reads and claims the files that are its own. Each stack is a scope, with those that it nests.
pub fn read(files: &Files<'_>) -> Vec<Scope> {
    let templates = templates::find(files);
    if templates.is_empty() {
        return Vec::new();
    }
    let bytes = templates.iter().map(|template| template.file.text.len()).sum();
    let mut evaluation = Evaluation::new(&files.call.values, bytes);
    let mut roots = stacks::build(files, &templates, &mut evaluation);
    for index in 0..roots.len() {
        evaluation.inventory = std::mem::take(&mut roots[index].scope.inventory);
        // What a nested stack that was not read may affect depends on all the rest.
        for takes_stacks in [false, true] {
            for &(stack, template) in &roots[index].stacks {
                for declaration in evaluation.stacks[stack].section(Section::Resources).to_owned() {
                    if stacks::template_address(&declaration.value).is_some() == takes_stacks {
                        resource::read(&mut evaluation, stack, template, &declaration);
                    }
                }
            }
        }
        roots[index].scope.inventory = std::mem::take(&mut evaluation.inventory);
        for stack in std::mem::take(&mut evaluation.referred) {
            // The stacks of each root are numbered in a row.
            let owner = roots.partition_point(|root| root.stacks.last().is_some_and(|(last, _)| *last < stack));
            let used = roots.get(owner).filter(|_| owner != index).map(|root| root.scope.name.clone());
            roots[index].scope.uses.extend(used);
        }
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
