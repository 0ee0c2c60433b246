//! Values that only `terraform apply` would know. Each is a symbol named after the expression that it stands for.

use rolefit_syntax::text::Text;
use rolefit_syntax::text::symbol::{self, Run};
use rolefit_syntax::{Digest, Entry, Kind, Value};

/// Characters of a name. Expressions nest, and names must not grow with them.
const NAME_LIMIT: usize = 96;

/// The unknown shown as `${name}`, which equals those of the same name and owner.
pub fn named(name: &str, owner: &str) -> Value {
    with_digest(name, Digest::of(name).and(owner))
}

fn with_digest(name: &str, digest: Digest) -> Value {
    let shown = match (name.len() > NAME_LIMIT).then(|| name.char_indices().nth(NAME_LIMIT)).flatten() {
        Some((end, _)) => format!("${{{}...}}", name.split_at(end).0),
        None => ["${", name, "}"].concat(),
    };
    Value::from_text(symbol::scoped(&shown, &digest.to_string()))
}

/// The expression that an unknown is named after.
pub fn expression(unknown: &str) -> String {
    let name = symbol::name_of(unknown).unwrap_or_default();
    name.strip_prefix("${").and_then(|name| name.strip_suffix('}')).unwrap_or(&name).to_owned()
}

/// An attribute of an unknown, with as much of its shape as its name gives away.
pub fn member(base: &str, key: &str) -> Value {
    let base_name = expression(base);
    let plain = |key: &str| {
        let is_word = key.starts_with(|c: char| c.is_alphabetic() || c == '_') && !key.contains(['.', '/', ':', ' ']);
        let name = if is_word {
            [&base_name, ".", key].concat()
        } else {
            format!("{base_name}[{}]", describe_text(key, false))
        };
        with_digest(&name, Digest::of(&name).and(base).and(key))
    };
    let issuer = |prefix: &str| plain(&format!("{prefix}oidc_provider")).as_str().unwrap_or_default().to_owned();
    let is_setting = matches!(base_name.as_str(), "var" | "local");
    let shaped = match key.strip_prefix("aws_").unwrap_or(key) {
        "region" | "region_name" if is_setting => symbol::region(),
        "account" | "account_id" | "account_number" if is_setting => symbol::account(),
        "partition" if is_setting => symbol::partition(),
        "cluster_oidc_issuer_url" => format!("https://{}", issuer("")),
        _ => match key.strip_suffix("oidc_provider_arn") {
            Some(prefix) => {
                format!("arn:{}:iam::{}:oidc-provider/{}", symbol::partition(), symbol::account(), issuer(prefix))
            }
            None => return plain(key),
        },
    };
    Value::from_text(shaped)
}

/// The unknown result of a function, which is the same wherever it is given the same arguments.
pub fn result(function: &str, arguments: &[Value]) -> Value {
    let shown: Vec<String> = arguments.iter().take(4).map(describe).collect();
    let name = match shown.as_slice() {
        [condition, then, otherwise] if function == "?" => format!("{condition} ? {then} : {otherwise}"),
        [left, right] if !function.starts_with(char::is_alphabetic) => format!("{left} {function} {right}"),
        _ => format!("{function}({})", shown.join(", ")),
    };
    with_digest(&name, arguments.iter().fold(Digest::of(&name), Digest::and_value))
}

/// A value, roughly as it would be written.
pub fn describe(value: &Value) -> String {
    match &value.kind {
        Kind::Text(text) => describe_text(text, true),
        Kind::Null => "null".to_owned(),
        Kind::List(_) => "[...]".to_owned(),
        Kind::Map(_) | Kind::Encoded(_) => "{...}".to_owned(),
        Kind::Bool(_) | Kind::Number(_) => value.as_str().unwrap_or_default().to_owned(),
    }
}

fn describe_text(text: &str, is_quoted: bool) -> String {
    if symbol::is_one(text) {
        expression(text)
    } else if !is_quoted && text.bytes().all(|byte| byte.is_ascii_digit()) {
        text.to_owned()
    } else {
        format!("\"{}\"", symbol::spell_out(text).chars().take(NAME_LIMIT).collect::<String>())
    }
}

/// The entry that leaves a map open: it may have further keys, whose values are members of `rest`.
pub fn opening(rest: &Value) -> Entry {
    Entry::new(rest.text().cloned().unwrap_or_default(), rest.clone())
}

/// The unknown behind the keys that a map does not list.
pub fn rest_of(map: &Value) -> Option<&Text> {
    map.entries().iter().map(|entry| &entry.key).find(|key| key.has_symbol())
}

/// Whether an entry was made by [`opening`].
pub fn is_opening(entry: &Entry) -> bool {
    entry.key.is_symbol() && entry.value.text() == Some(&entry.key)
}

/// Stands for a name whose default is empty or null. It is a symbol in text, and blank again where it is tested.
pub fn blank(name: &str, default: &Value) -> Value {
    named(name, if default.is_null() { "null" } else { "empty" })
}

/// The default behind a [`blank`], or else the value itself.
pub fn settled(value: &Value) -> Value {
    let name = value.text().filter(|text| text.is_symbol()).map(|text| expression(text));
    let default = name.filter(|name| name.starts_with("var.")).and_then(|name| {
        [Value::default(), Value::from_text("")].into_iter().find(|it| blank(&name, it).text() == value.text())
    });
    default.map_or_else(|| value.clone(), |default| value.with_kind(default.kind))
}

/// Whether a text holds a symbol other than the partition, the account and the region.
pub fn is_opaque(text: &str) -> bool {
    symbol::runs(text)
        .any(|run| matches!(run, Run::Symbol(one) if symbol::name_of(one).is_none_or(|name| !name.starts_with('<'))))
}

/// Whether a symbol stands for a cluster's OIDC issuer, which holds dots and slashes.
pub fn is_issuer(symbol: &str) -> bool {
    let name = expression(symbol);
    name.contains("oidc") || name.contains("issuer")
}

/// What an expression gets for an attribute of a resource, whether or not the map lists it.
pub fn attribute(resource: &Value, key: &str) -> Value {
    resource.get(key).cloned().or_else(|| Some(member(rest_of(resource)?, key))).unwrap_or_default()
}
