//! The file that lists the findings that a repository already had.

use rolefit_types::{Finding, GeneratedFile, Input, Report, Severity, Verdict};
use serde::Deserialize;

use super::known::{Entry, Ledger, set_aside};
use super::paths::{is_within, joined, parent};
use super::stored::{Stored, VERSION};
use super::{Workspace, counted};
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

fn is_alarm(finding: &&Finding) -> bool {
    finding.severity != Severity::Info
}

impl Workspace<'_> {
    /// Sets aside the findings that the baseline lists. Gives what there is to say of its other entries.
    pub(super) fn apply_baseline(&self, path: &str, report: &mut Report) -> Result<Option<String>, CallError> {
        let name = self.files.name(path);
        if self.files.system.kind(path).is_none() {
            return Err(CallError(format!("there is no baseline at {name}: make it with --update-baseline")));
        }
        let entries = entries_of(&self.files.read(path)?)?;
        let ledger = Ledger::new(self, report, parent(path));
        // A finding that has become a note still keeps its entry in use.
        let matched = ledger.matched(&entries, &report.findings.iter().collect::<Vec<_>>(), |_, _| true);
        let left = entries.iter().zip(matched.is_left).filter(|(_, is_left)| *is_left);
        let stale = left.filter(|(entry, _)| self.is_in_view(entry, &ledger, parent(path))).count();
        let is_known = report.findings.iter().zip(matched.is_known).map(|(finding, known)| known && is_alarm(&finding));
        let is_known: Vec<_> = is_known.collect();
        set_aside(report, &is_known, "It is in the baseline.");
        let advice = "--update-baseline drops what is fixed, so that it cannot return unseen.";
        Ok((stale > 0).then(|| format!("{name} has {} that no finding matches: {advice}", counted(stale, "line"))))
    }

    /// The baseline with today's findings, which are then set aside. It keeps the entries that this run did not look
    /// at, and refuses to replace a file that is no baseline.
    pub(super) fn update_baseline(&self, path: &str, report: &mut Report) -> Result<GeneratedFile, CallError> {
        let name = self.files.name(path);
        if report.verdict == Verdict::Unchecked {
            return Err(CallError(format!("nothing could be checked, so {name} is left as it is")));
        }
        let old = self.files.system.kind(path).map(|_| self.files.read(path)).transpose()?;
        let old = old.filter(|file| !file.text.is_empty()).as_ref().map(entries_of).transpose()?.unwrap_or_default();
        let ledger = Ledger::new(self, report, parent(path));
        let alarms: Vec<_> = report.findings.iter().filter(is_alarm).collect();
        let left = old.iter().zip(ledger.matched(&old, &alarms, |_, _| true).is_left);
        let kept = left.filter(|(entry, is_left)| *is_left && !self.is_in_view(entry, &ledger, parent(path)));
        let entries = kept.map(|(entry, _)| entry.clone()).chain(alarms.iter().flat_map(|alarm| ledger.entries(alarm)));
        let mut lines: Vec<_> = entries.filter_map(|entry| serde_json::to_string(&entry).ok()).collect();
        lines.sort();
        let lines: Vec<_> = lines.iter().map(|line| format!("\n    {line}")).collect();
        let is_known: Vec<_> = report.findings.iter().map(|finding| is_alarm(&finding)).collect();
        set_aside(report, &is_known, "It is in the baseline.");
        let text = format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{}\n  ]\n}}\n", lines.join(","));
        Ok(GeneratedFile { name, text, leaves_out: Vec::new() })
    }

    /// Whether this run would have had the entry's finding, were it still there.
    fn is_in_view(&self, entry: &Entry, ledger: &Ledger<'_>, folder: &str) -> bool {
        if !self.runs(&entry.rule) || entry.controller.as_ref().is_some_and(|id| !self.asks_for(id)) {
            return false;
        }
        let is_checked = |label: &String| ledger.all_labels.contains(label) || ledger.may_hold(label);
        if self.paths.iter().any(|path| is_within(path, folder)) || entry.cluster.as_ref().is_some_and(is_checked) {
            return true;
        }
        let Some(path) = entry.file.as_ref().map(|file| joined(folder, file)) else { return entry.cluster.is_none() };
        self.paths.iter().any(|checked| is_within(checked, &path))
            || (entry.cluster.is_none() && self.call.inputs.iter().any(|input| self.files.path(&input.name) == path))
    }
}
