//! The errors and warnings of each release, after the workspace's silences, severities and baseline.

use rolefit_types::{CheckCall, CommandCall, ReleaseCounts, Severity};

use super::{Workspace, silences};
use crate::{CallError, check};

/// Where the workspace may change the counts, this checks both ends of each run of releases that count alike, and the
/// others only if those differ.
pub fn matrix(workspace: &Workspace<'_>) -> Result<Vec<ReleaseCounts>, CallError> {
    let mut releases = check::matrix(&workspace.call)?;
    if !may_change_counts(workspace) {
        return Ok(releases);
    }
    let id = match workspace.named_controllers().next() {
        Some(id) => id.to_owned(),
        None => check::check(&workspace.call)?.targets.pop().map(|target| target.controller).unwrap_or_default(),
    };
    let count = |row: &ReleaseCounts| counts(workspace, format!("{id}@{}", row.release));
    for run in releases.chunk_by_mut(|one, other| (one.errors, one.warnings) == (other.errors, other.warnings)) {
        let first = run.first().map(count).transpose()?;
        let last = run.last().map(count).transpose()?;
        for row in run {
            (row.errors, row.warnings) = match first {
                Some(counts) if first == last => counts,
                _ => count(row)?,
            };
        }
    }
    Ok(releases)
}

fn may_change_counts(workspace: &Workspace<'_>) -> bool {
    workspace.config.as_ref().is_some_and(|config| !config.settings.rules.is_empty())
        || workspace.baseline.is_some()
        || !workspace.files.unread.is_empty()
        || !silences::collect(workspace, &workspace.call.inputs).is_empty()
}

/// The errors and the warnings with a controller at one release.
fn counts(workspace: &Workspace<'_>, controller: String) -> Result<(u32, u32), CallError> {
    let check = CheckCall { controller: Some(controller), ..workspace.command.check.clone() };
    let command = CommandCall { check, ..workspace.command.clone() };
    let workspace = Workspace::open(workspace.files.system, &command)?;
    let mut report = workspace.report_without_trying_fixes()?;
    workspace.filter(&mut report)?;
    let count = |severity| report.findings.iter().filter(|finding| finding.severity == severity).count() as u32;
    Ok((count(Severity::Error), count(Severity::Warning)))
}
