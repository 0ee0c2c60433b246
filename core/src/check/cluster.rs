//! Runs every rule over one scope.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rolefit_types::{Decision, Severity};

use super::job::{Job, Survey};
use super::outcome::{self, Outcome};
use crate::chain::{self, RoleUse};
use crate::finding::Finding;
use crate::rules::coverage::{release_not_given, release_not_known, unread_input};
use crate::rules::observed::{known_symptom, logged_denial};
use crate::rules::permission::Decided;
use crate::rules::{permission, policy, wiring};
use crate::target::{Certainty, Installation, Plan, Release, RolePolicies, Subject, Target, stated_release};
use rolefit_iam::Request;
use rolefit_model::catalog::{Controller, Need, Range, Version};
use rolefit_syntax::text::Text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// The errors and warnings are only counted, so their words may be another release's.
    Counts,
    /// No notes.
    Alarms,
    Full,
}

/// A role's policies, and the requests that they do not allow.
type Refused = (*const (), Vec<(*const Need, Rc<Request>)>);

type RoleKey = (*const (), Option<Text>, Option<String>);

pub struct Cluster<'a> {
    job: &'a Job<'a>,
    pub survey: &'a Survey<'a>,
    /// What holds whatever the release is found once.
    general: OnceCell<Vec<Finding>>,
    policies: RefCell<Vec<(RoleKey, Rc<RolePolicies<'a>>)>>,
    /// The ranges that rules have asked about since this was last emptied.
    consulted: RefCell<Vec<Range>>,
    /// Releases that are refused the same requests have as many findings.
    counted: RefCell<Vec<(Refused, Vec<Finding>)>>,
}

/// Releases that no fact and no rule tells apart.
struct ReleaseClass {
    first: Version,
    /// Whether they are in each of the catalog's ranges.
    sides: Vec<bool>,
    /// The ranges that the rules asked about.
    asked: Vec<Range>,
    counts: [u32; 2],
}

pub struct Judgement<'a> {
    pub survey: &'a Survey<'a>,
    pub outcomes: Vec<Outcome<'a>>,
    /// Those that belong to no target.
    pub findings: Vec<Finding>,
}

impl Judgement<'_> {
    pub fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.outcomes.iter().flat_map(|outcome| &outcome.findings).chain(&self.findings)
    }
}

impl<'a> Cluster<'a> {
    pub fn new(job: &'a Job<'a>, survey: &'a Survey<'a>) -> Self {
        let (general, policies, consulted, counted) = Default::default();
        Self { job, survey, general, policies, consulted, counted }
    }

