//! The JSON Schema of a catalog file, for editors.

use schemars::generate::SchemaSettings;
use schemars::transform::{Transform, transform_subschemas};
use schemars::{Schema, SchemaGenerator, json_schema};

pub fn json_schema() -> Schema {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<super::file::File>();
    Lenient.transform(&mut schema);
    schema.insert("title".into(), "A rolefit catalog file".into());
    // An editor holds each YAML document against the schema, and a file may have several.
    schema.remove("required");
    schema
}

pub(super) fn severity(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "description": "A generated policy leaves `info` out.", "enum": ["error", "warning", "info"] })
}

/// Admits what the reader does: a lone item for a list, and any scalar for text.
struct Lenient;

impl Transform for Lenient {
    fn transform(&mut self, schema: &mut Schema) {
        transform_subschemas(self, schema);
        if let Some(item) = schema.remove("items") {
            schema.remove("type");
            schema
                .insert("anyOf".into(), vec![json_schema!({ "type": "array", "items": item }).to_value(), item].into());
        } else if let Some(kinds) = schema.get("type")
            && kinds.to_string().contains("\"string\"")
            && schema.get("const").or(schema.get("enum")).is_none()
        {
            schema.insert("type".into(), vec!["string", "number", "boolean"].into());
        }
    }
}
