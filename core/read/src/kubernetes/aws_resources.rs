//! IAM and EKS resources written for Crossplane's two AWS providers or for ACK.

use rolefit_model::{Attachment, Gap, Inventory, MayGrant, Policy, PolicyKind, Role, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, symbol};

use super::manifest::{group, kind, namespace};
use super::peers::Peers;
use crate::policy_document;
use crate::resources::types::{self, Form, Property};
use crate::resources::{self, all_within, spelled};
use crate::tree::{entries_at, non_empty, text_value, value_at};

const GROUPS: [&str; 4] = [".aws.upbound.io", ".aws.m.upbound.io", ".aws.crossplane.io", ".services.k8s.aws"];

/// The AWS service of an object that is one of these resources.
pub fn service(object: &Value) -> Option<&str> {
    GROUPS.iter().find_map(|suffix| group(object).strip_suffix(suffix))
}

fn fields(object: &Value) -> &Value {
    object.at(&["spec", "forProvider"]).or(object.get("spec")).unwrap_or(object)
}

/// The first of the keys that is set. The three families differ in case: `roleArn`, `roleARN`.
fn field<'v>(fields: &'v Value, keys: &[&str]) -> Option<&'v Value> {
    let entry = |key: &&str| fields.entries().iter().rfind(|entry| entry.key.eq_ignore_ascii_case(key));
    keys.iter().filter_map(entry).find_map(|entry| non_empty(&entry.value, &[]))
}

fn aws_name(object: &Value) -> Value {
    let external = non_empty(object, &["metadata", "annotations", "crossplane.io/external-name"]);
    let name = field(fields(object), &["name", "queueName"]).or(external);
    name.cloned().unwrap_or_else(|| value_at(object, &["metadata", "name"]))
}

/// Its name in AWS, or a symbol for the id that AWS will give it.
fn own_name(object: &Value) -> Value {
    let name = aws_name(object);
    let is_imported = object.at(&["metadata", "annotations", "crossplane.io/external-name"]).is_some();
    let prefix = field(fields(object), &["ecrRepositoryPrefix"]);
    match kind(object) {
        "Key" | "FileSystem" | "VPCEndpoint" if !is_imported => {
            text_value(&symbol::named(&format!("<id of the {} {}>", kind(object), name.str())), name.span)
        }
        "Alias" if !name.str().starts_with("alias/") => text_value(&format!("alias/{}", name.str()), name.span),
        _ => prefix.cloned().unwrap_or(name),
    }
}

fn arn(kind: &str, path: &str, name: &str) -> String {
    if name.starts_with("arn:") {
        return name.into();
    }
    let kind = kind.to_ascii_lowercase();
    let path = if path.is_empty() { "/" } else { path };
    format!("arn:{}:iam::{}:{kind}{path}{name}", symbol::partition(), symbol::account())
}

fn arn_of(object: &Value) -> String {
    arn(kind(object), fields(object).str_at(&["path"]), aws_name(object).str())
}

struct Resource<'a> {
    object: &'a Value,
    fields: &'a Value,
    peers: &'a Peers<'a>,
}

pub fn read(object: &Value, peers: &Peers<'_>, inventory: &mut Inventory) {
    // An object that only observes a resource leaves it to be declared elsewhere.
    if matches!(object.items_at(&["spec", "managementPolicies"]), [only] if only.str() == "Observe") {
        return;
    }
    let resource = Resource { object, fields: fields(object), peers };
    let role = || resource.link("Role", &["role", "roleName", "roleArn"])?.text().cloned();
    match (service(object).unwrap_or_default(), kind(object)) {
        ("iam", "Role") => resource.role(inventory),
        ("iam", "Policy") => resource.policy(PolicyKind::Managed { arn: arn_of(object).into() }, inventory),
        ("iam", "RolePolicy") => {
            resource.policy(role().map_or(PolicyKind::Loose, |role| PolicyKind::Inline { role }), inventory);
        }
        ("iam", "RolePolicyAttachment") => match (role(), resource.link("Policy", &["policyArn"])) {
            (Some(role), Some(policy)) => inventory.attachments.push(Attachment { role, policy }),
            (role, _) => inventory.gaps.push(Gap {
                what: "a policy attachment whose selector fits no one object in the inputs".into(),
                instead: "Give the Role and the Policy that it selects.".into(),
                span: object.span,
                grants: role.map_or(MayGrant::AnyRole, MayGrant::Role),
                ..Gap::default()
            }),
        },
        (service, kind) => {
            // ACK and Crossplane know EventBridge by different names.
            let named = (if service == "eventbridge" { "cloudwatchevents" } else { service }, kind);
            let Some(kind) = types::all().find(|kind| kind.kubernetes == Some(named)) else { return };
            resources::add(resources::resource(kind, object, &mut |property| resource.property(property)), inventory);
        }
    }
}

