//! Follows credentials from the pod to the role whose policies count. Whether they work is for `rules::wiring` to say.

mod ack;
pub mod chart;
pub mod client;
pub mod data;
pub mod hop;
pub mod links;
pub mod logged;
pub mod package;
pub mod path;
mod pods;
pub mod provider_config;
pub mod service_account;
pub mod token;
pub mod trust;

use std::rc::Rc;

use rolefit_iam::{Arn, Statement, Truth, equals};
use rolefit_model::catalog::{RoleSpec, Version};
use rolefit_model::{Document, HelmRelease, Inventory, NameIndex, PolicyKind, Role, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, Text, is_same_name};

use self::hop::Caller;
pub use self::links::Link;
use self::path::CredentialPath;
use self::provider_config::Configs;
use self::service_account::ServiceAccount;
use super::{ClusterFacts, Installation, ObjectSet};
use crate::resolve::tree::given;

/// The id under which the catalog describes the own role of a workload that has no pod.
pub const MAIN_ROLE: &str = "main";

/// A role under which a controller sends its requests, and how it gets the role.
#[derive(Debug, Clone, Default)]
pub struct RoleUse {
    /// The service account whose credentials the chain starts from.
    pub service_account: Option<ServiceAccount>,
    /// Access keys come before any role.
    pub has_keys: bool,
    pub session_policy: Option<Rc<Document>>,
    /// The last role of the chain, in any spelling. `None` where no link leads to a role.
    pub role: Option<Text>,
    /// The id of the catalog's `RoleSpec`, for a role other than the controller's own.
    pub spec: Option<String>,
    /// From the pod to the role. The link to the policies is added once they are checked.
    pub links: Vec<Link>,
    /// Where the service accounts and the roles of the chain are named.
    pub settings: Vec<Span>,
    /// Objects that another of the controller's roles serves, and that send no request under this one.
    pub hidden: ObjectSet,
    /// Another role, such as the pod's own, assumes this one.
    pub is_chained: bool,
    /// The session tags, where they are known, as with EKS Pod Identity.
    pub session_tags: Vec<(Text, Text)>,
}

impl RoleUse {
    fn of_path(
        path: &CredentialPath<'_>,
        role: Option<Text>,
        installation: &Installation<'_>,
        stated: &ClusterFacts,
    ) -> Self {
        let last = path.hops.last();
        Self {
            role,
            service_account: path.service_account.clone(),
            has_keys: path.has_keys() || (path.hops.is_empty() && super::container::has_access_keys(installation)),
            session_policy: last.and_then(|hop| hop.session_policy.clone()),
            links: links::of_path(path, Some(installation), installation.inventory, stated),
            is_chained: last.is_some_and(|hop| matches!(hop.caller, Caller::Role(_) | Caller::Unknown)),
            session_tags: last.map(|hop| hop.tags.clone()).unwrap_or_default(),
            ..Self::default()
        }
    }

    pub fn has_same_candidates(&self, other: &Self) -> bool {
        (&self.role, &self.spec, self.has_keys) == (&other.role, &other.spec, other.has_keys)
            && self.session_policy.is_some() == other.session_policy.is_some()
            && title(&self.service_account) == title(&other.service_account)
    }
}

fn title(service_account: &Option<ServiceAccount>) -> Option<String> {
    service_account.as_ref().map(ServiceAccount::title)
}

/// Every role that the controller ends up under: at least one, the controller's own first.
pub fn follow(installation: &Installation<'_>, release: Option<Version>, stated: &ClusterFacts) -> Vec<RoleUse> {
    let facts = installation.controller.facts();
    let mut uses = if facts.is_service() { Vec::new() } else { of_pods(installation, release, stated) };
    let (main, others): (Vec<_>, Vec<_>) = facts.roles.iter().partition(|spec| spec.id == MAIN_ROLE);
    uses.extend(main.into_iter().chain(others).flat_map(|spec| of_service(installation, spec, stated)));
    uses
}

/// The roles that an AWS service assumes for the controller, such as those of its nodes. There is at least one.
fn of_service(installation: &Installation<'_>, spec: &RoleSpec, stated: &ClusterFacts) -> Vec<RoleUse> {
    let unlinked = RoleUse { spec: (spec.id != MAIN_ROLE).then(|| spec.id.clone()), ..RoleUse::default() };
    let mut uses: Vec<RoleUse> = Vec::new();
    for hop in path::service_hops(installation, spec) {
        let role = hop.role.text().cloned();
        if !uses.iter().any(|known| is_same_role(known.role.as_deref(), role.as_deref())) {
            let links = links::of_hop(&hop, installation.inventory, stated).into();
            uses.push(RoleUse { role, links, settings: vec![hop.role.span], ..unlinked.clone() });
        }
    }
    if uses.is_empty() { vec![unlinked] } else { uses }
}

