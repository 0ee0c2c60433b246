//! `helm_release`, with its values merged as the provider merges them.

use super::{Fields, documents};
use crate::eval::terraform::unknown;
use crate::kubernetes::{merge_values, set_value};
use crate::with_symbols;
use rolefit_model::{HelmRelease, Inventory};
use rolefit_syntax::{Kind, Value};

/// In the order in which they apply. Each is a block in the provider's version 2, and a list of objects in 3.
const SETTERS: [&str; 5] = ["set", "set_string", "set_list", "set_sensitive", "set_wo"];

pub fn read(fields: Fields<'_>, inventory: &mut Inventory) {
    let (mut values, mut has_all_values) = (Value::from_entries(Vec::new(), fields.0.span), true);
    for layer in fields.0.items_at(&["values"]) {
        match documents("the chart's values", layer, inventory).as_deref() {
            Some([document, ..]) if document.is_map() => {
                has_all_values &= !is_open(document);
                values = merge_values(&values, document);
            }
            documents => has_all_values &= documents.is_some_and(|documents| documents.iter().all(Value::is_null)),
        }
    }
    for setter in SETTERS.iter().flat_map(|key| fields.blocks(key)) {
        let path = setter.text("name");
        if path.is_symbol() {
            has_all_values = false;
        } else {
            let value = setter.0.get("value").map(with_symbols).unwrap_or_default();
            values = merge_values(&values, &set_value(&path, as_list(&value).unwrap_or(value)));
        }
    }
    inventory.helm_releases.push(HelmRelease {
        chart: Some(fields.required("chart")),
        version: fields.optional("version"),
        name: Some(fields.required("name")),
        namespace: Some(fields.raw("namespace").map_or_else(|| Value::from_text("default"), with_symbols)),
        values,
        has_all_values,
        declaration: fields.0.clone(),
    });
}

/// Whether something unknown was merged in at any depth.
fn is_open(map: &Value) -> bool {
    map.entries().iter().any(|entry| unknown::is_opening(entry) || is_open(&entry.value))
}

/// Helm's `{a,b}`.
fn as_list(value: &Value) -> Option<Value> {
    let text = value.text()?;
    let items = text.strip_prefix('{')?.strip_suffix('}')?.split(',').filter(|item| !item.is_empty());
    let item = |item| Value { kind: Kind::Text(text.part(item)), ..value.clone() };
    Some(Value::from_items(items.map(item).collect(), value.span))
}
