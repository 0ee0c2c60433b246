//! Groups the requests that are not allowed by their cause.

use rolefit_iam::{Explanation, Failure, Layer, Part, Statement, Truth};
use rolefit_types::Decision;

use super::{TargetContext, premises};
use crate::diagnostic::{Impact, Premise};
use crate::evaluate::{EvaluatedRequest, ResolvedValue};
use crate::rules::wording::quoted;

/// A request that is sent, and that is denied or undecided.
pub struct Denial<'p, 'a> {
    pub evaluated: &'p EvaluatedRequest<'a>,
    pub explanation: Explanation<'p>,
    /// The failures of `explanation`, and also the parts that are only undecided. A fix has to satisfy those too.
    pub all_failures: Vec<Failure>,
    /// The values, such as the cluster's name, that the policy spells otherwise than the set-up.
    pub misnamed: Vec<&'p ResolvedValue<'a>>,
    pub cause: Cause,
    pub premises: Vec<Premise>,
    pub is_of_some_releases: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    /// No statement names the action. Holds its service, or is empty for a role with no policy at all.
    Action(String),
    Resource,
    /// The key that fails.
    Condition(String),
    /// The id of the value that the policy spells otherwise. Empty if there are several.
    OtherNames(String),
    Deny(*const Statement),
    Guardrail(Layer),
    /// The condition key that the decision depends on. Empty if it depends on an action or a resource.
    Unknown(String),
}

impl<'p, 'a> Denial<'p, 'a> {
    pub fn new(target: &TargetContext<'p, 'a>, evaluated: &'p EvaluatedRequest<'a>) -> Self {
        let evaluation = target.evaluation;
        let mut explanation = evaluation.explain(evaluated);
        let all_failures = explanation.failures.clone();
        if evaluated.decision == Decision::ImplicitDeny
            && explanation.failures.iter().any(|part| part.truth == Truth::False)
        {
            explanation.failures.retain(|failure| failure.truth == Truth::False);
        }
        let lacks_grant = evaluated.decision == Decision::ImplicitDeny && explanation.layer == Layer::Identity;
        // A resource with unknown tags could have another cluster's tag too, but a wrong name is far more likely.
        let tests_tag =
            |failure: &Failure| matches!(&failure.part, Part::Condition { key, .. } if key.contains("ResourceTag/"));
        let depends_on_tag = evaluated.decision == Decision::Unknown && explanation.failures.iter().any(tests_tag);
        let misnamed = if lacks_grant || depends_on_tag { evaluation.misnamed_values(evaluated) } else { Vec::new() };
        let part = explanation.failures.first().map(|failure| &failure.part);
        let cause = match (evaluated.decision, part) {
            _ if !misnamed.is_empty() => {
                Cause::OtherNames(if let [only] = misnamed[..] { only.id } else { "" }.to_owned())
            }
            (Decision::Unknown, Some(Part::Condition { key, .. })) => Cause::Unknown(key.to_ascii_lowercase()),
            (Decision::Unknown, _) => Cause::Unknown(String::new()),
            (Decision::ExplicitDeny, _) => {
                Cause::Deny(explanation.statement.map_or(std::ptr::null(), std::ptr::from_ref))
            }
            _ if !lacks_grant => Cause::Guardrail(explanation.layer),
            (_, Some(Part::Resource)) => Cause::Resource,
            (_, Some(Part::Condition { key, .. })) => Cause::Condition(tag_or_key(key).to_ascii_lowercase()),
            _ if evaluation.policies.identity.is_empty() => Cause::Action(String::new()),
            _ => Cause::Action(evaluated.need.action.split(':').next().unwrap_or_default().to_owned()),
        };
        let is_of_some_releases = target.of_some_releases.contains(&evaluated.request);
        let denial =
            Self { evaluated, explanation, all_failures, misnamed, cause, premises: Vec::new(), is_of_some_releases };
        Self { premises: premises::of(target, &denial), ..denial }
    }

    pub fn impact(&self) -> Impact {
        Impact::of_need(self.evaluated.need)
    }

    /// The gravest and surest first. Only requests of one rank share a finding, since they share its premises.
    fn rank(&self) -> (Impact, bool) {
        (self.impact(), self.evaluated.decision == Decision::Unknown || !self.premises.is_empty())
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.explanation.failures.first()
    }

    /// Whether this denial belongs in the group's finding. A lesser fault joins a graver one only if one fix serves
    /// both.
    fn belongs_with(&self, group: &[Self]) -> bool {
        let Some(first) = group.first().filter(|first| first.cause == self.cause) else { return false };
        let statement = |denial: &Self| denial.explanation.statement.map(std::ptr::from_ref);
        let has_other_resource = self.evaluated.request.resource != first.evaluated.request.resource;
        let shares_action = || group.iter().any(|other| other.evaluated.need.action == self.evaluated.need.action);
        match &self.cause {
            Cause::OtherNames(_) | Cause::Deny(_) | Cause::Unknown(_) => true,
            Cause::Action(service) if service.is_empty() => true,
            Cause::Guardrail(Layer::Resource) if has_other_resource => false,
            Cause::Resource if has_other_resource && statement(self) != statement(first) => false,
            _ if self.is_of_some_releases != first.is_of_some_releases => false,
            _ => self.rank() == first.rank() || shares_action(),
        }
    }
}

/// A tag is one cause, whether it is tested on the request or on the resource.
pub fn tag_or_key(key: &str) -> &str {
    key.split_once("RequestTag/").or_else(|| key.split_once("ResourceTag/")).map_or(key, |(_, tag)| tag)
}

/// Groups the denials. The gravest request of each group comes first.
pub fn by_cause<'p, 'a>(mut denials: Vec<Denial<'p, 'a>>) -> Vec<Vec<Denial<'p, 'a>>> {
    let several = Cause::OtherNames(String::new());
    if denials.iter().any(|denial| denial.cause == several) {
        for denial in denials.iter_mut().filter(|denial| !denial.misnamed.is_empty()) {
            denial.cause = several.clone();
        }
    }
    denials.sort_by_key(Denial::rank);
    let mut groups: Vec<Vec<Denial<'p, 'a>>> = Vec::new();
    for denial in denials {
        match groups.iter_mut().find(|group| denial.belongs_with(group)) {
            Some(group) => group.push(denial),
            None => groups.push(vec![denial]),
        }
    }
    groups
}

#[expect(clippy::indexing_slicing, reason = "`by_cause` makes no empty group")]
pub fn gravest<'g, 'p, 'a>(group: &'g [Denial<'p, 'a>]) -> &'g Denial<'p, 'a> {
    &group[0]
}

/// The distinct actions, as a phrase.
pub fn actions(group: &[Denial<'_, '_>]) -> String {
    quoted(group.iter().map(|denial| denial.evaluated.need.action.as_str()))
}
