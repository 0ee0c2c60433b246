//! Puts into a plan's values what they lack: the attribute that a reference leads to, or else a symbol.

use std::rc::Rc;

use rolefit_syntax::text::Span;
use rolefit_syntax::{Entry, Kind, Syntax, Value};

use super::configuration::Configuration;
use super::instances::{Instance, Instances};
use crate::eval::terraform::{Resource, provider, unknown};
use crate::terraform::links::link;

/// Arguments that no provider computes, so that one which is unknown was written, if only in a `dynamic` block.
const NEVER_COMPUTED: [&str; 8] =
    ["role", "roles", "policy_arn", "assume_role_policy", "permissions_boundary", "set", "values", "statement"];
/// Resources whose attributes wait for each other's.
const MAX_CHAIN: usize = 16;

pub struct Resolver<'a> {
    instances: &'a Instances<'a>,
    configuration: &'a Configuration<'a>,
    /// Null while it is being filled.
    filled: Vec<Option<Value>>,
    depth: usize,
}

/// An attribute within an instance.
#[derive(Clone, Copy)]
struct Place<'p, 'a> {
    instance: &'a Instance<'a>,
    declaration: Option<&'a Value>,
    expression: Option<&'a Value>,
    /// What tells which kind of thing belongs here.
    name: &'p str,
    path: &'p str,
    span: Span,
}

fn is_marked(marks: &Value) -> bool {
    matches!(marks.kind, Kind::Bool(true))
}

impl<'a> Resolver<'a> {
    pub fn new(instances: &'a Instances<'a>, configuration: &'a Configuration<'a>) -> Self {
        Self { instances, configuration, filled: vec![None; instances.all.len()], depth: 0 }
    }

    pub fn resources(&mut self) -> Vec<Resource> {
        let all =
            self.instances.all.iter().enumerate().filter(|(_, instance)| instance.kind != provider::POLICY_DOCUMENT);
        all.filter_map(|(index, instance)| {
            Some(Resource { kind: instance.kind.clone(), attributes: self.attributes(index)? })
        })
        .collect()
    }

    fn attributes(&mut self, index: usize) -> Option<Value> {
        let instance = self.instances.all.get(index).filter(|instance| instance.values.is_map())?;
        let slot = self.filled.get_mut(index).filter(|_| self.depth < MAX_CHAIN)?;
        if let Some(known) = slot {
            return Some(known.clone()).filter(Value::is_map);
        }
        *slot = Some(Value::default());
        let declaration = self.configuration.get(instance.module, &format!("{}.{}", instance.kind, instance.name));
        let expression = declaration.and_then(|declaration| declaration.get("expressions"));
        let address = format!("{}.{}", instance.module, instance.address());
        let path = address.trim_start_matches('.');
        let place = Place { instance, declaration, expression, name: "", path, span: instance.values.span };
        self.depth += 1;
        let values = instance
            .unknowns
            .map_or_else(|| instance.values.clone(), |marks| self.fill(&instance.values, marks, place));
        self.depth -= 1;
        let attributes = provider::complete(&instance.kind, &unknown::named(path, ""), &values, provider::DNS_SUFFIX);
        *self.filled.get_mut(index)? = Some(attributes.clone());
        Some(attributes)
    }

    fn fill(&mut self, value: &Value, marks: &Value, place: Place<'_, 'a>) -> Value {
        let kind = match (&marks.kind, &value.kind) {
            (Kind::Bool(true), _) => return self.stand_ins(1, place).pop().unwrap_or_default(),
            (Kind::Map(marks), Kind::Map(_)) => Kind::Map(Rc::new(self.fill_map(value, marks, place))),
            (Kind::List(marks), Kind::List(items)) => {
                let mut stand_ins =
                    self.stand_ins(marks.iter().filter(|mark| is_marked(mark)).count(), place).into_iter();
                let mut filled = Vec::with_capacity(items.len());
                for (index, item) in items.iter().enumerate() {
                    let path = format!("{}[{index}]", place.path);
                    let inner = Place { expression: block_of(item, place.expression), path: &path, ..place };
                    filled.push(match marks.get(index) {
                        Some(mark) if is_marked(mark) => stand_ins.next().unwrap_or_default(),
                        Some(marks) => self.fill(item, marks, inner),
                        None => item.clone(),
                    });
                }
                Kind::List(Rc::new(filled))
            }
            _ => return value.clone(),
        };
        value.with_kind(kind)
    }

