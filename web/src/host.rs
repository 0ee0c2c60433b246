//! What the page's JavaScript provides. `web/js/host.ts` is the other side.

use js_sys::Promise;
use leptos::web_sys::{Element, HtmlElement};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(raw_module = "rolefit-host")]
extern "C" {
    pub fn ask(channel: u32, job: &str, args: Vec<JsValue>) -> Promise;
    pub fn forget(channel: u32);

    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(parent: &HtmlElement, label: &str, on_change: JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, name: &str, text: &str);
    #[wasm_bindgen(method)]
    pub fn mark(this: &Editor, report: &JsValue);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, location: JsValue, showing: JsValue);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    #[wasm_bindgen(js_name = encodeLink)]
    pub fn encode_link(workspace: JsValue, mask: bool) -> Promise;
    #[wasm_bindgen(js_name = decodeLink)]
    pub fn decode_link(fragment: &str) -> Promise;
    #[wasm_bindgen(js_name = countAccountIds)]
    pub fn count_account_ids(workspace: JsValue) -> usize;

    #[wasm_bindgen(js_name = listDrafts)]
    pub fn list_drafts() -> JsValue;
    #[wasm_bindgen(js_name = loadDraft)]
    pub fn load_draft(id: &str) -> JsValue;
    #[wasm_bindgen(js_name = saveDraft)]
    pub fn save_draft(id: &str, workspace: JsValue, on_failure: &JsValue);
    #[wasm_bindgen(js_name = ownsDraft)]
    pub fn owns_draft(id: &str) -> bool;
    #[wasm_bindgen(js_name = swapDraft)]
    pub fn swap_draft(id: &str, text: Option<String>) -> Option<String>;
    #[wasm_bindgen(js_name = newDraftId)]
    pub fn new_draft_id() -> String;

    #[wasm_bindgen(js_name = chooseFiles)]
    pub fn choose_files(folder: bool, take: JsValue);
    #[wasm_bindgen(js_name = watchZone)]
    pub fn watch_zone(zone: &HtmlElement, take_paste: JsValue, take_files: JsValue);
    #[wasm_bindgen(js_name = watchUndo)]
    pub fn watch_undo(root: &HtmlElement, travel: JsValue);

    #[wasm_bindgen(js_name = drawCluster)]
    pub fn draw_cluster(parent: &HtmlElement, title: &str, identities: JsValue, indexes: JsValue, pick: &JsValue);
    #[wasm_bindgen(js_name = saveCluster)]
    pub fn save_cluster(parent: &HtmlElement, name: &str);

    #[wasm_bindgen(js_name = copyText)]
    pub fn copy_text(text: &str) -> Promise;
    pub fn download(files: JsValue, archive_name: &str);
    #[wasm_bindgen(js_name = replaceFragment)]
    pub fn replace_fragment(fragment: &str);
    #[wasm_bindgen(js_name = hasSelection)]
    pub fn has_selection() -> bool;
    #[wasm_bindgen(js_name = focusSoon)]
    pub fn focus_soon(root: &Element, selector: &str);
    #[wasm_bindgen(js_name = scrollToCurrent)]
    pub fn scroll_to_current(list: &Element);
}

pub fn encode(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

pub fn decode<T: DeserializeOwned>(value: JsValue) -> Result<T, String> {
    serde_wasm_bindgen::from_value(value).map_err(|error| message_of(error.into()))
}

fn message_of(error: JsValue) -> String {
    error.dyn_ref::<js_sys::Error>().map(|error| error.message().into()).unwrap_or_default()
}

pub type Settled = Result<JsValue, String>;

pub fn when_settled(promise: Promise, then: impl FnOnce(Settled) + 'static) {
    fn spawn(promise: Promise, then: Box<dyn FnOnce(Settled)>) {
        wasm_bindgen_futures::spawn_local(async move { then(JsFuture::from(promise).await.map_err(message_of)) });
    }
    spawn(promise, Box::new(then));
}
