//! A Crossplane provider's configurations, and which of them each managed resource reads.

use std::rc::Rc;

use rolefit_iam::{Truth, equals};
use rolefit_model::catalog::{ProviderConfigs, ProviderSource};
use rolefit_model::{Inventory, Object};
use rolefit_syntax::Value;

use crate::resolve::Installation;

pub struct Configs<'a> {
    pub facts: Rc<ProviderConfigs>,
    inventory: &'a Inventory,
}

/// The configuration that a resource asks for.
pub struct Wanted<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub is_namespaced: bool,
}

impl<'a> Configs<'a> {
    pub fn of(installation: &Installation<'a>) -> Option<Self> {
        let facts = installation.controller.credentials().provider_configs.clone()?;
        Some(Self { facts, inventory: installation.inventory })
    }

    /// As [`Self::of`], where the inputs hold a configuration.
    pub fn if_any(installation: &Installation<'a>) -> Option<Self> {
        Self::of(installation).filter(|configs| configs.all().next().is_some())
    }

    pub fn group(&self, is_namespaced: bool) -> &str {
        if is_namespaced { &self.facts.namespaced_group } else { &self.facts.group }
    }

    pub fn is_namespaced(&self, object: &Object) -> bool {
        object.group().ends_with(self.group(true))
    }

    pub fn all(&self) -> impl Iterator<Item = &'a Object> {
        let is_config =
            |it: &&Object| it.kind().ends_with("ProviderConfig") && it.group() == self.group(self.is_namespaced(it));
        self.inventory.objects.iter().filter(is_config)
    }

    pub fn resources(&self) -> impl Iterator<Item = &'a Object> {
        let parent = |object: &'a Object| object.group().split_once('.').map(|(_, parent)| parent);
        self.inventory.objects.iter().filter(move |it| parent(it) == Some(self.group(self.is_namespaced(it))))
    }

    pub fn wanted(&self, resource: &'a Object) -> Wanted<'a> {
        let field = |key| resource.value.at(&["spec", "providerConfigRef", key]).map(Value::str);
        let is_namespaced = self.is_namespaced(resource);
        let kind = if is_namespaced { field("kind").unwrap_or("ClusterProviderConfig") } else { "ProviderConfig" };
        Wanted { kind, name: field("name").unwrap_or("default"), is_namespaced }
    }

    pub fn is_read_by(&self, config: &Object, resource: &'a Object) -> bool {
        let wanted = self.wanted(resource);
        let is_elsewhere = || config.namespace().zip(resource.namespace()).is_some_and(|(its, theirs)| its != theirs);
        config.kind() == wanted.kind
            && config.name().is_some_and(|name| equals(name, wanted.name) != Truth::False)
            && self.is_namespaced(config) == wanted.is_namespaced
            && !(wanted.is_namespaced && wanted.kind == "ProviderConfig" && is_elsewhere())
    }

    /// A configuration's `source`, and what is known of it.
    pub fn source(&self, config: &'a Object) -> Option<(&'a Value, Option<&ProviderSource>)> {
        let source = config.value.at(&["spec", "credentials", "source"])?;
        Some((source, self.facts.sources.get(source.str())))
    }
}

/// Whether a package is the one for a resource's service, or the one for all services.
pub fn serves(package: &Object, resource: &Object) -> bool {
    let address = package.value.str_at(&["spec", "package"]).rsplit('/').next().unwrap_or_default();
    let name = address.split([':', '@']).next().unwrap_or_default();
    let mut labels = resource.group().split('.');
    labels.next().zip(labels.next()).is_some_and(|(service, cloud)| {
        name.ends_with(&format!("provider-{cloud}-{service}")) || name.ends_with(&format!("provider-{cloud}"))
    })
}
