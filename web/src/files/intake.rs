//! Files that are pasted, dropped or chosen. All of them are the user's, so a sample gives way to each.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::web_sys::HtmlElement;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::Pane;
use super::piece::is_piece;
use crate::host;
use crate::session::{Action, Notice, Session};
use crate::widgets::effect;
use crate::words::{self, Tone};
use crate::workspace::{self, File, Mode, Namesake, Side};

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
    let is_edit = in_editor && (!is_sample || is_piece(&text));
    let is_generating = session.workspace.read_untracked().mode == Mode::Generate;
    if is_edit || text.trim().is_empty() || (is_generating && is_piece(&text)) {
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
    let news = if is_sample { "Replaced the sample with your paste." } else { "Added your paste as a file." };
    session.tell(Tone::Good, news);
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
    let mut news = match files.len() {
        0 => "Found no file there that rolefit reads.".to_owned(),
        count => format!("Opened {}.", words::count(count, "file")),
    };
    let is_whole = !files.is_empty() && unread.is_empty();
    let mut namesakes = Vec::new();
    if !files.is_empty() {
        session.change("the opening of files", |workspace| {
            workspace.dismiss_sample();
            workspace.unread += unread.len();
            namesakes = workspace::add_files(workspace.side_mut(side), files);
            if workspace.mode == Mode::Generate {
                workspace.mode = Mode::Check;
            }
        });
    }
    if let Some(first) = unread.first() {
        let files = words::count(unread.len(), "file");
        news += &format!(" Left out {files} that could not be read or did not fit, such as `{first}`.");
    }
    let Some(Namesake { taken, given }) = namesakes.first() else {
        return session.tell(if is_whole { Tone::Good } else { Tone::Doubtful }, news);
    };
    news += &format!(" `{taken}` was open already, so the new one is `{given}`. Both count.");
    let replace = move || {
        session
            .change("the replacement", |workspace| workspace::replace_namesakes(workspace.side_mut(side), &namesakes));
        session.tell(Tone::Good, "Kept only the newer.");
    };
    let offer: Action = Arc::new(replace);
    session.notice.set(Some(Notice { tone: Tone::Doubtful, text: news, offer: Some(("Replace the older", offer)) }));
}
