//! The documents that a setting holds as text, such as a configuration file in a ConfigMap.

use rolefit_syntax::text::Text;
use rolefit_syntax::{Entry, Value, parse_yaml};

/// A value that is no string is its own document. Text that does not parse, as a template seldom does, holds none.
pub fn documents(value: &Value) -> Vec<Value> {
    let Some(text) = value.text() else { return vec![value.clone()] };
    if text.lines().any(|line| section_name(line).is_some()) {
        return vec![sections(text, value)];
    }
    let parsed = parse_yaml(text);
    if parsed.errors.is_empty() { parsed.documents } else { Vec::new() }
}

fn section_name(line: &str) -> Option<&str> {
    let name = line.trim().strip_prefix('[')?.strip_suffix(']')?;
    (!name.is_empty() && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')).then_some(name)
}

/// Fluent Bit's classic format, in the shape of its YAML one: `[OUTPUT]` becomes an item of `pipeline.outputs`.
fn sections(text: &Text, value: &Value) -> Value {
    let mut found = Vec::<(String, Vec<Entry>)>::new();
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with(['#', '@'])) {
        if let Some(name) = section_name(line) {
            found.push((name.to_ascii_lowercase() + "s", Vec::new()));
        } else if let Some(((key, setting), (_, entries))) = line.split_once(char::is_whitespace).zip(found.last_mut())
        {
            entries.push(Entry::new(key.to_ascii_lowercase(), Value::from_text(text.part(setting.trim_start()))));
        }
    }
    let mut lists = indexmap::IndexMap::<String, Vec<Value>>::new();
    for (name, entries) in found {
        lists.entry(name).or_default().push(Value::from_entries(entries, value.span));
    }
    let entries = lists.into_iter().map(|(name, items)| Entry::new(name, Value::from_items(items, value.span)));
    Value::from_entries(vec![Entry::new("pipeline", Value::from_entries(entries.collect(), value.span))], value.span)
}
