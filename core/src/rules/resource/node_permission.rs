use std::collections::BTreeSet;

use rolefit_iam::{Layer, Policies};
use rolefit_model::{Change, Grant, role_name};
use rolefit_syntax::text::symbol;

use super::call::{DeniedCall, allowing_all, request};
use crate::diagnostic::{Diagnostic, Impact, Rule};
use crate::resolve::credentials::hop::bindings;
use crate::resolve::{ClusterContext, RolePolicies};
use crate::rules::editable_policies;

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
    let all = allowing_all();
    let bindings = bindings(cluster.stated);
    let mut roles = node_roles(cluster);
    // Service control policies bind the nodes whatever their role.
    if roles.is_empty() {
        roles.push(RolePolicies::declared(cluster.inventory, &symbol::named("<node role>").into()));
    }
    let denial = |role: &RolePolicies<'_>| {
        let own = role.evaluator(&bindings);
        let policies = if is_shown(role, FETCH) { own } else { Policies { identity: vec![&all.compiled], ..own } };
        DeniedCall::of(&policies, std::iter::once(request(cluster, FETCH, &arn, &[])))
    };
    let denials: Vec<_> = roles.iter().filter_map(|role| Some((role, denial(role)?))).collect();
    let is_everywhere = denials.len() == roles.len();
    let of_role = |(role, denied): (&RolePolicies<'_>, DeniedCall)| {
        diagnostic(role, &denied, &arn, Impact::Failure, "No pod on its nodes gets credentials from EKS Pod Identity.")
            .at(association.service_account.span, "this association needs it")
            .unless_shown(is_everywhere, "The pods may all run on nodes with another role.")
    };
    denials.into_iter().map(of_role).collect()
}

/// Whether the inputs show all that could allow a node role the action.
pub fn is_shown(role: &RolePolicies<'_>, action: &str) -> bool {
    role.are_complete() && !role.identity.is_empty() && role.gap_for(action).is_none()
}

/// Reports a denial by the node role's own policies or guardrails. The fix grants the requests on `resource`.
pub fn diagnostic(
    role: &RolePolicies<'_>,
    denied: &DeniedCall,
    resource: &str,
    impact: Impact,
    effect: &str,
) -> Diagnostic {
    let whose = role.role.map_or_else(|| "The nodes' role".into(), |it| format!("The node role `{}`", it.name()));
    let actions = denied.actions();
    let layer = denied.layer.words();
    let verdict =
        if denied.is_explicit { format!("a Deny in {layer} stops") } else { format!("{layer} does not allow") };
    let is_own = denied.layer == Layer::Identity && !denied.is_explicit;
    let place = role.role.filter(|_| is_own).map(|it| it.name.span).unwrap_or_default();
    let diagnostic = denied
        .shown_in(RULE.diagnostic(impact, format!("{whose} needs {actions}, which {verdict}. {effect}")).at(place, ""));
    let diagnostic = diagnostic.about(&actions);
    if !is_own {
        return diagnostic.help(format!("Have {actions} allowed in {layer}."));
    }
    let grants = denied.requests.iter().map(|it| Grant {
        request: (**it).clone(),
        resource: resource.into(),
        ..Grant::default()
    });
    let policies = editable_policies(role);
    let change = Change::Grant { role: role.name.clone(), policies, grants: grants.collect() };
    let managed =
        if actions.contains(FETCH) { "AmazonEKSWorkerNodePolicy" } else { "AmazonEC2ContainerRegistryPullOnly" };
    diagnostic.help(format!("Attach `{managed}`, or allow {actions}.")).fix(format!("Allow {actions}"), vec![change])
}

/// The role of each node group, once, with its policies.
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
