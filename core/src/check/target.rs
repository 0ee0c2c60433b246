//! Judges one installation: under each role that it may have, and at each release that it may be.

use std::collections::BTreeSet;
use std::rc::Rc;

use rolefit_iam::{Request, Truth};
use rolefit_model::catalog::Version;
use rolefit_model::role_name;
use rolefit_types::{Decision, Evidence, LinkKind, Origin};

use super::job::{Pass, Survey};
use crate::diagnostic::{Basis, Diagnostic, Impact, Premise};
use crate::evaluate::Evaluation;
use crate::grade::Outcome;
use crate::resolve::credentials::hop::ASSUME_ROLE;
use crate::resolve::credentials::{self, Link, RoleUse};
use crate::resolve::{
    Candidate, ClusterContext, Finder, Installation, Release, Target, release_classes, stated_release,
};
use crate::rules::coverage::{conflicting_values, release_not_given, release_not_known, uncovered_kind, unread_input};
use crate::rules::permission::TargetContext;
use crate::rules::{permission, resource, wiring};

#[derive(Clone, Copy)]
pub struct TargetJudge<'j, 'a> {
    pub survey: &'a Survey<'a>,
    pub installation: &'a Installation<'a>,
    pub cluster: &'j ClusterContext<'j>,
    /// Its roles whatever the release. Most releases have the same.
    pub known: &'j [(RoleUse, Vec<Candidate<'a>>)],
    /// Where the release is not given, the requests that are denied to the newest and not to every release.
    pub of_some_releases: &'j [Rc<Request>],
}