impl Resource<'_> {
    fn property(&self, property: &Property) -> Option<Value> {
        let selected = || text_value(&symbol::fresh("<selected role>", self.object.span), self.object.span);
        match property.form {
            Form::Name | Form::Id => Some(own_name(self.object)),
            Form::Key => self.other(kinds::KEY, property),
            Form::Reference(kind) => self.other(kind, property),
            Form::Role => {
                let role = self.link("Role", &property.spellings().collect::<Vec<_>>());
                role.or_else(|| property.is_required.then(selected))
            }
            _ => spelled(self.fields, property).cloned(),
        }
    }

    /// The resource of another type that a property names: directly, or through the `...Ref` or `...Selector` beside it.
    fn other(&self, kind: &str, property: &Property) -> Option<Value> {
        if let Some(written) = spelled(self.fields, property) {
            return Some(written.clone());
        }
        let other_type = types::named(kind)?;
        let (_, object_kind) = other_type.kubernetes?;
        let beside = |suffix: &str| {
            let mut keys = property.spellings().map(|key| key.replace('_', "") + suffix);
            keys.find_map(|key| all_within(self.fields, &key).pop())
        };
        let written = &beside("Ref").or_else(|| beside("Selector"))?;
        let name = written.get("from").unwrap_or(written).str_at(&["name"]);
        let found = match name {
            "" => self.peers.selected(object_kind, written),
            _ => self.peers.named(object_kind, name, namespace(self.object)),
        };
        let name =
            found.map_or_else(|| symbol::fresh(&format!("<{name}>"), written.span), |it| own_name(it).str().into());
        let reference = if property.path == "Arn" {
            resources::arn_of(other_type.arn, "", &name, &symbol::account())
        } else {
            name
        };
        Some(text_value(&reference, written.span))
    }

    /// The IAM role or policy that a field names: directly, or through the `...Ref` or `...Selector` beside it.
    fn link(&self, kind: &str, keys: &[&str]) -> Option<Value> {
        let beside = |suffix: &str| keys.iter().find_map(|key| field(self.fields, &[&format!("{key}{suffix}")]));
        let selected = || {
            let selector = beside("Selector")?;
            Some(text_value(&arn_of(self.peers.selected(kind, selector)?), selector.span))
        };
        field(self.fields, keys).cloned().or_else(|| Some(self.referred(kind, beside("Ref")?))).or_else(selected)
    }

    /// An object that the inputs lack is taken to have its own name in AWS, as it has by default.
    fn referred(&self, kind: &str, reference: &Value) -> Value {
        let name = value_at(reference.get("from").unwrap_or(reference), &["name"]);
        let found = self.peers.named(kind, name.str(), namespace(self.object));
        text_value(&found.map_or_else(|| arn(kind, "/", name.str()), arn_of), name.span)
    }

    fn policy(&self, kind: PolicyKind, inventory: &mut Inventory) {
        if let Some(document) = field(self.fields, &["policy", "document", "policyDocument"]) {
            let name = Some(aws_name(self.object));
            let document = policy_document(document, inventory);
            inventory.policies.push(Policy { kind, name, document, span: self.object.span });
        }
    }

    fn role(&self, inventory: &mut Inventory) {
        let fields = self.fields;
        let name = aws_name(self.object);
        let role: Text = name.text().cloned().unwrap_or_default();
        let listed = |key| field(fields, &[key]).map_or(&[][..], Value::items);
        let mut attached = [listed("managedPolicyArns"), listed("policies")].concat();
        for reference in listed("policyRefs").iter().chain(listed("managedPolicyArnsRefs")) {
            attached.push(self.referred("Policy", reference));
        }
        let by_key = entries_at(fields, &["inlinePolicies"]).iter();
        let mut inline: Vec<_> = by_key.map(|entry| (Value::from_text(entry.key.clone()), &entry.value)).collect();
        for item in listed("inlinePolicy") {
            inline.extend(non_empty(item, &["policy"]).map(|policy| (value_at(item, &["name"]), policy)));
        }
        let has_all_policies = !attached.is_empty()
            || !inline.is_empty()
            || ["RolePolicyAttachment", "RolePolicy"].iter().any(|kind| !self.peers.all(kind).is_empty());
        inventory.attachments.extend(attached.into_iter().map(|policy| Attachment { role: role.clone(), policy }));
        for (name, policy) in inline {
            let kind = PolicyKind::Inline { role: role.clone() };
            let document = policy_document(policy, inventory);
            inventory.policies.push(Policy { kind, name: Some(name), document, span: policy.span });
        }
        let trust = field(fields, &["assumeRolePolicy", "assumeRolePolicyDocument"]);
        let role = Role {
            name,
            path: value_at(fields, &["path"]),
            trust: trust.map(|trust| policy_document(trust, inventory)),
            boundary: self.link("Policy", &["permissionsBoundary"]),
            has_all_policies,
            declaration: self.object.clone(),
            ..Role::default()
        };
        inventory.roles.push(role);
    }
}
