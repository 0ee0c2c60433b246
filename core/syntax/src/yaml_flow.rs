//! Flow collections and quoted strings that break YAML 1.2, but that CloudFormation, Helm and kubectl accept.

use crate::text::{Text, TextBuilder};

/// Bounds what a line may grow by. Nothing real is indented further.
const MAX_INDENT: usize = 80;

/// The text with the further lines of each indented past its key, and each lone `-` in a flow collection quoted.
pub fn conforming(text: &Text, quotes_span_lines: bool) -> Text {
    let mut result = TextBuilder::default();
    let (mut depth, mut quote, mut margin, mut block_indent) = (0_usize, None, 0_usize, None);
    for line in text.split_inclusive('\n') {
        let word = line.trim_start_matches(' ');
        let indent = line.len() - word.len();
        if word.trim().is_empty() || block_indent.is_some_and(|block| indent > block) {
            result.push(&text.part(line));
            continue;
        }
        if line.starts_with("---") {
            (depth, quote) = (0, None);
        }
        if depth == 0 && quote.is_none() {
            margin = (line.len() - line.trim_start_matches([' ', '-']).len() + 1).min(MAX_INDENT);
        } else {
            result.push_str(&" ".repeat(margin.saturating_sub(indent)));
        }
        copy_line(&text.part(line), &mut depth, &mut quote, &mut result);
        quote = quote.filter(|_| quotes_span_lines);
        block_indent =
            (depth == 0 && word.trim_end().trim_end_matches(['-', '+']).ends_with(['|', '>'])).then_some(indent);
    }
    result.finish()
}

/// Copies a line, and keeps track of the brackets and the quote that are open.
fn copy_line(line: &Text, depth: &mut usize, quote: &mut Option<u8>, result: &mut TextBuilder) {
    let (mut is_escaped, mut copied) = (false, 0);
    // The last character that is no space, and whether a tag is the last word.
    let (mut previous, mut is_in_tag) = (b',', false);
    let bytes = line.as_bytes();
    for (at, &byte) in bytes.iter().enumerate() {
        let follows_space = at == 0 || bytes.get(at - 1) == Some(&b' ');
        let starts_value =
            b",[{".contains(&previous) || (follows_space || *depth > 0) && (b":-".contains(&previous) || is_in_tag);
        match (*quote, byte) {
            (Some(_), _) if std::mem::take(&mut is_escaped) => {}
            (Some(b'"'), b'\\') => is_escaped = true,
            (Some(open), _) => *quote = quote.filter(|_| byte != open),
            (None, b' ') => continue,
            (None, b'#') if follows_space => break,
            (None, b'"' | b'\'') if starts_value || previous == byte => *quote = Some(byte),
            (None, b'[' | b'{') if starts_value || *depth > 0 => *depth += 1,
            (None, b']' | b'}') => *depth = depth.saturating_sub(1),
            (None, b'-') if *depth > 0 && starts_value && matches!(bytes.get(at + 1), Some(b',' | b']')) => {
                result.push_slice(line, copied..at).push_decoded("'", line, at..at).push_slice(line, at..at + 1);
                result.push_decoded("'", line, at + 1..at + 1);
                copied = at + 1;
            }
            (None, _) => {}
        }
        is_in_tag = if follows_space || starts_value && !is_in_tag { b"!&".contains(&byte) } else { is_in_tag };
        previous = byte;
    }
    result.push_slice(line, copied..line.len());
}
