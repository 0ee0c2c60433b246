//! The names that a scope declares and those that it uses. Scopes are linked by nothing else.

use std::collections::BTreeSet;
use std::rc::Rc;

use rolefit_model::catalog::Controller;
use rolefit_model::{Inventory, Object, Scope, kinds};
use rolefit_read::tree::walk;
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, symbol};

use super::iam::IamIndex;
use crate::resolve::credentials::service_account::{POD_ANNOTATION, ServiceAccount};
use crate::resolve::credentials::{declared_service_accounts, token, trust_policies};
use crate::resolve::objects::{kind_suffix, references};
use crate::resolve::pods::is_release_of;
use crate::resolve::policies::{role_key, roles_granted_to};

/// What a name is the name of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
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
    ControllerInFolder,
    /// A controller that is installed anywhere, for files that the caller gave by name.
    ChosenController,
    /// A service account that a role trusts, for one that is annotated with a role that no input declares.
    TrustedSubject,
    /// The folder that a scope is in.
    Folder,
    /// A service account's name, whatever its namespace.
    ServiceAccountName,
    /// A role that no input declares.
    UndeclaredRole,
    /// A controller's chart, for a values file that names none.
    Chart,
    /// A controller that is installed anywhere.
    Controller,
    /// A controller that only its objects show.
    ControllerObjects,
    /// A role or a policy that looks like a controller's.
    ControllerRole,
    /// Any cluster's nodes, for a controller that has no role.
    Nodes,
}

/// The one name of [`NameKind::Nodes`].
pub const NODES: &str = "nodes";

#[derive(Debug, Default)]
pub struct Names {
    declared: BTreeSet<(NameKind, String)>,
    used: BTreeSet<(NameKind, String)>,
}

impl Names {
    pub fn of(scope: &Scope, folder: &str, controllers: &[Rc<Controller>], iam: &IamIndex<'_>) -> Self {
        let inventory = &scope.inventory;
        let mut names = Self::default();
        if has_cluster_resources(inventory) {
            names.declare(NameKind::Outputs, &scope.name);
        }
        names.used.extend(scope.uses.iter().map(|root| (NameKind::Outputs, root.clone())));
        names.used.insert((NameKind::Folder, folder.to_owned()));
        for cluster in &inventory.clusters {
            names.declare(NameKind::Cluster, cluster.name.str());
        }
        if !inventory.clusters.is_empty() && !inventory.node_roles.is_empty() {
            names.declare(NameKind::Nodes, NODES);
        }
        for name in cluster_names_used(inventory, controllers) {
            names.refer_to(NameKind::Cluster, &name);
        }
        names.add_roles(inventory, iam);
        names.add_service_accounts(inventory, iam);
        for object in &inventory.objects {
            names.add_references(object);
        }
        names
    }

    pub fn declared(&self, kind: NameKind) -> impl Iterator<Item = &str> {
        of_kind(&self.declared, kind)
    }

    pub fn used(&self, kind: NameKind) -> impl Iterator<Item = &str> {
        of_kind(&self.used, kind)
    }

    /// A name with an unknown part links nothing.
    pub fn declare(&mut self, kind: NameKind, name: &str) {
        if !name.is_empty() && !symbol::occurs_in(name) {
            self.declared.insert((kind, name.to_owned()));
        }
    }

    pub fn refer_to(&mut self, kind: NameKind, name: &str) {
        if !name.is_empty() && !symbol::occurs_in(name) {
            self.used.insert((kind, name.to_owned()));
        }
    }

    pub fn declare_object(&mut self, object: &Object) {
        let [namespace, name] = ["namespace", "name"].map(|key| object.value.str_at(&["metadata", key]));
        self.declare(NameKind::Object, &object_name(object.kind(), namespace, name));
    }

    /// Links a service account that has no role, or none that the inputs declare, to what may give it one.
    pub fn refer_to_service_account(&mut self, service_account: &ServiceAccount, iam: &IamIndex<'_>) {
        let name = service_account.name.str();
        if name == "default" || service_account.role.as_ref().is_some_and(|role| iam.declares(role.str())) {
            return;
        }
        self.refer_to(NameKind::ServiceAccountName, name);
        let full_name = format!("{}/{name}", service_account.namespace.str());
        if service_account.role.is_some() {
            self.refer_to(NameKind::TrustedSubject, &full_name);
        } else {
            self.refer_to(NameKind::Binding, &full_name);
            self.refer_to(NameKind::ServiceAccount, &full_name);
        }
    }

    /// The object that is referred to may be cluster-wide, or in the referrer's namespace.
    fn add_references(&mut self, object: &Object) {
        for reference in references(object) {
            for namespace in ["", object.value.str_at(&["metadata", "namespace"])] {
                self.refer_to(NameKind::Object, &object_name(reference.suffix, namespace, reference.name));
            }
        }
    }

