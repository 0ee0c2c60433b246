//! Tells the JSON, YAML, HCL, logs and prose of a block apart.

use rolefit_syntax::text::{Text, TextBuilder};
use rolefit_syntax::{Value, parse_json, parse_json_at, parse_nested};

use super::blocks::{Block, without_margin};
use super::ends::{end_of_hcl, end_of_indented, end_of_yaml};
use super::lines::{
    is_comment, is_hcl_attribute, is_log, is_separator, is_yaml, lines, mentions_failure, opens_events,
    opens_hcl_block, opens_json, opens_values,
};
use super::{MAX_PARTS, Part, yaml};
use crate::Content;

/// The lines of a title that may look like YAML, such as `Policy:`.
const MAX_TITLE_LINES: usize = 8;
const PROGRAM_STARTS: &[&str] = &["import ", "from ", "const ", "using ", "package ", "export class ", "new "];
const PLAN_STARTS: &[&str] = &["Terraform will perform", "OpenTofu will perform", "+ resource \"", "~ resource \""];
const DOCUMENT_STARTS: &[&str] = &["apiVersion:", "AWSTemplateFormatVersion:", "Resources:", "Statement:", "Version:"];

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Json,
    /// JSON out of a string or a URL, without the quotes around it.
    EncodedJson,
    Yaml,
    Hcl,
    /// A policy or statements out of a Terraform file, without the attribute that they were given to.
    HclValue,
    Program,
}

/// Where the next document begins. Without a format, there is none.
struct Section {
    start: usize,
    format: Option<Format>,
    follows_log: bool,
}

pub fn read(block: &Block, is_hcl: bool, is_paste: bool, parts: &mut Vec<Part>) {
    let text = &block.text;
    let mut at = 0;
    while at < text.len() && parts.len() <= MAX_PARTS {
        let Section { start, format, follows_log } = next_section(text, at, is_hcl, block.is_prose);
        let before = text.get(at..start).unwrap_or_default();
        let is_yaml_next = format == Some(Format::Yaml);
        let is_all_comments = || {
            before
                .lines()
                .map(str::trim)
                .all(|line| line.is_empty() || is_comment(line) || line == "---" && is_yaml_next)
        };
        if follows_log || (mentions_failure(before) && !is_all_comments()) {
            parts.push(Part::new(text.slice(at..start), Content::Log));
        }
        let Some(format) = format else { return };
        let is_pasted_yaml = is_paste && format == Format::Yaml;
        let indented_end = if is_pasted_yaml { end_of_indented(text, start) } else { None };
        let (mut part, end) = match (format, indented_end) {
            (_, Some(end)) => (yaml::read(without_margin(&text.slice(start..end))), end),
            (Format::Json, _) => json(text, start, at == 0),
            (Format::EncodedJson, _) => encoded_json(text, start),
            (Format::HclValue, _) => hcl_value(text, start),
            (Format::Program, _) => (Part::new(text.clone(), Content::Program), text.len()),
            (Format::Yaml | Format::Hcl, _) => {
                let start = if is_all_comments() { at } else { start };
                let end = match format {
                    _ if is_hcl => text.len(),
                    Format::Hcl => end_of_hcl(text, start),
                    _ => end_of_yaml(text, start, is_paste),
                };
                let section = if end - start == text.len() { text.clone() } else { text.slice(start..end) };
                (if format == Format::Hcl { Part::new(section, Content::Hcl) } else { yaml::read(section) }, end)
            }
        };
        if is_pasted_yaml && !part.problems.is_empty() && is_prose(&part.text) {
            part = Part::new(part.text, Content::Log);
        }
        // What only looks like a document, in the prose around fences, is not reported.
        if !block.is_prose || part.problems.is_empty() || part.text.contains("\"Effect\"") {
            parts.push(part);
        }
        at = end.max(start + 1);
    }
}

