//! Runs every rule over one view of a cluster.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use rolefit_model::{Gap, GapKind, Problem};
use rolefit_syntax::text::Span;

use super::job::{Pass, Survey};
use super::logs;
use super::target::TargetJudge;
use crate::diagnostic::{Basis, Diagnostic, Premise};
use crate::grade::Outcome;

use crate::resolve::credentials::{RoleUse, is_same_role, trusts_service};
use crate::resolve::{Candidate, ClusterContext, ClusterCredentials, Identity, identities, worker_roles};
use crate::rules::coverage::unread_input;
use crate::rules::{permission, policy, resource, text, wiring};

pub struct ViewJudge<'a> {
    pub survey: &'a Survey<'a>,
    workloads: ClusterCredentials<'a>,
    identities: Vec<Identity<'a>>,
    /// For each installation, its roles and their candidates.
    roles: Vec<Vec<(RoleUse, Vec<Candidate<'a>>)>>,
    linked: BTreeSet<Span>,
    /// What holds whatever the release is found once.
    general: OnceCell<Vec<Diagnostic>>,
}

pub struct Judgement<'a> {
    pub survey: &'a Survey<'a>,
    pub outcomes: Vec<Outcome<'a>>,
    /// Each with the index of its outcome.
    pub identities: Vec<(Identity<'a>, Option<usize>)>,
    /// Those that belong to no target.
    pub diagnostics: Vec<Diagnostic>,
}

impl Judgement<'_> {
    pub fn all(&self) -> impl Iterator<Item = &Diagnostic> {
        self.outcomes.iter().flat_map(|outcome| &outcome.diagnostics).chain(&self.diagnostics)
    }
}

impl<'a> ViewJudge<'a> {
    pub fn new(survey: &'a Survey<'a>) -> Self {
        let workloads = ClusterCredentials::of(&survey.view.inventory, &survey.detection.stated, &survey.installations);
        let identities = identities(&survey.detection, &workloads);
        let mut judge = Self {
            survey,
            workloads,
            identities,
            roles: Vec::new(),
            linked: BTreeSet::new(),
            general: OnceCell::new(),
        };
        let cluster = &judge.context();
        let roles = survey.installations.iter().map(|installation| {
            TargetJudge { survey, installation, cluster, known: &[], of_some_releases: &[] }.roles(None)
        });
        judge.roles = roles.collect();
        judge.linked = judge.linked();
        judge
    }

