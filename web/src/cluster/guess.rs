//! Confirms or corrects a guessed role, by recording the user's word in the `rolefit.json` among the files.

use std::collections::BTreeSet;
use std::sync::Arc;

use leptos::prelude::*;
use rolefit_types::{Evidence, Identity, StatedLink};

use crate::engine::Channel;
use crate::host;
use crate::session::{Action, Notice, Session};
use crate::widgets::{Button, Choice, Picker, block, maybe, prose};
use crate::words::{self, Tone};
use crate::workspace::{File, Side};

const CONFIG: &str = "rolefit.json";

pub fn settle(session: Session, identity: &Identity, all: &[Identity]) -> AnyView {
    let report = session.report.read();
    let target = report.iter().flat_map(|report| &report.targets).find(|it| Some(&it.id) == identity.target.as_ref());
    let service_account = super::name(identity);
    let link = StatedLink {
        role: identity.role.clone().unwrap_or_default(),
        controller: target
            .map(|target| target.controller.clone())
            .filter(|_| !identity.has_pod || service_account.is_none()),
        service_account,
        cluster: cluster_of(identity).filter(|_| all.iter().any(|other| cluster_of(other) != cluster_of(identity))),
    };
    let guesses = identity.chain.iter().filter(|link| link.evidence == Evidence::Guessed);
    let guess = guesses.min_by_key(|link| link.note.is_none());
    let reason = guess.map_or("The files do not say which role it runs under.".into(), |link| {
        format!("This is a guess. {}", link.note.as_deref().unwrap_or_default())
    });
    let channel = Channel::new();
    let confirmed = link.clone();
    let confirm = (!link.role.is_empty())
        .then(|| Button::new("primary", "Confirm").on_click(move || record(session, channel, &confirmed)));
    let roles: BTreeSet<_> =
        all.iter().filter_map(|other| other.role.clone()).filter(|role| *role != link.role).collect();
    let correct = Picker {
        name: "Role",
        shown: Box::new(|| ("Pick or type a role".into(), "")),
        choices: Box::new(move |query| {
            let choice = |role: &str, detail: &str| Choice {
                value: Some(role.into()),
                title: role.into(),
                detail: detail.into(),
            };
            let mut choices = Choice::search(query, roles.iter().map(|role| choice(role, "")));
            let typed = query.trim();
            choices.extend((!typed.is_empty() && !roles.contains(typed)).then(|| choice(typed, "as typed")));
            choices
        }),
        picked: Arc::new(move |role| {
            record(session, channel, &StatedLink { role: role.unwrap_or_default(), ..link.clone() });
        }),
    };
    block("question doubtful", vec![prose("", &reason), maybe(confirm), correct.view()])
}

/// The report calls each reading of a cluster's files "NAME with …". A link is for them all.
fn cluster_of(identity: &Identity) -> Option<String> {
    identity.cluster.as_deref()?.split(" with ").next().map(String::from)
}

/// The config that the check reads, or else a new one at the top of the folder that was opened.
fn config(files: &[File]) -> File {
    let governs = |config: &&File| {
        let folder = config.name.strip_suffix(CONFIG).filter(|_| words::file_name(&config.name) == CONFIG);
        folder.is_some_and(|folder| files.iter().all(|file| !file.discovered || file.name.starts_with(folder)))
    };
    let known = files.iter().filter(governs).max_by_key(|file| file.name.len());
    known.cloned().unwrap_or_else(|| {
        let tops: BTreeSet<_> = files
            .iter()
            .filter(|file| file.discovered)
            .map(|file| file.name.split_once('/').map(|(top, _)| top))
            .collect();
        match tops.into_iter().collect::<Vec<_>>().as_slice() {
            [Some(top)] => File { discovered: true, ..File::new(format!("{top}/{CONFIG}"), "") },
            _ => File::new(CONFIG, ""),
        }
    })
}

fn record(session: Session, channel: Channel, link: &StatedLink) {
    let mut config = config(&session.call.read_untracked().files);
    // A cluster without a name goes by its folder, which the config spells from its own.
    let home = config.name.strip_suffix(CONFIG).unwrap_or_default();
    let cluster = link.cluster.as_deref().map(|cluster| cluster.strip_prefix(home).unwrap_or(cluster).to_owned());
    let link = host::encode(&StatedLink { cluster, ..link.clone() });
    channel.ask("withLink", vec![config.text.as_str().into(), link], move |answer| {
        match answer.and_then(host::decode) {
            Ok(text) => config.set_text(text),
            Err(reason) => return session.tell(Tone::Bad, reason),
        }
        session.change("the settling of a guess", |workspace| match workspace.file_mut(Side::Files, &config.name) {
            Some(file) => file.text = config.text.clone(),
            None => workspace.files.push(config.clone()),
        });
        let text = format!("Recorded in `{}`. Commit it, and the command will know too.", config.name);
        let download: Action = Arc::new(move || host::download(host::encode(&[&config]), ""));
        session.notice.set(Some(Notice { tone: Tone::Good, text, offer: Some(("Download it", download)) }));
        session.focus(".toast .plain");
    });
}
