//! Cuts a paste at its Markdown fences, shell prompts and heredocs.

use std::ops::Range;

use rolefit_syntax::text::{Text, TextBuilder, printable_length};

use super::MAX_PARTS;
use super::lines::{changes_set_up, heredoc_end, is_comment, lines, opens_hcl_block, opens_json};

const PROGRAMS: &[&str] = &[
    "aws",
    "kubectl",
    "k",
    "helm",
    "eksctl",
    "kustomize",
    "terraform",
    "tofu",
    "cdk",
    "cat",
    "echo",
    "tee",
    "jq",
    "curl",
    "type",
    "Get-Content",
];
const PROMPT_ENDS: [char; 7] = ['$', '%', '#', '>', '❯', '➜', '✗'];
/// A fence that names one of these holds nothing to check, though it may look like HCL or YAML.
const OTHER_LANGUAGES: [&str; 7] = ["toml", "ini", "make", "makefile", "dockerfile", "mermaid", "xml"];
/// The longest shell prompt that is recognised, in characters.
const MAX_PROMPT: usize = 120;

pub struct Block {
    pub text: Text,
    /// The command that printed it or takes it.
    pub command: Text,
    /// The block is outside the Markdown fences of a text that has some.
    pub is_prose: bool,
}

pub fn blocks(text: &Text, is_hcl: bool) -> Vec<Block> {
    if is_only_json(text.as_bytes()) {
        return vec![Block { text: text.clone(), command: Text::default(), is_prose: false }];
    }
    let text = without_margin(&without_line_numbers(text));
    let mut blocks = Vec::new();
    let fenced = fenced(&text);
    if fenced.is_empty() {
        cut_at_commands(&text, is_hcl, false, &mut blocks);
    }
    for (range, is_prose) in fenced {
        cut_at_commands(&without_margin(&text.slice(range)), is_hcl, is_prose, &mut blocks);
    }
    blocks
}

/// Whether a text opens with a brace and every line starts as JSON does, so that it can hold no fence or prompt.
fn is_only_json(mut rest: &[u8]) -> bool {
    if rest.first() != Some(&b'{') {
        return false;
    }
    let mut starts_line = true;
    while let [byte, after @ ..] = rest {
        starts_line = match byte {
            b'\n' => true,
            b' ' | b'\t' | b'\r' => starts_line,
            b'{' | b'}' | b']' | b'"' => false,
            _ if starts_line => return false,
            _ => false,
        };
        rest = if starts_line { after } else { after.split_at(printable_length(after)).1 };
    }
    true
}

/// What `cat -n` printed, without its numbers.
fn without_line_numbers(text: &Text) -> Text {
    if !text.trim_start_matches(' ').starts_with("1\t") {
        return text.clone();
    }
    let mut rest = TextBuilder::default();
    for line in text.split_inclusive('\n') {
        let after = line.trim_start_matches(|next: char| next == ' ' || next.is_ascii_digit());
        rest.push(&text.part(after.strip_prefix('\t').unwrap_or(line)));
    }
    rest.finish()
}

/// The text without the indentation or the `>` of a quotation that all its lines share.
pub fn without_margin(text: &Text) -> Text {
    let margin_of = |line: &str| line.len() - line.trim_start_matches([' ', '>']).len();
    let mut margin = usize::MAX;
    for line in text.lines().filter(|line| !line.trim_start_matches([' ', '>']).is_empty()) {
        margin = margin.min(margin_of(line));
        if margin == 0 {
            return text.clone();
        }
    }
    let mut rest = TextBuilder::default();
    for (at, line) in lines(text, 0) {
        rest.push_slice(text, at + margin.min(margin_of(line))..at + line.len());
    }
    rest.finish()
}

