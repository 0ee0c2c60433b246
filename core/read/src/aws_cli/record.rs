//! Finds the roles, policies and clusters in an output by their keys, so that a part of an output will do.

use std::rc::Rc;

use rolefit_syntax::text::{Span, Text, symbol};
use rolefit_syntax::{Entry, Value};

use super::command::Command;
use crate::{File, with_symbols};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Role,
    InlinePolicy,
    InlinePolicyNames,
    Attachment,
    Attachments,
    Policy,
    PolicyVersion,
    InstanceProfile,
    OidcProvider,
    OidcProviders,
    Cluster,
    AccessEntry,
    AccessEntries,
    AccessPolicies,
    Association,
    Associations,
    Addon,
    Addons,
    NodeGroup,
    FargateProfile,
    /// A resource of this type, which the table in `resources` describes.
    Resource(&'static str),
}

/// Each kind, the command that creates one, and the sets of keys that identify it, with `|` between sets. `Role/` means
/// that the record stands under the key `Role`.
const SHAPES: &[(Kind, &str, &str)] = &[
    (Kind::Attachments, "", "AttachedPolicies"),
    (Kind::InlinePolicyNames, "", "PolicyNames"),
    (Kind::OidcProviders, "", "OpenIDConnectProviderList"),
    (Kind::InlinePolicy, "put-role-policy", "RoleName PolicyDocument"),
    (Kind::Role, "create-role", "RoleName AssumeRolePolicyDocument|RoleName Arn|RoleName Path|Role/ RoleName"),
    (Kind::Attachment, "attach-role-policy", ""),
    (Kind::PolicyVersion, "create-policy-version", "PolicyVersion/ Document|VersionId Document"),
    (Kind::Policy, "create-policy", "PolicyName Arn|PolicyName PolicyDocument"),
    (Kind::InstanceProfile, "add-role-to-instance-profile", "InstanceProfileName Roles"),
    (Kind::OidcProvider, "", "Url ClientIDList"),
    (Kind::AccessPolicies, "associate-access-policy", "associatedAccessPolicies|associatedAccessPolicy"),
    (Kind::AccessEntry, "create-access-entry", "accessEntry/ principalArn|accessEntryArn principalArn"),
    (Kind::Association, "create-pod-identity-association", "association/ serviceAccount|associationArn roleArn"),
    (Kind::Addon, "create-addon", "addon/ addonName|addonArn addonName"),
    (Kind::NodeGroup, "create-nodegroup", "nodegroupName nodeRole"),
    (Kind::FargateProfile, "", "fargateProfileName selectors"),
    (
        Kind::Cluster,
        "",
        "cluster/ name arn|cluster/ name roleArn|cluster/ name computeConfig|cluster/ name accessConfig|arn platformVersion",
    ),
];
/// The keys that records stand under.
const ENVELOPES: &str = "Role Roles RoleDetailList Policy Policies PolicyVersion InstanceProfile InstanceProfiles \
    cluster accessEntry association addon nodegroup fargateProfile";

pub struct Record<'a> {
    pub kind: Kind,
    pub value: Value,
    pub command: Rc<Command>,
    pub file: &'a File<'a>,
}

impl<'a> Record<'a> {
    /// What a command makes, where it was pasted without its output.
    pub fn made_by(command: &Rc<Command>, file: &'a File<'a>) -> Option<Self> {
        let (kind, ..) =
            SHAPES.iter().find(|(_, operation, _)| !operation.is_empty() && command.operation == *operation)?;
        Some(Self {
            kind: *kind,
            value: Value::from_entries(Vec::new(), command.options.span),
            command: command.clone(),
            file,
        })
    }

    /// From the output, or else from the command's options.
    pub fn written(&self, key: &str) -> Option<&Value> {
        self.value.get(key).or_else(|| self.command.options.get(key))
    }

    pub fn get(&self, key: &str) -> Option<Value> {
        self.written(key).map(with_symbols)
    }

    pub fn text(&self, key: &str) -> Option<Text> {
        self.get(key)?.text().cloned()
    }

