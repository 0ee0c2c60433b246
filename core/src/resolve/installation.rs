//! A controller as the inputs install it, and the cluster around it as the rules see it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rolefit_model::catalog::{Controller, Range, Version};
use rolefit_model::{Addon, HelmRelease, Inventory, Object};
use rolefit_syntax::Value;
use rolefit_syntax::text::{Sources, Span, Text};

use super::credentials::path::CredentialPath;
use super::{ClusterFacts, Settings};
use crate::diagnostic::Premise;

/// One that only the caller names has none of the parts.
#[derive(Debug, Clone)]
pub struct Installation<'a> {
    pub inventory: &'a Inventory,
    pub controller: Rc<Controller>,
    /// The chart's release, or a values file that was recognised as this controller's.
    pub helm: Option<&'a HelmRelease>,
    /// Further values files that were given beside it.
    pub more_values: Vec<&'a HelmRelease>,
    pub workload: Option<&'a Object>,
    pub addon: Option<&'a Addon>,
    /// The objects that install it as a package, such as Crossplane's `Provider`s.
    pub packages: Vec<&'a Object>,
    /// The values in the inputs that state its release: image, package reference, chart or add-on version.
    pub release_values: Vec<Value>,
    /// What shows it, where its pods are not in the inputs.
    pub known_role: Option<KnownRole>,
    pub settings: Settings,
    /// The caller named it, or gave its files by name, and so stated that what is given beside them is its own.
    pub is_stated: bool,
    /// Why it is taken to be this controller, where nothing declares or states that.
    pub guess: Option<Premise>,
    pub(super) kinds: Kinds,
}

/// The positions of an inventory's objects, by kind and group.
pub(super) type Kinds = Rc<OnceCell<BTreeMap<(String, String), Vec<usize>>>>;

/// The role of a controller whose pods are deployed from somewhere else.
#[derive(Debug, Clone)]
pub struct KnownRole {
    pub path: CredentialPath<'static>,
    pub role: Text,
    pub span: Span,
}

impl<'a> Installation<'a> {
    pub fn new(inventory: &'a Inventory, controller: Rc<Controller>, settings: Settings) -> Self {
        Self {
            inventory,
            controller,
            helm: None,
            more_values: Vec::new(),
            workload: None,
            addon: None,
            packages: Vec::new(),
            release_values: Vec::new(),
            known_role: None,
            is_stated: settings.is_named,
            settings,
            guess: None,
            kinds: Rc::default(),
        }
    }

    /// Where the inputs install it, or nowhere.
    pub fn place(&self) -> Span {
        let chart = self.helm.map(|helm| helm.chart.as_ref().unwrap_or(&helm.values));
        let name = self.workload.and_then(|workload| workload.value.at(&["metadata", "name"]));
        let parts = [self.release_values.first(), chart, self.addon.map(|addon| &addon.name), name];
        parts.into_iter().flatten().map(|value| value.span).find(|span| span.is_somewhere()).unwrap_or_default()
    }

    /// Whether the inputs show its chart, values, workload, add-on or package.
    pub fn has_pod(&self) -> bool {
        self.helm.is_some()
            || self.workload.is_some()
            || self.addon.is_some()
            || !self.release_values.is_empty()
            || self.has_objects_with_pods()
    }

    fn has_objects_with_pods(&self) -> bool {
        self.controller.service_account.is_none()
            && self.controller.credentials().pods.iter().any(|pod| !self.query(&pod.at).is_empty())
    }

    /// Whether a setting shows that it does not talk to AWS.
    pub fn is_ruled_out(&self) -> bool {
        self.controller.detect.unless.iter().any(|sign| !self.query(sign).is_empty())
    }

    /// Many workloads call AWS only where they are set to, which naming one states.
    pub fn may_call_aws(&self) -> bool {
        let requires = &self.controller.detect.requires;
        requires.is_empty() || self.settings.is_named || requires.iter().any(|sign| !self.query(sign).is_empty())
    }

    /// Naming a controller, or showing its installation, states its default features.
    pub fn states_defaults(&self) -> bool {
        self.settings.is_named || self.has_pod()
    }

    /// Whether the inputs hold an object that makes it call AWS, such as a store or an issuer for AWS.
    pub fn has_sign(&self) -> bool {
        self.controller.detect.signs.iter().any(|sign| !self.query(sign).is_empty())
    }

    pub fn is_role_optional(&self) -> bool {
        self.controller.service_account.as_ref().is_some_and(|usual| usual.is_role_optional)
    }
}

/// All that the rules over a whole cluster see.
#[derive(Clone, Copy)]
pub struct ClusterContext<'a> {
    pub inventory: &'a Inventory,
    pub sources: &'a Sources<'a>,
    pub stated: &'a ClusterFacts,
    pub installations: &'a [Installation<'a>],
    /// Where the policies and the roles are that the cluster's workloads and nodes run under.
    pub linked_policies: &'a BTreeSet<Span>,
    pub lint_all: bool,
}

impl ClusterContext<'_> {
    /// Whether the caller gave the declaration by name, or something in the cluster runs under it.
    pub fn is_wanted(&self, declaration: Span) -> bool {
        let input = self.sources.input(declaration.input);
        input.is_some_and(|input| self.lint_all || !input.discovered || self.linked_policies.contains(&declaration))
    }
}

/// An installation at one release.
pub struct Target<'a> {
    pub installation: &'a Installation<'a>,
    release: Version,
}

impl<'a> Target<'a> {
    pub fn new(installation: &'a Installation<'a>, release: Version) -> Self {
        Self { installation, release }
    }

    /// For messages. What a rule finds may depend on the release only through [`Self::is_in`].
    pub fn release(&self) -> Version {
        self.release
    }

    /// The range has to be one of the catalog's, since releases that those do not tell apart share one answer.
    pub fn is_in(&self, releases: &Range) -> bool {
        releases.contains(self.release)
    }
}
