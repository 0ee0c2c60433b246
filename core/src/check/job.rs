//! A call, validated, read and resolved into clusters.

use std::rc::Rc;

use rolefit_model::catalog::Controller;
use rolefit_types::CheckCall;

use crate::diagnostic::Diagnostic;
use crate::resolve::clusters::{self, Cluster, View};
use crate::resolve::{Detection, Installation, Options, Release};
use crate::rules::coverage::conflicting_values;
use crate::{CallError, read};

/// The values that the public contract names, which a caller may give whatever the controller.
pub const USUAL_VALUES: [&str; 7] =
    ["partition", "account", "region", "clusterName", "nodeRole", "queueName", "bucket"];

pub struct Job<'a> {
    pub options: Options<'a>,
    pub clusters: Vec<Cluster>,
}

/// One run of the rules. `matrix` and `upgrade` make many runs over one job.
#[derive(Clone, Copy)]
pub struct Run {
    /// Overrides the release of every installation, whatever the inputs and the caller say.
    pub release: Option<Release>,
    pub with_notes: bool,
}

impl Run {
    pub const FULL: Self = Self { release: None, with_notes: true };

    /// A run for the errors and warnings of one release.
    pub fn at(release: Release) -> Self {
        Self { release: Some(release), with_notes: false }
    }
}

/// One view of a cluster, with the controllers that it installs.
pub struct DetectedView<'a> {
    pub options: &'a Options<'a>,
    pub cluster: &'a Cluster,
    pub view: &'a View,
    pub detection: Detection<'a, 'a>,
    pub installations: Vec<Installation<'a>>,
}

/// One `T` for each of [`Cluster::views`] and [`Cluster::parts`].
pub struct PerView<T> {
    pub views: Vec<T>,
    pub parts: Vec<Vec<T>>,
}

impl<T> PerView<T> {
    pub fn new<'s, S>(views: &'s [S], parts: &'s [Vec<S>], make: impl Fn(&'s S) -> T) -> Self {
        let make_all = |views: &'s [S]| views.iter().map(&make).collect();
        Self { views: make_all(views), parts: parts.iter().map(|views| make_all(views)).collect() }
    }
}

impl<'a> DetectedView<'a> {
    fn new(options: &'a Options<'a>, cluster: &'a Cluster, view: &'a View) -> Self {
        let detection = Detection::in_view(view, &cluster.label, options);
        Self { options, cluster, view, installations: detection.all_installations(&view.named), detection }
    }
}

impl<'a> Job<'a> {
    pub fn new(call: &'a CheckCall) -> Result<Self, CallError> {
        let options = Options::new(call)?;
        Ok(Self { clusters: clusters::resolve(read(call), &options), options })
    }

    /// Finds the installations in each cluster.
    pub fn detect<'j>(&'j self) -> Vec<PerView<DetectedView<'j>>> {
        let in_cluster = |cluster: &'j Cluster| {
            PerView::new(&cluster.views, &cluster.parts, |view| DetectedView::new(&self.options, cluster, view))
        };
        self.clusters.iter().map(in_cluster).collect()
    }

    /// One set of values may serve several controllers, so a value's name is wrong only if no controller takes it.
    pub fn unknown_values(&self) -> Vec<Diagnostic> {
        let Options { call, catalog, named, .. } = &self.options;
        let value_ids = |controller: &Rc<Controller>| -> Vec<String> {
            controller.facts().values.iter().map(|value| value.id.clone()).collect()
        };
        // A value may also set a CloudFormation parameter, by its name.
        let is_parameter =
            |id: &str| id.starts_with(char::is_uppercase) && call.inputs.iter().any(|input| input.text.contains(id));

        let given: Vec<_> = call.values.keys().chain(call.pins.iter().flat_map(|pin| pin.values.keys())).collect();
        let mut known: Vec<String> = USUAL_VALUES.map(String::from).into();
        known.extend(named.iter().flat_map(|named| value_ids(&named.controller)));
        known.extend(given.iter().copied().filter(|id| is_parameter(id)).cloned());
        // Parsing the whole catalog is slow, so that comes last.
        if given.iter().any(|id| !known.contains(id)) {
            known.extend(catalog.all().iter().flat_map(value_ids));
        }
        given.iter().filter(|id| !known.contains(id)).map(|id| conflicting_values::unknown_value(id, &known)).collect()
    }
}

/// The installations in every view of every cluster.
pub fn installations<'d, 'a>(detected: &'d [PerView<DetectedView<'a>>]) -> impl Iterator<Item = &'d Installation<'a>> {
    detected.iter().flat_map(|cluster| &cluster.views).flat_map(|view| &view.installations)
}
