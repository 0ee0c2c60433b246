use super::TargetContext;
use super::denial::{Cause, Denial, actions, condition_words, gravest, short, tag_or_key};
use crate::diagnostic::{Diagnostic, Rule};
use crate::rules::wording::{capitalised, distinct, open_arn, quoted};
use rolefit_iam::{Part, aws};
use rolefit_model::catalog::{Query, Source, TagSet};
use rolefit_syntax::text::Text;

pub static RULE: Rule = Rule {
    name: "missing-permission",
    summary: "Finds requests that a release sends and that no statement of the role's policies allows.",
    why: "A policy that was copied once falls behind the controller. The action may be missing, or be granted on other \
          resources, or under a condition that the request does not meet. AWS answers each with the same AccessDenied.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": ["route53:ListHostedZones", "route53:ListResourceRecordSets", "route53:ChangeResourceRecordSets"],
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
    limits: "It is a warning where the controller carries on with a fallback, or where a policy that could not be read may \
             grant the request.",
};

/// A help with more pairs of actions and resources is too long to read.
const MOST_CLAUSES: usize = 3;

pub fn diagnostic<'a>(decided: &TargetContext<'_, 'a>, group: &[Denial<'_, 'a>]) -> Diagnostic {
    let (who, first, actions) = (&decided.who, gravest(group), actions(group));
    let patterns: Vec<_> = group.iter().map(|denial| decided.evaluation.pattern(denial.evaluated)).collect();
    let grants = actions_on_resources(group, &patterns);
    let allow = format!("Allow {grants}.");
    let condition = first.failure().and_then(condition_words);
    let (fault, advice) = match (&first.cause, condition) {
        (Cause::Resource, _) if patterns.iter().all(|pattern| *pattern == "*") => {
            let fault = format!(
                "{} needs {actions} on `*`, but the policy allows that only on ARNs, which such a request never matches.",
                capitalised(who)
            );
            (fault, allow)
        }
        (Cause::Resource, _) => {
            let kinds = quoted(patterns.iter().map(|pattern| short(pattern)));
            (
                format!(
                    "{} needs {actions} on {kinds}, but the policy allows that only on other resources.",
                    capitalised(who)
                ),
                allow,
            )
        }
        (Cause::Condition(_), Some((wanted, found))) => {
            let fault = format!("The policy allows {actions} only if {wanted}, but when {who} sends it, {found}.");
            let other_way = own_tags(decided, first).map(|(_, way)| format!(", or {way}")).unwrap_or_default();
            (fault, format!("Allow {grants} without that condition{other_way}."))
        }
        _ => {
            let nearest = first.failure().filter(|it| it.part == Part::Action).and_then(|it| it.policy_has.first());
            let is_made_up = |it: &&Text| {
                it.starts_with(first.evaluated.need.action.as_str()) && !it.contains('*') && aws::action(it).is_none()
            };
            let slip =
                nearest.filter(is_made_up).map(|it| format!(" The policy has `{it}`, which is not an IAM action."));
            (
                format!("{} needs {actions}, which no statement allows.{}", capitalised(who), slip.unwrap_or_default()),
                allow,
            )
        }
    };
    let advice = match decided.managed_policy_advice(group) {
        Some(attach) => format!("{attach} Or: {advice}"),
        None => advice,
    };
    let mut diagnostic = decided.diagnostic(&RULE, group, fault, &label);
    if let (Cause::Condition(_), Some(failure)) = (&first.cause, first.failure()) {
        let is_unseen = |set: &&TagSet| {
            // Where objects can add tags, the chart's values or some ConfigMap do not show that none does.
            let is_object = |query: &Query| {
                matches!(query.source, Source::Object { .. }) && !query.source.matches_kind("ConfigMap", "")
            };
            let mut telling = set.from.iter().filter(|query| is_object(query) || !set.from.iter().any(is_object));
            failure.request_has.is_empty() && !telling.any(|query| decided.installation.shows(&query.source))
        };
        let unseen =
            own_tags(decided, first).map(|(set, _)| set).filter(is_unseen).and_then(|set| set.setting.as_ref());
        if let Some(setting) = unseen.filter(|_| decided.installation.inventory.denials.is_empty()) {
            diagnostic = diagnostic.unless_shown(
                false,
                format!("The request is allowed if the tag is among {setting}, which the inputs do not show."),
            );
        }
        let own_tags = decided.evaluation.context(first.evaluated).own_tags.iter().flatten().map(|(key, _)| key);
        for key in own_tags.filter(|key| failure.request_has.contains(key) && !failure.policy_has.contains(key)).take(3)
        {
            diagnostic = diagnostic.at(key.span().unwrap_or_default(), "this tag is sent with the request");
        }
    }
    let diagnostic = decided.with_grant(diagnostic, group, advice);
    if decided.borrows_node_role() { diagnostic } else { decided.with_upstream_fix(diagnostic, group) }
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
        (Cause::Condition(_), Some((_, found))) => found,
        _ if denial.explanation.statement.is_some() => "the statement that comes closest".into(),
        _ => "no statement here comes close".into(),
    }
}

/// The tags that the user can add to or take from, where a request fails on a test of them.
fn own_tags<'a>(decided: &TargetContext<'_, 'a>, denial: &Denial<'_, 'a>) -> Option<(&'a TagSet, String)> {
    let (need, failure) = (denial.evaluated.need, denial.failure()?);
    let Part::Condition { key, .. } = &failure.part else { return None };
    let set = if key.contains("ResourceTag/") { &need.resource_tags } else { &need.tags };
    let sets = &decided.installation.controller.facts().tag_sets;
    let set = sets.iter().find(|known| Some(&known.id) == set.as_ref())?;
    let (setting, tag) = (set.setting.as_ref()?, tag_or_key(key));
    if key.eq_ignore_ascii_case("aws:TagKeys") {
        return Some((set, format!("take the tag out of {setting}")));
    }
    let is_controllers = sets.iter().flat_map(|set| &set.tags).any(|known| known.key.may_be(tag));
    (tag != key.as_str() && failure.request_has.is_empty() && !is_controllers)
        .then(|| (set, format!("add the tag `{tag}` to {setting}")))
}
