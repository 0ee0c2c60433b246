//! Finds the trust policy of a hop, and has the evaluator decide it.

use std::rc::Rc;

use rolefit_types::Decision;

use super::hop::{Caller, Hop, POD_IDENTITY, TAG_SESSION, bindings};
use super::token;
use crate::resolve::ClusterFacts;
use rolefit_iam::{Failure, Part, Policies, Request, Statement, Truth};
use rolefit_model::{Document, Inventory, PolicyKind, role_name};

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

impl Hop {
    /// Nothing where the inputs do not hold the role's trust policy.
    pub fn evaluate(&self, inventory: &Inventory, stated: &ClusterFacts) -> Option<TrustEvaluation> {
        let own = inventory.role(self.role.str()).and_then(|role| role.trust.as_ref());
        if let Some(trust) = own {
            return Some(self.against(trust, inventory, stated));
        }
        let loose = inventory.policies.iter().filter(|policy| policy.kind == PolicyKind::LooseTrust);
        let is_alone = loose.clone().count() == 1 && self.is_only_unseen_role(inventory);
        let candidates = loose.filter(|policy| self.may_own(&policy.document, is_alone, inventory));
        candidates
            .map(|policy| self.against(&policy.document, inventory, stated))
            .min_by_key(|evaluation| evaluation.decision.distance())
    }

    pub fn against(&self, trust: &Rc<Document>, inventory: &Inventory, stated: &ClusterFacts) -> TrustEvaluation {
        let stated = &self.with_inferred_account(inventory, stated);
        let bindings = bindings(stated);
        let policies = Policies { identity: vec![&trust.compiled], bindings: &bindings, ..Policies::default() };
        let decide = |request: Request| {
            let tagging = self.tagged_because.map(|_| Request { action: TAG_SESSION.into(), ..request.clone() });
            let mut decision = TrustDecision::Allowed;
            for request in std::iter::once(request).chain(tagging) {
                match policies.decide(&request) {
                    Decision::Allow => {}
                    Decision::Unknown => decision = TrustDecision::Undecided(open_parts(trust, &request)),
                    decision => return TrustDecision::Denied(Box::new(denial(trust, request, decision))),
                }
            }
            decision
        };
        let decision = self
            .requests(&trust.compiled, inventory, stated)
            .into_iter()
            .map(decide)
            .min_by_key(TrustDecision::distance);
        TrustEvaluation { trust: trust.clone(), decision: decision.unwrap_or(TrustDecision::Undecided(Vec::new())) }
    }

    /// Whether no other role that a pod is given lacks its trust policy.
    fn is_only_unseen_role(&self, inventory: &Inventory) -> bool {
        let ours = role_name(self.role.str());
        let is_seen = |role: &str| inventory.role(role).is_some_and(|role| role.trust.is_some());
        super::pod_roles(inventory).iter().all(|role| role_name(role.str()) == ours || is_seen(role.str()))
    }

    /// Whether a trust policy that names no role may be this hop's. One for another kind of caller seldom is.
    fn may_own(&self, trust: &Document, is_alone: bool, inventory: &Inventory) -> bool {
        trust.compiled.statements.iter().any(|statement| {
            let trusts = |kind: &str, is_it: &dyn Fn(&str) -> bool| {
                statement.principals.iter().any(|trusted| trusted.kind == kind && is_it(&trusted.name))
            };
            let is_for_pods = || trusts("Service", &|name| name == POD_IDENTITY);
            match &self.caller {
                Caller::Token(account) => {
                    let is_similar = |(_, name): (&str, &str)| name == account.name.str() || name.contains('*');
                    token::subjects(statement).filter_map(|subject| token::split_subject(subject)).any(is_similar)
                        || (is_alone && (token::is_for_a_cluster(statement) || is_for_pods()))
                }
                Caller::PodIdentity => {
                    // Beside a cluster, one for `eks.amazonaws.com` is likelier to be the cluster role's.
                    let is_near =
                        |name: &str| name.contains("eks") && (name.contains("pod") || inventory.clusters.is_empty());
                    let is_misspelt = || trusts("Service", &is_near);
                    is_for_pods() || (is_alone && (token::is_for_a_cluster(statement) || is_misspelt()))
                }
                Caller::Service { name, .. } => trusts("Service", &|theirs| theirs.starts_with(name.as_str())),
                Caller::Role(caller) => {
                    let is_own = role_name(caller.str()) == role_name(self.role.str());
                    trusts("AWS", &|name| name.ends_with(":root") || role_name(name) == role_name(caller.str()))
                        || (is_own && is_alone && (token::is_for_a_cluster(statement) || is_for_pods()))
                }
                Caller::Node | Caller::Unknown => is_alone && trusts("AWS", &|_| true),
            }
        })
    }
}

impl TrustDecision {
    fn distance(&self) -> usize {
        match self {
            Self::Allowed => 0,
            Self::Undecided(_) => 1,
            Self::Denied(denial) => denial.distance.saturating_add(2),
        }
    }
}

/// The undecided parts of the statements that may apply. Beside an Allow that surely does, only a Deny counts.
fn open_parts(trust: &Document, request: &Request) -> Vec<Failure> {
    let statements = &trust.compiled.statements;
    let is_allowed = statements.iter().any(|it| it.allows && it.failures(request).is_empty());
    let parts = statements.iter().filter(|it| !(it.allows && is_allowed)).map(|it| it.failures(request));
    parts.filter(|parts| parts.iter().all(|part| part.truth != Truth::False)).flatten().collect()
}

fn denial(trust: &Document, request: Request, decision: Decision) -> TrustDenial {
    let is_explicit = decision == Decision::ExplicitDeny;
    let failing = |statement: &Statement| {
        let mut failures = statement.failures(&request);
        // With none that is sure to fail, it is a symbol's stated value that does.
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

fn distance(failures: &[Failure]) -> usize {
    let cost = |failure: &Failure| match failure.part {
        Part::Action => 2,
        Part::Principal => 8,
        _ => 3,
    };
    failures.iter().map(cost).sum()
}
