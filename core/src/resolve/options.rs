//! What the caller states: the controllers and their releases, values, features, and which files go together.

use std::collections::BTreeMap;
use std::rc::Rc;

use rolefit_model::catalog::{Catalog, Controller, Version};
use rolefit_read::paths::{normalized, under};
use rolefit_syntax::text::{Sources, Span};
use rolefit_types::{CheckCall, Pin};

use super::Release;
use crate::CallError;

/// A call's options, validated against the catalog.
pub struct Options<'a> {
    pub call: &'a CheckCall,
    pub sources: Sources<'a>,
    pub catalog: Catalog,
    /// The controllers that the call itself names. With any, no other is checked.
    pub named: Vec<NamedController>,
    pub pins: Vec<StatedPin>,
}

#[derive(Clone)]
pub struct NamedController {
    pub controller: Rc<Controller>,
    pub release: Option<Release>,
}

pub struct StatedPin {
    pub pin: Pin,
    pub named: Option<NamedController>,
    /// The index among the call's pins. An entry of `clusters` has none, and is one cluster whatever its files say.
    pub index: Option<u32>,
}

/// What the caller sets for one controller in one cluster.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// The call or a pin names the controller.
    pub is_named: bool,
    pub release: Option<Release>,
    /// The release is a pin's, which may have fallen behind the files.
    pub is_release_pinned: bool,
    pub values: BTreeMap<String, String>,
    pub features: BTreeMap<String, bool>,
    /// An index into [`Options::pins`].
    pub pin: Option<usize>,
}

impl<'a> Options<'a> {
    pub fn new(call: &'a CheckCall) -> Result<Self, CallError> {
        let catalog = Catalog::new(&call.catalogs)?;
        let names = call.controller.iter().chain(&call.controllers);
        let named: Vec<_> = names.map(|name| NamedController::parse(&catalog, name)).collect::<Result<_, _>>()?;
        let among = |named: &[NamedController]| match named {
            [] => catalog.all(),
            _ => named.iter().map(|named| named.controller.clone()).collect(),
        };
        validate_features(&call.features, &|| among(&named))?;
        for id in call.except.iter().chain(call.links.iter().filter_map(|link| link.controller.as_ref())) {
            catalog.get(id)?;
        }
        let mut pins = Vec::new();
        for cluster in &call.clusters {
            let pin = Pin {
                name: Some(cluster.name.clone()),
                paths: cluster.paths.clone(),
                var_files: cluster.var_files.clone(),
                ..Pin::default()
            };
            pins.push(StatedPin { pin, named: None, index: None });
        }
        for (index, pin) in (0..).zip(&call.pins) {
            let own = pin.controller.as_deref().map(|name| NamedController::parse(&catalog, name)).transpose()?;
            validate_features(&pin.features, &|| among(own.as_slice()))?;
            let is_asked_for =
                |own: &NamedController| named.iter().any(|named| named.controller.id == own.controller.id);
            if named.is_empty() || own.as_ref().is_none_or(is_asked_for) {
                pins.push(StatedPin { pin: pin.clone(), named: own, index: Some(index) });
            }
        }
        Ok(Self { call, sources: Sources::new(&call.inputs), catalog, named, pins })
    }

    /// The controllers to look for.
    pub fn controllers(&self) -> Vec<Rc<Controller>> {
        if !self.named.is_empty() {
            let mut named: Vec<_> = self.named.iter().map(|named| named.controller.clone()).collect();
            named.dedup_by(|one, other| one.id == other.id);
            return named;
        }
        let mut all = self.catalog.all();
        all.retain(|controller| !self.call.except.contains(&controller.id));
        all
    }

    pub fn named_controller(&self, controller: &Controller) -> Option<&NamedController> {
        self.named.iter().find(|named| named.controller.id == controller.id)
    }

    /// Whether the caller gave the file by name, as opposed to a walk of a folder finding it.
    pub fn is_chosen(&self, span: Span) -> bool {
        self.sources.input(span.input).is_some_and(|input| !input.discovered)
    }

    pub fn path_of(&self, span: Span) -> String {
        self.sources.input(span.input).map(|input| normalized(&input.name)).unwrap_or_default()
    }

    /// A controller's settings in a cluster that has these pins. The call's own settings win.
    pub fn settings(&self, controller: &Controller, pins: &[usize]) -> Settings {
        let own = pins.iter().filter_map(|index| Some((*index, self.pins.get(*index)?)));
        let is_for_it = |pin: &StatedPin| pin.named.as_ref().is_some_and(|named| named.controller.id == controller.id);
        let general = own.clone().filter(|(_, pin)| pin.named.is_none());
        let applying: Vec<_> = general.chain(own.filter(|(_, pin)| is_for_it(pin))).collect();
        let pinned = applying.iter().rev().find_map(|(_, pin)| pin.named.as_ref());
        let given = self.named_controller(controller).and_then(|named| named.release);
        let mut settings = Settings {
            is_named: pinned.is_some() || self.named_controller(controller).is_some(),
            release: given.or(pinned.and_then(|named| named.release)),
            is_release_pinned: given.is_none(),
            pin: applying.last().map(|(index, _)| *index),
            ..Settings::default()
        };
        let layers = applying.iter().map(|(_, it)| (&it.pin.values, &it.pin.features));
        for (values, features) in layers.chain([(&self.call.values, &self.call.features)]) {
            settings.values.extend(values.clone());
            settings.features.extend(features.clone());
        }
        settings
    }

    /// The values that hold for a whole cluster with these pins.
    pub fn values(&self, pins: &[usize]) -> BTreeMap<String, String> {
        let pinned = pins.iter().filter_map(|index| self.pins.get(*index)).flat_map(|it| &it.pin.values);
        pinned.chain(&self.call.values).map(|(id, value)| (id.clone(), value.clone())).collect()
    }
}

impl StatedPin {
    pub fn covers(&self, path: &str) -> bool {
        self.pin.paths.iter().any(|own| under(path, &normalized(own)).is_some())
    }
}

impl NamedController {
    /// Reads `id` or `id@release`.
    fn parse(catalog: &Catalog, name: &str) -> Result<Self, CallError> {
        let (id, release) = name.split_once('@').map_or((name, None), |(id, release)| (id, Some(release)));
        let controller = catalog.get(id)?;
        let release = release.map(|release| named_release(&controller, release)).transpose()?;
        Ok(Self { controller, release })
    }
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

/// As [`named_release`], for a call whose answer could not warn that another release stood in.
pub fn known_release(controller: &Controller, text: &str) -> Result<Version, CallError> {
    match named_release(controller, text)? {
        Release::Newer { stated, checked } => Err(CallError(format!(
            "the catalog lacks {} {stated}; the last release before it is {checked}",
            controller.id
        ))),
        release => Ok(release.stated()),
    }
}

/// `controllers` is called only if there are features, since listing them all is slow.
pub fn validate_features(
    features: &BTreeMap<String, bool>,
    controllers: &dyn Fn() -> Vec<Rc<Controller>>,
) -> Result<(), CallError> {
    if features.is_empty() {
        return Ok(());
    }
    let controllers = controllers();
    let known: Vec<_> = controllers.iter().flat_map(|it| &it.facts().features).map(|it| it.id.as_str()).collect();
    match features.keys().find(|id| !known.contains(&id.as_str())) {
        Some(id) => Err(CallError(format!("there is no feature `{id}`; the features are: {}", known.join(", ")))),
        None => Ok(()),
    }
}
