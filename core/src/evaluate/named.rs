//! A policy may name the very subnet, VPC or secret for whose id the catalog has only a sample.

use rolefit_iam::{Arn, Request};
use rolefit_model::catalog::{Need, Segment};

use crate::resolve::RolePolicies;

/// The most ids that one request is tried with. Each costs a decision, which reads every id again.
const MOST_IDS: usize = 64;

/// The request, with each id that the policies name in place of the sample that ends its resource.
pub fn variants(request: &Request, need: &Need, policies: &RolePolicies<'_>) -> impl Iterator<Item = Request> {
    let resources = named_resources(request, need, policies).unwrap_or_default();
    resources.into_iter().map(|resource| Request { resource: resource.into(), ..request.clone() })
}

fn named_resources(request: &Request, need: &Need, policies: &RolePolicies<'_>) -> Option<Vec<String>> {
    let Segment::Sample(sample) = need.resource.0.last()? else { return None };
    let start = request.resource.strip_suffix(sample.as_str())?;
    let kind = Arn::parse(&request.resource)?.resource.strip_suffix(sample.as_str())?;
    // Only its length tells a secret's random suffix from more of its name.
    let is_id = |id: &&str| !id.contains('*') && (kind.ends_with('/') || id.len() == sample.len());
    let resources = policies.identity_statements().flat_map(|statement| &statement.resources);
    let ids = resources.filter_map(|resource| Arn::parse(resource)?.resource.strip_prefix(kind)).filter(is_id);
    Some(ids.take(MOST_IDS).map(|id| [start, id].concat()).collect())
}
