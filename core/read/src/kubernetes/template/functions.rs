//! The functions of Go, Sprig and Helm that names and manifests are made with. Any other gives an unknown.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use regex_lite::{Regex, RegexBuilder};
use rolefit_syntax::made::list;
use rolefit_syntax::text::{Span, Text, TextBuilder};
use rolefit_syntax::{Entry, Kind, Value, parse_yaml, to_json};

use super::MAX_TEXT;
use crate::eval::terraform::to_yaml;
use crate::tree::{merge_values, with_entries};

const MAX_INDENT: usize = 128;
/// Bytes of a compiled regular expression. Matching takes time in step with it.
const MAX_PATTERN: usize = 1 << 13;

pub fn number(number: i64) -> Value {
    Value { kind: Kind::Number(number.to_string().into()), ..Value::default() }
}

/// Whether `if` takes a value as true, if that is known.
pub fn is_set(value: &Value) -> Option<bool> {
    match &value.kind {
        _ if value.is_unknown() => None,
        Kind::Map(entries) => Some(entries.iter().any(|entry| !entry.value.is_null())),
        Kind::Text(text) => Some(!text.is_empty()),
        Kind::List(items) => Some(!items.is_empty()),
        _ => Some(!value.is_null() && !matches!(value.as_str(), Some("false" | "0"))),
    }
}

/// What a template writes for a value.
pub fn shown(value: &Value) -> Option<Text> {
    value.text().cloned().or_else(|| (value.is_null() || value.as_str().is_some()).then(|| value.str().into()))
}

/// Go's `Sprintf`, for the verbs that write a value as it is.
pub fn printf(format: &Text, values: &[Value]) -> Option<Text> {
    let mut built = TextBuilder::default();
    let mut rest = format.as_str();
    let mut next = 0;
    while let Some((before, after)) = rest.split_once('%') {
        built.push(&format.part(before));
        let numbered = after.strip_prefix('[').and_then(|inner| inner.split_once(']'));
        next = numbered.map_or(Some(next), |(place, _)| place.parse::<usize>().ok()?.checked_sub(1))?;
        let verb;
        (verb, rest) = numbered.map_or(after, |(_, after)| after).split_at_checked(1)?;
        match verb {
            "%" => built.push_str("%"),
            "s" | "v" | "d" | "t" => built.push(&shown(values.get(next).filter(|value| !value.is_null())?)?),
            "q" => built.push(&to_json(values.get(next)?)),
            _ => return None,
        };
        next += usize::from(verb != "%");
        if built.as_str().len() >= MAX_TEXT {
            return None;
        }
    }
    Some(built.push(&format.part(rest)).finish())
}

pub fn apply(name: &str, arguments: &[Value]) -> Option<Value> {
    let truth = |truth| Some(Value::from_bool(truth));
    let integer = |value: &Value| value.str().parse::<i64>().ok();
    // Each `must` function differs from the plain one only in how it fails.
    let plain = name.strip_prefix("must").and_then(|rest| rest.split_at_checked(1));
    if let Some((first, rest)) = plain {
        return apply(&(first.to_ascii_lowercase() + rest), arguments);
    }
    match (name, arguments) {
        ("not" | "empty", [value]) => truth(!is_set(value)?),
        ("eq" | "ne", [left, others @ ..]) => {
            let is_equal = others.iter().any(|other| left.as_str() == other.as_str());
            let is_open = arguments.iter().any(|value| value.text().is_some_and(Text::has_symbol));
            truth(is_equal == (name == "eq")).filter(|_| is_equal || !is_open)
        }
        ("lt" | "le" | "gt" | "ge", [left, right]) => {
            let order = integer(left)?.cmp(&integer(right)?);
            truth(if order.is_eq() { name.ends_with('e') } else { order.is_lt() == name.starts_with('l') })
        }
        ("default", [other, value]) => Some(if value.is_unknown() || is_set(value)? { value } else { other }.clone()),
        ("coalesce", _) => Some(arguments.iter().find(|it| is_set(it) != Some(false)).cloned().unwrap_or_default()),
        ("ternary", [then, otherwise, condition]) => Some(if is_set(condition)? { then } else { otherwise }.clone()),
        ("required", [_, value]) | ("deepCopy" | "int" | "int64", [value]) => Some(value.clone()),
        ("kindIs" | "typeIs", [kind, value]) if !value.is_unknown() => match kind.str() {
            "string" => truth(matches!(value.kind, Kind::Text(_))),
            "bool" => truth(matches!(value.kind, Kind::Bool(_))),
            "map" => truth(value.is_map()),
            "slice" => truth(value.is_list()),
            "invalid" => truth(value.is_null()),
            _ => None,
        },
        ("add", _) => arguments.iter().try_fold(0_i64, |sum, it| sum.checked_add(integer(it)?)).map(number),
        ("sub", [left, right]) => integer(left)?.checked_sub(integer(right)?).map(number),
        ("regexMatch", [pattern, whole]) => truth(regex(pattern)?.is_match(shown(whole)?.literal()?)),
        ("contains" | "hasPrefix" | "hasSuffix", [part, whole]) => {
            let (part, whole) = (shown(part)?, shown(whole)?);
            let holds = match name {
                "contains" => whole.contains(part.as_str()),
                "hasPrefix" => whole.starts_with(part.as_str()),
                _ => whole.ends_with(part.as_str()),
            };
            truth(holds).filter(|_| holds || !(part.has_symbol() || whole.has_symbol()))
        }
        _ => collection(name, arguments),
    }
}

