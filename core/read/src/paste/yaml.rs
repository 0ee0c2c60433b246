//! YAML that a strict parser refuses, or misreads, for how it was pasted.

use rolefit_model::{Problem, ProblemKind};
use rolefit_syntax::text::{Text, TextBuilder};
use rolefit_syntax::{Entry, Parsed, Value, parse_json_at, parse_yaml};

use super::lines::lines;
use super::{Part, describe};
use crate::{Content, text_with_symbols};

const HELM_NAMES: [&str; 5] = [".Values", ".Release.", ".Chart.", "include \"", "template \""];
const TAB_WIDTHS: [usize; 3] = [2, 4, 8];

pub fn read(text: Text) -> Part {
    if is_helm_template(&text) {
        return Part::new(text, Content::Program);
    }
    if describe::is_description(&text) {
        return describe::read(text);
    }
    let whole = without_elisions(&text);
    let mut parsed = parse_yaml(&whole);
    if !parsed.errors.is_empty() {
        parsed = parse_repaired(&whole).unwrap_or(parsed);
    }
    let mut documents = Vec::new();
    let mut problems: Vec<Problem> = parsed.errors.into_iter().map(Problem::from).collect();
    for document in &parsed.documents {
        split_at_repeats(document, &mut documents, &mut problems);
    }
    Part { problems, ..Part::new(text, Content::Documents(documents)) }
}

/// YAML in braces, which opens as JSON does and is none.
pub fn flow_style(text: &Text, is_named_yaml: bool) -> Option<Part> {
    let first =
        text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#') && *line != "---")?;
    let is_flow = first.trim_start_matches("--- ").starts_with(['{', '[']) && !first.starts_with("{{");
    if !is_flow
        || !(is_named_yaml || text.contains("apiVersion:"))
        || parse_json_at(text, text.find(first)?, None).errors.is_empty()
    {
        return None;
    }
    Some(read(text.clone())).filter(|part| part.problems.is_empty())
}

/// Whether Helm's actions stand outside any string. Values files and Argo CD have them too, but in strings.
fn is_helm_template(text: &str) -> bool {
    if !text.contains("{{") || !HELM_NAMES.iter().any(|name| text.contains(name)) {
        return false;
    }
    // In the midst of a plain string, an action is a template's only in a manifest: values are often run through `tpl`.
    let is_manifest = text.lines().any(|line| line.starts_with("apiVersion:"));
    let is_outside_strings = |before: &str| {
        let is_in_midst = before.split_once(": ").is_some_and(|(_, start)| start.contains(char::is_alphanumeric));
        !before.contains(['"', '\'', '#']) && (is_manifest || !is_in_midst)
    };
    let mut block_indent = None;
    text.lines().any(|line| {
        let word = line.trim();
        let indent = line.len() - line.trim_start().len();
        if word.is_empty() || word.starts_with('#') || block_indent.is_some_and(|block| indent > block) {
            return false;
        }
        block_indent = word.trim_end_matches(['-', '+']).ends_with(['|', '>']).then_some(indent);
        word.split_once("{{").is_some_and(|(before, _)| is_outside_strings(before))
    })
}

/// The text without the lines of `...` that stand for what its author left out. A policy keeps them, because it would
/// otherwise seem to lack permissions.
fn without_elisions(text: &Text) -> Text {
    if !(text.contains("...") || text.contains('…')) || text.contains("Effect") {
        return text.clone();
    }
    let mut rest = TextBuilder::default();
    for (at, line) in lines(text, 0) {
        let word = line.trim().trim_matches(['<', '>', '[', ']', '(', ')']);
        let next = text.get(at + line.len()..).unwrap_or_default();
        let ends_document = || ["apiVersion:", "%", "---"].iter().any(|start| next.starts_with(start));
        if word.len() < 3 || !word.trim_matches(['.', '…']).is_empty() || line.starts_with("...") && ends_document() {
            rest.push_slice(text, at..at + line.len());
        }
    }
    rest.finish()
}

/// The documents, if they parse once tabs are spaces and placeholders are symbols.
fn parse_repaired(text: &Text) -> Option<Parsed> {
    let has_tabs = text.contains('\t');
    let widths = TAB_WIDTHS.iter().take(if has_tabs { TAB_WIDTHS.len() } else { 1 });
    let spaced = widths.map(|width| if has_tabs { with_spaces(text, *width) } else { text.clone() });
    let mut attempts = spaced.flat_map(|spaced| {
        let symbolic = Some(text_with_symbols(&spaced)).filter(|symbolic| *symbolic != spaced);
        [has_tabs.then_some(spaced), symbolic]
    });
    attempts.find_map(|attempt| Some(parse_yaml(&attempt?)).filter(|parsed| parsed.errors.is_empty()))
}

fn with_spaces(text: &Text, width: usize) -> Text {
    let mut spaced = TextBuilder::default();
    for (at, line) in lines(text, 0) {
        let indent = line.get(..line.len() - line.trim_start_matches([' ', '\t']).len()).unwrap_or_default();
        spaced.push_decoded(&indent.replace('\t', &" ".repeat(width)), text, at..at + indent.len());
        spaced.push_slice(text, at + indent.len()..at + line.len());
    }
    spaced.finish()
}

/// Manifests that follow each other with no `---`, as two runs of `kubectl get` print them, read as one map.
fn split_at_repeats(document: &Value, documents: &mut Vec<Value>, problems: &mut Vec<Problem>) {
    let entries = document.entries();
    let count = |key: &str| entries.iter().filter(|entry| entry.key == key).count();
    let is_repeated =
        |first: &&Entry| count(&first.key) > 1 && (count("kind") > 1 || count(&first.key) == entries.len());
    let Some(first) = entries.first().filter(is_repeated) else { return documents.push(document.clone()) };
    for (index, own) in entries.chunk_by(|_, next| next.key != first.key).enumerate() {
        let (Some(first), Some(last)) = (own.first(), own.last()) else { continue };
        let span = first.span().through(last.span());
        let manifest = Value { syntax: document.syntax, ..Value::from_entries(own.to_vec(), span) };
        if index == 1 && manifest.get("kind").is_some() && manifest.at(&["metadata", "uid"]).is_none() {
            let problem = Problem::new(
                ProblemKind::Misleading,
                "A second manifest begins here with no `---` above it. kubectl would apply only the last one.",
            )
            .at(first.key.span().unwrap_or(span), "")
            .help("Put a line with `---` between the manifests.");
            problems.push(problem);
        }
        documents.push(manifest);
    }
}
