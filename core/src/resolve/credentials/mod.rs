//! Follows credentials from the pod to the role whose policies count. It finds; `rules::wiring` judges.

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

use rolefit_types::{Evidence, LinkKind, LinkState};

use self::hop::Caller;
use self::provider_config::Configs;
use self::service_account::{ServiceAccount, given};
use super::ObjectSet;
use crate::resolve::{ClusterFacts, Installation};
use rolefit_model::catalog::Version;
use rolefit_model::{Document, Inventory, NameIndex, PolicyKind, Role, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, Text};

/// A role under which a controller sends its requests, and how it gets there.
#[derive(Debug, Clone, Default)]
pub struct RoleUse {
    /// The service account whose credentials the chain starts from.
    pub service_account: Option<ServiceAccount>,
    /// Access keys come before any role.
    pub has_keys: bool,
    pub session_policy: Option<Rc<Document>>,
    /// The last role of the chain, in any spelling. Left out where no link leads to a role.
    pub role: Option<Text>,
    /// The id of the catalog's `RoleSpec`, for a role other than the controller's own.
    pub spec: Option<String>,
    /// From the pod to the role. The link to the policies is added when they have been judged.
    pub links: Vec<Link>,
    /// Where the service accounts and the roles on the way are named.
    pub settings: Vec<Span>,
    /// Objects that another of the controller's roles serves, and that send no request under this one.
    pub hidden: ObjectSet,
    /// The pod's own role assumes it.
    pub is_past_hop: bool,
    /// The session tags, where they are known, as with EKS Pod Identity.
    pub session_tags: Vec<(Text, Text)>,
}

impl RoleUse {
    /// Whether the two have the same candidates.
    pub fn is_same(&self, other: &Self) -> bool {
        let title = |it: &Self| it.service_account.as_ref().map(ServiceAccount::title);
        (&self.role, &self.spec, self.has_keys) == (&other.role, &other.spec, other.has_keys)
            && self.session_policy.is_some() == other.session_policy.is_some()
            && title(self) == title(other)
    }
}

#[derive(Debug, Clone)]
pub struct Link {
    pub kind: LinkKind,
    pub name: String,
    pub state: LinkState,
    pub evidence: Evidence,
    pub note: Option<String>,
    pub span: Span,
}

/// Every role that the controller ends up under: at least one, the controller's own first.
pub fn follow(installation: &Installation<'_>, release: Option<Version>, stated: &ClusterFacts) -> Vec<RoleUse> {
    let specs = &installation.controller.facts().roles;
    let has_pod = !installation.controller.facts().is_service();
    let mut uses = if has_pod { of_pods(installation, release, stated) } else { Vec::new() };
    for spec in specs.iter().filter(|spec| spec.id == "main").chain(specs.iter().filter(|spec| spec.id != "main")) {
        let id = Some(spec.id.clone()).filter(|id| id != "main");
        let before = uses.len();
        for hop in path::service_hops(installation, spec) {
            let role = hop.role.text().cloned();
            if uses.iter().skip(before).all(|known| !is_same_role(known.role.as_deref(), role.as_deref())) {
                let links = links::of_hop(&hop, installation.inventory, stated).into();
                uses.push(RoleUse {
                    role,
                    spec: id.clone(),
                    links,
                    settings: vec![hop.role.span],
                    ..RoleUse::default()
                });
            }
        }
        if uses.len() == before {
            uses.push(RoleUse { spec: id, ..RoleUse::default() });
        }
    }
    uses
}

