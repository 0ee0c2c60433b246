//! AWS resources, brought from each format to CloudFormation's names and from there into the inventory's lists.

mod eks;
mod organizations;
pub mod types;

pub use eks::{add_node_role, addon_namespace};

use self::types::{Form, Property, Type};
use crate::kubernetes::with;
use crate::with_symbols;
use rolefit_model::{InstanceProfile, Inventory, OidcProvider, Queue, Resource};
use rolefit_syntax::Value;
use rolefit_syntax::text::{snake_case, symbol};

/// A resource whose properties `find` looks up in their own format.
pub fn resource(kind: &Type, declaration: &Value, find: &mut dyn FnMut(&Property) -> Option<Value>) -> Resource {
    let mut properties = Value::from_entries(Vec::new(), declaration.span);
    for property in kind.properties {
        let unseen = || unseen(&snake_case(property.path), declaration);
        let Some(value) = find(property).filter(|value| !value.is_null()).or_else(|| property.is_required.then(unseen))
        else {
            continue;
        };
        let value = if property.form == Form::Document { value } else { with_symbols(&value) };
        properties = with(&properties, &property.path.split('.').collect::<Vec<_>>(), &value);
    }
    Resource { kind: kind.name, properties, declaration: declaration.clone() }
}

/// Adds a resource that a tool makes: with `given` as its properties, and else those that `declaration` spells out.
pub fn add_made(kind: &Type, declaration: &Value, given: &[(&str, &Value)], inventory: &mut Inventory) {
    let find = &mut |property: &Property| match given.iter().find(|(path, _)| *path == property.path) {
        Some((_, value)) => Some((*value).clone()),
        None => spelled(declaration, property).cloned(),
    };
    add(resource(kind, declaration, find), inventory);
}

pub fn add(resource: Resource, inventory: &mut Inventory) {
    let get = |key| resource.properties.get(key).cloned().unwrap_or_default();
    match resource.kind {
        "AWS::EKS::Cluster" => eks::cluster(&resource, inventory),
        "AWS::EKS::AccessEntry" => eks::access_entry(&resource, inventory),
        "AWS::EKS::Nodegroup" => eks::node_group(&resource, inventory),
        "AWS::EKS::PodIdentityAssociation" => eks::association(&resource, inventory),
        "AWS::EKS::Addon" => eks::addon(&resource, inventory),
        "AWS::EKS::FargateProfile" => eks::fargate_profile(&resource, inventory),
        "AWS::Organizations::Policy" => organizations::policy(&resource, inventory),
        "AWS::SQS::Queue" => inventory.queues.push(Queue { name: get("QueueName") }),
        "AWS::IAM::InstanceProfile" => {
            let role = get("Roles").items().first().cloned();
            inventory.instance_profiles.push(InstanceProfile { name: get("InstanceProfileName"), role });
        }
        "AWS::IAM::OIDCProvider" => {
            let client_ids = Some(get("ClientIdList")).filter(Value::is_list).unwrap_or_default();
            inventory.oidc_providers.push(OidcProvider { url: get("Url"), client_ids });
        }
        _ => {}
    }
    inventory.resources.push(resource);
}

/// A property under any of its spellings, unless it is empty, as state keeps what is not set.
pub fn spelled<'v>(fields: &'v Value, property: &Property) -> Option<&'v Value> {
    property.spellings().find_map(|path| loosely(fields, path))
}

/// The value at a path with dots, whatever the keys' case and underscores. A nested block may be a list of one.
pub fn loosely<'v>(fields: &'v Value, path: &str) -> Option<&'v Value> {
    fn letters(key: &str) -> impl Iterator<Item = u8> {
        key.bytes().filter(|byte| *byte != b'_').map(|byte| byte.to_ascii_lowercase())
    }
    let step = |value: &'v Value, key: &str| {
        let entry = value.items().first()?.entries().iter().rfind(|entry| letters(&entry.key).eq(letters(key)))?;
        Some(&entry.value)
    };
    path.split('.').try_fold(fields, step).filter(|value| !value.is_null() && value.as_str() != Some(""))
}

fn unseen(name: &str, declaration: &Value) -> Value {
    Value::from_text(symbol::fresh(&format!("<{name}>"), declaration.span)).used_at(declaration.span)
}