/// Whether text that is no valid YAML is prose that starts as YAML does, such as `Note: it fails: every time`.
fn is_prose(text: &str) -> bool {
    let is_structure = |line: &str| {
        let is_nested =
            line.starts_with([' ', '\t']) && is_yaml(line.trim_start()) && !line.trim_start().starts_with("- ");
        is_nested || opens_values(line) || starts_with_any(line, DOCUMENT_STARTS)
    };
    let is_sentence = |line: &str| {
        line.split(' ').filter(|word| word.chars().all(char::is_alphabetic) && !word.is_empty()).nth(2).is_some()
    };
    !text.contains(['{', '[']) && !text.lines().any(is_structure) && text.lines().any(is_sentence)
}

fn next_section(text: &str, from: usize, is_hcl: bool, is_prose: bool) -> Section {
    let (before, after) = text.split_at_checked(from).unwrap_or_default();
    let is_mid_line = !before.is_empty() && !before.ends_with('\n');
    let next = after.trim_start_matches([' ', ',']);
    if is_mid_line && opens_json(next) {
        return Section { start: text.len() - next.len(), format: Some(Format::Json), follows_log: false };
    }
    let mut follows_log = false;
    let mut is_in_log = false;
    let mut is_in_comment = false;
    for (at, line) in lines(text, from).skip(usize::from(is_mid_line)) {
        let word = line.trim_ascii_start();
        let start = at + line.len() - word.len();
        let rest = text.get(start..).unwrap_or_default();
        follows_log |= is_in_log;
        let follows_blank = || text[..at].ends_with("\n\n") || text[..at].ends_with("\n\r\n");
        is_in_log &= !(is_separator(line) || opens_values(line) && follows_blank());
        is_in_comment |= word.starts_with("/*");
        if is_in_comment || word.is_empty() || is_comment(word) || is_separator(word) {
            is_in_comment &= !word.contains("*/");
            continue;
        }
        if (is_log(word) || opens_events(rest)) && !is_hcl_attribute(word) {
            is_in_log = true;
            continue;
        }
        // Within a log or prose, only an unmistakable start counts.
        let is_strict = is_in_log || is_prose;
        let format = if !is_hcl && !is_strict && opens_hcl_value(rest) {
            Some(Format::HclValue)
        } else if is_strict {
            certain_format(word, rest).filter(|format| *format != Format::Json || !word.starts_with('['))
        } else {
            certain_format(word, rest).or_else(|| likely_format(word, rest, is_hcl, || is_title(text, at)))
        };
        if let Some(format) = format {
            let keeps_indent = matches!(format, Format::Yaml | Format::Hcl | Format::Program);
            return Section { start: if keeps_indent { at } else { start }, format: Some(format), follows_log };
        }
        if !is_strict {
            is_in_log = mentions_failure(word) && word.contains(':') && !word.trim_end().ends_with(':');
            // A title, a quote or a variable's name may stand before the brace.
            let opens_document = |brace: &usize| opens_json(&rest[*brace..]) && !rest[*brace..].starts_with("{}");
            if !is_in_log && let Some(brace) = word.find('{').filter(opens_document) {
                return Section { start: start + brace, format: Some(Format::Json), follows_log };
            }
        }
    }
    Section { start: text.len(), format: None, follows_log: follows_log || is_in_log }
}

/// The format that a line unmistakably opens. `line` has no indentation, and `rest` is the text from there on.
fn certain_format(line: &str, rest: &str) -> Option<Format> {
    if starts_with_any(line, PLAN_STARTS) {
        Some(Format::Program)
    } else if opens_json(rest) {
        Some(Format::Json)
    } else if opens_hcl_block(line) {
        Some(Format::Hcl)
    } else {
        starts_with_any(line, DOCUMENT_STARTS).then_some(Format::Yaml)
    }
}

