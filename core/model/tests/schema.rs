//! Holds the published JSON Schema against the types. With `UPDATE=1` it writes the file.

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/catalog.schema.json");

#[test]
fn the_published_schema_is_current() {
    let schema = format!("{:#}\n", rolefit_model::catalog::schema::json_schema().as_value());
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(PATH, &schema).unwrap();
    }
    assert!(std::fs::read_to_string(PATH).unwrap() == schema, "run this test with `UPDATE=1`");
}
