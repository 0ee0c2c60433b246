//! Fixes a Terraform reference by asking the same resource for another attribute.

use rolefit_model::role_name;
use rolefit_syntax::Syntax;
use rolefit_syntax::print::Notation;
use rolefit_syntax::text::Span;

use super::editor::Editor;
use super::vocabulary::is_traversal;

impl Editor<'_> {
    /// `span` holds a reference, bare or at the start of a string, that gives `old` where `new` is wanted.
    pub(super) fn swap_attribute(&mut self, span: Span, old: &str, new: &str) -> Option<()> {
        let site = self.site(span, Syntax::Computed).filter(|site| site.style.notation == Notation::Hcl)?;
        let written = site.written();
        let inside = written.trim_start_matches('"').strip_prefix("${").and_then(|rest| rest.split('}').next());
        let reference = inside.unwrap_or(written);
        let is_resource = ["aws_", "data.aws_", "module."].iter().any(|root| reference.starts_with(root));
        if !is_resource || !is_traversal(reference) {
            return None;
        }
        let start = span.start + written.find(reference)? as u32;
        self.splice(&site, start..start + reference.len() as u32, &swapped(reference, old, new)?, "")
    }
}

/// The expression that gives `new`, where `reference` gives `old`.
fn swapped(reference: &str, old: &str, new: &str) -> Option<String> {
    let (resource, attribute) = reference.rsplit_once('.')?;
    // A module's output, such as `iam_role_arn`, has the attribute's name at its end.
    let (prefix, name) = attribute.split_at(attribute.rfind('_').map_or(0, |at| at + 1));
    let is_name_of = |name: &str, whole: &str| name != whole && role_name(whole).rsplit(':').next() == Some(name);
    let drops_role_path = old.contains(":role/") && new.ends_with(&format!(":role/{}", role_name(old)));
    Some(match name {
        "issuer" | "url" if old.strip_prefix("https://") == Some(new) => {
            format!("replace({reference}, \"https://\", \"\")")
        }
        "provider" if new.ends_with(&format!(":oidc-provider/{old}")) => format!("{reference}_arn"),
        "arn" | "url" | "id" if is_name_of(new, old) => format!("{resource}.{prefix}name"),
        "name" | "id" | "arn" if new.starts_with("https://sqs.") => format!("{resource}.{prefix}url"),
        "name" | "id" if is_name_of(old, new) => format!("{resource}.{prefix}arn"),
        "arn" if old.split_once("oidc-provider/").is_some_and(|(_, issuer)| issuer == new) => match prefix {
            "" => format!("{resource}.url"),
            _ => format!("{resource}.{}", prefix.trim_end_matches('_')),
        },
        "arn" if prefix.is_empty() && drops_role_path => {
            format!("replace({reference}, \"role${{{resource}.path}}\", \"role/\")")
        }
        _ => return None,
    })
}
