//! The dialog that opens an example or a draft.

use leptos::prelude::*;

use super::library::{self, Draft, Example, Library};
use crate::history::{Direction, State};
use crate::host;
use crate::session::Session;
use crate::widgets::{Button, Icon, block, dialog, label, live, maybe, prose};
use crate::workspace::Workspace;

pub fn gallery(session: Session, library: Library) -> AnyView {
    let open = RwSignal::new(false);
    let content = move || {
        let examples = library.examples.read_value();
        let cards = examples.iter().enumerate().map(|(index, example)| card(library, open, index, example)).collect();
        let empty = Button::new("plain", "Start empty").icon(Icon::PLUS).on_click(move || {
            library.open_new("the empty start", Workspace::default());
            open.set(false);
        });
        block("dialog-body", vec![block("cards", cards), draft_list(session, library, open), block("", vec![empty])])
    };
    let button = Button::new("plain", "Examples").icon(Icon::GRID).on_click(move || open.set(true));
    vec![button, dialog("Examples and drafts", open, Box::new(content))].into_any()
}

fn card(library: Library, open: RwSignal<bool>, index: usize, example: &Example) -> AnyView {
    let fragment = format!("#example={}", example.name);
    let formats = block("formats", example.formats.iter().map(|format| label("tag", format)).collect());
    let details = vec![label("muted", &example.summary), formats].into_any();
    Button::new("card", &example.title).extra(Some(details)).on_click(move || {
        library.open_example(index);
        host::replace_fragment(&fragment);
        open.set(false);
    })
}

fn draft_list(session: Session, library: Library, open: RwSignal<bool>) -> AnyView {
    let row = move |Draft { id, title, detail }: Draft| {
        let to_delete = id.clone();
        let delete = Button::symbol(Icon::CLOSE, &format!("Delete the draft {title}")).on_click(move || {
            session.delete_draft(&to_delete);
            session.focus("dialog .undo");
        });
        let resume = Button::new("card", &title).extra(Some(label("muted", &detail)));
        block("draft", vec![resume.on_click(move || open.set(!library.open_draft(&id))), delete])
    };
    live(move || {
        // The dialog covers the page's own Undo.
        let history = session.history.read();
        let deleted =
            history.next(Direction::Back).filter(|step| matches!(step.state, State::Stored { .. })).map(|_| {
                let undo =
                    Button::new("undo", "Undo").icon(Icon::UNDO).on_click(move || session.travel(Direction::Back));
                block("toast", vec![prose("", "Deleted a draft."), undo])
            });
        let rows: Vec<_> = library::drafts().into_iter().map(row).collect();
        let heading = (!rows.is_empty()).then(|| view! { <h3>"Your drafts, kept in this browser"</h3> }.into_any());
        vec![maybe(heading), maybe(deleted), block("cards", rows)].into_any()
    })
}
