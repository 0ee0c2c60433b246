use rolefit_model::catalog::Nodes;
use rolefit_model::{Change, Cluster};
use rolefit_syntax::Value;
use rolefit_syntax::made::{list, text};
use rolefit_syntax::text::symbol;

use super::Wiring;
use super::access_entry::with_entries;
use crate::diagnostic::{Diagnostic, Rule};
use crate::resolve::credentials::data;
use crate::resolve::tree::given;

pub static RULE: Rule = Rule {
    name: "compute-config",
    summary: "Finds settings of Auto Mode and of node classes that do not go together.",
    why: "Auto Mode needs access entries, takes a node role only with a built-in node pool, and may pass only instance \
          profiles whose names start with `eks`. A node class takes a role or an instance profile, never both.",
    bad: "apiVersion: eks.amazonaws.com/v1
kind: NodeClass
metadata: { name: apps }
spec: { instanceProfile: auto-nodes }
",
    good: "apiVersion: eks.amazonaws.com/v1
kind: NodeClass
metadata: { name: apps }
spec: { instanceProfile: eks-auto-nodes }
",
    controller: "",
    limits: "That the node role is not the role that created the cluster cannot be seen in any input.",
};

pub(super) fn check(wiring: &Wiring<'_>, diagnostics: &mut Vec<Diagnostic>) {
    for cluster in &wiring.inventory.clusters {
        let Some(switch) = &cluster.auto_mode else { continue };
        if let Some(mode) = cluster.authentication_mode.as_ref().filter(|mode| mode.str() == "CONFIG_MAP") {
            let diagnostic = RULE.failure(
                "Auto Mode needs access entries, which the authentication mode `CONFIG_MAP` lacks. It takes `API` or \
                 `API_AND_CONFIG_MAP`.",
            );
            diagnostics.push(with_entries(diagnostic.at_value(mode, "").at(switch.span, "Auto Mode is on"), mode));
        }
        diagnostics.extend(pools_and_role(cluster));
    }
    for installation in wiring.cluster.installations {
        let Some(facts) = &installation.controller.facts().nodes else { continue };
        diagnostics.extend(
            data::found(&facts.classes, installation).iter().filter_map(|spec| node_class(spec, facts, wiring)),
        );
    }
}

fn pools_and_role(cluster: &Cluster) -> Option<Diagnostic> {
    let pools = cluster.node_pools.as_ref().filter(|pools| !pools.items().is_empty());
    match (given(cluster.node_role_arn.as_ref()).filter(|role| !role.is_unknown()), pools) {
        (Some(role), None) if cluster.is_whole => {
            let diagnostic = RULE.failure(
                "`nodeRoleArn` can be set only with a built-in node pool, and this cluster has none, so EKS refuses \
                 it.",
            );
            let help = "Add `general-purpose` or `system` to the node pools. Or leave the role out, and give it an \
                        access entry of type `EC2` with `AmazonEKSAutoNodePolicy`.";
            let diagnostic =
                diagnostic.at_value(&role, "").at(cluster.node_pools.as_ref().map(|it| it.span), "").help(help);
            let path = &["ComputeConfig", "NodePools"];
            let value = list(vec![text("system")]);
            let change = Change::SetProperty { resource: cluster.declaration.clone(), path, value };
            Some(diagnostic.fix("Add the built-in node pool `system`", vec![change]))
        }
        (None, Some(pools)) if cluster.is_whole && cluster.node_role_arn.is_none() && !pools.is_unknown() => {
            let diagnostic = RULE
                .failure("The built-in node pools need a `nodeRoleArn`, and this cluster has none, so EKS refuses it.");
            Some(diagnostic.at_value(pools, "").help("Set the node role's ARN beside the node pools."))
        }
        _ => None,
    }
}

fn node_class(spec: &Value, facts: &Nodes, wiring: &Wiring<'_>) -> Option<Diagnostic> {
    let profile = spec.entry("instanceProfile").filter(|entry| !entry.value.str().is_empty())?;
    if let Some(role) = given(spec.get("role")).filter(|role| !role.is_unknown() && !profile.value.is_unknown()) {
        let diagnostic = RULE.failure(
            "A node class takes `role` or `instanceProfile`, and this one has both, so the cluster refuses it.",
        );
        let diagnostic = diagnostic.at(profile.span(), "").at(role.span, "").help("Keep one of them.");
        return Some(
            diagnostic.fix("Keep `role`", vec![Change::Remove { map: spec.clone(), key: profile.key.clone() }]),
        );
    }
    let prefix = facts.profile_prefix.as_ref()?;
    let name = profile.value.str();
    if name.starts_with(prefix.as_str()) || name.starts_with(symbol::is_reserved) || name.contains(['/', '{']) {
        return None;
    }
    let message = format!(
        "The instance profile `{name}` does not start with `{prefix}`. Auto Mode may use no other, so no node launches."
    );
    let declared = wiring.inventory.instance_profiles.iter().map(|it| &it.name).find(|theirs| theirs.str() == name);
    let diagnostic = RULE.failure(message).at_value(&profile.value, "").at(declared.map(|it| it.span), "the profile");
    let right = format!("{prefix}-{name}");
    let diagnostic = diagnostic.help(format!("Name the profile `{right}`, or use `role` and let EKS make one."));
    let Some(declared) = declared else { return Some(diagnostic) };
    let changes = [declared, &profile.value].map(|value| Change::replace(value, right.as_str())).into();
    Some(diagnostic.fix(format!("Name the profile `{right}`"), changes))
}
