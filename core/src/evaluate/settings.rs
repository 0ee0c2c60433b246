//! From a setting as it is written to the names that requests use.

use rolefit_model::Inventory;
use rolefit_model::catalog::{Lookup, Source, ValueSpec, glob};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, symbol};

/// The delimiters of what programs and charts fill in later.
const PLACEHOLDERS: [(&str, &str); 3] = [("{{", "}}"), ("${", "}"), ("$(", ")")];

/// The names in a setting. An unknown one stays whole, since it may hold any.
pub fn names(spec: Option<&ValueSpec>, setting: &Text) -> Vec<Text> {
    let setting = with_symbols(setting);
    let Some(pattern) = spec.and_then(|spec| spec.extract.as_ref()) else { return vec![setting] };
    let parts: Vec<_> = pattern.parts(&setting).map(|part| setting.part(part)).collect();
    let may_hold_any = parts.is_empty() && setting.is_symbol() && spec.is_some_and(|spec| spec.fallback.is_none());
    if may_hold_any { vec![setting] } else { parts }
}

/// The text with a symbol for each placeholder.
fn with_symbols(text: &Text) -> Text {
    let mut text = text.clone();
    for (open, close) in PLACEHOLDERS {
        let mut built = String::new();
        let mut rest = text.as_str();
        while let Some((before, opened)) = rest.split_once(open)
            && let Some((inside, after)) = opened.split_once(close)
        {
            built += before;
            built += &symbol::named(&format!("{open}{}{close}", symbol::spell_out(inside)));
            rest = after;
        }
        if !built.is_empty() {
            text = (built + rest).into();
        }
    }
    text
}

pub fn as_folder(path: &Text) -> Text {
    match path.trim_matches('/') {
        "" => "".into(),
        inner => format!("{inner}/").into(),
    }
}

/// A property of each declared resource whose name is one of these, or a domain below one.
pub fn look_up(lookup: &Lookup, domains: &[Value], inventory: &Inventory) -> Vec<Value> {
    let Source::Resource(kind) = &lookup.at.source else { return Vec::new() };
    let is_wanted = |properties: &&Value| {
        let own = properties.str_at(&[&lookup.by]).trim_end_matches('.');
        let mut domains = domains.iter().map(|domain| domain.str().trim_matches('.')).filter(|it| !it.is_empty());
        domains.any(|domain| glob(domain, own) || own.strip_suffix(domain).is_some_and(|start| start.ends_with('.')))
    };
    let all = inventory.resources_of(kind).flat_map(|resource| lookup.at.test.select(&resource.properties));
    all.filter(is_wanted).filter_map(|properties| properties.get(&lookup.take).cloned()).collect()
}

/// The property that `lookup` takes, of every declared resource of its type.
pub fn declared<'a>(lookup: &Lookup, inventory: &'a Inventory) -> Vec<&'a str> {
    let Source::Resource(kind) = &lookup.at.source else { return Vec::new() };
    let all = inventory.resources.iter().filter(|resource| resource.kind == kind);
    all.map(|resource| resource.properties.str_at(&[&lookup.take])).collect()
}
