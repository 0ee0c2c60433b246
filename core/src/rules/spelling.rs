//! "Did you mean", and the change that goes with it.

use rolefit_model::Change;
use rolefit_syntax::Value;
use rolefit_syntax::text::Text;

use crate::diagnostic::Diagnostic;

/// The candidate that a word is most likely a typo of. Case is ignored.
pub fn nearest<'a>(word: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    // What stands before a colon is short and shared, so its length allows no further edits.
    let most_edits = if word.rsplit(':').next().unwrap_or(word).len() < 7 { 1 } else { 2 };
    let word = word.trim().to_ascii_lowercase();
    let candidates = candidates.filter(|candidate| candidate.len().abs_diff(word.len()) <= most_edits);
    let measured =
        candidates.map(|candidate| (strsim::osa_distance(&word, &candidate.to_ascii_lowercase()), candidate));
    measured.filter(|(edits, _)| *edits <= most_edits).min_by_key(|(edits, _)| *edits).map(|(_, candidate)| candidate)
}

/// Tells the user to write another text for a value that is surely wrong.
pub fn correct(diagnostic: Diagnostic, value: &Value, right: &str) -> Diagnostic {
    diagnostic.help(format!("Write `{right}`.")).fix(format!("Write `{right}`"), vec![Change::replace(value, right)])
}

/// Suggests another text for a value.
pub fn suggest(diagnostic: Diagnostic, value: &Value, meant: &str) -> Diagnostic {
    diagnostic
        .help(format!("Did you mean `{meant}`?"))
        .fix(format!("Write `{meant}`"), vec![Change::replace(value, meant)])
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
