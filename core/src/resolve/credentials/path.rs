//! The ways from a controller's pod to the roles that it ends up under.

use super::client::{self, assumes, beside};
use super::hop::{Caller, Hop};
use super::provider_config::{Configs, serves};
use super::service_account::{self, ServiceAccount, TOKEN_FILE, given, implied};
use super::{ack, data, package, pods, token};
use crate::resolve::{ClusterFacts, Installation};
use rolefit_iam::{Truth, like};
use rolefit_model::catalog::{Query, RoleSpec, Segment, Version};
use rolefit_model::{Association, Inventory, Object};
use rolefit_syntax::Value;
use rolefit_syntax::text::Span;

#[derive(Debug, Clone, Default)]
pub struct CredentialPath<'a> {
    /// Left out where the credentials are not a pod's.
    pub service_account: Option<ServiceAccount>,
    /// What hands the first role over, in words.
    pub binding: Option<&'static str>,
    pub hops: Vec<Hop>,
    /// The objects whose requests take this way.
    pub users: Vec<&'a Object>,
}

impl<'a> CredentialPath<'a> {
    /// As far as the pod's own role, in the order in which the SDK looks for credentials.
    pub fn of_service_account(account: &ServiceAccount, inventory: &Inventory, stated: &ClusterFacts) -> Self {
        let by_hand =
            given(account.environment.get("AWS_ROLE_ARN")).filter(|_| account.environment.get(TOKEN_FILE).is_some());
        let (binding, hops) = if let Some(role) = by_hand {
            ("AWS_ROLE_ARN", vec![Hop::by_token(account, &role)])
        } else if let Some(association) = account.association(inventory) {
            return Self { service_account: Some(account.clone()), ..Self::of_association(association, stated) };
        } else if let Some(role) = &account.role {
            (service_account::ROLE_ANNOTATION, vec![Hop::by_token(account, role)])
        } else if let Some(role) = &account.pod_role {
            if account.annotations.is_none() && trusts_token(role, account, inventory) {
                return Self {
                    service_account: Some(account.clone()),
                    hops: vec![Hop::by_token(account, role)],
                    ..Self::default()
                };
            }
            (service_account::POD_ANNOTATION, vec![Hop::new(Caller::Node, role)])
        } else {
            return Self {
                service_account: Some(account.clone()),
                hops: usual_hop(account, inventory),
                ..Self::default()
            };
        };
        Self { service_account: Some(account.clone()), binding: Some(binding), hops, users: Vec::new() }
    }

    pub fn of_association(association: &Association, stated: &ClusterFacts) -> Self {
        let mut hops = vec![Hop::by_association(association, stated)];
        if let Some(target) = given(association.target_role_arn.as_ref()) {
            let external_id = Some(service_account::unknown("<external id of the association>", target.span));
            hops.push(Hop { external_id, ..Hop::after(hops.last(), &target) });
        }
        hops.last_mut().into_iter().for_each(|last| last.session_policy = association.policy.clone());
        let account = Some(ServiceAccount::of_association(association));
        Self { service_account: account, binding: Some("Pod Identity association"), hops, users: Vec::new() }
    }

    /// Whether access keys, and no role, sign its requests.
    pub fn has_keys(&self) -> bool {
        let is_of_client = self.service_account.is_none() && !self.users.is_empty();
        self.hops.is_empty()
            && (is_of_client || self.service_account.as_ref().is_some_and(|it| it.access_key().is_some()))
    }

    /// Where its service account and its roles are named.
    pub fn settings(&self, inventory: &Inventory) -> Vec<Span> {
        let association = self.service_account.as_ref().and_then(|account| account.association(inventory));
        let names =
            self.service_account.iter().map(|account| &account.name).chain(association.map(|it| &it.service_account));
        let settings = names.chain(self.hops.iter().map(|hop| &hop.role));
        settings.map(|setting| setting.span).filter(|span| span.is_somewhere()).collect()
    }

    pub(super) fn then(&mut self, role: &Value, finish: impl FnOnce(Hop) -> Hop) {
        self.hops.push(finish(Hop::after(self.hops.last(), role)));
    }
}

/// A sign that the account, which was not seen, has the role by IRSA, and that the pod's annotation is left over.
fn trusts_token(role: &Value, account: &ServiceAccount, inventory: &Inventory) -> bool {
    let trust = inventory.role(role.str()).and_then(|role| role.trust.as_ref());
    let subjects = trust.iter().flat_map(|trust| &trust.compiled.statements).flat_map(token::subjects);
    subjects.filter_map(|it| token::split_subject(it)).any(|(namespace, name)| account.is_likely(namespace, name))
}

/// For a service account whose annotations were not seen: the role that trusts one of its name, if there is just one.
pub(super) fn usual_hop(account: &ServiceAccount, inventory: &Inventory) -> Vec<Hop> {
    if account.annotations.is_some() {
        return Vec::new();
    }
    let mut hops = Vec::new();
    for role in &inventory.roles {
        let statements = role.trust.iter().flat_map(|trust| &trust.compiled.statements);
        let mut subjects = statements.flat_map(token::subjects).filter_map(|subject| token::split_subject(subject));
        let may_be_it = |(namespace, name): &(&str, &str)| {
            *name == account.name.str() && like(namespace, account.namespace.str()) != Truth::False
        };
        if let Some((namespace, _)) = subjects.find(may_be_it) {
            let account = ServiceAccount { namespace: implied(namespace, account.name.span), ..account.clone() };
            hops.push(Hop::by_token(&account, &implied(&role.arn(), role.name.span)));
        }
    }
    if hops.len() == 1 { hops } else { Vec::new() }
}

