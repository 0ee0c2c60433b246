//! IAM policies inside kinds that rolefit does not know.

use rolefit_model::{Inventory, Policy, PolicyKind};
use rolefit_syntax::{Value, parse_nested};

use super::manifest::kind;
use crate::policy_document;
use crate::tree::{value_at, walk};

/// Kinds that hold patterns for policies, or policies that bind no controller's role.
const SKIPPED_KINDS: [&str; 7] =
    ["Composition", "Definition", "Template", "ClusterPolicy", "Configuration", "Bucket", "User"];

pub fn read(object: &Value, inventory: &mut Inventory) {
    if SKIPPED_KINDS.iter().any(|word| kind(object).contains(word)) {
        return;
    }
    walk("", object, &mut |key, value| {
        let key = key.to_ascii_lowercase();
        if key == "metadata" || key == "status" || key.contains("boundary") || key.contains("scp") {
            return false;
        }
        let is_text = value.text().is_some_and(|text| text.contains("Statement") && text.contains("Effect"));
        let parsed = if is_text { parse_nested(value).documents.pop() } else { None };
        let statements = parsed.as_ref().unwrap_or(value).items_at(&["Statement"]);
        // Only resource policies and trust policies name a principal, and nothing here says whose they are.
        let is_identity = |statement: &Value| statement.get("Principal").or(statement.get("NotPrincipal")).is_none();
        if statements.iter().any(|statement| statement.get("Effect").is_some()) && statements.iter().all(is_identity) {
            let name = Some(value_at(object, &["metadata", "name"]));
            let document = policy_document(value, inventory);
            inventory.policies.push(Policy { kind: PolicyKind::Loose, name, document, span: value.span });
        }
        statements.is_empty()
    });
}
