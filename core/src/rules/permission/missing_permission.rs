use rolefit_iam::{Arn, Failure, Part, aws};
use rolefit_model::catalog::{Query, Source, TagSet};
use rolefit_syntax::text::Text;

use super::TargetContext;
use super::conditions::{ConditionWords, condition_words};
use super::denial::{Cause, Denial, actions, gravest, tag_or_key};
use super::finding::{Fault, with_grant};
use super::upstream::{managed_policy_advice, with_upstream_fix};
use crate::diagnostic::{Diagnostic, Rule};
use crate::fix::{every_of_type, narrowed};
use crate::rules::editable_policies;
use crate::rules::wording::{capitalised, distinct, open_arn, quoted};

pub static RULE: Rule = Rule {
    name: "missing-permission",
    summary: "Finds requests that a release sends and that no statement of the role's policies allows.",
    why: "A policy that was copied once falls behind the controller. The action may be missing, or be granted on other \
          resources, or under a condition that the request does not meet. AWS answers each with the same AccessDenied.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": [
      "route53:ListHostedZones",
      "route53:ListResourceRecordSets",
      "route53:ChangeResourceRecordSets"
    ],
    "Resource": "arn:aws:route53:::hostedzone/*"
  }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": [
    { "Effect": "Allow", "Action": "route53:ListHostedZones", "Resource": "*" },
    {
      "Effect": "Allow",
      "Action": ["route53:ListResourceRecordSets", "route53:ChangeResourceRecordSets"],
      "Resource": "arn:aws:route53:::hostedzone/*"
    }
  ]
}"#,
    controller: "external-dns@0.16.1",
    limits: "It is a warning where the controller carries on with a fallback, or where a policy that could not be \
             read may grant the request.",
};

/// A help with more pairs of actions and resources is too long to read.
const MOST_CLAUSES: usize = 3;
const MOST_TAG_LABELS: usize = 3;

pub fn diagnostic<'a>(target: &TargetContext<'_, 'a>, group: &[Denial<'_, 'a>]) -> Diagnostic {
    let first = gravest(group);
    let patterns: Vec<_> = group.iter().map(|denial| target.evaluation.pattern(denial.evaluated)).collect();
    let message = message(target, group, &patterns);
    let mut diagnostic = Fault::new(&RULE, group, message, &label).diagnostic(target, group);

    let mut advice = format!("Allow {}", actions_on_resources(group, &safe_to_grant(target, group, patterns)));
    if let (Cause::Condition(_), Some(failure)) = (&first.cause, first.failure()) {
        advice += " without that condition";
        advice.extend(adjustable_tags(target, first).map(|(_, change)| format!(", or {change}")));
        diagnostic = with_tags(target, diagnostic, first, failure);
    }
    let advice = match managed_policy_advice(target, group) {
        Some(attach) => format!("{attach} Or: {advice}."),
        None => format!("{advice}."),
    };
    let diagnostic = with_grant(target, diagnostic, group, advice);
    if target.falls_back_to_node_role() { diagnostic } else { with_upstream_fix(target, diagnostic, group) }
}

fn message(target: &TargetContext<'_, '_>, group: &[Denial<'_, '_>], patterns: &[Text]) -> String {
    let who = &target.who;
    let first = gravest(group);
    let actions = actions(group);
    let needs = format!("{} needs {actions}", capitalised(who));
    match (&first.cause, first.failure().and_then(condition_words)) {
        (Cause::Resource, _) if patterns.iter().all(|pattern| *pattern == "*") => {
            format!("{needs} on `*`, but the policy allows that only on ARNs, which such a request never matches.")
        }
        (Cause::Resource, _) => {
            let resources = quoted(patterns.iter().map(|pattern| short(pattern)));
            format!("{needs} on {resources}, but the policy allows that only on other resources.")
        }
        (Cause::Condition(_), Some(ConditionWords { wanted, found })) => {
            format!("The policy allows {actions} only if {wanted}, but when {who} sends it, {found}.")
        }
        _ => match made_up_action(first) {
            Some(typo) => {
                format!("{needs}, which no statement allows. The policy has `{typo}`, which is not an IAM action.")
            }
            None => format!("{needs}, which no statement allows."),
        },
    }
}

/// An entry of the closest statement that starts like the denied action and does not exist, such as an SDK method.
fn made_up_action<'d>(denial: &'d Denial<'_, '_>) -> Option<&'d Text> {
    let nearest = denial.failure().filter(|failure| failure.part == Part::Action)?.policy_has.first()?;
    let is_longer = nearest.starts_with(denial.evaluated.need.action.as_str()) && !nearest.contains('*');
    (is_longer && aws::action(nearest).is_none()).then_some(nearest)
}

