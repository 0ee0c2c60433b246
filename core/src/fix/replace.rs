//! Gives a value or a key another text, changing only the words that differ.

use std::ops::Range;

use rolefit_syntax::print::{Notation, is_plain};
use rolefit_syntax::text::{Span, Spelling, Text, symbol};
use rolefit_syntax::{Syntax, Value};

use super::editor::{Editor, Site};

const SEPARATORS: [char; 2] = [':', '/'];

impl Editor<'_> {
    pub fn replace(&mut self, value: &Value, with: &Value) -> Option<()> {
        self.nearby.push(value.clone());
        if self.is_module_default(value) {
            return self.override_default(value, with);
        }
        if self.swap_attribute(value.span, value.str(), with.str()).is_some() {
            return Some(());
        }
        let site = self.site_of_use(value)?;
        if let (Some(old), Some(new)) = (value.text(), with.text())
            && !is_derived(value, &site)
            && self.reword(old, new, value.defined, value.syntax).is_some()
        {
            return Some(());
        }
        if value.syntax == Syntax::Computed && site.style.notation != Notation::Hcl && !site.file.is_template() {
            return None;
        }
        self.overwrite(site, with)
    }

    /// Prints a value in the place of all that is at the site.
    fn overwrite(&mut self, mut site: Site<'_>, with: &Value) -> Option<()> {
        let (file, start, end) = (site.file, site.span.start, site.span.end);
        let is_yaml = site.style.notation == Notation::Yaml;
        let colon = file.char_before(start).filter(|(_, character)| *character == ':').map(|(at, _)| at);
        let has_line = site.ends_line_outside_brackets();
        site.style.is_inline = !has_line || (is_yaml && colon.is_none());
        match colon.filter(|_| is_yaml && has_line) {
            Some(colon) => {
                let printed = site.style.after_colon(&self.vocabulary(&site).tree(with)?);
                self.splice(&site, colon + 1..end, &printed, &file.key_indent(colon))
            }
            None if start == end => None,
            None => self.splice(&site, start..end, &self.print(&site, with)?, file.indent(start)),
        }
    }

    pub fn rename(&mut self, map: &Value, key: &Text, to: &Text) -> Option<()> {
        let key = &map.entry(key)?.key;
        self.nearby.push(Value::from_text(key.clone()));
        let span = key.span()?;
        self.swap_attribute(span, key, to).or_else(|| self.reword(key, to, span, map.syntax)).or_else(|| {
            let site = self.site(span, map.syntax).filter(|site| key == site.written())?;
            let is_quoted = site.file.before(span.start).ends_with(['"', '\'']);
            let spelled = self.vocabulary(&site).text(to).filter(|_| !is_quoted)?;
            self.splice(&site, span.start..span.end, &site.style.key(&spelled), "")
        })
    }

    /// Replaces the words that differ where they are written, which may be in a variable. `whole` is the value's place.
    fn reword(&mut self, old: &Text, new: &str, whole: Span, syntax: Syntax) -> Option<()> {
        let range = differing(old, new);
        let words = new.get(range.start..new.len().checked_sub(old.len() - range.end)?)?;
        let span = contiguous_source(old, range)?;
        let site = self.site(if whole.contains(span) { whole } else { span }, syntax)?;
        let spelled = self.vocabulary(&site).text(words)?;
        let keeps_expression =
            spelled.has_symbol() || site.written().matches("${").count() > site.file.at(span).matches("${").count();
        let changes_sub = site.style.sub.is_some() && keeps_expression != site.written().contains("${");
        let shown = symbol::spell_out(&spelled);
        let needs_escapes = shown.contains(['"', '\'', '\\', '\n', '#']) || shown.contains(": ");
        if changes_sub || needs_escapes || (is_bare(&site) && !is_bare_word(&site, new)) {
            return None;
        }
        self.splice(&site, span.start..span.end, &shown, "")
    }
}

/// Whether the value's text comes from another resource. That of `aws_iam_role.node.arn` has the places of the role's
/// name and path, which a fix to the reference must not change.
fn is_derived(value: &Value, site: &Site<'_>) -> bool {
    if site.file.notation() == Notation::Hcl {
        return value.span != value.defined && !["local.", "var."].iter().any(|root| site.written().starts_with(root));
    }
    site.file.is_template() && !value.text().and_then(Text::span).is_some_and(|text| value.span.contains(text))
}

/// Where a part of a text is written, if that is in one stretch of one input.
fn contiguous_source(text: &Text, range: Range<usize>) -> Option<Span> {
    let mut pieces = text.pieces_in(range.clone());
    let first = pieces.next().filter(|first| first.start as usize == range.start)?;
    let mut last = first;
    for next in pieces {
        if last.end != next.start || last.source.input != next.source.input || last.source.end != next.source.start {
            return None;
        }
        last = next;
    }
    (last.end as usize == range.end).then(|| first.source.through(last.source))
}

fn is_bare(site: &Site<'_>) -> bool {
    let is_quoted = site.file.before(site.span.start).ends_with(['"', '\''])
        || site.written().starts_with(['"', '\'', '!', '|', '>', '<']);
    !is_quoted && site.style.notation != Notation::Json
}

/// Whether a text can stand with no quotes. Placeholders were there already.
fn is_bare_word(site: &Site<'_>, text: &str) -> bool {
    match site.style.notation {
        Notation::Hcl => text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'),
        _ => is_plain(&text.replace(symbol::is_reserved, "x")),
    }
}

/// The part of `old` that differs: whole words between separators, whole expressions, and never nothing.
fn differing(old: &Text, new: &str) -> Range<usize> {
    let words = |text| str::split_inclusive(text, SEPARATORS);
    let same = |(ours, theirs): &(&str, &str)| ours == theirs;
    let mut start: usize = words(old.as_str()).zip(words(new)).take_while(same).map(|(word, _)| word.len()).sum();
    let (rest, new_rest) = (old.split_at(start).1, new.split_at(start).1);
    let kept: usize = words(rest).rev().zip(words(new_rest).rev()).take_while(same).map(|(word, _)| word.len()).sum();
    let mut end = old.len() - kept;
    if start == end {
        match words(rest).next() {
            Some(next) => end += next.len(),
            None => start -= words(old.as_str()).next_back().map_or(0, str::len),
        }
    }
    // A separator that both have may have been written nowhere, as in a subject that a reader puts together.
    let new_end = (new.len() + end).saturating_sub(old.len());
    if end > start + 1
        && new_end > start
        && old.get(end - 1..end) == new.get(new_end - 1..new_end)
        && old.split_at(end).0.ends_with(SEPARATORS)
    {
        end -= 1;
    }
    for piece in old.pieces().filter(|piece| piece.spelling != Spelling::Verbatim) {
        let (from, to) = (piece.start as usize, piece.end as usize);
        if from < end && start < to {
            (start, end) = (start.min(from), end.max(to));
        }
    }
    start..end
}
