//! Packs statements into policies that IAM accepts, whatever their placeholders are filled with.

use crate::fix::statements::{Allowance, document};
use rolefit_syntax::text::symbol::{self, Run};
use rolefit_syntax::{Entry, Value, to_json};

/// Of a managed policy, in characters.
const LARGEST: usize = 6144;

/// The statements of each policy.
pub fn into_policies(mut allowances: Vec<Allowance>) -> Vec<Vec<Value>> {
    let room = LARGEST - size(&document(&[]));
    let mut policies: Vec<(usize, Vec<Value>)> = Vec::new();
    let mut names: Vec<String> = Vec::new();
    allowances.reverse();
    while let Some(mut allowance) = allowances.pop() {
        let action = allowance.actions.first().and_then(|action| action.rsplit(':').next()).unwrap_or_default();
        let name: String = action.chars().filter(char::is_ascii_alphabetic).collect();
        let earlier = names.iter().filter(|known| **known == name).count();
        let sid = if earlier == 0 { name.clone() } else { format!("{name}{}", earlier + 1) };
        let statement = allowance.statement(Some(&sid));
        let needed = size(&statement) + "[]".len() * lone_values(&statement) + ",".len();
        if needed > room && allowance.resources.len() > 1 {
            let resources = allowance.resources.split_off(allowance.resources.len() / 2);
            allowances.extend([Allowance { resources, ..allowance.clone() }, allowance]);
            continue;
        }
        if needed > room && allowance.actions.len() > 1 {
            let actions = allowance.actions.split_off(allowance.actions.len() / 2);
            allowances.extend([Allowance { actions, ..allowance.clone() }, allowance]);
            continue;
        }
        names.push(name);
        match policies.iter_mut().find(|(used, _)| used + needed <= room) {
            Some((used, statements)) => {
                *used += needed;
                statements.push(statement);
            }
            None => policies.push((needed, vec![statement])),
        }
    }
    policies.into_iter().map(|(_, statements)| statements).collect()
}

/// Terraform's source has a list for each of these, and a tool that reads it may count the brackets.
fn lone_values(value: &Value) -> usize {
    let of_entry = |entry: &Entry| usize::from(entry.value.text().is_some()) + lone_values(&entry.value);
    value.entries().iter().filter(|entry| entry.key != "Sid" && entry.key != "Effect").map(of_entry).sum()
}

/// With each placeholder at its longest.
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
