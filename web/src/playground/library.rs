//! Where a workspace comes from and goes to: examples, shared links and drafts.

use leptos::prelude::*;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::host;
use crate::session::Session;
use crate::widgets::effect;
use crate::words::Tone;
use crate::workspace::Workspace;

const OPENING_A_LINK: &str = "the opening of a link";
const DAMAGED: &str = "This link is damaged: it was probably cut short when it was copied.";

#[derive(Clone, Deserialize)]
pub struct Example {
    pub name: String,
    pub title: String,
    pub summary: String,
    pub formats: Vec<String>,
    pub workspace: Workspace,
}

#[derive(Deserialize)]
pub struct Draft {
    pub id: String,
    pub title: String,
    pub detail: String,
}

pub fn drafts() -> Vec<Draft> {
    host::decode(host::list_drafts()).unwrap_or_default()
}

#[derive(Clone, Copy)]
pub struct Library {
    session: Session,
    pub examples: StoredValue<Vec<Example>>,
    /// The workspace as it was opened or last saved, which needs no saving.
    stored: StoredValue<Workspace>,
}

impl Library {
    pub fn start(session: Session, examples: Vec<Example>) -> Self {
        let library =
            Self { session, examples: StoredValue::new(examples), stored: StoredValue::new(Workspace::default()) };
        library.follow_address();
        // The listener lives as long as the page.
        let _ = window_event_listener_untyped("hashchange", move |_| library.follow_address());
        library.keep_saving();
        library
    }

    pub fn open_example(self, index: usize) {
        let example = self.examples.read_value().get(index).cloned();
        if let Some(example) = example {
            self.open("the opening of an example", example.workspace, None);
        }
    }

    pub fn open_draft(self, id: &str) -> bool {
        let Ok(workspace) = host::decode(host::load_draft(id)) else { return false };
        self.open("the opening of a draft", workspace, Some(id.into()));
        host::replace_fragment("");
        true
    }

    /// Starts a new draft, and leaves the present one as it is.
    pub fn open_new(self, what: &str, workspace: Workspace) {
        self.open(what, workspace, None);
        self.stored.set_value(Workspace::default());
        host::replace_fragment("");
    }

    fn open(self, what: &str, workspace: Workspace, draft: Option<String>) {
        self.session.open(what, workspace, draft);
        self.stored.set_value(self.session.workspace.get_untracked());
    }

    fn follow_address(self) {
        let fragment = window().location().hash().unwrap_or_default();
        self.session.notice.set(None);
        match fragment.trim_start_matches('#').split_once('=') {
            None if fragment.len() <= 1 => self.resume(),
            Some(("example", name)) => self.open_named_example(name),
            Some(("controller", subject)) => {
                let (id, release) = subject.split_once('@').map_or((subject, None), |(id, at)| (id, Some(at.into())));
                let workspace = Workspace { controller: Some(id.into()), release, ..Workspace::default() };
                self.open(OPENING_A_LINK, workspace, None);
            }
            Some(("v1", _)) => self.open_link(fragment.clone()),
            Some((version, _)) if version.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok()) => {
                self.refuse("This link was made by a newer rolefit, which this page cannot read.");
            }
            _ => self.refuse(DAMAGED),
        }
    }

    fn open_named_example(self, name: &str) {
        let examples = self.examples.get_value();
        match examples.iter().position(|example| example.name == name) {
            Some(index) => self.open_example(index),
            None => {
                let names: Vec<_> = examples.iter().map(|example| format!("`{}`", example.name)).collect();
                self.refuse(&format!("There is no such example. There are {}.", names.join(", ")));
            }
        }
    }

    fn open_link(self, fragment: String) {
        host::when_settled(host::decode_link(&fragment), move |decoded| {
            if window().location().hash().ok() != Some(fragment) {
                return;
            }
            let Ok(workspace) = decoded.and_then(host::decode) else { return self.refuse(DAMAGED) };
            self.open(OPENING_A_LINK, workspace, None);
            if !drafts().is_empty() {
                self.session.tell(Tone::Good, "Opened a shared link. Your own draft is kept under Examples.");
            }
        });
    }

    /// Opens the user's latest draft, or on a first visit the first example.
    fn resume(self) {
        if !drafts().iter().any(|draft| self.open_draft(&draft.id)) {
            self.open_example(0);
        }
    }

    fn refuse(self, reason: &str) {
        if self.session.opened.get_untracked() == 0 {
            self.resume();
        }
        self.session.tell(Tone::Bad, format!("{reason} What you see is not from the link."));
    }

    fn keep_saving(self) {
        let session = self.session;
        let on_failure = Closure::<dyn Fn()>::new(move || {
            let advice = "Download the files, or delete older drafts under Examples.";
            session.tell(Tone::Caution, format!("The browser did not store this draft. {advice}"));
        });
        let on_failure = on_failure.into_js_value();
        effect(move || {
            let workspace = session.workspace.get();
            let stored = self.stored.get_value();
            let id = session.draft.get_value();
            // To look at a draft in another view changes nothing in it.
            if (Workspace { mode: workspace.mode, format: workspace.format, ..stored }) == workspace
                && !host::owns_draft(&id)
            {
                return;
            }
            if workspace.holds_work() {
                // The address no longer describes the page, and a reload must bring the draft back.
                host::replace_fragment("");
            }
            let work = if workspace.holds_work() { host::encode(&workspace) } else { JsValue::UNDEFINED };
            host::save_draft(&id, work, &on_failure);
            self.stored.set_value(workspace);
        });
    }
}
