use std::collections::BTreeSet;

use rolefit_iam::{Layer, Policies};
use rolefit_model::{Change, Grant, role_name};
use rolefit_syntax::text::symbol;

use super::call::{Refusal, allowing_all, request};
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::hop::bindings;
use crate::resolve::{ClusterContext, RolePolicies};

pub static RULE: Rule = Rule {
    name: "node-permission",
    summary: "Finds a node role that may not fetch credentials for EKS Pod Identity, or pull an image from ECR.",
    why: "The agent asks for each pod's credentials as the node. `eks-auth` is a service of its own, so `eks:*` in a \
          policy, a boundary or an organisation's list of services does not cover it.",
    bad: r#"resource "aws_iam_role" "node" {
  name                = "node"
  managed_policy_arns = ["arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryReadOnly"]
}
resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = aws_iam_role.node.arn
}
resource "aws_eks_pod_identity_association" "app" {
  cluster_name    = "demo"
  namespace       = "shop"
  service_account = "app"
  role_arn        = "arn:aws:iam::111122223333:role/app"
}
"#,
    good: r#"resource "aws_iam_role" "node" {
  name                = "node"
  managed_policy_arns = ["arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy"]
}
resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = aws_iam_role.node.arn
}
resource "aws_eks_pod_identity_association" "app" {
  cluster_name    = "demo"
  namespace       = "shop"
  service_account = "app"
  role_arn        = "arn:aws:iam::111122223333:role/app"
}
"#,
    controller: "",
    limits: "It is a warning where another node role is allowed it, since the pods may all run on those nodes.",
};

pub const FETCH: &str = "eks-auth:AssumeRoleForPodIdentity";

pub fn check(cluster: &ClusterContext<'_>) -> Vec<Diagnostic> {
    let Some(association) = cluster.inventory.associations.first() else { return Vec::new() };
    let name = association.cluster.as_ref().map_or_else(|| symbol::named("<clusterName>"), |name| name.str().into());
    let arn = format!("arn:{}:eks:{}:{}:cluster/{name}", symbol::partition(), symbol::region(), symbol::account());
    let (all, bindings, mut roles) = (allowing_all(), bindings(cluster.stated), node_roles(cluster));
    // An organisation's policies bind the nodes whatever their role.
    roles.extend(
        roles.is_empty().then(|| RolePolicies::declared(cluster.inventory, &symbol::named("<node role>").into())),
    );
    let refused = |role: &RolePolicies<'_>| {
        let own = role.evaluator(&bindings);
        let policies = if is_shown(role, FETCH) { own } else { Policies { identity: vec![&all.compiled], ..own } };
        Refusal::of(&policies, std::iter::once(request(cluster, FETCH, &arn, &[])))
    };
    let refusals: Vec<_> = roles.iter().filter_map(|role| Some((role, refused(role)?))).collect();
    let is_everywhere = refusals.len() == roles.len();
    let of_role = |(role, refusal): (&RolePolicies<'_>, Refusal)| {
        diagnostic(role, &refusal, &arn, "No pod on its nodes gets credentials from EKS Pod Identity.")
            .at(association.service_account.span, "this association needs it")
            .unless_shown(is_everywhere, "The pods may all run on nodes with another role.")
    };
    refusals.into_iter().map(of_role).collect()
}

/// Whether the inputs show all that could allow a node role the action.
pub fn is_shown(role: &RolePolicies<'_>, action: &str) -> bool {
    role.are_complete() && !role.identity.is_empty() && role.gap_for(action).is_none()
}

/// For a refusal on the role's own side. The fix grants the requests on `resource`.
pub fn diagnostic(role: &RolePolicies<'_>, refusal: &Refusal, resource: &str, effect: &str) -> Diagnostic {
    let whose = role.role.map_or_else(|| "The nodes' role".into(), |it| format!("The node role `{}`", it.name()));
    let (actions, layer) = (refusal.actions(), refusal.layer.words());
    let verdict =
        if refusal.is_explicit { format!("a Deny in {layer} stops") } else { format!("{layer} does not allow") };
    let is_own = refusal.layer == Layer::Identity && !refusal.is_explicit;
    let place = role.role.filter(|_| is_own).map(|it| it.name.span).unwrap_or_default();
    let diagnostic =
        refusal.shown_in(RULE.failure(format!("{whose} needs {actions}, which {verdict}. {effect}")).at(place, ""));
    let diagnostic = diagnostic.about(&actions);
    if !is_own {
        return diagnostic.help(format!("Have {actions} allowed in {layer}."));
    }
    let grants = refusal.requests.iter().map(|it| Grant {
        request: (**it).clone(),
        resource: resource.into(),
        ..Grant::default()
    });
    let policies = role.identity.iter().filter(|it| it.upstream_name.is_none()).map(|it| it.document.clone()).collect();
    let change = Change::Grant { role: role.name.clone(), policies, grants: grants.collect() };
    let managed =
        if actions.contains(FETCH) { "AmazonEKSWorkerNodePolicy" } else { "AmazonEC2ContainerRegistryPullOnly" };
    diagnostic.help(format!("Attach `{managed}`, or allow {actions}.")).fix(format!("Allow {actions}"), vec![change])
}

/// Each once, with what the inputs give it.
pub(super) fn node_roles<'a>(cluster: &ClusterContext<'a>) -> Vec<RolePolicies<'a>> {
    let mut seen = BTreeSet::new();
    let names = cluster
        .inventory
        .node_groups
        .iter()
        .filter_map(|it| it.role.text())
        .filter(|name| seen.insert(role_name(name)));
    names.map(|name| RolePolicies::declared(cluster.inventory, name)).collect()
}
