//! Finds the trust policy of a hop, and has the evaluator decide it.

use std::rc::Rc;

use rolefit_iam::{Failure, Part, Policies, Request, Statement, Truth};
use rolefit_model::{Document, Inventory, PolicyKind, role_name};
use rolefit_types::Decision;

use super::hop::{Caller, Hop, POD_IDENTITY, TAG_SESSION, bindings};
use super::token;
use crate::resolve::ClusterFacts;

pub enum TrustDecision {
    Allowed,
    /// The policy allows it for some values of what the inputs leave open, which these parts of it test.
    Undecided(Vec<Failure>),
    Denied(Box<TrustDenial>),
}

pub struct TrustEvaluation {
    pub trust: Rc<Document>,
    pub decision: TrustDecision,
}

pub struct TrustDenial {
    pub request: Request,
    pub is_explicit: bool,
    /// The index of the Deny, or of the Allow for this kind of caller that came closest.
    pub statement: Option<usize>,
    /// The parts of that Allow that fail.
    pub failures: Vec<Failure>,
    distance: usize,
}

/// Decides a hop against its role's trust policy or, without one, the best that names no role and may be that role's.
pub fn evaluate_own(hop: &Hop, inventory: &Inventory, stated: &ClusterFacts) -> Option<TrustEvaluation> {
    if let Some(trust) = inventory.role(hop.role.str()).and_then(|role| role.trust.as_ref()) {
        return Some(evaluate(hop, trust, inventory, stated));
    }
    let loose = inventory.policies.iter().filter(|policy| policy.kind == PolicyKind::LooseTrust);
    let is_only_pair = loose.clone().count() == 1 && is_only_role_without_trust(hop, inventory);
    let may_be_own = |statement: &Statement| {
        names_caller(statement, hop) || (is_only_pair && is_for_similar_caller(statement, hop, inventory))
    };
    let candidates = loose.map(|policy| &policy.document).filter(|it| it.compiled.statements.iter().any(may_be_own));
    candidates.map(|trust| evaluate(hop, trust, inventory, stated)).min_by_key(|it| it.decision.distance())
}

pub fn evaluate(hop: &Hop, trust: &Rc<Document>, inventory: &Inventory, stated: &ClusterFacts) -> TrustEvaluation {
    let stated = &hop.with_inferred_account(inventory, stated);
    let bindings = bindings(stated);
    let policies = Policies { identity: vec![&trust.compiled], bindings: &bindings, ..Policies::default() };
    let decide = |request: Request| {
        let tagging = hop.tagged_because.map(|_| Request { action: TAG_SESSION.into(), ..request.clone() });
        let mut decision = TrustDecision::Allowed;
        for request in std::iter::once(request).chain(tagging) {
            match policies.decide(&request) {
                Decision::Allow => {}
                Decision::Unknown => decision = TrustDecision::Undecided(undecided_parts(trust, &request)),
                decision => return TrustDecision::Denied(Box::new(denial(trust, request, decision))),
            }
        }
        decision
    };
    let best =
        hop.requests(&trust.compiled, inventory, stated).into_iter().map(decide).min_by_key(TrustDecision::distance);
    TrustEvaluation { trust: trust.clone(), decision: best.unwrap_or(TrustDecision::Undecided(Vec::new())) }
}

/// Whether the inputs show the trust policy of every other role that a pod is given.
fn is_only_role_without_trust(hop: &Hop, inventory: &Inventory) -> bool {
    let own = role_name(hop.role.str());
    let has_trust = |role: &str| inventory.role(role).is_some_and(|role| role.trust.is_some());
    super::pod_roles(inventory).iter().all(|role| role_name(role.str()) == own || has_trust(role.str()))
}

fn trusts(statement: &Statement, kind: &str, test: impl Fn(&str) -> bool) -> bool {
    statement.principals.iter().any(|trusted| trusted.kind == kind && test(&trusted.name))
}

