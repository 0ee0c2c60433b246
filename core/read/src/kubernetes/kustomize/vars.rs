//! `vars`, which Kustomize substitutes for `$(NAME)` once the outermost overlay has been built.

use std::collections::HashMap;

use rolefit_model::Object;
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, TextBuilder};

use super::target::{self, Target};
use super::with_containers;
use crate::kubernetes::budget::Budget;
use crate::kubernetes::field_path;
use crate::kubernetes::template::MAX_TEXT;
use crate::tree::{entries_at, value_at, with};

/// A key in `metadata` that maps each variable which reads the object to its field path. The record travels with the
/// object, because an overlay may still patch or rename it.
const VARS: &str = "<vars>";

/// Records an item of `vars` on the object that it reads.
pub fn declare(var: &Value, objects: &mut [Object]) {
    let Some(reference) = var.get("objref") else { return };
    let selected = Target::new(reference);
    let field = var.get("fieldref").or(var.get("fieldRef"));
    let path = field.and_then(|field| field.get("fieldpath").or(field.get("fieldPath"))).cloned();
    if let Some(Object { value }) = objects.iter_mut().find(|object| selected.selects(&object.value)) {
        let path = path.unwrap_or_else(|| Value::from_text("metadata.name"));
        *value = with(value, &["metadata", VARS, var.str_at(&["name"])], &path);
    }
}

/// Substitutes in the fields that bear on IAM, among those that Kustomize covers by default. Any other `$(NAME)`
/// becomes a symbol later, as does one whose value is left blank for the user to fill in.
pub fn substitute(objects: &mut [Object], budget: &Budget) {
    let mut values = HashMap::new();
    for Object { value: object } in objects.iter() {
        for var in entries_at(object, &["metadata", VARS]) {
            let value = target::field(object, &field_path::split_indexed(var.value.str()));
            if let Some(text) = value.as_ref().and_then(Value::text).filter(|text| !text.is_empty()) {
                values.insert(var.key.to_string(), text.clone());
            }
        }
    }
    if values.is_empty() {
        return;
    }
    let fill = |tree: Value, path: &[&str]| match value_at(&tree, path) {
        old if old.is_null() => tree,
        old => with(&tree, path, &budget.map_texts(&old, &|text| expanded(text, &values))),
    };
    let fill_container =
        |container: &Value| ["command", "args", "env"].iter().fold(container.clone(), |it, key| fill(it, &[key]));
    let maps: [&[&str]; 3] =
        [&["metadata", "labels"], &["metadata", "annotations"], &["spec", "template", "metadata", "annotations"]];
    for Object { value } in objects {
        *value = maps.into_iter().fold(with_containers(value, &fill_container), fill);
    }
}

fn expanded(text: &Text, values: &HashMap<String, Text>) -> Text {
    let mut result = TextBuilder::default();
    let mut copied = 0;
    for (start, _) in text.match_indices("$(") {
        let (before, reference) = text.split_at(start);
        let rest = reference.strip_prefix("$(").unwrap_or_default();
        let (name, after) = rest.split_at(rest.find([')', '$']).unwrap_or(rest.len()));
        let is_reference = after.starts_with(')') && !before.ends_with('$') && result.as_str().len() < MAX_TEXT;
        if let Some(value) = values.get(name).filter(|_| is_reference) {
            result.push_slice(text, copied..start).push(value);
            copied = text.len() - after.len() + 1;
        }
    }
    if copied == 0 { text.clone() } else { result.push_slice(text, copied..text.len()).finish() }
}
