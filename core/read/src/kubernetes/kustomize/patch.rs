//! Strategic merge patches and JSON patches.

use rolefit_model::{Inventory, Object};
use rolefit_syntax::Value;

use super::target::Target;
use crate::kubernetes::budget::Budget;
use crate::kubernetes::field_path::{self, edited, inserted};
use crate::kubernetes::manifest::{kind, namespace};
use crate::kubernetes::render::add_gap;
use crate::tree::{is_on, map, merge_maps, value_at, with_items, without};

/// The lists of built-in kinds that a patch merges by `name`. It replaces any other.
const MERGED_LISTS: [&str; 4] = ["containers", "initContainers", "env", "volumes"];

/// Applies a patch to the objects that it targets. `entry` is the item of the kustomization that lists it.
pub fn apply(patch: &Value, entry: &Value, budget: &Budget, inventory: &mut Inventory) {
    let own = |key| value_at(patch, &["metadata", key]);
    let implied = map(
        patch.span,
        &[("kind", &value_at(patch, &["kind"])), ("name", &own("name")), ("namespace", &own("namespace"))],
    );
    let spec = entry.get("target").unwrap_or(&implied);
    let target = Target::new(spec);
    let may_rename = is_on(entry, &["options", "allowNameChange"]);
    let mut is_applied = false;

    inventory.objects.retain_mut(|Object { value }| {
        // A patch whose own namespace matches nothing fails the build, so an object without one is assumed to be meant.
        let ignores_namespace = entry.get("target").is_none() && namespace(value).is_empty();
        let is_selected =
            if ignores_namespace { target.selects_in_any_namespace(value) } else { target.selects(value) };
        if !is_selected {
            return true;
        }
        is_applied = true;
        if patch.is_list() {
            for operation in patch.items() {
                if budget.spend_on(value) {
                    *value = with_operation(value, operation);
                }
            }
        } else if budget.spend_on(value) && budget.spend_on(patch) {
            *value = with_strategic_merge(value, patch, may_rename);
        }
        patch.str_at(&["$patch"]) != "delete"
    });
    if !is_applied {
        note_unapplied(patch, spec.str_at(&["kind"]), inventory);
    }
}

/// A patch that matches no object is for one that a chart renders or that a remote base holds.
fn note_unapplied(patch: &Value, target_kind: &str, inventory: &mut Inventory) {
    let may_change_wiring = ["", "ServiceAccount", "Deployment", "DaemonSet"].contains(&target_kind);
    if may_change_wiring && !inventory.helm_releases.is_empty() {
        for release in &mut inventory.helm_releases {
            release.has_all_values = false;
        }
        let instead = "Give the output of `kustomize build --enable-helm`.";
        add_gap(inventory, "a patch on what a Helm chart renders", instead, patch.span);
    } else if kind(patch) == "ServiceAccount" && !inventory.gaps.is_empty() {
        // The service account is in a remote base, and the patch is all that is known of it.
        inventory.objects.push(Object { value: patch.clone() });
    }
}

/// A patch's type, name and namespace only select the object, and are not merged into it.
fn with_strategic_merge(object: &Value, patch: &Value, may_rename: bool) -> Value {
    let metadata = without(&value_at(patch, &["metadata"]), "namespace");
    let metadata = if may_rename { metadata } else { without(&metadata, "name") };
    let others = without(&without(&without(patch, "metadata"), "kind"), "apiVersion");
    merged("", &merged("", object, &map(patch.span, &[("metadata", &metadata)])), &others)
}

fn merged(key: &str, base: &Value, patch: &Value) -> Value {
    if !key.is_empty() && patch.str_at(&["$patch"]) == "delete" {
        return Value::default();
    }
    if base.is_map() && patch.is_map() && patch.str_at(&["$patch"]) != "replace" {
        // Helm values are no built-in kind, so their lists are replaced whatever they are called.
        return merge_maps(base, patch, &|inner, old, new| merged(if key == "values" { key } else { inner }, old, new));
    }
    if !(base.is_list() && patch.is_list() && MERGED_LISTS.contains(&key)) {
        return patch.clone();
    }
    let mut items = base.items().to_vec();
    for new in patch.items() {
        match items.iter_mut().find(|old| old.str_at(&["name"]) == new.str_at(&["name"])) {
            Some(old) => *old = merged("", old, new),
            None => items.push(new.clone()),
        }
    }
    items.retain(|item| item.str_at(&["$patch"]) != "delete");
    with_items(patch, items)
}

/// Applies one operation of a JSON patch.
fn with_operation(object: &Value, operation: &Value) -> Value {
    let pointer = |key| -> Vec<String> {
        operation.str_at(&[key]).split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")).collect()
    };
    let path = pointer("path");
    let source = || field_path::get(object, &pointer("from")).cloned();
    match operation.str_at(&["op"]) {
        "add" => inserted(object, &path, &|_| operation.get("value").cloned()),
        "replace" => edited(object, &path, &|_| operation.get("value").cloned()),
        "remove" => edited(object, &path, &|_| None),
        "copy" => edited(object, &path, &|_| source()),
        "move" => edited(&edited(object, &pointer("from"), &|_| None), &path, &|_| source()),
        _ => object.clone(),
    }
}
