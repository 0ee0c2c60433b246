//! The narrowest grant that serves a request and its like.

use super::requests::RequestBuilder;
use rolefit_iam::{Arn, Request, aws};
use rolefit_model::catalog::Template;
use rolefit_model::{Grant, GrantCondition};
use rolefit_syntax::text::Text;

/// Whether AWS's reference gives the action other resources than its denials name. Only `*` is sure to work then.
fn is_disputed(request: &Request) -> bool {
    let known = aws::action(&request.action).zip(Arn::parse(&request.resource));
    known.is_some_and(|(action, arn)| !action.shapes().any(|shape| shape.may_fit(&arn)))
}

impl RequestBuilder<'_, '_> {
    pub fn granted_resource(&self, request: &Request) -> Text {
        if is_disputed(request) { "*".into() } else { self.pattern(&self.need.resource, false) }
    }

    pub fn grant(&self, request: &Request) -> Grant {
        let mut conditions = Vec::new();
        let mut test = |key: String, template: &Template| {
            let value = self.pattern(template, true);
            let operator = if value.contains('*') { "StringLike" } else { "StringEquals" };
            conditions.push(GrantCondition { operator, key: key.into(), values: vec![value] });
        };
        // What is tagged as it is made has no tags to test yet.
        let is_on_create = self.need.tags.is_some()
            && self.need.context.iter().any(|entry| self.fill(&entry.key).ends_with(":CreateAction"));
        let resource_tags = if is_on_create { &None } else { &self.need.resource_tags };
        for (prefix, set) in [("aws:RequestTag/", &self.need.tags), ("aws:ResourceTag/", resource_tags)] {
            for tag in self.fixed_tags(set.as_deref()).into_iter().filter(|tag| tag.scopes) {
                test(format!("{prefix}{}", self.fill(&tag.key)), &tag.value);
            }
        }
        // Keys that say what a call is for, such as `ec2:CreateAction` and `iam:PassedToService`.
        for entry in &self.need.context {
            let key = self.fill(&entry.key);
            let values: Vec<_> = entry.values.iter().map(|value| self.pattern(value, true)).collect();
            if key.starts_with("aws:") || values.iter().any(|value| *value == "*") {
                continue;
            }
            let operator = match (entry.is_set, values.iter().any(|value| value.contains('*'))) {
                (true, _) => "ForAllValues:StringLike",
                (false, true) => "StringLike",
                (false, false) => "StringEquals",
            };
            conditions.push(GrantCondition { operator, key, values });
        }
        Grant {
            request: request.clone(),
            resource: self.granted_resource(request),
            conditions,
            bindings: self.context.bindings.clone(),
            closest: None,
        }
    }
}
