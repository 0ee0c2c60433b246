//! Allows requests with the least that works: a longer list in the closest statement, or else a scoped statement, or
//! else a new policy.

use std::cmp::Reverse;
use std::rc::Rc;

use rolefit_model::{Document, Grant, Inventory, PolicyKind, role_name};
use rolefit_syntax::text::{Text, is_same_name, snake_case, symbol};
use rolefit_syntax::{Syntax, Value, to_json};

use super::editor::{Editor, Site};
use super::extension::{self, Extension};
use super::scope::{self, Speller};
use super::statements::{document, merge};

/// The characters of a managed policy, which is the tightest of IAM's limits.
pub const MANAGED_POLICY_SIZE: usize = 6144;

pub fn grant(editor: &mut Editor<'_>, role: Option<&Text>, policies: &[Rc<Document>], grants: &[Grant]) -> Option<()> {
    editor.bindings.clone_from(&grants.first()?.bindings);
    editor.is_granting = true;
    let grants = scope::narrowed(grants, policies);
    let mut editable: Vec<_> = policies.iter().filter(|policy| !is_shared(editor.inventory, policy, role)).collect();

    let (extensions, mut rest) = extension::plan(&grants);
    for extension in &extensions {
        if editor.attempt(&mut |editor| extend(editor, extension, &editable)).is_none() {
            rest.extend(&extension.grants);
        }
    }
    let Some(first) = rest.first() else { return Some(()) };

    let service = first.request.action.split(':').next().unwrap_or_default();
    editable.sort_by_key(|policy| Reverse(allowed_actions_of(service, policy)));
    let new = NewStatements { grants: &rest, policies };
    for policy in editable {
        if editor.attempt(&mut |editor| new.add_to(editor, policy)).is_some() {
            return Some(());
        }
    }
    let role = editor.inventory.role(role?)?;
    let site = editor.site(role.declaration.defined, role.declaration.syntax)?;
    editor.nearby.push(role.declaration.clone());
    let policy = document(&new.spell(editor, &site, &[])?);
    editor.add_policy(role, &site, &snake_case(first.request.action.rsplit(':').next()?), policy)
}

/// Whether another role has the same text as a policy, so that a grant there would widen that role too.
fn is_shared(inventory: &Inventory, document: &Document, role: Option<&Text>) -> bool {
    let is_other_role = |other: &str| role.is_some_and(|role| !is_same_name(role_name(role), role_name(other)));
    let mut copies = inventory.policies.iter().filter(|policy| policy.document.value.defined == document.value.defined);
    copies.any(|policy| match &policy.kind {
        PolicyKind::Inline { role } => is_other_role(role),
        PolicyKind::Managed { arn } => inventory.attachments.iter().any(|attachment| {
            is_other_role(&attachment.role) && is_same_name(role_name(attachment.policy.str()), role_name(arn))
        }),
        _ => false,
    })
}

fn allowed_actions_of(service: &str, policy: &Document) -> usize {
    let allows = policy.compiled.statements.iter().filter(|statement| statement.allows);
    allows.flat_map(|statement| &statement.actions).filter(|action| action.starts_with(service)).count()
}

fn has_room(inventory: &Inventory, document: &Rc<Document>, more: &[Value]) -> bool {
    let mut uses = inventory.policies.iter().filter(|policy| Rc::ptr_eq(&policy.document, document));
    let is_managed = uses.any(|policy| matches!(policy.kind, PolicyKind::Managed { .. }));
    let size = |value: &Value| symbol::spell_out(&to_json(value)).len() + ",".len();
    !is_managed || size(&document.value) + more.iter().map(size).sum::<usize>() <= MANAGED_POLICY_SIZE
}

fn extend(editor: &mut Editor<'_>, extension: &Extension<'_>, editable: &[&Rc<Document>]) -> Option<()> {
    let Extension { statement, list, .. } = extension;
    if editor.proposer.extended.iter().any(|(other, its_list)| *other == statement.span && *its_list != list.span) {
        return None;
    }
    let has_statement = |policy: &Document| policy.compiled.statements.iter().any(|it| it.value.span == statement.span);
    let policy = editable.iter().find(|policy| has_statement(policy))?;
    let site = editor.site(statement.defined, statement.syntax)?;
    let speller = Speller::new(editor, &site);
    let items = extension.items.iter().map(|item| speller.text(item).map(Value::from_text));
    let items: Vec<_> = items.collect::<Option<_>>()?;
    if !has_room(editor.inventory, policy, &items) {
        return None;
    }
    match (list.items(), &items[..]) {
        ([only], [wildcard]) if wildcard.as_str() == Some("*") => editor.replace(only, wildcard)?,
        _ => editor.append(list, &items)?,
    }
    editor.proposer.extended.push((statement.span, list.span));
    editor.allows.push(symbol::spell_out(&extension.describe(&items)).into());
    Some(())
}

/// The grants that no statement could be extended for.
struct NewStatements<'a> {
    grants: &'a [&'a Grant],
    /// All that the role has, which show how widely its author grants.
    policies: &'a [Rc<Document>],
}

impl NewStatements<'_> {
    fn add_to(&self, editor: &mut Editor<'_>, policy: &Rc<Document>) -> Option<()> {
        let list = policy.value.get("Statement")?;
        // A document that was pasted as a lone statement has no brackets to add to.
        if policy.value.syntax == Syntax::Computed && !list.is_list() {
            return None;
        }
        let site = editor.site(list.defined, list.syntax)?;
        let sids: Vec<_> = list.items().iter().filter_map(|statement| statement.text_at(&["Sid"])).collect();
        let statements = self.spell(editor, &site, &sids)?;
        if !has_room(editor.inventory, policy, &statements) {
            return None;
        }
        editor.append(list, &statements)
    }

    /// The statements as they can be written at `site`. Each gets a `Sid` if the policy has `sids`.
    fn spell(&self, editor: &mut Editor<'_>, site: &Site<'_>, sids: &[&Text]) -> Option<Vec<Value>> {
        let speller = Speller::new(editor, site);
        let grants = self.grants.iter().map(|grant| speller.grant(grant, self.policies));
        let grants: Vec<_> = grants.collect::<Option<_>>()?;
        let mut statements = Vec::new();
        for allowance in merge(&grants) {
            let stem = format!("Allow{}", allowance.actions.first()?.rsplit(':').next()?);
            let is_taken = |name: &str| sids.iter().any(|sid| **sid == name);
            let sid = (!sids.is_empty()).then(|| editor.proposer.unique_name(&stem, is_taken));
            statements.push(allowance.statement(sid.as_deref()));
            editor.allows.push(symbol::spell_out(&allowance.describe()).into());
        }
        Some(statements)
    }
}
