//! Comparison, arithmetic and conversion.

use super::super::collection::{boolean, computed, equals, number, string};
use super::{Outcome, Stop, decided, literal, whole_number};
use rolefit_syntax::{Kind, Value};

pub fn apply(name: &str, arguments: &[Value]) -> Outcome {
    match (name, arguments) {
        ("==", [left, right]) => decided(equals(left, right)),
        ("!=", [left, right]) => decided(equals(left, right)).map(|same| boolean(same.as_bool() == Some(false))),
        ("!", [value]) => value.as_bool().map(|truth| boolean(!truth)).ok_or(Stop::Invalid),
        ("-", [value]) => whole_number(value)?.checked_neg().map(number).ok_or(Stop::Unknown),
        ("<" | "<=" | ">" | ">=", [left, right]) => {
            let order = millionths(left)?.cmp(&millionths(right)?);
            Ok(boolean(if order.is_eq() { name.ends_with('=') } else { order.is_lt() == name.starts_with('<') }))
        }
        ("+" | "-" | "*" | "/" | "%", [left, right]) => {
            let (left, right) = (whole_number(left)?, whole_number(right)?);
            let result = match name {
                "+" => left.checked_add(right),
                "-" => left.checked_sub(right),
                "*" => left.checked_mul(right),
                "%" => left.checked_rem(right),
                _ => left.checked_div(right).filter(|_| left.checked_rem(right) == Some(0)),
            };
            result.map(number).ok_or(Stop::Unknown)
        }
        ("min" | "max", _) => {
            let numbers = arguments.iter().map(whole_number).collect::<Outcome<Vec<i64>>>()?.into_iter();
            if name == "min" { numbers.min() } else { numbers.max() }.map(number).ok_or(Stop::Invalid)
        }
        ("abs", [value]) => whole_number(value)?.checked_abs().map(number).ok_or(Stop::Unknown),
        ("tostring" | "tonumber" | "tobool", [value]) if value.is_null() || value.is_unknown() => Ok(value.clone()),
        ("tonumber" | "ceil" | "floor", [value]) => whole_number(value).map(number),
        ("tobool", [value]) => value.as_bool().map(boolean).ok_or(Stop::Invalid),
        ("tostring", [value]) => match value.kind {
            Kind::Text(_) | Kind::Encoded(_) => Ok(value.clone()),
            _ => string(value).map(|text| computed(Kind::Text(text))).ok_or(Stop::Invalid),
        },
        ("sensitive" | "nonsensitive" | "tomap" | "abspath" | "pathexpand", [value]) => Ok(value.clone()),
        _ => Err(Stop::Elsewhere),
    }
}

/// Modules compare Kubernetes versions, such as `1.29`, as numbers.
fn millionths(value: &Value) -> Outcome<i64> {
    let number = literal(value)?;
    match number.split_once('.').unwrap_or((number, "")) {
        (whole, fraction) if fraction.len() <= 6 => whole_number(&Value::from_text(format!("{whole}{fraction:0<6}"))),
        _ => Err(Stop::Unknown),
    }
}
