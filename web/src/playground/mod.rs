//! The full page: a header, the pickers, and one of three modes.

mod compare;
mod gallery;
mod generate;
mod library;
mod share;

use leptos::prelude::*;
use leptos::web_sys::HtmlElement;

use self::library::{Example, Library};
use crate::session::Session;
use crate::widgets::{Button, Icon, block, live, maybe, nothing, switcher};
use crate::workspace::{Mode, Side, at_release};
use crate::{files, results, status, target};

pub fn playground(root: HtmlElement, examples: Vec<Example>) -> AnyView {
    let session = Session::new(root.clone(), String::new());
    let library = Library::start(session, examples);
    files::accept_files(session);

    let mode = Memo::new(move |_| session.workspace.read().mode);
    let content = move || match mode.get() {
        Mode::Check => {
            columns("checking", vec![files::file_pane(session, Side::Files, "Files")], results::results(session))
        }
        Mode::Compare => compare::compare(session),
        Mode::Generate => generate::generate(session, library),
    };
    let modes = move || {
        let buttons = [(Mode::Check, "Check"), (Mode::Compare, "Compare"), (Mode::Generate, "Generate")];
        let buttons = buttons.map(|(choice, text)| {
            let pick = move || session.set_mode(choice);
            Button::new("", text).pressed(choice == mode.get()).on_click(pick)
        });
        switcher("segments modes", "Mode", buttons.into())
    };
    let shows_files = Memo::new(move |_| mode.get() != Mode::Generate);
    let strip = move || maybe(shows_files.get().then(|| target::release_strip(session)));
    let sample = move || maybe(shows_files.get().then(|| files::sample_bar(session, "Example", nothing)));
    view! {
        {header(session, library)}
        <main class="playground">
            {block("toolbar", vec![live(modes), target::pickers(session), live(strip)])}
            {live(sample)}
            {live(content)}
            {status::status_bar(session)}
        </main>
    }
    .into_any()
}

fn columns(class: &str, left: Vec<AnyView>, right: AnyView) -> AnyView {
    block(&format!("columns {class}"), vec![block("inputs", left), right])
}

/// What a policy is compared or generated for.
struct Subject {
    /// As `id@release`.
    controller: String,
    /// As the page shows it.
    name: String,
}

/// Comparing and generating need a release: the chosen one, or else the newest.
fn subject(session: Session) -> Option<Subject> {
    let controller = session.controller()?;
    let release = session.release().or_else(|| controller.releases.last().cloned());
    let name = session.release_name(&controller.id, release.as_deref());
    Some(Subject { controller: at_release(&controller.id, release.as_deref()), name })
}

fn header(session: Session, library: Library) -> AnyView {
    let actions = vec![gallery::gallery(session, library), share::share(session)];
    view! {
        <header class="site-header">
            <h1 class="brand"><img src="favicon.svg" alt="" width="24" height="24" /> "rolefit"</h1>
            <p class="tagline">
                "Will this controller work with your IAM set-up? "
                <span class="private">{Icon::LOCK.view()} "Nothing leaves your browser."</span>
            </p>
            <nav aria-label="Site">
                <a href="docs/">"Manual"</a>
                <a href="rules/">"Rules"</a>
                <a href="controllers/">"Controllers"</a>
            </nav>
            <div class="actions">
                {actions}
                <button type="button" class="symbol theme-switch" aria-label="Switch theme" title="Switch theme">
                    {Icon::THEME.view()}
                </button>
            </div>
        </header>
    }
    .into_any()
}
