//! What a request that the role is allowed still needs from a key, or from another account.

use rolefit_iam::Arn;
use rolefit_model::kinds;
use rolefit_types::Decision;

use super::policy::{RULE, title};
use crate::diagnostic::{Diagnostic, Impact};
use crate::evaluate::EvaluatedRequest;
use crate::resolve::resources::is_aws_key;
use crate::rules::permission::TargetContext;
use crate::rules::wording::{capitalised, open_arn, quoted};

/// The actions that make the service use its resource's key.
const USE_KEY: [&str; 5] =
    ["secretsmanager:GetSecretValue", "s3:GetObject", "s3:PutObject", "sqs:ReceiveMessage", "sqs:SendMessage"];

pub fn check(target: &TargetContext<'_, '_>) -> Vec<Diagnostic> {
    let evaluation = target.evaluation;
    let allowed = || evaluation.requests.iter().filter(|it| it.is_sent() && it.decision == Decision::Allow);
    let mut diagnostics = Vec::from_iter(allowed().find_map(|evaluated| under_aws_key(target, evaluated)));
    // A controller that manages keys makes them itself, and a node pulls from AWS's own registry.
    if !target.installation.controller.facts().manages.is_empty() {
        return diagnostics;
    }
    let unseen = allowed().filter(|it| it.need.role.is_none() && evaluation.resource(&it.request).is_none());
    let (foreign, own): (Vec<_>, Vec<_>) = unseen.partition(|it| evaluation.is_foreign(it));
    let names = |all: &[&EvaluatedRequest<'_>]| {
        let arns: Vec<_> = all.iter().map(|it| open_arn(&evaluation.pattern(it))).collect();
        Some(quoted(arns.iter().map(String::as_str))).filter(|_| !all.is_empty())
    };
    let note =
        |message: String, help: &str| RULE.advice(message).about(help).at(target.installation.place(), "").help(help);
    diagnostics.extend(names(&foreign).map(|names| {
        let message = format!(
            "Another account has to allow the requests of {} on {names} as well, and the inputs do not show its side.",
            target.who
        );
        note(message, "Add the resource, or paste its policy.")
    }));
    let is_key = |it: &&EvaluatedRequest<'_>| Arn::parse(&it.request.resource).is_some_and(|arn| arn.service == "kms");
    diagnostics.extend(names(&own.into_iter().filter(is_key).collect::<Vec<_>>()).map(|names| {
        let message = format!(
            "The inputs do not show the policy of {names}. It is taken to be AWS's default, which leaves the \
             decision to the role's policies."
        );
        note(message, "Add the key, or paste its policy.")
    }));
    diagnostics
}

/// The policy of a key that AWS manages admits only its own account, and cannot be changed.
fn under_aws_key<'a>(target: &TargetContext<'_, 'a>, evaluated: &EvaluatedRequest<'a>) -> Option<Diagnostic> {
    let resource = target.evaluation.resource(&evaluated.request)?;
    let by_default = match resource.kind {
        kinds::SECRET => !resource.is_partial,
        _ => resource.properties.str_at(&["SSEAlgorithm"]).starts_with("aws:kms"),
    };
    let is_under_it = resource.key().map_or(by_default, |key| is_aws_key(key.str()));
    if !is_under_it || !USE_KEY.contains(&evaluated.need.action.as_str()) || !target.evaluation.is_foreign(evaluated) {
        return None;
    }
    let message = format!(
        "{} is in another account than {}, and is encrypted with an AWS managed key, which no other account can use. \
         {}",
        capitalised(&title(resource)),
        target.who,
        evaluated.need.denied
    );
    let place = resource.key().map(|key| key.span).unwrap_or_default().or(resource.declaration.span);
    let diagnostic = RULE.diagnostic(Impact::of_need(evaluated.need), message).at(place, "");
    let help = "Encrypt it with a customer managed key, and allow the role to use that key in both the key's policy \
                and the role's.";
    Some(diagnostic.with_requests([evaluated.request.clone()]).help(help))
}
