//! Checks one installation under each role that it may have.

use std::collections::BTreeSet;
use std::rc::Rc;

use rolefit_iam::{Request, Truth};
use rolefit_model::catalog::Version;
use rolefit_model::role_name;
use rolefit_syntax::text::Span;
use rolefit_types::{Decision, Evidence, LinkKind, Origin};

use super::any_release;
use super::job::{DetectedView, Run};
use crate::diagnostic::{Basis, Diagnostic, Premise};
use crate::evaluate::Evaluation;
use crate::grade::{TargetResult, describe_gap};
use crate::resolve::credentials::hop::ASSUME_ROLE;
use crate::resolve::credentials::{self, Link, RoleUse};
use crate::resolve::{
    Candidate, CandidateSearch, ClusterContext, Installation, Release, RolePolicies, Target, stated_release,
};
use crate::rules::coverage::{conflicting_values, release_not_known, uncovered_kind, unread_input};
use crate::rules::permission::TargetContext;
use crate::rules::{permission, resource, wiring};

/// A role that an installation sends requests under, and what in the inputs may be that role.
pub struct RoleCandidates<'a> {
    role_use: RoleUse,
    pub candidates: Vec<Candidate<'a>>,
}

impl<'a> RoleCandidates<'a> {
    /// Most releases use the same roles, so the candidates are taken from `known` where it has them.
    pub fn find(
        detected: &'a DetectedView<'a>,
        installation: &'a Installation<'a>,
        release: Option<Version>,
        known: &[Self],
    ) -> Vec<Self> {
        let DetectedView { detection, installations, .. } = detected;
        let with_candidates = |role_use: RoleUse| {
            let candidates = match known.iter().find(|known| known.role_use.has_same_candidates(&role_use)) {
                Some(known) => known.candidates.clone(),
                None => CandidateSearch { detection, installation, installations, role_use: &role_use }.candidates(),
            };
            Self { role_use, candidates }
        };
        credentials::follow(installation, release, &detection.stated).into_iter().map(with_candidates).collect()
    }
}

pub struct InstallationChecker<'c, 'a> {
    pub detected: &'a DetectedView<'a>,
    pub installation: &'a Installation<'a>,
    pub cluster: &'c ClusterContext<'c>,
    /// The installation's roles at any release.
    pub known_roles: &'c [RoleCandidates<'a>],
}

/// One release's requests, decided under each candidate. No rule has run on them yet.
#[derive(Clone)]
pub struct EvaluatedRelease<'a> {
    release: Release,
    with_notes: bool,
    /// For each role, a target for each candidate.
    by_role: Vec<Vec<TargetResult<'a>>>,
}

/// An installation that calls no AWS API has no target, and its settings may have faults all the same.
#[derive(Default)]
pub struct InstallationResult<'a> {
    pub targets: Vec<TargetResult<'a>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl InstallationResult<'_> {
    pub fn faults(&self) -> impl Iterator<Item = &Diagnostic> {
        let all = self.targets.iter().flat_map(|target| &target.diagnostics).chain(&self.diagnostics);
        all.filter(|diagnostic| diagnostic.is_fault())
    }

    pub fn faults_mut(&mut self) -> impl Iterator<Item = &mut Diagnostic> {
        let all = self.targets.iter_mut().flat_map(|target| &mut target.diagnostics).chain(&mut self.diagnostics);
        all.filter(|diagnostic| diagnostic.is_fault())
    }
}

