//! Each service account that has or wants a role, and each role that trusts one, whatever the workload.

use rolefit_iam::{Truth, like};
use rolefit_model::{Inventory, NameIndex, Object, role_name};
use rolefit_syntax::text::{Span, Text};
use rolefit_types::LinkKind;

use super::credentials::path::CredentialPath;
use super::credentials::service_account::ServiceAccount;
use super::credentials::{Link, gives_role, is_same_role, links};
use super::{ClusterCredentials, Detection, Installation, KnownRole};

#[derive(Debug, Clone)]
pub struct Identity<'a> {
    pub service_account: Option<ServiceAccount>,
    /// The role that the pods get first.
    pub role: Option<Text>,
    pub owner: Option<&'a Installation<'a>>,
    pub has_pod: bool,
    pub links: Vec<Link>,
    /// Where the service account and its roles are named.
    pub settings: Vec<Span>,
}

/// Service accounts with no role are included: whether one wants a role is for its findings and its target to say.
pub fn identities<'a>(detection: &Detection<'_, 'a>, credentials: &ClusterCredentials<'a>) -> Vec<Identity<'a>> {
    let mut found: Vec<Identity<'a>> = Vec::new();
    let mut by_role = NameIndex::default();
    for (owner, path) in credentials.paths.iter().filter(|(_, path)| path.service_account.is_some()) {
        let identity = Identity::of_path(path, *owner, detection);
        let name = identity.role.as_deref().map_or("", role_name);
        let is_same = |at: &usize| found.get(*at).is_some_and(|known| known.is_same(&identity));
        match by_role.get(name, None).into_iter().find(is_same).and_then(|at| found.get_mut(at)) {
            Some(known) => known.settings.extend(identity.settings),
            None => {
                by_role.add(name, None, found.len());
                found.push(identity);
            }
        }
    }
    for known in detection.known_roles().iter().filter(|known| known.path.binding.is_none()) {
        let name = role_name(&known.role);
        let mut namesakes = by_role.get(name, None).into_iter().filter_map(|at| found.get(at));
        if detection.is_used_elsewhere(&known.role) || namesakes.any(|identity| identity.covers(known)) {
            continue;
        }
        let mut identity = Identity::of_unbound_role(known, detection);
        // The pod's own service account is listed with the role that it really gets.
        identity.has_pod = identity.has_pod && !found.iter().any(|other| other.has_same_service_account(&identity));
        by_role.add(identity.role.as_deref().map_or("", role_name), None, found.len());
        found.push(identity);
    }
    found.retain(|identity| identity.role.is_some() || identity.service_account.as_ref().is_some_and(|it| it.is_seen));
    for identity in found.iter_mut().filter(|identity| identity.owner.is_none() && identity.has_pod) {
        if let Some(pod) = identity.service_account.as_ref().and_then(|it| pod_link(it, detection.inventory)) {
            identity.links.insert(0, pod);
        }
    }
    found
}

impl<'a> Identity<'a> {
    fn of_path(path: &CredentialPath<'a>, owner: Option<&'a Installation<'a>>, detection: &Detection<'_, 'a>) -> Self {
        let inventory = detection.inventory;
        let is_in_use = |service_account: &ServiceAccount| {
            detection.running().iter().any(|running| running.is_same(service_account))
                || is_made_by_chart(service_account, inventory)
        };
        Self {
            service_account: path.service_account.clone(),
            role: path.hops.first().and_then(|hop| hop.role.text().cloned()),
            owner,
            has_pod: owner.is_some_and(Installation::has_pod) || path.service_account.as_ref().is_some_and(is_in_use),
            links: links::of_path(path, owner, inventory, &detection.stated),
            settings: path.settings(inventory),
        }
    }

    fn of_unbound_role(known: &KnownRole, detection: &Detection<'_, 'a>) -> Self {
        if known.path.service_account.is_some() {
            return Self::of_path(&known.path, None, detection);
        }
        let how = "The role trusts pods, and nothing in the inputs gives it to a service account.";
        let binding = Link::ok(LinkKind::Binding, "annotation or association", Span::NOWHERE).not_seen(how.into());
        Self {
            service_account: None,
            role: Some(known.role.clone()),
            owner: None,
            has_pod: false,
            links: vec![binding, Link::ok(LinkKind::Role, role_name(&known.role), known.span)],
            settings: vec![known.span],
        }
    }

    fn has_same_service_account(&self, other: &Self) -> bool {
        self.service_account
            .as_ref()
            .zip(other.service_account.as_ref())
            .is_some_and(|(ours, theirs)| ours.is_same(theirs))
    }

    fn is_same(&self, other: &Self) -> bool {
        self.has_same_service_account(other) && is_same_role(self.role.as_deref(), other.role.as_deref())
    }

    /// Whether the identity has the role, and may be the service account that the role trusts.
    fn covers(&self, known: &KnownRole) -> bool {
        let both = known.path.service_account.as_ref().zip(self.service_account.as_ref());
        is_same_role(self.role.as_deref(), Some(&known.role))
            && both.is_none_or(|(trusted, own)| like(trusted.name.str(), own.name.str()) != Truth::False)
    }
}

/// A chart that annotates a service account also runs a pod as it.
fn is_made_by_chart(service_account: &ServiceAccount, inventory: &Inventory) -> bool {
    let is_in_values = service_account.annotations.as_ref().is_some_and(|slot| slot.map.get("kind").is_none());
    is_in_values && inventory.helm_releases.iter().any(|it| it.chart.is_some() && gives_role(it, service_account))
}

/// The chain of a workload that the catalog does not know starts at its manifest.
fn pod_link(service_account: &ServiceAccount, inventory: &Inventory) -> Option<Link> {
    let runs_as_it = |object: &&Object| {
        // The name alone rules out most workloads, and is far cheaper to test.
        let named = object.pod().map(|pod| pod.str_at(&["spec", "serviceAccountName"]));
        named.is_some_and(|name| name.is_empty() || name == service_account.name.str())
            && ServiceAccount::of_workload(object).is_some_and(|theirs| theirs.is_same(service_account))
    };
    let name = inventory.objects.iter().find(runs_as_it)?.value.at(&["metadata", "name"])?;
    Some(Link::ok(LinkKind::Pod, name.str(), name.span))
}
