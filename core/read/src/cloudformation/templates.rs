//! Finds the templates among the inputs, and the files that give their parameters.

use rolefit_syntax::{Entry, Value, parse_nested};

use super::cdk;
use crate::{File, Files};

pub struct Template<'f> {
    pub file: &'f File<'f>,
    pub body: Value,
    /// Written by a program, or a copy of what is deployed.
    pub is_generated: bool,
}

impl Template<'_> {
    /// eksctl spreads one cluster over many stacks.
    pub fn is_from_eksctl(&self) -> bool {
        self.body.text_at(&["Description"]).is_some_and(|description| description.contains("by eksctl]"))
    }
}

pub fn find<'f>(files: &'f Files<'f>) -> Vec<Template<'f>> {
    let mut templates = Vec::new();
    for file in files.files.iter().filter(|file| !file.is_claimed()) {
        for document in file.documents() {
            // The output of `aws cloudformation get-template`.
            let deployed = document.get("TemplateBody").and_then(|body| parse_nested(body).documents.pop());
            let Some(body) = as_template(deployed.as_ref().unwrap_or(document), file) else { continue };
            let mut template = Template { file, body, is_generated: deployed.is_some() };
            template.is_generated |= template.is_from_eksctl() || cdk::is_synthesized(&template);
            templates.push(template);
            files.claim(file);
        }
    }
    templates
}

/// A whole template, or one made around the resources that were cut out of it.
fn as_template(document: &Value, file: &File<'_>) -> Option<Value> {
    let has_resources =
        |map: &Value| map.entries().iter().any(|entry| is_resource(&entry.value) || entry.key.starts_with("Fn::"));
    let holding = |key: &str, value: &Value| Value::from_entries(vec![Entry::new(key, value.clone())], document.span);
    if document.get("AWSTemplateFormatVersion").is_some() || document.get("Resources").is_some_and(has_resources) {
        Some(document.clone())
    } else if file.is_discovered {
        None
    } else if is_resource(document) {
        Some(holding("Resources", &holding("Resource", document)))
    } else {
        document.entries().iter().any(|entry| is_resource(&entry.value)).then(|| holding("Resources", document))
    }
}

fn is_resource(value: &Value) -> bool {
    value.text_at(&["Type"]).is_some_and(|kind| ["AWS::", "AWSQS::", "Custom::"].iter().any(|it| kind.starts_with(it)))
}

/// The values in a parameter file, as a map: in the command line's form, CodePipeline's, or that of `describe-stacks`.
pub fn parameters_in(document: &Value) -> Option<Value> {
    let stack = document.items_at(&["Stacks"]).first().unwrap_or(document);
    let listed = stack.get("Parameters").or(stack.get("parameters")).unwrap_or(stack);
    if listed.is_map() {
        let is_plain = listed.span != document.span && listed.entries().iter().all(|it| it.value.as_str().is_some());
        return is_plain.then(|| listed.clone());
    }
    let entry =
        |item: &Value| Some(Entry::new(item.text_at(&["ParameterKey"])?.clone(), item.get("ParameterValue")?.clone()));
    let entries: Vec<_> = listed.items().iter().map_while(entry).collect();
    (!entries.is_empty()).then(|| Value::from_entries(entries, listed.span))
}
