//! The editor with its tabs, and the pasting, dropping and opening of files.

mod editor;
mod fragment;
mod intake;
mod sample;
mod tabs;

pub use editor::read_only_editor;
pub use intake::accept_files;
use leptos::html::Div;
use leptos::prelude::*;
use rolefit_types::PolicyUse;
pub use sample::sample_bar;

use crate::session::Session;
use crate::widgets::{Button, Field, Icon, block, effect, live, nothing, switcher};
use crate::workspace::{File, Side, free_name};

/// One side's files.
#[derive(Clone, Copy)]
struct Pane {
    session: Session,
    side: Side,
}

impl Pane {
    /// The open file, and its place among the tabs.
    fn open(self) -> Option<(usize, File)> {
        let workspace = self.session.workspace.read();
        let wanted = self.session.open_tab(self.side).read();
        let files = workspace.side(self.side);
        let index = files.iter().position(|file| file.name == *wanted).unwrap_or(0);
        Some((index, files.get(index)?.clone()))
    }

    fn edit(self, what: &str, name: &str, change: impl FnOnce(&mut File)) {
        self.session.change(what, |workspace| {
            if let Some(file) = workspace.file_mut(self.side, name) {
                change(file);
            }
        });
    }

    fn rename(self, name: &str, wanted: &str) {
        let files = self.session.workspace.read_untracked().side(self.side).clone();
        let free = free_name(wanted.trim(), |free| free != name && files.iter().any(|file| file.name == free));
        self.edit("the new name", name, |file| file.name = free);
    }
}

pub fn file_pane(session: Session, side: Side, title: &'static str) -> AnyView {
    let pane = Pane { session, side };
    let node = NodeRef::<Div>::new();
    effect(move || {
        if let Some(node) = node.get() {
            intake::watch(session, Some(side), &node);
        }
    });
    let parts = vec![tabs::tab_bar(pane), editor::editor(pane, title), file_bar(pane)];
    view! { <div class="file-pane" role="group" aria-label=title node_ref=node>{parts}</div> }.into_any()
}

/// The open file's name, and what it is used as.
fn file_bar(pane: Pane) -> AnyView {
    let open = Memo::new(move |_| pane.open().map(|(_, file)| (file.name, file.used_as)));
    live(move || {
        let Some((name, used_as)) = open.get() else { return nothing() };
        let uses = [
            (None, "Auto", "Work out what this file is from its text"),
            (Some(PolicyUse::Boundary), "Boundary", "Use this policy as a permissions boundary"),
            (Some(PolicyUse::Scp), "SCP", "Use this policy as a service control policy"),
        ]
        .map(|(choice, text, hint)| {
            let name = name.clone();
            let pick = move || pane.edit("the choice of the file's kind", &name, |file| file.use_as(choice));
            Button::new("", text).hint(hint).pressed(choice == used_as).on_click(pick)
        });
        let renamed = name.clone();
        let rename = Field { name: "File name", value: &name, placeholder: "File name" }
            .on_commit(move |wanted| pane.rename(&renamed, &wanted));
        let copy = Button::symbol(Icon::COPY, "Copy this file").on_click(move || {
            if let Some((_, file)) = pane.open() {
                pane.session.copy("the file", &file.text);
            }
        });
        block("file-bar", vec![rename, switcher("segments small", "Use this file as", uses.into()), copy])
    })
}
