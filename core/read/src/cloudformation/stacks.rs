//! Makes stacks of templates: one for each parameter file, with the stacks that it nests.

use std::collections::HashSet;

use rolefit_model::{Scope, ScopeKind, Variant, VariantKind};
use rolefit_syntax::{Entry, Kind, Value};

use super::cdk;
use super::templates::{Template, parameters_in};
use crate::eval::cloudformation::{Arguments, Evaluation, Section, StackId};
use crate::kubernetes::read_manifest;
use crate::paths::{file_name, normalized};
use crate::{File, Files};

/// CloudFormation takes 2,500 resources in one operation, each of which could be a stack.
const MAX_NESTED: usize = 2500;
const MAX_NESTING: usize = 32;
/// CloudFormation's own limit.
const MAX_PARAMETERS: usize = 200;

/// A stack that no other nests, and all below it.
pub struct Root<'t> {
    pub scope: Scope,
    pub stacks: Vec<(StackId, &'t Template<'t>)>,
}

struct Builder<'b, 't> {
    files: &'t Files<'t>,
    templates: &'t [Template<'t>],
    evaluation: &'b mut Evaluation<'t>,
    /// The templates that have made a stack.
    used: HashSet<usize>,
    /// The templates from the root down.
    path: Vec<usize>,
}

pub fn build<'t>(
    files: &'t Files<'t>,
    templates: &'t [Template<'t>],
    evaluation: &mut Evaluation<'t>,
) -> Vec<Root<'t>> {
    let mut builder = Builder { files, templates, evaluation, used: HashSet::new(), path: Vec::new() };
    let mut nested = HashSet::new();
    for template in templates {
        for resource in template.body.get("Resources").map_or(&[][..], Value::entries) {
            nested.extend(builder.nested(template, template, &resource.value));
        }
    }
    let unclaimed = files.files.iter().filter(|file| !file.is_claimed());
    let parameter_files: Vec<_> =
        unclaimed.filter_map(|file| Some((file, parameters_in(file.documents().first()?)?))).collect();
    let mut roots = Vec::new();
    // Templates that nest one another in a ring have no root among them, so they come last.
    for takes_nested in [false, true] {
        for (index, template) in templates.iter().enumerate() {
            if builder.used.contains(&index) || nested.contains(&index) != takes_nested {
                continue;
            }
            let fitting: Vec<_> =
                parameter_files.iter().filter(|(file, values)| fits(template, file, values)).collect();
            for (file, values) in &fitting {
                files.claim(file);
                let mut root = builder.root(index, template.file, values.clone());
                root.scope.inputs.push(file.id);
                if fitting.len() > 1 {
                    root.scope.name = format!("{} with {}", root.scope.name, file.name);
                    let (of, name) = (root.scope.path.clone(), normalized(file.name));
                    root.scope.variant = Some(Variant { kind: VariantKind::ParameterFile, of, name });
                }
                roots.push(root);
            }
            if fitting.is_empty() {
                roots.push(builder.root(index, template.file, Value::default()));
            }
        }
    }
    roots
}

/// A parameter file fits a template that declares all its keys. One that was found in a folder must also be near the
/// template.
fn fits(template: &Template<'_>, file: &File<'_>, values: &Value) -> bool {
    let above = template.file.name.rsplitn(3, '/').nth(2).unwrap_or_default();
    let is_declared = |entry: &Entry| template.body.at(&["Parameters", &entry.key]).is_some();
    (!file.is_discovered || file.name.starts_with(above))
        && (1..=MAX_PARAMETERS).contains(&values.entries().len())
        && values.entries().iter().all(is_declared)
}

