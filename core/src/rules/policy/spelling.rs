//! "Did you mean", and the change that goes with it.

use crate::diagnostic::Diagnostic;
use rolefit_model::Change;
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

/// The candidate that a word is most likely a slip for. Case is ignored.
pub fn nearest<'a>(word: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    // What stands before a colon is short and shared, so it buys no further slips.
    let most_slips = if word.rsplit(':').next().unwrap_or(word).len() < 7 { 1 } else { 2 };
    let word = word.trim().to_ascii_lowercase();
    let candidates = candidates.filter(|candidate| candidate.len().abs_diff(word.len()) <= most_slips);
    let measured =
        candidates.map(|candidate| (strsim::osa_distance(&word, &candidate.to_ascii_lowercase()), candidate));
    measured.filter(|(slips, _)| *slips <= most_slips).min_by_key(|(slips, _)| *slips).map(|(_, candidate)| candidate)
}

pub fn replace(value: &Value, text: impl Into<Text>) -> Change {
    Change::Replace { value: value.clone(), with: Value::from_text(text) }
}

/// Suggests another text for a value.
pub fn suggest(diagnostic: Diagnostic, value: &Value, meant: &str) -> Diagnostic {
    diagnostic.help(format!("Did you mean `{meant}`?")).fix(format!("Write `{meant}`"), vec![replace(value, meant)])
}

/// Suggests another name for a key of `map`.
pub fn suggest_key(diagnostic: Diagnostic, map: &Value, key: &Text, meant: &str) -> Diagnostic {
    let diagnostic = diagnostic.help(format!("Did you mean `{meant}`?"));
    if map.entry(meant).is_some() {
        return diagnostic;
    }
    let rename = Change::RenameKey { map: map.clone(), key: key.clone(), to: meant.into() };
    diagnostic.fix(format!("Write `{meant}`"), vec![rename])
}
