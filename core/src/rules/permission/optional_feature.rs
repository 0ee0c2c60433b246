use std::collections::BTreeSet;

use rolefit_types::Origin;

use super::TargetContext;
use crate::diagnostic::{Diagnostic, Rule};
use crate::evaluate::{EvaluatedRequest, FeatureState};
use crate::rules::wording::{capitalised, quoted};

pub static RULE: Rule = Rule {
    name: "optional-feature",
    summary: "Notes the features that are off, and that the policy would not cover if they were turned on.",
    why: "Nothing fails today, but the day somebody turns the feature on, nobody thinks of the role.",
    bad: r#"{
  "Version": "2012-10-17",
  "Statement": { "Effect": "Allow", "Action": ["route53:List*", "route53:Change*"], "Resource": "*" }
}"#,
    good: r#"{
  "Version": "2012-10-17",
  "Statement": {
    "Effect": "Allow",
    "Action": ["route53:*", "dynamodb:*", "servicediscovery:*", "sts:*"],
    "Resource": "*"
  }
}"#,
    controller: "external-dns@0.16.1",
    limits: "A feature counts as off until an input or the caller turns it on. If you use it, say so, and the note \
             becomes an error with a fix.",
};

pub fn check(target: &TargetContext<'_, '_>) -> Vec<Diagnostic> {
    let requests = &target.evaluation.requests;
    let denied = || requests.iter().filter(|evaluated| evaluated.decision.is_denied());
    let failing: BTreeSet<_> =
        denied().filter(|evaluated| evaluated.is_sent()).map(|evaluated| &evaluated.need.action).collect();
    let mut groups: Vec<(FeatureState<'_>, Vec<&EvaluatedRequest<'_>>)> = Vec::new();
    for evaluated in denied().filter(|evaluated| !failing.contains(&evaluated.need.action)) {
        // What a setting in the inputs replaces is not a feature that is waiting to be turned on.
        let Some(state) = evaluated.disabled_by.filter(|state| !state.is_on || state.origin == Origin::Default) else {
            continue;
        };
        match groups.iter_mut().find(|(known, _)| known.feature.id == state.feature.id) {
            Some((_, group)) => group.push(evaluated),
            None => groups.push((state, vec![evaluated])),
        }
    }
    let diagnostic = |(state, group): (FeatureState<'_>, Vec<&EvaluatedRequest<'_>>)| {
        let feature = state.feature;
        let turn = if state.is_on { "off" } else { "on" };
        let actions = quoted(group.iter().map(|evaluated| evaluated.need.action.as_str()));
        let message = format!(
            "If you turn {turn} the feature `{}` ({}), {} also needs {actions}.",
            feature.id, feature.title, target.who
        );
        let setting = feature.setting.as_ref().map(|setting| format!("{} decides that. ", capitalised(setting)));
        let help = format!("{}To check it, pass `--feature {}={turn}`.", setting.unwrap_or_default(), feature.id);
        RULE.advice(message)
            .about(format!("{} {} {actions}", target.installation.controller.id, feature.id))
            .at(state.depends_on, "this may decide it")
            .with_requests(group.iter().map(|evaluated| evaluated.request.clone()))
            .help(help)
    };
    groups.into_iter().map(diagnostic).collect()
}
