//! Rules on how roles are named, trusted and handed to pods.

mod access_entry;
mod ambient_credentials;
mod arn_mismatch;
mod assume_own_role;
mod assume_role;
pub mod auto_mode_role_path;
mod compute_config;
mod credential_source;
mod denied_hop;
mod irsa_trust;
mod issuer_host;
mod misplaced_annotation;
mod name_limit;
mod node_access;
mod oidc_provider;
mod places;
mod pod_identity_support;
mod pod_identity_trust;
mod provider_config;
mod reference_form;
mod removal;
mod role_not_bound;
mod runtime_config;
mod service_account_ref;
mod service_trust;
mod shadowed_role;
mod stray_binding;
mod token_faults;
mod trust_alone;
mod unknown_name;
mod unread_value;
mod workload_setting;

use std::rc::Rc;

use rolefit_model::{Document, Inventory, Listed, Role};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, Text};

use self::places::Reference;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::hop::Hop;
use crate::resolve::credentials::path::CredentialPath;
use crate::resolve::credentials::service_account::ServiceAccount;
use crate::resolve::{ClusterContext, ClusterCredentials, ClusterFacts, Installation, Target, shows_all};

pub const RULES: &[&Rule] = &[
    &reference_form::RULE,
    &unknown_name::RULE,
    &arn_mismatch::RULE,
    &name_limit::RULE,
    &irsa_trust::RULE,
    &oidc_provider::RULE,
    &pod_identity_trust::RULE,
    &pod_identity_support::RULE,
    &assume_role::RULE,
    &assume_own_role::RULE,
    &service_trust::RULE,
    &role_not_bound::RULE,
    &shadowed_role::RULE,
    &misplaced_annotation::RULE,
    &unread_value::RULE,
    &service_account_ref::RULE,
    &ambient_credentials::RULE,
    &workload_setting::RULE,
    &access_entry::RULE,
    &node_access::RULE,
    &compute_config::RULE,
    &auto_mode_role_path::RULE,
    &credential_source::RULE,
    &provider_config::RULE,
    &runtime_config::RULE,
];

/// A cluster and its [`ClusterCredentials`], as each rule gets them.
struct Wiring<'a> {
    cluster: ClusterContext<'a>,
    inventory: &'a Inventory,
    stated: &'a ClusterFacts,
    paths: &'a [(Option<&'a Installation<'a>>, CredentialPath<'a>)],
    running: &'a [ServiceAccount],
    hops: &'a [Hop],
}

/// The rules that hold whatever the release, for every service account and role in the cluster.
pub fn check<'a>(cluster: &ClusterContext<'a>, workloads: &'a ClusterCredentials<'a>) -> Vec<Diagnostic> {
    let wiring = Wiring::of(cluster, workloads);
    let mut diagnostics = Vec::new();
    check_references(&places::general(&wiring), cluster, &mut diagnostics);
    let rules = [
        misplaced_annotation::check,
        unread_value::check,
        runtime_config::check,
        name_limit::check,
        irsa_trust::check,
        oidc_provider::check,
        pod_identity_trust::check,
        pod_identity_support::check,
        assume_own_role::check,
        assume_role::check,
        service_trust::check,
        service_trust::check_unnamed,
        service_account_ref::check,
        ambient_credentials::check,
        role_not_bound::check,
        stray_binding::check_cluster,
        unknown_name::check_trusted,
        shadowed_role::check,
        access_entry::check,
        node_access::check,
        compute_config::check,
        auto_mode_role_path::check,
    ];
    for rule in rules {
        rule(&wiring, &mut diagnostics);
    }
    one_for_each_cause(diagnostics)
}

/// The rules that depend on a controller's release. Run for the controller's first role only.
pub fn check_target(cluster: &ClusterContext<'_>, target: &Target<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    check_references(&places::of_target(target), cluster, &mut diagnostics);
    unread_value::check_moved(target, &mut diagnostics);
    diagnostics.extend(pod_identity_support::check_release(target, cluster.stated));
    diagnostics.extend(shadowed_role::by_key_file(target, cluster.stated));
    credential_source::check(target, &mut diagnostics);
    provider_config::check(target, &mut diagnostics);
    workload_setting::check(target, cluster.stated, &mut diagnostics);
    one_for_each_cause(diagnostics)
}

/// Whether a wiring rule made the diagnostic, at one of the settings of a credential path.
pub fn is_about(diagnostic: &Diagnostic, settings: &[Span]) -> bool {
    RULES.iter().any(|rule| diagnostic.is_of(rule)) && settings.iter().any(|span| diagnostic.points_at(*span))
}

