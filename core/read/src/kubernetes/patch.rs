//! Kustomize's patches and replacements.

use super::manifest::{group, kind, name, namespace};
use super::render::add_gap;
use super::tree::{is_on, made, map, merge_maps, part, stated, with, with_entries, with_items};
use regex_lite::Regex;
use rolefit_model::{Inventory, Object};
use rolefit_syntax::made::list;
use rolefit_syntax::{Entry, Value};

/// A path into an object is no longer than this, which bounds how deep a patch can make it.
const MAX_STEPS: usize = 24;
/// The lists of built-in kinds that a patch merges by `name`. It replaces any other.
const MERGED_LISTS: [&str; 4] = ["containers", "initContainers", "env", "volumes"];

/// Keys in `metadata` for what else a later patch may call an object: its name before and after each prefix and suffix,
/// which only a service account is given here, and the namespaces that it has left.
const OTHER_NAMES: &str = "<other names>";
const OTHER_NAMESPACES: &str = "<other namespaces>";

/// The object with a note of how a kustomization renames it, and of its namespace if it `is_moved`.
pub fn remembering(object: &Value, spec: &Value, is_moved: bool) -> Value {
    let note = |object: &Value, key, word: &str| {
        let known = object.items_at(&["metadata", key]).iter().cloned();
        with(object, &["metadata", key], &list(known.chain([Value::from_text(word)]).collect()))
    };
    let (prefix, suffix) = (spec.str_at(&["namePrefix"]), spec.str_at(&["nameSuffix"]));
    let latest = object.items_at(&["metadata", OTHER_NAMES]).last().map_or(name(object), Value::str);
    let is_renamed = !(prefix.is_empty() && suffix.is_empty());
    let gained = || note(&note(object, OTHER_NAMES, latest), OTHER_NAMES, &format!("{prefix}{latest}{suffix}"));
    let renamed = if is_renamed { gained() } else { object.clone() };
    if is_moved { note(&renamed, OTHER_NAMESPACES, namespace(object)) } else { renamed }
}

/// Applies a strategic merge patch or a JSON patch to the objects that it targets. `entry` is where a kustomization lists it.
pub fn apply(patch: &Value, entry: &Value, inventory: &mut Inventory) {
    let own = |key| part(patch, &["metadata", key]);
    let implied =
        map(patch.span, &[("kind", &part(patch, &["kind"])), ("name", &own("name")), ("namespace", &own("namespace"))]);
    let target = entry.get("target").unwrap_or(&implied);
    let may_rename = is_on(entry, &["options", "allowNameChange"]);
    let (anywhere, mut is_applied) = (without(target, "namespace"), false);

    inventory.objects.retain_mut(|Object { value }| {
        // A patch's own namespace that matches nothing fails the build, so the object's is taken to be left out by mistake.
        let is_placed = entry.get("target").is_some() || !namespace(value).is_empty();
        if !is_selected(value, if is_placed { target } else { &anywhere }) {
            return true;
        }
        is_applied = true;
        if patch.is_list() {
            *value = patch.items().iter().fold(value.clone(), |object, operation| operated(&object, operation));
        } else {
            let metadata = without(&part(patch, &["metadata"]), "namespace");
            let metadata = if may_rename { metadata } else { without(&metadata, "name") };
            let others = without(&without(&without(patch, "metadata"), "kind"), "apiVersion");
            *value = merged("", &merged("", value, &map(patch.span, &[("metadata", &metadata)])), &others);
        }
        patch.str_at(&["$patch"]) != "delete"
    });
    let is_wiring = ["", "ServiceAccount", "Deployment", "DaemonSet"].contains(&target.str_at(&["kind"]));
    if !is_applied && is_wiring && !inventory.helm_releases.is_empty() {
        inventory.helm_releases.iter_mut().for_each(|release| release.has_all_values = false);
        add_gap(
            inventory,
            "a patch on what a Helm chart renders".into(),
            "Give the output of `kustomize build --enable-helm`.",
            patch.span,
        );
    } else if !is_applied && kind(patch) == "ServiceAccount" && !inventory.gaps.is_empty() {
        // The account is in a remote base, and the patch is all that is known of it.
        inventory.objects.push(Object { value: patch.clone() });
    }
}