    pub fn at(&self, path: &[&str]) -> Option<Value> {
        self.value.at(path).map(with_symbols)
    }

    /// Whether a list was printed in full: in one page, with no filter and nothing cut out of it.
    pub fn is_whole(&self, key: &str) -> bool {
        let is_paged = ["Marker", "NextToken", "nextToken"].iter().any(|key| self.value.get(key).is_some());
        let is_narrowed = ["PathPrefix", "namespace", "serviceAccount", "associatedPolicyArn"]
            .iter()
            .any(|key| self.command.options.get(key).is_some());
        let is_filtered = self.command.filter.is_some() && self.command.unfiltered(&self.value).is_none();
        !is_paged
            && !is_narrowed
            && !is_filtered
            && self.value.get(key).is_some_and(|list| !list.items().iter().any(Value::is_unknown))
    }
}

/// What the output does not show.
pub fn unseen(name: &str, span: Span) -> Value {
    Value::from_text(symbol::fresh(name, span)).used_at(span)
}

pub fn find<'a>(output: &Value, command: &Rc<Command>, file: &'a File<'a>, records: &mut Vec<Record<'a>>) {
    if let Some((kind, found)) = super::resources::find(output, command) {
        let record =
            |value: &Value| Record { kind: Kind::Resource(kind), value: value.clone(), command: command.clone(), file };
        return records.extend(found.iter().map(record));
    }
    let is_attachment = |item: &Value| item.get("PolicyArn").is_some() && item.get("PolicyName").is_some();
    let attachments = (output.is_list() && output.items().first().is_some_and(is_attachment))
        .then(|| Value::from_entries(vec![Entry::new("AttachedPolicies", output.clone())], output.span));
    let count = records.len();
    if let Some(whole) = command.unfiltered(output) {
        find_under("", &whole, command, file, records);
    }
    if records.len() == count {
        find_under("", attachments.as_ref().unwrap_or(output), command, file, records);
    }
}

fn find_under<'a>(
    envelope: &str,
    values: &Value,
    command: &Rc<Command>,
    file: &'a File<'a>,
    records: &mut Vec<Record<'a>>,
) {
    for value in values.items().iter().filter(|value| value.is_map()) {
        if let Some(kind) = kind_of(envelope, value, command) {
            records.push(Record { kind, value: value.clone(), command: command.clone(), file });
        } else if envelope.is_empty() {
            for entry in
                value.entries().iter().filter(|entry| ENVELOPES.split_ascii_whitespace().any(|key| entry.key == key))
            {
                find_under(&entry.key, &entry.value, command, file, records);
            }
        }
    }
}

fn kind_of(envelope: &str, value: &Value, command: &Command) -> Option<Kind> {
    // Helm values have keys such as `cluster` too, but more beside them.
    let is_only = |key: &str| {
        value.entries().iter().all(|entry| entry.key == key || entry.key == "nextToken")
            && value.get(key).is_some_and(Value::is_list)
    };
    if is_only("accessEntries") && !value.items_at(&["accessEntries"]).iter().any(Value::is_map) {
        return Some(Kind::AccessEntries);
    }
    if is_only("addons") && value.items_at(&["addons"]).iter().all(|name| name.text().is_some()) {
        return Some(Kind::Addons);
    }
    if is_only("associations") {
        return Some(Kind::Associations);
    }
    let has = |key: &str| key.strip_suffix('/').map_or_else(|| value.get(key).is_some(), |outer| outer == envelope);
    // An option can stand in for a name that a filter took away, but is no record by itself.
    let has_name = |key: &str| {
        matches!(key, "RoleName" | "name" | "principalArn" | "addonName") && command.options.get(key).is_some()
    };
    let fits = |keys: &str| keys.split(' ').all(|key| !key.is_empty() && has(key) || has_name(key));
    let is_described = envelope == "cluster" && command.operation == "describe-cluster";
    SHAPES
        .iter()
        .find(|(.., shapes)| shapes.split('|').any(fits))
        .map(|(kind, ..)| *kind)
        .or(is_described.then_some(Kind::Cluster))
}
