//! Functions on lists, maps and sets. Where one of several is unknown, it stays in the result as one unknown item.

use std::collections::BTreeMap;

use rolefit_iam::Truth;
use rolefit_syntax::{Entry, Kind, Value};

use super::super::budget::MAX_INSTANCES;
use super::super::collection::{as_string, boolean, equals, fraction, identity, list, map, number, sorted, string};
use super::super::expression::{grouped, index};
use super::super::{Evaluation, unknown};
use super::{Failure, Outcome, literal, position, whole_number};

/// Terraform's own limit on what `range` gives.
const MAX_RANGE: usize = 1024;

fn items(value: &Value) -> Outcome<&[Value]> {
    if value.is_list() { Ok(value.items()) } else { Err(Failure::Invalid) }
}

/// The entries of a map whose keys are all known.
fn entries(value: &Value) -> Outcome<Vec<Entry>> {
    match &value.kind {
        Kind::Map(entries) if entries.iter().any(unknown::is_opening) => Err(Failure::Unknown),
        Kind::Map(entries) => Ok(sorted(entries)),
        _ => Err(Failure::Invalid),
    }
}

fn is_blank(value: &Value) -> bool {
    let value = unknown::settled(value);
    value.is_null() || value.as_str() == Some("")
}

/// Where each distinct item first stands.
fn first_places(items: &[Value]) -> BTreeMap<String, usize> {
    let mut first = BTreeMap::new();
    for (place, item) in items.iter().enumerate() {
        first.entry(identity(item).to_string()).or_insert(place);
    }
    first
}

/// Numbers and truth values become strings beside a string.
fn of_one_type(items: &[Value]) -> Vec<Value> {
    let has_string = items.iter().any(|item| matches!(item.kind, Kind::Text(_)) && !item.is_unknown());
    items.iter().cloned().map(|item| if has_string { as_string(item) } else { item }).collect()
}

fn flatten(value: &Value, flat: &mut Vec<Value>) {
    match &value.kind {
        Kind::List(items) => items.iter().for_each(|item| flatten(item, flat)),
        _ => flat.push(value.clone()),
    }
}

impl Evaluation<'_, '_> {
    pub(super) fn on_collections(&mut self, name: &str, arguments: &[Value]) -> Outcome {
        let joined = || arguments.iter().flat_map(Value::items).cloned().collect::<Vec<Value>>();
        Ok(match (name, arguments) {
            ("toset" | "tolist" | "distinct" | "compact" | "flatten" | "sort", [only]) if only.is_unknown() => {
                only.clone()
            }
            ("toset" | "tolist", [only]) if only.is_null() => only.clone(),
            ("toset", [only]) => self.set(&of_one_type(items(only)?)),
            ("setunion", _) => self.set(&joined()),
            ("setintersection" | "setsubtract", [first, others @ ..]) => {
                // An unknown item may be any of the others.
                if joined().iter().any(|item| unknown::is_opaque(&identity(item))) {
                    return Err(Failure::Unknown);
                }
                let mut kept = items(first)?.to_vec();
                for other in others {
                    let present = first_places(items(other)?);
                    kept.retain(|item| present.contains_key(identity(item).as_str()) == (name == "setintersection"));
                }
                self.set(&kept)
            }
            ("tolist", [only]) => only.with_kind(list(of_one_type(items(only)?)).kind),
            ("tomap", [only]) if only.is_map() => {
                let values = of_one_type(&only.entries().iter().map(|entry| entry.value.clone()).collect::<Vec<_>>());
                let entries =
                    only.entries().iter().zip(values).map(|(entry, value)| Entry::new(entry.key.clone(), value));
                only.with_kind(map(entries.collect()).kind)
            }
            ("tomap", [only]) if only.is_null() || only.is_unknown() => only.clone(),
            ("tomap", _) => return Err(Failure::Invalid),
            ("concat", _) if arguments.iter().any(|one| !one.is_list() && !one.is_unknown()) => {
                return Err(Failure::Invalid);
            }
            ("concat", _) => list(joined()),
            ("merge", _) => merge(arguments)?,
            _ => return on_lists(name, arguments),
        })
    }
}

