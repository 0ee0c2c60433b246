//! The custom resources with which CDK and AWS's Quick Start extensions install charts and manifests.

use rolefit_model::HelmRelease;
use rolefit_syntax::Value;

use super::resource::Resource;
use crate::kubernetes::read_manifest;
use crate::tree::{merge_values, set_value};

pub fn chart(resource: &mut Resource<'_, '_>) {
    let mut sources = resource.documents("ValueYaml");
    // CDK gives JSON text, and Quick Start a map of what `--set` takes.
    match resource.verbatim(&["Values"]) {
        set if set.is_map() => sources.extend(set.entries().iter().map(|it| set_value(&it.key, it.value.clone()))),
        _ => sources.extend(resource.documents("Values")),
    }
    let has_all_values = sources.iter().all(Value::is_map) && resource.get(&["ValueOverrideURL"]).is_none();
    let values = sources.iter().filter(|it| it.is_map()).fold(Value::default(), |base, over| merge_values(&base, over));
    let release = HelmRelease {
        chart: resource.get(&["Chart"]).or_else(|| resource.get(&["ChartAssetURL"])),
        version: resource.get(&["Version"]),
        name: resource.get(&["Release"]).or_else(|| resource.get(&["Name"])),
        namespace: resource.get(&["Namespace"]),
        values,
        has_all_values,
        unknown_values: None,
        declaration: resource.declaration.clone(),
    };
    resource.inventory().helm_releases.push(release);
}

pub fn manifest(resource: &mut Resource<'_, '_>) {
    let default = resource.get(&["Namespace"]).map(|namespace| set_value(&"metadata.namespace".into(), namespace));
    for document in resource.documents("Manifest") {
        let document = default.as_ref().map_or(document.clone(), |default| merge_values(default, &document));
        read_manifest(&document, resource.inventory());
    }
}
