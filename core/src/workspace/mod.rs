//! A folder as the command, the library and the playground all see it: which files are read, the config, silences and
//! baselines. Files come through a [`FileSystem`] of the caller's.

mod applications;
mod baseline;
mod collected;
mod command;
mod config;
mod encoding;
mod file_system;
mod files;
pub(crate) mod fixes;
mod ignore;
mod known;
mod narrow;
mod open;
mod paths;
mod references;
mod silences;
mod since;
mod stored;
mod upgrade;
mod walk;

use std::cell::OnceCell;

pub use collected::wanted;
pub use encoding::{decode, encode_like};
pub use file_system::{FileKind, FileSystem};
use rolefit_types::{CheckCall, CommandCall, Finding, Input, Link, Location, Mended, Report, Severity, Status};
pub use walk::is_worth_reading;

use self::config::Config;
use self::file_system::Memory;
use self::files::{Files, Unread};
use self::fixes::Surroundings;
use self::paths::{STDIN, is_within, overlap, parent};
use self::silences::{Covers, Silence};
use crate::check::{self, ClusterInputs};
use crate::report::targets_of;
use crate::secrets::Secrets;
use crate::{CallError, api};

pub struct Workspace<'a> {
    command: &'a CommandCall,
    files: Files<'a>,
    config: Option<Config>,
    /// What is checked.
    paths: Vec<String>,
    baseline: Option<String>,
    /// With the files that were read, and the config's settings.
    pub call: CheckCall,
    /// All that a finding can point at: the inputs and the config.
    sources: Vec<Input>,
    repository: OnceCell<Option<CheckCall>>,
}