impl<'t> Builder<'_, 't> {
    fn root(&mut self, index: usize, file: &File<'_>, values: Value) -> Root<'t> {
        let scope = Scope {
            name: file.name.to_owned(),
            path: normalized(file.name),
            kind: ScopeKind::Infrastructure,
            ..Scope::default()
        };
        let mut root = Root { scope, stacks: Vec::new() };
        self.add(index, Arguments { values, parent: None }, &mut root);
        root.scope.inventory = std::mem::take(&mut self.evaluation.inventory);
        root.scope.inventory.settings = cdk::environment(self.files, file);
        // A paste may hold manifests after the template.
        if self.templates.iter().take(index).next_back().is_none_or(|before| before.file.id != file.id) {
            for document in file.documents() {
                read_manifest(document, &mut root.scope.inventory);
            }
        }
        root
    }

    fn add(&mut self, index: usize, arguments: Arguments, root: &mut Root<'t>) {
        let Some(template) = self.templates.get(index) else { return };
        let top = self.path.first().and_then(|top| self.templates.get(*top)).unwrap_or(template);
        let stack = self.evaluation.add_stack(template.file.name, &template.body, arguments);
        root.stacks.push((stack, template));
        self.used.insert(index);
        if root.scope.inputs.contains(&template.file.id) {
            self.evaluation.inventory.repeated.push(template.body.span);
        } else {
            root.scope.inputs.push(template.file.id);
            if template.is_generated {
                self.evaluation.inventory.generated.push(template.file.id);
            }
        }
        self.path.push(index);
        for resource in self.evaluation.stack(stack).section(Section::Resources).to_owned() {
            let Some(nested) = self.nested(top, template, &resource.value) else { continue };
            if !self.evaluation.is_made(stack, &resource.value) {
                self.used.insert(nested);
            } else if self.path.contains(&nested) {
                self.evaluation.refuse("This stack nests itself, so it can never be deployed.", resource.span());
            } else if self.path.len() >= MAX_NESTING || root.stacks.len() >= MAX_NESTED {
                let message = "Stacks are nested more than 32 deep, or over 2,500 under one, which is rolefit's limit.";
                self.evaluation.report_limit(message, resource.span());
            } else {
                let values = resource.value.at(&["Properties", "Parameters"]).cloned().unwrap_or_default();
                self.add(nested, Arguments { values, parent: Some((stack, resource.key.to_string())) }, root);
            }
        }
        self.path.pop();
    }

    /// The template that a resource of `parent` nests, if it is among the inputs.
    fn nested(&mut self, root: &Template<'_>, parent: &Template<'_>, resource: &Value) -> Option<usize> {
        let written = file_name_in(template_address(resource)?);
        if !self.evaluation.spend_on_search(self.templates.len(), resource.span) {
            return None;
        }
        let local = resource.text_at(&["Metadata", "aws:asset:path"]).map(|path| path.as_str()).or(written);
        let name = written.and_then(|path| path.rsplit(['/', '}']).next());
        let file = local.and_then(|path| self.files.resolve(parent.file.name, path));
        let file = file.or_else(|| cdk::asset(self.files, root.file, name?));
        if let Some(file) = file {
            return self.templates.iter().position(|template| template.file.id == file.id);
        }
        // An address in S3 ends in the name that the file has here.
        let mut named = self.templates.iter().enumerate().filter(|(_, it)| Some(file_name(it.file.name)) == name);
        named.next().filter(|(_, it)| named.next().is_none() && it.file.id != parent.file.id).map(|(index, _)| index)
    }
}

/// Where a nested stack's template is, as written.
pub fn template_address(resource: &Value) -> Option<&Value> {
    match resource.get("Type")?.as_str()? {
        "AWS::CloudFormation::Stack" => resource.at(&["Properties", "TemplateURL"]),
        "AWS::Serverless::Application" => resource.at(&["Properties", "Location"]),
        _ => None,
    }
}

/// The string in an expression that ends as a template's name does.
fn file_name_in(address: &Value) -> Option<&str> {
    match &address.kind {
        Kind::Text(text) => {
            [".yaml", ".yml", ".json", ".template"].iter().any(|end| text.ends_with(end)).then_some(text)
        }
        Kind::List(items) => items.iter().find_map(file_name_in),
        _ => address.entries().iter().find_map(|entry| file_name_in(&entry.value)),
    }
}
