//! Follows credentials from the pod to the role whose policies count. It finds; `rules::wiring` judges.

pub mod account;
mod chart;
pub mod client;
pub mod facts;
pub mod hop;
mod links;
pub mod logged;
pub mod package;
pub mod provider_config;
pub mod route;
pub mod token;
pub mod trial;

use rolefit_types::{LinkKind, LinkState};

use self::account::{Account, given};
use self::hop::Caller;
use self::provider_config::Configs;
use crate::target::{Installation, Stated};
use rolefit_model::catalog::Version;
use rolefit_model::{Inventory, Object, role_name};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Span, Text};

/// A role under which a controller sends its requests, and how it gets there.
#[derive(Debug, Clone, Default)]
pub struct RoleUse<'a> {
    /// The last role of the chain, in any spelling. Left out where no link leads to a role.
    pub role: Option<Text>,
    /// The id of the catalog's `RoleSpec`, for a role other than the controller's own.
    pub spec: Option<String>,
    /// From the pod to the role. The link to the policies is added when they have been judged.
    pub links: Vec<Link>,
    /// Where the service accounts and the roles on the way are named.
    pub settings: Vec<Span>,
    /// Objects that another of the controller's roles serves, and that send no request under this one.
    pub hidden: Vec<&'a Object>,
    /// The pod's own role assumes it.
    pub is_past_hop: bool,
    /// The session tags, where they are known, as with EKS Pod Identity.
    pub session_tags: Vec<(Text, Text)>,
}

#[derive(Debug, Clone)]
pub struct Link {
    pub kind: LinkKind,
    pub name: String,
    pub state: LinkState,
    pub note: Option<String>,
    pub span: Span,
}

/// Every role that the controller ends up under: at least one, the controller's own first.
pub fn follow<'a>(installation: &Installation<'a>, release: Option<Version>, stated: &Stated) -> Vec<RoleUse<'a>> {
    let specs = &installation.controller.facts().roles;
    let has_pod = specs.iter().all(|spec| spec.id != "main");
    let mut uses = if has_pod { of_pods(installation, release, stated) } else { Vec::new() };
    for spec in specs.iter().filter(|spec| spec.id == "main").chain(specs.iter().filter(|spec| spec.id != "main")) {
        let id = Some(spec.id.clone()).filter(|id| id != "main");
        let before = uses.len();
        for hop in route::service_hops(installation, spec) {
            let role = hop.role.text().cloned();
            if uses[before..].iter().all(|known| !is_same_role(known.role.as_deref(), role.as_deref())) {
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

fn of_pods<'a>(installation: &Installation<'a>, release: Option<Version>, stated: &Stated) -> Vec<RoleUse<'a>> {
    let routes = route::routes(installation, release, stated);
    let served: Vec<&Object> = match Configs::of(installation).filter(|configs| configs.all().next().is_some()) {
        Some(configs) => configs.resources().collect(),
        None => routes.iter().flat_map(|route| route.users.iter().copied()).collect(),
    };
    let mut uses: Vec<RoleUse<'a>> = Vec::new();
    for route in &routes {
        let last = route.hops.last();
        let role = last.and_then(|hop| hop.role.text().cloned());
        let index =
            uses.iter().position(|known| is_same_role(known.role.as_deref(), role.as_deref())).unwrap_or_else(|| {
                let links = links::of_route(route, installation, stated);
                let session_tags = last.map(|hop| hop.tags.clone()).unwrap_or_default();
                let is_past_hop = last.is_some_and(|hop| matches!(hop.caller, Caller::Role(_) | Caller::Unknown));
                let hidden = served.clone();
                uses.push(RoleUse { role, links, hidden, is_past_hop, session_tags, ..RoleUse::default() });
                uses.len() - 1
            });
        let settings = route.account.iter().map(|account| &account.name).chain(route.hops.iter().map(|hop| &hop.role));
        uses[index].settings.extend(settings.map(|setting| setting.span));
        uses[index].hidden.retain(|object| !route.users.iter().any(|user| std::ptr::eq(*user, *object)));
    }
    uses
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
pub fn declared_accounts(inventory: &Inventory) -> Vec<Account> {
    let manifests = inventory.objects.iter().filter(|object| object.kind() == "ServiceAccount").map(Account::of_object);
    manifests.chain(inventory.helm_releases.iter().flat_map(chart::in_values)).collect()
}

/// The roles that annotations, add-ons and associations hand to pods.
fn pod_roles(inventory: &Inventory) -> Vec<Value> {
    let annotated = declared_accounts(inventory).into_iter().filter_map(|account| account.role);
    let of_addons = inventory.addons.iter().filter_map(|addon| given(addon.role_arn.as_ref()));
    annotated.chain(of_addons).chain(inventory.associations.iter().map(|it| it.role_arn.clone())).collect()
}
