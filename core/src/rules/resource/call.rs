//! Decides a call that an AWS service or a node makes on a resource.

use std::rc::Rc;

use rolefit_iam::{Context, Failure, KeyValue, Layer, OtherKeys, Policies, Principal, Request};
use rolefit_model::{Document, GrantCondition, Resource, kinds};
use rolefit_syntax::made::{map, text};
use rolefit_syntax::text::{Span, Text, symbol};
use rolefit_types::Decision;

use super::admission::{Admission, admit};
use super::policy::{RULE, policy_place, title};
use crate::diagnostic::{Diagnostic, Impact, Side, Why};
use crate::resolve::credentials::hop::bindings;
use crate::resolve::resources::{ResourceSide, accounts_differ};
use crate::resolve::{ClusterContext, RolePolicies};
use crate::rules::wording::quoted;

const SECURE: &str = "aws:SecureTransport";

/// What a service or a node asks of one resource.
#[derive(Clone)]
pub struct Call<'c> {
    pub cluster: &'c ClusterContext<'c>,
    pub caller: Principal,
    /// The caller's own policies. An AWS service has none.
    pub policies: Option<&'c RolePolicies<'c>>,
    pub resource: &'c Resource,
    pub arn: String,
    pub actions: &'c [&'c str],
    pub context: Vec<(&'static str, String)>,
    pub impact: Impact,
}

/// The requests of a call that are sure to be denied, and how the first is.
pub struct DeniedCall {
    pub requests: Vec<Rc<Request>>,
    pub is_explicit: bool,
    pub layer: Layer,
    statement: Span,
    failures: Vec<Failure>,
    sides: Vec<Side>,
}

/// A request in the cluster's partition, account and region. It uses TLS unless `context` says otherwise.
pub fn request(
    cluster: &ClusterContext<'_>,
    action: &str,
    resource: &str,
    context: &[(&'static str, String)],
) -> Request {
    let entry = |key: &str, value: &str| (Text::from(key), KeyValue::One(bound(value, cluster).into()));
    let mut keys: Vec<_> = context.iter().map(|(key, value)| entry(key, value)).collect();
    if context.iter().all(|(key, _)| *key != SECURE) {
        keys.push(entry(SECURE, "true"));
    }
    let context = Context { keys, others: OtherKeys::UnknownExcept(Rc::from([])) };
    Request { action: action.into(), resource: bound(resource, cluster).into(), principal: None, context }
}

impl DeniedCall {
    pub fn of(policies: &Policies<'_>, requests: impl Iterator<Item = Request>) -> Option<Self> {
        let requests: Vec<_> = requests.filter(|request| policies.decide(request).is_denied()).map(Rc::new).collect();
        let explanation = policies.explain(requests.first()?);
        let statement = explanation.statement.map(|it| it.value.defined.or(it.value.span)).unwrap_or_default();
        let is_explicit = explanation.decision == Decision::ExplicitDeny;
        let sides = Side::both(policies, requests.first()?);
        Some(Self { requests, is_explicit, layer: explanation.layer, statement, failures: explanation.failures, sides })
    }

    pub fn actions(&self) -> String {
        quoted(self.requests.iter().map(|request| request.action.as_str()))
    }

    /// Adds the deciding statement, the requests and the reasons to a diagnostic.
    pub fn shown_in(&self, diagnostic: Diagnostic) -> Diagnostic {
        let label = if self.is_explicit { "this Deny applies" } else { "the statement that comes closest" };
        let why = Why {
            statement: self.statement,
            failures: self.failures.clone(),
            sides: self.sides.clone(),
            evidence: None,
        };
        Diagnostic { requests: self.requests.clone(), why: Some(why), ..diagnostic.at(self.statement, label) }
    }
}

impl<'c> Call<'c> {
    /// A call on the resource itself, by a caller with no policies of its own.
    pub fn new(
        cluster: &'c ClusterContext<'c>,
        caller: Principal,
        resource: &'c Resource,
        actions: &'c [&'c str],
    ) -> Self {
        Self {
            cluster,
            caller,
            policies: None,
            resource,
            arn: resource.arn().into(),
            actions,
            context: Vec::new(),
            impact: Impact::Failure,
        }
    }

    pub fn denial(&self) -> Option<DeniedCall> {
        let cluster = self.cluster;
        let side = ResourceSide::of(self.resource, cluster.inventory);
        let bindings = bindings(cluster.stated);
        let own = self
            .policies
            .map_or_else(|| Policies { bindings: &bindings, ..Policies::default() }, |it| it.evaluator(&bindings));
        let policies = Policies { resource: Some(side.access(self.caller.clone())), ..own };
        DeniedCall::of(&policies, self.actions.iter().map(|action| request(cluster, action, &self.arn, &self.context)))
    }

    /// `who` starts a sentence, and `effect` is a sentence on what breaks.
    pub fn diagnostic(&self, denied: &DeniedCall, who: &str, effect: &str) -> Diagnostic {
        let verdict = match &self.resource.policy {
            _ if denied.is_explicit => "whose policy denies it",
            Some(_) => "whose policy does not allow it",
            None if self.resource.kind == kinds::KEY => "and AWS's default key policy does not allow it",
            None => "which has no policy in the inputs",
        };
        let message = format!("{who} needs {} on {}, {verdict}. {effect}", denied.actions(), title(self.resource));
        let is_shown = self.resource.policy.is_some() || self.resource.kind == kinds::KEY;
        let diagnostic = denied.shown_in(RULE.diagnostic(self.impact, message)).at(policy_place(self.resource), "");
        diagnostic.about(self.caller.name().as_str()).unless_shown(is_shown, "Its policy may be set somewhere else.")
    }

    /// Reports the call if it is denied, with a fix whose statement has conditions on the context keys in `tested`.
    pub fn check(&self, who: &str, effect: &str, tested: &[&str]) -> Option<Diagnostic> {
        let denied = self.denial()?;
        Some(self.admitted(self.diagnostic(&denied, who, effect), &denied, tested))
    }

    /// Adds the statement that admits the caller, under tests of the context's keys.
    pub fn admitted(&self, diagnostic: Diagnostic, denied: &DeniedCall, tested: &[&str]) -> Diagnostic {
        if denied.is_explicit {
            return diagnostic.help("No Allow overrides a Deny. Exempt the caller from it.");
        }
        let condition = |(key, value): &(&str, String)| GrantCondition {
            operator: "StringEquals",
            key: (*key).into(),
            values: vec![bound(value, self.cluster).into()],
        };
        let conditions: Vec<_> = self.context.iter().filter(|(key, _)| tested.contains(key)).map(condition).collect();
        let admission = |request: &Rc<Request>| Admission {
            action: request.action.clone(),
            resource: bound(&self.arn, self.cluster).into(),
            conditions: conditions.clone(),
        };
        let is_foreign =
            self.resource.account().is_some_and(|it| accounts_differ(it, &bound(&symbol::account(), self.cluster)));
        admit(diagnostic, self.resource, &self.caller, is_foreign, denied.requests.iter().map(admission).collect())
    }
}

/// Stands in for a caller's policies, where the question is what else refuses.
pub fn allowing_all() -> Rc<Document> {
    let statement = map(vec![("Effect", text("Allow")), ("Action", text("*")), ("Resource", text("*"))]);
    Document::new(map(vec![("Statement", statement)]))
}

/// The text with the cluster's partition, account and region, as far as they are stated.
pub fn bound(text: &str, cluster: &ClusterContext<'_>) -> String {
    bindings(cluster.stated).iter().fold(text.into(), |text, (symbol, value)| text.replace(symbol.as_str(), value))
}
