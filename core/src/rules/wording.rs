//! Lists and names in messages.

use std::collections::BTreeSet;

use rolefit_syntax::text::symbol;

/// The most items that a message names; a finding's `requests` has them all.
const MOST_NAMED: usize = 4;

/// The items without repeats, in the order first seen.
pub fn distinct<'t>(items: impl Iterator<Item = &'t str>) -> Vec<&'t str> {
    let mut seen = BTreeSet::new();
    items.filter(|item| seen.insert(*item)).collect()
}

/// "`a`, `b` and `c`"
pub fn quoted<'t>(items: impl Iterator<Item = &'t str>) -> String {
    list(&distinct(items), "and")
}

/// "`a`, `b` or `c`"
pub fn either<'t>(items: impl Iterator<Item = &'t str>) -> String {
    list(&distinct(items), "or")
}

fn list(items: &[&str], last_word: &str) -> String {
    let shown = if items.len() > MOST_NAMED { MOST_NAMED - 1 } else { items.len() };
    let mut words: Vec<String> = items.iter().take(shown).map(|item| format!("`{item}`")).collect();
    if shown < items.len() {
        words.push(format!("{} more", items.len() - shown));
    }
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {last_word} {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// An ARN that can be pasted, although its partition, region and account are not known.
pub fn open_arn(arn: &str) -> String {
    arn.replace(&symbol::partition(), "aws").replace(&symbol::region(), "*").replace(&symbol::account(), "*")
}

/// A project's name with a hyphen, such as cert-manager, is written in lower case wherever it stands.
pub fn capitalised(sentence: &str) -> String {
    if sentence.split(' ').next().is_some_and(|word| word.contains('-')) {
        return sentence.to_owned();
    }
    let mut characters = sentence.chars();
    characters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(characters).collect()
}

/// The help, and then a line on why there is no fix.
pub fn with_no_fix(help: Option<&str>, reason: &str) -> String {
    format!("{}\nrolefit has no fix for this: {reason}.", help.unwrap_or_default()).trim_start().into()
}
