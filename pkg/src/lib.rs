//! The WebAssembly module. `pkg/js` checks each call's shape before it gets here.
//!
//! Calls come in as JavaScript values, so that a large input is copied once. Answers go out as JSON text, which the
//! engine parses faster than the module could build the objects. A bad call throws a string; all else is a trap.

mod command;
mod decide;

pub use decide::{compile, decide};
use rolefit_core::CallError;
use rolefit_types::{About, CheckCall, Input};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

/// Faster than the standard library's, and a check is mostly small allocations.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// JSON text, or what is wrong with the call.
type Answer = Result<String, String>;

/// The build narrows these to the built-in ids.
#[wasm_bindgen(typescript_custom_section)]
const IDS: &str = "export type RuleName = string;\nexport type ControllerId = string;\nexport type FeatureId = string;";

#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

fn decode<T: DeserializeOwned>(value: JsValue) -> Result<T, String> {
    serde_wasm_bindgen::from_value(value).map_err(|error| error.to_string())
}

fn decode_check(value: JsValue) -> Result<CheckCall, String> {
    let call: CheckCall = decode(value)?;
    make_room(room_for(&call.inputs));
    Ok(call)
}

/// About the most memory that a check of these inputs takes. Source becomes far larger trees than a plan does.
fn room_for(inputs: &[Input]) -> usize {
    inputs.iter().map(|input| input.text.len().min(1 << 20) * 32 + input.text.len() * 4).fold(0, usize::saturating_add)
}

/// Grows the memory in one step. The allocator would take 64 KiB at a time, and each step is slow and sets off the
/// JavaScript engine's garbage collector. Pages that are never touched cost nothing.
fn make_room(bytes: usize) {
    let mut room = Vec::<u8>::new();
    if room.try_reserve_exact(bytes.clamp(1 << 20, 1 << 30)).is_ok() {
        std::hint::black_box(room);
    }
}

fn encode(answer: Result<impl Serialize, CallError>) -> Answer {
    serde_json::to_string(&answer.map_err(|error| error.0)?).map_err(|error| error.to_string())
}

#[wasm_bindgen]
pub fn check(call: JsValue) -> Answer {
    encode(rolefit_core::check(&decode_check(call)?))
}

#[wasm_bindgen]
pub fn audit(call: JsValue) -> Answer {
    encode(rolefit_core::audit(&decode_check(call)?))
}

#[wasm_bindgen]
pub fn matrix(call: JsValue) -> Answer {
    encode(rolefit_core::matrix(&decode_check(call)?))
}

#[wasm_bindgen]
pub fn compare(call: JsValue) -> Answer {
    encode(rolefit_core::compare(&decode(call)?))
}

#[wasm_bindgen]
pub fn upgrade(call: JsValue) -> Answer {
    encode(rolefit_core::upgrade(&decode(call)?))
}

#[wasm_bindgen]
pub fn mend(call: JsValue) -> Answer {
    encode(rolefit_core::mend(&decode_check(call)?))
}

#[wasm_bindgen(js_name = applyFixes)]
pub fn apply_fixes(inputs: JsValue, findings: JsValue) -> Answer {
    encode(Ok(rolefit_core::apply_fixes(&decode::<Vec<_>>(inputs)?, &decode::<Vec<_>>(findings)?)))
}

#[wasm_bindgen]
pub fn render(report: JsValue, inputs: JsValue, options: JsValue) -> Result<String, String> {
    Ok(rolefit_core::report::render(&decode(report)?, &decode::<Vec<_>>(inputs)?, &decode(options)?))
}

#[wasm_bindgen(js_name = decode)]
pub fn decode_file(bytes: &[u8]) -> String {
    rolefit_core::workspace::decode(bytes)
}

#[wasm_bindgen(js_name = isWorthReading)]
pub fn is_worth_reading(path: &str, is_folder: bool) -> bool {
    rolefit_core::workspace::is_worth_reading(path, is_folder)
}

#[wasm_bindgen(js_name = findSecrets)]
pub fn find_secrets(inputs: JsValue) -> Answer {
    encode(Ok(rolefit_core::find_secrets(&decode::<Vec<_>>(inputs)?)))
}

#[wasm_bindgen(js_name = maskSecrets)]
pub fn mask_secrets(inputs: JsValue) -> Answer {
    encode(Ok(rolefit_core::mask_secrets(&decode::<Vec<_>>(inputs)?)))
}

#[wasm_bindgen]
pub fn rules() -> Answer {
    encode(Ok(rolefit_core::report::rules()))
}

#[wasm_bindgen]
pub fn controllers(catalogs: JsValue) -> Answer {
    encode(rolefit_model::catalog::controllers(&decode::<Vec<_>>(catalogs)?))
}

#[wasm_bindgen]
pub fn generate(call: JsValue) -> Answer {
    encode(rolefit_core::generate(&decode(call)?))
}

#[wasm_bindgen]
pub fn needs(call: JsValue) -> Answer {
    encode(rolefit_core::needs(&decode(call)?))
}

#[wasm_bindgen]
pub fn changes(call: JsValue) -> Answer {
    encode(rolefit_core::changes(&decode(call)?))
}

#[wasm_bindgen]
pub fn about() -> Answer {
    encode(Ok(About { version: env!("CARGO_PKG_VERSION").into(), catalog_date: rolefit_model::catalog::DATE.into() }))
}
