//! What the diagnostics on denied requests share: their places, their consequence, and the grant that fixes them.

use std::collections::BTreeSet;

use rolefit_iam::{Arn, Failure, Layer, Part, Statement, aws};
use rolefit_model::catalog::{Need, Version};
use rolefit_model::{Change, Grant};
use rolefit_syntax::text::Span;

use super::denial::{Denial, actions, gravest};
use super::{TargetContext, policy_for_other_names};
use crate::diagnostic::{Diagnostic, Impact, Rule, Why};
use crate::resolve::AttachedPolicy;
use crate::resolve::credentials::hop::EC2;
use crate::resolve::credentials::{is_for_pods, trusts_service};
use crate::rules::editable_policies;
use crate::rules::wording::{distinct, quoted};

/// The most statements that one finding points at.
const MOST_PLACES: usize = 4;
/// The most sentences on what breaks.
const MOST_CONSEQUENCES: usize = 2;

/// A rule's own part of the diagnostic on a group of denials.
pub struct Fault<'f> {
    pub rule: &'static Rule,
    pub impact: Impact,
    /// The start of the message. What breaks follows it.
    pub message: String,
    /// The label for the statement that came closest to a request.
    pub label: &'f dyn Fn(&Denial<'_, '_>) -> String,
}

impl<'f> Fault<'f> {
    /// With the impact of the group's gravest denial.
    pub fn new(
        rule: &'static Rule,
        group: &[Denial<'_, '_>],
        message: String,
        label: &'f dyn Fn(&Denial<'_, '_>) -> String,
    ) -> Self {
        Self { rule, impact: gravest(group).impact(), message, label }
    }

    pub fn diagnostic<'a>(self, target: &TargetContext<'_, 'a>, group: &[Denial<'_, 'a>]) -> Diagnostic {
        let first = gravest(group);
        let need = first.evaluated.need;
        let consequence = consequence(group);
        let actions: BTreeSet<_> = group.iter().map(|denial| denial.evaluated.need.action.as_str()).collect();
        let mut diagnostic = self
            .rule
            .diagnostic(self.impact, format!("{} {consequence}", self.message))
            .about(Vec::from_iter(actions).join(" "))
            .assuming(first.premises.clone())
            .with_requests(group.iter().map(|denial| denial.evaluated.request.clone()));
        for denial in group {
            if diagnostic.labels.len() < MOST_PLACES {
                diagnostic = point_at(target, diagnostic, denial, (self.label)(denial));
            }
        }
        if diagnostic.labels.is_empty() {
            diagnostic = diagnostic.at(policy_place(target, first.explanation.layer), (self.label)(first));
        }
        let features = &target.evaluation.context(first.evaluated).features;
        let mut required = need.gate.features.iter().filter(|(_, is_on)| *is_on);
        if let Some(state) = required.find_map(|(id, _)| features.iter().find(|state| state.feature.id == *id)) {
            diagnostic = diagnostic.at(state.span, format!("this calls for {}", state.feature.title));
        }
        let why = Why {
            statement: first.explanation.statement.map(|statement| statement.value.span).unwrap_or_default(),
            failures: first.explanation.failures.clone(),
            sides: target.evaluation.sides(first.evaluated),
            evidence: target.installation.controller.link(&need.evidence).or_else(|| Some(need.evidence.clone())),
        };
        Diagnostic { why: Some(why), consequence: Some(consequence), ..diagnostic }
    }
}

/// Sentences on what breaks, without any that another contains.
fn consequence(group: &[Denial<'_, '_>]) -> String {
    let all = distinct(group.iter().map(|denial| denial.evaluated.need.denied.as_str()));
    let is_repeated =
        |one: &str| all.iter().any(|other| *other != one && other.to_lowercase().contains(&one.to_lowercase()));
    all.iter().copied().filter(|one| !is_repeated(one)).take(MOST_CONSEQUENCES).collect::<Vec<_>>().join(" ")
}

/// Adds the place of the part that fails in the closest statement, unless that statement is marked already.
fn point_at(
    target: &TargetContext<'_, '_>,
    diagnostic: Diagnostic,
    denial: &Denial<'_, '_>,
    label: String,
) -> Diagnostic {
    let Some(statement) = denial.explanation.statement else { return diagnostic };
    if let Some(AttachedPolicy { upstream_name: Some(name), span, .. }) = target.policy_of(statement) {
        // The resource that fails may be an argument of a module.
        let resource = denial.failure().filter(|failure| failure.part == Part::Resource);
        return diagnostic.at(resource.map_or(*span, |failure| failure.span.or(*span)), format!("in {name}: {label}"));
    }
    let whole = statement.value.defined.or(statement.value.span);
    if diagnostic.labels.iter().any(|known| whole.contains(known.span)) {
        return diagnostic;
    }
    let part = denial.failure().map_or(whole, |failure| list_key(statement, failure).unwrap_or(failure.span).or(whole));
    if whole.contains(part) { diagnostic.at(part, label) } else { diagnostic.at(whole, label).at(part, "defined here") }
}

/// The key of a list that lacks an entry, where none of its entries is a near miss that is worth pointing at.
fn list_key(statement: &Statement, failure: &Failure) -> Option<Span> {
    let nearest = failure.policy_has.first()?;
    let wanted = failure.request_has.first()?;
    let key = match failure.part {
        Part::Resource if Arn::parse(nearest)?.resource_type() != Arn::parse(wanted)?.resource_type() => "Resource",
        Part::Action if aws::action(nearest).is_some() => "Action",
        _ => return None,
    };
    statement.value.entry(key).filter(|_| failure.policy_has.len() > 1)?.key.span()
}

