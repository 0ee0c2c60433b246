//! How ACK gets a role for each object: from its pod or an EKS capability, and then perhaps by the object's namespace.

use rolefit_model::catalog::glob;
use rolefit_model::{Inventory, Object, kinds};
use rolefit_syntax::Value;

use super::hop::Hop;
use super::path::CredentialPath;
use crate::resolve::Installation;
use crate::resolve::tree::{given, unknown};

const CAPABILITIES: &str = "capabilities.eks.amazonaws.com";
const OWNER: &str = "services.k8s.aws/owner-account-id";
const ROLE_MAP: &str = "ack-role-account-map";

/// One path for each role that objects are mapped to, and one for those that are mapped to none.
pub fn paths<'a>(installation: &Installation<'a>, pod: CredentialPath<'a>) -> Vec<CredentialPath<'a>> {
    let inventory = installation.inventory;
    let own = capability(inventory).filter(|_| !installation.has_pod()).unwrap_or(pod);
    let groups = &installation.controller.facts().manages;
    let selectors = inventory.objects.iter().filter(|object| object.kind() == "IAMRoleSelector");
    let selectors: Vec<_> = selectors.filter_map(|selector| selector.value.get("spec")).collect();
    let mut mapped = Vec::<(Option<Value>, Vec<&Object>)>::new();
    for object in inventory.objects.iter().filter(|object| groups.iter().any(|group| glob(group, object.group()))) {
        let role = selected_role(object, &selectors, inventory).or_else(|| owners_role(object, inventory));
        match mapped.iter_mut().find(|(known, _)| known.as_ref().map(Value::str) == role.as_ref().map(Value::str)) {
            Some((_, users)) => users.push(object),
            None => mapped.push((role, vec![object])),
        }
    }
    if mapped.is_empty() {
        return vec![own];
    }
    let path_to = |(role, users): (Option<Value>, _)| {
        let mut path = own.clone();
        if let Some(role) = role {
            path.hops.push(path.next_hop(&role));
        }
        // Objects beside no service account and no role would be taken for a client with access keys.
        if path.service_account.is_none() && path.hops.is_empty() { path } else { CredentialPath { users, ..path } }
    };
    mapped.into_iter().map(path_to).collect()
}

fn capability<'a>(inventory: &Inventory) -> Option<CredentialPath<'a>> {
    let capability = inventory.resources_of(kinds::CAPABILITY).find(|it| it.properties.str_at(&["Type"]) == "ACK")?;
    let hop =
        Hop::by_service(CAPABILITIES, "role of the ACK capability", &given(capability.properties.get("RoleArn"))?);
    let hop = Hop { tagged_because: Some("EKS tags a capability's sessions"), ..hop };
    Some(CredentialPath { binding: Some("the ACK capability"), hops: vec![hop], ..CredentialPath::default() })
}

fn namespace_of<'a>(object: &Object, inventory: &'a Inventory) -> Option<&'a Object> {
    let name = object.namespace()?;
    inventory.objects.candidates(name, None).into_iter().find(|it| it.kind() == "Namespace" && it.name() == Some(name))
}

/// The role of the first IAMRoleSelector that selects the object.
fn selected_role(object: &Object, selectors: &[&Value], inventory: &Inventory) -> Option<Value> {
    let has_labels = |object: Option<&Object>, selector: Option<&Value>| {
        let mut wanted = selector.and_then(|it| it.get("matchLabels")).into_iter().flat_map(Value::entries);
        wanted.all(|label| {
            object.is_some_and(|it| it.value.str_at(&["metadata", "labels", &label.key]) == label.value.str())
        })
    };
    let selects = |spec: &&Value| {
        let (names, types) = (spec.items_at(&["namespaceSelector", "names"]), spec.items_at(&["resourceTypeSelector"]));
        let is_of_type = |it: &Value| {
            ["", object.group()].contains(&it.str_at(&["group"])) && ["", object.kind()].contains(&it.str_at(&["kind"]))
        };
        (names.is_empty() || names.iter().any(|name| object.namespace().is_some_and(|own| own == name.str())))
            && (types.is_empty() || types.iter().any(is_of_type))
            && has_labels(Some(object), spec.get("resourceLabelSelector"))
            && has_labels(namespace_of(object, inventory), spec.at(&["namespaceSelector", "labelSelector"]))
    };

    given(selectors.iter().copied().find(selects)?.get("arn"))
}

/// The role that the ConfigMap gives for the account that owns the object's namespace.
fn owners_role(object: &Object, inventory: &Inventory) -> Option<Value> {
    let account = namespace_of(object, inventory)?.value.at(&["metadata", "annotations", OWNER])?;
    let map = inventory
        .objects
        .candidates(ROLE_MAP, None)
        .into_iter()
        .find(|it| it.kind() == "ConfigMap" && it.name().is_some_and(|name| name == ROLE_MAP));
    let role = given(map.and_then(|map| map.value.at(&["data", account.str()])));
    Some(role.unwrap_or_else(|| unknown("<role of the owner's account>", account.span)))
}
