//! A least-privilege policy for the chosen release, features and values.

use leptos::prelude::*;
use rolefit_types::{FeatureInfo, GeneratedFile, Origin, PolicyFormat};

use super::library::Library;
use super::{columns, subject};
use crate::engine::Channel;
use crate::results::{banner, scroller};
use crate::session::Session;
use crate::widgets::{Button, Icon, block, effect, live, maybe, switcher};
use crate::words::Tone;
use crate::workspace::{File, Workspace, accepted};
use crate::{files, host, target};

const FORMATS: [(PolicyFormat, &str); 3] = [
    (PolicyFormat::Json, "JSON"),
    (PolicyFormat::Terraform, "Terraform"),
    (PolicyFormat::Cloudformation, "CloudFormation"),
];

type Generated = RwSignal<Result<Vec<GeneratedFile>, String>>;

pub fn generate(session: Session, library: Library) -> AnyView {
    let generated: Generated = RwSignal::new(Ok(Vec::new()));
    // The release that `generated` is for, which the picker may be ahead of.
    let name = StoredValue::new(String::new());
    let channel = Channel::new();
    effect(move || match effective_settings(session) {
        Some(settings) => {
            let args = vec![host::encode(&settings.call()), host::encode(&session.workspace.read().format)];
            let asked = subject(session).map(|subject| subject.name).unwrap_or_default();
            channel.ask("generate", args, move |answer| {
                name.set_value(asked);
                generated.set(answer.and_then(host::decode));
            });
        }
        None => {
            channel.forget();
            generated.set(Err("Pick a controller.".into()));
        }
    });
    let wanted = RwSignal::new(0);
    let open = move || {
        let generated = generated.read();
        let files = generated.as_ref().ok()?;
        files.get(wanted.get()).or(files.first()).cloned()
    };
    let head = move || summary(generated, &name.get_value());
    let pane = vec![
        live(move || tab_bar(session, generated, wanted, open())),
        files::read_only_editor("Generated policy", open),
    ];
    let right = vec![
        block("verdict", vec![live(head)]),
        live(move || actions(session, library, generated)),
        scroller("Settings", target::settings(session)),
    ];
    columns("generating", vec![block("file-pane", pane)], block("results", right))
}

/// `name` is that of the release, and is empty until the first answer.
fn summary(generated: Generated, name: &str) -> AnyView {
    let count = match &*generated.read() {
        Ok(files) => files.len(),
        Err(reason) => return banner(Tone::Neutral, "No policy yet", std::slice::from_ref(reason)),
    };
    let allowed = "what this release sends with the features below. A value left empty stays a placeholder.";
    match count {
        _ if name.is_empty() => banner(Tone::Neutral, "Generating…", &[]),
        0 => {
            let advice = format!("What {name} needs depends on what you use it for. Turn on the features below.");
            banner(Tone::Neutral, "No policy yet", &[advice])
        }
        1 => banner(Tone::Good, &format!("A policy for {name}"), &[format!("It allows {allowed}")]),
        _ => {
            let detail = format!("One would be too large for IAM, so attach them all. Together they allow {allowed}");
            banner(Tone::Good, &format!("{count} policies for {name}"), &[detail])
        }
    }
}

/// The policy is for the set-up that the settings show, so what the user's own files say counts as given.
fn effective_settings(session: Session) -> Option<Workspace> {
    let controller = session.controller()?;
    let workspace = session.workspace.read();
    let inferred = session.inferred();
    let release = session.release().or_else(|| controller.releases.last().cloned());
    let mut settings = Workspace { controller: Some(controller.id.clone()), release, ..Workspace::default() };
    for (id, _) in target::value_titles(Some(&controller)) {
        let typed = workspace.value(&controller.id, id).and_then(|typed| accepted(id, typed).ok());
        let found = inferred.as_ref().and_then(|target| target.values.get(id));
        let found = found.filter(|value| matches!(value.origin, Origin::Input | Origin::Assumed));
        if let Some(value) = typed.or_else(|| Some(found?.value.clone())) {
            settings.set_value(&controller.id, id, &value);
        }
    }
    for FeatureInfo { id, .. } in &controller.features {
        let found = inferred.as_ref().and_then(|target| target.features.get(id));
        let found = found.filter(|feature| feature.origin == Origin::Input).map(|feature| feature.on);
        settings.set_feature(&controller.id, id, workspace.feature(&controller.id, id).or(found));
    }
    Some(settings)
}

fn tab_bar(session: Session, generated: Generated, wanted: RwSignal<usize>, open: Option<GeneratedFile>) -> AnyView {
    let tab = |(index, file): (usize, &GeneratedFile)| {
        let current = open.as_ref().is_some_and(|open| open.name == file.name);
        let select = Button::new("", &file.name).pressed(current).on_click(move || wanted.set(index));
        block(if current { "file-tab current" } else { "file-tab" }, vec![select])
    };
    let tabs: Vec<_> = generated.read().iter().flatten().enumerate().map(tab).collect();
    let count = tabs.len();
    let copy = open.filter(|_| count > 1).map(|file| {
        Button::symbol(Icon::COPY, "Copy only this file")
            .on_click(move || session.copy(format!("`{}`, one of {count} policies", file.name), &file.text))
    });
    block("tab-bar", vec![block("file-tabs", tabs), maybe(copy)])
}

fn actions(session: Session, library: Library, generated: Generated) -> AnyView {
    let chosen = session.workspace.read().format;
    let formats = FORMATS.map(|(format, text)| {
        Button::new("", text).pressed(format == chosen).on_click(move || session.set_format(format))
    });
    let files =
        move || generated.read().iter().flatten().map(|file| File::new(&file.name, &file.text)).collect::<Vec<_>>();
    let count = files().len();
    let button = |text: &str, icon| Button::new("plain", text).icon(icon).disabled(count == 0);
    let all = match count {
        0 | 1 => "",
        2 => " both",
        _ => " all",
    };
    let copy = move || {
        let what = if count == 1 { "the policy".into() } else { format!("{count} policies, one after the other") };
        session.copy(what, &files().iter().map(|file| file.text.as_str()).collect::<Vec<_>>().join("\n"));
    };
    let download = move || host::download(host::encode(&files()), "policies.zip");
    let check = move || {
        let workspace = Workspace { files: files(), ..effective_settings(session).unwrap_or_default() };
        library.open_new("the check of the generated policy", workspace);
    };
    block(
        "generate-actions",
        vec![
            switcher("segments", "Format", formats.into()),
            button(&format!("Copy{all}"), Icon::COPY).on_click(copy),
            button(&format!("Download{all}"), Icon::DOWNLOAD).on_click(download),
            button("Check it", Icon::PASS).on_click(check),
        ],
    )
}
