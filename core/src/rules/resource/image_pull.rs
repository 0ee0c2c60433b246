//! The node pulls each image, so its role has to pass the repository's policy, and be allowed to fill a cache.

use std::collections::BTreeSet;

use rolefit_iam::{Layer, Principal};
use rolefit_model::{Resource, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

use super::call::{Call, DeniedCall};
use super::node_permission::{self, node_roles};
use crate::diagnostic::{Diagnostic, Impact};
use crate::resolve::credentials::hop::arn_of;
use crate::resolve::{ClusterContext, RolePolicies};

/// What a node asks of ECR, and what follows if it is denied.
pub struct Step {
    pub actions: &'static [&'static str],
    impact: Impact,
    effect: &'static str,
}

pub const PULL: Step = Step {
    actions: &["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"],
    impact: Impact::Failure,
    effect: "The pod never starts.",
};
const IMPORT: Step = Step {
    actions: &["ecr:BatchImportUpstreamImage"],
    impact: Impact::Risk,
    effect: "A tag that the cache does not hold yet cannot be pulled.",
};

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
        let region = rest.split('.').next()?;
        let name = path.split([':', '@']).next()?;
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
        repository.and_then(|it| self.under_each_role(it, &PULL)).or_else(|| {
            let cache = inventory.resources_of(kinds::CACHE_RULE).find(is_its)?;
            self.under_each_role(repository.unwrap_or(cache), &IMPORT)
        })
    }

    /// Reports the step only if every node role is denied it, since a pod may run on any node.
    fn under_each_role(&self, resource: &Resource, step: &Step) -> Option<Diagnostic> {
        let Step { actions, impact, effect } = *step;
        let cluster = self.cluster;
        let under = |role: &RolePolicies<'_>| {
            let caller = Principal::Role(arn_of(role.name.as_ref()?, cluster.inventory, cluster.stated));
            let call = Call {
                policies: Some(role),
                arn: self.arn.clone(),
                impact,
                ..Call::new(cluster, caller, resource, actions)
            };
            let is_sure = |it: &DeniedCall| {
                it.layer == Layer::Resource || actions.iter().all(|action| node_permission::is_shown(role, action))
            };
            let denied = call.denial().filter(is_sure)?;
            let diagnostic = match denied.layer {
                Layer::Resource => {
                    call.admitted(call.diagnostic(&denied, "The node that pulls this image", effect), &denied, &[])
                }
                _ if resource.kind == kinds::CACHE_RULE => {
                    node_permission::diagnostic(role, &denied, resource.arn(), impact, effect)
                }
                _ => node_permission::diagnostic(role, &denied, &self.arn, impact, effect),
            };
            Some(diagnostic.at(self.image.span, "the image"))
        };
        node_roles(cluster).iter().map(under).collect::<Option<Vec<_>>>()?.into_iter().next()
    }
}
