//! One principal's policies, read once for many decisions.

use rolefit_types::{CompileCall, ContextValue, DecideCall, Decision, Input, Severity};

use crate::CallError;
use crate::rules::policy::{Use, refusals};
use crate::rules::text;
use rolefit_iam::{Context, KeyValue, Policies, Policy, Request};
use rolefit_read::find_duplicate_keys;
use rolefit_syntax::parse_json;
use rolefit_syntax::text::{Sources, Span, Spelling, Text, symbol};

#[derive(Debug)]
pub struct Compiled {
    identity: Vec<Policy>,
    boundary: Option<Policy>,
    scps: Vec<Vec<Policy>>,
}

impl Compiled {
    /// Fails on a policy that IAM would refuse, whatever its size.
    pub fn new(call: &CompileCall) -> Result<Self, CallError> {
        let all = |name: &str, texts: &[String], used_as| -> Result<Vec<_>, _> {
            texts.iter().enumerate().map(|(index, text)| compile(&format!("{name}[{index}]"), text, used_as)).collect()
        };
        let identity = all("identity", &call.identity, Use::Identity)?;
        let boundary = call.boundary.as_ref().map(|text| compile("boundary", text, Use::Identity)).transpose()?;
        let mut scps = Vec::new();
        for (index, level) in call.scps.iter().enumerate() {
            scps.push(all(&format!("scps[{index}]"), level, Use::Scp)?);
        }
        Ok(Self { identity, boundary, scps })
    }

    pub fn decide(&self, call: &DecideCall) -> Decision {
        let text = |text: &String| Text::from(text.as_str());
        let keys = call.context.iter().map(|(key, value)| match value {
            ContextValue::One(value) => (text(key), KeyValue::One(text(value))),
            ContextValue::Many(values) => (text(key), KeyValue::Many(values.iter().map(text).collect())),
        });
        let context = Context { keys: keys.collect(), ..Context::default() };
        self.decide_request(&Request {
            action: text(&call.action),
            resource: text(&call.resource),
            principal: None,
            context,
        })
    }

    pub fn decide_request(&self, request: &Request) -> Decision {
        let policies = Policies {
            identity: self.identity.iter().collect(),
            boundary: self.boundary.iter().collect(),
            scps: self.scps.iter().map(|level| level.iter().collect()).collect(),
            ..Policies::default()
        };
        policies.decide(request)
    }
}

fn compile(name: &str, text: &str, used_as: Use) -> Result<Policy, CallError> {
    if symbol::occurs_in(text) {
        return Err(CallError(format!("{name} holds a private-use character, which IAM does not take in a policy.")));
    }
    let parsed = parse_json(&Text::at(text, Span::new(0, 0..text.len()), Spelling::Verbatim));
    let mut findings: Vec<_> = parsed.errors.into_iter().map(|error| text::finding(&error.into())).collect();
    findings.extend(parsed.documents.iter().flat_map(|document| refusals(document, used_as)));
    findings.retain(|finding| finding.severity == Severity::Error);
    // No tool stands between this text and IAM that would drop one of the two.
    let mut duplicates = Vec::new();
    parsed.documents.iter().for_each(|document| find_duplicate_keys(document, &mut duplicates));
    findings.extend(duplicates.iter().map(text::finding));
    if let Some(fault) = findings.first() {
        let inputs = [Input::new(name, text)];
        let place = fault.labels.first().and_then(|label| Sources::new(&inputs).locate(label.span, None));
        let place = place.map(|place| format!(", line {}, column {}", place.line, place.column)).unwrap_or_default();
        let help = fault.help.as_ref().map(|help| format!(" {help}")).unwrap_or_default();
        return Err(CallError(format!("{name}{place}: {}{help}", fault.message)));
    }
    match &parsed.documents[..] {
        [document] => Ok(Policy::compile(document)),
        _ => Err(CallError(format!("{name} must hold exactly one policy document, as JSON text."))),
    }
}