/// Opens the inputs of a call as a workspace.
pub(crate) fn with_inputs<T>(
    call: &CheckCall,
    run: impl FnOnce(&Workspace<'_>) -> Result<T, CallError>,
) -> Result<T, CallError> {
    let (memory, command) = (Memory::new(&call.inputs)?, open::command_for(call));
    run(&Workspace::open(&memory, &command)?)
}

pub(crate) fn audit(call: &CheckCall) -> Result<Report, CallError> {
    let (memory, command) = (Memory::new(&call.inputs)?, CommandCall { audit: true, ..open::command_for(call) });
    Ok(Workspace::open(&memory, &command)?.check()?.0)
}

fn finding(rule: &str, severity: Severity, message: String, help: Option<String>, place: Location) -> Finding {
    Finding { rule: rule.into(), severity, message, help, locations: vec![place], ..Finding::default() }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn id_of(controller: &str) -> &str {
    controller.split('@').next().unwrap_or(controller)
}

/// Puts the findings in order and derives the verdict again, after some were added or set aside.
fn regrade(report: &mut Report) {
    report.findings.sort_by_key(|finding| finding.severity);
    report.verdict = crate::grade::verdict(report);
}

impl Surroundings for Workspace<'_> {
    fn settle(&self, inputs: &[Input], report: &mut Report) {
        self.add_unread(report);
        silences::apply(&self.silences(inputs), report);
        self.set_severities(report);
    }

    fn is_asked_for(&self, name: &str) -> bool {
        self.paths.iter().any(|checked| is_within(checked, &self.files.path(name)))
    }

    fn repository(&self) -> Option<&CheckCall> {
        let open = || {
            let root = self.paths.iter().find_map(|path| walk::repository_of(self.files.system, path))?;
            let paths = self.paths.iter().map(String::as_str).chain([root]).map(|path| self.files.name(path)).collect();
            let command = CommandCall { paths, ..self.command.clone() };
            let is_more = !self.paths.iter().any(|path| is_within(path, root));
            Some(is_more.then(|| Workspace::open(self.files.system, &command))?.ok()?.call)
        };
        self.repository.get_or_init(open).as_ref()
    }
}

impl Workspace<'_> {
    /// The report, less what is silenced, in the baseline, or was there before. Also gives what else there is to say.
    pub(crate) fn check(&self) -> Result<(Report, Vec<String>), CallError> {
        self.counted(self.report(true)?)
    }

    fn counted(&self, mut report: Report) -> Result<(Report, Vec<String>), CallError> {
        let mut messages = Vec::new();
        if let Some(path) = self.baseline.as_ref().filter(|_| !self.command.update_baseline) {
            messages.extend(self.apply_baseline(path, &mut report)?);
        }
        if let Some(since) = &self.command.since {
            messages.extend(self.apply_since(since, &mut report));
        }
        narrow::narrow(&mut report, self.command)?;
        regrade(&mut report);
        Ok((report, messages))
    }

    /// A silenced finding is not fixed: someone chose to live with it.
    pub(crate) fn mend(&self) -> Result<(Mended, Report), CallError> {
        let (inputs, fixed, mut report) = fixes::make(&self.call, self)?;
        regrade(&mut report);
        api::mended(&self.call, inputs, fixed, report)
    }

    fn judge(&self, call: &CheckCall) -> Result<(Report, ClusterInputs), CallError> {
        if self.command.audit { Ok((check::audit(call)?, Vec::new())) } else { check::check_with_inputs(call) }
    }

    /// One set of silences and one baseline serve both `check` and `audit`, and each judges only its own.
    fn runs(&self, rule: &str) -> bool {
        crate::rules::audit::is_audit_rule(rule) == self.command.audit
    }

    /// Trying the fixes takes further checks, so it is left out where only the findings are wanted.
    fn report(&self, offers_fixes: bool) -> Result<Report, CallError> {
        let (mut report, clusters) = self.judge(&self.call)?;
        let secrets = Secrets::new(&self.call.inputs);
        if offers_fixes {
            fixes::offer(&self.call, &mut report, &clusters, &secrets, self)?;
        } else {
            self.settle(&self.call.inputs, &mut report);
        }
        let mut unused = self.silences(&self.call.inputs);
        unused.retain(|silence| {
            silence.is_in_view
                && self.runs(&silence.rule)
                && !report.silenced.iter().any(|it| silence.matches(it, &report))
        });
        let stale: Vec<_> = self.stale_among(unused)?.iter().map(|silence| silence.unused(&report)).collect();
        report.findings.extend(stale);
        self.set_severities(&mut report);
        regrade(&mut report);
        secrets.clear_report(report)
    }

    /// What was met and not read may hold a Deny or a pin, so it must not pass in silence.
    fn add_unread(&self, report: &mut Report) {
        // To name a controller is to say that any of the files may be its own.
        let is_named = self.asked().next().is_some();
        let bears = |unread: &Unread, chain: &[Link]| {
            let mut places = chain.iter().filter_map(|link| link.location.as_ref());
            (is_named && unread.finding.severity != Severity::Info)
                || unread.folder.as_ref().is_none_or(|folder| places.any(|it| parent(&it.input) == folder))
        };
        for unread in &self.files.unread {
            let mut chains =
                report.targets.iter().map(|it| &it.chain).chain(report.identities.iter().map(|it| &it.chain));
            let matters = bears(unread, &[]) || chains.any(|chain| bears(unread, chain));
            let severity = if matters { unread.finding.severity } else { Severity::Info };
            report.findings.push(Finding { severity, ..unread.finding.clone() });
        }
        for target in report.targets.iter_mut().filter(|target| target.status == Status::Checked) {
            let bearing = self.files.unread.iter().filter(|unread| bears(unread, &target.chain));
            if let Some(missing) = bearing.filter_map(|unread| unread.missing.clone()).next() {
                (target.status, target.missing) = (Status::Partial, Some(missing));
            }
        }
    }

    fn set_severities(&self, report: &mut Report) {
        let Some(rules) = self.config.as_ref().map(|config| &config.settings.rules) else { return };
        let severity =
            |finding: &Finding| rules.get(&finding.rule).map_or(Some(finding.severity), |level| level.severity());
        let is_off: Vec<_> = report.findings.iter().map(|finding| severity(finding).is_none()).collect();
        known::set_aside(report, &is_off, "The config turns its rule off.");
        for finding in &mut report.findings {
            finding.severity = severity(finding).unwrap_or(finding.severity);
        }
    }

    fn silences(&self, inputs: &[Input]) -> Vec<Silence> {
        let is_checked = |path: &str| self.paths.iter().any(|checked| is_within(checked, path));
        // A module outside the checked paths may have its silence for another of its callers.
        let in_view =
            |silence: Silence| Silence { is_in_view: is_checked(&self.files.path(&silence.location.input)), ..silence };
        let mut all: Vec<_> = inputs.iter().flat_map(silences::in_comments).map(in_view).collect();
        let Some(config) = &self.config else { return all };
        let unread = self.files.unread.iter().flat_map(|unread| &unread.finding.locations).map(|place| &place.input);
        let names: Vec<_> = self.sources.iter().map(|input| &input.name).chain(unread).collect();
        let names_where = |test: &dyn Fn(&str) -> bool| {
            names.iter().filter(|name| test(&self.files.path(name))).map(|name| name.to_string()).collect()
        };
        // A config that was only found beside the first path does not speak for the folders of the other paths.
        let is_foreign = |path: &str| {
            let mut pinned = config.settings.checks.iter().flat_map(|check| &check.paths);
            self.command.config.is_none()
                && path != STDIN
                && self.paths.iter().any(|checked| !overlap(checked, config.folder()) && is_within(checked, path))
                && !pinned.any(|pinned| is_within(&config.resolve(pinned), path))
        };
        for (silence, place) in config.settings.silences.iter().zip(&config.silence_places) {
            let path = silence.path.as_ref().map(|path| config.resolve(path));
            all.push(Silence {
                rule: silence.rule.clone(),
                actions: silence.actions.clone(),
                controller: silence.controller.clone(),
                reason: silence.reason.clone(),
                covers: match &path {
                    Some(path) => Covers::Inputs(names_where(&|other| is_within(path, other))),
                    None => Covers::AllBut(names_where(&is_foreign)),
                },
                location: place.clone(),
                is_in_view: is_checked(path.as_deref().unwrap_or(config.folder()))
                    && silence.controller.as_ref().is_none_or(|named| self.asks_for(id_of(named))),
            });
        }
        all
    }

    fn asked(&self) -> impl Iterator<Item = &str> {
        self.call.controller.iter().chain(&self.call.controllers).map(|named| id_of(named))
    }

    /// Whether the run covers a controller: it names that one, or none.
    fn asks_for(&self, id: &str) -> bool {
        self.asked().next().is_none() || self.asked().any(|asked| asked == id)
    }

    /// In a run that is narrowed to some controllers, a silence may be there for another.
    fn stale_among(&self, mut unused: Vec<Silence>) -> Result<Vec<Silence>, CallError> {
        if !unused.is_empty() && self.asked().next().is_some() {
            let (whole, _) =
                self.judge(&CheckCall { controller: None, controllers: Vec::new(), ..self.call.clone() })?;
            let is_left_out =
                |it: &&Finding| !targets_of(&whole, it).iter().any(|target| self.asks_for(&target.controller));
            let others: Vec<_> = whole.findings.iter().filter(is_left_out).collect();
            unused.retain(|silence| !others.iter().any(|finding| silence.matches(finding, &whole)));
        }
        Ok(unused)
    }
}
