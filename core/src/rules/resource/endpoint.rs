//! A VPC endpoint's policy limits every request that the nodes and their pods send to its service.

use rolefit_iam::{Access, Policies, Principal};
use rolefit_model::{Inventory, Resource, kinds};
use rolefit_syntax::text::{Text, symbol};
use rolefit_types::{Decision, Severity};

use super::call::{DeniedCall, allowing_all, request};
use super::image_pull::PULL;
use super::node_permission::{FETCH, node_roles};
use super::policy::{RULE, policy_place};
use crate::diagnostic::Diagnostic;
use crate::evaluate::EvaluatedRequest;
use crate::resolve::ClusterContext;
use crate::resolve::credentials::hop::{arn_of, bindings};
use crate::rules::permission::TargetContext;
use crate::rules::wording::quoted;

const NO_IMAGES: &str = "The nodes pull no image from ECR.";

/// What the nodes send through a service's endpoint, whatever runs on them.
struct Traffic {
    actions: &'static [&'static str],
    resource: String,
    /// Whether the request is signed by someone other than the node role.
    has_other_signer: bool,
    breaks: &'static str,
}

fn traffic(service: &str, inventory: &Inventory) -> Option<Traffic> {
    let partition = symbol::partition();
    let region = symbol::region();
    let any = symbol::named;
    let of_nodes = |actions, resource, breaks| Traffic { actions, resource, has_other_signer: false, breaks };

    Some(match service {
        "ecr.api" => of_nodes(&["ecr:GetAuthorizationToken"], "*".into(), NO_IMAGES),
        "ecr.dkr" => of_nodes(
            PULL.actions,
            format!("arn:{partition}:ecr:{region}:{}:repository/{}", any("<registry>"), any("<image>")),
            NO_IMAGES,
        ),
        // https://docs.aws.amazon.com/AmazonECR/latest/userguide/vpc-endpoints.html#ecr-minimum-s3-perms
        "s3" => Traffic {
            actions: &["s3:GetObject"],
            resource: format!("arn:{partition}:s3:::prod-{region}-starport-layer-bucket/{}", any("<layer>")),
            has_other_signer: true,
            breaks: "ECR keeps its layers in the bucket `prod-REGION-starport-layer-bucket`, so the nodes pull no \
                     image.",
        },
        "eks-auth" if !inventory.associations.is_empty() => {
            let cluster =
                format!("arn:{partition}:eks:{region}:{}:cluster/{}", symbol::account(), any("<clusterName>"));
            of_nodes(&[FETCH], cluster, "No pod gets credentials from EKS Pod Identity.")
        }
        "sts" if uses_irsa(inventory) => Traffic {
            actions: &["sts:AssumeRoleWithWebIdentity"],
            resource: format!("arn:{partition}:iam::{}:role/{}", symbol::account(), any("<role>")),
            has_other_signer: true,
            breaks: "No pod gets credentials by IRSA.",
        },
        _ => return None,
    })
}

fn uses_irsa(inventory: &Inventory) -> bool {
    let annotation = ["metadata", "annotations", "eks.amazonaws.com/role-arn"];
    let trusts = inventory.roles.iter().flat_map(|role| &role.trust);
    let mut principals = trusts.flat_map(|trust| &trust.compiled.statements).flat_map(|it| &it.principals);
    inventory.objects.iter().any(|object| object.value.at(&annotation).is_some())
        || principals.any(|principal| principal.name.contains("oidc.eks."))
}

/// Each endpoint that has a policy, with what follows the region in its service's name, such as `ecr.api`.
fn endpoints(inventory: &Inventory) -> impl Iterator<Item = (&Resource, &str)> {
    inventory.resources_of(kinds::ENDPOINT).filter(|it| it.policy.is_some()).filter_map(|endpoint| {
        let (_, rest) = endpoint.properties.str_at(&["ServiceName"]).split_once("com.amazonaws.")?;
        Some((endpoint, rest.split_once('.')?.1))
    })
}

pub fn check(cluster: &ClusterContext<'_>) -> Vec<Diagnostic> {
    endpoints(cluster.inventory).filter_map(|(endpoint, service)| stops_nodes(cluster, endpoint, service)).collect()
}

fn stops_nodes(cluster: &ClusterContext<'_>, endpoint: &Resource, service: &str) -> Option<Diagnostic> {
    let traffic = traffic(service, cluster.inventory)?;
    let policy = endpoint.policy.as_ref()?;
    let all = allowing_all();
    let bindings = bindings(cluster.stated);
    let under = |role: Text| {
        let signer = if traffic.has_other_signer {
            Text::symbol("<caller>")
        } else {
            arn_of(&role, cluster.inventory, cluster.stated)
        };
        let access = Access { endpoint: vec![&policy.compiled], ..Access::new(Principal::Role(signer), Vec::new()) };
        let policies = Policies {
            identity: vec![&all.compiled],
            resource: Some(access),
            bindings: &bindings,
            ..Policies::default()
        };
        DeniedCall::of(&policies, traffic.actions.iter().map(|action| request(cluster, action, &traffic.resource, &[])))
    };
    let denied = node_roles(cluster).into_iter().filter_map(|role| role.name).find_map(under)?;
    let verdict = if denied.is_explicit { "denies" } else { "does not allow" };
    let message =
        format!("The policy of the VPC endpoint for `{service}` {verdict} {}. {}", denied.actions(), traffic.breaks);
    Some(at_endpoint(denied.shown_in(RULE.failure(message)), endpoint))
}

pub fn check_target(target: &TargetContext<'_, '_>) -> Vec<Diagnostic> {
    let evaluation = target.evaluation;
    let stops = |(endpoint, service): (&Resource, &str)| {
        let policy = endpoint.policy.as_ref()?;
        // What a service asks on the caller's behalf does not leave the VPC.
        let is_direct = |it: &&EvaluatedRequest<'_>| {
            it.need.implied_by.is_none() && it.need.role.is_none() && it.need.severity == Severity::Error
        };
        let is_its = |it: &&EvaluatedRequest<'_>| it.need.action.split(':').next() == Some(service);
        let sent = evaluation.requests.iter().filter(|it| it.is_sent() && it.decision == Decision::Allow);
        let stopped: Vec<_> =
            sent.filter(is_direct).filter(is_its).filter(|it| evaluation.is_stopped_by(policy, it)).collect();
        let actions = quoted(stopped.iter().map(|it| it.need.action.as_str()));
        let message = format!(
            "The policy of the VPC endpoint for `{service}` stops {actions} for {}. {}",
            target.who,
            stopped.first()?.need.denied
        );
        let requests = stopped.iter().map(|it| it.request.clone());
        Some(at_endpoint(RULE.failure(message).about(actions).with_requests(requests), endpoint))
    };
    // Auto Mode's controllers run outside the VPC.
    let has_pods = !target.installation.controller.facts().is_service();
    endpoints(target.installation.inventory).filter(|_| has_pods).filter_map(stops).collect()
}

fn at_endpoint(diagnostic: Diagnostic, endpoint: &Resource) -> Diagnostic {
    diagnostic
        .at(policy_place(endpoint), "the endpoint's policy")
        .uncertain("This applies only if the nodes are in the endpoint's VPC.")
        .help("Allow these requests in the endpoint's policy. It replaces the default, which allows everything.")
}