impl<'a> InstallationChecker<'_, 'a> {
    pub fn check(&self, run: Run) -> InstallationResult<'a> {
        let installation = self.installation;
        let mut result = match run.release.or(installation.settings.release).or_else(|| stated_release(installation)) {
            Some(release) => self.diagnose(self.evaluate(release, run.with_notes), &[]),
            None => any_release::check(self, run.with_notes),
        };
        if run.release.is_none() {
            result.diagnostics.extend(conflicting_values::stale_pin(installation));
        }
        if let Some(first) = result.targets.first_mut() {
            first.diagnostics.append(&mut result.diagnostics);
        }
        if let Some(guess) = &installation.guess {
            for target in &mut result.targets {
                target.evidence = Evidence::Guessed;
                target.assume(guess);
                // The status names the first premise, and this one underlies the others.
                target.premises.rotate_right(1);
            }
        }
        result
    }

    pub fn evaluate(&self, release: Release, with_notes: bool) -> EvaluatedRelease<'a> {
        let mut by_role = Vec::new();
        // A release that is older than the catalog is still listed, with the requests of the first one.
        if let Some(version) = release.checked().or(self.installation.controller.releases.first().copied()) {
            for role in RoleCandidates::find(self.detected, self.installation, Some(version), self.known_roles) {
                let evaluate = |candidate| self.target(&role.role_use, candidate, release, version, with_notes);
                by_role.push(role.candidates.into_iter().map(evaluate).filter(calls_aws).collect());
            }
        }
        EvaluatedRelease { release, with_notes, by_role }
    }

    fn target(
        &self,
        role: &RoleUse,
        candidate: Candidate<'a>,
        release: Release,
        version: Version,
        with_notes: bool,
    ) -> TargetResult<'a> {
        let Candidate { mut policies, evidence, guess, uses_node_role, has_loose_policies } = candidate;
        if release.checked().is_none() {
            policies = RolePolicies { name: policies.name, ..RolePolicies::default() };
        }
        let mut role = role.clone();
        if let Some(name) = policies.name.as_deref().filter(|_| uses_node_role) {
            let place = policies.role.map(|role| role.name.span).unwrap_or_default();
            let binding = Link::ok(LinkKind::Binding, "the node's role", Span::NOWHERE);
            role.links.retain(|link| link.kind != LinkKind::Binding);
            role.links.push(Link { evidence, note: guess.as_ref().map(|guess| guess.text.clone()), ..binding });
            role.links.push(Link::ok(LinkKind::Role, role_name(name), place));
        }
        let evaluation = Evaluation::new(self.installation, version, &role, &policies, self.cluster.stated, with_notes);
        TargetResult {
            installation: self.installation,
            role,
            evidence,
            uses_node_role,
            has_loose_policies,
            release: Some(release),
            evaluation: Rc::new(evaluation),
            diagnostics: Vec::new(),
            premises: guess.into_iter().collect(),
            policies_elsewhere: None,
        }
    }

    /// Runs the rules. For `of_some_releases`, see [`TargetContext::of_some_releases`].
    pub fn diagnose(
        &self,
        evaluated: EvaluatedRelease<'a>,
        of_some_releases: &[Rc<Request>],
    ) -> InstallationResult<'a> {
        let EvaluatedRelease { release, with_notes, by_role } = evaluated;
        let mut result = InstallationResult::default();
        for mut candidates in by_role {
            for target in &mut candidates {
                self.diagnose_target(target, of_some_releases, with_notes);
            }
            compare_candidates(&mut candidates);
            result.targets.append(&mut candidates);
        }
        // Beside a client with a role, one with access keys is not worth a row.
        let has_only_keys = |target: &TargetResult<'_>| target.role.has_keys && !target.are_policies_seen();
        if !result.targets.iter().all(has_only_keys) {
            result.targets.retain(|target| !has_only_keys(target));
        }
        if let Some(version) = release.checked() {
            result.diagnostics = wiring::check_target(self.cluster, &Target::new(self.installation, version));
        }
        if !result.targets.is_empty() {
            result.diagnostics.extend(release_not_known::check(self.installation, release));
        }
        result
    }

    fn diagnose_target(&self, target: &mut TargetResult<'a>, of_some_releases: &[Rc<Request>], with_notes: bool) {
        let guesses = std::mem::take(&mut target.premises);
        let second_role = second_role(target);
        target.policies_elsewhere = policies_elsewhere(target, second_role.as_ref());
        if target.policies_elsewhere.is_none() {
            let context = TargetContext { of_some_releases, ..target.context(&self.detected.options.catalog) };
            let mut diagnostics = permission::check(&context);
            diagnostics.extend(resource::check_target(&context, self.cluster));
            let is_own_role = !target.uses_node_role && guesses.is_empty() && self.installation.guess.is_none();
            if with_notes && is_own_role {
                diagnostics.extend(permission::advise(&context));
            }
            target.diagnostics = diagnostics;
        }
        for premise in guesses.iter().chain(&second_role) {
            target.assume(premise);
        }
        // These hold whichever role is meant.
        target.diagnostics.extend(conflicting_values::check(&target.evaluation));
        if target.evaluation.is_cut_short.get() {
            target.diagnostics.push(unread_input::too_many(&target.who()));
        }
        target.diagnostics.extend(uncovered_kind::check(self.installation, &target.role.hidden));
    }
}

