//! Grants as the fewest statements that allow nothing more.

use std::rc::Rc;

use rolefit_model::{Grant, GrantCondition};
use rolefit_syntax::made::{list, map};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

/// Every action on every resource, under the conditions.
#[derive(Clone, PartialEq)]
pub struct Allowance {
    pub actions: Vec<Text>,
    pub resources: Vec<Text>,
    pub conditions: Vec<GrantCondition>,
}

pub fn merge(grants: &[Grant]) -> Vec<Allowance> {
    let mut all: Vec<Allowance> = Vec::new();
    all.extend(grants.iter().map(|grant| Allowance {
        actions: vec![grant.request.action.clone()],
        resources: vec![grant.resource.clone()],
        conditions: grant.conditions.clone(),
    }));
    let all = join(all, &|known, new| known.actions == new.actions && known.conditions == new.conditions);
    let all = join(all, &|known, new| {
        known.actions == new.actions && known.resources == new.resources && differ_in_one_value(known, new)
    });
    let has_all =
        |left: &[Text], right: &[Text]| left.len() == right.len() && left.iter().all(|text| right.contains(text));
    join(all, &|known, new| has_all(&known.resources, &new.resources) && known.conditions == new.conditions)
}

fn differ_in_one_value(left: &Allowance, right: &Allowance) -> bool {
    let pairs = || left.conditions.iter().zip(&right.conditions);
    left.conditions.len() == right.conditions.len()
        && pairs().all(|(left, right)| left.operator == right.operator && left.key == right.key)
        && pairs().filter(|(left, right)| left.values != right.values).count() <= 1
}

fn join(all: Vec<Allowance>, belong_together: &dyn Fn(&Allowance, &Allowance) -> bool) -> Vec<Allowance> {
    let mut joined: Vec<Allowance> = Vec::new();
    for new in all {
        match joined.iter_mut().find(|known| belong_together(known, &new)) {
            Some(known) => known.absorb(new),
            None => joined.push(new),
        }
    }
    joined
}

fn add_new(known: &mut Vec<Text>, more: Vec<Text>) {
    for text in more {
        if !known.contains(&text) {
            known.push(text);
        }
    }
}

/// A map that HCL prints as a block.
pub fn block(entries: Vec<Entry>) -> Value {
    Value::new(Kind::Map(Rc::new(entries)), Span::NOWHERE, Syntax::HclBlock)
}

pub fn document(statements: &[Value]) -> Value {
    map(vec![("Version", Value::from_text(rolefit_iam::VERSION)), ("Statement", list(statements.to_vec()))])
}

fn one_or_many(texts: &[Text]) -> Value {
    let mut items: Vec<_> = texts.iter().cloned().map(Value::from_text).collect();
    if items.len() == 1 { items.remove(0) } else { list(items) }
}

impl Allowance {
    fn absorb(&mut self, other: Self) {
        add_new(&mut self.actions, other.actions);
        add_new(&mut self.resources, other.resources);
        for (known, new) in self.conditions.iter_mut().zip(other.conditions) {
            add_new(&mut known.values, new.values);
        }
    }

    /// With IAM's keys.
    pub fn statement(&self, sid: Option<&str>) -> Value {
        let mut entries: Vec<_> = sid.map(|sid| ("Sid", Value::from_text(sid))).into_iter().collect();
        entries.push(("Effect", Value::from_text("Allow")));
        entries.extend([("Action", one_or_many(&self.actions)), ("Resource", one_or_many(&self.resources))]);
        let mut operators: Vec<(&str, Value)> = Vec::new();
        for operator in crate::rules::wording::distinct(self.conditions.iter().map(|condition| condition.operator)) {
            let tests = self.conditions.iter().filter(|condition| condition.operator == operator);
            let tests = tests.map(|condition| Entry::new(condition.key.clone(), one_or_many(&condition.values)));
            operators.push((operator, Value::from_entries(tests.collect(), Span::NOWHERE)));
        }
        entries.extend((!operators.is_empty()).then(|| ("Condition", map(operators))));
        map(entries)
    }
}

/// A statement with IAM's keys as a `statement` block of Terraform's `aws_iam_policy_document`.
pub fn as_block(statement: &Value) -> Entry {
    let mut entries = Vec::new();
    for Entry { key, value } in statement.entries() {
        match key.as_str() {
            "Action" | "Resource" => {
                entries.push(Entry::new(key.to_ascii_lowercase() + "s", list(value.items().to_vec())))
            }
            "Principal" => entries.extend(value.entries().iter().map(|principal| {
                let kind = Entry::new("type", Value::from_text(principal.key.clone()));
                Entry::new(
                    "principals",
                    block(vec![kind, Entry::new("identifiers", list(principal.value.items().to_vec()))]),
                )
            })),
            "Condition" => value.entries().iter().for_each(|operator| entries.extend(condition_blocks(operator))),
            _ => entries.push(Entry::new(key.to_ascii_lowercase(), value.clone())),
        }
    }
    Entry::new("statement", block(entries))
}

fn condition_blocks(operator: &Entry) -> impl Iterator<Item = Entry> {
    operator.value.entries().iter().map(|test| {
        let name = |key, name: &Text| Entry::new(key, Value::from_text(name.clone()));
        let values = Entry::new("values", list(test.value.items().to_vec()));
        Entry::new("condition", block(vec![name("test", &operator.key), name("variable", &test.key), values]))
    })
}
