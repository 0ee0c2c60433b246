//! The text of `yamlencode`, which templates indent and splice, so its layout matters.

use rolefit_syntax::text::{Text, TextBuilder};
use rolefit_syntax::{Kind, Value, to_json};

use super::collection::sorted;

pub fn to_yaml(tree: &Value) -> Text {
    let mut yaml = TextBuilder::default();
    write(tree, "", &mut yaml);
    yaml.finish()
}

/// Goes on where the line stands, and starts each further line with `margin`.
fn write(value: &Value, margin: &str, yaml: &mut TextBuilder) {
    let deeper = format!("{margin}  ");
    match &value.kind {
        Kind::List(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                write(item, &deeper, yaml.push_str(if index > 0 { margin } else { "" }).push_str("- "));
            }
        }
        Kind::Map(entries) if !entries.is_empty() => {
            for (index, entry) in sorted(entries).into_iter().enumerate() {
                yaml.push_str(if index > 0 { margin } else { "" }).push(&to_json(&Value::from_text(entry.key)));
                match &entry.value.kind {
                    Kind::List(items) if !items.is_empty() => {
                        write(&entry.value, margin, yaml.push_str(":\n").push_str(margin))
                    }
                    Kind::Map(inner) if !inner.is_empty() => {
                        write(&entry.value, &deeper, yaml.push_str(":\n").push_str(&deeper))
                    }
                    _ => write(&entry.value, &deeper, yaml.push_str(": ")),
                }
            }
        }
        _ => _ = yaml.push(&to_json(value)).push_str("\n"),
    }
}