/// An installation that calls no AWS API has no outcome, and its settings may have faults all the same.
#[derive(Default)]
pub struct Judged<'a> {
    pub outcomes: Vec<Outcome<'a>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> TargetJudge<'_, 'a> {
    pub fn judge(&self, pass: Pass) -> Judged<'a> {
        let installation = self.installation;
        let mut judged = match pass.release.or(installation.settings.release).or_else(|| stated_release(installation)) {
            Some(release) => self.at_release(release, pass.has_notes),
            None => self.at_any_release(pass.has_notes),
        };
        judged.diagnostics.extend(conflicting_values::stale_pin(installation).filter(|_| pass.release.is_none()));
        if let Some(first) = judged.outcomes.first_mut() {
            first.diagnostics.append(&mut judged.diagnostics);
        }
        for (outcome, guess) in judged.outcomes.iter_mut().zip(installation.guess.iter().cycle()) {
            outcome.evidence = Evidence::Guessed;
            outcome.assume(guess);
            outcome.premises.rotate_right(1);
        }
        judged
    }

    /// Each role that it sends requests under, with the candidates for that role.
    pub fn roles(&self, release: Option<Version>) -> Vec<(RoleUse, Vec<Candidate<'a>>)> {
        let (Survey { detection, installations, .. }, installation) = (self.survey, self.installation);
        let with_candidates = |role_use| {
            let known = self.known.iter().find(|(known, _)| known.is_same(&role_use)).map(|(_, known)| known.clone());
            let candidates = known
                .unwrap_or_else(|| Finder { detection, installation, installations, role_use: &role_use }.candidates());
            (role_use, candidates)
        };
        credentials::follow(installation, release, &detection.stated).into_iter().map(with_candidates).collect()
    }

    fn at_release(&self, release: Release, has_notes: bool) -> Judged<'a> {
        let installation = self.installation;
        let Some(version) = release.checked().or(installation.controller.releases.first().copied()) else {
            return Judged::default();
        };
        let mut judged = Judged::default();
        for (role, candidates) in self.roles(Some(version)) {
            let outcome = |candidate| self.outcome(&role, candidate, release, version, has_notes);
            let mut own: Vec<_> = candidates.into_iter().map(outcome).filter(is_target).collect();
            weigh_candidates(&mut own);
            judged.outcomes.append(&mut own);
        }
        // Beside a role, a client with access keys is nobody's concern.
        let is_keyed = |outcome: &Outcome<'_>| outcome.role.has_keys && !outcome.are_policies_seen();
        if !judged.outcomes.iter().all(is_keyed) {
            judged.outcomes.retain(|outcome| !is_keyed(outcome));
        }
        if release.checked().is_some() {
            judged.diagnostics = wiring::check_target(self.cluster, &Target::new(installation, version));
        }
        judged
            .diagnostics
            .extend(release_not_known::check(installation, release).filter(|_| !judged.outcomes.is_empty()));
        judged
    }

    fn outcome(
        &self,
        role: &RoleUse,
        candidate: Candidate<'a>,
        release: Release,
        version: Version,
        has_notes: bool,
    ) -> Outcome<'a> {
        let (installation, catalog) = (self.installation, &self.survey.statements.catalog);
        let Candidate { mut policies, evidence, guess, is_of_node, has_loose } = candidate;
        if release.checked().is_none() {
            policies = crate::resolve::RolePolicies { name: policies.name, ..Default::default() };
        }
        let mut role = role.clone();
        if let Some(name) = policies.name.as_deref().filter(|_| is_of_node) {
            role.links.retain(|link| link.kind != LinkKind::Binding);
            let place = policies.role.map(|role| role.name.span).unwrap_or_default();
            let binding = Link::ok(LinkKind::Binding, "the node's role", Default::default());
            role.links.extend([
                Link { evidence, note: guess.as_ref().map(|guess| guess.text.clone()), ..binding },
                Link::ok(LinkKind::Role, role_name(name), place),
            ]);
        }
        let evaluation = Evaluation::new(installation, version, &role, &policies, self.cluster.stated, has_notes);
        let (diagnostics, premises, is_elsewhere) = Default::default();
        let release = Some(release);
        let mut outcome = Outcome {
            installation,
            role,
            evidence,
            is_of_node,
            has_loose,
            release,
            evaluation,
            diagnostics,
            premises,
            is_elsewhere,
        };

        let further_role = further_role(&outcome);
        outcome.is_elsewhere = elsewhere(&outcome, further_role.as_ref());
        if outcome.is_elsewhere.is_none() {
            let context = TargetContext { of_some_releases: self.of_some_releases, ..outcome.context(catalog) };
            let mut diagnostics = permission::check(&context);
            diagnostics.extend(resource::check_target(&context, self.cluster));
            let is_its_own = !is_of_node && guess.is_none() && installation.guess.is_none();
            diagnostics.extend(if has_notes && is_its_own { permission::advise(&context) } else { Vec::new() });
            outcome.diagnostics = diagnostics;
        }
        guess.iter().chain(&further_role).for_each(|premise| outcome.assume(premise));
        outcome.diagnostics.extend(conflicting_values::check(&outcome.evaluation));
        outcome
            .diagnostics
            .extend(outcome.evaluation.is_cut_short.get().then(|| unread_input::too_many(&outcome.who())));
        outcome.diagnostics.extend(uncovered_kind::check(installation, &outcome.role.hidden));
        outcome
    }

    /// Shows the newest release. A fault is certain only if every release has it, and a pass only if none has any.
    fn at_any_release(&self, has_notes: bool) -> Judged<'a> {
        let controller = &self.installation.controller;
        let mut newest = self.at_release(Release::Known(controller.newest()), has_notes);
        newest.outcomes.iter_mut().for_each(|outcome| outcome.release = None);
        if !newest.outcomes.iter().any(Outcome::are_policies_seen)
            && !newest.diagnostics.iter().any(Diagnostic::is_fault)
        {
            return newest;
        }

        let (mut works, mut always, mut is_clean) = (Vec::new(), None::<BTreeSet<String>>, true);
        for class in release_classes(controller, &controller.releases) {
            let Some(&release) = class.last() else { continue };
            let judged = self.at_release(Release::Known(release), false);
            let all = judged.outcomes.iter().flat_map(|outcome| &outcome.diagnostics).chain(&judged.diagnostics);
            let faults: Vec<_> = all.filter(|diagnostic| diagnostic.is_fault()).collect();
            let claims: BTreeSet<_> = faults.iter().flat_map(|it| ranked_claims(it)).collect();
            let fails = faults.iter().any(|diagnostic| diagnostic.impact == Impact::Failure);
            works.extend(class.iter().map(|release| (*release, !fails)));
            is_clean &= !fails;
            always = Some(always.map_or_else(|| claims.clone(), |always| &always & &claims));
        }
        works.sort();

        let (always, premise) = (always.unwrap_or_default(), release_not_given::premise(controller));
        // What only some releases need leaves a finding that holds for all, and so stays out of its fix.
        let of_some_releases = &beside_certain_claims(&newest, &always);
        if !of_some_releases.is_empty() {
            newest =
                TargetJudge { of_some_releases, ..*self }.at_release(Release::Known(controller.newest()), has_notes);
            newest.outcomes.iter_mut().for_each(|outcome| outcome.release = None);
        }
        let all =
            newest.outcomes.iter_mut().flat_map(|outcome| &mut outcome.diagnostics).chain(&mut newest.diagnostics);
        for diagnostic in all.filter(|diagnostic| diagnostic.is_fault()) {
            let impact = diagnostic.impact;
            if !diagnostic.claims().any(|claim| always.contains(&format!("{impact:?} {claim}"))) {
                diagnostic.premises.push(premise.clone());
            }
        }
        for outcome in newest.outcomes.iter_mut().filter(|_| !is_clean) {
            outcome.premises.push(premise.clone());
        }
        newest.diagnostics.push(release_not_given::diagnostic(self.installation, &works));
        newest
    }
}

