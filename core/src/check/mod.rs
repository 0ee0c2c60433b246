//! The calls that judge a set-up.

mod assumptions;
mod audit;
mod beyond;
mod cluster;
mod compare;
mod job;
mod logs;
mod publish;
mod target;
mod upgrade;
mod view;

use std::collections::BTreeSet;

pub use audit::audit;
pub use compare::compare;
pub use job::USUAL_VALUES;
use rolefit_syntax::text::InputId;
use rolefit_types::{CheckCall, Report};
pub use upgrade::{matrix, upgrade};

use self::job::{Job, Pass};
use crate::CallError;

/// The files that each cluster is read from.
pub type ClusterInputs = Vec<BTreeSet<InputId>>;

pub fn check(call: &CheckCall) -> Result<Report, CallError> {
    Ok(check_with_inputs(call)?.0)
}

pub fn check_with_inputs(call: &CheckCall) -> Result<(Report, ClusterInputs), CallError> {
    let job = Job::new(call)?;
    let surveys = job.surveys();
    let judges = cluster::judges(&surveys);
    let report = publish::report(&job, &cluster::judge_all(&judges, Pass { release: None, has_notes: true }));
    Ok((report, job.clusters.iter().map(|cluster| cluster.inputs.clone()).collect()))
}
