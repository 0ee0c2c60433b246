//! The states of the links from a pod to its role, as the diagnostics on them have it.

use rolefit_syntax::text::Span;
use rolefit_types::{Evidence, LinkKind, LinkState, Wiring};

use crate::diagnostic::{Diagnostic, Impact, Premise};
use crate::resolve::credentials::Link;
use crate::rules::wiring::{is_about, is_on_trust};

/// A link is broken only by a failure that rests on no guess. Any other fault leaves it unverified.
pub fn mark<'d>(links: &mut [Link], settings: &[Span], diagnostics: impl Iterator<Item = &'d Diagnostic>) {
    let faults: Vec<_> = diagnostics.filter(|it| it.is_fault() && is_about(it, settings)).collect();
    let breaks = |it: &&&Diagnostic| it.impact == Impact::Failure && !it.premises.iter().any(Premise::is_guess);
    let (on_trust, on_binding): (Vec<&Diagnostic>, Vec<&Diagnostic>) = faults.iter().partition(|it| is_on_trust(it));
    for link in links.iter_mut().filter(|link| link.kind == LinkKind::Trust && link.state == LinkState::Broken) {
        link.state = if faults.iter().any(|it| breaks(&it)) { LinkState::Broken } else { LinkState::NotSeen };
    }
    let is_shown = links.iter().any(|link| link.kind == LinkKind::Trust && link.state != LinkState::Sound);
    let on_trust = on_trust
        .into_iter()
        .filter(|it| !is_shown || (breaks(&it) && links.iter().all(|link| link.state != LinkState::Broken)));
    for (kind, faults) in [(LinkKind::Trust, on_trust.collect()), (LinkKind::Binding, on_binding)] {
        let Some(fault) = faults.iter().find(breaks).or(faults.first()) else { continue };
        let is_blamed = |link: &Link| link.kind == kind && fault.points_at(link.span);
        let blamed = links.iter().position(is_blamed).or(links.iter().rposition(|link| link.kind == kind));
        if let Some(link) = blamed.and_then(|index| links.get_mut(index)) {
            link.state = if breaks(&fault) { LinkState::Broken } else { LinkState::NotSeen };
            link.note = Some(fault.message.clone());
        }
    }
}

/// Whether a service account's pods get its role. That the inputs show no pod does not bear on that.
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
