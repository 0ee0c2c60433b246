//! Paths to a field of an object, as Kustomize and Crossplane write them.

use rolefit_syntax::{Entry, Value};

use crate::tree::{MAX_PATH_STEPS, map, with_entries, with_items, without};

/// Splits `metadata.annotations.[a.b/c]` at the dots that are outside brackets and not escaped.
pub fn split(path: &str) -> Vec<String> {
    let mut steps = Vec::new();
    let mut step = String::new();
    let mut is_in_brackets = false;
    let mut previous = ' ';
    for character in path.chars() {
        match character {
            '[' | ']' => is_in_brackets = character == '[',
            '.' if !is_in_brackets && previous != '\\' => steps.push(std::mem::take(&mut step)),
            '\\' => {}
            _ => step.push(character),
        }
        previous = character;
    }
    steps.push(step);
    steps
}

/// Splits a path whose brackets need no dot before them, such as `a.b['c.d'][0]`.
pub fn split_indexed(path: &str) -> Vec<String> {
    split(&path.replace('[', ".[").replace("..[", ".[").replace(['"', '\''], ""))
}

pub fn get<'v>(tree: &'v Value, steps: &[String]) -> Option<&'v Value> {
    steps.iter().try_fold(tree, |value, step| child(value, step))
}

/// The index that a step means in a list: a number, or `key=value`.
fn index_in(list: &Value, step: &str) -> Option<usize> {
    let by_field = |(key, wanted)| list.items().iter().position(|item| item.str_at(&[key]) == wanted);
    step.parse().ok().or_else(|| step.split_once('=').and_then(by_field))
}

fn child<'v>(value: &'v Value, step: &str) -> Option<&'v Value> {
    if value.is_list() { value.items().get(index_in(value, step)?) } else { value.get(step) }
}

/// Gives the new value of a field from the old one. `None` stands for a field that is absent.
type Change<'c> = &'c dyn Fn(Option<&Value>) -> Option<Value>;

/// The tree with the field at `steps` changed.
pub fn edited(tree: &Value, steps: &[String], change: Change<'_>) -> Value {
    edit(tree, steps, false, change)
}

/// As [`edited`], but an index at the end of the path inserts an item, as a JSON patch's `add` does.
pub fn inserted(tree: &Value, steps: &[String], change: Change<'_>) -> Value {
    edit(tree, steps, true, change)
}

fn edit(tree: &Value, steps: &[String], inserts: bool, change: Change<'_>) -> Value {
    let Some((step, rest)) = steps.split_first().filter(|_| steps.len() <= MAX_PATH_STEPS) else { return tree.clone() };
    let old = child(tree, step);
    let new = match rest {
        [] => change(old),
        _ => Some(edit(old.unwrap_or(&map(tree.span, &[])), rest, inserts, change)),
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
