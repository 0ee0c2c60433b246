//! What a module or a nested stack that was not read may hide.

use std::collections::HashSet;
use std::rc::Rc;

use rolefit_iam::Statement;
use rolefit_model::{Document, Gap, GapKind, Inventory, MayGrant};
use rolefit_syntax::text::Text;
use rolefit_syntax::{Entry, Kind, Value};

use crate::tree::walk;

/// Adds the gap once for each role that the arguments name or that may be among the `outputs`, or once if there is
/// none.
pub fn add_module_gap(gap: Gap, arguments: &[Entry], outputs: Vec<Text>, inventory: &mut Inventory) {
    let mut mentions = Vec::new();
    for argument in arguments {
        add_strings(&argument.key, &argument.value, &mut mentions);
    }
    let mut seen = HashSet::new();
    mentions.retain(|mention| seen.insert(mention.to_string()));
    let documents = if outputs.is_empty() { Vec::new() } else { identity_policies(arguments) };
    let gap = Gap { kind: GapKind::Module, mentions, documents, ..gap };

    // The module may create access entries, associations and add-ons in a cluster that its arguments name.
    for cluster in inventory.clusters.iter_mut().filter(|cluster| gap.mentions_name(cluster.name.str())) {
        cluster.is_whole = false;
    }
    let named = inventory.roles.iter().filter(|role| gap.mentions_name(role.name()));
    let mut roles = outputs;
    roles.extend(named.filter_map(|role| role.name.text().cloned()));
    let mut seen = HashSet::new();
    roles.retain(|role| seen.insert(role.to_string()));
    inventory.gaps.extend(roles.iter().map(|role| Gap { grants: MayGrant::Role(role.clone()), ..gap.clone() }));
    if roles.is_empty() {
        inventory.gaps.push(gap);
    }
}

fn identity_policies(arguments: &[Entry]) -> Vec<Rc<Document>> {
    let mut documents = Vec::new();
    for argument in arguments {
        walk(&argument.key, &argument.value, &mut |_, value| {
            let is_encoded = matches!(value.kind, Kind::Encoded(_)) || value.str().contains("\"Statement\"");
            // The module may not use the text as a policy, so problems in it are dropped.
            if is_encoded {
                documents.push(crate::policy_document(value, &mut Inventory::default()));
            }
            !is_encoded
        });
    }
    let is_identity = |statements: &[Statement]| statements.iter().all(|statement| statement.principals.is_empty());
    documents.retain(|it| !it.compiled.statements.is_empty() && is_identity(&it.compiled.statements));
    documents
}

fn add_strings(key: &str, value: &Value, strings: &mut Vec<Text>) {
    walk(key, value, &mut |key, value| {
        // A tag only labels what the module makes.
        let is_tags = key.eq_ignore_ascii_case("tags") || key.ends_with("_tags");
        match &value.kind {
            _ if is_tags => {}
            Kind::Text(text) if !text.is_empty() => strings.push(text.clone()),
            Kind::Encoded(tree) => add_strings(key, tree, strings),
            _ => {}
        }
        !is_tags
    });
}
