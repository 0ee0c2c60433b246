//! The status bar: what has just happened or else the catalog's date, with Undo and Redo. It has a place of its own in
//! the layout, so it covers nothing.

use leptos::prelude::*;

use crate::history::Direction;
use crate::session::{Notice, Session};
use crate::widgets::{Button, Icon, block, live, maybe, prose};

pub fn status_bar(session: Session) -> AnyView {
    let toast = move |Notice { tone, text, offer }| {
        let offer = offer.map(|(text, take)| Button::new("plain", text).on_click(move || take()));
        let dismiss = Button::symbol(Icon::CLOSE, "Dismiss").on_click(move || session.notice.set(None));
        block(&format!("toast {}", tone.class()), vec![tone.icon().view(), prose("", &text), maybe(offer), dismiss])
    };
    let travel = move |direction, class, icon, text: &'static str| {
        live(move || {
            let what = session.history.read().next(direction).map(|step| step.what.replace('`', ""));
            Button::new(class, text)
                .icon(icon)
                .hint(&format!("{text} {}", what.as_deref().unwrap_or("nothing")))
                .disabled(what.is_none())
                .on_click(move || session.travel(direction))
        })
    };
    let catalog = move || session.about.read().as_ref().map(|about| format!("Catalog of {}", about.catalog_date));
    view! {
        <div class="status-bar">
            <span class="catalog-date">{catalog}</span>
            <div class="toasts" role="status">{live(move || maybe(session.notice.get().map(toast)))}</div>
            {travel(Direction::Back, "undo", Icon::UNDO, "Undo")}
            {travel(Direction::Forward, "redo", Icon::REDO, "Redo")}
        </div>
    }
    .into_any()
}
