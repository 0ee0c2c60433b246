//! From spans, symbols and changes to the public report.

use std::collections::{BTreeMap, BTreeSet};

use rolefit_iam::{KeyValue, Part, Request};
use rolefit_model::role_name;
use rolefit_syntax::Value;
use rolefit_syntax::text::{Label, Span, Text, symbol};
use rolefit_types::{self as public, ContextValue, Location, Report, RequestName, Verdict};

use super::findings;
use super::job::Job;
use super::view::{ListedIdentity, ViewResult};
use crate::diagnostic::{Side, Why};
use crate::evaluate::{EvaluatedRequest, Evaluation};
use crate::fix::{Proposal, Proposer};
use crate::grade::{self, Finding, TargetResult};
use crate::resolve::clusters::Cluster;
use crate::resolve::credentials::Link;
use crate::resolve::{Identity, Options, stated_release};
use crate::rules::wording::with_no_fix;

/// The text with its symbols spelled out.
pub fn shown(text: &str) -> String {
    symbol::spell_out(text).into_owned()
}

pub fn request_name(request: &Request) -> RequestName {
    RequestName { action: shown(&request.action), resource: shown(&request.resource) }
}

pub fn report(job: &Job<'_>, results: &[ViewResult<'_>]) -> Report {
    let mut publisher = Publisher {
        options: &job.options,
        report: Report { schema: public::REPORT_SCHEMA, verdict: Verdict::Pass, ..Report::default() },
        proposer: Proposer::default(),
        id_counts: BTreeMap::new(),
    };
    // Each target's requests, with the index in the report at which they start.
    let mut requests = Vec::new();
    for (result, scope) in results.iter().zip(scope_labels(results)) {
        let first_target = publisher.report.targets.len();
        for target in &result.targets {
            requests.push((&target.evaluation.requests, publisher.report.requests.len()));
            publisher.add_target(target, result.cluster, scope.as_ref());
        }
        for ListedIdentity { identity, target } in &result.identities {
            let cluster = scope.clone().or_else(|| result.cluster.name.clone());
            publisher.add_identity(identity, cluster, target.map(|index| first_target + index));
        }
    }
    let first_request = |finding: &Finding<'_>| {
        let (of_target, start) = requests.get(*finding.targets.first()?)?;
        let first = finding.diagnostic.requests.first()?;
        u32::try_from(start + of_target.iter().position(|evaluated| evaluated.request == *first)?).ok()
    };
    for finding in findings::collect(job, results).sorted() {
        publisher.add_finding(&finding, first_request(&finding));
    }
    Report { verdict: grade::verdict(&publisher.report), ..publisher.report }
}

/// What each result's cluster is called, where more than one has anything to show.
fn scope_labels(results: &[ViewResult<'_>]) -> Vec<Option<String>> {
    let are_several = results.iter().filter(|it| !it.targets.is_empty() || !it.identities.is_empty()).count() > 1;
    let label = |result: &ViewResult<'_>| match &result.view.label {
        Some(view) => format!("{} with {view}", result.cluster.label),
        None => result.cluster.label.clone(),
    };
    results.iter().map(|result| are_several.then(|| shown(&label(result)))).collect()
}

struct Publisher<'p> {
    options: &'p Options<'p>,
    report: Report,
    proposer: Proposer,
    /// How many targets have asked for each id.
    id_counts: BTreeMap<String, usize>,
}

