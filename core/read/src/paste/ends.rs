//! Finds where a section of YAML or HCL ends. A line that could be a typing mistake does not end it.

use super::lines::{
    HCL_BLOCKS, is_comment, is_hcl_attribute, is_log, is_separator, is_yaml, lines, opens_hcl_block, opens_json,
    opens_values,
};

const MANIFEST_KEYS: [&str; 4] = ["apiVersion:", "kind:", "metadata:", "spec:"];

/// An unindented line, with what comes before it.
struct Line<'t> {
    at: usize,
    line: &'t str,
    /// The last line that was neither blank nor a comment.
    previous: &'t str,
    follows_blank: bool,
}

pub fn end_of_hcl(text: &str, start: usize) -> usize {
    end_where(text, start, |Line { at, line, previous, follows_blank }| {
        let is_other = || is_log(line) && !is_hcl_attribute(line) || opens_json(&text[at..]) || is_yaml(line);
        previous == "}" && !is_comment(line) && (is_other() || is_separator(line) || follows_blank && is_sentence(line))
    })
}

/// In a paste, each document that is no manifest is a section by itself, because another reader may want it.
pub fn end_of_yaml(text: &str, start: usize, is_paste: bool) -> usize {
    let mut is_manifest = false;
    end_where(text, start, |Line { at, line, previous, follows_blank }| {
        if previous.is_empty() || previous.starts_with("---") {
            is_manifest |= has_manifest_key(line);
            return false;
        }
        if is_separator(line) {
            return is_paste && !(is_manifest && opens_manifest(text, at + line.len()));
        }
        let is_next = if is_manifest {
            follows_blank && opens_values(line)
                || line.starts_with(char::is_uppercase) && (follows_blank || is_log(line))
        } else {
            follows_blank && line.starts_with("apiVersion:")
        };
        is_manifest |= has_manifest_key(line);
        let is_other =
            || is_log(line) && (follows_blank || !is_yaml(line)) || opens_json(&text[at..]) || opens_hcl_block(line);
        is_paste && is_next || is_other() || follows_blank && is_sentence(line)
    })
}

/// The offset of the first unindented line for which `ends` holds.
fn end_where(text: &str, start: usize, mut ends: impl FnMut(Line<'_>) -> bool) -> usize {
    let mut previous = "";
    let mut follows_blank = false;
    for (at, line) in lines(text, start) {
        if !line.starts_with(char::is_whitespace) && ends(Line { at, line, previous, follows_blank }) {
            return at;
        }
        if !is_comment(line) {
            follows_blank = line.trim_ascii().is_empty();
            previous = if follows_blank { previous } else { line.trim_end() };
        }
    }
    text.len()
}

fn has_manifest_key(line: &str) -> bool {
    MANIFEST_KEYS.iter().any(|key| line.starts_with(key))
}

/// Whether the next document is a manifest or is empty.
fn opens_manifest(text: &str, start: usize) -> bool {
    let says_something = |line: &&str| is_separator(line) || !line.trim_ascii().is_empty() && !is_comment(line);
    let first = lines(text, start).map(|(_, line)| line).find(says_something);
    first.is_none_or(|line| has_manifest_key(line) || line.starts_with("---"))
}

/// The end of a manifest that is indented as a whole, as in a list in a bug report. If YAML follows further left, the
/// indentation is a mistake, and this returns `None`.
pub fn end_of_indented(text: &str, start: usize) -> Option<usize> {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let margin = lines(text, start)
        .next()
        .filter(|(_, line)| has_manifest_key(line.trim_start()))
        .map(|(_, line)| indent(line))?;
    match lines(text, start).find(|(_, line)| !line.trim().is_empty() && indent(line) < margin) {
        Some((at, line)) => (!is_yaml(line.trim_start()) && !is_comment(line.trim_start())).then_some(at),
        None => (margin > 0).then_some(text.len()),
    }
}

fn is_sentence(line: &str) -> bool {
    let numbered = line.trim_start_matches(|first: char| first.is_ascii_digit()).strip_prefix(['.', ')']);
    let item = numbered.and_then(|rest| rest.strip_prefix(' '));
    let line = item.unwrap_or(line);
    // An attribute has one word before its `=`, and a block's labels have quotes.
    let lead = line.split(['=', '{']).next().unwrap_or_default();
    let is_code = lead.len() < line.len()
        && (lead.split_whitespace().nth(2).is_none()
            || lead.contains('"')
            || HCL_BLOCKS.iter().any(|it| line.starts_with(it)));
    line.starts_with(char::is_alphabetic)
        && (item.is_some() || line.split(' ').nth(2).is_some())
        && !is_yaml(line)
        && !is_code
}