/// Copies a field of one object to fields of others.
pub fn replace(replacement: &Value, inventory: &mut Inventory) {
    let source = part(replacement, &["source"]);
    let path = source.text_at(&["fieldPath"]).map_or("metadata.name", |path| path);
    let object = inventory.objects.iter().find(|object| is_selected(&object.value, &source));
    let field = |object: &Object| {
        let latest_name = object.value.items_at(&["metadata", OTHER_NAMES]).last().filter(|_| path == "metadata.name");
        let written = field_steps(path).iter().try_fold(&object.value, |value, step| child(value, step))?;
        Some(latest_name.map_or_else(|| written.clone(), |name| made(name.str(), written.span)))
    };
    let found = replacement.get("sourceValue").cloned().or_else(|| field(object?));
    let Some(new) = found.filter(|value| value.as_str().is_some()).and_then(|value| match delimited(&source) {
        Some((delimiter, index)) => {
            Some(made(value.str().split(delimiter).nth(usize::try_from(index).ok()?)?, value.span))
        }
        None => Some(value.clone()),
    }) else {
        return add_gap(
            inventory,
            "a Kustomize replacement".into(),
            "Give the output of `kustomize build`.",
            replacement.span,
        );
    };
    for target in replacement.items_at(&["targets"]) {
        let is_target = |object: &Value| {
            is_selected(object, &part(target, &["select"]))
                && !target.items_at(&["reject"]).iter().any(|rejected| is_selected(object, rejected))
        };
        let change = |old: Option<&Value>| match (delimited(target), old) {
            (Some((delimiter, index)), Some(old)) => {
                let mut pieces: Vec<&str> = old.str().split(delimiter).collect();
                match usize::try_from(index).map(|index| pieces.get_mut(index)) {
                    Ok(Some(piece)) => *piece = new.str(),
                    Ok(None) => pieces.push(new.str()),
                    Err(_) => pieces.insert(0, new.str()),
                }
                Some(made(&pieces.join(delimiter), old.span))
            }
            _ => Some(new.clone()),
        };
        for Object { value } in inventory.objects.iter_mut().filter(|object| is_target(&object.value)) {
            for path in target.items_at(&["fieldPaths"]) {
                *value = edited(value, &field_steps(path.str()), false, &change);
            }
        }
    }
}

fn delimited(spec: &Value) -> Option<(&str, i64)> {
    let delimiter = stated(spec, &["options", "delimiter"])?.as_str()?;
    Some((delimiter, spec.str_at(&["options", "index"]).parse().unwrap_or_default()))
}

/// Splits `metadata.annotations.[a.b/c]` at the dots that are outside brackets and not escaped.
pub fn field_steps(path: &str) -> Vec<String> {
    let (mut steps, mut step, mut is_inside, mut last) = (Vec::new(), String::new(), false, ' ');
    for character in path.chars() {
        match character {
            '[' | ']' => is_inside = character == '[',
            '.' if !is_inside && last != '\\' => steps.push(std::mem::take(&mut step)),
            '\\' => {}
            _ => step.push(character),
        }
        last = character;
    }
    steps.push(step);
    steps
}

