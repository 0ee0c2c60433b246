//! Keeps secrets out of reports, which are posted in public, and out of share links.

mod find;
mod scan;

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use base64::Engine;
use rolefit_iam::Arn;
use rolefit_model::role_name;
use rolefit_syntax::text::Sources;
use rolefit_types::{Edit, Finding, Input, MaskedInput, Report, SHORTEST_SECRET, Secret, SecretKind};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::find::{Found, find, has_secret};
use crate::CallError;

/// What a report shows in the place of a secret.
pub const MASK: &str = "***";
/// Why a finding has no fix.
pub const SECRET_IN_FIX: &str = "the change would show or copy a secret";
/// From this length on, a value is hidden inside a longer word too.
const UNMISTAKABLE: usize = 8;
/// The fields of an answer that hold rolefit's own words or a file's name.
const OWN_FIELDS: &[&str] = &[
    "input",
    "rule",
    "controller",
    "severity",
    "verdict",
    "status",
    "origin",
    "kind",
    "state",
    "decision",
    "evidence",
    "wiring",
    "order",
    "before",
    "after",
];

pub fn find_secrets(inputs: &[Input]) -> Vec<Secret> {
    let sources = Sources::new(inputs);
    let secret = |Found { input, range, kind }| {
        let offset = |byte| sources.utf16_offset(input as u32, byte as u32);
        Some(Secret {
            input: inputs.get(input)?.name.clone(),
            start: offset(range.start)?,
            end: offset(range.end)?,
            kind,
        })
    };
    find(inputs).into_iter().filter_map(secret).collect()
}

/// The inputs with a stand-in for each secret. Equal secrets get equal stand-ins, so that a check gives the same.
pub fn mask_secrets(inputs: &[Input]) -> Vec<MaskedInput> {
    let secrets = Secrets::new(inputs);
    let mut numbers = HashMap::new();
    let mut masked = Vec::new();
    for (index, input) in inputs.iter().enumerate() {
        let ranges = secrets.ranges(index);
        let text = replaced(&input.text, &ranges, |secret| {
            let next = numbers.len() + 1;
            let number = *numbers.entry(secret).or_insert(next);
            // Both forms are valid base64, and a number stays one.
            if secret.parse::<f64>().is_ok() { (1000 + number).to_string() } else { format!("REDACTED{number:04}") }
        });
        let Input { name, used_as, discovered, .. } = input;
        let hidden = ranges.len() as u32;
        masked.push(MaskedInput { name: name.clone(), text, used_as: *used_as, discovered: *discovered, hidden });
    }
    masked
}

/// `ranges` are in order, and do not overlap.
pub fn replaced<'t>(text: &'t str, ranges: &[Range<usize>], mut with: impl FnMut(&'t str) -> String) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for range in ranges {
        result += text.get(copied..range.start).unwrap_or_default();
        result += &with(text.get(range.clone()).unwrap_or_default());
        copied = range.end;
    }
    result + text.get(copied..).unwrap_or_default()
}

/// Whether any value of a file may be a secret. That matters where the file is too broken to tell which are.
pub fn is_confidential(input: &Input) -> bool {
    input.name.contains(".tfvars") || has_secret(&input.text)
}

pub struct Secrets<'a> {
    inputs: &'a [Input],
    found: Vec<Found>,
    /// Each secret as written, unescaped and decoded. They are in lower case, by their first bytes, longest first.
    values: HashMap<[u8; SHORTEST_SECRET], Vec<(String, SecretKind)>>,
    /// The answers of [`Self::is_public`] so far.
    is_public: RefCell<HashMap<String, bool>>,
}

impl<'a> Secrets<'a> {
    pub fn new(inputs: &'a [Input]) -> Self {
        let found = find(inputs);
        let mut values: HashMap<_, Vec<_>> = HashMap::new();
        for Found { input, range, kind } in &found {
            let written = inputs.get(*input).and_then(|input| input.text.get(range.clone())).unwrap_or_default();
            let unescaped = serde_json::from_str::<String>(&format!("\"{written}\"")).ok();
            let decoded = base64::prelude::BASE64_STANDARD.decode(written).ok().and_then(|bytes| bytes.try_into().ok());
            for value in [Some(written.to_owned()), unescaped, decoded].into_iter().flatten() {
                let value = value.trim().to_ascii_lowercase();
                if let Some(start) = value.as_bytes().first_chunk() {
                    values.entry(*start).or_default().push((value, *kind));
                }
            }
        }
        for alike in values.values_mut() {
            alike.sort_by(|one, other| (other.0.len(), other).cmp(&(one.0.len(), one)));
            alike.dedup();
        }
        Self { inputs, found, values, is_public: RefCell::default() }
    }

    fn places(&self, input: usize) -> &[Found] {
        let [start, end] = [input, input + 1].map(|input| self.found.partition_point(|found| found.input < input));
        self.found.get(start..end).unwrap_or_default()
    }

