//! A module that no root calls is read with its defaults, and again for each thing that a caller could switch on.

use super::root::{Root, Roots};
use crate::eval::terraform::{Config, Switch};
use rolefit_model::{Inventory, Scope, Variant, VariantKind};

/// The blocks that bring a workload or its role.
pub fn is_worth_switching(kind: &str) -> bool {
    matches!(kind, "module" | "helm_release" | "aws_eks_addon" | "aws_iam_role" | "aws_iam_policy")
}

/// Whether nothing says where it is deployed: it has no backend, no AWS provider and no values for its variables.
pub fn is_reusable(root: &Root<'_>) -> bool {
    let Root { config, .. } = root;
    let has_provider = config.blocks("provider").any(|block| block.label(0) == "aws");
    let has_values = !root.environment.files.is_empty() || !config.attributes.is_empty();
    !(root.is_terragrunt || has_provider || has_values || super::outputs::backend(root).is_some())
}

/// Whether a call only shows how a module is used: from below the module, or from Terraform's standard `examples`.
pub fn is_example(caller: &Config, called: &str) -> bool {
    let in_examples = |folder: &str| folder.split('/').any(|name| name == "examples");
    crate::paths::under(&caller.folder, called).is_some() || (in_examples(&caller.folder) && !in_examples(called))
}

/// The scope of the defaults, and one for each set of switches that adds a role, a policy or a known chart.
pub fn variants<'a>(roots: &Roots<'a>, root: &Root<'a>, defaults: Scope, switches: Vec<Vec<Switch>>) -> Vec<Scope> {
    let size = |inventory: &Inventory| {
        let charts = inventory.helm_releases.iter().filter_map(|release| release.chart.as_ref());
        let known = charts.filter(|chart| (roots.project.files.is_chart)(crate::paths::file_name(chart.str())));
        [inventory.roles.len(), inventory.policies.len(), inventory.addons.len(), known.count()]
    };
    let variant = |name: String| Some(Variant { kind: VariantKind::Switch, of: defaults.path.clone(), name });
    let mut scopes = Vec::new();
    for switches in switches.iter().filter(|switches| !switches.is_empty()) {
        let (scope, _) = roots.read_with(root, switches);
        if size(&scope.inventory).iter().zip(size(&defaults.inventory)).any(|(now, before)| *now > before) {
            let name = switches.iter().map(Switch::to_string).collect::<Vec<_>>().join(", ");
            scopes.push(Scope { name: format!("{} ({name})", scope.name), variant: variant(name), ..scope });
        }
    }
    let variant = variant(String::new()).filter(|_| !scopes.is_empty()).or(defaults.variant.clone());
    if !root.is_called || !scopes.is_empty() {
        scopes.insert(0, Scope { variant, ..defaults });
    }
    scopes
}