fn is_selected(object: &Value, target: &Value) -> bool {
    let fits = |key, actual: &str| match target.str_at(&[key]) {
        "" => true,
        pattern if pattern.contains(['*', '+', '|', '^', '$', '[', '(', '?']) => {
            Regex::new(&format!("^(?:{pattern})$")).is_ok_and(|pattern| pattern.is_match(actual))
        }
        pattern => {
            let is_same = |(wanted, byte)| wanted == byte || wanted == b'.';
            pattern.len() == actual.len() && pattern.bytes().zip(actual.bytes()).all(is_same)
        }
    };
    let has = |selector, key| has_labels(&part(object, &["metadata", key]), target.str_at(&[selector]));
    let others = |key| object.items_at(&["metadata", key]).iter().map(Value::str);
    fits("kind", kind(object))
        && others(OTHER_NAMES).chain([name(object)]).any(|name| fits("name", name))
        && fits("group", group(object))
        && others(OTHER_NAMESPACES)
            .chain([namespace(object)])
            .any(|it| fits("namespace", if it.is_empty() { "default" } else { it }))
        && fits("version", object.str_at(&["apiVersion"]).rsplit('/').next().unwrap_or_default())
        && has("labelSelector", "labels")
        && has("annotationSelector", "annotations")
}

fn has_labels(labels: &Value, selector: &str) -> bool {
    let mut is_in_set = false;
    let mut terms = selector.split(|character| {
        is_in_set = character == '(' || is_in_set && character != ')';
        character == ',' && !is_in_set
    });
    terms.all(|term| {
        let mut words = term.split([' ', '=', '!', '(', ')', ',']).filter(|word| !matches!(*word, "" | "in" | "notin"));
        let Some(key) = words.next() else { return true };
        let values: Vec<&str> = words.collect();
        let holds = labels.get(key).is_some_and(|label| values.is_empty() || values.contains(&label.str()));
        holds != (term.contains('!') || term.contains(" notin "))
    })
}

fn without(map: &Value, key: &str) -> Value {
    with_entries(map, map.entries().iter().filter(|entry| entry.key != key).cloned().collect())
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

fn operated(object: &Value, operation: &Value) -> Value {
    let steps = |key| -> Vec<String> {
        operation.str_at(&[key]).split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")).collect()
    };
    let verb = operation.str_at(&["op"]);
    let new = match verb {
        "add" | "replace" => operation.get("value"),
        // Only a scalar, so that copies of copies cannot grow without bound.
        "copy" | "move" => steps("from")
            .iter()
            .try_fold(object, |value, step| child(value, step))
            .filter(|value| value.as_str().is_some()),
        "remove" => None,
        _ => return object.clone(),
    };
    let object = if verb == "move" { &edited(object, &steps("from"), false, &|_| None) } else { object };
    edited(object, &steps("path"), verb == "add", &|_| new.cloned())
}

/// The index that a step means in a list: a number, or `key=value`.
fn index_in(list: &Value, step: &str) -> Option<usize> {
    let by_field = |(key, wanted)| list.items().iter().position(|item| item.str_at(&[key]) == wanted);
    step.parse().ok().or_else(|| step.split_once('=').and_then(by_field))
}

pub fn child<'v>(value: &'v Value, step: &str) -> Option<&'v Value> {
    if value.is_list() { value.items().get(index_in(value, step)?) } else { value.get(step) }
}

/// The tree with the value at `steps` changed, or removed where `change` gives nothing.
pub fn edited(
    tree: &Value,
    steps: &[String],
    inserts: bool,
    change: &dyn Fn(Option<&Value>) -> Option<Value>,
) -> Value {
    let Some((step, rest)) = steps.split_first().filter(|_| steps.len() <= MAX_STEPS) else { return tree.clone() };
    let old = child(tree, step);
    let new = match rest {
        [] => change(old),
        _ => Some(edited(old.unwrap_or(&map(tree.span, &[])), rest, inserts, change)),
    };
    if !tree.is_list() {
        let mut entries = without(tree, step).entries().to_vec();
        let key = tree.entry(step).map_or_else(|| step.as_str().into(), |entry| entry.key.clone());
        entries.extend(new.map(|value| Entry { key, value }));
        return with_entries(tree, entries);
    }
    let mut items = tree.items().to_vec();
    let at = index_in(tree, step).unwrap_or(items.len()).min(items.len());
    if old.is_some() && !(inserts && rest.is_empty()) {
        items.remove(at);
    }
    if let Some(new) = new {
        items.insert(at, new);
    }
    with_items(tree, items)
}
