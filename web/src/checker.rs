//! The embedded checker: the playground's components in one column.

use js_sys::Function;
use leptos::prelude::*;
use leptos::web_sys::HtmlElement;
use serde::Deserialize;
use wasm_bindgen::JsValue;

use crate::link::{LinkOptions, in_view, live_link};
use crate::session::Session;
use crate::widgets::{Button, Icon, block, effect, label, live, maybe, outside_link};
use crate::workspace::{Side, Workspace};
use crate::{files, host, results, status, target};

/// The `CheckerStart` of `web/js/ui.d.ts`.
#[derive(Deserialize)]
pub struct Start {
    starter: Workspace,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    kept: JsValue,
    playground: String,
}

/// The callbacks only dispatch an event and write to storage, and never throw.
pub fn checker(root: HtmlElement, start: Start, on_report: Function, on_change: Function) -> AnyView {
    let playground = start.playground.split('#').next().unwrap_or_default().to_owned();
    let site = playground.rsplit_once('/').map(|(folder, _)| format!("{folder}/")).unwrap_or_default();
    let session = Session::new(root, site);
    session.open("", start.starter, None);
    let starter = StoredValue::new(session.workspace.get_untracked());
    if let Ok(kept) = host::decode(start.kept) {
        session.open("the return of your work", kept, None);
    }
    files::accept_files(session);

    effect(move || {
        if session.report.read().is_some() {
            let _ = on_report.call1(&JsValue::NULL, &session.raw_report.get_value());
        }
    });
    effect(move || {
        let workspace = session.workspace.read();
        let work = if *workspace == *starter.read_value() { JsValue::UNDEFINED } else { host::encode(&*workspace) };
        let _ = on_change.call1(&JsValue::NULL, &work);
    });

    // The reader goes on working there, so account ids stay. Secrets have no place in an address.
    let shared = Memo::new(move |_| in_view(session));
    let link = live_link(move || LinkOptions {
        workspace: shared.get(),
        left_out: Vec::new(),
        mask_accounts: false,
        hide_secrets: true,
    });
    let link = move || {
        let link = link.get().and_then(Result::ok);
        maybe(link.map(|link| outside_link(format!("{playground}{}", link.fragment), "Open in the rolefit playground")))
    };
    let own_bar = move || {
        let restore = move || session.open("the return to the sample", starter.get_value(), None);
        let restore =
            starter.read_value().sample.is_some().then(|| Button::new("link", "Show the sample").on_click(restore));
        let text = block("", vec![label("muted", "Paste or drop your own policy, or more files, to check them.")]);
        block("own-bar", vec![label("tag", "Your files"), text, maybe(restore)])
    };

    view! {
        <div class="checker">
            <div class="toolbar">{target::pickers(session)} {target::release_strip(session)}</div>
            {files::sample_bar(session, "Sample", own_bar)}
            {files::file_pane(session, Side::Files, "Files")}
            {status::status_bar(session)}
            {results::results(session)}
            <div class="checker-foot">
                <span class="private">{Icon::LOCK.view()} "Nothing you paste leaves your browser."</span>
                {live(link)}
            </div>
        </div>
    }
    .into_any()
}
