//! The files of `core/data/wiring`, each parsed when it is first needed.

use std::cell::RefCell;
use std::rc::Rc;

use crate::target::Installation;
use rolefit_model::catalog::{Controller, Query, Range};
use rolefit_syntax::text::Text;
use rolefit_syntax::{Value, parse_yaml};

thread_local! {
    static CONTROLLERS: Value = parse(include_str!("../../data/wiring/controllers.yaml"));
    static PLACES: Value = parse(include_str!("../../data/wiring/places.yaml"));
    static ANNOTATIONS: Value = parse(include_str!("../../data/wiring/annotations.yaml"));
    static POD_IDENTITY: Value = parse(include_str!("../../data/wiring/pod-identity.yaml"));
    static LOGS: Value = parse(include_str!("../../data/wiring/logs.yaml"));
    /// The queries in those files that have been parsed.
    static QUERIES: RefCell<Vec<(Text, Rc<Query>)>> = const { RefCell::new(Vec::new()) };
}

fn parse(text: &str) -> Value {
    parse_yaml(&text.into()).documents.pop().unwrap_or_default()
}

/// A section of a controller's facts, or null.
pub fn of(controller: &Controller, section: &str) -> Value {
    CONTROLLERS.with(|all| all.at(&[&controller.id, section]).cloned().unwrap_or_default())
}

pub fn places() -> Value {
    PLACES.with(Value::clone)
}

pub fn annotations() -> Value {
    ANNOTATIONS.with(Value::clone)
}

pub fn logs() -> Value {
    LOGS.with(Value::clone)
}

pub fn pod_identity(section: &str) -> Value {
    POD_IDENTITY.with(|all| all.get(section).cloned().unwrap_or_default())
}

/// The releases under a key; all of them where it is left out.
pub fn range(facts: &Value, key: &str) -> Range {
    facts.text_at(&[key]).and_then(|text| Range::parse(text)).unwrap_or_default()
}

pub fn queries(facts: &Value, key: &str) -> Vec<Rc<Query>> {
    facts.items_at(&[key]).iter().filter_map(|written| query(written.text()?)).collect()
}

fn query(written: &Text) -> Option<Rc<Query>> {
    QUERIES.with_borrow_mut(|parsed| {
        if let Some((_, query)) = parsed.iter().find(|(known, _)| known == written) {
            return Some(query.clone());
        }
        let query = Rc::new(Query::parse(written).ok()?);
        parsed.push((written.clone(), query.clone()));
        Some(query)
    })
}

/// What the queries under a key find.
pub fn found(facts: &Value, key: &str, installation: &Installation<'_>) -> Vec<Value> {
    queries(facts, key).iter().flat_map(|query| installation.query(query)).collect()
}

/// The value at a path with dots.
pub fn dotted<'v>(tree: &'v Value, path: &str) -> Option<&'v Value> {
    path.split('.').try_fold(tree, |value, key| value.get(key))
}
