//! The part of the inputs that one role's requests are filled from.

use rolefit_model::catalog::{Facts, Query, Version};
use rolefit_model::{LoggedDenial, Object};
use rolefit_syntax::Value;

use crate::resolve::credentials::{RoleUse, logged};
use crate::resolve::{ClusterFacts, Installation, RolePolicies, visible_to_each};

#[derive(Clone)]
pub struct VisibleInputs<'v, 'a> {
    pub installation: &'a Installation<'a>,
    pub facts: &'a Facts,
    pub release: Version,
    pub stated: &'v ClusterFacts,
    pub policies: &'v RolePolicies<'a>,
    pub role: &'v RoleUse,
    /// The objects that queries may read.
    pub objects: Vec<&'a Object>,
    /// Where requests repeat for the items of a list: the documents that hold the list, each with only one item.
    pub item: Option<Vec<Value>>,
}

impl<'a> VisibleInputs<'_, 'a> {
    /// The inputs as each node class, store or list item sees them. Requests repeat for each.
    pub fn per_context(&self) -> Vec<Self> {
        let mut all = Vec::new();
        for objects in visible_to_each(self.installation, &self.role.hidden) {
            let items =
                self.facts.each_item.as_ref().map(|list| self.installation.by_item(list, &mut objects.iter().copied()));
            let items = items.unwrap_or_default();
            let inputs = Self { objects, item: None, ..*self };
            if items.is_empty() {
                all.push(inputs);
            } else {
                all.extend(items.into_iter().map(|item| Self { item: Some(item), ..inputs.clone() }));
            }
        }
        all
    }

    pub fn query(&self, query: &Query) -> Vec<Value> {
        match (&self.item, &self.facts.each_item) {
            (Some(roots), Some(list)) if list.source == query.source => {
                roots.iter().flat_map(|root| query.test.values(root)).collect()
            }
            _ => self.installation.query_among(query, &mut self.objects.iter().copied()),
        }
    }

    /// The denials in the logs that may be this role's.
    pub fn denials(&self) -> impl Iterator<Item = &'a LoggedDenial> {
        let all = self.installation.inventory.denials.iter();
        all.filter(|denial| logged::may_be_by(denial, self.policies.name.as_deref()))
    }
}
