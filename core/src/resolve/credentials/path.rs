//! The credential paths from a controller's pod to the roles that it ends up under.

use rolefit_iam::{Truth, like};
use rolefit_model::catalog::{Query, RoleSpec, Segment, Test, Version};
use rolefit_model::{Association, Inventory, Object};
use rolefit_syntax::Value;
use rolefit_syntax::text::Span;

use super::hop::{Caller, EC2, Hop, TAG_SESSION};
use super::provider_config::{Configs, serves};
use super::service_account::{self, POD_ANNOTATION, ROLE_ANNOTATION, ServiceAccount, TOKEN_FILE};
use super::{ack, client, data, package, pods, token, trust_statements};
use crate::resolve::tree::{given, implied, unknown};
use crate::resolve::{ClusterFacts, Installation};

#[derive(Debug, Clone, Default)]
pub struct CredentialPath<'a> {
    /// `None` where the credentials are not a pod's.
    pub service_account: Option<ServiceAccount>,
    /// What binds the first role, as the report names it.
    pub binding: Option<&'static str>,
    pub hops: Vec<Hop>,
    /// The objects whose requests take this path.
    pub users: Vec<&'a Object>,
}

impl<'a> CredentialPath<'a> {
    /// As far as the pod's own role, in the order in which the SDK looks for credentials.
    pub fn of_service_account(service_account: &ServiceAccount, inventory: &Inventory, stated: &ClusterFacts) -> Self {
        let path =
            |binding, hops| Self { service_account: Some(service_account.clone()), binding, hops, users: Vec::new() };
        let by_token = |role: &Value| vec![Hop::by_token(service_account, role)];
        let environment = &service_account.environment;
        if let Some(role) = given(environment.get("AWS_ROLE_ARN")).filter(|_| environment.get(TOKEN_FILE).is_some()) {
            return path(Some("AWS_ROLE_ARN"), by_token(&role));
        }
        if let Some(association) = service_account.association(inventory) {
            let Self { binding, hops, .. } = Self::of_association(association, stated);
            return path(binding, hops);
        }
        match (&service_account.role, &service_account.pod_role) {
            (Some(role), _) => path(Some(ROLE_ANNOTATION), by_token(role)),
            (None, Some(role))
                if service_account.annotations.is_none() && trusts_token(role, service_account, inventory) =>
            {
                path(None, by_token(role))
            }
            (None, Some(role)) => path(Some(POD_ANNOTATION), vec![Hop::new(Caller::Node, role)]),
            (None, None) => path(None, hop_by_trust(service_account, inventory)),
        }
    }

    pub fn of_association(association: &Association, stated: &ClusterFacts) -> Self {
        let mut hops = vec![Hop::by_association(association, stated)];
        if let Some(target) = given(association.target_role_arn.as_ref()) {
            let external_id = Some(unknown("<external id of the association>", target.span));
            hops.push(Hop { external_id, ..Hop::after(hops.last(), &target) });
        }
        if let Some(last) = hops.last_mut() {
            last.session_policy = association.policy.clone();
        }
        let service_account = Some(ServiceAccount::of_association(association));
        Self { service_account, binding: Some("Pod Identity association"), hops, users: Vec::new() }
    }

    /// Whether access keys, and no role, sign its requests.
    pub fn has_keys(&self) -> bool {
        let is_of_client = self.service_account.is_none() && !self.users.is_empty();
        self.hops.is_empty()
            && (is_of_client || self.service_account.as_ref().is_some_and(|it| it.access_key().is_some()))
    }

    /// Where the path's service account and roles are named.
    pub fn settings(&self, inventory: &Inventory) -> Vec<Span> {
        let association =
            self.service_account.as_ref().and_then(|service_account| service_account.association(inventory));
        let names = self
            .service_account
            .iter()
            .map(|service_account| &service_account.name)
            .chain(association.map(|it| &it.service_account));
        let settings = names.chain(self.hops.iter().map(|hop| &hop.role));
        settings.map(|setting| setting.span).filter(|span| span.is_somewhere()).collect()
    }