    /// Where an input has a secret: where it is declared, and wherever its value stands again.
    pub fn ranges(&self, input: usize) -> Vec<Range<usize>> {
        let mut ranges: Vec<_> = self.places(input).iter().map(|found| found.range.clone()).collect();
        ranges.extend(self.inputs.get(input).map(|input| self.occurrences(&input.text)).unwrap_or_default());
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, last| {
            let overlaps = next.start < last.end;
            if overlaps {
                last.end = last.end.max(next.end);
            }
            overlaps
        });
        ranges
    }

    /// A Secret also holds plain settings, such as a region. What the files spell out elsewhere is no secret.
    fn is_public(&self, value: &str) -> bool {
        let is_spelled_out = |(index, input): (usize, &Input)| {
            let places = self.places(index);
            let is_hidden = |at: usize| {
                let next = places.partition_point(|found| found.range.end <= at);
                places.get(next).is_some_and(|found| found.range.start <= at)
            };
            input
                .text
                .match_indices(value)
                .any(|(at, _)| !is_hidden(at) && stands_alone(&input.text, at..at + value.len()))
        };
        let mut known = self.is_public.borrow_mut();
        *known.entry(value.into()).or_insert_with(|| self.inputs.iter().enumerate().any(is_spelled_out))
    }

    fn occurrences(&self, text: &str) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        if self.values.is_empty() {
            return ranges;
        }
        let lower = text.to_ascii_lowercase();
        let mut at = 0;
        while let Some(start) = lower.as_bytes().get(at..).and_then(<[u8]>::first_chunk) {
            let is_here = |(value, kind): &&(String, SecretKind)| {
                let range = at..at + value.len();
                let may_be_public = *kind == SecretKind::SecretData || is_name(value);
                lower.get(range.clone()) == Some(value)
                    && (value.len() >= UNMISTAKABLE || stands_alone(text, range.clone()))
                    && !(may_be_public && self.is_public(text.get(range).unwrap_or_default()))
            };
            match self.values.get(start).and_then(|candidates| candidates.iter().find(is_here)) {
                Some((value, _)) => {
                    ranges.push(at..at + value.len());
                    at += value.len();
                }
                None => at += 1,
            }
        }
        ranges
    }

    pub fn mask(&self, text: &str) -> String {
        replaced(text, &self.occurrences(text), |_| MASK.into())
    }

    /// Masks every text of an answer, so that a field that is added later is covered too.
    pub fn mask_all<T: Serialize + DeserializeOwned>(&self, answer: T) -> Result<T, CallError> {
        if self.values.is_empty() {
            return Ok(answer);
        }
        let failed = |_| CallError("the answer could not be cleared of secrets, which is a bug in rolefit".into());
        let mut tree = serde_json::to_value(&answer).map_err(failed)?;
        if self.mask_tree(&mut tree) { serde_json::from_value(tree).map_err(failed) } else { Ok(answer) }
    }

    /// Gives whether anything changed.
    fn mask_tree(&self, tree: &mut Value) -> bool {
        match tree {
            Value::String(text) => {
                let masked = self.mask(text);
                std::mem::replace(text, masked) != *text
            }
            Value::Array(items) => items.iter_mut().fold(false, |changed, item| self.mask_tree(item) | changed),
            Value::Object(members) => {
                let mut changed = false;
                for (key, mut value) in std::mem::take(members) {
                    // A fix is either whole or not offered.
                    let is_own = key == "edits" || (value.is_string() && OWN_FIELDS.contains(&key.as_str()));
                    changed |= !is_own && self.mask_tree(&mut value);
                    // Condition keys may hold a user's value. Field names have no colon.
                    let masked = if key.contains(':') { self.mask(&key) } else { key.clone() };
                    changed |= masked != key;
                    members.insert(masked, value);
                }
                changed
            }
            _ => false,
        }
    }

    /// Whether an edit would show a secret, or copy one to another place.
    pub fn is_in(&self, edit: &Edit) -> bool {
        if self.found.is_empty() {
            return false;
        }
        let Some((index, input)) = self.inputs.iter().enumerate().find(|(_, input)| input.name == edit.input) else {
            return false;
        };
        let sources = Sources::new(std::slice::from_ref(input));
        let offset = |byte: usize| sources.utf16_offset(0, byte as u32).unwrap_or_default();
        let overlaps = |range: &Range<usize>| offset(range.start) < edit.end && edit.start < offset(range.end);
        // The ARN of a role that the other files name gives nothing away, though a Secret holds it.
        let is_known_role = |range: &Range<usize>| {
            let text = input.text.get(range.clone()).unwrap_or_default();
            Arn::parse(text).is_some_and(|arn| arn.resource_type() == "role") && self.is_public(role_name(text))
        };
        !self.occurrences(&edit.text).is_empty()
            || self.ranges(index).iter().any(|it| overlaps(it) && !is_known_role(it))
    }

    pub fn clear_report(&self, mut report: Report) -> Result<Report, CallError> {
        report.findings.iter_mut().chain(&mut report.silenced).for_each(|finding| self.clear(finding));
        self.mask_all(report)
    }

    /// Takes out of a finding what masking its words would miss.
    pub fn clear(&self, finding: &mut Finding) {
        self.mask_quotations(finding);
        if finding.fix.iter().flat_map(|fix| &fix.edits).any(|edit| self.is_in(edit)) {
            crate::fix::withdraw(finding, SECRET_IN_FIX);
        }
    }

    /// A syntax error quotes what it met, and in a broken file that may be any part of a secret.
    fn mask_quotations(&self, finding: &mut Finding) {
        let name = finding.locations.first().map(|place| &place.input).filter(|_| finding.rule == "syntax");
        let Some(input) = self.inputs.iter().find(|input| Some(&input.name) == name) else { return };
        if !is_confidential(input) {
            return;
        }
        let labels = finding.locations.iter_mut().filter_map(|place| place.label.as_mut());
        for text in labels.chain(&mut finding.help).chain([&mut finding.message]) {
            let is_quoted = |code: &str| code.contains(char::is_alphanumeric) && input.text.contains(code);
            let parts = text.split('`').enumerate();
            let parts: Vec<_> =
                parts.map(|(at, part)| if at % 2 == 1 && is_quoted(part) { MASK } else { part }).collect();
            *text = parts.join("`");
        }
    }
}

/// An external id may be a cluster's or a workload's name, which the report cannot do without.
fn is_name(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
}

fn stands_alone(text: &str, range: Range<usize>) -> bool {
    let (before, after) = (text.get(..range.start).unwrap_or_default(), text.get(range.end..).unwrap_or_default());
    !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
}
