//! Collects one fix's splices, and refuses text that is not one user's to change.

use super::Proposer;
use super::anchor::Splice;
use super::layout::Page;
use rolefit_model::Inventory;
use rolefit_syntax::print::{Notation, Style, hang};
use rolefit_syntax::text::{Sources, Span, Text};
use rolefit_syntax::{Syntax, Value};

/// A method that returns nothing could not make its change.
pub struct Editor<'a> {
    pub inventory: &'a Inventory,
    pub sources: &'a Sources<'a>,
    pub proposer: &'a mut Proposer,
    pub splices: Vec<Splice>,
    /// What the role may newly do.
    pub allows: Vec<String>,
    /// The values at hand, whose expressions new text may use as it does those of the policies.
    pub nearby: Vec<Value>,
    /// What the symbols among those stand for.
    pub bindings: Vec<(Text, Text)>,
    /// Whether the new text is a grant, whose names are the workload's settings.
    pub is_granting: bool,
}

/// A written value that new text is put beside or in the place of.
#[derive(Clone)]
pub struct Site<'a> {
    pub page: Page<'a>,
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

    pub fn page(&self, span: Span) -> Option<Page<'a>> {
        let input = self.sources.input(span.input).filter(|_| !self.inventory.generated.contains(&span.input))?;
        let is_downloaded = [".terraform/", ".terragrunt-cache/"].iter().any(|folder| input.name.contains(folder));
        (!is_downloaded).then_some(Page { input: span.input, name: &input.name, text: &input.text })
    }

    pub fn site(&self, span: Span, syntax: Syntax) -> Option<Site<'a>> {
        let page = self.page(span)?;
        let notation = match syntax {
            Syntax::Json => Notation::Json,
            Syntax::Yaml => Notation::Yaml,
            Syntax::Hcl | Syntax::HclBlock => Notation::Hcl,
            Syntax::Computed => page.notation(),
        };
        Some(Site { page, span, style: page.style(notation, span) })
    }

    /// Where a value is used, which for a reference is not where it is spelled out.
    pub fn use_of(&self, value: &Value) -> Option<Site<'a>> {
        self.site(value.span, if value.span == value.defined { value.syntax } else { Syntax::Computed })
    }

    pub fn print(&self, site: &Site<'_>, value: &Value) -> Option<String> {
        Some(site.style.value(&self.vocabulary(site).tree(value)?))
    }

    /// Puts `text`, whose further lines are indented by `indent`, in the place of `start..end`.
    pub fn splice(
        &mut self,
        site: &Site<'_>,
        (start, end): (u32, u32),
        text: &str,
        indent: &str,
        merges: bool,
    ) -> Option<()> {
        let span = Span { start, end, ..site.span };
        let is_inside =
            |shared: &Span| shared.contains(span) && (start < end || (shared.start < start && end < shared.end));
        if start > end || self.inventory.repeated.iter().any(is_inside) {
            return None;
        }
        let text = site.encode(&hang(text, indent).replace('\n', site.page.line_break(start)));
        self.splices.push(Splice { span, text, merges });
        Some(())
    }

    /// Takes back what a change had done when it failed.
    pub fn attempt(&mut self, change: &mut dyn FnMut(&mut Self) -> Option<()>) -> Option<()> {
        let (splices, allows) = (self.splices.len(), self.allows.len());
        change(self).or_else(|| {
            self.splices.truncate(splices);
            self.allows.truncate(allows);
            None
        })
    }
}

impl<'a> Site<'a> {
    pub fn written(&self) -> &'a str {
        self.page.at(self.span)
    }

    pub fn is_yaml_block(&self) -> bool {
        self.style.notation == Notation::Yaml && !self.written().starts_with(['[', '{'])
    }

    /// For JSON that is held in a string, or URL-encoded.
    fn encode(&self, text: &str) -> String {
        let written = self.written();
        let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"-_.".contains(&byte) {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        match written.split_once('"') {
            _ if self.style.notation != Notation::Json => text.into(),
            None if written.starts_with('%') => text.bytes().map(escape).collect(),
            Some((before, _)) if before.ends_with('\\') => text.replace('\\', "\\\\").replace('"', "\\\""),
            _ => text.into(),
        }
    }
}
