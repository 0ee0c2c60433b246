//! From a change to the model to edits in the input's own syntax.

mod admit;
mod anchor;
mod apply;
mod attribute;
mod declare;
mod editor;
mod entries;
mod grant;
mod helm_set;
mod items;
mod layout;

mod module_call;
mod properties;
mod replace;
pub mod statements;
mod vocabulary;

pub(crate) use apply::apply_each;
pub use apply::apply_fixes;
pub(crate) use grant::MANAGED_POLICY_SIZE;

use self::editor::Editor;
use crate::rules::wording::{open_arn, with_no_fix};
use rolefit_model::Inventory;
use rolefit_model::{Change, Fix, Grant};
use rolefit_syntax::print::{Notation, Style};
use rolefit_syntax::text::symbol::{self, Run};
use rolefit_syntax::text::{Sources, Span};

pub enum Proposal {
    Edits(rolefit_types::Fix),
    /// For input that may not be edited: the text to paste, and a sentence that says where.
    Paste {
        snippet: String,
        advice: String,
    },
}

/// Proposes the fixes of one report, and keeps them out of each other's way.
#[derive(Default)]
pub struct Proposer {
    /// The names given to new statements and policies.
    names: Vec<String>,
    /// Lone values that a fix turns into lists, and maps that it gives a new map. No second fix can do the same.
    reshaped: Vec<Span>,
    /// Statements, each with its list that a fix extends. A second list would multiply what the statement allows.
    extended: Vec<(Span, Span)>,
}

impl Proposer {
    pub fn propose(&mut self, fix: &Fix, inventory: &Inventory, sources: &Sources<'_>) -> Option<Proposal> {
        let mut editor = Editor::new(inventory, sources, self);
        let edits = fix.changes.iter().try_for_each(|change| editor.change(change));
        let Editor { splices, allows, .. } = editor;
        match edits.and_then(|()| anchor::edits(splices, sources)).filter(|edits| !edits.is_empty()) {
            Some(edits) => Some(Proposal::Edits(rolefit_types::Fix { title: fix.title.clone(), allows, edits })),
            None => fix.changes.iter().find_map(|change| paste(change, inventory)),
        }
    }
}

impl Editor<'_> {
    fn change(&mut self, change: &Change) -> Option<()> {
        match change {
            Change::Replace { value, with } => self.replace(value, with),
            Change::RenameKey { map, key, to } => self.rename(map, key, to),
            Change::Append { list, items } => self.append(list, items),
            Change::Insert { map, path, value } => self.insert(map, path, value),
            Change::Remove { map, key } => self.remove(map, key),
            Change::Nest { map, key, to } => self.nest(map, key, to),
            Change::RemoveItems { list, items } => self.remove_items(list, items),
            Change::SetProperty { resource, path, value } => self.set_property(resource, path, value),
            Change::Grant { role, policies, grants } => self.grant(role.as_ref(), policies, grants),
            Change::AddToResourcePolicy { is_foreign: true, .. } => None,
            Change::AddToResourcePolicy { resource, statements, .. } => self.admit(resource, statements),
            Change::Declare { beside, kind, properties } => self.declare(beside, kind, properties),
        }
    }
}

fn paste(change: &Change, inventory: &Inventory) -> Option<Proposal> {
    if let Change::AddToResourcePolicy { statements, is_foreign, .. } = change {
        return Some(admit::paste(statements, *is_foreign));
    }
    let Change::Grant { role, policies, grants } = change else { return None };
    let pasteable = |grant: &Grant| Grant { resource: open_arn(&grant.resource).into(), ..grant.clone() };
    let merged = statements::merge(&grants.iter().map(pasteable).collect::<Vec<_>>());
    let statements: Vec<_> =
        merged.iter().map(|allowance| Style::new(Notation::Json).value(&allowance.statement(None))).collect();
    let policy = match role.as_deref().map(rolefit_model::role_name) {
        Some(role) => format!("a policy of the role `{role}`"),
        None => "the role's policy".to_owned(),
    };
    let is_generated = policies.iter().any(|document| inventory.generated.contains(&document.value.span.input));
    let source = if is_generated { ", in the source that this input was generated from" } else { "" };
    let snippet = statements.join(",\n");
    let advice = format!("Add the statement{} below to {policy}{source}.", if merged.len() > 1 { "s" } else { "" });
    let tests = merged.iter().flat_map(|it| &it.conditions).flat_map(|it| it.values.iter().chain([&it.key]));
    let mut runs = merged.iter().flat_map(|it| &it.resources).chain(tests).flat_map(|text| symbol::runs(text));
    let unknown = runs.find_map(|run| if let Run::Symbol(one) = run { Some(one) } else { None });
    let reason = unknown.map(|one| format!("fill in `{one}`, which the policy's file has no value for"));
    let advice = reason.map_or_else(|| advice.clone(), |reason| with_no_fix(Some(&advice), &reason));
    Some(Proposal::Paste { advice, snippet })
}

/// Ends a finding's help with why it has no fix.
pub(crate) fn explain_absence(finding: &mut rolefit_types::Finding, reason: &str) {
    finding.help = Some(with_no_fix(finding.help.as_deref(), reason));
}
