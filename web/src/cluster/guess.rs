//! Confirms or corrects a guessed role, by recording a link in the `rolefit.json` among the files.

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

/// Asks whether the identity's role is the right one.
pub fn question(session: Session, identity: &Identity, all: &[Identity]) -> AnyView {
    let link = link_for(session, identity, all);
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
            if !typed.is_empty() && !roles.contains(typed) {
                choices.push(choice(typed, "as typed"));
            }
            choices
        }),
        picked: Arc::new(move |role| {
            record(session, channel, &StatedLink { role: role.unwrap_or_default(), ..link.clone() });
        }),
    };
    block("question caution", vec![prose("", &reason), maybe(confirm), correct.view()])
}

/// The report calls each variant of a cluster "NAME with …". A link is for them all.
fn cluster_of(identity: &Identity) -> Option<String> {
    identity.cluster.as_deref()?.split(" with ").next().map(String::from)
}

/// The link that states the guess. It names the controller and the cluster only where it has to.
fn link_for(session: Session, identity: &Identity, all: &[Identity]) -> StatedLink {
    let report = session.report.read();
    let target = report.as_ref().and_then(|report| super::target_of(identity, report));
    let service_account = super::name(identity);
    let needs_controller = !identity.has_pod || service_account.is_none();
    let has_other_clusters = all.iter().any(|other| cluster_of(other) != cluster_of(identity));
    StatedLink {
        role: identity.role.clone().unwrap_or_default(),
        controller: target.filter(|_| needs_controller).map(|target| target.controller.clone()),
        service_account,
        cluster: cluster_of(identity).filter(|_| has_other_clusters),
    }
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
        session.change("the choice of role", |workspace| match workspace.file_mut(Side::Files, &config.name) {
            Some(file) => file.text = config.text.clone(),
            None => workspace.files.push(config.clone()),
        });
        let text = format!("Recorded in `{}`. Commit it, and the command will know too.", config.name);
        let download: Action = Arc::new(move || host::download(host::encode(&[&config]), ""));
        session.notice.set(Some(Notice { tone: Tone::Good, text, offer: Some(("Download it", download)) }));
        session.focus(".toast .plain");
    });
}
