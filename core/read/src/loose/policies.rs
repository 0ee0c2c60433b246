//! A policy with nothing around it, or only some of its statements.

use rolefit_model::{Inventory, Policy, PolicyKind};
use rolefit_syntax::{Entry, Value};

use crate::cloudformation::without_functions;
use crate::{File, policy_document, problems};

/// Reads a policy, or collects lone statements to make one later. Returns whether the document is either.
pub fn read(document: &Value, file: &File<'_>, statements: &mut Vec<Value>, inventory: &mut Inventory) -> bool {
    if is_policy(document) {
        add(document, file, inventory);
    } else if document.items().iter().any(is_statement) {
        statements.push(document.clone());
    } else if document.is_list() && document.items().iter().any(is_policy) {
        for policy in document.items().iter().filter(|item| is_policy(item)) {
            add(policy, file, inventory);
        }
    } else if let Some(policy) = policy_under_key(document).filter(|_| !file.is_discovered) {
        add(policy, file, inventory);
    } else {
        return false;
    }
    true
}

pub fn add_statements(lone: Vec<Value>, file: &File<'_>, inventory: &mut Inventory) {
    let (Some(first), Some(last)) = (lone.first(), lone.last()) else { return };
    let span = first.span.through(last.span);
    let statements = match &lone[..] {
        [only] => only.clone(),
        _ => Value::from_items(lone.iter().flat_map(Value::items).cloned().collect(), span),
    };
    let entries = vec![Entry::new("Version", Value::from_text("2012-10-17")), Entry::new("Statement", statements)];
    add(&Value::from_entries(entries, span), file, inventory);
}

/// A policy that was copied with the key above it, such as `PolicyDocument`.
fn policy_under_key(document: &Value) -> Option<&Value> {
    let [Entry { value, .. }] = document.entries() else { return None };
    (is_policy(value) || value.text().is_some_and(|text| text.contains("\"Statement\""))).then_some(value)
}

fn has_key(value: &Value, keys: &[&str]) -> bool {
    value.entries().iter().any(|entry| keys.iter().any(|key| entry.key.eq_ignore_ascii_case(key)))
}

fn is_statement(value: &Value) -> bool {
    let has_action = value.get("Action").or(value.get("NotAction")).is_some();
    has_action && has_key(value, &["Effect", "Resource", "Principal"])
        || value.get("Effect").is_some() && has_key(value, &["Resource", "Sid"])
}

/// Includes a policy whose `Statement` is misspelt or missing, so that it is reported as IAM would reject it.
fn is_policy(value: &Value) -> bool {
    let has_version =
        value.text_at(&["Version"]).is_some_and(|version| version == "2012-10-17" || version == "2008-10-17");
    let holds_statements = |entry: &Entry| entry.value.items().iter().any(|item| has_key(item, &["Effect"]));
    has_version
        || value.entry("Statement").is_some()
        || (has_key(value, &["Statement"]) && value.entries().iter().any(holds_statements))
}

fn add(value: &Value, file: &File<'_>, inventory: &mut Inventory) {
    let document = policy_document(&without_functions(value, file.text.len(), inventory), inventory);
    let statements = document.value.items_at(&["Statement"]);
    let assumes = |statement: &Value| {
        let is_sts =
            |action: &Value| action.as_str().is_some_and(|action| action.to_ascii_lowercase().starts_with("sts:"));
        statement.items_at(&["Action"]).iter().any(is_sts)
    };
    let has_principal = |statement: &Value| has_key(statement, &["Principal", "NotPrincipal"]);
    let kind = match file.used_as {
        Some(usage) => usage.into(),
        None if statements.iter().any(|statement| has_principal(statement) && assumes(statement)) => {
            PolicyKind::LooseTrust
        }
        // A bucket's, a queue's or a key's policy is no role's.
        None if !statements.is_empty() && statements.iter().all(has_principal) => {
            match crate::resources::loose(&document.value) {
                _ if file.is_discovered => {}
                Some(resource) => inventory.resources.push(resource),
                None => inventory.problems.push(problems::resource_policy(value.span)),
            }
            return;
        }
        None => PolicyKind::Loose,
    };
    inventory.policies.push(Policy { kind, name: None, document, span: value.span });
}
