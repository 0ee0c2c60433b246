//! `helm_release`, with its values merged as the provider merges them.

use rolefit_model::{GapKind, HelmRelease, Inventory};
use rolefit_syntax::Value;

use super::{Fields, documents};
use crate::eval::terraform::unknown;
use crate::kubernetes::Layers;
use crate::tree::{set_value, typed};
use crate::with_symbols;

/// In the order in which they apply. Each is a block in the provider's version 2, and a list of objects in 3.
const SETTERS: [&str; 5] = ["set", "set_string", "set_list", "set_sensitive", "set_wo"];

pub fn read(fields: Fields<'_>, inventory: &mut Inventory) {
    let mut release = HelmRelease {
        chart: Some(fields.required("chart")),
        version: fields.optional("version"),
        name: Some(fields.required("name")),
        namespace: Some(fields.raw("namespace").map_or_else(|| Value::from_text("default"), with_symbols)),
        values: Value::from_entries(Vec::new(), fields.0.span),
        has_all_values: true,
        unknown_values: None,
        declaration: fields.0.clone(),
    };
    for layer in fields.0.items_at(&["values"]) {
        let noted = inventory.gaps.len();
        match documents("the chart's values", layer, inventory).as_deref() {
            Some([document, ..]) if document.is_map() => {
                // What is merged in at the top may set any key but those beside it.
                if document.entries().iter().any(unknown::is_opening) {
                    release.add_unknown_values(layer.span);
                }
                release.has_all_values &= !is_open(document);
                release.add_values(document);
            }
            Some(documents) if documents.iter().all(Value::is_null) => {}
            _ => release.add_unknown_values(layer.span),
        }
        inventory.gaps.iter_mut().skip(noted).for_each(|gap| gap.kind = GapKind::Values);
    }
    for setter in SETTERS.iter().flat_map(|key| fields.blocks(key)) {
        let path = setter.text("name");
        if path.is_symbol() {
            release.add_unknown_values(setter.0.span);
        } else {
            let value = setter.0.get("value").map(with_symbols).unwrap_or_default();
            release.add_values(&set_value(
                &path,
                if setter.0.str_at(&["type"]) == "string" { value } else { typed(value) },
            ));
        }
    }
    inventory.helm_releases.push(release);
}

/// Whether something unknown was merged in at any depth.
fn is_open(map: &Value) -> bool {
    map.entries().iter().any(|entry| unknown::is_opening(entry) || is_open(&entry.value))
}
