//! Runs every rule over one view of a cluster.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use rolefit_model::{Gap, GapKind, Inventory, Problem};
use rolefit_syntax::text::Span;

use super::installation::{InstallationChecker, RoleCandidates};
use super::job::{DetectedView, Run};
use super::logs;
use crate::diagnostic::{Basis, Diagnostic, Premise};
use crate::grade::TargetResult;
use crate::resolve::clusters::{Cluster, View};
use crate::resolve::credentials::{is_same_role, trusts_service};
use crate::resolve::{ClusterContext, ClusterCredentials, Identity, identities, worker_roles};
use crate::rules::coverage::unread_input;
use crate::rules::{permission, policy, resource, text, wiring};

pub struct ViewChecker<'a> {
    detected: &'a DetectedView<'a>,
    credentials: ClusterCredentials<'a>,
    identities: Vec<Identity<'a>>,
    /// For each installation, its roles at any release.
    roles: Vec<Vec<RoleCandidates<'a>>>,
    /// See [`ClusterContext::linked_policies`].
    linked_policies: BTreeSet<Span>,
    /// The diagnostics that do not depend on the release, which every run shares.
    general: OnceCell<Vec<Diagnostic>>,
}

pub struct ViewResult<'a> {
    pub cluster: &'a Cluster,
    pub view: &'a View,
    pub targets: Vec<TargetResult<'a>>,
    pub identities: Vec<ListedIdentity<'a>>,
    /// The diagnostics that belong to no target.
    pub diagnostics: Vec<Diagnostic>,
}

pub struct ListedIdentity<'a> {
    pub identity: Identity<'a>,
    /// An index into [`ViewResult::targets`].
    pub target: Option<usize>,
}

