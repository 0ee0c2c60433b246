//! Puts what a format declares apart, such as a queue's policy or a rule's target, on the resource that it is part of.

use std::collections::HashMap;

use rolefit_model::{Inventory, Resource, kinds};
use rolefit_syntax::{Entry, Value, parse_nested};

use super::types::{self, Form};
use super::{loosely, named};
use crate::tree::with;
use crate::with_symbols;

pub fn join(inventory: &mut Inventory) {
    let owner_of = |part: &Resource| types::named(part.kind)?.adds_to;
    let (parts, mut owners): (Vec<_>, Vec<_>) =
        std::mem::take(&mut inventory.resources).into_iter().partition(|it| owner_of(it).is_some());
    let mut indexes = HashMap::new();
    for (index, owner) in owners.iter().enumerate() {
        indexes.extend([owner.name(), owner.arn()].map(|name| ((owner.kind, name.to_owned()), index)));
    }
    for part in &parts {
        let Some(kind) = owner_of(part).and_then(types::named) else { continue };
        let properties = types::named(part.kind).map_or(&[][..], |own| own.properties);
        let to_owner = properties.iter().find(|property| property.form == Form::Reference(kind.name));
        for reference in to_owner.map_or(&[][..], |property| part.properties.items_at(&[property.path])) {
            let is_owner = |owner: &Resource| owner.kind == kind.name && owner.is_named_by(reference.str());
            let known = indexes.get(&(kind.name, reference.str().to_owned())).copied();
            // The owner may be declared elsewhere, and this is then all that is known of it.
            let index = known.or_else(|| owners.iter().position(is_owner)).unwrap_or_else(|| {
                owners.push(named(kind, reference, &part.declaration));
                owners.len() - 1
            });
            if let Some(owner) = owners.get_mut(index) {
                add(part, owner);
            }
        }
    }
    for rule in owners.iter_mut().filter(|owner| owner.kind == kinds::RULE) {
        complete_rule(rule);
    }
    inventory.resources = owners;
}

fn add(part: &Resource, owner: &mut Resource) {
    owner.policy = part.policy.clone().or(owner.policy.take());
    if part.key_property.is_some() {
        for setting in part.properties.entries() {
            owner.properties = with(&owner.properties, &[&setting.key], &setting.value);
        }
    }
    if owner.kind == kinds::RULE {
        let added = part.properties.get("Targets").unwrap_or(&part.properties).items();
        let targets = [owner.properties.items_at(&["Targets"]), added].concat();
        owner.properties = with(&owner.properties, &["Targets"], &Value::from_items(targets, part.declaration.span));
    }
}

/// Gives a rule its pattern as a tree, its state in one spelling, and its targets under CloudFormation's keys.
fn complete_rule(Resource { properties, declaration, .. }: &mut Resource) {
    if let Some(written) = properties.get("EventPattern") {
        let unknown = || super::unseen("event pattern", written);
        let pattern = parse_nested(written).documents.first().map_or_else(unknown, with_symbols);
        *properties = with(properties, &["EventPattern"], &pattern);
    }
    if let Some(off) = properties.get("IsEnabled").filter(|enabled| enabled.as_bool() == Some(false)) {
        *properties = with(properties, &["State"], &Value::from_text("DISABLED").used_at(off.span));
    }
    let target = |written: &Value| {
        let entry = |key| Some(Entry::new(key, loosely(written, key)?.clone()));
        let entries = ["Arn", "RoleArn"].into_iter().filter_map(entry).collect();
        if written.is_map() { Value::from_entries(entries, written.span) } else { written.clone() }
    };
    let targets = Value::from_items(properties.items_at(&["Targets"]).iter().map(target).collect(), declaration.span);
    *properties = with(properties, &["Targets"], &targets);
}
