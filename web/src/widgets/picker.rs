//! A list that can be searched: ARIA's combobox pattern.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::prelude::*;

use super::{Icon, block, effect, label, live, maybe};
use crate::{host, words};

const MAX_CHOICES_SHOWN: usize = 300;
const PAGE: usize = 10;

type Search = Box<dyn Fn(&str) -> Vec<Choice> + Send + Sync>;

#[derive(Clone, PartialEq)]
pub struct Choice {
    /// `None` is the choice of not choosing.
    pub value: Option<String>,
    pub title: String,
    pub detail: String,
}

impl Choice {
    /// The choices that have each word of `query`.
    pub fn search(query: &str, all: impl Iterator<Item = Self>) -> Vec<Self> {
        all.filter(|choice| words::matches(query, &format!("{} {}", choice.title, choice.detail))).collect()
    }
}

pub struct Picker {
    pub name: &'static str,
    /// The text of the closed field, and a note beside it.
    pub shown: Box<dyn Fn() -> (String, &'static str) + Send + Sync>,
    /// The choices that fit what has been typed, the likeliest first.
    pub choices: Search,
    pub picked: Arc<dyn Fn(Option<String>) + Send + Sync>,
}

#[derive(Clone, Copy)]
struct List {
    id: usize,
    /// `None` while the list is closed.
    query: RwSignal<Option<String>>,
    cursor: RwSignal<usize>,
    found: Memo<Vec<Choice>>,
    picked: StoredValue<Arc<dyn Fn(Option<String>) + Send + Sync>>,
}

impl List {
    fn is_open(self) -> bool {
        self.query.read().is_some()
    }

    fn option_id(self, index: usize) -> String {
        format!("picker-{}-{index}", self.id)
    }

    fn open_at(self, title: &str) {
        self.query.set(Some(String::new()));
        self.cursor.set(self.found.read().iter().position(|choice| choice.title == title).unwrap_or(0));
    }

    fn search(self, query: String) {
        self.query.set(Some(query.clone()));
        // Someone who types a whole name means that one, not a longer one that holds it.
        self.cursor.set(self.found.read().iter().position(|choice| choice.title == query.trim()).unwrap_or(0));
    }

    fn pick(self, index: usize) {
        let choice = self.found.read().get(index).cloned();
        if let Some(choice) = choice {
            self.query.set(None);
            self.picked.get_value()(choice.value);
        }
    }

    /// Returns whether the key meant something.
    fn press(self, key: &str, title: &str) -> bool {
        let at = self.cursor.get();
        let last = self.found.read().len().saturating_sub(1);
        match (self.is_open(), key) {
            (false, "ArrowDown" | "ArrowUp" | "Enter") => self.open_at(title),
            (true, "ArrowDown") => self.cursor.set(last.min(at + 1)),
            (true, "ArrowUp") => self.cursor.set(at.saturating_sub(1)),
            (true, "PageDown") => self.cursor.set(last.min(at + PAGE)),
            (true, "PageUp") => self.cursor.set(at.saturating_sub(PAGE)),
            (true, "Enter") => self.pick(at),
            (true, "Escape") => self.query.set(None),
            _ => return false,
        }
        true
    }

    fn options(self) -> AnyView {
        let option = |(index, choice): (usize, &Choice)| {
            let current = index == self.cursor.get();
            view! {
                <div
                    role="option"
                    id=self.option_id(index)
                    class=if current { "current" } else { "" }
                    aria-selected=if current { "true" } else { "false" }
                    on:click=move |_| self.pick(index)
                >
                    {vec![label("", &choice.title), label("muted", &choice.detail)]}
                </div>
            }
            .into_any()
        };
        self.found.read().iter().enumerate().map(option).collect::<Vec<_>>().into_any()
    }
}

impl Picker {
    pub fn view(self) -> AnyView {
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
        let Self { name, shown, choices, picked } = self;
        let shown = Memo::new(move |_| shown());
        let query = RwSignal::new(None::<String>);
        let found = Memo::new(move |_| {
            let Some(query) = query.get() else { return Vec::new() };
            choices(&query).into_iter().take(MAX_CHOICES_SHOWN).collect()
        });
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let list = List { id, query, cursor: RwSignal::new(0), found, picked: StoredValue::new(picked) };

        let listbox = NodeRef::<Div>::new();
        effect(move || {
            list.cursor.track();
            if let Some(listbox) = listbox.get() {
                host::scroll_to_current(&listbox);
            }
        });
        let note = move || {
            let text = if list.is_open() && found.read().is_empty() { "no match" } else { shown.read().1 };
            maybe((!text.is_empty()).then(|| label("tag", text)))
        };
        let options = view! {
            // Pressing the mouse on the list must not take the focus from the field, which would close it.
            <div
                class="options"
                role="listbox"
                id=format!("picker-{id}")
                aria-label=name
                node_ref=listbox
                on:mousedown=|event| event.prevent_default()
            >
                {live(move || list.options())}
            </div>
        };
        let field = live(move || field(list, name, shown.get().0));
        block("picker", vec![label("picker-name", name), field, live(note), Icon::CHEVRON.view(), options.into_any()])
    }
}

/// The field holds only the query. The current choice is its placeholder, so typing always starts a search.
fn field(list: List, name: &'static str, title: String) -> AnyView {
    let expanded = !list.found.read().is_empty();
    let on_key = title.clone();
    let on_click = title.clone();
    let pressed = move |event: KeyboardEvent| {
        if list.press(&event.key(), &on_key) {
            event.prevent_default();
        }
    };
    view! {
        <input
            type="text"
            role="combobox"
            autocomplete="off"
            spellcheck="false"
            aria-autocomplete="list"
            aria-label=format!("{name}: {title}")
            aria-controls=format!("picker-{}", list.id)
            aria-expanded=if expanded { "true" } else { "false" }
            aria-activedescendant=expanded.then(|| list.option_id(list.cursor.get()))
            placeholder=title
            prop:value=list.query.get().unwrap_or_default()
            on:input=move |event| list.search(event_target_value(&event))
            on:keydown=pressed
            on:click=move |_| if list.is_open() { list.query.set(None) } else { list.open_at(&on_click) }
            on:blur=move |_| list.query.set(None)
        />
    }
    .into_any()
}
