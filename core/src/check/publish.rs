//! From spans, symbols and changes to the public report.

use std::collections::BTreeMap;

use rolefit_iam::{KeyValue, Part, Request};
use rolefit_model::role_name;
use rolefit_syntax::Value;
use rolefit_syntax::text::{Label, Span, Text, symbol};
use rolefit_types::{self as public, ContextValue, Location, Report, RequestName, Verdict};

use super::cluster::{self, Judgements};
use super::job::Job;
use super::view::Judgement;
use crate::diagnostic::{Side, Why};
use crate::evaluate::EvaluatedRequest;
use crate::fix::{Proposal, Proposer};
use crate::grade::{self, Finding, Outcome};
use crate::resolve::clusters::Cluster;
use crate::resolve::credentials::Link;
use crate::resolve::{Identity, Release, Statements, stated_release};
use crate::rules::wording::with_no_fix;

pub fn shown(text: &str) -> String {
    symbol::spell_out(text).into_owned()
}

pub fn request_name(request: &Request) -> RequestName {
    RequestName { action: shown(&request.action), resource: shown(&request.resource) }
}

pub fn report(job: &Job<'_>, judgements: &Judgements<'_>) -> Report {
    let report = Report { schema: public::REPORT_SCHEMA, verdict: Verdict::Pass, ..Report::default() };
    let (proposer, ids) = Default::default();
    let mut publisher = Publisher { statements: &job.statements, report, proposer, ids };
    // Each outcome, with the index of its first request.
    let mut outcomes = Vec::new();
    for ((cluster, judgement), scope) in judgements.iter().zip(scopes(judgements)) {
        let first = outcomes.len();
        for outcome in &judgement.outcomes {
            outcomes.push((outcome, publisher.report.requests.len()));
            let target = publisher.target(outcome, cluster, scope.as_ref());
            publisher.report.requests.extend(outcome.evaluation.requests.iter().map(|it| request(it, &target.id)));
            publisher.report.targets.push(target);
        }
        for (identity, index) in &judgement.identities {
            let cluster = scope.clone().or_else(|| cluster.name.clone());
            publisher.add_identity(identity, cluster, index.map(|index| first + index));
        }
    }
    for finding in cluster::findings(job, judgements).sorted() {
        let own = finding.targets.first().and_then(|target| outcomes.get(*target));
        let request = own.and_then(|(outcome, first)| {
            let is_first = |it: &EvaluatedRequest<'_>| Some(&it.request) == finding.diagnostic.requests.first();
            u32::try_from(first + outcome.evaluation.requests.iter().position(is_first)?).ok()
        });
        publisher.add(&finding, request);
    }
    Report { verdict: grade::verdict(&publisher.report), ..publisher.report }
}

/// What each judgement's cluster is called, where more than one has anything to show.
pub fn scopes(judgements: &Judgements<'_>) -> Vec<Option<String>> {
    let is_shown = |it: &Judgement<'_>| !it.outcomes.is_empty() || !it.identities.is_empty();
    let are_several = judgements.iter().filter(|(_, judgement)| is_shown(judgement)).count() > 1;
    let label = |(cluster, judgement): &(&Cluster, Judgement<'_>)| match &judgement.survey.view.label {
        Some(view) => format!("{} with {view}", cluster.label),
        None => cluster.label.clone(),
    };
    judgements.iter().map(|judgement| are_several.then(|| shown(&label(judgement)))).collect()
}

struct Publisher<'p> {
    statements: &'p Statements<'p>,
    report: Report,
    proposer: Proposer,
    /// How many targets have asked for each id.
    ids: BTreeMap<String, usize>,
}

