//! Rules on how roles are named, trusted and handed to pods.

mod access_entry;
mod ambient_credentials;
mod arn_mismatch;
mod assume_own_role;
mod assume_role;
mod auto_mode_role_path;
mod compute_config;
mod credential_source;
mod irsa_trust;
mod misplaced_annotation;
mod name_limit;
mod node_access;
mod oidc_provider;
mod places;
mod pod_identity_support;
mod pod_identity_trust;
mod provider_config;
mod reference_form;
mod refused;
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

use rolefit_types::{LinkKind, LinkState, Severity};

use self::places::Reference;
use crate::chain::account::Account;
use crate::chain::hop::{EC2, Hop};
use crate::chain::route::{self, Route};
use crate::chain::{Link, RoleUse, declared_accounts, is_same_role};
use crate::finding::{Finding, Rule};
use crate::target::{Installation, Stated, Subject, Target};
use rolefit_model::{Association, Inventory, Listed};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, Text};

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
    &access_entry::RULE,
    &node_access::RULE,
    &compute_config::RULE,
    &auto_mode_role_path::RULE,
    &credential_source::RULE,
    &provider_config::RULE,
    &runtime_config::RULE,
];

/// Every way in which a set-up hands out roles, followed once for all the rules.
struct Wiring<'a> {
    subject: Subject<'a>,
    inventory: &'a Inventory,
    stated: &'a Stated,
    /// Those of the controllers, then those of the other service accounts and associations.
    routes: Vec<(Option<&'a Installation<'a>>, Route<'a>)>,
    /// The accounts that the workloads in the inputs run as.
    running: Vec<Account>,
    /// Those of the routes, and those by which AWS's services assume roles.
    hops: Vec<Hop>,
}

/// The rules that hold whatever the release, for every service account and role in the set-up.
pub fn check(subject: &Subject<'_>) -> Vec<Finding> {
    let wiring = Wiring::of(subject);
    let mut findings = Vec::new();
    check_references(&places::general(&wiring), subject, &mut findings);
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
    rules.iter().for_each(|rule| rule(&wiring, &mut findings));
    one_for_each_cause(findings)
}

/// The rules that depend on a controller's release. Run for the controller's first role only.
pub fn check_target(subject: &Subject<'_>, target: &Target<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    check_references(&places::of_target(target), subject, &mut findings);
    unread_value::check_moved(target, &mut findings);
    findings.extend(pod_identity_support::check_release(target, subject.stated));
    findings.extend(shadowed_role::by_key_file(target, subject.stated));
    credential_source::check(target, &mut findings);
    provider_config::check(target, &mut findings);
    one_for_each_cause(findings)
}

/// Whether one of these rules made the finding, on the way to this role.
pub fn is_about(finding: &Finding, role: &RoleUse<'_>) -> bool {
    RULES.iter().any(|rule| rule.name == finding.rule.name)
        && finding.labels.iter().any(|label| role.settings.contains(&label.span))
}

/// Breaks each link whose setting a finding blames. The links of trust were decided when the chain was followed.
pub fn mark_broken(links: &mut [Link], findings: &[Finding]) {
    let of_trust = [
        &irsa_trust::RULE,
        &pod_identity_trust::RULE,
        &assume_role::RULE,
        &assume_own_role::RULE,
        &service_trust::RULE,
    ];
    let blames = |finding: &Finding, link: &Link| {
        let is_among = |rules: &[&Rule]| rules.iter().any(|rule| rule.name == finding.rule.name);
        let is_certain =
            finding.severity == Severity::Error || (finding.is_alarm() && link.state == LinkState::NotSeen);
        is_certain
            && is_among(RULES)
            && !is_among(&of_trust)
            && finding.labels.iter().any(|label| label.span == link.span)
    };
    for link in links.iter_mut().filter(|link| link.kind == LinkKind::Binding) {
        if let Some(finding) = findings.iter().find(|finding| blames(finding, link)) {
            (link.state, link.note) = (LinkState::Broken, Some(finding.message.clone()));
        }
    }
}

fn check_references(references: &[Reference], subject: &Subject<'_>, findings: &mut Vec<Finding>) {
    let fault = |reference| {
        reference_form::check(reference, subject)
            .or_else(|| arn_mismatch::check(reference, subject))
            .or_else(|| unknown_name::check(reference, subject.inventory))
    };
    findings.extend(references.iter().filter_map(fault));
}

/// Of the findings that blame one place, the first stands, and takes the other places of its like.
fn one_for_each_cause(findings: Vec<Finding>) -> Vec<Finding> {
    let main = |finding: &Finding| finding.labels.first().map(|label| label.span);
    let cure = |finding: &Finding| finding.fix.as_ref().map(|fix| fix.title.clone());
    let mut kept: Vec<Finding> = Vec::new();
    for finding in findings {
        let is_like = |other: &Finding| {
            other.message == finding.message || (cure(other).is_some() && cure(other) == cure(&finding))
        };
        let covers = |other: &&mut Finding| {
            main(other) == main(&finding) && (other.rule.name == reference_form::RULE.name || is_like(other))
        };
        match kept.iter_mut().find(covers) {
            Some(first) => {
                *first = finding.labels.into_iter().fold(first.clone(), |all, label| all.at(label.span, label.text));
                let new: Vec<_> = finding.requests.into_iter().filter(|it| !first.requests.contains(it)).collect();
                first.requests.extend(new);
            }
            None => kept.push(finding),
        }
    }
    kept
}