fn names_caller(statement: &Statement, hop: &Hop) -> bool {
    match &hop.caller {
        Caller::Token(service_account) => {
            let mut subjects = token::subjects(statement).filter_map(|subject| token::split_subject(subject));
            subjects.any(|(_, name)| name == service_account.name.str() || name.contains('*'))
        }
        Caller::PodIdentity => trusts(statement, "Service", |name| name == POD_IDENTITY),
        Caller::Service { name, .. } => trusts(statement, "Service", |trusted| trusted.starts_with(name.as_str())),
        Caller::Role(caller) => {
            trusts(statement, "AWS", |name| name.ends_with(":root") || role_name(name) == role_name(caller.str()))
        }
        Caller::Node | Caller::Unknown => false,
    }
}

/// Whether the statement may be meant for the hop's caller, and be mistaken.
fn is_for_similar_caller(statement: &Statement, hop: &Hop, inventory: &Inventory) -> bool {
    let is_for_pods =
        || token::is_for_a_cluster(statement) || trusts(statement, "Service", |name| name == POD_IDENTITY);
    match &hop.caller {
        Caller::Token(_) => is_for_pods(),
        Caller::PodIdentity => {
            // Beside a cluster, a policy for `eks.amazonaws.com` is likelier to be the cluster role's.
            let is_misspelt =
                |name: &str| name.contains("eks") && (name.contains("pod") || inventory.clusters.is_empty());
            is_for_pods() || trusts(statement, "Service", is_misspelt)
        }
        Caller::Service { .. } => false,
        Caller::Role(caller) => role_name(caller.str()) == role_name(hop.role.str()) && is_for_pods(),
        Caller::Node | Caller::Unknown => trusts(statement, "AWS", |_| true),
    }
}

impl TrustDecision {
    /// How far the policy is from allowing the call.
    fn distance(&self) -> usize {
        match self {
            Self::Allowed => 0,
            Self::Undecided(_) => 1,
            Self::Denied(denial) => denial.distance.saturating_add(2),
        }
    }
}

/// The undecided parts of the statements that may apply. Beside an Allow that surely does, only a Deny counts.
fn undecided_parts(trust: &Document, request: &Request) -> Vec<Failure> {
    let statements = &trust.compiled.statements;
    let is_allowed = statements.iter().any(|it| it.allows && it.failures(request).is_empty());
    let parts = statements.iter().filter(|it| !(it.allows && is_allowed)).map(|it| it.failures(request));
    parts.filter(|parts| parts.iter().all(|part| part.truth != Truth::False)).flatten().collect()
}

fn denial(trust: &Document, request: Request, decision: Decision) -> TrustDenial {
    let is_explicit = decision == Decision::ExplicitDeny;
    let failing = |statement: &Statement| {
        let mut failures = statement.failures(&request);
        // Where no part is sure to fail, the undecided ones fail on a symbol's stated value.
        if failures.iter().any(|failure| failure.truth == Truth::False) {
            failures.retain(|failure| failure.truth == Truth::False);
        }
        failures
    };
    let kind = request.principal.as_ref().map_or("", |principal| principal.kind());
    let is_candidate = |statement: &Statement| match kind {
        _ if is_explicit => !statement.allows,
        "Federated" => token::is_for_a_cluster(statement),
        _ => statement.allows && statement.principals.iter().any(|trusted| trusted.kind == kind || trusted.kind == "*"),
    };
    let candidates = trust.compiled.statements.iter().enumerate().filter(|(_, statement)| is_candidate(statement));
    let measured = candidates.map(|(index, statement)| (index, failing(statement)));
    let closest = measured.min_by_key(|(_, failures)| distance(failures));
    let distance = closest.as_ref().map_or(usize::MAX, |(_, failures)| distance(failures));
    let (statement, failures) = closest.unzip();
    TrustDenial { request, is_explicit, statement, failures: failures.unwrap_or_default(), distance }
}

/// Ranks the statements to blame: one for another principal is further off than one with two wrong conditions.
fn distance(failures: &[Failure]) -> usize {
    let cost = |failure: &Failure| match failure.part {
        Part::Action => 2,
        Part::Principal => 8,
        _ => 3,
    };
    failures.iter().map(cost).sum()
}
