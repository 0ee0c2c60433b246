//! Adds, removes and moves the entries of maps.

use super::editor::{Editor, Site};
use rolefit_syntax::print::{Notation, hang};
use rolefit_syntax::text::{Span, Text};
use rolefit_syntax::{Entry, Kind, Syntax, Value};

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
        let whole = Value::from_entries(vec![entry.clone()], Span::NOWHERE);
        let mut site = self.site(map.defined, map.syntax).filter(|_| map.syntax != Syntax::Computed)?;
        let is_own = |other: &&Entry| map.defined.contains(other.value.span) && other.key.span().is_some();
        let last = map.entries().iter().filter(is_own).max_by_key(|other| other.value.span.end);
        // Two fixes that each make the same map would leave its key twice.
        let merges = entry.value.text().is_some() || entry.value.syntax == Syntax::HclBlock;
        if !merges {
            (!self.proposer.reshaped.contains(&map.defined)).then(|| self.proposer.reshaped.push(map.defined))?;
        }
        let Some(last) = last.filter(|_| !site.is_yaml_block()) else {
            if !site.is_yaml_block() {
                return self
                    .replace(map, &whole)
                    .filter(|()| map.entries().is_empty() && map.syntax != Syntax::HclBlock);
            }
            site.style.quote = None;
            return self.add_line(&site, &self.print(&site, &whole)?, &site.page.column(map.defined.start), merges);
        };
        let is_one_line = !site.written().contains('\n');
        site.span = self.entry_site(map, last)?.span;
        site.style.is_inline = is_one_line || site.style.notation == Notation::Yaml;
        let spelled = self.vocabulary(&site).tree(&whole)?;
        let printed = site.style.entry(spelled.entries().first()?);
        if site.style.notation == Notation::Hcl && !is_one_line {
            // After an empty line, the `=` of the other attributes need not move.
            return self.add_line(&site, &format!("\n{printed}"), site.page.indent(site.span.start), merges);
        }
        self.add_with_comma(&site, &printed, false).filter(|()| map.syntax != Syntax::HclBlock)?;
        self.splices.last_mut()?.merges &= merges;
        Some(())
    }

    /// From the key, with its quote, to the end of the value.
    fn entry_site(&self, map: &Value, entry: &Entry) -> Option<Site<'a>> {
        let mut site = self.site(entry.key.span()?.through(entry.value.span), map.syntax)?;
        let before = site.page.before(site.span.start);
        let quote = ["\\\"", "\"", "'", "%22"].iter().find(|quote| before.ends_with(**quote));
        site.span.start -= quote.map_or(0, |quote| quote.len() as u32);
        (map.syntax != Syntax::Computed && site.span.contains(entry.value.span)).then_some(site)
    }

    pub fn remove(&mut self, map: &Value, key: &Text) -> Option<()> {
        let site = self.entry_site(map, map.entry(key)?)?;
        let (page, start, end) = (site.page, site.span.start, site.span.end);
        let is_block = self.site(map.defined, map.syntax)?.is_yaml_block();
        let next = |at: u32| (page.text.len() - page.after(at).trim_start().len()) as u32;
        let has_comma = page.after(next(end)).starts_with(',');
        if is_block && map.entries().len() == 1 {
            return self.splice(&site, (start, end), "{}", "", false);
        }
        if let (false, Some((comma, ','))) = (has_comma || is_block, page.mark_before(start)) {
            self.splice(&site, (comma, comma + 1), "", "", false)?;
        }
        let line_break = page.line_break(start).len() + page.lead(start).len();
        let range = match start.checked_sub(line_break as u32) {
            Some(previous) if page.starts_line(start) && page.ends_line(end) => (previous, page.line_end(end)),
            _ if has_comma => (start, next(next(end) + 1)),
            _ if is_block => (start, next(page.line_end(end))),
            _ => (start, end),
        };
        self.splice(&site, range, "", "", false)
    }

    pub fn nest(&mut self, map: &Value, key: &Text, to: &[Text]) -> Option<()> {
        let entry = map.entry(key)?;
        let Some(site) = self.entry_site(map, entry).filter(|site| map.defined.contains(site.span)) else {
            return self.nest_helm_sets(map, key, to);
        };
        let path = [to, std::slice::from_ref(key)].concat();
        let (target, rest) = deepest(map, &path);
        let (is_in_place, outer) = (std::ptr::eq(target, map), rest.split_last()?.1);
        let home = self
            .site(target.defined, target.syntax)
            .filter(|_| target.entry(rest.first().map_or("", |key| key)).is_none())?;
        let (page, start) = (site.page, site.span.start);
        self.nearby.push(entry.value.clone());
        if !home.is_yaml_block() && !is_in_place {
            self.remove(map, key)?;
            return self.insert(target, rest, &entry.value);
        }

        let end = if home.is_yaml_block() { page.line_end(site.span.end) } else { site.span.end };
        let own = page
            .at(Span { end, ..site.span })
            .replace("\r\n", "\n")
            .replace(&format!("\n{}", page.column(start)), "\n");
        let wrap = |inner: String, key: &Text| {
            let hole = Value { kind: Kind::Number("\0".into()), ..Value::default() };
            let style = rolefit_syntax::print::Style { is_inline: false, ..home.style.clone() };
            let body = hang(&format!("\n{inner}"), &style.step);
            let head = style.entry(&Entry::new(key.clone(), hole));
            head.replace(" \0", &if home.is_yaml_block() { body } else { format!(" {{{body}\n}}") })
        };
        let printed = outer.iter().rfold(own, wrap);
        if is_in_place {
            return self.splice(&site, (start, end), &printed, &page.column(start), false);
        }
        self.remove(map, key)?;
        self.add_line(&home, &printed, &page.column(target.defined.start), false)
    }
}
