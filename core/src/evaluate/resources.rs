//! The other side of a request: its resource's policy, and the key that the resource is under.

use rolefit_iam::{Arn, Policies, Principal, Request};
use rolefit_model::catalog::{KEY_VALUES, Need};
use rolefit_model::{Resource, Role};
use rolefit_syntax::text::{Text, symbol};

use super::requests::Choices;
use super::{Evaluation, RequestContext};
use crate::resolve::resources::{ResourceSide, declared, key_arn};

impl<'a> Evaluation<'a> {
    /// The declared resource that a request is on.
    pub fn resource(&self, request: &Request) -> Option<&'a Resource> {
        declared(self.inventory, &request.resource)
    }

    pub(super) fn side(&self, request: &Request) -> Option<&ResourceSide<'a>> {
        let resource = self.sides.first().and_then(|_| self.resource(request))?;
        self.sides.iter().find(|side| std::ptr::eq(side.resource, resource))
    }

    /// All that decides a request.
    pub(super) fn evaluator<'s>(&'s self, context: &'s RequestContext<'a>, request: &Request) -> Policies<'s> {
        let resource = self.side(request).map(|side| side.access(Principal::Role(context.bind(&self.caller()))));
        Policies { resource, ..self.policies.evaluator(&context.bindings) }
    }

    /// The role's ARN, as a resource's policy would name it.
    pub fn caller(&self) -> Text {
        let name = self.policies.name.clone().unwrap_or_else(|| Text::symbol("<role>"));
        let built = || format!("arn:{}:iam::{}:role/{name}", symbol::partition(), symbol::account()).into();
        self.policies.role.map(Role::arn).or(Arn::parse(&name).map(|_| name.clone())).unwrap_or_else(built)
    }

    /// What the service asks of KMS for a request, with the values that fill it.
    pub(super) fn key_needs(&self, need: &Need, request: &Request) -> Vec<(&'a Need, Choices<'a>)> {
        let facts = self.facts;
        let follows = |(index, _): &&(usize, Need)| facts.needs.get(*index).is_some_and(|it| std::ptr::eq(it, need));
        let choices = || {
            let key = key_arn(self.inventory, self.resource(request)?.key()?.text()?)?;
            let region = Arn::parse(&key).map_or_else(symbol::region, |arn| arn.region.into());
            Some(KEY_VALUES.into_iter().zip([key, region.into()]).collect())
        };
        facts.key_needs.iter().filter(follows).filter_map(|(_, need)| Some((need, choices()?))).collect()
    }
}
