//! The chain from the pod to the policy, with its broken link.

use leptos::prelude::*;
use rolefit_types::{Evidence, Link, LinkKind, LinkState};

use super::place_link;
use crate::session::Session;
use crate::widgets::{Icon, block, label, maybe, prose};
use crate::words::Tone;

fn kind_of(link: &Link) -> &'static str {
    match link.kind {
        LinkKind::Pod => "Pod",
        LinkKind::ServiceAccount => "Service account",
        LinkKind::Binding => "Binding",
        LinkKind::Trust => "Trust",
        LinkKind::Role => "Role",
        LinkKind::Policies => "Policies",
    }
}

fn state_of(link: &Link) -> (Tone, Icon, &'static str) {
    match link.state {
        LinkState::Broken => (Tone::Bad, Icon::ERROR, "broken"),
        _ if link.evidence == Evidence::Guessed => (Tone::Caution, Icon::UNSEEN, "guessed"),
        LinkState::Sound => (Tone::Good, Icon::PASS, "verified"),
        LinkState::NotSeen => (Tone::Neutral, Icon::UNSEEN, "not seen"),
    }
}

fn list(chain: &[Link], class: &'static str, body: &dyn Fn(&Link) -> Vec<AnyView>) -> AnyView {
    let item = |link: &Link| {
        let (tone, icon, state) = state_of(link);
        let mut parts = vec![label("kind", kind_of(link)), label("state", state)];
        parts.extend(body(link));
        view! { <li class=tone.class()>{icon.view()} {block("link", parts)}</li> }
    };
    let items: Vec<_> = chain.iter().map(item).collect();
    view! { <ol class=class aria-label="Credential chain">{items}</ol> }.into_any()
}

/// The chain at a glance, from left to right.
pub fn diagram(session: Session) -> AnyView {
    maybe(session.target.read().as_ref().map(|target| list(&target.chain, "chain across", &|_| Vec::new())))
}

/// A chain with each link's name, place and note.
pub fn chain_list(session: Session, chain: &[Link]) -> AnyView {
    list(chain, "chain down", &|link| {
        vec![
            maybe(link.location.as_ref().map(|location| place_link(session, location))),
            prose("name", &link.name),
            maybe(link.note.as_deref().map(|note| prose("muted", note))),
        ]
    })
}

pub fn chain(session: Session) -> AnyView {
    let target = session.target.read();
    let Some(target) = target.as_ref().filter(|target| !target.chain.is_empty()) else {
        return prose(
            "empty",
            "No chain yet. Add the service account and the role to see how the pod gets its credentials.",
        );
    };
    let links = chain_list(session, &target.chain);
    let policies = target.policies.as_deref().map(|policies| prose("muted", &format!("Judged: {policies}")));
    block("stack", vec![links, maybe(policies)])
}