    fn subject(&self) -> Subject<'a> {
        let Survey { scope, stated, installations } = self.survey;
        let (sources, lint_all) = (&self.job.sources, self.job.call.lint_all);
        Subject { inventory: &scope.inventory, sources, stated, installations, linked_policies: &[], lint_all }
    }

    /// Judges each installation at `release`, or else at its own.
    pub fn judge(&self, release: Option<Release>, depth: Depth) -> Judgement<'a> {
        let outcomes = self.survey.installations.iter().flat_map(|installation| {
            match release.or_else(|| stated_release(installation)) {
                Some(release) => self.at_release(installation, release, depth),
                None => self.at_any_release(installation, depth),
            }
        });
        let mut outcomes: Vec<_> = outcomes.collect();
        let mut findings = self.general.get_or_init(|| self.general_findings(&outcomes)).clone();
        for outcome in &mut outcomes {
            permission::merge_into_causes(&mut outcome.findings, &mut findings);
            permission::drop_repeated_warnings(&outcome.findings, &mut findings, &self.job.sources);
        }
        self.explain_logs(&mut outcomes, &mut findings);
        findings.extend(self.unread_findings(&outcomes));
        for outcome in &mut outcomes {
            wiring::mark_broken(&mut outcome.role.links, &findings);
        }
        for outcome in &mut outcomes {
            outcome.findings.extend(findings.extract_if(.., |finding| wiring::is_about(finding, &outcome.role)));
            wiring::mark_broken(&mut outcome.role.links, &outcome.findings);
        }
        Judgement { survey: self.survey, outcomes, findings }
    }

    fn general_findings(&self, outcomes: &[Outcome<'a>]) -> Vec<Finding> {
        let policies = || outcomes.iter().map(|outcome| &outcome.plan.policies);
        let roles = policies().filter_map(|policies| Some(policies.role?.declaration.span));
        let linked: Vec<_> =
            policies().flat_map(|policies| policies.all()).map(|held| held.span).chain(roles).collect();
        let subject = Subject { linked_policies: &linked, ..self.subject() };
        [
            subject.inventory.problems.iter().map(crate::rules::text::finding).collect(),
            policy::check(&subject),
            wiring::check(&subject),
        ]
        .concat()
    }

    fn at_release(&self, installation: &'a Installation<'a>, release: Release, depth: Depth) -> Vec<Outcome<'a>> {
        let first = installation.controller.releases.first().copied();
        let Some(version) = release.checked().or(first) else { return Vec::new() };
        let mut outcomes = Vec::new();
        for role in chain::follow(installation, Some(version), &self.survey.stated) {
            let policies = if release.checked().is_some() { self.policies(installation, &role) } else { Rc::default() };
            // A node role whose policies are not there is no target: nobody asked about it.
            if !outcomes.is_empty() && role.spec.is_some() && !policies.are_seen() {
                continue;
            }
            let plan = Plan::new(installation, version, &role, policies, &self.survey.stated, self.job.choices(depth));
            let check = |decided: &Decided<'_, 'a>| {
                if depth == Depth::Counts { self.count_refusals(decided) } else { permission::check(decided) }
            };
            let mut outcome = Outcome::new(installation, role, Some(release), plan, depth, &check);
            if outcomes.is_empty() && release.checked().is_some() {
                let target = Target::new(installation, version);
                outcome.findings.extend(wiring::check_target(&self.subject(), &target));
                self.consulted.borrow_mut().extend(target.into_consulted());
            }
            outcomes.push(outcome);
        }
        if let Some(first) = outcomes.first_mut() {
            first.findings.extend(release_not_known::check(installation, release));
        }
        outcomes
    }

    fn count_refusals(&self, decided: &Decided<'_, 'a>) -> Vec<Finding> {
        let refused =
            decided.plan.requests.iter().filter(|planned| planned.is_sent() && planned.decision != Decision::Allow);
        let refused = refused.map(|planned| (std::ptr::from_ref(planned.need), planned.request.clone()));
        let key = (Rc::as_ptr(&decided.plan.policies).cast(), refused.collect());
        let mut counted = self.counted.borrow_mut();
        counted.iter().find(|(known, _)| *known == key).map(|(_, findings)| findings.clone()).unwrap_or_else(|| {
            let findings = permission::check(&Decided { who: decided.who.clone(), wants_fixes: false, ..*decided });
            counted.push((key, findings.clone()));
            findings
        })
    }

    fn policies(&self, installation: &'a Installation<'a>, role: &RoleUse<'a>) -> Rc<RolePolicies<'a>> {
        let key = (std::ptr::from_ref(installation).cast(), role.role.clone(), role.spec.clone());
        let mut found = self.policies.borrow_mut();
        found.iter().find(|(known, _)| *known == key).map(|(_, policies)| policies.clone()).unwrap_or_else(|| {
            let policies = Rc::new(RolePolicies::find(&self.subject(), installation, role));
            found.push((key, policies.clone()));
            policies
        })
    }

    /// Shows the newest release's faults as warnings if any release works, and else the errors of the one that comes closest.
    fn at_any_release(&self, installation: &'a Installation<'a>, depth: Depth) -> Vec<Outcome<'a>> {
        let releases = &installation.controller.releases;
        let faults = Self::each_release(&[self], &installation.controller, releases, &mut |release| {
            let outcomes = self.at_release(installation, Release::Known(release), Depth::Counts);
            let errors = outcomes
                .iter()
                .flat_map(|outcome| &outcome.findings)
                .filter(|finding| finding.severity == Severity::Error);
            [errors.map(|error| error.requests.len().max(1) as u32).sum(), 0]
        });
        let works: Vec<_> = faults.iter().map(|[errors, _]| *errors == 0).collect();
        let closest = releases.iter().zip(&faults).rev().min_by_key(|(_, faults)| **faults).map(|(release, _)| release);
        let Some(&shown) = (if works.contains(&true) { releases.last() } else { closest }) else { return Vec::new() };
        let mut outcomes = self.at_release(installation, Release::Known(shown), depth);
        for outcome in &mut outcomes {
            outcome.release = None;
            if works.contains(&true) || installation.certainty == Certainty::Guessed {
                outcome
                    .findings
                    .iter_mut()
                    .for_each(|finding| finding.severity = finding.severity.max(Severity::Warning));
            }
        }
        if let Some(first) =
            outcomes.first_mut().filter(|first| first.plan.policies.are_seen() || works.contains(&false))
        {
            first.findings.push(release_not_given::finding(installation, &works, shown));
        }
        outcomes
    }

    /// Counts for each release, counting once for the releases that no fact and no rule tells apart.
    pub fn each_release(
        clusters: &[&Self],
        controller: &Controller,
        releases: &[Version],
        count: &mut dyn FnMut(Version) -> [u32; 2],
    ) -> Vec<[u32; 2]> {
        let facts = outcome::distinct_ranges(controller.facts());
        let mut classes: Vec<ReleaseClass> = Vec::new();
        let for_release = |&release: &Version| {
            let sides: Vec<_> = facts.iter().map(|range| range.contains(release)).collect();
            let is_alike = |class: &&ReleaseClass| {
                class.sides == sides
                    && class.asked.iter().all(|range| range.contains(class.first) == range.contains(release))
            };
            classes.iter().find(is_alike).map(|class| class.counts).unwrap_or_else(|| {
                let counts = count(release);
                let asked = clusters.iter().flat_map(|cluster| cluster.consulted.take()).collect();
                classes.push(ReleaseClass { first: release, sides, asked, counts });
                counts
            })
        };
        releases.iter().map(for_release).collect()
    }

    fn explain_logs(&self, outcomes: &mut [Outcome<'a>], findings: &mut Vec<Finding>) {
        let inventory = &self.survey.scope.inventory;
        let severity = |id: &str| {
            let own = || outcomes.iter().filter(|outcome| outcome.installation.controller.id == id);
            let mut others = own().flat_map(|outcome| &outcome.findings).chain(findings.iter());
            match (
                others.any(|finding| finding.severity == Severity::Error),
                own().any(|outcome| outcome.installation.place().is_somewhere() || outcome.plan.policies.are_seen()),
            ) {
                (true, _) => Severity::Info,
                (false, true) => Severity::Warning,
                (false, false) => Severity::Error,
            }
        };
        let symptoms = known_symptom::check(inventory, &self.job.catalog, &severity);
        let is_explained = !symptoms.is_empty()
            || outcomes.iter().flat_map(|outcome| &outcome.findings).chain(&*findings).any(Finding::is_alarm);
        findings.extend(symptoms);
        if !is_explained {
            findings.extend(inventory.unnamed_denials.first().map(|place| logged_denial::unnamed(*place)));
            findings.extend(known_symptom::general(inventory));
        }
        for denial in &inventory.denials {
            let suspects = logged_denial::suspects(denial, &outcomes.iter().map(Outcome::decided).collect::<Vec<_>>());
            let all = outcomes.iter_mut().flat_map(|outcome| &mut outcome.findings).chain(findings.iter_mut());
            if !logged_denial::corroborate(denial, &suspects, all) {
                let decided: Vec<_> = outcomes.iter().map(Outcome::decided).collect();
                findings.push(logged_denial::finding(denial, &decided, &self.job.catalog));
            }
        }
    }

    fn unread_findings(&self, outcomes: &[Outcome<'a>]) -> Vec<Finding> {
        let mut findings = Vec::new();
        for policies in outcomes.iter().map(|outcome| &outcome.plan.policies) {
            let severity = if policies.are_seen() { Severity::Info } else { Severity::Warning };
            findings.extend(policies.gaps.iter().map(|gap| unread_input::finding(gap, severity)));
            findings.extend(
                policies.role.zip(policies.unattached).map(|(role, policy)| unread_input::unattached(role, policy)),
            );
        }
        let is_small_call = self.job.scopes.len() == 1 && outcomes.is_empty();
        for gap in &self.survey.scope.inventory.gaps {
            let severity = if is_small_call && gap.grants.is_for_a_role() { Severity::Warning } else { Severity::Info };
            findings.push(unread_input::finding(gap, severity));
        }
        findings
    }
}
