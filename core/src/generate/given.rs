//! The caller's values, which may be spelled as a report shows them: `${var.cluster_name}`, or `<bucket>`.

use std::collections::BTreeMap;

use rolefit_syntax::text::symbol;
use rolefit_types::{GenerateCall, PolicyFormat};

use crate::fix::is_traversal;

/// Each reference becomes a symbol, and a value that holds a sample counts as not given.
pub fn values(call: &GenerateCall) -> BTreeMap<String, String> {
    let read = |(id, text): (&String, &String)| {
        let text = with_symbols(id, text, call.format);
        let names: Vec<_> = text.split(',').filter(|name| !name.contains('<')).collect();
        (!names.is_empty()).then(|| (id.clone(), names.join(",")))
    };
    call.values.iter().filter_map(read).collect()
}

/// Terraform keeps its own references. With any other, the whole value is left for the user to fill in.
fn with_symbols(id: &str, text: &str, format: PolicyFormat) -> String {
    let (mut built, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("${") {
        match after.split_once('}').filter(|(inside, _)| format == PolicyFormat::Terraform && is_reference(inside)) {
            Some((reference, after)) => {
                built += before;
                built += &symbol::named(&format!("${{{reference}}}"));
                rest = after;
            }
            // Not the plain symbol of a value that nothing names, for which a grant may have `*`.
            None => return symbol::scoped(&format!("<{id}>"), "given"),
        }
    }
    built + rest
}

/// Such as `var.name` or `module.eks[0].cluster_name`.
fn is_reference(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_lowercase()) && is_traversal(text)
}
