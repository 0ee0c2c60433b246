//! Objects whose own pods send a workload's requests: a database cluster, a collector, a pod that mounts secrets.

use rolefit_iam::{Truth, equals};
use rolefit_model::Object;
use rolefit_model::catalog::PodSpec;
use rolefit_syntax::Value;

use super::data::dotted;
use super::path::CredentialPath;
use super::service_account::ServiceAccount;
use crate::resolve::tree::{given, implied};
use crate::resolve::{ClusterFacts, Installation};

/// One path for each such object, whose users are that object and those that it names.
pub fn paths<'a>(installation: &Installation<'a>, stated: &ClusterFacts) -> Vec<CredentialPath<'a>> {
    let inventory = installation.inventory;
    let mut paths = Vec::new();
    for spec in &installation.controller.credentials().pods {
        let usable = of_used_kind(installation, spec);
        for object in installation.objects(&spec.at.source) {
            for site in spec.at.test.select(&object.value) {
                let names = spec.uses.iter().flat_map(|uses| uses.name.select(site));
                let named = |name| usable.iter().copied().filter(move |used| is_meant(used, name, object));
                let used: Vec<_> = names.flat_map(named).collect();
                if spec.uses.is_none() || !used.is_empty() {
                    let own = service_account(spec, object, site).completed(inventory);
                    let path = CredentialPath::of_service_account(&own, inventory, stated);
                    paths.push(CredentialPath { users: [vec![object], used].concat(), ..path });
                }
            }
        }
    }
    paths
}

/// The objects that send requests only through a pod that names them.
pub fn usable<'a>(installation: &Installation<'a>) -> Vec<&'a Object> {
    installation.controller.credentials().pods.iter().flat_map(|spec| of_used_kind(installation, spec)).collect()
}

fn of_used_kind<'a>(installation: &Installation<'a>, spec: &PodSpec) -> Vec<&'a Object> {
    let is_of_kind = |object: &&Object| spec.uses.as_ref().is_some_and(|uses| uses.kind == object.kind());
    installation.inventory.objects.iter().filter(is_of_kind).collect()
}

fn is_meant(used: &Object, name: &Value, user: &Object) -> bool {
    used.name().is_some_and(|own| own == name.str())
        && used.namespace().zip(user.namespace()).is_none_or(|(one, other)| equals(one, other) != Truth::False)
}

fn service_account(spec: &PodSpec, object: &Object, site: &Value) -> ServiceAccount {
    let namespace = object.namespace_value();
    if let Some(name) = given(dotted(site, &spec.service_account)) {
        return ServiceAccount::new(namespace, name);
    }
    let own = object.value.at(&["metadata", "name"]).unwrap_or(&object.value);
    let name = spec.default_name.as_deref().unwrap_or("default").replace("{name}", own.str());
    let origin = Some(format!("the {} names no service account", object.kind()));
    let service_account = ServiceAccount { origin, ..ServiceAccount::new(namespace, implied(&name, own.span)) };
    let paths = spec.annotations.iter().flat_map(|paths| paths.split('|'));
    let annotated =
        paths.map(|path| service_account.clone().annotated(&object.value, &path.split('.').collect::<Vec<_>>()));
    annotated.min_by_key(|service_account| service_account.role.is_none()).unwrap_or(service_account)
}
