//! The argument of a well-known module that a default stands in for.

use super::{KnownModule, OUTLINES};

pub struct ArgumentDefault {
    pub argument: &'static str,
    pub text: &'static str,
    /// The argument is a list, and `text` its only item.
    pub is_list: bool,
}

fn outline(source: &str) -> Option<&'static str> {
    let known = KnownModule::at(source, "")?;
    OUTLINES.iter().copied().find(|(name, _)| *name == known.outline).map(|(_, text)| text)
}

pub fn takes_argument(source: &str, argument: &str) -> bool {
    outline(source).is_some_and(|outline| outline.contains(&format!("var.{argument}")))
}

/// Looks through the outline's `first(var.x, "default")` for the default that `value` is, or ends in after a colon.
pub fn argument_with_default(source: &str, value: &str) -> Option<ArgumentDefault> {
    let defaults = outline(source)?.split("first(var.").skip(1).filter_map(|call| {
        let (argument, rest) = call.split_once(", ")?;
        let (text, _) = rest.trim_start_matches('[').strip_prefix('"')?.split_once('"')?;
        Some(ArgumentDefault { argument, text, is_list: rest.starts_with('[') })
    });
    let fits = |default: &ArgumentDefault| {
        value.strip_suffix(default.text).is_some_and(|start| start.is_empty() || start.ends_with(':'))
    };
    defaults.filter(fits).max_by_key(|default| default.text.len())
}