/// The requests that not every release is denied, and that share a diagnostic with one that every release is.
fn beside_certain_claims(judged: &Judged<'_>, always: &BTreeSet<String>) -> Vec<Rc<Request>> {
    let mut all = Vec::new();
    for diagnostic in judged.outcomes.iter().flat_map(|outcome| &outcome.diagnostics).filter(|it| it.is_fault()) {
        let is_always = |it: &Request| always.contains(&request_claim(it));
        // An action may be denied to every release, each time on another resource.
        let holds = |it: &&Rc<Request>| {
            let has_steady_form = diagnostic.requests.iter().any(|other| other.action == it.action && is_always(other));
            is_always(it) || (!has_steady_form && always.contains(&format!("{:?} {}", Impact::Risk, it.action)))
        };
        let (certain, others): (Vec<_>, Vec<_>) = diagnostic.requests.iter().partition(holds);
        all.extend(others.into_iter().filter(|_| !certain.is_empty()).cloned());
    }
    all
}

fn request_claim(request: &Request) -> String {
    format!("{} on {}", request.action, request.resource)
}

/// A failure also bears out a lesser fault of another release.
fn ranked_claims(diagnostic: &Diagnostic) -> Vec<String> {
    let impacts = [Impact::Failure, Impact::Risk].into_iter().filter(|impact| *impact >= diagnostic.impact);
    let ranked = impacts.flat_map(|impact| diagnostic.claims().map(move |claim| format!("{impact:?} {claim}")));
    ranked.chain(diagnostic.requests.iter().map(|request| request_claim(request))).collect()
}

/// False where nothing shows that it calls AWS under this role, and nobody asked.
fn is_target(outcome: &Outcome<'_>) -> bool {
    let installation = outcome.installation;
    if outcome.role.spec.is_some() {
        return outcome.evaluation.policies.are_seen();
    }
    let mut switches = outcome.evaluation.contexts.iter().flat_map(|context| &context.features);
    let has_role = outcome.evaluation.policies.name.is_some() || outcome.evaluation.policies.are_seen();
    installation.is_stated
        || (has_role && !outcome.is_of_node)
        || !installation.is_role_optional()
        || installation.controller.credentials().is_daemon_set
        || installation.addon.is_some_and(|_| installation.controller.detect.signs.is_empty())
        || installation.has_sign()
        || switches.any(|switch| switch.is_on && switch.origin != Origin::Default)
}

