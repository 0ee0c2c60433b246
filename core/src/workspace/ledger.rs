//! Tells the findings that were there before, by a baseline or at an earlier revision, from new ones.
//!
//! An entry holds no line number and no message, so it outlasts edits around a finding and new versions of rolefit.

use std::collections::{BTreeSet, HashMap, HashSet};

use rolefit_iam::Arn;
use rolefit_model::role_name;
use rolefit_types::{Decision, Finding, Report, RequestName, Severity, Target};
use serde::{Deserialize, Serialize};

use super::Workspace;
use super::paths::{joined, overlap, relative};
use crate::report::{Excerpts, targets_of};

/// A finding has an entry for each cluster and each request, so that one more of either makes it new.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub rule: String,
    pub severity: Severity,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub controller: Option<String>,
    /// A name, or a path with perhaps a var-file in brackets after it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// One of the finding's requests, or else the text that it points at.
    pub subject: String,
}

/// A report's findings as entries, whose paths start at `folder`.
pub struct Ledger<'a> {
    workspace: &'a Workspace<'a>,
    report: &'a Report,
    folder: &'a str,
    excerpts: Excerpts<'a>,
    /// The names and paths of each target's cluster, by the target's id. A new entry gets the first.
    labels: HashMap<&'a str, Vec<String>>,
    pub all_labels: HashSet<String>,
    /// The target, action and resource of each request that is not allowed.
    denied: HashSet<(&'a str, &'a str, &'a str)>,
}

/// Which findings the entries cover, and which entries cover none.
pub struct Matched {
    pub is_known: Vec<bool>,
    /// The indexes of the entries that cover a finding.
    pub used: HashSet<usize>,
}

impl Matched {
    pub fn unused<'e>(&self, entries: &'e [Entry]) -> impl Iterator<Item = &'e Entry> {
        entries.iter().enumerate().filter(|(index, _)| !self.used.contains(index)).map(|(_, entry)| entry)
    }
}

fn path_of_label(label: &str) -> &str {
    label.split_once(" (").filter(|_| label.ends_with(')')).map_or(label, |(path, _)| path)
}

/// A subject without the partition, region and account of its ARN, which another version of rolefit may know or not.
fn without_arn_prefix(subject: &str) -> String {
    let request = subject.split_once(" on ").and_then(|(action, resource)| Some((action, Arn::parse(resource)?)));
    request.map_or_else(|| subject.into(), |(action, arn)| format!("{action} on {}", arn.resource))
}

