//! How ACK gets a role for each object: from its pod or an EKS capability, and then perhaps by the object's namespace.

use rolefit_model::catalog::glob;
use rolefit_model::{Inventory, Object, kinds};
use rolefit_syntax::Value;

use super::hop::Hop;
use super::path::CredentialPath;
use super::service_account::{given, unknown};
use crate::resolve::Installation;

const CAPABILITIES: &str = "capabilities.eks.amazonaws.com";
const OWNER: &str = "services.k8s.aws/owner-account-id";
const ROLE_MAP: &str = "ack-role-account-map";

/// One for each role that objects are mapped to, and one for those that are mapped to none.
pub fn paths<'a>(installation: &Installation<'a>, pod: CredentialPath<'a>) -> Vec<CredentialPath<'a>> {
    let inventory = installation.inventory;
    let own = capability(inventory).filter(|_| !installation.has_pod()).unwrap_or(pod);
    let groups = &installation.controller.facts().manages;
    let mut mapped = Vec::<(Option<Value>, Vec<&Object>)>::new();
    for object in inventory.objects.iter().filter(|object| groups.iter().any(|group| glob(group, object.group()))) {
        let role = selected_role(object, inventory).or_else(|| owners_role(object, inventory));
        match mapped.iter_mut().find(|(known, _)| known.as_ref().map(Value::str) == role.as_ref().map(Value::str)) {
            Some((_, users)) => users.push(object),
            None => mapped.push((role, vec![object])),
        }
    }
    if mapped.is_empty() {
        return vec![own];
    }
    let route = |(role, users): (Option<Value>, _)| {
        let mut route = own.clone();
        role.iter().for_each(|role| route.then(role, |hop| hop));
        // Objects beside no service account and no role would be taken for a client with access keys.
        if route.service_account.is_none() && route.hops.is_empty() { route } else { CredentialPath { users, ..route } }
    };
    mapped.into_iter().map(route).collect()
}

fn capability<'a>(inventory: &Inventory) -> Option<CredentialPath<'a>> {
    let capability = inventory.resources_of(kinds::CAPABILITY).find(|it| it.properties.str_at(&["Type"]) == "ACK")?;
    let hop =
        Hop::by_service(CAPABILITIES, "role of the ACK capability", &given(capability.properties.get("RoleArn"))?);
    let hop = Hop { tagged_because: Some("EKS tags a capability's sessions"), ..hop };
    Some(CredentialPath { binding: Some("the ACK capability"), hops: vec![hop], ..CredentialPath::default() })
}

fn namespace_of<'a>(object: &Object, inventory: &'a Inventory) -> Option<&'a Object> {
    inventory
        .objects
        .iter()
        .find(|it| it.kind() == "Namespace" && it.name().is_some() && it.name() == object.namespace())
}

fn selected_role(object: &Object, inventory: &Inventory) -> Option<Value> {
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
    let selectors = inventory.objects.iter().filter(|it| it.kind() == "IAMRoleSelector");
    given(selectors.filter_map(|it| it.value.get("spec")).find(selects)?.get("arn"))
}

fn owners_role(object: &Object, inventory: &Inventory) -> Option<Value> {
    let account = namespace_of(object, inventory)?.value.at(&["metadata", "annotations", OWNER])?;
    let map =
        inventory.objects.iter().find(|it| it.kind() == "ConfigMap" && it.name().is_some_and(|name| name == ROLE_MAP));
    let role = given(map.and_then(|map| map.value.at(&["data", account.str()])));
    Some(role.unwrap_or_else(|| unknown("<role of the owner's account>", account.span)))
}
