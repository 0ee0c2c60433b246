//! From spans, symbols and remedies to the public report.

use std::collections::BTreeMap;

use rolefit_types::{self as public, ContextValue, Location, Report, RequestName, Severity, Status, Verdict};

use super::cluster::Judgement;
use super::job::Job;
use super::outcome::Outcome;
use crate::finding::{Finding, Why};
use crate::fix::{Proposal, Proposer};
use crate::rules::coverage::nothing_to_check;
use crate::rules::wiring;
use crate::target::{Planned, Release, stated_release};
use rolefit_iam::{KeyValue, Part, Request};
use rolefit_model::{Inventory, role_name};
use rolefit_syntax::text::{Sources, Span, Text, symbol};

pub fn shown(text: &str) -> String {
    symbol::spell_out(text).into_owned()
}

pub fn request_name(request: &Request) -> RequestName {
    RequestName { action: shown(&request.action), resource: shown(&request.resource) }
}

/// Scopes may share a file, and rules may reach one fault by two ways. The first of equal findings is kept, and an
/// alarm once for each target, since a target without one reads as a pass.
#[derive(Default)]
pub struct Seen(BTreeMap<String, usize>);

impl Seen {
    /// `target` numbers the targets as they come.
    pub fn is_new(&mut self, finding: &Finding, target: Option<usize>) -> bool {
        let Span { input, start, .. } = finding.labels.first().map(|label| label.span).unwrap_or_default();
        let key = format!("{} {input} {start} {}", finding.rule.name, finding.message);
        let earlier = self.0.insert(key, target.unwrap_or(usize::MAX));
        earlier.is_none() || (finding.is_alarm() && target.is_some() && earlier != target)
    }
}

pub fn report(job: &Job<'_>, judgements: &[Judgement<'_>]) -> Report {
    let (targets, identities, findings, requests) = Default::default();
    let report = Report {
        schema: public::REPORT_SCHEMA,
        verdict: Verdict::Unchecked,
        targets,
        identities,
        findings,
        requests,
        ..Report::default()
    };
    let mut publisher =
        Publisher { sources: &job.sources, report, seen: Seen::default(), proposer: Proposer::default() };
    for judgement in judgements {
        let scope = judgement.survey.scope;
        let name = Some(&scope.name).filter(|name| judgements.len() > 1 && !name.is_empty());
        for outcome in &judgement.outcomes {
            publisher.add_outcome(outcome, name, &scope.inventory);
        }
        judgement.findings.iter().for_each(|finding| publisher.add(finding, None, &scope.inventory));
    }
    let is_anything_checked = is_anything_checked(judgements);
    let nothing = Inventory::default();
    for finding in job.unknown_values().iter().chain(&gaps(judgements)) {
        publisher.add(finding, None, &nothing);
    }

    let Publisher { mut report, .. } = publisher;
    let mut findings = std::mem::take(&mut report.findings);
    for severity in [Severity::Error, Severity::Warning, Severity::Info] {
        report.findings.extend(findings.extract_if(.., |finding| finding.severity == severity));
    }
    report.verdict = match report.findings.first().map(|finding| finding.severity) {
        Some(Severity::Error) => Verdict::Fail,
        _ if !is_anything_checked => Verdict::Unchecked,
        Some(Severity::Warning) => Verdict::Warn,
        _ => Verdict::Pass,
    };
    report
}