fn merge(maps: &[Value]) -> Outcome {
    let mut all = Vec::new();
    for one in maps {
        match &one.kind {
            Kind::Map(entries) => all.extend(entries.iter().cloned()),
            Kind::Null => {}
            _ if one.is_unknown() => all.push(unknown::opening(one)),
            _ => return Err(Failure::Invalid),
        }
    }
    Ok(map(sorted(&all)))
}

fn on_lists(name: &str, arguments: &[Value]) -> Outcome {
    Ok(match (name, arguments) {
        ("length", [only]) => number(match &unknown::settled(only) {
            Value { kind: Kind::List(items), .. } => items.len(),
            Value { kind: Kind::Number(_) | Kind::Bool(_), .. } => return Err(Failure::Invalid),
            map if map.is_map() => entries(map)?.len(),
            text => literal(&Value::from_text(string(text).ok_or(Failure::Invalid)?))?.chars().count(),
        } as i64),
        ("lookup", [collection, key, default @ ..]) => index(collection, key)
            .or_else(|| default.first().filter(|_| collection.is_map()).cloned())
            .ok_or(Failure::Invalid)?,
        ("element", [all, place]) if all.is_unknown() => index(all, place).ok_or(Failure::Invalid)?,
        ("element", [all, place]) => {
            let place = whole_number(place)?.checked_rem_euclid(items(all)?.len() as i64).ok_or(Failure::Invalid)?;
            index(all, &number(place)).ok_or(Failure::Invalid)?
        }
        ("one", [only]) if only.is_unknown() => only.clone(),
        ("one", [all]) if items(all)?.len() < 2 => all.items().first().cloned().unwrap_or_default(),
        ("coalesce", _) => {
            let arguments = of_one_type(arguments);
            let given = arguments.iter().find(|argument| !is_blank(argument));
            given
                .or_else(|| arguments.iter().find(|argument| argument.is_unknown()))
                .cloned()
                .ok_or(Failure::Invalid)?
        }
        ("coalescelist", _) => arguments.iter().find(|one| !one.items().is_empty()).cloned().ok_or(Failure::Invalid)?,
        ("compact", [all]) => list(items(all)?.iter().filter(|item| !is_blank(item)).cloned().map(as_string).collect()),
        ("distinct", [all]) => {
            let all = of_one_type(items(all)?);
            let first = first_places(&all);
            let kept = all.iter().enumerate().filter(|(place, item)| first.get(identity(item).as_str()) == Some(place));
            list(kept.map(|(_, item)| item.clone()).collect())
        }
        ("flatten", [all]) => {
            let mut flat = Vec::new();
            items(all)?.iter().for_each(|item| flatten(item, &mut flat));
            list(flat)
        }
        ("sort", [all]) => {
            let keyed = items(all)?
                .iter()
                .enumerate()
                .map(|(place, item)| Entry::new(format!("{}\0{place}", identity(item)), as_string(item.clone())));
            list(sorted(&keyed.collect::<Vec<Entry>>()).into_iter().map(|entry| entry.value).collect())
        }
        ("reverse", [all]) => list(items(all)?.iter().rev().cloned().collect()),
        ("slice", [all, start, end]) => {
            list(items(all)?.get(position(start)?..position(end)?).ok_or(Failure::Invalid)?.to_vec())
        }
        ("chunklist", [all, size]) if position(size)? > 0 => {
            list(items(all)?.chunks(position(size)?).map(|chunk| list(chunk.to_vec())).collect())
        }
        ("range", _) if arguments.iter().any(|bound| fraction(bound).is_some_and(|it| it.fract() != 0.0)) => {
            return Err(Failure::Unknown);
        }
        ("range", [_, ..]) => range(&arguments.iter().map(whole_number).collect::<Outcome<Vec<i64>>>()?)?,
        ("setproduct", _) => product(arguments)?,
        ("one", _) => return Err(Failure::Invalid),
        _ => return searches(name, arguments),
    })
}