/// The functions that take or make lists and maps.
fn collection(name: &str, arguments: &[Value]) -> Option<Value> {
    match (name, arguments) {
        ("list" | "tuple", _) => Some(list(arguments.to_vec())),
        ("concat", _) => Some(list(arguments.iter().flat_map(Value::items).cloned().collect())),
        ("append", [all, item]) => Some(list(all.items().iter().chain([item]).cloned().collect())),
        ("prepend", [all, item]) => Some(list([item].into_iter().chain(all.items()).cloned().collect())),
        ("without", [all, others @ ..]) if all.is_list() && !has_symbol(all) && !others.iter().any(has_symbol) => Some(
            list(all.items().iter().filter(|it| others.iter().all(|other| other.str() != it.str())).cloned().collect()),
        ),
        ("compact", [all]) if all.is_list() => {
            Some(list(all.items().iter().filter(|item| is_set(item) != Some(false)).cloned().collect()))
        }
        ("first", [all]) if all.is_list() => all.items().first().cloned(),
        ("last", [all]) if all.is_list() => all.items().last().cloned(),
        ("len", [all]) if all.is_list() => Some(number(all.items().len() as i64)),
        ("len", [all]) if all.is_map() => Some(number(all.entries().len() as i64)),
        ("has", [item, all]) if !all.is_unknown() => {
            Some(Value::from_bool(all.items().iter().any(|own| own.str() == item.str())))
        }
        ("dict", _) => {
            let entry = |pair: &[Value]| Some(Entry::new(shown(pair.first()?)?, pair.get(1)?.clone()));
            Some(Value::from_entries(arguments.chunks(2).map(entry).collect::<Option<_>>()?, Span::NOWHERE))
        }
        ("omit" | "pick", [map, keys @ ..]) if map.is_map() => {
            let is_kept = |entry: &&Entry| keys.iter().any(|key| entry.key == key.str()) == (name == "pick");
            Some(with_entries(map, map.entries().iter().filter(is_kept).cloned().collect()))
        }
        _ if matches!(name, "merge" | "mergeOverwrite") && arguments.iter().any(Value::is_unknown) => None,
        ("merge", _) => arguments.iter().rev().cloned().reduce(|base, over| merge_values(&base, &over)),
        ("mergeOverwrite", _) => arguments.iter().cloned().reduce(|base, over| merge_values(&base, &over)),
        ("fromYaml" | "fromJson", [text]) => parse_yaml(text.text()?).documents.pop(),
        ("splitList", [separator, whole]) => {
            let whole = whole.text().filter(|whole| !whole.has_symbol() && !separator.str().is_empty())?;
            Some(list(whole.split(separator.str()).map(|part| Value::from_text(whole.part(part))).collect()))
        }
        _ => text(name, arguments).map(Value::from_text),
    }
}

