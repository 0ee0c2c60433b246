//! The calls that a service makes to KMS, as the workload, for a resource that is under a customer managed key.

use rolefit_iam::{Arn, Request};
use rolefit_model::catalog::{KEY_VALUES, Need};
use rolefit_model::{Inventory, Resource, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Text, symbol};

use super::requests::Choices;
use super::{Evaluation, RequestContext};
use crate::resolve::resources::{declared, key_arn};

/// The key of the encryption context in which each service names its resource.
const ENCRYPTION_CONTEXTS: [(&str, &str); 4] =
    [("s3", "aws:s3:arn"), ("secretsmanager", "SecretARN"), ("ssm", "PARAMETER_ARN"), ("sqs", "aws:sqs:arn")];

struct KeyUse {
    key: Text,
    /// The ARN that the service puts in the encryption context.
    resource: Text,
}

/// The needs that follow from `need`'s request, each with the values that fill it.
pub fn needs_after<'a>(
    need: &Need,
    request: &Request,
    context: &RequestContext<'a>,
    evaluation: &Evaluation<'a>,
) -> Vec<(&'a Need, Choices<'a>)> {
    let facts = evaluation.facts;
    let follows = |index: usize| facts.needs.get(index).is_some_and(|cause| std::ptr::eq(cause, need));
    let needs: Vec<_> = facts.key_needs.iter().filter(|(cause, _)| follows(*cause)).map(|(_, need)| need).collect();
    if needs.is_empty() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for KeyUse { key, resource } in keys_used(request, context, evaluation.inventory) {
        let region = Arn::parse(&key).map_or_else(symbol::region, |arn| arn.region.into());
        let choices: Choices<'a> = KEY_VALUES.into_iter().zip([key, region.into(), resource]).collect();
        found.extend(needs.iter().map(|need| (*need, choices.clone())));
    }
    found
}

/// For one of those needs, the condition key that names the encrypted resource, and that resource's ARN.
pub fn encryption_context<'c>(choices: &'c [(&str, Text)]) -> Option<(String, &'c Text)> {
    let [_, _, resource_id] = KEY_VALUES;
    let (_, arn) = choices.iter().find(|(id, _)| *id == resource_id)?;
    let service = Arn::parse(arn)?.service;
    let (_, key) = ENCRYPTION_CONTEXTS.iter().find(|(known, _)| *known == service)?;
    Some((format!("kms:EncryptionContext:{key}"), arn))
}

/// The customer managed keys of what a request reads or writes.
fn keys_used(request: &Request, context: &RequestContext<'_>, inventory: &Inventory) -> Vec<KeyUse> {
    if request.action == "ssm:GetParametersByPath" {
        let parameters = inventory.resources_of(kinds::PARAMETER).filter(|it| is_below(it.arn(), &request.resource));
        return parameters
            .filter_map(|it| Some(KeyUse { key: key_of(it, inventory)?, resource: it.arn().into() }))
            .collect();
    }
    let declared = declared(inventory, &request.resource);
    let key = match &context.encryption {
        Some(asked) if asked.algorithm.is_some() && request.action.starts_with("s3:") => asked.key.clone(),
        _ => declared.and_then(|resource| key_of(resource, inventory)),
    };
    // With a bucket key, S3 names the bucket in place of the object.
    let bucket = declared.filter(|it| it.properties.get("BucketKeyEnabled").and_then(Value::as_bool) == Some(true));
    let resource = bucket.map_or_else(|| request.resource.clone(), |bucket| bucket.arn().into());
    key.map(|key| KeyUse { key, resource }).into_iter().collect()
}

fn key_of(resource: &Resource, inventory: &Inventory) -> Option<Text> {
    let rules_out_kms = |key| matches!(resource.properties.str_at(&[key]), "String" | "StringList" | "AES256");
    if rules_out_kms("Type") || rules_out_kms("SSEAlgorithm") {
        return None;
    }
    key_arn(inventory, inventory.key_of(resource)?.text()?)
}

fn is_below(parameter: &str, path: &str) -> bool {
    let as_folder = |arn: &str| Arn::parse(arn).map(|arn| format!("{}/", arn.resource.trim_end_matches('/')));
    as_folder(parameter).zip(as_folder(path)).is_some_and(|(parameter, path)| parameter.starts_with(&path))
}
