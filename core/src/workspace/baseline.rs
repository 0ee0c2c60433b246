//! The file that lists the findings that a repository already had.

use rolefit_types::{Finding, GeneratedFile, Input, Report, Verdict};
use serde::Deserialize;

use super::ledger::{Entry, Ledger};
use super::paths::{joined, parent};
use super::stored::{Stored, VERSION};
use super::{Workspace, counted, set_aside};
use crate::CallError;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Content {
    #[serde(rename = "version")]
    _version: u32,
    findings: Vec<Entry>,
}

fn entries_of(file: &Input) -> Result<Vec<Entry>, CallError> {
    Ok(Stored::parse(file, "baseline")?.content::<Content>()?.findings)
}

const REASON: &str = "It is in the baseline.";

/// Sets aside the findings that the baseline lists. Gives a message if it lists some that have gone.
pub fn apply(workspace: &Workspace<'_>, path: &str, report: &mut Report) -> Result<Option<String>, CallError> {
    let name = workspace.files.name(path);
    if workspace.files.system.kind(path).is_none() {
        return Err(CallError(format!("there is no baseline at {name}: make it with --update-baseline")));
    }
    let entries = entries_of(&workspace.files.read(path)?)?;
    let ledger = Ledger::new(workspace, report, parent(path));
    // A finding that has become a note still keeps its entry in use.
    let matched = ledger.matched(&entries, &report.findings.iter().collect::<Vec<_>>(), |_, _| true);
    let stale = matched.unused(&entries).filter(|entry| is_in_view(workspace, entry, &ledger, parent(path))).count();
    let findings = report.findings.iter().zip(matched.is_known);
    let is_listed: Vec<_> = findings.map(|(finding, is_known)| is_known && !finding.is_note()).collect();
    set_aside(report, &is_listed, REASON);
    let advice = "--update-baseline drops what is fixed, so that it cannot return unseen.";
    Ok((stale > 0).then(|| format!("{name} has {} that no finding matches: {advice}", counted(stale, "line"))))
}

/// The baseline with today's findings, which are then set aside. It keeps the entries that this run did not look at,
/// and refuses to replace a file that is no baseline.
pub fn update(workspace: &Workspace<'_>, path: &str, report: &mut Report) -> Result<GeneratedFile, CallError> {
    let name = workspace.files.name(path);
    if report.verdict == Verdict::Unchecked {
        return Err(CallError(format!("nothing could be checked, so {name} is left as it is")));
    }
    let old = match workspace.files.system.kind(path).map(|_| workspace.files.read(path)).transpose()? {
        Some(file) if !file.text.is_empty() => entries_of(&file)?,
        _ => Vec::new(),
    };
    let ledger = Ledger::new(workspace, report, parent(path));
    let findings: Vec<&Finding> = report.findings.iter().filter(|finding| !finding.is_note()).collect();
    let matched = ledger.matched(&old, &findings, |_, _| true);
    let kept = matched.unused(&old).filter(|entry| !is_in_view(workspace, entry, &ledger, parent(path))).cloned();
    let text = as_json(kept.chain(findings.iter().flat_map(|finding| ledger.entries(finding))));
    let is_listed: Vec<_> = report.findings.iter().map(|finding| !finding.is_note()).collect();
    set_aside(report, &is_listed, REASON);
    Ok(GeneratedFile { name, text, leaves_out: Vec::new() })
}

/// One entry to a line, in order, so that a diff shows what came and went.
fn as_json(entries: impl Iterator<Item = Entry>) -> String {
    let lines = entries.filter_map(|entry| serde_json::to_string(&entry).ok());
    let mut lines: Vec<_> = lines.map(|line| format!("\n    {line}")).collect();
    lines.sort();
    format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{}\n  ]\n}}\n", lines.join(","))
}

/// Whether this run would have had the entry's finding, were it still there. `folder` is the baseline's.
fn is_in_view(workspace: &Workspace<'_>, entry: &Entry, ledger: &Ledger<'_>, folder: &str) -> bool {
    if !workspace.runs_rule(&entry.rule) || entry.controller.as_ref().is_some_and(|id| !workspace.covers_controller(id))
    {
        return false;
    }
    let is_checked = |label: &String| ledger.all_labels.contains(label) || ledger.may_have_checked(label);
    if workspace.covers_path(folder) || entry.cluster.as_ref().is_some_and(is_checked) {
        return true;
    }
    let Some(path) = entry.file.as_ref().map(|file| joined(folder, file)) else { return entry.cluster.is_none() };
    workspace.covers_path(&path)
        || (entry.cluster.is_none()
            && workspace.call.inputs.iter().any(|input| workspace.files.path(&input.name) == path))
}