/// Where to point when no statement comes near.
fn policy_place(target: &TargetContext<'_, '_>, layer: Layer) -> Option<Span> {
    let policies = &target.evaluation.policies;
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
    own.map(place).or(policies.role.map(|role| role.name.span.or(role.declaration.span)))
}

/// Adds the grants that fix the denials, and a help that starts with `advice`.
pub fn with_grant<'a>(
    target: &TargetContext<'_, 'a>,
    diagnostic: Diagnostic,
    group: &[Denial<'_, 'a>],
    advice: String,
) -> Diagnostic {
    let policies = &target.evaluation.policies;
    if target.falls_back_to_node_role() {
        return diagnostic.help(
            "Give the pod a role of its own, by IRSA or Pod Identity. A grant to the node role goes to every pod on \
             the node.",
        );
    }
    let is_of_pods = policies.role.is_some_and(|role| is_for_pods(role) && !trusts_service(role, EC2));
    if is_of_pods && group.iter().any(|denial| denial.evaluated.need.role.is_some()) {
        return diagnostic.help(
            "This role belongs to a pod, so do not add these permissions to it. Name the role that was made for this \
             purpose.",
        );
    }
    let grant = |denial: &Denial<'_, 'a>| Grant {
        closest: denial.explanation.statement.map(|it| (it.value.clone(), denial.all_failures.clone())),
        ..target.evaluation.grant(denial.evaluated)
    };
    let grants: Vec<_> = group.iter().map(grant).collect();
    let mut help = vec![advice];
    let keys = quoted(grants.iter().flat_map(|grant| &grant.conditions).map(|condition| condition.key.as_str()));
    if !keys.is_empty() && !diagnostic.is_of(&policy_for_other_names::RULE) {
        help.push(format!("Limit the new grant to the request's own values of {keys}."));
    }
    help.extend(history(target, group));
    let change = Change::Grant { role: policies.name.clone(), policies: editable_policies(policies), grants };
    diagnostic.help(help.join(" ")).fix(format!("Allow {}", actions(group)), vec![change])
}

/// Sentences on why, and since when, the gravest request is sent.
fn history(target: &TargetContext<'_, '_>, group: &[Denial<'_, '_>]) -> Vec<String> {
    let need = gravest(group).evaluated.need;
    let mut sentences = Vec::new();
    if let Some(call) = need.implied_by.as_ref().filter(|call| **call != need.action) {
        sentences.push(format!("AWS checks `{}` as part of `{call}`.", need.action));
    }
    if let Some(date) = &need.required_since {
        sentences.push(format!("AWS has required it of every release since {date}."));
    } else if let Some(release) = first_release(target, need) {
        let is_only_action = group.iter().all(|denial| denial.evaluated.need.action == need.action);
        let subject = if is_only_action { "It".to_owned() } else { format!("`{}`", need.action) };
        sentences.push(format!("{subject} is needed from release {release}."));
    }
    if let Some(gap) = need.gap.as_ref().filter(|gap| gap.releases.contains(target.evaluation.release)) {
        let fixed = gap.fixed_in.map(|release| format!(", and the one for {release} has it")).unwrap_or_default();
        sentences.push(format!("The policy published for this release lacks it too{fixed}."));
    }
    if need.is_unverified {
        sentences.push("This requirement is inferred, and not confirmed by AWS.".into());
    }
    sentences
}

/// The release from which a request has been sent without a break, unless that is the catalog's first.
fn first_release(target: &TargetContext<'_, '_>, need: &Need) -> Option<Version> {
    let controller = &target.installation.controller;
    let facts = controller.facts();
    let alike: Vec<_> =
        facts.needs.iter().filter(|other| other.action == need.action && other.resource == need.resource).collect();
    let has_feature = |id: &str, release| {
        facts.features.iter().any(|feature| {
            feature.id == id && (feature.releases.contains(release) || feature.default.contains(release))
        })
    };
    let is_sent = |release| {
        let can_send = |need: &Need| need.gate.features.iter().all(|(id, on)| !on || has_feature(id, release));
        alike.iter().any(|need| need.gate.releases.contains(release) && can_send(need))
    };
    let up_to_now = controller.releases.iter().rev().skip_while(|release| **release > target.evaluation.release);
    let first = up_to_now.take_while(|release| is_sent(**release)).last()?;
    (Some(first) != controller.releases.first()).then_some(*first)
}

/// A clause for the end of a help, if turning one feature off would stop all of the requests. Otherwise empty.
pub fn or_turn_off(target: &TargetContext<'_, '_>, group: &[Denial<'_, '_>]) -> String {
    let features = distinct(group.iter().map(|denial| denial.evaluated.feature().unwrap_or_default()));
    let known = &target.installation.controller.facts().features;
    let Some(feature) = known.iter().find(|feature| features == [feature.id.as_str()]) else {
        return String::new();
    };
    let setting = feature.setting.as_ref().map(|setting| format!(" ({setting})")).unwrap_or_default();
    format!(", or turn off the feature `{}`: {}{setting}", feature.id, feature.title)
}
