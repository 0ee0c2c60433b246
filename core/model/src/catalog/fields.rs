//! Typed access to the tree of a catalog file, with faults that keep their place.

use super::{Query, Range, Version};
use rolefit_syntax::text::Span;
use rolefit_syntax::{Entry, Kind, Value};

pub struct Fault {
    pub span: Span,
    pub message: String,
}

pub type Loaded<T> = Result<T, Fault>;

pub fn fault(value: &Value, message: impl Into<String>) -> Fault {
    Fault { span: value.span, message: message.into() }
}

/// A map whose keys have been checked.
#[derive(Clone, Copy)]
pub struct Fields<'v>(pub &'v Value);

impl<'v> Fields<'v> {
    /// `known` has a space between the keys.
    pub fn of(value: &'v Value, known: &str) -> Loaded<Self> {
        for Entry { key, .. } in entries(value)? {
            if !known.split(' ').any(|known| *key == known) {
                let message = format!("`{key}` is no key here; the keys are {}", known.replace(' ', ", "));
                return Err(Fault { span: key.span().unwrap_or(value.span), message });
            }
        }
        Ok(Self(value))
    }

    pub fn get(self, key: &str) -> Option<&'v Value> {
        self.0.get(key)
    }

    pub fn require(self, key: &str) -> Loaded<&'v Value> {
        self.get(key).ok_or_else(|| fault(self.0, format!("`{key}` is missing")))
    }

    /// A list, a lone value as a list of one, or nothing.
    pub fn items(self, key: &str) -> &'v [Value] {
        self.0.items_at(&[key])
    }

    pub fn entries(self, key: &str) -> Loaded<&'v [Entry]> {
        self.get(key).map_or(Ok(&[]), entries)
    }

    pub fn string(self, key: &str) -> Loaded<String> {
        Ok(text(self.require(key)?)?.into())
    }

    pub fn optional(self, key: &str) -> Loaded<Option<String>> {
        self.get(key).map(|_| self.string(key)).transpose()
    }

    pub fn strings(self, key: &str) -> Loaded<Vec<String>> {
        each(self.items(key), &|item| Ok(text(item)?.into()))
    }

    pub fn flag(self, key: &str) -> Loaded<bool> {
        self.get(key).map_or(Ok(false), |value| value.as_bool().ok_or_else(|| fault(value, "expected true or false")))
    }

    pub fn queries(self, key: &str) -> Loaded<Vec<Query>> {
        each(self.items(key), &query)
    }

    /// Every release, where the key is left out.
    pub fn range(self, key: &str) -> Loaded<Range> {
        let Some(value) = self.get(key) else { return Ok(Range::default()) };
        match value.kind {
            Kind::Bool(true) => Ok(Range::default()),
            Kind::Bool(false) => Ok(Range::none()),
            _ => Range::parse(text(value)?)
                .filter(|range| *range != Range::none())
                .ok_or_else(|| fault(value, "expected a range of releases, such as `>=1.2.0 <2.0.0 || 2.0.3`")),
        }
    }
}

pub fn each<T>(items: &[Value], load: &dyn Fn(&Value) -> Loaded<T>) -> Loaded<Vec<T>> {
    let mut loaded = Vec::with_capacity(items.len());
    for item in items {
        loaded.push(load(item)?);
    }
    Ok(loaded)
}

fn entries(value: &Value) -> Loaded<&[Entry]> {
    if value.is_map() { Ok(value.entries()) } else { Err(fault(value, "expected a map")) }
}

pub fn text(value: &Value) -> Loaded<&str> {
    value.as_str().ok_or_else(|| fault(value, "expected text; put it in quotes if it starts with `{` or `[`"))
}

pub fn query(value: &Value) -> Loaded<Query> {
    Query::parse(text(value)?).map_err(|message| fault(value, message))
}

pub fn version(written: &str, place: &Value) -> Loaded<Version> {
    Version::parse(written).ok_or_else(|| fault(place, format!("`{written}` is no release; write it like `1.2.3`")))
}

/// A list of versions in which `1.2.0..4` is five patches, and `1.2..4.0` three minor releases.
pub fn versions(items: &[Value]) -> Loaded<Vec<Version>> {
    const LONGEST_RUN: u32 = 500;
    let mut all = Vec::new();
    for item in items {
        let written = text(item)?;
        let Some((start, end)) = written.split_once("..") else {
            all.push(version(written, item)?);
            continue;
        };
        let wrong = || fault(item, format!("`{written}` is no run of releases; write it like `1.2.0..4`"));
        let (before, first) = start.rsplit_once('.').ok_or_else(wrong)?;
        let (last, after) = end.split_at(end.find('.').unwrap_or(end.len()));
        let run: Option<(u32, u32)> = first.parse().ok().zip(last.parse().ok());
        let (first, last) =
            run.filter(|(first, last)| first < last && last - first <= LONGEST_RUN).ok_or_else(wrong)?;
        for number in first..=last {
            all.push(Version::parse(&format!("{before}.{number}{after}")).ok_or_else(wrong)?);
        }
    }
    Ok(all)
}
