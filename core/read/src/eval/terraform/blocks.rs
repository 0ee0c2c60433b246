//! Blocks as values, through `count`, `for_each` and `dynamic`.

use std::rc::Rc;

use rolefit_syntax::hcl::{Block, Body, ExprKind};
use rolefit_syntax::text::{Span, Text, symbol};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

use super::budget::MAX_INSTANCES;
use super::collection::{integer, map, number};
use super::expression::grouped;
use super::{Declaration, Evaluation, Instance, Scope, provider, unknown};

/// Arguments that are Terraform's own, and say nothing of what is created.
const META: [&str; 7] = ["count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"];

/// A `count` or `for_each` that is not known. The block is read as if it existed once.
pub struct UnknownRepeat {
    /// The type of the resource that it is part of, or `module`.
    pub owner: String,
    /// The block, as a noun phrase.
    pub block: String,
    pub place: Span,
    pub unknown: Value,
}

impl<'a> Evaluation<'_, 'a> {
    pub(super) fn expand(&mut self, module: usize, declaration: &'a Declaration) -> Vec<Instance> {
        let block = &declaration.block;
        let repeats = self.repeats(declaration, &Scope::of(module)).unwrap_or_default();
        let is_shared_document = self.owner == provider::POLICY_DOCUMENT
            && self.config(module).is_some_and(|config| config.uses(&declaration.address) > 1);
        if repeats.len() > 1 || is_shared_document {
            self.repeated.push(block.span);
        }
        let mut instances = Vec::with_capacity(repeats.len());
        for (key, scope) in repeats {
            let address = match &key.kind {
                Kind::Null => declaration.address.clone(),
                _ => format!("{}[{}]", declaration.address, unknown::describe(&key)),
            };
            instances.push(match declaration.resource_kind() {
                Some(kind) => Instance { key, value: self.resource(kind, &address, block, &scope), module },
                None => Instance { key, value: Value::default(), module: self.instantiate(&address, block, scope) },
            });
        }
        instances
    }

    /// The key and the scope of each instance.
    fn repeats(&mut self, Declaration { address, block }: &Declaration, scope: &Scope) -> Option<Vec<(Value, Scope)>> {
        let (name, expr) = match (block.body.get("count"), block.body.get("for_each")) {
            (Some(count), _) => ("count", count),
            (_, Some(collection)) => ("each", collection),
            _ => return Some(vec![(Value::default(), scope.clone())]),
        };
        let given = self.or_unknown(expr, scope);
        let pairs = match name {
            "count" => {
                let count = integer(&given).unwrap_or(1).min(MAX_INSTANCES as i64 + 1);
                (0..count).map(|index| (number(index), Value::default())).collect()
            }
            _ if given.is_list() => given.items().iter().map(|item| (item.clone(), item.clone())).collect(),
            _ => self.pairs(&given)?,
        };
        self.admit(&given, pairs.len(), &format!("`{address}`"), block.span)?;
        let bind = |(key, value): (Value, Value)| {
            let named = if name == "count" { map(vec![Entry::new("index", key.clone())]) } else { each(&key, value) };
            (key, scope.with(&name.into(), named))
        };
        Some(pairs.into_iter().map(bind).collect())
    }

    /// Checks the size of an expansion, and notes one that is not known.
    fn admit(&mut self, given: &Value, size: usize, block: &str, place: Span) -> Option<()> {
        if size > MAX_INSTANCES {
            return self.refuse("This makes more than 10,000 instances", given.span);
        }
        let opening = given.entries().iter().find(|entry| unknown::is_opening(entry)).map(|entry| &entry.value);
        if let Some(unknown) = opening.or(given.is_unknown().then_some(given)).filter(|_| given.span.is_somewhere()) {
            let (owner, block) = (self.owner.to_owned(), block.to_owned());
            self.unknown_repeats.push(UnknownRepeat { owner, block, place, unknown: unknown.used_at(given.span) });
        }
        self.spend(size * 8, given.span)
    }

    fn resource(&mut self, kind: &str, address: &str, block: &Block, scope: &Scope) -> Value {
        let arguments = self.with_fetched(kind, block, scope);
        let account = self.account_of(block, scope.module).unwrap_or_else(symbol::account);
        let (own, module) = (address, self.address(scope.module));
        let identity =
            if self.is_outline(scope.module) { unknown::named(module, own) } else { unknown::named(own, module) };
        let resource = provider::complete_in(&account, kind, &identity, &arguments, self.dns_suffix);
        // A document can hold others, so its size is not bounded by that of its own block.
        if self.weigh(&resource, block.span).is_some() { resource } else { identity }
    }

    /// A map of the attributes, and of a list for each type of nested block.
    pub(super) fn body(&mut self, body: &Body, span: Span, scope: &Scope) -> Value {
        let mut entries = Vec::new();
        for attribute in body.attributes.iter().filter(|attribute| !META.contains(&attribute.name.as_str())) {
            entries.push(Entry::new(attribute.name.clone(), self.or_unknown(&attribute.value, scope)));
        }
        let mut nested = Vec::new();
        for block in body.blocks.iter().filter(|block| !META.contains(&block.kind.as_str())) {
            if self.enter(block.span).is_none() {
                break;
            }
            if block.kind == "dynamic" {
                self.dynamic(block, scope, &mut nested);
            } else {
                nested.push(Entry::new(block.kind.clone(), self.body(&block.body, block.span, scope)));
            }
            self.leave();
        }
        for Entry { key, value } in grouped(nested) {
            let extent = value.items().iter().map(|item| item.span).reduce(Span::through).unwrap_or(span);
            entries.push(Entry::new(key, Value::new(value.kind, extent, Syntax::HclBlock)));
        }
        Value::new(Kind::Map(Rc::new(entries)), span, Syntax::HclBlock)
    }

    /// A block that may not exist is left open, by which its reader knows not to rely on it.
    fn dynamic(&mut self, block: &Block, scope: &Scope, nested: &mut Vec<Entry>) -> Option<()> {
        let (kind, content) = (block.labels.first()?, block.body.blocks.iter().find(|inner| inner.kind == "content")?);
        let iterator: &Text = match block.body.get("iterator").map(|expr| &expr.kind) {
            Some(ExprKind::Reference(name, _)) => name,
            _ => block.body.literal("iterator").unwrap_or(kind),
        };
        let given = self.or_unknown(block.body.get("for_each")?, scope);
        let pairs = self.pairs(&given)?;
        self.admit(&given, pairs.len(), &format!("this `{kind}` block"), block.span)?;
        if pairs.len() > 1 {
            self.repeated.push(block.span);
        }
        for (key, value) in pairs {
            let may_not_exist =
                given.is_unknown() || (given.is_map() && key.is_unknown() && key.text() == value.text());
            let mut made = self.body(&content.body, content.span, &scope.with(iterator, each(&key, value)));
            if let (true, Kind::Map(entries)) = (may_not_exist, &mut made.kind) {
                Rc::make_mut(entries).push(unknown::opening(&key));
            }
            nested.push(Entry::new(kind.clone(), Value { span: block.span, ..made }));
        }
        Some(())
    }
}

fn each(key: &Value, value: Value) -> Value {
    map(vec![Entry::new("key", key.clone()), Entry::new("value", value)])
}