    fn fill_map(&mut self, map: &Value, marks: &[Entry], place: Place<'_, 'a>) -> Vec<Entry> {
        let mut entries = map.entries().to_vec();
        // Only blocks have an expression for each of their attributes.
        let whole = place.expression.filter(|expression| expression.get("references").is_some());
        for Entry { key, value: marks } in marks {
            let expression = whole.or_else(|| place.expression?.get(key));
            let is_computed = expression.is_none() && !NEVER_COMPUTED.contains(&key.as_str());
            if place.name.is_empty() && is_marked(marks) && (is_computed || map.get(&format!("{key}_prefix")).is_some())
            {
                continue;
            }
            let name = map.text_at(&["name"]).filter(|_| *key == "value").unwrap_or(key);
            let path = format!("{}.{key}", place.path);
            let inner = Place { expression, name, path: &path, span: key.span().unwrap_or(place.span), ..place };
            match entries.iter_mut().find(|entry| entry.key == *key) {
                Some(entry) => entry.value = self.fill(&entry.value, marks, inner),
                None if is_marked(marks) => {
                    entries.push(Entry::new(key.clone(), self.fill(&Value::default(), marks, inner)))
                }
                None => {}
            }
        }
        entries
    }

    /// What stands for each of the `count` unknowns at a place.
    fn stand_ins(&mut self, count: usize, place: Place<'_, 'a>) -> Vec<Value> {
        let found = if count > 0 { self.referred(count, place) } else { None };
        let symbol = |index: usize| {
            Value::new(unknown::named(place.path, &index.to_string()).kind, place.span, Syntax::Computed)
        };
        found.unwrap_or_else(|| (0..count).map(symbol).collect())
    }

    fn referred(&mut self, count: usize, place: Place<'_, 'a>) -> Option<Vec<Value>> {
        let (link, ours) = (link(place.name)?, place.instance);
        let mut candidates = Vec::new();
        for reference in self.configuration.references(ours.module, place.declaration, place.expression?) {
            let attribute = reference.attribute.unwrap_or_else(|| link.attribute.to_owned());
            if !link
                .kinds
                .iter()
                .any(|kind| reference.address.strip_prefix(kind).is_some_and(|rest| rest.starts_with('.')))
            {
                // A document that also refers to something else is built around it.
                if link.attribute == "json" {
                    return None;
                }
                continue;
            }
            let mut indexes = self.instances.at(&reference.module, &reference.address);
            if indexes.len() > count {
                indexes = self.instances.at(&reference.module, &format!("{}[{}]", reference.address, ours.key));
            }
            // What is known already is not what this waits for.
            let is_pending = |index: &usize| {
                let marks = self.instances.all.get(*index).and_then(|instance| instance.unknowns?.get(&attribute));
                marks.is_some_and(is_marked)
            };
            candidates.extend(indexes.into_iter().filter(is_pending).map(|index| (index, attribute.clone())));
        }
        if candidates.len() > count {
            let name = ours.key.trim_matches('"');
            candidates
                .retain(|(index, _)| self.instances.all.get(*index).is_some_and(|instance| instance.name == name));
        }
        if candidates.len() != count {
            return None;
        }
        let value =
            |(index, attribute): (usize, String)| Some(self.attributes(index)?.get(&attribute)?.used_at(place.span));
        candidates.into_iter().map(value).collect()
    }
}

/// The expressions of a nested block. Sets lose their order, so it is the one block whose constants agree.
fn block_of<'a>(block: &Value, expression: Option<&'a Value>) -> Option<&'a Value> {
    let Some(blocks) = expression.filter(|expression| expression.is_list()) else { return expression };
    let agrees = |written: &&Value| {
        written.entries().iter().all(|Entry { key, value }| match value.get("constant_value") {
            Some(constant) => constant
                .items()
                .iter()
                .all(|item| block.items_at(&[key]).iter().any(|ours| ours.as_str() == item.as_str())),
            None => true,
        })
    };
    let mut agreeing = blocks.items().iter().take(256).filter(agrees);
    agreeing.next().filter(|_| agreeing.next().is_none())
}
