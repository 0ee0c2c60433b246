//! Functions on strings. They cut and join the literal parts, and keep symbols and places as they are.

use std::ops::Range;

use rolefit_iam as iam;
use rolefit_syntax::text::{Text, TextBuilder, symbol};
use rolefit_syntax::{Entry, Kind, Value};

use super::super::budget::{Budget, MAX_TEXT};
use super::super::collection::{boolean, list, map, string};
use super::super::unknown;
use super::pattern::{Captures, Pattern};
use super::{Failure, Outcome, format, literal, position, whole_number};

pub fn text(value: &Value) -> Outcome<Text> {
    string(value).ok_or(Failure::Invalid)
}

pub fn apply(name: &str, arguments: &[Value], budget: &Budget) -> Outcome {
    let narrowed = |value: &Value, part: &dyn Fn(&str) -> &str| match value.kind {
        Kind::Encoded(_) => Ok(value.clone()),
        _ => text(value).map(|whole| Value::from_text(whole.narrow(part))),
    };
    match (name, arguments) {
        ("lower" | "upper" | "title", [value]) => recased(name, &text(value)?),
        ("trimspace", [value]) => narrowed(value, &str::trim),
        ("chomp", [value]) => narrowed(value, &|whole| whole.trim_end_matches(['\r', '\n'])),
        ("trim", [value, set]) => {
            let set: Vec<char> = literal(set)?.chars().take(256).collect();
            narrowed(value, &|whole| whole.trim_matches(set.as_slice()))
        }
        ("trimprefix" | "trimsuffix", [value, end]) => {
            let (whole, end) = (text(value)?, text(end)?);
            let rest = if name == "trimprefix" {
                whole.strip_prefix(as_spelled_in(&whole, &end))
            } else {
                whole.strip_suffix(end.as_str())
            };
            if rest.is_none() && may_hide(&whole, &end) {
                return Err(Failure::Unknown);
            }
            Ok(Value::from_text(whole.part(rest.unwrap_or(&whole))))
        }
        ("startswith" | "endswith" | "strcontains", [whole, part]) => {
            has_part(name, &text(&unknown::settled(whole))?, &text(part)?)
        }
        // The name of the folder that is checked is not among the inputs.
        ("basename", [path]) if text(path)?.trim_matches(['.', '/']).is_empty() => Err(Failure::Unknown),
        ("basename", [path]) if !path.is_unknown() => {
            narrowed(path, &|path| path.trim_end_matches('/').rsplit('/').next().unwrap_or(path))
        }
        ("dirname", [path]) if !path.is_unknown() => narrowed(path, &|path| {
            path.rsplit_once('/').map_or(".", |(folder, _)| if folder.is_empty() { "/" } else { folder })
        }),
        ("substr", [whole, start, length]) => substring(&text(whole)?, whole_number(start)?, whole_number(length)?),
        ("split", [separator, whole]) => split(&text(whole)?, literal(separator)?),
        ("join", [separator, lists @ ..]) if lists.iter().all(Value::is_list) => {
            join(&text(separator)?, &lists.iter().flat_map(Value::items).collect::<Vec<_>>())
        }
        ("indent", [width, value]) => {
            let (whole, margin) = (text(value)?, " ".repeat(position(width)?.min(1024)));
            let breaks = whole.match_indices('\n').map(|(at, _)| Ok((at + 1..at + 1, Text::from(margin.as_str()))));
            spliced(&whole, &mut breaks.into_iter())
        }
        ("replace", [whole, search, with]) => replace(&text(whole)?, &text(search)?, &text(with)?, budget),
        ("regex" | "regexall", [pattern, whole]) => {
            search(name == "regexall", literal(pattern)?, &text(whole)?, budget)
        }
        ("format", [template, values @ ..]) => format::format(&text(template)?, values),
        ("formatlist", [template, values @ ..]) => format::format_list(&text(template)?, values),
        _ => Err(Failure::OtherGroup),
    }
}

/// Whether `part` could lie within a text of which nothing is known. No symbol holds a colon, so `https://` cannot.
fn may_hide(whole: &Text, part: &str) -> bool {
    whole.is_symbol() && unknown::is_opaque(whole) && (!part.contains(':') || part.starts_with("arn:"))
}

