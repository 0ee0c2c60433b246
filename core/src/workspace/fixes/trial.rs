//! Tries fixes: applies them, checks again, and keeps those that reduce their finding and break nothing.
//!
//! All are tried at once, so the checks grow with the fixes that fail and not with the size of the repository.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use rolefit_types::{CheckCall, Finding, Input, Report};

use super::faults::{Faults, Owners, Regression};
use super::{Fixed, edited_inputs};
use crate::fix::apply_each;
use crate::workspace::paths::parent;
use crate::{CallError, check};

/// A finding with a fix, and its index in the report.
type Candidate<'r> = (usize, &'r Finding);

/// A call, and the faults that it has before any fix.
pub struct SetUp<'a> {
    pub call: Cow<'a, CheckCall>,
    pub faults: Faults,
}

pub struct Trial<'a> {
    pub own: SetUp<'a>,
    /// The whole repository, where a fix reaches beyond what was asked for.
    pub repository: Option<SetUp<'a>>,
}

#[derive(Default)]
pub struct Tried {
    /// Why fixes do not work, by their findings' indexes.
    pub refused: BTreeMap<usize, String>,
    /// The result of those that do.
    pub fixed: Option<Fixed>,
}

impl Trial<'_> {
    /// A fix that changes the same text as an earlier one is neither made nor refused.
    pub fn run(&self, report: &Report, candidates: Vec<Candidate<'_>>) -> Result<Tried, CallError> {
        let owners = Owners::new(report);
        let mut tried = Tried::default();
        let mut accepted: Vec<Candidate<'_>> = Vec::new();
        let mut pending = vec![candidates];
        while let Some(mut group) = pending.pop() {
            if group.is_empty() {
                continue;
            }
            let findings: Vec<_> = accepted.iter().chain(&group).map(|(_, finding)| *finding).collect();
            let fixes: Vec<_> = findings.iter().filter_map(|finding| finding.fix.as_ref()).collect();
            let (inputs, applied) = apply_each(&self.own.call.inputs, &fixes);
            let mut applied = applied.into_iter().skip(accepted.len());
            group.retain(|_| applied.next() == Some(true));
            let call = CheckCall { inputs, ..self.own.call.as_ref().clone() };
            let after = check::check(&call)?;

            let regressions = self.regressions(&findings, &owners, &call.inputs, &after)?;
            let mut blamed = blame(&group, &regressions, &owners);
            let left = Faults::new(&after);
            for (index, finding) in &group {
                if !self.own.faults.is_reduced(&owners.faults(finding), &left) {
                    let reason = "the change that it tried does not settle the finding wherever that occurs";
                    blamed.entry(*index).or_insert_with(|| reason.into());
                }
            }

            if !blamed.is_empty() {
                group.retain(|(index, _)| !blamed.contains_key(index));
                tried.refused.extend(blamed);
                pending.push(group);
            } else if !regressions.is_empty() {
                pending.extend([group.split_off(group.len() / 2), group]);
            } else if !group.is_empty() {
                accepted.extend(group);
                tried.fixed = Some(Fixed { inputs: call.inputs, fixed: one_for_each_fix(&accepted), report: after });
            }
        }
        Ok(tried)
    }

    /// What the fixes of `findings` made worse. They gave `inputs`, and the report `after`.
    fn regressions(
        &self,
        findings: &[&Finding],
        owners: &Owners<'_>,
        inputs: &[Input],
        after: &Report,
    ) -> Result<Vec<Regression>, CallError> {
        let clusters: Vec<_> = findings.iter().map(|finding| owners.clusters(finding)).collect();
        let is_meant = |cluster: &str| clusters.iter().any(|own| own.is_empty() || own.contains(cluster));
        let regressions = self.own.faults.regressions(after, &is_meant);
        match &self.repository {
            Some(whole) if regressions.is_empty() => {
                Ok(whole.faults.regressions(&check::check(&with_texts(&whole.call, inputs))?, &|_| true))
            }
            _ => Ok(regressions),
        }
    }
}

/// The call with the texts that `inputs` have now.
pub fn with_texts(call: &CheckCall, inputs: &[Input]) -> CheckCall {
    let texts: HashMap<_, _> = inputs.iter().map(|input| (&input.name, &input.text)).collect();
    let mut call = call.clone();
    for input in &mut call.inputs {
        if let Some(text) = texts.get(&input.name) {
            input.text.clone_from(text);
        }
    }
    call
}

/// Findings of several clusters may have the same fix.
fn one_for_each_fix(candidates: &[Candidate<'_>]) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for &(_, finding) in candidates {
        if findings.iter().all(|known| known.fix != finding.fix) {
            findings.push(finding.clone());
        }
    }
    findings
}

/// The fixes that alone can have caused a regression: the only one tried, or the only one in its cluster and its folders.
fn blame(group: &[Candidate<'_>], regressions: &[Regression], owners: &Owners<'_>) -> BTreeMap<usize, String> {
    let mut blamed = BTreeMap::new();
    for regression in regressions {
        let folders: BTreeSet<_> = regression.inputs.iter().map(|name| parent(name)).collect();
        let is_near = |(_, finding): &&Candidate<'_>| {
            !owners.clusters(finding).is_disjoint(&regression.clusters)
                || edited_inputs(finding).any(|name| folders.contains(parent(name)))
        };
        let mut suspects: Vec<_> = group.iter().filter(is_near).collect();
        if suspects.is_empty() {
            suspects = group.iter().collect();
        }
        let mut edits = suspects.iter().map(|(_, finding)| finding.fix.as_ref().map(|fix| &fix.edits));
        if edits.next().is_some_and(|first| edits.all(|other| other == first)) {
            blamed.extend(suspects.iter().map(|(index, _)| (*index, reason(regression))));
        }
    }
    blamed
}

fn reason(regression: &Regression) -> String {
    let mut clusters = regression.clusters.iter();
    let place = clusters.next().map(|first| format!(" in `{first}`")).unwrap_or_default();
    let others = if clusters.len() > 0 { format!(" and {} more", clusters.len()) } else { String::new() };
    format!("the change would bring {}{place}{others}", regression.what)
}