/// The format of a fragment that starts at a line, where a log or prose could look the same.
fn likely_format(line: &str, rest: &str, is_hcl: bool, is_title: impl Fn() -> bool) -> Option<Format> {
    let is_quoted_json = starts_with_any(line, &["\"{", "\"%7"]);
    if is_quoted_json || (line.starts_with('"') && line.contains("\":") && is_json_member(rest)) {
        Some(Format::Json)
    } else if starts_with_any(line, &["{\\\"", "{\\n", "%7B", "%7b"]) {
        Some(Format::EncodedJson)
    } else if starts_with_any(line, PROGRAM_STARTS) && line.contains(['"', '\'', '_', '(', ';']) {
        Some(Format::Program)
    } else if is_hcl_attribute(line) || (is_hcl && line.contains(['=', '{'])) {
        Some(Format::Hcl)
    } else {
        ((is_yaml(line) || line.starts_with('{')) && !is_title()).then_some(Format::Yaml)
    }
}

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start))
}

/// Whether a quoted key is JSON's, as in `"Statement": [`, and not YAML's.
fn is_json_member(rest: &str) -> bool {
    rest.lines()
        .next()
        .is_some_and(|line| line.trim_end().ends_with(['[', '{', ',', ']', '}']) || line.contains("\": \"{"))
}

/// Whether a line that looks like YAML only heads a document in another format.
fn is_title(text: &str, at: usize) -> bool {
    let mut following = lines(text, at).take(MAX_TITLE_LINES).take_while(|(_, line)| !line.starts_with([' ', '\t']));
    let is_other = |at: usize, line: &str| is_log(line) || opens_hcl_block(line) || opens_json(&text[at..]);
    let first = following.find(|(at, line)| is_separator(line) || opens_values(line) || is_other(*at, line));
    first.is_some_and(|(at, line)| is_other(at, line))
}

fn json(text: &Text, start: usize, is_first: bool) -> (Part, usize) {
    let mut document = parse_json_at(text, start, crate::terraform::skipped_members(&text[start..]));
    let mut end = document.end;
    if document.value.is_none() {
        // The rest of a broken document is indented, but for its closing brackets.
        let next = lines(text, end).skip(1).find(|(at, line)| {
            is_log(line) || (opens_json(&text[*at..]) && text[..*at].trim_end().ends_with(['}', ']']))
        });
        end = next.map_or(text.len(), |(at, _)| at);
    }
    if let Some(encoded) = document.value.take_if(|value| value.text().is_some()) {
        let nested = parse_nested(&encoded);
        document.errors.extend(nested.errors);
        document.value = nested.documents.into_iter().next();
    }
    // Terraform's `file` wants all of a file, even where it does not parse.
    let is_whole = is_first && text.get(end..).is_none_or(|rest| rest.trim_ascii().is_empty());
    let section = if is_whole { text.clone() } else { text.slice(start..end) };
    (Part::parsed(section, Vec::from_iter(document.value), document.errors), end)
}

fn opens_hcl_value(rest: &str) -> bool {
    let first_member = rest.strip_prefix('{').map(str::trim_ascii_start);
    rest.starts_with("jsonencode(") || first_member.is_some_and(is_hcl_attribute)
}

fn hcl_value(text: &Text, start: usize) -> (Part, usize) {
    let value = text.slice(start..text.len());
    let (open, close) = if !value.starts_with('{') {
        ("", "")
    } else if value.contains("Statement") {
        ("jsonencode(", ")")
    } else {
        ("jsonencode({ Version = \"2012-10-17\", Statement = [", "]})")
    };
    let attribute = TextBuilder::default().push_str("policy = ").push_str(open).push(&value).push_str(close).finish();
    (Part::new(attribute, Content::Hcl), text.len())
}

fn encoded_json(text: &Text, start: usize) -> (Part, usize) {
    let line = text.part(text.get(start..).and_then(|rest| rest.lines().next()).unwrap_or_default().trim_end());
    let quoted = parse_json(&TextBuilder::default().push_str("\"").push(&line).push_str("\"").finish());
    let parsed = parse_nested(&quoted.documents.into_iter().next().unwrap_or_else(|| Value::from_text(line.clone())));
    let end = start + line.len();
    (Part::parsed(line, parsed.documents, parsed.errors), end)
}
