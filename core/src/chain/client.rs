//! Objects that give one AWS client its own way to a role: stores, issuers and the secrets of storage classes.

use super::account::{self, Account, given};
use super::facts;
use super::hop::Hop;
use super::route::{Route, usual_hop};
use crate::target::Installation;
use rolefit_iam::{Truth, equals};
use rolefit_model::catalog::{Assume, Test, Version};
use rolefit_model::{Object, role_name};
use rolefit_syntax::Value;

/// Past so many namespaces a cluster-wide client has one chain for all, since each costs a search of the objects.
const MOST_NAMESPACES: usize = 100;

/// An object's settings for one AWS client, such as an issuer's solver.
pub struct Client<'a> {
    pub object: &'a Object,
    pub site: &'a Value,
    /// The objects that name it, where they decide which way the requests take.
    pub referrers: Vec<&'a Object>,
    assume: Assumption,
}

#[derive(Clone)]
struct Assumption {
    role_key: String,
    external_id_key: Option<String>,
}

/// The ways of a controller's clients, which start from the pods' `own`. Without clients, those.
pub(super) fn routes<'a>(
    installation: &Installation<'a>,
    release: Option<Version>,
    own: Vec<Route<'a>>,
) -> Vec<Route<'a>> {
    let (mut clients, facts) = (clients(installation, release), facts::of(&installation.controller, "client"));
    if facts.get("isOptional").is_some() {
        // A role that the inputs lack, or that has the pod's name, leaves just the pod's own `sts:AssumeRole` to check.
        let is_own =
            |role: &str| own.iter().flat_map(|it| &it.hops).any(|hop| role_name(hop.role.str()) == role_name(role));
        let is_shown = |role: &str| installation.inventory.role(role).is_some() && !is_own(role);
        clients.retain(|client| is_shown(client.site.str_at(&[&client.assume.role_key])));
    }
    let Some(pod) = own.first().filter(|_| !clients.is_empty()) else { return own };
    let mut users = Vec::new();
    if facts.get("isOptional").is_some() {
        let is_served = |object| clients.iter().flat_map(|it| &it.referrers).any(|it| std::ptr::eq(*it, object));
        users = referrers(installation, &facts, &|_, _| true);
        users.retain(|object| !is_served(*object));
    }
    let direct = (!users.is_empty()).then(|| Route { users, ..pod.clone() });
    direct.into_iter().chain(clients.iter().map(|client| client.route(installation, pod))).collect()
}

/// The objects with a reference to a client whose namespace and name are wanted.
fn referrers<'a>(
    installation: &Installation<'a>,
    facts: &Value,
    is_wanted: &dyn Fn(Option<&Value>, &str) -> bool,
) -> Vec<&'a Object> {
    let Some(facts) = facts.get("namedBy") else { return Vec::new() };
    let (namespace, name) = (facts.str_at(&["namespace"]), facts.str_at(&["name"]));
    let mut found = Vec::new();
    for query in facts::queries(facts, "at") {
        for object in installation.objects(&query.source) {
            if query.test.select(&object.value).iter().any(|it| is_wanted(it.get(namespace), it.str_at(&[name]))) {
                found.push(object);
            }
        }
    }
    found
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
    let (mut clients, facts) = (Vec::new(), facts::of(&installation.controller, "client"));
    for assume in assumes(installation, release) {
        let Some((sites, role_key)) = beside(&assume.role.test, None).zip(assume.role.test.path().pop()) else {
            continue;
        };
        let keys = Assumption { role_key: role_key.into(), external_id_key: assume.external_id.clone() };
        for object in installation.objects(&assume.role.source) {
            for site in sites.select(&object.value) {
                let client = |referrers| Client { object, site, referrers, assume: keys.clone() };
                clients.extend(client(Vec::new()).uses(installation, &facts).into_iter().map(client));
            }
        }
    }
    clients
}

