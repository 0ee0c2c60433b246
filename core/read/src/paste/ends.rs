//! Where a section of YAML or HCL gives way to something else. Only what cannot be a slip of the hand ends it.

use super::lines::{
    HCL_BLOCKS, is_comment, is_hcl_attribute, is_log, is_separator, is_yaml, lines, opens_hcl_block, opens_json,
    opens_values,
};

const MANIFEST_KEYS: [&str; 4] = ["apiVersion:", "kind:", "metadata:", "spec:"];

pub fn end_of_hcl(text: &str, start: usize) -> usize {
    end_where(text, start, &mut |at, line, previous, follows_gap| {
        let is_other = || is_log(line) && !is_hcl_attribute(line) || opens_json(&text[at..]) || is_yaml(line);
        previous == "}" && !is_comment(line) && (is_other() || is_separator(line) || follows_gap && is_sentence(line))
    })
}

/// In a paste, each document that is no manifest is a section by itself, because another reader may want it.
pub fn end_of_yaml(text: &str, start: usize, is_paste: bool) -> usize {
    let mut is_manifest = false;
    end_where(text, start, &mut |at, line, previous, follows_gap| {
        if previous.is_empty() || previous.starts_with("---") {
            is_manifest |= has_manifest_key(line);
            return false;
        }
        if is_separator(line) {
            return is_paste && !(is_manifest && opens_manifest(text, at + line.len()));
        }
        let is_next = match is_manifest {
            true => {
                follows_gap && opens_values(line)
                    || line.starts_with(char::is_uppercase) && (follows_gap || is_log(line))
            }
            false => follows_gap && line.starts_with("apiVersion:"),
        };
        is_manifest |= has_manifest_key(line);
        let is_other =
            || is_log(line) && (follows_gap || !is_yaml(line)) || opens_json(&text[at..]) || opens_hcl_block(line);
        is_paste && is_next || is_other() || follows_gap && is_sentence(line)
    })
}

/// Asks of each line that is not indented, given its offset, the last line that said something, and whether a blank
/// one came between.
fn end_where(text: &str, start: usize, ends: &mut dyn FnMut(usize, &str, &str, bool) -> bool) -> usize {
    let (mut previous, mut follows_gap) = ("", false);
    for (at, line) in lines(text, start) {
        if !line.starts_with(char::is_whitespace) && ends(at, line, previous, follows_gap) {
            return at;
        }
        if !is_comment(line) {
            follows_gap = line.trim_ascii().is_empty();
            previous = if follows_gap { previous } else { line.trim_end() };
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

/// Where a manifest ends that is indented as a whole, as in a list of a report. It has a slip if YAML goes on further left.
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
