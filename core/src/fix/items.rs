//! Adds to lists.

use super::editor::{Editor, Site};
use super::statements::{as_block, block};
use rolefit_syntax::made::list;
use rolefit_syntax::print::{Notation, hang};
use rolefit_syntax::{Entry, Syntax, Value};

impl Editor<'_> {
    pub fn append(&mut self, to: &Value, items: &[Value]) -> Option<()> {
        self.nearby.push(to.clone());
        if self.is_module_default(to) {
            return None;
        }
        if to.items().is_empty() {
            return self.replace(to, &list(items.to_vec()));
        }
        if !to.is_list() {
            return self.widen(to, items);
        }
        items.iter().try_for_each(|item| self.add_item(to, item))
    }

    /// Takes out neighbouring items of a list that keeps at least one.
    pub fn remove_items(&mut self, from: &Value, items: &std::ops::Range<usize>) -> Option<()> {
        let all = from.items();
        let (first, last) = (all.get(items.start)?.span, all.get(items.end.checked_sub(1)?)?.span);
        let site = self.site(from.defined, from.syntax).filter(|site| site.span.contains(first.through(last)))?;
        let before = items.start.checked_sub(1).and_then(|before| all.get(before)).map(|item| item.span.end);
        let range = match (before, all.get(items.end)) {
            (Some(before), _) if site.is_yaml_block() => (site.page.line_end(before), site.page.line_end(last.end)),
            (_, Some(next)) => (first.start, next.span.start),
            (before, None) => (before?, last.end),
        };
        self.splice(&site, range, "", "", false)
    }

    fn add_item(&mut self, list: &Value, item: &Value) -> Option<()> {
        let is_computed = list.syntax == Syntax::Computed;
        let is_own =
            |other: &&Value| if is_computed { self.is_in_brackets(other) } else { list.defined.contains(other.span) };
        let own: Vec<_> = list.items().iter().filter(is_own).collect();
        let (neighbour, is_before) = neighbour(&own, item)?;
        let mut site = self.site(neighbour.span, if is_computed { neighbour.syntax } else { list.syntax })?;
        if list.syntax == Syntax::HclBlock {
            let kind = site
                .written()
                .trim_start_matches("dynamic")
                .trim_start_matches([' ', '"'])
                .split([' ', '"', '{'])
                .next()?;
            let entry =
                if kind == "statement" { as_block(item) } else { Entry::new(kind, block(item.entries().to_vec())) };
            return self.add_block(&site, &entry);
        }
        let is_dashed = !is_computed && site.page.after(list.defined.start).starts_with('-');
        let is_one_line = !site.written().contains('\n');
        site.style.is_inline = match site.style.notation {
            Notation::Yaml => !is_dashed || (is_one_line && site.written().starts_with('{')),
            _ => is_one_line,
        };
        let printed = self.print(&site, item)?;
        if !is_dashed {
            return self.add_with_comma(&site, &printed, is_before);
        }
        let (indent, printed) = (site.page.column(list.defined.start), hang(&printed, "  "));
        match is_before {
            true => self.splice(&site, (site.span.start, site.span.start), &format!("{printed}\n- "), &indent, true),
            false => self.add_line(&site, &format!("{}- {printed}", site.spacing()), &indent, true),
        }
    }

    /// Whether an item of a computed list is written in a list of its own, as in `concat([a], [b])`.
    fn is_in_brackets(&self, item: &Value) -> bool {
        self.page(item.span).is_some_and(|page| {
            matches!(page.mark_before(item.span.start), Some((_, '[' | ',')))
                && page.after(item.span.end).trim_start().trim_start_matches(',').trim_start().starts_with(']')
        })
    }

    pub(super) fn add_with_comma(&mut self, site: &Site<'_>, printed: &str, is_before: bool) -> Option<()> {
        let (page, start, end) = (site.page, site.span.start, site.span.end);
        let has_line = page.starts_line(start) && page.ends_line(end);
        let (indent, trail) = (page.indent(if has_line { start } else { end }), page.trail(end).trim());
        let gap = if has_line { "\n" } else { " " };
        if is_before {
            let margin = if has_line { indent } else { "" };
            self.splice(site, (start, start), &format!("{printed},{gap}{margin}"), "", true)
        } else if !has_line || trail.is_empty() {
            self.splice(site, (end, end), &format!(",{gap}{printed}"), indent, true)
        } else if trail.starts_with(',') {
            self.add_line(site, &format!("{}{printed},", site.spacing()), indent, true)
        } else {
            // The comma goes before the comment, and the item after it.
            self.splice(site, (end, end), ",", indent, false)?;
            self.add_line(site, printed, indent, false)
        }
    }

    pub(super) fn add_line(&mut self, site: &Site<'_>, printed: &str, indent: &str, merges: bool) -> Option<()> {
        let at = site.page.line_end(site.span.end);
        self.splice(site, (at, at), &format!("\n{printed}"), indent, merges)
    }

    pub(super) fn add_block(&mut self, site: &Site<'_>, entry: &Entry) -> Option<()> {
        let value = self.vocabulary(site).tree(&entry.value).filter(|_| site.page.ends_line(site.span.end))?;
        let printed = site.style.entry(&Entry::new(entry.key.clone(), value));
        self.add_line(site, &format!("\n{printed}"), site.page.indent(site.span.start), true)
    }

    /// Makes a list of a lone value, which stays as it was written.
    fn widen(&mut self, lone: &Value, items: &[Value]) -> Option<()> {
        let mut site =
            self.use_of(lone).filter(|_| !self.proposer.reshaped.contains(&lone.span) && !lone.is_unknown())?;
        let (page, start, end) = (site.page, site.span.start, site.span.end);
        let (mark, has_line) = (page.mark_before(start), page.ends_line(end) && !page.lead(start).contains(['[', '{']));
        let has_line = has_line || page.starts_line(start);
        let is_dashed = site.style.notation == Notation::Yaml && has_line && !page.trail(end).contains(',');
        let is_short = site.style.notation != Notation::Json && !site.written().contains('\n');
        site.style.is_inline = !is_dashed && (is_short || !has_line || site.style.notation == Notation::Yaml);

        // The lone value is printed as a mark, and its own text then put in the mark's place.
        const MARK: &str = "\0";
        let mark_value = Value { kind: rolefit_syntax::Kind::Number(MARK.into()), ..Value::default() };
        let all = self.vocabulary(&site).tree(&list([&[mark_value], items].concat()))?;
        let (from, printed, indent) = match mark {
            Some((colon, ':')) if is_dashed && page.before(start).get(colon as usize + 1..)?.trim().is_empty() => {
                let key = page.lead(colon);
                let dashes = key.len() - key.trim_start_matches([' ', '\t', '-']).len();
                (colon + 1, site.style.after_colon(&all), " ".repeat(dashes))
            }
            _ if is_dashed => return None,
            _ => (start, site.style.value(&all), page.indent(start).to_owned()),
        };
        let (before, after) = printed.split_once(MARK)?;
        let margin = if is_dashed && page.starts_line(start) { page.column(start) } else { indent.clone() };
        let inner = before.rsplit_once('\n').map_or(String::new(), |(_, lead)| lead.replace('-', " "));
        let own = hang(&site.written().replace("\r\n", "\n").replace(&format!("\n{margin}"), "\n"), &inner);
        self.proposer.reshaped.push(lone.span);
        if !own.contains('\n') {
            self.splice(&site, (from, start), before, &indent, false)?;
            let at = if is_dashed { page.line_end(end) } else { end };
            return self.splice(&site, (at, at), after, &indent, false);
        }
        self.splice(&site, (from, end), &[before, &own, after].concat(), &indent, false)
    }
}

impl Site<'_> {
    /// An empty line, where one stands before this item too.
    fn spacing(&self) -> &'static str {
        let before = self.page.before(self.span.start).trim_end_matches([' ', '\t', '-']);
        let is_spaced = before.ends_with("\n\n") || before.ends_with("\n\r\n");
        if is_spaced && self.written().contains('\n') { "\n" } else { "" }
    }
}

/// The item that a new one goes after, or before. A sorted list stays sorted, and actions stay with their service.
fn neighbour<'v>(items: &[&'v Value], new: &Value) -> Option<(&'v Value, bool)> {
    let last = *items.last()?;
    let Some(text) = new.as_str() else { return Some((last, false)) };
    if items.len() > 2 && items.is_sorted_by_key(|item| item.as_str()) {
        let place = items.partition_point(|item| item.as_str() < Some(text));
        return Some((items.get(place.saturating_sub(1))?, place == 0));
    }
    let is_akin = |item: &&&Value| item.as_str().and_then(|other| other.split(':').next()) == text.split(':').next();
    Some((items.iter().rfind(is_akin).map_or(last, |item| item), false))
}
