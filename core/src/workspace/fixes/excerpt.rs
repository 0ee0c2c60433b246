//! The part of a repository that some fixes can affect. Trying them there spares a second check of all the rest.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use rolefit_syntax::text::InputId;
use rolefit_types::{CheckCall, Finding, Report};

use super::faults::Faults;
use super::trial::{SetUp, Trial};
use super::{edited_inputs, try_all_stages};
use crate::CallError;
use crate::check::{self, ClusterInputs};

pub struct Excerpt {
    call: CheckCall,
    report: Report,
    /// For each finding with a fix, its index in the whole report and in this one.
    indexes: Vec<(usize, usize)>,
}

impl Excerpt {
    /// Leaves out the files of the clusters that read no edited file. Nothing where that saves no work, or where the
    /// excerpt does not give every finding that has a fix.
    pub fn new(call: &CheckCall, whole: &Report, clusters: &ClusterInputs) -> Option<Self> {
        let names: HashSet<_> = whole.findings.iter().flat_map(edited_inputs).collect();
        let inputs = || (0..).zip(&call.inputs);
        let changed: BTreeSet<InputId> = inputs().filter(|(_, it)| names.contains(&*it.name)).map(|it| it.0).collect();
        let (near, far): (Vec<_>, Vec<_>) = clusters.iter().partition(|own| !own.is_disjoint(&changed));
        let [near, far] = [near, far].map(|all| all.into_iter().flatten().copied().collect::<BTreeSet<_>>());
        let kept = inputs().filter(|(id, _)| near.contains(id) || !far.contains(id));
        let kept: Vec<_> = kept.map(|(_, input)| input).collect();
        // An excerpt is checked once more than the whole would be, so it has to be under half the size.
        let bytes: usize = kept.iter().map(|input| input.text.len()).sum();
        if 2 * bytes >= call.inputs.iter().map(|input| input.text.len()).sum() {
            return None;
        }

        let call = CheckCall { inputs: kept.into_iter().cloned().collect(), ..call.clone() };
        let report = check::check(&call).ok()?;
        let fixable = whole.findings.iter().enumerate().filter(|(_, finding)| finding.fix.is_some());
        let pair = |(index, finding)| Some((index, report.findings.iter().position(|it| is_same(it, finding))?));
        let indexes = fixable.map(pair).collect::<Option<_>>()?;
        Some(Self { call, report, indexes })
    }

    /// Leaves the whole report only the fixes that work here.
    pub fn try_fixes(mut self, whole: &mut Report) -> Result<(), CallError> {
        let own = SetUp { call: Cow::Owned(self.call), faults: Faults::new(&self.report) };
        for finding in &mut self.report.findings {
            finding.fix = None;
        }
        for &(in_whole, in_excerpt) in &self.indexes {
            copy_fix(whole.findings.get(in_whole), self.report.findings.get_mut(in_excerpt));
        }
        try_all_stages(&Trial { own, repository: None }, &mut self.report)?;
        for &(in_whole, in_excerpt) in &self.indexes {
            copy_fix(self.report.findings.get(in_excerpt), whole.findings.get_mut(in_whole));
        }
        Ok(())
    }
}

fn is_same(one: &Finding, other: &Finding) -> bool {
    (&one.rule, one.severity, &one.locations) == (&other.rule, other.severity, &other.locations)
        && one.fix.as_ref().map(|fix| &fix.edits) == other.fix.as_ref().map(|fix| &fix.edits)
}

/// The help says why a fix was withdrawn.
fn copy_fix(from: Option<&Finding>, to: Option<&mut Finding>) {
    if let Some((from, to)) = from.zip(to) {
        to.fix.clone_from(&from.fix);
        to.help.clone_from(&from.help);
    }
}
