//! The outlines and facts against the real modules' answers, which `scripts/module-oracle.mjs` records.

use std::collections::BTreeSet;

use super::digest::digest;
use crate::support::call;

#[test]
fn a_known_module_makes_the_roles_that_its_source_makes() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/modules/oracle")).unwrap();
    let cases: String = folder.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert!(!cases.is_empty());
    for line in cases.lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let text = case["call"].as_str().unwrap();
        let ours = digest(&rolefit_core::read(&call("", &[("main.tf.json", text)]))[0].inventory);
        let real: BTreeSet<String> = serde_json::from_value(case["digest"].clone()).unwrap();
        let differences: Vec<_> = ours.symmetric_difference(&real).collect();
        assert!(differences.is_empty(), "{text}\n{differences:#?}");
    }
}
