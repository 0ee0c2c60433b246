//! A call, validated, read and resolved into clusters.

use std::rc::Rc;

use rolefit_model::catalog::Controller;
use rolefit_types::CheckCall;

use crate::diagnostic::Diagnostic;
use crate::resolve::clusters::{self, Cluster, View};
use crate::resolve::{Detection, Installation, Release, Statements};
use crate::rules::coverage::conflicting_values;
use crate::{CallError, read};

/// The values that the public contract names, which a caller may give whatever the controller.
pub const USUAL_VALUES: [&str; 7] =
    ["partition", "account", "region", "clusterName", "nodeRole", "queueName", "bucket"];

pub struct Job<'a> {
    pub statements: Statements<'a>,
    pub clusters: Vec<Cluster>,
}

/// One run of the rules.
#[derive(Clone, Copy)]
pub struct Pass {
    /// The release of every installation, whatever the inputs and the caller say.
    pub release: Option<Release>,
    pub has_notes: bool,
}

/// What one view of a cluster installs.
pub struct Survey<'a> {
    pub statements: &'a Statements<'a>,
    pub view: &'a View,
    pub detection: Detection<'a, 'a>,
    pub installations: Vec<Installation<'a>>,
}

/// Something for each of a cluster's views, and for each view of each of its firm parts.
pub struct PerView<'a, T> {
    pub cluster: &'a Cluster,
    pub views: Vec<T>,
    pub parts: Vec<Vec<T>>,
}

impl<'a> Job<'a> {
    pub fn new(call: &'a CheckCall) -> Result<Self, CallError> {
        let statements = Statements::new(call)?;
        Ok(Self { clusters: clusters::resolve(read(call), &statements), statements })
    }

    pub fn surveys(&self) -> Vec<PerView<'_, Survey<'_>>> {
        let statements = &self.statements;
        let of = |cluster| {
            let cluster: &Cluster = cluster;
            let survey = |view| {
                let view: &View = view;
                let detection = Detection::new(&view.inventory, statements, &view.pins, &view.roles_used_elsewhere)
                    .in_cluster_called(&cluster.label);
                Survey { statements, view, installations: detection.in_cluster(&view.named), detection }
            };
            let parts = cluster.parts.iter().map(|views| views.iter().map(survey).collect()).collect();
            PerView { cluster, views: cluster.views.iter().map(survey).collect(), parts }
        };
        self.clusters.iter().map(of).collect()
    }

    /// One set of values may serve several controllers, so a name is only wrong if none takes it.
    pub fn unknown_values(&self) -> Vec<Diagnostic> {
        let Statements { call, catalog, named, .. } = &self.statements;
        let ids = |controller: &Rc<Controller>| -> Vec<String> {
            controller.facts().values.iter().map(|value| value.id.clone()).collect()
        };
        let given: Vec<_> = call.values.keys().chain(call.pins.iter().flat_map(|pin| pin.values.keys())).collect();
        let mut known: Vec<String> = USUAL_VALUES.map(String::from).into();
        known.extend(named.iter().flat_map(|named| ids(&named.controller)));
        // A value may also set a CloudFormation parameter, by its name.
        let is_parameter =
            |id: &&&String| id.starts_with(char::is_uppercase) && call.inputs.iter().any(|it| it.text.contains(**id));
        known.extend(given.iter().filter(is_parameter).map(|id| (*id).clone()));
        if given.iter().any(|id| !known.contains(id)) {
            known.extend(catalog.all().iter().flat_map(ids));
        }
        given.iter().filter(|id| !known.contains(id)).map(|id| conflicting_values::unknown_value(id, &known)).collect()
    }
}