/// Points at the user's tags that fail a condition, and allows for tags in settings that the inputs do not show.
fn with_tags<'a>(
    target: &TargetContext<'_, 'a>,
    mut diagnostic: Diagnostic,
    denial: &Denial<'_, 'a>,
    failure: &Failure,
) -> Diagnostic {
    let is_shown = |set: &TagSet| {
        // Where objects can add tags, the chart's values or some ConfigMap do not show that none does.
        let is_object = |query: &Query| {
            matches!(query.source, Source::Object { .. }) && !query.source.matches_kind("ConfigMap", "")
        };
        let mut deciding = set.from.iter().filter(|query| is_object(query) || !set.from.iter().any(is_object));
        deciding.any(|query| target.installation.shows(&query.source))
    };
    if let Some((set, _)) = adjustable_tags(target, denial)
        && let Some(setting) = &set.setting
        && failure.request_has.is_empty()
        && !is_shown(set)
        && target.installation.inventory.denials.is_empty()
    {
        diagnostic = diagnostic
            .uncertain(format!("The request is allowed if the tag is among {setting}, which the inputs do not show."));
    }
    let keys = target.evaluation.context(denial.evaluated).own_tags.iter().flatten().map(|(key, _)| key);
    let unlisted = keys.filter(|key| failure.request_has.contains(key) && !failure.policy_has.contains(key));
    for key in unlisted.take(MOST_TAG_LABELS) {
        diagnostic = diagnostic.at(key.span(), "this tag is sent with the request");
    }
    diagnostic
}

/// The last field of an ARN.
fn short(resource: &str) -> &str {
    Arn::parse(resource).map_or(resource, |arn| arn.resource)
}

/// The patterns as a fix would grant them, so that the help advises nothing wider.
fn safe_to_grant<'a>(target: &TargetContext<'_, 'a>, group: &[Denial<'_, 'a>], patterns: Vec<Text>) -> Vec<Text> {
    if patterns.iter().all(|pattern| every_of_type(pattern).is_none()) {
        return patterns;
    }
    let grants: Vec<_> = group.iter().map(|denial| target.evaluation.grant(denial.evaluated)).collect();
    narrowed(&grants, &editable_policies(&target.evaluation.policies)).into_iter().map(|grant| grant.resource).collect()
}

/// Such as "`a` and `b` on `*`, and `c` on `arn`". `patterns` has the resource to grant for each denial.
fn actions_on_resources(group: &[Denial<'_, '_>], patterns: &[Text]) -> String {
    let arns: Vec<_> = patterns.iter().map(|pattern| open_arn(pattern)).collect();
    let denied = || group.iter().map(|denial| denial.evaluated.need.action.as_str());
    let mut clauses: Vec<(Vec<&str>, Vec<&str>)> = Vec::new();
    for action in distinct(denied()) {
        let resources = distinct(denied().zip(&arns).filter(|(it, _)| *it == action).map(|(_, arn)| arn.as_str()));
        match clauses.iter_mut().find(|(_, known)| *known == resources) {
            Some((actions, _)) => actions.push(action),
            None => clauses.push((vec![action], resources)),
        }
    }
    if clauses.len() > MOST_CLAUSES {
        return format!("{} on the resources of the listed requests", actions(group));
    }
    let clause = |(actions, resources): (Vec<&str>, Vec<&str>)| {
        format!("{} on {}", quoted(actions.into_iter()), quoted(resources.into_iter()))
    };
    clauses.into_iter().map(clause).collect::<Vec<_>>().join(", and ")
}

fn label(denial: &Denial<'_, '_>) -> String {
    match (&denial.cause, denial.failure().and_then(condition_words)) {
        (Cause::Resource, _) if denial.evaluated.request.resource == "*" => "only `*` would match".into(),
        (Cause::Resource, _) => format!("does not cover {}", short(&denial.evaluated.request.resource)),
        (Cause::Condition(_), Some(words)) => words.found,
        _ if denial.explanation.statement.is_some() => "the statement that comes closest".into(),
        _ => "no statement here comes close".into(),
    }
}

/// If a request fails on tags that the user controls: their set, and a clause on how to change them.
fn adjustable_tags<'a>(target: &TargetContext<'_, 'a>, denial: &Denial<'_, 'a>) -> Option<(&'a TagSet, String)> {
    let need = denial.evaluated.need;
    let failure = denial.failure()?;
    let Part::Condition { key, .. } = &failure.part else { return None };
    let set = if key.contains("ResourceTag/") { &need.resource_tags } else { &need.tags };
    let sets = &target.installation.controller.facts().tag_sets;
    let set = sets.iter().find(|known| Some(&known.id) == set.as_ref())?;
    let setting = set.setting.as_ref()?;
    let tag = tag_or_key(key);
    if key.eq_ignore_ascii_case("aws:TagKeys") {
        return Some((set, format!("take the tag out of {setting}")));
    }
    let is_controllers = sets.iter().flat_map(|set| &set.tags).any(|known| known.key.may_be(tag));
    (tag != key.as_str() && failure.request_has.is_empty() && !is_controllers)
        .then(|| (set, format!("add the tag `{tag}` to {setting}")))
}