fn is_anything_checked(judgements: &[Judgement<'_>]) -> bool {
    let mut outcomes = judgements.iter().flat_map(|judgement| &judgement.outcomes).peekable();
    let has_targets = outcomes.peek().is_some();
    outcomes.any(|outcome| outcome.status().0 != Status::Unchecked)
        || (!has_targets
            && judgements
                .iter()
                .map(|judgement| &judgement.survey.scope.inventory)
                .any(|inventory| !inventory.denials.is_empty() || nothing_to_check::has_wiring(inventory)))
}

/// Says what was not checked. It is a warning where it is all that there is to say.
pub fn gaps(judgements: &[Judgement<'_>]) -> Vec<Finding> {
    let has_error =
        judgements.iter().flat_map(Judgement::all_findings).any(|finding| finding.severity == Severity::Error);
    let is_silent = !has_error && !is_anything_checked(judgements);
    let outcomes: Vec<_> = judgements.iter().flat_map(|judgement| &judgement.outcomes).collect();
    if outcomes.is_empty() && is_silent {
        let has_policy = judgements.iter().any(|judgement| !judgement.survey.scope.inventory.policies.is_empty());
        return vec![nothing_to_check::no_controller(has_policy)];
    }
    let gap = |outcome: &&Outcome<'_>| match outcome.status() {
        (Status::Unchecked, Some(missing)) if outcome.release.is_none_or(|release| release.checked().is_some()) => {
            let who = if outcome.release.is_some() {
                outcome.decided().who
            } else {
                outcome.installation.controller.name.clone()
            };
            Some(nothing_to_check::no_policies(&who, &missing, outcome.installation.place()))
        }
        _ => None,
    };
    let mut gaps: Vec<_> = outcomes.iter().filter_map(gap).collect();
    let is_wiring_fault =
        |finding: &Finding| finding.is_alarm() && wiring::RULES.iter().any(|rule| rule.name == finding.rule.name);
    let has_wiring_fault = judgements.iter().flat_map(Judgement::all_findings).any(is_wiring_fault);
    if let Some((first, others)) = gaps.split_first_mut().filter(|_| is_silent && !has_wiring_fault) {
        first.severity = Severity::Warning;
        first.message.extend((!others.is_empty()).then_some(" Nor were those of any other controller."));
    }
    gaps
}

struct Publisher<'p> {
    sources: &'p Sources<'p>,
    report: Report,
    seen: Seen,
    proposer: Proposer,
}