fn searches(name: &str, arguments: &[Value]) -> Outcome {
    Ok(match (name, arguments) {
        ("contains" | "index", [all, wanted]) => {
            let truths: Vec<Truth> = items(all)?.iter().map(|item| equals(item, wanted)).collect();
            match truths.iter().position(|truth| *truth == Truth::True) {
                Some(place) if name == "index" => number(place as i64),
                Some(_) => boolean(true),
                None if truths.contains(&Truth::Unknown) => return Err(Failure::Unknown),
                None if name == "index" => return Err(Failure::Invalid),
                None => boolean(false),
            }
        }
        ("alltrue" | "anytrue", [all]) => {
            let decisive = name == "anytrue";
            let truth = |item: &Value| if item.is_null() { Some(false) } else { item.as_bool() };
            match items(all)?.iter().any(|item| truth(item) == Some(decisive)) {
                true => boolean(decisive),
                false if all.items().iter().any(Value::is_unknown) => return Err(Failure::Unknown),
                false => boolean(!decisive),
            }
        }
        ("matchkeys", [values, keys, wanted]) if items(values)?.len() == items(keys)?.len() => {
            if [keys, wanted].iter().any(|all| unknown::is_opaque(&identity(all))) {
                return Err(Failure::Unknown);
            }
            let wanted = first_places(items(wanted)?);
            let pairs = values.items().iter().zip(keys.items());
            let matching = pairs.filter(|(_, key)| wanted.contains_key(identity(key).as_str()));
            list(matching.map(|(value, _)| value.clone()).collect())
        }
        _ => return on_maps(name, arguments),
    })
}

fn on_maps(name: &str, arguments: &[Value]) -> Outcome {
    Ok(match (name, arguments) {
        ("keys", [all]) => list(entries(all)?.into_iter().map(|entry| Value::from_text(entry.key)).collect()),
        ("values", [all]) if all.is_map() => list(sorted(all.entries()).into_iter().map(|entry| entry.value).collect()),
        ("zipmap", [keys, values]) if items(keys)?.len() == items(values)?.len() => {
            let pairs = keys.items().iter().zip(values.items());
            map(pairs.map(|(key, value)| Entry::new(identity(key), value.clone())).collect())
        }
        ("transpose", [all]) => {
            let mut turned = Vec::new();
            for Entry { key, value } in entries(all)? {
                let key = Value::from_text(key);
                turned.extend(items(&value)?.iter().map(|item| Entry::new(identity(item), key.clone())));
            }
            map(grouped(turned))
        }
        ("values" | "zipmap", _) => return Err(Failure::Invalid),
        _ => return Err(Failure::OtherGroup),
    })
}

fn range(bounds: &[i64]) -> Outcome {
    let towards = |start: i64, end: i64| if start <= end { 1 } else { -1 };
    let (start, end, step) = match *bounds {
        [end] => (0, end, towards(0, end)),
        [start, end] => (start, end, towards(start, end)),
        [start, end, step] if step != 0 => (start, end, step),
        _ => return Err(Failure::Invalid),
    };
    let numbers = std::iter::successors(Some(start), |last| last.checked_add(step));
    let numbers: Vec<Value> = numbers
        .take_while(|next| if step > 0 { *next < end } else { *next > end })
        .take(MAX_RANGE + 1)
        .map(number)
        .collect();
    if numbers.len() > MAX_RANGE { Err(Failure::Invalid) } else { Ok(list(numbers)) }
}

fn product(factors: &[Value]) -> Outcome {
    let mut rows: Vec<Vec<Value>> = vec![Vec::new()];
    for factor in factors {
        let factor = items(factor)?;
        if rows.len().saturating_mul(factor.len()) > MAX_INSTANCES || factors.len() > 16 {
            return Err(Failure::TooLarge);
        }
        rows =
            rows.iter().flat_map(|row| factor.iter().map(|item| row.iter().chain([item]).cloned().collect())).collect();
    }
    Ok(list(rows.into_iter().map(list).collect()))
}
