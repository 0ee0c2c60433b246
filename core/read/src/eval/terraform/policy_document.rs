//! `aws_iam_policy_document` as a tree with IAM's keys and the places of Terraform's blocks.

use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_syntax::text::{Span, Spelling, Text, TextBuilder};
use rolefit_syntax::{self, Entry, Kind, Syntax, Value};

use super::collection::identity;
use super::expression::grouped;
use super::unknown;

const LISTS: [(&str, &str); 4] =
    [("actions", "Action"), ("not_actions", "NotAction"), ("resources", "Resource"), ("not_resources", "NotResource")];

pub fn build(arguments: &Value) -> Value {
    let documents =
        |keys: [&'static str; 2]| keys.into_iter().flat_map(|key| arguments.items_at(&[key])).flat_map(statements_of);
    let sources = documents(["source_json", "source_policy_documents"]);
    let own = arguments.items_at(&["statement"]).iter().map(statement);
    let overrides = documents(["override_policy_documents", "override_json"]);

    let (mut statements, mut places) = (Vec::new(), BTreeMap::<String, usize>::new());
    for statement in sources.chain(own).chain(overrides) {
        let sid = statement.text_at(&["Sid"]).filter(|sid| !sid.is_empty());
        let place = sid.map(|sid| *places.entry(sid.to_string()).or_insert(statements.len()));
        match place.and_then(|place| statements.get_mut(place)) {
            Some(earlier) => *earlier = statement,
            None => statements.push(statement),
        }
    }
    let extent = arguments.get("statement").map_or(arguments.span, |blocks| blocks.span);
    let mut entries = vec![
        renamed(arguments, "version", "Version")
            .unwrap_or_else(|| Entry::new("Version", Value::from_text("2012-10-17"))),
    ];
    entries.extend(renamed(arguments, "policy_id", "Id"));
    entries.push(Entry::new("Statement", Value::new(Kind::List(Rc::new(statements)), extent, Syntax::HclBlock)));
    block(entries, arguments.span)
}

fn statements_of(document: &Value) -> Vec<Value> {
    if unknown::settled(document).as_str().map_or(document.is_null(), str::is_empty)
        || unknown::settled(document).is_null()
    {
        return Vec::new();
    }
    match rolefit_syntax::parse_nested(document).documents.first().filter(|parsed| parsed.is_map()) {
        Some(parsed) => parsed.items_at(&["Statement"]).to_vec(),
        None if document.is_unknown() => vec![document.clone()],
        None => vec![unknown::result("jsondecode", std::slice::from_ref(document)).used_at(document.span)],
    }
}

fn block(entries: Vec<Entry>, span: Span) -> Value {
    Value::new(Kind::Map(Rc::new(entries)), span, Syntax::HclBlock)
}

/// The entry under IAM's key, which keeps the place of Terraform's. Nothing where it is empty.
fn renamed(map: &Value, from: &str, to: &str) -> Option<Entry> {
    let entry = map.entry(from).filter(|entry| !entry.value.items().is_empty() && entry.value.as_str() != Some(""))?;
    Some(Entry::new(Text::at(to, entry.key.span().unwrap_or_default(), Spelling::Escaped), entry.value.clone()))
}

fn statement(written: &Value) -> Value {
    let effect =
        renamed(written, "effect", "Effect").unwrap_or_else(|| Entry::new("Effect", Value::from_text("Allow")));
    // A Deny that may not exist must not refuse a request for certain.
    match unknown::rest_of(written).or(written.text()) {
        Some(unknown) if written.is_unknown() || effect.value.as_str() != Some("Allow") => {
            return Value::new(Kind::Text(unknown.clone()), written.span, Syntax::Computed);
        }
        _ => {}
    }
    let allows = effect.value.as_str() == Some("Allow");
    let mut entries: Vec<Entry> = renamed(written, "sid", "Sid").into_iter().chain([effect]).collect();
    for (from, to) in LISTS {
        entries.extend(renamed(written, from, to).map(|entry| Entry { value: with_variables(&entry.value), ..entry }));
    }
    for (from, to) in [("principals", "Principal"), ("not_principals", "NotPrincipal")] {
        entries.extend(renamed(written, from, to).map(|entry| Entry { value: principals(&entry.value), ..entry }));
    }
    if let Some(Entry { key, value }) =
        ["condition", "conditions"].iter().find_map(|key| renamed(written, key, "Condition"))
    {
        // A condition that may not exist must not narrow an Allow for certain.
        let tests = value.items().iter().filter(|test| !allows || unknown::rest_of(test).is_none());
        let tests: Vec<Entry> = tests.map(|test| Entry::new(text_of(test, "test"), test.clone())).collect();
        let operators: Vec<Entry> = grouped(tests).into_iter().map(operator).collect();
        entries.extend((!operators.is_empty()).then(|| Entry::new(key, block(operators, value.span))));
    }
    // An object that stands for a block, as in `.tf.json` or a module's argument, cannot be edited as one.
    let syntax = if written.syntax == Syntax::HclBlock { written.syntax } else { Syntax::Computed };
    Value { span: written.span, syntax, ..block(entries, written.defined) }
}

fn text_of(block: &Value, key: &str) -> Text {
    block.text_at(&[key]).or(block.text()).cloned().unwrap_or_default()
}

fn operator(Entry { key, value: tests }: Entry) -> Entry {
    let extent = tests.items().iter().map(|test| test.span).reduce(Span::through).unwrap_or_default();
    Entry::new(key, block(merged(tests.items(), "variable", "values"), extent))
}

fn principals(blocks: &Value) -> Value {
    let entries = merged(blocks.items(), "type", "identifiers");
    match entries.as_slice() {
        [only] if only.key == "*" => only.value.items().first().cloned().unwrap_or_default(),
        _ => block(entries, blocks.span),
    }
}

/// An entry for each `key` of some blocks, with their `values` put together.
fn merged(blocks: &[Value], key: &str, values: &str) -> Vec<Entry> {
    let entry = |block: &Value| Entry::new(text_of(block, key), with_variables(block.get(values).unwrap_or(block)));
    let join = |Entry { key, value }: Entry| match value.items() {
        [only] => Entry::new(key, only.clone()),
        several => {
            let span = several.first().map(|first| first.span).unwrap_or_default();
            Entry::new(key, Value::from_items(several.iter().flat_map(Value::items).cloned().collect(), span))
        }
    };
    grouped(blocks.iter().map(entry).collect()).into_iter().map(join).collect()
}

/// A list of strings, in which the provider reads `&{aws:username}` as a policy variable.
fn with_variables(values: &Value) -> Value {
    let convert = |item: &Value| {
        let (text, mut built, mut copied) = (identity(item), TextBuilder::default(), 0);
        for (at, _) in text.match_indices("&{") {
            built.push_slice(&text, copied..at).push_decoded("$", &text, at..at + 1);
            copied = at + 1;
        }
        let text = if copied == 0 { text } else { built.push_slice(&text, copied..text.len()).finish() };
        item.with_kind(Kind::Text(text))
    };
    match &values.kind {
        Kind::List(items) => {
            let items = items.iter().filter(|item| !item.is_null()).map(convert).collect();
            values.with_kind(Kind::List(Rc::new(items)))
        }
        _ => values.clone(),
    }
}
