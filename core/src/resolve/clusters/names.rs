//! The names that a scope declares and those that it uses. Scopes are linked by nothing else.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::resolve::detect::is_release_of;
use rolefit_model::catalog::Controller;

use rolefit_model::{Inventory, Object, Scope, kinds, role_name};
use rolefit_read::kubernetes::walk;
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, symbol};

use super::iam::IamIndex;
use crate::resolve::credentials::service_account::ServiceAccount;
use crate::resolve::credentials::{declared_service_accounts, token, trust_policies};
use crate::resolve::objects::{kind_suffix, references};

/// What a name is the name of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A Terraform root whose outputs another reads.
    Outputs,
    Cluster,
    /// A role that is declared beside a cluster or its workloads.
    Role,
    /// A role that a log names as the caller.
    Caller,
    /// A service account that has a Pod Identity association, or a role that trusts it.
    Binding,
    ServiceAccount,
    /// A store, a node class or the like, that other objects refer to.
    Object,
    /// A controller that is installed from this very folder.
    ControllerBeside,
    /// A controller that is installed anywhere, for files that the caller gave by name.
    ChosenController,
    Folder,
    /// A service account's name, whatever its namespace.
    Namesake,
    /// A role that no input declares.
    UndeclaredRole,
    /// A controller's chart, for a values file that names none.
    Chart,
    Controller,
    /// A controller that only its objects show.
    ControllersObjects,
    /// A role or a policy that looks like a controller's.
    ControllersRole,
    /// Any cluster's nodes, for a controller that has no role.
    Nodes,
}

/// The one name of [`Kind::Nodes`].
pub const NODES: &str = "nodes";

#[derive(Debug, Default)]
pub struct Names {
    pub declared: BTreeSet<(Kind, String)>,
    pub used: BTreeSet<(Kind, String)>,
}

impl Names {
    pub fn of(scope: &Scope, folder: &str, controllers: &[Rc<Controller>], iam: &IamIndex<'_>) -> Self {
        let (inventory, mut names) = (&scope.inventory, Self::default());
        if is_cluster_side(inventory) {
            names.declare(Kind::Outputs, &scope.name);
        }
        names.used.extend(scope.uses.iter().map(|root| (Kind::Outputs, root.clone())));
        names.used.insert((Kind::Folder, folder.to_owned()));
        for cluster in &inventory.clusters {
            names.declare(Kind::Cluster, cluster.name.str());
        }
        if !inventory.clusters.is_empty() && !inventory.node_roles.is_empty() {
            names.declare(Kind::Nodes, NODES);
        }
        for name in cluster_names_used(inventory, controllers) {
            names.refer(Kind::Cluster, &name);
        }
        names.add_roles(inventory, iam);
        names.add_service_accounts(inventory, iam);
        for object in &inventory.objects {
            for reference in references(object) {
                for namespace in ["", object.value.str_at(&["metadata", "namespace"])] {
                    names.refer(
                        Kind::Object,
                        &format!("{} {namespace}/{}", kind_suffix(reference.suffix), reference.name),
                    );
                }
            }
        }
        names
    }

    /// A name with an unknown part links nothing.
    pub fn declare(&mut self, kind: Kind, name: &str) {
        if !name.is_empty() && !symbol::occurs_in(name) {
            self.declared.insert((kind, name.to_owned()));
        }
    }

    pub fn refer(&mut self, kind: Kind, name: &str) {
        if !name.is_empty() && !symbol::occurs_in(name) {
            self.used.insert((kind, name.to_owned()));
        }
    }

    pub fn declare_object(&mut self, object: &Object) {
        let [namespace, name] = ["namespace", "name"].map(|key| object.value.str_at(&["metadata", key]));
        self.declare(Kind::Object, &format!("{} {namespace}/{name}", kind_suffix(object.kind())));
    }

    /// Links a service account that has no role, or none that the inputs declare, to what may give it one.
    pub fn refer_to_service_account(&mut self, account: &ServiceAccount, iam: &IamIndex<'_>) {
        let name = account.name.str();
        if name == "default" || account.role.as_ref().is_some_and(|role| iam.declares(role.str())) {
            return;
        }
        self.refer(Kind::Namesake, name);
        if account.role.is_none() {
            let full_name = format!("{}/{name}", account.namespace.str());
            for kind in [Kind::Binding, Kind::ServiceAccount] {
                self.refer(kind, &full_name);
            }
        }
    }

