//! Every credential path in a cluster, followed once for all the wiring rules.

use rolefit_model::{Association, Inventory};
use rolefit_syntax::Value;

use super::credentials::hop::{EC2, Hop};
use super::credentials::path::{self, CredentialPath};
use super::credentials::service_account::ServiceAccount;
use super::credentials::{declared_service_accounts, is_same_role, logged};
use super::{Detection, Installation};

/// What a role is called that only an instance profile shows to be for EC2.
pub const PROFILE_ROLE: &str = "role of an instance profile";

pub struct ClusterCredentials<'a> {
    /// The controllers' paths, each with its installation, and then those of the other service accounts.
    pub paths: Vec<(Option<&'a Installation<'a>>, CredentialPath<'a>)>,
    /// The service accounts that the workloads in the inputs run as.
    pub running: &'a [ServiceAccount],
    /// The hops of the paths, those that only logs show, and those by which AWS's services assume roles.
    pub hops: Vec<Hop>,
}

impl<'a> ClusterCredentials<'a> {
    pub fn of(detection: &'a Detection<'_, 'a>, installations: &'a [Installation<'a>]) -> Self {
        let Detection { inventory, stated, .. } = detection;
        let mut paths = Vec::new();
        for installation in installations {
            paths.extend(
                path::of_installation(installation, None, stated).into_iter().map(|it| (Some(installation), it)),
            );
        }
        let of_controllers = paths.len();
        let mut add_unless_among = |path: CredentialPath<'a>, first: usize| {
            if !paths.iter().take(first).any(|(_, known)| is_repeat(&path, known)) {
                paths.push((None, path));
            }
        };
        for declared in declared_service_accounts(inventory).iter().filter(|it| !has_association(it, inventory)) {
            add_unless_among(CredentialPath::of_service_account(declared, inventory, stated), of_controllers);
        }
        for association in &inventory.associations {
            add_unless_among(CredentialPath::of_association(association, stated), of_controllers);
        }
        for running in detection.running() {
            // IRSA comes before kube2iam, so the pod's own annotation counts only if its service account has none.
            let running =
                if running.pod_role.is_some() { running.clone().completed(inventory) } else { running.clone() };
            let pod_names_role = (running.pod_role.is_some() && running.role.is_none())
                || running.environment.get("AWS_ROLE_ARN").is_some();
            let path = CredentialPath::of_service_account(&running, inventory, stated);
            add_unless_among(path, if pod_names_role { of_controllers } else { usize::MAX });
        }

        let mut hops: Vec<_> = paths.iter().flat_map(|(_, path)| path.hops.iter().cloned()).collect();
        logged::complete(&mut hops, inventory);
        hops.extend(service_hops(inventory, installations));
        Self { paths, running: detection.running(), hops }
    }
}

fn is_repeat(new: &CredentialPath<'_>, known: &CredentialPath<'_>) -> bool {
    let known_service_account = known.service_account.as_ref();
    let (Some(new_hop), Some(known_hop)) = (new.hops.first(), known.hops.first()) else {
        return known_service_account.zip(new.service_account.as_ref()).is_some_and(|(known, new)| known.is_same(new));
    };
    // An association may have overridden the known service account's annotation.
    let annotated = known_service_account.and_then(|known| known.role.as_ref());
    known_hop.role.span == new_hop.role.span || annotated.is_some_and(|role| role.span == new_hop.role.span)
}

/// A service account whose name a chart picks is taken to be the one whose association has the same role.
fn has_association(service_account: &ServiceAccount, inventory: &Inventory) -> bool {
    let has_same_role = |association: &Association| {
        is_same_role(association.role_arn.as_str(), service_account.role.as_ref().and_then(Value::as_str))
            && association.namespace.str() == service_account.namespace.str()
    };
    service_account.name.is_unknown() && inventory.associations.iter().any(has_same_role)
}

/// The hops by which EKS and EC2 assume the roles of clusters and nodes.
fn service_hops(inventory: &Inventory, installations: &[Installation<'_>]) -> Vec<Hop> {
    let mut hops = Vec::new();
    for installation in installations {
        for spec in &installation.controller.facts().roles {
            hops.extend(path::service_hops(installation, spec));
        }
    }
    let of_clusters = inventory.clusters.iter().filter_map(|cluster| cluster.role_arn.as_ref());
    let of_clusters = of_clusters.map(|role| Hop::by_service("eks.amazonaws.com", "cluster role", role));
    let of_profiles = inventory.instance_profiles.iter().filter_map(|profile| profile.role.as_ref());
    for hop in of_clusters.chain(of_profiles.map(|role| Hop::by_service(EC2, PROFILE_ROLE, role))) {
        if !hops.iter().any(|known| is_same_role(known.role.as_str(), hop.role.as_str())) {
            hops.push(hop);
        }
    }
    hops
}