impl<'a> Client<'a> {
    /// Its referrers, in one group for each way that their requests take.
    fn uses(&self, installation: &Installation<'a>, facts: &Value) -> Vec<Vec<&'a Object>> {
        let is_it = |namespace: Option<&Value>, name: &str| {
            let namespaces = namespace.zip(self.object.namespace_value());
            self.object.name().is_some_and(|own| own == name)
                && namespaces.is_none_or(|(theirs, own)| equals(theirs.str(), own.str()) != Truth::False)
        };
        let mut groups: Vec<Vec<&Object>> = Vec::new();
        if facts.get("isOptional").is_some() {
            let has_role = given(self.site.get(&self.assume.role_key)).is_some();
            groups.extend(has_role.then(|| referrers(installation, facts, &is_it)).filter(|it| !it.is_empty()));
            return groups;
        }
        let reference = facts::dotted(self.site, facts.str_at(&["account"]));
        if self.is_cluster_wide() && reference.is_some_and(|it| given(it.get("namespace")).is_none()) {
            let place = |object: &'a Object| object.namespace_value().map(Value::str);
            for object in referrers(installation, facts, &is_it) {
                let is_full = groups.len() == MOST_NAMESPACES;
                match groups.iter_mut().find(|group| place(group[0]) == place(object)) {
                    Some(group) => group.push(object),
                    None if is_full => return vec![Vec::new()],
                    None => groups.push(vec![object]),
                }
            }
        }
        if groups.is_empty() { vec![Vec::new()] } else { groups }
    }

    pub fn is_cluster_wide(&self) -> bool {
        self.object.kind().starts_with("Cluster")
    }

    pub fn has_keys(&self, facts: &Value) -> bool {
        facts.items_at(&["keys"]).iter().any(|key| facts::dotted(self.site, key.str()).is_some())
    }

    /// The service account whose token it uses in place of the pod's credentials.
    pub fn account(&self, installation: &Installation<'_>, facts: &Value) -> Option<Account> {
        let reference = facts::dotted(self.site, facts.str_at(&["account"]))?;
        let home = if self.is_cluster_wide() { self.referrers.first().copied() } else { Some(self.object) };
        let namespace = home.and_then(Object::namespace_value);
        let named = Account::new(namespace.or(reference.get("namespace")), given(reference.get("name"))?);
        let audience =
            reference.items_at(&["audiences"]).first().cloned().filter(|_| facts.get("accountTakesRole").is_some());
        let mut own = account::of_installation(installation).into_iter();
        let own = own.find(|own| own.is_seen && own.is_likely(named.namespace.str(), named.name.str()));
        let account = own.unwrap_or_else(|| named.completed(installation.inventory));
        Some(Account { audience, ..account })
    }

    fn route(&self, installation: &Installation<'_>, pod: &Route<'a>) -> Route<'a> {
        let facts = facts::of(&installation.controller, "client");
        let mut role = given(self.site.get(&self.assume.role_key));
        let mut route = match self.account(installation, &facts) {
            Some(account) => {
                let first = if facts.get("accountTakesRole").is_some() { role.take() } else { account.role.clone() };
                let unseen = Account { is_seen: account.annotations.is_some(), ..account.clone() };
                let hops = first.as_ref().map_or_else(
                    || usual_hop(&unseen, installation.inventory),
                    |role| vec![Hop::by_token(&account, role)],
                );
                let binding = first.map(|_| "serviceAccountRef");
                Route { account: Some(account), binding, hops, users: Vec::new() }
            }
            None if self.has_keys(&facts) => Route::default(),
            None => pod.clone(),
        };
        for earlier in self.site.items_at(&[facts.str_at(&["earlierRoles"])]) {
            route.then(earlier, |hop| hop);
        }
        if let Some(role) = role {
            let external_id_key = self.assume.external_id_key.as_deref();
            route.then(&role, |hop| hop.set_in(self.site, external_id_key, facts.str_at(&["tags"])));
        }
        Route { users: [&[self.object][..], &self.referrers].concat(), ..route }
    }
}
