//! Finds the results that depend on a guess at which scopes make up a cluster, and gives them that guess as a premise.

use std::collections::BTreeSet;

use rolefit_model::Role;
use rolefit_syntax::text::Span;
use rolefit_types::{Evidence, LinkKind, LinkState};

use super::job::Run;
use super::view::{ViewChecker, ViewResult};
use crate::diagnostic::{Diagnostic, Impact};
use crate::grade::TargetResult;
use crate::resolve::Identity;
use crate::resolve::clusters::View;
use crate::rules::policy;

/// One thing that a check concludes, in a form that two views of a cluster can share.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Conclusion {
    Fault {
        rule: &'static str,
        claim: String,
        place: Span,
        is_certain: bool,
    },
    /// The controller has no failure. One that the inputs do not install is told apart by its policies.
    Works {
        controller: String,
        place: Span,
        policies: Vec<Span>,
    },
    /// A service account's links, each with whether it is OK.
    Chain(Vec<(Span, bool)>),
}

impl Conclusion {
    /// A denial is placed at its installation, since each view may blame another policy for it.
    fn faults(diagnostic: &Diagnostic, installation: Span, is_certain: bool) -> impl Iterator<Item = Self> {
        let is_denial = diagnostic.why.is_some();
        let place = if is_denial && installation.is_somewhere() { installation } else { diagnostic.place() };
        let rule = diagnostic.rule.name;
        diagnostic.claims().map(move |claim| Self::Fault { rule, claim: claim.to_owned(), place, is_certain })
    }

    fn works(target: &TargetResult<'_>) -> Self {
        let place = target.installation.place();
        let policies = if place == Span::NOWHERE { policy_places(target).collect() } else { Vec::new() };
        Self::Works { controller: target.installation.controller.id.clone(), place, policies }
    }

    fn chain(identity: &Identity<'_>) -> Self {
        let links = identity.links.iter().filter(|link| link.kind != LinkKind::Pod);
        Self::Chain(links.map(|link| (link.span, link.state == LinkState::Sound)).collect())
    }

    fn all_of(result: &ViewResult<'_>) -> BTreeSet<Self> {
        let mut all = BTreeSet::new();
        let mut add_faults = |diagnostics: &[Diagnostic], installation: Span| {
            for fault in diagnostics.iter().filter(|diagnostic| diagnostic.is_fault()) {
                // A certain fault also confirms the same fault with premises.
                all.extend(Self::faults(fault, installation, false));
                all.extend(Self::faults(fault, installation, fault.is_certain()));
            }
        };
        add_faults(&result.diagnostics, Span::NOWHERE);
        for target in &result.targets {
            add_faults(&target.diagnostics, target.installation.place());
        }
        let works = |target: &&TargetResult<'_>| {
            target.are_policies_seen() && target.evidence != Evidence::Guessed && !target.has_failure()
        };
        all.extend(result.targets.iter().filter(works).map(Self::works));
        all.extend(result.identities.iter().map(|listed| Self::chain(&listed.identity)));
        all
    }
}

fn policy_places(target: &TargetResult<'_>) -> impl Iterator<Item = Span> {
    target.evaluation.policies.all().map(|attached| attached.span)
}

/// The conclusions that a cluster's parts reach without any guess.
pub struct Confirmed(BTreeSet<Conclusion>);

impl Confirmed {
    /// A part confirms only what holds in every one of its views.
    pub fn by_parts(parts: &[Vec<ViewChecker<'_>>], run: Run) -> Self {
        let of_view = |view: &ViewChecker<'_>| Conclusion::all_of(&view.check(Run { with_notes: false, ..run }));
        let of_parts = parts.iter().filter_map(|views| views.iter().map(of_view).reduce(|one, other| &one & &other));
        Self(of_parts.flatten().collect())
    }

    /// Makes whatever is not confirmed depend on the guess that joined the parts.
    pub fn add_guesses(&self, result: &mut ViewResult<'_>) {
        let view = result.view;
        if view.guesses.is_empty() {
            return;
        }
        for diagnostic in &mut result.diagnostics {
            self.add_to_fault(diagnostic, Span::NOWHERE, None, view);
        }
        for target in &mut result.targets {
            self.add_to_target(target, view);
        }
        for listed in &mut result.identities {
            self.add_to_identity(&mut listed.identity, view);
        }
    }

    fn add_to_fault(&self, diagnostic: &mut Diagnostic, installation: Span, role: Option<&Role>, view: &View) {
        // A mistake in a policy's own text is one in whichever cluster the policy is used.
        let is_lint = diagnostic.impact == Impact::Risk && policy::RULES.iter().any(|rule| diagnostic.is_of(rule));
        if !diagnostic.is_fault() || is_lint {
            return;
        }
        if !Conclusion::faults(diagnostic, installation, diagnostic.is_certain()).any(|fault| self.0.contains(&fault)) {
            let places: Vec<_> = diagnostic.labels.iter().map(|label| label.span).collect();
            diagnostic.premises.extend(view.guess_for(role, &places).cloned());
        }
    }

    fn add_to_target(&self, target: &mut TargetResult<'_>, view: &View) {
        let place = target.installation.place();
        let role = target.evaluation.policies.role;
        for diagnostic in &mut target.diagnostics {
            self.add_to_fault(diagnostic, place, role, view);
        }
        let is_confirmed =
            self.0.contains(&Conclusion::works(target)) || target.diagnostics.iter().any(Diagnostic::is_certain);
        if target.are_policies_seen() && !is_confirmed {
            let places: Vec<_> = policy_places(target).chain([place]).collect();
            target.premises.extend(view.guess_for(role, &places).cloned());
            target.evidence = Evidence::Guessed;
        }
    }

    fn add_to_identity(&self, identity: &mut Identity<'_>, view: &View) {
        if self.0.contains(&Conclusion::chain(identity)) {
            return;
        }
        let places: Vec<_> = identity.links.iter().map(|link| link.span).collect();
        let guess = view.guess_for(identity.role.as_ref().and_then(|name| view.inventory.role(name)), &places);
        for link in identity.links.iter_mut().filter(|link| link.is_verified_role()) {
            link.evidence = Evidence::Guessed;
            link.note = guess.map(|premise| premise.text.clone());
        }
    }
}
