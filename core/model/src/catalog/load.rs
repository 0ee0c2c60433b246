//! From the text of catalog files to controllers.

use std::cell::OnceCell;

use rolefit_syntax::text::{Sources, Span, Spelling, Text};
use rolefit_syntax::{Entry, Value, parse_yaml};
use rolefit_types::Input;

use super::tree::{LoadError, LoadResult, error_at, from_tree};
use super::{BUILT_IN, Controller, Facts, resolve};
use crate::CallError;

/// Separates a built-in file's header from its facts, so that each is parsed only when it is needed.
const DIVIDER: &str = "\n---";

/// What a file with a built-in id keeps of the built-in file, unless it has the key itself.
const INHERITED: [&str; 7] =
    ["credentials", "mistakes", "uploads", "nodes", "references", "movedValues", "managedPolicies"];

pub fn header(id: &str, source: &'static str) -> Result<Controller, CallError> {
    let header = source.split_once(DIVIDER).map_or(source, |(header, _)| header);
    let loaded = built_in_controller(header).map_err(|error| locate(error, &Input::new(id, source)))?;
    Ok(Controller { source, facts: OnceCell::new(), ..loaded })
}

pub fn facts(source: &str) -> Option<Facts> {
    built_in_controller(source).ok()?.facts.into_inner()
}

pub fn own(file: &Input) -> Result<Vec<Controller>, CallError> {
    let load =
        || trees(&file.text)?.into_iter().map(|tree| controller(&with_inherited(tree)?)).collect::<LoadResult<_>>();
    load().map_err(|error| locate(error, file))
}

fn built_in_controller(text: &str) -> LoadResult<Controller> {
    controller(&trees(text)?.pop().unwrap_or_default())
}

fn controller(tree: &Value) -> LoadResult<Controller> {
    // Comes before any other test, so that a file from a later rolefit is not blamed for its new keys.
    match tree.get("schema") {
        Some(schema) if schema.as_str() == Some("1") => resolve::controller(from_tree(tree)?, tree),
        Some(schema) => Err(error_at(schema, "this rolefit reads catalog files of `schema: 1` only")),
        None => Err(error_at(tree, "a catalog file starts with `schema: 1`")),
    }
}

/// One map for each controller, and at least one. A document with another `id` starts the next.
fn trees(text: &str) -> LoadResult<Vec<Value>> {
    let content = text.strip_prefix('\u{FEFF}').unwrap_or(text);
    let whole = Span::new(0, text.len() - content.len()..text.len());
    let parsed = parse_yaml(&Text::at(content, whole, Spelling::Verbatim));
    if let Some(error) = parsed.errors.into_iter().next() {
        return Err(LoadError { span: error.labels.first().map_or(whole, |label| label.span), message: error.message });
    }
    let mut trees = Vec::new();
    let mut entries = Vec::<Entry>::new();
    let mut span = whole;
    for document in &parsed.documents {
        let has = |key| entries.iter().any(|entry| entry.key == key);
        if has("id") && document.get("id").is_some() {
            trees.push(Value::from_entries(std::mem::take(&mut entries), span));
            span = document.span;
        }
        entries.extend_from_slice(document.entries());
    }
    trees.push(Value::from_entries(entries, span));
    Ok(trees)
}

fn with_inherited(tree: Value) -> LoadResult<Value> {
    let Some((_, source)) = BUILT_IN.iter().find(|file| file.0 == tree.str_at(&["id"])) else { return Ok(tree) };
    let built_in = trees(source)?.pop().unwrap_or_default();
    let kept = INHERITED.iter().filter(|key| tree.entry(key).is_none()).filter_map(|key| built_in.entry(key));
    Ok(Value::from_entries(tree.entries().iter().chain(kept).cloned().collect(), tree.span))
}

fn locate(error: LoadError, file: &Input) -> CallError {
    let place = Sources::new(std::slice::from_ref(file)).locate(error.span, None);
    let (line, column) = place.map_or((1, 1), |place| (place.line, place.column));
    CallError(format!("{}:{line}:{column}: {}", file.name, error.message))
}
