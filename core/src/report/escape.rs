//! Keeps text from an input from acting on a terminal or a page.

/// One line with no control character, and nothing that reorders the text around it.
pub fn inert(text: &str) -> String {
    let visible = |character: char| match character {
        '\t' => ' ',
        // Unicode has a picture for each of these.
        '\0'..='\x1f' => char::from_u32(0x2400 + character as u32).unwrap_or(' '),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(visible).collect()
}

/// A line that no CI runner takes for a command. GitHub obeys `::name` after any indent and `##[name]` anywhere, and
/// Azure Pipelines `##vso[name]`.
pub fn no_command(line: &str) -> String {
    let is_command = line.trim_start().strip_prefix("::").is_some_and(|name| !name.starts_with(": "));
    let line = if is_command { line.replacen("::", ": :", 1) } else { line.into() };
    line.replace("##[", "## [").replace("##vso[", "## vso[")
}

/// Markdown that shows exactly this text, also in a table's cell.
pub fn literal(text: &str) -> String {
    inert(text).split(' ').map(literal_word).collect::<Vec<_>>().join(" ")
}

/// GitHub makes a mention of `@name` and a link of `#1` or an address, whatever is escaped, but not in a code span.
fn literal_word(word: &str) -> String {
    let is_mention = |(at, _)| !word.split_at(at).0.ends_with(|before: char| before.is_ascii_alphanumeric());
    let acts = word.match_indices('@').any(is_mention)
        || word.split('#').skip(1).any(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
        || ["://", "www."].iter().any(|mark| word.contains(mark));
    if acts && !word.contains(['`', '|', '\\']) {
        return format!("`{word}`");
    }
    let mut escaped = String::new();
    for character in word.chars() {
        if "\\`*_[]<>|~&$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
        if acts && "@#:.".contains(character) {
            escaped.push_str("&#8203;");
        }
    }
    escaped
}

/// As `literal`, but what stands between backticks stays code. Not for tables.
pub fn prose(text: &str) -> String {
    let mut markdown = String::new();
    let mut rest = text;
    while let Some((before, (code, after))) =
        rest.split_once('`').and_then(|(before, after)| Some((before, after.split_once('`')?)))
    {
        push_apart(&mut markdown, &literal(before));
        push_apart(&mut markdown, &if code.is_empty() { literal("``") } else { format!("`{}`", inert(code)) });
        rest = after;
    }
    push_apart(&mut markdown, &literal(rest));
    markdown
}

/// Backticks side by side would form a longer delimiter, and change what counts as code.
fn push_apart(markdown: &mut String, more: &str) {
    if markdown.ends_with('`') && more.starts_with('`') {
        markdown.push(' ');
    }
    markdown.push_str(more);
}

/// A code block that no line of `code` can close.
pub fn fenced(language: &str, code: &str) -> String {
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let lines: Vec<_> = code.trim_matches('\n').lines().map(inert).collect();
    format!("{fence}{language}\n{}\n{fence}\n", lines.join("\n"))
}

/// Writes each byte that `keeps` refuses as `%XX`.
pub fn percent_encoded(text: &str, keeps: &dyn Fn(char) -> bool) -> String {
    let mut encoded = String::new();
    for character in text.chars() {
        if keeps(character) {
            encoded.push(character);
            continue;
        }
        for byte in character.encode_utf8(&mut [0; 4]).bytes() {
            encoded += &format!("%{byte:02X}");
        }
    }
    encoded
}
