use rolefit_iam::aws::{self, managed_policy_may_allow};
use rolefit_iam::{Statement, Truth};
use rolefit_model::{GapKind, NodeGroup, NodeKind, role_name};
use rolefit_syntax::text::Span;

use super::{RoleContext, escalation, place_of};
use crate::diagnostic::{Diagnostic, Premise, Rule};
use crate::rules::wording::quoted;

pub static RULE: Rule = Rule {
    name: "broad-node-role",
    summary: "In `rolefit audit`, finds a node role that pods can reach and that has more than a node needs.",
    why: "Unless the instance metadata's hop limit is 1, every pod on the node can fetch the node role's credentials.",
    bad: r#"resource "aws_eks_node_group" "main" {
  node_role_arn = aws_iam_role.node.arn
}
resource "aws_iam_role" "node" {
  name = "node"
}
resource "aws_iam_role_policy_attachment" "node" {
  role       = aws_iam_role.node.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonS3FullAccess"
}"#,
    good: r#"resource "aws_eks_node_group" "main" {
  node_role_arn = aws_iam_role.node.arn
}
resource "aws_iam_role" "node" {
  name = "node"
}
resource "aws_iam_role_policy_attachment" "node" {
  role       = aws_iam_role.node.name
  policy_arn = "arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy"
}"#,
    controller: "",
    limits: "A node needs what AWS's policies for EKS nodes, the VPC CNI, pulling from ECR and Systems Manager \
             allow. A pod on the host's network reaches the role whatever the hop limit, and is not looked for.",
};

const NODE_POLICIES: &[&str] = &[
    "AmazonEKSWorkerNodePolicy",
    "AmazonEKSWorkerNodeMinimalPolicy",
    "AmazonEKS_CNI_Policy",
    "AmazonEC2ContainerRegistryReadOnly",
    "AmazonEC2ContainerRegistryPullOnly",
    "AmazonElasticContainerRegistryPublicReadOnly",
    "AmazonSSMManagedInstanceCore",
];
/// The VPC CNI needs it in an IPv6 cluster, for which AWS has no managed policy.
const FOR_IPV6: &str = "ec2:AssignIpv6Addresses";

fn is_needed(action: &str) -> bool {
    action == FOR_IPV6 || NODE_POLICIES.iter().any(|policy| managed_policy_may_allow(policy, action) == Some(true))
}

/// The entries of a statement that allow an action which no node needs.
fn beyond_a_node(statement: &Statement) -> Vec<&str> {
    let is_beyond = |entry: &&str| match entry.split_once(['*', '?']) {
        Some((start, _)) => {
            let mut covered =
                aws::ACTIONS.names_starting(start).filter(|it| statement.matches_action(it) == Truth::True).peekable();
            covered.peek().is_none() || covered.any(|action| !is_needed(action))
        }
        None => !is_needed(entry),
    };
    if statement.is_not_action {
        vec!["*"]
    } else {
        statement.actions.iter().map(|it| it.as_str()).filter(is_beyond).collect()
    }
}

/// `groups` are the nodes that run under the role. Where the inputs show none, their hop limit is not known.
pub fn check(mut role: RoleContext<'_, '_>, groups: &[&NodeGroup]) -> Vec<Diagnostic> {
    let limit = |group: &NodeGroup| match group.kind {
        NodeKind::AutoMode => Some(1),
        _ => group.hop_limit.as_ref()?.as_str()?.parse::<u32>().ok(),
    };
    if !groups.is_empty() && groups.iter().all(|group| matches!(limit(group), Some(0 | 1))) {
        return Vec::new();
    }
    let reached = groups.iter().find(|group| limit(group) > Some(1));
    let unknown = reached
        .is_none()
        .then(|| Premise::unseen("The inputs do not show the nodes' hop limit, which may keep pods out."));
    let reach = reached.and_then(|group| group.hop_limit.as_ref()).map_or(Span::NOWHERE, |limit| limit.span);

    let is_for_nodes = |name: &str| NODE_POLICIES.contains(&role_name(name));
    role.policies.identity.retain(|attached| !attached.upstream_name.as_deref().is_some_and(is_for_nodes));
    let mut grants: Vec<(Span, Vec<&str>)> = Vec::new();
    for (attached, statement) in role.grants() {
        let place = place_of(attached, statement);
        let entries = beyond_a_node(statement);
        if !entries.is_empty() && grants.iter().all(|(known, _)| *known != place) {
            grants.push((place, attached.upstream_name.as_deref().map_or(entries, |name| vec![name])));
        }
    }
    let unread = role.policies.gaps.iter().filter(|gap| gap.kind == GapKind::ManagedPolicy);
    let unread = unread.filter_map(|gap| Some((gap.span, aws::split_managed_arn(gap.mentions.first()?)?.2)));
    grants.extend(unread.filter(|(_, name)| !is_for_nodes(name)).map(|(place, name)| (place, vec![name])));

    let mut diagnostics = escalation::check(&role);
    grants.retain(|(place, _)| !diagnostics.iter().any(|it| it.place() == *place));
    for escalation in &mut diagnostics {
        escalation.message += " It is a node role, so the pods on its nodes can too.";
    }
    if !grants.is_empty() {
        let what = quoted(grants.iter().flat_map(|(_, what)| what).copied());
        let message =
            format!("{} has {what}, which no node needs, and the pods on its nodes can use that.", role.title());
        diagnostics.push(grants.iter().fold(RULE.risk(message), |all, (place, _)| all.at(*place, "granted here")));
    }
    let help = "Give the workloads that need it roles of their own, take it from the node role, and set the instance \
         metadata's hop limit to 1.";
    diagnostics
        .into_iter()
        .map(|it| it.at(reach, "pods can reach the role").assuming(unknown.clone()).help(help))
        .collect()
}
