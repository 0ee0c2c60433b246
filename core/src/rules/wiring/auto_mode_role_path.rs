use rolefit_iam::Arn;
use rolefit_model::{LoggedDenial, role_name};
use rolefit_syntax::text::symbol;

use super::Wiring;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::path;

pub static RULE: Rule = Rule {
    name: "auto-mode-role-path",
    summary: "Finds a path on the cluster role or a node role of EKS Auto Mode.",
    why: "In December 2024, node pools stayed NotReady where either role had a path: EKS looked up the access entry \
          by the ARN without it, and the NodeClass said that the role `is unauthorized to join nodes to the cluster`.",
    bad: r#"{
  "cluster": {
    "name": "demo",
    "roleArn": "arn:aws:iam::111122223333:role/platform/cluster",
    "computeConfig": { "enabled": true }
  }
}"#,
    good: r#"{
  "cluster": {
    "name": "demo",
    "roleArn": "arn:aws:iam::111122223333:role/cluster",
    "computeConfig": { "enabled": true }
  }
}"#,
    controller: "",
    limits: "Always a warning: AWS confirmed the fault and promised a fix, and whether it still happens is not \
             verified (https://github.com/aws/containers-roadmap/issues/2486). No fix is offered, since a new path \
             replaces the role.",
};

/// EKS looks up a node role's access entry itself, so no grant of the user's can answer that denial.
pub fn in_log(denial: &LoggedDenial) -> Option<Diagnostic> {
    let is_own_lookup =
        denial.action == "eks:DescribeAccessEntry" && denial.service.as_deref() == Some("eks.amazonaws.com");
    let message = "EKS itself was denied `eks:DescribeAccessEntry`, which no grant of yours can change. With Auto \
                   Mode that is known to happen where the node role or the cluster role has a path, because EKS \
                   looks the role up without it.";
    let help =
        "See the path with `aws iam get-role --role-name NAME --query Role.Path`, and use roles at the path `/`.";
    is_own_lookup.then(|| RULE.risk(message).at(denial.span, "denied to EKS").help(help))
}

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for installation in wiring.cluster.installations {
        let facts = installation.controller.facts();
        let Some(history) = facts.nodes.as_ref().and_then(|nodes| nodes.role_paths.as_ref()) else { continue };
        for spec in &facts.roles {
            for hop in path::service_hops(installation, spec) {
                let name = role_name(hop.role.str());
                let role = wiring.inventory.role(hop.role.str());
                let written =
                    Arn::parse(hop.role.str()).and_then(|arn| arn.resource.strip_prefix("role")?.strip_suffix(name));
                let declared = role.map(|role| role.path()).filter(|path| !symbol::occurs_in(path));
                let Some(path) = declared.or(written).filter(|path| path.matches('/').count() > 1) else { continue };
                let message = format!("The {} `{name}` has the path `{path}`. {history}", spec.title);
                let diagnostic = role
                    .iter()
                    .fold(RULE.risk(message), |diagnostic, role| diagnostic.at_value(&role.path, "the path"));
                let help = "AWS promised a fix, which may be in place by now. If node pools stay NotReady, use a \
                            role at the path `/`.";
                diagnostics.push(diagnostic.at(hop.role.span, format!("the {}", spec.title)).help(help));
            }
        }
    }
}