impl<'a> Ledger<'a> {
    pub fn new(workspace: &'a Workspace<'a>, report: &'a Report, folder: &'a str) -> Self {
        let files = &workspace.files;
        let label = |name: &String| {
            let path = path_of_label(name);
            let resolved = Some(files.path(path)).filter(|path| files.system.kind(path).is_some());
            resolved.map_or_else(|| name.clone(), |resolved| relative(folder, &resolved) + name.split_at(path.len()).1)
        };
        let mut clusters_of_root: HashMap<_, HashSet<_>> = HashMap::new();
        for target in &report.targets {
            for root in &target.roots {
                clusters_of_root.entry(root).or_default().insert(&target.scope);
            }
        }
        let labels_of = |target: &'a Target| {
            let pinned = target.pin.and_then(|pin| workspace.call.pins.get(pin as usize)?.name.clone());
            // A root says the same in a run that has no other cluster, and so no scope.
            let (own, shared): (Vec<_>, Vec<_>) =
                target.roots.iter().partition(|root| clusters_of_root.get(root).is_some_and(|all| all.len() == 1));
            let found = own.into_iter().chain(&target.scope).chain(shared).map(label);
            (target.id.as_str(), pinned.into_iter().chain(found).collect::<Vec<_>>())
        };
        let labels: HashMap<_, _> = report.targets.iter().map(labels_of).collect();
        let all_labels = labels.values().flatten().cloned().collect();
        let denied = report.requests.iter().filter(|request| request.decision != Decision::Allow);
        let denied = denied.map(|it| (it.target.as_str(), it.action.as_str(), it.resource.as_str())).collect();
        Self { workspace, report, folder, excerpts: Excerpts::new(&workspace.sources), labels, all_labels, denied }
    }

    fn file(&self, name: &str) -> String {
        relative(self.folder, &self.workspace.files.path(name))
    }

    fn labels(&self, target: Option<&Target>) -> &[String] {
        target.and_then(|target| self.labels.get(target.id.as_str())).map_or(&[], Vec::as_slice)
    }

    /// Each entry of a finding, with the target that it is for.
    fn entries_with_targets(&self, finding: &Finding) -> Vec<(Entry, Option<&'a Target>)> {
        let place = finding.locations.first();
        let mut targets: Vec<_> = targets_of(self.report, finding).into_iter().map(Some).collect();
        if targets.is_empty() {
            targets.push(None);
        }
        let mut entries = Vec::new();
        let mut seen = BTreeSet::new();
        for target in targets {
            for subject in self.subjects(finding, target) {
                let entry = Entry {
                    rule: finding.rule.clone(),
                    severity: finding.severity,
                    controller: target.map(|target| target.controller.clone()),
                    cluster: self.labels(target).first().cloned(),
                    file: place.map(|place| self.file(&place.input)),
                    subject,
                };
                if seen.insert(entry.clone()) {
                    entries.push((entry, target));
                }
            }
        }
        entries
    }

    fn subjects(&self, finding: &Finding, target: Option<&Target>) -> BTreeSet<String> {
        if finding.requests.is_empty() {
            return [finding.locations.first().map(|place| self.excerpts.marked(place)).unwrap_or_default()].into();
        }
        let requests = self.requests_of(finding, target).into_iter();
        requests.map(|request| format!("{} on {}", request.action, request.resource)).collect()
    }

    /// Clusters that share a finding each have their own requests in it. One that is not in the catalog, as for assuming a
    /// role, is told by the role.
    fn requests_of<'f>(&self, finding: &'f Finding, target: Option<&Target>) -> Vec<&'f RequestName> {
        let is_own = |request: &&RequestName| {
            target.filter(|_| finding.targets.len() > 1).is_none_or(|target| {
                self.denied.contains(&(target.id.as_str(), request.action.as_str(), request.resource.as_str()))
                    || target.role.as_deref() == Some(role_name(&request.resource))
            })
        };
        let own: Vec<_> = finding.requests.iter().filter(is_own).collect();
        if own.is_empty() { finding.requests.iter().collect() } else { own }
    }

    pub fn entries(&self, finding: &Finding) -> Vec<Entry> {
        self.entries_with_targets(finding).into_iter().map(|(entry, _)| entry).collect()
    }

    /// Whether the run may have checked a cluster, though no target has its label.
    pub fn may_have_checked(&self, label: &str) -> bool {
        let path = joined(self.folder, path_of_label(label));
        self.workspace.files.system.kind(&path).is_some() && self.workspace.paths.iter().any(|own| overlap(own, &path))
    }

    /// Whether a label is no longer any cluster's, here or outside this run.
    fn is_obsolete(&self, label: &str) -> bool {
        let mut checks = self.workspace.config.iter().flat_map(|config| &config.settings.checks);
        !self.all_labels.contains(label)
            && !checks.any(|check| check.name.as_deref() == Some(label))
            && self.workspace.files.system.kind(&joined(self.folder, path_of_label(label))).is_none()
    }

    /// An entry covers one finding, so a second like it is new. Exact matches are made first. `may_cover` may refuse an
    /// entry for a finding.
    pub fn matched(
        &self,
        entries: &[Entry],
        findings: &[&Finding],
        may_cover: fn(&Entry, &Finding) -> bool,
    ) -> Matched {
        let mut by_subject: HashMap<_, Vec<_>> = HashMap::new();
        for (index, entry) in entries.iter().enumerate() {
            let subject = without_arn_prefix(&self.excerpts.as_marked(&entry.subject));
            by_subject.entry((&entry.rule, subject)).or_default().push((index, entry));
        }
        let mut is_known = vec![false; findings.len()];
        let mut used = HashSet::new();
        for is_exact in [true, false] {
            for (finding, is_known) in findings.iter().zip(&mut is_known).filter(|(_, is_known)| !**is_known) {
                let files: Vec<_> = finding.locations.iter().map(|place| self.file(&place.input)).collect();
                let other_places = finding.locations.iter().filter(|_| !is_exact && finding.requests.is_empty());
                let other_subjects: Vec<_> = other_places.map(|place| self.excerpts.marked(place)).collect();
                let find_entry = |(wanted, target): &(Entry, Option<&Target>)| {
                    let is_match = |entry| {
                        if is_exact {
                            self.is_same(entry, wanted, *target)
                        } else {
                            self.may_be_same(entry, &files, *target)
                        }
                    };
                    let subjects = [&wanted.subject].into_iter().chain(&other_subjects);
                    let keys = subjects.map(|subject| (&finding.rule, without_arn_prefix(subject)));
                    let mut candidates = keys.filter_map(|key| by_subject.get(&key)).flatten().copied();
                    let found = candidates
                        .find(|&(index, entry)| !used.contains(&index) && may_cover(entry, finding) && is_match(entry));
                    found.map(|(index, _)| index)
                };
                if let Some(found) =
                    self.entries_with_targets(finding).iter().map(find_entry).collect::<Option<Vec<_>>>()
                {
                    used.extend(found);
                    *is_known = true;
                }
            }
        }
        Matched { is_known, used }
    }

    fn is_same(&self, entry: &Entry, wanted: &Entry, target: Option<&Target>) -> bool {
        let is_there =
            entry.cluster.as_ref().map_or(wanted.cluster.is_none(), |label| self.labels(target).contains(label));
        is_there
            && (&entry.controller, &entry.file, &entry.subject) == (&wanted.controller, &wanted.file, &wanted.subject)
    }

    /// Another version of rolefit may label a cluster otherwise, tie a finding to a target or not, and put another of
    /// its places first.
    fn may_be_same(&self, entry: &Entry, files: &[String], target: Option<&Target>) -> bool {
        let is_there = |label: &String| {
            self.labels(target).contains(label)
                || self.is_obsolete(label)
                || (self.labels(target).is_empty() && (self.all_labels.contains(label) || self.may_have_checked(label)))
        };
        entry.file.as_ref().is_none_or(|file| files.contains(file))
            && entry.controller.as_ref().zip(target).is_none_or(|(id, target)| *id == target.controller)
            && entry.cluster.as_ref().is_none_or(is_there)
    }
}
