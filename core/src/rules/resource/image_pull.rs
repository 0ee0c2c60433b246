//! The node pulls each image, so its role has to pass the repository's policy, and be allowed to fill a cache.

use std::collections::BTreeSet;

use rolefit_iam::{Layer, Principal};
use rolefit_model::{Resource, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

use super::call::{Call, Refusal};
use super::node_permission::{self, node_roles};
use crate::diagnostic::{Diagnostic, Impact};
use crate::resolve::credentials::hop::arn_of;
use crate::resolve::{ClusterContext, RolePolicies};

pub const PULL: [&str; 2] = ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"];
const IMPORT: [&str; 1] = ["ecr:BatchImportUpstreamImage"];
const NOT_CACHED: &str = "A tag that the cache does not hold yet cannot be pulled.";

/// An image in ECR, and the ARN of its repository.
struct Pull<'p> {
    cluster: &'p ClusterContext<'p>,
    image: &'p Value,
    arn: String,
}

pub fn check(cluster: &ClusterContext<'_>) -> Vec<Diagnostic> {
    let containers = cluster.inventory.objects.iter().flat_map(|it| it.containers());
    let pulls = containers.filter_map(|container| {
        let image = container.get("image")?;
        let (host, path) = image.str().split_once('/')?;
        let (account, rest) = host.split_once(".dkr.ecr.")?;
        let (region, name) = (rest.split('.').next()?, path.split([':', '@']).next()?);
        Some(Pull {
            cluster,
            image,
            arn: format!("arn:{}:ecr:{region}:{account}:repository/{name}", symbol::partition()),
        })
    });
    let mut seen = BTreeSet::new();
    pulls.filter(|pull| seen.insert(pull.arn.clone())).filter_map(|pull| pull.refused()).collect()
}

impl Pull<'_> {
    fn refused(&self) -> Option<Diagnostic> {
        let inventory = self.cluster.inventory;
        let repository = inventory.resource(kinds::REPOSITORY, &self.arn);
        let is_its = |rule: &&Resource| self.arn.contains(&format!(":repository/{}/", rule.name()));
        repository.and_then(|it| self.under_each_role(it, &PULL, "The pod never starts.")).or_else(|| {
            let cache = inventory.resources_of(kinds::CACHE_RULE).find(is_its)?;
            let diagnostic = self.under_each_role(repository.unwrap_or(cache), &IMPORT, NOT_CACHED)?;
            Some(Diagnostic { impact: Impact::Risk, ..diagnostic })
        })
    }

    /// Only where every node role is refused, since a pod may run on any node.
    fn under_each_role(&self, resource: &Resource, actions: &[&str], effect: &str) -> Option<Diagnostic> {
        let cluster = self.cluster;
        let under = |role: &RolePolicies<'_>| {
            let caller = Principal::Role(arn_of(role.name.as_ref()?, cluster.inventory, cluster.stated));
            let call =
                Call { policies: Some(role), arn: self.arn.clone(), ..Call::new(cluster, caller, resource, actions) };
            let is_sure = |it: &Refusal| {
                it.layer == Layer::Resource || actions.iter().all(|action| node_permission::is_shown(role, action))
            };
            let refusal = call.refusal().filter(is_sure)?;
            let diagnostic = match refusal.layer {
                Layer::Resource => {
                    call.admitted(call.diagnostic(&refusal, "The node that pulls this image", effect), &refusal, &[])
                }
                _ if resource.kind == kinds::CACHE_RULE => {
                    node_permission::diagnostic(role, &refusal, resource.arn(), effect)
                }
                _ => node_permission::diagnostic(role, &refusal, &self.arn, effect),
            };
            Some(diagnostic.at(self.image.span, "the image"))
        };
        node_roles(cluster).iter().map(under).collect::<Option<Vec<_>>>()?.into_iter().next()
    }
}
