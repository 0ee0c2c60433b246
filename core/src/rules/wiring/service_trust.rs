use std::rc::Rc;

use rolefit_model::{Change, Document, Role, role_name};

use super::denied_hop::DeniedHop;
use super::{Wiring, trusted_principals};
use crate::diagnostic::{Basis, Diagnostic, Premise, Rule};
use crate::resolve::PROFILE_ROLE;
use crate::resolve::credentials::hop::{Caller, EC2, Hop};
use crate::resolve::credentials::{is_same_role, path, trust_policies};

pub static RULE: Rule = Rule {
    name: "service-trust",
    summary: "Finds a node role or a cluster role that the service which uses it may not assume.",
    why: "Nodes start without credentials and never join. Auto Mode also tags its sessions, so a cluster role that \
          served before Auto Mode was turned on needs `sts:TagSession` as well.",
    bad: r#"resource "aws_iam_instance_profile" "nodes" { role = aws_iam_role.nodes.name }
resource "aws_iam_role" "nodes" {
  name = "nodes"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [
    { Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "eks.amazonaws.com" } }
  ] })
}
"#,
    good: r#"resource "aws_iam_instance_profile" "nodes" { role = aws_iam_role.nodes.name }
resource "aws_iam_role" "nodes" {
  name = "nodes"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [
    { Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }
  ] })
}
"#,
    controller: "",
    limits: "Tests of the source's ARN or account are left undecided.",
};

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for hop in wiring.hops {
        let Caller::Service { name, title } = &hop.caller else { continue };
        let evaluation = hop.evaluate(wiring.inventory, wiring.stated);
        let is_seen = evaluation.is_some();
        let denied = evaluation.and_then(|evaluation| DeniedHop::of(hop, evaluation));
        let is_of_pod = |other: &&Hop| {
            matches!(other.caller, Caller::Token(_) | Caller::PodIdentity)
                && is_same_role(other.role.as_str(), hop.role.as_str())
        };
        let is_of_no_cluster = title == PROFILE_ROLE && wiring.is_discovered(hop.role.span);
        match wiring.hops.iter().find(is_of_pod).filter(|_| name == EC2 && (denied.is_some() || !is_seen)) {
            Some(pod) => diagnostics.push(pods_role(hop, pod, title, is_seen && !is_of_no_cluster, wiring)),
            None => diagnostics.extend(denied.map(|denied| {
                let effect = if name == EC2 {
                    "Instances get no credentials, and cannot join a cluster."
                } else {
                    "EKS cannot manage the cluster or its nodes with it."
                };
                let diagnostic = denied.diagnostic(&RULE, &format!("It is the {title}. {effect}"));
                let unused = "The inputs do not show that a cluster uses it.";
                diagnostic.assuming(is_of_no_cluster.then(|| Premise::new(Basis::GuessedSetting, unused, "")))
            })),
        }
    }
}

/// Where nothing names the role that a service tags its sessions in, the only one that trusts the service is taken for
/// it.
pub(super) fn check_unnamed(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for installation in wiring.cluster.installations {
        let specs = installation.controller.facts().roles.iter().filter(|spec| spec.trust_actions.len() > 1);
        for spec in specs.filter(|spec| path::service_hops(installation, spec).is_empty()) {
            let trusts_it = |trust: &&Rc<Document>| {
                let mut principals = trust.compiled.statements.iter().flat_map(|statement| &statement.principals);
                principals.any(|principal| principal.name == path::service_of(spec))
            };
            let mut trusts = trust_policies(wiring.inventory).filter(trusts_it);
            let (Some(trust), None) = (trusts.next(), trusts.next()) else { continue };
            let hop = path::service_hop(spec, &wiring.owner_of(trust));
            if wiring.hops.iter().any(|other| is_same_role(other.role.as_str(), hop.role.as_str())) {
                continue;
            }
            let denied = DeniedHop::of(&hop, hop.against(trust, wiring.inventory, wiring.stated));
            let diagnostic = denied
                .map(|it| it.diagnostic(&RULE, &format!("If this is the {}, no node joins the cluster.", spec.title)));
            diagnostics.extend(diagnostic.map(|it| it.uncertain("")));
        }
    }
}

/// Trusting EC2 would hand a controller's rights to every node, so the fix is another role.
fn pods_role(hop: &Hop, pod: &Hop, title: &str, is_refused: bool, wiring: &Wiring<'_>) -> Diagnostic {
    let message = format!(
        "`{}` is a pod's role, but it is given as the {title}, which has to trust `{EC2}`. Nodes get no credentials \
         and never join.",
        role_name(hop.role.str())
    );
    let diagnostic = RULE.failure_if(is_refused, message);
    let diagnostic = diagnostic
        .at_value(&hop.role, "")
        .at(pod.role.span, "a pod has this role")
        .help("Name the role that was made for the nodes.");
    let is_for_nodes = |role: &&Role| trusted_principals(role).any(|principal| principal.starts_with(EC2));
    let [only] = wiring.inventory.roles.iter().filter(is_for_nodes).collect::<Vec<_>>()[..] else { return diagnostic };
    let right = if hop.role.str().starts_with("arn:") { only.arn() } else { only.name().into() };
    diagnostic.fix(format!("Use the role `{}`", only.name()), vec![Change::replace(&hop.role, right)])
}
