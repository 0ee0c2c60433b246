use rolefit_model::{NodeGroup, NodeKind};
use rolefit_syntax::Value;
use rolefit_types::{Decision, Severity};

use crate::diagnostic::{Diagnostic, Impact, Rule};
use crate::resolve::Installation;
use crate::resolve::credentials::is_for_pods;
use crate::rules::find_in_logs;
use crate::rules::permission::TargetContext;
use crate::rules::wording::capitalised;

pub static RULE: Rule = Rule {
    name: "imds-hop-limit",
    summary: "Finds a pod that relies on its node's role or metadata, on nodes where it cannot reach IMDS.",
    why: "With a hop limit of 1, the answer of IMDS does not cross from the node's network into a pod's. That is the \
          default of AL2023 node groups and of Karpenter from 1.0, so a pod that always worked finds no credentials.",
    bad: r#"resource "aws_iam_role" "node" {
  name                = "node"
  managed_policy_arns = ["arn:aws:iam::aws:policy/service-role/AmazonEBSCSIDriverPolicy"]
}
resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = aws_iam_role.node.arn
  ami_type      = "AL2023_x86_64_STANDARD"
}
resource "aws_eks_addon" "ebs" {
  cluster_name = "demo"
  addon_name   = "aws-ebs-csi-driver"
}
"#,
    good: r#"resource "aws_eks_node_group" "general" {
  cluster_name  = "demo"
  node_role_arn = "arn:aws:iam::111122223333:role/node"
  ami_type      = "AL2023_x86_64_STANDARD"
}
resource "aws_eks_addon" "ebs" {
  cluster_name             = "demo"
  addon_name               = "aws-ebs-csi-driver"
  service_account_role_arn = "arn:aws:iam::111122223333:role/ebs"
}
"#,
    controller: "",
    limits: "It does not follow a pod to its nodes, so it is a warning where other nodes have a higher or an unknown \
             limit.",
};

pub fn check(target: &TargetContext<'_, '_>) -> Option<Diagnostic> {
    for_credentials(target).or_else(|| for_metadata(target))
}

/// The setting that keeps a pod from IMDS on these nodes.
fn barrier<'g>(group: &'g NodeGroup, installation: &Installation<'_>) -> Option<&'g Value> {
    group
        .hop_limit
        .as_ref()
        .filter(|limit| limit.str() == "0" || (limit.str() == "1" && !uses_host_network(installation)))
}

fn cause(limit: &Value) -> &'static str {
    if limit.str() == "0" { "IMDS is turned off" } else { "IMDS has a hop limit of 1" }
}

/// Reports a pod that has no role of its own, and cannot reach the node role.
fn for_credentials(target: &TargetContext<'_, '_>) -> Option<Diagnostic> {
    let installation = target.installation;
    let evaluation = target.evaluation;
    let mut sent = evaluation.requests.iter().filter(|evaluated| evaluated.is_sent()).peekable();
    // The caller may give the node's role as the pod's own.
    let is_of_pod = installation.has_pod() && evaluation.requests.iter().all(|it| it.need.role.is_none());
    let is_given = is_of_pod && evaluation.policies.role.is_some_and(|role| !is_for_pods(role));
    if !(target.is_of_node || is_given) || sent.peek().is_none() {
        return None;
    }
    let groups = &installation.inventory.node_groups;
    let is_closed = |group: &NodeGroup| barrier(group, installation).is_some();
    let own: Vec<_> = groups.iter().filter(|group| evaluation.policies.is_for(group.role.str())).collect();
    let first = own.first().filter(|_| own.iter().all(|group| is_closed(group)))?;
    // Beside nodes that it can use, these matter only if their role was set up for it.
    let is_everywhere = groups.iter().all(is_closed);
    let is_meant = sent.all(|it| it.decision == Decision::Allow || it.need.severity != Severity::Error);
    let limit = barrier(first, installation).filter(|_| is_everywhere || is_meant)?;
    let message = format!(
        "{} has no role of its own, and cannot get its node's, since {} there. It finds no credentials.",
        capitalised(&target.who),
        cause(limit)
    );
    let diagnostic = RULE
        .failure(message)
        .at(installation.place(), "this pod has no role")
        .at(limit.span.or(first.declaration.span), cause(limit));
    let help = match first.kind {
        NodeKind::AutoMode => "Give it a role by IRSA or Pod Identity. Auto Mode's hop limit cannot be changed.",
        _ => "Give it a role by IRSA or Pod Identity. A hop limit of 2 also works, but gives every pod the node role.",
    };
    let diagnostic = diagnostic.unless_shown(target.is_of_node, "It may have a role that the inputs do not show.");
    Some(diagnostic.unless_shown(is_everywhere, "It may run on other nodes, which let pods reach IMDS.").help(help))
}

/// Reports a pod that asks IMDS for its region or VPC. That is no fault of IAM, so it is advice until a log shows it.
fn for_metadata(target: &TargetContext<'_, '_>) -> Option<Diagnostic> {
    let installation = target.installation;
    let inventory = target.installation.inventory;
    let metadata = installation.controller.credentials().metadata.as_ref()?;
    let may_be_set = |query| {
        !installation.query(query).is_empty()
            || installation.unknown_for(query, &mut inventory.objects.iter()).is_some()
    };
    let limit = inventory.node_groups.iter().find_map(|group| barrier(group, installation));
    let limit = limit.filter(|_| installation.has_pod() && !metadata.unless.iter().any(may_be_set))?;
    let logged = metadata.logs.iter().find_map(|message| find_in_logs(&inventory.logs, message));
    let who = capitalised(&target.who);
    let setting = &metadata.setting;
    let message = format!(
        "{who} asks IMDS for {} unless {setting} is set, and on these nodes {}. {}",
        metadata.asks_for,
        cause(limit),
        metadata.breaks
    );
    let diagnostic = RULE.diagnostic(if logged.is_some() { Impact::Failure } else { Impact::Advice }, message);
    let diagnostic =
        diagnostic.at(installation.place(), "").at(limit.span, cause(limit)).at(logged, "the log shows it");
    Some(diagnostic.help(format!("Set {setting}.")))
}

fn uses_host_network(installation: &Installation<'_>) -> bool {
    let mut in_values =
        installation.values().flat_map(|values| [values.get("hostNetwork"), values.at(&["controller", "hostNetwork"])]);
    installation.controller.credentials().host_network
        || installation.workload.is_some_and(|workload| workload.uses_host_network())
        || in_values.any(|setting| setting.is_some_and(|it: &Value| it.as_bool() != Some(false)))
}
