//! AWS resources, brought from each format to CloudFormation's names and from there into the inventory's lists.

mod eks;
mod nodes;
mod organizations;
mod parts;
mod stores;
pub mod types;

pub use eks::{access_policy, add_node_role, addon_namespace};
pub use nodes::node_group;
use rolefit_iam::Arn;
use rolefit_model::{Document, InstanceProfile, Inventory, OidcProvider, Queue, Resource, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::text::{snake_case, symbol};

use self::types::{Form, Property, Type};
use crate::tree::{walk, with};
use crate::{policy_document, with_symbols};

/// A resource whose properties `find` looks up in their own format.
pub fn resource(kind: &Type, declaration: &Value, find: &mut dyn FnMut(&Property) -> Option<Value>) -> Resource {
    let mut properties = Value::from_entries(Vec::new(), declaration.span);
    for property in kind.properties {
        let mut inside = |outer: &&'static str| all_within(&find(&types::plain(outer))?, property.path).pop();
        let found = property.within.iter().find_map(&mut inside).or_else(|| find(property));
        let unseen = || unseen(&snake_case(property.path), declaration);
        let Some(value) = found.filter(|value| !value.is_null()).or_else(|| property.is_required.then(unseen)) else {
            continue;
        };
        let value = if matches!(property.form, Form::Document | Form::Policy) { value } else { with_symbols(&value) };
        properties = with(&properties, &property.path.split('.').collect::<Vec<_>>(), &value);
    }
    // Problems in the policy's text are dropped, because it matters only once a request is made on the resource.
    let policy = kind.path_of(&[Form::Policy]).and_then(|path| properties.get(path));
    let policy = policy.map(|policy| policy_document(policy, &mut Inventory::default()));
    let (name_property, key_property) = (kind.path_of(&[Form::Name, Form::Id]), kind.path_of(&[Form::Key]));
    let mut resource = Resource {
        kind: kind.name,
        properties,
        declaration: declaration.clone(),
        policy,
        is_loose: false,
        is_partial: false,
        name_property,
        key_property,
    };
    complete_names(kind, &mut resource);
    resource
}

/// Gives a resource the ARN that follows from its name, or the name that is in its ARN.
fn complete_names(kind: &Type, resource: &mut Resource) {
    let (path, text) = match (resource.name_property, name_in(kind, resource.arn())) {
        _ if kind.arn.is_empty() => return,
        (Some(path), Some(name)) if resource.name().is_empty() || symbol::name_of(resource.name()).is_some() => {
            (path, name.to_owned())
        }
        _ if resource.arn().is_empty() => ("Arn", arn_of(kind.arn, "", resource.name(), &symbol::account())),
        _ => return,
    };
    resource.properties =
        with(&resource.properties, &[path], &Value::from_text(text).used_at(resource.declaration.span));
}

fn name_in<'a>(kind: &Type, arn: &'a str) -> Option<&'a str> {
    let (before, after) = kind.arn.splitn(4, ':').last()?.split_once('N')?;
    let name = Arn::parse(arn)?.resource.strip_prefix(before)?;
    after.chars().next().map_or(Some(name), |mark| Some(name.rsplit_once(mark)?.0))
}

/// Fills in an ARN after the partition, where `R` is the region, `A` the account, `P` the path and `N` the name.
pub fn arn_of(pattern: &str, path: &str, name: &str, account: &str) -> String {
    let mut arn = format!("arn:{}:", symbol::partition());
    for character in pattern.chars() {
        match character {
            'R' => arn += &symbol::region(),
            'A' => arn += account,
            'P' => arn += path,
            'N' => arn += name.trim_start_matches("https://").trim_start_matches('/'),
            _ => arn.push(character),
        }
    }
    arn
}

/// A resource of which only a name, an ARN or a URL is known.
pub fn named(kind: &Type, reference: &Value, declaration: &Value) -> Resource {
    let is_arn = reference.str().starts_with("arn:");
    let in_url = || Some(Value::from_text(reference.str().strip_prefix("https://")?.rsplit('/').next()?));
    let find = &mut |property: &Property| match property.form {
        Form::Name | Form::Id if !is_arn => in_url().or(Some(reference.clone())),
        _ => (is_arn && property.path == "Arn").then(|| reference.clone()),
    };
    Resource { is_partial: true, ..resource(kind, declaration, find) }
}

/// The resource that a pasted policy is for, going by the service of its actions.
pub fn loose(policy: &Value) -> Option<Resource> {
    let statements = policy.items_at(&["Statement"]);
    let all = |key: &'static str| statements.iter().flat_map(move |statement| statement.items_at(&[key]));
    let service = all("Action").find_map(|action| action.str().split_once(':'))?.0.to_ascii_lowercase();
    let has_policy = |kind: &&Type| kind.path_of(&[Form::Policy]).is_some();
    let kind = types::all().filter(has_policy).find(|kind| kind.arn.split(':').next() == Some(&service))?;
    // A bucket's policy may name only its objects.
    let own = |arn: &'_ str| arn.split('/').next().filter(|_| kind.name == kinds::BUCKET).unwrap_or(arn).to_owned();
    let arn = all("Resource").map(|arn| own(arn.str())).find(|arn| arn.starts_with("arn:") && !arn.contains('*'));
    let reference = arn.map_or_else(|| unseen("id", policy), |arn| Value::from_text(arn).used_at(policy.span));
    Some(Resource { policy: Some(Document::new(policy.clone())), is_loose: true, ..named(kind, &reference, policy) })
}

/// Adds what follows from all of a scope's resources together.
pub fn finish(inventory: &mut Inventory) {
    parts::join(inventory);
    nodes::add(inventory);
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
        kinds::QUEUE => inventory.queues.push(Queue { name: get("QueueName") }),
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
    let step = |value: &'v Value, key: &str| {
        let entry = value.items().first()?.entries().iter().rfind(|entry| letters(&entry.key).eq(letters(key)))?;
        Some(&entry.value)
    };
    path.split('.').try_fold(fields, step).filter(|value| !value.is_null() && value.as_str() != Some(""))
}

fn letters(key: &str) -> impl Iterator<Item = u8> {
    key.bytes().filter(|byte| *byte != b'_').map(|byte| byte.to_ascii_lowercase())
}

/// The settings under a key at any depth, whatever its case and underscores.
pub fn all_within(tree: &Value, wanted: &str) -> Vec<Value> {
    let mut found = Vec::new();
    walk("", tree, &mut |key, value| {
        let settled = crate::eval::terraform::unknown::settled(value);
        let is_given = !settled.str().is_empty() || settled.is_map();
        if is_given && letters(key).eq(letters(wanted)) {
            found.push(value.clone());
        }
        true
    });
    found
}

fn unseen(name: &str, declaration: &Value) -> Value {
    Value::from_text(symbol::fresh(&format!("<{name}>"), declaration.span)).used_at(declaration.span)
}
