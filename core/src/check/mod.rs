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

pub use audit::audit;
pub use compare::compare;
pub use job::USUAL_VALUES;
use rolefit_types::{CheckCall, Report};
pub use upgrade::{matrix, upgrade};

use self::job::{Job, Pass};
use crate::CallError;

pub fn check(call: &CheckCall) -> Result<Report, CallError> {
    let job = Job::new(call)?;
    let surveys = job.surveys();
    let judges = cluster::judges(&surveys);
    Ok(publish::report(&job, &cluster::judge_all(&judges, Pass { release: None, has_notes: true })))
}