/// The start of an ARN as `whole` has it, where one of the two has symbols for the partition or the account.
fn as_spelled_in<'t>(whole: &'t Text, start: &'t str) -> &'t str {
    let own = || {
        let resource = iam::Arn::parse(whole)?.resource;
        let rest = resource.strip_prefix(iam::Arn::parse(start)?.resource)?;
        whole.get(..whole.len() - rest.len()).filter(|own| iam::equals(own, start) != iam::Truth::False)
    };
    own().unwrap_or(start)
}

fn recased(name: &str, whole: &Text) -> Outcome {
    let mut recased = String::new();
    for run in symbol::runs(whole) {
        match run {
            symbol::Run::Symbol(one) if name == "lower" && !unknown::is_opaque(one) => recased += one,
            symbol::Run::Symbol(one) => recased += &text(&unknown::result(name, &[Value::from_text(one)]))?,
            symbol::Run::Literal(chars) => {
                for character in chars.chars() {
                    let starts_word = !recased.ends_with(|last: char| last.is_alphanumeric() || last == '_');
                    match name {
                        "lower" => recased.extend(character.to_lowercase().next()),
                        "title" if !starts_word => recased.push(character),
                        // Go changes a letter only into one other.
                        _ if character.to_uppercase().len() > 1 => recased.push(character),
                        _ => recased.extend(character.to_uppercase()),
                    }
                }
            }
        }
    }
    Ok(Value::from_text(recased))
}

fn has_part(name: &str, whole: &Text, part: &Text) -> Outcome {
    let (holds, pattern) = match name {
        "startswith" => (whole.starts_with(part.as_str()), format!("{part}*")),
        "endswith" => (whole.ends_with(part.as_str()), format!("*{part}")),
        _ => (whole.contains(part.as_str()), format!("*{part}*")),
    };
    let is_certain =
        holds || !(whole.has_symbol() || part.has_symbol()) || iam::like(&pattern, whole) == iam::Truth::False;
    if is_certain { Ok(boolean(holds)) } else { Err(Failure::Unknown) }
}

fn substring(whole: &Text, start: i64, length: i64) -> Outcome {
    let bounds: Vec<usize> = whole.char_indices().map(|(at, _)| at).chain([whole.len()]).collect();
    let count = bounds.len() as i64 - 1;
    let first = if start < 0 { count.saturating_add(start).max(0) } else { start.min(count) };
    let last = if length < 0 { count } else { first.saturating_add(length).min(count) };
    let at = |place: i64| bounds.get(place as usize).copied().unwrap_or_default();
    // Only the cuts that come before every symbol are certain.
    let certain = whole.find(symbol::is_reserved).unwrap_or(whole.len());
    if whole.has_symbol() && (start < 0 || at(if length < 0 { first } else { last }) > certain) {
        return Err(Failure::Unknown);
    }
    Ok(Value::from_text(whole.slice(at(first)..at(last))))
}

fn split(whole: &Text, separator: &str) -> Outcome {
    let last = symbol::runs(whole).last();
    // An issuer is one symbol that holds slashes, so a split on them would miscount.
    let hides_slashes = matches!(last, Some(symbol::Run::Symbol(one)) if unknown::is_issuer(one));
    if (whole.is_symbol() && unknown::is_opaque(whole))
        || (hides_slashes && !separator.contains(':') && (separator.len() == 1 || !whole.contains(separator)))
    {
        return Err(Failure::Unknown);
    }
    if separator.is_empty() && whole.has_symbol() {
        return Err(Failure::Unknown);
    }
    let parts = whole.split(separator).filter(|part| !separator.is_empty() || !part.is_empty());
    Ok(list(parts.map(|part| Value::from_text(whole.part(part))).collect()))
}

fn join(separator: &Text, items: &[&Value]) -> Outcome {
    if let [only] = items {
        return text(only).map(|_| (*only).clone());
    }
    let mut joined = TextBuilder::default();
    for (place, item) in items.iter().enumerate() {
        if place > 0 {
            joined.push(separator);
        }
        if joined.push(&text(item)?).as_str().len() > MAX_TEXT {
            return Err(Failure::TooLarge);
        }
    }
    Ok(Value::from_text(joined.finish()))
}

