//! The plans of `rolefit upgrade`: one for each controller and each release of it that some cluster runs.

use std::collections::BTreeMap;

use rolefit_types::{
    CheckCall, CommandCall, CommandPlan, CommandPlanned, Finding, ReleaseCounts, RenderOptions, Report, ReportFormat,
    Severity, UpgradeCall, UpgradePlan,
};

use super::{Workspace, id_of};
use crate::report::{overview_title, render};
use crate::{CallError, api};

impl Workspace<'_> {
    pub fn run_upgrade(&self) -> Result<CommandPlanned, CallError> {
        let mut messages = self.unread_messages();
        let named = self.call.controller.as_deref();
        if named.is_none() && (self.command.from.is_some() || self.command.to.is_some()) {
            return Err(CallError("--from and --to are releases of one controller: name it before the paths".into()));
        }
        let report = crate::secrets::Secrets::new(&self.call.inputs).mask_all(crate::check::check(&self.call)?)?;
        let mut groups: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for target in &report.targets {
            let Some(from) = self.command.from.as_ref().or(target.release.as_ref()) else {
                messages.push(format!("warning: the inputs do not show the release of {}", overview_title(target)));
                continue;
            };
            let clusters = groups.entry((target.controller.as_str(), Some(from))).or_default();
            clusters.extend(target.scope.clone().filter(|scope| !clusters.contains(scope)));
        }
        if groups.is_empty() {
            let nothing = "the inputs show no controller with its release: name one, and give --from";
            groups.insert(
                (id_of(named.ok_or_else(|| CallError(nothing.into()))?), self.command.from.as_ref()),
                Vec::new(),
            );
        }
        let mut plans = Vec::new();
        for ((id, from), clusters) in groups {
            let check = CheckCall { controller: Some(id.into()), ..self.call.clone() };
            let call =
                UpgradeCall { check, from: from.cloned(), to: self.command.to.clone(), scopes: clusters.clone() };
            match api::upgrade_inputs(&call) {
                Ok(plan) => plans.push(self.shown_plan(clusters, plan)),
                Err(error) if named.is_none() => messages.push(format!("warning: there is no plan for {id}: {error}")),
                Err(error) => return Err(error),
            }
        }
        Ok(CommandPlanned { plans, messages })
    }

    /// What `check` counts for each release. Where the workspace may change the counts, it checks both ends of each run
    /// of releases that count alike, and the others only if those differ.
    pub(crate) fn matrix(&self) -> Result<Vec<ReleaseCounts>, CallError> {
        let mut releases = crate::check::matrix(&self.call)?;
        let sets_severities = self.config.as_ref().is_some_and(|config| !config.settings.rules.is_empty());
        if !sets_severities
            && self.baseline.is_none()
            && self.files.unread.is_empty()
            && self.silences(&self.call.inputs).is_empty()
        {
            return Ok(releases);
        }
        let id = match self.asked().next() {
            Some(id) => id.to_owned(),
            None => crate::check::check(&self.call)?.targets.pop().map(|target| target.controller).unwrap_or_default(),
        };
        let count = |row: &ReleaseCounts| {
            let check = CheckCall { controller: Some(format!("{id}@{}", row.release)), ..self.command.check.clone() };
            let command = CommandCall { check, ..self.command.clone() };
            let workspace = Workspace::open(self.files.system, &command)?;
            let findings = workspace.counted(workspace.report(false)?)?.0.findings;
            let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count() as u32;
            Ok::<_, CallError>((count(Severity::Error), count(Severity::Warning)))
        };
        for run in releases.chunk_by_mut(|one, other| (one.errors, one.warnings) == (other.errors, other.warnings)) {
            let (first, last) = (run.first().map(count).transpose()?, run.last().map(count).transpose()?);
            for row in run {
                (row.errors, row.warnings) = first.filter(|_| first == last).map_or_else(|| count(row), Ok)?;
            }
        }
        Ok(releases)
    }

    fn shown_plan(&self, clusters: Vec<String>, plan: UpgradePlan) -> CommandPlan {
        let show = |findings: Vec<Finding>| {
            let look = self.command.render.clone().map(|look| RenderOptions { format: ReportFormat::Findings, ..look });
            let report = Report { findings, ..Report::default() };
            look.filter(|_| !report.findings.is_empty()).map(|look| render(&report, &self.sources, &look))
        };
        // A message names its release, so the same fault is known by what it is about.
        let is_same = |one: &Finding, other: &Finding| {
            (&one.rule, &one.requests) == (&other.rule, &other.requests)
                && (!one.requests.is_empty() || one.locations.first() == other.locations.first())
        };
        let later =
            plan.findings.iter().filter(|finding| !plan.break_findings.iter().any(|shown| is_same(shown, finding)));
        let (at_break, at_end) = (show(plan.break_findings.clone()), show(later.cloned().collect()));
        CommandPlan { clusters, plan, at_break: at_break.unwrap_or_default(), at_end: at_end.unwrap_or_default() }
    }
}
