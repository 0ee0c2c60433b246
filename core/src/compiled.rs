//! One principal's policies, read once for many decisions.

use rolefit_iam::{Access, Context, KeyValue, Policies, Policy, Principal, Request};
use rolefit_read::find_duplicate_keys;
use rolefit_syntax::parse_json;
use rolefit_syntax::text::{Sources, Span, Spelling, Text, symbol};
use rolefit_types::{CompileCall, ContextValue, DecideCall, Decision, Input};

use crate::CallError;
use crate::resolve::resources::is_account_id;
use crate::rules::policy::{Use, refusals};
use crate::rules::text;

#[derive(Debug)]
pub struct Compiled {
    identity: Vec<Policy>,
    boundary: Option<Policy>,
    scps: Vec<Vec<Policy>>,
    session: Vec<Policy>,
    caller: Option<Principal>,
    /// The account that the resource is in.
    owner: Option<Text>,
    resource: Option<Policy>,
    endpoint: Option<Policy>,
}

impl Compiled {
    /// Fails on a policy that IAM would refuse, whatever its size.
    pub fn new(call: &CompileCall) -> Result<Self, CallError> {
        let all = |name: &str, texts: &[String], used_as| -> Result<Vec<_>, _> {
            texts.iter().enumerate().map(|(index, text)| compile(&format!("{name}[{index}]"), text, used_as)).collect()
        };
        let identity = all("identity", &call.identity, Use::Identity)?;
        let one =
            |name, text: &Option<String>, used_as| text.as_ref().map(|text| compile(name, text, used_as)).transpose();
        let boundary = one("boundary", &call.boundary, Use::Identity)?;
        let mut scps = Vec::new();
        for (index, level) in call.scps.iter().enumerate() {
            scps.push(all(&format!("scps[{index}]"), level, Use::Scp)?);
        }
        Ok(Self {
            identity,
            boundary,
            scps,
            session: all("session", &call.session, Use::Identity)?,
            caller: caller(call)?,
            owner: call.resource_account.as_deref().map(Text::from),
            resource: one("resourcePolicy", &call.resource_policy, Use::Resource)?,
            endpoint: one("endpointPolicy", &call.endpoint_policy, Use::Resource)?,
        })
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
            session: self.session.iter().collect(),
            resource: self.caller.clone().map(|caller| Access {
                caller,
                owner: self.owner.clone(),
                policies: self.resource.iter().collect(),
                endpoint: self.endpoint.iter().collect(),
            }),
            bindings: &[],
        };
        policies.decide(request)
    }
}

fn caller(call: &CompileCall) -> Result<Option<Principal>, CallError> {
    const FORMS: &str = "the ARN of a role, a session or a user, a service's name, or `anonymous`";
    if call.resource_account.as_ref().is_some_and(|id| !is_account_id(id)) {
        return Err(CallError("resourceAccount must be an account's 12 digits.".into()));
    }
    let has_resource_side =
        call.resource_policy.is_some() || call.resource_account.is_some() || call.endpoint_policy.is_some();
    match &call.principal {
        Some(name) => Principal::parse(name).map(Some).ok_or_else(|| CallError(format!("principal must be {FORMS}."))),
        None if has_resource_side => {
            Err(CallError(format!("principal is missing: to decide on a resource's side, give {FORMS}.")))
        }
        None => Ok(None),
    }
}

fn compile(name: &str, text: &str, used_as: Use) -> Result<Policy, CallError> {
    if symbol::occurs_in(text) {
        return Err(CallError(format!("{name} holds a private-use character, which IAM does not take in a policy.")));
    }
    let parsed = parse_json(&Text::at(text, Span::new(0, 0..text.len()), Spelling::Verbatim));
    let mut findings: Vec<_> = parsed.errors.into_iter().map(|error| text::diagnostic(&error.into(), true)).collect();
    findings.extend(parsed.documents.iter().flat_map(|document| refusals(document, used_as)));
    findings.retain(|finding| finding.is_certain());
    // This text goes to IAM as it is, with no tool in between to drop a repeated key.
    let mut duplicates = Vec::new();
    for document in &parsed.documents {
        find_duplicate_keys(document, &mut duplicates);
    }
    findings.extend(duplicates.iter().map(|problem| text::diagnostic(problem, true)));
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
