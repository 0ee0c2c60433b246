//! Sorts the requests that are not allowed by their cause, and words what the rules share.

use rolefit_types::Decision;

use super::TargetContext;
use crate::diagnostic::{Diagnostic, Impact, Premise, Rule, Why};
use crate::evaluate::{EvaluatedRequest, ResolvedValue};
use crate::resolve::AttachedPolicy;
use crate::resolve::credentials::hop::EC2;
use crate::resolve::credentials::{is_for_pods, trusts_service};
use crate::rules::wording::{self, quoted};
use rolefit_iam::{Arn, Explanation, Failure, Layer, Part, Statement, Truth, aws};
use rolefit_model::catalog::{Need, Version};
use rolefit_model::{Change, Grant};

use rolefit_syntax::text::Span;

/// The most statements that one finding points at.
const PLACES: usize = 4;

pub struct Denial<'p, 'a> {
    pub evaluated: &'p EvaluatedRequest<'a>,
    pub explanation: Explanation<'p>,
    /// With the parts that are only unknown, which would leave a longer list short as well.
    all_failures: Vec<Failure>,
    pub misnamed: Vec<&'p ResolvedValue<'a>>,
    pub cause: Cause,
    pub premises: Vec<Premise>,
    pub is_of_some_releases: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    /// No statement names the action of this service, or of any, for a role with no policy.
    Action(String),
    Resource,
    /// The key that fails.
    Condition(String),
    /// The id of the value that the policy names otherwise, or nothing where there are several.
    OtherNames(String),
    Deny(*const Statement),
    Guardrail(Layer),
    /// What it depends on.
    Unknown(String),
}

impl<'p, 'a> Denial<'p, 'a> {
    pub fn new(target: &TargetContext<'p, 'a>, evaluated: &'p EvaluatedRequest<'a>) -> Self {
        let plan = target.evaluation;
        let mut explanation = plan.explain(evaluated);
        let all_failures = explanation.failures.clone();
        if evaluated.decision == Decision::ImplicitDeny
            && explanation.failures.iter().any(|part| part.truth == Truth::False)
        {
            explanation.failures.retain(|failure| failure.truth == Truth::False);
        }
        let is_own = evaluated.decision == Decision::ImplicitDeny && explanation.layer == Layer::Identity;
        // A resource whose tags are not all known may have another cluster's too, but hardly does.
        let tests_tag =
            |failure: &Failure| matches!(&failure.part, Part::Condition { key, .. } if key.contains("ResourceTag/"));
        let depends_on_tag = evaluated.decision == Decision::Unknown && explanation.failures.iter().any(tests_tag);
        let misnamed = if is_own || depends_on_tag { plan.misnamed_values(evaluated) } else { Vec::new() };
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
            _ if !is_own => Cause::Guardrail(explanation.layer),
            (_, Some(Part::Resource)) => Cause::Resource,
            (_, Some(Part::Condition { key, .. })) => Cause::Condition(tag_or_key(key).to_ascii_lowercase()),
            _ if plan.policies.identity.is_empty() => Cause::Action(String::new()),
            _ => Cause::Action(evaluated.need.action.split(':').next().unwrap_or_default().to_owned()),
        };
        let is_of_some_releases = target.of_some_releases.contains(&evaluated.request);
        let denial =
            Self { evaluated, explanation, all_failures, misnamed, cause, premises: Vec::new(), is_of_some_releases };
        Self { premises: target.premises(&denial), ..denial }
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

    /// Whether the two belong in one finding. A lesser fault joins a graver one only if one fix serves both.
    fn belongs_with(&self, group: &[Self]) -> bool {
        let Some(first) = group.first() else { return false };
        let shares_action = || group.iter().any(|other| other.evaluated.need.action == self.evaluated.need.action);
        let statement = |denial: &Self| denial.explanation.statement.map(std::ptr::from_ref);
        self.cause == first.cause
            && match self.cause {
                Cause::OtherNames(_) | Cause::Deny(_) | Cause::Unknown(_) => true,
                Cause::Action(ref service) if service.is_empty() => true,
                Cause::Guardrail(Layer::Resource)
                    if self.evaluated.request.resource != first.evaluated.request.resource =>
                {
                    false
                }
                Cause::Resource
                    if statement(self) != statement(first)
                        && self.evaluated.request.resource != first.evaluated.request.resource =>
                {
                    false
                }
                _ if self.is_of_some_releases != first.is_of_some_releases => false,
                _ => self.rank() == first.rank() || shares_action(),
            }
    }
}