fn of_pods(installation: &Installation<'_>, release: Option<Version>, stated: &ClusterFacts) -> Vec<RoleUse> {
    let routes = path::of_installation(installation, release, stated);
    let usable = if routes.iter().all(|it| it.users.is_empty()) { Vec::new() } else { pods::usable(installation) };
    let served: ObjectSet = match Configs::of(installation).filter(|configs| configs.all().next().is_some()) {
        Some(configs) => configs.resources().collect(),
        None => routes
            .iter()
            .flat_map(|it| it.users.iter().copied())
            .chain(client::of_any_client(installation))
            .chain(usable)
            .collect(),
    };
    let (mut uses, mut by_role) = (Vec::<RoleUse>::new(), NameIndex::default());
    for route in &routes {
        let known = installation.known_role.as_ref().filter(|it| it.path.hops.is_empty() && !route.has_keys());
        let last = route.hops.last();
        let role = last.and_then(|hop| hop.role.text().cloned()).or(known.map(|it| it.role.clone()));
        let title = |account: &Option<ServiceAccount>| account.as_ref().map(ServiceAccount::title);
        let is_same = |other: &RoleUse| {
            is_same_role(other.role.as_deref(), role.as_deref())
                && (role.is_some() || title(&other.service_account) == title(&route.service_account))
        };
        let name = role.as_deref().map_or("", role_name);
        let known = by_role.get(name, None).into_iter().find(|at| uses.get(*at).is_some_and(is_same));
        let position = known.unwrap_or(uses.len());
        if known.is_none() {
            by_role.add(name, None, position);
            uses.push(RoleUse {
                role: role.clone(),
                service_account: route.service_account.clone(),
                has_keys: route.has_keys(),
                session_policy: last.and_then(|hop| hop.session_policy.clone()),
                links: links::of_path(route, Some(installation), installation.inventory, stated),
                hidden: served.clone(),
                is_past_hop: last.is_some_and(|hop| matches!(hop.caller, Caller::Role(_) | Caller::Unknown)),
                session_tags: last.map(|hop| hop.tags.clone()).unwrap_or_default(),
                ..RoleUse::default()
            });
        }
        if let Some(role_use) = uses.get_mut(position) {
            role_use.settings.extend(route.settings(installation.inventory));
            route.users.iter().for_each(|user| role_use.hidden.remove(user));
        }
    }
    uses
}

/// Those of the roles, and those that name no role.
pub fn trust_policies(inventory: &Inventory) -> impl Iterator<Item = &Rc<Document>> {
    let loose = inventory.policies.iter().filter(|policy| policy.kind == PolicyKind::LooseTrust);
    inventory.roles.iter().filter_map(|role| role.trust.as_ref()).chain(loose.map(|policy| &policy.document))
}

pub fn trusts_service(role: &Role, service: &str) -> bool {
    let statements = role.trust.iter().flat_map(|trust| &trust.compiled.statements).filter(|it| it.allows);
    statements.flat_map(|statement| &statement.principals).any(|trusted| trusted.name.starts_with(service))
}

/// Whether it trusts EKS Pod Identity or a cluster's OIDC provider.
pub fn is_for_pods(role: &Role) -> bool {
    let mut statements = role.trust.iter().flat_map(|trust| &trust.compiled.statements);
    trusts_service(role, hop::POD_IDENTITY) || statements.any(token::is_for_pods)
}

/// Whether two references have the same name, and nothing shows their accounts to differ.
pub fn is_same_role(left: Option<&str>, right: Option<&str>) -> bool {
    let account = |arn| rolefit_iam::Arn::parse(arn).map(|arn| arn.account);
    let Some((left, right)) = left.zip(right) else { return left == right };
    rolefit_syntax::text::is_same_name(role_name(left), role_name(right))
        && account(left)
            .zip(account(right))
            .is_none_or(|(left, right)| rolefit_iam::equals(left, right) != rolefit_iam::Truth::False)
}

/// Every account that a manifest declares, or that a chart's values give a role.
pub fn declared_service_accounts(inventory: &Inventory) -> Vec<ServiceAccount> {
    let manifests =
        inventory.objects.iter().filter(|object| object.kind() == "ServiceAccount").map(ServiceAccount::of_object);
    manifests.chain(inventory.helm_releases.iter().flat_map(chart::in_values)).collect()
}

/// The roles that annotations, add-ons and associations hand to pods.
fn pod_roles(inventory: &Inventory) -> Vec<Value> {
    let annotated = declared_service_accounts(inventory).into_iter().filter_map(|account| account.role);
    let of_addons = inventory.addons.iter().filter_map(|addon| given(addon.role_arn.as_ref()));
    annotated.chain(of_addons).chain(inventory.associations.iter().map(|it| it.role_arn.clone())).collect()
}

/// Whether it is this release's values that annotate the service account.
pub fn gives_role(release: &rolefit_model::HelmRelease, account: &ServiceAccount) -> bool {
    let place = |account: &ServiceAccount| account.role.as_ref().map(|role| role.span);
    chart::in_values(release).iter().any(|own| place(own) == place(account))
}