    fn context(&self) -> ClusterContext<'_> {
        let Survey { statements, view, detection, installations } = self.survey;
        ClusterContext {
            inventory: &view.inventory,
            sources: &statements.sources,
            stated: &detection.stated,
            installations,
            linked_policies: &self.linked,
            lint_all: statements.call.lint_all,
        }
    }

    /// The roles of the cluster, its nodes and its pods, and the policies that its controllers may run under.
    fn linked(&self) -> BTreeSet<Span> {
        let (inventory, mut linked) = (&self.survey.view.inventory, BTreeSet::new());
        for candidate in self.roles.iter().flatten().flat_map(|(_, candidates)| candidates) {
            linked.extend(candidate.policies.all().map(|attached| attached.span));
            linked.extend(candidate.policies.role.map(|role| role.declaration.span));
        }
        let of_pods = self.identities.iter().filter_map(|identity| identity.role.as_deref());
        let of_clusters = inventory.clusters.iter().filter_map(|it| it.role_arn.as_ref());
        let others = inventory.node_roles.iter().map(|it| &it.role).chain(of_clusters).map(|role| role.str());
        let for_eks = inventory.roles.iter().filter(|role| trusts_service(role, "eks.")).chain(worker_roles(inventory));
        let roles = of_pods.chain(others).filter_map(|name| inventory.role(name));
        linked.extend(roles.chain(for_eks).map(|role| role.declaration.span));
        linked
    }

    pub fn judge(&self, pass: Pass) -> Judgement<'a> {
        let (survey, cluster) = (self.survey, &self.context());
        let mut diagnostics = self.general.get_or_init(|| self.general_diagnostics()).clone();
        let mut outcomes = Vec::new();
        for (installation, known) in survey.installations.iter().zip(&self.roles) {
            let judged = TargetJudge { survey, installation, cluster, known, of_some_releases: &[] }.judge(pass);
            outcomes.extend(judged.outcomes);
            diagnostics.extend(judged.diagnostics);
        }
        for outcome in &mut outcomes {
            // That the pod lacks its own role is the cause of whatever the node's role is denied.
            let is_unbound = |it: &Diagnostic| it.is_fault() && wiring::is_about(it, &outcome.role.settings);
            if outcome.is_of_node && diagnostics.iter().any(is_unbound) {
                outcome.diagnostics.retain(|diagnostic| diagnostic.why.is_none());
            }
            permission::merge_into_causes(&mut outcome.diagnostics, &mut diagnostics);
            permission::drop_repeated_warnings(&outcome.diagnostics, &mut diagnostics, cluster.sources);
        }
        for gap in survey.view.inventory.gaps.iter().filter(|gap| gap.kind == GapKind::ModuleVersion) {
            let text = format!("rolefit could not read {}, and assumed the newest.", gap.what);
            let all = outcomes.iter_mut().flat_map(|outcome| &mut outcome.diagnostics).chain(&mut diagnostics);
            for diagnostic in all.filter(|it| it.labels.iter().any(|label| gap.span.contains(label.span))) {
                diagnostic.premises.push(Premise::new(Basis::GuessedSetting, &text, &gap.instead));
            }
        }
        logs::explain(survey, &mut outcomes, &mut diagnostics);

        for outcome in &mut outcomes {
            let own = diagnostics.iter().filter(|it| wiring::is_about(it, &outcome.role.settings));
            outcome.diagnostics.extend(own.cloned());
            outcome.diagnostics.extend(outcome.evaluation.policies.gaps.iter().map(unread_input::diagnostic));
        }
        diagnostics.retain(|it| !outcomes.iter().any(|outcome| wiring::is_about(it, &outcome.role.settings)));
        let gaps = survey.view.inventory.gaps.iter().filter(|gap| self.bears(gap));
        diagnostics.extend(gaps.map(unread_input::diagnostic));
        let identities = self.identities.iter().filter_map(|it| listed(it, &outcomes, &diagnostics)).collect();
        Judgement { survey, outcomes, identities, diagnostics }
    }

    fn general_diagnostics(&self) -> Vec<Diagnostic> {
        let cluster = self.context();
        let problems = cluster.inventory.problems.iter().map(|it| text::diagnostic(it, self.matters(it)));
        problems
            .chain(policy::check(&cluster))
            .chain(wiring::check(&cluster, &self.workloads))
            .chain(resource::check(&cluster))
            .collect()
    }

    fn has_workloads(&self) -> bool {
        !self.survey.installations.is_empty()
            || !self.survey.view.roles_used_elsewhere.is_empty()
            || self.identities.iter().any(|identity| identity.role.is_some())
    }

    fn matters(&self, problem: &Problem) -> bool {
        let (statements, place) = (self.survey.statements, problem.labels.first().map(|label| label.span));
        place.is_none_or(|place| statements.is_chosen(place))
            || statements.call.lint_all
            || (self.has_workloads() && (problem.is_depended_on || !self.survey.view.named.is_empty()))
    }

    /// Whether a result may depend on it.
    fn bears(&self, gap: &Gap) -> bool {
        let mut roles = self.identities.iter().filter_map(|identity| identity.role.as_ref());
        match gap.kind {
            GapKind::Module => gap.grants.is_for_a_role() || roles.any(|role| gap.is_source_of(role)),
            _ => true,
        }
    }
}

/// A service account with no role is listed only if it is a controller's, or was meant to have one.
fn listed<'a>(
    identity: &Identity<'a>,
    outcomes: &[Outcome<'a>],
    diagnostics: &[Diagnostic],
) -> Option<(Identity<'a>, Option<usize>)> {
    let is_its = |outcome: &Outcome<'_>| {
        let is_of_owner = identity.owner.is_some_and(|owner| std::ptr::eq(owner, outcome.installation));
        let shares_setting = outcome.role.settings.iter().any(|span| identity.settings.contains(span));
        let has_its_role = identity.role.is_some()
            && is_same_role(identity.role.as_deref(), outcome.evaluation.policies.name.as_deref());
        (is_of_owner && shares_setting)
            || (has_its_role && (is_of_owner || identity.owner.is_none() && !identity.has_pod))
    };
    let index = outcomes.iter().position(is_its);
    let mut identity = identity.clone();
    if let Some(outcome) = index.and_then(|index| outcomes.get(index)).filter(|outcome| outcome.is_of_node) {
        (identity.role, identity.links) = (outcome.evaluation.policies.name.clone(), outcome.role.links.clone());
    }
    let is_wanted = diagnostics.iter().any(|it| it.is_fault() && wiring::is_about(it, &identity.settings));
    (identity.role.is_some() || index.is_some() || is_wanted).then_some((identity, index))
}
