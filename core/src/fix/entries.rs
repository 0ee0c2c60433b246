//! Adds, removes and moves the entries of maps.

use rolefit_syntax::print::{Notation, Style, hang};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Entry, Syntax, Value};

use super::editor::{Editor, Site};
use super::source_file::unindented;
use super::values::{HOLE, verbatim};

fn nested(path: &[Text], value: &Value) -> Value {
    path.iter()
        .rfold(value.clone(), |inner, key| Value::from_entries(vec![Entry::new(key.clone(), inner)], Span::NOWHERE))
}

/// The deepest map on `path` that has a text to add to, and the rest of the path.
fn deepest<'v, 'p>(map: &'v Value, path: &'p [Text]) -> (&'v Value, &'p [Text]) {
    let inner = path.split_first().and_then(|(key, rest)| Some((map.get(key)?, rest)));
    match inner {
        Some((inner, rest)) if inner.is_map() && !rest.is_empty() => deepest(inner, rest),
        Some((blocks, rest)) if blocks.syntax == Syntax::HclBlock && !rest.is_empty() => {
            blocks.items().first().map_or((map, path), |first| deepest(first, rest))
        }
        _ => (map, path),
    }
}

impl<'a> Editor<'a> {
    pub fn insert(&mut self, map: &Value, path: &[Text], value: &Value) -> Option<()> {
        self.nearby.push(map.clone());
        let (inner, rest) = deepest(map, path);
        let (key, rest) = rest.split_first()?;
        let edit = &mut |this: &mut Self| match inner.entry(key) {
            Some(old) => this.replace(&old.value, &nested(rest, value)),
            None => this.add_entry(inner, Entry::new(key.clone(), nested(rest, value))),
        };
        self.attempt(edit).or_else(|| self.add_helm_set(map, path, value))
    }

    fn add_entry(&mut self, map: &Value, entry: Entry) -> Option<()> {
        let mut site = self.site(map.defined, map.syntax).filter(|_| map.syntax != Syntax::Computed)?;
        // Two fixes that each make the same map would leave its key twice.
        let is_exclusive = entry.value.text().is_none() && entry.value.syntax != Syntax::HclBlock;
        if is_exclusive {
            if self.proposer.reshaped.contains(&map.defined) {
                return None;
            }
            self.proposer.reshaped.push(map.defined);
        }
        let new = Value::from_entries(vec![entry], Span::NOWHERE);
        let is_written = |other: &&Entry| map.defined.contains(other.value.span) && other.key.span().is_some();
        if site.is_yaml_block() {
            site.style.quote = None;
            self.add_line(&site, &self.print(&site, &new)?, &site.file.column(map.defined.start))?;
        } else if let Some(last) = map.entries().iter().filter(is_written).max_by_key(|other| other.value.span.end) {
            self.add_entry_after(site, map, last, &new)?;
        } else if map.entries().is_empty() && map.syntax != Syntax::HclBlock {
            return self.replace(map, &new);
        } else {
            return None;
        }
        if is_exclusive { self.reserve_last_insertion() } else { Some(()) }
    }

    /// Adds the one entry of `new` to a map in braces.
    fn add_entry_after(&mut self, mut site: Site<'a>, map: &Value, last: &Entry, new: &Value) -> Option<()> {
        let is_one_line = !site.written().contains('\n');
        site.span = self.entry_site(map, last)?.span;
        site.style.is_inline = is_one_line || site.style.notation == Notation::Yaml;
        let printed = site.style.entry(self.vocabulary(&site).tree(new)?.entries().first()?);
        if site.style.notation == Notation::Hcl && !is_one_line {
            // After an empty line, the `=` of the other attributes need not move.
            self.add_line(&site, &format!("\n{printed}"), site.file.indent(site.span.start))
        } else if map.syntax == Syntax::HclBlock {
            // A block on one line can have only one argument.
            None
        } else {
            self.add_after_comma(&site, &printed)
        }
    }

    /// From the key, with its quote, to the end of the value.
    fn entry_site(&self, map: &Value, entry: &Entry) -> Option<Site<'a>> {
        let mut site = self.site(entry.key.span()?.through(entry.value.span), map.syntax)?;
        let before = site.file.before(site.span.start);
        let quote = ["\\\"", "\"", "'", "%22"].iter().find(|quote| before.ends_with(**quote));
        site.span.start -= quote.map_or(0, |quote| quote.len() as u32);
        (map.syntax != Syntax::Computed && site.span.contains(entry.value.span)).then_some(site)
    }

    pub fn remove(&mut self, map: &Value, key: &Text) -> Option<()> {
        let site = self.entry_site(map, map.entry(key)?)?;
        let (file, start, end) = (site.file, site.span.start, site.span.end);
        let is_block = self.site(map.defined, map.syntax)?.is_yaml_block();
        if is_block && map.entries().len() == 1 {
            return self.splice(&site, start..end, "{}", "");
        }
        let next = file.skip_space(end);
        let has_comma = file.after(next).starts_with(',');
        // The last entry takes the comma before it along.
        if !has_comma
            && !is_block
            && let Some((comma, ',')) = file.char_before(start)
        {
            self.delete(&site, comma..comma + 1)?;
        }
        let to_previous_line = file.line_break(start).len() + file.line_before(start).len();
        let range = match start.checked_sub(to_previous_line as u32) {
            Some(previous) if file.starts_line(start) && file.ends_line(end) => previous..file.line_end(end),
            _ if has_comma => start..file.skip_space(next + 1),
            _ if is_block => start..file.skip_space(file.line_end(end)),
            _ => start..end,
        };
        self.delete(&site, range)
    }

    pub fn nest(&mut self, map: &Value, key: &Text, to: &[Text]) -> Option<()> {
        let entry = map.entry(key)?;
        let Some(site) = self.entry_site(map, entry).filter(|site| map.defined.contains(site.span)) else {
            return self.nest_helm_sets(map, key, to);
        };
        let path = [to, std::slice::from_ref(key)].concat();
        let (target, rest) = deepest(map, &path);
        if target.entry(rest.first()?).is_some() {
            return None;
        }
        let destination = self.site(target.defined, target.syntax)?;
        let is_in_place = std::ptr::eq(target, map);
        self.nearby.push(entry.value.clone());
        if !destination.is_yaml_block() && !is_in_place {
            self.remove(map, key)?;
            return self.insert(target, rest, &entry.value);
        }

        // The entry's own text is moved, so that it keeps its comments.
        let (file, start) = (site.file, site.span.start);
        let end = if destination.is_yaml_block() { file.line_end(site.span.end) } else { site.span.end };
        let written = unindented(file.at(Span { end, ..site.span }), &file.column(start));
        let (_, new_keys) = rest.split_last()?;
        let printed = new_keys.iter().rfold(written, |inner, key| under_key(&destination, key, &inner));
        if is_in_place {
            return self.splice(&site, start..end, &printed, &file.column(start));
        }
        self.remove(map, key)?;
        self.add_line(&destination, &printed, &file.column(target.defined.start))?;
        self.reserve_last_insertion()
    }
}

/// The text of an entry whose value is a map with the lines of `inner`.
fn under_key(site: &Site<'_>, key: &Text, inner: &str) -> String {
    let style = Style { is_inline: false, ..site.style.clone() };
    let body = hang(&format!("\n{inner}"), &style.step);
    let value = if site.is_yaml_block() { body } else { format!(" {{{body}\n}}") };
    style.entry(&Entry::new(key.clone(), verbatim(HOLE))).replace(&format!(" {HOLE}"), &value)
}
