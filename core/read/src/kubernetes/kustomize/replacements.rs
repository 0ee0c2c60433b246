//! Replacements, which copy a field of one object to fields of others.

use rolefit_model::{Inventory, Object};
use rolefit_syntax::Value;

use super::target::{self, Target};
use crate::kubernetes::budget::Budget;
use crate::kubernetes::field_path::{self, edited};
use crate::kubernetes::render::add_gap;
use crate::tree::{non_empty, text_value, value_at};

pub fn apply(replacement: &Value, budget: &Budget, inventory: &mut Inventory) {
    if !budget.spend(inventory.objects.len()) || !budget.spend_on(replacement) {
        return;
    }
    let Some(new) = source_value(replacement, &inventory.objects) else {
        return add_gap(
            inventory,
            "a Kustomize replacement",
            "Give the output of `kustomize build`.",
            replacement.span,
        );
    };
    for spec in replacement.items_at(&["targets"]) {
        let select = value_at(spec, &["select"]);
        let selected = Target::new(&select);
        let rejected: Vec<_> = spec.items_at(&["reject"]).iter().map(Target::new).collect();
        let change = |old: Option<&Value>| match Piece::of(spec).zip(old) {
            Some((piece, old)) => Some(text_value(&piece.replaced(old.str(), new.str()), old.span)),
            None => Some(new.clone()),
        };
        if !budget.spend(inventory.objects.len()) {
            return;
        }
        for Object { value } in &mut inventory.objects {
            if !selected.selects(value) || rejected.iter().any(|rejected| rejected.selects(value)) {
                continue;
            }
            for path in spec.items_at(&["fieldPaths"]) {
                if budget.spend_on(value) && budget.spend_on(&new) {
                    *value = edited(value, &field_path::split(path.str()), &change);
                }
            }
        }
    }
}

/// The scalar that a replacement copies.
fn source_value(replacement: &Value, objects: &[Object]) -> Option<Value> {
    let source = value_at(replacement, &["source"]);
    let from_object = || {
        let selected = Target::new(&source);
        let object = objects.iter().find(|object| selected.selects(&object.value))?;
        let path = source.text_at(&["fieldPath"]).map_or("metadata.name", |path| path);
        target::field(&object.value, &field_path::split(path))
    };
    let value = replacement.get("sourceValue").cloned().or_else(from_object)?;
    let text = value.as_str()?;
    match Piece::of(&source) {
        Some(piece) => Some(text_value(piece.get(text)?, value.span)),
        None => Some(value),
    }
}

/// The part of a string that `options.delimiter` and `options.index` pick.
struct Piece<'v> {
    delimiter: &'v str,
    index: i64,
}

impl<'v> Piece<'v> {
    fn of(spec: &'v Value) -> Option<Self> {
        let delimiter = non_empty(spec, &["options", "delimiter"])?.as_str()?;
        Some(Self { delimiter, index: spec.str_at(&["options", "index"]).parse().unwrap_or_default() })
    }

    fn get<'t>(&self, text: &'t str) -> Option<&'t str> {
        text.split(self.delimiter).nth(usize::try_from(self.index).ok()?)
    }

    /// An index before the first piece adds a prefix, and one past the last a suffix.
    fn replaced(&self, text: &str, new: &str) -> String {
        let mut pieces: Vec<&str> = text.split(self.delimiter).collect();
        match usize::try_from(self.index).map(|index| pieces.get_mut(index)) {
            Ok(Some(piece)) => *piece = new,
            Ok(None) => pieces.push(new),
            Err(_) => pieces.insert(0, new),
        }
        pieces.join(self.delimiter)
    }
}
