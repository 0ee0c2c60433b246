//! Matches a logged denial with the requests in the catalog.

use rolefit_iam::{Arn, KeyValue, Request};
use rolefit_model::catalog::{Catalog, Controller, Need, Segment};
use rolefit_model::{LoggedDenial, role_name};

use crate::evaluate::EvaluatedRequest;
use crate::resolve::likeness;
use crate::rules::permission::TargetContext;
use crate::rules::wording::distinct;

/// The actions that IAM may have refused. A message that names only the call leaves open what AWS checks as part of it.
pub fn suspects(denial: &LoggedDenial, targets: &[TargetContext<'_, '_>]) -> Vec<String> {
    let evaluated = targets.iter().flat_map(|target| &target.evaluation.requests).filter(|_| denial.is_inferred);
    let implied =
        evaluated.map(|evaluated| evaluated.need).filter(|need| need.implied_by.as_deref() == Some(&denial.action));
    let actions = std::iter::once(denial.action.as_str()).chain(implied.map(|need| need.action.as_str()));
    distinct(actions).into_iter().map(String::from).collect()
}

pub fn request_of(denial: &LoggedDenial) -> Request {
    let resource = denial.resource.clone().unwrap_or("*".into());
    Request { action: denial.action.clone(), resource, ..Request::default() }
}

fn kind_of(resource: &str) -> Option<&str> {
    Arn::parse(resource)?.resource.split_once(['/', ':']).map(|(kind, _)| kind)
}

/// Whether the request may be for the logged type of resource. An S3 ARN names no type.
pub fn is_same_kind(denial: &LoggedDenial, request: &Request) -> bool {
    let logged = denial.resource.as_deref().and_then(kind_of).filter(|_| !denial.action.starts_with("s3:"));
    logged.zip(kind_of(&request.resource)).is_none_or(|(logged, sent)| logged == sent || logged == "*")
}

/// The target's request that is most like the logged one.
pub fn sent_like<'d, 'a>(denial: &LoggedDenial, target: &TargetContext<'d, 'a>) -> Option<&'d EvaluatedRequest<'a>> {
    let alike = target
        .evaluation
        .requests
        .iter()
        .filter(|evaluated| evaluated.need.action.eq_ignore_ascii_case(&denial.action));
    alike.min_by_key(|evaluated| (!is_same_kind(denial, &evaluated.request), !evaluated.is_sent()))
}

/// The catalog's request, with all that the log shows of the real one.
pub fn as_logged(denial: &LoggedDenial, evaluated: &EvaluatedRequest<'_>) -> Request {
    let mut request = Request::clone(&evaluated.request);
    if let Some(resource) =
        denial.resource.as_ref().filter(|resource| resource.starts_with("arn:") && request.resource != "*")
    {
        request.resource = resource.clone();
    }
    for (key, values) in &denial.context {
        request.context.keys.retain(|(known, _)| !known.eq_ignore_ascii_case(key));
        let value = match &values[..] {
            [only] if !key.eq_ignore_ascii_case("aws:TagKeys") => KeyValue::One(only.clone()),
            _ => KeyValue::Many(values.clone()),
        };
        request.context.keys.push((key.clone(), value));
    }
    request
}

/// A sentence on who sends the action, and its need. Only a controller that the caller's name suggests is named.
pub fn senders(denial: &LoggedDenial, catalog: &Catalog) -> (String, Option<Need>) {
    let controllers: Vec<_> =
        catalog.senders(&denial.action).into_iter().filter_map(|id| catalog.get(id).ok()).collect();
    let is_named = |controller: &&Controller| {
        denial.principal.as_ref().is_some_and(|principal| likeness::is_named_after(role_name(principal), controller))
    };
    let sending: Vec<&Controller> = controllers.iter().map(|known| &**known).filter(is_named).collect();
    let phrase = |controller: &&Controller| {
        let needs = needs_like(denial, controller);
        let mut sent = controller
            .releases
            .iter()
            .filter(|release| needs.iter().any(|need| need.gate.releases.contains(**release)));
        let first = sent.next();
        let last = sent.next_back();
        match (first, last.or(first)) {
            (Some(first), Some(last)) if Some(last) != controller.releases.last() => {
                format!("{} {first} to {last}", controller.name)
            }
            (Some(first), _) if Some(first) != controller.releases.first() => {
                format!("{} from {first}", controller.name)
            }
            _ => controller.name.clone(),
        }
    };
    let names: Vec<_> = sending.iter().map(phrase).collect();
    match sending[..] {
        [] => (String::new(), None),
        [only] => (format!("It is sent by {}.", names.concat()), needs_like(denial, only).first().copied().cloned()),
        _ => (format!("It is sent by {}.", names.join(", ")), None),
    }
}

/// The catalog's requests for the logged action, narrowed to the logged type of resource if any has that type.
fn needs_like<'c>(denial: &LoggedDenial, controller: &'c Controller) -> Vec<&'c Need> {
    let all = controller.facts().needs.iter().filter(|need| need.action.eq_ignore_ascii_case(&denial.action));
    let kind = denial.resource.as_deref().and_then(kind_of).map(|kind| format!(":{kind}"));
    let names_kind =
        |segment: &Segment| matches!((segment, &kind), (Segment::Literal(text), Some(kind)) if text.contains(kind));
    let alike: Vec<_> = all.clone().filter(|need| need.resource.0.iter().any(names_kind)).collect();
    if alike.is_empty() { all.collect() } else { alike }
}
