//! A call, validated and read.

use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_types::CheckCall;

use super::cluster::{Cluster, Depth};
use crate::finding::Finding;
use crate::join::join;
use crate::rules::coverage::conflicting_values;
use crate::target::{Certainty, Choices, Installation, Release, Stated, installations, recognise_by_policy};
use crate::{CallError, read};
use rolefit_model::Scope;
use rolefit_model::catalog::{Catalog, Controller, Version};
use rolefit_syntax::text::Sources;

/// The values that the public contract names, which a caller may give whatever the controller.
pub const USUAL_VALUES: [&str; 7] =
    ["partition", "account", "region", "clusterName", "nodeRole", "queueName", "bucket"];

pub struct Job<'a> {
    pub call: &'a CheckCall,
    pub sources: Sources<'a>,
    pub catalog: Catalog,
    pub controller: Option<Rc<Controller>>,
    pub release: Option<Release>,
    pub scopes: Vec<Scope>,
}

/// What one scope installs and states.
pub struct Survey<'a> {
    pub scope: &'a Scope,
    pub stated: Stated,
    pub installations: Vec<Installation<'a>>,
}

/// Reads `id` or `id@release`.
fn named_controller(catalog: &Catalog, name: &str) -> Result<(Rc<Controller>, Option<Release>), CallError> {
    let (id, release) = name.split_once('@').map_or((name, None), |(id, release)| (id, Some(release)));
    let controller = catalog.get(id)?;
    let release = release.map(|release| named_release(&controller, release)).transpose()?;
    Ok((controller, release))
}

pub fn named_release(controller: &Controller, text: &str) -> Result<Release, CallError> {
    let newest = controller.releases.last().copied().filter(|_| text == "latest").map(Release::Known);
    let release = newest.or_else(|| Release::parse(controller, text).filter(|_| !text.trim().is_empty()));
    release.filter(|release| release.checked().is_some()).ok_or_else(|| {
        let known = match &controller.releases[..] {
            [first, .., last] => format!("its releases run from {first} to {last}"),
            few => format!("its only release is {}", few.first().map(ToString::to_string).unwrap_or_default()),
        };
        CallError(format!("`{text}` is not a known release of {}: {known}", controller.id))
    })
}

/// For an answer that has no place for a warning that another release stood in.
pub fn known_release(controller: &Controller, text: &str) -> Result<Version, CallError> {
    match named_release(controller, text)? {
        Release::Newer { stated, checked } => Err(CallError(format!(
            "the catalog lacks {} {stated}; the last release before it is {checked}",
            controller.id
        ))),
        release => Ok(release.stated()),
    }
}

pub fn validate_features(
    features: &BTreeMap<String, bool>,
    controllers: &dyn Fn() -> Vec<Rc<Controller>>,
) -> Result<(), CallError> {
    for id in features.keys() {
        let controllers = controllers();
        let known =
            controllers.iter().flat_map(|controller| &controller.facts().features).map(|feature| feature.id.as_str());
        if known.clone().all(|known| known != id) {
            let known = known.collect::<Vec<_>>().join(", ");
            return Err(CallError(format!("there is no feature `{id}`; the features are: {known}")));
        }
    }
    Ok(())
}

impl<'a> Job<'a> {
    pub fn new(call: &'a CheckCall) -> Result<Self, CallError> {
        let catalog = Catalog::new(&call.catalogs)?;
        let named = call.controller.as_deref().map(|name| named_controller(&catalog, name)).transpose()?;
        let (controller, release) = named.map_or((None, None), |(controller, release)| (Some(controller), release));
        let mut job =
            Self { call, sources: Sources::new(&call.inputs), catalog, controller, release, scopes: Vec::new() };
        validate_features(&call.features, &|| {
            job.controller.clone().map_or_else(|| job.catalog.all(), |named| vec![named])
        })?;
        for id in &call.except {
            job.catalog.get(id)?;
        }
        job.scopes = join(read(call), call);
        if job.scopes.is_empty() {
            job.scopes.push(Scope::default());
        }
        Ok(job)
    }

    pub fn choices(&self, depth: Depth) -> Choices<'a> {
        Choices { values: &self.call.values, features: &self.call.features, lists_unsent: depth != Depth::Counts }
    }

    /// One set of values may serve several controllers, so a name is only wrong if none takes it.
    pub fn unknown_values(&self) -> Vec<Finding> {
        let ids = |controller: &Rc<Controller>| {
            controller.facts().values.iter().map(|value| value.id.clone()).collect::<Vec<_>>()
        };
        let mut known: Vec<String> = USUAL_VALUES.map(String::from).into();
        known.extend(self.controller.iter().flat_map(ids));
        // A value may also set a CloudFormation parameter, by its name.
        let is_parameter = |id: &&String| {
            id.starts_with(char::is_uppercase) && self.call.inputs.iter().any(|input| input.text.contains(*id))
        };
        known.extend(self.call.values.keys().filter(is_parameter).cloned());
        if self.call.values.keys().any(|id| !known.contains(id)) {
            known.extend(self.catalog.all().iter().flat_map(ids));
        }
        self.call
            .values
            .keys()
            .filter(|id| !known.contains(id))
            .map(|id| conflicting_values::unknown_value(id, &known))
            .collect()
    }

    pub fn surveys(&self) -> Vec<Survey<'_>> {
        let survey = |scope| {
            let scope: &Scope = scope;
            let installations = installations(&scope.inventory, &self.catalog, self.controller.as_ref(), &self.sources);
            Survey { scope, stated: Stated::new(&scope.inventory, &self.call.values), installations }
        };
        let mut surveys: Vec<_> = self.scopes.iter().map(survey).collect();
        // An object of a controller's kind may be no more than what holds the policy, as with Crossplane.
        let is_settled =
            |installation: &Installation<'_>| self.controller.is_some() || installation.place().is_somewhere();
        if !surveys.iter().flat_map(|survey| &survey.installations).any(is_settled) {
            self.assume_installation(&mut surveys);
        }
        for survey in surveys.iter_mut().filter(|_| self.controller.is_none()) {
            survey.installations.retain(|installation| !self.call.except.contains(&installation.controller.id));
        }
        surveys
    }

    /// Where nothing installs a controller, the named one is checked wherever its policy seems to be.
    fn assume_installation<'s>(&'s self, surveys: &mut [Survey<'s>]) {
        let Some(controller) = &self.controller else {
            for survey in surveys {
                let is_new = |guess: &Installation<'_>| {
                    survey.installations.iter().all(|known| known.controller.id != guess.controller.id)
                };
                let guess = recognise_by_policy(&survey.scope.inventory, &self.catalog, &self.sources).filter(is_new);
                survey.installations.extend(guess);
            }
            return;
        };
        let named =
            |survey: &Survey<'s>| Installation::new(&survey.scope.inventory, controller.clone(), Certainty::Named);
        let fits: Vec<_> =
            surveys.iter().map(|survey| if surveys.len() > 1 { named(survey).policy_coverage() } else { 0 }).collect();
        let best = fits.iter().max().and_then(|most| fits.iter().position(|fit| fit == most));
        for (index, survey) in surveys.iter_mut().enumerate() {
            if Some(index) == best || fits[index] >= 70 {
                survey.installations.push(named(survey));
            }
        }
    }

    pub fn clusters<'s>(&'s self, surveys: &'s [Survey<'s>]) -> Vec<Cluster<'s>> {
        surveys.iter().map(|survey| Cluster::new(self, survey)).collect()
    }
}