/// False where nothing shows that the controller calls AWS under this role, and the caller did not ask about it.
fn calls_aws(target: &TargetResult<'_>) -> bool {
    let installation = target.installation;
    let policies = &target.evaluation.policies;
    if target.role.spec.is_some() {
        return policies.are_seen();
    }
    let has_own_role = (policies.name.is_some() || policies.are_seen()) && !target.uses_node_role;
    let mut features = target.evaluation.contexts.iter().flat_map(|context| &context.features);
    installation.is_stated
        || has_own_role
        || !installation.is_role_optional()
        || installation.controller.credentials().is_daemon_set
        || (installation.addon.is_some() && installation.controller.detect.signs.is_empty())
        || installation.has_sign()
        || features.any(|state| state.is_on && state.origin != Origin::Default)
}

/// Where the controller's settings are not shown, they may have it assume a role that its own is allowed to assume.
fn second_role(target: &TargetResult<'_>) -> Option<Premise> {
    let installation = target.installation;
    let facts = installation.controller.facts();
    let can_assume = !facts.assumes.is_empty() || facts.credentials.clients.iter().any(|client| client.role.is_some());
    let is_all_allowed = || target.sent().all(|evaluated| evaluated.decision == Decision::Allow);
    if !can_assume || is_all_allowed() || installation.states_defaults() || installation.has_sign() {
        return None;
    }
    let mut statements = target.evaluation.policies.identity_statements();
    let grant =
        statements.find(|statement| statement.allows && statement.matches_action(ASSUME_ROLE) == Truth::True)?;
    let text = "The role may assume a second role, and the inputs do not show whether the controller does.";
    Some(
        Premise::new(Basis::GuessedSetting, text, "Add the controller's Helm values or manifests.")
            .at(grant.value.span),
    )
}

/// Policies that say nothing of any request, beside a sign of other policies, are not those that the controller uses.
fn policies_elsewhere(target: &TargetResult<'_>, second_role: Option<&Premise>) -> Option<String> {
    let policies = &target.evaluation.policies;
    let is_matched = |decision| matches!(decision, Decision::Allow | Decision::ExplicitDeny);
    if !policies.are_seen() || target.sent().any(|evaluated| is_matched(evaluated.decision)) {
        return None;
    }
    match second_role {
        Some(premise) => Some(format!("{} {}", premise.text, premise.settle)),
        None => policies.unknown_gap().map(describe_gap),
    }
}

/// What holds under every candidate is a result, though no fix can tell which role to change. The rest is a guess.
fn compare_candidates(targets: &mut [TargetResult<'_>]) {
    // A DaemonSet really runs under every node role.
    let is_on_each_node =
        |it: &TargetResult<'_>| it.uses_node_role && it.installation.controller.credentials().is_daemon_set;
    let is_clean = |it: &TargetResult<'_>| it.are_policies_seen() && !it.diagnostics.iter().any(Diagnostic::is_fault);
    if targets.len() < 2 || targets.iter().all(is_on_each_node) || targets.iter().all(is_clean) {
        return;
    }
    let certain_claims = |target: &TargetResult<'_>| -> BTreeSet<String> {
        let certain = target.diagnostics.iter().filter(|diagnostic| diagnostic.is_certain());
        certain.flat_map(Diagnostic::claims).map(str::to_owned).collect()
    };
    let common = targets.iter().map(certain_claims).reduce(|one, other| &one & &other).unwrap_or_default();
    for target in targets.iter_mut().filter(|target| target.evidence != Evidence::Guessed) {
        let premise = one_of_several(target);
        for denial in target.diagnostics.iter_mut().filter(|diagnostic| diagnostic.why.is_some()) {
            if denial.fix.is_some() {
                *denial = denial.clone().without_fix("the inputs do not show which of several roles to change");
            }
            if !denial.claims().any(|claim| common.contains(claim)) {
                denial.premises.push(premise.clone());
            }
        }
        target.evidence = Evidence::Guessed;
        target.premises.push(premise);
    }
}

fn one_of_several(target: &TargetResult<'_>) -> Premise {
    let name = &target.installation.controller.name;
    let (text, settle) = if target.uses_node_role {
        (format!("{name} may also run on nodes with another role."), "Give it a role of its own.")
    } else {
        (
            format!("{name} may run under this role, or under another in the inputs."),
            "Add its service account or its Pod Identity association, to show which.",
        )
    };
    Premise::new(Basis::GuessedLink, text, settle)
}
