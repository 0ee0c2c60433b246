//! Policies that no resource holds: a lone `aws_iam_policy_document`, and the pieces that people paste.

use std::collections::HashSet;

use rolefit_model::{Inventory, Policy, PolicyKind};
use rolefit_syntax::hcl::ExprKind;
use rolefit_syntax::text::Span;
use rolefit_syntax::{Entry, Kind, Syntax, Value, parse_nested};

use crate::eval::terraform::provider::{self, POLICY_DOCUMENT};
use crate::eval::terraform::{Config, Declaration, Evaluation, address_of};
use crate::policy_document;

pub fn read(evaluation: &mut Evaluation<'_, '_>, config: &Config, is_excerpt: bool, inventory: &mut Inventory) {
    let is_document = |declaration: &&Declaration| declaration.resource_kind() == Some(POLICY_DOCUMENT);
    let held = held_by_resources(config);
    for Declaration { address, block } in config.declarations.iter().filter(is_document) {
        if !held.contains(address) && !is_read(block.span, inventory) {
            evaluation.root_value(address).and_then(|document| add(document.get("json")?, inventory));
        }
    }
    if !is_excerpt {
        return;
    }
    let mut statements = Vec::new();
    for Declaration { address, block } in &config.declarations {
        match block.kind.as_str() {
            "statement" => statements.extend(evaluation.root_value(address)),
            "local" | "output" if config.uses(address) == 0 && !is_read(block.span, inventory) => {
                evaluation.root_value(address).and_then(|value| add(&value, inventory));
            }
            _ => {}
        }
    }
    if let Some(span) = statements.iter().map(|statement| statement.span).reduce(Span::through) {
        let blocks = Value::new(Kind::List(statements.into()), span, Syntax::HclBlock);
        let arguments = Value::from_entries(vec![Entry::new("statement", blocks)], span);
        let document = provider::complete(POLICY_DOCUMENT, &Value::default(), &arguments, evaluation.dns_suffix);
        document.get("json").and_then(|json| add(json, inventory));
    }
    for attribute in evaluation.attributes(config) {
        if config.uses(&format!("var.{}", attribute.key)) == 0 {
            add(&attribute.value, inventory);
        }
    }
}

/// What resources and locals refer to. A document among these is some resource's policy, even if not one that was read.
fn held_by_resources(config: &Config) -> HashSet<String> {
    let mut held = HashSet::new();
    for Declaration { block, .. } in &config.declarations {
        if matches!(block.kind.as_str(), "resource" | "data" | "local") {
            block.body.walk(&mut |expr| match &expr.kind {
                ExprKind::Reference(root, steps) if *root == "data" => _ = held.insert(address_of(root, steps).0),
                _ => {}
            });
        }
    }
    held
}

/// Whether a policy of the set-up has a statement that is written within `span`.
fn is_read(span: Span, inventory: &Inventory) -> bool {
    let trust = inventory.roles.iter().filter_map(|role| role.trust.as_ref());
    let mut documents = inventory.policies.iter().map(|policy| &policy.document).chain(trust);
    documents.any(|document| {
        document.value.items_at(&["Statement"]).iter().any(|statement| span.contains(statement.defined))
    })
}

/// Adds a value that holds an identity policy or a trust policy. Resource policies are none of rolefit's business.
fn add(value: &Value, inventory: &mut Inventory) -> Option<()> {
    let document = parse_nested(value).documents.pop()?;
    let statements = document.get("Statement")?.items();
    let has = |key: &str| statements.iter().any(|statement| statement.get(key).is_some());
    let kind = match (has("Principal") || has("NotPrincipal"), has("Resource")) {
        (false, _) => PolicyKind::Loose,
        (true, false) => PolicyKind::LooseTrust,
        (true, true) => return None,
    };
    let document = policy_document(value, inventory);
    inventory.policies.push(Policy { kind, name: None, document, span: value.defined });
    Some(())
}