/// The text with some ranges, in order, replaced.
fn spliced(whole: &Text, changes: &mut dyn Iterator<Item = Outcome<(Range<usize>, Text)>>) -> Outcome {
    let (mut built, mut copied) = (TextBuilder::default(), 0);
    for change in changes {
        let (range, with) = change?;
        if built.push_slice(whole, copied..range.start).push(&with).as_str().len() > MAX_TEXT {
            return Err(Failure::TooLarge);
        }
        copied = range.end;
    }
    Ok(Value::from_text(built.push_slice(whole, copied..whole.len()).finish()))
}

fn replace(whole: &Text, search: &Text, with: &Text, budget: &Budget) -> Outcome {
    let Some(source) = search.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        let search = as_spelled_in(whole, search);
        let is_hidden = !whole.contains(search) && (may_hide(whole, search) || symbol::occurs_in(search));
        if is_hidden || (search.is_empty() && whole.has_symbol()) {
            return Err(Failure::Unknown);
        }
        let found = whole.match_indices(search).map(|(at, found)| (at..at + found.len(), with.clone()));
        let mut changes: Vec<_> = found.collect();
        // What the literal parts lack, or one character, may be within a symbol too.
        if (changes.is_empty() || search.len() == 1) && !search.contains(':') {
            let mut at = 0;
            for run in symbol::runs(whole) {
                let (symbol::Run::Symbol(own) | symbol::Run::Literal(own)) = run;
                if unknown::is_opaque(own) {
                    let arguments = [own, search, with].map(Value::from_text);
                    changes.push((at..at + own.len(), text(&unknown::result("replace", &arguments))?));
                }
                at += own.len();
            }
            changes.sort_by_key(|(range, _)| range.start);
        }
        return spliced(whole, &mut changes.into_iter().map(Ok));
    };
    if may_hide(whole, source) {
        return Err(Failure::Unknown);
    }
    let pattern = Pattern::parse(source).ok_or(Failure::Unknown)?;
    let found = pattern.find_all(whole, budget).ok_or(Failure::Unknown)?;
    let change = |captures: &Captures| {
        Ok((captures.first().cloned().flatten().unwrap_or_default(), expanded(with, whole, &pattern, captures)?))
    };
    spliced(whole, &mut found.iter().map(change))
}

/// A replacement with `$1`, `${1}`, `$name` and `$$` filled in. As in Go, `$1x` means the group called `1x`.
fn expanded(with: &Text, whole: &Text, pattern: &Pattern, captures: &Captures) -> Outcome<Text> {
    let mut next = 0;
    let mut groups = with.match_indices('$').filter_map(|(at, _)| {
        let rest = with.get(at + 1..).filter(|_| at >= next)?;
        let braces = usize::from(rest.starts_with('{'));
        let name = rest.get(braces..)?.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        let number = name.parse().ok().or_else(|| Some(pattern.names().iter().position(|it| *it == Some(name))? + 1));
        let group = number.and_then(|number| captures.get(number)?.clone()).map(|range| whole.slice(range));
        let (length, filled) = match name {
            "" if rest.starts_with('$') => (1, "$".into()),
            "" => return None,
            _ => (name.len() + 2 * braces, group.unwrap_or_default()),
        };
        next = at + 1 + length;
        Some(Ok((at..next, filled)))
    });
    text(&spliced(with, &mut groups)?)
}

fn search(wants_all: bool, source: &str, whole: &Text, budget: &Budget) -> Outcome {
    let pattern = Pattern::parse(source).filter(|_| !whole.is_symbol()).ok_or(Failure::Unknown)?;
    let (found, names) = (pattern.find_all(whole, budget).ok_or(Failure::Unknown)?, pattern.names());
    let shape = |captures: &Captures| {
        let mut groups = captures.iter().map(|range| range.clone().map(|range| Value::from_text(whole.slice(range))));
        let all = groups.next().flatten().unwrap_or_default();
        let groups = groups.map(Option::unwrap_or_default);
        match names.first() {
            None => all,
            Some(None) => list(groups.collect()),
            Some(Some(_)) => {
                map(names.iter().zip(groups).map(|(name, it)| Entry::new(name.unwrap_or_default(), it)).collect())
            }
        }
    };
    if wants_all {
        Ok(list(found.iter().map(shape).collect()))
    } else {
        found.first().map(shape).ok_or(Failure::Invalid)
    }
}
