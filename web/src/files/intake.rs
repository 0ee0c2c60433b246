//! Files that are pasted, dropped or chosen. They are the user's, so they replace a sample.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::web_sys::HtmlElement;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::Pane;
use super::fragment::is_fragment;
use crate::host;
use crate::session::{Action, Notice, Session};
use crate::widgets::effect;
use crate::words::{self, Tone};
use crate::workspace::{self, File, Mode, Renamed, Side};

const PASTED: &str = "pasted";

/// The `Opened` of `web/js/files.ts`.
#[derive(Default, Deserialize)]
struct Opened {
    files: Vec<File>,
    unread: Vec<String>,
}

/// Takes what is pasted or dropped anywhere on the page, once there is a workspace for it to go to.
pub fn accept_files(session: Session) {
    let is_open = Memo::new(move |_| session.opened.get() > 0);
    effect(move || {
        if is_open.get() {
            untrack(|| watch(session, None, &session.root.read_value()));
        }
    });
}

/// `side` is that of the pane which `zone` is, if it is one.
pub fn watch(session: Session, side: Option<Side>, zone: &HtmlElement) {
    let take_paste = Closure::<dyn Fn(String, bool) -> bool>::new(move |text: String, in_editor: bool| {
        !session.history.is_disposed() && paste(pane_for(session, side), text, in_editor)
    });
    host::watch_zone(zone, take_paste.into_js_value(), receiver(session, side));
}

/// Outside the panes, a comparison is filled from left to right.
fn pane_for(session: Session, side: Option<Side>) -> Pane {
    let workspace = session.workspace.read_untracked();
    let lacks_before = workspace.sample.is_some() || workspace.before.iter().all(File::is_blank);
    let next = if workspace.mode == Mode::Compare && lacks_before { Side::Before } else { Side::Files };
    Pane { session, side: side.unwrap_or(next) }
}

/// Returns whether it took the text. If not, the editor inserts it at the cursor.
fn paste(pane: Pane, text: String, in_editor: bool) -> bool {
    let Pane { session, side } = pane;
    let Some((_, open)) = untrack(|| pane.open()) else { return false };
    let is_sample = untrack(|| session.shows_sample());
    let is_edit = in_editor && (!is_sample || is_fragment(&text));
    let is_generating = session.workspace.read_untracked().mode == Mode::Generate;
    if is_edit || text.trim().is_empty() || (is_generating && is_fragment(&text)) {
        return false;
    }
    if is_generating {
        session.set_mode(Mode::Check);
    }
    if is_sample || open.is_blank() {
        session.change("the paste", |workspace| workspace.fill_tab(side, &open.name, PASTED, text));
    } else {
        session.change("the paste", |workspace| workspace.side_mut(side).push(File::new(PASTED, text)));
    }
    let message = if is_sample { "Replaced the sample with your paste." } else { "Added your paste as a file." };
    session.tell(Tone::Good, message);
    true
}

pub fn receiver(session: Session, side: Option<Side>) -> JsValue {
    let take = Closure::<dyn Fn(JsValue)>::new(move |opened: JsValue| {
        if !session.history.is_disposed() {
            open(pane_for(session, side), host::decode(opened).unwrap_or_default());
        }
    });
    take.into_js_value()
}

fn open(pane: Pane, Opened { files, unread }: Opened) {
    let Pane { session, side } = pane;
    let mut message = match files.len() {
        0 => "Found no file there that rolefit reads.".to_owned(),
        count => format!("Opened {}.", words::count(count, "file")),
    };
    let is_whole = !files.is_empty() && unread.is_empty();
    let mut renamed = Vec::new();
    if !files.is_empty() {
        session.change("the opening of files", |workspace| {
            workspace.dismiss_sample();
            workspace.unread += unread.len();
            renamed = workspace::add_files(workspace.side_mut(side), files);
            if workspace.mode == Mode::Generate {
                workspace.mode = Mode::Check;
            }
        });
    }
    if let Some(first) = unread.first() {
        let files = words::count(unread.len(), "file");
        message += &format!(" Left out {files} that could not be read or did not fit, such as `{first}`.");
    }
    let Some(Renamed { original, new }) = renamed.first() else {
        return session.tell(if is_whole { Tone::Good } else { Tone::Caution }, message);
    };
    message += &format!(" `{original}` was open already, so the new one is `{new}`. Both count.");
    let replace = move || {
        session.change("the replacement", |workspace| workspace::replace_originals(workspace.side_mut(side), &renamed));
        session.tell(Tone::Good, "Kept only the newer.");
    };
    let offer: Action = Arc::new(replace);
    session.notice.set(Some(Notice { tone: Tone::Caution, text: message, offer: Some(("Replace the older", offer)) }));
}