impl<'a> ViewResult<'a> {
    pub fn inventory(&self) -> &'a Inventory {
        &self.view.inventory
    }

    pub fn all_diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.targets.iter().flat_map(|target| &target.diagnostics).chain(&self.diagnostics)
    }

    pub fn all_diagnostics_mut(&mut self) -> impl Iterator<Item = &mut Diagnostic> {
        self.targets.iter_mut().flat_map(|target| &mut target.diagnostics).chain(&mut self.diagnostics)
    }

    /// Drops the other targets, and their identities with them.
    pub fn retain_targets(&mut self, is_kept: impl Fn(&TargetResult<'a>) -> bool) {
        let mut new_indexes = Vec::new();
        for target in std::mem::take(&mut self.targets) {
            if is_kept(&target) {
                new_indexes.push(Some(self.targets.len()));
                self.targets.push(target);
            } else {
                new_indexes.push(None);
            }
        }
        self.identities.retain_mut(|listed| {
            let Some(old_index) = listed.target else { return true };
            listed.target = new_indexes.get(old_index).copied().flatten();
            listed.target.is_some()
        });
    }

    /// Leaves one diagnostic where a target's and a general one have the same cause.
    fn merge_causes(&mut self, cluster: &ClusterContext<'_>) {
        for target in &mut self.targets {
            // That the pod lacks its own role is the cause of whatever the node's role is denied.
            let is_wiring_fault = |it: &Diagnostic| it.is_fault() && wiring::is_about(it, &target.role.settings);
            if target.uses_node_role && self.diagnostics.iter().any(is_wiring_fault) {
                target.diagnostics.retain(|diagnostic| diagnostic.why.is_none());
            }
            permission::merge_into_causes(&mut target.diagnostics, &mut self.diagnostics);
            permission::drop_repeated_warnings(&target.diagnostics, &mut self.diagnostics, cluster.sources);
        }
    }

    /// A module call that pins no version is read as the newest.
    fn assume_module_versions(&mut self) {
        for gap in self.inventory().gaps.iter().filter(|gap| gap.kind == GapKind::ModuleVersion) {
            let text = format!("rolefit could not read {}, and assumed the newest.", gap.what);
            for diagnostic in self.all_diagnostics_mut() {
                if diagnostic.labels.iter().any(|label| gap.span.contains(label.span)) {
                    diagnostic.premises.push(Premise::new(Basis::GuessedSetting, &text, &gap.instead));
                }
            }
        }
    }

    /// Gives each target the general diagnostics on its wiring, and the gaps in its policies.
    fn assign_to_targets(&mut self) {
        for target in &mut self.targets {
            let on_wiring = self.diagnostics.iter().filter(|it| wiring::is_about(it, &target.role.settings));
            target.diagnostics.extend(on_wiring.cloned());
            target.diagnostics.extend(target.evaluation.policies.gaps.iter().map(unread_input::diagnostic));
        }
        self.diagnostics.retain(|it| !self.targets.iter().any(|target| wiring::is_about(it, &target.role.settings)));
    }

    /// A service account with no role is listed only if it is a controller's, or was meant to have a role.
    fn list(&self, identity: &Identity<'a>) -> Option<ListedIdentity<'a>> {
        let target = self.targets.iter().position(|target| is_target_of(target, identity));
        let has_fault = || self.diagnostics.iter().any(|it| it.is_fault() && wiring::is_about(it, &identity.settings));
        if identity.role.is_none() && target.is_none() && !has_fault() {
            return None;
        }
        let mut identity = identity.clone();
        if let Some(on_node) = target.and_then(|index| self.targets.get(index)).filter(|it| it.uses_node_role) {
            identity.role = on_node.evaluation.policies.name.clone();
            identity.links = on_node.role.links.clone();
        }
        Some(ListedIdentity { identity, target })
    }
}

fn is_target_of(target: &TargetResult<'_>, identity: &Identity<'_>) -> bool {
    let has_same_role = || {
        identity.role.is_some() && is_same_role(identity.role.as_deref(), target.evaluation.policies.name.as_deref())
    };
    match identity.owner {
        Some(owner) => {
            let shares_setting = || target.role.settings.iter().any(|span| identity.settings.contains(span));
            std::ptr::eq(owner, target.installation) && (shares_setting() || has_same_role())
        }
        None => !identity.has_pod && has_same_role(),
    }
}

impl<'a> ViewChecker<'a> {
    pub fn new(detected: &'a DetectedView<'a>) -> Self {
        let DetectedView { view, detection, installations, .. } = detected;
        let credentials = ClusterCredentials::of(detection, installations);
        let identities = identities(detection, &credentials);
        let roles: Vec<_> = installations.iter().map(|it| RoleCandidates::find(detected, it, None, &[])).collect();
        let linked_policies = linked_policies(&view.inventory, &roles, &identities);
        Self { detected, credentials, identities, roles, linked_policies, general: OnceCell::new() }
    }

    pub fn check(&self, run: Run) -> ViewResult<'a> {
        let detected = self.detected;
        let cluster = &self.context();
        let mut result = ViewResult {
            cluster: detected.cluster,
            view: detected.view,
            targets: Vec::new(),
            identities: Vec::new(),
            diagnostics: self.general.get_or_init(|| self.general_diagnostics()).clone(),
        };
        for (installation, known_roles) in detected.installations.iter().zip(&self.roles) {
            let checked = InstallationChecker { detected, installation, cluster, known_roles }.check(run);
            result.targets.extend(checked.targets);
            result.diagnostics.extend(checked.diagnostics);
        }
        result.merge_causes(cluster);
        result.assume_module_versions();
        logs::explain(&mut result, detected.options);
        result.assign_to_targets();
        let gaps = cluster.inventory.gaps.iter().filter(|gap| self.gap_matters(gap));
        result.diagnostics.extend(gaps.map(unread_input::diagnostic));
        result.identities = self.identities.iter().filter_map(|identity| result.list(identity)).collect();
        result
    }

    fn context(&self) -> ClusterContext<'_> {
        let DetectedView { options, view, detection, installations, .. } = self.detected;
        ClusterContext {
            inventory: &view.inventory,
            sources: &options.sources,
            stated: &detection.stated,
            installations,
            linked_policies: &self.linked_policies,
            lint_all: options.call.lint_all,
        }
    }

    fn general_diagnostics(&self) -> Vec<Diagnostic> {
        let cluster = self.context();
        let problems = cluster.inventory.problems.iter().map(|it| text::diagnostic(it, self.problem_matters(it)));
        problems
            .chain(policy::check(&cluster))
            .chain(wiring::check(&cluster, &self.credentials))
            .chain(resource::check(&cluster))
            .collect()
    }

    fn has_workloads(&self) -> bool {
        !self.detected.installations.is_empty()
            || !self.detected.view.roles_used_elsewhere.is_empty()
            || self.identities.iter().any(|identity| identity.role.is_some())
    }

    /// In a walked folder, a file that does not parse matters only if a result may depend on it.
    fn problem_matters(&self, problem: &Problem) -> bool {
        let DetectedView { options, view, .. } = self.detected;
        problem.labels.first().is_none_or(|label| options.is_chosen(label.span))
            || options.call.lint_all
            || (self.has_workloads() && (problem.is_depended_on || !view.named.is_empty()))
    }

    /// An unread module matters only if it may grant to a role, or makes the role of a service account.
    fn gap_matters(&self, gap: &Gap) -> bool {
        let mut roles = self.identities.iter().filter_map(|identity| identity.role.as_ref());
        gap.kind != GapKind::Module || gap.grants.is_for_a_role() || roles.any(|role| gap.is_source_of(role))
    }
}

/// The roles of the cluster, its nodes and its pods, and the policies that its controllers may run under.
fn linked_policies(
    inventory: &Inventory,
    roles: &[Vec<RoleCandidates<'_>>],
    identities: &[Identity<'_>],
) -> BTreeSet<Span> {
    let mut linked = BTreeSet::new();
    for candidate in roles.iter().flatten().flat_map(|role| &role.candidates) {
        linked.extend(candidate.policies.all().map(|attached| attached.span));
        linked.extend(candidate.policies.role.map(|role| role.declaration.span));
    }
    let of_pods = identities.iter().filter_map(|identity| identity.role.as_deref());
    let of_nodes = inventory.node_roles.iter().map(|node_role| node_role.role.str());
    let of_clusters = inventory.clusters.iter().filter_map(|cluster| Some(cluster.role_arn.as_ref()?.str()));
    let in_use = of_pods.chain(of_nodes).chain(of_clusters).filter_map(|name| inventory.role(name));
    let made_for_eks = inventory.roles.iter().filter(|it| trusts_service(it, "eks.")).chain(worker_roles(inventory));
    linked.extend(in_use.chain(made_for_eks).map(|role| role.declaration.span));
    linked
}
