//! Kubernetes objects: what they are, and what each adds to the set-up.

use rolefit_model::{Inventory, NodeKind, Object};
use rolefit_syntax::{Value, parse_nested};

use super::peers::Peers;
use super::{aws_resources, eksctl, embedded};
use crate::resources::add_node_role;
use crate::tree::{value_at, with};
use crate::with_symbols;

const CLUSTER_SCOPED: &str = "Namespace NodePool NodeClass EC2NodeClass Provisioner AWSNodeTemplate StorageClass \
    IngressClass IngressClassParams VolumeSnapshotClass PersistentVolume Provider ControllerConfig DeploymentRuntimeConfig";

pub fn kind(manifest: &Value) -> &str {
    manifest.str_at(&["kind"])
}

pub fn group(manifest: &Value) -> &str {
    manifest.str_at(&["apiVersion"]).split_once('/').map_or("", |(group, _)| group)
}

pub fn name(manifest: &Value) -> &str {
    manifest.str_at(&["metadata", "name"])
}

pub fn namespace(manifest: &Value) -> &str {
    manifest.str_at(&["metadata", "namespace"])
}

/// The object in a namespace, unless its kind has none.
pub fn in_namespace(object: &Value, namespace: &Value) -> Value {
    let is_global = kind(object).starts_with("Cluster")
        || CLUSTER_SCOPED.split(' ').any(|global| global == kind(object))
        || ["aws.upbound.io", "aws.crossplane.io"].iter().any(|family| group(object).ends_with(family));
    if is_global { object.clone() } else { with(object, &["metadata", "namespace"], namespace) }
}

/// A paste often starts below `apiVersion`.
fn is_manifest(document: &Value) -> bool {
    kind(document).starts_with(char::is_uppercase)
        && ["apiVersion", "metadata", "spec"].iter().any(|key| document.get(key).is_some())
}

/// The objects of a document: itself, or the items of a `List`, a `NodePoolList` or a plain array.
pub fn objects_in(document: &Value) -> Vec<Value> {
    let Some(item_kind) = kind(document).strip_suffix("List").filter(|_| document.entry("items").is_some()) else {
        return document.items().iter().filter(|item| is_manifest(item)).cloned().collect();
    };
    // The API server leaves the kind out of the items of a typed list.
    let typed = |item: &Value| match item.get("kind") {
        None if item.is_map() && !item_kind.is_empty() => {
            let item = with(item, &["apiVersion"], &value_at(document, &["apiVersion"]));
            with(&item, &["kind"], &Value::from_text(item_kind))
        }
        _ => item.clone(),
    };
    document.items_at(&["items"]).iter().flat_map(|item| objects_in(&typed(item))).collect()
}

/// Adds an object that is deployed as it stands.
pub fn read_object(value: Value, peers: &Peers<'_>, inventory: &mut Inventory) {
    if eksctl::is_cluster_config(&value) {
        return eksctl::read(&value, inventory);
    }
    if aws_resources::service(&value).is_some() {
        aws_resources::read(&value, peers, inventory);
    } else {
        embedded::read(&value, inventory);
    }
    add_node_roles(&value, inventory);
    inventory.objects.push(Object { value });
}

/// The roles that a node class gives its nodes, or that `aws-auth` admits as nodes.
fn add_node_roles(object: &Value, inventory: &mut Inventory) {
    let role = || value_at(object, &["spec", "role"]);
    match (kind(object), name(object)) {
        ("EC2NodeClass", _) => add_node_role(role(), None, NodeKind::Karpenter, inventory),
        ("NodeClass", _) => add_node_role(role(), None, NodeKind::AutoMode, inventory),
        ("ConfigMap", "aws-auth") => {
            let mappings = parse_nested(&value_at(object, &["data", "mapRoles"])).documents.pop().unwrap_or_default();
            for mapping in mappings.items() {
                let is_in = |wanted| mapping.items_at(&["groups"]).iter().any(|group| group.str() == wanted);
                // Fargate's pod execution roles are mapped as nodes too, and no pod can use one.
                if is_in("system:nodes") && !is_in("system:node-proxier") {
                    add_node_role(
                        with_symbols(&value_at(mapping, &["rolearn"])),
                        None,
                        NodeKind::SelfManaged,
                        inventory,
                    );
                }
            }
        }
        _ => {}
    }
}
