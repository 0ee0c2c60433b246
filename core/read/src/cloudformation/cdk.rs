//! What `cdk synth` writes beside its templates.

use rolefit_model::Setting;
use rolefit_syntax::Value;

use super::templates::Template;
use crate::paths::file_name;
use crate::{File, Files};

pub fn is_synthesized(template: &Template<'_>) -> bool {
    let (name, body) = (template.file.name, &template.body);
    let is_marked = |resource: &Value| {
        resource.at(&["Metadata", "aws:cdk:path"]).is_some()
            || resource.text_at(&["Type"]).is_some_and(|it| it.contains("CDK"))
    };
    name.contains("cdk.out/")
        || (name.ends_with(".template.json") && body.get("AWSTemplateFormatVersion").is_none())
        || body.at(&["Parameters", "BootstrapVersion"]).is_some()
        || body.get("Resources").is_some_and(|all| all.entries().iter().any(|entry| is_marked(&entry.value)))
}

/// Whether a nested stack is one of those that hold the functions behind CDK's own EKS resources.
pub fn is_provider_stack(logical_id: &str) -> bool {
    logical_id.starts_with("awscdkawseks")
}

/// The account and the region that the assembly's manifest gives a stack. Claims the assembly's other files.
pub fn environment(files: &Files<'_>, template: &File<'_>) -> Vec<Setting> {
    let name = file_name(template.name);
    let manifest = files.resolve(template.name, "manifest.json").and_then(|manifest| manifest.documents().first());
    let artifacts = manifest.and_then(|manifest| manifest.get("artifacts")).map_or(&[][..], Value::entries);
    let is_ours =
        |artifact: &&Value| artifact.text_at(&["properties", "templateFile"]).is_some_and(|file| file == name);
    let Some(artifact) = artifacts.iter().map(|entry| &entry.value).find(is_ours) else { return Vec::new() };
    for beside in [
        "manifest.json",
        "tree.json",
        "cdk.out",
        &name.replace(".template.", ".assets."),
        &name.replace(".template.", ".metadata."),
    ] {
        if let Some(file) = files.resolve(template.name, beside) {
            files.claim(file);
        }
    }
    let Some(environment) = artifact.text_at(&["environment"]) else { return Vec::new() };
    let fields = ["account", "region"].into_iter().zip(environment.trim_start_matches("aws://").split('/'));
    let stated = fields.filter(|(_, field)| !field.starts_with("unknown-"));
    stated.map(|(id, field)| Setting { id, value: environment.part(field) }).collect()
}

/// The file that is uploaded under a name such as `<hash>.json`, by the list of assets beside the root's template.
pub fn asset<'f>(files: &'f Files<'f>, root: &File<'_>, uploaded: &str) -> Option<&'f File<'f>> {
    let list = file_name(root.name).replace(".template.", ".assets.");
    let assets = files.resolve(root.name, &list)?.documents().first()?;
    files.resolve(root.name, assets.text_at(&["files", uploaded.strip_suffix(".json")?, "source", "path"])?)
}
