//! Kustomize's built-in transformers, as the fields of a kustomization that do the same.

use rolefit_syntax::Value;

use crate::kubernetes::manifest::kind;
use crate::tree::{map, value_at};

/// Returns `None` for any other plugin, and for a transformer with options that no field has.
pub fn as_fields(transformer: &Value) -> Option<Value> {
    let own = |key| value_at(transformer, &[key]);
    let field_specs = transformer.items_at(&["fieldSpecs"]);
    let changes_all = |path: &str| {
        let is_for_all = |spec: &Value| spec.get("kind").is_none() && spec.str_at(&["path"]) == path;
        field_specs.iter().any(is_for_all)
    };
    let (key, value) = match kind(transformer) {
        _ if transformer.str_at(&["apiVersion"]) != "builtin" => return None,
        "PatchTransformer" => ("patches", transformer.clone()),
        "PatchStrategicMergeTransformer" if transformer.get("patches").is_none() => {
            ("patchesStrategicMerge", own("paths"))
        }
        "ReplacementTransformer" => ("replacements", own("replacements")),
        "ImageTagTransformer" => ("images", own("imageTag")),
        "LabelTransformer" if changes_all("metadata/labels") => ("commonLabels", own("labels")),
        "AnnotationsTransformer" if changes_all("metadata/annotations") => ("commonAnnotations", own("annotations")),
        "NamespaceTransformer" if changes_all("metadata/namespace") && own("unsetOnly").as_bool() != Some(true) => {
            ("namespace", value_at(transformer, &["metadata", "namespace"]))
        }
        _ => return None,
    };
    Some(map(transformer.span, &[(key, &value)]))
}