/// Where its settings are not shown, they may have it assume a role that its own is allowed to assume.
fn further_role(outcome: &Outcome<'_>) -> Option<Premise> {
    let (installation, facts) = (outcome.installation, outcome.installation.controller.facts());
    let can_assume = !facts.assumes.is_empty() || facts.credentials.clients.iter().any(|client| client.role.is_some());
    let statements = outcome.evaluation.policies.identity.iter().flat_map(|it| &it.document.compiled.statements);
    let grant = statements.filter(|it| it.allows).find(|it| it.matches_action(ASSUME_ROLE) == Truth::True)?;
    let is_denied = outcome.sent().any(|evaluated| evaluated.decision != Decision::Allow);
    let text = "The role may assume a second role, and the inputs do not show whether the controller does.";
    (can_assume && is_denied && !installation.states_defaults() && !installation.has_sign()).then(|| {
        Premise::new(Basis::GuessedSetting, text, "Add the controller's Helm values or manifests.").at(grant.value.span)
    })
}

/// Policies that allow none of its requests, beside a sign of others, are not the ones that it works with.
fn elsewhere(outcome: &Outcome<'_>, further_role: Option<&Premise>) -> Option<String> {
    let policies = &outcome.evaluation.policies;
    let is_stopped = |decision| matches!(decision, Decision::Allow | Decision::ExplicitDeny);
    if !policies.are_seen() || outcome.sent().any(|evaluated| is_stopped(evaluated.decision)) {
        return None;
    }
    let gap = policies.unknown_gap().map(|gap| format!("rolefit could not read {}. {}", gap.what, gap.instead));
    further_role.map(|premise| format!("{} {}", premise.text, premise.settle)).or(gap)
}

/// What holds under every candidate is a result, though no fix can tell which to change. The rest is a guess.
fn weigh_candidates(outcomes: &mut [Outcome<'_>]) {
    let is_on_each_node = |it: &Outcome<'_>| it.is_of_node && it.installation.controller.credentials().is_daemon_set;
    if outcomes.len() < 2 || outcomes.iter().all(is_on_each_node) {
        return;
    }
    let claims = |outcome: &Outcome<'_>| -> BTreeSet<String> {
        outcome
            .diagnostics
            .iter()
            .filter(|it| it.is_certain())
            .flat_map(Diagnostic::claims)
            .map(str::to_owned)
            .collect()
    };
    let always = outcomes.iter().map(claims).reduce(|one, other| &one & &other).unwrap_or_default();
    let is_clean = outcomes.iter().all(|it| it.are_policies_seen() && !it.diagnostics.iter().any(Diagnostic::is_fault));
    for outcome in outcomes.iter_mut().filter(|outcome| !is_clean && outcome.evidence != Evidence::Guessed) {
        let name = &outcome.installation.controller.name;
        let (text, settle) = match outcome.is_of_node {
            true => (format!("{name} may also run on nodes with another role."), "Give it a role of its own."),
            false => (
                format!("{name} may run under this role, or under another in the inputs."),
                "Add its service account or its Pod Identity association, to show which.",
            ),
        };
        let premise = Premise::new(Basis::GuessedLink, text, settle);
        for diagnostic in outcome.diagnostics.iter_mut().filter(|it| it.why.is_some()) {
            if diagnostic.fix.is_some() {
                *diagnostic = diagnostic.clone().without_fix("the inputs do not show which of several roles to change");
            }
            let is_common = diagnostic.claims().any(|claim| always.contains(claim));
            diagnostic.premises.extend((!is_common).then(|| premise.clone()));
        }
        outcome.evidence = Evidence::Guessed;
        outcome.premises.push(premise);
    }
}
