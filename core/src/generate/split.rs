//! Packs statements into policies that IAM accepts, whatever their placeholders are filled with.

use std::collections::HashMap;

use rolefit_syntax::text::symbol::{self, Run};
use rolefit_syntax::{Entry, Value, to_json};

use crate::fix::MANAGED_POLICY_SIZE;
use crate::fix::statements::{Allowance, document};

struct Policy {
    statements: Vec<Value>,
    /// The characters that the statements take.
    size: usize,
}

/// The statements of each policy.
pub fn into_policies(allowances: Vec<Allowance>) -> Vec<Vec<Value>> {
    let room = MANAGED_POLICY_SIZE - size(&document(&[]));
    let mut policies: Vec<Policy> = Vec::new();
    let mut uses_of_name: HashMap<String, usize> = HashMap::new();
    let mut pending: Vec<_> = allowances.into_iter().rev().collect();
    while let Some(mut allowance) = pending.pop() {
        let action = allowance.actions.first().and_then(|action| action.rsplit(':').next()).unwrap_or_default();
        let name: String = action.chars().filter(char::is_ascii_alphabetic).collect();
        let uses = uses_of_name.entry(name.clone()).or_default();
        let sid = if *uses == 0 { name } else { format!("{name}{}", *uses + 1) };
        let statement = allowance.statement(Some(&sid));
        let needed = size(&statement) + "[]".len() * lone_values(&statement) + ",".len();
        if needed > room
            && let Some(second_half) = split_off_half(&mut allowance)
        {
            pending.extend([second_half, allowance]);
            continue;
        }
        *uses += 1;
        match policies.iter_mut().find(|policy| policy.size + needed <= room) {
            Some(policy) => {
                policy.size += needed;
                policy.statements.push(statement);
            }
            None => policies.push(Policy { statements: vec![statement], size: needed }),
        }
    }
    policies.into_iter().map(|policy| policy.statements).collect()
}

/// Takes half of the resources, or else half of the actions.
fn split_off_half(allowance: &mut Allowance) -> Option<Allowance> {
    if allowance.resources.len() > 1 {
        let resources = allowance.resources.split_off(allowance.resources.len() / 2);
        Some(Allowance { resources, ..allowance.clone() })
    } else if allowance.actions.len() > 1 {
        let actions = allowance.actions.split_off(allowance.actions.len() / 2);
        Some(Allowance { actions, ..allowance.clone() })
    } else {
        None
    }
}

/// How many values are no lists. Terraform's source has a list for each, and a tool may count the brackets.
fn lone_values(value: &Value) -> usize {
    let of_entry = |entry: &Entry| usize::from(entry.value.text().is_some()) + lone_values(&entry.value);
    value.entries().iter().filter(|entry| entry.key != "Sid" && entry.key != "Effect").map(of_entry).sum()
}

/// The characters of a value as JSON, with each placeholder at its longest.
fn size(value: &Value) -> usize {
    const LONGEST_CLUSTER_NAME: usize = 100;
    let length = |run| match run {
        Run::Literal(literal) => literal.len(),
        Run::Symbol(one) => match symbol::name_of(one).as_deref() {
            Some(symbol::PARTITION) => "aws-us-gov".len(),
            Some(symbol::ACCOUNT) => "111122223333".len(),
            Some(symbol::REGION) => "ap-southeast-1".len(),
            _ => LONGEST_CLUSTER_NAME,
        },
    };
    symbol::runs(&to_json(value)).map(length).sum()
}
