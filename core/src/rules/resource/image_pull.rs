//! The node pulls each image, so its role has to pass the repository's policy and that of an endpoint on the way.

use std::collections::BTreeSet;

use rolefit_iam::{Access, Layer, Policies, Principal};
use rolefit_model::{Resource, kinds};
use rolefit_syntax::Value;
use rolefit_syntax::text::symbol;

use super::node_permission::{allowing_all, node_roles};
use super::policy::{Call, RULE, Refusal, policy_place, request};
use crate::diagnostic::{Diagnostic, Impact};
use crate::resolve::ClusterContext;
use crate::resolve::credentials::hop::{arn_of, bindings};

const PULL: [&str; 2] = ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"];

pub fn check(cluster: &ClusterContext<'_>) -> Vec<Diagnostic> {
    let inventory = cluster.inventory;
    let images = inventory.objects.iter().flat_map(|it| it.containers()).filter_map(|container| container.get("image"));
    let mut seen = BTreeSet::new();
    let pulled = images.filter_map(|image| Some((image, repository(cluster, image.str())?)));
    let of_repositories =
        pulled.filter(|(_, it)| seen.insert(it.arn())).filter_map(|(image, it)| refused(cluster, image, it));
    let of_endpoints =
        inventory.resources_of(kinds::ENDPOINT).filter_map(|endpoint| refused_on_the_way(cluster, endpoint));
    of_repositories.chain(of_endpoints).collect()
}

fn repository<'a>(cluster: &ClusterContext<'a>, image: &str) -> Option<&'a Resource> {
    let (host, path) = image.split_once('/')?;
    let (account, rest) = host.split_once(".dkr.ecr.")?;
    let (region, name) = (rest.split('.').next()?, path.split([':', '@']).next()?);
    let arn = format!("arn:{}:ecr:{region}:{account}:repository/{name}", symbol::partition());
    cluster.inventory.resource(kinds::REPOSITORY, &arn)
}

/// Only where the repository refuses every node role, since a pod may run on any node.
fn refused(cluster: &ClusterContext<'_>, image: &Value, repository: &Resource) -> Option<Diagnostic> {
    let under_each = |actions: &[&str], effect: &str| {
        let under = |policies| {
            let policies: &crate::resolve::RolePolicies<'_> = policies;
            let caller = Principal::Role(arn_of(policies.name.as_ref()?, cluster.inventory, cluster.stated));
            let (arn, context) = (repository.arn().into(), Vec::new());
            let call = Call { caller, policies: Some(policies), resource: repository, arn, actions, context };
            let refusal = call.refusal(cluster).filter(|refusal| refusal.layer == Layer::Resource)?;
            let diagnostic = call.diagnostic(&refusal, "The node that pulls this image", effect);
            Some(call.admitted(diagnostic.at(image.span, "the image"), &refusal, &[]))
        };
        node_roles(cluster).iter().map(under).collect::<Option<Vec<_>>>()?.into_iter().next()
    };
    let is_cache = cluster.inventory.resources_of(kinds::CACHE_RULE).any(|rule| {
        repository
            .name()
            .strip_prefix(rule.properties.str_at(&["EcrRepositoryPrefix"]))
            .is_some_and(|it| it.starts_with('/'))
    });
    under_each(&PULL, "The pod never starts.").or_else(|| {
        let effect = "A tag that the cache does not hold yet cannot be pulled.";
        let import = is_cache.then(|| under_each(&["ecr:BatchImportUpstreamImage"], effect)).flatten();
        import.map(|diagnostic| Diagnostic { impact: Impact::Risk, ..diagnostic })
    })
}

fn refused_on_the_way(cluster: &ClusterContext<'_>, endpoint: &Resource) -> Option<Diagnostic> {
    let (service, policy) = (endpoint.properties.str_at(&["ServiceName"]), endpoint.policy.as_ref()?);
    let image = format!(
        "arn:{}:ecr:{}:{}:repository/{}",
        symbol::partition(),
        symbol::region(),
        symbol::named("<registry>"),
        symbol::named("<image>")
    );
    let (actions, on): (&[&str], _) = match service.rsplit_once(".ecr.")?.1 {
        "api" => (&["ecr:GetAuthorizationToken"], "*"),
        "dkr" => (&PULL, image.as_str()),
        _ => return None,
    };
    let (all, bindings) = (allowing_all(), bindings(cluster.stated));
    let under = |role: &crate::resolve::RolePolicies<'_>| {
        let caller = Principal::Role(arn_of(role.name.as_ref()?, cluster.inventory, cluster.stated));
        let access = Access { endpoint: vec![&policy.compiled], ..Access::new(caller, Vec::new()) };
        let policies = Policies {
            identity: vec![&all.compiled],
            resource: Some(access),
            bindings: &bindings,
            ..Policies::default()
        };
        Refusal::of(&policies, actions.iter().map(|action| request(action, on, &[])))
    };
    let refusal = node_roles(cluster).iter().find_map(under)?;
    let verdict = if refusal.is_explicit { "denies" } else { "does not allow" };
    let message = format!(
        "The policy of the VPC endpoint for ECR {verdict} {} to the nodes, so they pull no image from ECR.",
        refusal.actions()
    );
    let diagnostic = refusal.shown_in(RULE.failure(message)).at(policy_place(endpoint), "the endpoint's policy");
    let help = "An endpoint's policy replaces the default that allows everything, so it needs an Allow of its own.";
    Some(diagnostic.unless_shown(false, "That holds if the nodes are in the endpoint's VPC.").help(help))
}
