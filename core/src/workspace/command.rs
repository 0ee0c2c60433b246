//! The answers of `rolefit check` and `rolefit fix`: what is shown, and how the run ends.

use std::ops::Range;

use rolefit_types::{
    CommandChecked, CommandFixed, CommandFixedFile, CommandOutcome, FailOn, Input, Location, Pin, RenderOptions,
    Report, ReportFormat, Severity, Status, Target, Verdict,
};

use super::open::label_of;
use super::paths::{STDIN, is_within, relative};
use super::walk::repository_of;
use super::{Workspace, baseline, counted, id_of, regrade};
use crate::CallError;
use crate::report::{escape, is_shown_unasked, render, render_change, shown_findings};
use crate::secrets::Secrets;

pub fn check(workspace: &Workspace<'_>) -> Result<CommandChecked, CallError> {
    let (mut report, mut messages) = workspace.check()?;
    let mut baseline = None;
    if workspace.command.update_baseline {
        let no_path = || CallError("--update-baseline needs --baseline FILE".into());
        let count = report.findings.iter().filter(|finding| !finding.is_note()).count();
        let file = baseline::update(workspace, workspace.baseline.as_ref().ok_or_else(no_path)?, &mut report)?;
        messages.push(format!("Wrote {} to {}.", counted(count, "finding"), file.name));
        baseline = Some(file);
        regrade(&mut report);
    }
    let empty_pins = empty_pins(workspace, &report);
    for pin in &empty_pins {
        messages.push(format!("error: there is nothing to check in {}, which the config pins", label_of(pin)));
    }
    let (outcome, failed_by) = outcome(workspace, &report, !empty_pins.is_empty());
    let options = workspace.command.render.as_ref();
    // JSON and SARIF have no conclusion that could say so.
    if options.is_none_or(|options| options.format == ReportFormat::Sarif) {
        messages.extend(failed_by.map(|cause| format!("Failed because of {cause}.")));
    }
    let options = options.map(|options| RenderOptions { failed_by: failed_by.map(Into::into), ..options.clone() });
    let (output, report) = match options {
        Some(options) => (show(workspace, report, &options), None),
        None => (String::new(), Some(report)),
    };
    Ok(CommandChecked { outcome, report, output, messages, baseline })
}

pub fn fix(workspace: &Workspace<'_>) -> Result<CommandFixed, CallError> {
    let (mended, report) = workspace.mend()?;
    let secrets = Secrets::new(&workspace.call.inputs);
    let mut files = Vec::new();
    for (index, (old, new)) in workspace.call.inputs.iter().zip(&mended.inputs).enumerate() {
        if old.text != new.text {
            files.push(CommandFixedFile {
                name: old.name.clone(),
                before: old.text.clone(),
                after: new.text.clone(),
                secret_lines: line_numbers(&old.text, &secrets.ranges(index)),
            });
        }
    }
    let outcome = match report.verdict {
        Verdict::Fail => CommandOutcome::Failed,
        Verdict::Unchecked => CommandOutcome::CouldNotCheck,
        Verdict::Pass | Verdict::Partial | Verdict::Warn => CommandOutcome::Passed,
    };
    let mut sources = mended.inputs;
    sources.extend(workspace.config.iter().map(|config| config.file.clone()));
    let options = workspace.command.render.clone().unwrap_or_default();
    let remaining = if report.verdict == Verdict::Pass { String::new() } else { render(&report, &sources, &options) };
    Ok(CommandFixed { outcome, files, fixed: mended.fixed, remaining })
}

/// The lines that the ranges touch, counted from 1.
fn line_numbers(text: &str, ranges: &[Range<usize>]) -> Vec<u32> {
    let breaks: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line = |at: usize| breaks.partition_point(|line_break| *line_break < at) as u32 + 1;
    ranges.iter().flat_map(|range| line(range.start)..=line(range.end)).collect()
}

/// The config's entries that this run covers, and under which there was nothing to check.
fn empty_pins<'w>(workspace: &'w Workspace<'_>, report: &Report) -> Vec<&'w Pin> {
    if workspace.command.pod.is_some() || workspace.command.role.is_some() {
        return Vec::new();
    }
    let errors = || report.findings.iter().chain(&report.silenced).filter(|it| it.severity == Severity::Error);
    let is_checked = |target: &&Target| target.status != Status::Unchecked || errors().any(|it| it.is_for(target));
    let has_result = |index: u32, pin: &Pin| {
        let is_inside = |place: &Location| {
            pin.paths.iter().any(|path| is_within(&workspace.files.path(path), &workspace.files.path(&place.input)))
        };
        let targets = || report.targets.iter().filter(is_checked);
        let links = targets().flat_map(|it| &it.chain).chain(report.identities.iter().flat_map(|it| &it.chain));
        let mut places = links.filter_map(|link| link.location.as_ref()).chain(errors().flat_map(|it| &it.locations));
        targets().any(|target| target.pin == Some(index)) || (pin.controller.is_none() && places.any(is_inside))
    };
    let is_covered = |pin: &Pin| match &pin.controller {
        Some(named) => workspace.covers_controller(id_of(named)),
        None => !workspace.names_controller(),
    };
    let pins = (0..).zip(&workspace.call.pins);
    pins.filter(|(index, pin)| is_covered(pin) && !has_result(*index, pin)).map(|(_, pin)| pin).collect()
}

