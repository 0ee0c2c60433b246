//! A policy may name the very subnet, VPC or secret for whose id the catalog has only a sample.

use crate::resolve::RolePolicies;
use rolefit_iam::{Arn, Request};
use rolefit_model::catalog::{Need, Segment};

/// The most ids that are tried for one request.
const TRIED: usize = 64;

impl RolePolicies<'_> {
    /// The request, with each id that the policies have in the place of the sample that ends its resource.
    pub(super) fn named_variants(&self, need: &Need, request: &Request) -> Vec<Request> {
        let Some(Segment::Sample(sample)) = need.resource.0.last() else { return Vec::new() };
        let start = request.resource.strip_suffix(sample.as_str()).unwrap_or_default();
        let Some(kind) = Arn::parse(&request.resource).and_then(|arn| arn.resource.strip_suffix(sample.as_str()))
        else {
            return Vec::new();
        };
        // A secret's suffix is told from more of its name by its length alone.
        let is_id = |id: &&str| !id.contains('*') && (kind.ends_with('/') || id.len() == sample.len());
        let statements = self.identity.iter().flat_map(|attached| &attached.document.compiled.statements);
        let resources = statements.flat_map(|statement| &statement.resources);
        let ids = resources.filter_map(|resource| Arn::parse(resource)?.resource.strip_prefix(kind)).filter(is_id);
        ids.take(TRIED).map(|id| Request { resource: [start, id].concat().into(), ..request.clone() }).collect()
    }
}
