//! Comparison, arithmetic and conversion.

use rolefit_syntax::{Kind, Value};

use super::super::collection::{boolean, computed, equals, fraction, number, string};
use super::{Failure, Outcome, decided, literal, whole_number};

pub fn apply(name: &str, arguments: &[Value]) -> Outcome {
    match (name, arguments) {
        ("==", [left, right]) => decided(equals(left, right)),
        ("!=", [left, right]) => decided(equals(left, right)).map(|same| boolean(same.as_bool() == Some(false))),
        ("!", [value]) => value.as_bool().map(|truth| boolean(!truth)).ok_or(Failure::Invalid),
        ("-", [value]) => exact(-numeric(value)?),
        ("<" | "<=" | ">" | ">=", [left, right]) => {
            let order = numeric(left)?.partial_cmp(&numeric(right)?).ok_or(Failure::Invalid)?;
            Ok(boolean(if order.is_eq() { name.ends_with('=') } else { order.is_lt() == name.starts_with('<') }))
        }
        ("+" | "-" | "*" | "/" | "%" | "pow", [left, right]) => {
            let (left, right) = (numeric(left)?, numeric(right)?);
            exact(match name {
                "+" => left + right,
                "-" => left - right,
                "*" => left * right,
                "%" => left % right,
                "/" => left / right,
                _ => left.powf(right),
            })
        }
        ("min" | "max", _) => {
            let numbers = arguments.iter().map(numeric).collect::<Outcome<Vec<f64>>>()?.into_iter();
            exact(numbers.reduce(if name == "min" { f64::min } else { f64::max }).ok_or(Failure::Invalid)?)
        }
        ("sum", [all]) if all.is_list() && !all.items().is_empty() => {
            exact(all.items().iter().map(numeric).sum::<Outcome<f64>>()?)
        }
        ("sum", _) => Err(Failure::Invalid),
        ("tostring" | "tonumber" | "tobool", [value]) if value.is_null() || value.is_unknown() => Ok(value.clone()),
        ("tonumber", [value]) => exact(numeric(value)?),
        ("abs", [value]) => exact(numeric(value)?.abs()),
        ("ceil", [value]) => exact(numeric(value)?.ceil()),
        ("floor", [value]) => exact(numeric(value)?.floor()),
        ("signum", [value]) => Ok(number(whole_number(value)?.signum())),
        ("parseint", [digits, base]) => {
            let base = u32::try_from(whole_number(base)?).ok().filter(|base| (2..=36).contains(base));
            i64::from_str_radix(literal(digits)?, base.ok_or(Failure::Unknown)?).map(number).map_err(|error| {
                if *error.kind() == std::num::IntErrorKind::InvalidDigit { Failure::Invalid } else { Failure::Unknown }
            })
        }
        ("tobool", [value]) => literal(value)?.parse().map(boolean).map_err(|_| Failure::Invalid),
        ("tostring", [value]) => match value.kind {
            Kind::Text(_) | Kind::Encoded(_) => Ok(value.clone()),
            _ => string(value).map(|text| computed(Kind::Text(text))).ok_or(Failure::Invalid),
        },
        ("sensitive" | "nonsensitive" | "ephemeralasnull" | "abspath" | "pathexpand", [value]) => Ok(value.clone()),
        _ => Err(Failure::OtherGroup),
    }
}

pub fn numeric(value: &Value) -> Outcome<f64> {
    literal(value)?;
    fraction(value).ok_or(Failure::Invalid)
}

/// Terraform computes with 512 bits, so a result that needs all of a double's is left unknown.
fn exact(result: f64) -> Outcome {
    let digits = (result + 0.0).to_string();
    if result.is_finite() && digits.len() < 16 {
        Ok(computed(Kind::Number(digits.into())))
    } else {
        Err(Failure::Unknown)
    }
}
