//! Turns a workspace into the fragment of a link.

use leptos::prelude::*;

use crate::engine::Channel;
use crate::host;
use crate::session::Session;
use crate::widgets::effect;
use crate::workspace::{Mode, Side, Workspace, written};

pub struct LinkOptions {
    pub workspace: Workspace,
    /// The files to drop. That is done after secrets are found, since one may declare a secret that another holds.
    pub left_out: Vec<(Side, String)>,
    pub mask_accounts: bool,
    pub hide_secrets: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Link {
    pub fragment: String,
    /// The files in which there are secrets, whether or not the link leaves those out.
    pub with_secrets: Vec<String>,
}

/// What is in view: no side that the mode hides, and no settings of a controller that is not checked.
pub fn in_view(session: Session) -> Workspace {
    let mut workspace = session.workspace.get();
    workspace.files = written(&workspace.files);
    workspace.before = if workspace.mode == Mode::Compare { written(&workspace.before) } else { Vec::new() };
    let report = session.report.read();
    let targets = report.iter().flat_map(|report| &report.targets).map(|target| target.controller.clone());
    workspace.gather_settings(&targets.chain(session.controller_id()).collect::<Vec<_>>());
    workspace
}

/// The link for the newest options: `None` while it is being made, so that an older one is never handed out.
pub fn live_link(options: impl Fn() -> LinkOptions + 'static) -> ReadSignal<Option<Result<Link, String>>> {
    let (link, set_link) = signal(None);
    let channel = Channel::new();
    let generation = StoredValue::new(0_usize);
    effect(move || {
        let LinkOptions { mut workspace, left_out, mask_accounts, hide_secrets } = options();
        let number = generation.get_value() + 1;
        generation.set_value(number);
        set_link.set(None);
        let sides = vec![host::encode(&workspace.files), host::encode(&workspace.before)];
        channel.ask("withoutSecrets", sides, move |answer| {
            let texts: Vec<String> = match answer.and_then(host::decode) {
                Ok(texts) => texts,
                Err(reason) => return set_link.set(Some(Err(reason))),
            };
            let mut with_secrets = Vec::new();
            let files = workspace.files.iter_mut().chain(&mut workspace.before);
            for (file, text) in files.zip(texts).filter(|(file, text)| *file.text != *text) {
                with_secrets.push(file.name.clone());
                if hide_secrets {
                    file.set_text(text);
                }
            }
            for (side, name) in left_out {
                workspace.side_mut(side).retain(|file| file.name != name);
            }
            host::when_settled(host::encode_link(host::encode(&workspace), mask_accounts), move |fragment| {
                if generation.try_get_value() == Some(number) {
                    let made =
                        fragment.map(|text| Link { fragment: text.as_string().unwrap_or_default(), with_secrets });
                    set_link.set(Some(made));
                }
            });
        });
    });
    link
}
