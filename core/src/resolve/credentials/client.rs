//! Objects that give one AWS client its own way to a role: stores, issuers and the secrets of storage classes.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::data;
use super::hop::Hop;
use super::path::{CredentialPath, usual_hop};
use super::service_account::{self, ServiceAccount, given};
use crate::resolve::{Installation, ObjectSet};
use rolefit_iam::{Truth, equals};
use rolefit_model::catalog::{Assume, ClientSpec, CredentialSource, Referrer, Test, Version, WorkloadSource};
use rolefit_model::{Inventory, NameIndex, Object, role_name};
use rolefit_syntax::Value;

/// An object's settings for one AWS client, such as an issuer's solver.
pub struct Client<'a> {
    pub object: &'a Object,
    pub site: Value,
    /// The objects that name it, where they decide which way the requests take.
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

/// The ways of a controller's clients, which start from the pods' `own`. Without clients, those.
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
    direct.into_iter().chain(clients.iter().map(|client| client.route(installation, pod))).collect()
}

/// The objects whose requests only the client that they name sends. That may not be in the inputs, or not be for AWS.
/// Where the caller's word brings them and no such client is shown, they are taken to be the pod's.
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

pub(super) fn assumes<'i>(
    installation: &'i Installation<'_>,
    release: Option<Version>,
) -> impl Iterator<Item = &'i Assume> {
    let assumes = installation.controller.facts().assumes.iter();
    assumes.filter(move |assume| release.is_none_or(|release| assume.releases.contains(release)))
}

/// The test for the map that holds what `test` reaches, or for another key of that map.
pub(super) fn beside(test: &Test, key: Option<&str>) -> Option<Test> {
    let mut path = test.path();
    path.pop();
    let quoted: Vec<_> = path.into_iter().chain(key).map(|key| format!("\"{key}\"")).collect();
    Test::parse(&quoted.join(".")).ok()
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
                clients.extend(client(Vec::new()).uses().into_iter().map(client));
            }
        }
    }
    clients
}

impl<'a> Client<'a> {
    /// Every object that names it, and whose requests it therefore sends.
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

    /// The role that its settings name.
    pub fn role(&self) -> Option<Value> {
        given(data::dotted(&self.site, self.spec.role.as_ref()?))
    }

    /// The map that names another service account.
    pub fn service_account_reference(&self) -> Option<&Value> {
        data::dotted(&self.site, &self.spec.service_account()?.at)
    }

    /// Its referrers, in one group for each way that their requests take.
    fn uses(&self) -> Vec<Vec<&'a Object>> {
        let mut groups: Vec<Vec<&Object>> = Vec::new();
        if self.spec.is_optional {
            groups.extend(self.role().map(|_| self.all_referrers()).filter(|it| !it.is_empty()));
            return groups;
        }
        if self.spec.only_with_referrers {
            let all = self.all_referrers();
            let is_by_workload = self.workload_source().is_some();
            groups.extend(all.chunks(if is_by_workload { 1 } else { all.len().max(1) }).map(<[_]>::to_vec));
            return groups;
        }
        let follows_referrer = self.spec.service_account().is_some_and(|source| source.in_referrers_namespace);
        let reference = self.service_account_reference().filter(|_| follows_referrer);
        if self.is_cluster_wide() && reference.is_some_and(|it| given(it.get("namespace")).is_none()) {
            let mut by_namespace = BTreeMap::<_, Vec<&Object>>::new();
            for object in self.all_referrers() {
                by_namespace.entry(object.namespace_value().map(Value::str)).or_default().push(object);
            }
            groups.extend(by_namespace.into_values());
        }
        if groups.is_empty() { vec![Vec::new()] } else { groups }
    }

    pub fn is_cluster_wide(&self) -> bool {
        self.object.kind().starts_with("Cluster")
    }

    pub fn has_keys(&self) -> bool {
        self.spec.sources.iter().any(|source| matches!(source, CredentialSource::Keys(_)) && self.sets(source))
    }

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
        let account =
            inventory.objects.candidates(name, None).into_iter().filter(is_it).find_map(ServiceAccount::of_workload);
        let role = account.and_then(|account| account.completed(inventory).role);
        Some(role.unwrap_or_else(|| service_account::unknown("<role of the workload>", self.site.span)))
    }

    /// The pod's way, but with its token offered to a role that trusts tokens and no role.
    fn by_token(&self, role: &Value, pod: &CredentialPath<'a>, inventory: &Inventory) -> Option<CredentialPath<'a>> {
        let account =
            pod.service_account.as_ref().filter(|account| self.spec.tries_token && account.has_token(inventory))?;
        let trust = inventory.role(role.str()).and_then(|role| role.trust.as_ref());
        let mut principals = trust.iter().flat_map(|it| &it.compiled.statements).flat_map(|it| &it.principals);
        let hops = vec![Hop::by_token(account, role)];
        (!principals.any(|principal| principal.kind == "AWS")).then(|| CredentialPath { hops, ..pod.clone() })
    }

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
        let account = own.unwrap_or_else(|| named.completed(installation.inventory));
        Some(ServiceAccount { audience, ..account })
    }

    fn route(&self, installation: &Installation<'a>, pod: &CredentialPath<'a>) -> CredentialPath<'a> {
        let mut role = self.workloads_role(installation).or_else(|| self.role());
        let has_keys =
            matches!(self.spec.sources.iter().find(|source| self.sets(source)), Some(CredentialSource::Keys(_)));
        let mut route = match self.service_account(installation) {
            _ if has_keys => CredentialPath::default(),
            Some(account) => {
                let first = if self.takes_role() { role.take() } else { account.role.clone() };
                let unseen = ServiceAccount { is_seen: account.annotations.is_some(), ..account.clone() };
                let hops = first.as_ref().map_or_else(
                    || usual_hop(&unseen, installation.inventory),
                    |role| vec![Hop::by_token(&account, role)],
                );
                let binding = first.map(|_| "serviceAccountRef");
                CredentialPath { service_account: Some(account), binding, hops, users: Vec::new() }
            }

            None => match role.as_ref().and_then(|role| self.by_token(role, pod, installation.inventory)) {
                Some(route) => {
                    role = None;
                    route
                }
                None => pod.clone(),
            },
        };
        for earlier in self.spec.earlier_roles.iter().flat_map(|key| self.site.items_at(&[key])) {
            route.then(earlier, |hop| hop);
        }
        if let Some(role) = role {
            let (external_id_key, tags_key) = (self.spec.external_id.as_deref(), self.spec.session_tags.as_deref());
            route.then(&role, |hop| hop.set_in(&self.site, external_id_key, tags_key.unwrap_or_default()));
        }
        let referrers = if self.referrers.is_empty() { self.all_referrers() } else { self.referrers.clone() };
        CredentialPath { users: [vec![self.object], referrers].concat(), ..route }
    }
}
