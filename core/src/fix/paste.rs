//! Statements for the user to paste, where no input can be edited.

use std::rc::Rc;

use rolefit_model::{Change, Document, Grant, Inventory, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::print::{Notation, Style};
use rolefit_syntax::text::symbol::{self, Run};

use super::statements::{Allowance, merge};
use super::{Proposal, scope};
use crate::rules::wording::{open_arn, with_no_fix};

pub fn propose(change: &Change, inventory: &Inventory) -> Option<Proposal> {
    match change {
        Change::Grant { role, policies, grants } => Some(for_role(role.as_deref(), policies, grants, inventory)),
        Change::AddToResourcePolicy { statements, is_foreign, .. } => Some(for_resource(statements, *is_foreign)),
        _ => None,
    }
}

fn for_role(role: Option<&str>, policies: &[Rc<Document>], grants: &[Grant], inventory: &Inventory) -> Proposal {
    let mut grants = scope::narrowed(grants, policies);
    for grant in &mut grants {
        grant.resource = open_arn(&grant.resource).into();
    }
    let allowances = merge(&grants);
    let statements: Vec<_> = allowances.iter().map(|allowance| allowance.statement(None)).collect();

    let policy = match role.map(role_name) {
        Some(role) => format!("a policy of the role `{role}`"),
        None => "the role's policy".to_owned(),
    };
    let is_generated = policies.iter().any(|document| inventory.generated.contains(&document.value.span.input));
    let source = if is_generated { ", in the source that this input was generated from" } else { "" };
    let mut advice = format!("Add {} below to {policy}{source}.", noun(&statements));
    if let Some(unknown) = first_unknown(&allowances) {
        advice = with_no_fix(Some(&advice), &format!("fill in `{unknown}`, which the policy's file has no value for"));
    }
    Proposal::Paste { snippet: as_json(&statements), advice }
}

fn for_resource(statements: &[Value], is_foreign: bool) -> Proposal {
    let advice = if is_foreign {
        format!("That policy is another account's, so ask its owner to add {} below.", noun(statements))
    } else {
        format!("Add {} below to that policy.", noun(statements))
    };
    Proposal::Paste { snippet: as_json(statements), advice }
}

fn first_unknown(allowances: &[Allowance]) -> Option<&str> {
    let resources = allowances.iter().flat_map(|allowance| &allowance.resources);
    let conditions = allowances.iter().flat_map(|allowance| &allowance.conditions);
    let texts = resources.chain(conditions.flat_map(|condition| condition.values.iter().chain([&condition.key])));
    texts.flat_map(|text| symbol::runs(text)).find_map(|run| match run {
        Run::Symbol(unknown) => Some(unknown),
        Run::Literal(_) => None,
    })
}

fn noun(statements: &[Value]) -> &'static str {
    if statements.len() > 1 { "the statements" } else { "the statement" }
}

fn as_json(statements: &[Value]) -> String {
    let style = Style::new(Notation::Json);
    statements.iter().map(|statement| style.value(statement)).collect::<Vec<_>>().join(",\n")
}
