//! A folder as the command, the library and the playground all see it: which files are read, the config, silences and
//! baselines. Files come through a [`FileSystem`] of the caller's.

mod applications;
mod baseline;
mod changed_lines;
mod collected;
mod command;
mod config;
mod encoding;
mod file_system;
mod files;
pub(crate) mod fixes;
mod ignore;
mod ledger;
mod matrix;
mod narrow;
mod open;
mod paths;
mod references;
mod silences;
mod since;
mod stored;
mod unread;
mod upgrade;
mod walk;

use std::cell::OnceCell;

use rolefit_types::{
    CheckCall, CommandCall, CommandChecked, CommandFixed, CommandPlanned, Finding, Input, Location, Mended,
    ReleaseCounts, Report, Severity,
};

pub use self::collected::wanted;
use self::config::Config;
pub use self::encoding::{decode, encode_like};
use self::file_system::Memory;
pub use self::file_system::{FileKind, FileSystem};
use self::files::Files;
use self::fixes::FixContext;
use self::paths::is_within;
pub use self::walk::is_worth_reading;
use crate::check::{self, ClusterInputs};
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
    /// The call on the whole repository, which is read only if a fix may reach beyond `paths`.
    repository: OnceCell<Option<CheckCall>>,
}

/// Opens the inputs of a call as a workspace.
pub(crate) fn with_inputs<T>(
    call: &CheckCall,
    run: impl FnOnce(&Workspace<'_>) -> Result<T, CallError>,
) -> Result<T, CallError> {
    run(&Workspace::open(&Memory::new(&call.inputs)?, &open::command_for(call))?)
}

pub(crate) fn audit(call: &CheckCall) -> Result<Report, CallError> {
    let command = CommandCall { audit: true, ..open::command_for(call) };
    Ok(Workspace::open(&Memory::new(&call.inputs)?, &command)?.check()?.0)
}

impl<'a> Workspace<'a> {
    pub fn open(system: &'a dyn FileSystem, command: &'a CommandCall) -> Result<Self, CallError> {
        open::open(system, command)
    }

    pub fn run_check(&self) -> Result<CommandChecked, CallError> {
        command::check(self)
    }

    pub fn run_fix(&self) -> Result<CommandFixed, CallError> {
        command::fix(self)
    }

    pub fn run_upgrade(&self) -> Result<CommandPlanned, CallError> {
        upgrade::plans(self)
    }

    /// The warnings on files that were not read, for an answer that has no findings.
    pub fn unread_messages(&self) -> Vec<String> {
        let relevant = self.files.unread.iter().filter(|unread| unread.missing.is_some());
        relevant.map(|unread| format!("warning: {}", unread.finding.message)).collect()
    }

    pub(crate) fn matrix(&self) -> Result<Vec<ReleaseCounts>, CallError> {
        matrix::matrix(self)
    }

    /// The report, less what is silenced, in the baseline, or was there before, and the messages for standard error.
    pub(crate) fn check(&self) -> Result<(Report, Vec<String>), CallError> {
        let (mut report, clusters) = self.judge(&self.call)?;
        let secrets = Secrets::new(&self.call.inputs);
        fixes::offer(&self.call, &mut report, &clusters, &secrets, self)?;
        let mut report = self.finish(report, &secrets)?;
        let messages = self.filter(&mut report)?;
        Ok((report, messages))
    }

    /// A silenced finding is not fixed: someone chose to live with it.
    pub(crate) fn mend(&self) -> Result<(Mended, Report), CallError> {
        let mut fixed = fixes::make(&self.call, self)?;
        regrade(&mut fixed.report);
        api::mended(&self.call, fixed)
    }

    /// Trying the fixes takes further checks, which are of no use where only the findings are wanted.
    fn report_without_trying_fixes(&self) -> Result<Report, CallError> {
        let (mut report, _) = self.judge(&self.call)?;
        self.adjust(&self.call.inputs, &mut report);
        self.finish(report, &Secrets::new(&self.call.inputs))
    }

    fn judge(&self, call: &CheckCall) -> Result<(Report, ClusterInputs), CallError> {
        if self.command.audit { Ok((check::audit(call)?, Vec::new())) } else { check::check_with_inputs(call) }
    }

    /// Adds the findings on unused silences, and takes the secrets out.
    fn finish(&self, mut report: Report, secrets: &Secrets<'_>) -> Result<Report, CallError> {
        let unused = silences::unused(self, &report)?;
        report.findings.extend(unused);
        self.set_severities(&mut report);
        regrade(&mut report);
        secrets.clear_report(report)
    }

    /// Applies the baseline, `--since`, `--pod` and `--role`. Gives the messages for standard error.
    fn filter(&self, report: &mut Report) -> Result<Vec<String>, CallError> {
        let mut messages = Vec::new();
        if let Some(path) = self.baseline.as_ref().filter(|_| !self.command.update_baseline) {
            messages.extend(baseline::apply(self, path, report)?);
        }
        if let Some(since) = &self.command.since {
            messages.extend(since::apply(self, since, report));
        }
        narrow::narrow(report, self.command)?;
        regrade(report);
        Ok(messages)
    }

    fn set_severities(&self, report: &mut Report) {
        let Some(rules) = self.config.as_ref().map(|config| &config.settings.rules) else { return };
        let severity =
            |finding: &Finding| rules.get(&finding.rule).map_or(Some(finding.severity), |level| level.severity());
        let is_off: Vec<_> = report.findings.iter().map(|finding| severity(finding).is_none()).collect();
        set_aside(report, &is_off, "The config turns its rule off.");
        for finding in &mut report.findings {
            finding.severity = severity(finding).unwrap_or(finding.severity);
        }
    }

    /// One set of silences and one baseline serve both `check` and `audit`, and each judges only its own.
    fn runs_rule(&self, rule: &str) -> bool {
        crate::rules::audit::is_audit_rule(rule) == self.command.audit
    }

    /// The ids of the controllers that the caller names.
    fn named_controllers(&self) -> impl Iterator<Item = &str> {
        self.call.controller.iter().chain(&self.call.controllers).map(|named| id_of(named))
    }

    fn names_controller(&self) -> bool {
        self.named_controllers().next().is_some()
    }

    /// Whether the run names this controller, or none.
    fn covers_controller(&self, id: &str) -> bool {
        !self.names_controller() || self.named_controllers().any(|named| named == id)
    }

    /// Whether a path is one of those that are checked, or lies in one.
    fn covers_path(&self, path: &str) -> bool {
        self.paths.iter().any(|checked| is_within(checked, path))
    }
}

impl FixContext for Workspace<'_> {
    fn adjust(&self, inputs: &[Input], report: &mut Report) {
        unread::add_to_report(&self.files.unread, self.names_controller(), report);
        silences::apply(&silences::collect(self, inputs), report);
        self.set_severities(report);
    }

    fn is_asked_for(&self, name: &str) -> bool {
        self.covers_path(&self.files.path(name))
    }

    fn repository(&self) -> Option<&CheckCall> {
        let open = || {
            let root = self.paths.iter().find_map(|path| walk::repository_of(self.files.system, path))?;
            if self.covers_path(root) {
                return None;
            }
            let paths = self.paths.iter().map(String::as_str).chain([root]).map(|path| self.files.name(path)).collect();
            let command = CommandCall { paths, ..self.command.clone() };
            Some(Workspace::open(self.files.system, &command).ok()?.call)
        };
        self.repository.get_or_init(open).as_ref()
    }
}

fn finding(rule: &str, severity: Severity, message: String, help: Option<String>, place: Location) -> Finding {
    Finding { rule: rule.into(), severity, message, help, locations: vec![place], ..Finding::default() }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `karpenter`, of `karpenter@0.33.0`.
fn id_of(controller: &str) -> &str {
    controller.split('@').next().unwrap_or(controller)
}

/// Moves to `report.silenced` each finding for which `which` is true.
fn set_aside(report: &mut Report, which: &[bool], reason: &str) {
    let mut which = which.iter();
    let findings = report.findings.extract_if(.., |_| which.next() == Some(&true));
    report.silenced.extend(findings.map(|finding| Finding { reason: Some(reason.into()), ..finding }));
}

/// Puts the findings in order and derives the verdict again, after some were added or set aside.
fn regrade(report: &mut Report) {
    report.findings.sort_by_key(|finding| finding.severity);
    report.verdict = crate::grade::verdict(report);
}