/// Without a release, every setting counts.
pub fn of_installation<'a>(
    installation: &Installation<'a>,
    release: Option<Version>,
    stated: &ClusterFacts,
) -> Vec<CredentialPath<'a>> {
    let of_objects = pods::paths(installation, stated);
    if !of_objects.is_empty() {
        return of_objects;
    }
    let accounts = service_account::of_installation(installation);
    let mut own: Vec<_> = accounts
        .iter()
        .map(|account| CredentialPath::of_service_account(account, installation.inventory, stated))
        .collect();
    if let Some(known) = &installation.known_role {
        own = vec![known.path.clone()];
    } else if own.is_empty() {
        own.push(CredentialPath::default());
    }
    if let Some(configs) = Configs::of(installation).filter(|configs| configs.all().next().is_some()) {
        return through_configs(installation, &configs, &own);
    }
    if installation.controller.credentials().ack {
        return own.into_iter().flat_map(|pod| ack::paths(installation, pod)).collect();
    }
    for assume in assumes(installation, release) {
        let Some(role) = installation.query(&assume.role).into_iter().next() else { continue };
        let external_id = assume.external_id.as_ref().and_then(|key| {
            let test = beside(&assume.role.test, Some(key))?;
            installation.query(&Query { source: assume.role.source.clone(), test }).pop()
        });
        own.iter_mut().for_each(|route| route.then(&role, |hop| Hop { external_id: external_id.clone(), ..hop }));
        break;
    }
    client::paths(installation, release, own)
}

/// One route for each package's pod and each of the provider's configurations.
fn through_configs<'a>(
    installation: &Installation<'a>,
    configs: &Configs<'a>,
    pods: &[CredentialPath<'a>],
) -> Vec<CredentialPath<'a>> {
    let runtimes = package::runtimes(installation);
    let packages: Vec<_> = installation.inventory.objects.iter().filter(|object| object.kind() == "Provider").collect();
    let mut routes = Vec::new();
    for (index, pod) in pods.iter().enumerate() {
        let package = runtimes.get(index).and_then(|runtime| runtime.package);
        let is_served = |resource: &Object| {
            package.is_some_and(|package| serves(package, resource))
                || (index == 0 && !packages.iter().any(|package| serves(package, resource)))
        };
        for config in configs.all() {
            let uses_pod = configs.source(config).and_then(|(_, facts)| facts).is_some_and(|facts| facts.uses_pod);
            let mut route = if uses_pod { pod.clone() } else { web_identity(config, pod) };
            for link in config.value.items_at(&["spec", "assumeRoleChain"]) {
                let Some(role) = given(link.get("roleARN")) else { continue };
                route.then(&role, |hop| hop.set_in(link, Some("externalID"), "tags"));
            }
            route.users = configs.resources().filter(|it| configs.is_read_by(config, it) && is_served(it)).collect();
            routes.push(route);
        }
    }
    routes
}

fn web_identity<'a>(config: &Object, pod: &CredentialPath<'a>) -> CredentialPath<'a> {
    let credentials = config.value.at(&["spec", "credentials"]).filter(|it| it.str_at(&["source"]) == "WebIdentity");
    let settings = credentials.and_then(|credentials| credentials.get("webIdentity"));
    let Some((settings, role)) = settings.and_then(|it| Some((it, given(it.get("roleARN"))?))) else {
        return CredentialPath::default();
    };
    // A token from a Secret or a file may be anyone's.
    let any = || ServiceAccount {
        is_seen: false,
        ..ServiceAccount::new(None, service_account::unknown("<service account>", role.span))
    };
    let account = pod.service_account.clone().filter(|_| settings.get("tokenConfig").is_none());
    let hops = vec![Hop::by_token(&account.clone().unwrap_or_else(any), &role)];
    CredentialPath { service_account: account, binding: Some("webIdentity.roleARN"), hops, users: Vec::new() }
}

/// The service that assumes a role that no pod leads to.
pub fn service_of(spec: &RoleSpec) -> &str {
    match &spec.trusts.0[..] {
        [Segment::Literal(service)] => service,
        _ => super::hop::EC2,
    }
}

/// One hop for each role that the inputs give the part of `spec`, itself or through an instance profile.
pub fn service_hops(installation: &Installation<'_>, spec: &RoleSpec) -> Vec<Hop> {
    let mut roles: Vec<_> = spec.from.iter().flat_map(|query| installation.query(query)).collect();
    if let Some(nodes) = installation.controller.facts().nodes.as_ref().filter(|_| service_of(spec) == super::hop::EC2)
    {
        for name in data::found(&nodes.profiles, installation) {
            let profile = installation.inventory.instance_profiles.iter().find(|it| it.name.str() == name.str());
            roles.extend(profile.and_then(|profile| profile.role.clone()));
        }
    }
    roles.iter().filter(|role| role.text().is_some()).map(|role| service_hop(spec, role)).collect()
}

pub fn service_hop(spec: &RoleSpec, role: &Value) -> Hop {
    let is_tagged = spec.trust_actions.iter().any(|action| action == super::hop::TAG_SESSION);
    let tagged_because = is_tagged.then_some("the service tags its sessions, and its policies test those tags");
    Hop { tagged_because, ..Hop::by_service(service_of(spec), &spec.title, role) }
}
