//! Objects that give one AWS client its own credentials: stores, issuers and the secrets of storage classes.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_iam::{Truth, equals};
use rolefit_model::catalog::{ClientSpec, CredentialSource, Referrer, Version, WorkloadSource};
use rolefit_model::{Inventory, NameIndex, Object, role_name};
use rolefit_syntax::Value;

use super::hop::Hop;
use super::path::{CredentialPath, hop_by_trust};
use super::service_account::{self, ServiceAccount};
use super::{data, trust_statements};
use crate::resolve::tree::{given, unknown};
use crate::resolve::{Installation, ObjectSet};

/// An object's settings for one AWS client, such as an issuer's solver.
pub struct Client<'a> {
    pub object: &'a Object,
    /// The map that holds the settings.
    pub site: Value,
    /// The objects that name the client, where they decide which credentials it uses.
    pub referrers: Vec<&'a Object>,
    pub spec: Rc<ClientSpec>,
    references: Rc<References<'a>>,
}

/// Every reference to a kind of client, by the name that it gives.
#[derive(Default)]
struct References<'a> {
    /// Each with the index of its row among the spec's referrers, and the object that has it.
    all: Vec<(usize, &'a Object, &'a Value)>,
    index: NameIndex,
}

impl<'a> References<'a> {
    fn to(spec: &ClientSpec, installation: &Installation<'a>) -> Self {
        let mut references = Self::default();
        for (index, row) in spec.referrers.iter().enumerate() {
            for object in installation.objects(&row.at.source) {
                for reference in row.at.test.select(&object.value) {
                    let namespace = namespace_of(row, object, reference).map(Value::str);
                    references.index.add(reference.str_at(&[&row.name]), namespace, references.all.len());
                    references.all.push((index, object, reference));
                }
            }
        }
        references
    }
}

/// The namespace in which a reference looks for its client.
fn namespace_of<'a>(row: &Referrer, referrer: &'a Object, reference: &'a Value) -> Option<&'a Value> {
    row.namespace.as_ref().map_or(referrer.namespace_value(), |key| reference.get(key))
}

/// A credential path for each store or issuer, starting from the pod's. Without any, the pods' `own` paths.
pub(super) fn paths<'a>(
    installation: &Installation<'a>,
    release: Option<Version>,
    own: Vec<CredentialPath<'a>>,
) -> Vec<CredentialPath<'a>> {
    let mut clients = clients(installation, release);
    // A role that the inputs lack, or that has the pod's name, leaves just the pod's own `sts:AssumeRole` to check.
    let is_own =
        |role: &str| own.iter().flat_map(|it| &it.hops).any(|hop| role_name(hop.role.str()) == role_name(role));
    let is_shown = |role: Value| installation.inventory.role(role.str()).is_some() && !is_own(role.str());
    clients.retain(|client| !client.spec.is_optional || client.role().is_some_and(is_shown));
    let Some(pod) = own.first().filter(|_| !clients.is_empty()) else { return own };
    let served: ObjectSet = clients.iter().flat_map(|it| it.referrers.iter().copied()).collect();
    let optional = installation.controller.credentials().clients.iter().filter(|spec| spec.is_optional);
    let mut users: Vec<_> = optional.flat_map(|spec| referrers(installation, spec)).collect();
    users.retain(|object| !served.contains(object));
    let direct = (!users.is_empty()).then(|| CredentialPath { users, ..pod.clone() });
    direct.into_iter().chain(clients.iter().map(|client| client.path(installation, pod))).collect()
}

/// The objects whose requests are sent only by the client that they name, which may be missing or not be for AWS.
/// Where the caller gives such objects and no client, their requests are taken to be the pod's.
pub(super) fn of_any_client<'a>(installation: &Installation<'a>) -> Vec<&'a Object> {
    let specs = installation.controller.credentials().clients.iter().filter(|spec| !spec.is_optional);
    let specs = specs.filter(|spec| !installation.is_stated || installation.shows(&spec.at.source));
    specs.flat_map(|spec| referrers(installation, spec)).collect()
}

/// The objects that have a reference to a kind of client.
fn referrers<'a>(installation: &Installation<'a>, spec: &ClientSpec) -> Vec<&'a Object> {
    let of_row = |row: &Referrer| {
        let refers = |object: &&Object| !row.at.test.select(&object.value).is_empty();
        installation.objects(&row.at.source).filter(refers).collect::<Vec<_>>()
    };
    spec.referrers.iter().flat_map(of_row).collect()
}

