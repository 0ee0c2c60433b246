//! Finds what the set-up holds in each place of `data/wiring/places.yaml`, and in a controller's `references`.

use std::rc::Rc;

use super::Wiring;
use crate::resolve::Target;
use crate::resolve::credentials::data;
use crate::resolve::credentials::hop::Caller;
use crate::resolve::credentials::service_account::{POD_ANNOTATION, ROLE_ANNOTATION, search};
use rolefit_iam::Statement;
use rolefit_model::catalog::ReferenceSite;
use rolefit_model::{Inventory, Object, PolicyKind, role_name};
use rolefit_syntax::{Value, parse_nested};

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

/// The `aws-auth` ConfigMaps, each with its `mapRoles` parsed.
pub fn aws_auth(inventory: &Inventory) -> impl Iterator<Item = (&Object, Value)> {
    let is_it = |object: &&Object| object.kind() == "ConfigMap" && object.name().is_some_and(|name| name == "aws-auth");
    let roles = |object: &Object| parse_nested(object.value.at(&["data", "mapRoles"])?).documents.pop();
    inventory.objects.iter().filter(is_it).filter_map(move |object| Some((object, roles(object)?)))
}

/// The role of an entry of `mapRoles`. The authenticator takes the key in any case.
pub fn mapped_role(mapping: &Value) -> Option<&Value> {
    let entry = mapping.entries().iter().rfind(|entry| entry.key.eq_ignore_ascii_case("rolearn"))?;
    Some(&entry.value).filter(|role| !role.is_null())
}

fn part(name: &str, wiring: &Wiring<'_>) -> Vec<Value> {
    let inventory = wiring.inventory;
    let mut values = Vec::new();
    let mut add = |value: Option<&Value>| values.extend(value.into_iter().flat_map(Value::items).cloned());
    match name {
        "awsAuth" => {
            for (_, mappings) in aws_auth(inventory) {
                let roles = || mappings.items().iter().filter_map(mapped_role);
                // Mapping a role both with and without its path is a common way to be sure.
                let has_twin = |role: &Value| {
                    let pathless = role
                        .str()
                        .split_once(":role/")
                        .map(|(start, _)| format!("{start}:role/{}", role_name(role.str())));
                    roles().any(|other| Some(other.str()) == pathless.as_deref() && other.str() != role.str())
                };
                roles().filter(|role| !has_twin(role)).for_each(|role| add(Some(role)));
            }
        }
        // EKS makes a node group's entry itself, and `aws-auth` wants that role without its path.
        "accessEntry" => {
            let declared = inventory.access_entries.iter().filter(|entry| !entry.is_of_node_group);
            declared.for_each(|entry| add(Some(&entry.principal_arn)));
        }
        "roleAnnotation" | "podAnnotation" => {
            let key = if name == "roleAnnotation" { ROLE_ANNOTATION } else { POD_ANNOTATION };
            let objects = inventory
                .objects
                .iter()
                .filter(|object| super::misplaced_annotation::right_path(key, object).is_some());
            for tree in objects.map(|it| &it.value).chain(inventory.helm_releases.iter().map(|it| &it.values)) {
                search(tree, &|theirs| theirs == key).iter().for_each(|found| add(Some(&found.entry.value)));
            }
        }
        "addon" => inventory.addons.iter().for_each(|addon| add(addon.role_arn.as_ref())),
        "association" => inventory.associations.iter().for_each(|association| add(Some(&association.role_arn))),
        "clusterRole" => inventory.clusters.iter().for_each(|cluster| add(cluster.role_arn.as_ref())),
        "nodeRole" => inventory.clusters.iter().for_each(|cluster| add(cluster.node_role_arn.as_ref())),
        "instanceProfile" => inventory.instance_profiles.iter().for_each(|profile| add(profile.role.as_ref())),
        // A role's own name has a rule of its own.
        "policyOwner" => inventory
            .policy_role_names
            .iter()
            .filter(|it| it.is_unknown() || it.str().starts_with("arn:"))
            .for_each(|role| add(Some(role))),
        "assumedRole" => {
            let later = wiring.hops.iter().filter(|hop| matches!(hop.caller, Caller::Role(_) | Caller::Unknown));
            later.for_each(|hop| add(Some(&hop.role)));
        }
        "trustPrincipal" => {
            let is_unrelated = |trust: &&Rc<rolefit_model::Document>| {
                let mut owners =
                    inventory.roles.iter().filter(|role| role.trust.as_ref().is_some_and(|own| Rc::ptr_eq(own, trust)));
                owners.any(|role| {
                    !wiring.subject.is_wanted(role.declaration.span)
                        && !wiring.hops.iter().any(|hop| role.is_named_by(hop.role.str()))
                })
            };
            let statements = crate::resolve::credentials::trust_policies(inventory)
                .filter(|trust| !is_unrelated(trust))
                .flat_map(|trust| &trust.compiled.statements);
            statements.for_each(|statement| add(statement.value.at(&["Principal", "AWS"])));
        }
        "roleResource" => {
            // The requests of a controller show this fault in the policies that it runs under.
            let is_unlinked = |span| !wiring.subject.linked_policies.contains(span);
            let policies = inventory.policies.iter().filter(|it| it.kind != PolicyKind::Scp && is_unlinked(&it.span));
            let is_about_roles = |statement: &&Statement| {
                statement.allows && statement.actions.iter().any(|it| it == "iam:PassRole" || it == "sts:AssumeRole")
            };
            let statements = policies.flat_map(|policy| &policy.document.compiled.statements).filter(is_about_roles);
            statements.for_each(|statement| add(statement.value.get("Resource")));
        }
        _ => {}
    }
    values
}