/// How the run ends, and the cause where the report does not show one.
fn outcome(workspace: &Workspace<'_>, report: &Report, has_empty_pin: bool) -> (CommandOutcome, Option<&'static str>) {
    let fail_on = match &workspace.config {
        Some(config) if workspace.command.fail_on.is_empty() => &config.settings.fail_on,
        _ => &workspace.command.fail_on,
    };
    match report.verdict {
        Verdict::Fail => (CommandOutcome::Failed, None),
        Verdict::Unchecked => (CommandOutcome::CouldNotCheck, None),
        _ if has_empty_pin => (CommandOutcome::CouldNotCheck, Some("an entry of the config with nothing to check")),
        Verdict::Warn if fail_on.contains(&FailOn::Warning) => (CommandOutcome::Failed, Some("`--fail-on warning`")),
        _ if fail_on.contains(&FailOn::Unchecked) && !is_all_verified(report) => {
            (CommandOutcome::Failed, Some("`--fail-on unchecked`"))
        }
        _ => (CommandOutcome::Passed, None),
    }
}

/// Whether the report would be a pass without its findings. A warning hides `partial` in the verdict.
fn is_all_verified(report: &Report) -> bool {
    let without_findings = Report { findings: Vec::new(), requests: Vec::new(), ..report.clone() };
    !report.targets.is_empty() && crate::grade::verdict(&without_findings) == Verdict::Pass
}

fn show(workspace: &Workspace<'_>, mut report: Report, options: &RenderOptions) -> String {
    let notes = footnotes(workspace, &report, options);
    let mut shown = match options.format {
        ReportFormat::Sarif | ReportFormat::Github => {
            let sources = rename_from_root(workspace, &mut report);
            render(&report, &sources, options)
        }
        ReportFormat::Text if workspace.command.since.is_some() && !options.verbose => {
            render_change(&report, &workspace.sources, options)
        }
        _ => render(&report, &workspace.sources, options),
    };
    for note in notes {
        match options.format {
            ReportFormat::Sarif => {}
            ReportFormat::Markdown => shown += &format!("\n{}\n", escape::prose(&note)),
            _ => shown += &format!("{}\n", escape::inert(&note)),
        }
    }
    shown
}

/// What the report leaves out, and what to do next.
fn footnotes(workspace: &Workspace<'_>, report: &Report, options: &RenderOptions) -> Vec<String> {
    let silenced = report.silenced.iter().filter(|finding| !finding.is_note()).count();
    let fixable = shown_findings(report, false).filter(|finding| finding.fix.is_some()).count();
    let mut notes = Vec::new();
    if silenced > 0 {
        let before = workspace.command.since.as_ref().map(|since| format!("from before `{}`, ", since.revision));
        let count = counted(silenced, "finding");
        notes.push(format!("Not counted: {count} {}silenced or in the baseline.", before.unwrap_or_default()));
    }
    if fixable > 0 {
        notes.push(format!("`rolefit fix` on the same paths has a change for {}.", counted(fixable, "finding")));
    }
    if !options.verbose && !report.findings.iter().all(is_shown_unasked) {
        notes.push("`--verbose` shows the notes.".into());
    }
    notes
}

/// GitHub and other readers of SARIF take a path from the repository's root, wherever the command ran. Gives the
/// sources under those names.
fn rename_from_root(workspace: &Workspace<'_>, report: &mut Report) -> Vec<Input> {
    let files = &workspace.files;
    let mut sources = workspace.sources.clone();
    let Some(root) = repository_of(files.system, &files.current_folder) else { return sources };
    let mut names: Vec<_> = sources.iter_mut().map(|input| &mut input.name).collect();
    let links = report.targets.iter_mut().flat_map(|target| &mut target.chain);
    names.extend(links.filter_map(|link| link.location.as_mut()).map(|place| &mut place.input));
    for finding in &mut report.findings {
        names.extend(finding.locations.iter_mut().map(|place| &mut place.input));
        names.extend(finding.fix.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.input));
    }
    for name in names.into_iter().filter(|name| *name != STDIN) {
        *name = relative(root, &files.path(name));
    }
    sources
}
