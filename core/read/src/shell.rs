//! Splits a shell command into its words.

use rolefit_syntax::text::Text;

/// The words from the byte `start` on, without the quotes around them. Line continuations are skipped.
pub fn words(line: &Text, start: usize) -> Vec<Text> {
    let mut words = Vec::new();
    let mut rest = line.get(start..).unwrap_or_default();
    loop {
        rest = rest.trim_start_matches(|next: char| next.is_whitespace() || matches!(next, '\\' | '`'));
        if rest.is_empty() {
            return words;
        }
        let (word, after) = rest.split_at(word_length(rest));
        words.push(line.part(unquoted(word)));
        rest = after;
    }
}

/// A word ends at the first white space outside quotes and `$(...)`.
fn word_length(text: &str) -> usize {
    let mut awaited = None;
    let mut previous = ' ';
    for (at, character) in text.char_indices() {
        match (awaited, character) {
            (Some(closer), _) if closer == character => awaited = None,
            (None, '"' | '\'') => awaited = Some(character),
            (None, '(') if previous == '$' => awaited = Some(')'),
            (None, _) if character.is_whitespace() => return at,
            _ => {}
        }
        previous = character;
    }
    text.len()
}

fn unquoted(word: &str) -> &str {
    let inside = |quote| word.strip_prefix(quote).map(|rest| rest.strip_suffix(quote).unwrap_or(rest));
    inside('"').or_else(|| inside('\'')).unwrap_or(word)
}
