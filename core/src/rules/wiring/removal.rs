//! The changes that take a setting out of, or move it in, the manifest or the values that hold it.

use rolefit_model::catalog::documents;
use rolefit_model::{Change, Inventory};
use rolefit_syntax::text::Text;
use rolefit_syntax::{Value, made};

use crate::resolve::tree::{KeyMatch, Slot};

/// Keys that are the whole point of their list item, which goes with them.
const ITEM_KEYS: [&str; 2] = ["roleARN", "value"];

pub fn of(setting: &Value, inventory: &Inventory) -> Option<Change> {
    let mut trees =
        inventory.objects.iter().map(|object| &object.value).chain(inventory.helm_releases.iter().map(|it| &it.values));
    trees.find_map(|tree| within(tree, setting))
}

fn within(map: &Value, setting: &Value) -> Option<Change> {
    let is_setting = |value: &Value| value.text().is_some() && value.span.contains(setting.span);
    map.entries().iter().find_map(|entry| {
        // A string may hold a whole document, of which only the setting goes.
        if is_setting(&entry.value) && entry.value.str().contains(['{', '\n']) {
            return documents(&entry.value).iter().find_map(|document| within(document, setting));
        }
        let items = entry.value.items();
        let has_setting = |item: &Value| {
            is_setting(item)
                || (entry.value.is_list() && ITEM_KEYS.iter().any(|key| item.get(key).is_some_and(is_setting)))
        };
        let Some(index) = items.iter().position(has_setting) else {
            return items.iter().find_map(|item| within(item, setting));
        };
        // A flag may have its value in the next item.
        let is_flag = |item: &Value| item.str().starts_with("--") && !item.str().contains('=');
        let follows_flag = |before: &usize| match items.get(*before..=index) {
            Some([flag, value]) => is_flag(flag) && !value.str().starts_with('-'),
            _ => false,
        };
        let first = index.checked_sub(1).filter(follows_flag).unwrap_or(index);
        Some(if (first..index + 1).len() == items.len() {
            Change::Remove { map: map.clone(), key: entry.key.clone() }
        } else {
            Change::RemoveItems { list: entry.value.clone(), items: first..index + 1 }
        })
    })
}

/// Moves an entry of `tree` to `key` in a slot. A map that it alone was in goes with it.
pub fn moved(found: &KeyMatch<'_>, tree: &Value, slot: &Slot, key: &str) -> Vec<Change> {
    let insertion = slot.set(key, found.entry.value.clone());
    let mut map = found.map;
    let mut gone = &found.entry.key;
    for depth in (0..=found.path.len()).rev() {
        if map.entries().len() > 1 {
            return vec![Change::Remove { map: map.clone(), key: gone.clone() }, insertion];
        }
        let keys = slot.path.iter().map(Text::as_str);
        let is_on_the_way = slot.map.span == tree.span && keys.take(depth).eq(found.path.iter().take(depth).copied());
        let outer = depth.checked_sub(1).and_then(|depth| {
            let outer = tree.at(found.path.get(..depth)?)?;
            Some((outer, &outer.entry(found.path.get(depth)?)?.key))
        });
        match outer.filter(|_| !is_on_the_way) {
            Some(outer) => (map, gone) = outer,
            None => break,
        }
    }
    // All that the map holds goes, so the new entry takes its place.
    let rest = slot.path.iter().skip(search_depth(tree, map, &found.path)).map(Text::as_str).chain([key]);
    let with = rest.rev().fold(found.entry.value.clone(), |inner, key| made::map(vec![(key, inner)]));
    if slot.map.span == tree.span { vec![Change::Replace { value: map.clone(), with }] } else { vec![insertion] }
}

/// How many keys of `path` lead to `map`.
fn search_depth(tree: &Value, map: &Value, path: &[&str]) -> usize {
    (0..=path.len())
        .find(|depth| path.get(..*depth).and_then(|start| tree.at(start)).is_some_and(|it| std::ptr::eq(it, map)))
        .unwrap_or(0)
}
