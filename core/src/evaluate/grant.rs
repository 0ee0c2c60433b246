//! The narrowest grant that allows a request and its like.

use rolefit_iam::{Arn, Request, aws};
use rolefit_model::catalog::ContextEntry;
use rolefit_model::{Grant, GrantCondition};
use rolefit_syntax::text::Text;

use super::requests::{RequestBuilder, Spelling};

/// Whether AWS's reference gives the action other resources than its denials name. Only `*` is sure to work then.
fn is_disputed(request: &Request) -> bool {
    let known = aws::action(&request.action).zip(Arn::parse(&request.resource));
    known.is_some_and(|(action, arn)| !action.shapes().any(|shape| shape.may_fit(&arn)))
}

pub fn resource(builder: &RequestBuilder<'_, '_>, request: &Request) -> Text {
    if is_disputed(request) { "*".into() } else { builder.pattern(&builder.need.resource, Spelling::ResourcePattern) }
}

pub fn narrowest(builder: &RequestBuilder<'_, '_>, request: &Request) -> Grant {
    let need = builder.need;
    let mut conditions = tag_conditions(builder, "aws:RequestTag/", need.tags.as_deref());
    // A resource that is tagged as it is created has no tags to test yet.
    let is_on_create =
        need.tags.is_some() && need.context.iter().any(|entry| builder.fill(&entry.key).ends_with(":CreateAction"));
    if !is_on_create {
        conditions.extend(tag_conditions(builder, "aws:ResourceTag/", need.resource_tags.as_deref()));
    }
    conditions.extend(need.context.iter().filter_map(|entry| purpose_condition(builder, entry)));
    Grant {
        request: request.clone(),
        resource: resource(builder, request),
        conditions,
        bindings: builder.context.bindings.clone(),
        closest: None,
    }
}

/// Tests the tags with which the controller marks its own resources.
fn tag_conditions(builder: &RequestBuilder<'_, '_>, prefix: &str, set: Option<&str>) -> Vec<GrantCondition> {
    let conditions = builder.fixed_tags(set).into_iter().filter(|tag| tag.scopes).map(|tag| {
        let values = vec![builder.pattern(&tag.value, Spelling::ConditionPattern)];
        let key = format!("{prefix}{}", builder.fill(&tag.key)).into();
        GrantCondition { operator: operator_for(&values), key, values }
    });
    conditions.collect()
}

/// Tests a key that says what a call is for, such as `ec2:CreateAction` or `iam:PassedToService`.
fn purpose_condition(builder: &RequestBuilder<'_, '_>, entry: &ContextEntry) -> Option<GrantCondition> {
    let key = builder.fill(&entry.key);
    let values: Vec<_> = entry.values.iter().map(|value| builder.pattern(value, Spelling::ConditionPattern)).collect();
    if key.starts_with("aws:") || values.iter().any(|value| *value == "*") {
        return None;
    }
    let operator = if entry.is_set { "ForAllValues:StringLike" } else { operator_for(&values) };
    Some(GrantCondition { operator, key, values })
}

fn operator_for(values: &[Text]) -> &'static str {
    if values.iter().any(|value| value.contains('*')) { "StringLike" } else { "StringEquals" }
}
