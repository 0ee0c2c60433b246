//! The answers of `rolefit check` and `rolefit fix`: what is shown, and how the run ends.

use rolefit_types::{
    CommandChecked, CommandFixed, CommandFixedFile, CommandOutcome, FailOn, Finding, Input, Location, Pin,
    RenderOptions, Report, ReportFormat, Severity, Status, Verdict,
};

use super::open::label_of;
use super::paths::{STDIN, is_within, relative};
use super::walk::repository_of;
use super::{Workspace, counted, id_of, regrade};
use crate::CallError;
use crate::report::{escape, render};
use crate::secrets::Secrets;

impl Workspace<'_> {
    pub fn run_check(&self) -> Result<CommandChecked, CallError> {
        let (mut report, mut messages) = self.check()?;
        let mut baseline = None;
        if self.command.update_baseline {
            let path =
                self.baseline.as_ref().ok_or_else(|| CallError("--update-baseline needs --baseline FILE".into()))?;
            let alarms = report.findings.iter().filter(|finding| finding.severity != Severity::Info).count();
            let file = self.update_baseline(path, &mut report)?;
            messages.push(format!("Wrote {} to {}.", counted(alarms, "finding"), file.name));
            baseline = Some(file);
            regrade(&mut report);
        }
        let empty = self.empty_pins(&report);
        let (outcome, failed_by) = self.outcome(&report, !empty.is_empty());
        messages.extend(
            empty.iter().map(|pin| format!("error: there is nothing to check in {pin}, which the config pins")),
        );
        let look = self.command.render.clone().map(|look| RenderOptions { failed_by: failed_by.clone(), ..look });
        if look.as_ref().is_none_or(|look| look.format == ReportFormat::Sarif) {
            messages.extend(failed_by.map(|cause| format!("Failed because of {cause}.")));
        }
        let (output, report) = match look {
            Some(look) => (self.show(report, &look), None),
            None => (String::new(), Some(report)),
        };
        Ok(CommandChecked { outcome, report, output, messages, baseline })
    }

    pub fn run_fix(&self) -> Result<CommandFixed, CallError> {
        let (mended, report) = self.mend()?;
        let secrets = Secrets::new(&self.call.inputs);
        let pairs = self.call.inputs.iter().zip(&mended.inputs).enumerate();
        let files = pairs.filter(|(_, (old, new))| old.text != new.text).map(|(index, (old, new))| {
            let starts: Vec<_> = old.text.match_indices('\n').map(|(at, _)| at).collect();
            let line = |at: usize| starts.partition_point(|start| *start < at) as u32 + 1;
            let secret_lines =
                secrets.ranges(index).iter().flat_map(|range| line(range.start)..=line(range.end)).collect();
            CommandFixedFile { name: old.name.clone(), before: old.text.clone(), after: new.text.clone(), secret_lines }
        });
        let look = self.command.render.clone().unwrap_or_default();
        let sources: Vec<_> =
            mended.inputs.iter().chain(self.config.iter().map(|config| &config.file)).cloned().collect();
        Ok(CommandFixed {
            outcome: match report.verdict {
                Verdict::Fail => CommandOutcome::Failed,
                Verdict::Unchecked => CommandOutcome::CouldNotCheck,
                Verdict::Pass | Verdict::Partial | Verdict::Warn => CommandOutcome::Passed,
            },
            files: files.collect(),
            remaining: if report.verdict == Verdict::Pass { String::new() } else { render(&report, &sources, &look) },
            fixed: mended.fixed,
        })
    }

    /// For an answer that has no place for findings on the files.
    pub fn unread_messages(&self) -> Vec<String> {
        let hiding = self.files.unread.iter().filter(|unread| unread.missing.is_some());
        hiding.map(|unread| format!("warning: {}", unread.finding.message)).collect()
    }

    /// The labels of the config's entries under which there was nothing to check.
    fn empty_pins(&self, report: &Report) -> Vec<String> {
        let findings = || report.findings.iter().chain(&report.silenced).filter(|it| it.severity == Severity::Error);
        let is_busy = |index: u32, pin: &Pin| {
            let is_inside = |place: &Location| {
                pin.paths.iter().any(|path| is_within(&self.files.path(path), &self.files.path(&place.input)))
            };
            let is_checked = |target| findings().any(|error| error.is_for(target));
            let checked = || report.targets.iter().filter(|it| it.status != Status::Unchecked || is_checked(it));
            let chains = checked().map(|it| &it.chain).chain(report.identities.iter().map(|it| &it.chain));
            let places = chains.flatten().filter_map(|link| link.location.as_ref());
            checked().any(|target| target.pin == Some(index))
                || (pin.controller.is_none() && places.chain(findings().flat_map(|it| &it.locations)).any(is_inside))
        };
        let is_whole = self.command.pod.is_none() && self.command.role.is_none();
        let is_asked = |pin: &Pin| match &pin.controller {
            Some(named) => is_whole && self.asks_for(id_of(named)),
            None => is_whole && self.asked().next().is_none(),
        };
        let pins = (0..).zip(&self.call.pins).filter(|(index, pin)| is_asked(pin) && !is_busy(*index, pin));
        pins.map(|(_, pin)| label_of(pin)).collect()
    }

    /// How the run ends, and the cause where the report does not show one.
    fn outcome(&self, report: &Report, has_empty_pin: bool) -> (CommandOutcome, Option<String>) {
        let configured = self.config.as_ref().map(|config| &config.settings.fail_on);
        let fail_on = configured.filter(|_| self.command.fail_on.is_empty()).unwrap_or(&self.command.fail_on);
        let without_findings = &mut Report { findings: Vec::new(), requests: Vec::new(), ..report.clone() };
        regrade(without_findings);
        let is_open = report.targets.is_empty() || without_findings.verdict != Verdict::Pass;
        let (outcome, cause) = match report.verdict {
            Verdict::Fail => (CommandOutcome::Failed, None),
            Verdict::Unchecked => (CommandOutcome::CouldNotCheck, None),
            _ if has_empty_pin => (CommandOutcome::CouldNotCheck, Some("an entry of the config with nothing to check")),
            Verdict::Warn if fail_on.contains(&FailOn::Warning) => {
                (CommandOutcome::Failed, Some("`--fail-on warning`"))
            }
            _ if is_open && fail_on.contains(&FailOn::Unchecked) => {
                (CommandOutcome::Failed, Some("`--fail-on unchecked`"))
            }
            _ => (CommandOutcome::Passed, None),
        };
        (outcome, cause.map(Into::into))
    }

    fn show(&self, mut report: Report, look: &RenderOptions) -> String {
        let notes = self.footnotes(&report, look);
        let shown = match look.format {
            ReportFormat::Sarif | ReportFormat::Github => {
                let sources = self.name_from_root(&mut report);
                render(&report, &sources, look)
            }
            ReportFormat::Text if self.command.since.is_some() && !look.verbose => {
                crate::report::render_change(&report, &self.sources, look)
            }
            _ => render(&report, &self.sources, look),
        };
        match look.format {
            ReportFormat::Sarif => shown,
            ReportFormat::Markdown => {
                shown + &notes.iter().map(|note| format!("\n{}\n", escape::prose(note))).collect::<String>()
            }
            _ => shown + &notes.iter().map(|note| escape::inert(note) + "\n").collect::<String>(),
        }
    }

    /// What the report leaves out, and what to do next.
    fn footnotes(&self, report: &Report, look: &RenderOptions) -> Vec<String> {
        let is_alarm = |finding: &&Finding| finding.severity != Severity::Info;
        let silenced = report.silenced.iter().filter(is_alarm).count();
        let fixable = crate::report::shown_findings(report, false).filter(|finding| finding.fix.is_some()).count();
        let mut notes = Vec::new();
        if silenced > 0 {
            let before = self.command.since.as_ref().map(|since| format!("from before `{}`, ", since.revision));
            let count = counted(silenced, "finding");
            notes.push(format!("Not counted: {count} {}silenced or in the baseline.", before.unwrap_or_default()));
        }
        if fixable > 0 {
            notes.push(format!("`rolefit fix` on the same paths has a change for {}.", counted(fixable, "finding")));
        }
        if !look.verbose && !report.findings.iter().all(crate::report::is_shown_unasked) {
            notes.push("`--verbose` shows the notes.".into());
        }
        notes
    }

    /// GitHub and other readers of SARIF take a path from the repository's root, wherever the command ran. Gives the
    /// sources under those names.
    fn name_from_root(&self, report: &mut Report) -> Vec<Input> {
        let mut sources = self.sources.clone();
        let Some(root) = repository_of(self.files.system, &self.files.current_folder) else { return sources };
        let links = report.targets.iter_mut().flat_map(|target| &mut target.chain);
        let mut names: Vec<_> = links.filter_map(|link| link.location.as_mut()).map(|place| &mut place.input).collect();
        for finding in &mut report.findings {
            names.extend(finding.locations.iter_mut().map(|place| &mut place.input));
            names.extend(finding.fix.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.input));
        }
        for name in
            names.into_iter().chain(sources.iter_mut().map(|input| &mut input.name)).filter(|name| *name != STDIN)
        {
            *name = relative(root, &self.files.path(name));
        }
        sources
    }
}
