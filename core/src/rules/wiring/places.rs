//! Finds what the set-up holds in each place of `data/wiring/places.yaml`, and in a controller's `references`.

use std::rc::Rc;

use rolefit_iam::Statement;
use rolefit_model::catalog::ReferenceSite;
use rolefit_model::{Document, Inventory, Object, Policy, PolicyKind, Role, role_name};
use rolefit_syntax::{Value, parse_nested};

use super::{Wiring, misplaced_annotation};
use crate::resolve::Target;
use crate::resolve::credentials::hop::Caller;
use crate::resolve::credentials::service_account::{POD_ANNOTATION, ROLE_ANNOTATION};
use crate::resolve::credentials::{data, trust_policies};
use crate::resolve::tree::search;

/// A value that should mean a role, an instance profile or a queue.
pub struct Reference {
    pub value: Value,
    /// Its row of the table.
    pub place: Rc<ReferenceSite>,
}

impl Reference {
    pub fn title(&self) -> &str {
        &self.place.title
    }

    pub fn takes(&self) -> &str {
        self.place.takes.as_str()
    }

    /// `role`, `instance profile` or `queue`.
    pub fn thing(&self) -> &str {
        self.place.of.as_str()
    }

    pub fn breaks(&self) -> &str {
        &self.place.breaks
    }

    /// Whether it stands in a policy, where other rules look at its partition and its shape.
    pub fn is_in_policy(&self) -> bool {
        matches!(self.takes(), "trusted" | "pattern")
    }
}

fn references(place: &Rc<ReferenceSite>, values: Vec<Value>) -> impl Iterator<Item = Reference> {
    // A template that was not rendered says nothing of the text that it will give.
    let is_given = |value: &Value| value.text().is_some_and(|text| !text.is_empty() && !text.contains(['{', '$']));
    values.into_iter().filter(is_given).map(|value| Reference { value, place: place.clone() })
}

pub fn general(wiring: &Wiring<'_>) -> Vec<Reference> {
    let mut found = Vec::new();
    for place in &data::places() {
        let mut values = part(&place.part, wiring);
        for query in &place.at {
            let objects = wiring.inventory.objects.iter().filter(|object| query.source.matches(object));
            values.extend(objects.flat_map(|object| query.test.select(&object.value)).cloned());
        }
        found.extend(references(place, values));
    }
    found
}

pub fn of_target(target: &Target<'_>) -> Vec<Reference> {
    let mut found = Vec::new();
    for place in &target.installation.controller.facts().references {
        let values = data::found(&place.at, target.installation);
        if !values.is_empty() && target.is_in(&place.releases) {
            found.extend(references(place, values));
        }
    }
    found
}

/// The parsed `mapRoles` of each `aws-auth` ConfigMap.
pub fn aws_auth(inventory: &Inventory) -> impl Iterator<Item = Value> {
    let is_aws_auth =
        |object: &&Object| object.kind() == "ConfigMap" && object.name().is_some_and(|name| name == "aws-auth");
    let mappings = |object: &Object| parse_nested(object.value.at(&["data", "mapRoles"])?).documents.pop();
    inventory.objects.iter().filter(is_aws_auth).filter_map(mappings)
}

/// The role of an entry of `mapRoles`. The authenticator takes the key in any case.
pub fn mapped_role(mapping: &Value) -> Option<&Value> {
    let entry = mapping.entries().iter().rfind(|entry| entry.key.eq_ignore_ascii_case("rolearn"))?;
    Some(&entry.value).filter(|role| !role.is_null())
}

