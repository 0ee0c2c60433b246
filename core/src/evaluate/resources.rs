//! The other side of a request: its resource's policy, and the key that the resource is under.

use rolefit_iam::{Access, Arn, KeyValue, Layer, Policies, Principal, Request};
use rolefit_model::catalog::{KEY_VALUES, Need};
use rolefit_model::{Document, Resource, Role, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, symbol};

use super::requests::{Choices, RequestBuilder};
use super::{EvaluatedRequest, Evaluation, RequestContext};
use crate::diagnostic::Side;
use crate::resolve::resources::{ResourceSide, accounts_differ, declared, key_arn};

/// The key of the encryption context in which each service names its resource.
const ENCRYPTION_CONTEXTS: [(&str, &str); 4] =
    [("s3", "aws:s3:arn"), ("secretsmanager", "SecretARN"), ("ssm", "PARAMETER_ARN"), ("sqs", "aws:sqs:arn")];

impl<'a> Evaluation<'a> {
    /// The declared resource that a request is on.
    pub fn resource(&self, request: &Request) -> Option<&'a Resource> {
        declared(self.inventory, &request.resource)
    }

    /// Whether a request's resource is sure to be in another account than the role.
    pub fn is_foreign(&self, evaluated: &EvaluatedRequest<'a>) -> bool {
        self.is_foreign_in(self.context(evaluated), &evaluated.request)
    }

    fn is_foreign_in(&self, context: &RequestContext<'a>, request: &Request) -> bool {
        let owner = self.resource(request).and_then(Resource::account).filter(|it| !symbol::occurs_in(it));
        // An account that is only taken from the policy may well be the resource's.
        let is_stated = context.value("account").is_some_and(|it| it.origin <= rolefit_types::Origin::Input);
        let caller = if is_stated { context.bind(&self.caller()) } else { self.caller() };
        accounts_differ(owner.unwrap_or(&request.resource), &caller)
    }

    /// In the role's own account, a resource without a policy leaves the decision to the role's.
    pub(super) fn side(&self, context: &RequestContext<'a>, request: &Request) -> Option<&ResourceSide<'a>> {
        let resource = self.sides.first().and_then(|_| self.resource(request))?;
        let side = self.sides.iter().find(|side| std::ptr::eq(side.resource, resource))?;
        (side.has_policy() || self.is_foreign_in(context, request)).then_some(side)
    }

    /// All that decides a request.
    pub(super) fn evaluator<'s>(&'s self, context: &'s RequestContext<'a>, request: &Request) -> Policies<'s> {
        let resource = self.side(context, request).map(|side| side.access(self.principal(context)));
        Policies { resource, ..self.policies.evaluator(&context.bindings) }
    }

    fn principal(&self, context: &RequestContext<'a>) -> Principal {
        Principal::Role(context.bind(&self.caller()))
    }

    /// The role's ARN, as a resource's policy would name it.
    pub fn caller(&self) -> Text {
        let name = self.policies.name.clone().unwrap_or_else(|| Text::symbol("<role>"));
        let built = || format!("arn:{}:iam::{}:role/{name}", symbol::partition(), symbol::account()).into();
        self.policies.role.map(Role::arn).or(Arn::parse(&name).map(|_| name.clone())).unwrap_or_else(built)
    }

    /// What the role's policies and the resource's each say of a request.
    pub fn sides(&self, evaluated: &EvaluatedRequest<'a>) -> Vec<Side> {
        let context = self.context(evaluated);
        let request = self.whole(&self.builder(context, evaluated.need, &evaluated.picks), &evaluated.request);
        Side::both(&self.evaluator(context, &request), &request)
    }

    /// Whether a VPC endpoint with this policy is sure to stop a request that is otherwise allowed.
    pub fn is_stopped_by(&self, endpoint: &Document, evaluated: &EvaluatedRequest<'a>) -> bool {
        let (context, mut request) = (self.context(evaluated), Request::clone(&evaluated.request));
        self.builder(context, evaluated.need, &evaluated.picks).add_ambient(&mut request, &self.ambient);
        let own = self.evaluator(context, &request);
        let access = own.resource.clone().unwrap_or_else(|| Access::new(self.principal(context), Vec::new()));
        let through = Policies { resource: Some(Access { endpoint: vec![&endpoint.compiled], ..access }), ..own };
        through.decide(&request).is_denied() && through.explain(&request).layer == Layer::Endpoint
    }

    /// Adds the keys that follow from how the resource is declared.
    pub(super) fn add_resource_keys(&self, builder: &RequestBuilder<'_, 'a>, request: &mut Request) {
        let Some((service, _)) = request.action.split_once(':') else { return };
        let mut keys = Vec::new();
        let named = builder.picks.iter().find(|(id, _)| *id == KEY_VALUES[2]);
        if let Some((_, arn)) = named {
            let own = Arn::parse(arn).and_then(|arn| ENCRYPTION_CONTEXTS.iter().find(|(it, _)| *it == arn.service));
            keys.extend(
                own.map(|(_, key)| (format!("kms:EncryptionContext:{key}"), KeyValue::One(builder.context.bind(arn)))),
            );
        }
        if let Some(resource) = self.resource(request) {
            for (key, value) in resource.tags() {
                let tag = |prefix| (format!("{prefix}:ResourceTag/{key}"), KeyValue::One(builder.context.bind(value)));
                keys.extend(["aws", service].map(tag));
            }
            let is_its = |alias: &&Resource| resource.is_named_by(alias.properties.str_at(&["TargetKeyId"]));
            let aliases: Vec<_> =
                self.inventory.resources_of(kinds::ALIAS).filter(is_its).map(|it| it.name().into()).collect();
            keys.extend((!aliases.is_empty()).then(|| ("kms:ResourceAliases".into(), KeyValue::Many(aliases))));
        }
        keys.retain(|(key, _)| request.context.get(key).is_none());
        request.context.keys.extend(keys.into_iter().map(|(key, value)| (key.into(), value)));
    }

    /// What the service asks of KMS for a request, with the values that fill it.
    pub(super) fn key_needs(
        &self,
        context: &RequestContext<'a>,
        need: &Need,
        request: &Request,
    ) -> Vec<(&'a Need, Choices<'a>)> {
        let facts = self.facts;
        let follows = |(index, _): &&(usize, Need)| facts.needs.get(*index).is_some_and(|it| std::ptr::eq(it, need));
        let needs: Vec<_> = facts.key_needs.iter().filter(follows).map(|(_, need)| need).collect();
        let keys = if needs.is_empty() { Vec::new() } else { self.keys_for(context, request) };
        let choices = keys.into_iter().map(|(key, resource)| {
            let region = Arn::parse(&key).map_or_else(symbol::region, |arn| arn.region.into());
            KEY_VALUES.into_iter().zip([key, region.into(), resource]).collect::<Choices<'a>>()
        });
        choices.flat_map(|picks| needs.iter().map(move |need| (*need, picks.clone()))).collect()
    }

    /// The customer managed keys of what a request reads or writes, each with the ARN in its encryption context.
    fn keys_for(&self, context: &RequestContext<'a>, request: &Request) -> Vec<(Text, Text)> {
        let inventory = self.inventory;
        let resource = self.resource(request);
        let has_bucket_key =
            |it: &&Resource| it.properties.get("BucketKeyEnabled").and_then(Value::as_bool) == Some(true);
        let named = resource.filter(has_bucket_key).map_or_else(|| request.resource.clone(), |it| it.arn().into());
        let asked =
            context.encryption.as_ref().filter(|it| it.algorithm.is_some() && request.action.starts_with("s3:"));
        if let Some(asked) = asked {
            return asked.key.iter().map(|key| (key.clone(), named.clone())).collect();
        }
        let key_of = |resource: &Resource| {
            let is_plain = ["Type", "SSEAlgorithm"]
                .iter()
                .any(|it| matches!(resource.properties.str_at(&[it]), "String" | "StringList" | "AES256"));
            key_arn(inventory, inventory.key_of(resource).filter(|_| !is_plain)?.text()?)
        };
        if request.action != "ssm:GetParametersByPath" {
            return Vec::from_iter(resource.and_then(key_of).map(|key| (key, named)));
        }
        let path = |arn: &str| Arn::parse(arn).map(|arn| format!("{}/", arn.resource.trim_end_matches('/')));
        let is_below = |it: &&Resource| {
            path(it.arn()).zip(path(&request.resource)).is_some_and(|(own, above)| own.starts_with(&above))
        };
        inventory
            .resources_of(kinds::PARAMETER)
            .filter(is_below)
            .filter_map(|it| Some((key_of(it)?, it.arn().into())))
            .collect()
    }
}
