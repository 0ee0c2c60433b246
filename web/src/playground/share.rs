//! The dialog that makes a link. The link holds what the dialog lists, and nothing else.

use leptos::prelude::*;

use crate::host;
use crate::link::{LinkOptions, in_view, live_link};
use crate::session::Session;
use crate::widgets::{Button, Icon, block, dialog, effect, label, live, maybe, prose, switch};
use crate::words;
use crate::workspace::{Mode, Picks, Side, Workspace, at_release};

/// Chat tools and issue trackers start to cut links at about this length.
const LONG_LINK_BYTES: usize = 8000;
const PRIVACY: &str = "No server stores the link, but anyone who has it can read all that is listed here.";
const SECRETS: &str = "Leave out Secrets' data, keys and sensitive variables";

/// Files that the user has switched off.
type LeftOut = RwSignal<Vec<(Side, String)>>;

pub fn share(session: Session) -> AnyView {
    let open = RwSignal::new(false);
    let button = Button::new("primary", "Share").icon(Icon::SHARE).on_click(move || open.set(true));
    vec![button, dialog("Share a link", open, Box::new(move || content(session)))].into_any()
}

fn content(session: Session) -> AnyView {
    let listed = Memo::new(move |_| in_view(session));
    let left_out: LeftOut = RwSignal::default();
    let mask = RwSignal::new(true);
    let hide = RwSignal::new(true);
    let link = live_link(move || LinkOptions {
        workspace: listed.get(),
        left_out: left_out.get(),
        mask_accounts: mask.get(),
        hide_secrets: hide.get(),
    });
    let with_secrets = Memo::new(move |earlier: Option<&Vec<String>>| match link.get() {
        Some(Ok(link)) => link.with_secrets,
        _ => earlier.cloned().unwrap_or_default(),
    });
    let address = Memo::new(move |_| {
        let page = window().location().href().unwrap_or_default();
        let page = page.split(['#', '?']).next().unwrap_or_default();
        link.get().and_then(Result::ok).map(|link| format!("{page}{}", link.fragment)).unwrap_or_default()
    });
    let status = RwSignal::new(String::new());
    effect(move || status.set(link.get().and_then(Result::err).unwrap_or_default()));
    let copy = move || {
        host::when_settled(host::copy_text(&address.read()), move |outcome| {
            status.set(if outcome.is_ok() { "Copied." } else { "Could not copy. Select the link instead." }.into());
        });
    };
    let masking = move || {
        let accounts = words::count(host::count_account_ids(host::encode(&*listed.read())), "account id");
        let accounts = switch(&format!("Mask {accounts}"), mask.get(), move |on| mask.set(on));
        block("", vec![accounts, switch(SECRETS, hide.get(), move |on| hide.set(on))])
    };
    let result = move || {
        let text = address.get();
        let long = (text.len() > LONG_LINK_BYTES).then(|| {
            prose("muted", "This link is long, and some tools will cut it. Switch off the files that it does not need.")
        });
        let copy = Button::new("primary", "Copy link").icon(Icon::COPY).disabled(text.is_empty()).on_click(copy);
        let field = view! { <input type="text" readonly aria-label="Link" prop:value=text /> }.into_any();
        let status = view! { <div role="status">{label("muted", &status.read())}</div> }.into_any();
        vec![block("link-row", vec![field, copy]), maybe(long), status].into_any()
    };
    let files = move || {
        let note = |name: &String| {
            let (tone, text) = if hide.get() { ("tag", "secrets left out") } else { ("tag bad", "holds secrets") };
            maybe(with_secrets.read().contains(name).then(|| label(tone, text)))
        };
        file_list(&listed.read(), left_out, &note)
    };
    let choices = move || prose("shared-choices", &choices(&listed.read()));
    block("dialog-body", vec![prose("", PRIVACY), live(files), live(choices), live(masking), live(result)])
}

fn file_list(workspace: &Workspace, left_out: LeftOut, note: &dyn Fn(&String) -> AnyView) -> AnyView {
    let mut rows = Vec::new();
    for (side, title) in [(Side::Before, "Before: "), (Side::Files, "After: ")] {
        let title = if workspace.mode == Mode::Compare { title } else { "" };
        for file in workspace.side(side) {
            let key = (side, file.name.clone());
            let is_in = !left_out.read().contains(&key);
            let toggle = switch(&format!("{title}{}", file.name), is_in, move |on| {
                left_out.update(|keys| if on { keys.retain(|other| *other != key) } else { keys.push(key.clone()) });
            });
            let size = label("muted", &words::count(file.text.lines().count(), "line"));
            rows.push(block("shared-file", vec![toggle, note(&file.name), size]));
        }
    }
    if rows.is_empty() { prose("muted", "No files.") } else { block("shared-files", rows) }
}

fn choices(workspace: &Workspace) -> String {
    let Picks { controller, release } = workspace.picks();
    let mut all: Vec<_> = controller.iter().map(|id| format!("`{}`", at_release(id, release))).collect();
    let values = workspace.settings.values().map(|settings| &settings.values);
    let values = values.chain([&workspace.values]).chain(workspace.sample.iter().map(|sample| &sample.values));
    all.extend(values.flatten().map(|(id, value)| format!("`{id} = {value}`")));
    let features = workspace.settings.values().map(|settings| &settings.features).chain([&workspace.features]);
    all.extend(features.flatten().map(|(id, on)| format!("`{id}` {}", if *on { "on" } else { "off" })));
    if all.is_empty() { "No settings.".into() } else { format!("Settings: {}.", words::list(&all)) }
}
