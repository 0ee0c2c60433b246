//! The plans of `rolefit upgrade`: one for each controller and each release of it that some cluster runs.

use std::collections::BTreeMap;

use rolefit_types::{
    CheckCall, CommandPlan, CommandPlanned, Finding, RenderOptions, Report, ReportFormat, UpgradeCall, UpgradePlan,
};

use super::{Workspace, id_of};
use crate::report::{overview_title, render};
use crate::secrets::Secrets;
use crate::{CallError, api, check};

pub fn plans(workspace: &Workspace<'_>) -> Result<CommandPlanned, CallError> {
    let mut messages = workspace.unread_messages();
    let named = workspace.call.controller.as_deref();
    if named.is_none() && (workspace.command.from.is_some() || workspace.command.to.is_some()) {
        return Err(CallError("--from and --to are releases of one controller: name it before the paths".into()));
    }
    let report = Secrets::new(&workspace.call.inputs).mask_all(check::check(&workspace.call)?)?;
    let mut groups: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for target in &report.targets {
        let Some(from) = workspace.command.from.as_ref().or(target.release.as_ref()) else {
            messages.push(format!("warning: the inputs do not show the release of {}", overview_title(target)));
            continue;
        };
        let clusters = groups.entry((target.controller.as_str(), Some(from))).or_default();
        clusters.extend(target.scope.clone().filter(|scope| !clusters.contains(scope)));
    }
    if groups.is_empty() {
        let nothing = "the inputs show no controller with its release: name one, and give --from";
        let id = id_of(named.ok_or_else(|| CallError(nothing.into()))?);
        groups.insert((id, workspace.command.from.as_ref()), Vec::new());
    }
    let mut plans = Vec::new();
    for ((id, from), clusters) in groups {
        let check = CheckCall { controller: Some(id.into()), ..workspace.call.clone() };
        let call =
            UpgradeCall { check, from: from.cloned(), to: workspace.command.to.clone(), scopes: clusters.clone() };
        match api::upgrade_inputs(&call) {
            Ok(plan) => plans.push(shown_plan(workspace, clusters, plan)),
            Err(error) if named.is_none() => messages.push(format!("warning: there is no plan for {id}: {error}")),
            Err(error) => return Err(error),
        }
    }
    Ok(CommandPlanned { plans, messages })
}

fn shown_plan(workspace: &Workspace<'_>, clusters: Vec<String>, plan: UpgradePlan) -> CommandPlan {
    let show = |findings: Vec<Finding>| match &workspace.command.render {
        Some(options) if !findings.is_empty() => {
            let options = RenderOptions { format: ReportFormat::Findings, ..options.clone() };
            render(&Report { findings, ..Report::default() }, &workspace.sources, &options)
        }
        _ => String::new(),
    };
    // A message names its release, so the same fault is known by what it is about.
    let is_same = |one: &Finding, other: &Finding| {
        (&one.rule, &one.requests) == (&other.rule, &other.requests)
            && (!one.requests.is_empty() || one.locations.first() == other.locations.first())
    };
    let later = plan.findings.iter().filter(|finding| !plan.break_findings.iter().any(|shown| is_same(shown, finding)));
    CommandPlan { clusters, at_break: show(plan.break_findings.clone()), at_end: show(later.cloned().collect()), plan }
}
