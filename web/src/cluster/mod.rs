//! The cluster at a glance: a picture of each cluster's identities, and under it the one that is picked.

mod guess;
mod identities;

use std::collections::BTreeMap;

pub use identities::with_policies;
use leptos::html::Div;
use leptos::prelude::*;
use rolefit_types::{Evidence, Identity, LinkState, Report, Target, Wiring};
use wasm_bindgen::prelude::*;

use crate::host;
use crate::results::chain_list;
use crate::session::{Session, Showing};
use crate::widgets::{Button, Icon, block, effect, label, live, maybe, prose};
use crate::words;
use crate::workspace::Side;

/// What tells an identity from the others in a later report too: its cluster, namespace, service account and role.
type Key = [Option<String>; 4];

fn key(identity: &Identity) -> Key {
    [&identity.cluster, &identity.namespace, &identity.service_account, &identity.role].map(Clone::clone)
}

fn name(identity: &Identity) -> Option<String> {
    let name = identity.service_account.as_ref()?;
    Some(identity.namespace.as_ref().map_or_else(|| name.clone(), |namespace| format!("{namespace}/{name}")))
}

fn target_of<'r>(identity: &Identity, report: &'r Report) -> Option<&'r Target> {
    report.targets.iter().find(|target| Some(&target.id) == identity.target.as_ref())
}

fn is_guessed(identity: &Identity) -> bool {
    identity.chain.iter().any(|link| link.evidence == Evidence::Guessed)
}

/// "5 identities: 1 broken, 1 guessed, 3 wired correctly".
pub fn tally(identities: &[&Identity]) -> String {
    let state = |identity: &Identity| match identity.wiring {
        _ if identity.chain.iter().any(|link| link.state == LinkState::Broken) => "broken",
        Wiring::Broken => "broken",
        _ if is_guessed(identity) => "guessed",
        Wiring::Unknown => "not seen in full",
        Wiring::Ok => "wired correctly",
    };
    let counts = ["broken", "guessed", "not seen in full", "wired correctly"].into_iter().filter_map(|word| {
        let count = identities.iter().filter(|identity| state(identity) == word).count();
        (count > 0).then(|| format!("{count} {word}"))
    });
    let noun = if identities.len() == 1 { "identity" } else { "identities" };
    format!("{} {noun}: {}", identities.len(), counts.collect::<Vec<_>>().join(", "))
}

pub fn cluster(session: Session) -> AnyView {
    let identities = session.identities;
    let picked = RwSignal::new(None::<Key>);
    let pick = Closure::<dyn Fn(usize, Option<usize>)>::new(move |index: usize, link: Option<usize>| {
        let Some(identity) = identities.try_get_untracked().and_then(|all| all.get(index).cloned()) else { return };
        picked.set(Some(key(&identity)));
        if let Some(location) = link.and_then(|link| identity.chain.get(link)?.location.clone()) {
            session.show(Side::Files, location, Showing::Mark);
        }
    });
    let pick = StoredValue::new_local(pick.into_js_value());
    let pictures = move || {
        let all = identities.read();
        if all.is_empty() {
            return prose(
                "empty",
                "No service account here has or wants a role. Drop a repository to see its clusters.",
            );
        }
        let mut clusters = BTreeMap::<_, Vec<_>>::new();
        for (index, identity) in all.iter().enumerate() {
            clusters.entry(identity.cluster.as_deref()).or_default().push(index);
        }
        let picture = |(name, members): (Option<&str>, Vec<usize>)| {
            let tally = tally(&members.iter().filter_map(|index| all.get(*index)).collect::<Vec<_>>());
            picture(session, name.unwrap_or("The cluster").to_owned(), &tally, members, pick)
        };
        block("stack", clusters.into_iter().map(picture).collect())
    };
    let details = move || {
        let all = identities.read();
        let wanted = picked.get();
        let identity = all.iter().find(|identity| Some(key(identity)) == wanted);
        maybe(identity.map(|identity| details(session, identity, &all, picked)))
    };
    block("cluster", vec![block("pictures", vec![live(pictures)]), live(details)])
}

fn details(session: Session, identity: &Identity, all: &[Identity], picked: RwSignal<Option<Key>>) -> AnyView {
    let title = name(identity).or(identity.role.clone()).unwrap_or_default();
    let close = Button::symbol(Icon::CLOSE, "Close the details").on_click(move || picked.set(None));
    let is_uncertain = is_guessed(identity) || identity.role.is_none();
    let parts = vec![
        block("picture-head", vec![label("title", &title), close]),
        maybe(is_uncertain.then(|| guess::question(session, identity, all))),
        findings(session, identity),
        chain_list(session, &identity.chain),
    ];
    view! { <section class="identity" aria-label="The identity that is picked" tabindex="0">{parts}</section> }
        .into_any()
}

/// How many findings the identity's workload has, which the picture alone does not tell.
fn findings(session: Session, identity: &Identity) -> AnyView {
    let report = session.report.read();
    let counts = report.as_ref().and_then(|report| {
        let target = target_of(identity, report)?;
        let findings: Vec<_> = report.findings.iter().filter(|finding| finding.is_for(target)).cloned().collect();
        let counts =
            if findings.is_empty() { "no findings".into() } else { words::list(&words::finding_counts(&findings)) };
        Some(format!("Checked as {}: {counts}.", session.release_name(&target.controller, target.release.as_deref())))
    });
    prose(
        "muted",
        &counts.unwrap_or_else(|| "The catalog does not know this workload, so only its wiring is checked.".into()),
    )
}

fn picture(
    session: Session,
    title: String,
    tally: &str,
    members: Vec<usize>,
    pick: StoredValue<JsValue, LocalStorage>,
) -> AnyView {
    let node = NodeRef::<Div>::new();
    let name = title.clone();
    let save = Button::new("plain", "Save as SVG").icon(Icon::DOWNLOAD).on_click(move || {
        if let Some(node) = node.get_untracked() {
            host::save_cluster(&node, &name);
        }
    });
    effect(move || {
        if let Some(node) = node.get() {
            host::draw_cluster(
                &node,
                &title,
                host::encode(&*session.identities.read_untracked()),
                host::encode(&members),
                &pick.get_value(),
            );
        }
    });
    let head = block("picture-head", vec![label("muted", tally), save]);
    view! { <div>{head} <div class="picture" node_ref=node></div></div> }.into_any()
}