impl Publisher<'_> {
    fn locate(&self, span: Span) -> Option<Location> {
        self.statements.sources.locate(span, None)
    }

    fn link(&self, link: &Link) -> public::Link {
        let (name, note) = (shown(&link.name), link.note.as_deref().map(shown));
        public::Link {
            kind: link.kind,
            name,
            state: link.state,
            evidence: link.evidence,
            note,
            location: self.locate(link.span),
        }
    }

    fn add_identity(&mut self, identity: &Identity<'_>, cluster: Option<String>, target: Option<usize>) {
        // A symbol of ours stands for nothing that the user wrote.
        let given = |value: &Value| Some(shown(value.str())).filter(|it| !(value.is_unknown() && it.starts_with('<')));
        let account = identity.service_account.as_ref();
        self.report.identities.push(public::Identity {
            namespace: account.and_then(|account| given(&account.namespace)),
            service_account: account.and_then(|account| given(&account.name)),
            role: identity.role.as_deref().map(|name| shown(role_name(name))),
            cluster,
            target: target.and_then(|index| Some(self.report.targets.get(index)?.id.clone())),
            wiring: grade::wiring(&identity.links),
            has_pod: identity.has_pod,
            chain: identity.links.iter().map(|link| self.link(link)).collect(),
        });
    }

    fn target(&mut self, outcome: &Outcome<'_>, cluster: &Cluster, scope: Option<&String>) -> public::Target {
        let controller = &outcome.installation.controller;
        let release = outcome.release.map(|release| release.stated().to_string());
        let mut id = controller.id.clone();
        id.extend(release.iter().filter(|_| controller.releases.len() > 1).map(|release| format!("@{release}")));
        id.extend(outcome.role.spec.iter().map(|spec| format!("/{spec}")));
        id.extend(scope.map(|scope| format!(" in {scope}")));
        let number = *self.ids.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1);
        id.extend((number > 1).then(|| format!(" #{number}")));

        let (mut values, mut features) = (BTreeMap::new(), BTreeMap::new());
        for context in outcome.evaluation.contexts.iter().rev() {
            for value in &context.values {
                let texts: Vec<_> = value.texts.iter().map(|text| shown(&context.bind(text))).collect();
                let shown = public::TargetValue {
                    value: texts.join(", "),
                    origin: value.origin,
                    location: self.locate(value.span),
                };
                values.insert(value.id.to_owned(), shown);
            }
            for switch in &context.features {
                let is_on_elsewhere =
                    features.get(&switch.feature.id).is_some_and(|known: &public::TargetFeature| known.on);
                if !is_on_elsewhere && (switch.is_on || switch.feature.releases.contains(outcome.evaluation.release)) {
                    let shown = public::TargetFeature {
                        on: switch.is_on,
                        origin: switch.origin,
                        location: self.locate(switch.span),
                    };
                    features.insert(switch.feature.id.clone(), shown);
                }
            }
        }
        let installed = stated_release(outcome.installation).map(Release::stated);
        let installed = installed.filter(|theirs| outcome.release.is_some_and(|ours| ours.stated() != *theirs));
        let installed = installed.map(|release| public::TargetValue {
            value: release.to_string(),
            origin: public::Origin::Input,
            location: self.locate(outcome.installation.place()),
        });
        let (status, missing) = outcome.status();

        public::Target {
            id,
            controller: controller.id.clone(),
            release,
            installed,
            role: outcome.evaluation.policies.name.as_deref().map(|name| shown(role_name(name))),
            scope: scope.cloned(),
            roots: cluster.roots.clone(),
            pin: outcome.installation.settings.pin.and_then(|pin| self.statements.pins.get(pin)?.index),
            status,
            missing: missing.as_deref().map(shown),
            policies: outcome.whose_policies(&self.statements.sources).as_deref().map(shown),
            values,
            features,
            chain: outcome.chain().iter().map(|link| self.link(link)).collect(),
            beyond: super::beyond::beyond(&outcome.evaluation, &self.statements.sources),
        }
    }

    fn add(&mut self, finding: &Finding<'_>, request: Option<u32>) {
        let (diagnostic, sources) = (&finding.diagnostic, &self.statements.sources);
        let mut seen = std::collections::BTreeSet::new();
        let requests = diagnostic.requests.iter().map(|request| request_name(request));
        let requests = requests.filter(|it| seen.insert((it.action.clone(), it.resource.clone()))).collect();
        let mut help = finding.help();
        let (fix, snippet) = match finding.fix().and_then(|fix| self.proposer.propose(fix, finding.inventory, sources))
        {
            Some(Proposal::Edits(fix)) => (Some(public::Fix { title: shown(&fix.title), ..fix }), None),
            Some(Proposal::Paste { snippet, advice }) => {
                help = Some(help.map_or_else(|| advice.clone(), |help| format!("{help}\n{advice}")));
                (None, Some(shown(&snippet)))
            }
            None if diagnostic.fix.is_some() && diagnostic.is_fault() => {
                let reason = match finding.fix() {
                    Some(_) => "it found no text in the inputs that it can safely edit",
                    None => "it would rest on a guess",
                };
                help = Some(with_no_fix(help.as_deref(), reason));
                (None, None)
            }
            None => (None, None),
        };
        let location = |label: &Label| sources.locate(label.span, (!label.text.is_empty()).then(|| shown(&label.text)));
        let ids = finding.targets.iter().filter_map(|index| self.report.targets.get(*index));
        let targets: Vec<_> = ids.map(|target| target.id.clone()).collect();
        self.report.findings.push(public::Finding {
            rule: diagnostic.rule.name.into(),
            severity: finding.severity,
            message: shown(&finding.message()),
            help: help.as_deref().map(shown),
            target: targets.first().cloned(),
            targets,
            requests,
            locations: finding.labels().iter().filter_map(location).collect(),
            why: diagnostic.why.as_ref().map(|why| self.why(why, request)),
            fix,
            snippet,
            reason: None,
        });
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
        let side = |side: &Side| public::Side {
            title: side.title.into(),
            decision: side.decision,
            statement: self.locate(side.statement),
        };
        let sides = why.sides.iter().map(side).collect();
        public::Why { request, statement: self.locate(why.statement), parts, sides, evidence: why.evidence.clone() }
    }
}

fn all_shown(texts: &[Text]) -> Vec<String> {
    texts.iter().map(|text| shown(text)).collect()
}

fn request(evaluated: &EvaluatedRequest<'_>, target: &str) -> public::Request {
    let mut context = BTreeMap::new();
    for (key, value) in &evaluated.request.context.keys {
        let value = match value {
            KeyValue::One(text) => ContextValue::One(shown(text)),
            KeyValue::Many(texts) => ContextValue::Many(all_shown(texts)),
        };
        context.insert(shown(key), value);
    }
    let RequestName { action, resource } = request_name(&evaluated.request);
    let (feature, sent) = (evaluated.feature().map(str::to_owned), evaluated.is_sent());
    public::Request {
        target: target.to_owned(),
        action,
        resource,
        context,
        feature,
        sent,
        decision: evaluated.decision,
    }
}