/// The values in the part of the set-up that a row of the table names.
fn part(name: &str, wiring: &Wiring<'_>) -> Vec<Value> {
    let inventory = wiring.inventory;
    let values: Vec<&Value> = match name {
        "awsAuth" => return aws_auth(inventory).flat_map(|mappings| mapped_roles(&mappings)).collect(),
        // EKS makes a node group's entry itself, and `aws-auth` wants that role without its path.
        "accessEntry" => {
            inventory.access_entries.iter().filter(|it| !it.is_of_node_group).map(|it| &it.principal_arn).collect()
        }
        "roleAnnotation" => annotations(ROLE_ANNOTATION, inventory),
        "podAnnotation" => annotations(POD_ANNOTATION, inventory),
        "addon" => inventory.addons.iter().flat_map(|addon| &addon.role_arn).collect(),
        "association" => inventory.associations.iter().map(|association| &association.role_arn).collect(),
        "clusterRole" => inventory.clusters.iter().flat_map(|cluster| &cluster.role_arn).collect(),
        "nodeRole" => inventory.clusters.iter().flat_map(|cluster| &cluster.node_role_arn).collect(),
        "instanceProfile" => inventory.instance_profiles.iter().flat_map(|profile| &profile.role).collect(),
        // `name-limit` checks a role's bare name.
        "policyOwner" => {
            inventory.policy_role_names.iter().filter(|it| it.is_unknown() || it.str().starts_with("arn:")).collect()
        }
        "assumedRole" => {
            let later = wiring.hops.iter().filter(|hop| matches!(hop.caller, Caller::Role(_) | Caller::Unknown));
            later.map(|hop| &hop.role).collect()
        }
        "trustPrincipal" => trusted_arns(wiring),
        "roleResource" => role_resources(wiring),
        _ => Vec::new(),
    };
    values.into_iter().flat_map(Value::items).cloned().collect()
}

/// Leaves out a role that is also mapped without its path, which is a common way to be sure.
fn mapped_roles(mappings: &Value) -> Vec<Value> {
    let roles = || mappings.items().iter().filter_map(mapped_role);
    let has_pathless_twin = |role: &str| {
        let pathless = role.split_once(":role/").map(|(start, _)| format!("{start}:role/{}", role_name(role)));
        pathless.is_some_and(|pathless| pathless != role && roles().any(|other| other.str() == pathless))
    };
    roles().filter(|role| !has_pathless_twin(role.str())).flat_map(Value::items).cloned().collect()
}

fn annotations<'i>(key: &str, inventory: &'i Inventory) -> Vec<&'i Value> {
    let objects = inventory.objects.iter().filter(|object| misplaced_annotation::right_path(key, object).is_some());
    let trees = objects.map(|object| &object.value).chain(inventory.helm_releases.iter().map(|it| &it.values));
    trees.flat_map(|tree| search(tree, &|theirs| theirs == key)).map(|found| &found.entry.value).collect()
}

/// `Principal.AWS` in the trust policies, apart from those of roles that have nothing to do with the cluster.
fn trusted_arns<'w>(wiring: &Wiring<'w>) -> Vec<&'w Value> {
    let is_unrelated = |role: &Role| {
        !wiring.cluster.is_wanted(role.declaration.span)
            && !wiring.hops.iter().any(|hop| role.is_named_by(hop.role.str()))
    };
    let has_unrelated_owner = |trust: &Rc<Document>| {
        let mut roles = wiring.inventory.roles.iter();
        roles.any(|role| role.trust.as_ref().is_some_and(|own| Rc::ptr_eq(own, trust)) && is_unrelated(role))
    };
    trust_policies(wiring.inventory)
        .filter(|trust| !has_unrelated_owner(trust))
        .flat_map(|trust| &trust.compiled.statements)
        .filter_map(|statement| statement.value.at(&["Principal", "AWS"]))
        .collect()
}

/// The roles that policies let a caller pass or assume. A controller's own policies are left out, because its denied
/// requests show the same fault.
fn role_resources<'w>(wiring: &Wiring<'w>) -> Vec<&'w Value> {
    let is_unlinked =
        |policy: &&Policy| policy.kind != PolicyKind::Scp && !wiring.cluster.linked_policies.contains(&policy.span);
    let is_about_roles = |statement: &&Statement| {
        statement.allows && statement.actions.iter().any(|it| it == "iam:PassRole" || it == "sts:AssumeRole")
    };
    let statements =
        wiring.inventory.policies.iter().filter(is_unlinked).flat_map(|it| &it.document.compiled.statements);
    statements.filter(is_about_roles).filter_map(|statement| statement.value.get("Resource")).collect()
}