/// A tag is one cause, whether it is tested on the request or on the resource.
pub fn tag_or_key(key: &str) -> &str {
    key.split_once("RequestTag/").or_else(|| key.split_once("ResourceTag/")).map_or(key, |(_, tag)| tag)
}

/// Groups with the gravest request first.
pub fn by_cause<'p, 'a>(mut denials: Vec<Denial<'p, 'a>>) -> Vec<Vec<Denial<'p, 'a>>> {
    let several = Cause::OtherNames(String::new());
    if denials.iter().any(|denial| denial.cause == several) {
        let misnamed = denials.iter_mut().filter(|denial| !denial.misnamed.is_empty());
        misnamed.for_each(|denial| denial.cause = several.clone());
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

/// A resource without the fields that seldom matter.
pub fn short(resource: &str) -> &str {
    Arn::parse(resource).map_or(resource, |arn| arn.resource)
}

impl<'a> TargetContext<'_, 'a> {
    /// A finding on `group` that says `fault` and then what breaks, at the statements that came closest.
    pub(super) fn diagnostic(
        &self,
        rule: &'static Rule,
        group: &[Denial<'_, 'a>],
        fault: String,
        label: &dyn Fn(&Denial<'_, 'a>) -> String,
    ) -> Diagnostic {
        let first = gravest(group);
        let consequence = wording::distinct(group.iter().map(|denial| denial.evaluated.need.denied.as_str()));
        let is_within = |one: &str, other: &str| other.to_lowercase().contains(&one.to_lowercase());
        let is_new = |one: &&&str| !consequence.iter().any(|other| other != *one && is_within(one, other));
        let consequence = consequence.iter().filter(is_new).take(2).copied().collect::<Vec<_>>().join(" ");
        let mut diagnostic =
            rule.diagnostic(first.impact(), format!("{fault} {consequence}")).assuming(first.premises.clone());
        let actions: std::collections::BTreeSet<_> =
            group.iter().map(|denial| denial.evaluated.need.action.as_str()).collect();
        diagnostic.aspect = Vec::from_iter(actions).join(" ");
        for denial in group {
            if diagnostic.labels.len() < PLACES {
                diagnostic = self.point_at(diagnostic, denial, label(denial));
            }
        }
        if diagnostic.labels.is_empty() {
            diagnostic = diagnostic.at(self.policy_place(first.explanation.layer), label(first));
        }
        let gate = first.evaluated.need.gate.features.iter().filter(|(_, on)| *on);
        let switches = &self.evaluation.context(first.evaluated).features;
        if let Some(switch) = gate.flat_map(|(id, _)| switches.iter().find(|switch| switch.feature.id == *id)).next() {
            diagnostic = diagnostic.at(switch.span, format!("this calls for {}", switch.feature.title));
        }
        diagnostic.requests = group.iter().map(|denial| denial.evaluated.request.clone()).collect();
        diagnostic.why = Some(Why {
            statement: first.explanation.statement.map(|statement| statement.value.span).unwrap_or_default(),
            failures: first.explanation.failures.clone(),
            sides: self.evaluation.sides(first.evaluated),
            evidence: self
                .installation
                .controller
                .link(&first.evaluated.need.evidence)
                .or(Some(first.evaluated.need.evidence.clone())),
        });
        diagnostic.consequence = Some(consequence);
        diagnostic
    }

    fn point_at(&self, diagnostic: Diagnostic, denial: &Denial<'_, 'a>, label: String) -> Diagnostic {
        let Some(statement) = denial.explanation.statement else { return diagnostic };
        if let Some(AttachedPolicy { upstream_name: Some(name), span, .. }) = self.holder(statement) {
            // The part that fails may be an argument of a module.
            let part =
                denial.failure().filter(|failure| failure.part == Part::Resource).map_or(*span, |failure| failure.span);
            return diagnostic.at(part.or(*span), format!("in {name}: {label}"));
        }
        let whole = statement.value.defined.or(statement.value.span);
        if diagnostic.labels.iter().any(|known| whole.contains(known.span)) {
            return diagnostic;
        }
        let part = denial
            .failure()
            .map(|failure| short_list(statement, failure).unwrap_or(failure.span))
            .unwrap_or_default()
            .or(whole);
        if whole.contains(part) {
            diagnostic.at(part, label)
        } else {
            diagnostic.at(whole, label).at(part, "defined here")
        }
    }

    pub(super) fn holder(&self, statement: &Statement) -> Option<&AttachedPolicy> {
        let holds = |attached: &&AttachedPolicy| {
            attached.document.compiled.statements.as_ptr_range().contains(&std::ptr::from_ref(statement))
        };
        self.evaluation.policies.all().find(holds)
    }

    /// Where to point when no statement comes near.
    fn policy_place(&self, layer: Layer) -> Span {
        let policies = &self.evaluation.policies;
        let attached = match layer {
            Layer::Session => &policies.guardrails.session,
            Layer::Boundary => &policies.guardrails.boundary,
            Layer::Scp => &policies.guardrails.scps,
            _ => &policies.identity,
        };
        let place = |attached: &AttachedPolicy| {
            attached.document.value.entry("Statement").and_then(|entry| entry.key.span()).unwrap_or(attached.span)
        };
        let own = attached.iter().find(|attached| attached.upstream_name.is_none()).or(attached.first());
        own.map(place).or(policies.role.map(|role| role.name.span.or(role.declaration.span))).unwrap_or_default()
    }

    /// Adds the grants that fix it, and what is known of the request's history.
    pub(super) fn with_grant(&self, diagnostic: Diagnostic, group: &[Denial<'_, 'a>], advice: String) -> Diagnostic {
        let policies = &self.evaluation.policies;
        if self.borrows_node_role() {
            return diagnostic.help("Give the pod a role of its own, by IRSA or Pod Identity. A grant to the node role goes to every pod on the node.");
        }
        let is_of_pods = policies.role.is_some_and(|role| is_for_pods(role) && !trusts_service(role, EC2));
        if is_of_pods && group.iter().any(|denial| denial.evaluated.need.role.is_some()) {
            return diagnostic.help("This role belongs to a pod, so do not add these permissions to it. Name the role that was made for this purpose.");
        }
        let mut help: Vec<String> = vec![advice];
        let grants: Vec<_> = group.iter().map(|denial| self.evaluation.grant(denial.evaluated)).collect();
        let mut keys = grants.iter().flat_map(|grant| &grant.conditions).map(|test| test.key.as_str()).peekable();
        let is_limited = keys.peek().is_some() && !diagnostic.is_of(&super::policy_for_other_names::RULE);
        help.extend(is_limited.then(|| format!("Limit the grant with a condition on {}.", quoted(keys))));
        help.extend(self.history(group));
        let with_closest = |(grant, denial): (Grant, &Denial<'_, 'a>)| Grant {
            closest: denial.explanation.statement.map(|it| (it.value.clone(), denial.all_failures.clone())),
            ..grant
        };
        let own = policies.identity.iter().filter(|attached| attached.upstream_name.is_none());
        let change = Change::Grant {
            role: policies.name.clone(),
            policies: own.map(|attached| attached.document.clone()).collect(),
            grants: grants.into_iter().zip(group).map(with_closest).collect(),
        };
        diagnostic.help(help.join(" ")).fix(format!("Allow {}", actions(group)), vec![change])
    }

    /// Sentences on why, and since when, the gravest request is sent.
    fn history(&self, group: &[Denial<'_, 'a>]) -> Vec<String> {
        let need = gravest(group).evaluated.need;
        let is_only_action = group.iter().all(|denial| denial.evaluated.need.action == need.action);
        let subject = if is_only_action { "It".to_owned() } else { format!("`{}`", need.action) };
        let mut sentences = Vec::new();
        if let Some(call) = need.implied_by.as_ref().filter(|call| **call != need.action) {
            sentences.push(format!("AWS checks `{}` as part of `{call}`.", need.action));
        }
        match (&need.required_since, self.first_release(need)) {
            (Some(date), _) => sentences.push(format!("AWS has required it of every release since {date}.")),
            (None, Some(release)) => sentences.push(format!("{subject} is needed from release {release}.")),
            _ => {}
        }
        if let Some(gap) = need.gap.as_ref().filter(|gap| gap.releases.contains(self.evaluation.release)) {
            let mended = gap.fixed_in.map(|release| format!(", and the one for {release} has it")).unwrap_or_default();
            sentences.push(format!("The policy published for this release lacks it too{mended}."));
        }
        if need.is_unverified {
            sentences.push("This requirement is inferred, and not confirmed by AWS.".into());
        }
        sentences
    }

    /// The release from which it has been sent without a break, unless that is the catalog's first.
    fn first_release(&self, need: &Need) -> Option<Version> {
        let (controller, facts) = (&self.installation.controller, self.installation.controller.facts());
        let alike: Vec<_> =
            facts.needs.iter().filter(|other| other.action == need.action && other.resource == need.resource).collect();
        let exists = |id: &str, release| {
            facts.features.iter().any(|feature| {
                feature.id == id && (feature.releases.contains(release) || feature.default.contains(release))
            })
        };
        let is_sent = |release| {
            let can_send = |need: &Need| need.gate.features.iter().all(|(id, on)| !on || exists(id, release));
            alike.iter().any(|need| need.gate.releases.contains(release) && can_send(need))
        };
        let earlier = controller
            .releases
            .get(..controller.releases.partition_point(|release| *release <= self.evaluation.release))?;
        earlier.get(earlier.iter().rposition(|release| !is_sent(*release))? + 1).copied()
    }
}

/// The key of a list that lacks an entry, where none of those that it has is a near miss.
fn short_list(statement: &Statement, failure: &Failure) -> Option<Span> {
    let (nearest, wanted) = (failure.policy_has.first()?, failure.request_has.first()?);
    let key = match failure.part {
        Part::Resource if Arn::parse(nearest)?.resource_type() != Arn::parse(wanted)?.resource_type() => "Resource",
        Part::Action if aws::action(nearest).is_some() => "Action",
        _ => return None,
    };
    statement.value.entry(key).filter(|_| failure.policy_has.len() > 1)?.key.span()
}

/// What a condition asks for, and what the request has instead.
pub fn condition_words(failure: &Failure) -> Option<(String, String)> {
    let Part::Condition { operator, key } = &failure.part else { return None };
    let (listed, sent) =
        (failure.policy_has.iter().map(|text| text.as_str()), failure.request_has.iter().map(|text| text.as_str()));
    let wanted = match (operator.as_str(), listed.clone().next()) {
        ("Null", Some("true")) => format!("`{key}` is absent"),
        ("Null", _) | ("StringLike", Some("*")) => format!("`{key}` is present"),
        ("StringEquals" | "StringEqualsIfExists" | "Bool", _) => format!("`{key}` is {}", wording::either(listed)),
        ("StringLike" | "ArnLike" | "ArnEquals", _) => format!("`{key}` matches {}", wording::either(listed)),
        ("StringNotEquals" | "StringNotEqualsIfExists", _) => format!("`{key}` is not {}", wording::either(listed)),
        ("StringNotLike" | "StringNotLikeIfExists" | "ArnNotLike" | "ArnNotEquals", _) => {
            format!("`{key}` does not match {}", wording::either(listed))
        }
        (every, _) if every.starts_with("ForAllValues:") && !every.contains("Not") => {
            let unlisted =
                sent.filter(|value| listed.clone().all(|entry| rolefit_iam::like(entry, value) != Truth::True));
            return Some((
                format!("every value of `{key}` is on its list"),
                format!("the request has {}", quoted(unlisted)),
            ));
        }
        // A test of which not even the operator is known.
        _ if failure.policy_has.is_empty() => format!("`{key}` holds"),
        _ => format!("`{key}` passes `{operator}` {}", wording::either(listed)),
    };
    let found = match failure.request_has.len() {
        0 if key.contains("ResourceTag/") => "the resource has no such tag".into(),
        0 if key.contains("RequestTag/") => "the request has no such tag".into(),
        0 => "the request has no such key".into(),
        _ if key.contains("ResourceTag/") => format!("the resource's tag is {}", quoted(sent)),
        _ => format!("the request has {}", quoted(sent)),
    };
    Some((wanted, found))
}