impl Publisher<'_> {
    fn locate(&self, span: Span) -> Option<Location> {
        self.sources.locate(span, None)
    }

    fn add_outcome(&mut self, outcome: &Outcome<'_>, scope: Option<&String>, inventory: &Inventory) {
        let target = self.target(outcome, scope);
        let first_request = self.report.requests.len();
        self.report.requests.extend(outcome.plan.requests.iter().map(|planned| request(planned, &target.id)));
        for finding in &outcome.findings {
            let is_first = |planned: &Planned<'_>| Some(&planned.request) == finding.requests.first();
            let index = finding.why.as_ref().and_then(|_| outcome.plan.requests.iter().position(is_first));
            self.add(finding, Some((&target.id, index.map(|index| (first_request + index) as u32))), inventory);
        }
        self.report.targets.push(target);
    }

    fn target(&self, outcome: &Outcome<'_>, scope: Option<&String>) -> public::Target {
        let controller = &outcome.installation.controller;
        let release = outcome.release.map(|release| release.stated().to_string());
        let mut id = controller.id.clone();
        id.extend(release.iter().filter(|_| controller.releases.len() > 1).map(|release| format!("@{release}")));
        id.extend(outcome.role.spec.iter().filter(|spec| *spec != "main").map(|spec| format!("/{spec}")));
        id.extend(scope.map(|scope| format!(" in {scope}")));
        let is_namesake = |target: &&public::Target| {
            target.id.strip_prefix(&id).is_some_and(|rest| rest.is_empty() || rest.starts_with(" #"))
        };
        let namesakes = self.report.targets.iter().filter(is_namesake).count();
        id.extend((namesakes > 0).then(|| format!(" #{}", namesakes + 1)));

        let (mut values, mut features) = (BTreeMap::new(), BTreeMap::new());
        for unit in outcome.plan.units.iter().rev() {
            for value in &unit.values {
                let texts: Vec<_> = value.texts.iter().map(|text| shown(&unit.bind(text))).collect();
                let shown = public::TargetValue {
                    value: texts.join(", "),
                    origin: value.origin,
                    location: self.locate(value.span),
                };
                values.insert(value.id.to_owned(), shown);
            }
            for switch in &unit.switches {
                let is_on_elsewhere =
                    features.get(&switch.feature.id).is_some_and(|known: &public::TargetFeature| known.on);
                if !is_on_elsewhere && (switch.is_on || switch.feature.releases.contains(outcome.plan.release)) {
                    let shown = public::TargetFeature {
                        on: switch.is_on,
                        origin: switch.origin,
                        location: self.locate(switch.span),
                    };
                    features.insert(switch.feature.id.clone(), shown);
                }
            }
        }
        let link = |link: &crate::chain::Link| public::Link {
            kind: link.kind,
            name: shown(&link.name),
            state: link.state,
            evidence: public::Evidence::Declared,
            note: link.note.as_deref().map(shown),
            location: self.locate(link.span),
        };
        let installed = stated_release(outcome.installation).map(Release::stated);
        let installed = installed.filter(|theirs| outcome.release.is_some_and(|ours| ours.stated() != *theirs));
        let installed = installed.map(|release| public::TargetValue {
            value: release.to_string(),
            origin: public::Origin::Input,
            location: self.locate(outcome.installation.place()),
        });
        let (status, missing) = outcome.status();
        let input_name = |span: Span| self.sources.input(span.input).map(|input| input.name.as_str());
        public::Target {
            id,
            controller: controller.id.clone(),
            release,
            installed,
            role: outcome.plan.policies.name.as_deref().map(|name| shown(role_name(name))),
            scope: scope.cloned(),
            roots: scope.into_iter().cloned().collect(),
            pin: None,
            status,
            missing: missing.as_deref().map(shown),
            policies: outcome.whose_policies(&input_name).as_deref().map(shown),
            values,
            features,
            chain: outcome.role.links.iter().chain([&outcome.policies_link()]).map(link).collect(),
        }
    }

    fn add(&mut self, finding: &Finding, target: Option<(&str, Option<u32>)>, inventory: &Inventory) {
        if !self.seen.is_new(finding, target.map(|_| self.report.targets.len())) {
            return;
        }
        let mut requests: Vec<RequestName> = Vec::new();
        for request in finding.requests.iter().map(|request| request_name(request)) {
            if !requests.contains(&request) {
                requests.push(request);
            }
        }
        let mut help = finding.help.clone();
        let (fix, snippet) =
            match finding.fix.as_ref().and_then(|fix| self.proposer.propose(fix, inventory, self.sources)) {
                Some(Proposal::Edits(fix)) => (Some(public::Fix { title: shown(&fix.title), ..fix }), None),
                Some(Proposal::Paste { snippet, advice }) => {
                    help = Some(help.map_or_else(|| advice.clone(), |help| format!("{help} {advice}")));
                    (None, Some(shown(&snippet)))
                }
                None => (None, None),
            };
        let location = |label: &rolefit_syntax::text::Label| {
            self.sources.locate(label.span, (!label.text.is_empty()).then(|| shown(&label.text)))
        };
        let finding = public::Finding {
            rule: finding.rule.name.into(),
            severity: finding.severity,
            message: shown(finding.message.trim_end()),
            help: help.as_deref().map(shown),
            target: target.map(|(id, _)| id.to_owned()),
            targets: target.iter().map(|(id, _)| (*id).to_owned()).collect(),
            requests,
            locations: finding.labels.iter().filter_map(location).collect(),
            why: finding.why.as_ref().map(|why| self.why(why, target.and_then(|(_, request)| request))),
            fix,
            snippet,
            reason: None,
        };
        self.report.findings.push(finding);
    }

    fn why(&self, why: &Why, request: Option<u32>) -> public::Why {
        let part = |failure: &rolefit_iam::Failure| public::FailedPart {
            part: match &failure.part {
                Part::Action => "Action".into(),
                Part::Resource => "Resource".into(),
                Part::Principal => "Principal".into(),
                Part::Condition { operator, key } => shown(&format!("{operator} {key}")),
            },
            policy_has: all_shown(&failure.policy_has),
            request_has: all_shown(&failure.request_has),
            location: self.locate(failure.span),
        };
        let parts = why.failures.iter().map(part).collect();
        public::Why { request, statement: self.locate(why.statement), parts, evidence: why.evidence.clone() }
    }
}

fn all_shown(texts: &[Text]) -> Vec<String> {
    texts.iter().map(|text| shown(text)).collect()
}

fn request(planned: &Planned<'_>, target: &str) -> public::Request {
    let mut context = BTreeMap::new();
    for (key, value) in &planned.request.context.keys {
        let value = match value {
            KeyValue::One(text) => ContextValue::One(shown(text)),
            KeyValue::Many(texts) => ContextValue::Many(all_shown(texts)),
        };
        context.insert(shown(key), value);
    }
    let RequestName { action, resource } = request_name(&planned.request);
    let (feature, sent) = (planned.feature().map(str::to_owned), planned.is_sent());
    public::Request { target: target.to_owned(), action, resource, context, feature, sent, decision: planned.decision }
}
