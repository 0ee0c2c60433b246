//! The names of the condition operators, and what each means.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::pattern::Mode;
use super::scalar::{self, Network};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Operator {
    pub test: Test,
    pub is_negated: bool,
    pub if_exists: bool,
    pub set: Option<Set>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Set {
    All,
    Any,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Test {
    String(Mode),
    Arn,
    /// How the request's value may compare with the policy's.
    Number(&'static [Ordering]),
    Date(&'static [Ordering]),
    Bool,
    Binary,
    Address,
    Null,
}

/// Each test with its name and the name of its negation.
const TESTS: &[(Test, &str, Option<&str>)] = &[
    (Test::String(Mode::EXACT), "StringEquals", Some("StringNotEquals")),
    (Test::String(Mode::LIKE), "StringLike", Some("StringNotLike")),
    (Test::String(Mode::NAME), "StringEqualsIgnoreCase", Some("StringNotEqualsIgnoreCase")),
    (Test::Arn, "ArnLike", Some("ArnNotLike")),
    (Test::Arn, "ArnEquals", Some("ArnNotEquals")),
    (Test::Null, "Null", None),
    (Test::Bool, "Bool", None),
    (Test::Binary, "BinaryEquals", None),
    (Test::Address, "IpAddress", Some("NotIpAddress")),
    (Test::Number(&[Equal]), "NumericEquals", Some("NumericNotEquals")),
    (Test::Number(&[Less]), "NumericLessThan", None),
    (Test::Number(&[Less, Equal]), "NumericLessThanEquals", None),
    (Test::Number(&[Greater]), "NumericGreaterThan", None),
    (Test::Number(&[Greater, Equal]), "NumericGreaterThanEquals", None),
    (Test::Date(&[Equal]), "DateEquals", Some("DateNotEquals")),
    (Test::Date(&[Less]), "DateLessThan", None),
    (Test::Date(&[Less, Equal]), "DateLessThanEquals", None),
    (Test::Date(&[Greater]), "DateGreaterThan", None),
    (Test::Date(&[Greater, Equal]), "DateGreaterThanEquals", None),
];

impl Test {
    /// What a value has to be, where `value` is no such thing.
    pub fn expects(self, value: &str) -> Option<&'static str> {
        match self {
            Self::Number(_) if scalar::number(value).is_none() => Some("a number"),
            Self::Date(_) if scalar::date(value).is_none() => Some("a date"),
            Self::Bool | Self::Null if scalar::boolean(value).is_none() => Some("`true` or `false`"),
            Self::Address if Network::parse(value).is_none() => Some("an IP address or range"),
            _ => None,
        }
    }
}

impl Operator {
    /// Without set operators and `IfExists`.
    pub fn names() -> impl Iterator<Item = &'static str> {
        TESTS.iter().flat_map(|(_, name, negation)| [Some(*name), *negation]).flatten()
    }

    pub fn parse(name: &str) -> Option<Self> {
        let (set, name) = match name.split_once(':') {
            // What YAML makes of a bare `Null`.
            None if name.is_empty() => (None, "Null"),
            None => (None, name),
            Some(("ForAllValues", name)) => (Some(Set::All), name),
            Some(("ForAnyValue", name)) => (Some(Set::Any), name),
            Some(_) => return None,
        };
        let (name, if_exists) = name.strip_suffix("IfExists").map_or((name, false), |name| (name, true));
        let &(test, positive, _) = TESTS.iter().find(|(_, it, negation)| *it == name || *negation == Some(name))?;
        (test != Test::Null || !if_exists).then_some(Self { test, is_negated: name != positive, if_exists, set })
    }
}
