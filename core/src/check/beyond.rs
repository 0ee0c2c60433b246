//! What a role's policies allow that its workload has no use for.

use std::collections::BTreeSet;

use rolefit_iam::{Statement, Truth, aws, like};
use rolefit_syntax::text::{Sources, Text, has_wildcard};
use rolefit_types::Grant;

use super::publish::shown;
use crate::evaluate::Evaluation;

/// One grant for each entry of `Action` that is too wide. A `Deny` or a boundary may still narrow it.
pub fn beyond(evaluation: &Evaluation<'_>, sources: &Sources<'_>) -> Vec<Grant> {
    let requests = &evaluation.requests;
    let needed: BTreeSet<_> = requests.iter().map(|it| it.need.action.to_ascii_lowercase()).collect();
    // The writes that are only ever sent for a particular resource, and so need no `"Resource": "*"`.
    let mut scoped: BTreeSet<_> = needed.iter().filter(|it| aws::action(it).is_some_and(|it| it.is_write)).collect();
    for evaluated in requests.iter().filter(|it| it.request.resource == "*") {
        scoped.remove(&evaluated.need.action.to_ascii_lowercase());
    }
    let is_too_wide = |entry: &Text, statement: &Statement| {
        let pattern = entry.to_ascii_lowercase();
        let is_everywhere = statement.conditions.is_empty() && statement.resources.iter().any(|it| *it == "*");
        allows_others(&pattern, &needed) || (is_everywhere && scoped.iter().any(|it| like(&pattern, it) == Truth::True))
    };
    let mut grants = Vec::new();
    for attached in &evaluation.policies.identity {
        for statement in attached.document.compiled.statements.iter().filter(|statement| statement.allows) {
            let mut add = |action, entry: Option<&Text>| {
                let own = entry.and_then(Text::span).filter(|_| attached.upstream_name.is_none());
                let resource = listed(&statement.resources, statement.is_not_resource);
                grants.push(Grant { action, resource, location: sources.locate(own.unwrap_or(attached.span), None) });
            };
            if statement.is_not_action {
                add(listed(&statement.actions, true), statement.actions.first());
                continue;
            }
            for entry in statement.actions.iter().filter(|it| !it.has_symbol() && is_too_wide(it, statement)) {
                add(shown(entry), Some(entry));
            }
        }
    }
    grants
}

/// Whether a pattern allows an action that is not needed. Both are in lower case.
fn allows_others(pattern: &str, needed: &BTreeSet<String>) -> bool {
    if !has_wildcard(pattern) {
        return !needed.contains(pattern);
    }
    let start = pattern.split(['*', '?']).next().unwrap_or_default();
    let known = aws::ACTIONS.names_starting(start).map(str::to_ascii_lowercase);
    let mut allowed = known.filter(|action| like(pattern, action) == Truth::True).peekable();
    // The data does not have every service's actions.
    allowed.peek().is_none() || allowed.any(|action| !needed.contains(&action))
}

fn listed(entries: &[Text], is_negated: bool) -> String {
    let entries = entries.iter().map(|entry| shown(entry)).collect::<Vec<_>>().join(", ");
    if is_negated { format!("all but {entries}") } else { entries }
}
