//! Lets serde read a parsed tree, with errors that keep their place.
//!
//! A lone value reads as a list of one, a null field as one that is left out, and any scalar as text.

use std::fmt::{self, Display};

use rolefit_syntax::text::Span;
use rolefit_syntax::{Entry, Kind, Value};
use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

#[derive(Debug)]
pub struct LoadError {
    pub span: Span,
    pub message: String,
}

pub type LoadResult<T> = Result<T, LoadError>;

pub fn error_at(value: &Value, message: impl Into<String>) -> LoadError {
    LoadError { span: value.span, message: message.into() }
}

pub fn from_tree<T: DeserializeOwned>(tree: &Value) -> LoadResult<T> {
    T::deserialize(Tree(tree)).map_err(|error| error.or_at(tree.span))
}

impl LoadError {
    /// The innermost place wins.
    fn or_at(self, span: Span) -> Self {
        Self { span: self.span.or(span), ..self }
    }
}

impl Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for LoadError {}

impl de::Error for LoadError {
    fn custom<T: Display>(message: T) -> Self {
        Self { span: Span::NOWHERE, message: message.to_string() }
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::custom(format_args!("`{key}` is no key here; the keys are {}", known.join(", ")))
    }

    fn missing_field(key: &'static str) -> Self {
        Self::custom(format_args!("`{key}` is missing"))
    }

    fn unknown_variant(_: &str, known: &'static [&'static str]) -> Self {
        match known.split_last() {
            Some((last, others @ [_, ..])) => Self::custom(format_args!("expected {} or {last}", others.join(", "))),
            _ => Self::custom(format_args!("expected {}", known.concat())),
        }
    }
}

struct Tree<'v>(&'v Value);

impl<'v> Tree<'v> {
    fn text(&self) -> LoadResult<&'v str> {
        self.0.as_str().ok_or_else(|| error_at(self.0, "expected text; put it in quotes if it starts with `{` or `[`"))
    }

    /// Of a repeated key, the last entry counts.
    fn entries(&self, keeps_nulls: bool) -> LoadResult<Entries<'v>> {
        if !self.0.is_map() {
            return Err(error_at(self.0, "expected a map"));
        }
        let mut kept: Vec<_> = self.0.entries().iter().map(Some).collect();
        for (earlier, _) in self.0.repeated_keys() {
            if let Some(entry) = kept.get_mut(earlier) {
                *entry = None;
            }
        }
        let kept: Vec<_> = kept.into_iter().flatten().filter(|entry| keeps_nulls || !entry.value.is_null()).collect();
        Ok(Entries { rest: kept.into_iter(), value: self.0 })
    }
}

impl<'de> Deserializer<'de> for Tree<'_> {
    type Error = LoadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> LoadResult<V::Value> {
        match self.0.kind {
            Kind::Null => visitor.visit_unit(),
            Kind::List(_) => self.deserialize_seq(visitor),
            Kind::Map(_) => self.deserialize_map(visitor),
            _ => self.deserialize_str(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> LoadResult<V::Value> {
        visitor.visit_bool(self.0.as_bool().ok_or_else(|| error_at(self.0, "expected true or false"))?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> LoadResult<V::Value> {
        visitor.visit_u64(self.text()?.parse().map_err(|_| error_at(self.0, "expected a whole number"))?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> LoadResult<V::Value> {
        visitor.visit_str(self.text()?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> LoadResult<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> LoadResult<V::Value> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> LoadResult<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> LoadResult<V::Value> {
        visitor.visit_seq(Items(self.0.items().iter()))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> LoadResult<V::Value> {
        visitor.visit_map(self.entries(true)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> LoadResult<V::Value> {
        visitor.visit_map(self.entries(false)?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> LoadResult<V::Value> {
        match self.0.entries() {
            [] => visitor.visit_enum(StrDeserializer::new(self.text()?)),
            [_] => visitor.visit_enum(MapAccessDeserializer::new(self.entries(true)?)),
            _ => Err(error_at(self.0, "expected a map with one key")),
        }
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 f32 f64 char bytes byte_buf unit unit_struct tuple tuple_struct identifier ignored_any
    }
}

struct Items<'v>(std::slice::Iter<'v, Value>);

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = LoadError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> LoadResult<Option<S::Value>> {
        self.0.next().map(|item| seed.deserialize(Tree(item)).map_err(|error| error.or_at(item.span))).transpose()
    }
}

struct Entries<'v> {
    rest: std::vec::IntoIter<&'v Entry>,
    /// The value of the key that was read last.
    value: &'v Value,
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = LoadError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> LoadResult<Option<S::Value>> {
        let Some(Entry { key, value }) = self.rest.next() else { return Ok(None) };
        self.value = value;
        let read = seed.deserialize(StrDeserializer::<LoadError>::new(key));
        read.map(Some).map_err(|error| error.or_at(key.span().unwrap_or(value.span)))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> LoadResult<S::Value> {
        seed.deserialize(Tree(self.value)).map_err(|error| error.or_at(self.value.span))
    }
}