pub fn is_on_trust(diagnostic: &Diagnostic) -> bool {
    let rules = [
        &irsa_trust::RULE,
        &pod_identity_trust::RULE,
        &assume_role::RULE,
        &assume_own_role::RULE,
        &service_trust::RULE,
    ];
    rules.iter().any(|rule| diagnostic.is_of(rule))
}

fn check_references(references: &[Reference], cluster: &ClusterContext<'_>, diagnostics: &mut Vec<Diagnostic>) {
    let fault = |reference| {
        reference_form::check(reference, cluster)
            .or_else(|| arn_mismatch::check(reference, cluster))
            .or_else(|| unknown_name::check(reference, cluster.inventory))
    };
    diagnostics.extend(references.iter().filter_map(fault));
}

/// Merges the diagnostics at one place that have the same fix. A reference in the wrong form absorbs all others there.
fn one_for_each_cause(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut kept: Vec<Diagnostic> = Vec::new();
    for diagnostic in diagnostics {
        let has_same_fix = |other: &Diagnostic| {
            other.fix.as_ref().zip(diagnostic.fix.as_ref()).is_some_and(|(one, other)| one.title == other.title)
        };
        let covers = |other: &&mut Diagnostic| {
            other.place() == diagnostic.place() && (other.is_of(&reference_form::RULE) || has_same_fix(other))
        };
        match kept.iter_mut().find(covers) {
            Some(first) => first.absorb(diagnostic),
            None => kept.push(diagnostic),
        }
    }
    kept
}

impl<'a> Wiring<'a> {
    fn of(cluster: &ClusterContext<'a>, workloads: &'a ClusterCredentials<'a>) -> Self {
        let ClusterCredentials { paths, running, hops } = workloads;
        Self { cluster: *cluster, inventory: cluster.inventory, stated: cluster.stated, paths, running, hops }
    }

    /// Whether the input was found by walking a folder, and not named by the caller.
    fn is_discovered(&self, span: Span) -> bool {
        self.cluster.sources.input(span.input).is_some_and(|input| input.discovered)
    }

    /// The cluster that an entry or an association names, and the one in use, where they surely differ.
    fn other_cluster<'v>(&self, named: &'v Option<Value>) -> Option<(&'v Value, &'a Text)> {
        let theirs = named.as_ref()?;
        let ours = self.stated.cluster_name.as_ref()?;
        let differs = theirs.text()?.literal().is_some_and(|name| !name.is_empty() && *ours != name);
        (differs && self.inventory.clusters.len() < 2).then_some((theirs, ours))
    }

    fn service_accounts(&self) -> impl Iterator<Item = &ServiceAccount> {
        self.paths.iter().filter_map(|(_, path)| path.service_account.as_ref())
    }

    /// The role whose trust policy this is, or a symbol for it.
    fn owner_of(&self, trust: &Rc<Document>) -> Value {
        let is_owner = |role: &&Role| role.trust.as_ref().is_some_and(|own| Rc::ptr_eq(own, trust));
        let owner = self.inventory.roles.iter().find(is_owner);
        Value::from_text(owner.map_or_else(|| Text::symbol("<role>"), Role::arn))
    }

    /// Whether the inputs show every one of a kind, so that what they lack does not exist.
    fn shows_all(&self, kind: Listed) -> bool {
        shows_all(self.inventory, kind, &[])
    }

    fn listing(&self, kind: Listed) -> Option<Span> {
        self.inventory.listings.iter().find(|listing| listing.of == kind).map(|listing| listing.span)
    }

    /// Whether the inputs show a pod that runs as this service account.
    fn has_pod(&self, service_account: &ServiceAccount) -> bool {
        let is_its = |path: &CredentialPath<'_>| {
            path.service_account.as_ref().is_some_and(|it| it.name.span == service_account.name.span)
        };
        self.running.iter().any(|running| running.is_same(service_account))
            || self.paths.iter().any(|(owner, path)| owner.is_some_and(Installation::has_pod) && is_its(path))
    }
}

/// The principals of every statement of a role's trust policy.
fn trusted_principals(role: &Role) -> impl Iterator<Item = &Text> {
    let statements = role.trust.iter().flat_map(|trust| &trust.compiled.statements);
    statements.flat_map(|statement| &statement.principals).map(|principal| &principal.name)
}
