//! A report's errors and warnings in a form that outlasts an edit, so that two reports can be compared.

use std::collections::{BTreeSet, HashMap, HashSet};

use rolefit_types::{Finding, Identity, Report, Severity, Status, Target, Wiring};

/// A controller in a cluster. A target's id would not do: it has the release, which a fix may raise.
pub type Owner = (Option<String>, String);

/// What a finding is about. It has no line, since an edit moves those.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    Action(String),
    Words { rule: String, message: String, input: Option<String> },
}

pub type Fault = (Option<Owner>, Subject);

/// An error is the same while it denies the same request, or has the same rule and file: a fix may change its words.
#[derive(PartialEq, Eq, Hash)]
struct Kind(Option<Owner>, String, Option<String>);

/// What an edit made worse.
pub struct Harm {
    pub clusters: BTreeSet<String>,
    pub inputs: Vec<String>,
    pub message: String,
}

pub struct Faults {
    counts: HashMap<Fault, usize>,
    errors: HashSet<Kind>,
    rules: HashSet<(Option<String>, String)>,
    /// Those whose permissions were judged. Another's denials come to light with a fix, and are not its doing.
    judged: HashSet<Owner>,
    broken: HashMap<Option<String>, usize>,
}

/// The report's targets by their ids.
pub struct Owners<'r>(HashMap<&'r str, &'r Target>);

fn owner(target: &Target) -> Owner {
    (target.scope.clone(), target.controller.clone())
}

fn alarms(report: &Report) -> impl Iterator<Item = &Finding> {
    report.findings.iter().filter(|finding| finding.severity != Severity::Info)
}

/// A log shows the past, so its findings outlast a fix, and only their words tell that the set-up has changed.
fn is_of_log(finding: &Finding) -> bool {
    crate::rules::observed::RULES.iter().any(|rule| rule.name == finding.rule)
}

fn broken_identities(report: &Report) -> impl Iterator<Item = &Identity> {
    report.identities.iter().filter(|identity| identity.wiring == Wiring::Broken)
}

fn first_input(finding: &Finding) -> Option<String> {
    finding.locations.first().map(|place| place.input.clone())
}

impl<'r> Owners<'r> {
    pub fn new(report: &'r Report) -> Self {
        Self(report.targets.iter().map(|target| (target.id.as_str(), target)).collect())
    }

    pub fn targets(&self, finding: &Finding) -> Vec<&'r Target> {
        let ids: BTreeSet<_> = finding.target.iter().chain(&finding.targets).collect();
        ids.into_iter().filter_map(|id| self.0.get(id.as_str()).copied()).collect()
    }

    pub fn clusters(&self, finding: &Finding) -> BTreeSet<String> {
        self.targets(finding).iter().filter_map(|target| target.scope.clone()).collect()
    }

    fn of(&self, finding: &Finding) -> Vec<Option<Owner>> {
        let owners: Vec<_> = self.targets(finding).into_iter().map(|target| Some(owner(target))).collect();
        if owners.is_empty() { vec![None] } else { owners }
    }

    /// A list for each owner.
    pub fn faults(&self, finding: &Finding) -> Vec<Vec<Fault>> {
        let mut subjects: Vec<_> = finding.requests.iter().map(|it| Subject::Action(it.action.clone())).collect();
        if subjects.is_empty() || is_of_log(finding) {
            subjects.clear();
            let Finding { rule, message, .. } = finding;
            subjects.push(Subject::Words { rule: rule.clone(), message: message.clone(), input: first_input(finding) });
        }
        let of_owner = |owner: Option<Owner>| subjects.iter().map(|it| (owner.clone(), it.clone())).collect();
        self.of(finding).into_iter().map(of_owner).collect()
    }

    fn kinds(&self, finding: &Finding) -> Vec<Kind> {
        let mut kinds = Vec::new();
        for owner in self.of(finding) {
            kinds.extend(finding.requests.iter().map(|request| Kind(owner.clone(), request.action.clone(), None)));
            kinds.extend(finding.requests.is_empty().then(|| Kind(owner, finding.rule.clone(), first_input(finding))));
        }
        kinds
    }
}

impl Faults {
    pub fn new(report: &Report) -> Self {
        let owners = Owners::new(report);
        let judged = report.targets.iter().filter(|target| target.status != Status::Unchecked).map(owner).collect();
        let (counts, errors, rules, broken) = Default::default();
        let mut faults = Self { counts, errors, rules, judged, broken };
        for finding in alarms(report) {
            for fault in owners.faults(finding).into_iter().flatten() {
                *faults.counts.entry(fault).or_default() += 1;
            }
            if finding.severity == Severity::Error {
                faults.errors.extend(owners.kinds(finding));
            }
            faults.rules.extend(owners.clusters(finding).into_iter().map(|it| (Some(it), finding.rule.clone())));
        }
        for identity in broken_identities(report) {
            *faults.broken.entry(identity.cluster.clone()).or_default() += 1;
        }
        faults
    }

    /// Whether each owner of a finding has less of it afterwards.
    pub fn is_eased(&self, faults: &[Vec<Fault>], after: &Self) -> bool {
        faults.iter().all(|own| own.iter().any(|fault| after.counts.get(fault) < self.counts.get(fault)))
    }

    /// The new errors of a later report, its newly broken identities, and its new warnings in clusters that `is_meant`
    /// says the fixes were not for.
    pub fn harms(&self, after: &Report, is_meant: &dyn Fn(&str) -> bool) -> Vec<Harm> {
        let owners = Owners::new(after);
        let is_harm = |finding: &&Finding| {
            let is_new = |kind: &Kind| {
                let was_unseen = kind.0.as_ref().is_some_and(|owner| !self.judged.contains(owner));
                !self.errors.contains(kind) && (finding.requests.is_empty() || !was_unseen)
            };
            let is_new_there =
                |cluster: String| !is_meant(&cluster) && !self.rules.contains(&(Some(cluster), finding.rule.clone()));
            (finding.severity == Severity::Error && owners.kinds(finding).iter().any(is_new))
                || owners.clusters(finding).into_iter().any(is_new_there)
        };
        let harm = |finding: &Finding| Harm {
            clusters: owners.clusters(finding),
            inputs: finding.locations.iter().map(|place| place.input.clone()).collect(),
            message: format!("a `{}` finding", finding.rule),
        };
        let mut harms: Vec<_> = alarms(after).filter(|finding| !is_of_log(finding)).filter(is_harm).map(harm).collect();
        let mut known = self.broken.clone();
        for identity in broken_identities(after) {
            match known.get_mut(&identity.cluster).filter(|count| **count > 0) {
                Some(count) => *count -= 1,
                None => harms.push(Harm {
                    clusters: identity.cluster.iter().cloned().collect(),
                    inputs: identity
                        .chain
                        .iter()
                        .filter_map(|link| Some(link.location.as_ref()?.input.clone()))
                        .collect(),
                    message: "a service account that does not get its role".into(),
                }),
            }
        }
        harms
    }
}
