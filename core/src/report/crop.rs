//! Leaves of a line the marked place and its key. The other values on it are not the finding's business, and in a log
//! or in JSON on one line any of them may be a secret.

use super::excerpt::HIDDEN;

pub const CUT: &str = "...";

fn ends_token(character: char) -> bool {
    character.is_whitespace() || "\"',;[]()=&\\".contains(character)
}

fn is_content(character: char) -> bool {
    character.is_alphanumeric() || character == HIDDEN
}

fn has_content(text: &str) -> bool {
    text.contains(is_content)
}

/// What is shown before a mark. `is_cut` says that the line has more before `text`.
pub fn before(text: &str, is_cut: bool, after_mark: &str) -> String {
    // A block's type and labels.
    if !is_cut && after_mark.trim_end().ends_with('{') && !text.contains([':', '=', ',']) {
        return text.into();
    }
    let (lead, token) = text.split_at(text.trim_end_matches(|character| !ends_token(character)).len());
    let (rest, key, between) = own_key(lead).unwrap_or_else(|| {
        let (rest, opening) = lead.split_at(lead.trim_end_matches(['"', '\'', '\\']).len());
        (rest, "", opening.into())
    });
    let rest = match rest {
        _ if has_content(rest) => format!("{}{CUT} ", rest.split_at(rest.len() - rest.trim_start().len()).0),
        _ if is_cut => CUT.into(),
        _ => rest.into(),
    };
    format!("{rest}{key}{between}{token}")
}

/// What comes before the key whose value starts where `lead` ends, that key, and what is shown between the two.
fn own_key(lead: &str) -> Option<(&str, &str, String)> {
    let is_separator = |(at, mark): &(usize, &str)| {
        let before = lead.split_at(*at).0;
        let after = lead.split_at(at + 1).1;
        *mark == "=" || before.ends_with('"') || after.starts_with(' ')
    };
    let (at, _) = lead.rmatch_indices([':', '=']).find(is_separator)?;
    let spelled = lead.split_at(at).0.trim_end();
    let between = lead.split_at(at + 1).1;
    let start = match spelled.strip_suffix('"') {
        Some(quoted) => quoted.rfind('"')?,
        None => spelled.trim_end_matches(|character| !ends_token(character)).len(),
    };
    // A tag such as `!Sub` and a function's name are no values.
    let is_value = |word: &str| has_content(word) && !word.starts_with('!') && !word.ends_with('(');
    let between = if between.split_inclusive([' ', '(']).any(is_value) {
        let opening = between.find(['[', '(']).filter(|_| !between.contains([']', ')']))?;
        let quote = between.split_at(between.trim_end_matches(['"', '\'', '\\']).len()).1;
        format!("{}{CUT}, {quote}", between.split_at(opening + 1).0)
    } else {
        between.into()
    };
    Some((lead.split_at(start).0, lead.get(start..=at)?, between))
}

/// What is shown after a mark. `is_cut` says that the line has more after `text`.
pub fn after(text: &str, is_cut: bool) -> String {
    let past_token = |text| str::trim_start_matches(text, |character| !ends_token(character));
    let mut rest = past_token(text);
    // Where a key is marked, its value is shown too, unless that is a list or a map.
    let value = text
        .trim_start_matches(['"', '\\', ' '])
        .strip_prefix([':', '='])
        .filter(|value| value.starts_with([' ', '"']));
    if let Some(value) = value.map(str::trim_start) {
        rest = match value.strip_prefix('"') {
            Some(quoted) => quoted.trim_start_matches(|character| character != '"'),
            None if value.starts_with(['[', '{']) => value,
            None => past_token(value),
        };
    }
    let is_header = !is_cut && rest.trim_end().ends_with('{') && !rest.contains([':', '=', ',']);
    if is_header || !(is_cut || has_content(rest)) {
        return text.into();
    }
    let kept = text.len() - rest.trim_start_matches(['"', '\'', '\\', ',', '[', ']', '{', '}', ')']).len();
    format!("{} {CUT}", text.split_at(kept).0)
}