    /// The hop by which the path's last role would assume `role`.
    pub(super) fn next_hop(&self, role: &Value) -> Hop {
        Hop::after(self.hops.last(), role)
    }
}

/// A sign that the service account, which was not seen, has the role by IRSA, and that the pod's annotation is left over.
fn trusts_token(role: &Value, service_account: &ServiceAccount, inventory: &Inventory) -> bool {
    let subjects = inventory.role(role.str()).into_iter().flat_map(trust_statements).flat_map(token::subjects);
    subjects
        .filter_map(|it| token::split_subject(it))
        .any(|(namespace, name)| service_account.is_likely(namespace, name))
}

/// For a service account whose annotations were not seen: the role that trusts one of its name, if there is just one.
pub(super) fn hop_by_trust(service_account: &ServiceAccount, inventory: &Inventory) -> Vec<Hop> {
    if service_account.annotations.is_some() {
        return Vec::new();
    }
    let mut hops = Vec::new();
    for role in &inventory.roles {
        let mut subjects =
            trust_statements(role).flat_map(token::subjects).filter_map(|subject| token::split_subject(subject));
        let may_be_it = |(namespace, name): &(&str, &str)| {
            *name == service_account.name.str() && like(namespace, service_account.namespace.str()) != Truth::False
        };
        if let Some((namespace, _)) = subjects.find(may_be_it) {
            let service_account =
                ServiceAccount { namespace: implied(namespace, service_account.name.span), ..service_account.clone() };
            hops.push(Hop::by_token(&service_account, &implied(&role.arn(), role.name.span)));
        }
    }
    if hops.len() == 1 { hops } else { Vec::new() }
}

/// Every path that the installation's requests take. Without a release, the settings of all releases count.
pub fn of_installation<'a>(
    installation: &Installation<'a>,
    release: Option<Version>,
    stated: &ClusterFacts,
) -> Vec<CredentialPath<'a>> {
    let of_objects = pods::paths(installation, stated);
    if !of_objects.is_empty() {
        return of_objects;
    }
    let mut of_pods = of_own_pods(installation, stated);
    if let Some(configs) = Configs::if_any(installation) {
        return through_provider_configs(installation, &configs, &of_pods);
    }
    if installation.controller.credentials().ack {
        return of_pods.into_iter().flat_map(|pod| ack::paths(installation, pod)).collect();
    }
    if let Some((role, external_id)) = role_to_assume(installation, release) {
        for path in &mut of_pods {
            path.hops.push(Hop { external_id: external_id.clone(), ..path.next_hop(&role) });
        }
    }
    client::paths(installation, release, of_pods)
}

/// At least one path, which is empty for a controller that has no service account.
fn of_own_pods<'a>(installation: &Installation<'a>, stated: &ClusterFacts) -> Vec<CredentialPath<'a>> {
    if let Some(known) = &installation.known_role {
        return vec![known.path.clone()];
    }
    let service_accounts = service_account::of_installation(installation);
    if service_accounts.is_empty() {
        return vec![CredentialPath::default()];
    }
    service_accounts.iter().map(|it| CredentialPath::of_service_account(it, installation.inventory, stated)).collect()
}

/// The role that a flag or a value has the whole controller assume, and its external id.
fn role_to_assume(installation: &Installation<'_>, release: Option<Version>) -> Option<(Value, Option<Value>)> {
    let assumes = installation.controller.facts().assumes.iter();
    assumes.filter(|assume| release.is_none_or(|release| assume.releases.contains(release))).find_map(|assume| {
        let role = installation.query(&assume.role).into_iter().next()?;
        let query = assume.external_id.as_ref().and_then(|key| sibling(&assume.role, key));
        Some((role, query.and_then(|query| installation.query(&query).pop())))
    })
}