pub fn clients<'a>(installation: &Installation<'a>, release: Option<Version>) -> Vec<Client<'a>> {
    let mut clients = Vec::new();
    let specs = installation.controller.credentials().clients.iter();
    for spec in specs.filter(|spec| release.is_none_or(|release| spec.releases.contains(release))) {
        let references = LazyCell::new(|| Rc::new(References::to(spec, installation)));
        for object in installation.objects(&spec.at.source) {
            for site in spec.at.test.values(&object.value) {
                let client = |referrers| Client {
                    object,
                    site: site.clone(),
                    referrers,
                    spec: spec.clone(),
                    references: Rc::clone(&references),
                };
                clients.extend(client(Vec::new()).referrer_groups().into_iter().map(client));
            }
        }
    }
    clients
}

impl<'a> Client<'a> {
    /// Every object that names the client, and whose requests it therefore sends.
    pub fn all_referrers(&self) -> Vec<&'a Object> {
        let Some(name) = self.object.name() else { return Vec::new() };
        let home = self.object.namespace_value().filter(|_| !self.is_cluster_wide()).map(Value::str);
        let may_be = |theirs: &str, own: &str| equals(theirs, own) != Truth::False;
        let naming_it = |position: usize| {
            let &(index, referrer, reference) = self.references.all.get(position)?;
            let row = self.spec.referrers.get(index)?;
            let namespaces = namespace_of(row, referrer, reference).zip(home);
            let kind = row.kind.as_ref().and_then(|key| reference.get(key)).map(Value::str);
            let names_it = name == reference.str_at(&[&row.name])
                && namespaces.is_none_or(|(theirs, own)| may_be(theirs.str(), own))
                && kind.or(row.default_kind.as_deref()).is_none_or(|kind| may_be(kind, self.object.kind()));
            names_it.then_some((index, referrer))
        };
        let mut found: Vec<_> = self.references.index.get(name, home).into_iter().filter_map(naming_it).collect();
        found.dedup_by_key(|(index, referrer)| (*index, std::ptr::from_ref(*referrer)));
        found.into_iter().map(|(_, referrer)| referrer).collect()
    }

    /// The role that the client's settings name.
    pub fn role(&self) -> Option<Value> {
        given(data::dotted(&self.site, self.spec.role.as_ref()?))
    }

    /// The map that names another service account.
    pub fn service_account_reference(&self) -> Option<&Value> {
        data::dotted(&self.site, &self.spec.service_account()?.at)
    }

    /// The referrers, in one group for each credential path that their requests take.
    fn referrer_groups(&self) -> Vec<Vec<&'a Object>> {
        if self.spec.is_optional {
            return Vec::from_iter(self.role().map(|_| self.all_referrers()).filter(|all| !all.is_empty()));
        }
        if self.spec.only_with_referrers {
            let all = self.all_referrers();
            let group_size = if self.workload_source().is_some() { 1 } else { all.len().max(1) };
            return all.chunks(group_size).map(<[_]>::to_vec).collect();
        }
        let follows_referrer = self.spec.service_account().is_some_and(|source| source.in_referrers_namespace);
        let reference = self.service_account_reference().filter(|_| follows_referrer);
        let mut by_namespace = BTreeMap::<_, Vec<&Object>>::new();
        if self.is_cluster_wide() && reference.is_some_and(|it| given(it.get("namespace")).is_none()) {
            for object in self.all_referrers() {
                by_namespace.entry(object.namespace_value().map(Value::str)).or_default().push(object);
            }
        }
        if by_namespace.is_empty() { vec![Vec::new()] } else { by_namespace.into_values().collect() }
    }

    pub fn is_cluster_wide(&self) -> bool {
        self.object.kind().starts_with("Cluster")
    }

    pub fn has_keys(&self) -> bool {
        self.spec.sources.iter().any(|source| matches!(source, CredentialSource::Keys(_)) && self.sets(source))
    }

    /// Whether the client's settings select this source of credentials.
    fn sets(&self, source: &CredentialSource) -> bool {
        match source {
            CredentialSource::Keys(paths) => paths.iter().any(|path| path.holds(&self.site)),
            CredentialSource::ServiceAccount(source) => {
                given(data::dotted(&self.site, &source.at).and_then(|reference| reference.get("name"))).is_some()
            }
            CredentialSource::Workload(source) => source.when.iter().any(|test| test.holds(&self.site)),
            CredentialSource::Pod(_) => true,
        }
    }

    fn workload_source(&self) -> Option<&WorkloadSource> {
        self.spec.sources.iter().filter(|source| self.sets(source)).find_map(|source| match source {
            CredentialSource::Workload(source) => Some(source),
            _ => None,
        })
    }

    /// The role in the annotation of the service account of the workload that its referrer names.
    fn workloads_role(&self, installation: &Installation<'_>) -> Option<Value> {
        let (source, referrer, inventory) = (self.workload_source()?, self.referrers.first()?, installation.inventory);
        let name = data::dotted(&referrer.value, &source.name).map_or("", Value::str);
        let is_it = |it: &&Object| it.name().is_some_and(|own| own == name) && it.namespace() == referrer.namespace();
        let service_account =
            inventory.objects.candidates(name, None).into_iter().filter(is_it).find_map(ServiceAccount::of_workload);
        let role = service_account.and_then(|service_account| service_account.completed(inventory).role);
        Some(role.unwrap_or_else(|| unknown("<role of the workload>", self.site.span)))
    }

    /// The pod's path, with its token offered to `role` instead, if the client tries that and the role trusts no other.
    fn by_token(&self, role: &Value, pod: &CredentialPath<'a>, inventory: &Inventory) -> Option<CredentialPath<'a>> {
        let service_account = pod
            .service_account
            .as_ref()
            .filter(|service_account| self.spec.tries_token && service_account.has_token(inventory))?;
        let mut principals =
            inventory.role(role.str()).into_iter().flat_map(trust_statements).flat_map(|it| &it.principals);
        let hops = vec![Hop::by_token(service_account, role)];
        (!principals.any(|principal| principal.kind == "AWS")).then(|| CredentialPath { hops, ..pod.clone() })
    }

    /// Whether the other service account's token is offered to the client's role, and not to its own annotation's.
    fn takes_role(&self) -> bool {
        self.spec.service_account().is_some_and(|source| source.takes_role)
    }

    /// The service account whose token it uses in place of the pod's credentials.
    pub fn service_account(&self, installation: &Installation<'_>) -> Option<ServiceAccount> {
        let reference = self.service_account_reference()?;
        let home = if self.is_cluster_wide() { self.referrers.first().copied() } else { Some(self.object) };
        let namespace = home.and_then(Object::namespace_value);
        let named = ServiceAccount::new(namespace.or(reference.get("namespace")), given(reference.get("name"))?);
        let audience = reference.items_at(&["audiences"]).first().cloned().filter(|_| self.takes_role());
        let mut own = service_account::of_installation(installation).into_iter();
        let own = own.find(|own| own.is_seen && own.is_likely(named.namespace.str(), named.name.str()));
        let service_account = own.unwrap_or_else(|| named.completed(installation.inventory));
        Some(ServiceAccount { audience, ..service_account })
    }

    fn path(&self, installation: &Installation<'a>, pod: &CredentialPath<'a>) -> CredentialPath<'a> {
        let role = self.workloads_role(installation).or_else(|| self.role());
        let (mut path, role_to_assume) = self.first_credentials(role, installation, pod);
        for earlier in self.spec.earlier_roles.iter().flat_map(|key| self.site.items_at(&[key])) {
            path.hops.push(path.next_hop(earlier));
        }
        if let Some(role) = role_to_assume {
            let tags_key = self.spec.session_tags.as_deref().unwrap_or_default();
            path.hops.push(path.next_hop(&role).set_in(&self.site, self.spec.external_id.as_deref(), tags_key));
        }
        let referrers = if self.referrers.is_empty() { self.all_referrers() } else { self.referrers.clone() };
        CredentialPath { users: [vec![self.object], referrers].concat(), ..path }
    }

    /// The path to the credentials that the client starts with, and `role` if it is still to be assumed with those.
    fn first_credentials(
        &self,
        mut role: Option<Value>,
        installation: &Installation<'a>,
        pod: &CredentialPath<'a>,
    ) -> (CredentialPath<'a>, Option<Value>) {
        let inventory = installation.inventory;
        if matches!(self.spec.sources.iter().find(|source| self.sets(source)), Some(CredentialSource::Keys(_))) {
            return (CredentialPath::default(), role);
        }
        let Some(service_account) = self.service_account(installation) else {
            let by_token = role.as_ref().and_then(|role| self.by_token(role, pod, inventory));
            return by_token.map_or_else(|| (pod.clone(), role), |path| (path, None));
        };
        let first = if self.takes_role() { role.take() } else { service_account.role.clone() };
        let hops = match &first {
            Some(first) => vec![Hop::by_token(&service_account, first)],
            None => hop_by_trust(&ServiceAccount { is_seen: false, ..service_account.clone() }, inventory),
        };
        let binding = first.map(|_| "serviceAccountRef");
        (CredentialPath { service_account: Some(service_account), binding, hops, users: Vec::new() }, role)
    }
}