impl<'a> Wiring<'a> {
    fn of(subject: &Subject<'a>) -> Self {
        let Subject { inventory, stated, installations, .. } = *subject;
        let mut routes = Vec::new();
        for installation in installations {
            routes
                .extend(route::routes(installation, None, stated).into_iter().map(|route| (Some(installation), route)));
        }
        let controllers = routes.len();
        let is_same = |known: &Route<'_>, route: &Route<'_>| match (known.hops.first(), route.hops.first()) {
            // An association may have overridden the known account's annotation.
            (Some(first), Some(new)) => {
                let annotated = known.account.as_ref().and_then(|account| account.role.as_ref());
                first.role.span == new.role.span || annotated.is_some_and(|role| role.span == new.role.span)
            }
            _ => known
                .account
                .as_ref()
                .zip(route.account.as_ref())
                .is_some_and(|(known, new)| is_same_account(known, new)),
        };
        let of_account = |account: Account| Route::of_account(&account, inventory, stated);
        let of_associations = inventory.associations.iter().map(|it| Route::of_association(it, stated));
        // An account that a chart names is taken to be the one whose association has the same role.
        let is_associated = |account: &Account| {
            let is_its = |it: &Association| {
                is_same_role(it.role_arn.as_str(), account.role.as_ref().and_then(Value::as_str))
                    && it.namespace.str() == account.namespace.str()
            };
            account.name.is_unknown() && inventory.associations.iter().any(is_its)
        };
        for route in declared_accounts(inventory)
            .into_iter()
            .filter(|it| !is_associated(it))
            .map(of_account)
            .chain(of_associations)
        {
            if !routes[..controllers].iter().any(|(_, known)| is_same(known, &route)) {
                routes.push((None, route));
            }
        }
        let running: Vec<_> = inventory.objects.iter().filter_map(Account::of_workload).collect();
        // IRSA comes before kube2iam, so the pod's own annotation counts only if its account has none.
        let with_manifest =
            |it: &Account| if it.pod_role.is_some() { it.clone().completed(inventory) } else { it.clone() };
        for route in running.iter().map(with_manifest).map(of_account) {
            let is_its_own = route.account.as_ref().is_some_and(|it| {
                it.pod_role.is_some() && it.role.is_none() || it.environment.get("AWS_ROLE_ARN").is_some()
            });
            let known = if is_its_own { &routes[..controllers] } else { &routes[..] };
            if !known.iter().any(|(_, known)| is_same(known, &route)) {
                routes.push((None, route));
            }
        }
        let mut hops: Vec<_> = routes.iter().flat_map(|(_, route)| route.hops.iter().cloned()).collect();
        crate::chain::logged::complete(&mut hops, inventory);
        let pods = hops.len();
        for installation in installations {
            hops.extend(
                installation.controller.facts().roles.iter().flat_map(|spec| route::service_hops(installation, spec)),
            );
        }
        let of_clusters = inventory.clusters.iter().filter_map(|it| it.role_arn.as_ref());
        let of_profiles = inventory.instance_profiles.iter().filter_map(|it| it.role.as_ref());
        let of_clusters = of_clusters.map(|role| Hop::by_service("eks.amazonaws.com", "cluster role", role));
        for hop in of_clusters.chain(of_profiles.map(|role| Hop::by_service(EC2, service_trust::PROFILE_ROLE, role))) {
            if !hops[pods..].iter().any(|known| is_same_role(known.role.as_str(), hop.role.as_str())) {
                hops.push(hop);
            }
        }
        Self { subject: *subject, inventory, stated, routes, running, hops }
    }

    /// Whether a walk of a folder brought the input, so that nobody chose it.
    fn is_discovered(&self, span: Span) -> bool {
        self.subject.sources.input(span.input).is_some_and(|input| input.discovered)
    }

    /// The cluster that an entry or an association names, and the one in use, where they surely differ.
    fn other_cluster<'v>(&self, named: &'v Option<Value>) -> Option<(&'v Value, &'a Text)> {
        let (theirs, ours) = (named.as_ref()?, self.stated.cluster_name.as_ref()?);
        let differs = theirs.text()?.literal().is_some_and(|name| !name.is_empty() && *ours != name);
        (differs && self.inventory.clusters.len() < 2).then_some((theirs, ours))
    }

    fn accounts(&self) -> impl Iterator<Item = &Account> {
        self.routes.iter().filter_map(|(_, route)| route.account.as_ref())
    }

    /// Whether the inputs show every one of a kind, so that what they lack does not exist.
    fn shows_all(&self, kind: Listed) -> bool {
        self.shows_whole_cluster() || self.listing(kind).is_some()
    }

    fn listing(&self, kind: Listed) -> Option<Span> {
        self.inventory.listings.iter().find(|listing| listing.of == kind).map(|listing| listing.span)
    }

    fn shows_whole_cluster(&self) -> bool {
        matches!(&self.inventory.clusters[..], [only] if only.is_whole) && self.inventory.gaps.is_empty()
    }
}

fn is_same_account(one: &Account, other: &Account) -> bool {
    one.is_likely(other.namespace.str(), other.name.str())
}
