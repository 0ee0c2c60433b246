//! What lives outside the inputs and is known all the same: well-known modules, and policies fetched by URL.
//!
//! A module is known by an outline, which says what it names and trusts, and by facts, which say what each of its
//! versions grants. `core/data/modules/README.md` describes both.

mod address;
mod arguments;
mod defaults;
mod facts;
mod fetched;
mod grants;

use std::rc::Rc;

pub use address::{KnownModule, OUTLINES, grants_nothing};
pub use arguments::narrowed_version;
pub use defaults::{argument_with_default, takes_argument};
pub use fetched::{mark_fetched, response_body};
pub use grants::add_grants;
use rolefit_model::catalog::Version;
use rolefit_syntax::{Entry, Kind, Value};

use self::facts::Facts;
use crate::eval::terraform::unknown;

/// The functions that outlines have beside Terraform's own.
pub fn function(name: &str, arguments: &[Value]) -> Option<Value> {
    let known = || KnownModule::at(arguments.first()?.as_str()?, arguments.get(1)?.as_str().unwrap_or_default());
    let kind = match (name, arguments) {
        ("first", [.., last]) => {
            let given = arguments.iter().find(|argument| !is_empty(argument));
            return Some(given.or(arguments.iter().find(|argument| argument.is_unknown())).unwrap_or(last).clone());
        }
        ("filled", [value, placeholders]) => return Some(filled(value, placeholders.entries())),
        ("is_empty", [value]) => Kind::Bool(is_empty(value)),
        ("major_version", _) => Kind::Number(known()?.version.0.to_string().into()),
        ("is_since", [_, _, version]) => {
            let known = known()?;
            let used = if known.facts.is_empty() { known.pinned.unwrap_or(Version::CURRENT) } else { known.version };
            Kind::Bool(used >= Version::parse(version.as_str()?)?)
        }
        ("default_chart", [_, _, addon]) => {
            let known = known()?;
            let rows = Facts::of(known.facts).rows(addon.as_str()?, known.version);
            rows.iter().find(|row| row.actions == "chart").map_or(Kind::Null, |row| Kind::Text(row.resources.into()))
        }
        _ => return None,
    };
    Some(Value { kind, ..Value::default() })
}

/// What is not known is taken to be given.
fn is_empty(value: &Value) -> bool {
    match &unknown::settled(value).kind {
        Kind::Null => true,
        Kind::Text(text) => text.is_empty(),
        Kind::List(items) => items.is_empty(),
        Kind::Map(entries) => entries.is_empty(),
        _ => false,
    }
}

/// Unlike `replace`, it keeps a document's tree and leaves its unknown parts alone.
fn filled(value: &Value, placeholders: &[Entry]) -> Value {
    let inner = |value: &Value| filled(value, placeholders);
    let kind = match &value.kind {
        Kind::Text(text) => Kind::Text(placeholders.iter().fold(text.clone(), |text, it| {
            if text.contains(it.key.as_str()) { text.replace(it.key.as_str(), it.value.str()).into() } else { text }
        })),
        Kind::List(items) => Kind::List(Rc::new(items.iter().map(inner).collect())),
        Kind::Map(entries) => {
            Kind::Map(Rc::new(entries.iter().map(|it| Entry::new(it.key.clone(), inner(&it.value))).collect()))
        }
        Kind::Encoded(tree) => Kind::Encoded(Rc::new(inner(tree))),
        other => other.clone(),
    };
    value.with_kind(kind)
}
