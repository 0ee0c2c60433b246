//! Denials as AWS words them and as the SDKs print them.

use rolefit_iam::Arn;
use rolefit_model::LoggedDenial;
use rolefit_syntax::text::{Span, Text, symbol};

use super::action::action_of_call;
use super::words::{Words, bare};
use super::{LoggedDenials, is_denial_code};
use crate::text_with_symbols;

/// The most bytes between the parts of one message: the call, the error's code, and the sentence that explains it.
const REACH: usize = 400;
const MAX_SERVICE_WORDS: usize = 6;
const POLICY_TYPES: &[&str] = &[
    "identity-based policy",
    "permissions boundary",
    "service control policy",
    "resource control policy",
    "session policy",
    "resource-based policy",
    "role trust policy",
    "VPC endpoint policy",
];

pub fn read(text: &Text, denials: &mut LoggedDenials) {
    let mut words = Words::new(text);
    // The last call and the last user, each with its offset. SDK errors nest, and the last call is the one that failed.
    let mut call: Option<(usize, Text)> = None;
    let mut user: Option<(usize, &str)> = None;
    // A denial that so far has only an error code, with the offset at which that ends.
    let mut pending: Option<(usize, LoggedDenial)> = None;
    while let Some(word) = words.next() {
        let start = words.at - word.len();
        let is_near = |at: usize| start - at < REACH;
        let starts_message = word == "operation" && words.skip_phrase("error");
        if let Some((_, unexplained)) = pending.take_if(|(at, _)| starts_message || !is_near(*at)) {
            denials.add(unexplained);
        }
        match word {
            _ if starts_message => call = sdk_call(&mut words).map(|action| (start, action)),
            "User:" => user = words.clone().next().map(|arn| (start, arn)),
            "authorized" => {
                let user = user.take().filter(|(at, _)| is_near(*at));
                if let Some(denial) = sentence(text, &mut words, user, start) {
                    denials.add(denial);
                    (call, pending) = (None, None);
                }
            }
            // STS answers a web identity with 403 only where the trust policy refuses it.
            "403" | "403," if pending.is_none() => {
                let call = call.take_if(|(at, action)| is_near(*at) && *action == "sts:AssumeRoleWithWebIdentity");
                pending = call.map(|(start, action)| {
                    let span = span_of(text, start, words.at);
                    (words.at, LoggedDenial { action, is_inferred: true, span, ..LoggedDenial::default() })
                });
            }
            _ if word.ends_with([':', ')']) && pending.is_none() => {
                let call = call.take_if(|(at, _)| is_near(*at) && (is_denial_code(bare(word)) || word == "Forbidden:"));
                if call.is_some() || is_denial_code(bare(word)) {
                    let (start, action) = call.unwrap_or((start, Text::default()));
                    let span = span_of(text, start, words.at - 1);
                    pending =
                        Some((words.at, LoggedDenial { action, is_inferred: true, span, ..LoggedDenial::default() }));
                }
            }
            _ => {}
        }
    }
    if let Some((_, unexplained)) = pending {
        denials.add(unexplained);
    }
}

fn span_of(text: &Text, start: usize, end: usize) -> Span {
    text.span_of(start..end).unwrap_or_default()
}

/// The `Elastic Load Balancing v2: AddTags` after `operation error`.
fn sdk_call(words: &mut Words<'_>) -> Option<Text> {
    let mut service = String::new();
    for _ in 0..MAX_SERVICE_WORDS {
        let word = words.next()?;
        service.push_str(bare(word));
        if word.ends_with(':') {
            return action_of_call(&service, bare(words.next()?));
        }
    }
    None
}

/// What follows `authorized` in `User: ARN is not authorized to perform: ACTION on resource: ARN because ...`.
fn sentence(text: &Text, words: &mut Words<'_>, user: Option<(usize, &str)>, start: usize) -> Option<LoggedDenial> {
    let is_action = |word: &&str| word.split_once(':').is_some_and(|(_, name)| name.starts_with(char::is_alphabetic));
    // Karpenter says so of a dry run, without AWS's own reason.
    let is_inferred = words.skip_phrase("to call");
    if !is_inferred && !words.skip_phrase("to perform") {
        return None;
    }
    let action = words.next().map(bare).filter(is_action)?;
    let principal = user.map(|(_, arn)| text_with_symbols(&text.part(bare(arn))));
    let resource =
        words.skip_phrase("on resource").then(|| resource(text, words, action, principal.as_deref())).flatten();
    let end = text.get(..words.at).map_or(words.at, |before| before.trim_end_matches(['.', ',']).len());
    let is_explicit = words.skip_phrase("with an explicit deny");
    let has_reason = ["because no", "in a", "in an", "in the"].iter().any(|phrase| words.skip_phrase(phrase));
    let policy_type = POLICY_TYPES.iter().find(|kind| has_reason && words.skip_phrase(kind));
    Some(LoggedDenial {
        action: text.part(action),
        resource,
        principal,
        policy_type: policy_type.map(|kind| kind.to_ascii_lowercase().into()),
        is_explicit,
        is_inferred,
        span: span_of(text, user.map_or(start, |(at, _)| at), end),
        ..LoggedDenial::default()
    })
}

/// An ARN. For an entity that does not exist yet, IAM writes `instance profile NAME`. Secrets Manager repeats
/// the name that it was given, which its ARN follows with six characters of its own.
fn resource(text: &Text, words: &mut Words<'_>, action: &str, principal: Option<&str>) -> Option<Text> {
    let kind = ["instance profile", "role", "policy"].into_iter().find(|kind| words.skip_phrase(kind));
    let is_reason = matches!(words.clone().next()?, "because" | "with");
    let written = if is_reason { "" } else { bare(words.next()?) };
    let resource = text_with_symbols(&text.part(written));
    if resource == "*" || Arn::parse(&resource).is_some() {
        return Some(resource);
    }
    let Arn { partition, account, .. } = Arn::parse(principal?)?;
    if action.starts_with("secretsmanager:") && !resource.is_empty() {
        return Some(
            format!("arn:{partition}:secretsmanager:{}:{account}:secret:{resource}-??????", symbol::region()).into(),
        );
    }
    Some(format!("arn:{partition}:iam::{account}:{}/{resource}", kind?.replace(' ', "-")).into())
}
