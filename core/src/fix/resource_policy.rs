//! Adds statements to the policy of a key, a bucket or a queue.

use rolefit_model::{Resource, kinds};
use rolefit_read::paths::parent;
use rolefit_syntax::made::{list, map, text};
use rolefit_syntax::text::{Sources, Span, symbol};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

use super::editor::Editor;
use super::statements::document;
use super::values::encoded;

/// Tries each way to spell the account, until the file can take one.
pub fn add_statements(editor: &mut Editor<'_>, resource: &Resource, statements: &[Value]) -> Option<()> {
    let with_data_sources = with_data_sources(statements, editor.sources, resource.declaration.span);
    let with_policy_variable = with_policy_variable(statements);
    [statements, &with_data_sources, &with_policy_variable].into_iter().find_map(|statements| {
        let added = editor.attempt(&mut |editor| add_to_policy(editor, resource, statements));
        added.or_else(|| editor.attempt(&mut |editor| add_key_policy(editor, resource, statements)))
    })
}

fn add_to_policy(editor: &mut Editor<'_>, resource: &Resource, statements: &[Value]) -> Option<()> {
    // The outline of a well-known module names the argument that takes more policy documents.
    if let Some(argument) = resource.declaration.get("policy_argument").filter(|argument| !argument.is_null()) {
        return editor.add_to_call(&resource.declaration, argument, &list(vec![encoded(document(statements))]));
    }
    let policy = resource.policy.as_ref().filter(|policy| policy.upstream.is_none())?;
    editor.append(policy.value.get("Statement")?, statements)
}

/// A policy replaces a key's default one, so it has to repeat that.
fn add_key_policy(editor: &mut Editor<'_>, key: &Resource, statements: &[Value]) -> Option<()> {
    if key.kind != kinds::KEY || key.policy.is_some() || key.is_partial || key.declaration.syntax != Syntax::HclBlock {
        return None;
    }
    let (account, _) = statements.first()?.str_at(&["Principal", "AWS"]).split_once(":role/")?;
    let default = map(vec![
        ("Effect", text("Allow")),
        ("Principal", map(vec![("AWS", text(&format!("{account}:root")))])),
        ("Action", text("kms:*")),
        ("Resource", text("*")),
    ]);
    editor.insert(&key.declaration, &["policy".into()], &encoded(document(&[&[default], statements].concat())))
}

/// The statements with the account and the partition as the data sources in the folder of `place` give them.
fn with_data_sources(statements: &[Value], sources: &Sources<'_>, place: Span) -> Vec<Value> {
    let folder = sources.input(place.input).map(|input| parent(&input.name));
    let reference = |kind: &str, attribute: &str| {
        let opening = format!("data \"{kind}\" \"");
        let mut files = sources.inputs().iter().filter(|input| Some(parent(&input.name)) == folder);
        let name = files.find_map(|input| input.text.split_once(&opening)?.1.split('"').next())?;
        Some(symbol::named(&format!("${{data.{kind}.{name}.{attribute}}}")))
    };
    let account = reference("aws_caller_identity", "account_id").unwrap_or_else(symbol::account);
    let partition = reference("aws_partition", "partition").unwrap_or_else(symbol::partition);
    let respell = |old: &str| old.replace(&symbol::account(), &account).replace(&symbol::partition(), &partition);
    statements.iter().map(|statement| map_texts(statement, &respell)).collect()
}

/// Where nothing spells the account, IAM can fill in the resource's own, though not in a principal.
fn with_policy_variable(statements: &[Value]) -> Vec<Value> {
    let respell = |old: &str| {
        if old.contains(":iam:") { old.into() } else { old.replace(&symbol::account(), "${aws:ResourceAccount}") }
    };
    statements.iter().map(|statement| map_texts(statement, &respell)).collect()
}

fn map_texts(value: &Value, change: &dyn Fn(&str) -> String) -> Value {
    match &value.kind {
        Kind::Text(old) => text(&change(old)),
        Kind::List(items) => list(items.iter().map(|item| map_texts(item, change)).collect()),
        _ => {
            let entry = |entry: &Entry| Entry::new(entry.key.clone(), map_texts(&entry.value, change));
            Value::from_entries(value.entries().iter().map(entry).collect(), Span::NOWHERE)
        }
    }
}
