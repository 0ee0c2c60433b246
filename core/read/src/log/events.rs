//! CloudTrail events and decoded authorization messages.

use rolefit_iam::Arn;
use rolefit_model::LoggedDenial;
use rolefit_syntax::text::Text;
use rolefit_syntax::{Entry, Value, parse_nested};

use super::action::action_of_call;
use super::words::Words;
use super::{LoggedDenials, is_denial_code, messages};
use crate::text_with_symbols;

/// The keys under which a log file, `lookup-events`, EventBridge and `decode-authorization-message` put events.
const ENVELOPES: [&str; 5] = ["Records", "Events", "CloudTrailEvent", "detail", "DecodedMessage"];
const MAX_ENVELOPES: usize = 3;
const EVENT_KEYS: [&str; 5] = ["eventSource", "eventName", "errorCode", "arn", "sourceIPAddress"];

/// Returns whether the document holds any event, denied or not.
pub fn read(document: &Value, depth: usize, denials: &mut LoggedDenials) -> bool {
    let mut is_read = false;
    for item in document.items() {
        if item.get("eventSource").is_some() && item.get("eventName").is_some() || item.get("errorCode").is_some() {
            event(item, denials);
            is_read = true;
        } else if item.get("allowed").is_some() && item.at(&["context", "action"]).is_some() {
            if let Some(denial) = decoded(item) {
                denials.add(denial);
            }
            is_read = true;
        } else if depth < MAX_ENVELOPES {
            for content in ENVELOPES.iter().filter_map(|key| item.get(key)) {
                for inner in &parse_nested(content).documents {
                    is_read |= read(inner, depth + 1, denials);
                }
            }
        }
    }
    is_read
}

/// Reads an event that was cut too short to parse, from the first value of each key.
pub fn read_truncated(text: &Text, denials: &mut LoggedDenials) {
    let entry = |key: &&str| {
        let after = text.split_once(&format!("\"{key}\""))?.1.trim_start().strip_prefix(':')?;
        Some(Entry::new(text.part(key), Value::from_text(text.part(Words::new(after).next()?))))
    };
    event(
        &Value::from_entries(EVENT_KEYS.iter().filter_map(entry).collect(), text.span().unwrap_or_default()),
        denials,
    );
}

fn event(event: &Value, denials: &mut LoggedDenials) {
    let Some(code) = event.entry("errorCode").filter(|code| code.value.as_str().is_some_and(is_denial_code)) else {
        return;
    };
    let subject = event.text_at(&["userIdentity", "userName"]).filter(|name| name.starts_with(rolefit_model::SUBJECT));
    let principal =
        event.text_at(&["userIdentity", "arn"]).or(event.text_at(&["arn"])).or(subject).map(text_with_symbols);
    let mut in_message = LoggedDenials::default();
    if let Some(message) = event.text_at(&["errorMessage"]) {
        messages::read(message, &mut in_message);
    }
    // A refused web identity has no ARN, but the request says which role it asked for.
    let role = event
        .text_at(&["requestParameters", "roleArn"])
        .filter(|_| event.text_at(&["eventSource"]).is_some_and(|source| source.starts_with("sts.")));
    let resource = role.map(text_with_symbols);
    let call = || action_of_call(event.text_at(&["eventSource"])?.split('.').next()?, event.text_at(&["eventName"])?);
    if in_message.named.is_empty() {
        let span = code.span();
        in_message.named.push(LoggedDenial {
            action: call().unwrap_or_default(),
            is_inferred: true,
            span,
            ..LoggedDenial::default()
        });
    }
    for mut denial in in_message.named {
        denial.principal = denial.principal.or_else(|| principal.clone());
        denial.service =
            event.text_at(&["sourceIPAddress"]).filter(|source| source.ends_with(".amazonaws.com")).cloned();
        denial.resource = denial.resource.or_else(|| resource.clone());
        denials.add(denial);
    }
}

fn decoded(message: &Value) -> Option<LoggedDenial> {
    let context = message.get("context").filter(|_| message.get("allowed").and_then(Value::as_bool) == Some(false))?;
    let written = context.text_at(&["action"])?;
    let resource =
        context.text_at(&["resource"]).map(text_with_symbols).filter(|arn| arn == "*" || Arn::parse(arn).is_some());
    // Only EC2 encodes its messages, and it leaves its own prefix out of some.
    let action = if written.contains(':') { written.clone() } else { format!("ec2:{written}").into() };
    let condition = |item: &Value| {
        let values = item.items_at(&["values", "items"]).iter().filter_map(|value| value.text_at(&["value"]));
        Some((text_with_symbols(item.text_at(&["key"])?), values.map(text_with_symbols).collect()))
    };
    Some(LoggedDenial {
        action,
        resource,
        principal: context.text_at(&["principal", "arn"]).map(text_with_symbols),
        is_explicit: message.get("explicitDeny").and_then(Value::as_bool) == Some(true),
        context: context.items_at(&["conditions", "items"]).iter().filter_map(condition).collect(),
        span: context.entry("action")?.span(),
        ..LoggedDenial::default()
    })
}
