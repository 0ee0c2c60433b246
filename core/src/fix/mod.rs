//! From a change to the model to edits in the input's own syntax.
//!
//! An [`Editor`] collects the splices of one fix. Its operations come in three layers, each of which uses those below:
//!
//! - AWS resources: `grant`, `resource_policy`, `properties` and `declare`.
//! - Lists, maps and strings: `items`, `entries` and `replace`. They fall back on `module_call`, `helm_set` and
//!   `attribute` for a Terraform value that is not written out.
//! - Text: `editor`, `source_file`, and `vocabulary`, which spells values with the file's own expressions.
//!
//! `anchor` turns the splices into public edits, and `apply` applies those. `workspace::fixes` decides which to offer.

mod anchor;
mod apply;
mod attribute;
mod declare;
mod editor;
mod entries;
mod extension;
mod grant;
mod helm_set;
mod items;
mod module_call;
mod paste;
mod properties;
mod replace;
mod resource_policy;
mod scope;
mod source_file;
pub mod statements;
mod values;
mod vocabulary;

use std::collections::HashSet;

use rolefit_model::{Change, Fix, Inventory};
use rolefit_syntax::text::{Sources, Span};

pub(crate) use self::apply::apply_each;
pub use self::apply::apply_fixes;
use self::editor::Editor;
pub(crate) use self::grant::MANAGED_POLICY_SIZE;
pub(crate) use self::scope::{every_of_type, narrowed};
pub(crate) use self::vocabulary::is_traversal;
use crate::rules::wording::with_no_fix;

pub enum Proposal {
    Edits(rolefit_types::Fix),
    /// For input that may not be edited: the text to paste, and a sentence that says where.
    Paste {
        snippet: String,
        advice: String,
    },
}

/// Proposes the fixes of one report, and keeps them from conflicting with each other.
#[derive(Default)]
pub struct Proposer {
    /// The names given to new statements and policies.
    names: HashSet<String>,
    /// Lone values that a fix turns into lists, and maps that it gives a new map. No second fix can do the same.
    reshaped: Vec<Span>,
    /// Statements, each with its list that a fix extends. A second list would multiply what the statement allows.
    extended: Vec<(Span, Span)>,
}

impl Proposer {
    pub fn propose(&mut self, fix: &Fix, inventory: &Inventory, sources: &Sources<'_>) -> Option<Proposal> {
        let edits = self.edit(fix, inventory, sources).map(Proposal::Edits);
        edits.or_else(|| fix.changes.iter().find_map(|change| paste::propose(change, inventory)))
    }

    fn edit(&mut self, fix: &Fix, inventory: &Inventory, sources: &Sources<'_>) -> Option<rolefit_types::Fix> {
        let mut editor = Editor::new(inventory, sources, self);
        for change in &fix.changes {
            make(&mut editor, change)?;
        }
        let edits = anchor::edits(editor.splices, sources).filter(|edits| !edits.is_empty())?;
        Some(rolefit_types::Fix { title: fix.title.clone(), allows: editor.allows, edits })
    }

    /// `stem`, with a number after it if the input or another fix has taken that name.
    fn unique_name(&mut self, stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
        let mut names = (1..).map(|number| if number == 1 { stem.to_owned() } else { format!("{stem}{number}") });
        let name = names.find(|name| !is_taken(name) && !self.names.contains(name)).unwrap_or_default();
        self.names.insert(name.clone());
        name
    }
}

fn make(editor: &mut Editor<'_>, change: &Change) -> Option<()> {
    match change {
        Change::Replace { value, with } => editor.replace(value, with),
        Change::RenameKey { map, key, to } => editor.rename(map, key, to),
        Change::Append { list, items } => editor.append(list, items),
        Change::Insert { map, path, value } => editor.insert(map, path, value),
        Change::Remove { map, key } => editor.remove(map, key),
        Change::Nest { map, key, to } => editor.nest(map, key, to),
        Change::RemoveItems { list, items } => editor.remove_items(list, items),
        Change::SetProperty { resource, path, value } => editor.set_property(resource, path, value),
        Change::Grant { role, policies, grants } => grant::grant(editor, role.as_ref(), policies, grants),
        Change::AddToResourcePolicy { is_foreign: true, .. } => None,
        Change::AddToResourcePolicy { resource, statements, .. } => {
            resource_policy::add_statements(editor, resource, statements)
        }
        Change::Declare { beside, kind, properties } => editor.declare(beside, kind, properties),
    }
}

/// Takes a finding's fix away, and ends its help with the reason.
pub(crate) fn withdraw(finding: &mut rolefit_types::Finding, reason: &str) {
    finding.fix = None;
    finding.help = Some(with_no_fix(finding.help.as_deref(), reason));
}
