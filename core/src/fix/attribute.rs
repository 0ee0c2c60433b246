//! Mends a Terraform reference by asking the same resource for another attribute.

use super::editor::Editor;
use rolefit_model::role_name;
use rolefit_syntax::Syntax;
use rolefit_syntax::print::Notation;
use rolefit_syntax::text::Span;

impl Editor<'_> {
    /// `span` holds a reference, bare or at the start of a string, that gives `old` where `new` is wanted.
    pub(super) fn swap_attribute(&mut self, span: Span, old: &str, new: &str) -> Option<()> {
        let site = self.site(span, Syntax::Computed).filter(|site| site.style.notation == Notation::Hcl)?;
        let written = site.written();
        let inside = written.trim_start_matches('"').strip_prefix("${").and_then(|rest| rest.split('}').next());
        let reference = inside.unwrap_or(written);
        let is_traversal = reference.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.[]-".contains(&byte));
        let is_resource = ["aws_", "data.aws_", "module."].iter().any(|root| reference.starts_with(root));
        let (resource, attribute) = reference.rsplit_once('.').filter(|_| is_traversal && is_resource)?;
        // A module's outputs have the attribute's name at their end.
        let (stem, last) =
            attribute.rsplit_once('_').map_or(("", attribute), |(stem, last)| (&attribute[..=stem.len()], last));
        let is_name_of = |name: &str, whole: &str| name != whole && role_name(whole).rsplit(':').next() == Some(name);
        let swapped = match last {
            "issuer" | "url" if old.strip_prefix("https://") == Some(new) => {
                format!("replace({reference}, \"https://\", \"\")")
            }
            "provider" if new.ends_with(&format!(":oidc-provider/{old}")) => format!("{reference}_arn"),
            "arn" | "url" | "id" if is_name_of(new, old) => format!("{resource}.{stem}name"),
            "name" | "id" | "arn" if new.starts_with("https://sqs.") => format!("{resource}.{stem}url"),
            "name" | "id" if is_name_of(old, new) => format!("{resource}.{stem}arn"),
            "arn" if old.split_once("oidc-provider/").is_some_and(|(_, issuer)| issuer == new) => match stem {
                "" => format!("{resource}.url"),
                _ => format!("{resource}.{}", stem.trim_end_matches('_')),
            },
            "arn"
                if stem.is_empty() && old.contains(":role/") && new.ends_with(&format!(":role/{}", role_name(old))) =>
            {
                format!("replace({reference}, \"role${{{resource}.path}}\", \"role/\")")
            }
            _ => return None,
        };
        let start = span.start + written.find(reference)? as u32;
        self.splice(&site, (start, start + reference.len() as u32), &swapped, "", false)
    }
}
