//! Building blocks that know nothing of IAM. Views are type-erased: each distinct view type costs download size.

mod button;
mod dialog;
mod icon;
mod picker;

use std::sync::Arc;

pub use button::{Button, switcher};
pub use dialog::dialog;
pub use icon::Icon;
use leptos::prelude::*;
pub use picker::{Choice, Picker};

use crate::words::Tone;

/// A part that is drawn again, in place, whenever a signal that it reads changes.
pub fn live(draw: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn erased(draw: Arc<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        (move || draw()).into_any()
    }
    erased(Arc::new(draw))
}

/// Runs `run` soon, and again whenever a signal that it reads changes. Type-erased, as `live` is.
pub fn effect(run: impl FnMut() + 'static) {
    fn erased(run: Box<dyn FnMut()>) {
        Effect::new(run);
    }
    erased(Box::new(run));
}

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn maybe(view: Option<AnyView>) -> AnyView {
    view.unwrap_or_else(nothing)
}

pub fn block(class: &str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class.to_owned()>{children}</div> }.into_any()
}

pub fn label(class: &str, text: &str) -> AnyView {
    view! { <span class=class.to_owned()>{text.to_owned()}</span> }.into_any()
}

pub fn code(text: &str) -> AnyView {
    view! { <code>{text.to_owned()}</code> }.into_any()
}

/// A paragraph in which names stand between backticks, as in the core's messages. All of it stays text.
pub fn prose(class: &str, text: &str) -> AnyView {
    let part = |(index, part)| if index % 2 == 1 { code(part) } else { String::from(part).into_any() };
    let parts: Vec<AnyView> = text.split('`').enumerate().map(part).collect();
    view! { <p class=class.to_owned()>{parts}</p> }.into_any()
}

pub fn badge(tone: Tone, text: &str) -> AnyView {
    view! { <span class=format!("badge {}", tone.class())>{tone.icon().view()} {text.to_owned()}</span> }.into_any()
}

/// Opens beside the page, which holds the user's work.
pub fn outside_link(href: String, text: &str) -> AnyView {
    view! { <a href=href target="_blank" rel="noopener">{text.to_owned()} {Icon::OUTSIDE.view()}</a> }.into_any()
}

pub fn table(name: &'static str, headings: &[&'static str], rows: Vec<Vec<AnyView>>) -> AnyView {
    let headings: Vec<_> = headings.iter().map(|&heading| view! { <th scope="col">{heading}</th> }).collect();
    let row = |cells: Vec<AnyView>| view! { <tr>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> };
    view! {
        <table aria-label=name>
            <thead><tr>{headings}</tr></thead>
            <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

pub struct Field<'a> {
    pub name: &'a str,
    pub value: &'a str,
    pub placeholder: &'a str,
}

impl Field<'_> {
    /// A text field that reports each key press.
    pub fn on_input(self, changed: impl Fn(String) + Send + Sync + 'static) -> AnyView {
        self.view(false, Arc::new(changed))
    }

    /// A text field that reports on Enter, and when it is left.
    pub fn on_commit(self, changed: impl Fn(String) + Send + Sync + 'static) -> AnyView {
        self.view(true, Arc::new(changed))
    }

    fn view(self, waits: bool, changed: Arc<dyn Fn(String) + Send + Sync>) -> AnyView {
        let committed = changed.clone();
        view! {
            <input
                type="text"
                spellcheck="false"
                aria-label=self.name.to_owned()
                placeholder=self.placeholder.to_owned()
                prop:value=self.value.to_owned()
                on:input=move |event| if !waits { changed(event_target_value(&event)) }
                on:change=move |event| if waits { committed(event_target_value(&event)) }
            />
        }
        .into_any()
    }
}

/// A checkbox drawn as a switch.
pub fn switch(title: &str, on: bool, changed: impl Fn(bool) + Send + 'static) -> AnyView {
    let changed: Box<dyn Fn(bool) + Send> = Box::new(changed);
    fn erased(title: String, on: bool, changed: Box<dyn Fn(bool) + Send>) -> AnyView {
        view! {
            <label class="switch">
                <input type="checkbox" role="switch" prop:checked=on on:change=move |event| changed(event_target_checked(&event)) />
                {title}
            </label>
        }
        .into_any()
    }
    erased(title.to_owned(), on, changed)
}
