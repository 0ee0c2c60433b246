//! Tries fixes: applies them, checks again, and keeps those that ease their finding and harm nothing.
//!
//! All are tried at once, so the checks grow with the fixes that fail and not with the size of the repository.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rolefit_types::{CheckCall, Finding, Input, Report};

use super::faults::{Faults, Harm, Owners};
use crate::fix::apply_each;
use crate::workspace::paths::parent;
use crate::{CallError, check};

/// A set-up, and what it has before any fix.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub call: &'a CheckCall,
    pub faults: &'a Faults,
}

#[derive(Default)]
pub struct Tried {
    /// Indexes into the report's findings.
    pub held: Vec<usize>,
    pub refused: BTreeMap<usize, String>,
    /// The inputs with the fixes that held, and the report on them.
    pub after: Option<(Vec<Input>, Report)>,
}

pub struct Trial<'a> {
    pub own: View<'a>,
    /// The whole repository, where a fix reaches beyond what was asked for.
    pub wider: Option<View<'a>>,
    pub report: &'a Report,
}

/// The call with the texts that `inputs` have now.
pub fn with_texts(call: &CheckCall, inputs: &[Input]) -> CheckCall {
    let texts: HashMap<_, _> = inputs.iter().map(|input| (&input.name, &input.text)).collect();
    let mut call = call.clone();
    for input in &mut call.inputs {
        texts.get(&input.name).into_iter().for_each(|text| input.text.clone_from(text));
    }
    call
}

fn reason(harm: &Harm) -> String {
    let mut clusters = harm.clusters.iter();
    let place = clusters.next().map(|first| format!(" in `{first}`")).unwrap_or_default();
    let others = if clusters.len() > 0 { format!(" and {} more", clusters.len()) } else { String::new() };
    format!("the change would bring {}{place}{others}", harm.message)
}

impl Trial<'_> {
    /// A fix that changes the same text as an earlier one is neither held nor refused.
    pub fn run(&self, candidates: Vec<usize>) -> Result<Tried, CallError> {
        let (owners, mut tried, mut pending) = (Owners::new(self.report), Tried::default(), vec![candidates]);
        while let Some(group) = pending.pop() {
            if group.is_empty() {
                continue;
            }
            let all: Vec<_> = self.findings(tried.held.iter().chain(&group)).collect();
            let (inputs, applied) = apply_each(&self.own.call.inputs, all.iter().filter_map(|(_, it)| it.fix.as_ref()));
            let applied = all.iter().zip(applied).skip(tried.held.len()).filter(|(_, is_applied)| *is_applied);
            let mut group: Vec<_> = applied.map(|(pair, _)| *pair).collect();
            let call = CheckCall { inputs, ..self.own.call.clone() };
            let after = check::check(&call)?;

            let meant: Vec<_> = all.iter().map(|(_, finding)| owners.clusters(finding)).collect();
            let is_meant = |cluster: &str| meant.iter().any(|own| own.is_empty() || own.contains(cluster));
            let mut harms = self.own.faults.harms(&after, &is_meant);
            if let Some(wider) = self.wider.as_ref().filter(|_| harms.is_empty()) {
                harms = wider.faults.harms(&check::check(&with_texts(wider.call, &call.inputs))?, &|_| true);
            }
            let mut blamed = blame(&group, &harms, &owners);
            let left = Faults::new(&after);
            for (index, _) in group.iter().filter(|(_, it)| !self.own.faults.is_eased(&owners.faults(it), &left)) {
                let reason = "the change that it tried does not settle the finding wherever that occurs";
                blamed.entry(*index).or_insert_with(|| reason.into());
            }

            group.retain(|(index, _)| !blamed.contains_key(index));
            let mut group: Vec<_> = group.into_iter().map(|(index, _)| index).collect();
            if !blamed.is_empty() {
                tried.refused.extend(blamed);
                pending.push(group);
            } else if !harms.is_empty() {
                pending.extend([group.split_off(group.len() / 2), group]);
            } else if !group.is_empty() {
                tried.held.extend(group);
                tried.after = Some((call.inputs, after));
            }
        }
        Ok(tried)
    }

    fn findings<'i>(&self, indexes: impl Iterator<Item = &'i usize>) -> impl Iterator<Item = (usize, &Finding)> {
        indexes.filter_map(|index| Some((*index, self.report.findings.get(*index)?)))
    }
}

/// The fixes that alone can have done a harm: the only one tried, or the only one in its cluster and its folders.
fn blame(group: &[(usize, &Finding)], harms: &[Harm], owners: &Owners<'_>) -> BTreeMap<usize, String> {
    let edits = |finding: &'_ Finding| finding.fix.iter().flat_map(|fix| fix.edits.clone()).collect::<Vec<_>>();
    let reach: Vec<_> =
        group.iter().map(|(index, finding)| (*index, owners.clusters(finding), edits(finding))).collect();
    let mut blamed = BTreeMap::new();
    for harm in harms {
        let folders: BTreeSet<_> = harm.inputs.iter().map(|name| parent(name)).collect();
        let mut suspects: Vec<_> = reach.iter().collect();
        suspects.retain(|(_, clusters, edits)| {
            !clusters.is_disjoint(&harm.clusters) || edits.iter().any(|edit| folders.contains(parent(&edit.input)))
        });
        if suspects.is_empty() {
            suspects = reach.iter().collect();
        }
        if suspects.is_sorted_by(|one, next| one.2 == next.2) {
            blamed.extend(suspects.iter().map(|(index, ..)| (*index, reason(harm))));
        }
    }
    blamed
}