/// The query for another key of the map that holds what `query` finds.
fn sibling(query: &Query, key: &str) -> Option<Query> {
    let mut keys = query.test.path();
    keys.pop();
    let quoted: Vec<_> = keys.into_iter().chain([key]).map(|key| format!("\"{key}\"")).collect();
    Some(Query { source: query.source.clone(), test: Test::parse(&quoted.join(".")).ok()? })
}

/// One path for each package's pod and each of the provider's configurations.
fn through_provider_configs<'a>(
    installation: &Installation<'a>,
    configs: &Configs<'a>,
    pods: &[CredentialPath<'a>],
) -> Vec<CredentialPath<'a>> {
    let runtimes = package::runtimes(installation);
    let packages: Vec<_> = installation.inventory.objects.iter().filter(|object| object.kind() == "Provider").collect();
    let mut paths = Vec::new();
    for (index, pod) in pods.iter().enumerate() {
        let package = runtimes.get(index).and_then(|runtime| runtime.package);
        // A resource that no package serves is checked under the first.
        let is_served = |resource: &Object| {
            package.is_some_and(|package| serves(package, resource))
                || (index == 0 && !packages.iter().any(|package| serves(package, resource)))
        };
        for config in configs.all() {
            let uses_pod = configs.source(config).and_then(|(_, facts)| facts).is_some_and(|facts| facts.uses_pod);
            let mut path = if uses_pod { pod.clone() } else { web_identity(config, pod) };
            for link in config.value.items_at(&["spec", "assumeRoleChain"]) {
                let Some(role) = given(link.get("roleARN")) else { continue };
                path.hops.push(path.next_hop(&role).set_in(link, Some("externalID"), "tags"));
            }
            path.users = configs.resources().filter(|it| configs.is_read_by(config, it) && is_served(it)).collect();
            paths.push(path);
        }
    }
    paths
}

fn web_identity<'a>(config: &Object, pod: &CredentialPath<'a>) -> CredentialPath<'a> {
    let credentials = config.value.at(&["spec", "credentials"]).filter(|it| it.str_at(&["source"]) == "WebIdentity");
    let settings = credentials.and_then(|credentials| credentials.get("webIdentity"));
    let Some((settings, role)) = settings.and_then(|it| Some((it, given(it.get("roleARN"))?))) else {
        return CredentialPath::default();
    };
    // A token from a Secret or a file may be anyone's.
    let any =
        || ServiceAccount { is_seen: false, ..ServiceAccount::new(None, unknown("<service account>", role.span)) };
    let service_account = pod.service_account.clone().filter(|_| settings.get("tokenConfig").is_none());
    let hops = vec![Hop::by_token(&service_account.clone().unwrap_or_else(any), &role)];
    CredentialPath { service_account, binding: Some("webIdentity.roleARN"), hops, users: Vec::new() }
}

/// The service that assumes a role that no pod leads to.
pub fn service_of(spec: &RoleSpec) -> &str {
    match &spec.trusts.0[..] {
        [Segment::Literal(service)] => service,
        _ => EC2,
    }
}

/// One hop for each role that the inputs name for `spec`, directly or through an instance profile.
pub fn service_hops(installation: &Installation<'_>, spec: &RoleSpec) -> Vec<Hop> {
    let mut roles: Vec<_> = spec.from.iter().flat_map(|query| installation.query(query)).collect();
    if let Some(nodes) = installation.controller.facts().nodes.as_ref().filter(|_| service_of(spec) == EC2) {
        let profiles = data::found(&nodes.profiles, installation);
        roles.extend(profiles.iter().filter_map(|name| installation.role_of_profile(name.str()).cloned()));
    }
    roles.iter().filter(|role| role.text().is_some()).map(|role| service_hop(spec, role)).collect()
}

pub fn service_hop(spec: &RoleSpec, role: &Value) -> Hop {
    let is_tagged = spec.trust_actions.iter().any(|action| action == TAG_SESSION);
    let tagged_because = is_tagged.then_some("the service tags its sessions, and its policies test those tags");
    Hop { tagged_because, ..Hop::by_service(service_of(spec), &spec.title, role) }
}
