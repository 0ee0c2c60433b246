use std::collections::{BTreeMap, BTreeSet};

use rolefit_iam::{Statement, Truth, names_action};
use rolefit_syntax::made::{list, map};
use rolefit_syntax::print::{Notation, Style};
use rolefit_syntax::text::{Span, symbol};
use rolefit_syntax::{Entry, Value};
use similar::TextDiff;

use super::RoleContext;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::AttachedPolicy;
use crate::rules::wording::{distinct, quoted};

pub static RULE: Rule = Rule {
    name: "excess-grant",
    summary: "In `rolefit audit`, notes the actions that a policy allows and its workloads never send, with the \
              smaller policy as a diff.",
    why: "What a workload never sends is of use only to someone who has broken into its pod.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": ["s3:GetObject", "sqs:*"], "Resource": "*" }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": "s3:GetObject", "Resource": "*" }
}"#,
    controller: "velero@1.13.2",
    limits: "It narrows actions, and leaves resources and conditions as they are. It keeps what a feature that is \
             off would send, and the actions of KMS and STS, which other services and the SDKs send on a workload's \
             behalf. A policy that a workload outside the catalog has too is left alone.",
};

/// Services whose actions a workload may need though it does not send them itself.
const INDIRECT: [&str; 2] = ["kms:", "sts:"];

/// What all the workloads that have each policy send, in every cluster. `None` where that is not known.
#[derive(Default)]
pub struct Usage(BTreeMap<Span, Option<BTreeSet<String>>>);

fn key(attached: &AttachedPolicy) -> Span {
    if attached.upstream_name.is_some() { attached.span } else { attached.document.value.defined }
}

impl Usage {
    pub fn add(&mut self, role: &RoleContext<'_, '_>) {
        for attached in &role.policies.identity {
            let known = self.0.entry(key(attached)).or_insert_with(|| Some(BTreeSet::new()));
            let requests = role.workloads.iter().flat_map(|(_, evaluation)| &evaluation.requests);
            match known {
                Some(actions) if role.are_needs_known => {
                    actions.extend(requests.map(|it| it.request.action.to_string()))
                }
                _ => *known = None,
            }
        }
    }
}

/// The statement with only the actions that are sent, or `None` if none is, and its entries that allow more.
fn narrowed<'s>(statement: &'s Statement, sent: &'s BTreeSet<String>) -> (Option<Value>, Vec<&'s str>) {
    let is_unknown = statement.actions.iter().any(|action| action.has_symbol());
    if !statement.allows || is_unknown || !statement.value.is_map() {
        return (Some(statement.value.clone()), Vec::new());
    }
    let used = sent.iter().map(String::as_str).filter(|action| statement.matches_action(action) == Truth::True);
    let entries =
        if statement.is_not_action { vec!["*"] } else { statement.actions.iter().map(|it| it.as_str()).collect() };
    let (mut kept, mut excess) = (Vec::new(), Vec::new());
    for entry in entries {
        if INDIRECT.iter().any(|service| entry.starts_with(service))
            || used.clone().any(|it| it.eq_ignore_ascii_case(entry))
        {
            kept.push(entry);
        } else {
            kept.extend(used.clone().filter(|action| names_action(entry, action)));
            excess.push(entry);
        }
    }
    let actions = list(distinct(kept.iter().copied()).into_iter().map(Value::from_text).collect());
    let entry = |entry: &Entry| match entry.key.as_str() {
        "Action" | "NotAction" if !excess.is_empty() => Entry::new("Action", actions.clone()),
        _ => entry.clone(),
    };
    let entries = statement.value.entries().iter().map(entry).collect();
    ((!kept.is_empty()).then(|| Value::from_entries(entries, Span::NOWHERE)), excess)
}

fn diff(before: Vec<Value>, after: Vec<Value>) -> String {
    let shown = |statements| Style::new(Notation::Json).value(&map(vec![("Statement", list(statements))])) + "\n";
    let [before, after] = [before, after].map(shown).map(|text| symbol::spell_out(&text).into_owned());
    TextDiff::from_lines(&before, &after).unified_diff().context_radius(2).to_string()
}

/// Returns each diagnostic with its diff.
pub fn check(role: &RoleContext<'_, '_>, usage: &Usage) -> Vec<(Diagnostic, String)> {
    let of_policy = |attached: &AttachedPolicy| {
        let sent = usage.0.get(&key(attached))?.as_ref()?;
        let statements = &attached.document.compiled.statements;
        let (smaller, excess): (Vec<_>, Vec<_>) = statements.iter().map(|it| narrowed(it, sent)).unzip();
        let first = statements.iter().zip(&excess).find(|(_, entries)| !entries.is_empty())?.0;
        let who = distinct(role.workloads.iter().map(|(who, _)| who.as_str())).join(" or ");
        let policy = attached.upstream_name.as_ref().map_or_else(|| "This policy".into(), |name| format!("`{name}`"));
        let message = format!("{policy} allows more than {who} ever sends: {}.", quoted(excess.concat().into_iter()));
        let help = match attached.upstream_name {
            Some(_) => "This policy is not yours to edit, so attach a copy with this change. An upgrade may need more.",
            None => "Apply this change. An upgrade may need more.",
        };
        let diagnostic = RULE.advice(message).at(super::place_of(attached, first), "").help(help);
        Some((
            diagnostic,
            diff(statements.iter().map(|it| it.value.clone()).collect(), smaller.into_iter().flatten().collect()),
        ))
    };
    role.policies.identity.iter().filter_map(of_policy).collect()
}
