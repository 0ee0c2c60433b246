//! The row of open files.

use std::sync::Arc;

use leptos::html::Div;
use leptos::prelude::*;
use rolefit_types::{Report, Severity};

use super::{Pane, intake};
use crate::host;
use crate::widgets::{Button, Choice, Icon, Picker, badge, block, effect, label, live, maybe};
use crate::words::{self, Tone};
use crate::workspace::{File, Side, written};

/// With more files than this, the row shows those around the open one, and a picker finds the rest.
const MAX_TABS: usize = 12;

pub fn tab_bar(pane: Pane) -> AnyView {
    let Pane { session, side } = pane;
    let row = NodeRef::<Div>::new();
    effect(move || {
        session.open_tab(side).track();
        if let Some(row) = row.get() {
            host::scroll_to_current(&row);
        }
    });
    let crowded = Memo::new(move |_| session.workspace.read().side(side).len() > MAX_TABS);
    let choose = move |folder| host::choose_files(folder, intake::receiver(session, Some(side)));
    let new_file = move || session.change("the new file", |workspace| workspace.side_mut(side).push(File::default()));
    let download = move || match written(session.workspace.read_untracked().side(side)).as_slice() {
        [] => session.tell(Tone::Neutral, "There is nothing to download yet."),
        files => host::download(host::encode(&files), "rolefit-files.zip"),
    };
    block(
        "tab-bar",
        vec![
            view! { <div class="file-tabs" node_ref=row>{live(move || tabs(pane))}</div> }.into_any(),
            live(move || maybe(crowded.get().then(|| file_picker(pane)))),
            Button::symbol(Icon::PLUS, "New file").on_click(new_file),
            Button::symbol(Icon::FILE, "Open files").on_click(move || choose(false)),
            Button::symbol(Icon::FOLDER, "Open a folder").on_click(move || choose(true)),
            Button::symbol(Icon::DOWNLOAD, "Download the files").on_click(download),
        ],
    )
}

fn tabs(pane: Pane) -> AnyView {
    let Pane { session, side } = pane;
    let open = pane.open().map_or(0, |(index, _)| index);
    let workspace = session.workspace.read();
    let report = session.report.read();
    let files = workspace.side(side);
    let report = report.as_ref().filter(|_| side == Side::Files);
    let tab = |(index, file): (usize, &File)| {
        let name = words::file_name(&file.name);
        let removed = file.name.clone();
        let selected = file.name.clone();
        let remove = move || {
            let what = format!("the removal of `{removed}`");
            session.change(&what, |workspace| workspace.side_mut(side).retain(|file| file.name != removed));
            session.tell(Tone::Good, format!("Removed `{removed}`."));
            session.focus(".undo");
        };
        let kind = file.used_as.map(|used_as| label("tag", words::policy_use(used_as)));
        let faults = report.and_then(|report| faults_badge(report, &file.name));
        let select = Button::new("", name)
            .hint(&file.name)
            .extra(Some(vec![maybe(kind), maybe(faults)].into_any()))
            .pressed(index == open)
            .on_click(move || session.open_tab(side).set(selected.clone()));
        let close = (index == open).then(|| Button::symbol(Icon::CLOSE, &format!("Remove {name}")).on_click(remove));
        block(if index == open { "file-tab current" } else { "file-tab" }, vec![select, maybe(close)])
    };
    files.iter().enumerate().skip(open - open % MAX_TABS).take(MAX_TABS).map(tab).collect::<Vec<_>>().into_any()
}

/// How many findings of the gravest kind have their main place in a file.
fn faults_badge(report: &Report, name: &str) -> Option<AnyView> {
    [(Severity::Error, Tone::Bad), (Severity::Warning, Tone::Caution)].into_iter().find_map(|(severity, tone)| {
        let here = report.findings.iter().filter(|finding| {
            finding.severity == severity && finding.locations.first().is_some_and(|location| location.input == name)
        });
        Some(here.count()).filter(|&count| count > 0).map(|count| badge(tone, &count.to_string()))
    })
}

fn file_picker(Pane { session, side }: Pane) -> AnyView {
    let choice =
        |file: &File| Choice { value: Some(file.name.clone()), title: file.name.clone(), detail: String::new() };
    Picker {
        name: "Find",
        shown: Box::new(move || (words::count(session.workspace.read().side(side).len(), "file"), "")),
        choices: Box::new(move |query| Choice::search(query, session.workspace.read().side(side).iter().map(choice))),
        picked: Arc::new(move |name| session.open_tab(side).set(name.unwrap_or_default())),
    }
    .view()
}
