//! Sorts the requests that are not allowed by their cause, and words what the rules share.

use rolefit_types::{Decision, Severity};

use super::Decided;
use crate::finding::{Finding, Rule, Why};
use crate::rules::wording::{self, quoted};
use crate::target::{Held, Plan, Planned, Resolved, Switch};
use rolefit_iam::{Arn, Explanation, Failure, Layer, Part, Statement, Truth, aws};
use rolefit_model::catalog::{Need, Version};
use rolefit_model::{Change, Grant};
use rolefit_model::{Gap, MayGrant};
use rolefit_syntax::text::Span;

/// The most statements that one finding points at.
const PLACES: usize = 4;

pub struct Refusal<'p, 'a> {
    pub planned: &'p Planned<'a>,
    pub explanation: Explanation<'p>,
    pub misnamed: Vec<&'p Resolved<'a>>,
    pub cause: Cause,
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
    /// What it hangs on.
    Unknown(String),
}

impl<'p, 'a> Refusal<'p, 'a> {
    pub fn new(plan: &'p Plan<'a>, planned: &'p Planned<'a>) -> Self {
        let mut explanation = plan.explain(planned);
        if planned.decision == Decision::ImplicitDeny
            && explanation.failures.iter().any(|part| part.truth == Truth::False)
        {
            explanation.failures.retain(|failure| failure.truth == Truth::False);
        }
        let is_own = planned.decision == Decision::ImplicitDeny && explanation.layer == Layer::Identity;
        // A resource whose tags are not all known may have another cluster's too, but hardly does.
        let tests_tag =
            |failure: &Failure| matches!(&failure.part, Part::Condition { key, .. } if key.contains("ResourceTag/"));
        let hangs_on_tag = planned.decision == Decision::Unknown && explanation.failures.iter().any(tests_tag);
        let misnamed = if is_own || hangs_on_tag { plan.misnamed_values(planned) } else { Vec::new() };
        let part = explanation.failures.first().map(|failure| &failure.part);
        let cause = match (planned.decision, part) {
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
            _ => Cause::Action(planned.need.action.split(':').next().unwrap_or_default().to_owned()),
        };
        Self { planned, explanation, misnamed, cause }
    }

    pub fn severity(&self) -> Severity {
        let need = self.planned.need;
        let is_doubtful =
            need.is_unverified || self.planned.decision == Decision::Unknown || self.planned.hangs_on.is_some();
        if is_doubtful { need.severity.max(Severity::Warning) } else { need.severity }
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.explanation.failures.first()
    }

    /// Whether the two belong in one finding. A lesser fault joins a graver one only if mending that mends it too.
    fn belongs_with(&self, group: &[Self]) -> bool {
        let first = &group[0];
        let shares_action = || group.iter().any(|other| other.planned.need.action == self.planned.need.action);
        let statement = |refusal: &Self| refusal.explanation.statement.map(std::ptr::from_ref);
        self.cause == first.cause
            && match self.cause {
                Cause::OtherNames(_) | Cause::Deny(_) | Cause::Unknown(_) => true,
                Cause::Action(ref service) if service.is_empty() => true,
                Cause::Resource
                    if statement(self) != statement(first)
                        && self.planned.request.resource != first.planned.request.resource =>
                {
                    false
                }
                _ => self.severity() == first.severity() || shares_action(),
            }
    }
}

/// A tag is one cause, whether it is tested on the request or on the resource.
pub fn tag_or_key(key: &str) -> &str {
    key.split_once("RequestTag/").or_else(|| key.split_once("ResourceTag/")).map_or(key, |(_, tag)| tag)
}

/// Groups with the gravest request first.
pub fn by_cause<'p, 'a>(mut refusals: Vec<Refusal<'p, 'a>>) -> Vec<Vec<Refusal<'p, 'a>>> {
    let several = Cause::OtherNames(String::new());
    if refusals.iter().any(|refusal| refusal.cause == several) {
        let misnamed = refusals.iter_mut().filter(|refusal| !refusal.misnamed.is_empty());
        misnamed.for_each(|refusal| refusal.cause = several.clone());
    }
    let (grave, lesser): (Vec<_>, Vec<_>) =
        refusals.into_iter().partition(|refusal| refusal.severity() == Severity::Error);
    let mut groups: Vec<Vec<Refusal<'p, 'a>>> = Vec::new();
    for refusal in grave.into_iter().chain(lesser) {
        match groups.iter_mut().find(|group| refusal.belongs_with(group)) {
            Some(group) => group.push(refusal),
            None => groups.push(vec![refusal]),
        }
    }
    groups
}

