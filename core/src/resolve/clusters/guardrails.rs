//! The boundaries and service control policies that the caller gives, and the clusters that they apply to.

use rolefit_model::{PolicyKind, Scope, ScopeKind};
use rolefit_read::paths::normalized;
use rolefit_types::Pin;

use super::View;
use crate::resolve::Options;

/// Such a scope belongs to no one cluster.
pub fn is_guardrail(scope: &Scope) -> bool {
    let mut kinds = scope.inventory.policies.iter().map(|policy| &policy.kind);
    scope.kind == ScopeKind::Loose && kinds.any(|kind| matches!(kind, PolicyKind::Boundary | PolicyKind::Scp))
}

/// A guardrail applies to every cluster, unless a pin lists it.
pub fn applies(guardrail: &Scope, view: &View, options: &Options<'_>) -> bool {
    let lists_it = |pin: &Pin| pin.guardrails.iter().any(|path| normalized(path) == guardrail.path);
    if !options.call.pins.iter().any(lists_it) {
        return true;
    }
    // A service control policy binds the roles of its pin's paths in a cluster that has no pin too.
    let goes_by_roles =
        view.pins.is_empty() && guardrail.inventory.policies.iter().any(|it| it.kind == PolicyKind::Scp);
    options.pins.iter().enumerate().filter(|(_, stated)| lists_it(&stated.pin)).any(|(index, stated)| {
        let mut declarations =
            view.inventory.roles.iter().map(|role| role.declaration.span).filter(|it| it.is_somewhere());
        view.pins.contains(&index) || (goes_by_roles && declarations.any(|span| stated.covers(&options.path_of(span))))
    })
}
