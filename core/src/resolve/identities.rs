//! Each service account that has or wants a role, and each role that trusts one, whatever the workload.

use rolefit_model::{Inventory, NameIndex, role_name};
use rolefit_syntax::text::{Span, Text};
use rolefit_types::LinkKind;

use super::credentials::path::CredentialPath;
use super::credentials::service_account::ServiceAccount;
use super::credentials::{Link, is_same_role, links};
use super::{ClusterCredentials, Detection, Installation};

#[derive(Debug, Clone)]
pub struct Identity<'a> {
    pub service_account: Option<ServiceAccount>,
    /// The role that its pods get first.
    pub role: Option<Text>,
    pub owner: Option<&'a Installation<'a>>,
    pub has_pod: bool,
    pub links: Vec<Link>,
    /// Where the service account and its roles are named.
    pub settings: Vec<Span>,
}

/// Service accounts with no role are among them: whether one wants a role is for its findings and its target to say.
pub fn identities<'a>(detection: &Detection<'_, 'a>, workloads: &ClusterCredentials<'a>) -> Vec<Identity<'a>> {
    let inventory = detection.inventory;
    let (mut found, mut by_role) = (Vec::<Identity<'a>>::new(), NameIndex::default());
    for (owner, route) in workloads.paths.iter().filter(|(_, route)| route.service_account.is_some()) {
        let identity = Identity::of(route, *owner, detection, workloads);
        // Only those of one role can be the same.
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
        let is_listed = |other: &Identity<'_>| {
            let accounts = known.path.service_account.as_ref().zip(other.service_account.as_ref());
            let may_be = |(ours, theirs): (&ServiceAccount, &ServiceAccount)| {
                rolefit_iam::like(ours.name.str(), theirs.name.str()) != rolefit_iam::Truth::False
            };
            is_same_role(other.role.as_deref(), Some(&known.role)) && accounts.is_none_or(may_be)
        };
        if found.iter().any(is_listed) || detection.roles_used_elsewhere.contains(&name.to_ascii_lowercase()) {
            continue;
        }
        let mut identity = Identity::of(&known.path, None, detection, workloads);
        if known.path.service_account.is_none() {
            let how = "The role trusts pods, and nothing in the inputs gives it to a service account.";
            let binding = Link::ok(LinkKind::Binding, "annotation or association", Span::NOWHERE);
            identity.links = vec![binding.not_seen(how.into()), Link::ok(LinkKind::Role, name, known.span)];
            (identity.role, identity.settings) = (Some(known.role.clone()), vec![known.span]);
        }
        // The pod's own service account is listed with the role that it really gets.
        identity.has_pod &= !found.iter().any(|other| other.has_same_service_account(&identity));
        found.push(identity);
    }
    found.retain(|identity| identity.role.is_some() || identity.service_account.as_ref().is_some_and(|it| it.is_seen));
    found.iter_mut().for_each(|identity| identity.add_pod(inventory));
    found
}

impl<'a> Identity<'a> {
    fn of(
        route: &CredentialPath<'a>,
        owner: Option<&'a Installation<'a>>,
        detection: &Detection<'_, 'a>,
        workloads: &ClusterCredentials<'a>,
    ) -> Self {
        let runs = |account: &ServiceAccount| {
            workloads.running.iter().any(|theirs| theirs.is_likely(account.namespace.str(), account.name.str()))
        };
        let is_of_chart = |account: &ServiceAccount| {
            let mut charts = detection.inventory.helm_releases.iter().filter(|release| release.chart.is_some());
            let slot = account.annotations.as_ref().filter(|slot| slot.map.get("kind").is_none());
            slot.is_some_and(|_| charts.any(|chart| super::credentials::gives_role(chart, account)))
        };
        let account = route.service_account.as_ref();
        Self {
            service_account: route.service_account.clone(),
            role: route.hops.first().and_then(|hop| hop.role.text().cloned()),
            owner,
            has_pod: owner.is_some_and(Installation::has_pod) || account.is_some_and(|it| runs(it) || is_of_chart(it)),
            links: links::of_path(route, owner, detection.inventory, &detection.stated),
            settings: route.settings(detection.inventory),
        }
    }

    fn has_same_service_account(&self, other: &Self) -> bool {
        let accounts = self.service_account.as_ref().zip(other.service_account.as_ref());
        accounts.is_some_and(|(ours, theirs)| ours.is_likely(theirs.namespace.str(), theirs.name.str()))
    }

    fn is_same(&self, other: &Self) -> bool {
        self.has_same_service_account(other) && is_same_role(self.role.as_deref(), other.role.as_deref())
    }

    /// Starts the chain of a workload that the catalog does not know at its manifest.
    fn add_pod(&mut self, inventory: &Inventory) {
        let Some(account) = self.service_account.as_ref().filter(|_| self.owner.is_none() && self.has_pod) else {
            return;
        };
        let runs_as_it = |object: &&rolefit_model::Object| {
            let named = object.pod().map(|pod| pod.str_at(&["spec", "serviceAccountName"]));
            named.is_some_and(|name| name.is_empty() || name == account.name.str())
                && ServiceAccount::of_workload(object)
                    .is_some_and(|it| it.is_likely(account.namespace.str(), account.name.str()))
        };
        if let Some(name) = inventory.objects.iter().find(runs_as_it).and_then(|it| it.value.at(&["metadata", "name"]))
        {
            self.links.insert(0, Link::ok(LinkKind::Pod, name.str(), name.span));
        }
    }
}
