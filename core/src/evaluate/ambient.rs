//! The context keys that IAM adds to a request by itself. The report leaves them out, so they are added only to decide.

use std::rc::Rc;

use rolefit_iam::{Arn, Condition, KeyValue, Request, Statement};
use rolefit_model::catalog::Segment;
use rolefit_model::{Inventory, Resource, Role, kinds};
use rolefit_syntax::text::{Text, has_either};

use super::inputs::VisibleInputs;
use super::kms;
use super::requests::RequestBuilder;
use crate::resolve::resources::declared;

/// What every request of a role has or lacks, whatever it asks for.
#[derive(Debug, Clone)]
pub struct Ambient {
    keys: Vec<(Text, KeyValue)>,
    /// Whether any condition could test one of the keys. Adding them takes time, and most policies test none.
    pub may_be_tested: bool,
    /// The keys that are absent unless a need sets them.
    pub absent: Rc<[Text]>,
    /// The same and every resource tag, for a resource whose tags are all known.
    pub absent_with_tags: Rc<[Text]>,
    /// Made once, since every request has it.
    pub region_key: Text,
}

impl Ambient {
    pub fn new(inputs: &VisibleInputs<'_, '_>) -> Self {
        let VisibleInputs { installation, facts, policies, role, .. } = inputs;
        let one = |key: &str, value: &str| (Text::from(key), KeyValue::One(value.into()));
        let mut keys = vec![
            one("aws:SecureTransport", "true"),
            one("s3:TlsVersion", "1.2"),
            one("aws:PrincipalType", "AssumedRole"),
            one("aws:PrincipalIsAWSService", "false"),
        ];
        let linked = policies.name.clone().filter(|name| name.contains(":role/"));
        keys.extend(policies.role.map(Role::arn).or(linked).map(|arn| one("aws:PrincipalArn", &arn)));
        keys.extend(role.session_tags.iter().map(|(key, value)| one(&format!("aws:PrincipalTag/{key}"), value)));

        let mut absent: Vec<Text> = vec!["aws:RequestTag/*".into(), "aws:TagKeys".into(), "*:CreateAction".into()];
        for entry in facts.needs.iter().flat_map(|need| &need.context) {
            if let [Segment::Literal(key)] = &entry.key.0[..]
                && absent.iter().all(|known| known != key.as_str())
            {
                absent.push(key.as_str().into());
            }
        }
        Self {
            keys,
            may_be_tested: !installation.inventory.resources.is_empty() || policies.statements().any(may_test_ambient),
            absent_with_tags: absent.iter().cloned().chain(["*:ResourceTag/*".into()]).collect(),
            absent: absent.into(),
            region_key: "aws:RequestedRegion".into(),
        }
    }

    pub fn add_to(&self, request: &mut Request, builder: &RequestBuilder<'_, '_>) {
        let RequestBuilder { need, context, .. } = builder;
        let mut add = |key: &str, value: Text| request.context.keys.push((key.into(), KeyValue::One(value)));
        add("aws:PrincipalAccount", builder.value("account"));
        if let Some(arn) = Arn::parse(&request.resource).filter(|arn| !arn.account.is_empty()) {
            add("aws:ResourceAccount", arn.account.into());
        }
        if need.action.starts_with("kms:") {
            add("kms:CallerAccount", builder.value("account"));
        }
        if need.action.starts_with("ec2:") {
            add("ec2:Region", builder.value("region"));
        }
        if need.implied_by.is_none() {
            add("aws:ViaAWSService", "false".into());
        }
        let bound = |(key, value): &(Text, KeyValue)| match value {
            KeyValue::One(text) => (key.clone(), KeyValue::One(context.bind(text))),
            many => (key.clone(), many.clone()),
        };
        let common = context.ambient_keys.get_or_init(|| self.keys.iter().map(bound).collect());
        request.context.keys.extend_from_slice(common);
    }
}

/// False for a statement that has no policy variable, and tests only keys that the catalog's needs set.
fn may_test_ambient(statement: &Statement) -> bool {
    let has_variable = |text: &Text| has_either(text, *b"$$") && text.contains("${");
    let is_set_by_needs = |key: &Text| {
        matches!(key.as_str(), "aws:RequestedRegion" | "ec2:CreateAction" | "iam:PassedToService")
            || (key.contains("Tag") && !key.contains("Principal") && !key.has_symbol())
    };
    let may_test = |it: &Condition| !is_set_by_needs(&it.key) || it.values.iter().any(has_variable);
    statement.resources.iter().any(has_variable) || statement.conditions.iter().any(may_test)
}

/// Adds the keys that follow from how the request's resource is declared: its tags, and a key's aliases.
pub fn add_resource_keys(request: &mut Request, builder: &RequestBuilder<'_, '_>, inventory: &Inventory) {
    let Some((service, _)) = request.action.split_once(':') else { return };
    let one = |value: &Text| KeyValue::One(builder.context.bind(value));
    let mut keys = Vec::from_iter(kms::encryption_context(builder.choices).map(|(key, arn)| (key, one(arn))));
    if let Some(resource) = declared(inventory, &request.resource) {
        for (key, value) in resource.tags() {
            keys.extend(["aws", service].map(|prefix| (format!("{prefix}:ResourceTag/{key}"), one(value))));
        }
        let is_its_alias = |alias: &&Resource| resource.is_named_by(alias.properties.str_at(&["TargetKeyId"]));
        let aliases = inventory.resources_of(kinds::ALIAS).filter(is_its_alias);
        let aliases: Vec<_> = aliases.map(|alias| alias.name().into()).collect();
        if !aliases.is_empty() {
            keys.push(("kms:ResourceAliases".into(), KeyValue::Many(aliases)));
        }
    }
    keys.retain(|(key, _)| request.context.get(key).is_none());
    request.context.keys.extend(keys.into_iter().map(|(key, value)| (key.into(), value)));
}
