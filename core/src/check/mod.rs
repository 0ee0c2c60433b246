//! Runs `resolve`, `evaluate`, the rules and `grade` for each public call.

mod any_release;
mod assumptions;
mod audit;
mod beyond;
mod cluster;
mod compare;
mod findings;
mod guesses;
mod installation;
mod job;
mod logs;
mod publish;
mod upgrade;
mod view;

use std::collections::BTreeSet;

use rolefit_syntax::text::InputId;
use rolefit_types::{CheckCall, Report};

pub use self::audit::audit;
pub use self::compare::compare;
pub use self::job::USUAL_VALUES;
use self::job::{Job, Run};
pub use self::upgrade::{matrix, upgrade};
use crate::CallError;

/// The files that each cluster is read from.
pub type ClusterInputs = Vec<BTreeSet<InputId>>;

pub fn check(call: &CheckCall) -> Result<Report, CallError> {
    Ok(check_with_inputs(call)?.0)
}

pub fn check_with_inputs(call: &CheckCall) -> Result<(Report, ClusterInputs), CallError> {
    let job = Job::new(call)?;
    let detected = job.detect();
    let report = publish::report(&job, &cluster::Checker::new(&detected).check(Run::FULL));
    Ok((report, job.clusters.iter().map(|cluster| cluster.inputs.clone()).collect()))
}