/// The ranges between fences, each with whether it is outside them. A fence in a heredoc or a YAML block is just text.
fn fenced(text: &str) -> Vec<(Range<usize>, bool)> {
    let mut ranges = Vec::new();
    if !text.contains("```") && !text.contains("~~~") {
        return ranges;
    }
    let mut start = 0;
    let mut is_in_string = false;
    let mut is_other = false;
    let mut open: Option<(&str, usize)> = None;
    for (at, line) in lines(text, 0) {
        let word = line.trim();
        let indent = line.len() - line.trim_start().len();
        let mark = ["```", "~~~"].into_iter().find(|mark| word.starts_with(mark));
        match (open, mark) {
            (None, None) if ranges.is_empty() && opens_hcl_block(line) => break,
            (None, None) => {
                is_in_string |= word.trim_end_matches(['-', '+']).ends_with(['|', '>']) && word.contains(": ")
            }
            (None, Some(_)) if is_in_string && indent > 0 => {}
            (None, Some(mark)) => {
                // A document may begin on the fence's own line, after the language's name.
                let rest = line.trim_start().trim_start_matches(['`', '~']);
                is_other = OTHER_LANGUAGES.contains(&rest.trim());
                let rest = if rest.contains(['{', ':']) && !rest.contains('=') { rest } else { "" };
                ranges.push((start..at, true));
                (start, open) = (at + line.len() - rest.len(), Some((mark, indent)));
            }
            (Some(_), _) => {}
        }
        if let Some((mark, opened_at)) = open
            && word.ends_with(mark)
            && start <= at + indent + 3
            && start < at + line.len()
            && (indent <= opened_at + 1 || word.starts_with(['}', ']']))
        {
            let end = at + line.trim_end().trim_end_matches(['`', '~']).len();
            ranges.push((start..end.max(start), is_other));
            (start, open) = (at + line.len(), None);
        }
    }
    if !ranges.is_empty() {
        ranges.push((start..text.len(), open.is_none()));
    }
    ranges
}

fn cut_at_commands(text: &Text, mut is_hcl: bool, is_prose: bool, blocks: &mut Vec<Block>) {
    let mut push = |range: Range<usize>, command: &Text| {
        let whole = range.len() == text.len();
        let text = if whole { text.clone() } else { without_margin(&text.slice(range)) };
        if blocks.len() <= MAX_PARTS && (!text.trim_ascii().is_empty() || changes_set_up(command)) {
            blocks.push(Block { text, command: command.clone(), is_prose });
        }
    };
    let mut start = 0;
    let mut command = Text::default();
    let mut lines = lines(text, 0).peekable();
    let mut is_first = true;
    while let Some((at, mut line)) = lines.next() {
        is_hcl |= opens_hcl_block(line);
        // A heredoc may be pasted with only the attribute that it is given to, as in `policy = <<EOF`.
        let is_attribute = is_first && !is_hcl && line.contains("= <<");
        is_first &= line.trim_ascii().is_empty();
        if !is_attribute && !is_command(line) {
            if is_hcl
                && let Some(end) = heredoc_end(line).filter(|end| line.trim_end().ends_with(end) && !is_comment(line))
            {
                lines.find(|(_, line)| line.trim() == end);
            }
            continue;
        }
        push(start..at, &command);
        start = at + line.len();
        while line.trim_end().ends_with(['\\', '`', '|'])
            && let Some((at, next)) = lines.next()
        {
            (start, line) = (at + next.len(), next);
        }
        command = text.slice(at..start);
        if let Some(end) = heredoc_end(&command) {
            let last = lines
                .find(|(_, line)| line.trim_matches(|next: char| next.is_whitespace() || ")\">".contains(next)) == end);
            let (end, line) = last.unwrap_or((text.len(), ""));
            push(start..end, &std::mem::take(&mut command));
            start = end + line.len();
        } else if let Some(quote) = command.find("'{").filter(|quote| opens_json(&command[quote + 1..])) {
            start = at + quote + 1;
        }
    }
    push(start..text.len(), &command);
}

fn is_command(line: &str) -> bool {
    let runs_program = |rest: &str| {
        let (program, arguments) = rest.split_at(rest.find([' ', '<']).unwrap_or(0));
        PROGRAMS.contains(&program) && !arguments.trim_start().starts_with(['=', '{', ':'])
    };
    if line.starts_with([' ', '\t', '"', '{', '-']) || is_comment(line) {
        return false;
    }
    let after_prompt = |(at, end): (usize, char)| {
        let (prompt, rest) = line.split_at(at + end.len_utf8());
        PROMPT_ENDS.contains(&end) && !prompt.contains(": ") && !prompt.contains('=') && runs_program(rest.trim_start())
    };
    let is_substitution =
        || line.split_once("=$(").is_some_and(|(name, rest)| !name.contains(' ') && runs_program(rest));
    let is_empty_prompt = |prompt: &str| {
        (prompt.is_empty() || prompt.contains('@') || prompt.starts_with("PS "))
            && !prompt.contains(": ")
            && !prompt.contains('=')
    };
    ["$ ", "❯ ", "➜ "].iter().any(|prompt| line.starts_with(prompt))
        || line.trim_end().strip_suffix(PROMPT_ENDS).is_some_and(is_empty_prompt)
        || runs_program(line)
        || is_substitution()
        || line.char_indices().take(MAX_PROMPT).any(after_prompt)
}
