//! The module's exports, called in a browser.

#![cfg(target_arch = "wasm32")]
#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "a test fails by panicking")]

use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

const POLICY: &str = include_str!("../../examples/spot-tags/policy.json");

fn js(value: &Value) -> JsValue {
    js_sys::JSON::parse(&value.to_string()).unwrap()
}

fn parsed(answer: Result<String, String>) -> Value {
    serde_json::from_str(&answer.unwrap()).unwrap()
}

fn check(inputs: &Value) -> Value {
    parsed(rolefit::check(js(&json!({ "inputs": inputs, "controller": "karpenter@0.33.0" }))))
}

#[wasm_bindgen_test]
fn a_report_crosses_back_to_be_rendered_and_applied() {
    let inputs = json!([{ "name": "policy.json", "text": POLICY }]);
    let report = check(&inputs);
    let text = rolefit::render(js(&report), js(&inputs), js(&json!({}))).unwrap();
    assert!(text.contains("--> policy.json:20:8"), "{text}");
    let mended = parsed(rolefit::apply_fixes(js(&inputs), js(&report["findings"])));
    assert_eq!(check(&mended)["verdict"], "pass");
}

#[wasm_bindgen_test]
fn nothing_to_check_is_not_a_pass() {
    assert_eq!(check(&json!([]))["verdict"], "unchecked");
}

#[wasm_bindgen_test]
fn a_bad_call_is_refused_without_a_trap() {
    assert!(rolefit::check(js(&json!({ "inputs": [], "controller": "carpenter" }))).unwrap_err().contains("karpenter"));
    assert!(rolefit::check(js(&json!({ "inputs": 1 }))).is_err());
    assert!(rolefit::decide(200, b"s3:GetObject\0*\0", 2).is_err());
}

#[wasm_bindgen_test]
fn a_flat_request_carries_its_context() {
    rolefit::compile(0, js(&json!({ "identity": [POLICY] }))).unwrap();
    let decide = |context: &str, count| {
        let flat = format!("ec2:CreateTags\0arn:aws:ec2:eu-west-1:111122223333:fleet/*\0{context}");
        rolefit::decide(0, flat.as_bytes(), count).ok()
    };
    let tagged = "[aws:TagKeys\0,a\0,b\0=aws:RequestTag/kubernetes.io/cluster/prod\0owned\0";
    assert_eq!([decide(tagged, 7), decide("", 2), decide(tagged, 6)], [Some(0), Some(1), None]);
}
