//! Keeps a CodeMirror view in step with the workspace and the report.

use leptos::html::Div;
use leptos::prelude::*;
use rolefit_types::GeneratedFile;
use wasm_bindgen::prelude::*;

use super::Pane;
use crate::host::{self, Editor};
use crate::widgets::effect;
use crate::workspace::{Side, Workspace};

/// Destroys the view when its owner goes.
struct Owned(Editor);

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

/// Makes an editor, and runs `update` on it again whenever a signal that it reads changes.
fn mount(label: &'static str, on_change: JsValue, update: Box<dyn Fn(&Editor)>) -> AnyView {
    let node = NodeRef::<Div>::new();
    let editor = StoredValue::new_local(None::<Owned>);
    effect(move || {
        let Some(node) = node.get() else { return };
        let mut editor = editor.write_value();
        update(&editor.get_or_insert_with(|| Owned(Editor::new(&node, label, on_change.clone()))).0);
    });
    view! { <div class="editor" node_ref=node></div> }.into_any()
}

pub fn editor(pane: Pane, label: &'static str) -> AnyView {
    let Pane { session, side } = pane;
    let edited = Closure::<dyn Fn(String, String, String)>::new(move |name: String, text: String, kind: String| {
        if session.history.is_disposed() {
            return;
        }
        // Nothing of the earlier text is left, so the tab is the user's own.
        let is_own = kind == "whole" && !text.trim().is_empty();
        let write = |workspace: &mut Workspace| match workspace.file_mut(side, &name) {
            Some(file) if !is_own => file.set_text(text),
            _ => workspace.fill_tab(side, &name, &name, text),
        };
        match kind.as_str() {
            "typing" => session.adjust(&format!("the typing in `{name}`"), write),
            _ => session.edit(&format!("the change to `{name}`"), write),
        }
    });
    let marked = StoredValue::new_local(JsValue::UNDEFINED);
    let update = move |editor: &Editor| {
        if let Some((_, file)) = pane.open() {
            editor.show(&file.name, &file.text);
        }
        session.report.track();
        let report = session.raw_report.get_value();
        if side == Side::Files && report != marked.get_value() {
            editor.mark(&report);
            marked.set_value(report);
        }
        if let Some((_, location, showing)) = session.reveal.get().filter(|(wanted, ..)| *wanted == side) {
            session.reveal.set(None);
            editor.reveal(host::encode(&location), host::encode(&showing));
        }
    };
    mount(label, edited.into_js_value(), Box::new(update))
}

pub fn read_only_editor(label: &'static str, file: impl Fn() -> Option<GeneratedFile> + 'static) -> AnyView {
    let update = move |editor: &Editor| match file() {
        Some(file) => editor.show(&file.name, &file.text),
        None => editor.show("", ""),
    };
    mount(label, JsValue::UNDEFINED, Box::new(update))
}