/// The functions that return a string. A pipeline passes its value as the last argument.
fn text(name: &str, arguments: &[Value]) -> Option<Text> {
    let (last, before) = arguments.split_last()?;
    let first = before.first().map_or("", Value::str);
    Some(match name {
        "toYaml" if !last.is_unknown() => to_yaml(&without_nulls(last)).narrow(str::trim_end),
        "toJson" if !last.is_unknown() => to_json(&without_nulls(last)),
        "printf" => printf(arguments.first()?.text()?, arguments.get(1..)?)?,
        "print" => joined(arguments.iter().map(shown), "")?,
        "join" if !last.is_unknown() => joined(last.items().iter().map(shown), first)?,
        "toString" => shown(last)?,
        "quote" | "squote" if last.is_null() => Text::default(),
        "quote" => to_json(&Value::from_text(shown(last)?)),
        "squote" => TextBuilder::default().push_str("'").push(&shown(last)?).push_str("'").finish(),
        "indent" | "nindent" if !last.is_unknown() => {
            let whole = shown(last)?;
            let margin = format!("\n{}", " ".repeat(first.parse::<usize>().ok()?.min(MAX_INDENT)));
            let lines = joined([""].into_iter().chain(whole.split('\n')).map(|line| Some(whole.part(line))), &margin)?;
            lines.slice(usize::from(name == "indent")..lines.len())
        }
        "trim" => shown(last)?.narrow(str::trim),
        "trimPrefix" => shown(last)?.narrow(|whole| whole.strip_prefix(first).unwrap_or(whole)),
        "trimSuffix" => shown(last)?.narrow(|whole| whole.strip_suffix(first).unwrap_or(whole)),
        // A name with an unknown part is taken to fit.
        "trunc" => {
            let (whole, length) = (shown(last)?, first.parse::<usize>().ok()?);
            if whole.has_symbol() { whole } else { whole.narrow(|whole| whole.get(..length).unwrap_or(whole)) }
        }
        "lower" => shown(last)?.to_lowercase().into(),
        "upper" => shown(last)?.literal()?.to_uppercase().into(),
        "replace" if !first.is_empty() => {
            let whole = shown(last)?;
            joined(whole.split(first).map(|part| Some(whole.part(part))), before.get(1)?.as_str()?)?
        }
        "cat" => joined(arguments.iter().filter(|it| !it.is_null()).map(shown), " ")?,
        "trimAll" => shown(last)?.narrow(|whole| whole.trim_matches(|character| first.contains(character))),
        "regexFind" => {
            let whole = shown(last)?;
            whole.part(regex(before.first()?)?.find(whole.literal()?).map_or("", |found| found.as_str()))
        }
        "regexReplaceAll" | "regexReplaceAllLiteral" => {
            let (whole, with) = (shown(before.get(1)?)?, shown(last)?);
            let with = if name == "regexReplaceAll" { with.literal()?.into() } else { with.replace('$', "$$") };
            // Each character may match, and each reference in the replacement may give the whole text.
            let most = (whole.len() + 1).saturating_mul(with.len() + with.matches('$').count() * whole.len());
            let replaced = regex(before.first()?).filter(|_| most < MAX_TEXT)?.replace_all(whole.literal()?, with);
            if replaced == whole.as_str() { whole.clone() } else { replaced.into_owned().into() }
        }
        "b64enc" => BASE64_STANDARD.encode(shown(last)?.literal()?).into(),
        _ => return None,
    })
}

fn has_symbol(value: &Value) -> bool {
    value.items().iter().any(|item| item.text().is_some_and(Text::has_symbol))
}

fn regex(pattern: &Value) -> Option<Regex> {
    RegexBuilder::new(pattern.text()?.literal()?).size_limit(MAX_PATTERN).build().ok()
}

fn joined(parts: impl Iterator<Item = Option<Text>>, separator: &str) -> Option<Text> {
    let mut built = TextBuilder::default();
    for (place, part) in parts.enumerate() {
        built.push_str(if place > 0 { separator } else { "" }).push(&part?);
        if built.as_str().len() >= MAX_TEXT {
            return None;
        }
    }
    Some(built.finish())
}

/// Helm removes a key that a later layer of values sets to null.
fn without_nulls(value: &Value) -> Value {
    let kept = value.entries().iter().filter(|entry| !entry.value.is_null());
    let entries = kept.map(|entry| Entry::new(entry.key.clone(), without_nulls(&entry.value)));
    if value.is_map() { with_entries(value, entries.collect()) } else { value.clone() }
}
