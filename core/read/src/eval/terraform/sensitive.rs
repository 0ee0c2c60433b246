//! A report hides a sensitive value wherever it finds it, and could not once a function has cut or encoded it.

use rolefit_syntax::text::symbol;
use rolefit_syntax::{Kind, Value, to_json};
use rolefit_types::SHORTEST_SECRET;

use super::unknown;

/// The texts of the sensitive variables, each with the unknown that stands for it.
#[derive(Default)]
pub struct Sensitive(Vec<(String, Value)>);

impl Sensitive {
    pub fn add(&mut self, name: &str, value: &Value) {
        match &value.kind {
            Kind::Text(text) if text.len() >= SHORTEST_SECRET && !symbol::occurs_in(text) => {
                if self.0.iter().all(|(known, _)| known != text.as_str()) {
                    self.0.push((text.to_string(), unknown::named(name, text)));
                }
            }
            Kind::List(items) => items.iter().for_each(|item| self.add(name, item)),
            _ => value.entries().iter().for_each(|entry| self.add(name, &entry.value)),
        }
    }

    /// The arguments with an unknown for each sensitive text that the result has in another form, if there is one.
    pub fn withheld(&self, arguments: &[Value], result: &Value) -> Option<Vec<Value>> {
        let is_changed = |secret: &str| {
            let whole = result.as_str().map_or_else(|| to_json(result).to_string(), str::to_owned);
            result.as_bool().is_none() && !whole.to_ascii_lowercase().contains(&secret.to_ascii_lowercase())
        };
        let has = |argument: &Value, secret: &str| argument.as_str().is_some_and(|text| text.contains(secret));
        let is_at_risk = |secret: &str| arguments.iter().any(|it| has(it, secret)) && is_changed(secret);
        let changed: Vec<_> = self.0.iter().filter(|(secret, _)| is_at_risk(secret)).collect();
        let withhold = |argument: Value, (secret, unknown): &&(String, Value)| match has(&argument, secret) {
            true => Value::from_text(argument.str().replace(secret, unknown.str())),
            false => argument,
        };
        (!changed.is_empty()).then(|| arguments.iter().map(|it| changed.iter().fold(it.clone(), withhold)).collect())
    }
}
