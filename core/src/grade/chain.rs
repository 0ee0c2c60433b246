//! The states of the links from a pod to its role, derived from the diagnostics on them.

use rolefit_syntax::text::Span;
use rolefit_types::{Evidence, LinkKind, LinkState, Wiring};

use crate::diagnostic::{Diagnostic, Impact, Premise};
use crate::resolve::credentials::Link;
use crate::rules::wiring::{is_about, is_on_trust};

/// A link is broken only by a failure that rests on no guess. Any other fault leaves it unverified.
pub fn mark_links<'d>(links: &mut [Link], settings: &[Span], diagnostics: impl Iterator<Item = &'d Diagnostic>) {
    let faults: Vec<_> = diagnostics.filter(|it| it.is_fault() && is_about(it, settings)).collect();
    // The resolver marks a trust policy that denies the call. It stays broken only if a rule agrees.
    if !faults.iter().any(|fault| breaks_link(fault)) {
        for link in links.iter_mut().filter(|link| link.kind == LinkKind::Trust && link.state == LinkState::Broken) {
            link.state = LinkState::NotSeen;
        }
    }

    let (mut on_trust, on_binding): (Vec<_>, Vec<_>) = faults.into_iter().partition(|fault| is_on_trust(fault));
    // A trust link that already has a note keeps it, unless this is the first fault to break the chain.
    if links.iter().any(|link| link.kind == LinkKind::Trust && link.state != LinkState::Sound) {
        let is_broken = links.iter().any(|link| link.state == LinkState::Broken);
        on_trust.retain(|fault| breaks_link(fault) && !is_broken);
    }
    blame(links, LinkKind::Trust, &on_trust);
    blame(links, LinkKind::Binding, &on_binding);
}

fn breaks_link(fault: &Diagnostic) -> bool {
    fault.impact == Impact::Failure && !fault.premises.iter().any(Premise::is_guess)
}

/// Puts the gravest fault on the link of this kind that it points at, or else on the last.
fn blame(links: &mut [Link], kind: LinkKind, faults: &[&Diagnostic]) {
    let Some(fault) = faults.iter().find(|fault| breaks_link(fault)).or(faults.first()) else { return };
    let pointed_at = links.iter().position(|link| link.kind == kind && fault.points_at(link.span));
    let blamed = pointed_at.or_else(|| links.iter().rposition(|link| link.kind == kind));
    if let Some(link) = blamed.and_then(|index| links.get_mut(index)) {
        link.state = if breaks_link(fault) { LinkState::Broken } else { LinkState::NotSeen };
        link.note = Some(fault.message.clone());
    }
}

/// Whether a service account's pods get its role. It makes no difference whether the inputs show a pod.
pub fn wiring(links: &[Link]) -> Wiring {
    let mut own = links.iter().filter(|link| link.kind != LinkKind::Pod);
    if links.iter().any(|link| link.state == LinkState::Broken) {
        Wiring::Broken
    } else if own.all(|link| link.state == LinkState::Sound && link.evidence != Evidence::Guessed) {
        Wiring::Ok
    } else {
        Wiring::Unknown
    }
}
