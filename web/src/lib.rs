//! The playground and the embeddable checker: two arrangements of the same components.
//!
//! This crate judges nothing. It holds a `Workspace`, asks the core module about it in a worker, and draws the answers.

mod checker;
mod cluster;
mod controls;
mod engine;
mod files;
mod history;
mod host;
mod link;
mod playground;
mod results;
mod session;
mod status;
mod target;
mod widgets;
mod words;
mod workspace;

use leptos::mount::mount_to;
use leptos::prelude::*;
use leptos::web_sys::HtmlElement;
use wasm_bindgen::prelude::*;

/// Keeps a checker alive. `free()` takes it off the page.
#[wasm_bindgen]
pub struct Mounted {
    _handle: UnmountHandle<<AnyView as Render>::State>,
}

#[wasm_bindgen(js_name = mountPlayground)]
pub fn mount_playground(parent: HtmlElement, examples: JsValue) -> Result<(), JsError> {
    let examples = host::decode(examples).map_err(|reason| JsError::new(&reason))?;
    mount_to(parent.clone(), move || playground::playground(parent, examples)).forget();
    Ok(())
}

#[wasm_bindgen(js_name = mountChecker)]
pub fn mount_checker(
    parent: HtmlElement,
    start: JsValue,
    on_report: js_sys::Function,
    on_change: js_sys::Function,
) -> Result<Mounted, JsError> {
    let start = host::decode(start).map_err(|reason| JsError::new(&reason))?;
    let handle = mount_to(parent.clone(), move || checker::checker(parent, start, on_report, on_change));
    Ok(Mounted { _handle: handle })
}
