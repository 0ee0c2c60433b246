//! Changes what a well-known module makes, through the arguments of its call.

use rolefit_read::terraform::{argument_with_default, takes_argument};
use rolefit_syntax::made::list;
use rolefit_syntax::print::Style;
use rolefit_syntax::text::Span;
use rolefit_syntax::{Entry, Syntax, Value};

use super::editor::{Editor, Site};

impl<'a> Editor<'a> {
    /// The line that sets `argument` to the value at `span`.
    fn argument_at(&self, span: Span, argument: &str) -> Option<Site<'a>> {
        let site = self.site(span, Syntax::Hcl)?;
        let (name, rest) = site.file.line_before(span.start).split_once('=')?;
        (name.trim() == argument && rest.trim().is_empty()).then_some(site)
    }

    /// Whether a value is a module's own, and only borrows the place of its `source`.
    pub(super) fn is_module_default(&self, value: &Value) -> bool {
        value.syntax == Syntax::Computed && self.argument_at(value.span, "source").is_some()
    }

    pub(super) fn override_default(&mut self, value: &Value, with: &Value) -> Option<()> {
        let site = self.argument_at(value.span, "source")?;
        let default = argument_with_default(site.written().trim_matches('"'), value.str())?;
        let given = Value::from_text(with.str().strip_prefix(value.str().strip_suffix(default.text)?)?);
        self.add_last_argument(site, default.argument, &if default.is_list { list(vec![given]) } else { given })
    }

    /// Sets an argument that the module's outline names, where the call leaves it out.
    pub(super) fn add_to_call(&mut self, declaration: &Value, argument: &Value, value: &Value) -> Option<()> {
        let site =
            self.argument_at(argument.span, "source").filter(|it| !it.file.sets(declaration.span, argument.str()))?;
        self.add_last_argument(site, argument.str(), value)
    }

    /// Adds an argument at the end of the call whose `source` argument is at `source`.
    fn add_last_argument(&mut self, mut source: Site<'a>, key: &str, value: &Value) -> Option<()> {
        let (indent, rest) = (source.file.indent(source.span.start), source.file.after(source.span.end));
        source.span.end += rest.find("\n}").map(|at| rest[..at].trim_end().len())? as u32;
        self.add_argument(&source, indent, key, value)
    }

    /// Has the module that makes a role also make its Pod Identity association, if it can.
    pub(super) fn ask_for_association(&mut self, association: &Value) -> Option<()> {
        const SWITCH: &str = "create_pod_identity_association";
        let call = &self.inventory.role(association.str_at(&["RoleArn"]))?.declaration;
        let source = call.text_at(&["source"]).filter(|source| takes_argument(source, SWITCH))?;
        for (argument, property) in [("namespace", "Namespace"), ("service_account", "ServiceAccount")] {
            let value = association.get(property)?;
            if argument_with_default(source, value.str()).is_none_or(|preset| preset.argument != argument) {
                self.insert(call, &[argument.into()], value)?;
            }
        }
        self.insert(call, &[SWITCH.into()], &Value::from_bool(true))
    }

    /// An access entry that a module makes is a map among its arguments, which has the principal in it.
    pub(super) fn add_beside_principal(&mut self, entry: &Value, key: &str, value: &Value) -> Option<()> {
        let principal = entry.get("principal_arn")?.span;
        let site = self.argument_at(principal, "principal_arn").filter(|site| site.file.ends_line(principal.end))?;
        self.add_argument(&site, site.file.indent(principal.start), key, value)
    }

    fn add_argument(&mut self, after: &Site<'_>, indent: &str, key: &str, value: &Value) -> Option<()> {
        let style = Style { is_inline: false, ..after.style.clone() };
        let printed = style.entry(&Entry::new(key, self.vocabulary(after).tree(value)?));
        // After an empty line, the `=` of the other arguments need not move.
        self.add_line(after, &format!("\n{printed}"), indent)
    }
}
