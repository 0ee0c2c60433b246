//! The files that users keep for rolefit: JSON, perhaps with comments, with a version.

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use rolefit_syntax::text::{Sources, Span};
use rolefit_types::{Input, Location};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::CallError;

pub const VERSION: u32 = 1;

pub struct Stored<'a> {
    file: &'a Input,
    what: &'static str,
    tree: Node<'a>,
}

fn locate(file: &Input, range: Range) -> Location {
    let place = Sources::new(std::slice::from_ref(file)).locate(Span::new(0, range.start..range.end), None);
    place.unwrap_or_else(|| Location::start_of(&file.name))
}

fn error_at(place: &Location, fault: &str) -> CallError {
    CallError(format!("{}:{}:{}: {fault}", place.input, place.line, place.column))
}

impl<'a> Stored<'a> {
    pub fn parse(file: &'a Input, what: &'static str) -> Result<Self, CallError> {
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let invalid =
            |range, fault: &str| error_at(&locate(file, range), &format!("the {what} is not valid JSON: {fault}"));
        let parsed = parse_to_ast(&file.text, &CollectOptions::default(), &options)
            .map_err(|error| invalid(error.range(), &error.kind().to_string().to_lowercase()))?;
        let tree = parsed.value.ok_or_else(|| invalid(Range { start: 0, end: 0 }, "it is empty"))?;
        Ok(Self { file, what, tree })
    }

    pub fn content<T: DeserializeOwned>(&self) -> Result<T, CallError> {
        let value = self.value(&self.tree)?;
        let what = self.what;
        match value.get("version").and_then(Value::as_u64) {
            Some(version) if version > VERSION.into() => Err(CallError(format!(
                "{} has version {version}, and this rolefit reads version {VERSION}: upgrade rolefit",
                self.file.name
            ))),
            Some(1) => serde_path_to_error::deserialize(value).map_err(|error| {
                let step = |segment: &Segment| match segment {
                    Segment::Seq { index } => index.to_string(),
                    Segment::Map { key } | Segment::Enum { variant: key } => key.clone(),
                    Segment::Unknown => String::new(),
                };
                let place = self.locate(&error.path().iter().map(step).collect::<Vec<_>>());
                error_at(&place, &format!("in the {what}, at {}: {}", error.path(), error.inner()))
            }),
            _ => Err(self.refuse(&["version"], &format!("the {what}'s version is missing: it must be {VERSION}"))),
        }
    }

    /// A member that is null counts as left out.
    fn value(&self, node: &Node<'_>) -> Result<Value, CallError> {
        Ok(match node {
            Node::StringLit(text) => text.value.as_ref().into(),
            Node::NumberLit(number) => serde_json::from_str(number.value).unwrap_or_else(|_| number.value.into()),
            Node::BooleanLit(truth) => truth.value.into(),
            Node::NullKeyword(_) => Value::Null,
            Node::Array(list) => list.elements.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?,
            Node::Object(object) => {
                let mut members = serde_json::Map::new();
                for member in &object.properties {
                    let key = member.name.as_str();
                    if members.contains_key(key) {
                        let fault = format!("the {} has the key `{key}` twice, so the first would be lost", self.what);
                        return Err(error_at(&locate(self.file, member.range), &fault));
                    }
                    members.insert(key.into(), self.value(&member.value)?);
                }
                members.retain(|_, value| !value.is_null());
                members.into()
            }
        })
    }

    /// The place of the value that these keys and indexes lead to, or of the last value on that path.
    pub fn locate(&self, path: &[impl AsRef<str>]) -> Location {
        let mut node = &self.tree;
        for step in path.iter().map(AsRef::as_ref) {
            let inner = match node {
                Node::Object(object) => object.get(step).map(|member| &member.value),
                Node::Array(list) => step.parse().ok().and_then(|index: usize| list.elements.get(index)),
                _ => None,
            };
            let Some(inner) = inner else { break };
            node = inner;
        }
        locate(self.file, node.range())
    }

    pub fn refuse(&self, path: &[&str], fault: &str) -> CallError {
        error_at(&self.locate(path), fault)
    }
}
