//! Grants as the fewest statements that allow nothing more.

use rolefit_model::{Grant, GrantCondition};
use rolefit_syntax::made::{list, map};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Entry, Value};

use super::values::block;
use crate::rules::wording::distinct;

/// Every action on every resource, under the conditions.
#[derive(Clone, PartialEq)]
pub struct Allowance {
    pub actions: Vec<Text>,
    pub resources: Vec<Text>,
    pub conditions: Vec<GrantCondition>,
}

/// Joins the grants that differ only in their resource, then those that differ in one value, then in their action.
pub fn merge(grants: &[Grant]) -> Vec<Allowance> {
    let allowance = |grant: &Grant| Allowance {
        actions: vec![grant.request.action.clone()],
        resources: vec![grant.resource.clone()],
        conditions: grant.conditions.clone(),
    };
    let all = grants.iter().map(allowance).collect();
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

pub(super) fn add_missing(known: &mut Vec<Text>, more: Vec<Text>) {
    for text in more {
        if !known.contains(&text) {
            known.push(text);
        }
    }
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
        add_missing(&mut self.actions, other.actions);
        add_missing(&mut self.resources, other.resources);
        for (known, new) in self.conditions.iter_mut().zip(other.conditions) {
            add_missing(&mut known.values, new.values);
        }
    }

    /// What it allows, in words.
    pub(super) fn describe(&self) -> String {
        let names = |texts: &[Text]| texts.iter().map(|text| format!("`{text}`")).collect::<Vec<_>>().join(", ");
        let test = |condition: &GrantCondition| match condition.operator {
            "Null" => format!("`{}` has any value", condition.key),
            _ => format!("`{}` is {}", condition.key, names(&condition.values)),
        };
        let tests: Vec<_> = self.conditions.iter().map(test).collect();
        let conditions = if tests.is_empty() { String::new() } else { format!(", where {}", tests.join(" and ")) };
        format!("{} on {}{conditions}", names(&self.actions), names(&self.resources))
    }

    /// The statement as IAM's JSON has it.
    pub fn statement(&self, sid: Option<&str>) -> Value {
        let mut entries: Vec<_> = sid.map(|sid| ("Sid", Value::from_text(sid))).into_iter().collect();
        entries.push(("Effect", Value::from_text("Allow")));
        entries.extend([("Action", one_or_many(&self.actions)), ("Resource", one_or_many(&self.resources))]);
        let mut operators: Vec<(&str, Value)> = Vec::new();
        for operator in distinct(self.conditions.iter().map(|condition| condition.operator)) {
            let tests = self.conditions.iter().filter(|condition| condition.operator == operator);
            let tests = tests.map(|condition| Entry::new(condition.key.clone(), one_or_many(&condition.values)));
            operators.push((operator, Value::from_entries(tests.collect(), Span::NOWHERE)));
        }
        if !operators.is_empty() {
            entries.push(("Condition", map(operators)));
        }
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
            "Condition" => entries.extend(value.entries().iter().flat_map(condition_blocks)),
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
