//! Every way in which a cluster hands out roles, followed once.

use rolefit_model::{Association, GapKind, Inventory, Listed};
use rolefit_syntax::Value;

use super::credentials::hop::{EC2, Hop};
use super::credentials::path::{self, CredentialPath};
use super::credentials::service_account::ServiceAccount;
use super::credentials::{declared_service_accounts, is_same_role, logged};
use super::{ClusterFacts, Installation};

/// What a role is called that only an instance profile shows to be for EC2.
pub const PROFILE_ROLE: &str = "role of an instance profile";

pub struct ClusterCredentials<'a> {
    /// Those of the controllers, then those of the other service accounts and associations.
    pub paths: Vec<(Option<&'a Installation<'a>>, CredentialPath<'a>)>,
    /// The service accounts that the workloads in the inputs run as.
    pub running: Vec<ServiceAccount>,
    /// Those of the paths, and those by which AWS's services assume roles.
    pub hops: Vec<Hop>,
}

impl<'a> ClusterCredentials<'a> {
    pub fn of(inventory: &'a Inventory, stated: &ClusterFacts, installations: &'a [Installation<'a>]) -> Self {
        let mut paths = Vec::new();
        for installation in installations {
            paths.extend(
                path::of_installation(installation, None, stated).into_iter().map(|route| (Some(installation), route)),
            );
        }
        let controllers = paths.len();
        let is_same =
            |known: &CredentialPath<'_>, route: &CredentialPath<'_>| match (known.hops.first(), route.hops.first()) {
                // An association may have overridden the known account's annotation.
                (Some(first), Some(new)) => {
                    let annotated = known.service_account.as_ref().and_then(|account| account.role.as_ref());
                    first.role.span == new.role.span || annotated.is_some_and(|role| role.span == new.role.span)
                }
                _ => known
                    .service_account
                    .as_ref()
                    .zip(route.service_account.as_ref())
                    .is_some_and(|(known, new)| known.is_likely(new.namespace.str(), new.name.str())),
            };
        let of_service_account =
            |account: ServiceAccount| CredentialPath::of_service_account(&account, inventory, stated);
        let of_associations = inventory.associations.iter().map(|it| CredentialPath::of_association(it, stated));
        // An account that a chart names is taken to be the one whose association has the same role.
        let is_associated = |account: &ServiceAccount| {
            let is_its = |it: &Association| {
                is_same_role(it.role_arn.as_str(), account.role.as_ref().and_then(Value::as_str))
                    && it.namespace.str() == account.namespace.str()
            };
            account.name.is_unknown() && inventory.associations.iter().any(is_its)
        };
        for route in declared_service_accounts(inventory)
            .into_iter()
            .filter(|it| !is_associated(it))
            .map(of_service_account)
            .chain(of_associations)
        {
            if !paths.iter().take(controllers).any(|(_, known)| is_same(known, &route)) {
                paths.push((None, route));
            }
        }
        let running: Vec<_> = inventory.objects.iter().filter_map(ServiceAccount::of_workload).collect();
        // IRSA comes before kube2iam, so the pod's own annotation counts only if its account has none.
        let with_manifest =
            |it: &ServiceAccount| if it.pod_role.is_some() { it.clone().completed(inventory) } else { it.clone() };
        for route in running.iter().map(with_manifest).map(of_service_account) {
            let is_its_own = route.service_account.as_ref().is_some_and(|it| {
                it.pod_role.is_some() && it.role.is_none() || it.environment.get("AWS_ROLE_ARN").is_some()
            });
            let known = if is_its_own { controllers } else { paths.len() };
            if !paths.iter().take(known).any(|(_, known)| is_same(known, &route)) {
                paths.push((None, route));
            }
        }
        let mut hops: Vec<_> = paths.iter().flat_map(|(_, route)| route.hops.iter().cloned()).collect();
        logged::complete(&mut hops, inventory);
        let pods = hops.len();
        for installation in installations {
            hops.extend(
                installation.controller.facts().roles.iter().flat_map(|spec| path::service_hops(installation, spec)),
            );
        }
        let of_clusters = inventory.clusters.iter().filter_map(|it| it.role_arn.as_ref());
        let of_profiles = inventory.instance_profiles.iter().filter_map(|it| it.role.as_ref());
        let of_clusters = of_clusters.map(|role| Hop::by_service("eks.amazonaws.com", "cluster role", role));
        for hop in of_clusters.chain(of_profiles.map(|role| Hop::by_service(EC2, PROFILE_ROLE, role))) {
            if !hops.iter().skip(pods).any(|known| is_same_role(known.role.as_str(), hop.role.as_str())) {
                hops.push(hop);
            }
        }
        Self { paths, running, hops }
    }
}

/// Whether the inputs show every one of a kind, so that what they lack does not exist.
///
/// An unread module can add one only if its arguments name the cluster, or one of `names`.
pub fn shows_all(inventory: &Inventory, kind: Listed, names: &[&str]) -> bool {
    let [cluster] = &inventory.clusters[..] else { return is_listed(inventory, kind) };
    let may_add = |gap: &rolefit_model::Gap| match gap.kind {
        GapKind::Module => gap.mentions_name(cluster.name.str()) || names.iter().any(|name| gap.mentions_name(name)),
        GapKind::File | GapKind::Other => true,
        GapKind::ModuleVersion | GapKind::ManagedPolicy | GapKind::Values | GapKind::Scp => false,
    };
    is_listed(inventory, kind) || (cluster.is_whole && !inventory.gaps.iter().any(may_add))
}

fn is_listed(inventory: &Inventory, kind: Listed) -> bool {
    inventory.listings.iter().any(|listing| listing.of == kind)
}