    fn add_roles(&mut self, inventory: &Inventory, iam: &IamIndex<'_>) {
        for role in &inventory.roles {
            for kind in [NameKind::Role, NameKind::Caller] {
                self.declare(kind, &role.name().to_ascii_lowercase());
            }
        }
        let mut refer = |kind, reference: &str| {
            let kind = if iam.declares(reference) { kind } else { NameKind::UndeclaredRole };
            self.refer_to(kind, &role_key(reference));
        };
        for reference in roles_used(inventory) {
            refer(NameKind::Role, &reference);
        }
        for caller in inventory.denials.iter().filter_map(|denial| denial.principal.as_ref()) {
            refer(NameKind::Caller, caller);
        }
        for entry in inventory.access_entries.iter().filter(|entry| !iam.declares(entry.principal_arn.str())) {
            refer(NameKind::UndeclaredRole, entry.principal_arn.str());
        }
        for role in roles_granted_to(inventory) {
            refer(NameKind::Role, role);
        }
    }

    fn add_service_accounts(&mut self, inventory: &Inventory, iam: &IamIndex<'_>) {
        for association in &inventory.associations {
            let name = association.service_account.str();
            self.declare(NameKind::Binding, &format!("{}/{name}", association.namespace.str()));
            self.declare(NameKind::ServiceAccountName, name);
        }
        let subjects = trust_policies(inventory).flat_map(|trust| &trust.compiled.statements).flat_map(token::subjects);
        for (namespace, name) in subjects.filter_map(|subject| token::split_subject(subject)) {
            for kind in [NameKind::Binding, NameKind::TrustedSubject] {
                self.declare(kind, &format!("{namespace}/{name}"));
            }
            self.declare(NameKind::ServiceAccountName, name);
        }
        for name in &inventory.annotated_by_scripts {
            self.refer_to(NameKind::ServiceAccountName, name);
        }
        for service_account in declared_service_accounts(inventory) {
            self.declare(
                NameKind::ServiceAccount,
                &format!("{}/{}", service_account.namespace.str(), service_account.name.str()),
            );
            self.refer_to_service_account(&service_account, iam);
        }
        for service_account in inventory.objects.iter().filter_map(ServiceAccount::of_workload) {
            self.refer_to_service_account(&service_account.completed(inventory), iam);
        }
    }
}

fn of_kind(names: &BTreeSet<(NameKind, String)>, kind: NameKind) -> impl Iterator<Item = &str> {
    names.range((kind, String::new())..).take_while(move |(own, _)| *own == kind).map(|(_, name)| name.as_str())
}

fn object_name(kind: &str, namespace: &str, name: &str) -> String {
    format!("{} {namespace}/{name}", kind_suffix(kind))
}

/// Whether the inventory holds a cluster or something that runs in one, and not IAM alone.
pub fn has_cluster_resources(inventory: &Inventory) -> bool {
    !(inventory.clusters.is_empty()
        && inventory.access_entries.is_empty()
        && inventory.associations.is_empty()
        && inventory.addons.is_empty()
        && inventory.helm_releases.is_empty()
        && inventory.objects.is_empty()
        && inventory.remote_manifests.is_empty())
}

/// Visits every entry of the Helm values, the add-ons' values and the objects.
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

/// The clusters that the inventory's resources say they are for.
pub fn cluster_names_used(inventory: &Inventory, controllers: &[Rc<Controller>]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut add = |name: &Value| names.extend(name.text().and_then(Text::literal).map(str::to_owned));
    let of_capabilities = inventory.resources_of(kinds::CAPABILITY).filter_map(|it| it.properties.get("ClusterName"));
    for name in cluster_arguments(inventory).chain(of_capabilities) {
        add(name);
    }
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

/// Whether an add-on, an association or an access entry is for a cluster that an unread module of the scope makes.
pub fn has_unread_cluster(inventory: &Inventory) -> bool {
    cluster_arguments(inventory).any(|name| inventory.gaps.iter().any(|gap| gap.is_source_of(name.str())))
}

/// The cluster that each association, access entry and add-on is for.
fn cluster_arguments(inventory: &Inventory) -> impl Iterator<Item = &Value> {
    let of_associations = inventory.associations.iter().map(|association| &association.cluster);
    let of_entries = inventory.access_entries.iter().map(|entry| &entry.cluster);
    of_associations.chain(of_entries).chain(inventory.addons.iter().map(|addon| &addon.cluster)).flatten()
}

/// The roles that the inventory's pods, nodes and clusters are given, in any spelling.
pub fn roles_used(inventory: &Inventory) -> Vec<Text> {
    let mut roles: Vec<Text> = Vec::new();
    walk_settings(inventory, &mut |key, value| {
        let is_role = |text: &&Text| key == POD_ANNOTATION || (text.starts_with("arn:") && text.contains(":role/"));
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