/// Paths that end at one role are one use of it.
fn of_pods(installation: &Installation<'_>, release: Option<Version>, stated: &ClusterFacts) -> Vec<RoleUse> {
    let paths = path::of_installation(installation, release, stated);
    let tied = objects_tied_to_a_path(installation, &paths);
    let mut uses: Vec<RoleUse> = Vec::new();
    let mut by_role = NameIndex::default();
    for path in &paths {
        let known_role = installation.known_role.as_ref().filter(|it| it.path.hops.is_empty() && !path.has_keys());
        let role = path.hops.last().and_then(|hop| hop.role.text()).or(known_role.map(|known| &known.role));
        let is_same = |other: &RoleUse| {
            is_same_role(other.role.as_deref(), role.map(Text::as_str))
                && (role.is_some() || title(&other.service_account) == title(&path.service_account))
        };
        let name = role.map_or("", |role| role_name(role));
        let known = by_role.get(name, None).into_iter().find(|at| uses.get(*at).is_some_and(is_same));
        let position = known.unwrap_or_else(|| {
            by_role.add(name, None, uses.len());
            uses.push(RoleUse { hidden: tied.clone(), ..RoleUse::of_path(path, role.cloned(), installation, stated) });
            uses.len() - 1
        });
        if let Some(role_use) = uses.get_mut(position) {
            role_use.settings.extend(path.settings(installation.inventory));
            for user in &path.users {
                role_use.hidden.remove(user);
            }
        }
    }
    uses
}

/// The objects whose requests are sent only by a path that lists them among its users.
fn objects_tied_to_a_path(installation: &Installation<'_>, paths: &[CredentialPath<'_>]) -> ObjectSet {
    if let Some(configs) = Configs::if_any(installation) {
        return configs.resources().collect();
    }
    let mut objects: Vec<_> = paths.iter().flat_map(|path| path.users.iter().copied()).collect();
    if !objects.is_empty() {
        objects.extend(pods::usable(installation));
    }
    objects.into_iter().chain(client::of_any_client(installation)).collect()
}

/// The trust policies of the roles, and those that name no role.
pub fn trust_policies(inventory: &Inventory) -> impl Iterator<Item = &Rc<Document>> {
    let loose = inventory.policies.iter().filter(|policy| policy.kind == PolicyKind::LooseTrust);
    inventory.roles.iter().filter_map(|role| role.trust.as_ref()).chain(loose.map(|policy| &policy.document))
}

pub fn trust_statements(role: &Role) -> impl Iterator<Item = &Statement> {
    role.trust.iter().flat_map(|trust| &trust.compiled.statements)
}

/// `service` may be just the start of the service's name.
pub fn trusts_service(role: &Role, service: &str) -> bool {
    let statements = trust_statements(role).filter(|it| it.allows);
    statements.flat_map(|statement| &statement.principals).any(|trusted| trusted.name.starts_with(service))
}

/// Whether the role trusts EKS Pod Identity or a cluster's OIDC provider.
pub fn is_for_pods(role: &Role) -> bool {
    trusts_service(role, hop::POD_IDENTITY) || trust_statements(role).any(token::is_for_pods)
}

/// Whether two references have the same name, and nothing shows their accounts to differ.
pub fn is_same_role(left: Option<&str>, right: Option<&str>) -> bool {
    let account = |arn| Arn::parse(arn).map(|arn| arn.account);
    let Some((left, right)) = left.zip(right) else { return left == right };
    is_same_name(role_name(left), role_name(right))
        && account(left).zip(account(right)).is_none_or(|(left, right)| equals(left, right) != Truth::False)
}

/// Every service account that a manifest declares, or that a chart's values give a role.
pub fn declared_service_accounts(inventory: &Inventory) -> Vec<ServiceAccount> {
    let manifests =
        inventory.objects.iter().filter(|object| object.kind() == "ServiceAccount").map(ServiceAccount::of_object);
    manifests.chain(inventory.helm_releases.iter().flat_map(chart::in_values)).collect()
}

/// The roles that annotations, add-ons and associations give to pods.
fn pod_roles(inventory: &Inventory) -> Vec<Value> {
    let annotated = declared_service_accounts(inventory).into_iter().filter_map(|service_account| service_account.role);
    let of_addons = inventory.addons.iter().filter_map(|addon| given(addon.role_arn.as_ref()));
    annotated.chain(of_addons).chain(inventory.associations.iter().map(|it| it.role_arn.clone())).collect()
}

/// Whether this release's values annotate the service account.
pub fn gives_role(release: &HelmRelease, service_account: &ServiceAccount) -> bool {
    let place = |it: &ServiceAccount| it.role.as_ref().map(|role| role.span);
    chart::in_values(release).iter().any(|own| place(own) == place(service_account))
}
