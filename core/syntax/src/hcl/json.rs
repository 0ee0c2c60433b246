//! Terraform's JSON syntax (`.tf.json`), lowered to the same tree as its native one.

use super::{Attribute, Block, Body, Expr, ExprKind, parse_expression, parse_template};
use crate::text::Text;
use crate::{Entry, Kind, Value};

/// Only a provider's schema tells a nested block from a map. Readers take a map for a list of one, so just the blocks
/// that the evaluator itself looks into are told apart here.
const NESTED_BLOCKS: [&str; 5] = ["dynamic", "content", "backend", "lifecycle", "provisioner"];

pub fn body_from_json(document: &Value) -> Body {
    let mut body = Body::default();
    for Entry { key, value } in document.entries() {
        let labels = match key.as_str() {
            "resource" | "data" => 2,
            "module" | "variable" | "output" | "provider" => 1,
            "locals" | "terraform" => 0,
            _ => continue,
        };
        add_blocks(&Block { kind: key.clone(), ..Block::default() }, labels, value, &mut body.blocks);
    }
    body
}

/// A `.tfvars.json` file, whose strings are no templates.
pub fn variables_from_json(document: &Value) -> Body {
    let attribute = |entry: &Entry| Attribute { name: entry.key.clone(), value: Expr::of(entry.value.clone()) };
    Body { attributes: document.entries().iter().map(attribute).collect(), blocks: Vec::new() }
}

fn add_blocks(head: &Block, labels: usize, value: &Value, blocks: &mut Vec<Block>) {
    for item in value.items() {
        if labels == 0 {
            blocks.push(Block { body: body(&head.kind, item), span: item.span, ..head.clone() });
            continue;
        }
        for entry in item.entries() {
            let mut head = head.clone();
            head.labels.push(entry.key.clone());
            add_blocks(&head, labels - 1, &entry.value, blocks);
        }
    }
}

fn body(kind: &str, map: &Value) -> Body {
    let mut body = Body::default();
    for Entry { key, value } in map.entries().iter().filter(|entry| entry.key != "//") {
        if NESTED_BLOCKS.contains(&key.as_str()) && value.text().is_none() && !matches!(kind, "locals" | "module") {
            let labels = usize::from(matches!(key.as_str(), "dynamic" | "backend"));
            add_blocks(&Block { kind: key.clone(), ..Block::default() }, labels, value, &mut body.blocks);
            continue;
        }
        let value = match (kind, key.as_str(), value.text()) {
            ("variable", "type", Some(text)) => parse_expression(text).unwrap_or_else(|_| Expr::of(value.clone())),
            ("variable", ..) => Expr::of(value.clone()),
            _ => expression(value),
        };
        body.attributes.push(Attribute { name: key.clone(), value });
    }
    body
}

fn expression(value: &Value) -> Expr {
    let key = |key: &Text| expression(&Value::from_text(key.clone()));
    let kind = match &value.kind {
        Kind::Text(text) if text.contains("${") || text.contains("%{") => match parse_template(text) {
            Ok(template) => template.kind,
            Err(_) => return Expr::of(value.clone()),
        },
        Kind::List(items) => ExprKind::Tuple(items.iter().map(expression).collect()),
        Kind::Map(entries) => {
            ExprKind::Object(entries.iter().map(|entry| (key(&entry.key), expression(&entry.value))).collect())
        }
        _ => return Expr::of(value.clone()),
    };
    Expr { kind, span: value.span }
}
