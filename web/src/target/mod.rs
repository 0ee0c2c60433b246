//! What the files are checked against: the controller, its release, its features and its values.

mod settings;
mod strip;

use std::sync::Arc;

use leptos::prelude::*;
pub use settings::{settings, value_titles};
pub use strip::release_strip;

use crate::session::Session;
use crate::widgets::{Choice, Picker, block};

const DETECT: &str = "Detect from the files";

pub fn pickers(session: Session) -> AnyView {
    block("pickers", vec![controller_picker(session), release_picker(session)])
}

fn detect() -> Choice {
    Choice { value: None, title: DETECT.into(), detail: String::new() }
}

fn note(picked: bool) -> &'static str {
    if picked { "" } else { "detected" }
}

fn controller_picker(session: Session) -> AnyView {
    Picker {
        name: "Controller",
        shown: Box::new(move || match session.controller_id() {
            Some(id) => (session.controller_name(&id), note(session.workspace.read().picks().controller.is_some())),
            None => (DETECT.into(), ""),
        }),
        choices: Box::new(move |query| {
            let controllers = session.controllers.read();
            let choices = controllers.iter().map(|controller| Choice {
                value: Some(controller.id.clone()),
                title: controller.name.clone(),
                detail: controller.id.clone(),
            });
            Choice::search(query, [detect()].into_iter().chain(choices))
        }),
        picked: Arc::new(move |id| session.pick_controller(id)),
    }
    .view()
}

fn release_picker(session: Session) -> AnyView {
    Picker {
        name: "Release",
        shown: Box::new(move || match session.release() {
            Some(release) => (release, note(session.workspace.read().picks().release.is_some())),
            None => ("Not chosen".into(), ""),
        }),
        choices: Box::new(move |query| {
            let releases = session.controller().map(|controller| controller.releases).unwrap_or_default();
            let age = session.about.read().as_ref().map(|about| format!("newest in {}", about.catalog_date));
            releases_like(query, releases, age.as_deref().unwrap_or("newest"))
        }),
        picked: Arc::new(move |release| session.pick_release(release)),
    }
    .view()
}

/// Newest first. `1.1` means the line 1.1 before it means the start of 1.10.
fn releases_like(query: &str, releases: Vec<String>, newest: &str) -> Vec<Choice> {
    let choices = releases.into_iter().rev().enumerate().map(|(index, release)| Choice {
        value: Some(release.clone()),
        title: release,
        detail: if index == 0 { newest } else { "" }.into(),
    });
    let start = query.trim().trim_start_matches(['v', 'V']).trim_end_matches(['x', '*']);
    if !start.starts_with(|character: char| character.is_ascii_digit()) {
        return Choice::search(start, [detect()].into_iter().chain(choices));
    }
    let line = format!("{start}.");
    let (meant, longer): (Vec<_>, Vec<_>) = choices
        .filter(|choice| choice.title.starts_with(start))
        .partition(|choice| choice.title == start || choice.title.starts_with(&line));
    [meant, longer].concat()
}
