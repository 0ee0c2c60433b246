//! The files of `core/data/wiring`, each parsed when it is first needed.

use std::rc::Rc;

use rolefit_model::catalog::{Query, ReferenceSite, from_tree};
use rolefit_syntax::{Value, parse_yaml};

use crate::resolve::Installation;

thread_local! {
    static PLACES: Vec<Rc<ReferenceSite>> = from_tree(&parse(include_str!("../../../data/wiring/places.yaml"))).unwrap_or_default();
    static ANNOTATIONS: Value = parse(include_str!("../../../data/wiring/annotations.yaml"));
    static POD_IDENTITY: Value = parse(include_str!("../../../data/wiring/pod-identity.yaml"));
    static LOGS: Value = parse(include_str!("../../../data/wiring/logs.yaml"));
}

fn parse(text: &str) -> Value {
    parse_yaml(&text.into()).documents.pop().unwrap_or_default()
}

pub fn places() -> Vec<Rc<ReferenceSite>> {
    PLACES.with(Vec::clone)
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

/// What any of the queries finds.
pub fn found(queries: &[Query], installation: &Installation<'_>) -> Vec<Value> {
    queries.iter().flat_map(|query| installation.query(query)).collect()
}

/// The value at a path with dots.
pub fn dotted<'v>(tree: &'v Value, path: &str) -> Option<&'v Value> {
    path.split('.').try_fold(tree, |value, key| value.get(key))
}
