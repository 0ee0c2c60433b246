//! The bar that says that the files are a sample, and asks for the reader's own.

use leptos::prelude::*;

use crate::session::Session;
use crate::widgets::{Button, block, label, live, maybe};
use crate::words::Tone;
use crate::workspace::{Picks, Workspace};

/// `otherwise` stands there once the files are the user's.
pub fn sample_bar(
    session: Session,
    tag: &'static str,
    otherwise: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let sample = Memo::new(move |_| session.workspace.read().sample.clone());
    live(move || {
        let Some(sample) = sample.get() else { return otherwise() };
        let clear = Button::new("primary", "Paste your own").on_click(move || {
            session.change("the clearing of the sample", Workspace::dismiss_sample);
            session.focus_editor();
        });
        let keep =
            Button::new("link", "Keep as mine").hint("Check these files together with yours").on_click(move || {
                session.change("the keeping of the sample", |workspace| {
                    let Picks { controller, release } = workspace.picks();
                    workspace.pick(controller.map(String::from), release.map(String::from));
                    workspace.sample = None;
                });
                session.tell(Tone::Good, "These files now count as yours.");
            });
        let text = vec![label("title", &sample.title), label("muted", "Paste or drop your own policy to replace it.")];
        let tag = if sample.edited { format!("{tag}, edited") } else { tag.into() };
        block("example-bar", vec![label("tag", &tag), block("", text), maybe(sample.edited.then_some(keep)), clear])
    })
}
