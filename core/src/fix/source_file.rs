//! The lines around a place in an input, and how the text there is formatted.

use rolefit_syntax::print::{Notation, Style, Sub};
use rolefit_syntax::text::{InputId, Span};

/// How many lines are read to learn a text's formatting, or to get past comments.
const MOST_LINES: usize = 200;

/// One input's text. Offsets are in bytes, and one that is out of bounds gives an empty text.
#[derive(Clone, Copy)]
pub struct SourceFile<'a> {
    pub input: InputId,
    pub name: &'a str,
    pub text: &'a str,
}

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\u{a0}')
}

fn margin(line: &str) -> &str {
    line.split_at(line.len() - line.trim_start_matches(is_space).len()).0
}

/// The text with `\n` for its line breaks, and without `indent` at the start of its further lines.
pub fn unindented(text: &str, indent: &str) -> String {
    text.replace("\r\n", "\n").replace(&format!("\n{indent}"), "\n")
}

impl<'a> SourceFile<'a> {
    pub fn at(self, span: Span) -> &'a str {
        self.text.get(span.range()).filter(|_| span.input == self.input).unwrap_or_default()
    }

    /// Whether the Terraform block there has a line for this argument.
    pub fn sets(self, block: Span, argument: &str) -> bool {
        self.at(block).lines().any(|line| line.split('=').next().map(str::trim) == Some(argument))
    }

    /// Whether the Terraform block there needs an index to be referred to.
    pub fn has_instances(self, block: Span) -> bool {
        self.sets(block, "count") || self.sets(block, "for_each")
    }

    pub fn before(self, at: u32) -> &'a str {
        self.text.get(..at as usize).unwrap_or_default()
    }

    pub fn after(self, at: u32) -> &'a str {
        self.text.get(at as usize..).unwrap_or_default()
    }

    /// From the start of the line up to `at`.
    pub fn line_before(self, at: u32) -> &'a str {
        self.before(at).rsplit(['\n', '\r']).next().unwrap_or_default()
    }

    /// From `at` to the end of its line.
    pub fn line_after(self, at: u32) -> &'a str {
        self.after(at).split(['\n', '\r']).next().unwrap_or_default()
    }

    pub fn line_end(self, at: u32) -> u32 {
        at + self.line_after(at).len() as u32
    }

    /// The indentation of the line that `at` is on.
    pub fn indent(self, at: u32) -> &'a str {
        margin(self.line_before(at))
    }

    /// White space as wide as what comes before `at` on its line.
    pub fn column(self, at: u32) -> String {
        self.line_before(at).chars().map(|character| if is_space(character) { character } else { ' ' }).collect()
    }

    /// White space up to the YAML key whose colon is at `colon`, which may follow the dash of a list.
    pub fn key_indent(self, colon: u32) -> String {
        let line = self.line_before(colon);
        " ".repeat(line.len() - line.trim_start_matches([' ', '\t', '-']).len())
    }

    /// Where the white space at `at` ends.
    pub fn skip_space(self, at: u32) -> u32 {
        (self.text.len() - self.after(at).trim_start().len()) as u32
    }

    pub fn starts_line(self, at: u32) -> bool {
        self.line_before(at).trim_matches(is_space).is_empty()
    }

    /// Whether at most a comma and a comment follow on the line.
    pub fn ends_line(self, at: u32) -> bool {
        let rest =
            self.line_after(at).trim_start_matches(is_space).trim_start_matches(',').trim_start_matches(is_space);
        rest.is_empty() || rest.starts_with('#') || rest.starts_with("//")
    }

    /// The last character before `at` that is neither white space nor in a comment of its own.
    pub fn char_before(self, at: u32) -> Option<(u32, char)> {
        let mut end = at;
        for _ in 0..MOST_LINES {
            let code = self.before(end).trim_end();
            let line = self.line_before(code.len() as u32);
            let comment = [" #", "\t#", " //"].iter().filter_map(|mark| line.find(mark)).min();
            let comment = comment
                .or(line.starts_with('#').then_some(0))
                .filter(|start| line.split_at(*start).0.matches('"').count() % 2 == 0);
            match comment {
                Some(start) => end = (code.len() - line.len() + start) as u32,
                None => return code.char_indices().next_back().map(|(at, mark)| (at as u32, mark)),
            }
        }
        None
    }

    pub fn line_break(self, at: u32) -> &'static str {
        let next = self.after(self.line_end(at));
        let previous = self.before(at - self.line_before(at).len() as u32);
        if next.starts_with("\r\n") || (next.is_empty() && previous.ends_with("\r\n")) {
            "\r\n"
        } else if next.starts_with('\r') {
            "\r"
        } else {
            "\n"
        }
    }

    /// The notation of the input itself, whatever documents it holds.
    pub fn notation(self) -> Notation {
        let has_block =
            || ["resource \"", "module \"", "data \"", "locals {"].iter().any(|block| self.text.contains(block));
        if self.text.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']).starts_with(['{', '[']) {
            Notation::Json
        } else if [".tf", ".tofu", ".tfvars", ".hcl"].iter().any(|ending| self.name.ends_with(ending)) || has_block() {
            Notation::Hcl
        } else {
            Notation::Yaml
        }
    }

    /// Whether the input is a CloudFormation template.
    pub fn is_template(self) -> bool {
        self.text.contains("AWS::") && self.text.contains("Properties") && self.notation() != Notation::Hcl
    }

    /// The style of the text at `span`, or of the whole input where that is too short to show one.
    pub fn style(self, notation: Notation, span: Span) -> Style {
        let near = self
            .text
            .get(span.start as usize - self.line_before(span.start).len()..span.end as usize)
            .unwrap_or_default();
        let pairs =
            || [near, self.text].into_iter().flat_map(|text| text.lines().zip(text.lines().skip(1)).take(MOST_LINES));
        let step = pairs().find_map(|(line, next)| {
            let opens = line.trim_end().ends_with(['{', '[', ':']) && !line.trim_start().starts_with('-');
            margin(next).strip_prefix(margin(line)).filter(|step| opens && !step.is_empty() && !next.trim().is_empty())
        });
        let first_list =
            pairs().find(|(line, next)| line.trim_end().ends_with(':') && next.trim_start().starts_with("- "));
        let indents_lists = first_list
            .is_none_or(|(key, item)| margin(item).len() > key.len() - key.trim_start_matches([' ', '-']).len());
        Style {
            step: step.unwrap_or("  ").into(),
            indents_lists,
            quote: self.at(span).chars().next().filter(|first| matches!(first, '"' | '\'')),
            sub: self.sub(notation),
            ..Style::new(notation)
        }
    }

    /// How the template spells `Fn::Sub`. Nothing for another input, or for a document inside a string.
    fn sub(self, notation: Notation) -> Option<Sub> {
        if !self.is_template() || self.notation() != notation {
            return None;
        }
        let prefers_tags = self.text.contains("!Ref") || self.text.contains("!Sub") || !self.text.contains("Fn::");
        Some(if notation == Notation::Yaml && prefers_tags { Sub::ShortTag } else { Sub::LongForm })
    }
}