/// The distinct actions, as a phrase.
pub fn actions(group: &[Refusal<'_, '_>]) -> String {
    quoted(group.iter().map(|refusal| refusal.planned.need.action.as_str()))
}

/// A resource without the fields that seldom matter.
pub fn short(resource: &str) -> &str {
    Arn::parse(resource).map_or(resource, |arn| arn.resource)
}

impl<'a> Decided<'_, 'a> {
    /// A finding on `group` that says `fault` and then what breaks, at the statements that came closest.
    pub(super) fn finding(
        &self,
        rule: &'static Rule,
        group: &[Refusal<'_, 'a>],
        fault: String,
        label: &dyn Fn(&Refusal<'_, 'a>) -> String,
    ) -> Finding {
        let first = &group[0];
        let consequence = wording::distinct(group.iter().map(|refusal| refusal.planned.need.denied.as_str()));
        let consequence = consequence[..consequence.len().min(2)].join(" ");
        let mut finding = rule.finding(first.severity(), format!("{fault} {consequence}"));
        for refusal in group {
            if finding.labels.len() < PLACES {
                finding = self.point_at(finding, refusal, label(refusal));
            }
        }
        if finding.labels.is_empty() {
            finding = finding.at(self.policy_place(first.explanation.layer), label(first));
        }
        let gate = first.planned.need.gate.features.iter().filter(|(_, on)| *on);
        let switches = &self.plan.unit(first.planned).switches;
        if let Some(switch) = gate.flat_map(|(id, _)| switches.iter().find(|switch| switch.feature.id == *id)).next() {
            finding = finding.at(switch.span, format!("this calls for {}", switch.feature.title));
        }
        if let Some(Switch { feature, is_on, hangs_on: Some(place), .. }) = first.planned.hangs_on
            && group.iter().all(|refusal| refusal.planned.hangs_on.is_some())
        {
            let with = if is_on { "with" } else { "without" };
            finding.message += &format!(" That holds only {with} {}, which an unknown setting decides.", feature.title);
            finding = finding.at(place, "not known");
        }
        if let Some(doubt) =
            group.iter().map(|refusal| self.doubt_on(refusal)).collect::<Option<Vec<_>>>().and_then(|mut all| all.pop())
        {
            finding.severity = finding.severity.max(Severity::Warning);
            finding.message +=
                &format!(" That holds only if it is in force, and rolefit could not read {}.", doubt.what);
            finding = finding.at(doubt.span, "not known");
        }
        finding.requests = group.iter().map(|refusal| refusal.planned.request.clone()).collect();
        finding.why = Some(Why {
            statement: first.explanation.statement.map(|statement| statement.value.span).unwrap_or_default(),
            failures: first.explanation.failures.clone(),
            evidence: self
                .installation
                .controller
                .link(&first.planned.need.evidence)
                .or(Some(first.planned.need.evidence.clone())),
        });
        finding.consequence = Some(consequence);
        finding
    }

    /// What a refusal hangs on, where the Deny, the boundary or the failing condition may not be there.
    fn doubt_on(&self, refusal: &Refusal<'_, 'a>) -> Option<&Gap> {
        let (policies, statement) = (&self.plan.policies, refusal.explanation.statement);
        match refusal.cause {
            Cause::Deny(_) => policies.doubt_on(self.holder(statement?)?, statement),
            Cause::Guardrail(Layer::Boundary) => policies.doubt_on(policies.boundary.first()?, None),
            Cause::Condition(_) => {
                let tests = statement?.value.get("Condition")?.span;
                policies.doubts.iter().find(|doubt| matches!(doubt.grants, MayGrant::Decides(place) if place.is_somewhere() && tests.contains(place)))
            }
            _ => None,
        }
    }

    fn point_at(&self, finding: Finding, refusal: &Refusal<'_, 'a>, label: String) -> Finding {
        let Some(statement) = refusal.explanation.statement else { return finding };
        if let Some(Held { aws_name: Some(name), span, .. }) = self.holder(statement) {
            // The part that fails may be an argument of a module.
            let part = refusal
                .failure()
                .filter(|failure| failure.part == Part::Resource)
                .map_or(*span, |failure| failure.span);
            return finding.at(part.or(*span), format!("in {name}: {label}"));
        }
        let whole = statement.value.defined.or(statement.value.span);
        if finding.labels.iter().any(|known| whole.contains(known.span)) {
            return finding;
        }
        let part = refusal
            .failure()
            .map(|failure| short_list(statement, failure).unwrap_or(failure.span))
            .unwrap_or_default()
            .or(whole);
        if whole.contains(part) { finding.at(part, label) } else { finding.at(whole, label).at(part, "defined here") }
    }

    pub(super) fn holder(&self, statement: &Statement) -> Option<&Held> {
        let holds =
            |held: &&Held| held.document.compiled.statements.as_ptr_range().contains(&std::ptr::from_ref(statement));
        self.plan.policies.all().find(holds)
    }

    /// Where to point when no statement comes near.
    fn policy_place(&self, layer: Layer) -> Span {
        let policies = &self.plan.policies;
        let held = match layer {
            Layer::Identity | Layer::Session | Layer::Resource | Layer::Endpoint => &policies.identity,
            Layer::Boundary => &policies.boundary,
            Layer::Scp => &policies.scps,
        };
        let place = |held: &Held| {
            held.document.value.entry("Statement").and_then(|entry| entry.key.span()).unwrap_or(held.span)
        };
        let own = held.iter().find(|held| held.aws_name.is_none()).or(held.first());
        own.map(place).or(policies.role.map(|role| role.name.span.or(role.declaration.span))).unwrap_or_default()
    }

    /// Adds the grants that mend it and what is known of the request's history. What was not read may already grant it.
    pub(super) fn with_cure(&self, mut finding: Finding, group: &[Refusal<'_, 'a>], cure: String) -> Finding {
        let policies = &self.plan.policies;
        let mut help: Vec<String> = vec![cure];
        help.extend(self.history(group[0].planned.need));
        if let Some(gap) = policies.gaps.first() {
            finding.severity = finding.severity.max(Severity::Warning);
            finding.message += &format!(" It may be granted by {}, which could not be read.", gap.what);
            help.push(gap.instead.clone());
            finding = finding.at(gap.span, "not read");
        } else if policies.identity.is_empty() {
            finding.severity = finding.severity.max(Severity::Warning);
            finding.message += " The inputs give the role no policy at all, though one may be attached elsewhere.";
        }
        let grant = |refusal: &Refusal<'_, 'a>| Grant {
            closest: refusal
                .explanation
                .statement
                // With the parts that are only unknown, which would leave a longer list short as well.
                .map(|statement| (statement.value.clone(), self.plan.explain(refusal.planned).failures)),
            ..self.plan.grant(refusal.planned)
        };
        let own = policies.identity.iter().filter(|held| held.aws_name.is_none());
        let change = Change::Grant {
            role: policies.name.clone(),
            policies: own.map(|held| held.document.clone()).collect(),
            grants: group.iter().filter(|_| self.wants_fixes).map(grant).collect(),
        };
        finding.help(help.join(" ")).fix(format!("Allow {}", actions(group)), vec![change])
    }

    fn history(&self, need: &Need) -> Vec<String> {
        let mut sentences = Vec::new();
        if let Some(call) = need.implied_by.as_ref().filter(|call| **call != need.action) {
            sentences.push(format!("AWS checks `{}` as part of `{call}`.", need.action));
        }
        match (&need.required_since, self.first_release(need)) {
            (Some(date), _) => sentences.push(format!("AWS has required it of every release since {date}.")),
            (None, Some(release)) => sentences.push(format!("It is needed from {release}.")),
            _ => {}
        }
        if let Some(gap) = need.gap.as_ref().filter(|gap| gap.releases.contains(self.plan.release)) {
            let mended = gap.mended.map(|release| format!("; that of {release} has it")).unwrap_or_default();
            sentences.push(format!("The policy published for this release lacks it too{mended}."));
        }
        if need.is_unverified {
            sentences.push("That AWS checks it in this way is inferred, not confirmed.".into());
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
        let earlier =
            &controller.releases[..controller.releases.partition_point(|release| *release <= self.plan.release)];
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
