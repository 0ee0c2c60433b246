//! The grant that would have let a logged request through.

use std::collections::{BTreeMap, BTreeSet};

use rolefit_iam::{Truth, aws, like};
use rolefit_model::catalog::{Need, Segment};
use rolefit_model::{Grant, LoggedDenial};
use rolefit_syntax::text::symbol;
use serde_json::json;

use super::logged_request::request_of;
use crate::rules::wording::open_arn;

/// The grant that allows a logged request. `scoped` is the catalog's, if a known workload sent the request. Returns
/// `None` if neither names the resource.
pub fn grant(denial: &LoggedDenial, scoped: Option<Grant>, need: Option<&Need>) -> Option<Grant> {
    let covers =
        |grant: &Grant| denial.resource.as_ref().is_none_or(|logged| like(&grant.resource, logged) == Truth::True);
    scoped.filter(|grant| covers(grant) && !grant.resource.has_symbol()).or_else(|| {
        Some(Grant { request: request_of(denial), resource: resource(denial, need)?.into(), ..Grant::default() })
    })
}

/// The `needs` of an entry in the config's `applications`.
pub fn needs<'d>(denials: impl Iterator<Item = &'d LoggedDenial>) -> serde_json::Value {
    let mut needs: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for denial in denials {
        let known = resource(denial, None).map(|it| open_arn(&it)).filter(|it| !symbol::occurs_in(it));
        needs.entry(known.unwrap_or_else(|| "ARN".into())).or_default().insert(&denial.action);
    }
    needs.iter().map(|(resource, actions)| json!({ "actions": actions, "resources": [resource] })).collect()
}

/// The resource to grant. One that the message leaves out is `*` only for an action that takes no other.
fn resource(denial: &LoggedDenial, need: Option<&Need>) -> Option<String> {
    let is_for_any = || {
        aws::action(&denial.action).is_some_and(aws::Action::takes_only_star)
            || need.is_some_and(|need| matches!(&need.resource.0[..], [Segment::Literal(text)] if text == "*"))
    };
    denial.resource.as_ref().map(|logged| with_any_id(logged, need)).or_else(|| is_for_any().then(|| "*".into()))
}

/// An ARN with `*` for an id that AWS made up, since the next request will have another.
fn with_any_id(resource: &str, need: Option<&Need>) -> String {
    let before_sample = |pair: &[Segment]| match pair {
        [Segment::Literal(literal), Segment::Sample(_)] if literal.len() > 2 => {
            Some(resource.find(literal.as_str())? + literal.len())
        }
        _ => None,
    };
    if let Some(end) = need.and_then(|need| need.resource.0.windows(2).find_map(before_sample)) {
        return format!("{}*", resource.split_at(end).0);
    }
    let is_id = |id: &str| id.is_empty() || (id.len() >= 8 && id.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let (kind, name) = resource.rsplit_once('/').unwrap_or_default();
    match (name.rsplit_once('_'), name.rsplit('-').next()) {
        (Some((prefix, id)), _) if is_id(id) => format!("{kind}/{prefix}_*"),
        (_, Some(id)) if is_id(id) && !kind.is_empty() => format!("{kind}/*"),
        _ => resource.to_owned(),
    }
}