impl Publisher<'_> {
    fn locate(&self, span: Span) -> Option<Location> {
        self.options.sources.locate(span, None)
    }

    fn link(&self, link: &Link) -> public::Link {
        public::Link {
            kind: link.kind,
            name: shown(&link.name),
            state: link.state,
            evidence: link.evidence,
            note: link.note.as_deref().map(shown),
            location: self.locate(link.span),
        }
    }

    fn add_identity(&mut self, identity: &Identity<'_>, cluster: Option<String>, target: Option<usize>) {
        // A symbol of ours stands for nothing that the user wrote.
        let given = |value: &Value| Some(shown(value.str())).filter(|it| !(value.is_unknown() && it.starts_with('<')));
        let service_account = identity.service_account.as_ref();
        self.report.identities.push(public::Identity {
            namespace: service_account.and_then(|it| given(&it.namespace)),
            service_account: service_account.and_then(|it| given(&it.name)),
            role: identity.role.as_deref().map(|name| shown(role_name(name))),
            cluster,
            target: target.and_then(|index| Some(self.report.targets.get(index)?.id.clone())),
            wiring: grade::wiring(&identity.links),
            has_pod: identity.has_pod,
            chain: identity.links.iter().map(|link| self.link(link)).collect(),
        });
    }

    fn add_target(&mut self, target: &TargetResult<'_>, cluster: &Cluster, scope: Option<&String>) {
        let TargetResult { installation, evaluation, .. } = target;
        let id = self.new_id(target, scope);
        let (status, missing) = target.status();
        self.report.requests.extend(evaluation.requests.iter().map(|evaluated| request(evaluated, &id)));
        self.report.targets.push(public::Target {
            id,
            controller: installation.controller.id.clone(),
            release: target.release.map(|release| release.stated().to_string()),
            installed: self.other_installed_release(target),
            role: evaluation.policies.name.as_deref().map(|name| shown(role_name(name))),
            scope: scope.cloned(),
            roots: cluster.roots.clone(),
            pin: installation.settings.pin.and_then(|pin| self.options.pins.get(pin)?.index),
            status,
            missing: missing.as_deref().map(shown),
            policies: target.whose_policies(&self.options.sources).as_deref().map(shown),
            values: self.values(evaluation),
            features: self.features(evaluation),
            chain: target.chain().iter().map(|link| self.link(link)).collect(),
            beyond: super::beyond::beyond(evaluation, &self.options.sources),
        });
    }

    /// Such as `karpenter@1.6.0/node in prod #2`.
    fn new_id(&mut self, target: &TargetResult<'_>, scope: Option<&String>) -> String {
        let controller = &target.installation.controller;
        let mut id = controller.id.clone();
        id.extend(target.release.filter(|_| controller.releases.len() > 1).map(|it| format!("@{}", it.stated())));
        id.extend(target.role.spec.as_ref().map(|spec| format!("/{spec}")));
        id.extend(scope.map(|scope| format!(" in {scope}")));
        let count = self.id_counts.entry(id.clone()).or_default();
        *count += 1;
        if *count > 1 { format!("{id} #{count}") } else { id }
    }

    /// The release that the inputs install, where another was checked.
    fn other_installed_release(&self, target: &TargetResult<'_>) -> Option<public::TargetValue> {
        let installed = stated_release(target.installation)?.stated();
        (installed != target.release?.stated()).then(|| public::TargetValue {
            value: installed.to_string(),
            origin: public::Origin::Input,
            location: self.locate(target.installation.place()),
        })
    }

    /// Every context has the same values, and the report shows those of the first.
    fn values(&self, evaluation: &Evaluation<'_>) -> BTreeMap<String, public::TargetValue> {
        let Some(context) = evaluation.contexts.first() else { return BTreeMap::new() };
        let mut values = BTreeMap::new();
        for value in &context.values {
            let texts: Vec<_> = value.texts.iter().map(|text| shown(&context.bind(text))).collect();
            let location = self.locate(value.span);
            let published = public::TargetValue { value: texts.join(", "), origin: value.origin, location };
            values.insert(value.id.to_owned(), published);
        }
        values
    }

    /// A feature is on if it is on in any context.
    fn features(&self, evaluation: &Evaluation<'_>) -> BTreeMap<String, public::TargetFeature> {
        let mut features = BTreeMap::<String, public::TargetFeature>::new();
        for state in evaluation.contexts.iter().rev().flat_map(|context| &context.features) {
            let exists = state.is_on || state.feature.releases.contains(evaluation.release);
            if exists && !features.get(&state.feature.id).is_some_and(|known| known.on) {
                let location = self.locate(state.span);
                let published = public::TargetFeature { on: state.is_on, origin: state.origin, location };
                features.insert(state.feature.id.clone(), published);
            }
        }
        features
    }

    /// `request` is the index in the report of the finding's first request.
    fn add_finding(&mut self, finding: &Finding<'_>, request: Option<u32>) {
        let diagnostic = &finding.diagnostic;
        let sources = &self.options.sources;
        let mut seen = BTreeSet::new();
        let requests = diagnostic.requests.iter().map(|request| request_name(request));
        let requests = requests.filter(|it| seen.insert((it.action.clone(), it.resource.clone()))).collect();
        let mut help = finding.help();
        let proposal = finding.fix().and_then(|fix| self.proposer.propose(fix, finding.inventory, sources));
        let (fix, snippet) = match proposal {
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

    public::Request {
        target: target.to_owned(),
        action,
        resource,
        context,
        feature: evaluated.feature().map(str::to_owned),
        sent: evaluated.is_sent(),
        decision: evaluated.decision,
    }
}