    fn add_roles(&mut self, inventory: &Inventory, iam: &IamIndex<'_>) {
        for role in &inventory.roles {
            for kind in [Kind::Role, Kind::Caller] {
                self.declare(kind, &role.name().to_ascii_lowercase());
            }
        }
        let mut refer = |kind, reference: &str| {
            let kind = if iam.declares(reference) { kind } else { Kind::UndeclaredRole };
            self.refer(kind, &role_name(reference).to_ascii_lowercase());
        };
        for reference in roles_used(inventory) {
            refer(Kind::Role, &reference);
        }
        for caller in inventory.denials.iter().filter_map(|denial| denial.principal.as_ref()) {
            refer(Kind::Caller, caller);
        }
        for entry in inventory.access_entries.iter().filter(|entry| !iam.declares(entry.principal_arn.str())) {
            refer(Kind::UndeclaredRole, entry.principal_arn.str());
        }
        for role in super::iam::roles_granted_to(inventory) {
            refer(Kind::Role, role);
        }
    }

    fn add_service_accounts(&mut self, inventory: &Inventory, iam: &IamIndex<'_>) {
        for association in &inventory.associations {
            let name = association.service_account.str();
            self.declare(Kind::Binding, &format!("{}/{name}", association.namespace.str()));
            self.declare(Kind::Namesake, name);
        }
        let subjects = trust_policies(inventory).flat_map(|trust| &trust.compiled.statements).flat_map(token::subjects);
        for (namespace, name) in subjects.filter_map(|subject| token::split_subject(subject)) {
            self.declare(Kind::Binding, &format!("{namespace}/{name}"));
            self.declare(Kind::Namesake, name);
        }
        for name in &inventory.annotated_by_scripts {
            self.refer(Kind::Namesake, name);
        }
        for account in declared_service_accounts(inventory) {
            self.declare(Kind::ServiceAccount, &format!("{}/{}", account.namespace.str(), account.name.str()));
            self.refer_to_service_account(&account, iam);
        }
        for account in inventory.objects.iter().filter_map(ServiceAccount::of_workload) {
            self.refer_to_service_account(&account.completed(inventory), iam);
        }
    }
}

/// Whether it holds a cluster or something that runs in one, and not IAM alone.
pub fn is_cluster_side(inventory: &Inventory) -> bool {
    let Inventory { clusters, access_entries, associations, addons, helm_releases, objects, remote_manifests, .. } =
        inventory;
    [
        clusters.len(),
        access_entries.len(),
        associations.len(),
        addons.len(),
        helm_releases.len(),
        objects.len(),
        remote_manifests.len(),
    ]
    .iter()
    .any(|count| *count > 0)
}

fn walk_settings(inventory: &Inventory, visit: &mut dyn FnMut(&str, &Value)) {
    let values = inventory.helm_releases.iter().map(|release| &release.values);
    let values = values.chain(inventory.addons.iter().map(|addon| &addon.values));
    for tree in values.chain(inventory.objects.iter().map(|object| &object.value)) {
        walk("", tree, &mut |key, value| {
            visit(key, value);
            true
        });
    }
}

/// The clusters that its resources say they are for.
pub fn cluster_names_used(inventory: &Inventory, controllers: &[Rc<Controller>]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut add = |name: &Value| names.extend(name.text().and_then(Text::literal).map(str::to_owned));
    let of_entries = inventory.access_entries.iter().filter_map(|entry| entry.cluster.as_ref());
    let of_addons = inventory.addons.iter().filter_map(|addon| addon.cluster.as_ref());
    inventory
        .associations
        .iter()
        .filter_map(|it| it.cluster.as_ref())
        .chain(of_entries)
        .chain(of_addons)
        .chain(inventory.resources_of(kinds::CAPABILITY).filter_map(|it| it.properties.get("ClusterName")))
        .for_each(&mut add);
    // Other charts use the same key for a database's cluster or a proxy's.
    for release in inventory.helm_releases.iter().filter(|it| controllers.iter().any(|own| is_release_of(own, it))) {
        walk("", &release.values, &mut |key, value| {
            if key == "clusterName" {
                add(value);
            }
            true
        });
    }
    names.remove("");
    names
}

/// The roles that its pods, nodes and clusters are given, in any spelling.
pub fn roles_used(inventory: &Inventory) -> Vec<Text> {
    let mut roles: Vec<Text> = Vec::new();
    walk_settings(inventory, &mut |key, value| {
        let is_role = |text: &&Text| {
            key == crate::resolve::credentials::service_account::POD_ANNOTATION
                || (text.starts_with("arn:") && text.contains(":role/"))
        };
        roles.extend(value.text().filter(is_role).cloned());
    });
    let of_associations = inventory.associations.iter().flat_map(|it| it.target_role_arn.iter().chain([&it.role_arn]));
    let of_clusters = inventory.clusters.iter().flat_map(|it| it.role_arn.iter().chain(&it.node_role_arn));

    let given = of_associations
        .chain(of_clusters)
        .chain(inventory.node_roles.iter().map(|it| &it.role))
        .chain(inventory.addons.iter().filter_map(|addon| addon.role_arn.as_ref()));
    roles.extend(given.filter_map(Value::text).cloned());
    roles
}
