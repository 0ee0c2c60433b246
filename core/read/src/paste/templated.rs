//! A CloudFormation template that is itself a Go or Jinja template, which some tool fills in before it is deployed.

use rolefit_syntax::parse_yaml;
use rolefit_syntax::text::{Text, TextBuilder, symbol};

use super::Part;
use super::lines::lines;
use crate::{Content, text_with_symbols};

/// The stack with every branch taken and each loop run once, and with a symbol for each value that is filled in.
pub fn stack(text: &Text) -> Option<Part> {
    if !text.contains("AWS::") || !text.lines().any(|line| line.trim_end() == "Resources:") {
        return None;
    }
    let mut plain = TextBuilder::default();
    let mut is_templated = false;
    for line in lines(text, 0).map(|(_, line)| line) {
        let value = value_of(line);
        if !value.starts_with("{{") && !value.starts_with("{%") {
            plain.push(&text.part(line));
            continue;
        }
        is_templated = true;
        let Some((before, _)) = line.split_once(value).filter(|(before, _)| !before.trim().is_empty()) else {
            continue;
        };
        let (value, is_choice) = (text.part(value), value.contains(['"', '\'']));
        let unknown = || symbol::fresh("<value>", value.span().unwrap_or_default()).into();
        let filled = if is_choice { unknown() } else { text_with_symbols(&value) };
        plain.push(&text.part(before)).push_str("'").push(&filled).push_str("'\n");
    }
    let parsed = is_templated.then(|| parse_yaml(&plain.finish())).filter(|parsed| parsed.errors.is_empty())?;
    Some(Part { is_templated, ..Part::new(text.clone(), Content::Documents(parsed.documents)) })
}

/// What follows a line's dashes and its key.
fn value_of(line: &str) -> &str {
    let rest = line.trim().trim_start_matches("- ");
    let key = rest.split_once(": ").filter(|(key, _)| !key.contains('{'));
    key.map_or(rest, |(_, value)| value.trim_start())
}
