//! Adds and removes the items of lists.

use rolefit_syntax::made::list;
use rolefit_syntax::print::{Notation, hang};
use rolefit_syntax::{Entry, Syntax, Value};

use super::editor::{Editor, Site};
use super::source_file::unindented;
use super::statements::as_block;
use super::values::{HOLE, block, verbatim};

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
            return self.make_list(to, items);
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
            (Some(before), _) if site.is_yaml_block() => site.file.line_end(before)..site.file.line_end(last.end),
            (_, Some(next)) => first.start..next.span.start,
            (before, None) => before?..last.end,
        };
        self.delete(&site, range)
    }

    fn add_item(&mut self, list: &Value, item: &Value) -> Option<()> {
        let is_computed = list.syntax == Syntax::Computed;
        let is_written =
            |other: &&Value| if is_computed { self.is_in_brackets(other) } else { list.defined.contains(other.span) };
        let written: Vec<_> = list.items().iter().filter(is_written).collect();
        let (neighbour, side) = neighbour(&written, item)?;
        let mut site = self.site(neighbour.span, if is_computed { neighbour.syntax } else { list.syntax })?;
        if list.syntax == Syntax::HclBlock {
            let entry = match block_type(site.written())? {
                "statement" => as_block(item),
                other => Entry::new(other, block(item.entries().to_vec())),
            };
            return self.add_block(&site, &entry);
        }
        let is_dashed = !is_computed && site.file.after(list.defined.start).starts_with('-');
        let is_one_line = !site.written().contains('\n');
        site.style.is_inline = match site.style.notation {
            Notation::Yaml => !is_dashed || (is_one_line && site.written().starts_with('{')),
            _ => is_one_line,
        };
        let printed = self.print(&site, item)?;
        if !is_dashed {
            return match side {
                Side::Before => self.add_before_comma(&site, &printed),
                Side::After => self.add_after_comma(&site, &printed),
            };
        }
        let indent = site.file.column(list.defined.start);
        let printed = hang(&printed, "  ");
        match side {
            Side::Before => self.insert_at(&site, site.span.start, &format!("{printed}\n- "), &indent),
            Side::After => self.add_line(&site, &format!("{}- {printed}", site.spacing()), &indent),
        }
    }

    /// Whether an item of a computed list is written in a list of its own, as in `concat([a], [b])`.
    fn is_in_brackets(&self, item: &Value) -> bool {
        self.file(item.span).is_some_and(|file| {
            matches!(file.char_before(item.span.start), Some((_, '[' | ',')))
                && file.after(item.span.end).trim_start().trim_start_matches(',').trim_start().starts_with(']')
        })
    }

    /// Puts an item and a comma before the site.
    fn add_before_comma(&mut self, site: &Site<'_>, printed: &str) -> Option<()> {
        let gap = if site.has_own_lines() { format!("\n{}", site.file.indent(site.span.start)) } else { " ".into() };
        self.insert_at(site, site.span.start, &format!("{printed},{gap}"), "")
    }

    /// Puts a comma and an item after the site.
    pub(super) fn add_after_comma(&mut self, site: &Site<'_>, printed: &str) -> Option<()> {
        let (file, end) = (site.file, site.span.end);
        if !site.has_own_lines() {
            return self.insert_at(site, end, &format!(", {printed}"), file.indent(end));
        }
        let indent = file.indent(site.span.start);
        let rest_of_line = file.line_after(end).trim();
        if rest_of_line.is_empty() {
            self.insert_at(site, end, &format!(",\n{printed}"), indent)
        } else if rest_of_line.starts_with(',') {
            self.add_line(site, &format!("{}{printed},", site.spacing()), indent)
        } else {
            // The comma goes before the comment, and the item after it.
            self.splice(site, end..end, ",", indent)?;
            self.add_line(site, printed, indent)?;
            self.reserve_last_insertion()
        }
    }

    pub(super) fn add_block(&mut self, site: &Site<'_>, entry: &Entry) -> Option<()> {
        let value = self.vocabulary(site).tree(&entry.value).filter(|_| site.file.ends_line(site.span.end))?;
        let printed = site.style.entry(&Entry::new(entry.key.clone(), value));
        self.add_line(site, &format!("\n{printed}"), site.file.indent(site.span.start))
    }

    /// Makes a list of a lone value, which stays as it was written.
    fn make_list(&mut self, lone: &Value, items: &[Value]) -> Option<()> {
        if lone.is_unknown() || self.proposer.reshaped.contains(&lone.span) {
            return None;
        }
        let mut site = self.site_of_use(lone)?;
        let (file, start, end) = (site.file, site.span.start, site.span.end);
        let is_yaml = site.style.notation == Notation::Yaml;
        let has_line = site.ends_line_outside_brackets() || file.starts_line(start);
        let is_dashed = is_yaml && has_line && !file.line_after(end).contains(',');
        let is_short = site.style.notation != Notation::Json && !site.written().contains('\n');
        site.style.is_inline = !is_dashed && (is_short || !has_line || is_yaml);

        // The list is printed around a hole, which the lone value's own text then fills.
        let all = self.vocabulary(&site).tree(&list([&[verbatim(HOLE)], items].concat()))?;
        let (from, printed, indent) = match file.char_before(start) {
            _ if !is_dashed => (start, site.style.value(&all), file.indent(start).to_owned()),
            Some((colon, ':')) if file.skip_space(colon + 1) >= start => {
                (colon + 1, site.style.after_colon(&all), file.key_indent(colon))
            }
            _ => return None,
        };
        let (before, after) = printed.split_once(HOLE)?;
        let old_indent = if is_dashed && file.starts_line(start) { file.column(start) } else { indent.clone() };
        let new_indent = before.rsplit_once('\n').map_or(String::new(), |(_, line)| line.replace('-', " "));
        let written = hang(&unindented(site.written(), &old_indent), &new_indent);
        self.proposer.reshaped.push(lone.span);
        if written.contains('\n') {
            return self.splice(&site, from..end, &[before, &written, after].concat(), &indent);
        }
        self.splice(&site, from..start, before, &indent)?;
        let at = if is_dashed { file.line_end(end) } else { end };
        self.splice(&site, at..at, after, &indent)
    }
}

/// `statement`, for both `statement {` and `dynamic "statement" {`.
fn block_type(written: &str) -> Option<&str> {
    written.trim_start_matches("dynamic").trim_start_matches([' ', '"']).split([' ', '"', '{']).next()
}

enum Side {
    Before,
    After,
}

/// The item that a new one goes beside. A sorted list stays sorted, and actions stay with their service.
fn neighbour<'v>(items: &[&'v Value], new: &Value) -> Option<(&'v Value, Side)> {
    let last = *items.last()?;
    let Some(text) = new.as_str() else { return Some((last, Side::After)) };
    // Two items are in order half of the time by chance.
    if items.len() > 2 && items.is_sorted_by_key(|item| item.as_str()) {
        return match items.iter().rfind(|item| item.as_str() < Some(text)) {
            Some(previous) => Some((previous, Side::After)),
            None => Some((items.first()?, Side::Before)),
        };
    }
    let service = text.split(':').next();
    let same_service = items.iter().copied().rfind(|item| item.as_str().and_then(|it| it.split(':').next()) == service);
    Some((same_service.unwrap_or(last), Side::After))
}
