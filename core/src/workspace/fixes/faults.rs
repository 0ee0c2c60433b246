//! A report's errors and warnings in a form that outlasts an edit, so that two reports can be compared.

use std::collections::{BTreeSet, HashMap, HashSet};

use rolefit_types::{Finding, Identity, Report, Severity, Status, Target, Wiring};

/// A controller in a cluster. A target's id would not do: it has the release, which a fix may raise.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Owner {
    cluster: Option<String>,
    controller: String,
}

/// What a finding is about. It has no line, since an edit moves those.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Subject {
    Action(String),
    Rule { name: String, input: Option<String>, message: Option<String> },
}

#[derive(PartialEq, Eq, Hash)]
pub struct Fault {
    owner: Option<Owner>,
    subject: Subject,
}

/// What an edit made worse.
pub struct Regression {
    pub clusters: BTreeSet<String>,
    pub inputs: Vec<String>,
    pub what: String,
}

#[derive(Default)]
pub struct Faults {
    counts: HashMap<Fault, usize>,
    errors: HashSet<Fault>,
    /// Each cluster, with each rule that has an error or a warning there.
    rules: HashSet<(String, String)>,
    /// The owners whose permissions were judged. Another's denials come to light with a fix, and are not its doing.
    judged: HashSet<Owner>,
    /// How many identities with broken wiring each cluster has.
    broken: HashMap<Option<String>, usize>,
}

/// The report's targets by their ids.
pub struct Owners<'r>(HashMap<&'r str, &'r Target>);

fn owner(target: &Target) -> Owner {
    Owner { cluster: target.scope.clone(), controller: target.controller.clone() }
}

fn errors_and_warnings(report: &Report) -> impl Iterator<Item = &Finding> {
    report.findings.iter().filter(|finding| !finding.is_note())
}

/// A log shows the past, so its findings outlast a fix, and only their words tell that the set-up has changed.
fn is_of_log(finding: &Finding) -> bool {
    crate::rules::observed::RULES.iter().any(|rule| rule.name == finding.rule)
}

fn broken_identities(report: &Report) -> impl Iterator<Item = &Identity> {
    report.identities.iter().filter(|identity| identity.wiring == Wiring::Broken)
}

/// The finding's actions, or else its rule and its file. With `by_message`, another message is another subject.
fn subjects(finding: &Finding, by_message: bool) -> Vec<Subject> {
    if finding.requests.is_empty() || (by_message && is_of_log(finding)) {
        let input = finding.locations.first().map(|place| place.input.clone());
        let message = by_message.then(|| finding.message.clone());
        return vec![Subject::Rule { name: finding.rule.clone(), input, message }];
    }
    finding.requests.iter().map(|request| Subject::Action(request.action.clone())).collect()
}

impl<'r> Owners<'r> {
    pub fn new(report: &'r Report) -> Self {
        Self(report.targets.iter().map(|target| (target.id.as_str(), target)).collect())
    }

    fn targets(&self, finding: &Finding) -> Vec<&'r Target> {
        let ids: BTreeSet<_> = finding.target.iter().chain(&finding.targets).collect();
        ids.into_iter().filter_map(|id| self.0.get(id.as_str()).copied()).collect()
    }

    pub fn clusters(&self, finding: &Finding) -> BTreeSet<String> {
        self.targets(finding).iter().filter_map(|target| target.scope.clone()).collect()
    }

    /// The finding's faults, in a list for each owner.
    pub fn faults(&self, finding: &Finding) -> Vec<Vec<Fault>> {
        self.for_each_owner(finding, &subjects(finding, true))
    }

    /// An error is the same while it denies the same action, or has the same rule and file: a fix may change its words.
    fn errors(&self, finding: &Finding) -> Vec<Fault> {
        if finding.severity != Severity::Error {
            return Vec::new();
        }
        self.for_each_owner(finding, &subjects(finding, false)).into_iter().flatten().collect()
    }

    fn for_each_owner(&self, finding: &Finding, subjects: &[Subject]) -> Vec<Vec<Fault>> {
        let mut owners: Vec<_> = self.targets(finding).into_iter().map(|target| Some(owner(target))).collect();
        if owners.is_empty() {
            owners.push(None);
        }
        let fault = |owner: &Option<Owner>, subject: &Subject| Fault { owner: owner.clone(), subject: subject.clone() };
        owners.iter().map(|owner| subjects.iter().map(|subject| fault(owner, subject)).collect()).collect()
    }
}

impl Faults {
    pub fn new(report: &Report) -> Self {
        let owners = Owners::new(report);
        let judged = report.targets.iter().filter(|target| target.status != Status::Unchecked).map(owner).collect();
        let mut faults = Self { judged, ..Self::default() };
        for finding in errors_and_warnings(report) {
            for fault in owners.faults(finding).into_iter().flatten() {
                *faults.counts.entry(fault).or_default() += 1;
            }
            faults.errors.extend(owners.errors(finding));
            faults.rules.extend(owners.clusters(finding).into_iter().map(|cluster| (cluster, finding.rule.clone())));
        }
        for identity in broken_identities(report) {
            *faults.broken.entry(identity.cluster.clone()).or_default() += 1;
        }
        faults
    }

    /// Whether each owner of a finding has fewer of its faults afterwards.
    pub fn is_reduced(&self, faults: &[Vec<Fault>], after: &Self) -> bool {
        faults.iter().all(|own| own.iter().any(|fault| after.counts.get(fault) < self.counts.get(fault)))
    }

    /// The new errors of a later report, its newly broken identities, and its new warnings in clusters that `is_meant`
    /// says the fixes were not for.
    pub fn regressions(&self, after: &Report, is_meant: &dyn Fn(&str) -> bool) -> Vec<Regression> {
        let owners = Owners::new(after);
        let mut regressions = Vec::new();
        for finding in errors_and_warnings(after).filter(|finding| !is_of_log(finding)) {
            let clusters = owners.clusters(finding);
            let is_new_in =
                |cluster: &String| !is_meant(cluster) && !self.rules.contains(&(cluster.clone(), finding.rule.clone()));
            if owners.errors(finding).iter().any(|error| self.is_new_error(error)) || clusters.iter().any(is_new_in) {
                let inputs = finding.locations.iter().map(|place| place.input.clone()).collect();
                regressions.push(Regression { clusters, inputs, what: format!("a `{}` finding", finding.rule) });
            }
        }
        let mut already_broken = self.broken.clone();
        for identity in broken_identities(after) {
            if let Some(count @ 1..) = already_broken.get_mut(&identity.cluster) {
                *count -= 1;
                continue;
            }
            let places = identity.chain.iter().filter_map(|link| link.location.as_ref());
            regressions.push(Regression {
                clusters: identity.cluster.iter().cloned().collect(),
                inputs: places.map(|place| place.input.clone()).collect(),
                what: "a service account that does not get its role".into(),
            });
        }
        regressions
    }

    fn is_new_error(&self, error: &Fault) -> bool {
        let was_unjudged = error.owner.as_ref().is_some_and(|owner| !self.judged.contains(owner));
        let came_to_light = was_unjudged && matches!(error.subject, Subject::Action(_));
        !self.errors.contains(error) && !came_to_light
    }
}
