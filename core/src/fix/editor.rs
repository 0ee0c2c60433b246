//! Collects one fix's splices, and refuses text that is generated, downloaded or used in several places.

use std::ops::Range;

use rolefit_model::Inventory;
use rolefit_syntax::print::{Notation, Style, hang};
use rolefit_syntax::text::{Sources, Span, Text};
use rolefit_syntax::{Syntax, Value};

use super::Proposer;
use super::anchor::Splice;
use super::source_file::SourceFile;

/// An operation returns `None` where it cannot make its change.
pub struct Editor<'a> {
    pub inventory: &'a Inventory,
    pub sources: &'a Sources<'a>,
    pub proposer: &'a mut Proposer,
    pub splices: Vec<Splice>,
    /// What the role may newly do.
    pub allows: Vec<String>,
    /// The values that the fix touches. New text may use their expressions, as it may those of the policies.
    pub nearby: Vec<Value>,
    /// What the symbols in the policies stand for: symbol, then value.
    pub bindings: Vec<(Text, Text)>,
    /// Whether the new text is a grant, whose names are the workload's settings.
    pub is_granting: bool,
}

/// A written value that new text is put beside or in the place of.
#[derive(Clone)]
pub struct Site<'a> {
    pub file: SourceFile<'a>,
    pub span: Span,
    pub style: Style,
}

impl<'a> Editor<'a> {
    pub fn new(inventory: &'a Inventory, sources: &'a Sources<'a>, proposer: &'a mut Proposer) -> Self {
        Self {
            inventory,
            sources,
            proposer,
            splices: Vec::new(),
            allows: Vec::new(),
            nearby: Vec::new(),
            bindings: Vec::new(),
            is_granting: false,
        }
    }

    pub fn file(&self, span: Span) -> Option<SourceFile<'a>> {
        let input = self.sources.input(span.input).filter(|_| !self.inventory.generated.contains(&span.input))?;
        let is_downloaded = [".terraform/", ".terragrunt-cache/"].iter().any(|folder| input.name.contains(folder));
        (!is_downloaded).then_some(SourceFile { input: span.input, name: &input.name, text: &input.text })
    }

    pub fn site(&self, span: Span, syntax: Syntax) -> Option<Site<'a>> {
        let file = self.file(span)?;
        let notation = match syntax {
            Syntax::Json => Notation::Json,
            Syntax::Yaml => Notation::Yaml,
            Syntax::Hcl | Syntax::HclBlock => Notation::Hcl,
            Syntax::Computed => file.notation(),
        };
        Some(Site { file, span, style: file.style(notation, span) })
    }

    /// Where a value is used, which for a reference is not where it is spelled out.
    pub fn site_of_use(&self, value: &Value) -> Option<Site<'a>> {
        self.site(value.span, if value.span == value.defined { value.syntax } else { Syntax::Computed })
    }

    pub fn print(&self, site: &Site<'_>, value: &Value) -> Option<String> {
        Some(site.style.value(&self.vocabulary(site).tree(value)?))
    }

    /// Puts `text`, whose further lines are indented by `indent`, in the place of `range`.
    pub fn splice(&mut self, site: &Site<'_>, range: Range<u32>, text: &str, indent: &str) -> Option<()> {
        let Range { start, end } = range;
        let span = Span { start, end, ..site.span };
        let is_inside =
            |shared: &Span| shared.contains(span) && (start < end || (shared.start < start && end < shared.end));
        if start > end || self.inventory.repeated.iter().any(is_inside) {
            return None;
        }
        let text = site.encode(&hang(text, indent).replace('\n', site.file.line_break(start)));
        self.splices.push(Splice { span, text, merges: false });
        Some(())
    }

    pub fn delete(&mut self, site: &Site<'_>, range: Range<u32>) -> Option<()> {
        self.splice(site, range, "", "")
    }

    /// Inserts text at a place where other fixes may insert theirs too.
    pub fn insert_at(&mut self, site: &Site<'_>, at: u32, text: &str, indent: &str) -> Option<()> {
        self.splice(site, at..at, text, indent)?;
        self.splices.last_mut()?.merges = true;
        Some(())
    }

    /// Inserts a line after the one in which the site ends.
    pub fn add_line(&mut self, site: &Site<'_>, line: &str, indent: &str) -> Option<()> {
        self.insert_at(site, site.file.line_end(site.span.end), &format!("\n{line}"), indent)
    }

    /// Keeps other fixes from inserting where the last insertion was made.
    pub fn reserve_last_insertion(&mut self) -> Option<()> {
        self.splices.last_mut()?.merges = false;
        Some(())
    }

    /// Makes a change, and takes back what it had done if it fails.
    pub fn attempt(&mut self, change: &mut dyn FnMut(&mut Self) -> Option<()>) -> Option<()> {
        let (splices, allows) = (self.splices.len(), self.allows.len());
        let result = change(self);
        if result.is_none() {
            self.splices.truncate(splices);
            self.allows.truncate(allows);
        }
        result
    }
}

impl<'a> Site<'a> {
    pub fn written(&self) -> &'a str {
        self.file.at(self.span)
    }

    pub fn is_yaml_block(&self) -> bool {
        self.style.notation == Notation::Yaml && !self.written().starts_with(['[', '{'])
    }

    /// Whether it shares its lines with at most a comma and a comment.
    pub fn has_own_lines(&self) -> bool {
        self.file.starts_line(self.span.start) && self.file.ends_line(self.span.end)
    }

    /// Whether it ends its line, and no bracket opens before it on that line.
    pub fn ends_line_outside_brackets(&self) -> bool {
        self.file.ends_line(self.span.end) && !self.file.line_before(self.span.start).contains(['[', '{'])
    }

    /// An empty line, where one stands before this item too.
    pub fn spacing(&self) -> &'static str {
        let before = self.file.before(self.span.start).trim_end_matches([' ', '\t', '-']);
        let is_spaced = before.ends_with("\n\n") || before.ends_with("\n\r\n");
        if is_spaced && self.written().contains('\n') { "\n" } else { "" }
    }

    /// Escapes new text as the site is, where that is JSON in a string or URL-encoded JSON.
    fn encode(&self, text: &str) -> String {
        if self.style.notation != Notation::Json {
            return text.into();
        }
        match self.written().split_once('"') {
            None if self.written().starts_with('%') => text.bytes().map(percent_encoded).collect(),
            Some((before, _)) if before.ends_with('\\') => text.replace('\\', "\\\\").replace('"', "\\\""),
            _ => text.into(),
        }
    }
}

fn percent_encoded(byte: u8) -> String {
    if byte.is_ascii_alphanumeric() || b"-_.".contains(&byte) {
        char::from(byte).into()
    } else {
        format!("%{byte:02X}")
    }
}
